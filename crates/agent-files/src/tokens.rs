//! Counts the tokens that agents have used since the last count, in the transcripts that have changed since then.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use codogotchi_agents::records::{ReplyTokens, open_transcript};
use codogotchi_core::level::{ReadPosition, TokenCount};
use codogotchi_core::session::stable_hash;
use codogotchi_core::time::later;
use codogotchi_specs::spec::FileFormat;
use jiff::{SignedDuration, Timestamp};

use crate::tail::{LONGEST_LINE, modified_at};

/// A line can be written this long after the time that it bears.
const WRITING_DELAY: SignedDuration = SignedDuration::from_mins(1);
/// The position in a transcript that has rested for longer is forgotten. If it goes on, times tell what is new.
const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(6);
/// Down to a subagent's transcript in Claude Code's folder, and to a day's in Codex's.
const DEEPEST_FOLDER: usize = 5;

/// A folder that holds an agent's transcripts, at any depth.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TranscriptFolder {
    pub(crate) format: FileFormat,
    pub(crate) path: PathBuf,
}

/// Returns the tokens that are new, and moves `count`'s positions past them. The first count only notes the time.
pub fn count_tokens(folders: &[TranscriptFolder], count: &mut TokenCount, now: Timestamp) -> u64 {
    // Neither lies ahead, even if the clock was set back.
    let since = *count.since.insert(count.since.map_or(now, |since| since.min(now)));
    let Some(last_count) = count.counted_at.replace(now).map(|at| at.min(now)) else { return 0 };
    let unread_from = later(last_count, -WRITING_DELAY).max(since);
    let (mut tokens, mut positions) = (0_u64, BTreeMap::new());
    for TranscriptFolder { format, path } in folders {
        visit_transcripts(path, DEEPEST_FOLDER, &mut |path, metadata| {
            let name = format!("{:016x}", stable_hash(&path.to_string_lossy()));
            // One that has become shorter was rewritten.
            let known = count.transcripts.get(&name).copied().filter(|known| known.offset <= metadata.len());
            let may_have_news = modified_at(metadata) >= later(last_count, -WRITING_DELAY);
            if known.is_none() && !may_have_news {
                return;
            }
            let mut position = known.unwrap_or_default();
            let not_before = if known.is_some() { since } else { unread_from };
            if position.offset < metadata.len() {
                // What was read before a fault has counted, and the next count goes on from there.
                let _ = read_on(path, *format, &mut position, not_before, &mut tokens);
            }
            if now.duration_since(modified_at(metadata)) < REMEMBERED_FOR {
                positions.insert(name, position);
            }
        });
    }
    count.transcripts = positions;
    tokens
}

/// It follows no link.
fn visit_transcripts(folder: &Path, depth: usize, visit: &mut impl FnMut(&Path, &Metadata)) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
        if kind.is_dir() && depth > 0 {
            visit_transcripts(&path, depth - 1, visit);
        } else if kind.is_file()
            && path.extension().is_some_and(|extension| extension == "jsonl")
            // Windows lists an old size for a file that is open.
            && let Ok(metadata) = path.symlink_metadata()
        {
            visit(&path, &metadata);
        }
    }
}

/// A last line that is not yet whole is left for the next time.
fn read_on(
    path: &Path,
    format: FileFormat,
    position: &mut ReadPosition,
    not_before: Timestamp,
    tokens: &mut u64,
) -> io::Result<()> {
    let mut input = BufReader::with_capacity(64 << 10, open_transcript(path)?);
    input.seek(SeekFrom::Start(position.offset))?;
    let mut line = Vec::new();
    loop {
        line.clear();
        let length = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64;
        if !line.ends_with(b"\n") && length < LONGEST_LINE {
            return Ok(());
        }
        position.offset += length;
        if let Some(reply) = ReplyTokens::read(format, &String::from_utf8_lossy(&line)) {
            let added = position.take(reply.reply, reply.tokens);
            *tokens = tokens.saturating_add(if reply.at >= not_before { added } else { 0 });
        }
    }
}
