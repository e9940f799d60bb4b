//! Works out what an expression of Python or JavaScript comes to, in the terms of [`value`].

use std::collections::{BTreeMap, HashMap};
use std::mem::take;

use crate::code::syntax::{Call, Node, Role, Slot};
use crate::code::text::WordList;
use crate::skills::safety::destructive::argv::Argv;
use crate::skills::safety::destructive::path_scope::{PathScope, is_absolute};
use crate::skills::safety::destructive::programs::output_of;
use crate::skills::safety::destructive::value::{
    self, ANSWER, LIST_SEPARATOR, MAYBE_EMPTY, PORT_HOLDERS, PROCESSES, TEMPORARY, UNKNOWN,
};
use crate::skills::text::starts_with_any;

/// How deep an expression is followed.
const MAX_DEPTH: usize = 12;
/// How many items of a list, or holes of a string, are read.
const MAX_PARTS: usize = 64;
const MAX_PATH_PARTS: usize = 16;
/// How much of an argument `format` puts in each hole.
const MAX_FORMATTED_CHARS: usize = 64;
/// A longer text is an expression, and not a name.
const MAX_NAME_BYTES: usize = 63;

/// Calls that start a command.
const RUNNERS: WordList = WordList(
    "subprocess.* sp.run sp.call os.system os.popen .system .Popen .check_call .check_output .run \
     .call create_subprocess_* execSync execFile* spawn spawnSync execa* .exec .execAsync \
     child_process.exec cp.exec shell.exec require.exec .run_command .run_cmd .sh",
);
/// Calls that download.
const FETCHERS: WordList =
    WordList("urlopen requests.get httpx.get session.get .fetch axios.get https.get http.get");
/// Calls that ask a person.
const PROMPTS: WordList = WordList(".input .raw_input question .prompt Confirm.ask");
const ENVIRONMENT_GETTERS: WordList = WordList("getenv environ.get");
const PATH_JOINERS: WordList = WordList("path.join path.resolve .join .resolve Path");
const GLOB_FUNCTIONS: WordList = WordList("glob.glob .glob");
/// Calls whose result stands for their first argument.
const TRANSPARENT_CALLS: WordList = WordList(
    "str int Number String parseInt expanduser abspath realpath normpath fspath list sorted set \
     quote .await .text .compile Request shlex.split dedent Process",
);
/// Members that stand for what they belong to.
const TRANSPARENT_MEMBERS: WordList = WordList(
    "expanduser resolve absolute as_posix toString strip trim lower toLowerCase split splitlines \
     read decode stdout text content data body pid filter map",
);

/// What is known of a program's names at one point of its text.
#[derive(Default)]
pub struct KnownValues<'t> {
    /// The value that each name was last given.
    names: HashMap<&'t str, String>,
    /// The parameters of each function.
    functions: BTreeMap<&'t str, Vec<&'t str>>,
    /// The calls that may be of the program's own functions.
    calls: Vec<Call<'t>>,
    /// The wide paths that some call passes, by function and parameter.
    passed: HashMap<(&'t str, &'t str), String>,
}

impl<'t> KnownValues<'t> {
    /// Takes note of a node if it gives a name a value, or defines or calls a function.
    pub fn learn_from(&mut self, node: Node<'t>) {
        match node.role() {
            Role::Assignment | Role::Binding => {
                if let Some(target) = node.get(Slot::Target)
                    && let Some(value) = node.get(Slot::Value)
                {
                    self.assign(target, value);
                }
            }
            // `with value as name` has just two children.
            Role::Wrapper => {
                if let [value, name] = node.children().take(3).collect::<Vec<_>>()[..] {
                    self.assign(name, value);
                }
            }
            Role::Function => self.enter_function(node),
            Role::Call if node.name_among(WordList("then")).is_some() => self.enter_callback(node),
            Role::Call
                if node
                    .get(Slot::Callee)
                    .is_some_and(|callee| callee.is(Role::Name)) =>
            {
                if let Some(call) = node.as_call() {
                    self.calls.push(call);
                }
            }
            _ => {}
        }
    }

    fn assign(&mut self, name: Node<'t>, value: Node<'t>) {
        self.names.insert(name.text(), self.evaluate(value));
    }

    /// Gives each parameter of a function the wide path that a call passes for it, or else no
    /// value.
    fn enter_function(&mut self, function: Node<'t>) {
        let Some(name) = function.get(Slot::Name).map(Node::text) else {
            return;
        };
        let mut parameters = Vec::new();
        if let Some(list) = function
            .children()
            .find(|child| child.text().starts_with('('))
        {
            parameters.extend(list.children().filter_map(first_name).map(Node::text));
        }
        for &parameter in &parameters {
            let value = self
                .passed
                .get(&(name, parameter))
                .map_or(UNKNOWN, String::as_str);
            self.names.insert(parameter, value.to_owned());
        }
        self.functions.insert(name, parameters);
    }

