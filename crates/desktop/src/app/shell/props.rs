//! The part of the shell that lives on the device or the pet's window, and goes when they do.

use std::time::Duration;

use codogotchi_core::geometry::{Desktop, Rect, Size, point2};
use codogotchi_core::placement::{Monitor, Place};
use codogotchi_overlay::{Card, Panel};

use crate::access::{Description, Voice};
use crate::app::companion::Board;
use crate::app::stage::Stage;
use crate::error::DesktopError;
use crate::menu::Popup;
use crate::platform::{Platform, Role};
use crate::services::Post;

#[derive(Default)]
pub struct Props {
    voice: Option<Voice>,
    /// Each is kept, with its fonts, only while it shows.
    menu: Option<Box<Board>>,
    notice: Option<Box<Board>>,
}

impl Props {
    pub fn has_voice(&self) -> bool {
        self.voice.is_some()
    }

    pub fn describe(&mut self, description: Description, stage: &Stage, post: &Post) {
        match &mut self.voice {
            Some(voice) => voice.describe(description),
            None => self.voice = stage.handle(Role::Pet).map(|pet| Voice::attach(&*pet, description, post.clone())),
        }
    }

    /// Returns how soon to call again, if a frame could not be drawn.
    pub fn show(
        &mut self,
        popup: Option<&Popup>,
        notice: Option<(&Card, Place)>,
        blends: bool,
        stage: &mut Stage,
        platform: &mut dyn Platform,
    ) -> Result<Option<Duration>, DesktopError> {
        let mut retry = None;
        let mut hang = |role, board: &mut Option<Box<Board>>, wanted: Option<(Panel, Monitor, Position)>| {
            let Some((panel, monitor, position)) = wanted else {
                board.take().inspect(|_| stage.hide(role));
                return Ok::<_, DesktopError>(());
            };
            let board = board.get_or_insert_default();
            board.post(stage.renderer(), [&panel].into_iter(), monitor)?;
            let frames = board.sizes().into_iter().map(|size| position.frame(size)).collect();
            if let Some(view) = board.view_at(frames, monitor, blends) {
                retry = retry.or(stage.show(platform, role, view)?);
            }
            Ok(())
        };
        let notice = notice.map(|(card, place)| (Panel::Card(card.clone()), place.monitor, Position::Beside(place)));
        hang(Role::Notice, &mut self.notice, notice)?;
        let menu = popup.map(|popup| (Panel::Menu(popup.page()), popup.monitor(), Position::At(popup.frame())));
        hang(Role::Menu, &mut self.menu, menu)?;
        Ok(retry)
    }
}

#[derive(Clone, Copy)]
enum Position {
    At(Rect<i32, Desktop>),
    /// Left of the pet, or right if there is no room: marks and bubbles have the space above and below.
    Beside(Place),
}

impl Position {
    fn frame(self, size: Size<i32, Desktop>) -> Rect<i32, Desktop> {
        match self {
            Self::At(frame) => frame,
            Self::Beside(Place { cell, monitor }) => {
                let left = cell.min_x() - size.width;
                let x = if left >= monitor.work_area.min_x() { left } else { cell.max_x() };
                monitor.confine(Rect::new(point2(x, cell.center().y - size.height / 2), size))
            }
        }
    }
}
