//! A skill, a plugin or a marketplace as data: its files, read once and never run.

mod archive;
mod automatic;
mod bare;
mod components;
mod file;
mod front_matter;
mod layout;
mod mentions;
mod source;
mod tree;

pub use self::automatic::{AutomaticCommand, CommandTrigger};
pub use self::components::{
    CLAUDE_MARKETPLACE, CLAUDE_PLUGIN, CODEX_MARKETPLACE, CODEX_PLUGIN, Component,
};
pub use self::file::{FileBody, PackageFile};
pub use self::front_matter::FrontMatter;
pub use self::layout::{PackageRoot, folder_marked_by};
pub use self::source::{FileSource, Saved, Unread};
pub use self::tree::PackageTree;

use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::mentions::{Mentions, lies_aside};
use crate::code::text::digest;

pub const SKILL_FILE: &str = "SKILL.md";

/// What a folder is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Skill,
    Plugin,
    Marketplace,
}

/// The files of one folder. A plugin's leave out its skills, and a marketplace's its plugins.
#[derive(Debug)]
pub struct Package {
    pub kind: Kind,
    /// The folder's own name.
    pub folder: String,
    /// Sorted by path. The members of an archive are files too.
    files: Vec<PackageFile>,
    /// The lines of a plugin's skills that point out of their own folders.
    pointers: String,
    mentions: OnceLock<Mentions>,
    mentions_aside: OnceLock<Mentions>,
    automatic: OnceLock<Vec<AutomaticCommand>>,
}

impl Package {
    pub fn new(kind: Kind, folder: &str, mut files: Vec<PackageFile>) -> Self {
        archive::unpack(&mut files);
        files.sort_by(|one, other| one.path.cmp(&other.path));
        let (pointers, mentions, mentions_aside, automatic) = Default::default();
        Self {
            kind,
            folder: folder.to_owned(),
            files,
            pointers,
            mentions,
            mentions_aside,
            automatic,
        }
    }

    pub fn files(&self) -> &[PackageFile] {
        &self.files
    }

    pub fn file(&self, path: &str) -> Option<&PackageFile> {
        let at = self
            .files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .ok()?;
        Some(&self.files[at])
    }

    /// `SKILL.md`, in any letter case.
    pub fn skill_file(&self) -> Option<&PackageFile> {
        let in_other_case = || {
            self.files
                .iter()
                .find(|it| it.path.eq_ignore_ascii_case(SKILL_FILE))
        };
        self.file(SKILL_FILE).or_else(in_other_case)
    }

    /// Whether another file names this one.
    pub fn is_mentioned(&self, file: &PackageFile) -> bool {
        self.mentions
            .get_or_init(|| Mentions::among(&self.files, &self.pointers, |_| true))
            .is_mentioned(&file.path)
    }

    /// Whether it is a test, a sample or project upkeep that nothing an agent loads leads to.
    pub fn is_aside(&self, file: &PackageFile) -> bool {
        let mentions = || Mentions::among(&self.files, &self.pointers, lies_aside);
        lies_aside(&file.path)
            && !self
                .mentions_aside
                .get_or_init(mentions)
                .is_reached(&file.path)
    }

    /// What a client runs without being asked.
    pub fn automatic(&self) -> &[AutomaticCommand] {
        self.automatic.get_or_init(|| automatic::of(self))
    }

    /// Changes with any path, byte, link target or executable bit.
    pub fn digest(&self) -> String {
        let own = self.files.iter().filter(|file| !file.is_member);
        digest(own.flat_map(|it| {
            [
                it.path.as_str(),
                if it.is_executable { "x" } else { "-" },
                &it.digest,
            ]
        }))
    }
}

#[cfg(test)]
impl Package {
    /// A package in the folder `demo`.
    pub fn for_test(kind: Kind, files: &[(&str, &str)]) -> Self {
        let file = |(path, text): &(&str, &str)| PackageFile::of(path, text.as_bytes().to_vec());
        Self::new(kind, "demo", files.iter().map(file).collect())
    }

    /// A sound skill with this body, which starts on line 5, and these other files.
    pub fn skill_with(body: &str, others: &[(&str, &str)]) -> Self {
        let text = format!("---\nname: demo\ndescription: Use when a demo is wanted.\n---\n{body}");
        Self::for_test(
            Kind::Skill,
            &[&[(SKILL_FILE, text.as_str())], others].concat(),
        )
    }
}
