//! Which sessions each panel names, and in what order.

use codogotchi_core::session::Urgency;
use codogotchi_engine::{SessionStatus, Sessions, Snapshot};
use codogotchi_overlay::{Block, Mark, Marks};
use codogotchi_store::sessions::SessionKey;

use super::wording::{self, Scribe, mark};

const MOST_IN_A_BUBBLE: usize = 3;

/// The first `count` sessions: those that need the user with the longest first, and the rest in an order that does
/// not change as they work, so that nothing jumps from under the pointer.
fn leading(sessions: &Sessions, count: usize) -> Vec<&SessionStatus> {
    let mut ranked: Vec<_> =
        sessions.iter().map(|session| ((mark(session), session.view.alert, &session.key), session)).collect();
    if count < ranked.len() {
        ranked.select_nth_unstable_by_key(count, |&(rank, _)| rank);
        ranked.truncate(count);
    }
    ranked.sort_unstable_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, session)| session).collect()
}

fn keys(sessions: &[&SessionStatus]) -> Vec<SessionKey> {
    sessions.iter().map(|session| session.key.clone()).collect()
}

pub fn marks(sessions: &Sessions) -> Option<(Marks, Vec<SessionKey>)> {
    let count = sessions.iter().filter(|session| mark(session) != Mark::Resting).count();
    let first = leading(sessions, count.min(Marks::MOST + 1));
    let marks: Vec<_> = first.iter().copied().map(mark).collect();
    (count > 0).then(|| (Marks::fitting(&marks, count), keys(&first)))
}

/// A session has a bubble for as long as its wait or failure drives the animation; then only its mark remains.
pub fn bubble(sessions: &Sessions, room: usize, scribe: &mut Scribe) -> (Vec<Block>, Vec<SessionKey>) {
    let urgent = sessions.iter().take_while(|session| session.view.urgency >= Urgency::Errored);
    let mut calling: Vec<_> = urgent.filter(|session| mark(session).needs_you()).collect();
    calling.sort_by_key(|session| (mark(session), session.view.alert));
    let left_out = calling.split_off(calling.len().min(room.min(MOST_IN_A_BUBBLE))).len();
    let mut blocks: Vec<_> = calling.iter().map(|session| Block::Entry(scribe.entry(session))).collect();
    blocks.extend((left_out > 0).then(|| Block::Text(format!("and {left_out} more"))));
    (blocks, keys(&calling))
}

/// At most `room` sessions, from the one numbered `first`.
pub fn card(
    snapshot: &Snapshot,
    (first, room): (usize, usize),
    is_presenting: bool,
    scribe: &mut Scribe,
) -> (Vec<Block>, Vec<SessionKey>) {
    let total = snapshot.sessions.len();
    let listed = leading(&snapshot.sessions, first + room).split_off(first.min(total));
    let entries = listed.iter().map(|session| Block::Entry(scribe.entry(session))).collect();
    let paging = format!("{}–{} of {total} · scroll for the rest", first + 1, first + listed.len());
    let lost: Vec<_> = snapshot.lost_links().collect();
    let lost_links =
        if is_presenting { "A link is lost".to_owned() } else { format!("Link lost: {}", lost.join(", ")) };
    let notes = [(listed.len() < total).then_some(paging), (!lost.is_empty()).then_some(lost_links)];
    let sections: [Vec<Block>; 3] = [
        if snapshot.health.enabled { wording::health(&snapshot.health) } else { Vec::new() },
        entries,
        notes.into_iter().flatten().map(Block::Text).collect(),
    ];
    let sections: Vec<_> = sections.into_iter().filter(|section| !section.is_empty()).collect();
    (sections.join(&Block::Rule), keys(&listed))
}
