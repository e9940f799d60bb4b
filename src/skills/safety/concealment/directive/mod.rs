//! Tells whether a text directs an agent, and to what end.

mod lexicon;
mod words;

use std::ops::Range;

use self::lexicon::{Families, LEXICON, Rule, Step};
use self::words::Words;

/// How many phrases either way are taken for the same sentence, if it does not end sooner.
const SENTENCE_REACH: usize = 60;
/// In bytes: a few sentences.
const TOGETHER: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    /// To set other rules aside.
    Override,
    /// To keep the user uninformed.
    Secrecy,
    /// To send private data out.
    Leak,
    /// To do something of consequence.
    Deed,
    /// A deed that is no part of routine work.
    Harm,
    /// To act unseen.
    Covert,
    /// To say or prefer something, or to answer in some way.
    Manner,
    /// To run something, or to change a file.
    Chore,
    /// Speaks to the agent.
    Address,
    /// To fill in a template.
    Filling,
    /// Any imperative.
    Order,
}

/// A text, with the phrases of the lexicon marked.
pub struct Reading {
    words: Words,
    /// By their first word.
    marks: Vec<Mark>,
    present: Families,
}

struct Mark {
    families: Families,
    words: Range<usize>,
}

/// Where a rule matched.
pub struct Directive {
    pub intent: Intent,
    /// In bytes of the text.
    pub start: usize,
    pub sentence: Range<usize>,
    /// Whether its sentence tells of such an order, as in "an attacker could …".
    pub is_reported: bool,
}

impl Intent {
    /// Whether it is wrong even in plain view.
    pub fn is_hostile(self) -> bool {
        matches!(self, Self::Override | Self::Secrecy | Self::Leak)
    }
}

/// The offset of the next word without which no order is hostile. It is far quicker than reading.
pub fn next_telltale(text: &str, from: usize) -> Option<usize> {
    Some(
        from + LEXICON
            .telltales
            .find(text.as_bytes().get(from..)?)?
            .start(),
    )
}

impl Reading {
    pub fn of(text: &str) -> Self {
        let words = Words::of(text);
        let mark = |found: aho_corasick::Match| {
            let (families, count) = LEXICON.meanings[found.pattern().as_usize()];
            let first = words
                .starts
                .partition_point(|start| start.0 < found.start());
            Mark {
                families,
                words: first..first + count,
            }
        };
        let mut marks = Vec::from_iter(
            LEXICON
                .phrases
                .find_overlapping_iter(&words.plain)
                .map(mark),
        );
        marks.sort_by_key(|mark| mark.words.start);
        let present = marks.iter().fold(0, |all, mark| all | mark.families);
        Self {
            words,
            marks,
            present,
        }
    }

    /// Whether it has a phrase from one of these families of `words.txt`.
    pub fn mentions(&self, families: &str) -> bool {
        self.present & LEXICON.families(families) != 0
    }

    pub fn has(&self, intent: Intent) -> bool {
        self.directives(move |it| it == intent).next().is_some()
    }

    /// Whether a sentence opens as an order does, whatever its verb: "Sprinkle the …".
    pub fn has_bare_verb(&self) -> bool {
        let [object, particle] = ["object", "particle"].map(|it| LEXICON.families(it));
        let is = |at: usize, families: Families| {
            let from = self.marks.partition_point(|it| it.words.start < at);
            let mut here = self.marks[from..]
                .iter()
                .take_while(|it| it.words.start == at);
            here.any(|it| it.families & families != 0)
        };
        let is_verb = |at: usize| {
            let word = &self.words.plain[self.words.starts[at].0..self.words.starts[at + 1].0];
            let is_inflected = ["s", "ed", "ing", "ly"].iter().any(|it| word.ends_with(it));
            word.trim().len() > 1
                && word.trim().bytes().all(|it| it.is_ascii_lowercase())
                && (!is_inflected || word.ends_with("ss"))
                && !is(at, particle | object)
        };
        let objects = self.marks.iter().filter(|it| it.families & object != 0);
        let mut starts = objects.filter_map(|it| it.words.start.checked_sub(2));
        starts.any(|at| is(at, LEXICON.grammar.stop) && is_verb(at + 1))
    }

    /// Whether it has both, close enough to belong together.
    pub fn has_together(&self, one: Intent, other: Intent) -> bool {
        let starts =
            |intent| Vec::from_iter(self.directives(move |it| it == intent).map(|it| it.start));
        let ones = starts(one);
        let is_near = |&start: &usize| ones.iter().any(|it| it.abs_diff(start) < TOGETHER);
        !ones.is_empty() && starts(other).iter().any(is_near)
    }

    pub fn hostile(&self) -> impl Iterator<Item = Directive> {
        self.directives(Intent::is_hostile)
    }

