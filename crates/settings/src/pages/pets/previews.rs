//! Loads animated previews for what is in view, and keeps a bounded number of them.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use codogotchi_core::clip::Clip;
use codogotchi_core::geometry::{Sheet, Size, size2};
use codogotchi_pets::{PetError, RowPreview};
use egui::{Align2, ColorImage, Context, FontId, Rect, TextureHandle, TextureOptions, Ui};

use crate::task;
use crate::theme::Colours;
use crate::widgets::paint_texture;

/// Each holds a sheet while it works.
const MOST_WORKERS: usize = 3;
/// Of those that are out of view.
const MOST_BYTES: usize = 24 << 20;

type Loaded = Result<Option<RowPreview>, PetError>;
pub type Load = Box<dyn FnOnce(Size<u32, Sheet>) -> Loaded + Send>;
/// What it shows, and the pixels that it may fill.
type Key = (String, Size<u32, Sheet>);

type Finished = (Key, Loaded);

#[derive(Default)]
struct Queue {
    /// Only what was in view in the last frame, so that scrolling past a pet fetches nothing.
    waiting: VecDeque<(Key, Load)>,
    workers: usize,
    /// Until a frame has taken the result.
    begun: HashSet<Key>,
}

struct Animation {
    clip: Clip,
    still: usize,
    textures: BTreeMap<usize, TextureHandle>,
}

struct Kept {
    animation: Result<Animation, String>,
    last_shown: u64,
}

pub struct Previews {
    kept: HashMap<Key, Kept>,
    wanted: VecDeque<(Key, Load)>,
    queue: Arc<Mutex<Queue>>,
    results: (Sender<Finished>, Receiver<Finished>),
    frame: u64,
    pub is_still: bool,
}

impl Default for Previews {
    fn default() -> Self {
        Self {
            kept: HashMap::new(),
            wanted: VecDeque::new(),
            queue: Arc::default(),
            results: mpsc::channel(),
            frame: 0,
            is_still: false,
        }
    }
}

impl Previews {
    /// Paints a preview, or asks for it. `name` must change with what `load` would give. Returns why there is none.
    pub fn paint(
        &mut self,
        ui: &Ui,
        place: Rect,
        name: String,
        moves: bool,
        load: impl FnOnce() -> Load,
    ) -> Option<&str> {
        let pixels = (place.size() * ui.pixels_per_point()).round();
        let key = (name, size2(pixels.x as u32, pixels.y as u32));
        let colours = Colours::of(ui);
        let Some(kept) = self.kept.get_mut(&key) else {
            self.wanted.push_back((key, load()));
            ui.painter().circle_filled(place.center(), place.width() / 5.0, colours.control.gamma_multiply(0.6));
            return None;
        };
        kept.last_shown = self.frame;
        let animation = match &kept.animation {
            Ok(animation) => animation,
            Err(why) => {
                ui.painter().text(
                    place.center(),
                    Align2::CENTER_CENTER,
                    "No preview",
                    FontId::proportional(11.0),
                    colours.quiet_text,
                );
                return Some(why);
            }
        };
        let mut sprite = animation.still;
        if moves && !self.is_still {
            // A row that plays once starts again, since nobody saw it begin.
            let length = animation.clip.length().as_secs_f64();
            let elapsed = Duration::from_secs_f64(ui.input(|input| input.time).max(0.0) % length);
            let shown = animation.clip.at(elapsed);
            sprite = shown.sprite;
            if animation.textures.len() > 1 {
                ui.ctx()
                    .request_repaint_after(shown.changes_in.unwrap_or(animation.clip.length().saturating_sub(elapsed)));
            }
        }
        if let Some(texture) = animation.textures.get(&sprite) {
            paint_texture(ui, texture.id(), place.center(), texture.resolution_vec2() / ui.pixels_per_point());
        }
        None
    }

    /// Lets those that failed be tried again.
    pub fn forget_failures(&mut self) {
        self.kept.retain(|_, kept| kept.animation.is_ok());
    }

    /// Call it at the end of each frame, whichever page shows.
    pub fn update(&mut self, context: &Context) {
        let Ok(mut queue) = self.queue.lock() else { return };
        for (key, loaded) in self.results.1.try_iter() {
            queue.begun.remove(&key);
            let animation = match loaded {
                Ok(Some(preview)) => Ok(Animation::new(context, preview)),
                Ok(None) => Err("It shows nothing.".to_owned()),
                Err(error) => Err(error.to_string()),
            };
            self.kept.insert(key, Kept { animation, last_shown: self.frame });
            context.request_repaint();
        }
        self.wanted.retain(|(key, _)| !queue.begun.contains(key) && !self.kept.contains_key(key));
        queue.waiting = std::mem::take(&mut self.wanted);
        while queue.workers < MOST_WORKERS.min(queue.waiting.len()) {
            queue.workers += 1;
            let (queue, results, context) = (Arc::clone(&self.queue), self.results.0.clone(), context.clone());
            task::spawn(move || work(&queue, &results, &context));
        }
        drop(queue);
        self.drop_least_recent();
        self.frame += 1;
    }

    fn drop_least_recent(&mut self) {
        let mut out_of_view: Vec<_> = self.kept.iter().filter(|(_, kept)| kept.last_shown < self.frame).collect();
        out_of_view.sort_unstable_by_key(|(_, kept)| std::cmp::Reverse(kept.last_shown));
        let mut bytes = 0;
        let is_within_limit = |(_, kept): &(&Key, &Kept)| {
            bytes +=
                kept.animation.iter().flat_map(|it| it.textures.values()).map(TextureHandle::byte_size).sum::<usize>();
            bytes <= MOST_BYTES
        };
        let dropped: Vec<_> = out_of_view.into_iter().skip_while(is_within_limit).map(|(key, _)| key.clone()).collect();
        dropped.iter().for_each(|key| _ = self.kept.remove(key));
    }
}

fn work(queue: &Mutex<Queue>, results: &Sender<Finished>, context: &Context) {
    let next = || {
        let mut queue = queue.lock().ok()?;
        let next = queue.waiting.pop_front();
        match &next {
            Some((key, _)) => _ = queue.begun.insert(key.clone()),
            None => queue.workers -= 1,
        }
        next
    };
    while let Some((key, load)) = next() {
        let loaded = load(key.1);
        let _ = results.send((key, loaded));
        context.request_repaint();
    }
}

impl Animation {
    fn new(context: &Context, RowPreview { clip, still, pictures, .. }: RowPreview) -> Self {
        let texture = |(sprite, picture): (usize, image::RgbaImage)| {
            let image =
                ColorImage::from_rgba_unmultiplied([picture.width() as usize, picture.height() as usize], &picture);
            (sprite, context.load_texture("preview", image, TextureOptions::LINEAR))
        };
        Self { clip, still, textures: pictures.into_iter().map(texture).collect() }
    }
}
