//! The text of a login entry on each system.

use super::AtLogin;

/// In every file that we write, so that someone else's is known and kept.
pub const MARK: &str = "Written by codogotchi autostart";

pub struct Launch {
    pub program: String,
    /// The program beside it that starts it with no console. Only Windows has one, and `cargo install` leaves it out.
    pub launcher: Option<String>,
    /// The product's folder, unless it is the usual one.
    pub home: Option<String>,
    pub search_path: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    DesktopEntry,
    LaunchAgent,
    RunValue,
}

impl Format {
    pub const NATIVE: Self = if cfg!(windows) {
        Self::RunValue
    } else if cfg!(target_os = "macos") {
        Self::LaunchAgent
    } else {
        Self::DesktopEntry
    };

    pub fn text(self, launch: &Launch) -> String {
        match self {
            Self::DesktopEntry => desktop_entry(launch),
            Self::LaunchAgent => launch_agent(launch),
            Self::RunValue => run_value(launch),
        }
    }

    pub fn state_of(self, text: &str, launch: &Launch) -> AtLogin {
        // What a desktop's own settings add when the user switches an entry off.
        let is_switched_off = |line: &str| matches!(line.trim(), "Hidden=true" | "X-GNOME-Autostart-enabled=false");
        let program = match self {
            Self::DesktopEntry => exec_word(&launch.program),
            Self::LaunchAgent => xml_string(&launch.program),
            Self::RunValue => windows_word(&launch.program),
        };
        let names_launcher = launch.launcher.as_ref().is_some_and(|launcher| text.contains(&windows_word(launcher)));
        if text.lines().any(is_switched_off) {
            AtLogin::Off
        } else if text.contains(&program) || names_launcher {
            AtLogin::On
        } else {
            AtLogin::AnotherCopy
        }
    }
}

/// `run` rather than `start`, because a session manager may end whatever an entry leaves behind.
fn desktop_entry(Launch { program, home, .. }: &Launch) -> String {
    let variable = home.as_ref().map(|home| format!("env {} ", exec_word(&format!("CODOGOTCHI_HOME={home}"))));
    let command = format!("{}{} run", variable.unwrap_or_default(), exec_word(program));
    format!(
        "# {MARK}\n[Desktop Entry]\nType=Application\nName=codogotchi\nIcon=codogotchi\nExec={command}\n\
         Terminal=false\nStartupNotify=false\n"
    )
}

/// Escaped twice: as a word of the command, and then as a value of the file.
fn exec_word(word: &str) -> String {
    let escaped = ['\\', '"', '`', '$']
        .iter()
        .fold(word.to_owned(), |word, &special| word.replace(special, &format!("\\{special}")));
    format!("\"{}\"", escaped.replace('\\', r"\\").replace('%', "%%"))
}

/// launchd's own `PATH` has neither the agents nor tmux, so the user's is kept.
fn launch_agent(Launch { program, home, search_path, .. }: &Launch) -> String {
    let variable = |(name, value): (&str, &Option<String>)| {
        value.as_ref().map(|value| format!("<key>{name}</key>{}", xml_string(value)))
    };
    let variables: String =
        [("CODOGOTCHI_HOME", home), ("PATH", search_path)].into_iter().filter_map(variable).collect();
    let program = xml_string(program);
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!-- {MARK} -->
<plist version="1.0">
<dict>
  <key>Label</key><string>codogotchi</string>
  <key>ProgramArguments</key><array>{program}<string>run</string></array>
  <key>EnvironmentVariables</key><dict>{variables}</dict>
  <key>LimitLoadToSessionType</key><string>Aqua</string>
  <key>ProcessType</key><string>Interactive</string>
  <key>RunAtLoad</key><true/>
</dict>
</plist>
"#
    )
}

fn xml_string(text: &str) -> String {
    format!("<string>{}</string>", text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
}

/// Explorer would open a console window for the program itself. A headless console host has none either, but Microsoft
/// does not support that use and security tools distrust it.
fn run_value(Launch { program, launcher, home, .. }: &Launch) -> String {
    let home = home.as_ref().map(|home| format!(" --home {}", windows_word(home))).unwrap_or_default();
    match launcher {
        Some(launcher) => format!("{}{home}", windows_word(launcher)),
        None => format!("conhost.exe --headless {} start{home}", windows_word(program)),
    }
}

/// A path holds no quote, but a backslash at its end would escape ours.
fn windows_word(path: &str) -> String {
    format!("\"{path}{}\"", &path[path.trim_end_matches('\\').len()..])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn launch(program: &str, home: Option<&str>) -> Launch {
        Launch {
            program: program.into(),
            launcher: None,
            home: home.map(Into::into),
            search_path: Some("/opt/bin".into()),
        }
    }

    #[test]
    fn paths_are_quoted_as_each_system_reads_them() {
        let entry = Format::DesktopEntry.text(&launch(r#"/a b/$c"d\e%f"#, Some("/my pets")));
        assert!(entry.contains(r#"Exec=env "CODOGOTCHI_HOME=/my pets" "/a b/\\$c\\"d\\\\e%%f" run"#), "{entry}");

        let agent = Format::LaunchAgent.text(&launch("/R&D <new>/pet", None));
        assert!(agent.contains("<array><string>/R&amp;D &lt;new&gt;/pet</string><string>run</string></array>"));
        assert!(agent.contains("<dict><key>PATH</key><string>/opt/bin</string></dict>"));

        let value = Format::RunValue.text(&launch(r"C:\Program Files\pet.exe", Some(r"D:\")));
        assert_eq!(value, r#"conhost.exe --headless "C:\Program Files\pet.exe" start --home "D:\\""#);
    }

    #[test]
    fn windows_logs_in_through_the_launcher_and_an_entry_from_before_it_is_still_on() {
        let in_folder = |folder: &str, home| Launch {
            launcher: Some(format!(r"{folder}\codogotchi-launcher.exe")),
            ..launch(&format!(r"{folder}\codogotchi.exe"), home)
        };
        let ours = in_folder(r"C:\José Ü", None);
        let value = Format::RunValue.text(&ours);
        assert_eq!(value, r#""C:\José Ü\codogotchi-launcher.exe""#);
        assert_eq!(Format::RunValue.text(&in_folder(r"C:\José Ü", Some(r"D:\"))), format!(r#"{value} --home "D:\\""#));

        let state = |text: &str| Format::RunValue.state_of(text, &ours);
        assert_eq!(state(&value), AtLogin::On);
        assert_eq!(state(r#"conhost.exe --headless "C:\José Ü\codogotchi.exe" start"#), AtLogin::On);
        assert_eq!(state(&Format::RunValue.text(&in_folder(r"C:\old", None))), AtLogin::AnotherCopy);
    }

    #[test]
    fn an_entry_tells_whose_it_is_and_whether_it_is_on() {
        let (ours, moved) = (launch("/bin/pet", None), launch("/usr/bin/pet", None));
        for format in [Format::DesktopEntry, Format::LaunchAgent, Format::RunValue] {
            assert_eq!(format.state_of(&format.text(&ours), &ours), AtLogin::On);
            assert_eq!(format.state_of(&format.text(&moved), &ours), AtLogin::AnotherCopy);
        }
        let hidden = Format::DesktopEntry.text(&ours) + "Hidden=true\r\n";
        assert_eq!(Format::DesktopEntry.state_of(&hidden, &ours), AtLogin::Off);
    }
}
