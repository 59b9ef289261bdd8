//! Sessions: the live list and the history. Requests are answered only in the pet's own process.

use codogotchi_core::history::HistoryEvent;
use codogotchi_core::overview::{Ages, CardEntry, HistoryWords, Overview};
use codogotchi_core::session::SessionKey;
use codogotchi_core::text::titled;
use codogotchi_engine::{Action, HistoryReport, Selection};
use codogotchi_files::plain_text;
use codogotchi_overlay::Mark;
use codogotchi_store::config::Key;
use egui::{Label, Ui};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::backend::Backend;
use crate::widgets::{self, card, divider, marked, quiet, row, section};

/// Each list shows this many at first, and as many more at each click.
const STEP: usize = 50;

#[derive(Default)]
pub struct SessionsPage {
    more_sessions: usize,
    more_events: usize,
    is_asking_to_clear: bool,
    /// What the user has asked for in this frame.
    actions: Vec<Action>,
}

impl SessionsPage {
    pub fn show(&mut self, ui: &mut Ui, backend: &mut Backend) {
        let (now, overview) = (Timestamp::now(), backend.state.overview());
        let words = HistoryWords { now, zone: TimeZone::system(), presenting: backend.state.config.presenting };
        widgets::page(ui, "Sessions", |ui| {
            card(ui, |ui| self.live(ui, &overview, now));
            if !backend.history.today.is_empty() {
                section(ui, "Today");
                card(ui, |ui| totals(ui, &backend.history, &words));
            }
            section(ui, "History");
            card(ui, |ui| self.history(ui, &backend.history, backend.config.history, &overview, &words));
        });
        self.actions.drain(..).for_each(|action| backend.perform(action));
    }

    fn live(&mut self, ui: &mut Ui, overview: &Overview, now: Timestamp) {
        let sessions = overview.listed(STEP + self.more_sessions);
        if sessions.is_empty() {
            ui.label("No agent is running.");
            quiet(ui, "A session shows here as soon as a connected agent starts one.");
        }
        let mut ages = Ages::for_card(now);
        for (index, session) in sessions.iter().enumerate() {
            let CardEntry { state, title, host, detail, age } = session.card_entry(&mut ages);
            let title = plain_text(&host.map_or_else(|| title.clone(), |host| format!("{title} @{host}")));
            let selection = || Selection::Key(session.key().clone());
            divider(ui, index);
            widgets::named(ui, (session.key().origin(), session.key().id(), session.key().host()), |ui| {
                row(
                    ui,
                    |ui| two_lines(ui, state.into(), &title, &format!("{detail} · {age}")),
                    |ui| {
                        if session.alert().is_some()
                            && overview.needing_you().iter().any(|it| it.key() == session.key())
                        {
                            self.button(ui, "Mark as seen", &title, Action::Acknowledge(selection()));
                        }
                        self.button(ui, "Dismiss", &title, Action::Dismiss(selection()));
                        self.button(ui, "Go there", &title, Action::Jump(selection()));
                    },
                );
            });
        }
        offer_more(ui, "sessions", overview.sessions().len() - sessions.len(), &mut self.more_sessions);
        if let Some(wait) = ages.changes_in() {
            ui.ctx().request_repaint_after(wait);
        }
    }

    fn history(
        &mut self,
        ui: &mut Ui,
        history: &HistoryReport,
        is_kept: bool,
        overview: &Overview,
        words: &HistoryWords,
    ) {
        let unseen = history.events.iter().filter(|event| !event.is_seen).count();
        let summary = match (history.events.len(), unseen) {
            _ if !is_kept => "The history is off.".to_owned(),
            (0, _) => "No session has finished, failed, asked or vanished yet.".to_owned(),
            (_, 0) => "You have seen all of it.".to_owned(),
            (_, unseen) => format!("{unseen} not yet seen."),
        };
        row(
            ui,
            |ui| _ = quiet(ui, summary),
            |ui| self.history_buttons(ui, is_kept, unseen > 0, history.events.is_empty()),
        );
        let shown = history.events.len().min(STEP + self.more_events);
        for HistoryEvent { step, is_seen } in &history.events[..shown] {
            let [time, outcome, place, agent, _] = words.event_cells(step);
            let title =
                if place == "-" { titled(&outcome) } else { plain_text(&format!("{}: {place}", titled(&outcome))) };
            let detail = format!("{agent} · {time}{}", if *is_seen { "" } else { " · new" });
            divider(ui, 1);
            row(
                ui,
                |ui| two_lines(ui, step.stage.into(), &title, &detail),
                |ui| {
                    if is_live(overview, &step.key) {
                        self.button(ui, "Go there", &title, Action::Jump(Selection::Key(step.key.clone())));
                    }
                },
            );
        }
        offer_more(ui, "outcomes", history.events.len() - shown, &mut self.more_events);
    }

    fn history_buttons(&mut self, ui: &mut Ui, is_kept: bool, has_unseen: bool, is_empty: bool) {
        if !is_kept && ui.button("Keep a history").clicked() {
            self.actions.push(Action::Set(Key::History, true.into()));
        }
        if has_unseen && ui.button("Mark all as seen").clicked() {
            self.actions.push(Action::Acknowledge(Selection::All));
        }
        if !is_empty && ui.button(if self.is_asking_to_clear { "Keep it" } else { "Clear…" }).clicked() {
            self.is_asking_to_clear = !self.is_asking_to_clear;
        }
        if self.is_asking_to_clear && widgets::main_button(ui, "Delete the history").clicked() {
            self.is_asking_to_clear = false;
            self.actions.push(Action::ClearHistory);
        }
    }

    fn button(&mut self, ui: &mut Ui, label: &str, subject: &str, action: Action) {
        if ui.button(label).accessible_name(format!("{label}: {subject}")).clicked() {
            self.actions.push(action);
        }
    }
}

fn totals(ui: &mut Ui, history: &HistoryReport, words: &HistoryWords) {
    for (index, totals) in history.today.iter().take(STEP).enumerate() {
        let [place, worked, waited] = words.totals_cells(totals);
        let place = if place == "-" { "No project".to_owned() } else { plain_text(&place) };
        divider(ui, index);
        row(ui, |ui| _ = ui.label(place), |ui| _ = quiet(ui, format!("{worked} · {waited}")));
    }
}

fn two_lines(ui: &mut Ui, mark: Mark, title: &str, detail: &str) {
    marked(ui, mark, |ui| {
        ui.add(Label::new(title).truncate());
        quiet(ui, detail);
    });
}

fn offer_more(ui: &mut Ui, what: &str, left_out: usize, more: &mut usize) {
    if left_out > 0 && ui.button(format!("Show more {what} ({left_out})")).clicked() {
        *more += STEP;
    }
}

fn is_live(overview: &Overview, key: &SessionKey) -> bool {
    overview.sessions().iter().any(|session| session.key() == key)
}
