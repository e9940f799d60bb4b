//! A path that a manifest, a workflow or an import names, and that is not there.

mod affected_files;
mod configs;
mod declaration;
mod fields;
mod imports;
mod lists;
#[cfg(test)]
mod tests;
mod trees;

use std::collections::{HashMap, HashSet};

use self::declaration::{Base, Declaration, Need};
use self::trees::{Ignores, Moves, Trees};
use crate::checks::engine::{
    ChangeView, Check, CrossFileHits, FileFilter, Hit, ManualPage, Message, Method, ParsedSource,
};
use crate::code::change::{
    Classifier, FileChange, FileClass, Lines, PinnedExtent, Repository, Side, VendoredTrees,
};
use crate::code::error::Result;
use crate::code::finding::{Category, Severity};
use crate::code::syntax::is_test_path;
use crate::code::text::WordList;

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
    reach: FileFilter::Included,
    method: Method::Change(look),
};

/// A declaration that may have lost its target, or never had one.
struct Doubt {
    /// An index into the change's files, and past them into the bystanders.
    file: usize,
    declaration: Declaration,
}

fn look(scene: ChangeView) -> CrossFileHits {
    let Some(repository) = scene.repository else {
        return CrossFileHits::default();
    };
    let moves = Moves::of(scene.files);
    let changed = scene
        .files
        .iter()
        .enumerate()
        .filter(|(_, file)| file.class == FileClass::Authored);
    let doubts: Vec<Doubt> = changed
        .flat_map(|(at, file)| doubts_in(file, at, &moves))
        .collect();
    let first_removal = moves.removed.paths().next().and_then(|path| {
        scene
            .files
            .iter()
            .position(|it| it.version(Side::Base).is_some_and(|it| it.path == path))
    });
    let Some(asker) = first_removal.or(doubts.first().map(|doubt| doubt.file)) else {
        return CrossFileHits::default();
    };
    settle(scene.files, repository, &moves, doubts, asker).unwrap_or_else(|error| CrossFileHits {
        problems: vec![(
            asker,
            format!("declared paths could not be looked up: {error}"),
        )],
        ..CrossFileHits::default()
    })
}

/// What the change alone cannot vouch for, so that most changes need no look at the repository.
fn doubts_in(file: &FileChange, index: usize, moves: &Moves) -> Vec<Doubt> {
    let has_moved = file.old_path().is_some();
    let all_lines = has_moved || moves.removed.paths().next().is_some();
    let found = match file.text(Side::Head) {
        Some(text) if all_lines => declared(file, Side::Head, 1..=text.line_count()),
        _ => declared(file, Side::Head, file.changed_lines(Side::Head)),
    };
    let is_doubtful = |it: &Declaration| {
        let is_new = has_moved || file.changes(Side::Head, Lines::one(it.line));
        let is_judged = it.need != Need::Unknown || it.base == Base::Any;
        !it.candidates
            .iter()
            .any(|path| moves.added.first_at(path).is_some())
            && (is_new && is_judged || moves.removed_target(it).is_some())
    };
    let doubts = found.into_iter().filter(is_doubtful);
    doubts
        .map(|declaration| Doubt {
            file: index,
            declaration,
        })
        .collect()
}

/// The imports on `lines`, and all that the file declares as a manifest.
fn declared(file: &FileChange, side: Side, lines: impl Iterator<Item = u32>) -> Vec<Declaration> {
    let Some(ParsedSource { path, text, .. }) =
        ParsedSource::new(file, side).filter(|it| !is_sample(it.path))
    else {
        return Vec::new();
    };
    if let Some(read) = configs::reader_of(path) {
        read(path, &fields::fields_of(path, text).unwrap_or_default())
    } else if let Some(read) = lists::reader_of(path) {
        read(path, text)
    } else {
        let imports = imports::imports_of(path, text);
        imports
            .map(|it| imports::declared(it, path, text, lines))
            .unwrap_or_default()
    }
}

