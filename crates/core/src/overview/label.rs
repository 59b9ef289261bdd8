//! What a session is called: its title, or else its repository and branch, and a tag if another would read alike.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use super::ShownSession;
use super::words::agent_name;
use crate::names::Title;
use crate::session::SessionKey;
use crate::text::{letters, shortened};

/// Names that agree in this many characters read alike, since the bubble has room for little more.
const CHARACTERS_COMPARED: usize = 18;
const LONGEST_TMUX_SESSION: usize = 10;
/// In letters, with its brackets.
const LONGEST_TAG: usize = 20;

/// Tells a session from those that read alike.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Tag {
    #[default]
    None,
    TmuxWindow,
    Number(usize),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct SessionTags {
    on_screen: Tag,
    without_generated_title: Tag,
}

/// Of the sessions that have any.
pub(super) type Tags = HashMap<SessionKey, SessionTags>;

/// Keeps the tags from one overview to the next, since working them out sorts every session.
///
/// They do not depend on what sessions do. Take a new one when a session comes or goes, or its folder or names change.
#[derive(Debug, Default)]
pub struct TagCache {
    with_names: OnceLock<Tags>,
    presenting: OnceLock<Tags>,
}

impl TagCache {
    pub(super) fn tags(&self, presenting: bool) -> &OnceLock<Tags> {
        if presenting { &self.presenting } else { &self.with_names }
    }
}

impl<'a> ShownSession<'a> {
    /// What it is called on the screen, such as `refund-bug` or `shop (main) [2]`. Its host is not part of that.
    ///
    /// It can be the prompt. For all that is stored, logged or given to another program, take
    /// [`Self::without_generated_title`] first.
    pub fn label(&self) -> String {
        self.label_or(self.agent_name(), usize::MAX)
    }

    /// The same session with no title but one that the user gave. Every wording of it may be stored or sent.
    pub fn without_generated_title(self) -> Self {
        Self { title: self.title.filter(|title| title.is_given()), hides_generated_title: true, ..self }
    }

    pub fn title(&self) -> Option<&'a str> {
        self.title.map(Title::text)
    }

    /// Its repository, or else the last part of its folder.
    pub fn project(&self) -> Option<&'a str> {
        self.names.repository().or(self.project_folder.map(super::project_name))
    }

    /// Its label without the tag, unless it has no name at all.
    pub fn name(&self) -> Option<String> {
        self.name_parts().map(|parts| parts.concat())
    }

    /// Whether another session has much the same name, with or without their generated titles.
    pub fn reads_like_another(&self) -> bool {
        self.own_tags() != SessionTags::default()
    }

    pub(super) fn has_name(&self) -> bool {
        self.name_parts().is_some()
    }

    /// Its name, or else `unnamed`, cut to `most` letters. The tag follows, and is never cut.
    pub(super) fn label_or(&self, unnamed: &str, most: usize) -> String {
        let name = shortened(self.name().as_deref().unwrap_or(unnamed), most);
        let tags = self.own_tags();
        let tag = if self.hides_generated_title { tags.without_generated_title } else { tags.on_screen };
        match tag {
            Tag::None => name,
            Tag::Number(number) => format!("{name} [{number}]"),
            Tag::TmuxWindow => format!("{name} [{}]", short_window(self.tmux_window().unwrap_or_default())),
        }
    }

    /// Who reports it, as a heading.
    pub(super) fn agent_name(&self) -> &'a str {
        agent_name(self.key)
    }

    fn own_tags(&self) -> SessionTags {
        self.tags.get().and_then(|tags| tags.get(self.key)).copied().unwrap_or_default()
    }

    fn tmux_window(&self) -> Option<&'a str> {
        self.names.tmux_window.as_deref()
    }

    fn name_parts(&self) -> Option<[&'a str; 4]> {
        if let Some(title) = self.title() {
            return Some([title, "", "", ""]);
        }
        let project = self.project()?;
        Some(match self.names.branch().or(self.names.worktree()) {
            Some(branch) => [project, " (", branch, ")"],
            None => [project, "", "", ""],
        })
    }

    /// The same for sessions that read alike. Two that collide merely get a tag that they did not need.
    fn likeness(&self) -> u64 {
        let parts = self.name_parts().unwrap_or([self.key.origin(), "", "", ""]);
        let start = parts.into_iter().flat_map(str::chars).take(CHARACTERS_COMPARED);
        let characters = start.chain(['@']).chain(self.host.unwrap_or_default().chars());
        characters.fold(0, |hash: u64, character| (hash ^ u64::from(character)).wrapping_mul(0x0100_0000_01b3))
    }
}

