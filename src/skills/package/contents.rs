//! The files of one package, and what is worked out from them on first use.

use std::sync::OnceLock;

use super::archive;
use super::automatic::AutomaticCommand;
use super::file::PackageFile;
use super::kind::{Kind, SKILL_FILE};
use super::mentions::{FileMentions, has_auxiliary_path};
use crate::code::text::digest;

/// The files of one folder. A plugin's leave out its skills, and a marketplace's its plugins.
#[derive(Debug)]
pub struct Package {
    pub kind: Kind,
    /// The name of the folder, without the path to it.
    pub folder: String,
    /// The files, sorted by path. The members of an archive are files too.
    files: Vec<PackageFile>,
    /// For a plugin, the lines of its skills that may name one of its own files.
    pub(super) skill_references: String,
    /// The mentions of every file.
    mentions: OnceLock<FileMentions>,
    /// The mentions of files with auxiliary paths only, which are far quicker to find.
    auxiliary_mentions: OnceLock<FileMentions>,
    /// The result of [`Self::automatic_commands`].
    pub(super) automatic_commands: OnceLock<Vec<AutomaticCommand>>,
}

impl Package {
    /// Makes a package of some files, and unpacks the archives among them.
    pub fn new(kind: Kind, folder: &str, mut files: Vec<PackageFile>) -> Self {
        archive::unpack(&mut files);
        files.sort_by(|one, other| one.path.cmp(&other.path));
        Self {
            kind,
            folder: folder.to_owned(),
            files,
            skill_references: String::new(),
            mentions: OnceLock::new(),
            auxiliary_mentions: OnceLock::new(),
            automatic_commands: OnceLock::new(),
        }
    }

    /// Every file, sorted by path.
    pub fn files(&self) -> &[PackageFile] {
        &self.files
    }

    /// The file at exactly this path.
    pub fn file(&self, path: &str) -> Option<&PackageFile> {
        let index = self
            .files
            .binary_search_by(|file| file.path.as_str().cmp(path));
        Some(&self.files[index.ok()?])
    }

    /// The first file at this path in any letter case.
    pub fn file_in_any_case(&self, path: &str) -> Option<&PackageFile> {
        self.files
            .iter()
            .find(|file| file.path.eq_ignore_ascii_case(path))
    }

    /// The package's `SKILL.md`, in any letter case.
    pub fn skill_file(&self) -> Option<&PackageFile> {
        self.file(SKILL_FILE)
            .or_else(|| self.file_in_any_case(SKILL_FILE))
    }

    /// Whether another file names this one.
    pub fn is_mentioned(&self, file: &PackageFile) -> bool {
        let find = || FileMentions::find(&self.files, &self.skill_references, |_| true);
        self.mentions.get_or_init(find).is_mentioned(&file.path)
    }

    /// Whether a file is auxiliary: a test, a fixture or a project document, to which nothing that
    /// an agent loads leads.
    pub fn is_auxiliary(&self, file: &PackageFile) -> bool {
        if !has_auxiliary_path(&file.path) {
            return false;
        }
        let find = || FileMentions::find(&self.files, &self.skill_references, has_auxiliary_path);
        !self
            .auxiliary_mentions
            .get_or_init(find)
            .is_reachable(&file.path)
    }

    /// A hash that changes with any path, byte, link target or executable bit.
    pub fn digest(&self) -> String {
        let mut parts = Vec::new();
        for file in self.files.iter().filter(|file| !file.is_member) {
            let mode = if file.is_executable { "x" } else { "-" };
            parts.extend([file.path.as_str(), mode, &file.digest]);
        }
        digest(parts)
    }
}
