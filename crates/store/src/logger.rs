//! Messages to the terminal and to a log file of bounded size.

use std::fs;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use codogotchi_files::plain_text;
use jiff::Timestamp;
use log::{LevelFilter, Log, Metadata, Record};

use crate::home::Home;
use crate::lock;

/// A file this large becomes `.1`, in place of the one before.
const FILE_LIMIT: u64 = 256 << 10;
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

/// Opens the file for each line, since the folder may have been replaced. A folder that is gone stays gone.
fn append(path: &Path, line: &str) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return Ok(()),
        Ok(metadata) if metadata.len() >= FILE_LIMIT => fs::rename(path, path.with_added_extension("1"))?,
        Err(error) if !path.parent().is_some_and(Path::is_dir) => return Err(error),
        _ => {}
    }
    let mut file = lock::open(path)?;
    file.seek(SeekFrom::End(0))?;
    file.write_all(line.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_stays_bounded_and_keeps_the_newest_lines() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log");
        for number in 0..2000 {
            append(&path, &format!("{number:999}\n")).unwrap();
        }
        let sizes: Vec<_> =
            fs::read_dir(&folder).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).collect();
        assert!(sizes.len() == 2 && sizes.iter().all(|&size| size < FILE_LIMIT + 1000), "{sizes:?}");
        assert!(fs::read_to_string(path).unwrap().ends_with(" 1999\n"));
    }
}
