//! The surfaces. Each is told what to show, and only what differs reaches the OS or the device.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::time::Duration;

use codogotchi_core::geometry::{Desktop, Rect};
use codogotchi_core::region::Region;
use codogotchi_core::scene::Scene;
use codogotchi_render::{Api, Presented, Renderer, Target};

use crate::error::DesktopError;
use crate::platform::{Platform, Role, Surface, WindowHandle};

const RETRY_SKIPPED_FRAME: Duration = Duration::from_millis(250);

/// All that a surface shows.
#[derive(Debug, Clone, PartialEq)]
pub struct View {
    pub frame: Rect<i32, Desktop>,
    pub scene: Scene,
    pub clickable: Rc<Region>,
    /// Only for a desktop that cannot blend.
    pub outline: Option<Rc<Region>>,
}

/// Fields drop in order, and a swapchain must go before its window.
struct Panel {
    target: Target,
    surface: Box<dyn Surface>,
    view: Option<View>,
    is_visible: bool,
    is_covered: bool,
    is_drawn: bool,
    has_turn: bool,
}

pub struct Stage {
    panels: HashMap<Role, Panel>,
    renderer: Renderer,
}

impl Stage {
    pub fn open(platform: &dyn Platform, passed_over: &[Api]) -> Result<Self, DesktopError> {
        Ok(Self { panels: HashMap::new(), renderer: Renderer::open(Some(&platform.display()), passed_over)? })
    }

    pub fn renderer(&mut self) -> &mut Renderer {
        &mut self.renderer
    }

    pub fn handle(&self, role: Role) -> Option<Box<dyn WindowHandle>> {
        self.panels.get(&role).map(|panel| panel.surface.handle())
    }

    pub fn can_blend(&self) -> bool {
        self.panels.get(&Role::Pet).is_none_or(|panel| panel.target.can_blend(&self.renderer))
    }

    /// Returns how soon to call again, if the frame could not be drawn.
    pub fn show(
        &mut self,
        platform: &mut dyn Platform,
        role: Role,
        view: View,
    ) -> Result<Option<Duration>, DesktopError> {
        if self.panels.get(&role).is_some_and(|panel| !panel.surface.can_move_to(view.frame)) {
            self.panels.remove(&role);
        }
        let panel = match self.panels.entry(role) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let surface = platform.open(role.spec(), view.frame, self.renderer.api())?;
                let target = self.renderer.attach(surface.handle())?;
                log::debug!("{role:?} draws with {}, alpha mode {}", self.renderer.describe(), target.alpha_mode());
                entry.insert(Panel {
                    target,
                    surface,
                    view: None,
                    is_visible: false,
                    is_covered: false,
                    is_drawn: false,
                    has_turn: false,
                })
            }
        };
        panel.arrange(&view);
        if !panel.is_drawn && !panel.is_covered {
            panel.is_covered = !(panel.has_turn || panel.surface.request_frame());
        }
        if !panel.is_drawn && !panel.is_covered {
            panel.is_drawn = self.renderer.present(&mut panel.target, &view.scene)? == Presented::Shown;
            panel.has_turn = !panel.is_drawn;
        }
        panel.view = Some(view);
        Ok((!panel.is_drawn && !panel.is_covered).then_some(RETRY_SKIPPED_FRAME))
    }

    pub fn hide(&mut self, role: Role) {
        self.panels.retain(|&other, panel| other != role || panel.hide());
    }

    pub fn expose(&mut self, role: Role) {
        self.panels.entry(role).and_modify(|panel| panel.is_drawn = false);
    }

    pub fn set_covered(&mut self, role: Role, covered: bool) {
        self.panels.entry(role).and_modify(|panel| panel.is_covered = covered);
    }

    pub fn is_covered(&self, role: Role) -> bool {
        self.panels.get(&role).is_some_and(|panel| panel.is_covered)
    }
}

impl Panel {
    /// Tells the OS what changed.
    fn arrange(&mut self, view: &View) {
        let before = self.view.as_ref();
        self.is_drawn &= before.is_some_and(|before| before.scene == view.scene);
        if before.is_none_or(|before| before.frame != view.frame) {
            self.surface.set_frame(view.frame);
        }
        if before.is_none_or(|before| before.clickable != view.clickable) {
            self.surface.set_clickable(&view.clickable);
        }
        if before.and_then(|before| before.outline.as_ref()) != view.outline.as_ref() {
            self.surface.set_outline(view.outline.as_deref());
        }
        self.set_visible(true);
    }

    /// Returns whether to keep it.
    fn hide(&mut self) -> bool {
        self.set_visible(false);
        self.surface.can_hide()
    }

    fn set_visible(&mut self, visible: bool) {
        if std::mem::replace(&mut self.is_visible, visible) != visible {
            self.surface.set_visible(visible);
            (self.is_drawn, self.is_covered) = (false, false);
        }
    }
}
