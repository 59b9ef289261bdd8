//! What a hook sends on the request socket, and the answer on the next line. Any text can be shown and replied to.
#![no_main]

use codogotchi_core::request::Answer;
use codogotchi_files::visible_text;
use codogotchi_request_socket::Submission;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut lines = bytes.split(|&byte| byte == b'\n');
    let Some(Ok(submission)) = lines.next().map(serde_json::from_slice::<Submission>) else { return };
    let text = submission.text.bounded();
    assert_eq!(text.clone().bounded(), text);
    for paragraph in text.in_full() {
        assert!(!visible_text(&paragraph.text).contains(char::is_control));
    }
    match lines.next().map(serde_json::from_slice::<Answer>) {
        Some(Ok(answer)) if !text.accepts(&answer) => {}
        Some(Ok(Answer::Chosen(chosen))) => {
            assert!(text.labels(&chosen).iter().map(Vec::len).eq(chosen.iter().map(Vec::len)))
        }
        Some(Ok(Answer::Allow)) => assert!(!text.is_cut),
        _ => {}
    }
});
