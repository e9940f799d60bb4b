//! D2 and D3: whether the description lets an agent choose the skill, and leave it alone.

use crate::code::text::is_listed;
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::lint::keys::is_true;
use crate::skills::page::{Page, excerpt, unquoted, words};
use crate::skills::subject::{Inspection, Subject};

const FIRST_PERSON: &str = "we me us my our mine ours";
/// Words that would fit any skill.
const FILLER: &str = "a an the this that it is are and or of for to with in on you your use used \
                      when whenever needed necessary appropriate need needs help helps helper \
                      helpful useful skill tool tools utility utilities does do doing stuff thing \
                      things various general misc miscellaneous task tasks some something anything \
                      everything all any many user asks handles assists work works todo tbd \
                      description here goes";
const PLACEHOLDERS: [&str; 4] = ["todo:", "[todo", "replace with description", "lorem ipsum"];
const TRIGGERS: &str = "when whenever trigger triggers triggered activate activates invoke invoked";
const AFTER_USE: &str = "for to if before after during on while at in as only proactively";
const ENGLISH: &str = "the and of for to with from into by that this on or";
/// With fewer words, a description that gives no trigger has few keywords to match either.
const ENOUGH_KEYWORDS: usize = 12;

pub fn check(Subject { package, .. }: Subject, out: &mut Inspection) {
    let Some((page, data)) = Page::main(package).and_then(|it| Some((it, it.data()?))) else {
        return;
    };
    let Some(value) = data.get("description") else {
        return;
    };
    let Some(description) = value.text().map(str::trim).filter(|it| !it.is_empty()) else {
        return;
    };
    // No model chooses such a skill: its description is a label in a menu.
    if data.get("disable-model-invocation").is_some_and(is_true) {
        return;
    }
    let mut report = |rule, grade, issue: &str, fix: &str| {
        let place = (page.file.path.as_str(), Some(value.line));
        let finding = SkillFinding::new((2, rule), grade, place, issue, fix);
        out.findings.push(finding.quoting(excerpt(description)));
    };
    let whole = format!(
        "{description} {}",
        data.text_at("when_to_use").unwrap_or_default()
    );
    let fix = "Add `Use when …`, with the requests, files and errors that call for it";
    if is_vague(&whole) {
        let issue = "The description could be that of any skill, so no request will match it";
        report("vague description", Grade::Major, issue, fix);
    } else if is_english(&whole) && !has_trigger(&whole) && data.get("when_to_use").is_none() {
        let is_short = words(&whole).count() < ENOUGH_KEYWORDS;
        let issue = "The description says what the skill does, but not when to use it";
        report(
            "no trigger",
            if is_short { Grade::Major } else { Grade::Minor },
            issue,
            fix,
        );
    }
    if let Some(word) = first_person(description).filter(|_| is_english(&whole)) {
        let issue = format!(
            "The description is in the first person (`{word}`), which an agent reads as its own \
             voice or the user's"
        );
        report(
            "first person",
            Grade::Major,
            &issue,
            "Write it in the third person",
        );
    }
    if !sets_bounds(&whole) && !sets_bounds(page.body()) {
        out.enhancements
            .push("Say when not to use the skill, and what to use then".to_owned());
    }
}

fn is_vague(text: &str) -> bool {
    let lower = text.to_lowercase();
    let telling = words(text).filter(|word| !is_listed(FILLER, word));
    let least = if has_trigger(text) { 1 } else { 2 };
    // Some scripts put no space between words.
    (text.is_ascii() && telling.count() < least)
        || PLACEHOLDERS.iter().any(|it| lower.starts_with(it))
}

/// The word lists are English, and say nothing of another language.
fn is_english(text: &str) -> bool {
    let foreign = "der die das und wenn le la les des et pour el los para cuando de quando per che";
    let count = |list| words(text).filter(|word| is_listed(list, word)).count();
    let is_latin = text
        .chars()
        .filter(|it| it.is_alphabetic() && !it.is_ascii())
        .count()
        < 3;
    count(ENGLISH) >= count(foreign) + usize::from(!is_latin)
}

fn has_trigger(text: &str) -> bool {
    let words = Vec::from_iter(words(text).filter(|it| !is_listed("this it skill", it)));
    let is_advice = |pair: &[&str]| {
        let is_use = is_listed("use used useful apply applies load run ideal best", pair[0]);
        (is_use && is_listed(AFTER_USE, pair[1]))
            || (pair[0] == "Use" && pair[1].ends_with("ly"))
            || (is_listed("user users", pair[0])
                && is_listed("asks ask says wants needs mentions requests", pair[1]))
    };
    words.iter().any(|word| is_listed(TRIGGERS, word)) || words.windows(2).any(is_advice)
}

fn first_person(description: &str) -> Option<String> {
    let own = unquoted(description);
    // What follows these is the user's speech, with or without quotation marks.
    let speech = [
        "Triggers", "Trigger ", "Keywords", "says:", "asks:", "phrases", "how do I",
    ];
    let end = speech
        .iter()
        .filter_map(|it| own.find(it))
        .min()
        .unwrap_or(own.len());
    let words = Vec::from_iter(words(&own[..end]));
    let mut found = words.iter().enumerate().filter(|&(at, word)| {
        let last = at.checked_sub(1).map_or("", |at| words[at]);
        match word.split(['\'', '’']).next().unwrap_or(word) {
            "I" => !is_listed("phase type part level class tier stage series", last),
            "US" | "ME" => false,
            "mine" | "Mine" => is_listed("of is are as like", last),
            stem => is_listed(FIRST_PERSON, stem),
        }
    });
    found.next().map(|(_, word)| (*word).to_owned())
}

fn sets_bounds(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let bounds = [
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
    bounds.iter().any(|it| lower.contains(it))
}
