//! How something that was chosen from the menu turned out.

use std::time::Duration;

use codogotchi_overlay::{Block, Card, Mark};

const WIDTH: f32 = 280.0;
const A_GLANCE: Duration = Duration::from_secs(6);
const A_PARAGRAPH: Duration = Duration::from_secs(5);

pub struct Notice {
    pub card: Card,
}

impl Notice {
    pub fn done(title: impl Into<String>, paragraphs: impl IntoIterator<Item = String>) -> Self {
        Self::new(Mark::Done, title.into(), paragraphs)
    }

    /// An error's remedy gets a paragraph of its own, where no long path can crowd it out.
    pub fn failed(title: impl Into<String>, error: &str) -> Self {
        Self::new(Mark::Failed, title.into(), error.split_inclusive("; ").map(str::to_owned))
    }

    fn new(accent: Mark, title: String, paragraphs: impl IntoIterator<Item = String>) -> Self {
        let blocks = [Block::Heading(title)].into_iter().chain(paragraphs.into_iter().map(Block::Text)).collect();
        Self { card: Card { width: WIDTH, blocks, tail: None, accent: Some(accent), pointed: None } }
    }

    pub fn reading_time(&self) -> Duration {
        A_GLANCE + A_PARAGRAPH * self.card.blocks.len() as u32
    }
}