/// Splits a label before its tag, so that a view with too little room can cut the name and keep the tag.
pub fn split_tag(label: &str) -> (&str, &str) {
    let is_tag = |tag: &str| tag.ends_with(']') && letters(tag).nth(LONGEST_TAG).is_none();
    label.split_at(label.rfind(" [").filter(|&start| is_tag(&label[start..])).unwrap_or(label.len()))
}

/// Gives a tag to each session that reads like another.
pub(super) fn tag_alike(sessions: &[ShownSession]) -> Tags {
    let mut found = vec![SessionTags::default(); sessions.len()];
    let has_generated_title = sessions.iter().any(|session| session.title.is_some_and(|title| !title.is_given()));
    let mut groups = groups_by(sessions, |session| session.without_generated_title().likeness());
    for group in &groups {
        for (&index, tag) in group.iter().zip(tags(sessions, group)) {
            found[index].without_generated_title = tag;
        }
    }
    if has_generated_title {
        groups = groups_by(sessions, ShownSession::likeness);
    }
    for group in &groups {
        // One label must not mean one session on the screen and another in a notification.
        let tags = match group.iter().all(|&index| sessions[index].title.is_none()) {
            true => group.iter().map(|&index| found[index].without_generated_title).collect(),
            false => tags(sessions, group),
        };
        for (&index, tag) in group.iter().zip(tags) {
            found[index].on_screen = tag;
        }
    }
    let tagged = sessions.iter().zip(found).filter(|(_, tags)| *tags != SessionTags::default());
    tagged.map(|(session, tags)| (session.key.clone(), tags)).collect()
}

/// The positions of the sessions that read alike. Each group goes by age and not by state, so that its numbers stay as
/// the sessions work, and are the same in every process.
fn groups_by<'a>(sessions: &[ShownSession<'a>], likeness: impl Fn(&ShownSession<'a>) -> u64) -> Vec<Vec<usize>> {
    let rank = |(index, session): (usize, &ShownSession<'a>)| {
        (likeness(session), session.started.unwrap_or(u64::MAX), session.key, index)
    };
    let mut order: Vec<_> = sessions.iter().enumerate().map(rank).collect();
    order.sort_unstable();
    let groups = order.chunk_by(|one, other| one.0 == other.0).filter(|group| group.len() > 1);
    groups.map(|group| group.iter().map(|&(.., index)| index).collect()).collect()
}

/// One for each of the group: a tmux window that is its alone, or else its number.
fn tags(sessions: &[ShownSession], group: &[usize]) -> Vec<Tag> {
    let windows = || group.iter().map(|&index| sessions[index].tmux_window());
    let mut sessions_in = BTreeMap::<String, usize>::new();
    for window in windows().flatten() {
        *sessions_in.entry(short_window(window)).or_default() += 1;
    }
    let has_own_window = windows().map(|window| window.is_some_and(|window| sessions_in[&short_window(window)] == 1));
    has_own_window
        .zip(1..)
        .map(|(has_one, number)| if has_one { Tag::TmuxWindow } else { Tag::Number(number) })
        .collect()
}

fn short_window(window: &str) -> String {
    let (session, index) = window.rsplit_once(':').unwrap_or(("", window));
    format!("{}:{}", shortened(session, LONGEST_TMUX_SESSION), shortened(index, 4))
}
