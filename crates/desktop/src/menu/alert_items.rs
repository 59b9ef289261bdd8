//! The menu's items for alerts: sounds, notifications and "Do not disturb".

use codogotchi_core::alert::DoNotDisturb;
use codogotchi_engine::Action;
use codogotchi_pets::sound::SoundPack;
use codogotchi_store::Config;
use codogotchi_store::config::{Key, MenuSection};
use codogotchi_system::{MenuItem, Tick};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::data::PetEntry;
use super::items::{choice, entry, grouped, set, submenu, switches};

const VOLUMES: [u8; 4] = [25, 50, 75, 100];
/// In seconds.
const DELAYS: [u32; 4] = [0, 1, 30, 120];

/// The switch for sounds stands on the first page, so that it takes one click.
pub fn alert_items(config: &Config, packs: &[PetEntry], now: Timestamp) -> [MenuItem; 2] {
    let (has_sound, in_force) = (config.alerts.sound.enabled, config.alerts.do_not_disturb.at(now));
    let sound_switch =
        entry(Key::SoundEnabled.setting().label, Tick::Switch(has_sound), set(Key::SoundEnabled, !has_sound));
    let mut items = vec![sounds(config, packs), notifications(config), MenuItem::Separator];
    items.extend(do_not_disturb(in_force));
    let remark = (in_force != DoNotDisturb::Off).then(|| Key::DoNotDisturb.setting().label.to_owned());
    [sound_switch, submenu("Alerts", remark, items)]
}

fn sounds(config: &Config, packs: &[PetEntry]) -> MenuItem {
    let sound = &config.alerts.sound;
    let percent = |volume: u8| format!("{volume}%");
    let volumes = with_current(&VOLUMES, sound.volume).into_iter();
    let mut items: Vec<_> = volumes.map(|it| choice(&percent(it), Key::SoundVolume, it, it == sound.volume)).collect();
    items.push(MenuItem::Separator);
    items.extend(switches(MenuSection::Sound, config));
    if packs.len() > 1 {
        let current = sound.pack.as_deref().unwrap_or(SoundPack::BUNDLED_NAME);
        let name = packs.iter().find(|pack| pack.selector == current).map(|pack| pack.name.clone());
        let choices = grouped(Key::SoundPack, packs, current);
        items.extend([MenuItem::Separator, submenu(Key::SoundPack.setting().label, name, choices)]);
    }
    submenu("Sounds", Some(if sound.enabled { percent(sound.volume) } else { "Off".to_owned() }), items)
}

fn notifications(config: &Config) -> MenuItem {
    let label = |seconds: u32| match seconds {
        0 => "Off".to_owned(),
        1 => "At once".to_owned(),
        seconds if seconds.is_multiple_of(60) => format!("After {} min", seconds / 60),
        seconds => format!("After {seconds} s"),
    };
    let current = config.notify_after.unwrap_or_default().as_secs_f64().ceil() as u32;
    let delays = with_current(&DELAYS, current).into_iter();
    let mut items: Vec<_> = delays.map(|it| choice(&label(it), Key::NotifyAfter, it, it == current)).collect();
    items.push(MenuItem::Separator);
    items.extend(switches(MenuSection::Notifications, config));
    submenu("Notifications", Some(label(current)), items)
}

fn do_not_disturb(in_force: DoNotDisturb) -> [MenuItem; 2] {
    let switch = |label, is_on, turn_on| {
        entry(label, Tick::Switch(is_on), if is_on { set(Key::DoNotDisturb, Value::Null) } else { turn_on })
    };
    let an_hour = Action::DoNotDisturbFor(SignedDuration::from_hours(1));
    [
        switch("Do not disturb for an hour", matches!(in_force, DoNotDisturb::Until(_)), an_hour),
        switch("Do not disturb until turned off", in_force == DoNotDisturb::On, set(Key::DoNotDisturb, true)),
    ]
}

/// The usual values and the one in force, in order.
fn with_current<T: Ord + Copy>(usual: &[T], current: T) -> Vec<T> {
    let mut values = [usual, &[current]].concat();
    values.sort();
    values.dedup();
    values
}
