//! Finds a path that a manifest, a workflow or an import names, and that is not there.
//!
//! # Method
//!
//! A reader for each format turns a file into declarations. Each has the paths that it may mean,
//! and says what happens if all are missing. A declaration is a suspect if it is new, or if the
//! change removes its target. Most changes have no suspect and remove nothing, and then the
//! repository is not read. Otherwise the unchanged files that mention a removed name are read too,
//! and each suspect is looked up among the head's paths. A missing path is excused if it was
//! already missing at the base, if git ignores it, if a template for it lies beside it, or if it is
//! new and its name says that a build makes it.
//!
//! # Blind spots
//!
//! Only plain, literal paths are followed: no variable, glob or URL, and no import by a package's
//! name or an alias. Imports are found line by line, so one whose path is on a later line than its
//! keyword is missed. Files that import a removed one are looked for only within its package. What
//! lies behind a symbolic link or in a submodule is assumed to exist. Nothing is checked in a
//! patch, or when only part of the work tree was read.

mod affected_files;
mod commands;
mod data_manifests;
mod declaration;
mod fields;
mod formats;
mod ignores;
mod imports;
mod judge;
mod line_manifests;
mod live_import;
mod lookup;
#[cfg(test)]
mod tests;
mod workflows;

use std::collections::{HashMap, HashSet};

use self::declaration::{Declaration, IfMissing, StartFolder};
use self::formats::{declarations_in, is_manifest};
use self::ignores::GitIgnores;
use self::judge::hit_for_missing;
use self::lookup::{PathChanges, PathLookup};
use crate::checks::engine::{
    ChangeView, Check, CrossFileHits, FileFilter, Gap, GapKind, Hit, ManualPage, Method,
    ParsedSource,
};
use crate::code::change::{FileChange, FileClass, Lines, PinnedExtent, Repository, Side};
use crate::code::error::Result;
use crate::code::finding::{Category, Severity};
use crate::code::syntax::is_test_path;
use crate::code::text::Text;

/// The `declared-path-missing` check.
pub static CHECK: Check = Check {
    id: "declared-path-missing",
    summary: "A manifest, workflow or import names a path that does not exist",
    gate: None,
    category: Category::Bug,
    page: ManualPage {
        finds: "A declared path that is missing at the head, or is there only in another letter \
                case, because the change declares it or removes it. It reads package manifests \
                (npm, Cargo, Python, Composer, gems, Go, MSBuild), Dockerfiles, Compose files, \
                GitHub workflows, GoReleaser files, `go:embed`, and relative imports. When the \
                declaring file is unchanged, the finding cites the removed path and relates the \
                declaration. It is `high` where the build or the start surely fails.",
        matters: "It works where the file was never added to git, and fails everywhere else.",
        example: "```js\nimport { retry } from './retry'; // retry.js was never added\n```",
        quiet: "Build outputs, ignored and generated paths, variables, globs, optional imports, \
                comments, fixtures and templates. It does not run on a patch, or on uncommitted \
                work narrowed to some paths, where the rest of the tree is unknown.",
    },
    files: FileFilter::Included,
    method: Method::Change(scan),
};

/// A declaration that may have lost its target, or never had one.
struct SuspectPath {
    /// The index of its file among the changed files, followed by the affected ones.
    file: usize,
    declaration: Declaration,
}

fn scan(view: ChangeView) -> CrossFileHits {
    let Some(repository) = view.repository else {
        return CrossFileHits::default();
    };
    let changes = PathChanges::new(view.files);
    let mut suspects = Vec::new();
    for (index, file) in view.files.iter().enumerate() {
        if file.class == FileClass::Authored {
            suspects.extend(suspects_in(file, index, &changes));
        }
    }

    // A gap goes to the first file that calls for a look at the repository, if any does.
    let first_removed = changes.removed.paths().next().and_then(|path| {
        view.files
            .iter()
            .find(|file| path_at_base(file) == Some(path))
    });
    let first_suspect = suspects.first().map(|suspect| &view.files[suspect.file]);
    let Some(FileChange { path: gap_path, .. }) = first_removed.or(first_suspect) else {
        return CrossFileHits::default();
    };
    look_up(view.files, repository, &changes, suspects, gap_path).unwrap_or_else(|error| {
        let reason = format!("declared paths could not be looked up: {error}");
        CrossFileHits {
            gaps: vec![Gap::new(gap_path, GapKind::Partial, reason)],
            ..CrossFileHits::default()
        }
    })
}

fn path_at_base(file: &FileChange) -> Option<&str> {
    Some(&file.version(Side::Base)?.path)
}

