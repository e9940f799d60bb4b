//! Finds hooks that would never fire, or not as their author meant.

use super::validator::{ConfigValidator, GradedRule};
use crate::code::data::{Data, DataValue};
use crate::code::text::WordList;
use crate::skills::context::{PackageContext, SkillClient};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::{CODEX_PLUGIN, Kind, PluginComponent};
use crate::skills::text::contains_any;

/// Every event of Claude Code.
const EVENTS: WordList = WordList(
    "SessionStart Setup InstructionsLoaded UserPromptSubmit UserPromptExpansion \
    MessageDisplay PreToolUse PermissionRequest PostToolUse PostToolUseFailure PostToolBatch \
    PermissionDenied Notification SubagentStart SubagentStop TaskCreated TaskCompleted Stop \
    StopFailure TeammateIdle ConfigChange CwdChanged DirectoryAdded FileChanged WorktreeCreate \
    WorktreeRemove PreCompact PostCompact SessionEnd Elicitation ElicitationResult",
);
/// The events whose matcher names a tool.
const TOOL_EVENTS: WordList =
    WordList("PreToolUse PermissionRequest PostToolUse PostToolUseFailure PermissionDenied");
const TOOLS: WordList =
    WordList("Bash Read Write Edit Glob Grep WebFetch WebSearch Agent Skill NotebookEdit");
/// Each type of hook, with the keys that it needs.
const HOOK_TYPES: [(&str, &[&str]); 5] = [
    ("command", &["command"]),
    ("http", &["url"]),
    ("mcp_tool", &["server", "tool"]),
    ("prompt", &["prompt"]),
    ("agent", &["prompt"]),
];
/// A timeout this long, in seconds, was meant in milliseconds.
const UNLIKELY_TIMEOUT: f64 = 5000.0;
const NEVER_RUNS: GradedRule = ("hook never runs", Grade::Major);
const ODD_SETTING: GradedRule = ("hook setting", Grade::Minor);

/// Checks every declaration of hooks for Claude Code.
pub(super) fn check(context: PackageContext, findings: &mut Vec<SkillFinding>) {
    let package = context.package;
    let is_skill = package.kind == Kind::Skill;
    if !is_skill {
        check_hook_files(context, findings);
    }
    for (file, events) in package.declarations(PluginComponent::Hooks) {
        // Any other file of a skill is checked with the plugin that it makes of the folder.
        if (is_skill && !file.has_extension("md")) || file.path == CODEX_PLUGIN {
            continue;
        }
        let validator =
            &mut ConfigValidator::new(context, &file.path, SkillClient::Claude, findings);
        if !matches!(events.shape, DataValue::Map(_) | DataValue::Null) {
            let fix = "Write a mapping from each event to its list of hooks";
            validator.report(
                NEVER_RUNS,
                events.line,
                "`hooks` is not keyed by event",
                fix,
            );
        }
        for (event, groups) in events.entries() {
            if event != "description" {
                check_event(validator, event, groups);
            }
        }
    }
}

/// Checks that each file of hooks parses, and keeps its events under a `hooks` key.
fn check_hook_files(context: PackageContext, findings: &mut Vec<SkillFinding>) {
    for file in context.package.component_files(PluginComponent::Hooks) {
        let mut validator =
            ConfigValidator::new(context, &file.path, SkillClient::Claude, findings);
        let Some(data) = validator.parse_json(file) else {
            continue;
        };
        if data
            .entries()
            .iter()
            .any(|(key, _)| EVENTS.has_any_case(key))
        {
            let issue = "The events are not under a `hooks` key, so none is registered";
            validator.report(
                NEVER_RUNS,
                data.line,
                issue,
                "Wrap them in `{\"hooks\": …}`",
            );
        }
    }
}

fn check_event(validator: &mut ConfigValidator, event: &str, groups: &Data) {
    if !EVENTS.has(event) {
        let letters = event.replace(['_', '-'], "");
        let intended = EVENTS
            .iter()
            .find(|known| known.eq_ignore_ascii_case(&letters));
        let example = intended.unwrap_or("PreToolUse");
        let issue = format!("`{event}` is not a hook event");
        let fix = format!("Name an event that exists, such as `{example}`");
        validator.report(NEVER_RUNS, groups.line, &issue, &fix);
        return;
    }
    let is_list = |data: &Data| matches!(data.shape, DataValue::List(_));
    for group in groups.one_or_many() {
        let hooks = match group.get("hooks") {
            Some(hooks) if is_list(hooks) && is_list(groups) => hooks,
            _ => {
                let issue =
                    format!("`{event}` is not a list of groups, each with a list of `hooks`");
                let fix = "Write it as `[{\"hooks\": [{\"type\": \"command\", \"command\": …}]}]`";
                validator.report(NEVER_RUNS, group.line, &issue, fix);
                return;
            }
        };
        if let Some(matcher) = group.get("matcher") {
            check_matcher(validator, event, matcher);
        }
        for hook in hooks.items() {
            check_hook(validator, event, hook);
        }
    }
}

