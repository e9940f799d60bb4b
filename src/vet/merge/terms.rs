//! How alike two descriptions of a defect are, by the words that they share.

use std::collections::BTreeMap;

use crate::code::text::{WordList, words_and_numbers};

/// The similarity from which two descriptions are taken to be of one defect.
pub(super) const ALIKE: f64 = 0.33;

/// The words that are left out.
const STOP_WORDS: WordList = WordList(
    "about after all also an and any are as at be because been before being both but by can could do \
    does due each either even for from had has have how if in instead into is it its like may might \
    more must no not of on once only or other over own same should since so some still such than \
    that the their them then there these they this those though through to up use used uses using \
    via was were what when where whether which while who will with within without would",
);

/// The stems of words that any review uses, whatever it found.
const COMMON_STEMS: WordList = WordList(
    "add allow behav break bug cal cas caus chang check clas cod corre curre data ensur error exist \
    fail failu field fil fix funct handl incor issu lead lin logic mak mean metho mis need new now \
    pas poten preve probl retur resul risk set unexp valu wrong \
     导致 可能 错误 问题 发生 如果 需要 应该 代码 函数 返回 使用 调用 没有 进行 処理 発生 場合 必要 問題 \
     발생 오류 경우 문제 있습 합니",
);

/// The words that have a dot in them, and are not a name such as `os.open`.
const ABBREVIATIONS: WordList = WordList("e.g i.e");

/// The endings that a stem lacks. The first that fits is taken off.
const ENDINGS: WordList = WordList(
    "ations ation ating ated ates ate ments ment ities ity ions ion ings ing ies ied ly ed es s e y",
);
const MIN_STEM_BYTES: usize = 3;
const MAX_STEM_CHARS: usize = 5;

/// The operators that count as terms, since a defect is often in one and no word names it.
const OPERATORS: [&str; 10] = ["===", "!==", "==", "!=", "<=", ">=", "&&", "||", "<<", "??"];

/// The weight of a word, a whole name or an operator.
const FULL_WEIGHT: f64 = 1.0;
/// The weight of a word that has one of the [`COMMON_STEMS`].
const COMMON_WEIGHT: f64 = 0.3;
/// The share of its weight that a word keeps inside a longer name, which must not outweigh what is
/// said about it.
const SHARE_IN_A_NAME: f64 = 0.35;

/// The stems, whole names and operators in a text, each with its weight.
#[derive(Debug, Default)]
pub(super) struct WeightedTerms(BTreeMap<String, TermUse>);

/// How one term is used in a text.
#[derive(Debug, Default)]
struct TermUse {
    /// The greatest weight of any of its mentions.
    weight: f64,
    mentions: u32,
}

impl TermUse {
    /// How much the term counts. A repeated one is nearer to the point, but each repeat adds less.
    fn strength(&self) -> f64 {
        self.weight * f64::from(self.mentions).sqrt()
    }
}

impl WeightedTerms {
    /// Finds the terms of a text.
    pub fn new(text: &str) -> Self {
        let mut terms = Self::default();
        let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '.';
        for dotted_name in text.split(|letter| !is_in_name(letter) || is_unspaced(letter)) {
            let dotted_name = dotted_name.trim_matches('.');
            if dotted_name.contains('.') && !ABBREVIATIONS.has(dotted_name) {
                terms.add(dotted_name.to_lowercase(), FULL_WEIGHT);
            }
            for name in dotted_name.split('.') {
                terms.add_name(name);
            }
        }
        // Nothing marks the words of these scripts, so each pair of neighbours stands for one.
        for run in text.split(|letter| !is_unspaced(letter)) {
            let letters: Vec<char> = run.chars().collect();
            for pair in letters.windows(2) {
                let term = String::from_iter(pair);
                let is_common = term.contains(is_hiragana) || COMMON_STEMS.has(&term);
                let weight = if is_common {
                    COMMON_WEIGHT
                } else {
                    FULL_WEIGHT
                };
                terms.add(term, weight);
            }
        }
        for signs in text.split(|letter| !"=!<>&|?".contains(letter)) {
            if let Some(operator) = OPERATORS.iter().find(|&operator| signs.contains(operator)) {
                terms.add(operator.to_string(), FULL_WEIGHT);
            }
        }
        terms
    }

    /// How alike two texts are, from 0 to 1: the Bhattacharyya coefficient of their terms' strengths.
    pub fn similarity(&self, other: &Self) -> f64 {
        let mut shared = 0.0;
        for (term, own_use) in &self.0 {
            if let Some(other_use) = other.0.get(term) {
                shared += (other_use.strength() * own_use.strength()).sqrt();
            }
        }
        let most_possible = (self.total_strength() * other.total_strength()).sqrt();
        shared / most_possible.max(f64::MIN_POSITIVE)
    }

    /// The stems of the words that say something: no common word, no name and no part of one.
    pub fn significant_words(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(|(term, term_use)| term_use.weight >= FULL_WEIGHT && is_word(term))
            .map(|(term, _)| term.as_str())
    }

    /// Every term, whatever its weight.
    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Whether the text has this term.
    pub fn has(&self, term: &str) -> bool {
        self.0.contains_key(term)
    }

    fn total_strength(&self) -> f64 {
        self.0.values().map(TermUse::strength).sum()
    }