/// The declarations of a file that cannot be cleared by looking at the change alone.
fn suspects_in(file: &FileChange, index: usize, changes: &PathChanges) -> Vec<SuspectPath> {
    let has_moved = file.old_path().is_some();
    let declarations = match file.text(Side::Head) {
        // A move or a removal can break an import on a line that stays.
        Some(text) if has_moved || changes.removes_any() => {
            declarations_in(file, Side::Head, 1..=text.line_count())
        }
        _ => declarations_in(file, Side::Head, file.changed_lines(Side::Head)),
    };
    let mut suspects = Vec::new();
    for declaration in declarations {
        if changes.adds_target(&declaration) {
            continue;
        }
        let is_new = has_moved || file.changes(Side::Head, Lines::one(declaration.line));
        // A searched path of unknown effect can still be spelt in the wrong letter case.
        let can_be_judged =
            declaration.if_missing != IfMissing::Unknown || declaration.start == StartFolder::Any;
        if (is_new && can_be_judged) || changes.removed_target(&declaration).is_some() {
            suspects.push(SuspectPath {
                file: index,
                declaration,
            });
        }
    }
    suspects
}

/// Looks up the `suspects` in the repository, with those of the files that mention a removed path.
fn look_up(
    changed: &[FileChange],
    repository: &dyn Repository,
    changes: &PathChanges,
    mut suspects: Vec<SuspectPath>,
    gap_path: &str,
) -> Result<CrossFileHits> {
    let mut found = CrossFileHits::default();
    let head = repository.index()?;
    if head.extent == PinnedExtent::Part {
        tracing::debug!("declared paths are not checked, since only part of the tree was read");
        return Ok(found);
    }

    // Add the unchanged files that may name a removed path.
    if changes.removes_any() {
        let search = affected_files::search(&changes.removed, changed, repository)?;
        found.affected_files = search.files;
        if let Some(reason) = search.why_incomplete {
            found
                .gaps
                .push(Gap::new(gap_path, GapKind::Partial, reason));
        }
    }
    let affected = found.affected_files.iter().map(|affected| &affected.file);
    let files: Vec<&FileChange> = changed.iter().chain(affected).collect();
    for (index, file) in files.iter().enumerate().skip(changed.len()) {
        suspects.extend(suspects_in(file, index, changes));
    }

    // Judge those whose path is missing, and drop what git ignores.
    let paths = PathLookup::new(head, changes);
    suspects.retain(|suspect| !paths.exists(&suspect.declaration));
    let mut hits = Vec::new();
    for of_one_file in suspects.chunk_by(|one, next| one.file == next.file) {
        hits.extend(hits_in(files[of_one_file[0].file], of_one_file, &paths));
    }
    let missing = hits
        .iter()
        .flat_map(|(suspect, _)| &suspect.declaration.candidates);
    let ignores = GitIgnores::read(repository, missing.map(String::as_str))?;
    hits.retain(|(suspect, _)| !ignores.cover(&suspect.declaration));

    // A hit in an unchanged file is blamed on the changed file that removes its target.
    let by_old_path: HashMap<&str, usize> = changed
        .iter()
        .enumerate()
        .filter_map(|(index, file)| Some((path_at_base(file)?, index)))
        .collect();
    for (suspect, hit) in hits {
        if suspect.file < changed.len() {
            found.hits.push((suspect.file, hit));
        } else if let Some(removed) = changes.removed_target(&suspect.declaration)
            && let Some(&cause) = by_old_path.get(removed)
        {
            let affected = &mut found.affected_files[suspect.file - changed.len()];
            affected.hits.push((cause, hit));
        }
    }
    found
        .affected_files
        .retain(|affected| !affected.hits.is_empty());
    Ok(found)
}

/// Judges one file's declarations of missing paths.
fn hits_in<'s>(
    file: &FileChange,
    suspects: &'s [SuspectPath],
    paths: &PathLookup,
) -> Vec<(&'s SuspectPath, Hit)> {
    let Some(source) = ParsedSource::new(file, Side::Head) else {
        return Vec::new();
    };
    let import_syntax = if is_manifest(source.path) {
        None
    } else {
        imports::syntax_of(source.path, source.text)
    };
    let old_lines = 1..=file.text(Side::Base).map_or(0, Text::line_count);
    let old_declarations = declarations_in(file, Side::Base, old_lines);
    let already_missing: HashSet<&str> = old_declarations
        .iter()
        .filter(|declaration| !paths.existed(declaration))
        .map(Declaration::tail)
        .collect();

    let mut hits = Vec::new();
    for suspect in suspects {
        let declaration = &suspect.declaration;
        if already_missing.contains(declaration.tail()) {
            continue;
        }
        let Some(mut hit) = hit_for_missing(declaration, paths) else {
            continue;
        };
        if import_syntax.is_some_and(|syntax| !live_import::is_live(syntax, &source, declaration)) {
            continue;
        }
        // A broken test fails loudly, and ships nothing.
        if is_test_path(source.path) {
            hit.severity = hit.severity.min(Severity::Medium);
        }
        hits.push((suspect, hit));
    }
    hits
}