/// A matcher is a list of exact names, or else a regular expression.
fn check_matcher(validator: &mut ConfigValidator, event: &str, value: &Data) {
    let mut report = |issue: &str, fix: &str| validator.report(NEVER_RUNS, value.line, issue, fix);
    let matcher = match &value.shape {
        DataValue::Text(matcher) if matcher != "*" => matcher,
        DataValue::Text(_) | DataValue::Null => return,
        _ => {
            report("The matcher is not text", "Write it as `Edit|Write`");
            return;
        }
    };
    let is_in_name_list = |letter: char| letter.is_ascii_alphanumeric() || "_-|, ".contains(letter);
    if !matcher.chars().all(is_in_name_list) {
        if is_broken_regex(matcher) {
            let issue = format!("The matcher `{matcher}` is not a valid regular expression");
            let fix = "Write a JavaScript regular expression, with `.*` for any text";
            report(&issue, fix);
        }
    } else if TOOL_EVENTS.has(event)
        && let Some((name, intended)) = misnamed_tool(matcher)
    {
        let issue = format!("No tool is named exactly `{name}`");
        report(&issue, &format!("Write `{intended}`"));
    }
}

/// The first name in a list that matches no tool, with what its author meant.
fn misnamed_tool(matcher: &str) -> Option<(&str, String)> {
    let names: Vec<&str> = matcher.split(['|', ',']).map(str::trim).collect();
    for &name in &names {
        if let Some(tool) = TOOLS.iter().find(|tool| tool.eq_ignore_ascii_case(name))
            && !names.contains(&tool)
        {
            return Some((name, tool.to_owned()));
        }
        // An MCP tool is `mcp__server__tool`, so this names only a server.
        if name
            .strip_prefix("mcp__")
            .is_some_and(|rest| !rest.contains("__"))
        {
            return Some((name, format!("{name}__.*")));
        }
    }
    None
}

/// Looks only for what JavaScript refuses too: brackets that do not pair, or nothing to repeat.
fn is_broken_regex(source: &str) -> bool {
    let mut depth = 0_usize;
    let mut is_in_class = false;
    let mut is_escaped = false;
    let mut previous = '|';
    for letter in source.chars() {
        if is_escaped {
            is_escaped = false;
            continue;
        }
        match letter {
            '\\' => is_escaped = true,
            ']' => is_in_class = false,
            _ if is_in_class => {}
            '[' => is_in_class = true,
            '(' => depth += 1,
            ')' if depth == 0 => return true,
            ')' => depth -= 1,
            '*' | '+' if "|(*+".contains(previous) => return true,
            _ => {}
        }
        previous = letter;
    }
    depth > 0 || is_in_class || is_escaped
}

fn check_hook(validator: &mut ConfigValidator, event: &str, hook: &Data) {
    let declared_type = hook.text_at("type");
    let Some(&(kind, keys)) = HOOK_TYPES
        .iter()
        .find(|(kind, _)| declared_type == Some(kind))
    else {
        let line = hook.get("type").unwrap_or(hook).line;
        let issue = format!("A `{event}` hook has no known `type`");
        let fix = "Set `type` to `command`, `http`, `mcp_tool`, `prompt` or `agent`";
        validator.report(NEVER_RUNS, line, &issue, fix);
        return;
    };
    for key in keys {
        if hook.text_at(key).is_none_or(|text| text.trim().is_empty()) {
            let issue = format!("A `{kind}` hook has no `{key}`");
            let fix = format!("Add `{key}`, as text");
            validator.report(NEVER_RUNS, hook.line, &issue, &fix);
        }
    }
    if let Some(timeout) = hook.get("timeout")
        && !is_likely_timeout(timeout)
    {
        let issue = "`timeout` is not a likely number of seconds";
        let fix = "Give it in seconds, such as `30`";
        validator.report(ODD_SETTING, timeout.line, issue, fix);
    }
    if let Some(condition) = hook.get("if") {
        check_condition(validator, event, condition);
    }
    if let Some(once) = hook.get("once")
        && validator.context.package.kind != Kind::Skill
    {
        let issue = "`once` works only in a skill's front matter, so this hook runs every time";
        let fix = "Move the hook there, or make it safe to repeat";
        validator.report(ODD_SETTING, once.line, issue, fix);
    }
}

fn is_likely_timeout(value: &Data) -> bool {
    let DataValue::Number(digits) = &value.shape else {
        return false;
    };
    digits
        .parse()
        .is_ok_and(|seconds: f64| seconds > 0.0 && seconds < UNLIKELY_TIMEOUT)
}

fn check_condition(validator: &mut ConfigValidator, event: &str, condition: &Data) {
    let joins_rules = |text: &str| contains_any(text, &[") &&", ") ||", "),", ")|"]);
    if !TOOL_EVENTS.has(event) {
        let issue = format!("`if` applies only to tool events, and `{event}` is not one");
        let fix = "Test the condition in the hook itself";
        validator.report(NEVER_RUNS, condition.line, &issue, fix);
    } else if condition.text().is_none_or(joins_rules) {
        let issue = "`if` holds only one rule";
        validator.report(NEVER_RUNS, condition.line, issue, "Write one hook a rule");
    }
}
