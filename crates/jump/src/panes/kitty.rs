//! kitty, through its remote control, which the user must have allowed on a socket.

use codogotchi_core::session::Terminal;
use serde_json::Value;

use crate::tools::Tools;

/// Also raises the window that holds it, wherever the desktop lets kitty do so.
pub fn show(terminal: &Terminal, tools: &dyn Tools) -> Option<()> {
    let (socket, id) = address(terminal)?;
    tools.run("kitty", &["@", &socket, "focus-window", &format!("--match=id:{id}")]).map(drop)
}

/// Whether it has the keyboard, if kitty answers.
pub fn has_focus(terminal: &Terminal, tools: &dyn Tools) -> Option<bool> {
    let (socket, id) = address(terminal)?;
    let tree: Value = serde_json::from_str(&tools.run("kitty", &["@", &socket, "ls"])?).ok()?;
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
