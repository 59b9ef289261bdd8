//! Each line is a line of an agent's own file, or of a recording of one, and is read in every format.
#![no_main]

use codogotchi_agents::records::{Header, LineReader, RegistryEntry, ReplyTokens, codex_title};
use codogotchi_core::agent::Agent;
use codogotchi_core::session::{Evidence, FileEvidence, Session, Source};
use jiff::Timestamp;
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let unwrap = |line: &str| match serde_json::from_str::<Value>(line) {
        Ok(recorded) if recorded.get("record").is_some() => recorded["record"].to_string(),
        _ => line.to_owned(),
    };
    let lines: Vec<_> = String::from_utf8_lossy(bytes).lines().map(unwrap).collect();
    for &agent in Agent::ALL {
        let Some(format) = agent.spec().session_files else { continue };
        let (source, mut now) = (Source::Agent(agent), Timestamp::UNIX_EPOCH);
        let (mut reader, mut files, hooked) = (LineReader::new(format), FileEvidence::default(), Session::new(now));
        files.opened_at = Some(now);
        for text in &lines {
            Header::read(format, text);
            ReplyTokens::read(format, text);
            codex_title(text, "0");
            if let Ok(entry) = RegistryEntry::read(text, now) {
                files.status = entry.status;
            }
            let Some(line) = reader.read(text, &[]) else { continue };
            now = line.at.unwrap_or(now);
            for record in &line.records {
                files.transcript.add(source, record, now);
            }
            for hooked in [None, Some(&hooked)] {
                let merged = files.merge(hooked, now).expect("a running session");
                let view = merged.session.view(source, Evidence::default(), now);
                let changes = merged.next_change.into_iter().chain(view.and_then(|view| view.next_change));
                assert!(changes.min().is_none_or(|next| next > now));
            }
        }
    }
});
