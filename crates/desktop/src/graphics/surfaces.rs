//! The graphics device and the open surfaces. Each is told what to show, and only what differs is passed on.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;
use std::time::Duration;

use codogotchi_core::geometry::{Desktop, Rect};
use codogotchi_core::region::Region;
use codogotchi_core::scene::Scene;
use codogotchi_platform::{Platform, Surface, SurfaceId, SurfaceKind, SurfaceSpec, WindowHandle};
use codogotchi_render::{Api, Presented, RenderError};

use super::kept_pictures::KeptPictures;
use super::{Device, OpenDevice};
use crate::error::DesktopError;

const RETRY_SKIPPED_FRAME: Duration = Duration::from_millis(250);

/// All that a surface shows.
#[derive(Debug, Clone, PartialEq)]
pub struct SurfaceContent {
    pub frame: Rect<i32, Desktop>,
    pub scene: Scene,
    pub clickable: Rc<Region>,
    /// Only for a desktop that cannot blend.
    pub outline: Option<Rc<Region>>,
}

struct OpenSurface {
    /// In place of the swapchain. It drops before the surface.
    pictures: Option<KeptPictures>,
    surface: Box<dyn Surface>,
    content: Option<SurfaceContent>,
    is_visible: bool,
    is_covered: bool,
    is_drawn: bool,
    /// It has granted a frame that is not yet drawn.
    may_draw: bool,
}

pub struct Surfaces {
    open: BTreeMap<SurfaceId, OpenSurface>,
    device: DeviceOnDemand,
}

struct DeviceOnDemand {
    opened: Option<Box<dyn Device>>,
    open: OpenDevice,
    passed_over: Vec<Api>,
}

impl DeviceOnDemand {
    fn get(&mut self, platform: &dyn Platform) -> Result<&mut dyn Device, RenderError> {
        let device = match self.opened.take() {
            Some(device) => device,
            None => (self.open)(platform, &self.passed_over)?,
        };
        Ok(&mut **self.opened.insert(device))
    }
}

impl Surfaces {
    pub fn new(open_device: OpenDevice) -> Self {
        let device = DeviceOnDemand { opened: None, open: open_device, passed_over: Vec::new() };
        Self { open: BTreeMap::new(), device }
    }

    /// Opens one if there is none.
    pub fn device(&mut self, platform: &dyn Platform) -> Result<&mut dyn Device, RenderError> {
        self.device.get(platform)
    }

    pub fn opened_device(&self) -> Option<&dyn Device> {
        self.device.opened.as_deref()
    }

    /// No later device has this API.
    pub fn pass_over(&mut self, api: Api) {
        self.device.passed_over.push(api);
    }

    /// A swapchain must go before its window, and a pet's other surfaces, whose ids are higher, before the pet's.
    pub fn close_all_and_device(&mut self) {
        while let Some((&id, _)) = self.open.last_key_value() {
            self.close(id);
        }
        self.device.opened = None;
    }

    pub fn is_visible(&self, id: SurfaceId) -> bool {
        self.open.get(&id).is_some_and(|open| open.is_visible)
    }

    pub fn is_any_visible(&self) -> bool {
        self.open.values().any(|open| open.is_visible)
    }

    pub fn handle(&self, id: SurfaceId) -> Option<Box<dyn WindowHandle>> {
        self.open.get(&id).map(|open| open.surface.handle())
    }

    pub fn frame(&self, id: SurfaceId) -> Option<Rect<i32, Desktop>> {
        Some(self.open.get(&id)?.content.as_ref()?.frame)
    }

    /// Returns how soon to call again, if the frame could not be drawn.
    pub fn show(
        &mut self,
        platform: &mut dyn Platform,
        spec: SurfaceSpec,
        content: SurfaceContent,
    ) -> Result<Option<Duration>, DesktopError> {
        if self.open.get(&spec.id).is_some_and(|open| !open.surface.can_move_to(content.frame)) {
            self.close(spec.id);
        }
        let device = self.device.get(platform)?;
        let open = match self.open.entry(spec.id) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(OpenSurface::new(platform, device, spec, content.frame)?),
        };
        open.arrange(&content);
        if open.needs_frame() && !open.may_draw {
            open.may_draw = open.surface.request_frame();
            open.is_covered = !open.may_draw;
        }
        if open.needs_frame() {
            open.is_drawn = match &mut open.pictures {
                Some(pictures) => pictures.show(device, &content.scene).map(|()| true)?,
                None => device.present(spec.id, &content.scene)? == Presented::Shown,
            };
            open.may_draw = !open.is_drawn;
        }
        open.content = Some(content);
        Ok(open.needs_frame().then_some(RETRY_SKIPPED_FRAME))
    }

    pub fn hide(&mut self, id: SurfaceId) {
        let Some(open) = self.open.get_mut(&id) else { return };
        open.set_visible(false);
        if !open.surface.can_hide() {
            self.close(id);
        }
    }

    pub fn expose(&mut self, id: SurfaceId) {
        if let Some(open) = self.open.get_mut(&id) {
            open.is_drawn = false;
        }
    }

    pub fn set_covered(&mut self, id: SurfaceId, covered: bool) {
        if let Some(open) = self.open.get_mut(&id) {
            open.is_covered = covered;
        }
    }

    pub fn is_covered(&self, id: SurfaceId) -> bool {
        self.open.get(&id).is_some_and(|open| open.is_covered)
    }

    pub fn close(&mut self, id: SurfaceId) {
        if let Some(_closes_last) = self.open.remove(&id)
            && let Some(device) = &mut self.device.opened
        {
            device.detach(id);
        }
    }
}

impl Drop for Surfaces {
    fn drop(&mut self) {
        self.close_all_and_device();
    }
}

impl OpenSurface {
    fn new(
        platform: &mut dyn Platform,
        device: &mut dyn Device,
        spec: SurfaceSpec,
        frame: Rect<i32, Desktop>,
    ) -> Result<Self, DesktopError> {
        let surface = platform.open(spec, frame, device.api())?;
        device.attach(spec, surface.handle())?;
        // Only a pet shows the same pictures again and again.
        let keeps_pictures = spec.kind == SurfaceKind::Draggable && device.is_software();
        let pictures = keeps_pictures.then(|| surface.picture_keeper()).flatten().map(KeptPictures::new);
        Ok(Self {
            pictures,
            surface,
            content: None,
            is_visible: false,
            is_covered: false,
            is_drawn: false,
            may_draw: false,
        })
    }

    fn needs_frame(&self) -> bool {
        !self.is_drawn && !self.is_covered
    }

    /// Tells the OS what changed.
    fn arrange(&mut self, content: &SurfaceContent) {
        let before = self.content.as_ref();
        self.is_drawn &= before.is_some_and(|before| before.scene == content.scene);
        if before.is_none_or(|before| before.frame != content.frame) {
            self.surface.set_frame(content.frame);
        }
        if before.is_none_or(|before| before.clickable != content.clickable) {
            self.surface.set_clickable(&content.clickable);
        }
        if before.and_then(|before| before.outline.as_ref()) != content.outline.as_ref() {
            self.surface.set_outline(content.outline.as_deref());
        }
        self.set_visible(true);
    }

    fn set_visible(&mut self, visible: bool) {
        if self.is_visible != visible {
            self.surface.set_visible(visible);
            self.is_visible = visible;
            self.is_drawn = false;
            self.is_covered = false;
        }
    }
}
