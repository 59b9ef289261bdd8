//! The `Art` trait, which gives a pet's clips and what it offers beyond its rows, and `Look`, one frame to draw.

use crate::clip::Clip;
use crate::rows::{AvailableRows, Row};

crate::named_enum! {
    /// An animation of play that has a fixed part in it.
    pub enum Special as "animation" {
        Sleep = "sleep",
        Wake = "wake",
        Dizzy = "dizzy",
        Petted = "petted",
        Airborne = "airborne",
        Landing = "landing",
        /// Forwards for `show`, and backwards for `hide`.
        Appear = "appear",
    }
}

/// An answer to a click.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reaction {
    pub row: Row,
    pub is_rare: bool,
}

/// A pet's rows with their frames. A plain sheet has only clips, and perhaps looks.
pub trait Art: AvailableRows {
    fn clip(&self, row: Row) -> Option<&Clip>;

    /// The sprites that look up and then clockwise. They belong to the sheet of the idle row.
    fn looks(&self) -> Option<[usize; 16]> {
        None
    }

    fn special(&self, _: Special) -> Option<Row> {
        None
    }

    fn reactions(&self) -> Vec<Reaction> {
        Vec::new()
    }

    /// The sprite that stands for the whole row when nothing may move.
    fn still(&self, row: Row) -> Option<usize> {
        self.clip(row).map(|clip| clip.frames()[0].sprite)
    }

    /// Whether the eyes of this sprite are drawn at run time.
    fn has_live_eyes(&self, _: Row, _sprite: usize) -> bool {
        false
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Facing {
    Left,
    #[default]
    Right,
}

/// Eyes that are drawn at run time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Eyes {
    /// One of 16 directions on the screen: 0 is up, then clockwise.
    pub toward: Option<u8>,
    pub closed: bool,
}

/// One frame, with all that changes how it is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Look {
    /// Says which sheet the sprite is in.
    pub row: Row,
    pub sprite: usize,
    /// Only art that allows mirroring heeds this.
    pub facing: Facing,
    pub eyes: Eyes,
}
