//! The home folder: its formats, locks and watcher.
