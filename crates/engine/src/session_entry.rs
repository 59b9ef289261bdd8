//! All the evidence about one session of this machine, and the status that it amounts to.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

use codogotchi_agent_files::{FollowedSession, HookedSession};
use codogotchi_core::names::Title;
use codogotchi_core::overview::Remark;
use codogotchi_core::overview::order::UrgencyRank;
use codogotchi_core::session::{BackgroundRules, Evidence, Session, SessionKey, View, is_background};
use codogotchi_core::time::later;
use codogotchi_process::ProcessId;
use codogotchi_store::sessions::SessionFile;
use jiff::{SignedDuration, Timestamp};

use crate::sessions::{Listed, SessionStatus};

/// Our hook and the macOS app's report one event within this of each other.
const SAME_EVENT: SignedDuration = SignedDuration::from_secs(5);

#[derive(Default)]
pub struct Entry {
    /// More than one when the macOS app's hook reports the session too.
    pub files: BTreeMap<PathBuf, SessionFile>,
    /// What the agent's own files say.
    pub followed: Option<FollowedSession>,
    /// The two together as of the last refresh, if there are both.
    pub merged: Option<Session>,
    /// As of the last refresh. It holds until its `next_change`.
    pub view: Option<View>,
    /// How far the session's times lie ahead of ours, because the clock was set back.
    pub clock_lead: SignedDuration,
    pub last_event: Option<Timestamp>,
    /// When the approval was asked for that an observer has seen granted.
    pub approved: Option<Timestamp>,
    /// Those that the table of processes knows it by.
    pub processes: Vec<ProcessId>,
    /// `None` once the session is over.
    pub rank: Option<UrgencyRank>,
}

impl Entry {
    /// Our hook's file, which has more detail, unless the macOS app's is clearly newer.
    pub fn file(&self) -> Option<&SessionFile> {
        let head_start = |file: &SessionFile| if file.is_ours { SAME_EVENT } else { SignedDuration::ZERO };
        self.files.values().max_by_key(|file| later(file.session.updated_at(), head_start(file)))
    }

    /// As of the last refresh.
    pub fn refreshed_session(&self) -> Option<&Session> {
        self.merged.as_ref().or_else(|| Some(&self.file()?.session))
    }

    /// When it must be refreshed, if nothing happens first.
    pub fn due(&self) -> Option<Timestamp> {
        self.view?.next_change
    }

    pub fn hooked(&self) -> Option<HookedSession> {
        let file = self.file().filter(|file| !file.session.is_closed())?;
        Some(HookedSession {
            transcript: file.session.transcript().map(PathBuf::from),
            process: file.process.clone(),
            is_waiting: file.session.is_waiting(),
        })
    }

    /// When its hooks, or else its own files, last had an event.
    pub fn updated_at(&self) -> Option<Timestamp> {
        self.file().map(|file| file.session.updated_at()).or_else(|| self.followed.as_ref()?.evidence.worked_at())
    }

    /// The process that shows it to the user.
    pub fn process(&self) -> Option<&ProcessId> {
        let followed = self.followed.as_ref().filter(|it| it.evidence.closed_at.is_none() || self.files.is_empty());
        followed.and_then(|followed| followed.process.as_ref()).or_else(|| self.file()?.process.as_ref())
    }

    pub fn daemon(&self) -> Option<&ProcessId> {
        self.followed.as_ref()?.daemon.as_ref()
    }

    pub fn title(&self) -> Option<Title> {
        let followed = self.followed.as_ref().and_then(|followed| followed.title.clone());
        followed.or_else(|| Title::given(self.file()?.session.given_name()?))
    }

    /// With when it next changes by itself. Both are by the session's own times.
    pub fn session(&self, now: Timestamp) -> Option<(Cow<'_, Session>, Option<Timestamp>)> {
        let Some(followed) = &self.followed else { return Some((Cow::Borrowed(&self.file()?.session), None)) };
        // Another program's hook knows no more than an activity.
        let has_own_account = followed.evidence.opened_at.is_some() && followed.evidence.closed_at.is_none();
        let hooked = self.file().filter(|file| file.is_ours || !has_own_account).map(|file| &file.session);
        let merged = followed.evidence.merge(hooked, later(now, self.clock_lead))?;
        Some((Cow::Owned(merged.session), merged.next_change))
    }

    /// Works out `merged` and `view` again. `evidence` need not say whether it is approved.
    pub fn refresh(&mut self, key: &SessionKey, evidence: Evidence, now: Timestamp) {
        let session = self.session(now);
        let view =
            session.as_ref().and_then(|(it, merges_anew_at)| self.view_of(it, *merges_anew_at, key, evidence, now));
        let merged = session.filter(|_| self.followed.is_some()).map(|(session, _)| session.into_owned());
        (self.merged, self.view) = (merged, view);
    }

    /// The view that a refresh at this moment would give.
    pub fn view_at(&self, key: &SessionKey, evidence: Evidence, now: Timestamp) -> Option<View> {
        let (session, merges_anew_at) = self.session(now)?;
        self.view_of(&session, merges_anew_at, key, evidence, now)
    }

    fn view_of(
        &self,
        session: &Session,
        merges_anew_at: Option<Timestamp>,
        key: &SessionKey,
        evidence: Evidence,
        now: Timestamp,
    ) -> Option<View> {
        let lead = self.clock_lead;
        let approved = self.approved.is_some() && self.approved == session.sole_approval();
        let view = session.view(key.source(), Evidence { approved, ..evidence }, later(now, lead))?;
        // A file written during an update is slightly ahead of `now` although the clock was not set back. Its times
        // are left alone, so that they read the same to every engine.
        let by_our_clock = |moment| if lead > SAME_EVENT { later(moment, -lead) } else { moment };
        Some(View {
            updated_at: by_our_clock(view.updated_at),
            turn_started_at: view.turn_started_at.map(by_our_clock),
            next_change: view.next_change.into_iter().chain(merges_anew_at).min().map(|at| later(at, -lead)),
            ..view
        })
    }

    pub fn listed(&self, key: &SessionKey, view: View, rules: &BackgroundRules) -> Listed {
        let (file, followed, process) = (self.file(), self.followed.as_ref(), self.process());
        let project_folder =
            file.and_then(|file| file.project_folder.clone()).or_else(|| followed?.project_folder.clone());
        let is_hooked_there = |file: &&SessionFile| file.process.as_ref() == process;
        let terminal = file.filter(is_hooked_there).map(|file| &file.terminal).or(followed.map(|it| &it.terminal));
        let remark = if is_background(key, project_folder.as_deref(), rules) {
            Some(Remark::Background)
        } else {
            followed.filter(|followed| followed.is_terminal_closed).map(|_| Remark::TerminalClosed)
        };
        let status = SessionStatus {
            key: key.clone(),
            project_folder,
            process: process.cloned(),
            terminal: terminal.cloned().unwrap_or_default(),
            view,
            link_lost: false,
        };
        Listed::new(status, remark)
    }
}
