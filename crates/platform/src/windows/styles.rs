//! The styles of our windows, and whether another app's window counts as full screen.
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
pub struct ForegroundWindow<'a> {
    pub class: &'a str,
    pub style: u32,
    pub bounds: Rect<i32, Desktop>,
    pub monitor: Rect<i32, Desktop>,
}

impl ForegroundWindow<'_> {
    /// A maximised window covers the monitor too where the taskbar hides itself, but it keeps its caption.
    pub fn is_full_screen(&self) -> bool {
        self.bounds.contains_rect(&self.monitor)
            && self.style & WS_CAPTION != WS_CAPTION
            && !SYSTEM_CLASSES.contains(&self.class)
    }
}

#[cfg(test)]
mod tests {
    use codogotchi_core::geometry::rect;

    use super::*;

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
        let monitor = rect(-1920, 0, 1920, 1080);
        let is_full_screen = |class, style, bounds| ForegroundWindow { class, style, bounds, monitor }.is_full_screen();
        assert!(is_full_screen("Chrome_WidgetWin_1", WS_VISIBLE, monitor));
        assert!(is_full_screen("Game", WS_POPUP, rect(-1920, 0, 3840, 1080)));
        assert!(!is_full_screen("Notepad", WS_CAPTION, monitor.inflate(8, 8)));
        assert!(!is_full_screen("Frameless", WS_POPUP, rect(-1920, 0, 1920, 1032)));
        assert!(!is_full_screen("XamlExplorerHostIslandWindow", WS_POPUP, monitor));
        assert!(!is_full_screen("Progman", WS_POPUP, monitor));
    }
}