fn settle(
    files: &[FileChange],
    repository: &dyn Repository,
    moves: &Moves,
    mut doubts: Vec<Doubt>,
    asker: usize,
) -> Result<CrossFileHits> {
    let mut survey = CrossFileHits::default();
    let head = repository.listing()?;
    if head.extent == PinnedExtent::Part {
        return Ok(survey);
    }
    if moves.removed.paths().next().is_some() {
        let (found, problem) = affected_files::mentioning(&moves.removed, files, repository)?;
        survey
            .problems
            .extend(problem.map(|problem| (asker, problem)));
        survey.bystanders = found;
        let vendored = VendoredTrees::among(head.paths());
        let classifier = Classifier {
            vendored,
            ..Classifier::default()
        };
        survey
            .bystanders
            .retain(|it| classifier.classify(&it.file) == FileClass::Authored);
    }
    let others = survey.bystanders.iter().map(|bystander| &bystander.file);
    let all: Vec<&FileChange> = files.iter().chain(others).collect();
    doubts.extend((files.len()..all.len()).flat_map(|at| doubts_in(all[at], at, moves)));

    let trees = Trees::new(head, moves);
    doubts.retain(|doubt| !trees.is_met(&doubt.declaration));
    let mut faults = Vec::new();
    for doubts in doubts.chunk_by(|one, next| one.file == next.file) {
        faults.extend(faults_in(all[doubts[0].file], doubts, &trees, moves));
    }
    let wanted = faults
        .iter()
        .flat_map(|(doubt, _)| &doubt.declaration.candidates);
    let ignores = Ignores::read(repository, wanted.map(String::as_str))?;
    faults.retain(|(doubt, _)| !ignores.cover(&doubt.declaration));

    let old_paths = files.iter().enumerate();
    let causes: HashMap<&str, usize> = old_paths
        .filter_map(|(at, it)| Some((it.version(Side::Base)?.path.as_str(), at)))
        .collect();
    for (doubt, hit) in faults {
        let cause = moves
            .removed_target(&doubt.declaration)
            .and_then(|path| causes.get(path));
        match doubt.file.checked_sub(files.len()) {
            None => survey.hits.push((doubt.file, hit)),
            Some(at) => survey.bystanders[at]
                .hits
                .extend(cause.map(|&cause| (cause, hit))),
        }
    }
    survey
        .bystanders
        .retain(|bystander| !bystander.hits.is_empty());
    Ok(survey)
}

/// Judges one file's declarations of missing paths.
fn faults_in<'d>(
    file: &FileChange,
    doubts: &'d [Doubt],
    trees: &Trees,
    moves: &Moves,
) -> Vec<(&'d Doubt, Hit)> {
    let Some(source) = ParsedSource::new(file, Side::Head) else {
        return Vec::new();
    };
    let imports =
        imports::imports_of(source.path, source.text).filter(|_| !is_manifest(source.path));
    let before = declared(
        file,
        Side::Base,
        1..=file.text(Side::Base).map_or(0, |it| it.line_count()),
    );
    let already_missing: HashSet<&str> = before
        .iter()
        .filter(|it| !trees.was_met(it))
        .map(Declaration::tail)
        .collect();
    let fault = |doubt: &'d Doubt| {
        let declaration = &doubt.declaration;
        let (severity, message) = judge(declaration, trees, moves)?;
        let is_live = || imports.is_none_or(|it| imports::is_live(it, &source, declaration));
        // A broken test fails loudly, and ships nothing.
        let ceiling = if is_test_path(source.path) {
            Severity::Medium
        } else {
            Severity::High
        };
        let lines = Lines::one(declaration.line);
        (!already_missing.contains(declaration.tail()) && is_live()).then(|| {
            (
                doubt,
                Hit::in_text(lines, &declaration.written, severity.min(ceiling), message),
            )
        })
    };
    doubts.iter().filter_map(fault).collect()
}

fn judge(declaration: &Declaration, trees: &Trees, moves: &Moves) -> Option<(Severity, Message)> {
    let Declaration {
        written,
        provided,
        base,
        ..
    } = declaration;
    let is_known = provided.as_ref().is_none_or(|path| trees.has(path));
    let need = if is_known {
        declaration.need
    } else {
        Need::Unknown
    };
    let impact = "Whatever reads this declaration fails, or goes on without the file.";
    let (severity, title, fix) = if trees.has_template(declaration) {
        return None;
    } else if moves.removed_target(declaration).is_some() {
        let title = format!("`{written}` is still declared, but the change removes it");
        let severity = if trees.is_made(declaration) {
            Severity::Medium
        } else {
            need.if_removed()
        };
        (
            severity,
            title,
            "Update or remove each declaration, or keep the file.",
        )
    } else if let Some(actual) = trees.in_other_case(declaration) {
        let title = format!("`{written}` differs in letter case from `{actual}`");
        let message = Message {
            title,
            impact: "It is found on macOS and Windows, but not on Linux.",
            fix: "Spell the path as git has it.",
        };
        return Some((need.if_new().unwrap_or(Severity::Medium), message));
    } else if trees.is_made(declaration)
        || (*base != Base::Known && trees.has_elsewhere(declaration))
    {
        return None;
    } else {
        let fix = "Add the file to git, or correct the path. If a build makes it, git-ignore it.";
        (
            need.if_new()?,
            format!("`{written}` is declared, but does not exist"),
            fix,
        )
    };
    Some((severity, Message { title, impact, fix }))
}

fn is_manifest(path: &str) -> bool {
    configs::reader_of(path).is_some() || lists::reader_of(path).is_some()
}

/// Whether a file is data for a test, or is copied elsewhere before its paths mean anything.
fn is_sample(path: &str) -> bool {
    const FOLDERS: WordList = WordList(
        "*fixture* testdata test_data test-data __snapshots__ snapshots cases baselines corpus \
         template templates template-* *-template skeleton stubs blueprints snippets *{{*",
    );
    FOLDERS.has_folder_of(path) || path.contains("test/resources/") || path.contains("tests/ui/")
}
