//! A far side's stream says the same in any pieces, and only what is short and plain.
#![no_main]

use std::time::Duration;

use codogotchi_link::stream::{Decoder, MOST_SESSIONS, Message, greeting};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for start in [String::new(), greeting(Duration::from_secs(5))] {
        let stream = [start.as_bytes(), bytes].concat();
        let mut decoder = Decoder::default();
        let pieces: Result<Vec<_>, _> = stream.chunks(bytes.len() % 50 + 1).map(|piece| decoder.feed(piece)).collect();
        let whole = Decoder::default().feed(&stream);
        assert_eq!(pieces.map(|pieces| pieces.concat()), whole);

        for names in decoder.names().values() {
            let texts = [&names.name, &names.repository, &names.branch, &names.worktree, &names.tmux_window];
            assert!(texts.into_iter().flatten().all(|text| text.len() <= 120 && !text.contains(char::is_control)));
        }
        for message in whole.unwrap_or_default() {
            assert_eq!(decoder_after_greeting().feed(message.line().as_bytes()), Ok(vec![message.clone()]));
            let Message::State(state) = message else { continue };
            assert!(state.sessions.len() <= MOST_SESSIONS);
            for session in state.sessions {
                let mut texts = [session.agent, session.id].into_iter().chain(session.project_folder);
                assert!(texts.all(|text| text.len() <= 512 && !text.contains(char::is_control)));
            }
        }
    }
});

fn decoder_after_greeting() -> Decoder {
    let mut decoder = Decoder::default();
    decoder.feed(greeting(Duration::from_secs(5)).as_bytes()).unwrap();
    decoder
}
