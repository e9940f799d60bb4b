//! A skill, a plugin or a marketplace as data: its files, read once and never run.

mod archive;
mod automatic;
mod bare;
mod components;
mod data;
mod file;
mod front_matter;
mod layout;
mod markdown;
mod mentions;
mod shelf;
mod tree;

use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use automatic::{Automatic, Runner};
pub use components::{
    CLAUDE_MARKETPLACE, CLAUDE_PLUGIN, CODEX_MARKETPLACE, CODEX_PLUGIN, Component,
};
pub use data::{Data, Shape};
pub use file::{Body, File};
pub use front_matter::FrontMatter;
pub use layout::{Layout, Unit, folder_marked_by};
pub use markdown::{Block, BlockKind, LinkKind, Markdown};
pub use shelf::{Links, Saved, Shelf, Unread};
pub use tree::Tree;

use crate::util::digest;
use mentions::{Mentions, lies_aside};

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
    files: Vec<File>,
    /// The lines of a plugin's skills that point out of their own folders.
    pointers: String,
    mentions: OnceLock<Mentions>,
    mentions_aside: OnceLock<Mentions>,
    automatic: OnceLock<Vec<Automatic>>,
}

impl Package {
    pub fn new(kind: Kind, folder: &str, mut files: Vec<File>) -> Self {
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

    pub fn files(&self) -> &[File] {
        &self.files
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        let at = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(&self.files[at])
    }

    /// `SKILL.md`, in any letter case.
    pub fn skill_file(&self) -> Option<&File> {
        let in_other_case =
            || self.files.iter().find(|it| it.path.eq_ignore_ascii_case(SKILL_FILE));
        self.file(SKILL_FILE).or_else(in_other_case)
    }

    /// Whether another file names this one.
    pub fn is_mentioned(&self, file: &File) -> bool {
        self.mentions
            .get_or_init(|| Mentions::among(&self.files, &self.pointers, |_| true))
            .is_mentioned(&file.path)
    }

    /// Whether it is a test, a sample or project upkeep that nothing an agent loads leads to.
    pub fn is_aside(&self, file: &File) -> bool {
        let mentions = || Mentions::among(&self.files, &self.pointers, lies_aside);
        lies_aside(&file.path) && !self.mentions_aside.get_or_init(mentions).is_reached(&file.path)
    }

    /// What a client runs without being asked.
    pub fn automatic(&self) -> &[Automatic] {
        self.automatic.get_or_init(|| automatic::of(self))
    }

    /// Changes with any path, byte, link target or executable bit.
    pub fn digest(&self) -> String {
        let own = self.files.iter().filter(|file| !file.is_member);
        digest(own.flat_map(|it| {
            [it.path.as_str(), if it.is_executable { "x" } else { "-" }, &it.digest]
        }))
    }
}

#[cfg(test)]
impl Package {
    /// A package in the folder `demo`.
    pub fn for_test(kind: Kind, files: &[(&str, &str)]) -> Self {
        let file = |(path, text): &(&str, &str)| File::of(path, text.as_bytes().to_vec());
        Self::new(kind, "demo", files.iter().map(file).collect())
    }

    /// A sound skill with this body, which starts on line 5, and these other files.
    pub fn skill_with(body: &str, others: &[(&str, &str)]) -> Self {
        let text = format!("---\nname: demo\ndescription: Use when a demo is wanted.\n---\n{body}");
        Self::for_test(Kind::Skill, &[&[(SKILL_FILE, text.as_str())], others].concat())
    }
}
