//! One document of guidance, with the files that it is about.

use std::collections::BTreeMap;

/// A guide, a page that one includes, or a spec, as the trusted source has it.
#[derive(Debug, Clone)]
pub struct Guidance {
    pub path: String,
    pub text: String,
    pub(super) reach: GuidanceReach,
}

/// The changed files that a document is about.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum GuidanceReach {
    EveryFile,
    Files(BTreeMap<String, Relevance>),
}

/// How surely a document is about a file, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    NamesItsFolder,
    SharesItsName,
    NamesIt,
    /// The document is a guide in a folder above the file, this many folders deep.
    Governs(usize),
    /// The document is a guide with a pattern that the file matches.
    Selects,
}

impl Guidance {
    /// Whether it is a guide at the root, which holds for every file.
    pub fn is_universal(&self) -> bool {
        self.reach == GuidanceReach::EveryFile
    }

    /// Whether the project wrote it for reviewers. A spec is only guessed to bear on the change.
    pub fn is_for_reviewers(&self) -> bool {
        match &self.reach {
            GuidanceReach::EveryFile => true,
            GuidanceReach::Files(files) => files.values().any(|&it| it > Relevance::NamesIt),
        }
    }

    /// How surely it is about one of `paths`. `None` if it is about none of them in particular.
    pub fn relevance_to(&self, paths: &[&str]) -> Option<Relevance> {
        let GuidanceReach::Files(files) = &self.reach else {
            return None;
        };
        paths
            .iter()
            .filter_map(|&path| files.get(path))
            .copied()
            .max()
    }
}

impl GuidanceReach {
    /// Whether it has every file that `other` has.
    pub fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::EveryFile, _) => true,
            (Self::Files(_), Self::EveryFile) => false,
            (Self::Files(own), Self::Files(others)) => others.keys().all(|it| own.contains_key(it)),
        }
    }

    /// Whether it has no file.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Files(files) if files.is_empty())
    }
}
