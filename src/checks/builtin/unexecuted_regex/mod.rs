//! Gate G5: finds a regex in a specification that does not find what the text says it finds.
//!
//! # Method
//!
//! A document counts as a specification if its path or a heading says so. Its `grep`, `rg` and
//! `git grep` commands are parsed, and the words round each are read for a claimed count
//! (`document`, `command`, `claim`). For each search that the change adds, the pattern is
//! translated from grep's dialect (`dialect`), the targets are expanded against the head's paths
//! (`targets`), and the matches are counted in this process (`evaluation`). No command is ever run.
//! A count that differs from the claim is a hit, and a search that cannot be evaluated is a gap.
//!
//! # Blind spots
//!
//! Claims are read in English, from the command's own line or the next. A command with a variable,
//! a redirection or no target is passed over without a word. Back-references, look-around, unknown
//! options and any pipe but `| wc -l` cannot be evaluated. Targets always start from the
//! repository's root, and a binary file counts as having no match. A search that the document
//! already had is not run again, even if the change makes it false.

mod claim;
mod command;
mod dialect;
mod document;
mod evaluation;
mod targets;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use self::document::{WrittenSearch, new_searches};
use self::evaluation::SearchRun;
use self::targets::files_searched;
use crate::checks::engine::{
    ChangeView, Check, CrossFileHits, FileFilter, Gap, GapKind, ManualPage, Method,
};
use crate::code::change::{Change, Content, FileChange, Repository};
use crate::code::error::Result;
use crate::code::finding::{Category, Gate};
use crate::code::text::digest;

/// The `unexecuted-regex` check.
pub static CHECK: Check = Check {
    id: "unexecuted-regex",
    summary: "A regex in a specification does not find what the text claims",
    gate: Some(Gate::G5),
    category: Category::Bug,
    page: ManualPage {
        finds: "A `grep`, `rg` or `git grep` command, or a regex said to match in a path, that a \
                specification, plan or list of acceptance criteria gains, and whose count on the \
                named files at the head is not the claimed one. With no count given, one that \
                finds nothing is `low`, as the work may be still to do, unless its words are there \
                and it misses them. The regex is evaluated in process, in grep's dialect; no command runs.",
        matters: "A criterion that was never tried fails correct work, or passes wrong work.",
        example: "```markdown\n- `grep -cE 'retry\\|backoff' client.py` returns 2\n```",
        quiet: "Other documents, and commands with variables. A search that cannot be run, such as \
                one of a file that does not exist yet, is an `unverified` item, and leaves the gate \
                `not-examined`.",
    },
    files: FileFilter::Included,
    method: Method::Change(scan),
};

/// How many searches one review runs, as each may read the whole tree.
const MAX_SEARCHES: usize = 200;

fn scan(view: ChangeView) -> CrossFileHits {
    // Each search, with the index of its document.
    let mut searches = Vec::new();
    for (index, file) in view.files.iter().enumerate() {
        searches.extend(new_searches(file).into_iter().map(|search| (index, search)));
    }
    if searches.is_empty() {
        return CrossFileHits::default();
    }
    let reason = match view.repository {
        Some(repository) => match run_searches(&searches, view.files, repository) {
            Ok(found) => return found,
            Err(error) => format!("its regexes could not be run: {error}"),
        },
        None => "its regexes were not run, as a patch lacks their target files".to_owned(),
    };
    let mut gaps: Vec<Gap> = searches
        .iter()
        .map(|&(index, _)| Gap::new(&view.files[index].path, GapKind::SearchNotRun, &reason))
        .collect();
    gaps.dedup();
    CrossFileHits {
        gaps,
        ..CrossFileHits::default()
    }
}

fn run_searches(
    searches: &[(usize, WrittenSearch)],
    files: &[FileChange],
    repository: &dyn Repository,
) -> Result<CrossFileHits> {
    let repository = whole_tree(repository)?;
    let listing = repository.index()?;
    let mut found = CrossFileHits::default();

    // Compile each search, and find its files.
    let mut runs = Vec::new();
    for (number, (index, search)) in searches.iter().enumerate() {
        let document = &files[*index];
        if number >= MAX_SEARCHES {
            let why = format!("a review runs at most {MAX_SEARCHES} searches");
            found.gaps.push(not_run(document, search, &why));
            continue;
        }
        match SearchRun::new(search, listing) {
            Ok(run) => runs.push((*index, run)),
            Err(why) => found.gaps.push(not_run(document, search, why)),
        }
    }

    // Read each file once, for all the searches.
    let paths: BTreeSet<&str> = runs.iter().flat_map(|(_, run)| run.paths()).collect();
    repository.read(&Vec::from_iter(paths), &mut |path, content| {
        for (_, run) in &mut runs {
            run.add_file(path, &content);
        }
    })?;

    // Compare each count with its claim.
    for (index, run) in runs {
        let search = run.search;
        match run.finish() {
            Ok(Some(hit)) => found.hits.push((index, hit)),
            Ok(None) => {}
            Err(why) => found.gaps.push(not_run(&files[index], search, why)),
        }
    }
    Ok(found)
}

/// The gap that a search leaves if it is not run.
fn not_run(document: &FileChange, search: &WrittenSearch, why: &str) -> Gap {
    let line = search.line;
    tracing::debug!(path = document.path, line, why, "a search is not run");
    let reason = format!("the search on line {line} was not run: {why}");
    Gap::new(&document.path, GapKind::SearchNotRun, reason)
}

/// All of the head, even if only some paths are under review. A plan that is reviewed as a named
/// file searches files that were not named.
fn whole_tree(repository: &dyn Repository) -> Result<&dyn Repository> {
    Ok(repository.whole_work_tree()?.unwrap_or(repository))
}

/// A digest of all that decides this check's result: the searches that the change adds, and the
/// files that they read. Returns `None` if it adds none, or if the files cannot be read.
pub fn regex_inputs(change: &Change, repository: &dyn Repository) -> Option<String> {
    let searches: Vec<WrittenSearch> = change
        .files
        .iter()
        .flat_map(new_searches)
        .take(MAX_SEARCHES)
        .collect();
    if searches.is_empty() {
        return None;
    }
    let repository = whole_tree(repository).ok()?;
    let listing = repository.index().ok()?;
    let paths: BTreeSet<&str> = searches
        .iter()
        .filter_map(|search| files_searched(&search.grep, listing))
        .flatten()
        .collect();

    let mut parts: Vec<String> = searches.iter().map(WrittenSearch::key).collect();
    let read = repository.read(&Vec::from_iter(paths), &mut |path, content| {
        let text = match &content {
            Content::Text(text) => text.as_str(),
            _ => "",
        };
        parts.push(digest([path, text]));
    });
    read.ok()?;
    Some(digest(parts))
}
