//! A clock, a desktop, a device and an engine that only record what the application asks of them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use codogotchi_core::geometry::{Desktop, Physical, Point, Rect, Sheet, Size, rect};
use codogotchi_core::placement::{Monitor, Monitors, Places};
use codogotchi_core::region::Region;
use codogotchi_core::request::{Answer, Request, RequestId};
use codogotchi_core::scene::{ImageId, Scene};
use codogotchi_engine::{Action, ActionResult, Update};
use codogotchi_platform::{
    KeptPicture, PictureKeeper, Platform, PlatformError, Surface, SurfaceId, SurfaceSpec, WindowHandle,
};
use codogotchi_render::handles::{self, DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle};
use codogotchi_render::{Api, Display, Presented, RenderError, WindowSystem};
use codogotchi_store::WindowReport;
use codogotchi_system::{EventSender, MenuItem, Services, TrayBadge, TrayState};
use jiff::Timestamp;

use crate::clock::Clock;
use crate::engine_connection::EngineConnection;
use crate::graphics::{Device, Texture};
use crate::request_source::RequestSource;

pub const START: Timestamp = Timestamp::constant(1_800_000_000, 0);

type Reply = Box<dyn FnOnce(ActionResult) + Send>;

/// What the test has arranged, and what the application has done.
#[derive(Default)]
pub struct Record {
    pub elapsed: Duration,
    pub update: Option<Update>,
    pub actions: Vec<(Action, Reply)>,
    pub requests: Option<Vec<Request>>,
    pub answers: Vec<(RequestId, Answer)>,
    pub reports: Vec<WindowReport>,
    pub saved_places: Vec<Places>,
    pub surfaces: BTreeMap<SurfaceId, SurfaceRecord>,
    pub devices_opened: usize,
    pub is_device_lost: bool,
    pub skips_frames: bool,
    /// The next attempt to open it fails.
    pub refused_surface: Option<SurfaceId>,
    pub uploads: u64,
    /// Such a device draws the pet into pictures, which the desktop keeps.
    pub is_device_software: bool,
    pub pictures_drawn: usize,
    pub pointer: Point<f64, Desktop>,
    pub is_button_down: bool,
    pub pointer_awaited: usize,
    pub full_screen_app: Option<Rect<i32, Desktop>>,
    pub system_events: Option<EventSender>,
    pub tray: Option<TrayState>,
    pub tray_badge: TrayBadge,
}

#[derive(Clone, Default)]
pub struct SurfaceRecord {
    pub frame: Rect<i32, Desktop>,
    pub is_visible: bool,
    pub is_attached: bool,
    pub frames_drawn: usize,
    pub scene: Scene,
}

/// Stands for each of them.
#[derive(Clone)]
pub struct Fake {
    pub record: Rc<RefCell<Record>>,
    pub started: Instant,
}

impl Clock for Fake {
    fn elapsed(&self) -> Duration {
        self.record.borrow().elapsed
    }

    fn wall_time(&self) -> Timestamp {
        START.checked_add(self.elapsed()).unwrap()
    }

    fn instant_at(&self, elapsed: Duration) -> Option<Instant> {
        self.started.checked_add(elapsed)
    }
}

impl EngineConnection for Fake {
    fn take_update(&self) -> Option<Update> {
        self.record.borrow_mut().update.take()
    }

    fn perform(&self, action: Action, reply: Reply) {
        self.record.borrow_mut().actions.push((action, reply));
    }

    fn report(&self, report: WindowReport) {
        self.record.borrow_mut().reports.push(report);
    }

    fn save_places(&self, places: Places) {
        self.record.borrow_mut().saved_places.push(places);
    }
}

impl RequestSource for Fake {
    fn take_changed(&self) -> Option<Vec<Request>> {
        self.record.borrow_mut().requests.take()
    }

    fn answer(&self, id: RequestId, answer: Answer) {
        self.record.borrow_mut().answers.push((id, answer));
    }
}

impl Services for Fake {
    fn show_tray(&mut self, tray: TrayState) {
        self.record.borrow_mut().tray = Some(tray);
    }

    fn show_tray_with_badge(&mut self, tray: TrayState, badge: TrayBadge) {
        self.show_tray(tray);
        self.record.borrow_mut().tray_badge = badge;
    }

    fn pop_up(&mut self, items: Vec<MenuItem>, _: Box<dyn WindowHandle>) -> Option<Vec<MenuItem>> {
        Some(items)
    }
}

impl Device for Fake {
    fn api(&self) -> Api {
        Api::Gl
    }

    fn upload(&mut self, _: Size<u32, Sheet>, _: &[u8], _: u32) -> Result<Texture, RenderError> {
        let mut record = self.record.borrow_mut();
        record.uploads += 1;
        Ok(Texture { id: ImageId(record.uploads), _resource: Box::new(()) })
    }

    fn attach(&mut self, surface: SurfaceSpec, _: Box<dyn WindowHandle>) -> Result<(), RenderError> {
        self.change(surface.id, |surface| surface.is_attached = true);
        Ok(())
    }

