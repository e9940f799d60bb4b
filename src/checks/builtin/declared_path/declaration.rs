//! A path that a file says exists.

use crate::code::finding::Severity;
use crate::code::text::{WordList, file_name, joined};

#[derive(Debug, Clone)]
pub(super) struct Declaration {
    pub line: u32,
    /// Where an import's keyword starts.
    pub column: usize,
    pub written: String,
    /// Paths from the root, of which one must exist. A folder's ends in `/`.
    pub candidates: Vec<String>,
    pub need: Need,
    pub base: Base,
    /// Unless this exists too, the need is `Unknown`.
    pub provided: Option<String>,
}

/// What follows if the path is missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    /// The build or the start fails.
    Sure,
    /// It fails, unless an earlier step makes the file.
    Input,
    Likely,
    /// It may come from outside the repository, so only its removal tells.
    Unknown,
}

/// How well the folder that the path starts from is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Base {
    Known,
    /// Probably one of those tried; a new path that exists below another is given the doubt.
    Guessed,
    /// Any folder serves.
    Any,
}

impl Declaration {
    /// `None` for what is not a plain path within the repository: a variable, a glob, a URL.
    pub fn new(
        line: u32,
        written: &str,
        folders: &[&str],
        endings: &[&str],
        need: Need,
    ) -> Option<Self> {
        let is_plain = |letter: char| letter.is_alphanumeric() || "/._-@".contains(letter);
        let is_path = (1..200).contains(&written.len())
            && written.chars().all(is_plain)
            && !written.starts_with(['/', '-', '@'])
            && !written.contains("...");
        let mut candidates = Vec::new();
        for folder in is_path.then_some(folders)? {
            let path = joined(folder, written)?;
            let ended =
                |path: &str, ending| format!("{path}{ending}").trim_start_matches('/').into();
            candidates.extend(endings.iter().map(|ending| ended(&path, ending)));
            // TypeScript names a module by the file that it will be compiled to.
            if let Some((stem, "js" | "jsx" | "mjs" | "cjs")) = path.rsplit_once('.') {
                let typed = endings
                    .iter()
                    .filter(|it| WordList(".ts .tsx .mts .cts .d.* .jsx").has(it));
                candidates.extend(typed.map(|ending| ended(stem, ending)));
            }
        }
        let written = written.to_owned();
        Some(Self {
            line,
            column: 0,
            written,
            candidates,
            need,
            base: Base::Known,
            provided: None,
        })
    }

    /// A file or folder, from one folder.
    pub fn within(folder: &str, line: u32, written: &str, need: Need) -> Option<Self> {
        Self::new(line, written, &[folder], FILE_OR_FOLDER, need)
    }

    pub fn with_base(self, base: Base) -> Self {
        Self { base, ..self }
    }

    /// Whether it names `path`, when read from some folder.
    pub fn ends(&self, path: &str) -> bool {
        let folder = path.trim_end_matches('/').strip_suffix(self.tail());
        folder.is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
    }

    /// The written path without its leading dots: how any path that it may mean ends.
    pub fn tail(&self) -> &str {
        self.written
            .rsplit("./")
            .next()
            .unwrap_or_default()
            .trim_end_matches('/')
    }
}

pub(super) const FILE_OR_FOLDER: &[&str] = &["", "/"];

impl Need {
    /// For a path that was never there.
    pub fn if_new(self) -> Option<Severity> {
        match self {
            Self::Sure => Some(Severity::High),
            Self::Input | Self::Likely => Some(Severity::Medium),
            Self::Unknown => None,
        }
    }

    pub fn if_removed(self) -> Severity {
        match self {
            Self::Sure | Self::Input => Severity::High,
            Self::Likely | Self::Unknown => Severity::Medium,
        }
    }
}

/// The folders that hold a path, innermost first.
pub(super) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/')
        .map(|(at, _)| &path[..at])
        .chain([""])
}

/// A file's name up to its first dot.
pub(super) fn stem_of(path: &str) -> &str {
    let name = file_name(path);
    name.split('.')
        .next()
        .filter(|stem| !stem.is_empty())
        .unwrap_or(name)
}
