//! One installed pet: its states, palette, accessory and edges.

use std::sync::Arc;

use codogotchi_core::rows::{Row, Tier};
use codogotchi_core::text::titled;
use codogotchi_engine::Action;
use codogotchi_pets::{Alpha, Atlas, Origin, Pet, PetError, SpriteLayers};
use codogotchi_store::config::{Key, Kind};
use egui::{Rect, Ui, vec2};
use serde_json::Value;

use super::installed::InstalledPet;
use super::previews::{Load, Previews};
use super::{Shared, tile};
use crate::backend::Backend;
use crate::task::Task;
use crate::widgets::{TileGrid, heading, list, quiet, row, section};

type Layers = Arc<SpriteLayers<Atlas>>;

#[derive(Default)]
pub struct Detail {
    /// The pet, with its palette and accessory, that is loaded or being loaded.
    look: String,
    loading: Task<Result<Layers, PetError>>,
    layers: Option<Result<Layers, PetError>>,
    row: Option<Row>,
}

impl Detail {
    pub fn show(&mut self, ui: &mut Ui, installed: &InstalledPet, shared: &mut Shared) {
        self.load(installed, shared.backend);
        let layers = self.layers.iter().flatten().next().cloned();
        let rows = layers.iter().flat_map(|layers| layers.rows()).map(|(row, _)| row);
        let rows: Vec<_> = rows.filter(|row| row.tier != Tier::Extra).collect();
        let shown = rows.iter().position(|&row| Some(row) == self.row).unwrap_or(0);
        let place = tile::large_preview(ui);
        if let (Some(layers), Some(&row)) = (&layers, rows.get(shown)) {
            self.paint(ui, place, layers, row, true, shared.previews);
        }

        heading(ui, installed.name());
        let pet = installed.listed.pet.as_ref();
        let credits = pet.map(|pet| super::credits(pet.maker(), pet.licence())).unwrap_or_default();
        let load_error = self.layers.iter().find_map(|layers| layers.as_ref().err());
        let problems = installed.listed.problem.iter().chain(load_error).chain(&installed.listed.warnings);
        for text in pet.and_then(Pet::description).map(str::to_owned).into_iter().chain(credits) {
            quiet(ui, text);
        }
        problems.take(3).for_each(|problem| _ = quiet(ui, problem.to_string()));
        ui.horizontal(|ui| buttons(ui, installed, shared));
        if let Some(pet) = pet.filter(|_| installed.listed.problem.is_none()) {
            ui.add_space(2.0);
            variants(ui, Key::Palette, "Usual", &pet.palettes(), shared.backend);
            variants(ui, Key::Accessory, "None", &pet.accessories(), shared.backend);
            edges(ui, pet.id(), shared.backend);
        }

        let (Some(layers), Some(&shown_row)) = (layers, rows.get(shown)) else { return };
        section(ui, &format!("States: {}", state_name(shown_row).to_lowercase()));
        let grid = TileGrid {
            name: "States",
            count: rows.len(),
            least_size: vec2(56.0, 62.0),
            gap: 6.0,
            selected: Some(shown),
        };
        let outcome = grid.show(
            ui,
            |index| state_name(rows[index]),
            |ui, index, place| {
                let place = Rect::from_center_size(place.center(), vec2(48.0, 52.0));
                self.paint(ui, place, &layers, rows[index], index == shown, shared.previews);
            },
        );
        self.row = outcome.selected.map(|index| rows[index]).or(self.row);
    }

    fn paint(&self, ui: &Ui, place: Rect, layers: &Layers, row: Row, moves: bool, previews: &mut Previews) {
        let load = || -> Load {
            let layers = Arc::clone(layers);
            Box::new(move |room| Ok(layers.preview(row, room)))
        };
        previews.paint(ui, place, format!("{} {row:?}", self.look), moves, load);
    }

    /// One load at a time, since a held arrow key passes many pets and each may fill tens of megabytes.
    fn load(&mut self, installed: &InstalledPet, backend: &Backend) {
        let accessory = backend.config.accessory.clone();
        let look = format!("{} {:?} {accessory:?}", installed.version, installed.palette(&backend.config));
        self.layers = self.loading.take().or(self.layers.take()).filter(|_| look == self.look);
        if look != self.look && !self.loading.is_running() {
            self.look = look;
            let Some(pet) = installed.pet_in_colours(&backend.config) else { return };
            self.loading.start(&backend.context, move || {
                let (mut layers, _) = pet.load_layers()?;
                if let Some(Ok(atlas)) = accessory.and_then(|name| pet.load_accessory(&name, Alpha::Straight)) {
                    layers.add(atlas);
                }
                Ok(Arc::new(layers))
            });
        }
    }
}

fn state_name(row: Row) -> String {
    titled(row.tier.row_names().get(usize::from(row.index)).unwrap_or(&""))
}

fn buttons(ui: &mut Ui, installed: &InstalledPet, shared: &mut Shared) {
    if installed.listed.problem.is_none() {
        super::use_button(ui, installed, shared.backend);
    }
    if installed.origin() == Some(Origin::Ours) && ui.button("Remove").clicked() {
        shared.changes.remove(&installed.listed.id, installed.name(), installed.is_in_use);
    }
}

/// A pet that lacks what the settings name has its usual look, so that is what shows as chosen.
fn variants(ui: &mut Ui, key: Key, usual: &str, names: &[String], backend: &mut Backend) {
    if names.is_empty() {
        return;
    }
    let (label, value) = (key.setting().label, backend.value(key));
    let labels: Vec<_> = [usual.to_owned()].into_iter().chain(names.iter().map(|name| titled(name))).collect();
    let chosen = names.iter().position(|name| value == name.as_str()).map_or(0, |index| index + 1);
    row(
        ui,
        |ui| _ = ui.label(label),
        |ui| {
            if let Some(picked) = list(ui, label, &labels, Some(chosen)) {
                backend.set(key, picked.checked_sub(1).map(|index| names[index].clone()));
            }
        },
    );
}

fn edges(ui: &mut Ui, pet_id: &str, backend: &mut Backend) {
    let setting = Key::Filter.setting();
    let Kind::Choice(choices) = setting.kind else { return };
    let own = backend.config.pet_filters.get(pet_id).map(|filter| filter.name());
    let labels: Vec<_> = ["As for all pets"].into_iter().chain(choices.iter().map(|(_, label)| *label)).collect();
    let chosen = choices.iter().position(|(value, _)| Some(*value) == own).map_or(0, |index| index + 1);
    row(
        ui,
        |ui| _ = ui.label(setting.label),
        |ui| {
            if let Some(picked) = list(ui, setting.label, &labels, Some(chosen)) {
                let value = picked.checked_sub(1).map_or(Value::Null, |index| choices[index].0.into());
                backend.perform(Action::SetEntry(Key::PetFilter, pet_id.to_owned(), value));
            }
        },
    );
}
