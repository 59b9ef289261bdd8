//! What the commands share with tests and other programs: the hook's entry points, and commands to advise.

pub mod advice;

pub use codogotchi_hook as hook;
