//! Keeps the sheets of the latest previews in memory, so that one pet at two sizes costs one request.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::error::PetError;

/// About a screen of tiles.
const MOST_BYTES: usize = 32 << 20;

type Fetched = Result<Vec<u8>, PetError>;

struct Entry {
    selector: String,
    /// Empty while it is being fetched.
    sheet: Arc<OnceLock<Fetched>>,
}

/// Newest first.
#[derive(Default)]
pub struct RecentSheets(Mutex<VecDeque<Entry>>);

impl RecentSheets {
    /// If another thread is fetching the same sheet, it waits for that one.
    pub fn get_or_fetch(&self, selector: &str, fetch: impl FnOnce() -> Fetched) -> Fetched {
        let fetched = self.find_or_add(selector).get_or_init(fetch).clone();
        self.forget_failed_and_oldest();
        fetched
    }

    fn find_or_add(&self, selector: &str) -> Arc<OnceLock<Fetched>> {
        let mut entries = self.entries();
        if let Some(known) = entries.iter().find(|entry| entry.selector == selector) {
            return Arc::clone(&known.sheet);
        }
        let sheet = Arc::default();
        entries.push_front(Entry { selector: selector.to_owned(), sheet: Arc::clone(&sheet) });
        sheet
    }

    fn forget_failed_and_oldest(&self) {
        let mut bytes = 0;
        self.entries().retain(|entry| match entry.sheet.get() {
            None => true,
            Some(Err(_)) => false,
            Some(Ok(sheet)) => {
                bytes += sheet.len();
                bytes <= MOST_BYTES
            }
        });
    }

    fn entries(&self) -> MutexGuard<'_, VecDeque<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn a_sheet_is_fetched_again_only_after_a_failure_or_once_newer_ones_fill_the_room() {
        let sheets = RecentSheets::default();
        let first_byte = |selector, byte| sheets.get_or_fetch(selector, || Ok(vec![byte; MOST_BYTES / 2])).unwrap()[0];
        assert!(sheets.get_or_fetch("cat", || Err(PetError::missing(Path::new("cat")))).is_err());
        assert_eq!([first_byte("cat", 1), first_byte("dog", 2), first_byte("cat", 3)], [1, 2, 1]);
        assert_eq!([first_byte("fox", 4), first_byte("dog", 5), first_byte("cat", 6)], [4, 2, 6]);
    }
}
