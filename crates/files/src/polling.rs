//! The user's choice between the system's events and polling, for all that watches files.

use std::env;

/// `CODOGOTCHI_POLL=1` chooses polling, for network folders that send no events.
pub fn is_polling_chosen() -> bool {
    env::var_os("CODOGOTCHI_POLL").is_some_and(|value| !value.is_empty() && value != "0")
}
