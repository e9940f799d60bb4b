//! Pins the change, and reads the configuration that governs it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Request;
use crate::change::{
    Attributes, Change, Classifier, Patch, Repository, Scope, ScopeKind, Text, file_name,
    folders_holding,
};
use crate::config::{Config, Layer, REPOSITORY_FILE};
use crate::context::{Background, Guidance, is_guide};
use crate::error::{Error, Result};
use crate::git::{Pinned, PullEnds, Repo, ScopeRequest, SizeLimits, Trusted};
use crate::pipeline::{input_name, read_bytes};
use crate::process::Cancel;
use crate::report::Note;
use crate::rules::{Rules, is_rules_file};
use crate::store::{Saving, Store};
use crate::util::{digest, map_on_cores, side_by_side};

const ATTRIBUTES_FILE: &str = ".gitattributes";

pub(super) struct Loaded {
    pub change: Change,
    /// The whole head. A patch has none.
    pub repository: Option<Arc<dyn Repository>>,
    /// The work tree, if there is one.
    pub root: Option<PathBuf>,
    /// Where the store goes, if there is a repository.
    pub git_dir: Option<PathBuf>,
    pub scope: Scope,
    pub config: Config,
    pub rules: Rules,
    pub notes: Vec<Note>,
    pub origin: Origin,
}

/// Where the change was read.
pub(super) enum Origin {
    Git(Arc<Pinned>),
    /// With the repository around it, if any.
    Patch(Option<Box<(Repo, Trusted)>>),
}

impl Loaded {
    pub fn store(&self) -> Option<Store> {
        let saving = if self.config.save { Saving::On } else { Saving::Off };
        Some(Store::new(self.git_dir.as_deref()?, saving))
    }

    /// The branch that is checked out, whatever the scope is.
    pub fn checkout(&self) -> Result<Option<String>> {
        self.origin.source().map_or(Ok(None), |(repo, _)| repo.current_branch())
    }

    /// Names both ends of the change.
    pub fn tree(&self) -> String {
        let Scope { base, head, snapshot, .. } = &self.scope;
        [base, head, snapshot].map(|id| id.as_deref().unwrap_or_default()).join(" ")
    }

    /// The commit messages and the guidance, which only a model needs.
    pub fn background(&self) -> Result<Background> {
        let Some((repo, trusted)) = self.origin.source() else { return Ok(Background::default()) };
        let commit_messages = match &self.origin {
            Origin::Git(pinned) => pinned.commit_messages()?,
            Origin::Patch(_) => Vec::new(),
        };
        let changed: Vec<&str> = paths_of(&self.change).collect();
        let paths = Guidance::candidates(trusted.paths(repo)?, &changed);
        let texts = trusted.read(repo, &paths)?;
        let files = paths.into_iter().zip(texts);
        let files = files.filter_map(|(path, text)| Some((path, text?.as_str().to_owned())));
        Ok(Background { commit_messages, guidance: Guidance::among(files, &changed) })
    }
}

/// A repository, and the part of it that may configure the review.
type Source<'a> = Option<(&'a Repo, &'a Trusted)>;

impl Origin {
    fn source(&self) -> Source<'_> {
        match self {
            Self::Git(pinned) => Some((&pinned.repo, &pinned.trusted)),
            Self::Patch(around) => around.as_deref().map(|(repo, trusted)| (repo, trusted)),
        }
    }
}

pub(super) fn load(request: &Request, pull: Option<PullEnds>, cancel: &Cancel) -> Result<Loaded> {
    if let Some(path) = &request.patch {
        return load_patch(request, path, cancel);
    }
    let mut resolved = ScopeRequest { pull, ..request.scope.clone() }.resolve(cancel)?;
    let reports = Store::new(resolved.repo.own_dir(), Saving::Off).loop_reports();
    resolved.leave_out(&reports);
    let config = configure(request, Some((&resolved.repo, resolved.trusted())))?;
    let pinned = Arc::new(resolved.pin(config.sizes)?);
    let mut change = pinned.read_change(config.sizes)?;
    if pinned.scope.head.is_none() {
        // Staged or committed, a loop's report is still no part of the work.
        change.files.retain(|file| !reports.contains(&file.path) || file.old_path().is_some());
    }
    finish(change, pinned.scope.clone(), config, Origin::Git(pinned))
}

