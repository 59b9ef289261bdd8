//! `settings`: the settings window, in the foreground.

use std::process::ExitCode;

use anyhow::Result;
use codogotchi::advice;
use codogotchi_store::settings_window::{Page, SettingsInstance};

use super::output::print_line;
use super::{home_with_warnings, one_of};

#[derive(clap::Args)]
pub struct Settings {
    /// The page to show
    #[arg(value_parser = one_of::<Page>(Page::NAMES))]
    page: Option<Page>,
}

impl Settings {
    pub fn run(self) -> Result<ExitCode> {
        codogotchi_system::search_path::complete();
        let home = home_with_warnings()?;
        let Some(instance) = SettingsInstance::acquire_or_raise(&home, self.page)? else {
            print_line("The settings window is already open.")?;
            return Ok(ExitCode::SUCCESS);
        };
        codogotchi_settings::run(home, instance, self.page.unwrap_or_default()).map_err(|error| {
            anyhow::anyhow!("{error}\nWithout a window, settings are changed with: {}", advice::command("config"))
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
