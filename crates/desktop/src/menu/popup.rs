//! Our own right-click menu, for a desktop that has none: one page at a time, and always on the screen.

use std::time::Duration;

use codogotchi_core::geometry::{Desktop, Logical, Point, Rect, point2};
use codogotchi_core::placement::Monitor;
use codogotchi_engine::Action;
use codogotchi_overlay::{MenuPage, MenuRow};
use codogotchi_platform::PointerAction;
use codogotchi_system::MenuItem;

/// An open menu holds the pointer, which would keep the screen from locking.
const CLOSES_UNTOUCHED: Duration = Duration::from_secs(30);
/// Under XWayland a click on another program's window goes unheard.
const CLOSES_ABANDONED: Duration = Duration::from_secs(5);
const ROWS_A_NOTCH: f64 = 3.0;

pub struct Popup {
    items: Vec<MenuItem>,
    monitor: Monitor,
    /// The pages that lead to the one on show, the first page first. Never empty.
    pages: Vec<OpenPage>,
    /// Forgotten when the page turns, so that the second click of a double one chooses nothing.
    pointer: Option<Point<f64, Desktop>>,
    is_pressed: bool,
    closes_at: Duration,
}

#[derive(Clone, Copy)]
struct OpenPage {
    /// Of its submenu, in the page before.
    index: usize,
    corner: Point<i32, Desktop>,
    /// In rows.
    scrolled: f64,
}

#[derive(Debug, PartialEq)]
pub enum PopupResponse {
    Stay,
    Close,
    Choose(Action),
}

#[derive(Clone, Copy)]
enum RowAction {
    Back,
    Scroll(f64),
    Item(usize),
}

impl Popup {
    /// Beside the pet's cell and level with the pointer, on the sides that have room.
    pub fn open(
        items: Vec<MenuItem>,
        cell: Rect<i32, Desktop>,
        at: Point<i32, Desktop>,
        monitor: Monitor,
        now: Duration,
    ) -> Self {
        let pages = vec![OpenPage { index: 0, corner: at, scrolled: 0.0 }];
        let mut popup =
            Self { items, monitor, pages, pointer: None, is_pressed: false, closes_at: now + CLOSES_UNTOUCHED };
        let (size, room) = (popup.frame().size, monitor.work_area);
        let (room_left, room_right) = (cell.min_x() - room.min_x(), room.max_x() - cell.max_x());
        let x = if room_right >= size.width.min(room_left) { cell.max_x() } else { cell.min_x() - size.width };
        let y = if at.y + size.height < room.max_y() { at.y + 1 } else { at.y - size.height };
        popup.pages[0].corner = point2(x, y);
        popup
    }

    pub fn closes_at(&self) -> Duration {
        self.closes_at
    }

    pub fn monitor(&self) -> Monitor {
        self.monitor
    }

    pub fn frame(&self) -> Rect<i32, Desktop> {
        self.frame_of(&self.layout().0)
    }

    pub fn page(&self) -> MenuPage {
        let (page, actions) = self.layout();
        MenuPage { hovered: self.hovered(&page).filter(|&row| actions[row].is_some()), ..page }
    }

    pub fn pointer(&mut self, at: Point<f64, Desktop>, action: PointerAction, now: Duration) -> PopupResponse {
        self.closes_at = now + if action == PointerAction::Left { CLOSES_ABANDONED } else { CLOSES_UNTOUCHED };
        match action {
            PointerAction::Moved => self.pointer = Some(at),
            PointerAction::Left => self.pointer = None,
            PointerAction::Scrolled(notches) => self.scroll(-notches * ROWS_A_NOTCH),
            PointerAction::Pressed(_) if !self.frame().to_f64().contains(at) => return PopupResponse::Close,
            PointerAction::Pressed(_) => self.is_pressed = true,
            PointerAction::Released(_) if std::mem::take(&mut self.is_pressed) => return self.click(at),
            PointerAction::Released(_) => {}
        }
        PopupResponse::Stay
    }

    fn click(&mut self, at: Point<f64, Desktop>) -> PopupResponse {
        let (page, actions) = self.layout();
        match self.hovered(&page).and_then(|row| actions[row]) {
            Some(RowAction::Back) => {
                self.pages.pop();
                self.pointer = None;
            }
            Some(RowAction::Scroll(rows)) => self.scroll(rows),
            Some(RowAction::Item(index)) => match &self.current().1[index] {
                MenuItem::Entry { action: Some(action), .. } => return PopupResponse::Choose(action.clone()),
                _ => self.enter(index, at),
            },
            None => {}
        }
        PopupResponse::Stay
    }

