//! How alike two descriptions of a defect are, by the words that they share.

use std::collections::BTreeMap;

use crate::util::identifier_words;

/// The similarity from which two descriptions are taken to be of one defect.
pub const ALIKE: f64 = 0.31;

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

const WORD: f64 = 1.0;
const COMMON_WORD: f64 = 0.3;
/// A long name must not outweigh what is said about it.
const PART_OF_NAME: f64 = 0.6;
const WHOLE_NAME: f64 = 0.5;

/// The stems in a text, each with its weight.
#[derive(Debug)]
pub struct Terms(BTreeMap<String, f64>);

impl Terms {
    pub fn of(text: &str) -> Self {
        let mut terms = BTreeMap::new();
        for token in text.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            let words: Vec<String> = identifier_words(token).map(str::to_lowercase).collect();
            let share = if words.len() > 1 { PART_OF_NAME } else { 1.0 };
            if words.len() > 1 {
                terms.insert(words.join("_"), WHOLE_NAME);
            }
            for word in words.iter().filter(|word| word.len() > 1 && !is_in(STOP_WORDS, word)) {
                let stem = stem(word);
                let weight = share * if is_in(COMMON_STEMS, &stem) { COMMON_WORD } else { WORD };
                let known = terms.entry(stem).or_insert(weight);
                *known = weight.max(*known);
            }
        }
        Self(terms)
    }

    /// From 0 to 1: the shared weight over the geometric mean of the two totals.
    pub fn similarity(&self, other: &Self) -> f64 {
        let shared =
            self.0.iter().filter_map(|(term, weight)| Some(other.0.get(term)?.min(*weight)));
        let total = |terms: &Self| terms.0.values().sum::<f64>();
        shared.sum::<f64>() / (total(self) * total(other)).sqrt().max(f64::MIN_POSITIVE)
    }

    /// The stems of the words that say something: no common word, and no part of a name.
    pub fn telling(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|&(_, &weight)| weight >= WORD).map(|(term, _)| term.as_str())
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn has(&self, term: &str) -> bool {
        self.0.contains_key(term)
    }
}

/// A lower-case word without its ending, cut to five letters.
pub fn stem(word: &str) -> String {
    const ENDINGS: &str = "ations ation ating ated ates ate ments ment ities ity ions ion ings ing \
        ies ied ly ed es s e y";
    let stems = ENDINGS.split(' ').filter(|&ending| ending != "s" || !word.ends_with("ss"));
    let stem = stems.filter_map(|ending| word.strip_suffix(ending)).find(|stem| stem.len() >= 3);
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
        let pairs: Vec<Pair> =
            text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let prs: BTreeSet<&String> = pairs.iter().map(|pair| &pair.pr).collect();
        let figures = [("tuning", 0), ("held out", 1)].map(|(name, first)| {
            let half: BTreeSet<_> = prs.iter().copied().skip(first).step_by(2).collect();
            let judged: Vec<(bool, bool)> = (pairs.iter().filter(|pair| half.contains(&pair.pr)))
                .map(|it| (it.same, Terms::of(&it.a).similarity(&Terms::of(&it.b)) >= ALIKE))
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
        // Floors just under what was measured: 0.945 and 0.878, and held out 0.904 and 0.817.
        let [tuning, held_out] = figures;
        assert!(tuning.0 >= 0.94 && tuning.1 >= 0.87 && held_out.0 >= 0.90 && held_out.1 >= 0.81);
    }
}
