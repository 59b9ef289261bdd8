//! The one menu behind the right button and the tray icon: what it offers, given how things stand.

pub mod errand;
mod inventory;
#[cfg(any(windows, target_os = "macos", feature = "gtk-tray"))]
pub mod native;
mod notice;
mod popup;
#[cfg(test)]
mod tests;

use codogotchi_agents::Connection;
use codogotchi_core::agent::Agent;
use codogotchi_core::motion::Motion;
use codogotchi_core::scene::Filter;
pub use codogotchi_overlay::Tick;
use codogotchi_store::{Config, Request};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::inventory::Inventory;
use self::inventory::PetEntry;
pub use self::notice::Notice;
pub use self::popup::{Popup, Reaction};

const SIZES: [f64; 7] = [0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0];
/// A longer list of pets is split into submenus, so that none is taller than a laptop's screen.
const MOST_IN_A_LIST: usize = 20;
const LONGEST_LABEL: usize = 48;
const GROUP_NAME_LENGTH: usize = 12;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// A key of the settings, and its value. Null is the default.
    Set(String, Value),
    Ask(Request),
    Connect(Agent),
    Disconnect(Agent),
    StartAtLogin(bool),
    OpenPetsFolder,
    Jump,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    Separator,
    /// With no action it is greyed out.
    Entry {
        label: String,
        tick: Tick,
        action: Option<Action>,
    },
    /// `chosen` says what is ticked inside.
    Submenu {
        label: String,
        chosen: Option<String>,
        items: Vec<Item>,
    },
}

pub struct Facts<'a> {
    pub config: &'a Config,
    pub inventory: &'a Inventory,
    /// In force, which the command line may have set.
    pub scale: f64,
    pub is_hidden: bool,
    pub needs_you: bool,
}

pub fn items(facts: &Facts) -> Vec<Item> {
    let Facts { config, inventory, .. } = facts;
    let jump = facts.needs_you.then(|| [command("Go to the session that needs you", Action::Jump), Item::Separator]);
    let looks = [
        Some(submenu("Pet", Some(inventory.worn.name.clone()), pets(&inventory.pets, &inventory.worn.selector))),
        variants("Palette", "palette", "Usual", &inventory.palettes, config.palette.as_deref()),
        variants("Accessory", "accessory", "None", &inventory.accessories, config.accessory.as_deref()),
    ];
    let (visibility, request) = if facts.is_hidden { ("Show", Request::Show) } else { ("Hide", Request::Hide) };
    let rest = [
        size(facts.scale, config.filter),
        motion(config),
        Item::Separator,
        agents(&inventory.agents),
        switch("Presenting: hide names", "presenting", config.presenting),
        switch("Hide over full-screen apps", "hide_over_full_screen", config.hide_over_full_screen),
        entry("Start at login", Tick::Switch(inventory.at_login), Action::StartAtLogin(!inventory.at_login)),
        Item::Separator,
        command(visibility, Action::Ask(request)),
        command("Reset position", Action::Ask(Request::ResetPosition)),
        command("Open the pets folder", Action::OpenPetsFolder),
        command("Quit", Action::Ask(Request::Stop)),
    ];
    jump.into_iter().flatten().chain(looks.into_iter().flatten()).chain(rest).collect()
}

fn pets(all: &[PetEntry], worn: &str) -> Vec<Item> {
    if all.len() <= MOST_IN_A_LIST {
        let item = |pet: &PetEntry| match pet.is_broken {
            true => note(&format!("{} (broken)", pet.name)),
            false => choice(&pet.name, "pet", pet.selector.as_str(), pet.selector == worn),
        };
        return all.iter().map(item).collect();
    }
    let groups = all.len().div_ceil(MOST_IN_A_LIST).min(MOST_IN_A_LIST);
    let group = |group: &[PetEntry]| {
        let [first, last] = [0, group.len() - 1].map(|index| shortened(&group[index].name, GROUP_NAME_LENGTH));
        let chosen = group.iter().find(|pet| pet.selector == worn).map(|pet| pet.name.clone());
        submenu(&format!("{first} – {last}"), chosen, pets(group, worn))
    };
    all.chunks(all.len().div_ceil(groups)).map(group).collect()
}

