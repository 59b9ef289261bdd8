//! Reads what one call asks from the end of a transcript, at the moment when that is to be shown.

use std::io::{Read, Seek, SeekFrom};

use codogotchi_agents::records::LineReader;
use codogotchi_core::request::RequestText;

use super::{DEPTHS, Tail, open};

impl Tail {
    pub fn request_text(&self, call_id: &str) -> Option<RequestText> {
        let mut file = open(&self.path).ok()?;
        file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(DEPTHS[1]))).ok()?;
        let mut bytes = Vec::new();
        file.take(DEPTHS[1]).read_to_end(&mut bytes).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.lines().rev().filter(|line| line.contains(call_id));
        lines.find_map(|line| LineReader::new(self.format).request_text(line, call_id))
    }
}
