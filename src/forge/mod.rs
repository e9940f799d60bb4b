//! Pull requests on GitHub, GitLab and Gitea, behind one interface. Wire formats stay in here.

mod address;
mod event;
mod gitea;
mod github;
mod gitlab;
mod refusal;
mod rest;
mod token;

use std::collections::HashMap;

pub use address::{Address, ForgeChoice, Reference};
pub use event::event;
pub use refusal::Refusal;
pub use token::{token, withhold_tokens};

use self::rest::Rest;
use crate::change::{Lines, Side};
use crate::error::Result;
use crate::process::Cancel;
use crate::report::{Draft, ForgeKind};

pub type Answer<T> = std::result::Result<T, Refusal>;

/// One pull request on a forge.
pub trait Forge {
    fn pull(&self) -> Answer<Pull>;

    /// The title and text of an issue of the same project.
    fn issue(&self, number: u64) -> Answer<String>;

    /// Each CI job of a commit, by name.
    fn jobs(&self, commit: &str) -> Answer<Vec<(String, JobState)>>;

    /// Reviews, inline comments and the conversation, oldest first.
    fn comments(&self) -> Answer<Vec<Comment>>;

    /// The name that the token posts under.
    fn account(&self) -> Answer<String>;

    fn can_write(&self, author: &Author) -> Answer<bool>;

    /// The forge's own hunks of each file, if it says. A comment outside them would be refused.
    fn hunks(&self) -> Answer<Option<Hunks>> {
        Ok(None)
    }

    /// Posts one review that neither approves nor blocks.
    fn post(&self, draft: &Draft) -> Answer<Receipt>;
}

pub struct Receipt {
    pub url: String,
    /// How many of the inline comments were taken.
    pub inline: usize,
}

pub type Hunks = HashMap<String, Vec<(Side, Lines)>>;

#[derive(Debug, Clone, Default)]
pub struct Pull {
    pub url: String,
    pub title: String,
    pub description: String,
    pub head: String,
    pub branch: String,
    pub base_branch: String,
    /// For one that is no longer open, the base as it then was: by now the branch may hold it.
    pub closed_base: Option<String>,
    /// Where the base repository can be fetched from.
    pub clone_url: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JobState {
    Passed,
    Failed,
    Pending,
}

#[derive(Debug, Clone, Default)]
pub struct Comment {
    pub author: Author,
    pub body: String,
    pub url: String,
    /// An RFC 3339 time.
    pub made_at: String,
    /// `None` for one that is not inline.
    pub path: Option<String>,
    /// `None` too when the line has since changed.
    pub line: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Author {
    pub name: String,
    pub id: u64,
}

impl JobState {
    fn of(word: &str) -> Self {
        match word {
            "success" | "neutral" | "skipped" | "warning" | "manual" => Self::Passed,
            "failure" | "failed" | "error" | "timed_out" | "startup_failure" => Self::Failed,
            _ => Self::Pending,
        }
    }
}

pub fn open(address: &Address, token: Option<&str>, cancel: &Cancel) -> Result<Box<dyn Forge>> {
    let rest = Rest::new(address, token, cancel)?;
    let (project, number) = (&address.project, address.number);
    let github = |rest| github::Github { rest, repo: format!("/repos/{project}"), number };
    Ok(match address.kind {
        ForgeKind::Github => Box::new(github(rest)),
        ForgeKind::Gitea => Box::new(gitea::Gitea(github(rest))),
        ForgeKind::Gitlab => Box::new(gitlab::Gitlab {
            rest,
            project: format!("/projects/{}", project.replace('/', "%2F")),
            number,
        }),
    })
}

/// A string of a reply; empty where it is null or absent.
fn text(value: &serde_json::Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn line(value: &serde_json::Value) -> Option<u32> {
    value.as_u64()?.try_into().ok().filter(|&line| line > 0)
}
