//! Pull requests on GitHub, GitLab and Gitea, behind one interface. Wire formats stay in here.

mod address;
mod draft;
mod event;
mod gitea;
mod github;
mod gitlab;
mod refusal;
mod rest;
mod token;

pub use self::address::{ForgeChoice, PullAddress, PullReference};
pub use self::draft::{InlineComment, PostDraft};
pub use self::event::event;
pub use self::refusal::ForgeError;
pub use self::token::{token, withhold_tokens};

use std::collections::HashMap;

use self::rest::Rest;
use crate::code::change::{Lines, Side};
use crate::code::error::Result;
use crate::process::Cancel;
use crate::record::ForgeKind;

pub type ForgeResult<T> = std::result::Result<T, ForgeError>;

/// One pull request on a forge.
pub trait Forge {
    fn pull(&self) -> ForgeResult<Pull>;

    /// The title and text of an issue of the same project.
    fn issue(&self, number: u64) -> ForgeResult<String>;

    /// Each CI job of a commit, by name.
    fn jobs(&self, commit: &str) -> ForgeResult<Vec<(String, JobState)>>;

    /// Reviews, inline comments and the conversation, oldest first.
    fn comments(&self) -> ForgeResult<Vec<PullComment>>;

    /// The name that the token posts under.
    fn account(&self) -> ForgeResult<String>;

    fn can_write(&self, author: &Author) -> ForgeResult<bool>;

    /// The forge's own hunks of each file, if it says. A comment outside them would be refused.
    fn hunks(&self) -> ForgeResult<Option<ForgeHunks>> {
        Ok(None)
    }

    /// Posts one review that neither approves nor blocks.
    fn post(&self, draft: &PostDraft) -> ForgeResult<Receipt>;
}

pub struct Receipt {
    pub url: String,
    /// How many of the inline comments were taken.
    pub inline: usize,
}

pub type ForgeHunks = HashMap<String, Vec<(Side, Lines)>>;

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
pub struct PullComment {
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

pub fn open(address: &PullAddress, token: Option<&str>, cancel: &Cancel) -> Result<Box<dyn Forge>> {
    let rest = Rest::new(address, token, cancel)?;
    let (project, number) = (&address.project, address.number);
    let github = |rest| github::Github {
        rest,
        repo: format!("/repos/{project}"),
        number,
    };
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
