//! The history of `HEAD`, with each commit's message.

use super::object_id::ObjectId;
use super::repo::Repo;
use crate::code::error::Result;
use crate::code::text::Text;

/// One commit of a history.
pub struct LoggedCommit {
    pub id: String,
    /// Its first parent. A first commit has none, and nor has the oldest of a shallow clone.
    pub parent: Option<String>,
    pub is_merge: bool,
    /// The day on which it was committed, as `YYYY-MM-DD`.
    pub date: String,
    pub message: String,
}

impl Repo {
    /// The latest commits that `HEAD` reaches, newest first.
    pub fn log(&self, max_commits: usize) -> Result<Vec<LoggedCommit>> {
        let Some(head) = self.commit("HEAD")? else {
            return Ok(Vec::new());
        };
        let output = self
            .git
            .call("rev-list --encoding=UTF-8 --format=%x00%cs%x20%H%x20%P%n%B%x00")
            .arg(format!("--max-count={max_commits}"))
            .arg(head.as_str())
            .arg("--")
            .bytes()?;
        // Each commit stands between two NULs, so every second part is one.
        let entries = output.split(|&byte| byte == 0).skip(1).step_by(2);
        Ok(entries.filter_map(parse_entry).collect())
    }

    /// Whether one commit of the log is in the history of another.
    pub fn is_ancestor(&self, older: &LoggedCommit, newer: &LoggedCommit) -> Result<bool> {
        let (Some(older), Some(newer)) = (ObjectId::parse(&older.id), ObjectId::parse(&newer.id))
        else {
            return Ok(false);
        };
        Ok(self.merge_base(&older, &newer)?.as_ref() == Some(&older))
    }
}

fn parse_entry(bytes: &[u8]) -> Option<LoggedCommit> {
    let text = Text::decode(bytes.to_vec());
    let (header, message) = text.as_str().split_once('\n')?;
    let mut words = header.split_whitespace().map(str::to_owned);
    Some(LoggedCommit {
        date: words.next()?,
        id: words.next()?,
        parent: words.next(),
        is_merge: words.next().is_some(),
        message: message.trim().to_owned(),
    })
}
