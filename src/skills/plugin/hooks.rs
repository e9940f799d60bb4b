//! Hooks that would never fire, or not as their author meant.

use super::Faults;
use crate::code::data::{Data, DataValue};
use crate::code::text::is_listed;
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::{CODEX_PLUGIN, Component, Kind};
use crate::skills::subject::{SkillClient, Subject};

const EVENTS: &str = "SessionStart Setup InstructionsLoaded UserPromptSubmit UserPromptExpansion \
    MessageDisplay PreToolUse PermissionRequest PostToolUse PostToolUseFailure PostToolBatch \
    PermissionDenied Notification SubagentStart SubagentStop TaskCreated TaskCompleted Stop \
    StopFailure TeammateIdle ConfigChange CwdChanged DirectoryAdded FileChanged WorktreeCreate \
    WorktreeRemove PreCompact PostCompact SessionEnd Elicitation ElicitationResult";
const TOOL_EVENTS: &str =
    "PreToolUse PermissionRequest PostToolUse PostToolUseFailure PermissionDenied";
const TOOLS: &str = "Bash Read Write Edit Glob Grep WebFetch WebSearch Agent Skill NotebookEdit";
/// Each type, with the keys that it needs.
const TYPES: [(&str, &str); 5] = [
    ("command", "command"),
    ("http", "url"),
    ("mcp_tool", "server tool"),
    ("prompt", "prompt"),
    ("agent", "prompt"),
];
/// A timeout this long, in seconds, was meant in milliseconds.
const UNLIKELY_TIMEOUT: f64 = 5000.0;
const DEAD: (&str, Grade) = ("hook never runs", Grade::Major);
const ODD: (&str, Grade) = ("hook setting", Grade::Minor);

pub(super) fn check(subject: Subject, findings: &mut Vec<SkillFinding>) {
    let package = subject.package;
    let is_skill = package.kind == Kind::Skill;
    for file in package
        .component_files(Component::Hooks)
        .into_iter()
        .filter(|_| !is_skill)
    {
        let mut faults = Faults::of(subject, &file.path, SkillClient::Claude, findings);
        let is_event = |(key, _): &(String, Data)| is_listed(EVENTS, key);
        if let Some(data) = faults
            .json(file)
            .filter(|it| it.entries().iter().any(is_event))
        {
            let issue = "The events are not under a `hooks` key, so none is registered";
            faults.add(DEAD, data.line, issue, "Wrap them in `{\"hooks\": …}`");
        }
    }
    for (file, events) in package.declared(Component::Hooks) {
        // Any other file of a skill is checked with the plugin that it makes of the folder.
        if (is_skill && !file.has_extension("md")) || file.path == CODEX_PLUGIN {
            continue;
        }
        let faults = &mut Faults::of(subject, &file.path, SkillClient::Claude, findings);
        if !matches!(events.shape, DataValue::Map(_) | DataValue::Null) {
            let fix = "Write a mapping from each event to its list of hooks";
            faults.add(DEAD, events.line, "`hooks` is not keyed by event", fix);
        }
        for (name, groups) in events.entries().iter().filter(|it| it.0 != "description") {
            event(faults, name, groups);
        }
    }
}

fn event(faults: &mut Faults, name: &str, groups: &Data) {
    if !EVENTS.split(' ').any(|it| it == name) {
        let meant = EVENTS
            .split(' ')
            .find(|it| it.eq_ignore_ascii_case(&name.replace(['_', '-'], "")));
        let fix = format!(
            "Name an event that exists, such as `{}`",
            meant.unwrap_or("PreToolUse")
        );
        return faults.add(
            DEAD,
            groups.line,
            &format!("`{name}` is not a hook event"),
            &fix,
        );
    }
    let is_listing = |it: &Data| matches!(it.shape, DataValue::List(_));
    for group in groups.one_or_many() {
        let Some(hooks) = group
            .get("hooks")
            .filter(|it| is_listing(it) && is_listing(groups))
        else {
            let issue = format!("`{name}` is not a list of groups, each with a list of `hooks`");
            let fix = "Write it as `[{\"hooks\": [{\"type\": \"command\", \"command\": …}]}]`";
            return faults.add(DEAD, group.line, &issue, fix);
        };
        if let Some(value) = group.get("matcher")
            && let Some((issue, fix)) = matcher_fault(name, value)
        {
            faults.add(DEAD, value.line, &issue, &fix);
        }
        hooks.items().iter().for_each(|it| hook(faults, name, it));
    }
}

