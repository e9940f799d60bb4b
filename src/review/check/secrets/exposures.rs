//! The secrets that a search has found so far.

use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;

use crate::checks::Exposure;
use crate::code::change::{Change, FileChange, Side};
use crate::code::error::{Error, Result};
use crate::code::finding::Severity;
use crate::code::mask::SecretValues;
use crate::code::text::Text;

/// The most secrets of one severity that are kept.
pub(super) const MAX_PER_SEVERITY: usize = 1000;

/// Each secret once, where it is worst and, of those places, where it was first seen.
#[derive(Default)]
pub(super) struct ExposureSet {
    /// The secrets, each under its needle: the text by which it is known in other files.
    pub by_needle: BTreeMap<String, Exposure>,
    /// How many have been added of each severity.
    counts: BTreeMap<Severity, usize>,
    /// Whether one was left out because there were too many.
    pub is_truncated: bool,
    /// What earlier versions of files mark as secret, reported or not.
    pub to_mask: SecretValues,
}

/// Looks for all the needles of an [`ExposureSet`] at once.
pub(super) struct NeedleSearcher {
    /// The needles, in the order in which `automaton` numbers them.
    pub needles: Vec<String>,
    pub automaton: AhoCorasick,
}

impl ExposureSet {
    /// Adds a secret, unless it is known from a place that is as bad.
    pub fn add(&mut self, exposure: Exposure) {
        let known = self.by_needle.get(&exposure.needle);
        if known.is_some_and(|known| known.severity >= exposure.severity) {
            return;
        }
        let count = self.counts.entry(exposure.severity).or_default();
        if *count == MAX_PER_SEVERITY {
            self.is_truncated = true;
            return;
        }
        *count += 1;
        self.by_needle.insert(exposure.needle.clone(), exposure);
    }

    /// Forgets that a commit has a secret if the check reports it in the change itself.
    pub fn drop_those_at_head(&mut self, change: &Change) {
        // Without a searcher nothing is dropped, and a secret is at worst reported twice.
        let Ok(Some(searcher)) = self.searcher() else {
            return;
        };
        for file in &change.files {
            if let Some(head) = file.text(Side::Head)
                && searcher.automaton.is_match(head.as_str())
            {
                self.drop_those_added_to(file, head);
            }
        }
    }

    /// A searcher for the secrets so far, if there are any.
    pub fn searcher(&self) -> Result<Option<NeedleSearcher>> {
        if self.by_needle.is_empty() {
            return Ok(None);
        }
        let needles: Vec<String> = self.by_needle.keys().cloned().collect();
        match AhoCorasick::new(&needles) {
            Ok(automaton) => Ok(Some(NeedleSearcher { needles, automaton })),
            Err(error) => Err(Error::bug(format!("cannot search for secrets: {error}"))),
        }
    }

    /// Drops each commit's secret that a file has at the `head`, and did not have at the base.
    fn drop_those_added_to(&mut self, file: &FileChange, head: &Text) {
        let base = file.text(Side::Base).map_or("", Text::as_str);
        for Exposure { needle, .. } in Exposure::all_in(&file.path, head.clone(), None) {
            let known = self.by_needle.get(&needle);
            let is_in_a_commit = known.is_some_and(|known| known.commit.is_some());
            if is_in_a_commit && !base.contains(&needle) {
                self.by_needle.remove(&needle);
            }
        }
    }
}
