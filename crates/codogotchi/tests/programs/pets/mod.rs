//! `codogotchi pet` and `render`.

mod accessories;
mod adding;
mod collection;
mod download;
mod fixtures;
mod manual;
mod render;
