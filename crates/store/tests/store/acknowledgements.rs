//! Acknowledgements and dismissals last as long as their sessions, and little longer.

use codogotchi_core::remote::{RemoteSession, lost_view};
use codogotchi_store::acknowledgements::{self, Acknowledgements};
use codogotchi_store::links::{self, Connection, Mirror, Mirrored};
use codogotchi_store::sessions::SessionKey;
use jiff::Timestamp;

use crate::{new_home, put};

const THEN: Timestamp = Timestamp::UNIX_EPOCH;

fn entries(keys: impl IntoIterator<Item = SessionKey>) -> Acknowledgements {
    keys.into_iter().map(|key| (key, THEN)).collect()
}

#[test]
fn only_the_entries_of_sessions_that_are_gone_are_forgotten() {
    let (_parent, home) = new_home();
    let mut existing: Vec<_> = (0..1100).map(|id| SessionKey::new("manual", &id.to_string())).collect();
    for key in &existing {
        put(&home, &format!("state.d/{}.json", key.id()), r#"{"activity_state": "standby", "updated_at": 0}"#);
    }
    let session = RemoteSession::new("codex", "far", None, &lost_view(THEN));
    let sessions = vec![Mirrored { session, far_alert: None, far_updated_at: THEN }];
    links::set(&home, "box", Some(&["true".to_owned()])).unwrap();
    links::write_mirror(&home, "box", &Mirror { connection: Connection::Connecting, sessions, gate: None }).unwrap();
    let followed = SessionKey::new("claude_code", "with-no-file");
    existing.extend([SessionKey::new("codex", "far").on("box"), followed.clone()]);

    let gone = |round: u32| (0..1000).map(move |id| SessionKey::new("gone", &format!("{round}-{id}")));
    let others = || vec![followed.clone()];
    for added in [entries(existing.clone()), entries(gone(1)), entries(gone(2)), entries(gone(3).take(1))] {
        acknowledgements::add_among(&home, &added, &others).unwrap();
        acknowledgements::add_dismissals_among(&home, &added, &others).unwrap();
    }
    for kept in [acknowledgements::read(&home), acknowledgements::read_dismissals(&home)] {
        let kept = kept.unwrap().unwrap();
        assert!(existing.iter().all(|key| kept.contains_key(key)));
        assert_eq!(kept.len(), existing.len() + 512 + 1);
    }
}
