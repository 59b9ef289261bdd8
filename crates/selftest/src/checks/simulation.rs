//! A simulated desktop, pet and clock, into which a test can build any fault.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use codogotchi_core::geometry::{Vector, point2, rect, size2};
use image::{Rgb, RgbImage};

use crate::clock::Clock;
use crate::desktop::{Answer, Area, BACKDROP, Button, Desktop, Owner, Spot, Window, unavailable};
use crate::pattern::{self, Colour, Part, Pose};
use crate::pet::Pet;
use crate::screenshot::Screenshot;

pub const USERS_POINTER: Spot = point2(7, 9);
/// The colour of other programs' windows.
pub const PRIVATE: Colour = [1, 250, 251];

/// A fault of the pet's, or something that the desktop lacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quirk {
    NeverDraws,
    Opaque,
    Shadow,
    /// The colour under clear texels bleeds into the edge.
    Fringe,
    /// Premultiplied in linear light.
    Halo,
    HardEdges,
    Sinks,
    FullInputRegion,
    EmptyInputRegion,
    SwallowsClearClicks,
    TakesKeyboardOnClick,
    KeepsKeyboardAfterMenu,
    InTaskbar,
    StaysPut,
    IgnoresHook,
    NoMenu,
    BlankMenu,
    MenuSticks,
    NoTrayIcon,
    NoTrayMenu,
    FreezesOnLoss,
    EndsOnLoss,
    NoCapture,
    NoClicks,
    NoWindowList,
    ShiftsColours,
}

#[derive(Default)]
pub struct World {
    pub quirks: Vec<Quirk>,
    pub pixels_per_unit: f64,
    /// Another program's window, and when it comes.
    pub other: Option<(Area, Duration)>,
    pub interrupted_while_held: bool,
    pub now: Duration,
    pub pointer: Spot,
    pub is_button_down: bool,
    /// Who got each press; `None` is an item of a menu.
    pub pressed: Vec<Option<Owner>>,
    pub backdrop: Option<Area>,
    pub is_raised: bool,
    pub cell: Option<Area>,
    pub grip: Option<Vector<i32, codogotchi_core::geometry::Desktop>>,
    pub is_waiting: bool,
    pub menu: Option<Area>,
    pub pet_has_keyboard: bool,
    pub has_lost_device: bool,
    pub has_ended: bool,
    pub is_interrupted: bool,
}

#[derive(Clone)]
pub struct Simulation(pub Rc<RefCell<World>>);

impl World {
    pub fn new(quirks: &[Quirk]) -> Self {
        Self { quirks: quirks.into(), pixels_per_unit: 1.0, pointer: USERS_POINTER, ..Self::default() }
    }

    fn has(&self, quirk: Quirk) -> bool {
        self.quirks.contains(&quirk)
    }

    fn lacks(&self, quirk: Quirk) -> Answer<()> {
        if self.has(quirk) { unavailable(format!("{quirk:?}")) } else { Ok(()) }
    }

    fn other(&self) -> Option<Area> {
        self.other.filter(|&(_, since)| self.now >= since).map(|(frame, _)| frame)
    }

    fn shown_cell(&self) -> Option<Area> {
        self.cell
            .filter(|_| !(self.has_ended || self.has(Quirk::NeverDraws) || self.is_raised && self.has(Quirk::Sinks)))
    }

    fn part_at(&self, x: f64, y: f64) -> Option<Part> {
        let cell = self.shown_cell()?.to_f64();
        cell.contains(point2(x, y)).then(|| pattern::part_at(((x - cell.min_x()) / 3.0, (y - cell.min_y()) / 3.0)))
    }

    fn owner_at(&self, spot: Spot) -> Owner {
        let takes_click = |part| self.has(Quirk::FullInputRegion) || part != Part::Clear;
        let is_on_pattern = self.part_at(spot.x.into(), spot.y.into()).is_some_and(takes_click);
        if self.other().is_some_and(|other| other.contains(spot)) {
            Owner::Other
        } else if self.menu.is_some_and(|menu| menu.contains(spot))
            || is_on_pattern && !self.has(Quirk::EmptyInputRegion)
        {
            Owner::Pet
        } else if self.backdrop.is_some_and(|backdrop| backdrop.contains(spot)) {
            Owner::Backdrop
        } else {
            Owner::Other
        }
    }

    /// A monitor's profile leaves greys alone.
    fn in_profile(&self, [red, green, blue]: Colour) -> Colour {
        let is_shifted = red != green && self.has(Quirk::ShiftsColours);
        if is_shifted { [red.saturating_add(18), green.saturating_sub(9), blue] } else { [red, green, blue] }
    }

