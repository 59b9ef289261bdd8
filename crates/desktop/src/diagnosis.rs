//! What the pet would make of this desktop, found out with a surface that is never shown.

use codogotchi_core::geometry::{rect, size2};
use codogotchi_core::placement::Monitor;
use codogotchi_core::scene::Scene;
use codogotchi_platform::{Application, Backend, Input, Limit, Next, Platform};
use codogotchi_render::{Api, Renderer};
use serde::Serialize;

use crate::error::DesktopError;
use crate::pet::{PetId, SurfaceRole};

const NO_COMPOSITOR: Limit = Limit {
    what: "No compositor runs, so the pet's edges are hard and nothing about it is translucent.",
    remedy: "Turn on your window manager's compositing, or start picom.",
};
const OPAQUE_DRIVER: Limit = Limit {
    what: "This graphics driver offers only opaque windows, so the pet is cut out with hard edges where that is possible.",
    remedy: "Update the graphics driver, and leave WGPU_BACKEND unset.",
};

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Diagnosis {
    /// `None` without a display.
    pub backend: Option<&'static str>,
    /// Why that back end is the one.
    pub reason: String,
    pub adapter: Option<String>,
    pub alpha_mode: Option<String>,
    /// Why no pet can be shown, with the remedy.
    pub failure: Option<String>,
    pub limits: Vec<Limit>,
}

/// Where the pet would be drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Screen {
    /// The primary one.
    pub monitor: Monitor,
    /// False if the pet would be cut out with hard edges.
    pub blends: bool,
}

/// Call this on the main thread, and at most once in a process, which can then show no pet.
pub fn diagnose() -> Diagnosis {
    diagnose_with_screen().0
}

/// [`diagnose`], and the screen if there is one.
pub fn diagnose_with_screen() -> (Diagnosis, Option<Screen>) {
    codogotchi_system::second_gpu::leave_asleep();
    let (mut diagnosis, mut screen) = (Diagnosis::default(), None);
    let outcome = Backend::choose().map_err(DesktopError::from).and_then(|backend| {
        let description = backend.describe();
        diagnosis.backend = Some(description.name);
        diagnosis.reason = description.reason.into();
        diagnosis.limits = description.limits.into();
        backend.run(|_| Probe(&mut diagnosis, &mut screen))
    });
    if let Err(DesktopError::NoDisplay(cause)) = &outcome {
        diagnosis = Diagnosis { reason: cause.clone(), ..Diagnosis::default() };
    }
    (Diagnosis { failure: outcome.err().map(|error| error.to_string()), ..diagnosis }, screen)
}

struct Probe<'a>(&'a mut Diagnosis, &'a mut Option<Screen>);

impl Application for Probe<'_> {
    type Error = DesktopError;

    fn input(&mut self, _: Input) {}

    /// Tries the graphics APIs in the order that the pet does.
    fn step(&mut self, platform: &mut dyn Platform) -> Result<Next, DesktopError> {
        let mut passed_over: Vec<Api> = Vec::new();
        loop {
            let mut renderer = Renderer::open(Some(&platform.display()), &passed_over)?;
            let surface = platform.open(PetId::FIRST.surface(SurfaceRole::Pet), rect(0, 0, 64, 64), renderer.api())?;
            let attached = renderer.attach(surface.handle()).and_then(|mut swapchain| {
                // DirectComposition fails only with the first frame, which elsewhere could show the surface.
                if cfg!(windows) {
                    renderer.present(&mut swapchain, &Scene { size: size2(64, 64), ..Scene::default() })?;
                }
                Ok(swapchain)
            });
            let Ok(swapchain) = attached else {
                passed_over.push(renderer.api());
                continue;
            };
            self.0.adapter = Some(renderer.describe());
            self.0.alpha_mode = Some(swapchain.alpha_mode());
            self.0.limits.extend((!platform.composites()).then_some(NO_COMPOSITOR));
            self.0.limits.extend((!swapchain.can_blend(&renderer)).then_some(OPAQUE_DRIVER));
            let blends = platform.composites() && swapchain.can_blend(&renderer);
            *self.1 = platform.monitors().map(|monitors| Screen { monitor: monitors.all()[0], blends });
            return Ok(Next::Exit);
        }
    }
}
