//! Plays the chosen row: which of its frames shows now, and when that next changes.
//!
//! Times are monotonic, counted from any fixed moment.

use std::time::Duration;

use crate::activity::Activity;
use crate::extras::Art;
use crate::rows::{Choice, Hand, Rule, choose};
use crate::situation::{IdleRules, Mood, Situation};

/// Fast tools would flicker if one busy row could replace another at once.
const SHORTEST_BUSY_ROW: Duration = Duration::from_millis(400);

/// The input of the animator.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cue {
    pub situation: Situation,
    pub hand: Option<Hand>,
    /// Shows a mood without waiting for it.
    pub mood: Option<Mood>,
}

/// The output of the animator: a frame of a row, before any play.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pose {
    pub choice: Choice,
    /// `None` if the pet has no art at all for the row.
    pub sprite: Option<usize>,
    pub mood: Mood,
    /// Always later than the time asked about. `None` if only a new cue can change the pose.
    pub next_change: Option<Duration>,
    /// As `next_change`, for whoever shows a still of the row.
    pub next_row_change: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum RowKind {
    Busy,
    Idle,
    Other,
}

#[derive(Debug, Clone, Copy)]
struct Playing {
    choice: Choice,
    kind: RowKind,
    since: Duration,
}

#[derive(Debug, Clone, Default)]
pub struct Animator {
    playing: Option<Playing>,
    idle_since: Option<Duration>,
}

impl Animator {
    pub fn advance(&mut self, now: Duration, cue: &Cue, rules: &IdleRules, art: &impl Art) -> Pose {
        let (mood, mood_changes) = self.mood(now, &cue.situation, rules);
        let mood = cue.mood.unwrap_or(mood);
        let choice = choose(&cue.situation, mood, cue.hand, art);
        let wanted = Playing { choice, kind: row_kind(choice, cue.situation.activity), since: now };
        let (playing, held_until) = self.next_row(wanted, art);
        self.playing = Some(playing);

        let slowdown = Slowdown::of(playing.kind, rules);
        let clip_time = slowdown.clip_time(now.saturating_sub(playing.since));
        let shown = art.clip(playing.choice.row).map(|clip| clip.at(clip_time));
        let frame_changes = shown.and_then(|shown| shown.changes_in).map(|wait| slowdown.real_time(clip_time + wait));
        let frame_changes = frame_changes.map(|elapsed| playing.since.saturating_add(elapsed));
        Pose {
            choice: playing.choice,
            sprite: shown.map(|shown| shown.sprite),
            mood,
            next_change: [frame_changes, held_until, mood_changes].into_iter().flatten().min(),
            next_row_change: [held_until, mood_changes].into_iter().flatten().min(),
        }
    }

    /// Idleness counts from the next frame again.
    pub fn calm(&mut self) {
        self.idle_since = None;
        self.playing.take_if(|playing| playing.kind == RowKind::Idle);
    }

    /// The mood, and when it next changes.
    fn mood(&mut self, now: Duration, situation: &Situation, rules: &IdleRules) -> (Mood, Option<Duration>) {
        if *situation != Situation::default() {
            self.idle_since = None;
            return (Mood::Calm, None);
        }
        let since = *self.idle_since.get_or_insert(now);
        let idle_for = now.saturating_sub(since);
        (rules.mood(idle_for), rules.next_mood_at(idle_for).map(|after| since.saturating_add(after)))
    }

    /// The row to play, and until when it keeps the wanted one waiting.
    fn next_row(&self, wanted: Playing, art: &impl Art) -> (Playing, Option<Duration>) {
        let Some(playing) = self.playing.filter(|playing| art.has(playing.choice.row)) else { return (wanted, None) };
        if playing.kind != wanted.kind {
            return (wanted, None);
        }
        if playing.choice.row == wanted.choice.row {
            return (Playing { since: playing.since, ..wanted }, None);
        }
        let free_at = playing.since + SHORTEST_BUSY_ROW;
        let must_wait =
            wanted.kind == RowKind::Busy && wanted.choice.pale == playing.choice.pale && wanted.since < free_at;
        if must_wait { (playing, Some(free_at)) } else { (wanted, None) }
    }
}

fn row_kind(choice: Choice, activity: Activity) -> RowKind {
    match choice.rule {
        Rule::Hand | Rule::Gate | Rule::Revive => RowKind::Other,
        _ if activity == Activity::Idle => RowKind::Idle,
        Rule::Ghost if !choice.pale => RowKind::Other,
        _ if activity.is_busy() => RowKind::Busy,
        _ => RowKind::Other,
    }
}

/// Maps the time since a row began to the time within its clip, with no jump where it slows.
struct Slowdown {
    slow_after: Duration,
    factor: u32,
}

impl Slowdown {
    fn of(kind: RowKind, rules: &IdleRules) -> Self {
        let slow_after = match rules.slow_after {
            Some(after) if kind == RowKind::Idle => after,
            _ => Duration::MAX,
        };
        Self { slow_after, factor: rules.slowdown.max(1) }
    }

    fn clip_time(&self, elapsed: Duration) -> Duration {
        elapsed.min(self.slow_after) + elapsed.saturating_sub(self.slow_after) / self.factor
    }

    fn real_time(&self, clip_time: Duration) -> Duration {
        let slowed = clip_time.saturating_sub(self.slow_after).saturating_mul(self.factor);
        clip_time.min(self.slow_after).saturating_add(slowed)
    }
}
