//! The texts that have come, paired with the requests that the engine knows to be open.

use std::collections::BTreeMap;
use std::sync::Arc;

use codogotchi_core::request::{Answer, Request, RequestId, RequestText};
use codogotchi_core::session::{OpenRequest, SessionKey};
use codogotchi_core::time::later;
use codogotchi_request_socket::{CallHint, Submission};
use jiff::{SignedDuration, Timestamp};

/// A text and the event of its request come within this of each other.
const SAME_REQUEST: SignedDuration = SignedDuration::from_secs(3);
const MOST_ENTRIES: usize = 256;

/// Takes the answer to whoever waits for it. With `None` they are to stop waiting.
pub type Reply = Box<dyn FnOnce(Option<Answer>) + Send>;

/// What the settings allow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Permissions {
    pub shows_text: bool,
    pub answers: bool,
    pub is_presenting: bool,
}

#[derive(Default)]
pub struct Table {
    permissions: Permissions,
    /// Of each blocked session.
    open: BTreeMap<SessionKey, Vec<OpenRequest>>,
    /// The oldest first.
    entries: Vec<Entry>,
    last_id: u64,
}

struct Entry {
    id: RequestId,
    session: SessionKey,
    call: CallHint,
    text: Arc<RequestText>,
    reply: Option<Reply>,
    place_in_queue: Option<(u64, u32)>,
}

impl Drop for Entry {
    fn drop(&mut self) {
        if let Some(reply) = self.reply.take() {
            reply(None);
        }
    }
}

impl Entry {
    /// Whether it could be this request's. One that can be answered brings its own text, so it need not be sure.
    fn may_be_of(&self, request: &OpenRequest) -> bool {
        let has_input = self.call.fingerprint.and_then(|fingerprint| request.is_about(fingerprint));
        if self.reply.is_some() {
            return has_input != Some(false);
        }
        match (&self.call.id, &request.call_id) {
            (Some(ours), Some(theirs)) => ours == theirs && self.call.asked_at >= later(request.since, -SAME_REQUEST),
            _ => has_input != Some(false) && self.distance_to(request) <= SAME_REQUEST,
        }
    }

    fn distance_to(&self, request: &OpenRequest) -> SignedDuration {
        self.call.asked_at.duration_since(request.since).abs()
    }

    fn listed(&self) -> Request {
        let text = Arc::clone(&self.text);
        Request { id: self.id, session: self.session.clone(), text, can_be_answered: self.reply.is_some() }
    }
}

impl Table {
    /// Forgets the texts of requests that are over. Returns when one more would be, if its request never comes.
    pub fn update(
        &mut self,
        permissions: Permissions,
        open: BTreeMap<SessionKey, Vec<OpenRequest>>,
        now: Timestamp,
    ) -> Option<Timestamp> {
        let was_open = std::mem::replace(&mut self.open, open);
        self.permissions = permissions;
        let mut next_look = None::<Timestamp>;
        self.entries.retain(|entry| {
            let is_among = |open: &BTreeMap<_, Vec<_>>| {
                open.get(&entry.session).is_some_and(|requests| requests.iter().any(|it| entry.may_be_of(it)))
            };
            if !permissions.shows_text || entry.reply.is_some() && !permissions.answers {
                return false;
            }
            if is_among(&self.open) {
                return true;
            }
            // A text that is left over could be taken for that of the session's next request.
            let is_over = entry.reply.is_none() && is_among(&was_open);
            let is_early = !is_over && now.duration_since(entry.call.asked_at).abs() < SAME_REQUEST;
            if is_early {
                let end = later(entry.call.asked_at, SAME_REQUEST);
                next_look = Some(next_look.map_or(end, |earlier| earlier.min(end)));
            }
            is_early
        });
        next_look
    }

    /// `None` if it is refused.
    pub fn add(&mut self, submission: Submission, reply: Option<Reply>) -> Option<RequestId> {
        self.last_id += 1;
        let Submission { session, call, text, place_in_queue, .. } = submission;
        let entry = Entry { id: RequestId(self.last_id), session, call, text: text.into(), reply, place_in_queue };
        let is_wanted = if entry.reply.is_some() { self.permissions.answers } else { self.permissions.shows_text };
        if !is_wanted || self.entries.len() >= MOST_ENTRIES {
            return None;
        }
        self.entries.push(entry);
        Some(RequestId(self.last_id))
    }

    pub fn remove(&mut self, id: RequestId) {
        self.entries.retain(|entry| entry.id != id);
    }

    pub fn answer(&mut self, id: RequestId, answer: Answer) {
        let is_offered = self.list().iter().any(|request| request.id == id && request.text.accepts(&answer));
        let entry = self.entries.iter_mut().find(|entry| entry.id == id && is_offered);
        if let Some(reply) = entry.and_then(|entry| entry.reply.take()) {
            reply(Some(answer));
            self.remove(id);
        }
    }

    /// The open requests that have no text.
    pub fn lacking_text(&self) -> Vec<(SessionKey, OpenRequest)> {
        let all = self.open.iter().flat_map(|(session, requests)| requests.iter().map(move |it| (session, it)));
        let lacking = all.filter(|(session, request)| self.text_of(session, request).is_none());
        lacking.map(|(session, request)| (session.clone(), request.clone())).collect()
    }

    /// Of a session that has requests which can be answered, only those.
    pub fn list(&self) -> Vec<Request> {
        let mut listed = Vec::new();
        for (session, requests) in self.open.iter().filter(|_| !self.permissions.is_presenting) {
            let is_open = |entry: &&Entry| entry.reply.is_some() && requests.iter().any(|it| entry.may_be_of(it));
            let mut entries: Vec<_> = self.entries_of(session).filter(is_open).collect();
            // Only the last of a queue is sure to be open. Once it is answered, the one before it is the last.
            let last_in_queue = entries.iter().filter_map(|entry| entry.place_in_queue).max();
            entries.retain(|entry| entry.place_in_queue.is_none() || entry.place_in_queue == last_in_queue);
            if entries.is_empty() {
                entries.extend(requests.iter().filter_map(|request| self.text_of(session, request)));
                entries.dedup_by_key(|entry| entry.id);
            }
            listed.extend(entries.into_iter().map(Entry::listed));
        }
        listed
    }

    fn text_of(&self, session: &SessionKey, request: &OpenRequest) -> Option<&Entry> {
        let texts = self.entries_of(session).filter(|entry| entry.reply.is_none() && entry.may_be_of(request));
        texts.min_by_key(|entry| entry.distance_to(request))
    }

    fn entries_of(&self, session: &SessionKey) -> impl Iterator<Item = &Entry> + use<'_> {
        let session = session.clone();
        self.entries.iter().filter(move |entry| entry.session == session)
    }
}

#[cfg(test)]
mod tests;
