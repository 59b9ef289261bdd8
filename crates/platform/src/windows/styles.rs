//! The styles of our windows, and whether the window in front is full screen or may be covered.
//!
//! It calls no OS function, so it is tested on every system.

use codogotchi_core::geometry::{Desktop, Rect};

pub const WS_POPUP: u32 = 0x8000_0000;
pub const WS_VISIBLE: u32 = 0x1000_0000;
pub const WS_CLIPSIBLINGS: u32 = 0x0400_0000;
pub const WS_CLIPCHILDREN: u32 = 0x0200_0000;
pub const WS_CAPTION: u32 = 0x00C0_0000;
pub const WS_EX_TOPMOST: u32 = 0x8;
pub const WS_EX_TRANSPARENT: u32 = 0x20;
pub const WS_EX_TOOLWINDOW: u32 = 0x80;
pub const WS_EX_LAYERED: u32 = 0x8_0000;
pub const WS_EX_NOREDIRECTIONBITMAP: u32 = 0x20_0000;
pub const WS_EX_NOACTIVATE: u32 = 0x800_0000;

/// On top, with no keyboard, and out of the taskbar and Alt-Tab.
pub const INPUT_EXTENDED_STYLE: u32 = WS_EX_TOPMOST | WS_EX_NOACTIVATE | WS_EX_TOOLWINDOW | WS_EX_LAYERED;

/// The desktop, the window switchers, and the Start menu and lock screen, which all cover a monitor.
const SYSTEM_CLASSES: [&str; 7] = [
    "Progman",
    "WorkerW",
    "ForegroundStaging",
    "MultitaskingViewFrame",
    "TaskSwitcherWnd",
    "XamlExplorerHostIslandWindow",
    "Windows.UI.Core.CoreWindow",
];

/// The style of a window that is drawn into, whatever is proposed for it. OpenGL needs the clipping.
pub fn drawn_style(proposed: u32) -> u32 {
    (proposed & WS_VISIBLE) | WS_POPUP | WS_CLIPSIBLINGS | WS_CLIPCHILDREN
}

/// It never takes the pointer. Whether it has a bitmap of its own was settled when it was made.
pub fn drawn_extended_style(proposed: u32) -> u32 {
    (proposed & WS_EX_NOREDIRECTIONBITMAP) | INPUT_EXTENDED_STYLE | WS_EX_TRANSPARENT
}

/// The window in front.
pub struct ForegroundWindow {
    pub class: String,
    pub style: u32,
    pub extended_style: u32,
    pub has_open_menu: bool,
    pub bounds: Rect<i32, Desktop>,
    pub monitor: Rect<i32, Desktop>,
}

impl ForegroundWindow {
    /// A maximised window covers the monitor too where the taskbar hides itself, but it keeps its caption.
    pub fn is_full_screen(&self) -> bool {
        self.bounds.contains_rect(&self.monitor)
            && self.style & WS_CAPTION != WS_CAPTION
            && !SYSTEM_CLASSES.contains(&self.class.as_str())
    }

    /// Whether the pet may go back to the top. It must not cover a menu or a flyout, which opens just where it stands.
    ///
    /// A flyout is itself always on top, and a tray menu that an app draws belongs to a hidden window. A film that is
    /// always on top is covered all the same, for the session that needs you.
    pub fn may_be_covered(&self) -> bool {
        let is_on_top = self.extended_style & WS_EX_TOPMOST != 0;
        !self.has_open_menu && self.style & WS_VISIBLE != 0 && (!is_on_top || self.is_full_screen())
    }
}

#[cfg(test)]
mod tests {
    use codogotchi_core::geometry::rect;

    use super::*;

    const MONITOR: Rect<i32, Desktop> = rect(-1920, 0, 1920, 1080);

    fn window(class: &str, style: u32, bounds: Rect<i32, Desktop>) -> ForegroundWindow {
        ForegroundWindow {
            class: class.into(),
            style,
            extended_style: 0,
            has_open_menu: false,
            bounds,
            monitor: MONITOR,
        }
    }

    #[test]
    fn the_pet_rises_over_an_app_or_a_film_but_not_over_a_menu_or_a_flyout() {
        let small = rect(-400, 600, 300, 400);
        let app = || window("Notepad", WS_VISIBLE | WS_CAPTION, small);
        let on_top =
            |class, bounds| ForegroundWindow { extended_style: WS_EX_TOPMOST, ..window(class, WS_VISIBLE, bounds) };
        assert!(app().may_be_covered());
        assert!(on_top("Player", MONITOR).may_be_covered());
        assert!(!ForegroundWindow { has_open_menu: true, ..app() }.may_be_covered());
        assert!(!window("Electron_NotifyIconHostWindow", WS_POPUP, Rect::zero()).may_be_covered());
        assert!(!on_top("NotifyIconOverflowWindow", small).may_be_covered());
        assert!(!on_top("XamlExplorerHostIslandWindow", MONITOR).may_be_covered());
    }

    #[test]
    fn no_proposal_gives_the_drawn_window_a_frame_a_taskbar_button_or_the_pointer() {
        assert_eq!(drawn_style(!0), 0x9600_0000);
        assert_eq!(drawn_style(WS_CAPTION), 0x8600_0000);
        assert_eq!(drawn_extended_style(!0), 0x0828_00A8);
        assert_eq!(drawn_extended_style(0), 0x0808_00A8);
        assert_eq!(INPUT_EXTENDED_STYLE & WS_EX_TRANSPARENT, 0);
    }

    #[test]
    fn a_film_is_full_screen_but_a_maximised_window_or_the_switcher_is_not() {
        let is_full_screen = |class, style, bounds| window(class, style, bounds).is_full_screen();
        assert!(is_full_screen("Chrome_WidgetWin_1", WS_VISIBLE, MONITOR));
        assert!(is_full_screen("Game", WS_POPUP, rect(-1920, 0, 3840, 1080)));
        assert!(!is_full_screen("Notepad", WS_CAPTION, MONITOR.inflate(8, 8)));
        assert!(!is_full_screen("Frameless", WS_POPUP, rect(-1920, 0, 1920, 1032)));
        assert!(!is_full_screen("XamlExplorerHostIslandWindow", WS_POPUP, MONITOR));
        assert!(!is_full_screen("Progman", WS_POPUP, MONITOR));
    }
}
