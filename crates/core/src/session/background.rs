//! Which sessions a tool runs for its own chores, going by their agent and folder.

use std::collections::BTreeMap;

use super::{SessionKey, Source};

/// Where memory plugins, an agent's own memory and apps' helper threads work.
const BUILT_IN_FOLDERS: [&str; 3] = [".claude-mem", ".codex/memories", "/"];

/// The user's rules. A key is `FOLDER` or `AGENT:FOLDER`, and its value says whether that is background.
pub type BackgroundRules = BTreeMap<String, bool>;

/// The longest rule that fits decides, and the user's come before ours.
pub fn is_background(key: &SessionKey, project_folder: Option<&str>, rules: &BackgroundRules) -> bool {
    let fits = |rule: &str| {
        // One letter before a colon is a drive.
        let names_agent = |(agent, _): &(&str, &str)| agent.len() > 1 && !agent.contains(['/', '\\']);
        match rule.split_once(':').filter(names_agent) {
            Some((agent, pattern)) => agent == key.origin() && folder_fits(project_folder, pattern),
            None => folder_fits(project_folder, rule),
        }
    };
    match rules.iter().filter(|(rule, _)| fits(rule)).max_by_key(|(rule, _)| rule.len()) {
        Some((_, &is_background)) => is_background,
        None => matches!(key.source(), Source::Agent(_)) && BUILT_IN_FOLDERS.into_iter().any(fits),
    }
}

/// A pattern covers its folder and all below it, but `/` only itself. One that is not absolute, or begins with `~`,
/// may lie anywhere. A part `*` stands for any one name, and alone for any folder or none.
fn folder_fits(folder: Option<&str>, pattern: &str) -> bool {
    fn parts(path: &str) -> Vec<&str> {
        path.split(['/', '\\']).filter(|part| !part.is_empty()).collect()
    }
    let Some(folder) = folder.filter(|folder| !folder.is_empty()) else { return pattern == "*" };
    let (found, wanted) = (parts(folder), parts(pattern.strip_prefix('~').unwrap_or(pattern)));
    if wanted.is_empty() || pattern == "*" {
        return pattern == "*" || pattern == "/" && found.is_empty();
    }
    let is_absolute = pattern.starts_with(['/', '\\']) || wanted[0].ends_with(':');
    let mut places = found.windows(wanted.len()).take(if is_absolute { 1 } else { usize::MAX });
    places.any(|place| place.iter().zip(&wanted).all(|(name, wanted)| *wanted == "*" || name == wanted))
}
