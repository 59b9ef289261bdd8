//! Raises a terminal, or asks whether it has the focus: through tmux or Zellij, then the terminal's own panes, then the
//! desktop.

use codogotchi_core::overview::Reached;
use codogotchi_core::session::Terminal;

use crate::clues::TerminalClues;
use crate::desktop::{Desktop, WindowFocus};
use crate::panes::tmux::{Pane, PaneLookup};
use crate::panes::{kitty, wezterm, zellij};
use crate::programs::Programs;

const DEEPEST_NESTING: u8 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Focus {
    /// It cannot get the focus without the desktop saying so, or we could not tell if it did.
    Away,
    /// One change of pane away, which nothing announces.
    OtherPane,
    Here,
}

/// Where a session runs that no raised terminal shows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PaneName {
    Tmux(String),
    /// The name of its session.
    Zellij(String),
}

pub struct Route<'a> {
    pub programs: &'a dyn Programs,
    pub desktop: Option<&'a dyn Desktop>,
}

impl Route<'_> {
    /// A failure has the name of the pane, if one was found.
    pub fn raise(&self, clues: &TerminalClues) -> Result<Reached, Option<PaneName>> {
        self.raise_through(clues, DEEPEST_NESTING)
    }

    pub fn focus(&self, clues: &TerminalClues) -> Focus {
        self.focus_through(clues, DEEPEST_NESTING)
    }

    fn raise_through(&self, clues: &TerminalClues, depth: u8) -> Result<Reached, Option<PaneName>> {
        if let Some(pane) = zellij::Pane::find(clues, self.programs) {
            let reached = pane.client().and_then(|client| {
                let is_selected = pane.select();
                let reached = self.raise_client(client, Some(&pane.session), clues, depth)?;
                Some(if is_selected { reached } else { Reached::Window })
            });
            return reached.ok_or(Some(PaneName::Zellij(pane.session)));
        }
        match Pane::find(clues, self.programs) {
            PaneLookup::Found(pane) => {
                let reached = pane.show().and_then(|client| self.raise_client(client.pid, None, clues, depth));
                reached.ok_or(Some(PaneName::Tmux(pane.name)))
            }
            PaneLookup::Outside => self.raise_window(clues).ok_or(None),
            PaneLookup::Unreachable => self.raise_window(&without_variables(clues)).ok_or(None),
        }
    }

    /// Raises the terminal of the process that shows the pane which `inner` runs in.
    fn raise_client(&self, pid: u32, title_hint: Option<&str>, inner: &TerminalClues, depth: u8) -> Option<Reached> {
        let mut clues = TerminalClues::of_process(pid);
        clues.session_title.clone_from(&inner.session_title);
        clues.title_hints.extend(title_hint.map(str::to_owned));
        let reached = depth.checked_sub(1).and_then(|depth| self.raise_through(&clues, depth).ok());
        // On a console, or over ssh, the pane is all there is.
        reached.or(self.desktop.is_none().then_some(Reached::Session))
    }

    fn raise_window(&self, clues: &TerminalClues) -> Option<Reached> {
        let by_kitty = kitty::show(&clues.terminal, self.programs);
        let by_wezterm = wezterm::show(&clues.terminal, self.programs);
        let mut clues = clues.clone();
        if by_wezterm && let Some(title) = wezterm::title(&clues.terminal, self.programs) {
            clues.title_hints = vec![title];
        }
        let by_desktop = self.desktop.and_then(|desktop| desktop.raise(&clues, self.programs));
        if by_kitty || by_wezterm && by_desktop.is_some() { Some(Reached::Session) } else { by_desktop }
    }

    fn focus_through(&self, clues: &TerminalClues, depth: u8) -> Focus {
        if let Some(pane) = zellij::Pane::find(clues, self.programs) {
            let client = pane.client().zip(depth.checked_sub(1));
            let outer = client.map(|(pid, depth)| self.focus_through(&TerminalClues::of_process(pid), depth));
            return match outer {
                Some(Focus::Here) if pane.is_shown() => Focus::Here,
                Some(Focus::Away) => Focus::Away,
                _ => Focus::OtherPane,
            };
        }
        match Pane::find(clues, self.programs) {
            PaneLookup::Found(pane) if depth > 0 => {
                let by_client = pane.clients().into_iter().map(|client| {
                    let outer = self.focus_through(&TerminalClues::of_process(client.pid), depth - 1);
                    if client.shows_pane { outer } else { outer.min(Focus::OtherPane) }
                });
                // Attaching to a detached session is not announced by the desktop.
                by_client.max().unwrap_or(Focus::OtherPane)
            }
            PaneLookup::Found(_) => Focus::Away,
            PaneLookup::Outside => self.focus_of_window(clues),
            PaneLookup::Unreachable => self.focus_of_window(&without_variables(clues)),
        }
    }

    /// In doubt the answer is no: a mark that stays is a smaller fault than one that was never seen.
    fn focus_of_window(&self, clues: &TerminalClues) -> Focus {
        let window_focus =
            self.desktop.map_or(WindowFocus::Unknown, |desktop| desktop.window_focus(clues, self.programs));
        let by_pane = match window_focus {
            WindowFocus::Elsewhere => None,
            WindowFocus::Unknown => kitty::has_focus(&clues.terminal, self.programs),
            WindowFocus::Program | WindowFocus::Terminal => kitty::has_focus(&clues.terminal, self.programs)
                .or_else(|| wezterm::is_active(&clues.terminal, self.programs)),
        };
        match (by_pane, window_focus) {
            (Some(true), _) | (None, WindowFocus::Terminal) => Focus::Here,
            (Some(false), _) => Focus::OtherPane,
            (None, _) => Focus::Away,
        }
    }
}

