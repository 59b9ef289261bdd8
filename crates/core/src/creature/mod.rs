//! The whole pet: its work, the hand on it, and its play. Play never hides work: only an idle pet plays.
//!
//! Times are monotonic, counted from any fixed moment.

mod act;
mod body;
mod flight;
mod gaze;
mod presence;

use std::time::Duration;

use self::act::{Act, IDLE, Reactions};
pub use self::body::Body;
use self::body::Release;
use self::gaze::Gaze;
pub use self::gaze::next_glance;
use self::presence::{Effect, Presence};
use crate::animator::{Animator, Cue, Pose};
#[allow(deprecated)]
pub use crate::deprecated::{Manners, Stance};
use crate::extras::{Art, Eyes, Facing, Look, Special};
use crate::geometry::{Desktop, Point};
use crate::gesture::Swings;
use crate::rows::{Hand, Row, Tier};
use crate::situation::{IdleRules, Mood, Situation};

/// Between two pictures of a movement.
const FRAME: Duration = Duration::from_micros(16_667);
/// Uneven, as a real animal's are. Each ends with a blink.
const BLINK_GAPS_MS: [u64; 4] = [3900, 5200, 380, 4400];
const BLINK_MS: u64 = 120;

/// The settings that bear on behaviour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BehaviourSettings {
    pub idle: IdleRules,
    pub reduced_motion: bool,
    pub gaze: bool,
    pub throws: bool,
}

/// What to draw.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FrameState {
    /// `None` while hidden, or if the pet has no art for the row.
    pub look: Option<Look>,
    pub pale: bool,
    /// Its share of its full size, below 1 while it appears or leaves.
    pub grown: f32,
    pub is_visible: bool,
    pub mood: Mood,
    /// Whether a pointer moving anywhere could change the look.
    pub watches_pointer: bool,
    /// Always later than the time asked about.
    pub next_change: Option<Duration>,
}

/// Something done to the pet since the last frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Touch {
    Clicked,
    Woken,
    Petted,
    Shaken,
    Landed,
}

#[derive(Debug, Clone)]
pub struct Creature {
    pub body: Body,
    animator: Animator,
    reactions: Reactions,
    presence: Presence,
    gaze: Gaze,
    strokes: Swings,
    facing: Facing,
    mood: Mood,
    mood_when_pressed: Mood,
    touch: Option<Touch>,
    act: Option<Act>,

    thrown_at: Duration,
    asleep_since: Option<Duration>,
    wants_hiding: bool,
}

impl Creature {
    pub fn new(body: Body, seed: u64) -> Self {
        Self {
            body,
            animator: Animator::default(),
            reactions: Reactions::new(seed),
            presence: Presence::default(),
            gaze: Gaze::default(),
            strokes: Swings::of_a_stroke(),
            facing: Facing::default(),
            mood: Mood::Calm,
            mood_when_pressed: Mood::Calm,
            touch: None,
            act: None,
            thrown_at: Duration::ZERO,
            asleep_since: None,
            wants_hiding: false,
        }
    }

    pub fn set_hidden(&mut self, is_hidden: bool) {
        self.wants_hiding = is_hidden;
        self.body.let_go();
        if !is_hidden && self.mood == Mood::Asleep {
            self.animator.calm();
        }
    }

    pub fn is_hidden(&self) -> bool {
        self.wants_hiding
    }

    /// Play in progress belongs to the old art.
    pub fn change_art(&mut self) {
        self.act = None;
        self.animator.calm();
    }

    pub fn press(&mut self, pointer: Point<f64, Desktop>) {
        self.body.press(pointer);
        self.mood_when_pressed = std::mem::take(&mut self.mood);
        self.animator.calm();
    }