    fn colour_at(&self, x: f64, y: f64) -> Colour {
        let covers = |area: Option<Area>| area.is_some_and(|area| area.to_f64().contains(point2(x, y)));
        if covers(self.other()) || !covers(self.backdrop) {
            return PRIVATE;
        }
        if covers(self.menu) && !self.has(Quirk::BlankMenu) {
            return [240; 3];
        }
        let Some(part) = self.part_at(x, y) else {
            let is_shaded = self.has(Quirk::Shadow) && self.part_at(x - 4.0, y - 4.0).is_some();
            return self.in_profile(BACKDROP).map(|level| level - 8 * u8::from(is_shaded));
        };
        if self.has(Quirk::Fringe) && part == Part::Body && self.part_at(x - 1.0, y) == Some(Part::Clear) {
            return [170, 90, 55];
        }
        let is_frozen = self.has_lost_device && self.has(Quirk::FreezesOnLoss);
        let frame = if is_frozen { 0 } else { self.now.as_millis() as u32 / 150 };
        let pose = match (self.grip, self.is_waiting) {
            (Some(_), _) => Pose::Held,
            (None, true) => Pose::Waiting,
            (None, false) => Pose::Idle,
        };
        let [red, green, blue, alpha] = pattern::texel(part, pose, frame).0;
        let alpha = if self.has(Quirk::HardEdges) { f64::from(alpha / 128) } else { f64::from(alpha) / 255.0 };
        let own_share = if self.has(Quirk::Halo) { alpha.powf(1.0 / 2.2) } else { alpha };
        let beneath = if self.has(Quirk::Opaque) { [0; 3] } else { self.in_profile(BACKDROP) };
        let own = self.in_profile([red, green, blue]);
        [0, 1, 2].map(|at| (f64::from(own[at]) * own_share + f64::from(beneath[at]) * (1.0 - alpha)).round() as u8)
    }

    fn open_menu(&mut self) {
        // Over the backdrop's first corner, where a careless click would choose an item.
        let corner = self.backdrop.unwrap_or_default().origin;
        self.menu = Some(Area::new(corner, size2(160, 300)));
        self.pet_has_keyboard = true;
    }

    fn press(&mut self, button: Button) {
        let (at, owner) = (self.pointer, self.owner_at(self.pointer));
        if self.menu.is_some_and(|menu| menu.contains(at)) {
            self.pressed.push(None);
        } else if self.menu.is_some() && !self.has(Quirk::MenuSticks) {
            self.menu = None;
            self.pet_has_keyboard = self.has(Quirk::KeepsKeyboardAfterMenu);
        } else if !(owner == Owner::Backdrop && self.has(Quirk::SwallowsClearClicks)) {
            self.pressed.push(Some(owner));
        }
        match (owner, button) {
            (Owner::Pet, Button::Primary) => {
                self.grip = self.cell.map(|cell| at - cell.origin);
                self.pet_has_keyboard |= self.has(Quirk::TakesKeyboardOnClick);
                self.is_interrupted |= self.interrupted_while_held;
            }
            (Owner::Pet, Button::Secondary) if !self.has(Quirk::NoMenu) => self.open_menu(),
            _ => {}
        }
    }
}

impl Clock for Simulation {
    fn elapsed(&self) -> Duration {
        self.0.borrow().now
    }

    /// Longer than asked, as on a busy machine, which also makes the tests quicker.
    fn sleep(&self, length: Duration) {
        self.0.borrow_mut().now += length.max(Duration::from_millis(200));
    }

    fn is_interrupted(&self) -> bool {
        self.0.borrow().is_interrupted
    }
}

impl Pet for Simulation {
    fn start(&mut self, position: Option<Spot>) -> Result<u32, String> {
        self.0.borrow_mut().cell = position.map(|at| rect(at.x, at.y, 144, 156));
        Ok(1)
    }

    fn has_drawn(&mut self) -> bool {
        !self.0.borrow().has(Quirk::NeverDraws)
    }

    fn ending(&mut self) -> Option<String> {
        self.0.borrow().has_ended.then(|| "exit status: 101".into())
    }

    fn call_hook(&mut self, event: &str) -> Result<(), String> {
        let mut world = self.0.borrow_mut();
        world.is_waiting = event == "PermissionRequest" && !world.has(Quirk::IgnoresHook);
        Ok(())
    }

    fn hook_outcome(&mut self) -> Option<Result<(), String>> {
        Some(Ok(()))
    }

