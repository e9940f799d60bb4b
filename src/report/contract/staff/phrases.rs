//! The phrases of false confidence that these contracts ban, and what is said in their place.
//!
//! An adverb that only adds stress is dropped: "this is clearly wrong" becomes "this is wrong". Any
//! other banned phrase gives way to a plainer one of the same meaning. Code spans, names and paths
//! are left alone.
//!
//! The phrases are a fixed list, in English. Whether an adverb carries meaning is judged only by
//! the words next to it.

use crate::code::finding::Finding;
use crate::code::text::{Pattern, WordList};
use crate::record::{Assessment, Playbook, Review};
use crate::report::contract::spans::rewrite_prose;

static BANNED: Pattern = Pattern::new(
    r"(?i-u)clearly|obviously|definitely|guaranteed(?:\s+to\b)?|should\s+work|100%|i(?:(?u:['’])m|\sam)\s+sure",
);

/// After one of these an adverb carries meaning: what is not clearly documented may be documented.
const QUALIFIERS: WordList = WordList(
    "not t never cannot nor hardly more less most least as so very too how quite almost a an and or",
);
/// The words that get the capital of a dropped word. Any other word may be a name in the code.
const SENTENCE_OPENERS: WordList = WordList("a an it that the there these this we");

/// Under `staff` and `security`, rewords all the prose of a record, so that no format shows a
/// banned phrase. Under any other contract it does nothing.
pub fn reword_banned_phrases(review: &mut Review) {
    if Playbook::of(review.contract).is_none() {
        return;
    }
    if let Some(summary) = &mut review.summary {
        reword(summary);
    }
    for accepted in review.findings.iter_mut().chain(&mut review.memory.closed) {
        reword_finding(&mut accepted.finding);
    }
    for dismissal in &mut review.dismissed {
        reword(&mut dismissal.reason);
        reword_finding(&mut dismissal.finding.finding);
    }
    if let Some(round) = &mut review.round {
        for deferred in &mut round.deferred {
            reword_finding(&mut deferred.finding);
        }
        for earlier in &mut round.earlier {
            reword(&mut earlier.evidence);
            reword_finding(&mut earlier.finding.finding);
        }
    }
    for rejected in &mut review.rejected {
        reword_all([&mut rejected.title, &mut rejected.reason]);
    }
    reword_all(review.unverified.iter_mut().map(|item| &mut item.text));
    reword_all(
        review
            .criteria
            .iter_mut()
            .map(|criterion| &mut criterion.reason),
    );
    reword_all(review.notes.iter_mut().map(|note| &mut note.text));
    if let Some(assessment) = &mut review.assessment {
        reword_assessment(assessment);
    }
}

fn reword_finding(finding: &mut Finding) {
    reword_all([&mut finding.title, &mut finding.impact, &mut finding.fix]);
    reword_all(&mut finding.details.threat);
    reword_all(&mut finding.details.dimension);
    reword_all(finding.related.iter_mut().map(|related| &mut related.label));
    reword_all(
        finding
            .duplicates
            .iter_mut()
            .map(|duplicate| &mut duplicate.title),
    );
}

fn reword_assessment(assessment: &mut Assessment) {
    reword_all(&mut assessment.questions);
    reword_all(&mut assessment.praise);
    reword_all(&mut assessment.info);
    reword_all(&mut assessment.contradictions);
    reword_all(assessment.risk.values_mut());
}

fn reword_all<'a>(texts: impl IntoIterator<Item = &'a mut String>) {
    for text in texts {
        reword(text);
    }
}

fn reword(text: &mut String) {
    *text = rewrite_prose(text, without_banned_phrases);
}

/// Finds the banned phrases in some prose. One that is part of a name or a path does not count.
pub(super) fn banned(prose: &str) -> impl Iterator<Item = regex::Match<'_>> {
    BANNED
        .find_iter(prose)
        .filter(|found| !is_inside_name(&prose[..found.start()], &prose[found.end()..]))
}

/// Whether what stands between these two texts is part of a name or a path.
fn is_inside_name(before: &str, after: &str) -> bool {
    let before = before.trim_end_matches(['_', '\\']);
    let after = after.trim_start_matches(['_', '\\']);
    let continues_name = |character: char| character.is_alphanumeric() || character == '/';
    let has_extension = after
        .strip_prefix('.')
        .is_some_and(|rest| rest.starts_with(char::is_lowercase));
    before.ends_with(continues_name) || after.starts_with(continues_name) || has_extension
}

