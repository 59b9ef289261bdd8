//! For each project, how long its sessions worked and waited.

use std::collections::BTreeMap;
use std::ops::Range;

use jiff::{SignedDuration, Timestamp};

use super::{History, Span, Stage};
use crate::session::SessionKey;

/// Sessions that run side by side add up.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ProjectTotals {
    pub project_folder: Option<String>,
    pub host: Option<String>,
    pub working: SignedDuration,
    /// With a request open.
    pub waiting: SignedDuration,
}

impl History {
    /// The busiest first. `lasts_until` says how far a session's last step is known to hold, if it is still there.
    pub fn totals(
        &self,
        period: Range<Timestamp>,
        lasts_until: impl Fn(&SessionKey) -> Option<Timestamp>,
    ) -> Vec<ProjectTotals> {
        let mut projects = BTreeMap::new();
        for Span { step, until } in self.spans.iter().filter(|span| span.step.stage.is_in_turn()) {
            let Some(until) = until.or_else(|| lasts_until(&step.key)) else { continue };
            let length = until.min(period.end).duration_since(step.at.max(period.start));
            if !length.is_positive() {
                continue;
            }
            let (folder, host) = (step.project_folder.as_deref(), step.key.host());
            let totals = projects.entry((host, folder)).or_insert_with(|| ProjectTotals {
                project_folder: folder.map(str::to_owned),
                host: host.map(str::to_owned),
                ..ProjectTotals::default()
            });
            let total = if step.stage == Stage::Asked { &mut totals.waiting } else { &mut totals.working };
            *total = total.saturating_add(length);
        }
        let mut projects: Vec<_> = projects.into_values().collect();
        projects.sort_by_key(|totals| std::cmp::Reverse(totals.working));
        projects
    }
}
