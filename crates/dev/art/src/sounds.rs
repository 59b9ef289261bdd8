//! Synthesises the sounds of alerts from the notes in `sounds.txt`.

use std::f64::consts::TAU;
use std::path::Path;

use codogotchi_pets::sound::Audio;

use crate::source_format::{self, Line, Section};
use crate::{ArtError, Output};

const RATE: u32 = 24_000;
/// Of full scale. Every sound peaks here.
const PEAK: f64 = 0.7;
/// In seconds. A sound card that was asleep swallows the start.
const LEAD_IN: f64 = 0.06;
/// In seconds. A sharper start would click.
const ATTACK: f64 = 0.005;
/// In seconds.
const BEND_TIME: f64 = 0.14;
/// How many times a note's loudness falls by a factor of e while it rings.
const DECAY: f64 = 4.5;
/// Each one's multiple of the pitch, its strength, and how much faster than the pitch it dies away.
const OVERTONES: [(f64, f64, f64); 3] = [(2.0, 0.35, 1.6), (3.0, 0.12, 2.4), (4.0, 0.22, 4.0)];

/// Times are in seconds, and pitches in hertz.
struct Note {
    start: f64,
    pitch: f64,
    length: f64,
    loudness: f64,
    bends_to: f64,
}

pub fn build(file: &Path) -> Result<Vec<Output>, ArtError> {
    let output = |section: &Section| Ok((format!("assets/sounds/{}.wav", section.name), synthesise(section)?.to_wav()));
    source_format::read_file(file)?.iter().map(output).collect()
}

fn synthesise(section: &Section) -> Result<Audio, ArtError> {
    let brightness = section.options.iter().find_map(|option| percent(option.strip_prefix("brightness=")?));
    let brightness = brightness.ok_or_else(|| section.heading.error("add brightness=N, from 0 to 100"))?;
    let mut mix = Vec::<f64>::new();
    for line in &section.lines {
        let note = Note::parse(line)?;
        let (first, wave) = (((LEAD_IN + note.start) * f64::from(RATE)).round() as usize, note.wave(brightness));
        mix.resize(mix.len().max(first + wave.len()), 0.0);
        mix[first..].iter_mut().zip(wave).for_each(|(sum, sample)| *sum += sample);
    }
    let loudest = mix.iter().fold(0.0, |loudest, sample| sample.abs().max(loudest));
    if loudest == 0.0 {
        return Err(section.heading.error("this sound is silent; put a note under it"));
    }
    let gain = PEAK * f64::from(i16::MAX) / loudest;
    Ok(Audio::mono(RATE, mix.iter().map(|sample| (sample * gain).round() as i16).collect()))
}

impl Note {
    fn parse(line: &Line) -> Result<Self, ArtError> {
        let seconds = |word: &str| word.parse::<u16>().ok().map(|milliseconds| f64::from(milliseconds) / 1000.0);
        let note = || {
            let words: Vec<_> = line.text.split_whitespace().collect();
            let (&[start, pitch, length, loudness], bend @ ([] | [_])) = words.split_first_chunk()? else {
                return None;
            };
            Some(Self {
                start: seconds(start)?,
                pitch: hertz(pitch)?,
                length: seconds(length)?,
                loudness: percent(loudness)?,
                bends_to: hertz(bend.first().unwrap_or(&pitch))?,
            })
        };
        note().ok_or_else(|| line.error("write a note as START PITCH LENGTH LOUDNESS [BEND], such as 0 F#5 400 80"))
    }

    fn wave(&self, brightness: f64) -> Vec<f64> {
        let mut phase = 0.0;
        let sample = |index: u32| {
            let time = f64::from(index) / f64::from(RATE);
            let (bend, age) = ((time / BEND_TIME).min(1.0), time / self.length);
            let eased_bend = bend * bend * (3.0 - 2.0 * bend);
            phase += TAU * self.pitch * (self.bends_to / self.pitch).powf(eased_bend) / f64::from(RATE);
            let partial = |(multiple, strength, speed): (f64, f64, f64)| {
                strength * (phase * multiple).sin() * (-DECAY * speed * age).exp()
            };
            let tone = partial((1.0, 1.0, 1.0)) + brightness * OVERTONES.map(partial).iter().sum::<f64>();
            // It starts from silence and ends in it.
            self.loudness * tone * (time / ATTACK).min(1.0) * (1.0 - age.powi(4))
        };
        (0..(self.length * f64::from(RATE)).round() as u32).map(sample).collect()
    }
}

fn percent(word: &str) -> Option<f64> {
    word.parse::<u8>().ok().filter(|&number| number <= 100).map(|number| f64::from(number) / 100.0)
}

/// From a name such as `F#5`, where `A4` is 440.
fn hertz(name: &str) -> Option<f64> {
    const SEMITONES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
    let (letter, octave) = name.split_at_checked(name.len().checked_sub(1)?)?;
    let semitone = SEMITONES.iter().position(|known| *known == letter)? as f64;
    Some(440.0 * (octave.parse::<f64>().ok()? - 4.0 + (semitone - 9.0) / 12.0).exp2())
}
