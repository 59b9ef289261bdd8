//! Any command line gives a host that cannot pass for an option, or none. Any output gives an answer to `link show`.
#![no_main]

use codogotchi_link::{Destination, Shown, SshCall};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let words: Vec<_> = text.split(' ').map(str::to_owned).collect();
    Destination::of_link(&words);
    for call in [SshCall::of_ssh(&words), SshCall::of_mosh_client(&words)].into_iter().flatten() {
        assert!(!call.host.is_empty() && !call.host.starts_with('-'));
    }
    let shown = Shown::read(&text);
    assert_eq!(Shown::read(&shown.line()), shown);
});
