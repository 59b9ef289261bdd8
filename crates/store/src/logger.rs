//! Messages to the terminal and to a log file of bounded size.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use codogotchi_files::plain_text;
use jiff::Timestamp;
use log::{LevelFilter, Log, Metadata, Record};

use crate::home::Home;
use crate::log_file::append;

const LINE_LIMIT: usize = 2000;

/// Shows our own warnings and everyone's errors. `CODOGOTCHI_LOG=debug`, or another level, shows all up to it.
pub struct Logger {
    file: Option<Mutex<PathBuf>>,
    chosen_level: Option<LevelFilter>,
}

impl Logger {
    /// Logs to standard error, and to the home folder's log if one is given. Only the first call has an effect.
    pub fn install(home: Option<&Home>) {
        let chosen_level = std::env::var("CODOGOTCHI_LOG").ok().and_then(|level| level.parse().ok());
        let logger = Self { file: home.map(|home| Mutex::new(home.log_file())), chosen_level };
        if log::set_boxed_logger(Box::new(logger)).is_ok() {
            log::set_max_level(chosen_level.unwrap_or(LevelFilter::Warn));
        }
    }
}

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        // Libraries log errors that are none to us, such as winit's about an empty clipboard.
        self.chosen_level.is_some() || metadata.target().starts_with("codogotchi")
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let message = plain_text(&format!("{:.LINE_LIMIT$}", record.args().to_string()));
        let _ = writeln!(io::stderr(), "codogotchi: {message}");
        if let Some(Ok(path)) = self.file.as_ref().map(Mutex::lock) {
            let _ = append(&path, &format!("{:.0} {} {message}\n", Timestamp::now(), record.level()));
        }
    }

    fn flush(&self) {}
}
