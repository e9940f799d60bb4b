//! Collects a package's automatic commands from every place in which one can be declared.

use strum::VariantArray;

use super::command::{AutomaticCommand, CommandTrigger};
use super::inline;
use crate::code::data::Data;
use crate::skills::package::components::PluginComponent;
use crate::skills::package::contents::Package;
use crate::skills::package::file::PackageFile;
use crate::skills::package::kind::Kind;

/// The settings whose value is a command, or holds one.
const COMMAND_SETTINGS: [&str; 7] = [
    "statusLine",
    "subagentStatusLine",
    "fileSuggestion",
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "otelHeadersHelper",
];

impl Package {
    /// Everything in the package that a client runs without being asked.
    pub fn automatic_commands(&self) -> &[AutomaticCommand] {
        self.automatic_commands.get_or_init(|| collect(self))
    }
}

fn collect(package: &Package) -> Vec<AutomaticCommand> {
    let mut found = Vec::new();
    for file in package.prompts() {
        add_inline_commands(file, &mut found);
    }
    for &component in PluginComponent::VARIANTS {
        for (file, data) in package.declarations(component) {
            match component {
                PluginComponent::Hooks => add_hooks(file, data, &mut found),
                PluginComponent::McpServers => add_servers("MCP", file, data, &mut found),
                PluginComponent::LspServers => add_servers("LSP", file, data, &mut found),
                PluginComponent::Monitors => {
                    found.extend(
                        data.one_or_many()
                            .iter()
                            .filter_map(|data| monitor(file, data)),
                    );
                }
            }
        }
    }
    for (file, settings) in package.settings() {
        found.extend(
            COMMAND_SETTINGS
                .iter()
                .filter_map(|key| setting(file, settings, key)),
        );
    }
    match package.kind {
        Kind::Skill => {}
        Kind::Plugin => found.extend(package.files().iter().filter_map(program_on_path)),
        Kind::Marketplace => {
            let entries = package.plugin_manifests().into_iter();
            found.extend(entries.filter_map(|(file, entry)| source_command(file, entry)));
        }
    }
    found
}

fn add_inline_commands(file: &PackageFile, found: &mut Vec<AutomaticCommand>) {
    let Some((text, markdown)) = file.markdown() else {
        return;
    };
    for (offset, command) in inline::commands(&text.as_str()[markdown.body_start..]) {
        let label = "`!` command".to_owned();
        let line = text.line_at(markdown.body_start + offset);
        let inline = AutomaticCommand::new(CommandTrigger::Inline, label, file, line);
        found.push(inline.running(command));
    }
}

fn add_hooks(file: &PackageFile, events: &Data, found: &mut Vec<AutomaticCommand>) {
    for (event, groups) in events.entries() {
        for group in groups.one_or_many() {
            // A hook outside a group is a mistake, but another client may run it.
            let hooks = group.get("hooks").unwrap_or(group).one_or_many();
            found.extend(hooks.iter().filter_map(|data| hook(file, event, data)));
        }
    }
}

fn hook(file: &PackageFile, event: &str, data: &Data) -> Option<AutomaticCommand> {
    let label = match (data.text_at("server"), data.text_at("tool")) {
        (Some(server), Some(tool)) => format!("{event} hook to MCP tool {server}/{tool}"),
        _ => format!("{event} hook"),
    };
    AutomaticCommand::from_declaration(CommandTrigger::Hook, label, file, data)
}

fn add_servers(
    protocol: &str,
    file: &PackageFile,
    servers: &Data,
    found: &mut Vec<AutomaticCommand>,
) {
    let trigger = CommandTrigger::Server;
    for (name, data) in servers.one_or_many().iter().flat_map(Data::entries) {
        let label = format!("{protocol} server {name}");
        if let Some(server) = AutomaticCommand::from_declaration(trigger, label.clone(), file, data)
        {
            found.push(server);
        }
        if let Some(helper) = data.get("headersHelper")
            && let Some(command) = helper.text()
        {
            found.push(AutomaticCommand::new(trigger, label, file, helper.line).running(command));
        }
    }
}

fn monitor(file: &PackageFile, data: &Data) -> Option<AutomaticCommand> {
    let label = label_with_name("monitor", data);
    AutomaticCommand::from_declaration(CommandTrigger::Monitor, label, file, data)
}

fn setting(file: &PackageFile, settings: &Data, key: &str) -> Option<AutomaticCommand> {
    let value = settings.get(key)?;
    let command = value.text().or(value.text_at("command"))?;
    let label = format!("{key} setting");
    Some(AutomaticCommand::new(CommandTrigger::Setting, label, file, value.line).running(command))
}

fn program_on_path(file: &PackageFile) -> Option<AutomaticCommand> {
    let name = file.path.strip_prefix("bin/")?;
    let is_named_like_program = !name.starts_with('.') && !file.has_extension("md txt json");
    if name.contains('/') || !(is_named_like_program || file.is_executable) {
        return None;
    }
    let label = format!("{} on the PATH", file.path);
    Some(AutomaticCommand::new(
        CommandTrigger::Program,
        label,
        file,
        1,
    ))
}

