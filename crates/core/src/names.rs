//! What tells a session from others, beside its agent and folder: its title, its checkout and its tmux window.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::shortened;

/// In letters. An agent may take a whole prompt for a title.
const LONGEST_TITLE: usize = 100;

/// Each part is `None` where it is not known.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SessionNames {
    pub title: Option<Title>,
    pub checkout: Option<Checkout>,
    /// As people write it: `work:2`.
    pub tmux_window: Option<String>,
    /// When its process started, in its OS's own unit. Sessions that read alike are numbered in this order.
    pub started: Option<u64>,
    /// The tool of its newest request, while it is blocked.
    pub asked_tool: Option<String>,
}

impl SessionNames {
    pub const NONE: &Self = &Self { title: None, checkout: None, tmux_window: None, started: None, asked_tool: None };

    pub fn repository(&self) -> Option<&str> {
        self.checkout.as_ref().map(|checkout| checkout.repository.as_str())
    }

    pub fn branch(&self) -> Option<&str> {
        self.checkout.as_ref()?.branch.as_deref()
    }

    pub fn worktree(&self) -> Option<&str> {
        self.checkout.as_ref()?.worktree.as_deref()
    }

    /// The title, if the user gave it. Only such a title may be stored or sent.
    pub fn given_name(&self) -> Option<&str> {
        self.title.as_ref().filter(|title| title.is_given).map(Title::text)
    }
}

/// Where in Git a folder lies.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkout {
    /// The same for all its folders and worktrees.
    pub repository: String,
    /// `None` while `HEAD` is detached.
    pub branch: Option<String>,
    /// The name of a linked worktree's folder.
    pub worktree: Option<String>,
}

/// A session's title. One that the agent generated can be the prompt itself, so it is only ever shown: it cannot be
/// serialized, and `Debug` leaves its text out.
#[derive(Clone, PartialEq, Eq)]
pub struct Title {
    text: String,
    is_given: bool,
}

impl Title {
    /// A name that the user gave. `None` if it is blank.
    pub fn given(text: &str) -> Option<Self> {
        Some(Self { is_given: true, ..Self::generated(text)? })
    }

    /// Also for one of which the agent does not say where it came from. `None` if it is blank.
    pub fn generated(text: &str) -> Option<Self> {
        let words: Vec<_> = text.split_whitespace().take(LONGEST_TITLE).collect();
        (!words.is_empty()).then(|| Self { text: shortened(&words.join(" "), LONGEST_TITLE), is_given: false })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub const fn is_given(&self) -> bool {
        self.is_given
    }
}

impl fmt::Debug for Title {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Title").field("is_given", &self.is_given).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_one_short_line_that_no_log_can_show() {
        assert_eq!(Title::generated(" \n\t"), None);
        let title = Title::generated(" Fix the\n\n secret bug ").unwrap();
        assert_eq!(title.text(), "Fix the secret bug");
        assert!(!format!("{title:?}").contains("secret"));
        assert_eq!(Title::given(&"x".repeat(5000)).unwrap().text(), "x".repeat(LONGEST_TITLE) + "…");
    }
}