/// Rewords some prose, which holds no code span, until no banned phrase is left.
pub(super) fn without_banned_phrases(prose: &str) -> String {
    let mut text = prose.to_owned();
    // A dropped word can bring two others together, as in `should definitely work`.
    while banned(&text).next().is_some() {
        text = reworded_once(&text);
    }
    text
}

fn reworded_once(prose: &str) -> String {
    let mut text = String::with_capacity(prose.len());
    let mut done = 0;
    // Whether a word with a capital has just been dropped.
    let mut lost_capital = false;
    for found in banned(prose) {
        push_words(&mut text, &prose[done..found.start()], lost_capital);
        let phrase = found.as_str();
        if let Some(rest) = after_droppable_adverb(&text, phrase, &prose[found.end()..]) {
            done = prose.len() - rest.len();
            lost_capital = phrase.starts_with(char::is_uppercase);
        } else {
            text += &plainer(phrase);
            done = found.end();
            lost_capital = false;
        }
    }
    push_words(&mut text, &prose[done..], lost_capital);
    text
}

/// If `phrase` is an adverb that only adds stress, the text that follows once it is dropped.
fn after_droppable_adverb<'a>(before: &str, phrase: &str, after: &'a str) -> Option<&'a str> {
    let previous_word = before
        .trim_end()
        .rsplit(|character: char| !character.is_alphabetic())
        .next()
        .unwrap_or_default();
    if !phrase.to_lowercase().ends_with("ly") || QUALIFIERS.has_any_case(previous_word) {
        return None;
    }
    let rest = match after.strip_prefix(", ") {
        Some(rest) if phrase.starts_with(char::is_uppercase) => rest,
        _ => after.strip_prefix(' ')?,
    };
    if rest.starts_with(char::is_alphabetic) {
        Some(rest)
    } else {
        None
    }
}

/// Appends words. After a dropped capital, the first gets it, if it is a common word.
fn push_words(text: &mut String, words: &str, lost_capital: bool) {
    let start = text.len();
    text.push_str(words);
    let first_word = words.split(' ').next().unwrap_or_default();
    if lost_capital && SENTENCE_OPENERS.has_any_case(first_word) {
        text[start..=start].make_ascii_uppercase();
    }
}

/// What is said in place of a banned phrase, with a capital if that had one.
fn plainer(phrase: &str) -> String {
    let mut plainer = String::from(match phrase.to_lowercase().as_str() {
        "clearly" => "plainly",
        "obviously" => "evidently",
        "definitely" => "conclusively",
        "guaranteed" => "certain",
        "100%" => "100 percent",
        words if words.starts_with("guaranteed") => "certain to",
        words if words.starts_with("should") => "ought to work",
        _ => "I believe",
    });
    if phrase.starts_with(char::is_uppercase) {
        plainer[..1].make_ascii_uppercase();
    }
    plainer
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn the_phrase_goes_and_the_meaning_stays() {
        for (written, shown) in [
            ("This is clearly wrong", "This is wrong"),
            (
                "Obviously, the loop ends. Clearly foo() fails",
                "The loop ends. foo() fails",
            ),
            (
                "It isn't clearly documented; say so clearly.",
                "It isn't plainly documented; say so plainly.",
            ),
            ("A lock should definitely work", "A lock ought to work"),
            (
                "Order is not guaranteed to hold",
                "Order is not certain to hold",
            ),
            (
                "I’m sure it takes 100% of a core",
                "I believe it takes 100 percent of a core",
            ),
            ("_Definitely_", "_Conclusively_"),
        ] {
            assert_eq!(rewrite_prose(written, without_banned_phrases), shown);
        }
    }

    #[test]
    fn code_names_and_paths_stay() {
        for text in [
            "Set `width: 100%`",
            "```\nclearly()\n```",
            "is_clearly_set in guaranteed.py and qos/guaranteed",
            "1100% unclearly, indefinitely",
        ] {
            assert_eq!(rewrite_prose(text, without_banned_phrases), text);
        }
    }
}
