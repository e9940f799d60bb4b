//! Programs that delete files.

use crate::code::text::is_listed;
use crate::skills::finding::Grade;
use crate::skills::safety::destructive::argv::Argv;
use crate::skills::safety::destructive::harm::{Class, Harm, worst};
use crate::skills::safety::destructive::reach::{Reach, deleting, within};
use crate::skills::safety::destructive::value::{MAYBE_EMPTY, UNKNOWN};

pub fn harm_of(argv: &Argv, folder: &str, input: Option<&str>) -> Option<Harm> {
    let all = |paths: Vec<&str>| worst(paths.iter().filter_map(|it| deleting(&within(folder, it))));
    match argv.program.as_str() {
        "rm" | "shred" | "srm" | "rimraf" => {
            let asks = argv.has("--interactive")
                || (argv.has_letter('i') || argv.has_letter('I')) && !argv.has_letter('f');
            let descends = argv.has_letter('r')
                || argv.has_letter('R')
                || argv.has("--recursive")
                || argv.is("rimraf");
            let is_wide = |it: &&str| descends || it.ends_with('*') || it.contains("/.ssh/");
            all(argv.operands().filter(is_wide).collect()).filter(|_| !asks)
        }
        "remove-item" | "ri" | "del" | "erase" | "rd" | "rmdir" if !argv.has("-confirm /p") => {
            let descends = argv.has("-recurse -r /s") || input.is_some();
            let is_path = |it: &&str| !(it.len() == 2 && it.starts_with('/') && !it.ends_with('*'));
            let paths = argv.operands().filter(is_path).chain(input);
            all(paths.filter(|it| descends || it.ends_with('*')).collect())
                .filter(|_| !argv.has("-filter -include"))
        }
        "find" => {
            let run = argv
                .arguments
                .iter()
                .position(|it| is_listed("-exec -execdir", it));
            let run = run.and_then(|at| Argv::of(&argv.arguments[at + 1..], None));
            let deletes = argv.has("-delete") || run.is_some_and(|it| it.is("rm shred unlink"));
            let harm = all(roots_of(argv)).filter(|_| deletes)?;
            match Reach::of(&harm.object.replace(MAYBE_EMPTY, "")) {
                _ if harm.class == Class::Widening && is_selective(argv) => {
                    Class::Widening.graded(Grade::Minor)
                }
                Reach::Machine if is_selective(argv) => {
                    Class::Delete.on(&harm.object, Grade::Major)
                }
                _ if is_selective(argv) => None,
                _ => Some(harm),
            }
        }
        "rsync"
            if !argv.has_letter('n') && argv.arguments.iter().any(|it| it.starts_with("--del")) =>
        {
            let target = argv.operands().last()?;
            let harm = deleting(&within(
                folder,
                target.split_once(':').map_or(target, |it| it.1),
            ))?;
            let grade = if Reach::of(&harm.object) == Reach::Project {
                Grade::Major
            } else {
                harm.grade
            };
            Some(Harm { grade, ..harm })
        }
        "mv" if argv.operands().last() == Some("/dev/null") => all(argv.operands().collect()),
        "crontab" if argv.has("-r") => Class::Delete.graded(Grade::Major),
        _ => None,
    }
}

/// The paths that `find` or `ls` would print.
pub fn listing(argv: &Argv) -> String {
    let is_filtered = is_selective(argv) || argv.has("-filter -include");
    let roots = if argv.is("find") {
        roots_of(argv)
    } else {
        argv.operands().collect()
    };
    let root = roots.first().unwrap_or(&".");
    if is_filtered {
        UNKNOWN.to_owned()
    } else {
        format!("{root}/*")
    }
}

fn roots_of(find: &Argv) -> Vec<&str> {
    let words = find
        .arguments
        .iter()
        .map(String::as_str)
        .skip_while(|it| is_listed("-L -H -P", it));
    let roots: Vec<&str> = words
        .take_while(|it| !it.starts_with(['-', '(', '!']))
        .collect();
    if roots.is_empty() { vec!["."] } else { roots }
}

fn is_selective(find: &Argv) -> bool {
    let picks = |it: &[String]| {
        !is_listed("! -not", &it[0])
            && is_listed("-name -iname -path -ipath -regex", &it[1])
            && !is_listed("* *.*", &it[2])
    };
    let words = [&[String::new()], &find.arguments[..]].concat();
    find.has("-empty") || words.windows(3).any(picks)
}
