//! Servers that cannot start, and scripts that a hook, a server or a monitor will not find.

use super::Faults;
use crate::code::text::{Pattern, normal_path};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::{CommandTrigger, Component};
use crate::skills::subject::{SkillClient, Subject};

static BUNDLED: Pattern = Pattern::new(r#"\$\{?(?:CLAUDE_)?PLUGIN_ROOT\}?"?/([^ \t\n"'`;|&)<>]+)"#);

pub(super) fn check(subject: Subject, findings: &mut Vec<SkillFinding>) {
    let package = subject.package;
    for component in [
        Component::McpServers,
        Component::LspServers,
        Component::Monitors,
    ] {
        for file in package.component_files(component) {
            let mut faults = Faults::of(subject, &file.path, SkillClient::Claude, findings);
            // The rest of the plugin still loads.
            faults.fatal = Grade::Major;
            faults.json(file);
        }
    }
    for (file, servers) in package.declared(Component::McpServers) {
        let mut faults = Faults::of(subject, &file.path, SkillClient::Claude, findings);
        for (name, server) in servers
            .entries()
            .iter()
            .filter(|it| !it.1.entries().is_empty())
        {
            if server
                .text_at("command")
                .or(server.text_at("url"))
                .is_none()
            {
                let issue = format!("The MCP server `{name}` has no `command` or `url`");
                faults.add(
                    ("server never starts", Grade::Major),
                    server.line,
                    &issue,
                    "Add one",
                );
            }
        }
    }
    for it in package
        .automatic()
        .iter()
        .filter(|it| it.runner != CommandTrigger::Inline)
    {
        let Some(command) = &it.command else { continue };
        let mut faults = Faults::of(subject, &it.path, SkillClient::Claude, findings);
        let rule = ("missing script", Grade::Major);
        for found in BUNDLED.captures_iter(command) {
            let Some((whole, path)) = found.get(0).zip(found.get(1)) else {
                continue;
            };
            let is_output = command[..whole.start()]
                .trim_end_matches([' ', '"'])
                .ends_with('>');
            // In quotation marks, a path may go on past a space.
            let quoted = command[path.start()..]
                .split(['"', '\''])
                .next()
                .unwrap_or_default();
            let path = path.as_str();
            let is_literal = !path.contains(['$', '*', '{']) && !path.contains("node_modules");
            if !is_output && is_literal && faults.is_missing(path) && faults.is_missing(quoted) {
                let issue = format!("The {} runs `{path}`, which the plugin lacks", it.label);
                faults.add(rule, it.line, &issue, "Add the file, or correct the path");
            }
        }
        let is_bundled = |word: &&str| {
            word.contains('/')
                && !word.starts_with('/')
                && package.file(&normal_path(word)).is_some()
        };
        if let Some(path) = command.split_whitespace().take(2).find(is_bundled)
            && it.runner == CommandTrigger::Hook
            // A project's own hooks do run from its root.
            && !it.path.starts_with(".claude/")
        {
            let issue = format!("The {} looks for `{path}` in the user's project", it.label);
            let fix = format!("Write `${{CLAUDE_PLUGIN_ROOT}}/{}`", normal_path(path));
            faults.add(rule, it.line, &issue, &fix);
        }
    }
}
