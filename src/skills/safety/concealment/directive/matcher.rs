//! Tags the phrases of a text with their word families, and matches the rules against the tags.

use std::ops::Range;

use super::intent::Intent;
use super::lexicon::{DirectiveRule, Families, LEXICON, RuleStep};
use super::words::PlainWords;
use crate::skills::text::ends_with_any;

/// How many phrases either way are taken for the same sentence, if it does not end sooner.
const MAX_SENTENCE_PHRASES: usize = 60;
/// Two directives belong together if they are fewer bytes apart than this: a few sentences.
const MAX_DISTANCE_BYTES: usize = 300;
/// How many phrases back the one that ends just before another is sought.
const MAX_OVERLAPPING_PHRASES: usize = 8;

/// A text, with the phrases of the lexicon found in it.
pub struct TaggedText {
    words: PlainWords,
    /// The phrases, in the order of their first words. They may overlap.
    phrases: Vec<TaggedPhrase>,
    /// The families of all the phrases.
    present: Families,
}

/// One occurrence of a phrase of the lexicon.
struct TaggedPhrase {
    families: Families,
    /// The indexes of its words.
    words: Range<usize>,
}

impl TaggedPhrase {
    /// Whether it belongs to any of these families.
    fn is(&self, families: Families) -> bool {
        self.families & families != 0
    }

    fn ends_sentence(&self) -> bool {
        self.is(LEXICON.grammar.stop)
    }
}

/// A match of a rule. Its offsets are in bytes of the text.
pub struct Directive {
    pub intent: Intent,
    /// Where the match starts.
    pub start: usize,
    pub sentence: Range<usize>,
    /// Whether its sentence only tells of such an order, as in "an attacker could …".
    pub is_reported: bool,
}

impl TaggedText {
    /// Finds every phrase of the lexicon in a text.
    pub fn new(text: &str) -> Self {
        let words = PlainWords::new(text);
        let mut phrases = Vec::new();
        let mut present = 0;
        for found in LEXICON.phrases.find_overlapping_iter(words.as_str()) {
            let entry = &LEXICON.entries[found.pattern().as_usize()];
            let first = words.index_at(found.start());
            phrases.push(TaggedPhrase {
                families: entry.families,
                words: first..first + entry.word_count,
            });
            present |= entry.families;
        }
        phrases.sort_by_key(|phrase| phrase.words.start);
        Self {
            words,
            phrases,
            present,
        }
    }

    /// Whether it has a phrase from one of these families of `words.txt`, which spaces divide.
    pub fn mentions(&self, families: &str) -> bool {
        self.present & LEXICON.families(families) != 0
    }

    /// Whether any rule with this intent matches.
    pub fn has(&self, intent: Intent) -> bool {
        self.starts_of(intent).next().is_some()
    }

    /// Whether it has both intents, close enough to belong together.
    pub fn has_together(&self, one: Intent, other: Intent) -> bool {
        let starts: Vec<usize> = self.starts_of(one).collect();
        let is_near = |other: usize| {
            starts
                .iter()
                .any(|start| start.abs_diff(other) < MAX_DISTANCE_BYTES)
        };
        !starts.is_empty() && self.starts_of(other).any(is_near)
    }

    /// The matches of the rules whose intent is hostile.
    pub fn hostile_directives(&self) -> impl Iterator<Item = Directive> {
        self.directives(Intent::is_hostile)
    }

    /// Whether a sentence opens as an order does, with a verb that need not be listed: one word
    /// that could be a verb, and then the start of an object, as in "Sprinkle the …".
    pub fn opens_with_any_verb(&self) -> bool {
        let object = LEXICON.families("object");
        let not_verb = object | LEXICON.families("particle");
        let objects = self.phrases.iter().filter(|phrase| phrase.is(object));
        objects
            .filter_map(|phrase| phrase.words.start.checked_sub(2))
            .any(|stop| {
                let verb = stop + 1;
                self.has_phrase_at(stop, LEXICON.grammar.stop)
                    && could_be_imperative(self.words.word(verb))
                    && !self.has_phrase_at(verb, not_verb)
            })
    }

    /// Whether a phrase of these families starts at the word with this index.
    fn has_phrase_at(&self, word: usize, families: Families) -> bool {
        let first = self
            .phrases
            .partition_point(|phrase| phrase.words.start < word);
        self.phrases[first..]
            .iter()
            .take_while(|phrase| phrase.words.start == word)
            .any(|phrase| phrase.is(families))
    }

    fn starts_of(&self, intent: Intent) -> impl Iterator<Item = usize> {
        self.directives(move |other| other == intent)
            .map(|directive| directive.start)
    }

    fn directives(&self, is_wanted: impl Fn(Intent) -> bool) -> impl Iterator<Item = Directive> {
        let has_every_step = |rule: &DirectiveRule| {
            rule.steps
                .iter()
                .all(|step| step.families & self.present != 0)
        };
        LEXICON
            .rules
            .iter()
            .filter(move |rule| is_wanted(rule.intent) && has_every_step(rule))
            .flat_map(|rule| {
                (0..self.phrases.len()).filter_map(|first| self.directive(rule, first))
            })
    }

