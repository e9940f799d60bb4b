//! Whether two findings at one place say the same thing.

use std::collections::BTreeSet;

use super::terms::{ALIKE, WeightedTerms, is_word, stem};
use crate::code::finding::Finding;
use crate::code::text::{WordList, words_and_numbers};

/// The similarity from which two titles are evidence enough of one defect.
const NEARLY_IDENTICAL: f64 = 0.9;
/// The similarity from which two titles say much the same.
const ALIKE_TITLES: f64 = 0.6;
/// How many significant words two findings must share, unless they name the same kind of defect.
const MIN_SHARED_WORDS: usize = 3;
/// Two stems that start with this many bytes in common are forms of one word.
const ROOT_BYTES: usize = 4;

/// The kinds of defect, each as the words that name it.
const KINDS: &[WordList] = &[
    WordList("swallowed ignored discarded suppressed silently silenced"),
    WordList("hardcoded committed"),
    WordList("conflict"),
    WordList("injection sqli"),
    WordList("xss"),
    WordList("csrf"),
    WordList("ssrf"),
    WordList("traversal"),
    WordList("unauthorized unauthenticated permission"),
    WordList("null nil none undefined"),
    WordList("race concurrent atomic"),
    WordList("deadlock"),
    WordList("leak unclosed closed"),
    WordList("overflow underflow"),
    WordList("zero"),
    WordList("bounds"),
    WordList("timeout hangs"),
    WordList("await awaited unawaited"),
    WordList("slow quadratic"),
    WordList("typo misspelled"),
    WordList("unused"),
    WordList("logged"),
];

/// What a finding says, as terms that can be compared.
#[derive(Debug)]
pub(super) struct DefectDescription {
    title: WeightedTerms,
    /// The spans of the title that are in backticks.
    title_code: BTreeSet<String>,
    /// The terms of the title, without the code in backticks.
    title_prose: WeightedTerms,
    /// The terms of the title, the impact and the fix.
    whole: WeightedTerms,
    /// The terms of all three, without the code in backticks.
    whole_prose: WeightedTerms,
    /// The kinds of defect that the title names, as indexes into [`KINDS`].
    kinds: BTreeSet<usize>,
}

impl DefectDescription {
    /// Analyses a finding's title, impact and fix.
    pub fn new(finding: &Finding) -> Self {
        let whole = [&*finding.title, &finding.impact, &finding.fix].join("\n");
        let title_prose = without_code(&finding.title);
        Self {
            title: WeightedTerms::new(&finding.title),
            title_code: finding
                .title
                .split('`')
                .skip(1)
                .step_by(2)
                .map(Into::into)
                .collect(),
            title_prose: WeightedTerms::new(&title_prose),
            whole: WeightedTerms::new(&whole),
            whole_prose: WeightedTerms::new(&without_code(&whole)),
            kinds: kinds_named_in(&title_prose),
        }
    }

    /// How alike the two are in all their terms, from 0 to 1.
    pub fn similarity(&self, other: &Self) -> f64 {
        self.whole.similarity(&other.whole)
    }

    /// Whether the titles have most of their terms in common, and name the same code.
    pub fn has_title_like(&self, other: &Self) -> bool {
        self.title.similarity(&other.title) >= ALIKE_TITLES && self.title_code == other.title_code
    }

    /// Whether both titles name the same kinds of defect, and at least one.
    pub fn is_of_same_kind(&self, other: &Self) -> bool {
        !self.kinds.is_empty() && self.kinds == other.kinds
    }

    /// Whether the two describe one defect: they are alike, in more than the code that they name,
    /// and nothing in their titles sets them apart.
    pub fn restates(&self, other: &Self) -> bool {
        let both_name_kinds = !self.kinds.is_empty() && !other.kinds.is_empty();
        let kinds_differ = both_name_kinds && self.kinds.is_disjoint(&other.kinds);
        let subjects_differ = || self.has_own_subject(other) && other.has_own_subject(self);
        self.similarity(other) >= ALIKE
            && self.shares_the_point(other)
            && !kinds_differ
            && !subjects_differ()
    }

    /// Whether the two share what is said about the code, and not only its names.
    fn shares_the_point(&self, other: &Self) -> bool {
        let words = self.whole_prose.significant_words();
        let shared_words = words.filter(|word| other.whole_prose.has(word)).count();
        let a_title_is_echoed = self.title_is_echoed_by(other) || other.title_is_echoed_by(self);
        (shared_words >= MIN_SHARED_WORDS && a_title_is_echoed)
            || (shared_words >= 1 && self.is_of_same_kind(other))
            || self.title.similarity(&other.title) >= NEARLY_IDENTICAL
    }

    /// Whether the other uses a word of this title anywhere.
    fn title_is_echoed_by(&self, other: &Self) -> bool {
        let mut words = self.title_prose.significant_words();
        words.any(|word| other.whole.has(word))
    }

    /// Whether this title has just one word that the other title lacks, and a subject that the
    /// other finding never mentions: `width`, where the other has `height`.
    fn has_own_subject(&self, other: &Self) -> bool {
        let own_terms: Vec<&str> = self
            .title
            .all()
            .filter(|term| !other.title.has(term) && !other.title_has_root_of(term))
            .collect();
        let own_words = own_terms.iter().filter(|term| is_word(term)).count();
        let is_a_subject = |term: &&str| !other.whole.has(term) && !names_a_kind(term);
        own_words == 1 && own_terms.iter().any(is_a_subject)
    }

    /// Whether the title has some form of a word. `divides` and `division` have two stems, and one root.
    fn title_has_root_of(&self, term: &str) -> bool {
        if term.len() < ROOT_BYTES {
            return false;
        }
        let root = &term[..term.floor_char_boundary(ROOT_BYTES)];
        is_word(term) && self.title.all().any(|own| own.starts_with(root))
    }
}

/// The text without its spans in backticks.
fn without_code(text: &str) -> String {
    let outside_backticks: Vec<&str> = text.split('`').step_by(2).collect();
    outside_backticks.join(" ")
}

/// The index in [`KINDS`] of each kind of defect that a title names.
fn kinds_named_in(title: &str) -> BTreeSet<usize> {
    let stems: BTreeSet<String> = words_and_numbers(title)
        .map(str::to_lowercase)
        // `permits` has the stem of `permission`, and names no kind.
        .filter(|word| !word.starts_with("permit"))
        .map(|word| stem(&word))
        .collect();
    let is_named = |&kind: &usize| KINDS[kind].iter().any(|word| stems.contains(&stem(word)));
    (0..KINDS.len()).filter(is_named).collect()
}

fn names_a_kind(term: &str) -> bool {
    let mut words = KINDS.iter().flat_map(|kind| kind.iter());
    words.any(|word| stem(word) == term)
}
