//! Labelled changes, one JSON object a line, and the repositories that hold them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::code::error::{Error, Result};
use crate::code::text::Text;
use crate::seats::ReviewComment;

#[derive(Debug, Deserialize)]
pub(super) struct Case {
    pub id: String,
    /// `owner/name`.
    pub repo: String,
    /// With none, the head's first parent.
    pub base: Option<String>,
    pub head: String,
    pub labels: Vec<ReviewComment>,
}

pub(super) fn parse(text: &Text, name: &str) -> Result<Vec<Case>> {
    const FORM: &str = r#"write {"id", "repo", "base", "head", "labels": [{"path", "line", "text"}]} on each line"#;
    let mut ids = BTreeSet::new();
    let case = |(number, line): (u32, &str)| {
        let invalid = |cause: String| Error::usage(format!("{name}, line {number}: {cause}"), FORM);
        let case: Case = serde_json::from_str(line).map_err(|error| invalid(error.to_string()))?;
        if ids.insert(case.id.clone()) {
            Ok(case)
        } else {
            Err(invalid(format!("the id `{}` is used twice", case.id)))
        }
    };
    text.lines()
        .filter(|(_, line)| !line.trim().is_empty())
        .map(case)
        .collect()
}

impl Case {
    pub fn scope(&self) -> String {
        self.base
            .as_ref()
            .map_or(format!("{0}^..{0}", self.head), |base| {
                format!("{base}..{}", self.head)
            })
    }

    /// The clone, bare or not, under any of the names that people give one.
    pub fn folder_in(&self, repos: &Path) -> Result<PathBuf> {
        let name = self.repo.rsplit('/').next().unwrap_or_default();
        let joined = ["/", "+", "__", "_", "-"].map(|joint| self.repo.replace('/', joint));
        let names = joined
            .iter()
            .map(String::as_str)
            .chain([name])
            .filter(|it| !it.contains("..") && !it.starts_with('/'));
        let mut folders = names.flat_map(|it| [repos.join(it), repos.join(format!("{it}.git"))]);
        folders
            .find(|it| it.join(".git").exists() || it.join("HEAD").is_file())
            .ok_or_else(|| {
                Error::usage(
                    format!("no clone of {} is in {}", self.repo, repos.display()),
                    format!("clone it there as `{}`", self.repo),
                )
            })
    }

    /// A plain name that is this case's alone.
    pub fn slug(&self) -> String {
        let plain = self.id.replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        format!("{plain:.60}-{:.6}", crate::code::text::digest([&self.id]))
    }
}
