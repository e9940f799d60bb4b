//! Pins the change, and reads the configuration that governs it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::assemble::{self, Audience};
use super::check::{Unshown, unshown_in_patch};
use super::request::ReviewRequest;
use crate::checks::Rules;
use crate::code::change::{
    Attributes, Change, Classifier, Patch, Repository, Scope, ScopeKind, Side, VendoredTrees,
};
use crate::code::error::{Error, Result};
use crate::code::parallel::{map_on_cores, side_by_side};
use crate::code::text::{Text, digest, folders_holding};
use crate::config::{ATTRIBUTES_FILE, Config, ConfigLayer, REPOSITORY_FILE};
use crate::git::{ConfigSource, PinnedTrees, PullEnds, Repo, ScopeRequest, SizeLimits};
use crate::process::Cancel;
use crate::record::Note;
use crate::seats::{Background, Guidance};
use crate::store::{Saving, Store, input_name, read_bytes};

pub struct PinnedChange {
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
    /// What a patch holds beyond the change, kept for the search for secrets.
    pub unshown: Vec<Unshown>,
}

/// Where the change was read.
pub enum Origin {
    Git(Arc<PinnedTrees>),
    /// With the repository around it, if any.
    Patch(Option<Box<(Repo, ConfigSource)>>),
}

impl PinnedChange {
    pub fn store(&self) -> Option<Store> {
        let saving = if self.config.save {
            Saving::On
        } else {
            Saving::Off
        };
        Some(Store::new(self.git_dir.as_deref()?, saving))
    }

    /// The branch that is checked out, whatever the scope is.
    pub fn checkout(&self) -> Result<Option<String>> {
        self.origin
            .source()
            .map_or(Ok(None), |(repo, _)| repo.current_branch())
    }

    /// Names both ends of the change.
    pub fn tree(&self) -> String {
        let Scope {
            base,
            head,
            snapshot,
            ..
        } = &self.scope;
        [base, head, snapshot]
            .map(|id| id.as_deref().unwrap_or_default())
            .join(" ")
    }

    /// The commit messages and the guidance, which only a model needs.
    pub fn background(&self) -> Result<Background> {
        let Some((repo, trusted)) = self.origin.source() else {
            return Ok(Background::default());
        };
        let commit_messages = match &self.origin {
            Origin::Git(pinned) => pinned.commit_messages()?,
            Origin::Patch(_) => Vec::new(),
        };
        let changed: Vec<&str> = paths_of(&self.change).collect();
        let paths = Guidance::candidates(trusted.paths(repo)?, &changed);
        let texts = trusted.read(repo, &paths)?;
        let files = paths.into_iter().zip(texts);
        let files = files.filter_map(|(path, text)| Some((path, text?.as_str().to_owned())));
        Ok(Background {
            commit_messages,
            guidance: Guidance::among(files, &changed),
        })
    }
}

/// A repository, and the part of it that may configure the review.
type Source<'a> = Option<(&'a Repo, &'a ConfigSource)>;

impl Origin {
    fn source(&self) -> Source<'_> {
        match self {
            Self::Git(pinned) => Some((&pinned.repo, &pinned.trusted)),
            Self::Patch(around) => around.as_deref().map(|(repo, trusted)| (repo, trusted)),
        }
    }
}

pub fn load(
    request: &ReviewRequest,
    pull: Option<PullEnds>,
    cancel: &Cancel,
) -> Result<PinnedChange> {
    if let Some(path) = &request.patch {
        return load_patch(request, path, cancel);
    }
    let mut resolved = ScopeRequest {
        pull,
        ..request.scope.clone()
    }
    .resolve(cancel)?;
    let reports = Store::new(resolved.repo.own_dir(), Saving::Off).loop_reports();
    resolved.leave_out(&reports);
    let config = configure(request, Some((&resolved.repo, resolved.trusted())))?;
    let pinned = Arc::new(resolved.pin(config.sizes)?);
    let audience = if request.post {
        Audience::Public
    } else {
        Audience::User
    };
    let (change, left_out) = side_by_side(
        || pinned.read_change(config.sizes),
        || assemble::of_work_left_out(&pinned, audience, cancel),
    );
    let mut change = change?;
    if pinned.scope.head.is_none() {
        // Staged or committed, a loop's report is still no part of the work.
        change
            .files
            .retain(|file| !reports.contains(&file.path) || file.old_path().is_some());
    }
    let mut loaded = finish(change, pinned.scope.clone(), config, Origin::Git(pinned))?;
    loaded.notes.extend(left_out);
    Ok(loaded)
}