    /// A promise hands its value to the first parameter of the callback of `then`.
    fn enter_callback(&mut self, node: Node<'t>) {
        if let Some(call) = node.as_call()
            && let Some(promise) = call.receiver()
            && let Some(callback) = call
                .arguments()
                .into_iter()
                .find(|argument| argument.is(Role::Lambda))
            && let Some(parameter) = first_name(callback)
        {
            self.assign(parameter, promise);
        }
    }

    /// Notes the wide paths that the calls met so far pass to the program's own functions.
    pub fn bind_parameters(&mut self) {
        for call in take(&mut self.calls) {
            let Some(parameters) = self.functions.get(call.name()) else {
                continue;
            };
            for (parameter, argument) in parameters.iter().zip(call.arguments()) {
                let value = self.evaluate(argument);
                if PathScope::from_path(&value) == PathScope::Machine {
                    self.passed.insert((call.name(), parameter), value);
                }
            }
        }
    }

    /// The value of an expression.
    pub fn evaluate(&self, node: Node<'t>) -> String {
        self.value_of(node, 0)
    }

    /// The words of the command that a call starts, if it starts one.
    pub fn command_started_by(&self, call: &Call<'t>) -> Option<Vec<String>> {
        self.command_of(call, 0)
    }

    fn command_of(&self, call: &Call<'t>, depth: usize) -> Option<Vec<String>> {
        // The `exec` of a regular expression has no name before it.
        let is_on_literal = call.path.len() == 1 && call.receiver().is_some();
        let is_runner = RUNNERS.has_path(&call.path) || call.node.text().starts_with("$`");
        if is_on_literal || !is_runner {
            return None;
        }
        let arguments = arguments_of(call);
        let mut command = self.value_of(*arguments.first()?, depth + 1);
        // As in `spawn(program, [arguments])`.
        if let Some(&list) = arguments.get(1)
            && list.text().starts_with('[')
        {
            command.push_str(LIST_SEPARATOR);
            command.push_str(&self.value_of(list, depth + 1));
        }
        if command.contains(LIST_SEPARATOR) {
            Some(command.split(LIST_SEPARATOR).map(str::to_owned).collect())
        } else {
            // One string is a line for the shell.
            Some(vec!["eval".to_owned(), command])
        }
    }

    fn value_of(&self, node: Node<'t>, depth: usize) -> String {
        if depth > MAX_DEPTH {
            return UNKNOWN.to_owned();
        }
        let node = node.unwrapped();
        let known = match node.role() {
            Role::String => Some(self.string_value(node, depth)),
            Role::Literal => Some(node.text().to_owned()),
            Role::Joined => Some(self.join_children(node, "", depth)),
            Role::Collection | Role::List if !node.text().starts_with('{') => {
                Some(self.join_children(node, LIST_SEPARATOR, depth))
            }
            Role::Pair => node
                .get(Slot::Value)
                .map(|value| self.value_of(value, depth + 1)),
            Role::Operation => self.operation_value(node, depth),
            Role::Name | Role::Member | Role::Index => self.name_value(node, depth),
            Role::Call => node
                .as_call()
                .and_then(|call| self.call_value(&call, depth)),
            // As a process id, it stands for all processes.
            _ if node.text() == "-1" => Some("-1".to_owned()),
            _ => None,
        };
        match known {
            Some(value) => value::bounded(value),
            None => UNKNOWN.to_owned(),
        }
    }

    fn join_children(&self, node: Node<'t>, separator: &str, depth: usize) -> String {
        let children = node.children().take(MAX_PARTS);
        let values: Vec<String> = children
            .map(|child| self.value_of(child, depth + 1))
            .collect();
        values.join(separator)
    }

    fn operation_value(&self, node: Node<'t>, depth: usize) -> Option<String> {
        Some(match node.operator() {
            "+" if node.text().starts_with('[') => self.join_children(node, LIST_SEPARATOR, depth),
            "+" => self.join_children(node, "", depth),
            "/" => self.join_children(node, "/", depth),
            "%" => self
                .value_of(node.children().next()?, depth + 1)
                .replace("%s", UNKNOWN),
            "or" | "||" | "??" => as_fallback(self.value_of(node.children().last()?, depth + 1)),
            _ => return None,
        })
    }

    /// The content of a string, with the values of its holes filled in.
    fn string_value(&self, node: Node<'t>, depth: usize) -> String {
        let source = node.text();
        let start = node.bytes().start;
        let mut literal = String::new();
        let mut from = 0;
        for hole in node
            .children()
            .filter(|child| child.is(Role::Wrapper))
            .take(MAX_PARTS)
        {
            literal.push_str(
                source
                    .get(from..hole.bytes().start - start)
                    .unwrap_or_default(),
            );
            literal.push_str(&self.value_of(hole, depth + 1));
            from = hole.bytes().end - start;
        }
        literal.push_str(source.get(from..).unwrap_or_default());
        string_content(&literal)
    }

