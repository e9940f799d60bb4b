//! How alike two descriptions of a defect are, by the words that they share.

use std::collections::BTreeMap;

use crate::code::text::identifier_words;

/// The similarity from which two descriptions are taken to be of one defect.
pub const ALIKE: f64 = 0.33;

const STOP_WORDS: &str = "about after all also an and any are as at be because been before being \
    both but by can could do does due each either even for from had has have how if in instead into \
    is it its like may might more must no not of on once only or other over own same should since so \
    some still such than that the their them then there these they this those though through to up \
    use used uses using via was were what when where whether which while who will with within \
    without would";

/// The stems of words that any review uses, whatever it found.
const COMMON_STEMS: &str = "add allow behav break bug cal cas caus chang check clas cod corre \
    curre data ensur error exist fail failu field fil fix funct handl incor issu lead lin logic mak \
    mean metho mis need new now pas poten preve probl retur resul risk set unexp valu wrong";

/// A defect is often in an operator, which no word names.
const OPERATORS: [&str; 10] = ["===", "!==", "==", "!=", "<=", ">=", "&&", "||", "<<", "??"];

const WORD: f64 = 1.0;
const COMMON_WORD: f64 = 0.3;
/// A long name must not outweigh what is said about it.
const PART_OF_NAME: f64 = 0.35;

/// The stems, whole names and operators in a text.
#[derive(Debug, Default)]
pub struct Terms(BTreeMap<String, Term>);

#[derive(Debug, Default)]
struct Term {
    weight: f64,
    mentions: u32,
}

impl Term {
    /// A repeated term is nearer to the point, but each repeat adds less.
    fn strength(&self) -> f64 {
        self.weight * f64::from(self.mentions).sqrt()
    }
}

impl Terms {
    pub fn of(text: &str) -> Self {
        let mut terms = Self::default();
        let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        for path in text.split(|letter| !is_in_name(letter) && letter != '.') {
            let path = path.trim_matches('.');
            if path.contains('.') && !is_in("e.g i.e", path) {
                terms.add(path.to_lowercase(), WORD);
            }
            path.split('.').for_each(|name| terms.add_name(name));
        }
        for marks in text.split(|letter| !"=!<>&|?".contains(letter)) {
            if let Some(&operator) = OPERATORS.iter().find(|&it| marks.contains(it)) {
                terms.add(operator.into(), WORD);
            }
        }
        terms
    }

    /// From 0 to 1: the Bhattacharyya coefficient of the two texts' strengths.
    pub fn similarity(&self, other: &Self) -> f64 {
        let shared = (self.0.iter()).filter_map(|(key, term)| {
            Some((other.0.get(key)?.strength() * term.strength()).sqrt())
        });
        let total = |terms: &Self| terms.0.values().map(Term::strength).sum::<f64>();
        shared.sum::<f64>() / (total(self) * total(other)).sqrt().max(f64::MIN_POSITIVE)
    }

    /// The stems of the words that say something: no common word, no name and no part of one.
    pub fn telling(&self) -> impl Iterator<Item = &str> {
        let weighty = self.0.iter().filter(|(_, term)| term.weight >= WORD);
        weighty
            .map(|(key, _)| key.as_str())
            .filter(|key| is_word(key))
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn has(&self, term: &str) -> bool {
        self.0.contains_key(term)
    }

    fn add_name(&mut self, name: &str) {
        let words: Vec<String> = identifier_words(name).map(str::to_lowercase).collect();
        let share = if words.len() > 1 { PART_OF_NAME } else { 1.0 };
        if words.len() > 1 {
            self.add(words.join("_"), WORD);
        }
        for word in words
            .iter()
            .filter(|word| word.len() > 1 && !is_in(STOP_WORDS, word))
        {
            let stem = stem(word);
            let weight = if is_in(COMMON_STEMS, &stem) {
                COMMON_WORD
            } else {
                WORD
            };
            self.add(stem, share * weight);
        }
    }

    fn add(&mut self, key: String, weight: f64) {
        let term = self.0.entry(key).or_default();
        term.weight = term.weight.max(weight);
        term.mentions += 1;
    }
}

/// Whether a term is a word's stem, and not a whole name or an operator.
pub fn is_word(term: &str) -> bool {
    term.chars().all(char::is_alphanumeric)
}

/// A lower-case word without its ending, cut to five letters.
pub fn stem(word: &str) -> String {
    const ENDINGS: &str = "ations ation ating ated ates ate ments ment ities ity ions ion ings ing \
        ies ied ly ed es s e y";
    let stems = ENDINGS
        .split(' ')
        .filter(|&ending| ending != "s" || !word.ends_with("ss"));
    let stem = stems
        .filter_map(|ending| word.strip_suffix(ending))
        .find(|stem| stem.len() >= 3);
    let mut letters: Vec<char> = stem.unwrap_or(word).chars().collect();
    if matches!(letters[..], [_, _, .., a, b] if a == b) {
        letters.pop();
    }
    letters.into_iter().take(5).collect()
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

#[cfg(test)]
mod tests {

    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn endings_and_the_spelling_of_names_do_not_count() {
        let similarity = |a, b| Terms::of(a).similarity(&Terms::of(b));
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
                .map(|it| {
                    (
                        it.same,
                        Terms::of(&it.a).similarity(&Terms::of(&it.b)) >= ALIKE,
                    )
                })
                .collect();
            let count = |outcome| judged.iter().filter(|&&it| it == outcome).count() as f64;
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