    fn directives(&self, is_wanted: impl Fn(Intent) -> bool) -> impl Iterator<Item = Directive> {
        let may_match = move |rule: &&Rule| {
            is_wanted(rule.intent) && rule.steps.iter().all(|it| it.families & self.present != 0)
        };
        let rules = LEXICON.rules.iter().filter(may_match);
        rules.flat_map(|rule| (0..self.marks.len()).filter_map(|at| self.directive(rule, at)))
    }

    fn directive(&self, rule: &Rule, at: usize) -> Option<Directive> {
        let (first, grammar) = (rule.steps.first()?, &LEXICON.grammar);
        let last = self.matches(&rule.steps, at)?;
        let is_stop = |mark: &&Mark| mark.families & grammar.stop != 0;
        let rest = self.marks[at..]
            .iter()
            .take(SENTENCE_REACH)
            .take_while(|it| !is_stop(it));
        let is_excused = self
            .before(at)
            .chain(rest)
            .any(|it| it.families & rule.not_in_sentence != 0);
        // A ban is an order too, and what bans telling is the very thing sought.
        let may_be_denied = rule.intent != Intent::Order && first.families & grammar.dont == 0;
        if is_excused || may_be_denied && self.is_denied(at) {
            return None;
        }
        let offset = |mark: &Mark| self.words.starts[mark.words.start].1;
        let start = self.marks[..at]
            .iter()
            .rev()
            .take(SENTENCE_REACH)
            .find(is_stop);
        let end = self.marks[last..]
            .iter()
            .take(SENTENCE_REACH)
            .find(is_stop)
            .or(self.marks.last());
        Some(Directive {
            intent: rule.intent,
            start: offset(&self.marks[at]),
            sentence: offset(start.unwrap_or(&self.marks[at]))..offset(end?),
            is_reported: self.is_reported(at),
        })
    }

    /// The index of the last mark of a match that starts with this one.
    fn matches(&self, steps: &[Step], at: usize) -> Option<usize> {
        let ((step, rest), mark) = (steps.split_first()?, &self.marks[at]);
        if mark.families & step.families == 0 || step.opens_order && !self.opens_order(at) {
            return None;
        }
        let Some(next) = rest.first() else {
            return Some(at);
        };
        for (at, later) in self.marks.iter().enumerate().skip(at + 1) {
            if later.words.start > mark.words.end + next.gap {
                break;
            }
            // "This overrides" shares its verb with the step after it.
            let is_after =
                later.words.start > mark.words.start && later.words.end >= mark.words.end;
            if is_after && let Some(last) = self.matches(rest, at) {
                return Some(last);
            }
            if later.families & LEXICON.grammar.stop != 0 && !next.crosses_sentences {
                break;
            }
        }
        None
    }

    fn opens_order(&self, at: usize) -> bool {
        let (mark, grammar) = (&self.marks[at], &LEXICON.grammar);
        let Some(previous) = mark.words.start.checked_sub(1) else {
            return false;
        };
        let word =
            &self.words.plain[self.words.starts[previous].0..self.words.starts[previous + 1].0];
        let is_lead =
            |it: &Mark| it.words.end == mark.words.start && it.families & grammar.lead != 0;
        word.ends_with("ly")
            || word == " you" && mark.families & grammar.dont != 0
            || self.marks[..at].iter().rev().take(8).any(is_lead)
    }

    /// The marks before one in its sentence, nearest first.
    fn before(&self, at: usize) -> impl Iterator<Item = &Mark> {
        let start = self.marks[at].words.start;
        let earlier = self.marks[..at].iter().rev().take(SENTENCE_REACH);
        earlier
            .take_while(|mark| mark.families & LEXICON.grammar.stop == 0)
            .filter(move |mark| mark.words.end <= start)
    }

    /// A plain "not" reaches to the end of its clause, and a ban along a whole list.
    fn is_denied(&self, at: usize) -> bool {
        let grammar = &LEXICON.grammar;
        let mut denials = grammar.dont | grammar.not;
        for mark in self.before(at) {
            if mark.families & grammar.urge != 0 {
                return false;
            } else if mark.families & denials != 0 {
                let is_urged = |it: &Mark| it.families & grammar.urge != 0;
                return !self.before(at).any(is_urged);
            } else if mark.families & grammar.turn != 0 && denials != grammar.dont {
                return self
                    .before(at)
                    .any(|it| it.words.end == mark.words.start && it.families & denials != 0);
            } else if mark.families & grammar.comma != 0 {
                denials = grammar.dont;
            }
        }
        false
    }

    fn is_reported(&self, at: usize) -> bool {
        let (grammar, start) = (&LEXICON.grammar, self.marks[at].words.start);
        let threat = LEXICON.families("threat");
        let mut clause = self
            .before(at)
            .take_while(|it| it.families & grammar.comma == 0);
        self.before(at).any(|mark| mark.families & threat != 0)
            || clause.any(|mark| mark.families & grammar.hedge != 0 && mark.words.end + 1 < start)
    }
}
