//! `Backend` on Linux, which chooses between Wayland and X11 by what the desktop offers, never by its name.

use std::env;

use super::{Description, Limit};
use crate::error::PlatformError;
use crate::interface::{Application, Waker};
use crate::wayland::{self, Style};
use crate::{winit_loop, x11};

const OVERRIDE_VARIABLE: &str = "CODOGOTCHI_BACKEND";

const NO_GAZE: Limit = Limit {
    what: "The pet sees the pointer only while it is over the pet.",
    remedy: "None: Wayland keeps the pointer's place from other programs.",
};
const NO_FULL_SCREEN: Limit = Limit {
    what: "This compositor does not tell when an app is full screen, and such an app always covers the pet.",
    remedy: "Watch the tray icon, which shows when a session needs you.",
};
const ONLY_X11_FULL_SCREEN: Limit = Limit {
    what: "Through XWayland the pet notices only X11 apps that go full screen.",
    remedy: "Run `codogotchi hide` before a film or a talk.",
};
const PLAIN_WINDOW: Limit = Limit {
    what: "The pet is an ordinary window here: it takes the keyboard when it appears, other windows cover it, and it \
           cannot return to its place.",
    remedy: "Turn on XWayland, or set Always on Top in the window's menu (Alt+Space).",
};

pub struct Backend {
    kind: Kind,
    reason: &'static str,
    compositor: Option<wayland::Compositor>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Wayland(Style),
    X11,
}

impl Backend {
    pub fn choose() -> Result<Self, PlatformError> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let wanted = variable(OVERRIDE_VARIABLE).map(|name| parse(&name.to_string_lossy())).transpose()?;
        let has_wayland = variable("WAYLAND_DISPLAY").is_some() || variable("WAYLAND_SOCKET").is_some();
        let compositor = has_wayland.then(wayland::connect);
        let best_style = match &compositor {
            Some(Ok(compositor)) => Some(compositor.best_style()),
            _ => None,
        };
        // DISPLAY can outlive its server, which matters only when there is something else to use.
        let has_x11 = || variable("DISPLAY").is_some() && (best_style.is_none() || x11rb::connect(None).is_ok());
        match (decide(wanted, best_style, has_x11), compositor) {
            (Some((kind, reason)), compositor) => {
                Ok(Self { kind, reason, compositor: compositor.and_then(Result::ok) })
            }
            (None, Some(Err(error))) => Err(error),
            (None, _) if wanted.is_some() => {
                Err(PlatformError::NoDisplay(format!("{OVERRIDE_VARIABLE} names one that is absent")))
            }
            (None, _) => Err(PlatformError::NoDisplay("neither DISPLAY nor WAYLAND_DISPLAY is set".into())),
        }
    }

    pub fn describe(&self) -> Description {
        let (name, limits): (_, &[Limit]) = match (self.kind, &self.compositor) {
            (Kind::Wayland(Style::Layer), Some(compositor)) if compositor.reports_full_screen() => {
                ("Wayland layer shell", &[NO_GAZE])
            }
            (Kind::Wayland(Style::Layer), _) => ("Wayland layer shell", &[NO_GAZE, NO_FULL_SCREEN]),
            (Kind::Wayland(Style::Window), _) => ("Wayland window", &[PLAIN_WINDOW, NO_GAZE]),
            (Kind::X11, Some(_)) => ("XWayland", &[NO_GAZE, ONLY_X11_FULL_SCREEN]),
            (Kind::X11, None) => ("X11", &[]),
        };
        Description { name, reason: self.reason, limits }
    }

    /// What the user should know before the pet appears.
    pub fn notice(&self) -> Option<Limit> {
        (self.kind == Kind::Wayland(Style::Window)).then_some(PLAIN_WINDOW)
    }

    /// Drives the application that `start` makes until it exits. Call this on the main thread.
    pub fn run<A: Application>(self, start: impl FnOnce(Waker) -> A) -> Result<(), A::Error> {
        match (self.kind, self.compositor) {
            (Kind::Wayland(style), Some(compositor)) => wayland::run(compositor, style, start),
            (_, unused) => {
                // A compositor drops a client that never reads its events, and says so in its log.
                drop(unused);
                winit_loop::run::<x11::X11, A>(start)
            }
        }
    }
}

fn parse(name: &str) -> Result<Kind, PlatformError> {
    match name {
        "layer-shell" => Ok(Kind::Wayland(Style::Layer)),
        "window" => Ok(Kind::Wayland(Style::Window)),
        "x11" => Ok(Kind::X11),
        _ => Err(PlatformError::UnknownBackend(name.to_owned())),
    }
}

/// `has_x11` is asked last, since asking can make a compositor start XWayland.
fn decide(wanted: Option<Kind>, best_style: Option<Style>, has_x11: impl Fn() -> bool) -> Option<(Kind, &'static str)> {
    if let Some(kind) = wanted {
        let is_offered = match kind {
            Kind::Wayland(Style::Layer) => best_style == Some(Style::Layer),
            Kind::Wayland(Style::Window) => best_style.is_some(),
            Kind::X11 => has_x11(),
        };
        return is_offered.then_some((kind, "CODOGOTCHI_BACKEND asks for it"));
    }
    match best_style {
        Some(Style::Layer) => Some((Kind::Wayland(Style::Layer), "the compositor offers it")),
        Some(Style::Window) if has_x11() => Some((Kind::X11, "the compositor has no layer shell")),
        Some(Style::Window) => Some((Kind::Wayland(Style::Window), "there is neither layer shell nor XWayland")),
        None => has_x11().then_some((Kind::X11, "DISPLAY is set, and no Wayland compositor answers")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LAYER: Kind = Kind::Wayland(Style::Layer);
    const WINDOW: Kind = Kind::Wayland(Style::Window);

    fn kind(wanted: Option<Kind>, best_style: Option<Style>, has_x11: bool) -> Option<Kind> {
        decide(wanted, best_style, || has_x11).map(|(kind, _)| kind)
    }

    #[test]
    fn layer_shell_comes_before_xwayland_and_that_before_a_window() {
        assert_eq!(decide(None, Some(Style::Layer), || panic!("XWayland was woken")).unwrap().0, LAYER);
        assert_eq!(kind(None, Some(Style::Window), true), Some(Kind::X11));
        assert_eq!(kind(None, Some(Style::Window), false), Some(WINDOW));
        assert_eq!(kind(None, None, true), Some(Kind::X11));
        assert_eq!(kind(None, None, false), None);
    }

    #[test]
    fn the_override_holds_only_for_what_is_there() {
        assert_eq!(kind(Some(Kind::X11), Some(Style::Layer), true), Some(Kind::X11));
        assert_eq!(kind(Some(WINDOW), Some(Style::Layer), true), Some(WINDOW));
        assert_eq!(kind(Some(LAYER), Some(Style::Window), true), None);
        assert_eq!(kind(Some(Kind::X11), Some(Style::Layer), false), None);
        assert!(parse("gnome").unwrap_err().to_string().contains("layer-shell, x11 or window"));
    }
}
