//! What is needed to find a session's terminal.

use serde::{Deserialize, Serialize};

const LONGEST_VALUE: usize = 512;

macro_rules! terminal {
    ($($(#[$meta:meta])* $field:ident = $variable:literal,)+) => {
        /// Copied from the agent's environment. The values are outside input: pass them as arguments, never to a shell.
        #[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
        pub struct Terminal {
            $($(#[$meta])* #[serde(default, skip_serializing_if = "Option::is_none")] pub $field: Option<String>,)+
        }

        impl Terminal {
            pub fn from_environment(variable: impl Fn(&str) -> Option<String>) -> Self {
                let read = |name| variable(name).filter(|value| (1..=LONGEST_VALUE).contains(&value.len()));
                let mut terminal = Self { $($field: read($variable),)+ };
                // The variable is `socket,server pid,session`, and the socket's path may hold commas.
                terminal.tmux_socket = terminal.tmux_socket.and_then(|tmux| tmux.rsplitn(3, ',').last().map(str::to_owned));
                terminal
            }
        }
    };
}

terminal! {
    program = "TERM_PROGRAM",
    tmux_socket = "TMUX",
    tmux_pane = "TMUX_PANE",
    x11_window = "WINDOWID",
    wezterm_socket = "WEZTERM_UNIX_SOCKET",
    wezterm_pane = "WEZTERM_PANE",
    kitty_socket = "KITTY_LISTEN_ON",
    kitty_window = "KITTY_WINDOW_ID",
    /// The bundle id of the terminal app on macOS.
    macos_app = "__CFBundleIdentifier",
    /// The tab in Terminal or iTerm2.
    macos_session = "TERM_SESSION_ID",
    windows_terminal_session = "WT_SESSION",
}