    /// The new page starts where this one does, or lower if it would not reach the pointer.
    fn enter(&mut self, index: usize, at: Point<f64, Desktop>) {
        let corner = self.frame().origin;
        self.pages.push(OpenPage { index, corner, scrolled: 0.0 });
        let reach = at.y + f64::from(MenuRow::HEIGHT) * self.monitor.units_per_logical / 2.0;
        let top = corner.y.max(reach as i32 - self.frame().height());
        if let Some(open) = self.pages.last_mut() {
            open.corner.y = top;
        }
        self.pointer = None;
    }

    fn scroll(&mut self, rows: f64) {
        let last = self.current().1.len().saturating_sub(self.capacity().unwrap_or(usize::MAX)) as f64;
        if let Some(open) = self.pages.last_mut().filter(|_| rows.is_finite()) {
            open.scrolled = (open.scrolled + rows).clamp(0.0, last);
        }
    }

    /// The title, which the first page lacks, and the items.
    fn current(&self) -> (Option<&str>, &[MenuItem]) {
        self.pages[1..].iter().fold((None, &self.items), |page, open| match page.1.get(open.index) {
            Some(MenuItem::Submenu { label, items, .. }) => (Some(label), items),
            _ => page,
        })
    }

    fn heading(&self) -> Vec<MenuRow> {
        self.current().0.into_iter().flat_map(|title| [MenuRow::Back(title.to_owned()), MenuRow::Separator]).collect()
    }

    /// How many items show at once, if the screen is too short for them all.
    fn capacity(&self) -> Option<usize> {
        let room = (f64::from(self.monitor.work_area.height()) / self.monitor.units_per_logical) as f32;
        let height =
            |rest: Vec<MenuRow>| MenuPage { rows: [self.heading(), rest].concat(), hovered: None }.size().height;
        let fixed = height(vec![MenuRow::More { is_above: true, has_more: true }; 2]);
        (height(self.current().1.iter().map(row).collect()) > room)
            .then(|| (((room - fixed) / MenuRow::HEIGHT) as usize).max(1))
    }

    fn layout(&self) -> (MenuPage, Vec<Option<RowAction>>) {
        let (items, capacity) = (self.current().1, self.capacity());
        let first = self.pages.last().map_or(0, |open| open.scrolled.round() as usize);
        let more = |is_above: bool| {
            let capacity = capacity?;
            let (has_more, rows) = if is_above {
                (first > 0, -(capacity as f64))
            } else {
                (first + capacity < items.len(), capacity as f64)
            };
            Some((MenuRow::More { is_above, has_more }, has_more.then_some(RowAction::Scroll(rows))))
        };
        let shown = items.iter().enumerate().skip(first).take(capacity.unwrap_or(usize::MAX)).map(|(index, item)| {
            let is_live = matches!(item, MenuItem::Submenu { .. } | MenuItem::Entry { action: Some(_), .. });
            (row(item), is_live.then_some(RowAction::Item(index)))
        });
        let heading = self.heading().into_iter().zip([Some(RowAction::Back), None]);
        let (rows, actions) = heading.chain(more(true)).chain(shown).chain(more(false)).unzip();
        (MenuPage { rows, hovered: None }, actions)
    }

    fn frame_of(&self, page: &MenuPage) -> Rect<i32, Desktop> {
        let corner = self.pages.last().map(|open| open.corner).unwrap_or_default();
        self.monitor.confine(Rect::new(corner, self.monitor.units(page.size().to_f64())))
    }

    fn hovered(&self, page: &MenuPage) -> Option<usize> {
        let inside = (self.pointer? - self.frame_of(page).origin.to_f64()) / self.monitor.units_per_logical;
        page.row_at(inside.to_point().to_f32().cast_unit::<Logical>())
    }
}

fn row(item: &MenuItem) -> MenuRow {
    match item {
        MenuItem::Separator => MenuRow::Separator,
        MenuItem::Entry { label, tick, action } => {
            MenuRow::Entry { label: label.clone(), tick: *tick, is_enabled: action.is_some() }
        }
        MenuItem::Submenu { label, chosen, .. } => MenuRow::Submenu { label: label.clone(), chosen: chosen.clone() },
    }
}
