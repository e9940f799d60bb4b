//! D1: the other keys of the front matter, and their values.

use std::collections::HashSet;

use crate::code::data::{Data, DataValue};
use crate::code::text::{is_listed, some_of};
use crate::skills::finding::Grade::Minor;
use crate::skills::lint::loading::Loader;
use crate::skills::package::CODEX_PLUGIN;
use crate::skills::page::Page;
use crate::skills::subject::SkillClient::{Claude, Codex, Opencode, Spec};
use crate::skills::subject::{Inspection, Subject};

const SPEC_KEYS: &str = "name description license compatibility metadata allowed-tools";
const CLAUDE_KEYS: &str = "when_to_use argument-hint arguments disable-model-invocation \
                           user-invocable disallowed-tools model effort context agent background \
                           hooks paths shell";
const BOOLEAN: &str = "true false yes no on off 1 0";
const CHOICES: [(&str, &str); 6] = [
    ("disable-model-invocation", BOOLEAN),
    ("user-invocable", BOOLEAN),
    ("background", BOOLEAN),
    ("effort", "low medium high xhigh max"),
    ("context", "fork"),
    ("shell", "bash powershell"),
];
const MAX_COMPATIBILITY: usize = 500;

pub fn check(subject: Subject, out: &mut Inspection) {
    let Some(page) = Page::main(subject.package) else {
        return;
    };
    let Some(data) = page.data() else { return };
    let client = subject.client;
    let loader = &mut Loader {
        client,
        path: &page.file.path,
        findings: &mut out.findings,
    };
    unknown(loader, data);
    if client.map_or_else(|| targets_others(subject, data), |it| it != Claude) {
        claude_only(loader, data);
    }
    spec_values(loader, data);
    claude_values(loader, data);
}

fn holds(keys: &str, key: &str) -> bool {
    keys.split(' ').any(|it| it == key)
}

/// The keys that `is_wanted` picks, in backticks, and the line of the first.
fn picked(data: &Data, mut is_wanted: impl FnMut(&str) -> bool) -> Option<(String, Option<u32>)> {
    let entries = Vec::from_iter(data.entries().iter().filter(|(key, _)| is_wanted(key)));
    let names = Vec::from_iter(entries.iter().map(|(key, _)| format!("`{key}`")));
    Some((some_of(&names), Some(entries.first()?.1.line)))
}

fn unknown(loader: &mut Loader, data: &Data) {
    let is_unknown = |key: &str| !holds(SPEC_KEYS, key) && !holds(CLAUDE_KEYS, key);
    if let Some((names, line)) = picked(data, is_unknown) {
        let keys = data
            .entries()
            .iter()
            .map(|(key, _)| key)
            .filter(|key| is_unknown(key));
        let fix = match keys.filter_map(|key| Some((key, meant_by(key)?))).next() {
            Some((key, meant)) => format!("Spell `{key}` as `{meant}`; your own go in `metadata`"),
            None => "Move your own keys under `metadata`".to_owned(),
        };
        let issue = format!("The front matter has {names}, which no client reads");
        loader.fault("unknown key", (&[Spec], Minor), line, &issue, &fix);
    }
    let mut seen = HashSet::new();
    if let Some((names, line)) = picked(data, |key| !seen.insert(key.to_owned())) {
        let issue = format!("The front matter gives {names} twice");
        loader.fault(
            "repeated key",
            (&[Spec], Minor),
            line,
            &issue,
            "Merge the values into one",
        );
    }
}

fn meant_by(key: &str) -> Option<&'static str> {
    let letters = |key: &str| key.replace(['-', '_'], "").to_lowercase();
    match key {
        "tools" => Some("allowed-tools"),
        "licence" => Some("license"),
        "user-invokable" => Some("user-invocable"),
        _ => SPEC_KEYS
            .split(' ')
            .chain(CLAUDE_KEYS.split(' '))
            .find(|it| letters(it) == letters(key)),
    }
}

/// Whether the skill itself says that it is meant for more than Claude Code.
fn targets_others(subject: Subject, data: &Data) -> bool {
    let compatibility = data.text_at("compatibility").unwrap_or_default();
    let others = "codex opencode cursor gemini copilot";
    compatibility
        .split(|it: char| !it.is_alphanumeric())
        .any(|word| is_listed(others, word))
        || subject.package.file("agents/openai.yaml").is_some()
        || (subject.exists)(&format!("../../{CODEX_PLUGIN}")) == Some(true)
}

