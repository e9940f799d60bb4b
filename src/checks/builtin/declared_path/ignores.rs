//! Tells whether git ignores a declared path, which shows that a build or a user supplies it.

use std::collections::{BTreeSet, HashMap};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::declaration::{Declaration, folders_above, with_ending};
use crate::code::change::Repository;
use crate::code::error::Result;
use crate::code::text::Text;

/// Some of the head's `.gitignore` files.
pub(super) struct GitIgnores {
    by_folder: HashMap<String, Gitignore>,
}

impl GitIgnores {
    /// Reads the `.gitignore` files in the folders above `paths`.
    pub fn read<'a>(
        repository: &dyn Repository,
        paths: impl Iterator<Item = &'a str>,
    ) -> Result<Self> {
        let listing = repository.index()?;
        let file_in = |folder: &str| with_ending(folder, "/.gitignore");
        let mut folders: BTreeSet<&str> = paths.flat_map(folders_above).collect();
        folders.retain(|folder| listing.mode(&file_in(folder)).is_some());
        let files: Vec<String> = folders.iter().map(|folder| file_in(folder)).collect();
        let files: Vec<&str> = files.iter().map(String::as_str).collect();
        let by_folder = folders
            .into_iter()
            .zip(repository.texts(&files)?)
            .filter_map(|(folder, text)| Some((folder.to_owned(), parse(&text?)?)))
            .collect();
        Ok(Self { by_folder })
    }

    /// Whether git ignores a path that the declaration may mean.
    pub fn cover(&self, declaration: &Declaration) -> bool {
        let mut candidates = declaration.candidates.iter();
        candidates.any(|candidate| self.cover_candidate(candidate, declaration))
    }

    fn cover_candidate(&self, candidate: &str, declaration: &Declaration) -> bool {
        let is_folder = candidate.ends_with('/');
        let path = candidate.trim_end_matches('/');
        // The innermost file with a rule for the path decides.
        for folder in folders_above(path) {
            let Some(rules) = self.by_folder.get(folder) else {
                continue;
            };
            let within = path[folder.len()..].trim_start_matches('/');
            match rules.matched_path_or_any_parents(within, is_folder) {
                Match::None => {}
                Match::Whitelist(_) => return false,
                // A rule for a whole extension counts only for the path as written: `*.so` says
                // nothing about an import that could also have meant a compiled module.
                Match::Ignore(rule) => {
                    return path.ends_with(declaration.tail()) || !rule.original().contains("*.");
                }
            }
        }
        false
    }
}

fn parse(text: &Text) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(".");
    for (_, line) in text.lines() {
        // Git too passes over a pattern that it cannot read.
        let _ = builder.add_line(None, line);
    }
    builder.build().ok()
}
