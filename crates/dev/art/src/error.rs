//! Why the art cannot be built.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum ArtError {
    #[error("{}:{line}: {problem}", file.display())]
    Source { file: PathBuf, line: usize, problem: String },
    #[error("in the pose {pose:?}, the slots above {slot:?} hang on one another; put one of them on another slot")]
    Circular { pose: String, slot: String },
    #[error(transparent)]
    Pet(#[from] codogotchi_pets::PetError),
    #[error("{}: {cause}", path.display())]
    Json { path: PathBuf, cause: serde_json::Error },
    #[error("no {kind} is named {name:?}; add it under assets/art or correct the name")]
    Unknown { kind: &'static str, name: String },
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: std::io::Error },
    #[error("cannot encode a picture: {0}")]
    Encode(#[from] image::ImageError),
    #[error("cannot encode the animation: {0}")]
    Gif(#[from] gif::EncodingError),
}

impl ArtError {
    pub(crate) fn unknown(kind: &'static str, name: &str) -> Self {
        Self::Unknown { kind, name: name.to_owned() }
    }

    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        |cause| Self::Io { path: path.into(), cause }
    }
}