/// A pet that lacks what the settings name wears its usual look, so that is what is ticked.
fn variants(label: &str, key: &str, usual: &str, names: &[String], wanted: Option<&str>) -> Option<Item> {
    let chosen = wanted.filter(|wanted| names.iter().any(|name| name == wanted));
    let others = names.iter().map(|name| choice(&titled(name), key, name.as_str(), chosen == Some(name)));
    let items = [choice(usual, key, Value::Null, chosen.is_none())].into_iter().chain(others).collect();
    (!names.is_empty()).then(|| submenu(label, Some(titled(chosen.unwrap_or(usual))), items))
}

fn size(scale: f64, filter: Filter) -> Item {
    let percent = |scale: f64| format!("{:.0}%", scale * 100.0);
    let mut sizes: Vec<_> = SIZES.into_iter().filter(|&size| percent(size) != percent(scale)).chain([scale]).collect();
    sizes.sort_by(f64::total_cmp);
    let is_smooth = filter == Filter::Smooth;
    let other = if is_smooth { Filter::Nearest } else { Filter::Smooth };
    let smooth = entry("Smooth, for painted pets", Tick::Switch(is_smooth), set("filter", other.name()));
    let sizes = sizes.into_iter().map(|size| choice(&percent(size), "scale", size, size == scale));
    submenu("Size", Some(percent(scale)), sizes.chain([Item::Separator, smooth]).collect())
}

fn motion(config: &Config) -> Item {
    let label = |motion: Motion| match motion {
        Motion::System => "As the system",
        Motion::Full => "Full",
        Motion::Reduced => "Reduced",
    };
    let modes = Motion::ALL.iter().map(|&mode| choice(label(mode), "motion", mode.name(), mode == config.motion));
    let play = [
        Item::Separator,
        switch("Can be thrown", "throws", config.throws),
        switch("Looks at the pointer", "gaze", config.gaze),
    ];
    submenu("Motion", Some(label(config.motion).to_owned()), modes.chain(play).collect())
}

fn agents(agents: &[(Agent, Connection)]) -> Item {
    let item = |&(agent, connection): &(Agent, Connection)| match connection {
        Connection::Connected => entry(agent.title(), Tick::Switch(true), Action::Disconnect(agent)),
        Connection::Disconnected => entry(agent.title(), Tick::Switch(false), Action::Connect(agent)),
        Connection::Outdated => {
            entry(&format!("{} (out of date)", agent.title()), Tick::Switch(false), Action::Connect(agent))
        }
    };
    let chosen = match agents.iter().filter(|(_, connection)| *connection == Connection::Connected).count() {
        0 => "None connected".to_owned(),
        count => format!("{count} connected"),
    };
    let items = if agents.is_empty() { vec![note("No agent was found")] } else { agents.iter().map(item).collect() };
    submenu("Agents", Some(chosen), items)
}

fn set(key: &str, value: impl Into<Value>) -> Action {
    Action::Set(key.to_owned(), value.into())
}

fn entry(label: &str, tick: Tick, action: Action) -> Item {
    Item::Entry { label: shortened(label, LONGEST_LABEL), tick, action: Some(action) }
}

fn command(label: &str, action: Action) -> Item {
    entry(label, Tick::None, action)
}

fn switch(label: &str, key: &str, is_on: bool) -> Item {
    entry(label, Tick::Switch(is_on), set(key, !is_on))
}

fn choice(label: &str, key: &str, value: impl Into<Value>, is_chosen: bool) -> Item {
    entry(label, Tick::Choice(is_chosen), set(key, value))
}

fn note(label: &str) -> Item {
    Item::Entry { label: shortened(label, LONGEST_LABEL), tick: Tick::None, action: None }
}

fn submenu(label: &str, chosen: Option<String>, items: Vec<Item>) -> Item {
    Item::Submenu { label: label.to_owned(), chosen, items }
}

/// `party_hat` as `Party hat`.
fn titled(name: &str) -> String {
    let spaced = name.replace(['_', '-'], " ");
    let mut letters = spaced.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn shortened(text: &str, most: usize) -> String {
    let text = codogotchi_files::plain_text(text);
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most - 1).collect::<String>().trim_end().to_owned() + "…",
        None => text,
    }
}
