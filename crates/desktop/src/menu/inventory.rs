//! What the menu shows that takes files to find out.

use std::collections::HashMap;

use codogotchi_agents::{Connection, Setup};
use codogotchi_core::agent::Agent;
use codogotchi_pets::{Library, Listed, Pet};
use codogotchi_store::Home;

use crate::autostart::{AtLogin, Autostart};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Inventory {
    /// By name. The pet that is worn is among them, installed or not.
    pub pets: Vec<PetEntry>,
    pub worn: PetEntry,
    pub palettes: Vec<String>,
    pub accessories: Vec<String>,
    /// Those that are on this machine, or have hooks of ours.
    pub agents: Vec<(Agent, Connection)>,
    pub at_login: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PetEntry {
    /// An id, or the folder of a pet that is not installed.
    pub selector: String,
    pub name: String,
    pub is_broken: bool,
}

impl Inventory {
    /// Reads every pet's manifest, so it does not belong on the window's thread.
    pub fn take(home: &Home, worn_selector: &str) -> Self {
        let library = Library::new(home.pets());
        let (listed, pet) = (library.list(), library.open(worn_selector).unwrap_or_else(|_| Pet::bundled()));
        let mut pets = entries(&listed);
        let is_worn = |listed: &Listed| listed.pet.as_ref().is_some_and(|other| other.folder() == pet.folder());
        let worn = listed.iter().position(is_worn).map(|index| pets[index].clone()).unwrap_or_else(|| {
            let stranger = PetEntry { selector: worn_selector.into(), name: pet.name().into(), is_broken: false };
            pets.push(stranger.clone());
            stranger
        });
        pets.sort_by_cached_key(|pet| pet.name.to_lowercase());
        Self {
            pets,
            worn,
            palettes: pet.palettes(),
            accessories: pet.accessories(),
            agents: agents(home),
            at_login: Autostart::locate(home).and_then(|entry| entry.state()).is_ok_and(|state| state == AtLogin::On),
        }
    }
}

/// Pets that share a name are told apart by their ids.
fn entries(listed: &[Listed]) -> Vec<PetEntry> {
    fn name(listed: &Listed) -> &str {
        listed.pet.as_ref().map_or(&listed.id, Pet::name)
    }
    let mut bearers = HashMap::<_, usize>::new();
    listed.iter().for_each(|listed| *bearers.entry(name(listed)).or_default() += 1);
    let entry = |listed: &Listed| PetEntry {
        selector: listed.id.clone(),
        name: if bearers[name(listed)] > 1 { format!("{} ({})", name(listed), listed.id) } else { name(listed).into() },
        is_broken: listed.problem.is_some(),
    };
    listed.iter().map(entry).collect()
}

fn agents(home: &Home) -> Vec<(Agent, Connection)> {
    let Ok(setup) = Setup::new(home.path(), &home.hook_binary()) else { return Vec::new() };
    let state = |&agent: &Agent| {
        // Trying to connect it says why its file cannot be read.
        let connection = setup.connection(agent).unwrap_or(Connection::Disconnected);
        // VS Code's file is Copilot CLI's, so hooks in it are no sign of VS Code.
        let has_hooks = connection != Connection::Disconnected && agent != Agent::VsCode;
        (has_hooks || setup.is_present(agent)).then_some((agent, connection))
    };
    Agent::ALL.iter().filter_map(state).collect()
}