fn load_patch(request: &ReviewRequest, path: &Path, cancel: &Cancel) -> Result<PinnedChange> {
    let origin = Origin::Patch(request.scope.surroundings(cancel)?.map(Box::new));
    let source = origin.source();
    let config = configure(request, source)?;
    let name = input_name(path);
    let help = "give `--diff` a patch file, or `-` for standard input";
    let bytes = read_bytes(&request.scope.start()?, path, config.sizes, help)?;
    let mut patch = Patch::parse(&bytes, config.sizes.file_bytes)
        .map_err(|error| Error::usage(format!("{name}: {error}"), error.help()))?;
    let is_series = patch.is_series();
    let change = match source {
        None => patch.into_change(None),
        Some((repo, _)) => {
            patch.confirm_binaries(|ids| repo.texts(ids, config.sizes.file_bytes))?;
            let known = whole_texts(&patch, repo, config.sizes)?;
            let mut change = patch.into_change(Some(&|path: &str| {
                known.get(path).cloned().unwrap_or_default()
            }));
            mark_filtered(&mut change, repo)?;
            change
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
    let unshown = unshown_in_patch(&bytes, &change, is_series);
    Ok(PinnedChange {
        unshown,
        ..finish(change, scope, config, origin)?
    })
}

/// `git diff` shows an encrypted file in plain text, where a `diff` driver is set up to.
fn mark_filtered(change: &mut Change, repo: &Repo) -> Result<()> {
    let paths: Vec<String> = paths_of(change).map(str::to_owned).collect();
    let encrypted = repo.encrypted_among(&paths)?;
    for file in &mut change.files {
        let was_encrypted = file.old_path().is_some_and(|path| encrypted.contains(path));
        file.is_filtered = was_encrypted || encrypted.contains(&file.path);
    }
    Ok(())
}

/// The repository's versions of each patched file, against which the hunks may make it whole.
fn whole_texts(
    patch: &Patch,
    repo: &Repo,
    limits: SizeLimits,
) -> Result<HashMap<String, Vec<Text>>> {
    let wanted = patch.wanted().into_iter().flat_map(|wanted| {
        let names = wanted
            .blob_ids
            .into_iter()
            .chain([format!("HEAD:{}", wanted.path)]);
        names.map(move |name| (wanted.path.clone(), name))
    });
    let (paths, names): (Vec<_>, Vec<_>) = wanted.unzip();
    let mut known: HashMap<String, Vec<Text>> = HashMap::new();
    for (path, text) in paths
        .into_iter()
        .zip(repo.texts(&names, limits.file_bytes)?)
    {
        known.entry(path).or_default().extend(text);
    }
    Ok(known)
}

fn configure(request: &ReviewRequest, source: Source) -> Result<Config> {
    let read =
        |(repo, trusted): (_, &ConfigSource)| trusted.read_binding(repo, &[REPOSITORY_FILE.into()]);
    let text = source
        .map(read)
        .transpose()?
        .and_then(|mut texts| texts.pop()?);
    let repository = text
        .as_ref()
        .map(ConfigLayer::from_repository_file)
        .transpose()?;
    Config::of(
        &request
            .above
            .iter()
            .chain(&repository)
            .chain([&request.below])
            .collect::<Vec<_>>(),
    )
}

fn finish(
    mut change: Change,
    scope: Scope,
    config: Config,
    origin: Origin,
) -> Result<PinnedChange> {
    let source = origin.source();
    let rules_and_notes = || -> Result<(Rules, Vec<Note>)> {
        let load_rules = |(repo, trusted)| super::check::load(&change, repo, trusted);
        let rules = source.map(load_rules).transpose()?.unwrap_or_default();
        // Files that are read whole only look new.
        let is_edit = scope.kind != ScopeKind::Paths;
        let edited: Vec<&str> = if is_edit {
            paths_of(&change).collect()
        } else {
            Vec::new()
        };
        let notes = assemble::of_settings(&edited, &rules, source)?;
        Ok((rules, notes))
    };
    // Each mostly waits for git.
    let (classifier, rules_and_notes) =
        side_by_side(|| classifier(&change, &config, &origin), rules_and_notes);
    let (rules, mut notes) = rules_and_notes?;
    let classifier = classifier?;
    let classes = map_on_cores(&change.files, |file| classifier.classify(file));
    for (file, class) in change.files.iter_mut().zip(classes) {
        file.class = class;
    }
    if !change.files.is_empty() {
        notes.extend(assemble::of_checks_turned_off(&config));
    }

    let root = source.and_then(|(repo, _)| Some(repo.work_tree().ok()?.to_owned()));
    let git_dir = source.and_then(|(repo, _)| repo.common_dir.clone());
    let repository: Option<Arc<dyn Repository>> = match &origin {
        Origin::Git(pinned) => Some(pinned.clone()),
        Origin::Patch(_) => None,
    };
    Ok(PinnedChange {
        change,
        repository,
        root,
        git_dir,
        scope,
        config,
        rules,
        notes,
        origin,
        unshown: Vec::new(),
    })
}

/// Each file's path, and the one that it had before a rename.
fn paths_of(change: &Change) -> impl Iterator<Item = &str> {
    change
        .files
        .iter()
        .flat_map(|file| file.old_path().into_iter().chain([file.path.as_str()]))
}

/// What the configuration and the base say is not worth reading.
fn classifier(change: &Change, config: &Config, origin: &Origin) -> Result<Classifier> {
    let mut classifier = Classifier {
        exclude: config.exclude.clone(),
        ..Classifier::default()
    };
    let present = change
        .files
        .iter()
        .filter(|file| file.version(Side::Head).is_some());
    classifier.newly_vendored = VendoredTrees::among(present.map(|file| file.path.as_str()));

    let (repo, base) = match origin {
        Origin::Git(pinned) => (&pinned.repo, pinned.base_authority()),
        Origin::Patch(Some(around)) => (&around.0, around.1.clone()),
        Origin::Patch(None) => return Ok(classifier),
    };
    classifier.attributes = attributes(change, repo, &base)?;
    if paths_of(change).any(VendoredTrees::may_hold) {
        classifier.vendored = VendoredTrees::among(base.paths(repo)?.iter().map(String::as_str));
    }
    Ok(classifier)
}

fn attributes(change: &Change, repo: &Repo, base: &ConfigSource) -> Result<Attributes> {
    let folders = folders_holding(paths_of(change));
    let files: Vec<String> = folders
        .iter()
        .map(|folder| format!("{folder}{ATTRIBUTES_FILE}"))
        .collect();
    let mut attributes = Attributes::default();
    for (folder, text) in folders.into_iter().zip(base.read(repo, &files)?) {
        if let Some(text) = text {
            attributes.add_file(folder, text.as_str());
        }
    }
    Ok(attributes)
}
