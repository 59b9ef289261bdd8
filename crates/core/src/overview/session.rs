//! One session as views see it, and the state that its mark shows.

use std::sync::OnceLock;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::Remark;
use super::label::Tags;
use crate::activity::Activity;
use crate::names::{SessionNames, Title};
use crate::session::{SessionKey, Source, View};
use crate::usage::SessionGauges;

/// A session with every name in it.
#[derive(Debug, Clone, Copy)]
pub struct SessionFacts<'a> {
    pub key: &'a SessionKey,
    pub project_folder: Option<&'a str>,
    pub names: &'a SessionNames,
    pub view: &'a View,
    pub link_lost: bool,
    pub remark: Option<Remark>,
}

impl<'a> SessionFacts<'a> {
    /// One of which no more is known.
    pub fn new(key: &'a SessionKey, project_folder: Option<&'a str>, view: &'a View) -> Self {
        Self { key, project_folder, names: SessionNames::NONE, view, link_lost: false, remark: None }
    }
}

/// A session with only the names that may be shown.
#[derive(Debug, Clone, Copy)]
pub struct ShownSession<'a> {
    pub(super) key: &'a SessionKey,
    pub(super) project_folder: Option<&'a str>,
    pub(super) host: Option<&'a str>,
    pub(super) names: &'a SessionNames,
    /// In place of that among the names, so that it can be left out.
    pub(super) title: Option<&'a Title>,
    /// Known even where the names are hidden.
    pub(super) started: Option<u64>,
    /// Of all sessions. Its own are looked up only if its label is wanted.
    pub(super) tags: &'a OnceLock<Tags>,
    pub(super) hides_generated_title: bool,
    pub(super) view: &'a View,
    pub(super) link_lost: bool,
    pub(super) remark: Option<Remark>,
    /// With the zone in which to give their times.
    pub(super) gauges: Option<(&'a SessionGauges, Option<&'a TimeZone>)>,
}

/// The most urgent first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SessionState {
    /// Blocked, acknowledged or not.
    Waiting,
    Failed,
    Done,
    LinkLost,
    Working,
    Quiet,
    /// Idle, or its outcome was acknowledged. It has no mark above the pet.
    Resting,
}

impl SessionState {
    pub fn of(view: &View, link_lost: bool) -> Self {
        match view.activity {
            _ if link_lost => Self::LinkLost,
            _ if view.is_blocked() => Self::Waiting,
            Activity::Errored if view.needs_you => Self::Failed,
            _ if view.needs_you => Self::Done,
            _ if view.quiet => Self::Quiet,
            // A failed tool does not end the turn.
            Activity::Errored if view.alert.is_none() => Self::Working,
            activity if activity.is_busy() => Self::Working,
            _ => Self::Resting,
        }
    }
}

impl<'a> ShownSession<'a> {
    /// For acting on the session. It holds the host's name, so it is not for showing.
    pub fn key(&self) -> &'a SessionKey {
        self.key
    }

    pub fn state(&self) -> SessionState {
        if self.remark.is_some() { SessionState::Resting } else { SessionState::of(self.view, self.link_lost) }
    }

    /// When it began to wait, failed or finished.
    pub fn alert(&self) -> Option<Timestamp> {
        self.view.alert
    }

    /// Who it is, to begin a sentence with.
    pub(super) fn subject(&self) -> &'static str {
        match self.key.source() {
            Source::Agent(agent) => agent.title(),
            Source::Command | Source::Script => "A script",
        }
    }
}

/// The last part of a project's folder, whichever OS wrote it.
pub fn project_name(folder: &str) -> &str {
    folder.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(folder)
}
