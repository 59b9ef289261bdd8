//! The menu and the tray icon as the OS draws them. All of it stays on the thread that made it.

use std::sync::Arc;

use tray_icon::menu::{CheckMenuItem, IsMenuItem, Menu, MenuEvent, MenuItem, PredefinedMenuItem, Submenu};
use tray_icon::{Icon, TrayIcon, TrayIconBuilder, TrayIconEvent};

use super::{Item, Tick};
use crate::services::{Event, Face, Post, icons};

/// An item's id is its action, so a menu that stayed open while things changed still does what it says.
pub fn forward_events(post: &Post) {
    let (choices, visits) = (post.clone(), post.clone());
    MenuEvent::set_event_handler(Some(Arc::new(move |event: MenuEvent| {
        if let Ok(action) = serde_json::from_str(&event.id.0) {
            choices.send(Event::Chosen(action));
        }
    })));
    TrayIconEvent::set_event_handler(Some(move |event| {
        if let TrayIconEvent::Enter { .. } = event {
            visits.send(Event::TrayVisited);
        }
    }));
}

pub fn menu(items: &[Item]) -> Menu {
    let menu = Menu::new();
    items.iter().for_each(|item| report(menu.append(&*convert(item))));
    menu
}

fn convert(item: &Item) -> Box<dyn IsMenuItem> {
    // One ampersand would mark a shortcut.
    let escaped = |label: &str| label.replace('&', "&&");
    match item {
        Item::Separator => Box::new(PredefinedMenuItem::separator()),
        Item::Entry { label, tick, action } => {
            let (id, is_enabled) = (serde_json::to_string(action).unwrap_or_default(), action.is_some());
            match *tick {
                Tick::None => Box::new(MenuItem::with_id(id, escaped(label), is_enabled, None)),
                Tick::Switch(is_on) | Tick::Choice(is_on) => {
                    Box::new(CheckMenuItem::with_id(id, escaped(label), is_enabled, is_on, None))
                }
            }
        }
        Item::Submenu { label, items, .. } => {
            let submenu = Submenu::new(escaped(label), true);
            items.iter().for_each(|item| report(submenu.append(&*convert(item))));
            Box::new(submenu)
        }
    }
}

#[derive(Default)]
pub struct Tray(Option<TrayIcon>);

impl Tray {
    pub fn show(&mut self, face: &Face) {
        let Some(picture) = icons(face.needs_you).pop() else { return };
        let (width, height) = picture.dimensions();
        let Ok(icon) = Icon::from_rgba(picture.into_raw(), width, height) else { return };
        let menu = Box::new(menu(&face.items));
        if let Some(tray) = &self.0 {
            tray.set_menu(Some(menu));
            report(tray.set_icon(Some(icon)).and_then(|()| tray.set_tooltip(Some(&face.tooltip))));
        } else {
            let builder = TrayIconBuilder::new().with_id("codogotchi").with_menu(menu).with_icon(icon);
            report(builder.with_tooltip(&face.tooltip).build().map(|tray| self.0 = Some(tray)));
        }
    }
}

fn report(result: Result<(), impl std::fmt::Display>) {
    if let Err(error) = result {
        log::debug!("the system refused part of the menu or the tray icon: {error}");
    }
}