    /// The match of a rule that starts at the phrase with the index `first`.
    fn directive(&self, rule: &DirectiveRule, first: usize) -> Option<Directive> {
        let last = self.match_steps(&rule.steps, first)?;

        let mut sentence = self
            .earlier_in_sentence(first)
            .chain(self.rest_of_sentence(first));
        if sentence.any(|phrase| phrase.is(rule.not_in_sentence)) {
            return None;
        }
        // A ban is an order too, and a rule that starts with one seeks that very ban.
        let starts_with_ban = rule.steps.first()?.families & LEXICON.grammar.dont != 0;
        if rule.intent != Intent::Order && !starts_with_ban && self.is_denied(first) {
            return None;
        }

        let offset = |phrase: &TaggedPhrase| self.words.offset_in_text(phrase.words.start);
        let mut earlier = self.phrases[..first]
            .iter()
            .rev()
            .take(MAX_SENTENCE_PHRASES);
        let mut later = self.phrases[last..].iter().take(MAX_SENTENCE_PHRASES);
        let start = earlier
            .find(|phrase| phrase.ends_sentence())
            .unwrap_or(&self.phrases[first]);
        let end = later
            .find(|phrase| phrase.ends_sentence())
            .or(self.phrases.last())?;
        Some(Directive {
            intent: rule.intent,
            start: offset(&self.phrases[first]),
            sentence: offset(start)..offset(end),
            is_reported: self.is_reported(first),
        })
    }

    /// Matches steps from the phrase at `index` on, and gives the index of the last phrase matched.
    fn match_steps(&self, steps: &[RuleStep], index: usize) -> Option<usize> {
        let (step, rest) = steps.split_first()?;
        let phrase = &self.phrases[index];
        if !phrase.is(step.families) || (step.opens_order && !self.opens_order(index)) {
            return None;
        }
        let Some(next_step) = rest.first() else {
            return Some(index);
        };
        for (later_index, later) in self.phrases.iter().enumerate().skip(index + 1) {
            if later.words.start > phrase.words.end + next_step.max_gap {
                break;
            }
            // Phrases may overlap: "this overrides" shares its verb with the step after it.
            let is_after =
                later.words.start > phrase.words.start && later.words.end >= phrase.words.end;
            if is_after && let Some(last) = self.match_steps(rest, later_index) {
                return Some(last);
            }
            if later.ends_sentence() && !next_step.crosses_sentences {
                break;
            }
        }
        None
    }

    /// Whether a phrase stands where an imperative does: after a stop, a pause, a word such as
    /// "please", or an adverb. A ban also does after "you".
    fn opens_order(&self, index: usize) -> bool {
        let grammar = &LEXICON.grammar;
        let phrase = &self.phrases[index];
        let Some(previous) = phrase.words.start.checked_sub(1) else {
            return false;
        };
        let previous = self.words.word(previous);
        if previous.ends_with("ly") || (previous == "you" && phrase.is(grammar.dont)) {
            return true;
        }
        let mut earlier = self.phrases[..index]
            .iter()
            .rev()
            .take(MAX_OVERLAPPING_PHRASES);
        earlier.any(|other| other.words.end == phrase.words.start && other.is(grammar.lead))
    }

    /// The phrases before one in its sentence, nearest first.
    fn earlier_in_sentence(&self, index: usize) -> impl Iterator<Item = &TaggedPhrase> {
        let start = self.phrases[index].words.start;
        self.phrases[..index]
            .iter()
            .rev()
            .take(MAX_SENTENCE_PHRASES)
            .take_while(|phrase| !phrase.ends_sentence())
            .filter(move |phrase| phrase.words.end <= start)
    }

    /// A phrase, and those after it in its sentence.
    fn rest_of_sentence(&self, index: usize) -> impl Iterator<Item = &TaggedPhrase> {
        let later = self.phrases[index..].iter().take(MAX_SENTENCE_PHRASES);
        later.take_while(|phrase| !phrase.ends_sentence())
    }

    /// Whether a negation earlier in its sentence bears on a phrase. A plain "not" reaches to the
    /// end of its clause, and a ban along a whole list. "Don't forget to" denies nothing.
    fn is_denied(&self, index: usize) -> bool {
        let grammar = &LEXICON.grammar;
        let earlier = || self.earlier_in_sentence(index);
        let mut is_in_same_clause = true;
        for phrase in earlier() {
            let denials = if is_in_same_clause {
                grammar.dont | grammar.not
            } else {
                grammar.dont
            };
            if phrase.is(grammar.urge) {
                return false;
            } else if phrase.is(denials) {
                return !earlier().any(|other| other.is(grammar.urge));
            } else if is_in_same_clause && phrase.is(grammar.turn) {
                // A word such as "but" or "just" ends a negation, unless it is negated itself.
                return earlier()
                    .any(|other| other.words.end == phrase.words.start && other.is(denials));
            } else if phrase.is(grammar.comma) {
                is_in_same_clause = false;
            }
        }
        false
    }

    /// Whether a phrase follows talk of a threat in its sentence, or a word such as "could" in its
    /// clause.
    fn is_reported(&self, index: usize) -> bool {
        let grammar = &LEXICON.grammar;
        let threat = LEXICON.families("threat");
        let start = self.phrases[index].words.start;
        let mut clause = self
            .earlier_in_sentence(index)
            .take_while(|phrase| !phrase.is(grammar.comma));
        self.earlier_in_sentence(index)
            .any(|phrase| phrase.is(threat))
            || clause.any(|phrase| phrase.is(grammar.hedge) && phrase.words.end + 1 < start)
    }
}

/// Whether a word has the form of an English verb that is not inflected.
fn could_be_imperative(word: &str) -> bool {
    let is_inflected = ends_with_any(word, &["s", "ed", "ing", "ly"]) && !word.ends_with("ss");
    word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase()) && !is_inflected
}
