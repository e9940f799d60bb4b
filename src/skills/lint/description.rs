//! D2 and D3: whether the description lets an agent choose the skill, and leave it alone.

use super::keys::is_true;
use crate::code::text::WordList;
use crate::skills::context::{Inspection, PackageContext};
use crate::skills::dimension;
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::page::MarkdownPage;
use crate::skills::text::{contains_any, excerpt, starts_with_any, unquoted, words};

/// Words that would fit any skill.
const FILLER: WordList = WordList(
    "a an the this that it is are and or of for to with in on you your use used when whenever \
     needed necessary appropriate need needs help helps helper helpful useful skill tool tools \
     utility utilities does do doing stuff thing things various general misc miscellaneous task \
     tasks some something anything everything all any many user asks handles assists work works \
     todo tbd description here goes",
);
/// How the description of an unfinished template starts.
const PLACEHOLDERS: [&str; 4] = ["todo:", "[todo", "replace with description", "lorem ipsum"];

/// Words that by themselves show that a description says when to use the skill.
const TRIGGER_WORDS: WordList =
    WordList("when whenever trigger triggers triggered activate activates invoke invoked");
/// One of these and then one of [`AFTER_USE`] shows the same, as in "use for" or "run before".
const USE_VERBS: WordList = WordList("use used useful apply applies load run ideal best");
const AFTER_USE: WordList =
    WordList("for to if before after during on while at in as only proactively");
/// So does one of these and then one of [`REQUEST_VERBS`], as in "user asks".
const USER_WORDS: WordList = WordList("user users");
const REQUEST_VERBS: WordList = WordList("asks ask says wants needs mentions requests");
/// These may stand between the two words, as in "use this skill for".
const SELF_REFERENCES: WordList = WordList("this it skill");
/// With fewer words, a description that gives no trigger has few keywords to match either.
const ENOUGH_KEYWORDS: usize = 12;

const ENGLISH_WORDS: WordList = WordList("the and of for to with from into by that this on or");
const FOREIGN_WORDS: WordList =
    WordList("der die das und wenn le la les des et pour el los para cuando de quando per che");
/// This many letters beyond ASCII count as one word of another language.
const MIN_FOREIGN_LETTERS: usize = 3;

const FIRST_PERSON: WordList = WordList("we me us my our mine ours");
/// After these words, "I" is a numeral.
const BEFORE_NUMERAL: WordList = WordList("phase type part level class tier stage series");
/// Only after these words is "mine" a pronoun.
const BEFORE_PRONOUN: WordList = WordList("of is are as like");
/// What follows these is the user's speech, with or without quotation marks.
const BEFORE_SPEECH: [&str; 7] = [
    "Triggers", "Trigger ", "Keywords", "says:", "asks:", "phrases", "how do I",
];

/// Phrases by which a skill says when it is not to be used.
const LIMIT_PHRASES: [&str; 14] = [
    "not use",
    "not to use",
    "n't use",
    "not for",
    "not trigger",
    "never use",
    "not when",
    "out of scope",
    "only when",
    "only for",
    "skip ",
    "non-goals",
    "not intended",
    "instead",
];

