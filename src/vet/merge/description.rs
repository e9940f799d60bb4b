//! Whether two findings at one place say the same thing.
//!
//! Findings on one line share its names, so likeness alone would join different defects. In doubt
//! they stay apart: a repeat costs a reader seconds, and a lost defect ships.

use std::collections::BTreeSet;

use super::terms::{ALIKE, Terms, is_word, stem};
use crate::code::finding::Finding;
use crate::code::text::identifier_words;

/// Kinds of defect, each as the words that name it.
const KINDS: &[&str] = &[
    "swallowed ignored discarded suppressed silently silenced",
    "hardcoded committed",
    "conflict",
    "injection sqli",
    "xss",
    "csrf",
    "ssrf",
    "traversal",
    "unauthorized unauthenticated permission",
    "null nil none undefined",
    "race concurrent atomic",
    "deadlock",
    "leak unclosed closed",
    "overflow underflow",
    "zero",
    "bounds",
    "timeout hangs",
    "await awaited unawaited",
    "slow quadratic",
    "typo misspelled",
    "unused",
    "logged",
];

/// What a finding says.
#[derive(Debug)]
pub struct Description {
    title: Terms,
    /// The title, without the code in backticks.
    point: Terms,
    whole: Terms,
    /// The whole, without the code in backticks.
    prose: Terms,
    /// Indexes into [`KINDS`], from the title.
    kinds: BTreeSet<usize>,
}

impl Description {
    pub fn of(finding: &Finding) -> Self {
        let whole = [&*finding.title, &finding.impact, &finding.fix].join("\n");
        let prose = |text: &str| text.split('`').step_by(2).collect::<Vec<_>>().join(" ");
        let title = prose(&finding.title);
        // `permits` has the stem of `permission`, and names no kind.
        let words = identifier_words(&title).map(str::to_lowercase);
        let stems: BTreeSet<_> = words
            .filter(|it| !it.starts_with("permit"))
            .map(|it| stem(&it))
            .collect();
        let is_named = |&kind: &usize| KINDS[kind].split(' ').any(|it| stems.contains(&stem(it)));
        Self {
            title: Terms::of(&finding.title),
            point: Terms::of(&title),
            whole: Terms::of(&whole),
            prose: Terms::of(&prose(&whole)),
            kinds: (0..KINDS.len()).filter(is_named).collect(),
        }
    }

    pub fn similarity(&self, other: &Self) -> f64 {
        self.whole.similarity(&other.whole)
    }

    /// Whether both titles name the same kinds of defect, and at least one.
    pub fn is_of_same_kind(&self, other: &Self) -> bool {
        !self.kinds.is_empty() && self.kinds == other.kinds
    }

    pub fn restates(&self, other: &Self) -> bool {
        let both_name_kinds = !self.kinds.is_empty() && !other.kinds.is_empty();
        let kinds_differ = both_name_kinds && self.kinds.is_disjoint(&other.kinds);
        let shared = self
            .prose
            .telling()
            .filter(|term| other.prose.has(term))
            .count();
        let has_evidence = (shared >= 3 && (self.is_echoed_by(other) || other.is_echoed_by(self)))
            || (shared >= 1 && self.is_of_same_kind(other))
            || self.title.similarity(&other.title) >= 0.9;
        self.similarity(other) >= ALIKE && has_evidence && !kinds_differ && !self.contrasts(other)
    }

    /// Whether the other uses a word of this title. Sharing the setting is not sharing the point.
    fn is_echoed_by(&self, other: &Self) -> bool {
        self.point.telling().any(|term| other.whole.has(term))
    }

    /// Whether the titles differ in just their subject: `width` in one, `height` in the other.
    fn contrasts(&self, other: &Self) -> bool {
        let has_own_subject = |this: &Self, that: &Self| {
            // `divides` and `division` have two stems, and one root.
            let is_kin = |term: &str| {
                term.get(..4).is_some_and(|root| {
                    is_word(term) && that.title.all().any(|it| it.starts_with(root))
                })
            };
            let own: Vec<_> = this
                .title
                .all()
                .filter(|term| !that.title.has(term) && !is_kin(term))
                .collect();
            let words = own.iter().filter(|term| is_word(term)).count();
            words == 1
                && own
                    .iter()
                    .any(|term| !that.whole.has(term) && !names_kind(term))
        };
        has_own_subject(self, other) && has_own_subject(other, self)
    }
}

fn names_kind(term: &str) -> bool {
    KINDS
        .iter()
        .flat_map(|kind| kind.split(' '))
        .any(|word| stem(word) == term)
}