    pub fn release(&mut self, now: Duration, pointer: Point<f64, Desktop>, manners: &BehaviourSettings) {
        self.touch = match self.body.release(now, pointer, manners.throws && !manners.reduced_motion) {
            Some(Release::Click) => Some(match self.mood_when_pressed {
                Mood::Asleep => Touch::Woken,
                Mood::Frustrated => Touch::Petted,
                Mood::Calm | Mood::Impatient => Touch::Clicked,
            }),
            Some(Release::Shaken) => Some(Touch::Shaken),
            Some(Release::Thrown) => return self.thrown_at = now,
            Some(Release::PutDown) | None => None,
        };
    }

    /// The pointer moved over the pet, or anywhere while it holds the pet.
    pub fn touch(&mut self, now: Duration, pointer: Point<f64, Desktop>) {
        let Some(place) = self.body.place() else { return };
        if self.body.hand().is_some() {
            return self.body.drag(now, pointer);
        }
        self.see(now, pointer);
        if self.mood != Mood::Asleep && self.strokes.add(now, pointer, place.monitor.units_per_logical) {
            self.strokes = Swings::of_a_stroke();
            self.animator.calm();
            self.touch = self.touch.or(self.act.is_none().then_some(Touch::Petted));
        }
    }

    /// The pointer moved, anywhere on the desktop.
    pub fn see(&mut self, now: Duration, pointer: Point<f64, Desktop>) {
        if let Some(place) = self.body.place() {
            self.gaze.follow(now, pointer, place);
        }
    }

    pub fn advance(&mut self, now: Duration, cue: &Cue, manners: &BehaviourSettings, art: &impl Art) -> FrameState {
        self.presence.set_hidden(now, self.wants_hiding, art);
        if self.body.fly(now, manners.throws && !manners.reduced_motion && !self.wants_hiding) {
            self.touch = Some(Touch::Landed);
        }
        let cue = Cue { hand: self.body.hand().or(cue.hand), ..*cue };
        let pose = self.animator.advance(now, &cue, &manners.idle, art);
        self.mood = pose.mood;
        self.asleep_since = (pose.mood == Mood::Asleep).then(|| self.asleep_since.unwrap_or(now));
        self.turn(self.body.hand());

        let is_idle = cue.situation == Situation::default() && cue.hand.is_none();
        let may_play = is_idle && !manners.reduced_motion;
        let touch = self.touch.take();
        if !may_play {
            (self.act, self.gaze) = (None, Gaze::default());
            self.presence.skip_effect();
        } else if let Some(touch) = touch {
            self.act = self.answer(touch, now, art);
        }

        let mut stance = self.plain_stance(&pose, is_idle, manners, art);
        if may_play {
            self.play(&mut stance, now, manners, art);
        }
        let is_awake_and_moving = !manners.reduced_motion && pose.mood != Mood::Asleep;
        if let Some(look) =
            stance.look.as_mut().filter(|look| is_awake_and_moving && art.has_live_eyes(look.row, look.sprite))
        {
            let (closed, until) = blink(now);
            look.eyes.closed = closed;
            stance.next_change = earliest([stance.next_change, Some(until)]);
        }
        stance.next_change = earliest([stance.next_change, self.body.flight().map(|_| now + FRAME)]);
        if stance.is_visible {
            stance
        } else {
            FrameState { look: None, watches_pointer: false, next_change: None, ..stance }
        }
    }

    fn turn(&mut self, hand: Option<Hand>) {
        self.facing = match (hand, self.body.flight().map(flight::Flight::is_going_left)) {
            (Some(Hand::DraggingLeft), _) | (_, Some(true)) => Facing::Left,
            (Some(Hand::DraggingRight), _) | (_, Some(false)) => Facing::Right,
            _ => self.facing,
        };
    }

    fn answer(&mut self, touch: Touch, now: Duration, art: &impl Art) -> Option<Act> {
        let special = match touch {
            Touch::Clicked => return self.reactions.deal(art, now),
            Touch::Woken => Special::Wake,
            Touch::Petted => Special::Petted,
            Touch::Shaken => Special::Dizzy,
            Touch::Landed => Special::Landing,
        };
        Act::special(art, special, now)
    }

