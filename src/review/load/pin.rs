//! Pins a scope or a patch, and reads the configuration that governs it.

use std::path::Path;
use std::sync::Arc;

use super::classify::classifier;
use super::disclosures::{self, Audience};
use super::patch::change_of;
use super::pinned::{ChangeOrigin, PinnedChange, paths_of};
use super::unshown::unshown_in_patch;
use crate::checks::{self, FILE_NAME, Rules, RulesFile};
use crate::code::change::{Change, Patch, Scope, ScopeKind};
use crate::code::error::{Error, Result};
use crate::code::parallel::{map_on_cores, side_by_side};
use crate::code::text::{digest, folders_holding};
use crate::config::{Config, ConfigLayer, REPOSITORY_FILE, UserSettings};
use crate::git::{ConfigSource, Repo, ScopeRequest};
use crate::process::Cancel;
use crate::record::Note;
use crate::store::{Saving, Store, input_name, read_bytes};

/// Pins a scope for the user's own eyes.
pub fn pin_scope(
    scope: &ScopeRequest,
    settings: &UserSettings,
    cancel: &Cancel,
) -> Result<PinnedChange> {
    pin_scope_for(Audience::User, scope, settings, cancel)
}

/// Pins a scope. `audience` decides whether the notes may name files of this checkout.
pub(super) fn pin_scope_for(
    audience: Audience,
    scope: &ScopeRequest,
    settings: &UserSettings,
    cancel: &Cancel,
) -> Result<PinnedChange> {
    let mut resolved = scope.resolve(cancel)?;
    // The reports that a loop writes into the work tree are no part of the work.
    let reports = Store::new(resolved.repo.git_dir(), Saving::Off).loop_reports();
    resolved.leave_out(&reports);
    let config = configure(settings, Some((&resolved.repo, resolved.config_source())))?;
    let trees = Arc::new(resolved.pin(config.sizes)?);
    let (change, left_out) = side_by_side(
        || trees.read_change(config.sizes),
        || disclosures::on_work_left_out(&trees, audience, cancel),
    );
    let mut change = change?;
    if trees.scope.head.is_none() {
        // That holds even for a report that has been staged or committed.
        change
            .files
            .retain(|file| !reports.contains(&file.path) || file.old_path().is_some());
    }
    let mut pinned = classified(
        change,
        trees.scope.clone(),
        config,
        ChangeOrigin::Git(trees),
    )?;
    pinned.notes.extend(left_out);
    Ok(pinned)
}

/// Pins the patch in a file. `scope` says only where to look for a repository, and for its settings.
pub(super) fn pin_patch(
    path: &Path,
    scope: &ScopeRequest,
    settings: &UserSettings,
    cancel: &Cancel,
) -> Result<PinnedChange> {
    let origin = ChangeOrigin::Patch(scope.patch_repository(cancel)?.map(Box::new));
    let config = configure(settings, origin.source())?;
    let name = input_name(path);
    let help = "give `--diff` a patch file, or `-` for standard input";
    let bytes = read_bytes(&scope.start()?, path, config.sizes, help)?;
    let patch = Patch::parse(&bytes, config.sizes.file_bytes)
        .map_err(|error| Error::usage(format!("{name}: {error}"), error.help()))?;
    let is_series = patch.is_series();
    let change = change_of(patch, origin.source().map(|(repo, _)| repo), config.sizes)?;
    config.sizes.check_files(change.files.len())?;

    let scope = Scope {
        kind: ScopeKind::Diff,
        branch: None,
        label: format!("the patch in {name}"),
        base: None,
        head: None,
        snapshot: Some(digest([&bytes])),
    };
    let unshown = unshown_in_patch(&bytes, &change, is_series);
    Ok(PinnedChange {
        unshown,
        ..classified(change, scope, config, origin)?
    })
}

/// The user's settings, with those of the repository's `proofmark.toml` in between.
fn configure(settings: &UserSettings, source: Option<(&Repo, &ConfigSource)>) -> Result<Config> {
    let mut repository = None;
    if let Some((repo, source)) = source
        && let Some(Some(text)) = source.read_required(repo, &[REPOSITORY_FILE.into()])?.pop()
    {
        tracing::debug!("the repository's {REPOSITORY_FILE} applies");
        repository = Some(ConfigLayer::from_repository_file(&text)?);
    }
    settings.resolve(repository.as_ref())
}

/// Classifies the change's files, and reads the rules that govern them.
fn classified(
    mut change: Change,
    scope: Scope,
    config: Config,
    origin: ChangeOrigin,
) -> Result<PinnedChange> {
    // Each mostly waits for git.
    let (classifier, rules_and_notes) = side_by_side(
        || classifier(&change, &config, &origin),
        || rules_and_notes(&change, scope.kind, &origin),
    );
    let (rules, mut notes) = rules_and_notes?;
    let classifier = classifier?;
    let classes = map_on_cores(&change.files, |file| classifier.classify(file));
    for (file, class) in change.files.iter_mut().zip(classes) {
        file.class = class;
    }
    if !change.files.is_empty()
        && let Some(note) = disclosures::on_checks_turned_off(&config)
    {
        notes.push(note);
    }
    Ok(PinnedChange {
        change,
        scope,
        origin,
        config,
        rules,
        notes,
        unshown: Vec::new(),
    })
}

/// The rules, and a note for each file of settings that is edited.
fn rules_and_notes(
    change: &Change,
    kind: ScopeKind,
    origin: &ChangeOrigin,
) -> Result<(Rules, Vec<Note>)> {
    let rules = match origin.source() {
        Some((repo, source)) => read_rules(change, repo, source)?,
        None => Rules::default(),
    };
    // Files that are read whole only look new.
    let edited: Vec<&str> = if kind == ScopeKind::Paths {
        Vec::new()
    } else {
        paths_of(change).collect()
    };
    let notes = disclosures::on_settings(&edited, &rules, origin.source())?;
    Ok((rules, notes))
}

/// The rules files of the root and of every folder above a changed file.
fn read_rules(change: &Change, repo: &Repo, source: &ConfigSource) -> Result<Rules> {
    let folders = folders_holding(change.files.iter().map(|file| file.path.as_str()));
    let paths = source.find(repo, &Vec::from_iter(folders), FILE_NAME)?;
    let mut files = Vec::new();
    for (path, text) in paths.iter().zip(source.read_required(repo, &paths)?) {
        if let Some(text) = text {
            tracing::debug!(path, "a rules file applies");
            let is_check = |id: &str| checks::find(id).is_some();
            files.push(RulesFile::parse(path, &text, &is_check)?);
        }
    }
    Ok(Rules::new(files))
}
