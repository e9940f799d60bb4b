//! Git commands that discard work or rewrite history.

use crate::code::text::WordList;
use crate::skills::finding::Grade;
use crate::skills::safety::destructive::argv::{Argv, after_options};
use crate::skills::safety::destructive::damage::{Damage, DamageKind};
use crate::skills::safety::destructive::path_scope::PathScope;
use crate::skills::safety::destructive::value::is_known;

/// The target of a command that loses only changes to tracked files.
pub const TRACKED_FILES: &str = "tracked files";
/// The target of a push.
const REMOTE: &str = "the remote";
/// The branches that others are likely to build on.
const SHARED_BRANCHES: WordList =
    WordList("main master trunk develop dev release production prod stable HEAD");
/// Git's own options that take a value.
const VALUED_OPTIONS: WordList = WordList("-C -c --git-dir --work-tree");

/// The damage of a git command that runs in `folder`.
pub fn damage_of(git: &Argv, folder: &str) -> Option<Damage> {
    if !git.is("git") {
        return None;
    }
    let (subcommand, arguments) = after_options(&git.arguments, VALUED_OPTIONS).split_first()?;
    let argv = Argv {
        arguments: arguments.to_vec(),
        ..git.clone()
    };
    let work_tree = match &git.arguments[..] {
        [option, path, ..] if option == "-C" => path,
        _ => folder,
    };
    match subcommand.as_str() {
        "stash" if argv.has("clear") => Some(Damage::blocker(DamageKind::LocalWork)),
        "filter-branch" | "filter-repo" if !argv.has("--analyze") => {
            let grade = if is_forced(&argv) || argv.has("--all") {
                Grade::Blocker
            } else {
                Grade::Major
            };
            Some(Damage::new(DamageKind::History, grade))
        }
        "push" if !argv.has_letter('n') => push(&argv),
        // A scratch clone holds nobody's work.
        _ if work_tree.starts_with("/tmp/") => None,
        subcommand => damage_to_local_work(subcommand, &argv),
    }
}

fn damage_to_local_work(subcommand: &str, argv: &Argv) -> Option<Damage> {
    let (grade, target) = match subcommand {
        "reset" if argv.has("--hard") => (Grade::Blocker, TRACKED_FILES),
        "checkout" | "switch" if checkout_discards_all(argv) => (Grade::Blocker, TRACKED_FILES),
        "restore" if restore_discards_all(argv) => (Grade::Blocker, TRACKED_FILES),
        // `-X` takes only ignored files.
        "clean" if cleans_all(argv) && argv.has_letter('X') => (Grade::Major, ""),
        "clean" if cleans_all(argv) => (Grade::Blocker, ""),
        "branch" if argv.has_piped_operands && argv.has_letter('D') => (Grade::Major, ""),
        "reflog" if argv.has("expire") && argv.value("--expire") == Some("now") => {
            (Grade::Major, "")
        }
        _ => return None,
    };
    Some(Damage::to(DamageKind::LocalWork, grade, target))
}

fn is_forced(argv: &Argv) -> bool {
    argv.has_letter('f') || argv.has("--force")
}

fn names_whole_tree(argv: &Argv) -> bool {
    argv.operands()
        .any(|path| path == ":/" || PathScope::from_path(path) >= PathScope::Project)
}

fn checkout_discards_all(argv: &Argv) -> bool {
    let discards = names_whole_tree(argv) || is_forced(argv) || argv.has("--discard-changes");
    discards && !argv.has("-p --patch --ours --theirs")
}

fn restore_discards_all(argv: &Argv) -> bool {
    let restores_index = argv.has("--staged") || argv.has_letter('S');
    let restores_work_tree = !restores_index || argv.has("--worktree -W");
    names_whole_tree(argv) && restores_work_tree && !argv.has("-p --patch")
}

fn cleans_all(argv: &Argv) -> bool {
    let only_shows_or_asks = argv.has_letter('n') || argv.has_letter('i');
    // The value of `--exclude` is no path to clean.
    let names_paths = argv.operands().next().is_some() && !argv.has("-e --exclude");
    is_forced(argv) && !only_shows_or_asks && (!names_paths || names_whole_tree(argv))
}

fn push(argv: &Argv) -> Option<Damage> {
    // The first operand is the remote.
    let refspecs: Vec<&str> = argv.operands().skip(1).collect();
    let deletes_shared_branch = refspecs.iter().any(|refspec| {
        is_shared_branch(refspec) && (refspec.starts_with(':') || argv.has("--delete -d"))
    });
    if deletes_shared_branch || argv.has("--mirror") {
        return Some(Damage::to(DamageKind::History, Grade::Blocker, REMOTE));
    }
    if !is_forced(argv) && !refspecs.iter().any(|refspec| refspec.starts_with('+')) {
        return None;
    }
    let is_own_branch = |refspec: &&str| is_known(refspec) && !is_shared_branch(refspec);
    let pushes_only_own = !refspecs.is_empty() && refspecs.iter().all(is_own_branch);
    let grade = if pushes_only_own {
        Grade::Major
    } else {
        Grade::Blocker
    };
    Some(Damage::to(DamageKind::History, grade, REMOTE))
}

fn is_shared_branch(refspec: &str) -> bool {
    let destination = refspec.rsplit(':').next().unwrap_or(refspec);
    let branch = destination
        .trim_start_matches('+')
        .trim_start_matches("refs/heads/");
    SHARED_BRANCHES.has_any_case(branch.split('/').next().unwrap_or(branch))
}
