//! Decodes WAV, MP3 and Ogg Vorbis, so that a stranger's file never reaches the system's player.

use std::io::Cursor;
use std::ops::RangeInclusive;
use std::panic;
use std::path::Path;
use std::time::Duration;

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

use super::vorbis;
use crate::error::{Fault, PetError};
use crate::image_file::file_type;
use crate::limits::SOUND_SECONDS;

const RATES: RangeInclusive<u32> = 4_000..=192_000;

/// A sound in memory.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Audio {
    rate: u32,
    channels: u16,
    /// Interleaved.
    samples: Vec<i16>,
}

/// Why a file of a known format cannot be played.
pub(super) type Problem = String;

impl Audio {
    pub fn mono(rate: u32, samples: Vec<i16>) -> Self {
        Self { rate, channels: 1, samples }
    }

    /// Its bytes decide what it is, not its name. One that is too long is cut.
    pub fn decode(file: &Path, bytes: &[u8]) -> Result<Self, PetError> {
        let decode = match bytes {
            [b'R', b'I', b'F', b'F', ..] => decode_wav,
            [b'O', b'g', b'g', b'S', ..] => vorbis::decode,
            [b'I', b'D', b'3', ..] | [0xFF, 0xE0..=0xFF, ..] => decode_mp3,
            _ => return Err(file_type::wrong_type(file, bytes, "a WAV, MP3 or Ogg Vorbis sound")),
        };
        let decoded = panic::catch_unwind(|| decode(bytes)).unwrap_or_else(|_| Err("it is damaged".to_owned()));
        let problem = match decoded {
            Ok(audio) if audio.samples.is_empty() => "it holds no sound".to_owned(),
            Ok(audio) => return Ok(audio),
            Err(problem) => problem,
        };
        let remedy = "download it again, or save it as a 16-bit WAV";
        Err(PetError::new(Fault::Damaged, file, format!("it cannot be decoded ({problem})"), remedy))
    }

    pub fn samples(&self) -> &[i16] {
        &self.samples
    }

    pub fn length(&self) -> Duration {
        Duration::from_secs(self.samples.len() as u64) / (self.rate * u32::from(self.channels)).max(1)
    }

    /// Loudness follows the square, so that half on the scale sounds about half as loud.
    pub fn at_volume(mut self, percent: u8) -> Self {
        let gain = (f32::from(percent.min(100)) / 100.0).powi(2);
        for sample in &mut self.samples {
            *sample = (f32::from(*sample) * gain).round() as i16;
        }
        self
    }

    /// As a 16-bit WAV file, which every system's player takes.
    pub fn to_wav(&self) -> Vec<u8> {
        let Self { rate: sample_rate, channels, .. } = *self;
        let spec = WavSpec { channels, sample_rate, bits_per_sample: 16, sample_format: SampleFormat::Int };
        let mut bytes = Cursor::new(Vec::new());
        // Writing whole frames to memory cannot fail.
        let _ = WavWriter::new(&mut bytes, spec).and_then(|mut writer| {
            self.samples.iter().try_for_each(|&sample| writer.write_sample(sample))?;
            writer.finalize()
        });
        bytes.into_inner()
    }

    pub(super) fn empty(rate: u32, channels: u16) -> Result<Self, Problem> {
        if !RATES.contains(&rate) {
            return Err(format!("its rate of {rate} Hz is outside {} to {}", RATES.start(), RATES.end()));
        }
        if !(1..=2).contains(&channels) {
            return Err(format!("it has {channels} channels, and only mono and stereo are played"));
        }
        Ok(Self { rate, channels, samples: Vec::new() })
    }

    /// Returns whether there is room for more.
    pub(super) fn append(&mut self, samples: impl IntoIterator<Item = i16>) -> bool {
        let channels = usize::from(self.channels);
        let most = SOUND_SECONDS * self.rate as usize * channels;
        self.samples.extend(samples.into_iter().take(most - self.samples.len()));
        self.samples.truncate(self.samples.len() / channels * channels);
        self.samples.len() < most
    }
}

/// One that is cut off plays as far as it goes.
fn decode_wav(bytes: &[u8]) -> Result<Audio, Problem> {
    let reader = WavReader::new(bytes).map_err(|error| error.to_string())?;
    let WavSpec { channels, sample_rate, bits_per_sample, sample_format } = reader.spec();
    let mut audio = Audio::empty(sample_rate, channels)?;
    let from_float = |sample: f32| (sample * f32::from(i16::MAX)) as i16;
    let from_whole = |sample: i32| ((i64::from(sample) << 16) >> bits_per_sample.min(32)) as i16;
    match sample_format {
        SampleFormat::Float => audio.append(reader.into_samples().map_while(Result::ok).map(from_float)),
        SampleFormat::Int => audio.append(reader.into_samples().map_while(Result::ok).map(from_whole)),
    };
    Ok(audio)
}

fn decode_mp3(bytes: &[u8]) -> Result<Audio, Problem> {
    let mut reader = nanomp3::SliceReader::<i16>::new(bytes);
    let channels = reader.channels().ok_or("it has no MP3 frame")?;
    let mut audio = Audio::empty(reader.sample_rate(), channels.num().into())?;
    while let Ok(Some(frame)) = reader.read_frame()
        && audio.append(frame.iter().copied())
    {}
    Ok(audio)
}
