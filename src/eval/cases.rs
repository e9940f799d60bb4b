//! Labelled changes, one JSON object a line, and the repositories that hold them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::code::error::{Error, Result};
use crate::code::text::{Text, digest};
use crate::seats::ReviewComment;

const FORM_HELP: &str =
    r#"write {"id", "repo", "base", "head", "labels": [{"path", "line", "text"}]} on each line"#;
/// What people put between the owner and the name when they name a clone's folder.
const FOLDER_SEPARATORS: [&str; 5] = ["/", "+", "__", "_", "-"];

/// A past change, with the problems that it is known to have.
#[derive(Debug, Deserialize)]
#[serde(expecting = "struct Case")] // What an error calls it.
pub(super) struct LabelledCase {
    pub id: String,
    /// The repository, as `owner/name`.
    pub repo: String,
    /// The revision before the change. With none, that is the head's first parent.
    pub base: Option<String>,
    pub head: String,
    pub labels: Vec<ReviewComment>,
}

/// Reads a file of cases. Its errors call it `file_name`.
pub(super) fn parse_cases(text: &Text, file_name: &str) -> Result<Vec<LabelledCase>> {
    let mut cases = Vec::new();
    let mut ids = BTreeSet::new();
    for (number, line) in text.lines() {
        if line.trim().is_empty() {
            continue;
        }
        let invalid =
            |cause| Error::usage(format!("{file_name}, line {number}: {cause}"), FORM_HELP);
        let case: LabelledCase =
            serde_json::from_str(line).map_err(|error| invalid(error.to_string()))?;
        if !ids.insert(case.id.clone()) {
            return Err(invalid(format!("the id `{}` is used twice", case.id)));
        }
        cases.push(case);
    }
    Ok(cases)
}

impl LabelledCase {
    /// Whether `name` is this case's id or its repository.
    pub fn is_named(&self, name: &str) -> bool {
        self.id == name || self.repo == name
    }

    /// The change, as the scope of a review.
    pub fn scope(&self) -> String {
        let head = &self.head;
        match &self.base {
            Some(base) => format!("{base}..{head}"),
            None => format!("{head}^..{head}"),
        }
    }

    /// Finds the repository's clone, bare or not, under any of the names that people give one.
    pub fn find_clone(&self, repos: &Path) -> Result<PathBuf> {
        let mut names = Vec::new();
        for separator in FOLDER_SEPARATORS {
            names.push(self.repo.replace('/', separator));
        }
        let without_owner = self.repo.rsplit('/').next().unwrap_or_default();
        names.push(without_owner.to_owned());
        // A case must not lead out of `repos`.
        names.retain(|name| !name.contains("..") && !name.starts_with('/'));

        for name in names {
            for folder in [repos.join(&name), repos.join(format!("{name}.git"))] {
                if folder.join(".git").exists() || folder.join("HEAD").is_file() {
                    tracing::debug!(case = self.id, folder = %folder.display(), "found a clone");
                    return Ok(folder);
                }
            }
        }
        Err(Error::usage(
            format!("no clone of {} is in {}", self.repo, repos.display()),
            format!("clone it there as `{}`", self.repo),
        ))
    }

    /// A name for a folder, which no other case has.
    pub fn folder_name(&self) -> String {
        let is_special = |character: char| !character.is_ascii_alphanumeric();
        let plain_id = self.id.replace(is_special, "-");
        format!("{plain_id:.60}-{:.6}", digest([&self.id]))
    }
}
