//! Pairs earlier findings with the fresh ones that repeat them.
//!
//! The pairs are one to one, within one file, and are made in three passes, the surest first:
//!
//! 1. The two have the same fingerprint and, if the fresh one is a seat's, the same title.
//! 2. The earlier one's code is still there, and the fresh one is about it. A check must give the
//!    same location. Where a seat made either, the test is the one that merges duplicates.
//! 3. The earlier one's code was edited, and the fresh one says the same of the same function.
//!
//! No model is asked, so a seat that describes the same defect in quite other words, at other lines,
//! is not matched: the earlier finding stays outstanding, and the fresh one counts as new. Each
//! earlier finding takes the first fresh one that passes, which need not be the closest. So in edited
//! code, a check's new finding can pass for an old one with the same title in the same function.

use std::collections::HashMap;

use super::traced::TracedFinding;
use crate::code::finding::{Finding, LocationIndex};
use crate::record::AcceptedFinding;
use crate::vet::merge_duplicates;

/// A test of whether a fresh finding repeats an earlier one.
#[derive(Clone, Copy)]
pub(super) enum MatchRule {
    SameFingerprint,
    /// The same defect in the same code.
    SameCode,
    /// The same defect in code that has been edited.
    EditedCode,
}

/// Gives out fresh findings, each to one earlier finding at most.
pub(super) struct FindingMatcher<'a> {
    fresh: &'a [AcceptedFinding],
    index: FreshIndex<'a>,
    by_fingerprint: HashMap<&'a str, Vec<usize>>,
    /// The rules to try, the surest first.
    rules: &'a [MatchRule],
    /// For each fresh finding, whether it has been paired.
    is_paired: Vec<bool>,
}

impl<'a> FindingMatcher<'a> {
    /// Starts with no fresh finding paired. The `rules` are tried in order.
    pub fn new(fresh: &'a [AcceptedFinding], rules: &'a [MatchRule]) -> Self {
        let mut by_fingerprint: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, accepted) in fresh.iter().enumerate() {
            by_fingerprint
                .entry(&accepted.fingerprint)
                .or_default()
                .push(index);
        }
        Self {
            fresh,
            index: FreshIndex::new(fresh.iter().map(|accepted| &accepted.finding)),
            by_fingerprint,
            rules,
            is_paired: vec![false; fresh.len()],
        }
    }

    /// For each earlier finding, the index of the fresh one that repeats it.
    pub fn pair(&mut self, earlier: &[TracedFinding]) -> Vec<Option<usize>> {
        let mut repeats = vec![None; earlier.len()];
        for &rule in self.rules {
            for (traced, repeat) in earlier.iter().zip(&mut repeats) {
                if repeat.is_none() {
                    *repeat = self.take_first_match(traced, rule);
                }
            }
        }
        repeats
    }

    /// Ends the matching, and says of each fresh finding whether it was paired.
    pub fn into_paired(self) -> Vec<bool> {
        self.is_paired
    }

    fn take_first_match(&mut self, traced: &TracedFinding, rule: MatchRule) -> Option<usize> {
        let likely = match rule {
            MatchRule::SameFingerprint => {
                let same = self.by_fingerprint.get(traced.earlier.fingerprint.as_str());
                same.cloned().unwrap_or_default()
            }
            MatchRule::SameCode => self.index.near(traced),
            MatchRule::EditedCode => self.index.in_edited_code_of(traced),
        };
        for index in likely {
            if !self.is_paired[index] && traced.matches(&self.fresh[index], rule) {
                self.is_paired[index] = true;
                return Some(index);
            }
        }
        None
    }
}

/// Fresh findings by where they are, so that an earlier one need not be compared with them all.
pub(super) struct FreshIndex<'a> {
    by_location: LocationIndex<'a>,
    /// By path, and then by the definition that holds them.
    by_definition: HashMap<&'a str, HashMap<Option<&'a str>, Vec<usize>>>,
}