fn without_variables(clues: &TerminalClues) -> TerminalClues {
    TerminalClues { terminal: Terminal::default(), ..clues.clone() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::programs::ScriptedPrograms;

    fn clues(variables: &[(&str, &str)]) -> TerminalClues {
        let variable = |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).into());
        TerminalClues { terminal: Terminal::from_environment(variable), ..TerminalClues::default() }
    }

    /// Raises a window only if the title's hint is the right one.
    struct OneWindow(WindowFocus, Option<&'static str>);

    impl Desktop for OneWindow {
        fn raise(&self, clues: &TerminalClues, _: &dyn Programs) -> Option<Reached> {
            (clues.title_hints.first().map(String::as_str) == self.1).then_some(Reached::Window)
        }

        fn window_focus(&self, _: &TerminalClues, _: &dyn Programs) -> WindowFocus {
            self.0
        }
    }

    #[test]
    fn kitty_is_told_which_window_and_asked_which_has_the_keyboard() {
        let tree = r#"[{"is_focused": true, "tabs": [
            {"is_focused": false, "windows": [{"id": 7, "is_focused": true}]},
            {"is_focused": true, "windows": [{"id": 8, "is_focused": true}]}]}]"#;
        let programs = ScriptedPrograms::new(&[("focus-window", ""), (" ls", tree)]);
        let route = Route { programs: &programs, desktop: None };
        let window = |id| clues(&[("KITTY_LISTEN_ON", "unix:/tmp/my kitty"), ("KITTY_WINDOW_ID", id)]);
        assert_eq!(route.raise(&window("7")), Ok(Reached::Session));
        assert_eq!(programs.calls.take(), [["kitty", "@", "--to=unix:/tmp/my kitty", "focus-window", "--match=id:7"]]);
        assert_eq!([route.focus(&window("7")), route.focus(&window("8"))], [Focus::OtherPane, Focus::Here]);
    }

    #[test]
    fn wezterm_activates_the_pane_and_the_desktop_raises_the_window_with_its_title() {
        let programs = ScriptedPrograms::new(&[
            ("activate-pane", ""),
            ("list-clients", r#"[{"focused_pane_id": 4}]"#),
            ("list", r#"[{"pane_id": 3, "title": "ours"}, {"pane_id": 4, "title": "other"}]"#),
        ]);
        let pane = |id| clues(&[("WEZTERM_UNIX_SOCKET", "/run/gui-sock-1"), ("WEZTERM_PANE", id)]);
        let route = Route { programs: &programs, desktop: Some(&OneWindow(WindowFocus::Program, Some("ours"))) };
        assert_eq!(route.raise(&pane("3")), Ok(Reached::Session));
        assert_eq!(
            programs.lines()[0],
            "WEZTERM_UNIX_SOCKET=/run/gui-sock-1 wezterm cli --no-auto-start activate-pane --pane-id=3"
        );
        assert_eq!([route.focus(&pane("3")), route.focus(&pane("4"))], [Focus::OtherPane, Focus::Here]);
        let behind = Route { programs: &programs, desktop: Some(&OneWindow(WindowFocus::Elsewhere, None)) };
        assert_eq!(behind.focus(&pane("4")), Focus::Away);
    }

    #[test]
    fn a_window_with_tabs_that_cannot_be_asked_never_counts_as_seen() {
        let programs = ScriptedPrograms::default();
        let focus = |window_focus| {
            Route { programs: &programs, desktop: Some(&OneWindow(window_focus, None)) }
                .focus(&TerminalClues::default())
        };
        assert_eq!([WindowFocus::Program, WindowFocus::Terminal].map(focus), [Focus::Away, Focus::Here]);
    }

    #[test]
    fn a_pane_whose_variables_were_only_inherited_is_left_alone() {
        let programs = ScriptedPrograms::new(&[("display-message", "%2 500 $1 work:1.0\n"), ("tmux", "")]);
        let route = Route { programs: &programs, desktop: None };
        let pane = clues(&[("TMUX", "/tmp/a,b,77,0"), ("TMUX_PANE", "%2")]);
        assert_eq!(route.raise(&TerminalClues { lineage: vec![9, 8], ..pane.clone() }), Err(None));
        assert_eq!(programs.calls.take().len(), 1);
        assert_eq!(
            route.raise(&TerminalClues { lineage: vec![9, 500], ..pane }),
            Err(Some(PaneName::Tmux("work:1.0".into())))
        );
        assert_eq!(programs.lines()[1], "tmux -u -S /tmp/a,b select-window -t %2 ; select-pane -t %2");
    }

    #[test]
    fn values_of_the_wrong_shape_reach_no_program() {
        let programs = ScriptedPrograms::new(&[("", "")]);
        let route = Route { programs: &programs, desktop: None };
        let pairs = [
            [("TMUX", "/tmp/t,1,0"), ("TMUX_PANE", "%1")],
            [("KITTY_LISTEN_ON", "unix:/tmp/k"), ("KITTY_WINDOW_ID", "1")],
            [("WEZTERM_UNIX_SOCKET", "/tmp/w"), ("WEZTERM_PANE", "1")],
        ];
        for bad in ["-c", "--help", "%1;", "%1 ; kill-server", "1 or all", "$(id)", "#(id)", "tcp:example.invalid:1"] {
            for [socket, pane] in pairs {
                for variables in [[(socket.0, bad), pane], [socket, (pane.0, bad)]] {
                    assert_eq!(route.raise(&clues(&variables)), Err(None));
                    assert_eq!(route.focus(&clues(&variables)), Focus::Away);
                }
            }
        }
        assert_eq!(programs.lines(), [""; 0]);
    }
}
