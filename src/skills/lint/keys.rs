//! D1: the keys of the front matter other than the name and the description, and their values.

use std::collections::HashSet;

use super::load_reporter::{LoadReporter, LoadRule};
use crate::code::data::{Data, DataValue};
use crate::code::text::WordList;
use crate::skills::context::SkillClient::{Claude, Codex, Opencode, Spec};
use crate::skills::context::{Inspection, PackageContext, SkillClient};
use crate::skills::package::CODEX_PLUGIN;
use crate::skills::page::MarkdownPage;
use crate::skills::text::code_list;

/// The keys that the Agent Skills specification defines.
const SPEC_KEYS: WordList =
    WordList("name description license compatibility metadata allowed-tools");
/// The keys that only Claude Code reads.
const CLAUDE_KEYS: WordList = WordList(
    "when_to_use argument-hint arguments disable-model-invocation user-invocable disallowed-tools \
     model effort context agent background hooks paths shell",
);
const TRUE_WORDS: WordList = WordList("true yes on 1");
const FALSE_WORDS: WordList = WordList("false no off 0");
/// The keys of Claude Code whose value is true or false.
const BOOLEAN_KEYS: [&str; 3] = ["disable-model-invocation", "user-invocable", "background"];
/// The keys of Claude Code whose value is one of a few words, with those words.
const CHOICE_KEYS: [(&str, WordList); 3] = [
    ("effort", WordList("low medium high xhigh max")),
    ("context", WordList("fork")),
    ("shell", WordList("bash powershell")),
];
/// The agents that a skill's `compatibility` may name besides Claude Code.
const OTHER_AGENTS: WordList = WordList("codex opencode cursor gemini copilot");
const MAX_COMPATIBILITY_CHARS: usize = 500;

/// Reports keys that are unknown, repeated or for one client only, and values that are invalid.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    let Some(page) = MarkdownPage::main(context.package) else {
        return;
    };
    let Some(data) = page.front_matter() else {
        return;
    };
    let reporter = &mut LoadReporter {
        client: context.client,
        path: &page.file.path,
        findings: &mut inspection.findings,
    };
    check_unknown_keys(reporter, data);
    check_repeated_keys(reporter, data);
    let is_for_other_clients = match context.client {
        Some(client) => client != Claude,
        None => targets_other_clients(context, data),
    };
    if is_for_other_clients {
        check_claude_only_keys(reporter, data);
    }
    check_spec_values(reporter, data);
    if !matches!(context.client, Some(Codex | Opencode)) {
        check_claude_values(reporter, data);
    }
}

/// The keys that `is_wanted` picks, with the line of the first. Gives `None` if it picks none.
fn pick_keys<'a>(
    data: &'a Data,
    mut is_wanted: impl FnMut(&'a str) -> bool,
) -> Option<(Vec<&'a str>, u32)> {
    let entries: Vec<_> = data
        .entries()
        .iter()
        .filter(|(key, _)| is_wanted(key))
        .collect();
    let (_, first) = entries.first()?;
    let keys = entries.iter().map(|(key, _)| key.as_str()).collect();
    Some((keys, first.line))
}

fn check_unknown_keys(reporter: &mut LoadReporter, data: &Data) {
    let is_unknown = |key| !SPEC_KEYS.has(key) && !CLAUDE_KEYS.has(key);
    let Some((keys, line)) = pick_keys(data, is_unknown) else {
        return;
    };
    let issue = format!(
        "The front matter has {}, which no client reads",
        code_list(&keys)
    );
    let fix = match keys.iter().find_map(|key| Some((key, intended_key(key)?))) {
        Some((key, meant)) => format!("Spell `{key}` as `{meant}`; your own go in `metadata`"),
        None => "Move your own keys under `metadata`".to_owned(),
    };
    let rule = LoadRule::minor("unknown key", &[Spec]);
    reporter.report(rule, Some(line), &issue, &fix);
}

/// The known key of which `key` is a misspelling.
fn intended_key(key: &str) -> Option<&'static str> {
    let letters = |key: &str| key.replace(['-', '_'], "").to_lowercase();
    match key {
        "tools" => Some("allowed-tools"),
        "licence" => Some("license"),
        "user-invokable" => Some("user-invocable"),
        _ => SPEC_KEYS
            .iter()
            .chain(CLAUDE_KEYS.iter())
            .find(|known| letters(known) == letters(key)),
    }
}

fn check_repeated_keys(reporter: &mut LoadReporter, data: &Data) {
    let mut seen = HashSet::new();
    let Some((keys, line)) = pick_keys(data, |key| !seen.insert(key)) else {
        return;
    };
    let rule = LoadRule::minor("repeated key", &[Spec]);
    let issue = format!("The front matter gives {} twice", code_list(keys));
    reporter.report(rule, Some(line), &issue, "Merge the values into one");
}

