//! Chooses an alert's sound from the user's pack, and plays it.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, PoisonError};

use codogotchi_core::alert::{AlertKind, SoundSettings};
use codogotchi_pets::PetError;
use codogotchi_pets::sound::{Audio, SoundLibrary, SoundPack};
use codogotchi_store::Home;

use crate::AlertError;

/// The file that played last. It is locked while a sound plays, so that two never overlap.
static LAST_PLAYED: Mutex<String> = Mutex::new(String::new());

/// Blocks until it is over. If the pack is broken that is an error, but the bundled sound has played in its place.
pub fn play(home: &Home, settings: &SoundSettings, kind: AlertKind) -> Result<(), AlertError> {
    let mut last = LAST_PLAYED.lock().unwrap_or_else(PoisonError::into_inner);
    let pack = SoundLibrary::new(home.sounds()).open(settings.pack.as_deref());
    let (audio, outcome) = match pack.and_then(|pack| choose(&pack, kind, &mut last)) {
        Ok(audio) => (audio, Ok(())),
        Err(error) => (choose(&SoundPack::bundled(), kind, &mut last)?, Err(error.into())),
    };
    if let Some(audio) = audio {
        let audio = audio.at_volume(settings.volume);
        codogotchi_system::play_wav(&audio.to_wav(), audio.length())?;
    }
    outcome
}

/// Any of the sounds that load, and the last one only if no other does. `None` if the pack has none for this kind.
fn choose(pack: &SoundPack, kind: AlertKind, last: &mut String) -> Result<Option<Audio>, PetError> {
    let (mut files, random) = (pack.files(kind), RandomState::new());
    files.sort_by_key(|file| (file == last, random.hash_one(file)));
    let mut first_error = None;
    for file in files {
        match pack.load(file) {
            Ok(audio) => {
                file.clone_into(last);
                return Ok(Some(audio));
            }
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    first_error.map_or(Ok(None), Err)
}
