//! Git commands that discard work or rewrite history.

use crate::code::text::is_listed;
use crate::skills::finding::Grade;
use crate::skills::safety::destructive::argv::{Argv, after_options};
use crate::skills::safety::destructive::harm::{Class, Harm};
use crate::skills::safety::destructive::reach::Reach;
use crate::skills::safety::destructive::value::is_known;

/// The object of a command that loses only changes to tracked files.
pub const TRACKED: &str = "tracked files";
const REMOTE: &str = "the remote";
const SHARED: &str = "main master trunk develop dev release production prod stable HEAD";

pub fn harm_of(git: &Argv, folder: &str) -> Option<Harm> {
    if !git.is("git") {
        return None;
    }
    let rest = after_options(&git.arguments, "-C -c --git-dir --work-tree");
    let (verb, arguments) = rest.split_first()?;
    let argv = Argv {
        arguments: arguments.to_vec(),
        ..git.clone()
    };
    let is_forced = argv.has_letter('f') || argv.has("--force");
    let is_whole = |path: &str| path == ":/" || Reach::of(path) >= Reach::Project;
    let takes_all = argv.operands().any(is_whole);
    let place = git
        .arguments
        .first()
        .filter(|it| *it == "-C")
        .and(git.value("-C"))
        .unwrap_or(folder);
    let local = |object, grade| {
        Class::LocalWork
            .on(object, grade)
            .filter(|_| !place.starts_with("/tmp/"))
    };
    match verb.as_str() {
        "reset" if argv.has("--hard") => local(TRACKED, Grade::Blocker),
        "checkout" | "switch" if takes_all || is_forced || argv.has("--discard-changes") => {
            local(TRACKED, Grade::Blocker).filter(|_| !argv.has("-p --patch --ours --theirs"))
        }
        "restore"
            if takes_all
                && (!argv.has("--staged") && !argv.has_letter('S')
                    || argv.has("--worktree -W")) =>
        {
            local(TRACKED, Grade::Blocker).filter(|_| !argv.has("-p --patch"))
        }
        "clean" if is_forced && !argv.has_letter('n') && !argv.has_letter('i') => {
            let is_scoped =
                argv.operands().next().is_some() && !takes_all && !argv.has("-e --exclude");
            let grade = if argv.has_letter('X') {
                Grade::Major
            } else {
                Grade::Blocker
            };
            local("", grade).filter(|_| !is_scoped)
        }
        "stash" if argv.has("clear") => Class::LocalWork.blocker(),
        "branch" if argv.is_fed && argv.has_letter('D') => local("", Grade::Major),
        "reflog" if argv.has("expire") && argv.value("--expire") == Some("now") => {
            local("", Grade::Major)
        }
        "filter-branch" | "filter-repo" if !argv.has("--analyze") => {
            Class::History.graded(if is_forced || argv.has("--all") {
                Grade::Blocker
            } else {
                Grade::Major
            })
        }
        "push" if !argv.has_letter('n') => pushing(&argv, is_forced),
        _ => None,
    }
}

fn pushing(argv: &Argv, is_forced: bool) -> Option<Harm> {
    let is_shared = |name: &str| {
        let branch = name
            .rsplit(':')
            .next()
            .unwrap_or(name)
            .trim_start_matches('+');
        let branch = branch.trim_start_matches("refs/heads/");
        is_listed(SHARED, branch.split('/').next().unwrap_or(branch))
    };
    let names: Vec<&str> = argv.operands().skip(1).collect();
    let is_deleted = |it: &&str| is_shared(it) && (it.starts_with(':') || argv.has("--delete -d"));
    if argv.has("--mirror") || names.iter().any(is_deleted) {
        return Class::History.on(REMOTE, Grade::Blocker);
    }
    let is_own = !names.is_empty() && names.iter().all(|it| is_known(it) && !is_shared(it));
    let is_forced = is_forced || names.iter().any(|it| it.starts_with('+'));
    Class::History
        .on(REMOTE, if is_own { Grade::Major } else { Grade::Blocker })
        .filter(|_| is_forced)
}
