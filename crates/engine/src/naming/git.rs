//! Finds a folder's repository, branch and worktree in Git's own files, as `gitrepository-layout(5)` describes them.
//!
//! Git is never started: it would cost more, and a repository's settings can make it run other programs.

use std::path::{Path, PathBuf};

use codogotchi_core::names::Checkout;
use codogotchi_files::read_bounded;

const SIZE_LIMIT: u64 = 8 << 10;
/// What `HEAD` names where the references are kept in a reftable.
const NO_BRANCH: &str = ".invalid";

/// A repository at `user_home` holds the user's settings, and does not make every folder below it a part of that.
pub fn checkout_of(folder: &Path, user_home: Option<&Path>) -> Option<Checkout> {
    let is_too_high = |top: &Path| top != folder && (Some(top) == user_home || top.parent().is_none());
    let mut tops = folder.ancestors().take_while(|top| top.is_absolute() && !is_too_high(top));
    tops.find_map(checkout_at)
}

fn checkout_at(top: &Path) -> Option<Checkout> {
    let git_folder = git_folder(top)?;
    let head = first_line(&git_folder.join("HEAD"))?;
    // A rebase detaches `HEAD` until it is over.
    let rebased = || ["rebase-merge", "rebase-apply"].map(|it| first_line(&git_folder.join(it).join("head-name")));
    let reference = head.strip_prefix("ref:").map(str::to_owned).or_else(|| rebased().into_iter().flatten().next());
    let branch = reference.as_deref().and_then(|reference| reference.trim().strip_prefix("refs/heads/"));
    let branch = branch.filter(|&branch| !branch.is_empty() && branch != NO_BRANCH).map(str::to_owned);

    // Only a linked worktree has this file. A submodule is a repository of its own.
    let shared = first_line(&git_folder.join("commondir")).and_then(|path| git_folder.join(path).canonicalize().ok());
    Some(match shared.as_deref().and_then(repository_name) {
        Some(repository) => Checkout { repository, branch, worktree: name(top) },
        None => Checkout { repository: name(top)?, branch, worktree: None },
    })
}

/// `.git`, or the folder that a file of that name points to.
fn git_folder(top: &Path) -> Option<PathBuf> {
    let entry = top.join(".git");
    if entry.metadata().ok()?.is_dir() {
        return Some(entry);
    }
    Some(top.join(first_line(&entry)?.strip_prefix("gitdir:")?.trim_start()))
}

/// It is `shop` for `shop/.git`, `shop/.bare` and `shop.git`.
fn repository_name(git_folder: &Path) -> Option<String> {
    match name(git_folder)? {
        hidden if hidden.starts_with('.') => name(git_folder.parent()?),
        bare => Some(bare.strip_suffix(".git").unwrap_or(&bare).to_owned()),
    }
}

fn name(folder: &Path) -> Option<String> {
    Some(folder.file_name()?.to_string_lossy().into_owned())
}

fn first_line(path: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&read_bounded(path, SIZE_LIMIT).ok()?).lines().next()?.to_owned())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn every_layout_gives_its_repository_and_branch() {
        let home = tempfile::tempdir().unwrap();
        let commit = "0123456789abcdef0123456789abcdef01234567\n";
        for (path, text) in [
            (".git/HEAD", "ref: refs/heads/settings\n"),
            ("shop/.git/HEAD", "ref: refs/heads/fix/refunds\r\n"),
            ("shop/.git/worktrees/a/HEAD", commit),
            ("shop/.git/worktrees/a/commondir", "../..\n"),
            ("try/.git", "gitdir: ../shop/.git/worktrees/a\n"),
            ("shop/.git/modules/lib/HEAD", "ref: refs/heads/stable\n"),
            ("shop/lib/.git", "gitdir: ../.git/modules/lib\n"),
            ("blog.git/worktrees/b/HEAD", commit),
            ("blog.git/worktrees/b/rebase-merge/head-name", "refs/heads/drafts\n"),
            ("blog.git/worktrees/b/commondir", "../..\n"),
            ("rebased/.git", "gitdir: ../blog.git/worktrees/b"),
            ("table/.git/HEAD", "ref: refs/heads/.invalid\n"),
            ("shop/empty/.git/config", ""),
            ("moved/.git", "gitdir: /no/such/folder\n"),
        ] {
            let path = home.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
        }
        for (folder, expected) in [
            ("shop", Some(("shop", Some("fix/refunds"), None))),
            ("shop/web/src", Some(("shop", Some("fix/refunds"), None))),
            ("shop/empty", Some(("shop", Some("fix/refunds"), None))),
            ("try/web", Some(("shop", None, Some("try")))),
            ("shop/lib", Some(("lib", Some("stable"), None))),
            ("rebased", Some(("blog", Some("drafts"), Some("rebased")))),
            ("table", Some(("table", None, None))),
            ("moved", None),
            ("notes", None),
        ] {
            let found = checkout_of(&home.path().join(folder), Some(home.path()));
            let found = found.as_ref().map(|it| (it.repository.as_str(), it.branch.as_deref(), it.worktree.as_deref()));
            assert_eq!(found, expected, "{folder}");
        }
        assert_eq!(checkout_of(home.path(), Some(home.path())).unwrap().branch.as_deref(), Some("settings"));
        assert_eq!(checkout_of(Path::new("relative"), None), None);
    }
}
