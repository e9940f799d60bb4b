//! One thing that a client runs by itself.

use crate::code::data::{Data, DataValue};
use crate::skills::package::file::PackageFile;

/// A declaration with none of these keys runs nothing.
const ACTION_KEYS: [&str; 5] = ["command", "prompt", "url", "tool", "input"];

/// A command, a prompt or a connection that a package sets going without the user's asking.
#[derive(Debug, Clone, PartialEq)]
pub struct AutomaticCommand {
    pub trigger: CommandTrigger,
    /// Its name in a report: `SessionStart hook`, `MCP server github`, `` `!` command ``.
    pub label: String,
    /// The file that declares it.
    pub path: String,
    pub line: u32,
    /// The shell command line, with its file's escapes undone.
    pub command: Option<String>,
    /// What a hook tells the model, or passes to an MCP tool.
    pub prompt: Option<String>,
    /// Where a hook or a server connects.
    pub url: Option<String>,
}

/// What sets an automatic command going.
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
    /// One that has no command, prompt or URL yet.
    pub(super) fn new(
        trigger: CommandTrigger,
        label: String,
        file: &PackageFile,
        line: u32,
    ) -> Self {
        Self {
            trigger,
            label,
            path: file.path.clone(),
            line,
            command: None,
            prompt: None,
            url: None,
        }
    }

    /// Reads the declaration of a hook, a server or the like. Gives `None` if it has nothing to
    /// run.
    pub(super) fn from_declaration(
        trigger: CommandTrigger,
        label: String,
        file: &PackageFile,
        data: &Data,
    ) -> Option<Self> {
        let line = ACTION_KEYS.iter().find_map(|key| data.get(key))?.line;
        let prompt = data.get("prompt").or(data.get("input"));
        Some(Self {
            command: command_line(data),
            prompt: prompt.map(|value| scalars(value).join("\n")),
            url: data.text_at("url").map(str::to_owned),
            ..Self::new(trigger, label, file, line)
        })
    }

    /// Sets the command line.
    pub(super) fn running(mut self, command: &str) -> Self {
        self.command = Some(command.to_owned());
        self
    }

    /// Those of the command, the URL and the prompt that it has.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        [&self.command, &self.url, &self.prompt]
            .into_iter()
            .filter_map(Option::as_deref)
    }
}

/// Joins `command` and `args` into one line, which a shell would split into the same words.
fn command_line(data: &Data) -> Option<String> {
    let command = scalars(data.get("command")?);
    let (program, first_arguments) = command.split_first()?;
    let arguments = data.get("args").map(scalars).unwrap_or_default();
    let needs_no_quotes =
        |letter: char| letter.is_alphanumeric() || "-_./:=@,+%~^${}".contains(letter);
    let mut line = (*program).to_owned();
    for word in first_arguments.iter().chain(&arguments) {
        line.push(' ');
        if !word.is_empty() && word.chars().all(needs_no_quotes) {
            line.push_str(word);
        } else {
            line.push_str(&format!("'{}'", word.replace('\'', r"'\''")));
        }
    }
    Some(line)
}

/// Every text and number in a value, however deep.
fn scalars(data: &Data) -> Vec<&str> {
    match &data.shape {
        DataValue::Text(word) | DataValue::Number(word) => vec![word],
        DataValue::List(items) => items.iter().flat_map(scalars).collect(),
        DataValue::Map(entries) => entries
            .iter()
            .flat_map(|(_, value)| scalars(value))
            .collect(),
        DataValue::Null | DataValue::Bool(_) => Vec::new(),
    }
}
