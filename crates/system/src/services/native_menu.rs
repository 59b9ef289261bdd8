//! The menu and the tray icon as the OS draws them. All of it stays on the thread that made it.

use std::sync::Arc;

use tray_icon::menu::{CheckMenuItem, IsMenuItem, Menu, MenuEvent, MenuItem as PlainItem, PredefinedMenuItem, Submenu};
use tray_icon::{Icon, TrayIcon, TrayIconBuilder, TrayIconEvent};

use super::{TrayBadge, TrayState, icons};
use crate::{EventSender, MenuItem, SystemEvent, Tick};

/// An item's id is its action, so a menu that stayed open while things changed still does what it says.
pub fn forward_events(events: &EventSender) {
    let (choices, hovers) = (events.clone(), events.clone());
    MenuEvent::set_event_handler(Some(Arc::new(move |event: MenuEvent| {
        if let Ok(action) = serde_json::from_str(&event.id.0) {
            choices.send(SystemEvent::Chosen(action));
        }
    })));
    TrayIconEvent::set_event_handler(Some(move |event| {
        if let TrayIconEvent::Enter { .. } = event {
            hovers.send(SystemEvent::TrayMenuMayOpen);
        }
    }));
}

pub fn menu(items: &[MenuItem]) -> Menu {
    let menu = Menu::new();
    for item in items {
        log_refusal(menu.append(&*convert(item)));
    }
    menu
}

fn convert(item: &MenuItem) -> Box<dyn IsMenuItem> {
    // One ampersand would mark a shortcut.
    let escaped = |label: &str| label.replace('&', "&&");
    match item {
        MenuItem::Separator => Box::new(PredefinedMenuItem::separator()),
        MenuItem::Entry { label, tick, action } => {
            let (id, is_enabled) = (serde_json::to_string(action).unwrap_or_default(), action.is_some());
            match *tick {
                Tick::None => Box::new(PlainItem::with_id(id, escaped(label), is_enabled, None)),
                Tick::Switch(is_on) | Tick::Choice(is_on) => {
                    Box::new(CheckMenuItem::with_id(id, escaped(label), is_enabled, is_on, None))
                }
            }
        }
        MenuItem::Submenu { label, items, .. } => {
            let submenu = Submenu::new(escaped(label), true);
            for item in items {
                log_refusal(submenu.append(&*convert(item)));
            }
            Box::new(submenu)
        }
    }
}

#[derive(Default)]
pub struct Tray(Option<TrayIcon>);

impl Tray {
    pub fn show(&mut self, state: &TrayState, badge: TrayBadge) {
        let Some(picture) = icons(badge).pop() else { return };
        let (width, height) = picture.dimensions();
        let Ok(icon) = Icon::from_rgba(picture.into_raw(), width, height) else { return };
        let menu = Box::new(menu(&state.items));
        if let Some(tray) = &self.0 {
            tray.set_menu(Some(menu));
            log_refusal(tray.set_icon(Some(icon)).and_then(|()| tray.set_tooltip(Some(&state.tooltip))));
        } else {
            let builder = TrayIconBuilder::new().with_id("codogotchi").with_menu(menu).with_icon(icon);
            log_refusal(builder.with_tooltip(&state.tooltip).build().map(|tray| self.0 = Some(tray)));
        }
    }
}

fn log_refusal(result: Result<(), impl std::fmt::Display>) {
    if let Err(error) = result {
        log::debug!("the system refused part of the menu or the tray icon: {error}");
    }
}
