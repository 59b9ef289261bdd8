//! Whatever the journal holds, its lines read back as they were written and amount to a history.
#![no_main]

use codogotchi_core::history::History;
use codogotchi_store::journal::parse;
use jiff::Timestamp;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut history = History::default();
    for line in parse(bytes) {
        assert_eq!(parse(&serde_json::to_vec(&line).unwrap()).collect::<Vec<_>>(), std::slice::from_ref(&line));
        history.add(line);
    }
    for event in history.events(|_| Some(Timestamp::UNIX_EPOCH)) {
        assert!(event.step.stage.is_outcome());
        history.lacks(&event.step, Timestamp::MAX);
    }
    for totals in history.totals(Timestamp::MIN..Timestamp::MAX, |_| Some(Timestamp::MAX)) {
        assert!(!totals.working.is_negative() && !totals.waiting.is_negative());
    }
});
