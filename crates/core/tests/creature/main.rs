//! The whole pet against a set clock: gaze, throws, reactions, sleep, and that play never hides work.

mod any_sequence;
mod hand;
mod play;
mod rig;