    /// Adds a word, or a name such as `loadUser` both whole and as its words.
    fn add_name(&mut self, name: &str) {
        let words: Vec<String> = words_and_numbers(name).map(str::to_lowercase).collect();
        let mut share = 1.0;
        if words.len() > 1 {
            self.add(words.join("_"), FULL_WEIGHT);
            share = SHARE_IN_A_NAME;
        }
        for word in &words {
            if word.chars().count() <= 1 || STOP_WORDS.has(word) {
                continue;
            }
            let stem = stem(word);
            let weight = if COMMON_STEMS.has(&stem) {
                COMMON_WEIGHT
            } else {
                FULL_WEIGHT
            };
            self.add(stem, share * weight);
        }
    }

    fn add(&mut self, term: String, weight: f64) {
        let term_use = self.0.entry(term).or_default();
        term_use.weight = term_use.weight.max(weight);
        term_use.mentions += 1;
    }
}

/// Whether a letter is of a script that puts no space between words.
fn is_unspaced(letter: char) -> bool {
    matches!(
        letter,
        // Thai and Lao, Tibetan, Myanmar, Khmer, kana and Han.
        '\u{e00}'..='\u{109f}'
            | '\u{1780}'..='\u{17ff}'
            | '\u{3040}'..='\u{30ff}'
            | '\u{3400}'..='\u{9fff}'
    )
}

/// Whether a letter is of the script in which Japanese writes its particles and endings.
fn is_hiragana(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{309f}')
}

/// Whether a term is a word's stem, and not a whole name or an operator.
pub(super) fn is_word(term: &str) -> bool {
    term.chars()
        .all(|letter| letter.is_alphanumeric() || is_unspaced(letter))
}

/// Reduces a lower-case word to its first few letters, without its ending.
pub(super) fn stem(word: &str) -> String {
    // A Korean word is a root of about two syllables, and then its endings.
    if word.starts_with(|letter| matches!(letter, '\u{ac00}'..='\u{d7af}')) {
        return word.chars().take(2).collect();
    }
    let without_ending = ENDINGS
        .iter()
        .filter(|&ending| ending != "s" || !word.ends_with("ss"))
        .filter_map(|ending| word.strip_suffix(ending))
        .find(|rest| rest.len() >= MIN_STEM_BYTES);
    let mut letters: Vec<char> = without_ending.unwrap_or(word).chars().collect();
    // `dropped` has the stem of `drops`.
    if matches!(letters[..], [_, _, .., next_to_last, last] if next_to_last == last) {
        letters.pop();
    }
    letters.into_iter().take(MAX_STEM_CHARS).collect()
}

#[cfg(test)]
mod tests {

    use std::collections::BTreeSet;

    use super::*;

    fn similarity(one: &str, other: &str) -> f64 {
        WeightedTerms::new(one).similarity(&WeightedTerms::new(other))
    }

    #[test]
    fn endings_and_the_spelling_of_names_do_not_count() {
        assert!(similarity("loadUser dropped the queries", "load_user drops a query") > 0.999);
        assert_eq!(similarity("the lock leaks", "the index is stale"), 0.0);
        assert_eq!(similarity("", ""), 0.0);
        assert!(similarity("`d.Log` and &&", "d.Log or &&.") > similarity("`d.Log` and &&", "log"));
    }

    /// Each line of the file is `{"pr", "a", "b", "same"}`. The weights and the threshold were
    /// chosen on the pull requests at even positions in sorted order.
    #[test]
    #[ignore = "set PROOFMARK_DUPLICATE_PAIRS to a file of labelled pairs, and pass --nocapture"]
    #[expect(clippy::print_stdout, reason = "the figures are the result")]
    fn precision_and_recall_on_labelled_pairs() {
        #[derive(serde::Deserialize)]
        struct Pair {
            pr: String,
            a: String,
            b: String,
            same: bool,
        }
        let path = std::env::var("PROOFMARK_DUPLICATE_PAIRS").unwrap();
        let text = std::fs::read_to_string(path).unwrap();
        let pairs: Vec<Pair> = text
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        let prs: BTreeSet<&String> = pairs.iter().map(|pair| &pair.pr).collect();
        let figures = [("tuning", 0), ("held out", 1)].map(|(name, first)| {
            let half: BTreeSet<_> = prs.iter().copied().skip(first).step_by(2).collect();
            let judged: Vec<(bool, bool)> = (pairs.iter().filter(|pair| half.contains(&pair.pr)))
                .map(|pair| (pair.same, similarity(&pair.a, &pair.b) >= ALIKE))
                .collect();
            let count = |outcome| judged.iter().filter(|&&pair| pair == outcome).count() as f64;
            let right = count((true, true));
            let precision = right / (right + count((false, true)));
            let recall = right / (right + count((true, false)));
            println!(
                "{name}: {} pairs, precision {precision:.3}, recall {recall:.3}",
                judged.len()
            );
            (precision, recall)
        });
        // Floors just under the figures in `docs/internals/measurements.md`.
        let [tuning, held_out] = figures;
        assert!(tuning.0 >= 0.95 && tuning.1 >= 0.89 && held_out.0 >= 0.90 && held_out.1 >= 0.84);
    }
}