    /// The row that the contract asks for, with no play.
    fn plain_stance(&self, pose: &Pose, is_idle: bool, manners: &BehaviourSettings, art: &impl Art) -> FrameState {
        let is_asleep = pose.mood == Mood::Asleep;
        let row = art.special(Special::Sleep).filter(|_| is_asleep).unwrap_or(pose.choice.row);
        let (sprite, next_change) = match is_asleep || manners.reduced_motion {
            true => (art.still(row), pose.next_row_change),
            false => (pose.sprite, pose.next_change),
        };
        let look = sprite.map(|sprite| self.look(row, sprite));
        FrameState {
            look: look.map(|look| if is_idle { look } else { Look { facing: Facing::Right, ..look } }),
            pale: pose.choice.pale,
            grown: 1.0,
            is_visible: !self.presence.is_hidden(),
            mood: pose.mood,
            watches_pointer: false,
            next_change,
        }
    }

    fn play(&mut self, stance: &mut FrameState, now: Duration, manners: &BehaviourSettings, art: &impl Art) {
        self.act.take_if(|act| act.at(now).is_none());
        let act = match (self.presence.effect(now, art), self.body.flight(), self.asleep_since) {
            (Some(Effect::Growing { share, next_change }), ..) => {
                let next_change = earliest([stance.next_change, Some(next_change)]);
                return *stance = FrameState { grown: share, is_visible: true, next_change, ..*stance };
            }
            (Some(Effect::Acting(act)), ..) => {
                stance.is_visible = true;
                Some(act)
            }
            (_, Some(flight), _) => Act::airborne(art, flight.is_going_left(), self.thrown_at),
            (.., Some(since)) => Act::special(art, Special::Sleep, since),
            _ => self.act.clone(),
        };
        let gaze = self.gaze.at(now).filter(|_| manners.gaze && self.asleep_since.is_none());
        if let Some((act, (sprite, next_change))) = act.and_then(|act| act.at(now).map(|shown| (act, shown))) {
            (stance.look, stance.next_change) = (Some(self.look(act.row, sprite)), next_change);
        } else if let Some(looks) = art.looks().filter(|_| stance.look.is_some_and(|look| look.row == IDLE)) {
            stance.watches_pointer = true;
            if let Some((direction, until)) = gaze {
                // The look cells are drawn for the screen's directions.
                self.facing = Facing::Right;
                (stance.look, stance.next_change) = (Some(self.look(IDLE, looks[usize::from(direction)])), Some(until));
            }
        }
        if let Some(look) = stance.look.as_mut().filter(|look| art.has_live_eyes(look.row, look.sprite)) {
            look.eyes.toward = gaze.map(|(direction, _)| direction);
            stance.watches_pointer = true;
            stance.next_change = earliest([stance.next_change, gaze.map(|(_, until)| until)]);
        }
        stance.watches_pointer &= manners.gaze && self.asleep_since.is_none();
    }

    /// Other rows may hold writing, or already face a way of their own.
    fn look(&self, row: Row, sprite: usize) -> Look {
        let facing = if row == IDLE || row.tier == Tier::Extra { self.facing } else { Facing::Right };
        Look { row, sprite, facing, eyes: Eyes::default() }
    }
}

/// Whether the eyes are shut, and until when that holds.
fn blink(now: Duration) -> (bool, Duration) {
    let milliseconds = now.as_millis() as u64;
    let mut gap_ends = milliseconds - milliseconds % BLINK_GAPS_MS.iter().sum::<u64>();
    for gap in BLINK_GAPS_MS {
        gap_ends += gap;
        if milliseconds < gap_ends {
            break;
        }
    }
    let closed = milliseconds + BLINK_MS >= gap_ends;
    (closed, Duration::from_millis(if closed { gap_ends } else { gap_ends - BLINK_MS }))
}

pub fn earliest<const N: usize>(deadlines: [Option<Duration>; N]) -> Option<Duration> {
    deadlines.into_iter().flatten().min()
}