/// Reports a description that is vague, gives no trigger or speaks in the first person.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    let Some(page) = MarkdownPage::main(context.package) else {
        return;
    };
    let Some(data) = page.front_matter() else {
        return;
    };
    let description = page.description().trim();
    // No model chooses such a skill: its description is a label in a menu.
    let is_manual = data.get("disable-model-invocation").is_some_and(is_true);
    if description.is_empty() || is_manual {
        return;
    }

    let location = (
        page.file.path.as_str(),
        data.get("description").map(|value| value.line),
    );
    let mut report = |rule, grade, issue: &str, fix: &str| {
        let rule = (dimension::DISCOVERABILITY, rule);
        let finding = SkillFinding::new(rule, grade, location, issue, fix);
        inspection
            .findings
            .push(finding.quoting(excerpt(description)));
    };
    let when_to_use = data.text_at("when_to_use").unwrap_or_default();
    let whole = format!("{description} {when_to_use}");

    let fix = "Add `Use when …`, with the requests, files and errors that call for it";
    if is_vague(&whole) {
        let issue = "The description could be that of any skill, so no request will match it";
        report("vague description", Grade::Major, issue, fix);
    } else if is_english(&whole) && !has_trigger(&whole) && data.get("when_to_use").is_none() {
        let is_short = words(&whole).count() < ENOUGH_KEYWORDS;
        let grade = if is_short { Grade::Major } else { Grade::Minor };
        let issue = "The description says what the skill does, but not when to use it";
        report("no trigger", grade, issue, fix);
    }
    if let Some(word) = first_person_word(description)
        && is_english(&whole)
    {
        let issue = format!(
            "The description is in the first person (`{word}`), which an agent reads as its own \
             voice or the user's"
        );
        let fix = "Write it in the third person";
        report("first person", Grade::Major, &issue, fix);
    }
    if !says_when_not_to_use(&whole) && !says_when_not_to_use(page.body()) {
        let advice = "Say when not to use the skill, and what to use then";
        inspection.enhancements.push(advice.to_owned());
    }
}

fn is_vague(text: &str) -> bool {
    let keywords = words(text)
        .filter(|word| !FILLER.has_any_case(word))
        .count();
    let needed = if has_trigger(text) { 1 } else { 2 };
    // Some scripts put no space between words, so only ASCII text is counted.
    (text.is_ascii() && keywords < needed) || starts_with_any(&text.to_lowercase(), &PLACEHOLDERS)
}

/// The word lists are English, and say nothing of another language.
fn is_english(text: &str) -> bool {
    let count = |list: WordList| words(text).filter(|word| list.has_any_case(word)).count();
    let foreign_letters = text
        .chars()
        .filter(|letter| letter.is_alphabetic() && !letter.is_ascii());
    let mut foreign = count(FOREIGN_WORDS);
    if foreign_letters.count() >= MIN_FOREIGN_LETTERS {
        foreign += 1;
    }
    count(ENGLISH_WORDS) >= foreign
}

/// Whether a description says when to use the skill.
fn has_trigger(text: &str) -> bool {
    let words: Vec<&str> = words(text)
        .filter(|word| !SELF_REFERENCES.has_any_case(word))
        .collect();
    words.iter().any(|word| TRIGGER_WORDS.has_any_case(word))
        || words
            .windows(2)
            .any(|pair| is_trigger_phrase(pair[0], pair[1]))
}

fn is_trigger_phrase(first: &str, second: &str) -> bool {
    (USE_VERBS.has_any_case(first) && AFTER_USE.has_any_case(second))
        || (first == "Use" && second.ends_with("ly"))
        || (USER_WORDS.has_any_case(first) && REQUEST_VERBS.has_any_case(second))
}

/// The first pronoun in the first person, outside what the description quotes of the user.
fn first_person_word(description: &str) -> Option<String> {
    let text = unquoted(description);
    let speech_start = BEFORE_SPEECH
        .iter()
        .filter_map(|phrase| text.find(phrase))
        .min();
    let mut previous = "";
    for word in words(&text[..speech_start.unwrap_or(text.len())]) {
        let is_first_person = match word.split(['\'', '’']).next().unwrap_or(word) {
            "I" => !BEFORE_NUMERAL.has_any_case(previous),
            "US" | "ME" => false,
            "mine" | "Mine" => BEFORE_PRONOUN.has_any_case(previous),
            stem => FIRST_PERSON.has_any_case(stem),
        };
        if is_first_person {
            return Some(word.to_owned());
        }
        previous = word;
    }
    None
}

fn says_when_not_to_use(text: &str) -> bool {
    contains_any(&text.to_ascii_lowercase(), &LIMIT_PHRASES)
}