    fn detach(&mut self, surface: SurfaceId) {
        self.change(surface, |surface| surface.is_attached = false);
    }

    fn present(&mut self, surface: SurfaceId, scene: &Scene) -> Result<Presented, RenderError> {
        self.check()?;
        if self.record.borrow().skips_frames {
            return Ok(Presented::Skipped);
        }
        self.change(surface, |surface| {
            surface.frames_drawn += 1;
            surface.scene = scene.clone();
        });
        Ok(Presented::Shown)
    }

    fn is_software(&self) -> bool {
        self.record.borrow().is_device_software
    }

    fn draw_image(&mut self, _: &Scene) -> Result<Vec<u8>, RenderError> {
        self.record.borrow_mut().pictures_drawn += 1;
        Ok(Vec::new())
    }

    fn check(&self) -> Result<(), RenderError> {
        if self.record.borrow().is_device_lost { Err(RenderError::Lost("destroyed".into())) } else { Ok(()) }
    }

    fn can_blend(&self) -> bool {
        true
    }

    fn destroy(&self) {
        self.record.borrow_mut().is_device_lost = true;
    }
}

impl Platform for Fake {
    fn display(&self) -> Display {
        Display { system: WindowSystem::X11, handle: Arc::new(NoHandle) }
    }

    fn monitors(&self) -> Option<Monitors> {
        let bounds = rect(0, 0, 3000, 2000);
        Monitors::new(vec![Monitor { bounds, work_area: bounds, units_per_logical: 1.0, pixels_per_unit: 1.0 }])
    }

    fn composites(&self) -> bool {
        true
    }

    fn is_primary_button_down(&self) -> Option<bool> {
        Some(self.record.borrow().is_button_down)
    }

    fn pointer(&self) -> Option<Point<f64, Desktop>> {
        Some(self.record.borrow().pointer)
    }

    fn await_pointer(&mut self) {
        self.record.borrow_mut().pointer_awaited += 1;
    }

    fn full_screen_app(&self) -> Option<Rect<i32, Desktop>> {
        self.record.borrow().full_screen_app
    }

    fn open(&mut self, spec: SurfaceSpec, _: Rect<i32, Desktop>, _: Api) -> Result<Box<dyn Surface>, PlatformError> {
        if self.record.borrow_mut().refused_surface.take_if(|id| *id == spec.id).is_some() {
            return Err(PlatformError::Window("refused".into()));
        }
        let earlier = self.record.borrow_mut().surfaces.insert(spec.id, SurfaceRecord::default());
        assert!(earlier.is_none(), "{spec:?} is open already");
        Ok(Box::new(FakeSurface { id: spec.id, fake: self.clone() }))
    }
}

impl Fake {
    pub fn new() -> Self {
        Self { record: Rc::default(), started: Instant::now() }
    }

    fn change(&self, id: SurfaceId, change: impl FnOnce(&mut SurfaceRecord)) {
        change(self.record.borrow_mut().surfaces.get_mut(&id).expect("an open surface"));
    }
}

struct FakeSurface {
    id: SurfaceId,
    fake: Fake,
}

impl Surface for FakeSurface {
    fn handle(&self) -> Box<dyn WindowHandle> {
        Box::new(NoHandle)
    }

    fn set_frame(&mut self, frame: Rect<i32, Desktop>) {
        self.fake.change(self.id, |surface| surface.frame = frame);
    }

    fn set_clickable(&mut self, _: &Region) {}

    fn set_outline(&mut self, _: Option<&Region>) {}

    fn set_visible(&mut self, visible: bool) {
        self.fake.change(self.id, |surface| surface.is_visible = visible);
    }

    fn picture_keeper(&self) -> Option<Box<dyn PictureKeeper>> {
        Some(Box::new(FakePicture { surface: self.id, fake: self.fake.clone() }))
    }
}

#[derive(Clone)]
struct FakePicture {
    surface: SurfaceId,
    fake: Fake,
}

impl PictureKeeper for FakePicture {
    fn keep(&self, _: Size<u32, Physical>, _: Vec<u8>) -> Result<Box<dyn KeptPicture>, PlatformError> {
        Ok(Box::new(self.clone()))
    }
}

impl KeptPicture for FakePicture {
    fn show(&self) {
        self.fake.change(self.surface, |surface| surface.frames_drawn += 1);
    }
}

impl Drop for FakeSurface {
    fn drop(&mut self) {
        let closed = self.fake.record.borrow_mut().surfaces.remove(&self.id);
        assert!(closed.is_some_and(|surface| !surface.is_attached), "a swapchain outlives its window");
    }
}

struct NoHandle;

impl HasWindowHandle for NoHandle {
    fn window_handle(&self) -> Result<handles::WindowHandle<'_>, HandleError> {
        Err(HandleError::NotSupported)
    }
}

impl HasDisplayHandle for NoHandle {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Err(HandleError::NotSupported)
    }
}
