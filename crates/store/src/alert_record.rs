//! `notified.json`: the steps that have been taken for recent alerts, by whichever process took them.

use codogotchi_core::alert::AlertRecord;

use crate::document::StoreError;
use crate::home::{ALERT_RECORD, Home};
use crate::lock;

/// Adds what the file says to `record`, lets `change` take steps, and saves them before another process can look.
///
/// If saving fails, `record` still has them, so at least this process repeats none.
pub fn update(home: &Home, record: &mut AlertRecord, change: impl FnOnce(&mut AlertRecord)) -> Result<(), StoreError> {
    let _lock = lock::acquire(home, "alerts", &home.join(ALERT_RECORD));
    let saved: AlertRecord = home.load(ALERT_RECORD).unwrap_or_default();
    record.merge(saved.clone());
    change(record);
    if *record == saved { Ok(()) } else { home.save(ALERT_RECORD, record) }
}
