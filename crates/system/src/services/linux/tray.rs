//! The tray icon as a StatusNotifier item.

use std::pin::pin;

use async_channel::Receiver;
use codogotchi_engine::Action;
use futures_lite::{StreamExt, stream};
use image::RgbaImage;
use ksni::menu::{CheckmarkItem, RadioGroup, RadioItem, StandardItem, SubMenu};
use ksni::{Handle, Icon, OfflineReason, Status, ToolTip, TrayMethods};
use zbus::Connection;

use super::presence;
use crate::services::{TrayBadge, TrayState, icons};
use crate::{EventSender, MenuItem, SystemEvent, Tick};

pub const WATCHER: &str = "org.kde.StatusNotifierWatcher";

/// Only at launch does a missing tray mean that the desktop has none of this kind.
pub async fn serve(
    bus: &Connection,
    states: Receiver<(TrayState, TrayBadge)>,
    events: &EventSender,
    #[cfg_attr(not(feature = "gtk-tray"), expect(unused_variables))] is_at_launch: bool,
) -> zbus::Result<()> {
    #[cfg(feature = "gtk-tray")]
    if is_at_launch && !super::has_owner(bus, WATCHER).await? {
        return super::gtk_tray::serve(states, events).await;
    }
    // At login the bar may come after us. The window sends no state until it hears of one.
    let bars = presence(bus, WATCHER).await?.map(TrayEvent::Bar).chain(stream::once(TrayEvent::BusGone));
    let mut tray_events = pin!(bars.or(states.map(TrayEvent::State)));
    let (mut has_bar, mut state, mut icon) = (false, None, None::<Handle<Tray>>);
    loop {
        match tray_events.next().await {
            Some(TrayEvent::State(new)) => state = Some(new),
            // Each bar gets an icon of its own: ksni loses track of one that restarts while an icon is being made.
            Some(TrayEvent::Bar(is_present)) => {
                has_bar = is_present;
                events.send(SystemEvent::TrayAvailable(is_present));
                if let Some(old) = icon.take() {
                    old.shutdown().await;
                }
            }
            Some(TrayEvent::BusGone) | None => break,
        }
        match (&icon, state.clone().filter(|_| has_bar)) {
            (Some(icon), Some(new)) => _ = icon.update(|tray| (tray.state, tray.badge) = new).await,
            (None, Some((state, badge))) => {
                let started = Tray { state, badge, events: events.clone() }.assume_sni_available(true).spawn().await;
                icon = started.inspect_err(|error| log::debug!("the tray took no icon: {error}")).ok();
            }
            (_, None) => {}
        }
    }
    events.send(SystemEvent::TrayAvailable(false));
    if let Some(icon) = icon {
        icon.shutdown().await;
    }
    Ok(())
}

enum TrayEvent {
    Bar(bool),
    State((TrayState, TrayBadge)),
    BusGone,
}

struct Tray {
    state: TrayState,
    badge: TrayBadge,
    events: EventSender,
}

impl ksni::Tray for Tray {
    const MENU_ON_ACTIVATE: bool = true;

    fn id(&self) -> String {
        "codogotchi".into()
    }

    fn title(&self) -> String {
        self.id()
    }

    fn status(&self) -> Status {
        if matches!(self.badge, TrayBadge::Blocked | TrayBadge::Failed) {
            Status::NeedsAttention
        } else {
            Status::Active
        }
    }

    /// Some trays show this one whatever the status.
    fn icon_pixmap(&self) -> Vec<Icon> {
        icons(self.badge).into_iter().map(in_argb).collect()
    }

    fn attention_icon_pixmap(&self) -> Vec<Icon> {
        self.icon_pixmap()
    }

    /// Some trays read markup even in the title.
    fn tool_tip(&self) -> ToolTip {
        ToolTip {
            title: self.state.tooltip.replace('<', "‹").replace('>', "›").replace('&', "+"),
            ..ToolTip::default()
        }
    }

    fn menu(&self) -> Vec<ksni::MenuItem<Self>> {
        self.state.items.iter().map(convert).collect()
    }

    fn watcher_offline(&self, _: OfflineReason) -> bool {
        false
    }

    fn menu_about_to_show(&mut self) {
        self.events.send(SystemEvent::TrayMenuMayOpen);
    }
}

fn convert(item: &MenuItem) -> ksni::MenuItem<Tray> {
    // One underscore would mark a shortcut.
    let escaped = |label: &str| label.replace('_', "__");
    match item {
        MenuItem::Separator => ksni::MenuItem::Separator,
        MenuItem::Submenu { label, items, .. } => {
            SubMenu { label: escaped(label), submenu: items.iter().map(convert).collect(), ..SubMenu::default() }.into()
        }
        MenuItem::Entry { label, tick, action } => {
            let (label, enabled, activate) = (escaped(label), action.is_some(), on_choice(action.clone()));
            match *tick {
                Tick::None => StandardItem { label, enabled, activate, ..StandardItem::default() }.into(),
                Tick::Switch(checked) => {
                    CheckmarkItem { label, enabled, checked, activate, ..CheckmarkItem::default() }.into()
                }
                // The protocol has no groups, only items that are drawn round.
                Tick::Choice(is_chosen) => RadioGroup {
                    selected: usize::from(!is_chosen),
                    select: Box::new(move |tray, _| activate(tray)),
                    options: vec![RadioItem { label, enabled, ..RadioItem::default() }],
                }
                .into(),
            }
        }
    }
}

fn on_choice(action: Option<Action>) -> Box<dyn Fn(&mut Tray) + Send> {
    Box::new(move |tray| {
        if let Some(action) = &action {
            tray.events.send(SystemEvent::Chosen(action.clone()));
        }
    })
}

fn in_argb(picture: RgbaImage) -> Icon {
    let (width, height) = (picture.width() as i32, picture.height() as i32);
    let mut data = picture.into_raw();
    data.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel.rotate_right(1));
    Icon { width, height, data }
}
