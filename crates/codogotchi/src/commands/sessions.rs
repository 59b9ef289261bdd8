//! `ack`, `dismiss` and `jump`.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use codogotchi::advice;
use codogotchi_engine::{Action, ActionError, Outcome, Selection};
use codogotchi_store::Home;

use super::output::{fail, print_line};
use super::perform;

#[derive(clap::Args)]
pub struct Ack {
    /// A session's title, label, project, branch or id, with @HOST for one link's. Without one, every session
    session: Option<String>,
}

impl Ack {
    pub fn run(self, home: &Home) -> Result<ExitCode> {
        perform_on(home, self.session, Action::Acknowledge)?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
pub struct Dismiss {
    /// A session's title, label, project, branch or id, with @HOST for one link's
    #[arg(required_unless_present = "all")]
    session: Option<String>,
    /// Every session
    #[arg(long, conflicts_with = "session")]
    all: bool,
}

impl Dismiss {
    pub fn run(self, home: &Home) -> Result<ExitCode> {
        perform_on(home, self.session, Action::Dismiss)?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
pub struct Jump {
    /// A session's title, label, project, branch or id. Without one, the next that is blocked or needs you
    session: Option<String>,
}

impl Jump {
    pub fn run(self, home: &Home) -> Result<ExitCode> {
        match perform_on(home, self.session, Action::Jump)? {
            Outcome::NothingNeedsYou => print_line("Nothing needs you.")?,
            Outcome::TerminalNotRaised(sentence) => {
                notify_if_unseen("The session's terminal cannot be raised", &sentence);
                return Ok(fail(sentence, 1));
            }
            Outcome::TerminalPartlyRaised(sentence) => {
                notify_if_unseen("Almost there", &sentence);
                print_line(format!("{sentence}."))?;
            }
            _ => {}
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// What a hot key starts has nowhere to print.
fn notify_if_unseen(summary: &str, sentence: &str) {
    if !io::stderr().is_terminal()
        && let Err(error) = codogotchi_system::notify(summary, sentence)
    {
        log::debug!("{error}");
    }
}

fn perform_on(home: &Home, name: Option<String>, action: fn(Selection) -> Action) -> Result<Outcome> {
    perform(home, action(name.map_or(Selection::All, Selection::Named))).map_err(|error| match error {
        ActionError::NoSuchSession(_) => anyhow!("{error}; list them with: {}", advice::command("status")),
        _ => error.into(),
    })
}
