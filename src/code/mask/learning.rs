//! Picks the values that are masked wherever they appear, and not only where a rule finds them.

use std::collections::BTreeMap;
use std::ops::Range;

use aho_corasick::AhoCorasick;

use super::input::{Input, Syntax};
use super::scan::scan_for_masking;
use super::withheld::{self, Secrecy};
use super::{starts_word, value};
use crate::code::change::{Change, FileChange, Side, is_source_path};
use crate::code::parallel::map_on_cores;

/// What is known of a learnt value.
#[derive(Debug, Clone, Copy)]
pub struct Learnt {
    pub kind: &'static str,
    pub reach: Reach,
}

/// Where a learnt value is masked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Anywhere,
    WholeWord,
    /// Only as a whole string, since the same letters also name something in the code.
    Quoted,
}

impl Reach {
    /// A short value could be part of another word by chance.
    pub fn by_length(value: &str) -> Self {
        if value.len() >= 12 {
            Self::Anywhere
        } else {
            Self::WholeWord
        }
    }

    /// Whether the value is masked where it stands at `range`.
    pub fn covers(self, text: &str, range: Range<usize>) -> bool {
        let (before, after) = (&text[..range.start], &text[range.end..]);
        match self {
            Self::Anywhere => true,
            Self::WholeWord => {
                starts_word(text, range.start) && !after.starts_with(char::is_alphanumeric)
            }
            Self::Quoted => before.ends_with(['"', '\'']) && after.starts_with(['"', '\'', '\\']),
        }
    }
}

/// The values to learn from texts that are too many to keep, such as a file's earlier versions.
#[derive(Default)]
pub struct SecretValues(BTreeMap<String, Learnt>);

impl SecretValues {
    pub fn of(path: &str, text: &str) -> Self {
        Self(
            in_text(path, text)
                .into_iter()
                .map(|(value, it)| (value.to_owned(), it))
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Each value, and how to mask it in a review of `change`.
    pub(super) fn for_change(&self, change: &Change) -> Vec<(&str, Learnt)> {
        let mut values: Vec<_> = self
            .0
            .iter()
            .map(|(value, &it)| (value.as_str(), it))
            .collect();
        spare_identifiers(change, &mut values);
        values
    }
}

/// The values to learn from both sides of a change, and from other `texts` with their paths.
pub fn values<'a>(change: &'a Change, texts: &[(&str, &'a str)]) -> Vec<(&'a str, Learnt)> {
    let in_files = map_on_cores(&change.files, in_file);
    let in_texts = map_on_cores(texts, |&(path, text)| in_text(path, text));
    let mut values: Vec<_> = in_files.into_iter().chain(in_texts).flatten().collect();
    spare_identifiers(change, &mut values);
    values
}

fn in_file(file: &FileChange) -> Vec<(&str, Learnt)> {
    let mut values = Vec::new();
    for side in [Side::Head, Side::Base] {
        let Some((version, text)) = file.version(side).zip(file.text(side)) else {
            continue;
        };
        // A base that loses no line and keeps its name has nothing that the head lacks.
        if side == Side::Base && file.old_path().is_none() && file.changed_runs(side).count() == 0 {
            continue;
        }
        // A file of secrets stays one under its other name.
        let names = file
            .old_path()
            .into_iter()
            .chain([file.path.as_str(), &version.path]);
        let path = names
            .max_by_key(|path| Secrecy::of_path(path))
            .unwrap_or(&version.path);
        values.extend(in_text(path, text.as_str()));
    }
    values
}

fn in_text<'a>(path: &str, text: &'a str) -> Vec<(&'a str, Learnt)> {
    let mut values = Vec::new();
    for secret in scan_for_masking(text, Syntax::of(path), Vec::new()) {
        let value = &text[secret.range];
        let is_reported = secret.confidence.is_some() && value.len() >= 8;
        if is_reported || value::is_distinctive(value) {
            values.push((value, learnt(value, secret.kind)));
        }
    }
    if Secrecy::of(path, text) == Secrecy::Withheld {
        let hidden = withheld::secret_values(path, text);
        values.extend(
            hidden
                .into_iter()
                .map(|value| (value, learnt(value, "secret"))),
        );
    }
    values
}

fn learnt(value: &str, kind: &'static str) -> Learnt {
    let reach = if !could_be_identifier(value) {
        Reach::by_length(value)
    } else if kind != "password" && !value::is_mixed(value) {
        // `secret = "is_admin_user"` more often names a secret than holds one.
        Reach::Quoted
    } else {
        Reach::WholeWord
    };
    Learnt { kind, reach }
}

fn could_be_identifier(value: &str) -> bool {
    value::is_identifier(value) && !value::is_random(value)
}

/// Keeps to strings the masking of each value that the changed code also uses as an identifier.
fn spare_identifiers(change: &Change, values: &mut [(&str, Learnt)]) {
    let mut suspects: Vec<&str> = values.iter().map(|&(value, _)| value).collect();
    suspects.retain(|value| could_be_identifier(value));
    suspects.sort_unstable();
    suspects.dedup();
    if suspects.is_empty() {
        return;
    }
    let Ok(searcher) = AhoCorasick::new(&suspects) else {
        return;
    };
    let mut is_identifier = vec![false; suspects.len()];
    // A password stands bare in a SQL statement or a PowerShell command.
    let is_program =
        |path: &str| is_source_path(path) && ![".sql", ".ps1"].iter().any(|it| path.ends_with(it));
    for file in change.files.iter().filter(|file| is_program(&file.path)) {
        let Some(text) = file.latest().and_then(|version| version.text()) else {
            continue;
        };
        let input = Input {
            text: text.as_str(),
            syntax: Syntax::of(&file.path),
        };
        for hit in searcher.find_overlapping_iter(input.text) {
            let word = &input.text[hit.range()];
            if Reach::WholeWord.covers(input.text, hit.range()) && is_used(input, word) {
                is_identifier[hit.pattern()] = true;
            }
        }
    }
    for (value, learnt) in values {
        if suspects
            .binary_search(value)
            .is_ok_and(|index| is_identifier[index])
        {
            learnt.reach = Reach::Quoted;
        }
    }
}

/// Whether code calls, passes, indexes or assigns `word`. A line of a multi-line string does not.
fn is_used(input: Input, word: &str) -> bool {
    let (before, after) = (input.before(word), input.after(word));
    let is_operand = before.ends_with(['(', '[', '.', '!', '$'])
        || before.ends_with("if ")
        || before.ends_with("return ")
        || after.starts_with(['(', ')', '[', '.', ',', ':'])
        || after.starts_with(" =");
    is_operand && input.is_in_code(word)
}
