//! A path that a file says exists.

use std::iter;

use crate::code::finding::Severity;
use crate::code::text::{WordList, file_name, path_from_root};

/// The endings of a path that may be a file or a folder.
pub(super) const FILE_OR_FOLDER: &[&str] = &["", "/"];

/// Text of this many bytes or more is taken for something other than a path.
const MAX_PATH_BYTES: usize = 200;
/// The endings of the sources that are compiled to a JavaScript file.
const COMPILED_TO_JAVASCRIPT: WordList = WordList(".ts .tsx .mts .cts .d.* .jsx");

/// A path that a manifest or an import names.
#[derive(Debug, Clone)]
pub(super) struct Declaration {
    pub line: u32,
    /// For an import, the byte of the line at which its keyword starts.
    pub column: usize,
    /// The path as the file spells it.
    pub written: String,
    /// The paths from the root that it may mean, of which one must exist. A folder's ends in `/`.
    pub candidates: Vec<String>,
    pub if_missing: IfMissing,
    pub start: StartFolder,
    /// A path that must exist for `if_missing` to hold. Without it, the effect is unknown.
    pub only_with: Option<String>,
}

/// What happens if a declared path is missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum IfMissing {
    /// The build or the start fails.
    Fails,
    /// It fails, unless an earlier step makes the file.
    FailsUnlessMade,
    /// Something probably goes wrong, but the build may pass.
    MayFail,
    /// The file may come from outside the repository, so only its removal tells.
    Unknown,
}

/// How well the folder that a declared path starts from is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum StartFolder {
    Known,
    /// It is probably one of those tried. A new path that exists below another is not reported.
    Guessed,
    /// Any folder will do, as with a compiler's search path.
    Any,
}

impl Declaration {
    /// A path that starts from one of `folders`, and may be followed by one of `endings`.
    ///
    /// Returns `None` for what is not a plain path within the repository, such as a variable, a
    /// glob or a URL.
    pub fn new(
        line: u32,
        written: &str,
        folders: &[&str],
        endings: &[&str],
        if_missing: IfMissing,
    ) -> Option<Self> {
        if !is_plain_path(written) {
            return None;
        }
        let mut candidates = Vec::new();
        for folder in folders {
            let path = path_from_root(folder, written)?;
            candidates.extend(endings.iter().map(|ending| with_ending(&path, ending)));
            // TypeScript names a module by the file that it will be compiled to.
            if let Some((stem, "js" | "jsx" | "mjs" | "cjs")) = path.rsplit_once('.') {
                let sources = endings
                    .iter()
                    .filter(|ending| COMPILED_TO_JAVASCRIPT.has(ending));
                candidates.extend(sources.map(|ending| with_ending(stem, ending)));
            }
            // It also finds the types of `x.d.ts` in `x.ts`.
            if let Some((stem, extension @ ("ts" | "mts" | "cts"))) = path.rsplit_once(".d.")
                && endings.contains(&".ts")
            {
                candidates.extend([format!("{stem}.{extension}"), format!("{stem}.tsx")]);
            }
        }
        Some(Self {
            line,
            column: 0,
            written: written.to_owned(),
            candidates,
            if_missing,
            start: StartFolder::Known,
            only_with: None,
        })
    }

    /// A file or a folder, whose path starts from `folder`.
    pub fn within(folder: &str, line: u32, written: &str, if_missing: IfMissing) -> Option<Self> {
        Self::new(line, written, &[folder], FILE_OR_FOLDER, if_missing)
    }

    /// Sets how well its start folder is known.
    pub fn with_start(self, start: StartFolder) -> Self {
        Self { start, ..self }
    }

    /// Whether it would name `path`, if it started from the right folder.
    pub fn could_name(&self, path: &str) -> bool {
        let folder = path.trim_end_matches('/').strip_suffix(self.tail());
        folder.is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
    }

    /// The written path without its leading dots. Any path that it may mean ends like this.
    pub fn tail(&self) -> &str {
        self.written
            .rsplit("./")
            .next()
            .unwrap_or_default()
            .trim_end_matches('/')
    }
}

impl IfMissing {
    /// The severity for a path that was never there, or `None` if that is not reported.
    pub fn severity_if_new(self) -> Option<Severity> {
        match self {
            Self::Fails => Some(Severity::High),
            Self::FailsUnlessMade | Self::MayFail => Some(Severity::Medium),
            Self::Unknown => None,
        }
    }

    /// The severity for a path that the change removes.
    pub fn severity_if_removed(self) -> Severity {
        match self {
            Self::Fails | Self::FailsUnlessMade => Severity::High,
            Self::MayFail | Self::Unknown => Severity::Medium,
        }
    }
}

fn is_plain_path(written: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphanumeric() || "/._-@".contains(letter);
    (1..MAX_PATH_BYTES).contains(&written.len())
        && written.chars().all(is_plain)
        && !written.starts_with(['/', '-', '@'])
        && !written.contains("...")
}

/// `path` followed by `ending`. The root is the empty path, even with a `/` after it.
pub(super) fn with_ending(path: &str, ending: &str) -> String {
    format!("{path}{ending}").trim_start_matches('/').to_owned()
}

/// The folders that hold a path, from the innermost to the root.
pub(super) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/')
        .map(|(at, _)| &path[..at])
        .chain(iter::once(""))
}

/// A file's name up to its first dot.
pub(super) fn stem_of(path: &str) -> &str {
    let name = file_name(path);
    name.split('.')
        .next()
        .filter(|stem| !stem.is_empty())
        .unwrap_or(name)
}
