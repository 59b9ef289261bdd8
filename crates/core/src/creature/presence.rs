//! Showing and hiding: one effect, forwards and backwards.

use std::time::Duration;

use super::FRAME;
use super::act::Act;
use crate::clip::Playback;
use crate::extras::Art;

/// A pet with no art for this grows from its feet.
const GROWING: Duration = Duration::from_millis(260);

#[derive(Debug, Clone, Copy, Default)]
pub struct Presence {
    is_hidden: bool,
    changed_at: Option<Duration>,
}

pub enum Effect {
    Acting(Act),
    Growing { share: f32, next_change: Duration },
}

impl Presence {
    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    /// An effect that is under way turns back from where it is.
    pub fn set_hidden(&mut self, now: Duration, is_hidden: bool, art: &impl Art) {
        if std::mem::replace(&mut self.is_hidden, is_hidden) != is_hidden {
            let length = Act::entrance(art, Playback::Once, Duration::ZERO).map_or(GROWING, |act| act.ends());
            let left = self.changed_at.map_or(Duration::ZERO, |changed_at| (changed_at + length).saturating_sub(now));
            self.changed_at = Some(now.saturating_sub(left));
        }
    }

    pub fn skip_effect(&mut self) {
        self.changed_at = None;
    }

    pub fn effect(&mut self, now: Duration, art: &impl Art) -> Option<Effect> {
        let (began, playback) = (self.changed_at?, if self.is_hidden { Playback::Reverse } else { Playback::Once });
        let effect = match Act::entrance(art, playback, began) {
            Some(act) => (now < act.ends()).then_some(Effect::Acting(act)),
            None => (now < began + GROWING).then(|| {
                let elapsed = now.saturating_sub(began).div_duration_f32(GROWING);
                let to_go = if self.is_hidden { elapsed } else { 1.0 - elapsed };
                Effect::Growing { share: 1.0 - to_go * to_go, next_change: (now + FRAME).min(began + GROWING) }
            }),
        };
        self.changed_at.take_if(|_| effect.is_none());
        effect
    }
}
