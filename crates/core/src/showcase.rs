//! Every state that a pet can show, by name: what `render` draws and `demo` tours.

use std::str::FromStr;
use std::sync::LazyLock;
use std::time::Duration;

use crate::UnknownName;
use crate::activity::Activity;
use crate::animator::Cue;
use crate::gate::Gate;
use crate::rows::Hand;
use crate::situation::{Mood, Situation};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct State {
    pub name: &'static str,
    pub cue: Cue,
}

static STATES: LazyLock<Vec<State>> = LazyLock::new(|| {
    let of_situation = |name, situation| State { name, cue: Cue { situation, ..Cue::default() } };
    let idle = Situation::default();
    let mut states = Vec::new();
    for &activity in Activity::ALL {
        states.push(of_situation(activity.name(), Situation { activity, ..idle }));
    }
    for (name, mood) in [("idle-impatient", Mood::Impatient), ("idle-frustrated", Mood::Frustrated)] {
        states.push(State { name, cue: Cue { mood: Some(mood), ..Cue::default() } });
    }
    for (name, hand) in
        [("hold", Hand::Holding), ("drag-left", Hand::DraggingLeft), ("drag-right", Hand::DraggingRight)]
    {
        states.push(State { name, cue: Cue { hand: Some(hand), ..Cue::default() } });
    }
    states.push(of_situation("ghost", Situation { ghost: true, ..idle }));
    states.push(of_situation("revive", Situation { reviving: true, ..idle }));
    for &gate in Gate::ALL {
        states.push(of_situation(gate.name(), Situation { gate: Some(gate), ..idle }));
    }
    states
});

static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| STATES.iter().map(|state| state.name).collect());

impl State {
    pub fn all() -> &'static [Self] {
        &STATES
    }
}

impl FromStr for State {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let found = STATES.iter().copied().find(|state| state.name == text);
        found.ok_or_else(|| UnknownName { kind: "state", given: text.to_owned(), known: &NAMES })
    }
}

/// One pass through every state.
#[derive(Debug, Clone, Copy)]
pub struct Tour {
    began: Duration,
    step: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TourStop {
    /// Counted from 1.
    pub number: usize,
    pub state: State,
    pub ends: Duration,
}

impl Tour {
    /// Two loops of a tier's row.
    pub const USUAL_STEP: Duration = Duration::from_secs(3);

    pub fn new(now: Duration, step: Duration) -> Self {
        Self { began: now, step: step.max(Duration::from_millis(1)) }
    }

    /// `None` once the tour is over.
    pub fn at(&self, now: Duration) -> Option<TourStop> {
        let index = usize::try_from(now.saturating_sub(self.began).as_nanos() / self.step.as_nanos()).ok()?;
        let state = *STATES.get(index)?;
        Some(TourStop { number: index + 1, state, ends: self.began + self.step * (index as u32 + 1) })
    }
}
