//! The tray icon as a StatusNotifier item.

use std::pin::pin;

use async_channel::Receiver;
use futures_lite::{StreamExt, stream};
use image::RgbaImage;
use ksni::menu::{CheckmarkItem, RadioGroup, RadioItem, StandardItem, SubMenu};
use ksni::{Handle, Icon, MenuItem, OfflineReason, Status, ToolTip, TrayMethods};
use zbus::Connection;

use super::presence;
use crate::menu::{Action, Item, Tick};
use crate::services::{Event, Face, Post, icons};

pub const WATCHER: &str = "org.kde.StatusNotifierWatcher";

pub async fn serve(bus: &Connection, faces: Receiver<Face>, post: &Post) -> zbus::Result<()> {
    #[cfg(feature = "gtk-tray")]
    if !super::has_owner(bus, WATCHER).await? {
        return super::gtk::serve(faces, post).await;
    }
    // At login the bar may come after us. The window sends no face until it hears of one.
    let bars = presence(bus, WATCHER).await?.map(News::Bar).chain(stream::once(News::BusGone));
    let mut news = pin!(bars.or(faces.map(News::Face)));
    let (mut has_bar, mut face, mut icon) = (false, None, None::<Handle<Tray>>);
    loop {
        match news.next().await {
            Some(News::Face(new)) => face = Some(new),
            // Each bar gets an icon of its own: ksni loses track of one that restarts while an icon is being made.
            Some(News::Bar(is_present)) => {
                has_bar = is_present;
                post.send(Event::Tray(is_present));
                if let Some(old) = icon.take() {
                    old.shutdown().await;
                }
            }
            Some(News::BusGone) | None => break,
        }
        match (&icon, face.clone().filter(|_| has_bar)) {
            (Some(icon), Some(face)) => _ = icon.update(|tray| tray.face = face).await,
            (None, Some(face)) => {
                let started = Tray { face, post: post.clone() }.assume_sni_available(true).spawn().await;
                icon = started.inspect_err(|error| log::debug!("the tray took no icon: {error}")).ok();
            }
            (_, None) => {}
        }
    }
    post.send(Event::Tray(false));
    Ok(())
}

enum News {
    Bar(bool),
    Face(Face),
    BusGone,
}

struct Tray {
    face: Face,
    post: Post,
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
        if self.face.needs_you { Status::NeedsAttention } else { Status::Active }
    }

    /// Some trays show this one whatever the status.
    fn icon_pixmap(&self) -> Vec<Icon> {
        icons(self.face.needs_you).into_iter().map(in_argb).collect()
    }

    fn attention_icon_pixmap(&self) -> Vec<Icon> {
        icons(true).into_iter().map(in_argb).collect()
    }

    /// Some trays read markup even in the title.
    fn tool_tip(&self) -> ToolTip {
        ToolTip {
            title: self.face.tooltip.replace('<', "‹").replace('>', "›").replace('&', "+"), ..ToolTip::default()
        }
    }

    fn menu(&self) -> Vec<MenuItem<Self>> {
        self.face.items.iter().map(convert).collect()
    }

    fn watcher_offline(&self, _: OfflineReason) -> bool {
        false
    }

    fn menu_about_to_show(&mut self) {
        self.post.send(Event::TrayVisited);
    }
}

fn convert(item: &Item) -> MenuItem<Tray> {
    // One underscore would mark a shortcut.
    let escaped = |label: &str| label.replace('_', "__");
    match item {
        Item::Separator => MenuItem::Separator,
        Item::Submenu { label, items, .. } => {
            SubMenu { label: escaped(label), submenu: items.iter().map(convert).collect(), ..SubMenu::default() }.into()
        }
        Item::Entry { label, tick, action } => {
            let (label, enabled, activate) = (escaped(label), action.is_some(), choosing(action.clone()));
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

fn choosing(action: Option<Action>) -> Box<dyn Fn(&mut Tray) + Send> {
    Box::new(move |tray| action.iter().for_each(|action| tray.post.send(Event::Chosen(action.clone()))))
}

fn in_argb(picture: RgbaImage) -> Icon {
    let (width, height) = (picture.width() as i32, picture.height() as i32);
    let mut data = picture.into_raw();
    data.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel.rotate_right(1));
    Icon { width, height, data }
}
