//! One run reviews one pull request. Any others that it is given wait in the backlog.

use std::fmt;

use jiff::civil::Date;

use super::open::PullRequest;
use crate::code::error::Result;
use crate::code::text::some_of;
use crate::forge::{ForgeChoice, PullAddress, PullReference};
use crate::git::{Repo, ScopeRequest};
use crate::http::variable;
use crate::process::Cancel;
use crate::record::{Note, Review};
use crate::store::{Backlog, BacklogEntry, Deferred, Store, today};

const KIND: &str = "pr-deep-review";
const TRACKING: &str = "pr-deep-review backlog";

/// `owner/name#12`.
#[derive(Debug, Clone)]
pub struct PullName {
    project: String,
    number: u64,
}

impl PullName {
    /// The forge is asked only if a number could belong to several remotes.
    pub fn find(
        reference: &PullReference,
        choice: &ForgeChoice,
        repo: &Repo,
        cancel: &Cancel,
    ) -> Result<Self> {
        match &PullAddress::candidates(reference, choice, &repo.remotes()?, &variable)?[..] {
            [only] => Ok(Self::at(only)),
            _ => Ok(Self::at(
                &PullRequest::find(reference, choice, repo, None, cancel)?.address,
            )),
        }
    }

    pub fn is_subject_of(&self, BacklogEntry { item, .. }: &BacklogEntry) -> bool {
        let name = self.to_string();
        let mut words = item.title.split(' ').chain(item.scope.split(' '));
        item.tracking == TRACKING && words.any(|word| word.eq_ignore_ascii_case(&name))
    }

    fn at(address: &PullAddress) -> Self {
        Self {
            project: address.project.clone(),
            number: address.number,
        }
    }

    fn is(&self, other: &Self) -> bool {
        self.number == other.number && self.project.eq_ignore_ascii_case(&other.project)
    }

    fn deferred(&self, id: String) -> Deferred {
        Deferred {
            id,
            title: format!("{KIND} {self}"),
            severity: "low".into(),
            source: format!("{KIND} batch input"),
            scope: format!("deep review of {self} in a run of its own"),
            decision: "defer".into(),
            owner: "project-manager".into(),
            target: "next session".into(),
            tracking: TRACKING.into(),
        }
    }
}

impl fmt::Display for PullName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}#{}", self.project, self.number)
    }
}

/// The key of a day's first batch.
pub fn batch_key(day: Date) -> String {
    format!("{KIND}-{day}")
}

/// An item for each of these pull requests that has no open entry.
pub fn not_yet_waiting(backlog: &Backlog, pulls: &[PullName], day: Date) -> Vec<Deferred> {
    let mut new: Vec<&PullName> = Vec::new();
    let mut items = Vec::new();
    for pull in pulls {
        if new.iter().any(|it| it.is(pull)) || backlog.open().any(|it| pull.is_subject_of(it)) {
            continue;
        }
        let mut id = format!("{}-{}", batch_key(day), pull.number);
        if new.iter().any(|it| it.number == pull.number) {
            id = format!("{id}-{}", pull.project);
        }
        items.push(pull.deferred(id));
        new.push(pull);
    }
    items
}

/// For a scope of several pull requests: the scope of the first alone, and the others. Any other
/// scope stays whole.
pub fn split_scope(scope: &ScopeRequest) -> (ScopeRequest, Vec<PullReference>) {
    let mut first = scope.clone();
    let references: Option<Vec<_>> = scope
        .words
        .iter()
        .map(|word| PullReference::parse(word))
        .collect();
    if scope.words.len() >= 2
        && let Some(mut references) = references
        && let Ok(start) = scope.start()
        && !scope.words.iter().all(|word| start.join(word).exists())
    {
        first.words.truncate(1);
        return (first, references.split_off(1));
    }
    (first, Vec::new())
}

impl PullRequest {
    /// The names of the other pull requests that were given with this one, but for itself.
    pub fn others(
        &self,
        references: &[PullReference],
        choice: &ForgeChoice,
        repo: &Repo,
        cancel: &Cancel,
    ) -> Result<Vec<PullName>> {
        let mut others = Vec::new();
        for reference in references {
            let other = PullName::find(reference, choice, repo, cancel)?;
            if !other.is(&PullName::at(&self.address)) {
                others.push(other);
            }
        }
        Ok(others)
    }
}

/// Registers pull requests in the backlog, and gives the note that says so.
pub fn defer(pulls: &[PullName], store: &Store) -> Result<Note> {
    let day = today();
    store.edit_backlog(|backlog| {
        backlog.register(&batch_key(day), not_yet_waiting(backlog, pulls, day), day)
    })?;
    let mut seen = std::collections::HashSet::new();
    let names = pulls
        .iter()
        .map(PullName::to_string)
        .filter(|name| seen.insert(name.clone()));
    Ok(Note::new(format!(
        "Not reviewed here, and waiting in the backlog for a run each: {}.",
        some_of(&names.collect::<Vec<_>>())
    )))
}

/// Closes the entry of a pull request that has now been reviewed in full.
pub fn close_backlog_entry(review: &Review, store: &Store) -> Option<Note> {
    let pull = review.pull.as_ref()?;
    let pull = PullName {
        project: pull.project.clone(),
        number: pull.number,
    };
    let note = format!("reviewed at {:.12}", review.scope.head.as_deref()?);
    let close = |backlog: Backlog| {
        if !backlog.open().any(|entry| pull.is_subject_of(entry)) {
            return Ok(Vec::new());
        }
        store.edit_backlog(|all| Ok(all.close(|it| pull.is_subject_of(it), &note, today())))
    };
    match store.backlog().and_then(close) {
        Ok(closed) if closed.is_empty() => None,
        Ok(_) => Some(Note::new(format!(
            "The backlog's entry for {pull} is closed."
        ))),
        Err(error) => Some(Note::new(format!("The backlog was not updated: {error}."))),
    }
}
