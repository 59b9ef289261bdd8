//! The variables that the pet under test gets: those of the desktop and its drivers, and none that leads to an agent.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

/// In upper case. One that ends in `*` is a prefix.
#[rustfmt::skip]
const KEPT: &[&str] = &[
    // The system
    "PATH", "LANG", "LC_*", "TZ", "LD_*", "DYLD_*", "NIX_LD*", "RUST_BACKTRACE", "__CF_*",
    "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "PROGRAMDATA", "PROGRAMFILES*", "WINE*",
    // The desktop
    "DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "XDG_SESSION_TYPE",
    "XDG_CURRENT_DESKTOP", "XDG_DATA_DIRS", "XCURSOR_*", "XKB_*", "FONTCONFIG_*", "GDK_*", "WINIT_*",
    // Graphics drivers
    "WGPU_*", "VK_*", "MESA_*", "LIBGL_*", "EGL_*", "GALLIUM_*", "LP_*", "DRI_PRIME", "GBM_*", "__GL*", "__EGL_*",
    "__NV_*", "__VK_*",
    // Ours
    "CODOGOTCHI_BACKEND", "CODOGOTCHI_POLL",
];

const FOLDERS: [&str; 7] = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP"];

pub fn for_child(
    ours: impl Iterator<Item = (OsString, OsString)>,
    real_home: Option<&Path>,
    throw_away_home: &Path,
) -> BTreeMap<OsString, OsString> {
    let mut variables: BTreeMap<_, _> = ours.filter(|(name, _)| is_kept(&name.to_string_lossy())).collect();
    // Without the variable, X11's key is looked for in the home folder.
    if let Some(home) = real_home.filter(|_| variables.contains_key(&OsString::from("DISPLAY"))) {
        variables.entry("XAUTHORITY".into()).or_insert_with(|| home.join(".Xauthority").into());
    }
    variables.extend(FOLDERS.map(|name| (name.into(), throw_away_home.into())));
    variables
}

fn is_kept(name: &str) -> bool {
    let name = name.to_uppercase();
    KEPT.iter().any(|kept| kept.strip_suffix('*').map_or(name == *kept, |prefix| name.starts_with(prefix)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pet_reaches_the_display_but_no_folder_of_the_user_or_an_agent() {
        let kept = ["DISPLAY", "SystemRoot", "WGPU_BACKEND", "CODOGOTCHI_BACKEND"];
        let dropped = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "CODOGOTCHI_HOME", "XDG_CONFIG_HOME", "TMUX", "PATHEXT"];
        let ours = kept.iter().chain(&dropped).chain(&["HOME"]).map(|name| (name.into(), "theirs".into()));
        let variables = for_child(ours, Some(Path::new("real")), Path::new("throw-away"));
        let value = |name: &str| variables.get(&OsString::from(name)).map(Path::new);
        assert_eq!(kept.map(value), [Some(Path::new("theirs")); 4]);
        assert_eq!(dropped.map(value), [None; 6]);
        assert_eq!(["HOME", "USERPROFILE"].map(value), [Some(Path::new("throw-away")); 2]);
        assert_eq!(value("XAUTHORITY"), Some(&*Path::new("real").join(".Xauthority")));
    }
}
