//! Which folders VS Code and its kin have open on macOS, where others' window titles need a permission to read.
//!
//! Opening such a folder again brings its window to the front. Opening any other would make a new window.

use std::path::Path;

use codogotchi_files::json::read_object;
use percent_encoding::percent_decode_str;

/// Each one's bundle id, and its folder in `~/Library/Application Support`.
const EDITORS: [(&str, &str); 5] = [
    ("com.microsoft.VSCode", "Code"),
    ("com.microsoft.VSCodeInsiders", "Code - Insiders"),
    ("com.todesktop.230313mzl4w4u92", "Cursor"),
    ("com.vscodium", "VSCodium"),
    ("com.exafunction.windsurf", "Windsurf"),
];
const SIZE_LIMIT: u64 = 8 << 20;

pub fn is_editor(app: &str) -> bool {
    EDITORS.iter().any(|(id, _)| *id == app)
}

/// The nearest open folder that holds the first of these folders that any does.
pub fn open_folder_holding(folders: &[String], app: &str, user_home: &Path) -> Option<String> {
    let (_, name) = EDITORS.iter().find(|(id, _)| *id == app)?;
    let path = user_home.join("Library/Application Support").join(name).join("User/globalStorage/storage.json");
    let storage = read_object(&path, SIZE_LIMIT).ok()?;
    // It keeps this list up to date, so that it can restore its windows after a crash.
    let listed = storage.get("backupWorkspaces")?["folders"].as_array()?;
    let path_of = |uri: &str| Some(percent_decode_str(uri.strip_prefix("file://")?).decode_utf8().ok()?.into_owned());
    let open = listed.iter().filter_map(|entry| path_of(entry["folderUri"].as_str()?));
    let open: Vec<_> = open.filter(|folder| folder.starts_with('/')).collect();
    let holder = |folder: &String| open.iter().filter(|it| Path::new(folder).starts_with(it)).max_by_key(|it| it.len());
    folders.iter().find_map(holder).cloned()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_folder_that_is_open_is_given() {
        let home = tempfile::tempdir().unwrap();
        let storage = home.path().join("Library/Application Support/Cursor/User/globalStorage");
        let uris = ["file:///work", "file:///work/my%20shop", "vscode-remote://ssh-remote%2Bserver/srv", "file://-n"];
        let text = json!({"backupWorkspaces": {"folders": uris.map(|uri| json!({"folderUri": uri}))}}).to_string();
        fs::create_dir_all(&storage).and_then(|()| fs::write(storage.join("storage.json"), text)).unwrap();
        let open = |app, folder: &str| open_folder_holding(&[folder.to_owned()], app, home.path());
        let (code, cursor) = (EDITORS[0].0, EDITORS[2].0);
        assert_eq!(open(cursor, "/work/my shop/web").as_deref(), Some("/work/my shop"));
        assert_eq!(open(cursor, "/work/my shop-api").as_deref(), Some("/work"));
        assert_eq!([open(cursor, "/srv"), open(cursor, "-n"), open(code, "/work")], [None, None, None]);
    }
}