fn matcher_fault(event: &str, value: &Data) -> Option<(String, String)> {
    let matcher = match &value.shape {
        DataValue::Text(matcher) if matcher != "*" => matcher,
        DataValue::Text(_) | DataValue::Null => return None,
        _ => {
            return Some((
                "The matcher is not text".into(),
                "Write it as `Edit|Write`".into(),
            ));
        }
    };
    if !matcher
        .chars()
        .all(|it| it.is_ascii_alphanumeric() || "_-|, ".contains(it))
    {
        return is_broken_regex(matcher).then(|| {
            let fix = "Write a JavaScript regular expression, with `.*` for any text";
            (
                format!("The matcher `{matcher}` is not a valid regular expression"),
                fix.into(),
            )
        });
    }
    let names = Vec::from_iter(matcher.split(['|', ',']).map(str::trim));
    names
        .iter()
        .filter(|_| is_listed(TOOL_EVENTS, event))
        .find_map(|name| {
            let meant = match TOOLS
                .split(' ')
                .find(|tool| tool.eq_ignore_ascii_case(name))
            {
                Some(tool) if !names.contains(&tool) => tool.to_owned(),
                None if name
                    .strip_prefix("mcp__")
                    .is_some_and(|it| !it.contains("__")) =>
                {
                    format!("{name}__.*")
                }
                _ => return None,
            };
            Some((
                format!("No tool is named exactly `{name}`"),
                format!("Write `{meant}`"),
            ))
        })
}

/// Only what JavaScript refuses too: brackets that do not pair, or nothing to repeat.
fn is_broken_regex(source: &str) -> bool {
    let (mut depth, mut is_in_class, mut last) = (0_usize, false, '|');
    let mut letters = source.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' if letters.next().is_none() => return true,
            ']' => is_in_class = false,
            _ if is_in_class => {}
            '[' => is_in_class = true,
            '(' => depth += 1,
            ')' if depth == 0 => return true,
            ')' => depth -= 1,
            '*' | '+' if "|(*+".contains(last) => return true,
            _ => {}
        }
        last = letter;
    }
    depth > 0 || is_in_class
}

fn hook(faults: &mut Faults, event: &str, hook: &Data) {
    let Some((kind, keys)) = TYPES.iter().find(|it| hook.text_at("type") == Some(it.0)) else {
        let fix = "Set `type` to `command`, `http`, `mcp_tool`, `prompt` or `agent`";
        let line = hook.get("type").unwrap_or(hook).line;
        return faults.add(
            DEAD,
            line,
            &format!("A `{event}` hook has no known `type`"),
            fix,
        );
    };
    for key in keys
        .split(' ')
        .filter(|key| hook.text_at(key).is_none_or(|it| it.trim().is_empty()))
    {
        let issue = format!("A `{kind}` hook has no `{key}`");
        faults.add(DEAD, hook.line, &issue, &format!("Add `{key}`, as text"));
    }
    if let Some(timeout) = hook.get("timeout") {
        let seconds = if let DataValue::Number(it) = &timeout.shape {
            it.parse().ok()
        } else {
            None
        };
        if !seconds.is_some_and(|it: f64| it > 0.0 && it < UNLIKELY_TIMEOUT) {
            let issue = "`timeout` is not a likely number of seconds";
            faults.add(ODD, timeout.line, issue, "Give it in seconds, such as `30`");
        }
    }
    if let Some(condition) = hook.get("if") {
        let is_several = |rule: &str| {
            [") &&", ") ||", "),", ")|"]
                .iter()
                .any(|it| rule.contains(it))
        };
        if !is_listed(TOOL_EVENTS, event) {
            let issue = format!("`if` applies only to tool events, and `{event}` is not one");
            faults.add(
                DEAD,
                condition.line,
                &issue,
                "Test the condition in the hook itself",
            );
        } else if condition.text().is_none_or(is_several) {
            faults.add(
                DEAD,
                condition.line,
                "`if` holds only one rule",
                "Write one hook a rule",
            );
        }
    }
    if let Some(once) = hook
        .get("once")
        .filter(|_| faults.subject.package.kind != Kind::Skill)
    {
        let issue = "`once` works only in a skill's front matter, so this hook runs every time";
        faults.add(
            ODD,
            once.line,
            issue,
            "Move the hook there, or make it safe to repeat",
        );
    }
}