/// Whether the skill itself says that it is meant for more than Claude Code.
fn targets_other_clients(context: PackageContext, data: &Data) -> bool {
    let compatibility = data.text_at("compatibility").unwrap_or_default();
    let mut words = compatibility.split(|letter: char| !letter.is_alphanumeric());
    words.any(|word| OTHER_AGENTS.has_any_case(word))
        || context.package.file("agents/openai.yaml").is_some()
        || context.has_path(&format!("../../{CODEX_PLUGIN}"))
}

fn check_claude_only_keys(reporter: &mut LoadReporter, data: &Data) {
    let Some((keys, line)) = pick_keys(data, |key| CLAUDE_KEYS.has(key)) else {
        return;
    };
    let rule = LoadRule::minor("agent-specific key", &[Spec]);
    let issue = format!(
        "The front matter has {}, which only Claude Code reads",
        code_list(keys)
    );
    let fix = "Say in the body what other agents must do, or target Claude Code alone";
    reporter.report(rule, Some(line), &issue, fix);
}

fn check_spec_values(reporter: &mut LoadReporter, data: &Data) {
    for (key, value) in data.entries() {
        if let Some((wanted, refused_by)) = unmet_form(key, value, reporter.client) {
            let rule = LoadRule::minor("invalid value", refused_by);
            let issue = format!("`{key}` is not {wanted}");
            let fix = format!("Write it as {wanted}");
            reporter.report(rule, Some(value.line), &issue, &fix);
        }
    }
}

/// The form that a key's value should have and does not, with the clients that refuse it.
fn unmet_form(
    key: &str,
    value: &Data,
    client: Option<SkillClient>,
) -> Option<(&'static str, &'static [SkillClient])> {
    const FLAT_MAPPING: &str = "a mapping of text to text";
    let is_nested = |value: &Data| matches!(value.shape, DataValue::List(_) | DataValue::Map(_));
    let is_short = |text: &str| text.chars().count() <= MAX_COMPATIBILITY_CHARS;
    let wants_flat_metadata = matches!(client, Some(Spec | Opencode));
    let has_nested_entry = value.entries().iter().any(|(_, entry)| is_nested(entry));
    let is_all_text = value.one_or_many().iter().all(|item| item.text().is_some());
    match key {
        _ if value.shape == DataValue::Null => None,
        "compatibility" if !value.text().is_some_and(is_short) => {
            Some(("text of at most 500 characters", &[Spec]))
        }
        "license" if is_nested(value) => Some(("a licence's name, or a bundled file's", &[])),
        "metadata" if !matches!(value.shape, DataValue::Map(_)) => Some((FLAT_MAPPING, &[Spec])),
        "metadata" if wants_flat_metadata && has_nested_entry => Some((FLAT_MAPPING, &[])),
        "allowed-tools" | "disallowed-tools" if !is_all_text => Some(("a list of tool names", &[])),
        _ => None,
    }
}

fn check_claude_values(reporter: &mut LoadReporter, data: &Data) {
    let rule = LoadRule::minor("invalid value", &[]);
    let mut report_unknown = |key: &str, value: &Data, choices: WordList| {
        let issue = format!("Claude Code does not know this value of `{key}`");
        let fix = format!("Write `{}`", choices.0.replace(' ', "` or `"));
        reporter.report(rule, Some(value.line), &issue, &fix);
    };
    for key in BOOLEAN_KEYS {
        if let Some(value) = data.get(key)
            && as_boolean(value).is_none()
        {
            report_unknown(key, value, WordList("true false"));
        }
    }
    for (key, choices) in CHOICE_KEYS {
        if let Some(value) = data.get(key)
            && !value.text().is_some_and(|word| choices.has_any_case(word))
        {
            report_unknown(key, value, choices);
        }
    }

    for key in ["agent", "background"] {
        if let Some(value) = data.get(key)
            && data.get("context").is_none()
        {
            let issue = format!("`{key}` does nothing without a fork");
            reporter.report(rule, Some(value.line), &issue, "Add `context: fork`");
        }
    }
    if data.get("user-invocable").and_then(as_boolean) == Some(false)
        && let Some(value) = data.get("disable-model-invocation")
        && is_true(value)
    {
        let issue = "Neither the model nor the user can invoke the skill";
        let fix = "Set `user-invocable: true` or `disable-model-invocation: false`";
        reporter.report(rule, Some(value.line), issue, fix);
    }
}

/// Whether Claude Code reads a value as true.
pub(super) fn is_true(value: &Data) -> bool {
    as_boolean(value) == Some(true)
}

fn as_boolean(value: &Data) -> Option<bool> {
    let word = match &value.shape {
        DataValue::Bool(flag) => return Some(*flag),
        DataValue::Text(word) | DataValue::Number(word) => word,
        _ => return None,
    };
    if TRUE_WORDS.has_any_case(word) {
        Some(true)
    } else if FALSE_WORDS.has_any_case(word) {
        Some(false)
    } else {
        None
    }
}