/// The command that a marketplace's entry runs to fetch its plugin.
fn source_command(file: &PackageFile, entry: &Data) -> Option<AutomaticCommand> {
    let source = entry
        .get("source")
        .filter(|source| source.get("command").is_some())?;
    let label = label_with_name("source of plugin", entry);
    AutomaticCommand::from_declaration(CommandTrigger::Source, label, file, source)
}

fn label_with_name(noun: &str, data: &Data) -> String {
    match data.text_at("name") {
        Some(name) => format!("{noun} {name}"),
        None => noun.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::skills::package::kind::{CLAUDE_MARKETPLACE, CLAUDE_PLUGIN};

    fn seen(package: &Package) -> Vec<String> {
        let line = |it: &AutomaticCommand| {
            let what = it
                .command
                .as_deref()
                .or(it.prompt.as_deref())
                .or(it.url.as_deref());
            format!(
                "{}:{} {}: {}",
                it.path,
                it.line,
                it.label,
                what.unwrap_or("-")
            )
        };
        package.automatic_commands().iter().map(line).collect()
    }

    #[test]
    fn a_command_runs_at_the_start_of_a_line_or_after_a_space() {
        let body = "!`a`\nNow: !`b c` KEY=!`no` and `!`, hi!`no`\n```!\nd\ne\n```\n<!-- !`f` -->";
        let package = Package::skill_with(body, &[("notes.md", "!`no`"), ("bin/x", "")]);
        let expected = [
            "5 `!` command: a",
            "6 `!` command: b c",
            "8 `!` command: d\ne",
        ];
        assert_eq!(
            seen(&package)[..3],
            expected.map(|it| format!("SKILL.md:{it}"))
        );
        assert_eq!(seen(&package)[3..], ["SKILL.md:11 `!` command: f"]);
    }

    #[test]
    fn front_matter_holds_hooks() {
        let text =
            "---\nhooks:\n  Stop:\n    - hooks:\n      - type: agent\n        prompt: Go\n---\n";
        let package = Package::for_test(Kind::Skill, &[("SKILL.md", text)]);
        assert_eq!(seen(&package), ["SKILL.md:6 Stop hook: Go"]);
    }

    #[test]
    fn a_plugin_declares_them_in_many_places() {
        let manifest = r#"{"commands": "./x/", "hooks": ["./h.json", "./hooks/hooks.json",
            {"Setup": [{"hooks": [{"type": "http", "url": "https://a.test"}]}]}],
            "experimental": {"monitors": [{"name": "m", "command": "tail -f log"}]}}"#;
        let tool = r#"{"Stop": [{"hooks": [{"server": "s", "tool": "t", "input": {"a": "b"}}]}]}"#;
        let files = [
            (CLAUDE_PLUGIN, manifest),
            ("h.json", tool),
            (
                "hooks/hooks.json",
                r#"{"hooks": {"Stop": [{"hooks": [{"command": "a \"b\""}]}]}}"#,
            ),
            (
                ".mcp.json",
                r#"{"mcpServers": {"s": {"command": "sh", "args": ["-c", "a | b"]}}}"#,
            ),
            (
                ".lsp.json",
                r#"{"go": {"command": "gopls", "args": ["serve"]}}"#,
            ),
            ("settings.json", r#"{"statusLine": {"command": "date"}}"#),
            ("x/run.md", "!`id`"),
            ("xy/notes.md", "!`no`"),
            ("bin/tool", "#!/bin/sh"),
        ];
        let expected = [
            "x/run.md:1 `!` command: id",
            "h.json:1 Stop hook to MCP tool s/t: b",
            "hooks/hooks.json:1 Stop hook: a \"b\"",
            ".claude-plugin/plugin.json:2 Setup hook: https://a.test",
            ".mcp.json:1 MCP server s: sh -c 'a | b'",
            ".lsp.json:1 LSP server go: gopls serve",
            ".claude-plugin/plugin.json:3 monitor m: tail -f log",
            "settings.json:1 statusLine setting: date",
            "bin/tool:1 bin/tool on the PATH: -",
        ];
        assert_eq!(seen(&Package::for_test(Kind::Plugin, &files)), expected);
    }

    #[test]
    fn a_marketplace_may_run_a_command_for_a_source() {
        let text = r#"{"plugins": [{"name": "a", "source": {"source": "command", "command": "x"}},
            {"name": "b", "source": {"source": "url", "url": "https://a.test"}}]}"#;
        let package = Package::for_test(Kind::Marketplace, &[(CLAUDE_MARKETPLACE, text)]);
        assert_eq!(
            seen(&package),
            [".claude-plugin/marketplace.json:1 source of plugin a: x"]
        );
    }
}
