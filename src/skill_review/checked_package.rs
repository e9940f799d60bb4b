//! What is kept of each package once the checks have read it.

use std::path::PathBuf;

use super::disk::Disk;
use super::model_files::{ModelFiles, as_change};
use crate::code::change::FileMode;
use crate::code::error::{Error, Result};
use crate::code::mask::{Masker, Secrecy};
use crate::code::parallel::map_on_cores;
use crate::code::text::{estimate_tokens, extension_of, is_listed};
use crate::git::SizeLimits;
use crate::process::Cancel;
use crate::record::{Capabilities, SupportFile, Tokens};
use crate::skills::{
    FileSource, Inspection, Kind, NotReviewed, Package, PackageCapabilities, PackageFile,
    PackageRoot, PackageTree, SkillClient, SkillProfile, capabilities, inspect_in,
};

const PACKED: &str = "zip skill plugin tar tgz";

/// Its texts are masked, and its paths are from its own folder.
pub(super) struct CheckedPackage {
    pub kind: Kind,
    /// Tells it from all others.
    pub place: PathBuf,
    /// What makes one of its paths a path from the working folder.
    pub prefix: String,
    /// The place of a skill's plugin, or of a plugin's marketplace.
    pub parent: Option<PathBuf>,
    pub profile: SkillProfile,
    /// A plugin's.
    pub version: Option<String>,
    pub digest: String,
    pub inspection: Inspection,
    pub tokens: Tokens,
    pub capabilities: Capabilities,
    /// Kept only if a model is to read it.
    pub dossier: Option<ModelFiles>,
}

/// What the named folders hold.
#[derive(Default)]
pub(super) struct Survey {
    pub packages: Vec<CheckedPackage>,
    /// A sentence for each place outside them that holds a skill, or may hide one.
    pub missed: Vec<String>,
    /// Those outside them. Most hold no skill, so they leave a review complete.
    pub archives: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Examiner<'a> {
    pub client: Option<SkillClient>,
    pub limits: SizeLimits,
    pub has_model: bool,
    pub cancel: &'a Cancel,
}

impl Examiner<'_> {
    pub fn examine(&self, disk: &Disk) -> Result<Survey> {
        let tree = PackageTree::of(disk);
        let units = tree.layout.units();
        let examined = map_on_cores(&units, |&unit| self.one(disk, &tree, unit));
        let listing = disk.listing();
        let leads_out = |path: &&str| {
            listing.mode(path) == Some(FileMode::Symlink)
                && tree.links.resolve(path).is_none()
                && disk.links_to_skill(path)
        };
        let links = listing
            .paths()
            .filter(leads_out)
            .map(|path| (path, "is a symlink out of the tree; name it to review it"));
        let closed = disk
            .closed
            .iter()
            .map(|path| (path.as_str(), "cannot be listed; check its permissions"));
        let missed = links
            .chain(closed)
            .filter(|(path, _)| tree.layout.is_loose(path));
        let missed =
            missed.map(|(path, why)| format!("Not reviewed: {}{path} {why}.", disk.prefix));
        let is_packed =
            |path: &&str| is_listed(PACKED, extension_of(path)) && tree.layout.is_loose(path);
        let packed = listing
            .paths()
            .filter(is_packed)
            .map(|path| format!("{}{path}", disk.prefix));
        Ok(Survey {
            packages: examined.into_iter().collect::<Result<_>>()?,
            missed: missed.collect(),
            archives: packed.collect(),
        })
    }

    fn one(&self, disk: &Disk, tree: &PackageTree, unit: PackageRoot) -> Result<CheckedPackage> {
        self.cancel.check()?;
        let paths = tree.paths(unit);
        let files = paths.len();
        if files > self.limits.change_files {
            let cause = format!(
                "./{}{} has {files} files, and the limit is {}",
                disk.prefix, unit.folder, self.limits.change_files
            );
            return Err(Error::usage(
                cause,
                "name a smaller folder, or raise `limits.change_files` in your config.toml",
            ));
        }
        let package = tree.package(unit, &paths);
        let mut inspection = inspect_in(tree, unit, &package, self.client);
        if unit.kind != Kind::Marketplace && !tree.layout.is_bare(unit) {
            let histories = disk
                .histories
                .iter()
                .filter(|it| tree.layout.holder(unit.kind, it) == Some(unit));
            inspection
                .not_reviewed
                .extend(histories.map(|path| history(&package, &path[unit.folder.len()..])));
        }
        // Secrets are learnt only where one could be quoted from, as a model sees no more.
        let is_quoted = |file: &&PackageFile| {
            self.has_model
                || Secrecy::of_path(&file.path) != Secrecy::Ordinary
                || inspection.findings.iter().any(|it| it.path == file.path)
        };
        let masker = Masker::for_change(&as_change(package.files().iter().filter(is_quoted)));
        let mut profile = SkillProfile::of(&package);
        let manifest = package.manifest();
        let field = |key| manifest.and_then(|it| it.text_at(key)).map(str::to_owned);
        profile.name = field("name").unwrap_or(profile.name);
        (profile.name, profile.description) =
            masker.mask_all(&(profile.name, profile.description))?;
        Ok(CheckedPackage {
            kind: unit.kind,
            place: disk.root.join(unit.folder),
            prefix: format!("{}{}", disk.prefix, unit.folder),
            parent: tree
                .layout
                .parent(unit)
                .map(|parent| disk.root.join(parent.folder)),
            version: field("version"),
            digest: package.digest(),
            tokens: tokens(&package, &profile.description),
            profile,
            capabilities: masker.mask_all(&Capabilities::from(capabilities(&package)))?,
            inspection: masker.mask_all(&inspection)?,
            dossier: self.has_model.then(|| ModelFiles::of(&package, &masker)),
        })
    }
}

impl From<PackageCapabilities> for Capabilities {
    fn from(found: PackageCapabilities) -> Self {
        Self {
            hosts: found.hosts,
            hooks: found.hooks,
            tools: found.tools,
            executables: found.executables,
        }
    }
}

/// A `.git` folder is left out, which matters only if the package sends an agent into it.
fn history(package: &Package, path: &str) -> NotReviewed {
    let text = package.skill_file().and_then(PackageFile::text);
    let incomplete = text.is_some_and(|text| text.as_str().contains(&format!("{path}/")));
    NotReviewed {
        path: Some(path.to_owned()),
        reason: "git's own folder is not read".into(),
        incomplete,
    }
}

fn tokens(package: &Package, description: &str) -> Tokens {
    let entry = package.skill_file().filter(|_| package.kind == Kind::Skill);
    let body = entry
        .and_then(PackageFile::markdown)
        .map_or(0, |(text, it)| text.as_str().len() - it.body_start);
    let mut tokens = Tokens {
        description: estimate_tokens(description.len()),
        body: estimate_tokens(body),
        ..Tokens::default()
    };
    let is_support =
        |file: &&PackageFile| !file.is_member && entry.is_none_or(|it| it.path != file.path);
    for file in package.files().iter().filter(is_support) {
        match file.tokens() {
            Some(count) => tokens.files.push(SupportFile {
                path: file.path.clone(),
                tokens: count,
            }),
            None => tokens.binary.push(file.path.clone()),
        }
    }
    tokens.support = tokens.files.iter().map(|file| file.tokens).sum();
    tokens
}