fn load_patch(request: &Request, path: &Path, cancel: &Cancel) -> Result<Loaded> {
    let origin = Origin::Patch(request.scope.surroundings(cancel)?.map(Box::new));
    let source = origin.source();
    let config = configure(request, source)?;
    let name = input_name(path);
    let help = "give `--diff` a patch file, or `-` for standard input";
    let bytes = read_bytes(&request.scope.start()?, path, config.sizes, help)?;
    let patch = Patch::parse(&bytes, config.sizes.file_bytes)
        .map_err(|error| Error::new(format!("{name}: {error}"), error.help()))?;
    let change = match source {
        None => patch.into_change(None),
        Some((repo, _)) => {
            let known = whole_texts(&patch, repo, config.sizes)?;
            patch.into_change(Some(&|path: &str| known.get(path).cloned().unwrap_or_default()))
        }
    };
    config.sizes.check_files(change.files.len())?;
    let snapshot = Some(digest([&bytes]));
    let scope = Scope {
        kind: ScopeKind::Diff,
        branch: None,
        label: format!("the patch in {name}"),
        base: None,
        head: None,
        snapshot,
    };
    finish(change, scope, config, origin)
}

/// The repository's versions of each patched file, against which the hunks may make it whole.
fn whole_texts(
    patch: &Patch,
    repo: &Repo,
    limits: SizeLimits,
) -> Result<HashMap<String, Vec<Text>>> {
    let wanted = patch.wanted().into_iter().flat_map(|wanted| {
        let names = wanted.blob_ids.into_iter().chain([format!("HEAD:{}", wanted.path)]);
        names.map(move |name| (wanted.path.clone(), name))
    });
    let (paths, names): (Vec<_>, Vec<_>) = wanted.unzip();
    let mut known: HashMap<String, Vec<Text>> = HashMap::new();
    for (path, text) in paths.into_iter().zip(repo.texts(&names, limits.file_bytes)?) {
        known.entry(path).or_default().extend(text);
    }
    Ok(known)
}

fn configure(request: &Request, source: Source) -> Result<Config> {
    let read =
        |(repo, trusted): (_, &Trusted)| trusted.read_binding(repo, &[REPOSITORY_FILE.into()]);
    let text = source.map(read).transpose()?.and_then(|mut texts| texts.pop()?);
    let repository = text.as_ref().map(Layer::from_repository_file).transpose()?;
    Config::of(&request.above.iter().chain(&repository).chain([&request.below]).collect::<Vec<_>>())
}

fn finish(mut change: Change, scope: Scope, config: Config, origin: Origin) -> Result<Loaded> {
    let source = origin.source();
    // Each mostly waits for git.
    let load_rules = |(repo, trusted)| super::rules::load(&change, repo, trusted);
    let (attributes, rules) =
        side_by_side(|| attributes(&change, source), || source.map(load_rules).transpose());
    let rules = rules?.unwrap_or_default();
    let classifier = Classifier { attributes: attributes?, exclude: config.exclude.clone() };
    let classes = map_on_cores(&change.files, |file| classifier.classify(file));
    change.files.iter_mut().zip(classes).for_each(|(file, class)| file.class = class);

    let notes =
        if scope.kind == ScopeKind::Paths { Vec::new() } else { disclosures(&change, source) };
    let root = source.and_then(|(repo, _)| Some(repo.work_tree().ok()?.to_owned()));
    let git_dir = source.and_then(|(repo, _)| repo.common_dir.clone());
    let repository: Option<Arc<dyn Repository>> = match &origin {
        Origin::Git(pinned) => Some(pinned.clone()),
        Origin::Patch(_) => None,
    };
    Ok(Loaded { change, repository, root, git_dir, scope, config, rules, notes, origin })
}

/// A note for each edit to a file that configures reviews.
fn disclosures(change: &Change, source: Source) -> Vec<Note> {
    let effect = match source {
        Some((_, Trusted::WorkTree)) => "this review used the edited version",
        Some((_, Trusted::CommitOrOwnEdit { .. })) => {
            "this review used the base's version, or your uncommitted one"
        }
        _ => "the edit had no effect on this review",
    };
    let configures = |&path: &&str| {
        path == REPOSITORY_FILE
            || file_name(path) == ATTRIBUTES_FILE
            || is_guide(path)
            || is_rules_file(path)
    };
    let note =
        |path| Note::new(format!("The change edits {path}, which configures reviews; {effect}."));
    paths_of(change).filter(configures).map(note).collect()
}

/// Each file's path, and the one that it had before a rename.
fn paths_of(change: &Change) -> impl Iterator<Item = &str> {
    change.files.iter().flat_map(|file| file.old_path().into_iter().chain([file.path.as_str()]))
}

fn attributes(change: &Change, source: Source) -> Result<Attributes> {
    let folders = folders_holding(paths_of(change));
    let files: Vec<String> =
        folders.iter().map(|folder| format!("{folder}{ATTRIBUTES_FILE}")).collect();
    let texts = source.map_or(Ok(Vec::new()), |(repo, trusted)| trusted.read(repo, &files))?;
    let mut attributes = Attributes::default();
    for (folder, text) in folders.into_iter().zip(texts) {
        attributes.add_file(folder, text.as_ref().map_or("", Text::as_str));
    }
    Ok(attributes)
}
