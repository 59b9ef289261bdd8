//! Selects a pane of kitty, through its remote control, which the user must have allowed on a socket.

use codogotchi_core::session::Terminal;
use serde_json::Value;

use crate::programs::Programs;

/// Also raises the window that holds it, wherever the desktop lets kitty do so. Returns whether kitty obeyed.
pub fn show(terminal: &Terminal, programs: &dyn Programs) -> bool {
    let Some((socket, id)) = address(terminal) else { return false };
    programs.run("kitty", &["@", &socket, "focus-window", &format!("--match=id:{id}")]).is_some()
}

/// Whether it has the keyboard, if kitty answers.
pub fn has_focus(terminal: &Terminal, programs: &dyn Programs) -> Option<bool> {
    let (socket, id) = address(terminal)?;
    let tree: Value = serde_json::from_str(&programs.run("kitty", &["@", &socket, "ls"])?).ok()?;
    let window = focused(&tree).and_then(|frame| focused(&frame["tabs"])).and_then(|tab| focused(&tab["windows"]));
    Some(window.is_some_and(|window| window["id"] == id))
}

fn focused(list: &Value) -> Option<&Value> {
    list.as_array()?.iter().find(|item| item["is_focused"] == true)
}

/// A `tcp:` address would let a file send us to the network.
fn address(terminal: &Terminal) -> Option<(String, u64)> {
    let socket = terminal.kitty_socket.as_ref().filter(|socket| socket.starts_with("unix:"))?;
    Some((format!("--to={socket}"), terminal.kitty_window.as_ref()?.parse().ok()?))
}
