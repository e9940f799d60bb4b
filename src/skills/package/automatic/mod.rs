//! What a client runs without being asked.

mod inline;

use super::components::Component;
use super::file::PackageFile;
use super::{Kind, Package};
use crate::code::data::{Data, DataValue};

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

#[derive(Debug, Clone, PartialEq)]
pub struct AutomaticCommand {
    pub runner: CommandTrigger,
    /// `SessionStart hook`, `MCP server github`, `` `!` command ``.
    pub label: String,
    pub path: String,
    pub line: u32,
    /// The shell command line, with its file's escapes undone.
    pub command: Option<String>,
    /// What a hook tells the model, or passes to an MCP tool.
    pub prompt: Option<String>,
    /// Where a hook or a server connects.
    pub url: Option<String>,
}

/// What sets it going.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CommandTrigger {
    /// A `!` command or fence.
    Inline,
    Hook,
    Server,
    Monitor,
    Setting,
    /// A file in `bin/`, which joins the `PATH`. It has no command.
    Program,
    /// The `command` source of a marketplace's entry.
    Source,
}

impl AutomaticCommand {
    fn new(runner: CommandTrigger, label: String, file: &PackageFile, line: u32) -> Self {
        let path = file.path.clone();
        Self {
            runner,
            label,
            path,
            line,
            command: None,
            prompt: None,
            url: None,
        }
    }

    /// `None` if it has nothing to run.
    fn declared(
        runner: CommandTrigger,
        label: String,
        file: &PackageFile,
        data: &Data,
    ) -> Option<Self> {
        let keys = ["command", "prompt", "url", "tool", "input"];
        let line = keys.iter().find_map(|key| data.get(key))?.line;
        let prompt = data
            .get("prompt")
            .or(data.get("input"))
            .map(|it| words(it).join("\n"));
        let url = data.text_at("url").map(str::to_owned);
        let command = command_line(data);
        Some(Self {
            command,
            prompt,
            url,
            ..Self::new(runner, label, file, line)
        })
    }

    fn running(self, command: &str) -> Self {
        Self {
            command: Some(command.to_owned()),
            ..self
        }
    }
}

pub(super) fn of(package: &Package) -> Vec<AutomaticCommand> {
    let mut all = Vec::new();
    for file in package.prompts() {
        let Some((text, markdown)) = file.markdown() else {
            continue;
        };
        for (at, command) in inline::commands(&text.as_str()[markdown.body_start..]) {
            let (label, line) = (
                "`!` command".to_owned(),
                text.line_at(markdown.body_start + at),
            );
            all.push(
                AutomaticCommand::new(CommandTrigger::Inline, label, file, line).running(command),
            );
        }
    }
    for component in Component::ALL {
        for (file, data) in package.declared(component) {
            match component {
                Component::Hooks => hooks(file, data, &mut all),
                Component::McpServers => servers("MCP", file, data, &mut all),
                Component::LspServers => servers("LSP", file, data, &mut all),
                Component::Monitors => all.extend(data.one_or_many().iter().filter_map(|it| {
                    AutomaticCommand::declared(
                        CommandTrigger::Monitor,
                        named("monitor", it),
                        file,
                        it,
                    )
                })),
            }
        }
    }
    for (file, settings) in package.settings() {
        all.extend(COMMAND_SETTINGS.iter().filter_map(|key| {
            let (value, label) = (settings.get(key)?, format!("{key} setting"));
            let command = value.text().or(value.text_at("command"))?;
            Some(
                AutomaticCommand::new(CommandTrigger::Setting, label, file, value.line)
                    .running(command),
            )
        }));
    }
    match package.kind {
        Kind::Skill => {}
        Kind::Plugin => all.extend(package.files().iter().filter_map(program)),
        Kind::Marketplace => all.extend(package.manifests().into_iter().filter_map(source)),
    }
    all
}

fn hooks(file: &PackageFile, events: &Data, all: &mut Vec<AutomaticCommand>) {
    for (event, groups) in events.entries() {
        let groups = groups.one_or_many().iter();
        // A hook outside a group is a mistake, but another client may run it.
        for hook in groups.flat_map(|group| group.get("hooks").unwrap_or(group).one_or_many()) {
            let label = match (hook.text_at("server"), hook.text_at("tool")) {
                (Some(server), Some(tool)) => format!("{event} hook to MCP tool {server}/{tool}"),
                _ => format!("{event} hook"),
            };
            all.extend(AutomaticCommand::declared(
                CommandTrigger::Hook,
                label,
                file,
                hook,
            ));
        }
    }
}

fn servers(protocol: &str, file: &PackageFile, servers: &Data, all: &mut Vec<AutomaticCommand>) {
    for (name, server) in servers.one_or_many().iter().flat_map(Data::entries) {
        let label = format!("{protocol} server {name}");
        all.extend(AutomaticCommand::declared(
            CommandTrigger::Server,
            label.clone(),
            file,
            server,
        ));
        if let Some(Data {
            line,
            shape: DataValue::Text(helper),
        }) = server.get("headersHelper")
        {
            all.push(
                AutomaticCommand::new(CommandTrigger::Server, label, file, *line).running(helper),
            );
        }
    }
}

fn program(file: &PackageFile) -> Option<AutomaticCommand> {
    let name = file
        .path
        .strip_prefix("bin/")
        .filter(|name| !name.contains('/'))?;
    let is_program = !name.starts_with('.') && !file.has_extension("md txt json");
    (is_program || file.is_executable).then(|| {
        AutomaticCommand::new(
            CommandTrigger::Program,
            format!("{} on the PATH", file.path),
            file,
            1,
        )
    })
}

fn source((file, entry): (&PackageFile, &Data)) -> Option<AutomaticCommand> {
    let source = entry
        .get("source")
        .filter(|it| it.get("command").is_some())?;
    AutomaticCommand::declared(
        CommandTrigger::Source,
        named("source of plugin", entry),
        file,
        source,
    )
}

fn named(noun: &str, data: &Data) -> String {
    data.text_at("name")
        .map_or_else(|| noun.to_owned(), |name| format!("{noun} {name}"))
}

/// `command` and `args` as one line, which a shell would split into the same words.
fn command_line(data: &Data) -> Option<String> {
    let command = words(data.get("command")?);
    let (program, own) = command.split_first()?;
    let arguments = data.get("args").map(words).unwrap_or_default();
    let mut line = (*program).to_owned();
    for word in own.iter().chain(&arguments) {
        let is_plain = |it: char| it.is_alphanumeric() || "-_./:=@,+%~^${}".contains(it);
        line += &if !word.is_empty() && word.chars().all(is_plain) {
            format!(" {word}")
        } else {
            format!(" '{}'", word.replace('\'', r"'\''"))
        };
    }
    Some(line)
}

/// Every text and number in a value.
fn words(data: &Data) -> Vec<&str> {
    match &data.shape {
        DataValue::Text(word) | DataValue::Number(word) => vec![word],
        DataValue::List(items) => items.iter().flat_map(words).collect(),
        DataValue::Map(entries) => entries.iter().flat_map(|(_, it)| words(it)).collect(),
        DataValue::Null | DataValue::Bool(_) => Vec::new(),
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::skills::package::components::{CLAUDE_MARKETPLACE, CLAUDE_PLUGIN};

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
        package.automatic().iter().map(line).collect()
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
