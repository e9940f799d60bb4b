//! One run reviews one pull request. Any others that it is given wait in the backlog.

use std::collections::HashSet;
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

/// The name of the kind of work, with which an entry's id and title start.
const KIND: &str = "pr-deep-review";
/// What marks an entry of the backlog as a pull request that waits for its review.
const TRACKING: &str = "pr-deep-review backlog";

/// A pull request's full name, which is written `owner/name#12`.
#[derive(Debug, Clone)]
pub struct PullName {
    project: String,
    number: u64,
}

impl PullName {
    /// Finds the project of a reference. The forge is asked only if a number could belong to
    /// several remotes.
    pub fn find(
        reference: &PullReference,
        choice: &ForgeChoice,
        repo: &Repo,
        cancel: &Cancel,
    ) -> Result<Self> {
        let candidates = PullAddress::candidates(reference, choice, &repo.remotes()?, &variable)?;
        if let [only] = &candidates[..] {
            return Ok(Self::from_address(only));
        }
        let request = PullRequest::find(reference, choice, repo, None, cancel)?;
        Ok(Self::from_address(&request.address))
    }

    /// Whether an entry of the backlog is about this pull request.
    pub fn is_subject_of(&self, entry: &BacklogEntry) -> bool {
        let item = &entry.item;
        let name = self.to_string();
        let mut words = item.title.split(' ').chain(item.scope.split(' '));
        item.tracking == TRACKING && words.any(|word| word.eq_ignore_ascii_case(&name))
    }

    fn from_address(address: &PullAddress) -> Self {
        Self {
            project: address.project.clone(),
            number: address.number,
        }
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.number == other.number && self.project.eq_ignore_ascii_case(&other.project)
    }

    fn is_waiting_in(&self, backlog: &Backlog) -> bool {
        backlog.open().any(|entry| self.is_subject_of(entry))
    }

    /// The backlog's item for this pull request.
    fn backlog_item(&self, id: String) -> Deferred {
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
        if new.iter().any(|other| other.is_same_as(pull)) || pull.is_waiting_in(backlog) {
            continue;
        }
        let mut id = format!("{}-{}", batch_key(day), pull.number);
        // Two projects can each have a pull request of this number.
        if new.iter().any(|other| other.number == pull.number) {
            id = format!("{id}-{}", pull.project);
        }
        items.push(pull.backlog_item(id));
        new.push(pull);
    }
    items
}

/// Splits a scope of several pull requests into the scope of the first, and the others. Any other
/// scope stays whole, as does one whose numbers are all paths.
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
            if !other.is_same_as(&PullName::from_address(&self.address)) {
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
    let mut names: Vec<String> = pulls.iter().map(PullName::to_string).collect();
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    Ok(Note::new(format!(
        "Not reviewed here, and waiting in the backlog for a run each: {}.",
        some_of(&names)
    )))
}

/// Closes the entry of a pull request that has been reviewed in full. Gives a note if there was such
/// an entry, or if the backlog could not be used.
pub fn close_backlog_entry(review: &Review, store: &Store) -> Option<Note> {
    let pull = review.pull.as_ref()?;
    let pull = PullName {
        project: pull.project.clone(),
        number: pull.number,
    };
    let text = match close_entries(&pull, review.scope.head.as_deref()?, store) {
        Ok(0) => return None,
        Ok(_) => format!("The backlog's entry for {pull} is closed."),
        Err(error) => format!("The backlog was not updated: {error}."),
    };
    Some(Note::new(text))
}

/// Closes the open entries of a pull request that was reviewed at `head`, and counts them.
fn close_entries(pull: &PullName, head: &str, store: &Store) -> Result<usize> {
    // Most reviews have no entry, and should neither lock nor write the backlog.
    if !pull.is_waiting_in(&store.backlog()?) {
        return Ok(0);
    }
    let note = format!("reviewed at {head:.12}");
    store.edit_backlog(|backlog| {
        let closed = backlog.close(|entry| pull.is_subject_of(entry), &note, today());
        Ok(closed.len())
    })
}
