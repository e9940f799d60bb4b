//! Finds the packages in a folder and runs the checks on each. Only the results are kept, and not the files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::disk::DiskFolder;
use super::model_files::{ModelFiles, as_change};
use crate::code::change::FileMode;
use crate::code::error::{Error, Result};
use crate::code::mask::{Masker, Secrecy};
use crate::code::parallel::map_on_cores;
use crate::code::text::{WordList, estimate_tokens, extension_of, some_of};
use crate::git::SizeLimits;
use crate::process::Cancel;
use crate::record::{Capabilities, Note, SupportFile, Tokens};
use crate::skills::{
    FileSource, Inspection, Kind, NotReviewed, Package, PackageCapabilities, PackageFile,
    PackageRoot, PackageTree, SkillClient, SkillProfile, capabilities, inspect_in,
};

const ARCHIVE_EXTENSIONS: WordList = WordList("zip skill plugin tar tgz");

/// What the checks made of one package. Its texts are masked, and its paths count from its own folder.
pub(super) struct CheckedPackage {
    pub kind: Kind,
    /// Its folder on the disk.
    pub folder: PathBuf,
    /// What makes one of its paths a path from the working folder.
    pub prefix: String,
    /// The folder of a skill's plugin, or of a plugin's marketplace.
    pub parent: Option<PathBuf>,
    pub profile: SkillProfile,
    /// The version in a plugin's manifest.
    pub version: Option<String>,
    pub digest: String,
    pub inspection: Inspection,
    pub tokens: Tokens,
    pub capabilities: Capabilities,
    /// Kept only if a model is to read it.
    pub model_files: Option<ModelFiles>,
}

/// What the named folders hold.
#[derive(Default)]
pub(super) struct FoundPackages {
    pub packages: Vec<CheckedPackage>,
    /// A sentence for each link or closed folder outside the packages that may hide a skill.
    pub missed: Vec<String>,
    /// The archives outside the packages. Most hold no skill, so they leave a review complete.
    archives: Vec<String>,
}

/// Runs the checks on packages.
pub(super) struct PackageChecker<'a> {
    pub client: Option<SkillClient>,
    pub limits: SizeLimits,
    /// Whether a model will read the packages too.
    pub has_model: bool,
    pub cancel: &'a Cancel,
}

impl FoundPackages {
    /// Drops the packages that were found twice, and compares the skills that are installed together.
    pub fn finish(&mut self) {
        // Of a folder that was named twice, the reading that saw its plugin is kept.
        self.packages.sort_by_cached_key(|package| {
            (
                package.folder.clone(),
                package.kind as u8,
                package.parent.is_none(),
            )
        });
        self.packages
            .dedup_by(|later, kept| later.folder == kept.folder && later.kind == kept.kind);
        compare_siblings(&mut self.packages);
    }

    /// Says what was left out.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes: Vec<Note> = self.missed.iter().map(Note::new).collect();
        if !self.archives.is_empty() {
            let names = some_of(&self.archives);
            notes.push(Note::new(format!(
                "Not reviewed: {names}. Unpack an archive that holds a skill."
            )));
        }
        notes
    }
}

