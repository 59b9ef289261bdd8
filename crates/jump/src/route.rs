//! The way from a process out to its window: through tmux, then the terminal's own panes, then the desktop.

use codogotchi_core::session::Terminal;

use crate::desktop::{Desktop, Sight};
use crate::panes::tmux::{Lookup, Pane};
use crate::panes::{kitty, wezterm};
use crate::place::Place;
use crate::tools::Tools;

/// Of tmux within tmux.
const DEEPEST: u8 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Focus {
    /// It cannot get the focus without the desktop saying so, or we could not tell if it did.
    Away,
    /// One change of pane away, which nothing announces.
    Near,
    Here,
}

pub struct Route<'a> {
    pub tools: &'a dyn Tools,
    pub desktop: Option<&'a dyn Desktop>,
}

impl Route<'_> {
    /// A failure has the name of the tmux pane, if the way led that far.
    pub fn raise(&self, place: &Place) -> Result<(), Option<String>> {
        self.raise_through(place, DEEPEST)
    }

    pub fn focus(&self, place: &Place) -> Focus {
        self.focus_through(place, DEEPEST)
    }

    fn raise_through(&self, place: &Place, depth: u8) -> Result<(), Option<String>> {
        let raised = match Pane::find(place, self.tools) {
            Lookup::Found(pane) => {
                let is_shown = pane.show().is_some_and(|client| {
                    let is_raised = depth > 0 && self.raise_through(&Place::of_process(client.pid), depth - 1).is_ok();
                    // On a console, or over ssh, the pane is all there is.
                    is_raised || self.desktop.is_none()
                });
                return if is_shown { Ok(()) } else { Err(Some(pane.name)) };
            }
            Lookup::Outside => self.raise_window(place),
            Lookup::Unreachable => self.raise_window(&without_variables(place)),
        };
        if raised { Ok(()) } else { Err(None) }
    }

    fn raise_window(&self, place: &Place) -> bool {
        let by_kitty = kitty::show(&place.terminal, self.tools).is_some();
        let title =
            wezterm::show(&place.terminal, self.tools).and_then(|()| wezterm::title(&place.terminal, self.tools));
        let place = Place { title_hint: title.or_else(|| place.title_hint.clone()), ..place.clone() };
        self.desktop.is_some_and(|desktop| desktop.raise(&place, self.tools)) || by_kitty
    }

    fn focus_through(&self, place: &Place, depth: u8) -> Focus {
        match Pane::find(place, self.tools) {
            Lookup::Found(pane) if depth > 0 => {
                let through = pane.clients().into_iter().map(|client| {
                    let outer = self.focus_through(&Place::of_process(client.pid), depth - 1);
                    if client.shows_pane { outer } else { outer.min(Focus::Near) }
                });
                // Attaching to a detached session is no news to the desktop.
                through.max().unwrap_or(Focus::Near)
            }
            Lookup::Found(_) => Focus::Away,
            Lookup::Outside => self.focus_of_window(place),
            Lookup::Unreachable => self.focus_of_window(&without_variables(place)),
        }
    }

    /// In doubt the answer is no: a mark that stays is a smaller fault than one that was never seen.
    fn focus_of_window(&self, place: &Place) -> Focus {
        let sight = self.desktop.map_or(Sight::Unknown, |desktop| desktop.sight(place, self.tools));
        let by_pane = match sight {
            Sight::Elsewhere => None,
            Sight::Unknown => kitty::has_focus(&place.terminal, self.tools),
            Sight::Program | Sight::Terminal => kitty::has_focus(&place.terminal, self.tools)
                .or_else(|| wezterm::is_active(&place.terminal, self.tools)),
        };
        match (by_pane, sight) {
            (Some(true), _) | (None, Sight::Terminal) => Focus::Here,
            (Some(false), _) => Focus::Near,
            (None, _) => Focus::Away,
        }
    }
}

