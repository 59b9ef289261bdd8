//! What a panel shows beyond its own fields, which a release has fixed: gauges, the level, and missed outcomes.

use codogotchi_core::overview::{GaugeText, LimitRow};

use crate::gauge::LIMIT_ROW_HEIGHT;
use crate::{Block, LevelRing, Missed};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Additions {
    /// For each of a card's entries, how full its context is.
    pub contexts: Vec<Option<GaugeText>>,
    /// Beside the hearts.
    pub level: Option<LevelRing>,
    /// Each with the number of the card's block that it comes before.
    sections: Vec<(usize, Section)>,
}

/// A part of a card that is no [`Block`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Section {
    Limits(Vec<LimitRow>),
    /// A click on it is a [`crate::HitTarget::Dismiss`] with the number after that of the last entry.
    Missed(Missed),
}

#[derive(Debug, Clone, PartialEq)]
pub enum CardPart {
    Block(Block),
    Section(Section),
}

impl Section {
    /// In logical pixels.
    pub fn height(&self) -> f32 {
        match self {
            Self::Limits(rows) => LIMIT_ROW_HEIGHT * rows.len() as f32 + 4.0,
            Self::Missed(missed) => missed.height(),
        }
    }
}

impl Additions {
    /// Keeps the sections with their places, and returns the blocks for the card.
    pub fn take_sections(&mut self, parts: Vec<CardPart>) -> Vec<Block> {
        let mut blocks = Vec::new();
        for part in parts {
            match part {
                CardPart::Block(block) => blocks.push(block),
                CardPart::Section(section) => self.sections.push((blocks.len(), section)),
            }
        }
        blocks
    }

    /// From the top, each with the number of the block that it comes before.
    pub fn sections(&self) -> &[(usize, Section)] {
        &self.sections
    }
}
