//! Health as hearts, and the words beside them on the card.

use codogotchi_core::health::{FULL_HALF_HEARTS, Vitals};
use codogotchi_overlay::{Block, Hearts};

pub fn hearts(health: &Vitals) -> Hearts {
    let progress = health.active_minutes as f32 / health.minutes_needed.max(1) as f32;
    Hearts { halves: health.half_hearts, progress: (health.half_hearts < FULL_HALF_HEARTS).then_some(progress) }
}

/// Nothing while health is turned off.
pub fn card_head(health: &Vitals) -> Vec<Block> {
    if !health.enabled {
        return Vec::new();
    }
    let minutes = health.minutes_needed.saturating_sub(health.active_minutes).max(1);
    let words = match health.half_hearts {
        0 => "A ghost".to_owned(),
        _ if health.paused_until.is_some() => "On holiday".to_owned(),
        FULL_HALF_HEARTS.. => "In full health".to_owned(),
        _ => format!("{minutes} active min to the next"),
    };
    let mut blocks = vec![Block::Hearts(hearts(health), words)];
    if health.is_ghost() {
        let time = if minutes == 1 { "One more minute".to_owned() } else { format!("{minutes} more minutes") };
        blocks.push(Block::Text(format!("{time} of work will bring it back.")));
    }
    blocks
}
