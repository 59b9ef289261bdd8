//! Under whose name macOS shows a notification. It calls no OS function, so it is tested on every system.

use std::path::Path;

/// What macOS answers when an app asks to notify.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    Granted,
    /// The user said no, so no other way is tried.
    Denied,
    /// macOS would not even ask, as can happen to an app that is signed without an identity.
    NotOffered,
}

impl Permission {
    pub fn of_answer(is_granted: bool, has_error: bool) -> Self {
        match (is_granted, has_error) {
            (true, _) => Self::Granted,
            (false, false) => Self::Denied,
            (false, true) => Self::NotOffered,
        }
    }
}

/// Only an app has a name to notify under. Any other program that asks is ended by an exception.
pub fn is_app(bundle: &Path, has_identifier: bool) -> bool {
    has_identifier && bundle.extension().is_some_and(|extension| extension == "app")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bundle_with_an_identifier_is_an_app() {
        assert!(is_app(Path::new("/Applications/Codogotchi Pet.app"), true));
        assert!(!is_app(Path::new("/Applications/Codogotchi Pet.app"), false));
        assert!(!is_app(Path::new("/Users/ann/.local/bin"), true));
    }

    #[test]
    fn a_refusal_by_the_user_differs_from_one_by_the_system() {
        assert_eq!(Permission::of_answer(true, false), Permission::Granted);
        assert_eq!(Permission::of_answer(false, false), Permission::Denied);
        assert_eq!(Permission::of_answer(false, true), Permission::NotOffered);
    }
}
