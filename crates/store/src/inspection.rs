//! Reads every file of the home folder but the settings, to list what is wrong with any.

use codogotchi_core::placement::Places;

use crate::document::{SIZE_LIMIT, StoreError};
use crate::home::{Home, PLACES};
use crate::reading::{self, Reading};
use crate::sessions::{self, SessionFile};
use crate::{acknowledgements, gates, health, journal, links};

pub fn problems_with_files(home: &Home) -> Vec<StoreError> {
    let mut problems = problems_of(health::read_record(home));
    problems.extend(problems_of(links::read_saved(home)));
    problems.extend(problems_of(acknowledgements::read_alerts(home)));
    problems.extend(problems_of(acknowledgements::read_dismissed(home)));
    problems.extend(problems_of(reading::read(&home.join(PLACES), SIZE_LIMIT, reading::fitting::<Places>)));
    problems.extend(journal::Reader::default().read(home).err());
    problems.extend(gates::files(home).iter().filter_map(|path| gates::read(path).err()));
    problems.extend(sessions::files(home).iter().filter_map(|path| SessionFile::read(path).err()));
    problems
}

fn problems_of<T>(read: Result<Option<Reading<T>>, StoreError>) -> Vec<StoreError> {
    match read {
        Ok(reading) => reading.map(|reading| reading.problems).unwrap_or_default(),
        Err(error) => vec![error],
    }
}
