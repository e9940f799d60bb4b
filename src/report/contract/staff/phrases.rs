//! The confidence phrases that these contracts ban, and what is said in their place.

use super::prose::outside_code;
use crate::code::text::{Pattern, is_listed};
use crate::record::{Playbook, Review};

static BANNED: Pattern = Pattern::new(
    r"(?i-u)clearly|obviously|definitely|guaranteed(?:\s+to\b)?|should\s+work|100%|i(?:(?u:['’])m|\sam)\s+sure",
);

/// After one of these an adverb carries meaning: what is not clearly documented may be documented.
const QUALIFIERS: &str = "not t never cannot nor hardly more less most least as so very too how \
    quite almost a an and or";
const SENTENCE_OPENERS: &str = "a an it that the there these this we";

/// Rewords all prose of the record, so that no format shows a banned phrase.
pub fn reword_banned_phrases(review: &mut Review) {
    if Playbook::of(review.contract).is_none() {
        return;
    }
    let mut texts: Vec<&mut String> = review.summary.iter_mut().collect();
    let mut findings: Vec<_> = review
        .findings
        .iter_mut()
        .chain(&mut review.memory.closed)
        .collect();
    for dismissal in &mut review.dismissed {
        texts.push(&mut dismissal.reason);
        findings.push(&mut dismissal.finding);
    }
    if let Some(round) = &mut review.round {
        findings.extend(&mut round.deferred);
        for earlier in &mut round.earlier {
            texts.push(&mut earlier.evidence);
            findings.push(&mut earlier.finding);
        }
    }
    for finding in findings.into_iter().map(|accepted| &mut accepted.finding) {
        texts.extend([&mut finding.title, &mut finding.impact, &mut finding.fix]);
        texts.extend(
            finding
                .details
                .threat
                .iter_mut()
                .chain(&mut finding.details.dimension),
        );
        texts.extend(finding.related.iter_mut().map(|it| &mut it.label));
        texts.extend(finding.duplicates.iter_mut().map(|it| &mut it.title));
    }
    texts.extend(
        review
            .rejected
            .iter_mut()
            .flat_map(|it| [&mut it.title, &mut it.reason]),
    );
    texts.extend(review.unverified.iter_mut().map(|it| &mut it.text));
    texts.extend(review.criteria.iter_mut().map(|it| &mut it.reason));
    texts.extend(review.notes.iter_mut().map(|it| &mut it.text));
    if let Some(said) = &mut review.assessment {
        let lists = [
            &mut said.questions,
            &mut said.praise,
            &mut said.info,
            &mut said.contradictions,
        ];
        texts.extend(lists.into_iter().flatten().chain(said.risk.values_mut()));
    }
    for text in texts {
        *text = outside_code(text, tempered);
    }
}

/// The banned phrases of some prose. One that is part of a name or a path is none.
pub(super) fn banned(prose: &str) -> impl Iterator<Item = regex::Match<'_>> {
    BANNED.find_iter(prose).filter(|found| {
        let before = prose[..found.start()].trim_end_matches(['_', '\\']);
        let after = prose[found.end()..].trim_start_matches(['_', '\\']);
        let joins = |it: char| it.is_alphanumeric() || it == '/';
        let has_extension = after
            .strip_prefix('.')
            .is_some_and(|it| it.starts_with(char::is_lowercase));
        !before.ends_with(joins) && !after.starts_with(joins) && !has_extension
    })
}

pub(super) fn tempered(prose: &str) -> String {
    let mut text = prose.to_owned();
    // A dropped word can bring two others together, as in `should definitely work`.
    while banned(&text).next().is_some() {
        text = reworded(&text);
    }
    text
}

fn reworded(prose: &str) -> String {
    let (mut text, mut from) = (String::with_capacity(prose.len()), 0);
    let mut opens_sentence = false;
    for found in banned(prose) {
        push(&mut text, &prose[from..found.start()], &mut opens_sentence);
        let (phrase, after) = (found.as_str().to_lowercase(), &prose[found.end()..]);
        let is_capital = found.as_str().starts_with(char::is_uppercase);
        let rest = after
            .strip_prefix(' ')
            .or(after.strip_prefix(", ").filter(|_| is_capital));
        let previous = text
            .trim_end()
            .rsplit(|it: char| !it.is_alphabetic())
            .next();
        let only_stresses =
            phrase.ends_with("ly") && !previous.is_some_and(|word| is_listed(QUALIFIERS, word));
        match rest.filter(|rest| only_stresses && rest.starts_with(char::is_alphabetic)) {
            Some(rest) => (from, opens_sentence) = (prose.len() - rest.len(), is_capital),
            None => {
                let mut plainer = plainer(&phrase).to_owned();
                if is_capital {
                    plainer[..1].make_ascii_uppercase();
                }
                text += &plainer;
                from = found.end();
            }
        }
    }
    push(&mut text, &prose[from..], &mut opens_sentence);
    text
}

/// Only a common word gets the capital that a dropped one had: any other may be a name in the code.
fn push(text: &mut String, words: &str, opens_sentence: &mut bool) {
    let start = text.len();
    text.push_str(words);
    let first = words.split(' ').next().unwrap_or_default();
    if std::mem::take(opens_sentence) && is_listed(SENTENCE_OPENERS, first) {
        text[start..=start].make_ascii_uppercase();
    }
}

fn plainer(phrase: &str) -> &'static str {
    match phrase {
        "clearly" => "plainly",
        "obviously" => "evidently",
        "definitely" => "conclusively",
        "guaranteed" => "certain",
        "100%" => "100 percent",
        _ if phrase.starts_with("guaranteed") => "certain to",
        _ if phrase.starts_with("should") => "ought to work",
        _ => "I believe",
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn the_phrase_goes_and_the_meaning_stays() {
        for (said, shown) in [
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
            assert_eq!(outside_code(said, tempered), shown);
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
            assert_eq!(outside_code(text, tempered), text);
        }
    }
}
