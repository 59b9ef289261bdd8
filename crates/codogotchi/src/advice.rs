//! Commands that we tell the user to run.

use std::env;
use std::ffi::OsStr;
use std::path::Path;

use codogotchi_agents::quote;

const NAME: &str = "codogotchi";

/// Our own command line with these arguments, spelled so that it runs as printed, whether or not we are on `PATH`.
pub fn command(arguments: &str) -> String {
    let program = match env::current_exe() {
        Ok(program) => spell(&program, &env::var_os("PATH").unwrap_or_default()),
        Err(_) => NAME.to_owned(),
    };
    format!("{program} {arguments}").trim_end().to_owned()
}

/// The same from separate arguments.
pub fn command_of(arguments: &[&str]) -> String {
    command(&arguments.iter().map(|argument| word(argument)).collect::<Vec<_>>().join(" "))
}

/// One argument, quoted for the shell of this system.
pub fn word(text: &str) -> String {
    let is_plain = quote::posix(text) == text && !text.starts_with('@');
    if cfg!(windows) && !is_plain { quote::powershell(text) } else { quote::posix(text) }
}

/// Another program's command line, from its words.
pub fn other_command(words: &[String]) -> String {
    let spell = |(index, text): (usize, &String)| match index {
        0 if cfg!(windows) => quote::powershell_program(text),
        _ => word(text),
    };
    words.iter().enumerate().map(spell).collect::<Vec<_>>().join(" ")
}

/// Text of a library's in which a command of ours stands in backticks, with that command spelled as [`command`] does.
pub fn with_commands_spelled(text: &str) -> String {
    text.replace(&format!("`{NAME} "), &format!("`{} ", command("")))
}

fn spell(program: &Path, search_path: &OsStr) -> String {
    let found = codogotchi_agents::find_program(NAME, search_path);
    match (found.and_then(|found| found.canonicalize().ok()), program.canonicalize()) {
        (Some(found), Ok(ours)) if found == ours => NAME.to_owned(),
        _ if cfg!(windows) => quote::powershell_program(&program.to_string_lossy()),
        _ => quote::posix(&program.to_string_lossy()),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn the_bare_name_is_used_only_when_it_runs_this_program() {
        let root = tempfile::tempdir().unwrap();
        let [ours, linked, other] = ["it's ours", "linked", "other"].map(|name| root.path().join(name));
        for folder in [&ours, &other] {
            fs::create_dir(folder).unwrap();
            fs::write(folder.join(NAME), "").unwrap();
            fs::set_permissions(folder.join(NAME), fs::Permissions::from_mode(0o755)).unwrap();
        }
        let program = ours.join(NAME);
        fs::create_dir(&linked).unwrap();
        symlink(&program, linked.join(NAME)).unwrap();
        let in_full = format!(r"'{}/it'\''s ours/codogotchi'", root.path().display());

        assert_eq!(spell(&program, linked.as_os_str()), NAME);
        assert_eq!(spell(&program, OsStr::new("")), in_full);
        assert_eq!(spell(&program, &env::join_paths([other, linked]).unwrap()), in_full);
    }
}
