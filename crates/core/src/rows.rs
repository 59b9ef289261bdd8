//! The rows of each tier of sheet, and the rules that choose the row to play.

use crate::activity::Activity;
pub use crate::deprecated::Repertoire;
use crate::gate::{Gate, SoaOrder};
use crate::situation::{Mood, Situation};

crate::named_enum! {
    pub enum Tier as "tier" {
        Codex = "codex",
        Basic = "basic",
        Enhanced = "enhanced",
        Soa = "soa",
        /// The five images of a pi-sprite pet, which stand in for a Codex sheet.
        PiSprite = "pi_sprite",
        /// The animations that a manifest adds, in its own order.
        Extra = "extra",
    }
}

impl Tier {
    /// What each row shows. SoA rows are in the published order.
    pub const fn row_names(self) -> &'static [&'static str] {
        match self {
            Self::Codex => &[
                "idle",
                "running-right",
                "running-left",
                "waving",
                "jumping",
                "failed",
                "waiting",
                "running",
                "review",
                "look-a",
                "look-b",
            ],
            Self::Basic => &[
                "revive",
                "standby",
                "thinking",
                "reading",
                "implementing",
                "testing",
                "errored",
                "waiting_for_input",
                "ghost",
            ],
            Self::Enhanced => &[
                "idle-impatient",
                "idle-frustrated",
                "cramming",
                "editing",
                "git_ops",
                "verifying",
                "searching",
                "web_search",
            ],
            Self::Soa => Gate::NAMES,
            Self::PiSprite => &["idle", "thinking", "working", "success", "error"],
            Self::Extra => &[],
        }
    }

    pub const fn row(self, index: u8) -> Row {
        Row { tier: self, index }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Row {
    pub tier: Tier,
    pub index: u8,
}

crate::named_enum! {
    /// Why a row plays.
    pub enum Rule as "rule" {
        Hand = "hand",
        Gate = "gate",
        Revive = "revive",
        Ghost = "ghost",
        Enhanced = "enhanced",
        Basic = "basic",
        Codex = "codex",
    }
}

/// What the pointer is doing to the pet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hand {
    Holding,
    DraggingLeft,
    DraggingRight,
}

/// The rows that a pet has art for.
pub trait AvailableRows {
    fn has(&self, row: Row) -> bool;
    fn soa_order(&self) -> SoaOrder;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Choice {
    pub rule: Rule,
    pub row: Row,
    /// Drawn pale and translucent: a ghost that has no row of its own.
    pub pale: bool,
}

/// The row for a situation. The first rule that holds, and that the pet has art for, wins.
pub fn choose(situation: &Situation, mood: Mood, hand: Option<Hand>, pet: &impl AvailableRows) -> Choice {
    let if_available = |rule, row| pet.has(row).then_some(Choice { rule, row, pale: false });
    // Without the row asked for, a base sheet's idle row always serves.
    let base_row = |rule, codex: u8, pi_sprite: u8| {
        let idle = if pet.has(Tier::PiSprite.row(0)) { Tier::PiSprite.row(0) } else { Tier::Codex.row(0) };
        if_available(rule, Tier::Codex.row(codex))
            .or_else(|| if_available(rule, Tier::PiSprite.row(pi_sprite)))
            .unwrap_or(Choice { rule, row: idle, pale: false })
    };

    if let Some(hand) = hand {
        let codex = match hand {
            Hand::Holding => 4,
            Hand::DraggingRight => 1,
            Hand::DraggingLeft => 2,
        };
        return Choice { pale: situation.ghost, ..base_row(Rule::Hand, codex, 0) };
    }
    if let Some(gate) = situation.gate
        && let Some(choice) = if_available(Rule::Gate, Tier::Soa.row(pet.soa_order().row(gate)))
    {
        return choice;
    }
    if situation.reviving {
        return if_available(Rule::Revive, Tier::Basic.row(0)).unwrap_or_else(|| base_row(Rule::Revive, 4, 3));
    }

    let (enhanced, basic, codex, pi_sprite) = activity_rows(situation.activity, mood);
    let for_activity = enhanced
        .and_then(|index| if_available(Rule::Enhanced, Tier::Enhanced.row(index)))
        .or_else(|| if_available(Rule::Basic, Tier::Basic.row(basic?)))
        .unwrap_or_else(|| base_row(Rule::Codex, codex, pi_sprite));
    if situation.ghost {
        return if_available(Rule::Ghost, Tier::Basic.row(8)).unwrap_or(Choice {
            rule: Rule::Ghost,
            pale: true,
            ..for_activity
        });
    }
    for_activity
}

/// A table of each activity's row in the Enhanced, Basic, Codex and pi-sprite tiers.
const fn activity_rows(activity: Activity, mood: Mood) -> (Option<u8>, Option<u8>, u8, u8) {
    match activity {
        Activity::Idle => match mood {
            Mood::Calm | Mood::Asleep => (None, None, 0, 0),
            Mood::Impatient => (Some(0), None, 0, 0),
            Mood::Frustrated => (Some(1), None, 0, 0),
        },
        Activity::Standby => (None, Some(1), 3, 3),
        Activity::Thinking => (None, Some(2), 8, 1),
        Activity::Reading => (None, Some(3), 8, 2),
        Activity::Cramming => (Some(2), Some(3), 8, 2),
        Activity::Searching => (Some(6), Some(3), 8, 2),
        Activity::WebSearch => (Some(7), Some(3), 8, 2),
        Activity::Implementing => (None, Some(4), 7, 2),
        Activity::Editing => (Some(3), Some(4), 7, 2),
        Activity::GitOps => (Some(4), Some(4), 7, 2),
        Activity::Testing => (None, Some(5), 7, 2),
        Activity::Verifying => (Some(5), Some(5), 7, 2),
        Activity::Errored => (None, Some(6), 5, 4),
        Activity::WaitingForInput => (None, Some(7), 6, 0),
    }
}