impl PackageChecker<'_> {
    /// Adds the packages under a folder to `found`, with whatever there could not be looked into.
    pub fn check_folder(&self, disk: &DiskFolder, found: &mut FoundPackages) -> Result<()> {
        let tree = PackageTree::discover(disk);
        for checked in map_on_cores(&tree.layout.packages(), |&root| {
            self.check_package(disk, &tree, root)
        }) {
            found.packages.push(checked?);
        }

        let prefix = &disk.prefix;
        let index = disk.index();
        for path in index.paths() {
            let leads_out =
                index.mode(path) == Some(FileMode::Symlink) && tree.links.resolve(path).is_none();
            if leads_out && disk.links_to_skill(path) && tree.layout.is_unclaimed(path) {
                let why = "is a symlink out of the tree; name it to review it";
                found
                    .missed
                    .push(format!("Not reviewed: {prefix}{path} {why}."));
            }
            if ARCHIVE_EXTENSIONS.has_any_case(extension_of(path)) && tree.layout.is_unclaimed(path)
            {
                found.archives.push(format!("{prefix}{path}"));
            }
        }
        for path in disk
            .closed
            .iter()
            .filter(|path| tree.layout.is_unclaimed(path))
        {
            found.missed.push(format!(
                "Not reviewed: {prefix}{path} cannot be listed; check its permissions."
            ));
        }
        Ok(())
    }

    fn check_package(
        &self,
        disk: &DiskFolder,
        tree: &PackageTree,
        root: PackageRoot,
    ) -> Result<CheckedPackage> {
        self.cancel.check()?;
        let prefix = format!("{}{}", disk.prefix, root.folder);
        let paths = tree.paths(root);
        if paths.len() > self.limits.change_files {
            return Err(Error::usage(
                format!(
                    "./{prefix} has {} files, and the limit is {}",
                    paths.len(),
                    self.limits.change_files
                ),
                "name a smaller folder, or raise `limits.change_files` in your config.toml",
            ));
        }
        tracing::debug!(kind = ?root.kind, folder = prefix, files = paths.len(), "a package is found");

        let package = tree.package(root, &paths);
        let mut inspection = inspect_in(tree, root, &package, self.client);
        if root.kind != Kind::Marketplace && !tree.layout.is_implicit_plugin(root) {
            for path in &disk.git_folders {
                if tree.layout.package_holding(root.kind, path) == Some(root) {
                    inspection
                        .not_reviewed
                        .push(unread_git_folder(&package, &path[root.folder.len()..]));
                }
            }
        }

        let masker = self.masker_for(&package, &inspection);
        let manifest_text = |key| Some(package.manifest()?.text_at(key)?.to_owned());
        let mut profile = SkillProfile::new(&package);
        profile.name = masker.mask_all(&manifest_text("name").unwrap_or(profile.name))?;
        profile.description = masker.mask_all(&profile.description)?;
        Ok(CheckedPackage {
            kind: root.kind,
            folder: disk.root.join(root.folder),
            prefix,
            parent: tree
                .layout
                .parent(root)
                .map(|parent| disk.root.join(parent.folder)),
            version: manifest_text("version"),
            digest: package.digest(),
            tokens: token_costs(&package, &profile.description),
            profile,
            capabilities: masker.mask_all(&Capabilities::from(capabilities(&package)))?,
            inspection: masker.mask_all(&inspection)?,
            model_files: if self.has_model {
                Some(ModelFiles::new(&package, &masker))
            } else {
                None
            },
        })
    }

    /// Secrets are learnt only from the files that could be quoted, which with a model is all of them.
    fn masker_for(&self, package: &Package, inspection: &Inspection) -> Masker {
        let may_be_quoted = |file: &&PackageFile| {
            self.has_model
                || Secrecy::of_path(&file.path) != Secrecy::Ordinary
                || inspection
                    .findings
                    .iter()
                    .any(|finding| finding.path == file.path)
        };
        Masker::for_change(&as_change(package.files().iter().filter(may_be_quoted)))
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

/// Adds the findings about skills that lie in one folder, and so are installed together.
fn compare_siblings(packages: &mut [CheckedPackage]) {
    let mut groups: BTreeMap<Option<&Path>, Vec<usize>> = BTreeMap::new();
    for (index, package) in packages.iter().enumerate() {
        if package.kind == Kind::Skill {
            groups
                .entry(package.folder.parent())
                .or_default()
                .push(index);
        }
    }
    let mut found = Vec::new();
    for group in groups.values() {
        for &index in group {
            let skill = &packages[index];
            let others = group.iter().filter(|&&other| other != index);
            let siblings: Vec<_> = others.map(|&other| &packages[other].profile).collect();
            found.push((
                index,
                skill
                    .profile
                    .compare_with(&siblings, skill.parent.is_some()),
            ));
        }
    }
    for (index, findings) in found {
        packages[index].inspection.findings.extend(findings);
    }
}

/// A `.git` folder is left out, which matters only if the package sends an agent into it.
fn unread_git_folder(package: &Package, path: &str) -> NotReviewed {
    let text = package.skill_file().and_then(PackageFile::text);
    NotReviewed {
        path: Some(path.to_owned()),
        reason: "git's own folder is not read".into(),
        incomplete: text.is_some_and(|text| text.as_str().contains(&format!("{path}/"))),
    }
}

/// What the package's description, its body and each of its other files cost an agent.
fn token_costs(package: &Package, description: &str) -> Tokens {
    let skill_file = if package.kind == Kind::Skill {
        package.skill_file()
    } else {
        None
    };
    let mut tokens = Tokens {
        description: estimate_tokens(description.len()),
        ..Tokens::default()
    };
    if let Some((text, markdown)) = skill_file.and_then(PackageFile::markdown) {
        tokens.body = estimate_tokens(text.as_str().len() - markdown.body_start);
    }
    for file in package.files() {
        if file.is_member || skill_file.is_some_and(|skill_file| skill_file.path == file.path) {
            continue;
        }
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
