//! The application under test. It shows four plain rectangles, lets two be dragged, and prints the pointer's input.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use codogotchi_core::geometry::{Desktop, Point, Rect, rect, size2};
use codogotchi_core::mask::Mask;
use codogotchi_core::region::{Cutout, Region};
use codogotchi_core::scene::{Quad, Scene};
use codogotchi_platform::{
    Application, Backend, Button, Input, Next, Platform, PlatformError, PointerAction, Surface, SurfaceId, SurfaceKind,
    SurfaceSpec, Waker,
};
use codogotchi_render::{Image, Presented, Renderer, Swapchain};

pub const ARGUMENT: &str = "--application";

#[derive(Clone, Copy)]
pub struct Rectangle {
    pub id: SurfaceId,
    pub kind: SurfaceKind,
    pub frame: Rect<i32, Desktop>,
    pub colour: [u8; 3],
}

pub const LARGE: Rectangle =
    Rectangle { id: SurfaceId(70), kind: SurfaceKind::Draggable, frame: rect(40, 60, 280, 240), colour: [255, 0, 0] };
pub const BESIDE_LARGE: Rectangle = Rectangle {
    id: SurfaceId(3),
    kind: SurfaceKind::Attached { parent: LARGE.id },
    frame: rect(330, 70, 40, 40),
    colour: [255, 255, 0],
};
pub const SMALL: Rectangle = Rectangle {
    id: SurfaceId(u64::MAX),
    kind: SurfaceKind::Draggable,
    frame: rect(500, 100, 80, 80),
    colour: [0, 0, 255],
};
pub const BESIDE_SMALL: Rectangle = Rectangle {
    id: SurfaceId(0),
    kind: SurfaceKind::Attached { parent: SMALL.id },
    frame: rect(590, 130, 40, 40),
    colour: [0, 255, 255],
};
/// In the order of opening. Each attached one follows both parents, so that the newest is not always its own.
pub const RECTANGLES: [Rectangle; 4] = [LARGE, SMALL, BESIDE_LARGE, BESIDE_SMALL];

pub fn run() {
    Backend::choose().unwrap().run(Rectangles::new).unwrap();
}

struct Rectangles {
    /// Tells a thread that the first step is over. The surfaces open only when it has answered and called the waker.
    first_step: Option<Sender<()>>,
    answer: Receiver<()>,
    shown: Vec<Shown>,
    renderer: Option<Renderer>,
    held_at: Option<Point<f64, Desktop>>,
}

/// Fields drop in order, and a swapchain must go before its surface.
struct Shown {
    rectangle: Rectangle,
    swapchain: Swapchain,
    surface: Box<dyn Surface>,
    image: Image,
    is_drawn: bool,
}

impl Rectangles {
    fn new(waker: Waker) -> Self {
        let (first_step, after_first_step) = mpsc::channel();
        let (answerer, answer) = mpsc::channel();
        thread::spawn(move || {
            after_first_step.recv().unwrap();
            answerer.send(()).unwrap();
            waker();
        });
        Self { first_step: Some(first_step), answer, shown: Vec::new(), renderer: None, held_at: None }
    }

    fn drag(&mut self, id: SurfaceId, to: Point<f64, Desktop>) {
        let Some(held_at) = &mut self.held_at else { return };
        let distance = (to - *held_at).round().to_i32();
        *held_at = to;
        for Shown { rectangle, surface, .. } in &mut self.shown {
            if rectangle.id == id || rectangle.kind == (SurfaceKind::Attached { parent: id }) {
                rectangle.frame.origin += distance;
                surface.set_frame(rectangle.frame);
            }
        }
    }
}

impl Application for Rectangles {
    type Error = PlatformError;

    fn input(&mut self, input: Input) {
        match input {
            Input::Pointer { surface, at, action } => {
                println!("{surface:?} {action:?} at {:?}", at.round().to_i32().to_tuple());
                match action {
                    PointerAction::Pressed(Button::Primary) => self.held_at = Some(at),
                    PointerAction::Released(Button::Primary) => self.held_at = None,
                    PointerAction::Moved => self.drag(surface, at),
                    _ => {}
                }
            }
            Input::Exposed(id) => {
                for shown in self.shown.iter_mut().filter(|shown| shown.rectangle.id == id) {
                    shown.is_drawn = false;
                }
            }
            _ => {}
        }
    }

    fn step(&mut self, platform: &mut dyn Platform) -> Result<Next, PlatformError> {
        if let Some(first_step) = self.first_step.take() {
            first_step.send(()).unwrap();
            return Ok(Next::Wait);
        }
        if self.answer.try_recv().is_ok() {
            let renderer = self.renderer.insert(Renderer::open(Some(&platform.display()), &[]).unwrap());
            for rectangle in RECTANGLES {
                let mut shown = Shown::open(rectangle, platform, renderer)?;
                shown.draw(renderer);
                self.shown.push(shown);
            }
        }
        if let Some(renderer) = &mut self.renderer {
            for shown in &mut self.shown {
                shown.draw(renderer);
            }
        }
        Ok(Next::Wait)
    }
}

impl Shown {
    fn open(rectangle: Rectangle, platform: &mut dyn Platform, renderer: &mut Renderer) -> Result<Self, PlatformError> {
        let Rectangle { id, kind, frame, colour: [red, green, blue] } = rectangle;
        let mut surface = platform.open(SurfaceSpec { id, kind, name: "rectangle" }, frame, renderer.api())?;
        let solid = Mask::from_fn(size2(1, 1), |_, _| true);
        let whole = Cutout { mask: &solid, target: Rect::from_size(frame.size.to_f32()), mirrored: false };
        surface.set_frame(frame);
        surface.set_clickable(&Region::covering(frame.size, &[whole]));
        surface.set_visible(true);
        let swapchain = renderer.attach(surface.handle()).unwrap();
        let image = renderer.upload(size2(1, 1), &[red, green, blue, 255]).unwrap();
        Ok(Self { rectangle, swapchain, surface, image, is_drawn: false })
    }

    fn draw(&mut self, renderer: &mut Renderer) {
        if self.is_drawn || !self.surface.request_frame() {
            return;
        }
        let size = self.rectangle.frame.size.to_u32().cast_unit();
        let quad = Quad::new(self.image.id(), rect(0, 0, 1, 1), Rect::from_size(size.to_f32()));
        let scene = Scene { size, quads: vec![quad], ..Scene::default() };
        self.is_drawn = renderer.present(&mut self.swapchain, &scene).unwrap() == Presented::Shown;
    }
}
