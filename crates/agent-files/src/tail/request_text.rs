//! Reads what one call asks from the end of a transcript, at the moment when that is to be shown.

use codogotchi_agents::records::{LineReader, open_transcript};
use codogotchi_core::request::RequestText;
use codogotchi_files::read_end;

use super::{DEPTHS, Tail};

impl Tail {
    pub fn request_text(&self, call_id: &str) -> Option<RequestText> {
        let bytes = read_end(&mut open_transcript(&self.path).ok()?, DEPTHS[1]).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.lines().rev().filter(|line| line.contains(call_id));
        lines.find_map(|line| LineReader::new(self.format).request_text(line, call_id))
    }
}
