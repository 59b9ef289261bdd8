//! What the checks need of a desktop: a backdrop, and ways to look and to click. None of it judges anything.

use codogotchi_core::geometry::{self, Point, Rect};
use image::RgbImage;

pub type Spot = Point<i32, geometry::Desktop>;
pub type Area = Rect<i32, geometry::Desktop>;

/// The colour of the backdrop. It is far from black, white and the pattern's colours.
pub const BACKDROP: [u8; 3] = [64, 76, 112];

/// Why something cannot be done here.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unavailable(pub String);

pub type Answer<T> = Result<T, Unavailable>;

pub fn unavailable<T>(reason: impl Into<String>) -> Answer<T> {
    Err(Unavailable(reason.into()))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Backdrop,
    /// The one under test. The user's own pet is another program.
    Pet,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    pub owner: Owner,
    pub frame: Area,
    pub is_menu: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Primary,
    Secondary,
}

/// Dropping it closes the backdrop.
pub trait Desktop {
    /// Opens the backdrop, or moves it. It takes the keyboard if it is allowed to.
    fn show_backdrop(&mut self, frame: Area) -> Answer<()>;

    /// Where the backdrop is. `None` while it does not show.
    fn backdrop(&mut self) -> Option<Area>;

    /// Brings it in front of every ordinary window.
    fn raise_backdrop(&mut self);

    /// How often a button has gone down on it.
    fn backdrop_presses(&mut self) -> u32;

    fn handle_events(&mut self);

    /// Called just before the pet starts, for a desktop that knows the pet only by what changes.
    ///
    /// The spots are a grid over everywhere that the pattern will go.
    fn before_pet(&mut self, _spots: &[Spot]) {}

    fn set_pet(&mut self, pid: u32);

    /// The windows that show in front of the backdrop.
    fn windows(&mut self) -> Answer<Vec<Window>>;

    /// At the screen's own resolution. The area lies within the backdrop.
    fn capture(&mut self, area: Area) -> Answer<RgbImage>;

    /// False where the OS leaves other programs' windows out of a capture.
    fn captures_other_windows(&self) -> bool {
        true
    }

    /// Who would get a click. It may move the pointer there.
    fn owner_at(&mut self, spot: Spot) -> Answer<Owner>;

    fn keyboard_owner(&mut self) -> Answer<Owner>;

    /// Where the pointer is. Without an answer it is never moved, since it could not be put back.
    fn pointer(&mut self) -> Answer<Spot>;

    fn move_pointer(&mut self, to: Spot) -> Answer<()>;

    /// Whether [`Self::set_button`] would have any effect.
    fn can_click(&mut self) -> Answer<()> {
        self.pointer().map(drop)
    }

    /// Moves the pointer too, in one go, so that a hand on the mouse cannot take the click elsewhere.
    fn set_button(&mut self, at: Spot, button: Button, is_down: bool) -> Answer<()>;

    /// How many of the pet's windows are in the taskbar or the Dock.
    fn taskbar_entries(&mut self) -> Answer<usize>;

    fn has_tray_icon(&mut self) -> Answer<bool>;

    /// Where the bar draws the icon's menu, how many items the pet gives it.
    fn tray_menu_items(&mut self) -> Option<usize> {
        None
    }

    /// Where the pet draws that menu, makes it do so.
    fn open_tray_menu(&mut self) -> Answer<()> {
        unavailable("only the bar can open it")
    }
}