    /// The value of a name, a member or an index.
    fn name_value(&self, node: Node<'t>, depth: usize) -> Option<String> {
        if let Some(value) = self.names.get(node.text()) {
            return Some(value.clone());
        }
        let name = node.get(Slot::Name).unwrap_or(node).text();
        let is_plain_name = name.len() <= MAX_NAME_BYTES && !node.is(Role::Index);
        if is_plain_name && (value::names_consent(name) || name == "yes") {
            return Some(ANSWER.to_owned());
        }
        let owner = node.get(Slot::Receiver)?;
        if owner.text().ends_with("environ") || owner.text() == "process.env" {
            let variable = if node.is(Role::Index) {
                self.value_of(node.children().last()?, depth + 1)
            } else {
                name.to_owned()
            };
            return value::of_environment(&variable).map(str::to_owned);
        }
        member_value(self.value_of(owner, depth + 1), name)
    }

    fn call_value(&self, call: &Call<'t>, depth: usize) -> Option<String> {
        if let Some(words) = self.command_of(call, depth) {
            return command_output(&words);
        }
        if let Some(value) = fixed_result(call) {
            return Some(value.to_owned());
        }
        let is_among = |names: WordList| names.has_path(&call.path);
        let arguments = arguments_of(call);
        let argument = |index: usize| Some(self.value_of(*arguments.get(index)?, depth + 1));
        let receiver = || Some(self.value_of(call.receiver()?, depth + 1));
        match call.name() {
            _ if is_among(FETCHERS) => Some(value::fetched_from(&argument(0)?)),
            _ if is_among(ENVIRONMENT_GETTERS) => match value::of_environment(&argument(0)?) {
                Some(value) => Some(value.to_owned()),
                None => argument(1).map(as_fallback),
            },
            _ if is_among(PATH_JOINERS) => {
                (0..MAX_PATH_PARTS).map_while(argument).reduce(join_paths)
            }
            "glob" if is_among(GLOB_FUNCTIONS) => argument(0),
            "joinpath" | "glob" | "rglob" => Some(format!("{}/{}", receiver()?, argument(0)?)),
            "iterdir" => Some(receiver()? + "/*"),
            "format" => {
                let template = receiver()?;
                let filling: String = argument(0)?.chars().take(MAX_FORMATTED_CHARS).collect();
                Some(template.replace("{}", &filling))
            }
            _ if is_among(TRANSPARENT_CALLS) && !arguments.is_empty() => argument(0),
            "split" => Some(receiver()?.replace(' ', LIST_SEPARATOR)),
            name => member_value(receiver()?, name),
        }
    }
}

fn first_name(node: Node<'_>) -> Option<Node<'_>> {
    node.descendants().find(|part| part.is(Role::Name))
}

/// The arguments of a call. A tagged template is its call's one argument.
fn arguments_of<'t>(call: &Call<'t>) -> Vec<Node<'t>> {
    match call.node.get(Slot::Arguments) {
        Some(template) if template.is(Role::String) => vec![template],
        _ => call.arguments(),
    }
}

/// The result of a call that does not depend on its arguments.
fn fixed_result(call: &Call) -> Option<&'static str> {
    Some(match call.name() {
        "home" | "homedir" => "~",
        "cwd" | "getcwd" => ".",
        "gettempdir" | "tmpdir" => "/tmp",
        "mkdtemp" | "mkdtempSync" | "TemporaryDirectory" => TEMPORARY,
        "listdir" | "readdirSync" => "*",
        "process_iter" | "pids" => PROCESSES,
        "net_connections" => PORT_HOLDERS,
        name if PROMPTS.has_path(&call.path) || value::names_consent(name) => ANSWER,
        _ => return None,
    })
}

/// What a command prints, going by its first program alone.
fn command_output(words: &[String]) -> Option<String> {
    let line = words.join(" ");
    let words: Vec<String> = line
        .trim_start_matches("eval ")
        .split_whitespace()
        .map(str::to_owned)
        .collect();
    let argv = Argv::parse(&words, None)?;
    Some(output_of(&argv, None).replace(MAYBE_EMPTY, UNKNOWN))
}

/// The value of a member or a method, given that of its owner.
fn member_value(owner: String, member: &str) -> Option<String> {
    if TRANSPARENT_MEMBERS.has(member) || value::is_tracked(&owner) {
        Some(owner)
    } else {
        None
    }
}

/// The value of an expression that has a fallback. The worst case is taken, in which that is used.
fn as_fallback(fallback: String) -> String {
    if fallback.is_empty() {
        MAYBE_EMPTY.to_owned()
    } else {
        fallback
    }
}

/// An absolute part replaces all that came before it.
fn join_paths(path: String, part: String) -> String {
    if part.starts_with('~') || (is_absolute(&part) && part.len() > 1) {
        part
    } else {
        format!("{path}/{part}")
    }
}

/// A string literal without its prefix and its quotes, and with its commonest escapes undone.
fn string_content(literal: &str) -> String {
    let quoted = literal.trim_start_matches(char::is_alphabetic);
    let is_triple_quoted = quoted.len() >= 6 && starts_with_any(quoted, &["\"\"\"", "'''"]);
    let quote_width = if is_triple_quoted { 3 } else { 1 };
    let content = quoted.get(quote_width..quoted.len().saturating_sub(quote_width));
    content
        .unwrap_or_default()
        .replace("\\\\", "\\")
        .replace("\\\"", "\"")
        .replace("\\n", "\n")
}
