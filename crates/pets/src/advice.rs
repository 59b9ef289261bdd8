//! The commands that remedies name. Only the program knows how it is run, so it says how to spell them.

use std::path::Path;
use std::sync::OnceLock;

static SPELL: OnceLock<fn(&[&str]) -> String> = OnceLock::new();

/// `spell` turns arguments into a command line that runs as printed. Without it, remedies say `codogotchi`.
pub fn spell_commands_with(spell: fn(&[&str]) -> String) {
    let _ = SPELL.set(spell);
}

/// In backticks.
pub(crate) fn command(arguments: &[&str]) -> String {
    match SPELL.get() {
        Some(spell) => format!("`{}`", spell(arguments)),
        None => format!("`codogotchi {}`", arguments.join(" ")),
    }
}

/// Absolute, so that it is taken for no pet's id and no option.
pub(crate) fn argument(path: &Path) -> String {
    std::path::absolute(path).as_deref().unwrap_or(path).to_string_lossy().into_owned()
}
