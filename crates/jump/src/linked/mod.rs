//! Reaches a session of another machine: the terminal here that is connected to it, and the session's pane there.

mod far_side;
mod terminals;

use std::time::{Duration, Instant};

use codogotchi_core::overview::Reached;
use codogotchi_engine::JumpTarget;
use codogotchi_link::{Destination, Shown, ask_to_show};

pub use self::far_side::show_to_link;
use self::terminals::{Connection, holder_of_login};
use crate::clues::{Editor, TerminalClues};
use crate::route::Route;

/// It leaves time to raise a terminal without the answer.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(6);

/// `None` if nothing here is connected to that machine, or that cannot be raised.
pub fn raise(target: &JumpTarget, route: &Route) -> Option<Reached> {
    let (session, link) = (&target.session, target.link_command.as_deref()?);
    let destination = Destination::of_link(link)?;
    let connections = Connection::all_to(&destination, route.programs);
    let raise = |connection: &Connection| {
        let mut clues = TerminalClues::of_process(connection.pid);
        clues.session_title = target.names.given_name().map(str::to_owned);
        clues.title_hints = destination.name().into_iter().chain(session.project()).map(str::to_owned).collect();
        route.raise(&clues).ok()
    };
    let ask = || match session.link_lost {
        true => Shown::Unknown,
        false => ask_to_show(link, &session.key, Instant::now() + ANSWER_TIMEOUT),
    };
    let (reached, shown, is_sure) = match &connections[..] {
        [] => return raise_remote_editor(target, &destination, route),
        [only] => {
            // First, since the far side may take a second to answer.
            let reached = raise(only)?;
            let shown = ask();
            let is_sure = !matches!(shown, Shown::InLogin { .. }) || holder_of_login(&connections, &shown).is_some();
            (reached, shown, is_sure)
        }
        several => {
            let shown = ask();
            let holder = holder_of_login(several, &shown);
            let reached = holder.map_or_else(|| several.iter().find_map(raise), raise)?;
            (reached, shown, holder.is_some())
        }
    };
    Some(match shown {
        Shown::Detached { tmux_pane } => Reached::Host { tmux_pane },
        Shown::Elsewhere if matches!(destination, Destination::Ssh(_)) => Reached::Host { tmux_pane: None },
        _ if !is_sure => Reached::Host { tmux_pane: None },
        Shown::InLogin { is_in_front: false, .. } => Reached::Window,
        _ => reached,
    })
}

/// A window of VS Code or Cursor that has the session's folder open on that machine.
fn raise_remote_editor(target: &JumpTarget, destination: &Destination, route: &Route) -> Option<Reached> {
    let clues = TerminalClues {
        editor: Some(Editor::ConnectedTo(destination.name()?.to_owned())),
        folders: Vec::from_iter(target.session.project_folder.clone()),
        ..TerminalClues::default()
    };
    route.desktop?.raise(&clues, route.programs).map(|_| Reached::Window)
}
