//! A row's frames, and which one shows after a given time.

use std::time::Duration;

/// How long a frame of a Basic, Enhanced or SoA row lasts.
pub const TIER_FRAME_TIME: Duration = Duration::from_micros(187_500);
/// How long a frame of a strip that declares no timing lasts.
pub const STRIP_FRAME_TIME: Duration = Duration::from_millis(400);
/// Keeps a manifest from making the window spin.
const SHORTEST_FRAME: Duration = Duration::from_millis(10);
const LONGEST_FRAME: Duration = Duration::from_secs(3600);

crate::named_enum! {
    #[derive(Default)]
    pub enum Playback as "playback" {
        #[default]
        Loop = "loop",
        /// Forwards, then holds the last frame.
        Once = "once",
        /// Backwards with the durations reversed too, then holds the first frame.
        Reverse = "reverse",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Frame {
    /// An index into the sprites of the atlas that the clip belongs to.
    pub sprite: usize,
    pub duration: Duration,
}

/// One or more frames.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Clip {
    frames: Vec<Frame>,
    /// Playback goes back to this frame after the last one. `None` holds the last one.
    loop_start: Option<usize>,
}

/// What a clip shows at some time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shown {
    pub sprite: usize,
    /// The time until another sprite shows, if one ever does.
    pub changes_in: Option<Duration>,
}

impl Clip {
    /// `None` without frames.
    pub fn new(frames: impl IntoIterator<Item = Frame>, playback: Playback) -> Option<Self> {
        let bounded = |frame: Frame| Frame { duration: frame.duration.clamp(SHORTEST_FRAME, LONGEST_FRAME), ..frame };
        let mut frames: Vec<_> = frames.into_iter().map(bounded).collect();
        if playback == Playback::Reverse {
            frames.reverse();
        }
        (!frames.is_empty()).then(|| Self { frames, loop_start: (playback == Playback::Loop).then_some(0) })
    }

    /// This clip once, and then `next` as it would play alone.
    pub fn then(mut self, next: &Self) -> Self {
        self.loop_start = next.loop_start.map(|start| start + self.frames.len());
        self.frames.extend(&next.frames);
        self
    }

    /// In the order in which they play.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    pub fn loops(&self) -> bool {
        self.loop_start.is_some()
    }

    /// The time that one pass takes.
    pub fn length(&self) -> Duration {
        length(&self.frames)
    }

    pub fn at(&self, elapsed: Duration) -> Shown {
        let (index, left) = self.locate(elapsed);
        let sprite = self.frames[index].sprite;
        let repeated = match self.loop_start {
            Some(start) => &self.frames[start..],
            None => &[],
        };
        let mut wait = left;
        // Frames that repeat a sprite are one hold, which needs no wake-up.
        for frame in self.frames[index + 1..].iter().chain(repeated) {
            if frame.sprite != sprite {
                return Shown { sprite, changes_in: Some(wait) };
            }
            wait += frame.duration;
        }
        Shown { sprite, changes_in: None }
    }

    /// The frame at `elapsed`, and the time that is left of it.
    fn locate(&self, mut elapsed: Duration) -> (usize, Duration) {
        if let Some(start) = self.loop_start {
            let intro = length(&self.frames[..start]);
            if let Some(looping) = elapsed.checked_sub(intro) {
                elapsed = intro + Duration::from_nanos_u128(looping.as_nanos() % (self.length() - intro).as_nanos());
            }
        }
        for (index, frame) in self.frames.iter().enumerate() {
            if elapsed < frame.duration {
                return (index, frame.duration - elapsed);
            }
            elapsed -= frame.duration;
        }
        (self.frames.len() - 1, Duration::ZERO)
    }
}

fn length(frames: &[Frame]) -> Duration {
    frames.iter().map(|frame| frame.duration).sum()
}

/// The frame counts that the Codex format publishes for rows 0 to 8.
pub const CODEX_FRAME_COUNTS: [usize; 9] = [6, 8, 8, 4, 5, 8, 6, 6, 6];

/// The published frame times of a Codex row. With another count it keeps the row's usual time and long last frame.
pub fn codex_frame_times(row: u8, count: usize) -> Vec<Duration> {
    const IDLE_MS: [u64; 6] = [280, 110, 110, 140, 140, 320];
    let (usual, last) = match row {
        0 if count == IDLE_MS.len() => return IDLE_MS.map(Duration::from_millis).to_vec(),
        0 => (140, 320),
        3 | 4 => (140, 280),
        5 => (140, 240),
        6 => (150, 260),
        8 => (150, 280),
        _ => (120, 220),
    };
    (1..=count).map(|number| Duration::from_millis(if number == count { last } else { usual })).collect()
}