impl<'a> FreshIndex<'a> {
    /// Files each finding under its position.
    pub fn new(fresh: impl Iterator<Item = &'a Finding> + Clone) -> Self {
        let mut by_definition: HashMap<_, HashMap<_, Vec<usize>>> = HashMap::new();
        for (index, finding) in fresh.clone().enumerate() {
            let in_file = by_definition
                .entry(finding.location.path.as_str())
                .or_default();
            in_file
                .entry(finding.definition.as_deref())
                .or_default()
                .push(index);
        }
        Self {
            by_location: LocationIndex::new(fresh.map(|finding| &finding.location)),
            by_definition,
        }
    }

    /// The positions, in order, of those that may be about an earlier finding's code as it was.
    pub fn near(&self, traced: &TracedFinding) -> Vec<usize> {
        if !traced.is_present {
            return Vec::new();
        }
        self.by_location.near(&traced.current.finding.location)
    }

    /// The positions, in order, of those that may be about its code after an edit.
    pub fn in_edited_code_of(&self, traced: &TracedFinding) -> Vec<usize> {
        let in_file = self.by_definition.get(traced.current.path());
        let Some(in_file) = in_file.filter(|_| traced.is_edited) else {
            return Vec::new();
        };
        if traced.is_from_seat() && !traced.has_definition {
            let mut all: Vec<usize> = in_file.values().flatten().copied().collect();
            all.sort_unstable();
            return all;
        }
        let definition = traced.earlier.finding.definition.as_deref();
        in_file.get(&definition).cloned().unwrap_or_default()
    }
}

impl TracedFinding {
    /// Whether `fresh` is the same defect in the same code.
    pub fn is_repeated_by(&self, fresh: &Finding) -> bool {
        // Findings in earlier commits have no lines, so only their fingerprints tell them apart.
        if self.earlier.finding.commit.is_some() || fresh.commit.is_some() {
            return false;
        }
        let current = &self.current.finding;
        if !self.is_present || current.location.path != fresh.location.path {
            return false;
        }
        if current.source.is_seat() || fresh.source.is_seat() {
            return are_duplicates(current.clone(), fresh);
        }
        current.source == fresh.source && current.location == fresh.location
    }

    /// Whether `fresh` is the same defect in code that has been edited.
    pub fn is_repeated_after_edit_by(&self, fresh: &Finding) -> bool {
        if !self.is_edited || self.current.path() != fresh.location.path {
            return false;
        }
        let earlier = &self.earlier.finding;
        let is_in_same_definition = earlier.definition == fresh.definition;
        if !self.is_from_seat() {
            return is_in_same_definition
                && earlier.source == fresh.source
                && earlier.title == fresh.title;
        }
        let was_renamed = earlier.definition.is_some() && !self.has_definition;
        if !is_in_same_definition && !was_renamed {
            return false;
        }
        // The old lines mean nothing any more, so only the words are compared.
        let at_same_place = Finding {
            location: fresh.location.clone(),
            ..earlier.clone()
        };
        are_duplicates(at_same_place, fresh)
    }

    fn matches(&self, fresh: &AcceptedFinding, rule: MatchRule) -> bool {
        if self.current.path() != fresh.path() || self.is_about_another_secret(&fresh.finding) {
            return false;
        }
        match rule {
            MatchRule::SameFingerprint => self.has_fingerprint_of(fresh),
            MatchRule::SameCode => self.is_repeated_by(&fresh.finding),
            MatchRule::EditedCode => self.is_repeated_after_edit_by(&fresh.finding),
        }
    }

    /// Whether both findings are about secrets, and the secrets differ.
    fn is_about_another_secret(&self, fresh: &Finding) -> bool {
        match (&self.earlier.finding.secret_digest, &fresh.secret_digest) {
            (Some(earlier), Some(fresh)) => earlier != fresh,
            _ => false,
        }
    }

    /// Whether the fingerprints agree. A seat may find two defects in one piece of code, which then
    /// share a fingerprint, so its titles must agree too.
    fn has_fingerprint_of(&self, fresh: &AcceptedFinding) -> bool {
        self.earlier.fingerprint == fresh.fingerprint
            && (!fresh.finding.source.is_seat() || self.earlier.title() == fresh.title())
    }
}

/// Whether vetting would merge the two findings into one.
fn are_duplicates(one: Finding, other: &Finding) -> bool {
    merge_duplicates(vec![one, other.clone()]).kept.len() == 1
}
