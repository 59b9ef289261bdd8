//! Where agents keep their settings on this machine, and which are installed.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::program::{Version, find_program, version_of};

pub(crate) struct Machine {
    home: PathBuf,
    variables: BTreeMap<OsString, OsString>,
    search_path: OsString,
}

impl Machine {
    pub fn current() -> Option<Self> {
        let home = env::home_dir().or_else(dirs::home_dir)?;
        Some(Self { home, variables: env::vars_os().collect(), search_path: env::var_os("PATH").unwrap_or_default() })
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The folder that a variable names.
    pub fn variable(&self, name: &str) -> Option<PathBuf> {
        let path = Path::new(self.variables.get(OsStr::new(name)).filter(|value| !value.is_empty())?);
        match path.strip_prefix("~") {
            Ok(rest) => Some(self.home.join(rest)),
            Err(_) => std::path::absolute(path).ok(),
        }
    }

    /// The folder that a variable names, or else this one in the home folder.
    pub fn folder(&self, variable: &str, usual: &str) -> PathBuf {
        self.variable(variable).unwrap_or_else(|| self.home.join(usual))
    }

    pub fn has_program(&self, name: &str) -> bool {
        find_program(name, &self.search_path).is_some()
    }

    /// The version of a program on `PATH`, or else in one of these folders.
    pub fn version_of(&self, name: &str, folders: &[PathBuf]) -> Option<Version> {
        let elsewhere = || find_program(name, &env::join_paths(folders).ok()?);
        version_of(&find_program(name, &self.search_path).or_else(elsewhere)?).ok()
    }
}