fn without_variables(place: &Place) -> Place {
    Place { terminal: Terminal::default(), ..place.clone() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::Scripted;

    fn place(variables: &[(&str, &str)]) -> Place {
        let variable = |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).into());
        Place { terminal: Terminal::from_environment(variable), ..Place::default() }
    }

    /// Raises a window only if the title's hint is the right one.
    struct OneWindow(Sight, Option<&'static str>);

    impl Desktop for OneWindow {
        fn raise(&self, place: &Place, _: &dyn Tools) -> bool {
            place.title_hint.as_deref() == self.1
        }

        fn sight(&self, _: &Place, _: &dyn Tools) -> Sight {
            self.0
        }
    }

    #[test]
    fn kitty_is_told_which_window_and_asked_which_has_the_keyboard() {
        let tree = r#"[{"is_focused": true, "tabs": [
            {"is_focused": false, "windows": [{"id": 7, "is_focused": true}]},
            {"is_focused": true, "windows": [{"id": 8, "is_focused": true}]}]}]"#;
        let tools = Scripted::new(&[("focus-window", ""), (" ls", tree)]);
        let route = Route { tools: &tools, desktop: None };
        let window = |id| place(&[("KITTY_LISTEN_ON", "unix:/tmp/my kitty"), ("KITTY_WINDOW_ID", id)]);
        assert_eq!(route.raise(&window("7")), Ok(()));
        assert_eq!(tools.calls.take(), [["kitty", "@", "--to=unix:/tmp/my kitty", "focus-window", "--match=id:7"]]);
        assert_eq!([route.focus(&window("7")), route.focus(&window("8"))], [Focus::Near, Focus::Here]);
    }

    #[test]
    fn wezterm_activates_the_pane_and_the_desktop_raises_the_window_with_its_title() {
        let tools = Scripted::new(&[
            ("activate-pane", ""),
            ("list-clients", r#"[{"focused_pane_id": 4}]"#),
            ("list", r#"[{"pane_id": 3, "title": "ours"}, {"pane_id": 4, "title": "other"}]"#),
        ]);
        let pane = |id| place(&[("WEZTERM_UNIX_SOCKET", "/run/gui-sock-1"), ("WEZTERM_PANE", id)]);
        let route = Route { tools: &tools, desktop: Some(&OneWindow(Sight::Program, Some("ours"))) };
        assert_eq!(route.raise(&pane("3")), Ok(()));
        assert_eq!(
            tools.lines()[0],
            "WEZTERM_UNIX_SOCKET=/run/gui-sock-1 wezterm cli --no-auto-start activate-pane --pane-id=3"
        );
        assert_eq!([route.focus(&pane("3")), route.focus(&pane("4"))], [Focus::Near, Focus::Here]);
        let behind = Route { tools: &tools, desktop: Some(&OneWindow(Sight::Elsewhere, None)) };
        assert_eq!(behind.focus(&pane("4")), Focus::Away);
    }

    #[test]
    fn a_window_with_tabs_that_cannot_be_asked_never_counts_as_seen() {
        let tools = Scripted::default();
        let focus = |sight| Route { tools: &tools, desktop: Some(&OneWindow(sight, None)) }.focus(&Place::default());
        assert_eq!([Sight::Program, Sight::Terminal].map(focus), [Focus::Away, Focus::Here]);
    }

    #[test]
    fn a_pane_whose_variables_were_only_inherited_is_left_alone() {
        let tools = Scripted::new(&[("display-message", "%2 500 $1 work:1.0\n"), ("tmux", "")]);
        let route = Route { tools: &tools, desktop: None };
        let pane = place(&[("TMUX", "/tmp/a,b,77,0"), ("TMUX_PANE", "%2")]);
        assert_eq!(route.raise(&Place { lineage: vec![9, 8], ..pane.clone() }), Err(None));
        assert_eq!(tools.calls.take().len(), 1);
        assert_eq!(route.raise(&Place { lineage: vec![9, 500], ..pane }), Err(Some("work:1.0".into())));
        assert_eq!(tools.lines()[1], "tmux -u -S /tmp/a,b select-window -t %2 ; select-pane -t %2");
    }

    #[test]
    fn values_of_the_wrong_shape_reach_no_program() {
        let tools = Scripted::new(&[("", "")]);
        let route = Route { tools: &tools, desktop: None };
        let pairs = [
            [("TMUX", "/tmp/t,1,0"), ("TMUX_PANE", "%1")],
            [("KITTY_LISTEN_ON", "unix:/tmp/k"), ("KITTY_WINDOW_ID", "1")],
            [("WEZTERM_UNIX_SOCKET", "/tmp/w"), ("WEZTERM_PANE", "1")],
        ];
        for bad in ["-c", "--help", "%1;", "%1 ; kill-server", "1 or all", "$(id)", "#(id)", "tcp:example.invalid:1"] {
            for [socket, pane] in pairs {
                for variables in [[(socket.0, bad), pane], [socket, (pane.0, bad)]] {
                    assert_eq!(route.raise(&place(&variables)), Err(None));
                    assert_eq!(route.focus(&place(&variables)), Focus::Away);
                }
            }
        }
        assert_eq!(tools.lines(), [""; 0]);
    }
}
