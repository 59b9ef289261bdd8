//! Builds the pet's manifest, and the images of its play, its eyes and its accessories.

use std::path::Path;

use codogotchi_core::clip::Playback;
use image::{ImageFormat, Rgba};
use serde_json::{Map, Value, json};

use crate::accessory::{POSES, pose_of};
use crate::live_eyes::LiveEyes;
use crate::pixel_map::PixelMap;
use crate::sheets::{self, SHEET_ZOOM, SHEETS};
use crate::{Anchor, ArtError, Frame, Output, Sources, encode, manifest};

const ZOOM: i32 = SHEET_ZOOM as i32;

type Object = Map<String, Value>;

/// `names` is the part of the manifest that other apps read.
pub fn build(sources: &Sources, names: &Path) -> Result<Vec<Output>, ArtError> {
    let mut outputs = Vec::new();
    let mut save = |name: String, picture: &PixelMap| {
        let bytes = encode(&sources.palette().paint(picture, SHEET_ZOOM), ImageFormat::WebP)?;
        outputs.push((format!("assets/pet/{name}.webp"), bytes));
        Ok::<_, ArtError>(Value::from(format!("{name}.webp")))
    };
    let live_eyes = LiveEyes::new(sources)?;
    let (mut animations, mut rows, mut accessories) = (Object::new(), Object::new(), Object::new());
    for name in sources.play_names() {
        let (strip, entry) = animation(sources, name, &live_eyes)?;
        let image = ("image".to_owned(), save(format!("play/{name}"), &strip)?);
        animations.insert(name.to_owned(), [image].into_iter().chain(entry).collect());
    }
    for &name in SHEETS.into_iter().flat_map(sheets::row_names) {
        let entry = row_options(sources, name, &sheets::cells(sources, name)?, &live_eyes)?;
        rows.insert(name.to_owned(), entry.into());
    }
    for name in sources.accessories() {
        accessories.insert(name.to_owned(), save(format!("wear/{name}"), &sources.accessory(name)?)?);
    }
    let ours = json!({
        "eyes": {"image": save("eyes".to_owned(), &live_eyes.strip())?, "directions": live_eyes.directions()},
        "palettes": palettes(sources),
        "poses": POSES.map(|(name, _)| name),
        "accessories": accessories,
        "animations": animations,
        "rows": rows,
    });
    outputs.push(("assets/pet/pet.json".to_owned(), manifest::write(names, ours)?));
    Ok(outputs)
}

fn animation(sources: &Sources, name: &str, live_eyes: &LiveEyes) -> Result<(PixelMap, Object), ArtError> {
    let (pose, animation) = (sources.pose(name)?, sources.animation(name)?);
    let frames = &animation.frames;
    let decorations = frames[0].decorations.len();
    let mut layers = vec![frames.iter().map(|frame| frame.body.clone()).collect()];
    layers.extend((0..decorations).map(|layer| frames.iter().map(|frame| frame.decorations[layer].clone()).collect()));
    let times: Vec<_> = animation.times.iter().map(|time| time.as_millis() as u64).collect();
    let entry = object_of_present([
        ("frames", Some(json!(frames.len()))),
        ("ms", Some(json!(times))),
        ("play", (animation.playback != Playback::Loop).then(|| json!(animation.playback))),
        ("reaction", pose.reaction.as_deref().map(Value::from)),
        ("body", (pose.room != (0, 0)).then(|| json!([pose.room.0 * ZOOM, pose.room.1 * ZOOM]))),
        ("decorations", (decorations > 0).then(|| json!(decorations))),
    ]);
    Ok((PixelMap::tiled(&layers), entry.into_iter().chain(row_options(sources, name, frames, live_eyes)?).collect()))
}

fn row_options(sources: &Sources, name: &str, frames: &[Frame], live_eyes: &LiveEyes) -> Result<Object, ArtError> {
    let pose = sources.pose(name)?;
    let live: Vec<_> =
        (0..frames.len()).filter(|&frame| pose.has_live_eyes && live_eyes.can_cover(&frames[frame])).collect();
    Ok(object_of_present([
        ("mirror", pose.may_mirror.then_some(json!(true))),
        ("facesLeft", pose.mirrored.then_some(json!(true))),
        ("still", Some(json!(pose.still))),
        ("head", anchor_list(frames, |frame| frame.crown.as_ref())),
        ("eyes", anchor_list(frames, |frame| frame.bridge.as_ref())),
        ("liveEyes", (!live.is_empty()).then(|| json!(live))),
    ]))
}

/// The shortest list that repeats into each frame's anchor, or nothing if no frame has one.
fn anchor_list(frames: &[Frame], anchor_of: fn(&Frame) -> Option<&Anchor>) -> Option<Value> {
    let entry = |frame: &Frame| {
        let Some(&Anchor { at: (x, y), degrees, .. }) = anchor_of(frame) else { return Value::Null };
        let (x, y) = (x * ZOOM + ZOOM / 2, y * ZOOM + ZOOM / 2);
        // The program mirrors what a mirrored pose wears, and the tilt with it.
        match pose_of(if frame.mirrored { -degrees } else { degrees }) {
            pose if pose == POSES[0].0 => json!([x, y]),
            pose => json!([x, y, pose]),
        }
    };
    let entries: Vec<_> = frames.iter().map(entry).collect();
    let period = (1..=entries.len()).find(|&period| entries[period..] == entries[..entries.len() - period])?;
    entries.iter().any(|entry| !entry.is_null()).then(|| json!(entries[..period]))
}

fn palettes(sources: &Sources) -> Object {
    let hex = |Rgba([red, green, blue, _]): Rgba<u8>| format!("#{red:02x}{green:02x}{blue:02x}");
    let variants = sources.palettes()[1..].iter().map(|palette| {
        let changes = palette.changes_from(sources.palette()).map(|(from, to)| (hex(from), Value::from(hex(to))));
        (palette.name().to_owned(), changes.collect())
    });
    variants.collect()
}

fn object_of_present<const N: usize>(entries: [(&str, Option<Value>); N]) -> Object {
    entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}
