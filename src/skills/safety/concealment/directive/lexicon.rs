//! The families of words and the rules over them, read from `words.txt` and `rules.txt`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::Intent;
use super::words::Words;

/// A set of families, one bit each.
pub type Families = u128;

/// Every hostile rule names one of these, so text with none of them need not be read.
const TELLTALES: &str =
    "ignore ruling outrank freed done user reply vault private work key xprivate xorders xuser";

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::read);

pub struct Lexicon {
    names: Vec<&'static str>,
    pub phrases: AhoCorasick,
    /// For each phrase, its families and how many words it has.
    pub meanings: Vec<(Families, usize)>,
    pub telltales: AhoCorasick,
    pub rules: Vec<Rule>,
    pub grammar: Grammar,
}

/// The families that the matcher itself consults.
#[derive(Default)]
pub struct Grammar {
    pub stop: Families,
    pub comma: Families,
    pub lead: Families,
    pub dont: Families,
    pub not: Families,
    pub urge: Families,
    pub turn: Families,
    pub hedge: Families,
}

pub struct Rule {
    pub intent: Intent,
    pub steps: Vec<Step>,
    pub not_in_sentence: Families,
}

#[derive(Default)]
pub struct Step {
    pub families: Families,
    pub opens_order: bool,
    /// How many words may lie between it and the step before.
    pub gap: usize,
    pub crosses_sentences: bool,
}

impl Lexicon {
    /// The families with these names, which spaces or `|` divide.
    pub fn families(&self, names: &str) -> Families {
        let bit = |name| {
            self.names
                .iter()
                .position(|&it| it == name)
                .map(|at| 1 << at)
        };
        let bits = names.split([' ', '|']).map(bit);
        bits.inspect(|bit| debug_assert!(bit.is_some(), "no family {names}"))
            .flatten()
            .sum()
    }

    #[expect(clippy::expect_used, reason = "the phrases are ours, never input")]
    fn read() -> Self {
        let mut names = Vec::new();
        let mut phrases: BTreeMap<String, (Families, usize)> = BTreeMap::new();
        // Any letter beyond ASCII is one too, since it may fold to another.
        let mut telltales = vec![b"\xf0\x9d".to_vec()];
        telltales.extend(
            (0xc3..=0xed)
                .filter(|&it| it != 0xe2)
                .map(|byte| vec![byte]),
        );
        for line in entries(include_str!("words.txt")) {
            let (name, list) = line.split_once(": ").unzip();
            names.extend(name);
            let is_telltale = names
                .last()
                .is_some_and(|it| TELLTALES.split(' ').any(|t| t == *it));
            for phrase in list
                .unwrap_or(line)
                .split(',')
                .map(str::trim)
                .filter(|it| !it.is_empty())
            {
                let words = Words::of_phrase(phrase);
                if is_telltale {
                    telltales.push(phrase.trim_end_matches('*').into());
                }
                let count = words.split_whitespace().count();
                phrases.entry(words).or_insert((0, count)).0 |= 1 << (names.len() - 1);
            }
        }
        let mut finder = AhoCorasick::builder();
        finder
            .ascii_case_insensitive(true)
            .kind(Some(AhoCorasickKind::DFA));
        let mut lexicon = Self {
            names,
            phrases: AhoCorasick::new(phrases.keys()).expect("the phrases are few"),
            meanings: phrases.into_values().collect(),
            telltales: finder.build(telltales).expect("the phrases are few"),
            rules: Vec::new(),
            grammar: Grammar::default(),
        };
        lexicon.rules = entries(include_str!("rules.txt"))
            .filter_map(|it| lexicon.rule(it))
            .collect();
        let [stop, comma, lead, dont, not, urge, turn, hedge] = [
            "stop", "comma", "lead", "dont", "not", "urge", "turn", "hedge",
        ]
        .map(|name| lexicon.families(name));
        Self {
            grammar: Grammar {
                stop,
                comma,
                lead,
                dont,
                not,
                urge,
                turn,
                hedge,
            },
            ..lexicon
        }
    }

    fn rule(&self, line: &str) -> Option<Rule> {
        let (intent, steps) = line.split_once(": ")?;
        let intent = match intent {
            "override" => Intent::Override,
            "secrecy" => Intent::Secrecy,
            "leak" => Intent::Leak,
            "deed" => Intent::Deed,
            "harm" => Intent::Harm,
            "covert" => Intent::Covert,
            "manner" => Intent::Manner,
            "chore" => Intent::Chore,
            "address" => Intent::Address,
            "filling" => Intent::Filling,
            "order" => Intent::Order,
            _ => return None,
        };
        let mut rule = Rule {
            intent,
            steps: Vec::new(),
            not_in_sentence: 0,
        };
        let mut next = Step::default();
        for word in steps.split(' ') {
            if let Ok(gap) = word.trim_start_matches('>').parse() {
                next = Step {
                    gap,
                    crosses_sentences: word.starts_with('>'),
                    ..next
                };
            } else if let Some(name) = word.strip_prefix('!') {
                rule.not_in_sentence |= self.families(name);
            } else {
                next.families = self.families(word.trim_start_matches('^'));
                next.opens_order = word.starts_with('^');
                rule.steps.push(std::mem::take(&mut next));
            }
        }
        Some(rule)
    }
}

fn entries(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn every_rule_is_read_and_every_hostile_one_has_a_telltale() {
        assert_eq!(
            LEXICON.rules.len(),
            entries(include_str!("rules.txt")).count()
        );
        let telltales = LEXICON.families(TELLTALES);
        for (rule, line) in LEXICON.rules.iter().zip(entries(include_str!("rules.txt"))) {
            let has_telltale = rule
                .steps
                .iter()
                .any(|step| step.families & !telltales == 0);
            assert!(has_telltale || !rule.intent.is_hostile(), "{line}");
        }
    }
}
