//! The desktop's wish for less motion, from the settings portal.

use std::collections::HashMap;

use futures_lite::StreamExt;
use zbus::Connection;
use zbus::zvariant::{OwnedValue, Value};

use super::{log_failure, signals};
use crate::{EventSender, SystemEvent};

const PATH: &str = "/org/freedesktop/portal/desktop";
const INTERFACE: &str = "org.freedesktop.portal.Settings";

struct Setting {
    group: &'static str,
    key: &'static str,
    reduces: fn(&Value) -> bool,
}

/// The portal's own key is new, and older desktops have only theirs.
const SETTINGS: [Setting; 3] = [
    Setting { group: "org.freedesktop.appearance", key: "reduced-motion", reduces: |value| *value == Value::U32(1) },
    Setting {
        group: "org.gnome.desktop.interface",
        key: "enable-animations",
        reduces: |value| *value == Value::Bool(false),
    },
    Setting {
        group: "org.kde.kdeglobals.KDE",
        key: "AnimationDurationFactor",
        reduces: |value| matches!(value, Value::Str(factor) if factor.parse() == Ok(0.0)),
    },
];

type Groups = HashMap<String, HashMap<String, OwnedValue>>;

pub async fn follow(bus: &Connection, events: &EventSender) -> zbus::Result<()> {
    let mut changes = signals(bus, &format!("path='{PATH}',interface='{INTERFACE}',member='SettingChanged'")).await?;
    let mut groups = Groups::new();
    // A portal that comes later still tells of changes.
    log_failure("the settings portal", read(bus).await.map(|read| groups = read));
    let mut are_reducing = SETTINGS.map(|Setting { group, key, reduces }| {
        groups.remove(group).is_some_and(|group| group.get(key).is_some_and(|value| reduces(value)))
    });
    events.send(SystemEvent::ReducesMotion(are_reducing.contains(&true)));
    while let Some(signal) = changes.next().await {
        let Ok((group, key, value)) = signal?.body().deserialize::<(String, String, OwnedValue)>() else { continue };
        if let Some(index) = SETTINGS.iter().position(|setting| setting.group == group && setting.key == key) {
            are_reducing[index] = (SETTINGS[index].reduces)(&value);
            events.send(SystemEvent::ReducesMotion(are_reducing.contains(&true)));
        }
    }
    Ok(())
}

async fn read(bus: &Connection) -> zbus::Result<Groups> {
    let groups = SETTINGS.map(|setting| setting.group).to_vec();
    let reply =
        bus.call_method(Some("org.freedesktop.portal.Desktop"), PATH, Some(INTERFACE), "ReadAll", &groups).await?;
    reply.body().deserialize()
}
