//! The words of "While you were away" and of `history`.

use std::collections::BTreeSet;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::words::{agent_name, length_of_time, short_id};
use super::{Ages, Overview, project_name};
use crate::history::{ProjectTotals, Stage, Step};
use crate::text::shortened;

pub const AWAY_HEADING: &str = "While you were away";

const LONGEST_NAME: usize = 48;

/// An outcome in one line of the card.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MissedRow {
    pub stage: Stage,
    pub title: String,
    pub detail: String,
    pub age: String,
}

impl<'a> Overview<'a> {
    /// `unseen` are outcomes, newest first. Those of sessions that are listed show there already.
    pub fn with_unseen(mut self, unseen: &'a [Step]) -> Self {
        if !unseen.is_empty() {
            let mut unlisted: BTreeSet<_> = unseen.iter().map(|step| &step.key).collect();
            for session in self.sessions.iter().filter(|session| !session.link_lost) {
                unlisted.remove(session.key);
            }
            self.missed = unseen.iter().filter(|step| unlisted.contains(&step.key)).collect();
        }
        self
    }

    /// The outcomes that the user has not seen and that no session shows any longer, newest first.
    pub fn missed(&self) -> &[&'a Step] {
        &self.missed
    }

    /// At most `count`, newest first. If not all fit, what went wrong is kept.
    pub fn missed_rows(&self, count: usize, ages: &mut Ages) -> Vec<MissedRow> {
        let mut steps = self.missed.clone();
        steps.sort_by_key(|step| !matches!(step.stage, Stage::Failed | Stage::Vanished));
        steps.truncate(count);
        steps.sort_by_key(|step| std::cmp::Reverse(step.at));
        let row = |step: &Step| {
            let (agent, outcome) = (agent_name(&step.key), step.stage.name());
            let project = step.project_folder.as_deref().filter(|_| !self.presenting).map(project_name);
            MissedRow {
                stage: step.stage,
                title: project.unwrap_or(agent).to_owned() + &at_host(step.key.host(), self.presenting),
                detail: if project.is_some() { format!("{agent} {outcome}") } else { outcome.to_owned() },
                age: ages.since(step.at),
            }
        };
        steps.into_iter().map(row).collect()
    }

    /// Such as "1 failed, 2 finished".
    pub fn missed_summary(&self) -> Option<String> {
        let part = |stage: Stage| {
            let count = self.missed.iter().filter(|step| step.stage == stage).count();
            (count > 0).then(|| format!("{count} {stage}"))
        };
        let parts: Vec<_> =
            [Stage::Failed, Stage::Vanished, Stage::Asked, Stage::Finished].into_iter().filter_map(part).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

/// Words the tables of `history`.
pub struct HistoryWords {
    pub now: Timestamp,
    pub zone: TimeZone,
    pub presenting: bool,
}

impl HistoryWords {
    /// Its time, outcome, project, agent and id.
    pub fn event_cells(&self, step: &Step) -> [String; 5] {
        let (at, today) = (self.zone.to_datetime(step.at), self.zone.to_datetime(self.now).date());
        [
            at.strftime(if at.date() == today { "%R" } else { "%F %R" }).to_string(),
            step.stage.to_string(),
            self.place(step.project_folder.as_deref(), step.key.host()),
            shortened(agent_name(&step.key), LONGEST_NAME),
            short_id(&step.key),
        ]
    }

    pub fn totals_cells(&self, totals: &ProjectTotals) -> [String; 3] {
        [
            self.place(totals.project_folder.as_deref(), totals.host.as_deref()),
            format!("worked {}", length_of_time(totals.working)),
            format!("waited for you {}", length_of_time(totals.waiting)),
        ]
    }

    fn place(&self, folder: Option<&str>, host: Option<&str>) -> String {
        let project = folder.filter(|_| !self.presenting).map_or("-", project_name);
        shortened(project, LONGEST_NAME) + &at_host(host, self.presenting)
    }
}

fn at_host(host: Option<&str>, presenting: bool) -> String {
    host.filter(|_| !presenting).map(|host| format!("@{}", shortened(host, LONGEST_NAME))).unwrap_or_default()
}
