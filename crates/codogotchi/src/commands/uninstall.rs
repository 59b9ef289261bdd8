//! `uninstall`: undoes all that the pet has set up on this machine. One step's fault does not stop the others.

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use codogotchi::advice;
use codogotchi_agents::{SettingsEdit, Setup, SetupError, UsageMod};
use codogotchi_core::overview::counted;
use codogotchi_engine::Action;
use codogotchi_files::plain_text;
use codogotchi_link::FarCall;
use codogotchi_store::{Home, Instance, links, removal};
use codogotchi_system::{AtLogin, Autostart};

use super::output::shown;
use super::{perform, window};

#[derive(clap::Args)]
pub struct Uninstall {
    /// Say what would be done, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Also delete your installed pets, agent specs, settings, health, links and backups
    #[arg(long)]
    purge: bool,
}

impl Uninstall {
    pub fn run(self, home: &Home) -> Result<ExitCode> {
        // There a folder called `pets` or `backups` need not be ours.
        let is_users_own = env::home_dir().is_some_and(|users| real(&users).starts_with(real(home.path())));
        ensure!(
            !(self.purge && is_users_own),
            "{} is not the pet's own folder, so nothing was changed; to keep what is in it, run: {}",
            shown(home.path()),
            advice::command("uninstall")
        );
        let mut steps = Steps { home, dry_run: self.dry_run, has_failed: false };
        // Before the links can be deleted.
        let far_sides = far_sides(home);
        steps.attempt(Steps::stop_pet);
        steps.attempt(Steps::remove_login_entry);
        steps.attempt(Steps::disconnect_agents);
        steps.attempt(Steps::remove_usage_mod);
        // Otherwise a hook or the pet still needs them, and so does the next try.
        if !steps.has_failed {
            steps.attempt(|steps| steps.remove_files(self.purge));
        }
        far_sides.iter().for_each(|line| say(line));
        if steps.has_failed {
            let again = advice::command(if self.purge { "uninstall --purge" } else { "uninstall" });
            say(&format!("Not everything is removed. Mend that, and then run: {again}"));
            return Ok(ExitCode::FAILURE);
        }
        if let Ok(program) = env::current_exe() {
            say(&format!("The program itself is {}. Remove it in the way that you installed it.", shown(&program)));
        }
        Ok(ExitCode::SUCCESS)
    }
}

struct Steps<'a> {
    home: &'a Home,
    dry_run: bool,
    has_failed: bool,
}

impl Steps<'_> {
    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = step(self) {
            self.has_failed = true;
            let _ = writeln!(io::stderr(), "codogotchi: {error:#}");
        }
    }

    /// Says what was done, or in a dry run what would be.
    fn report(&self, done: &str, planned: &str, what: &str) {
        say(&format!("{} {what}.", if self.dry_run { planned } else { done }));
    }

    fn stop_pet(&mut self) -> Result<()> {
        if Instance::is_running(self.home) {
            if !self.dry_run {
                window::stop_if_running(self.home)?;
            }
            self.report("Stopped", "Would stop", "the pet");
        }
        Ok(())
    }

    fn remove_login_entry(&mut self) -> Result<()> {
        let autostart = Autostart::locate(self.home)?;
        if autostart.state()? != AtLogin::Off {
            if !self.dry_run {
                perform(self.home, Action::StartAtLogin(false))?;
            }
            self.report("Removed", "Would remove", &format!("the login entry ({})", shown(autostart.location())));
        }
        Ok(())
    }

    fn disconnect_agents(&mut self) -> Result<()> {
        let setup = Setup::new(self.home.path(), &self.home.hook_binary())?;
        super::hooks::warn_of_bad_specs(self.home);
        // The others share a file with one of these.
        let agents = setup.agents().into_iter().filter(|&agent| agent.hooks_owner() == agent);
        for agent in agents {
            let plan = setup.plan_uninstall(agent);
            if plan.is_ok() || setup.may_have_hooks(agent) {
                self.attempt(|steps| steps.disconnect(&setup, plan));
            }
        }
        for plan in setup.plan_uninstall_elsewhere() {
            self.attempt(|steps| steps.disconnect(&setup, plan));
        }
        Ok(())
    }

    fn disconnect(&self, setup: &Setup, plan: Result<SettingsEdit, SetupError>) -> Result<()> {
        let edit = plan?;
        if !self.dry_run {
            setup.apply(&edit)?;
        }
        if !edit.is_empty() {
            self.report(
                "Disconnected",
                "Would disconnect",
                &format!("{} ({})", edit.agent().title(), shown(edit.file())),
            );
        }
        Ok(())
    }

    fn remove_usage_mod(&mut self) -> Result<()> {
        let usage_mod = UsageMod::locate()?;
        if usage_mod.is_installed() {
            if !self.dry_run {
                usage_mod.uninstall()?;
            }
            self.report("Removed", "Would remove", &format!("Claude Code's mod ({})", shown(usage_mod.folder())));
        }
        Ok(())
    }

    fn remove_files(&mut self, purge: bool) -> Result<()> {
        let folder = shown(self.home.path());
        let (working, users) = (removal::working_files(self.home), removal::users_files(self.home));
        let names: Vec<_> =
            users.iter().map(|path| shown(path.strip_prefix(self.home.path()).unwrap_or(path))).collect();
        if !self.dry_run {
            let paths = if purge { [&working[..], &users].concat() } else { working.clone() };
            for failure in removal::remove(self.home, &paths) {
                self.attempt(|_| Err(failure.into()));
            }
        }
        if self.has_failed {
            return Ok(());
        }
        if !working.is_empty() {
            let files = counted(working.len(), "working file");
            self.report("Removed", "Would remove", &format!("{files} from {folder}"));
        }
        if purge && !users.is_empty() {
            self.report("Deleted", "Would delete", &format!("from {folder}: {}", names.join(", ")));
        } else if !users.is_empty() {
            self.report("Kept", "Would keep", &format!("in {folder}: {}", names.join(", ")));
            say(&format!("To delete those too: {}", advice::command("uninstall --purge")));
        }
        if purge && !self.dry_run && self.home.path().exists() {
            say(&format!("{folder} stays, because what is left in it may be another program's."));
        }
        Ok(())
    }
}

/// A link only listens, so nothing is done to its far side. These lines say how.
fn far_sides(home: &Home) -> Vec<String> {
    let saved = match links::saved(home) {
        Ok(saved) => saved.unwrap_or_default(),
        Err(error) => return vec![format!("Linked machines keep their hooks, but cannot be listed: {error}")],
    };
    let line = |(name, command): (&String, &Vec<String>)| {
        // Every version knows these words.
        let call = FarCall::new(command, "hooks uninstall");
        let run = advice::other_command(&call.words);
        match call.script {
            // PowerShell ends the line with a carriage return, which the comment swallows.
            Some(script) => format!("  {name}: echo {} | {run}", advice::word(&format!("{script} #"))),
            None => format!("  {name}: {run}"),
        }
    };
    let heading =
        (!saved.is_empty()).then(|| "These linked machines still have their hooks. To remove them:".to_owned());
    heading.into_iter().chain(saved.iter().map(line)).collect()
}

/// A closed pipe must not end the removal half way.
fn say(line: &str) {
    let _ = writeln!(io::stdout(), "{}", plain_text(line));
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
