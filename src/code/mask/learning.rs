//! Picks the values that are masked wherever they appear, and not only where a rule finds them.

use std::collections::BTreeMap;
use std::ops::Range;

use aho_corasick::AhoCorasick;

use super::input::Input;
use super::scan::scan_for_masking;
use super::secrecy::Secrecy;
use super::slices::{ends_with_any, starts_word};
use super::syntax::Syntax;
use super::{value, withheld};
use crate::code::change::{Change, FileChange, Side, is_source_path};
use crate::code::parallel::map_on_cores;

/// What is known of a learnt value.
#[derive(Debug, Clone, Copy)]
pub struct LearntValue {
    pub kind: &'static str,
    pub scope: MaskScope,
}

/// Where a learnt value is masked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MaskScope {
    Anywhere,
    WholeWord,
    /// Only as a whole string, since the same letters also name something in the code.
    Quoted,
}

impl MaskScope {
    /// Picks a scope by length alone, since a short value could be part of another word by chance.
    pub fn by_length(value: &str) -> Self {
        const MIN_UNIQUE_BYTES: usize = 12;
        if value.len() >= MIN_UNIQUE_BYTES {
            Self::Anywhere
        } else {
            Self::WholeWord
        }
    }

    /// Whether the value is masked where it stands at `range`.
    pub fn covers(self, text: &str, range: Range<usize>) -> bool {
        let before = &text[..range.start];
        let after = &text[range.end..];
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
pub struct SecretValues(BTreeMap<String, LearntValue>);

impl SecretValues {
    /// Picks the values to learn from one file's text.
    pub fn find(path: &str, text: &str) -> Self {
        let values = in_text(path, text).into_iter();
        Self(
            values
                .map(|(value, learnt)| (value.to_owned(), learnt))
                .collect(),
        )
    }

    /// Whether there is nothing to learn.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the values of another text.
    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Each value, and how to mask it in a review of `change`.
    pub(super) fn for_change(&self, change: &Change) -> Vec<(&str, LearntValue)> {
        let mut values: Vec<_> = self
            .0
            .iter()
            .map(|(value, &learnt)| (value.as_str(), learnt))
            .collect();
        protect_identifiers(change, &mut values);
        values
    }
}

/// The values to learn from both sides of a change, and from other `texts` with their paths.
pub fn values<'a>(change: &'a Change, texts: &[(&str, &'a str)]) -> Vec<(&'a str, LearntValue)> {
    let in_files = map_on_cores(&change.files, in_file);
    let in_texts = map_on_cores(texts, |&(path, text)| in_text(path, text));
    let mut values: Vec<_> = in_files.into_iter().chain(in_texts).flatten().collect();
    protect_identifiers(change, &mut values);
    values
}

fn in_file(file: &FileChange) -> Vec<(&str, LearntValue)> {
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

/// The values in a text that are reported, or that stand out enough to be masked everywhere.
fn in_text<'a>(path: &str, text: &'a str) -> Vec<(&'a str, LearntValue)> {
    const MIN_REPORTED_BYTES: usize = 8;
    let mut values = Vec::new();
    for secret in scan_for_masking(text, Syntax::from_path(path), Vec::new()) {
        let value = &text[secret.range];
        let is_reported = secret.confidence.is_some() && value.len() >= MIN_REPORTED_BYTES;
        if is_reported || value::is_distinctive(value) {
            values.push((value, learnt(value, secret.kind)));
        }
    }
    if Secrecy::of(path, text) == Secrecy::Withheld {
        for value in withheld::secret_values(path, text) {
            values.push((value, learnt(value, "secret")));
        }
    }
    values
}

/// Decides where a value is to be masked.
fn learnt(value: &str, kind: &'static str) -> LearntValue {
    let scope = if !could_be_identifier(value) {
        MaskScope::by_length(value)
    } else if kind != "password" && !value::is_mixed(value) {
        // `secret = "is_admin_user"` more often names a secret than holds one.
        MaskScope::Quoted
    } else {
        MaskScope::WholeWord
    };
    LearntValue { kind, scope }
}

fn could_be_identifier(value: &str) -> bool {
    value::is_identifier(value) && !value::is_random(value)
}

/// Narrows to quoted strings the masking of each value that the changed code also uses as an
/// identifier, so that the code stays legible.
fn protect_identifiers(change: &Change, values: &mut [(&str, LearntValue)]) {
    let mut candidates: Vec<&str> = values.iter().map(|&(value, _)| value).collect();
    candidates.retain(|value| could_be_identifier(value));
    candidates.sort_unstable();
    candidates.dedup();
    if candidates.is_empty() {
        return;
    }
    let is_identifier = used_as_identifiers(change, &candidates);
    for (value, learnt) in values {
        if let Ok(index) = candidates.binary_search(value)
            && is_identifier[index]
        {
            learnt.scope = MaskScope::Quoted;
        }
    }
}

/// For each of `words`, whether the code of a changed file uses it as an identifier.
fn used_as_identifiers(change: &Change, words: &[&str]) -> Vec<bool> {
    let mut is_identifier = vec![false; words.len()];
    let Ok(searcher) = AhoCorasick::new(words) else {
        return is_identifier;
    };
    for file in &change.files {
        // A password stands bare in a SQL statement or a PowerShell command.
        if !is_source_path(&file.path) || ends_with_any(&file.path, &[".sql", ".ps1"]) {
            continue;
        }
        let Some(text) = file.latest().and_then(|version| version.text()) else {
            continue;
        };
        let input = Input {
            text: text.as_str(),
            syntax: Syntax::from_path(&file.path),
        };
        for hit in searcher.find_overlapping_iter(input.text) {
            let word = &input.text[hit.range()];
            if MaskScope::WholeWord.covers(input.text, hit.range()) && is_used(input, word) {
                is_identifier[hit.pattern()] = true;
            }
        }
    }
    is_identifier
}

/// Whether code calls, passes, indexes or assigns `word`. A line of a multi-line string does not.
fn is_used(input: Input, word: &str) -> bool {
    let before = input.before(word);
    let after = input.after(word);
    let is_operand = before.ends_with(['(', '[', '.', '!', '$'])
        || before.ends_with("if ")
        || before.ends_with("return ")
        || after.starts_with(['(', ')', '[', '.', ',', ':'])
        || after.starts_with(" =");
    is_operand && input.is_in_code(word)
}
