//! The traits and types between an application and a back end.
//!
//! A back end translates events into [`Input`], steps the application after each batch, and decides nothing.

use std::sync::Arc;
use std::time::Instant;

use codogotchi_core::geometry::{Desktop, Physical, Point, Rect, Size};
use codogotchi_core::placement::Monitors;
use codogotchi_core::region::Region;
use codogotchi_render::handles::{HasDisplayHandle, HasWindowHandle};
use codogotchi_render::{Api, Display};

use crate::error::PlatformError;

/// Makes the back end step the application soon. Any thread may call it.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// What a back end drives.
pub trait Application {
    type Error: From<PlatformError>;

    fn input(&mut self, input: Input);

    /// Runs once at the start, and then after each batch of input, call of the [`Waker`] and deadline. It need not
    /// open any surface.
    fn step(&mut self, platform: &mut dyn Platform) -> Result<Next, Self::Error>;
}

/// What the back end does after a step. Input and the [`Waker`] end either kind of wait.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Wait,
    WaitUntil(Instant),
    Exit,
}

/// Chosen by the application, which may open another surface under the id of one that it has dropped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SurfaceId(pub u64);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SurfaceKind {
    /// The user moves it, and may close it.
    Draggable,
    /// It lies beside its parent.
    Attached { parent: SurfaceId },
    /// While it shows it lies above the rest, and a press anywhere else arrives, either as its own [`Input::Pointer`]
    /// or as [`Input::PopupDismissed`].
    Popup { parent: SurfaceId },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SurfaceSpec {
    pub id: SurfaceId,
    pub kind: SurfaceKind,
    /// For logs. Window titles and layer namespaces are always `codogotchi`, which users' window rules match.
    pub name: &'static str,
}

impl SurfaceSpec {
    pub(crate) fn is_draggable(&self) -> bool {
        self.kind == SurfaceKind::Draggable
    }
}

#[cfg(all(unix, not(target_os = "macos")))]
impl SurfaceSpec {
    pub(crate) fn is_popup(&self) -> bool {
        matches!(self.kind, SurfaceKind::Popup { .. })
    }

    pub(crate) fn parent(&self) -> Option<SurfaceId> {
        match self.kind {
            SurfaceKind::Draggable => None,
            SurfaceKind::Attached { parent } | SurfaceKind::Popup { parent } => Some(parent),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Primary,
    Secondary,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Input {
    /// Positions are on the desktop, not in the surface, which moves under the pointer during a drag.
    Pointer {
        surface: SurfaceId,
        at: Point<f64, Desktop>,
        action: PointerAction,
    },
    /// The pointer moved somewhere, after [`Platform::await_pointer`].
    PointerMovedElsewhere,
    /// The surface lost its picture.
    Exposed(SurfaceId),
    Covered(SurfaceId, bool),
    /// The monitors, the work area or the compositor changed, or an app entered or left full screen.
    DesktopChanged,
    /// The user turned away from a [`SurfaceKind::Popup`], or pressed Esc.
    PopupDismissed,
    /// The user asked to close a [`SurfaceKind::Draggable`] surface, or the OS to end the program.
    CloseRequested,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PointerAction {
    Moved,
    Pressed(Button),
    Released(Button),
    /// In notches of a wheel; away from the user is positive.
    Scrolled(f64),
    /// Off the clickable part of the surface. The position is the last one known.
    Left,
}

/// The desktop, as the application sees it during a step.
pub trait Platform {
    fn display(&self) -> Display;

    /// `None` while no monitor is connected.
    fn monitors(&self) -> Option<Monitors>;

    /// Whether the desktop blends translucent windows.
    fn composites(&self) -> bool;

    /// False where the desktop chooses where each surface goes.
    fn can_place(&self) -> bool {
        true
    }

    /// `None` where the OS does not tell.
    fn is_primary_button_down(&self) -> Option<bool>;

    /// Where the pointer is now. `None` where the OS tells only while it is over one of our surfaces.
    fn pointer(&self) -> Option<Point<f64, Desktop>>;

    /// Asks for one [`Input::PointerMovedElsewhere`] when the pointer next moves, so that a still one costs nothing.
    fn await_pointer(&mut self);

    /// The bounds of the app in front, if it is full screen.
    fn full_screen_app(&self) -> Option<Rect<i32, Desktop>>;

    /// Opens a hidden surface that is frameless, transparent, on top and on every workspace, and that takes neither
    /// the keyboard nor a button in the taskbar. Some systems must know the API before the window exists.
    fn open(
        &mut self,
        spec: SurfaceSpec,
        frame: Rect<i32, Desktop>,
        api: Api,
    ) -> Result<Box<dyn Surface>, PlatformError>;
}

/// A window, which closes when this is dropped.
pub trait Surface {
    fn handle(&self) -> Box<dyn WindowHandle>;

    fn set_frame(&mut self, frame: Rect<i32, Desktop>);

    /// Clicks anywhere else reach the window beneath.
    fn set_clickable(&mut self, region: &Region);

    /// Cuts the window to a shape, for a desktop that cannot blend. `None` makes it whole again.
    fn set_outline(&mut self, region: Option<&Region>);

    fn set_visible(&mut self, visible: bool);

    /// False where a surface is hidden by closing it.
    fn can_hide(&self) -> bool {
        true
    }

    /// False if another must be opened in its place, as where a surface belongs to one monitor.
    fn can_move_to(&self, _frame: Rect<i32, Desktop>) -> bool {
        true
    }

    /// Asks to draw one frame. After a refusal it counts as covered, until [`Input::Covered`] says otherwise.
    fn request_frame(&mut self) -> bool {
        true
    }

    /// Another way to fill the surface than a swapchain, where the window system can keep pictures.
    fn picture_keeper(&self) -> Option<Box<dyn PictureKeeper>> {
        None
    }
}

/// Hands pictures for one surface to the window system.
pub trait PictureKeeper {
    /// Takes premultiplied RGBA pixels.
    fn keep(&self, size: Size<u32, Physical>, rgba: Vec<u8>) -> Result<Box<dyn KeptPicture>, PlatformError>;
}

/// The window system keeps it until this is dropped.
pub trait KeptPicture {
    /// Replaces what its surface shows.
    fn show(&self);
}

/// What a renderer needs in order to draw into a surface.
pub trait WindowHandle: HasWindowHandle + HasDisplayHandle + Send + Sync {}

impl<T: HasWindowHandle + HasDisplayHandle + Send + Sync> WindowHandle for T {}
