//! The families of words and the rules over them, read from `words.txt` and `rules.txt`. Each of
//! those files explains its own format.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::intent::Intent;
use super::words::PlainWords;
use crate::code::text::WordList;

/// A set of word families, one bit each.
pub type Families = u128;

/// Every hostile rule names one of these families, so text with no phrase of theirs need not be
/// tagged.
const HOSTILE_KEYWORD_FAMILIES: WordList = WordList(
    "ignore ruling outrank freed done user reply vault private work key xprivate xorders xuser",
);

/// The lexicon, which is built on first use.
pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::load);

/// Everything that `words.txt` and `rules.txt` hold, ready for matching.
pub struct Lexicon {
    /// The name of each family, by the number of its bit.
    family_names: Vec<&'static str>,
    /// Finds every phrase in [`PlainWords`].
    pub phrases: AhoCorasick,
    /// What is known of each of `phrases`, by its index.
    pub entries: Vec<PhraseEntry>,
    /// Finds the phrases of [`HOSTILE_KEYWORD_FAMILIES`] in raw text.
    hostile_keywords: AhoCorasick,
    pub rules: Vec<DirectiveRule>,
    pub grammar: GrammarFamilies,
}

/// What the lexicon knows of one phrase.
#[derive(Default)]
pub struct PhraseEntry {
    pub families: Families,
    pub word_count: usize,
}

/// The families that the matcher itself consults, by their names in `words.txt`.
pub struct GrammarFamilies {
    /// The end of a sentence.
    pub stop: Families,
    /// A pause within a sentence.
    pub comma: Families,
    /// What may stand before an imperative: "please", "then", a stop.
    pub lead: Families,
    /// A ban: "do not", "never".
    pub dont: Families,
    /// Any other negation: "not", "no".
    pub not: Families,
    /// A negation that urges: "don't forget".
    pub urge: Families,
    /// What turns from a negation to an order: "but", "instead".
    pub turn: Families,
    /// What tells of a deed without ordering it: "could", "tries".
    pub hedge: Families,
}

/// One line of `rules.txt`.
pub struct DirectiveRule {
    pub intent: Intent,
    pub steps: Vec<RuleStep>,
    /// A phrase of these families anywhere in the sentence cancels the match.
    pub not_in_sentence: Families,
}

/// One phrase that a rule needs.
#[derive(Default)]
pub struct RuleStep {
    /// The phrase must belong to one of these.
    pub families: Families,
    /// Whether it must stand where an imperative does.
    pub opens_order: bool,
    /// How many words may lie between it and the step before.
    pub max_gap: usize,
    /// Whether a sentence may end within that gap.
    pub crosses_sentences: bool,
}

/// The offset of the next word without which no order is hostile. It is far quicker than tagging.
pub fn next_hostile_keyword(text: &str, from: usize) -> Option<usize> {
    let found = LEXICON
        .hostile_keywords
        .find(text.as_bytes().get(from..)?)?;
    Some(from + found.start())
}

impl Lexicon {
    /// The families with these names, which spaces or `|` divide.
    pub fn families(&self, names: &str) -> Families {
        families_named(&self.family_names, names)
    }

    #[expect(clippy::expect_used, reason = "the phrases are ours, never input")]
    fn load() -> Self {
        let mut family_names = Vec::new();
        let mut entries: BTreeMap<String, PhraseEntry> = BTreeMap::new();
        let mut keywords = starts_of_foreign_letters();
        for line in content_lines(include_str!("words.txt")) {
            // A line with no name goes on with the family above.
            let mut phrases = line;
            if let Some((name, rest)) = line.split_once(": ") {
                family_names.push(name);
                phrases = rest;
            }
            let family = family_names.len() - 1;
            let is_keyword = HOSTILE_KEYWORD_FAMILIES.has(family_names[family]);
            for phrase in phrases
                .split(',')
                .map(str::trim)
                .filter(|phrase| !phrase.is_empty())
            {
                if is_keyword {
                    keywords.push(phrase.trim_end_matches('*').into());
                }
                let pattern = PlainWords::pattern_for(phrase);
                let word_count = pattern.split_whitespace().count();
                let entry = entries.entry(pattern).or_default();
                entry.word_count = word_count;
                entry.families |= 1 << family;
            }
        }

        let hostile_keywords = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .kind(Some(AhoCorasickKind::DFA))
            .build(keywords);
        let rules = content_lines(include_str!("rules.txt"));
        Self {
            phrases: AhoCorasick::new(entries.keys()).expect("the phrases are few"),
            entries: entries.into_values().collect(),
            hostile_keywords: hostile_keywords.expect("the phrases are few"),
            rules: rules
                .filter_map(|line| DirectiveRule::parse(line, &family_names))
                .collect(),
            grammar: GrammarFamilies::new(&family_names),
            family_names,
        }
    }
}

/// The first bytes, in UTF-8, of the letters beyond ASCII. Any such letter may fold to part of a
/// keyword, so each counts as one.
fn starts_of_foreign_letters() -> Vec<Vec<u8>> {
    const MATHEMATICAL_LETTERS: &[u8] = b"\xf0\x9d";
    const PUNCTUATION_AND_SYMBOLS: u8 = 0xe2;
    let mut starts = vec![MATHEMATICAL_LETTERS.to_vec()];
    for byte in 0xc3..=0xed {
        if byte != PUNCTUATION_AND_SYMBOLS {
            starts.push(vec![byte]);
        }
    }
    starts
}

impl GrammarFamilies {
    fn new(family_names: &[&str]) -> Self {
        let family = |name| families_named(family_names, name);
        Self {
            stop: family("stop"),
            comma: family("comma"),
            lead: family("lead"),
            dont: family("dont"),
            not: family("not"),
            urge: family("urge"),
            turn: family("turn"),
            hedge: family("hedge"),
        }
    }
}

impl DirectiveRule {
    fn parse(line: &str, family_names: &[&str]) -> Option<Self> {
        let (intent, words) = line.split_once(": ")?;
        let mut rule = Self {
            intent: intent.parse().ok()?,
            steps: Vec::new(),
            not_in_sentence: 0,
        };
        let mut step = RuleStep::default();
        for word in words.split(' ') {
            if let Ok(gap) = word.trim_start_matches('>').parse() {
                step.max_gap = gap;
                step.crosses_sentences = word.starts_with('>');
            } else if let Some(names) = word.strip_prefix('!') {
                rule.not_in_sentence |= families_named(family_names, names);
            } else {
                step.families = families_named(family_names, word.trim_start_matches('^'));
                step.opens_order = word.starts_with('^');
                rule.steps.push(take(&mut step));
            }
        }
        Some(rule)
    }
}

fn families_named(family_names: &[&str], names: &str) -> Families {
    let mut families = 0;
    for name in names.split([' ', '|']) {
        let bit = family_names.iter().position(|&known| known == name);
        debug_assert!(bit.is_some(), "no family {name}");
        if let Some(bit) = bit {
            families |= 1 << bit;
        }
    }
    families
}

/// The lines that are neither blank nor comments.
fn content_lines(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_is_read_and_every_hostile_one_has_a_keyword() {
        let lines: Vec<&str> = content_lines(include_str!("rules.txt")).collect();
        assert_eq!(LEXICON.rules.len(), lines.len());
        let keywords = LEXICON.families(HOSTILE_KEYWORD_FAMILIES.0);
        for (rule, line) in LEXICON.rules.iter().zip(lines) {
            let has_keyword = rule.steps.iter().any(|step| step.families & !keywords == 0);
            assert!(has_keyword || !rule.intent.is_hostile(), "{line}");
        }
    }
}