fn claude_only(loader: &mut Loader, data: &Data) {
    let Some((names, line)) = picked(data, |key| holds(CLAUDE_KEYS, key)) else {
        return;
    };
    let issue = format!("The front matter has {names}, which only Claude Code reads");
    let fix = "Say in the body what other agents must do, or target Claude Code alone";
    loader.fault("agent-specific key", (&[Spec], Minor), line, &issue, fix);
}

fn spec_values(loader: &mut Loader, data: &Data) {
    let wants_flat_metadata = matches!(loader.client, Some(Spec | Opencode));
    let is_scalar = |it: &Data| !matches!(it.shape, DataValue::List(_) | DataValue::Map(_));
    for (key, value) in data.entries() {
        let (refusers, wanted): (&[_], _) = match (key.as_str(), &value.shape) {
            (_, DataValue::Null) => continue,
            ("compatibility", DataValue::Text(it)) if it.chars().count() <= MAX_COMPATIBILITY => {
                continue;
            }
            ("compatibility", _) => (&[Spec], "text of at most 500 characters"),
            ("license", _) if !is_scalar(value) => (&[], "a licence's name, or a bundled file's"),
            ("metadata", DataValue::Map(entries)) => {
                if !wants_flat_metadata || entries.iter().all(|(_, it)| is_scalar(it)) {
                    continue;
                }
                (&[], "a mapping of text to text")
            }
            ("metadata", _) => (&[Spec], "a mapping of text to text"),
            ("allowed-tools" | "disallowed-tools", _)
                if value.one_or_many().iter().any(|it| it.text().is_none()) =>
            {
                (&[], "a list of tool names")
            }
            _ => continue,
        };
        let (issue, fix) = (
            format!("`{key}` is not {wanted}"),
            format!("Write it as {wanted}"),
        );
        loader.fault(
            "invalid value",
            (refusers, Minor),
            Some(value.line),
            &issue,
            &fix,
        );
    }
}

fn claude_values(loader: &mut Loader, data: &Data) {
    if matches!(loader.client, Some(Codex | Opencode)) {
        return;
    }
    let mut fault = |value: &Data, issue: String, fix: &str| {
        loader.fault("invalid value", (&[], Minor), Some(value.line), &issue, fix);
    };
    for (key, choices) in CHOICES {
        let Some(value) = data.get(key) else { continue };
        let is_valid = match &value.shape {
            DataValue::Text(word) | DataValue::Number(word) => is_listed(choices, word),
            DataValue::Bool(_) => choices == BOOLEAN,
            _ => false,
        };
        if !is_valid {
            let choices = if choices == BOOLEAN {
                "true false"
            } else {
                choices
            };
            let fix = format!("Write `{}`", choices.replace(' ', "` or `"));
            fault(
                value,
                format!("Claude Code does not know this value of `{key}`"),
                &fix,
            );
        }
    }
    for key in ["agent", "background"] {
        if let Some(value) = data.get(key).filter(|_| data.get("context").is_none()) {
            fault(
                value,
                format!("`{key}` does nothing without a fork"),
                "Add `context: fork`",
            );
        }
    }
    let flag = |key, words| match &data.get(key)?.shape {
        DataValue::Bool(it) => Some(is_listed(words, &it.to_string())),
        DataValue::Text(it) | DataValue::Number(it) => Some(is_listed(words, it)),
        _ => None,
    };
    if flag("user-invocable", "false no off 0") == Some(true)
        && let Some(value) = data
            .get("disable-model-invocation")
            .filter(|it| is_true(it))
    {
        let issue = "Neither the model nor the user can invoke the skill".to_owned();
        fault(
            value,
            issue,
            "Set `user-invocable: true` or `disable-model-invocation: false`",
        );
    }
}

/// As Claude Code reads a boolean.
pub(super) fn is_true(value: &Data) -> bool {
    match &value.shape {
        DataValue::Bool(it) => *it,
        DataValue::Text(it) | DataValue::Number(it) => is_listed("true yes on 1", it),
        _ => false,
    }
}
