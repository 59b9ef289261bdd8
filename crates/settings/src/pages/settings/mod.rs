//! The pages that the table of settings gives: one row for each setting, with a control for its kind.

mod controls;
mod tables;

use std::collections::HashMap;

use codogotchi_engine::Action;
use codogotchi_pets::sound::SoundLibrary;
use codogotchi_store::config::{Group, Key, Kind, SETTINGS, Setting};
use codogotchi_store::settings_window::Page;
use codogotchi_system::Autostart;
use egui::Ui;

use crate::backend::Backend;
use crate::sidebar::title;
use crate::task::Polled;
use crate::widgets::{self, card, divider, quiet, row, section, switch};
use controls::Draft;
use tables::PetChoices;

/// They are chosen on the Pets page, where they can be seen.
const ON_PETS_PAGE: [Key; 3] = [Key::Pet, Key::Palette, Key::Accessory];

/// Each card begins at its key, and holds the settings of its page up to the next.
const CARDS: [(Key, &str); 14] = [
    (Key::Scale, "The pet"),
    (Key::SoaOrder, "For single pets"),
    (Key::Theme, "This window"),
    (Key::Motion, "The pet"),
    (Key::Visibility, "Out of the way"),
    (Key::PetsPer, "Many pets"),
    (Key::Presenting, "The card and the bubble"),
    (Key::ShellRules, "What is followed"),
    (Key::DoNotDisturb, "Quiet"),
    (Key::SoundEnabled, "Sounds"),
    (Key::NotifyAfter, "Desktop notifications"),
    (Key::AlertAfter, "Your command and your phone"),
    (Key::IdleSlowAfter, "When nothing happens"),
    (Key::HealthEnabled, "Health"),
];

#[derive(Default)]
pub struct SettingPages {
    draft: Option<Draft>,
    /// By table, the name of an entry that is yet to be added.
    new_entries: HashMap<&'static str, String>,
    sound_packs: Polled<Vec<(String, String)>>,
    pets: PetChoices,
    at_login: Polled<bool>,
}

impl SettingPages {
    pub fn show(&mut self, ui: &mut Ui, page: Page, backend: &mut Backend) {
        let is_here = |setting: &&Setting| page_of(setting.group) == page && !ON_PETS_PAGE.contains(&setting.key);
        let settings: Vec<_> = SETTINGS.iter().filter(is_here).collect();
        let card_title = |setting: &Setting| CARDS.iter().find(|(key, _)| *key == setting.key).map(|(_, title)| *title);
        widgets::page(ui, title(page), |ui| {
            if page == Page::Behaviour {
                card(ui, |ui| self.start_at_login(ui, backend));
            }
            for settings in settings.chunk_by(|_, next| card_title(next).is_none()) {
                let title = card_title(settings[0]).unwrap_or_default();
                section(ui, title);
                card(ui, |ui| {
                    for (index, setting) in settings.iter().enumerate() {
                        divider(ui, index);
                        widgets::named(ui, setting.name, |ui| self.setting(ui, setting, title, backend));
                    }
                });
            }
        });
    }

    /// A field is saved when the keyboard leaves it, since half a number or half an address is not meant.
    pub fn save_field_if_left(&mut self, backend: &mut Backend) {
        let context = &backend.context;
        let focused = context.memory(|memory| memory.focused()).filter(|_| context.input(|input| input.focused));
        if self.draft.as_ref().is_some_and(|draft| Some(draft.field) != focused) {
            self.save_field(backend);
        }
    }

    pub fn save_field(&mut self, backend: &mut Backend) {
        if let Some(draft) = self.draft.take() {
            draft.save(backend);
        }
    }

    fn setting(&mut self, ui: &mut Ui, setting: &'static Setting, card_title: &str, backend: &mut Backend) {
        let is_unique = SETTINGS.iter().filter(|other| other.label == setting.label).count() == 1;
        let name = if is_unique { setting.label.to_owned() } else { format!("{card_title}: {}", setting.label) };
        let words = |ui: &mut Ui| described(ui, setting.label, &help_in_words(setting));
        if let Kind::Table { entry, value } = setting.kind {
            row(ui, words, |_| {});
            let new_name = self.new_entries.entry(setting.name).or_default();
            return tables::show(ui, setting, (entry, value), new_name, &mut self.pets, backend);
        }
        row(ui, words, |ui| match setting.key {
            Key::DoNotDisturb => controls::do_not_disturb(ui, &name, backend),
            Key::SoundPack => self.sound_pack(ui, &name, backend),
            _ => controls::for_setting(ui, setting, &name, &mut self.draft, backend),
        });
    }

    fn sound_pack(&mut self, ui: &mut Ui, name: &str, backend: &mut Backend) {
        let library = SoundLibrary::new(backend.home.sounds());
        let read = move || {
            let usable =
                library.list().into_iter().filter_map(|it| Some((it.name, it.pack.ok()?.display_name().to_owned())));
            usable.collect()
        };
        let Some(packs) = self.sound_packs.get(ui.ctx(), backend.revision, read) else { return };
        let value = backend.value(Key::SoundPack);
        // The bundled sounds are first.
        let chosen = packs.iter().position(|(name, _)| value == name.as_str()).unwrap_or(0);
        let labels: Vec<_> = packs.iter().map(|(_, label)| label).collect();
        if let Some(picked) = widgets::list(ui, name, &labels, Some(chosen)) {
            backend.set(Key::SoundPack, (picked > 0).then(|| packs[picked].0.clone()));
        }
    }

    fn start_at_login(&mut self, ui: &mut Ui, backend: &mut Backend) {
        const LABEL: &str = "Start at login";
        let home = backend.home.clone();
        let is_on = self.at_login.get(ui.ctx(), backend.revision, move || Autostart::is_on(&home)) == Some(&true);
        row(
            ui,
            |ui| described(ui, LABEL, "The pet is there whenever you log in"),
            |ui| {
                if switch(ui, LABEL, is_on) {
                    backend.perform(Action::StartAtLogin(!is_on));
                }
            },
        );
    }
}

fn page_of(group: Group) -> Page {
    match group {
        Group::Looks => Page::Looks,
        Group::Behaviour => Page::Behaviour,
        Group::Alerts => Page::Alerts,
        Group::Idleness | Group::Health => Page::Health,
    }
}

fn described(ui: &mut Ui, label: &str, help: &str) {
    ui.label(label);
    quiet(ui, help);
}

/// The manual's text, with labels in place of keys and values, and without its links.
fn help_in_words(setting: &Setting) -> String {
    let choices = if let Kind::Choice(choices) = setting.kind { choices } else { &[] };
    let label = |code: &str| {
        let of_value = choices.iter().find(|(value, _)| *value == code).map(|(_, label)| *label);
        of_value.or_else(|| Some(Key::named(code).ok()?.0.setting().label))
    };
    let text = setting.help.split(". See [").next().unwrap_or_default();
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned(),
        _ => format!("\"{}\"", label(part).unwrap_or(part)),
    };
    text.split('`').enumerate().map(part).collect()
}
