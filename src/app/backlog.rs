//! The `backlog` command: adds and closes entries.

use super::session::Session;
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::forge::{ForgeChoice, PullReference};
use crate::pull_request::{PullName, batch_key, not_yet_waiting};
use crate::store::{BacklogEntry, Deferred, today};

/// Registers pull requests, and entries given as JSON, as one batch. Gives the entries that are new.
pub fn add_to_backlog(
    session: &Session,
    pulls: &[PullReference],
    entries: &[String],
    key: Option<String>,
    choice: &ForgeChoice,
) -> Result<Vec<BacklogEntry>> {
    let (repo, store) = session.repo_and_store()?;
    let mut names = Vec::new();
    for pull in pulls {
        names.push(PullName::find(pull, choice, &repo, session.cancel)?);
    }
    let own_items = entries
        .iter()
        .map(|entry| parse_item(entry))
        .collect::<Result<Vec<_>>>()?;
    let day = today();
    store.edit_backlog(|backlog| {
        let items = [not_yet_waiting(backlog, &names, day), own_items].concat();
        backlog.register(&key.unwrap_or_else(|| batch_key(day)), items, day)
    })
}

/// Closes the one open entry that `id` means: by its own id, or as its pull request's number or URL.
/// `key` narrows that to one batch.
pub fn close_in_backlog(
    session: &Session,
    id: &str,
    key: Option<&str>,
    note: &str,
    choice: &ForgeChoice,
) -> Result<Vec<BacklogEntry>> {
    let (repo, store) = session.repo_and_store()?;
    let is_own_id = store.backlog()?.open().any(|entry| entry.item.id == id);
    let pull = match PullReference::parse(id) {
        Some(pull) if !is_own_id => Some(PullName::find(&pull, choice, &repo, session.cancel)?),
        _ => None,
    };
    let is_meant = |entry: &BacklogEntry| {
        let is_named = pull
            .as_ref()
            .map_or(entry.item.id == id, |pull| pull.is_subject_of(entry));
        is_named && key.is_none_or(|key| key == entry.source_plan)
    };
    let note = Masker::default().mask(note).into_owned();
    store.edit_backlog(|backlog| {
        let closed = backlog.close(is_meant, &note, today());
        let cause = match closed.len() {
            1 => return Ok(closed),
            0 => format!("`{id}` matches no open entry"),
            _ => format!("`{id}` matches several entries, so `--key` is needed"),
        };
        Err(Error::usage(
            cause,
            "`proofmark backlog list` shows each entry's key and id",
        ))
    })
}

fn parse_item(text: &str) -> Result<Deferred> {
    serde_json::from_str(&Masker::default().mask(text)).map_err(|error| {
        Error::usage(
            format!("`--entry` is not valid: {error}"),
            "give an object with id, title, severity, source, scope, decision, owner, target and tracking",
        )
    })
}
