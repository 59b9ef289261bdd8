//! `codogotchi pet`, as a user runs it.

mod adding;
mod collection;
mod download;
mod fixtures;
mod manual;
mod wearing;
