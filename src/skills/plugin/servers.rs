//! Finds servers that cannot start, and scripts that a hook, a server or a monitor will not find.

use super::validator::{ConfigValidator, GradedRule};
use crate::code::data::Data;
use crate::code::text::{Pattern, normal_path};
use crate::skills::context::{PackageContext, SkillClient};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::{AutomaticCommand, CommandTrigger, PluginComponent};

/// A path from the plugin's root variable. Its one group is the part after the variable.
static BUNDLED_PATH: Pattern =
    Pattern::new(r#"\$\{?(?:CLAUDE_)?PLUGIN_ROOT\}?"?/([^ \t\n"'`;|&)<>]+)"#);
const MISSING_SCRIPT: GradedRule = ("missing script", Grade::Major);

/// Checks the declarations of servers and monitors, and the scripts of all automatic commands.
pub(super) fn check(context: PackageContext, findings: &mut Vec<SkillFinding>) {
    let package = context.package;
    let client = SkillClient::Claude;
    for component in [
        PluginComponent::McpServers,
        PluginComponent::LspServers,
        PluginComponent::Monitors,
    ] {
        for file in package.component_files(component) {
            let mut validator = ConfigValidator::new(context, &file.path, client, findings);
            // The rest of the plugin still loads.
            validator.max_grade = Grade::Major;
            validator.parse_json(file);
        }
    }
    for (file, servers) in package.declarations(PluginComponent::McpServers) {
        let mut validator = ConfigValidator::new(context, &file.path, client, findings);
        check_mcp_servers(&mut validator, servers);
    }
    for automatic in package.automatic_commands() {
        if automatic.trigger != CommandTrigger::Inline
            && let Some(command) = &automatic.command
        {
            let mut validator = ConfigValidator::new(context, &automatic.path, client, findings);
            check_bundled_paths(&mut validator, automatic, command);
            check_relative_path(&mut validator, automatic, command);
        }
    }
}

fn check_mcp_servers(validator: &mut ConfigValidator, servers: &Data) {
    for (name, server) in servers.entries() {
        let can_start = server.text_at("command").is_some() || server.text_at("url").is_some();
        if !can_start && !server.entries().is_empty() {
            let rule = ("server never starts", Grade::Major);
            let issue = format!("The MCP server `{name}` has no `command` or `url`");
            validator.report(rule, server.line, &issue, "Add one");
        }
    }
}

/// Reports each path from the plugin's root that a command reads, and the plugin lacks.
fn check_bundled_paths(
    validator: &mut ConfigValidator,
    automatic: &AutomaticCommand,
    command: &str,
) {
    for captures in BUNDLED_PATH.captures_iter(command) {
        let Some(found) = captures.get(1) else {
            continue;
        };
        let path = found.as_str();
        let before = &command[..captures.get_match().start()];
        let is_output = before.trim_end_matches([' ', '"']).ends_with('>');
        let is_literal = !path.contains(['$', '*', '{']) && !path.contains("node_modules");
        // In quotation marks, a path may go on past a space.
        let quoted = command[found.start()..]
            .split(['"', '\''])
            .next()
            .unwrap_or_default();
        if !is_output && is_literal && validator.is_missing(path) && validator.is_missing(quoted) {
            let issue = format!(
                "The {} runs `{path}`, which the plugin lacks",
                automatic.label
            );
            let fix = "Add the file, or correct the path";
            validator.report(MISSING_SCRIPT, automatic.line, &issue, fix);
        }
    }
}

/// Reports a hook that runs a script of the plugin by a relative path. A hook runs in the user's
/// project, where that path leads nowhere.
fn check_relative_path(
    validator: &mut ConfigValidator,
    automatic: &AutomaticCommand,
    command: &str,
) {
    // A project's own hooks do run from its root.
    if automatic.trigger != CommandTrigger::Hook || automatic.path.starts_with(".claude/") {
        return;
    }
    let package = validator.context.package;
    // The script is the program, or the first argument of an interpreter.
    let script = command
        .split_whitespace()
        .take(2)
        .filter(|word| word.contains('/') && !word.starts_with('/'))
        .find(|word| package.file(&normal_path(word)).is_some());
    if let Some(path) = script {
        let issue = format!(
            "The {} looks for `{path}` in the user's project",
            automatic.label
        );
        let fix = format!("Write `${{CLAUDE_PLUGIN_ROOT}}/{}`", normal_path(path));
        validator.report(MISSING_SCRIPT, automatic.line, &issue, &fix);
    }
}
