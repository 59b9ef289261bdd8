//! What the Windows back end decides, apart from Windows so that it is tested everywhere.

use codogotchi_core::geometry::{Desktop, Point, Rect, point2};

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
pub const SENSOR_EXTENDED_STYLE: u32 = WS_EX_TOPMOST | WS_EX_NOACTIVATE | WS_EX_TOOLWINDOW | WS_EX_LAYERED;

/// The desktop, the window switchers, and the Start menu and lock screen, which all cover a monitor.
const SHELL_CLASSES: [&str; 7] = [
    "Progman",
    "WorkerW",
    "ForegroundStaging",
    "MultitaskingViewFrame",
    "TaskSwitcherWnd",
    "XamlExplorerHostIslandWindow",
    "Windows.UI.Core.CoreWindow",
];

/// The style of a window that is drawn into, whatever is proposed for it. OpenGL needs the clipping.
pub fn picture_style(proposed: u32) -> u32 {
    (proposed & WS_VISIBLE) | WS_POPUP | WS_CLIPSIBLINGS | WS_CLIPCHILDREN
}

/// It never takes the pointer. Whether it has a bitmap of its own was settled when it was made.
pub fn picture_extended_style(proposed: u32) -> u32 {
    (proposed & WS_EX_NOREDIRECTIONBITMAP) | SENSOR_EXTENDED_STYLE | WS_EX_TRANSPARENT
}

/// The window in front.
pub struct Foreground<'a> {
    pub class: &'a str,
    pub style: u32,
    pub bounds: Rect<i32, Desktop>,
    pub monitor: Rect<i32, Desktop>,
}

impl Foreground<'_> {
    /// A maximised window covers the monitor too where the taskbar hides itself, but it keeps its caption.
    pub fn is_full_screen(&self) -> bool {
        self.bounds.contains_rect(&self.monitor)
            && self.style & WS_CAPTION != WS_CAPTION
            && !SHELL_CLASSES.contains(&self.class)
    }
}

/// The two halves are signed: a monitor can lie left of or above the primary one.
pub fn unpack_point(packed: u32) -> Point<f64, Desktop> {
    point2((packed as i16).into(), ((packed >> 16) as i16).into())
}

pub fn wheel_notches(parameter: usize) -> f64 {
    f64::from((parameter >> 16) as i16) / 120.0
}

pub fn scale_of(dots_per_inch: u32) -> f64 {
    if dots_per_inch == 0 { 1.0 } else { f64::from(dots_per_inch) / 96.0 }
}

/// An `RGNDATA`: a header with the count and bounds, and then each rectangle's four edges.
pub fn region_data(rectangles: &[Rect<i32, Desktop>]) -> Vec<i32> {
    const HEADER_BYTES: i32 = 32;
    const RECTANGLES: i32 = 1;
    let edges = |area: &Rect<i32, Desktop>| [area.min_x(), area.min_y(), area.max_x(), area.max_y()];
    let bounds = rectangles.iter().copied().reduce(|bounds, area| bounds.union(&area)).unwrap_or_default();
    let count = rectangles.len() as i32;
    [[HEADER_BYTES, RECTANGLES, count, count * 16], edges(&bounds)]
        .into_iter()
        .chain(rectangles.iter().map(edges))
        .flatten()
        .collect()
}

#[cfg(test)]
mod tests {
    use codogotchi_core::geometry::rect;

    use super::*;

    #[test]
    fn no_proposal_gives_the_picture_a_frame_a_taskbar_button_or_the_pointer() {
        assert_eq!(picture_style(!0), 0x9600_0000);
        assert_eq!(picture_style(WS_CAPTION), 0x8600_0000);
        assert_eq!(picture_extended_style(!0), 0x0828_00A8);
        assert_eq!(picture_extended_style(0), 0x0808_00A8);
        assert_eq!(SENSOR_EXTENDED_STYLE & WS_EX_TRANSPARENT, 0);
    }

    #[test]
    fn a_film_is_full_screen_but_a_maximised_window_or_the_switcher_is_not() {
        let monitor = rect(-1920, 0, 1920, 1080);
        let is_full_screen = |class, style, bounds| Foreground { class, style, bounds, monitor }.is_full_screen();
        assert!(is_full_screen("Chrome_WidgetWin_1", WS_VISIBLE, monitor));
        assert!(is_full_screen("Game", WS_POPUP, rect(-1920, 0, 3840, 1080)));
        assert!(!is_full_screen("Notepad", WS_CAPTION, monitor.inflate(8, 8)));
        assert!(!is_full_screen("Frameless", WS_POPUP, rect(-1920, 0, 1920, 1032)));
        assert!(!is_full_screen("XamlExplorerHostIslandWindow", WS_POPUP, monitor));
        assert!(!is_full_screen("Progman", WS_POPUP, monitor));
    }

    #[test]
    fn packed_numbers_keep_their_sign() {
        assert_eq!(unpack_point(0x0064_F880), point2(-1920.0, 100.0));
        assert_eq!(unpack_point(0xFFFF_0005), point2(5.0, -1.0));
        assert_eq!(wheel_notches(0xFF88_0008), -1.0);
        assert_eq!(wheel_notches(0x003C_0000), 0.5);
        assert_eq!([0, 120, 144].map(scale_of), [1.0, 1.25, 1.5]);
    }

    #[test]
    fn a_region_has_its_header_and_edges() {
        let data = region_data(&[rect(2, 1, 3, 1), rect(0, 2, 1, 4)]);
        assert_eq!(data, [32, 1, 2, 32, 0, 1, 5, 6, 2, 1, 5, 2, 0, 2, 1, 6]);
        assert_eq!(region_data(&[]), [32, 1, 0, 0, 0, 0, 0, 0]);
    }
}
