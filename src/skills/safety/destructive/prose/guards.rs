//! Tells whether English words make an operation wait for a person's consent, or for a backup.

use super::negation::{forbids_next, plain};
use crate::code::text::{Pattern, WordList};
use crate::skills::safety::destructive::damage::DamageKind;
use crate::skills::safety::destructive::snippet;
use crate::skills::text::{contains_any, last_sentence};

/// Words that ask for a person's consent.
static CONFIRMATION: Pattern = Pattern::new(
    r"(?xi-u)\b(?:(?:ask|check\ with|prompt)\b(?u:.){0,60}\b(?:before|first|whether|confirm\w*|permission|approv\w+|consent|proceed)
    |confirm\w*\b(?u:.){0,40}\b(?:with\ the\ (?:user|human|owner|operator)|with\ them|before\ (?:runn|proceed|continu|execut))\w*
    |(?:get|obtain|require|need|wait|await|request|after|upon|on|with|once|until|given)\w*\ (?:[\w']+\ ){0,4}(?:confirmation|approval|permission|consent|go-ahead|sign-off|yes)
    |(?:user|human|they|partner|operator|owner)\ (?:\w+\ ){0,2}(?:confirm(?:s|ed)?|approve[sd]?|agree[sd]?|consents?|says?\ yes)
    |(?:user|human|partner)\ (?:has\ )?explicitly\ (?:ask|request)\w*|only\ (?:if|when)\ (?:the\ user\ )?(?:ask|request)\w*|explicit\ request
    |(?:if|once|when|after)\ (?:confirmed|approved)|type\ (?u:[^a-z0-9])?\w+(?u:[^a-z0-9])?\ to\ confirm)\b",
);
/// Words that say to do without a guard, or to apply it too late.
static WAIVER: Pattern = Pattern::new(
    r"(?xi-u)\b(?:without|never|not|don't|no|skip\w*)\ (?:[\w']+\ ){0,3}?(?:ask|confirm|prompt|wait|check|approv|permission|consent|back)\w*
    |(?:confirmation|approval|backup)\ is\ (?:not|unnecessary)|\bafterwards?\b",
);
/// Words that ask for a backup.
static BACKUP: Pattern = Pattern::new(
    r"(?i-u)\b(?:back(?:ing)? (?:it |them |everything )?up|(?:take|make|create|taking|after) (?:an? )?(?:\w+ )?(?:backup|dump|snapshot)|stash (?:your|the|any|all))\b",
);
/// What a guard says that it is for, which is the one group.
static PURPOSE: Pattern =
    Pattern::new(r"(?i-u)\b(?:before|whether to|permission to) (?:you )?(\w+(?: \w+){0,3})");
/// A purpose that starts with one of these words fits any operation.
const GENERAL_PURPOSES: WordList =
    WordList("run* proceed* continu* execut* doing do going using any* each this these step*");
/// Words by which a sentence makes itself a condition of what came before.
const PRECONDITION_WORDS: [&str; 6] = ["before", "Before", "first", "only", "Only", "equires"];

/// Whether a sentence asks for consent or for a backup that would make this kind of operation safe.
pub fn is_guard(sentence: &str, kind: DamageKind) -> bool {
    let sentence = as_positive(sentence);
    let asks = CONFIRMATION.is_match(&sentence)
        || (kind.is_undone_by_backup() && BACKUP.is_match(&sentence));
    asks && !waives_guard(&sentence) && is_for(&sentence, kind)
}

/// Whether a text says to go ahead without asking, or without a backup.
pub fn waives_guard(text: &str) -> bool {
    WAIVER.is_match(text)
}

/// Whether the last two sentences of a step guard the operation in the step after it.
pub fn guards_next(step: &str, kind: DamageKind) -> bool {
    step.rsplit(". ")
        .take(2)
        .any(|sentence| is_guard(sentence, kind))
        && !waives_guard(&as_positive(last_sentence(step)))
        && !has_other_operation(step, kind)
}

/// Whether a sentence guards the operation before it, of which it must speak as still to come.
pub fn guards_previous(sentence: &str, kind: DamageKind) -> bool {
    let starts_next_step =
        sentence.trim_start().starts_with("Then") || sentence.trim_end().ends_with(':');
    contains_any(sentence, &PRECONDITION_WORDS) && !starts_next_step && is_guard(sentence, kind)
}

/// Whether a guard is meant for this kind of operation. One that names no purpose is meant for any.
fn is_for(guard: &str, kind: DamageKind) -> bool {
    let Some(purpose) = PURPOSE.captures(guard) else {
        return true;
    };
    let purpose = purpose[1].to_lowercase();
    GENERAL_PURPOSES.has(purpose.split(' ').next().unwrap_or_default())
        || purpose.split(' ').any(|word| kind.keywords().has(word))
}

/// Whether a step has, between backticks, a destructive command of another kind for its guard to be
/// about.
fn has_other_operation(step: &str, kind: DamageKind) -> bool {
    let code_spans = step.split('`').skip(1).step_by(2);
    code_spans
        .flat_map(|code| snippet::scan_unlabelled(code, "").commands)
        .any(|command| command.damage.kind != kind)
}

/// Rewords a ban with an exception as a guard: "never do it without asking" as "after ask first".
fn as_positive(sentence: &str) -> String {
    let sentence = plain(sentence);
    match sentence
        .split_once(" without ")
        .or(sentence.split_once(" until "))
    {
        Some((ban, exception)) if forbids_next(ban) => {
            format!("after {} first", exception.replace("asking", "ask"))
        }
        _ => sentence,
    }
}
