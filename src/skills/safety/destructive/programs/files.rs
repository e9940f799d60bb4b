//! Programs that delete files.

use crate::code::text::WordList;
use crate::skills::finding::Grade;
use crate::skills::safety::destructive::argv::Argv;
use crate::skills::safety::destructive::damage::{Damage, DamageKind, worst};
use crate::skills::safety::destructive::path_scope::{PathScope, damage_of_deleting, resolve};
use crate::skills::safety::destructive::value::UNKNOWN;

/// The options of `find` that come before its starting points.
const FIND_LEADING_OPTIONS: WordList = WordList("-L -H -P");
const FIND_EXEC_ACTIONS: WordList = WordList("-exec -execdir");
const FIND_NAME_TESTS: WordList = WordList("-name -iname -path -ipath -regex");
const FIND_NEGATIONS: WordList = WordList("! -not");

/// The damage of a command that deletes files.
pub fn damage_of(argv: &Argv, folder: &str, input: Option<&str>) -> Option<Damage> {
    match argv.program.as_str() {
        "rm" | "shred" | "srm" | "rimraf" => rm(argv, folder),
        "remove-item" | "ri" | "del" | "erase" | "rd" | "rmdir" => {
            windows_delete(argv, folder, input)
        }
        "find" => find(argv, folder),
        "rsync" => rsync(argv, folder),
        "mv" if argv.operands().last() == Some("/dev/null") => {
            deleting_all(folder, argv.operands())
        }
        "crontab" if argv.has("-r") => Some(Damage::new(DamageKind::Delete, Grade::Major)),
        _ => None,
    }
}

fn deleting_all<'a>(folder: &str, paths: impl IntoIterator<Item = &'a str>) -> Option<Damage> {
    worst(
        paths
            .into_iter()
            .filter_map(|path| damage_of_deleting(&resolve(folder, path))),
    )
}

fn rm(argv: &Argv, folder: &str) -> Option<Damage> {
    let has_asking_letter = argv.has_letter('i') || argv.has_letter('I');
    if argv.has("--interactive") || (has_asking_letter && !argv.has_letter('f')) {
        return None;
    }
    let is_recursive = argv.has_letter('r')
        || argv.has_letter('R')
        || argv.has("--recursive")
        || argv.is("rimraf");
    let paths = argv
        .operands()
        .filter(|path| is_recursive || path.ends_with('*') || path.contains("/.ssh/"));
    deleting_all(folder, paths)
}

/// PowerShell's `Remove-Item`, and cmd's `del` and `rd`.
fn windows_delete(argv: &Argv, folder: &str, input: Option<&str>) -> Option<Damage> {
    let asks = argv.has("-confirm /p");
    let is_filtered = argv.has("-filter -include");
    if asks || is_filtered {
        return None;
    }
    let is_recursive = argv.has("-recurse -r /s") || input.is_some();
    let is_switch = |word: &str| word.len() == 2 && word.starts_with('/') && word != "/*";
    let paths = argv.operands().filter(|word| !is_switch(word)).chain(input);
    deleting_all(
        folder,
        paths.filter(|path| is_recursive || path.ends_with('*')),
    )
}

fn find(argv: &Argv, folder: &str) -> Option<Damage> {
    let action = argv
        .arguments
        .iter()
        .position(|word| FIND_EXEC_ACTIONS.has_any_case(word));
    let executed = action.and_then(|index| Argv::parse(&argv.arguments[index + 1..], None));
    if !argv.has("-delete") && !executed.is_some_and(|command| command.is("rm shred unlink")) {
        return None;
    }
    let damage = deleting_all(folder, starting_points(argv))?;
    if !selects_by_name(argv) {
        Some(damage)
    } else if damage.kind == DamageKind::WideningDelete {
        Some(Damage::new(DamageKind::WideningDelete, Grade::Minor))
    } else if PathScope::if_empty(&damage.target) == PathScope::Machine {
        Some(Damage::to(DamageKind::Delete, Grade::Major, &damage.target))
    } else {
        None
    }
}

/// With `--delete`, `rsync` removes from its destination whatever its source lacks.
fn rsync(argv: &Argv, folder: &str) -> Option<Damage> {
    let deletes = argv.arguments.iter().any(|word| word.starts_with("--del"));
    if !deletes || argv.has_letter('n') {
        return None;
    }
    let destination = argv.operands().last()?;
    let path = destination
        .split_once(':')
        .map_or(destination, |(_host, path)| path);
    let mut damage = damage_of_deleting(&resolve(folder, path))?;
    if PathScope::from_path(&damage.target) == PathScope::Project {
        damage.grade = Grade::Major;
    }
    Some(damage)
}

/// The paths that `find` or `ls` would print.
pub fn listing(argv: &Argv) -> String {
    if selects_by_name(argv) || argv.has("-filter -include") {
        return UNKNOWN.to_owned();
    }
    let folder = if argv.is("find") {
        starting_points(argv).first().copied()
    } else {
        argv.operands().next()
    };
    format!("{}/*", folder.unwrap_or("."))
}

/// The folders that `find` searches.
fn starting_points(find: &Argv) -> Vec<&str> {
    let folders: Vec<&str> = find
        .arguments
        .iter()
        .map(String::as_str)
        .skip_while(|word| FIND_LEADING_OPTIONS.has_any_case(word))
        .take_while(|word| !word.starts_with(['-', '(', '!']))
        .collect();
    if folders.is_empty() {
        vec!["."]
    } else {
        folders
    }
}

/// Whether `find` takes only files with certain names, or empty ones.
fn selects_by_name(find: &Argv) -> bool {
    let mut is_negated = false;
    for [word, next] in find.arguments.array_windows() {
        let matches_all = next == "*" || next == "*.*";
        if FIND_NAME_TESTS.has_any_case(word) && !is_negated && !matches_all {
            return true;
        }
        is_negated = FIND_NEGATIONS.has_any_case(word);
    }
    find.has("-empty")
}
