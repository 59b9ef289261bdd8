//! `codogotchi pet` and `render`.

mod accessories;
mod adding;
mod collection;
mod download;
mod fixtures;
mod ids;
mod manual;
#[cfg(unix)]
mod remedies;
mod render;
mod single_files;
