//! Finds the commits whose message blames an earlier one for a bug.
//!
//! A message blames a commit if it names it, by its id or its request's number, in the same sentence
//! as a word such as "regression". The words are English. About half of such pairs are true.

use std::collections::{BTreeMap, HashMap};

use crate::code::text::Pattern;
use crate::git::LoggedCommit;

/// How far from a blaming word a commit may be named, in bytes.
const MAX_DISTANCE: usize = 80;

/// A fix, and the commit that it blames.
#[derive(Clone, Copy)]
pub(super) struct BlamedCommit<'a> {
    pub culprit: &'a LoggedCommit,
    pub fix: &'a LoggedCommit,
}

/// Each such pair, in the order of the log.
pub(super) fn blamed_commits(log: &[LoggedCommit]) -> Vec<BlamedCommit<'_>> {
    let by_id: BTreeMap<&str, &LoggedCommit> = log.iter().map(|it| (it.id.as_str(), it)).collect();
    // Of the commits with one number, the oldest comes last and stays.
    let by_number: HashMap<&str, &LoggedCommit> = log
        .iter()
        .filter_map(|commit| Some((own_request(commit)?, commit)))
        .collect();

    let mut pairs = Vec::new();
    for fix in log.iter().filter(|commit| !commit.is_merge) {
        let mut culprits: Vec<&LoggedCommit> = Vec::new();
        for name in blamed_names(&fix.message) {
            let found = match name {
                CommitName::Request(number) => by_number.get(number).copied(),
                CommitName::Id(start) => {
                    let next = by_id.range(start..).next();
                    next.map(|(_, &it)| it)
                        .filter(|it| it.id.starts_with(start))
                }
            };
            if let Some(culprit) = found
                && culprit.id != fix.id
                && culprits.iter().all(|other| other.id != culprit.id)
            {
                culprits.push(culprit);
            }
        }
        pairs.extend(
            culprits
                .into_iter()
                .map(|culprit| BlamedCommit { culprit, fix }),
        );
    }
    pairs
}

/// How a message names a commit.
#[derive(Debug, PartialEq)]
enum CommitName<'a> {
    /// By the start of its id.
    Id(&'a str),
    /// By the number of its pull request.
    Request(&'a str),
}

/// The commits that a message names near a blaming word.
fn blamed_names(message: &str) -> Vec<CommitName<'_>> {
    static BLAME: Pattern = Pattern::new(
        r"(?im-u)\b(?:regress(?:ion|ed|ions)|introduced|broke|broken (?:by|in)|caused by|bisect\w*)\b|^fixes:",
    );
    static NAME: Pattern =
        Pattern::new(r"(?-u)(?:[#!]|/pulls?/|/merge_requests/)([0-9]+)\b|\b([0-9a-f]{7,64})\b");
    static SENTENCE_END: Pattern = Pattern::new(r"(?-u)[.!?]\s|\n\s*\n|\n[A-Za-z-]+: ");

    let mut names = Vec::new();
    for word in BLAME.find_iter(message) {
        for name in NAME.captures_iter(message) {
            let place = name.get_match().range();
            let between = &message[word.end().min(place.end)..word.start().max(place.start)];
            if between.len() > MAX_DISTANCE || SENTENCE_END.is_match(between) {
                continue;
            }
            names.extend(name.get(1).map(|it| CommitName::Request(it.as_str())));
            names.extend(name.get(2).map(|it| CommitName::Id(it.as_str())));
        }
    }
    names
}

/// The number of the pull request that a commit squashes or merges.
fn own_request(commit: &LoggedCommit) -> Option<&str> {
    static NUMBER: Pattern = Pattern::new(
        r"\A.*\([#!]([0-9]+)\)(?:\n|\z)|\AMerge pull request #([0-9]+)|(?m:^See merge request \S*!([0-9]+))",
    );
    let found = NUMBER.captures(&commit.message)?;
    Some(found.iter().skip(1).flatten().next()?.as_str())
}

#[cfg(test)]
mod tests {
    use super::CommitName::{Id, Request};
    use super::*;

    #[test]
    fn a_commit_is_blamed_only_near_a_blaming_word() {
        for (message, expected) in [
            (
                "Fix totals\n\nFixes: 1a2b3c4d (\"Round\")",
                Some(Id("1a2b3c4d")),
            ),
            ("Fix a regression from\n#12.", Some(Request("12"))),
            ("Fix it\n\n1a2b3c4d broke the cart", Some(Id("1a2b3c4d"))),
            (
                "Introduced in https://x.example/a/b/pull/7",
                Some(Request("7")),
            ),
            ("Follow-up to #12", None),
            ("Fixes #12", None),
            ("Add a regression test. See #12", None),
            ("It broke\nCloses: #12", None),
        ] {
            assert_eq!(blamed_names(message), Vec::from_iter(expected), "{message}");
        }
    }
}