    fn lose_device(&mut self) -> Result<(), String> {
        let mut world = self.0.borrow_mut();
        (world.has_lost_device, world.has_ended) = (true, world.has(Quirk::EndsOnLoss));
        Ok(())
    }

    fn has_noticed_lost_device(&mut self) -> bool {
        self.0.borrow().has_lost_device
    }

    fn ask_to_stop(&mut self) {
        self.0.borrow_mut().has_ended = true;
    }
}

impl Desktop for Simulation {
    fn show_backdrop(&mut self, frame: Area) -> Answer<()> {
        self.0.borrow_mut().backdrop = Some(frame);
        Ok(())
    }

    fn backdrop(&mut self) -> Option<Area> {
        self.0.borrow().backdrop
    }

    fn raise_backdrop(&mut self) {
        self.0.borrow_mut().is_raised = true;
    }

    fn backdrop_presses(&mut self) -> u32 {
        self.0.borrow().pressed.iter().filter(|&&owner| owner == Some(Owner::Backdrop)).count() as u32
    }

    fn handle_events(&mut self) {}

    fn set_pet(&mut self, _: u32) {}

    fn windows(&mut self) -> Answer<Vec<Window>> {
        let world = self.0.borrow();
        world.lacks(Quirk::NoWindowList)?;
        let all = [
            (Owner::Other, world.other(), false),
            (Owner::Pet, world.menu, true),
            (Owner::Pet, world.shown_cell(), false),
        ];
        Ok(all
            .into_iter()
            .filter_map(|(owner, frame, is_menu)| Some(Window { owner, frame: frame?, is_menu }))
            .collect())
    }

    fn capture(&mut self, area: Area) -> Answer<RgbImage> {
        let world = self.0.borrow();
        world.lacks(Quirk::NoCapture)?;
        assert!(world.backdrop.is_some_and(|backdrop| backdrop.contains_rect(&area)), "a capture beyond the backdrop");
        let size = (area.size.to_f64() * world.pixels_per_unit).round().to_u32();
        let bare = world.in_profile(BACKDROP).repeat(size.area() as usize);
        let mut shot = Screenshot { image: RgbImage::from_raw(size.width, size.height, bare).unwrap(), area };
        for drawn in
            [world.shown_cell().map(|cell| cell.inflate(6, 6)), world.menu, world.other()].into_iter().flatten()
        {
            for pixel in shot.pixels_in(drawn) {
                let at = shot.position(pixel);
                shot.image[pixel] = Rgb(world.colour_at(at.x, at.y));
            }
        }
        Ok(shot.image)
    }

    fn owner_at(&mut self, spot: Spot) -> Answer<Owner> {
        Ok(self.0.borrow().owner_at(spot))
    }

    fn keyboard_owner(&mut self) -> Answer<Owner> {
        Ok(if self.0.borrow().pet_has_keyboard { Owner::Pet } else { Owner::Backdrop })
    }

    fn pointer(&mut self) -> Answer<Spot> {
        Ok(self.0.borrow().pointer)
    }

    fn move_pointer(&mut self, to: Spot) -> Answer<()> {
        let world = &mut *self.0.borrow_mut();
        world.pointer = to;
        if let (false, Some(grip), Some(cell)) = (world.has(Quirk::StaysPut), world.grip, &mut world.cell) {
            cell.origin = to - grip;
        }
        Ok(())
    }

    fn can_click(&mut self) -> Answer<()> {
        self.0.borrow().lacks(Quirk::NoClicks)
    }

    fn set_button(&mut self, at: Spot, button: Button, is_down: bool) -> Answer<()> {
        self.can_click().expect("no button is touched where none can be");
        self.move_pointer(at)?;
        let mut world = self.0.borrow_mut();
        (world.is_button_down, world.grip) = (is_down, None);
        if is_down {
            world.press(button);
        }
        Ok(())
    }

    fn taskbar_entries(&mut self) -> Answer<usize> {
        Ok(self.0.borrow().has(Quirk::InTaskbar).into())
    }

    fn has_tray_icon(&mut self) -> Answer<bool> {
        Ok(!self.0.borrow().has(Quirk::NoTrayIcon))
    }

    fn tray_menu_items(&mut self) -> Option<usize> {
        self.0.borrow().has(Quirk::NoWindowList).then_some(9)
    }

    fn open_tray_menu(&mut self) -> Answer<()> {
        let mut world = self.0.borrow_mut();
        if !world.has(Quirk::NoTrayMenu) {
            world.open_menu();
        }
        Ok(())
    }
}
