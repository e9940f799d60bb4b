//! What an expression of Python or JavaScript comes to.

use std::collections::{BTreeMap, HashMap};

use crate::code::syntax::{Call, Node, Role, Slot};
use crate::code::text::WordList;
use crate::skills::safety::destructive::argv::Argv;
use crate::skills::safety::destructive::programs::output_of;
use crate::skills::safety::destructive::reach::{Reach, is_absolute};
use crate::skills::safety::destructive::value::{
    self, ANSWER, FETCHED, MAYBE_EMPTY, NEXT, PORT_HOLDERS, PROCESSES, TEMPORARY, UNKNOWN,
};

const MAX_DEPTH: usize = 12;
const RUNNERS: WordList = WordList(
    "subprocess.* sp.run sp.call os.system os.popen .system .Popen .check_call .check_output .run .call \
     create_subprocess_* execSync execFile* spawn spawnSync execa* .exec .execAsync child_process.exec \
     cp.exec shell.exec require.exec .run_command .run_cmd .sh",
);
const FETCHERS: WordList =
    WordList("urlopen requests.get httpx.get session.get .fetch axios.get https.get http.get");
/// Calls whose result stands for their first argument.
const KEEPERS: WordList = WordList(
    "str int Number String parseInt expanduser abspath realpath normpath fspath list sorted set quote \
     .await .text .compile Request shlex.split dedent Process",
);
/// Members that stand for what they belong to.
const PARTS: WordList = WordList(
    "expanduser resolve absolute as_posix toString strip trim lower toLowerCase split splitlines read decode \
     stdout text content data body pid filter map",
);

/// The value that each name was last given.
#[derive(Default)]
pub struct Values<'t> {
    names: HashMap<&'t str, String>,
    /// Each function's parameters.
    functions: BTreeMap<&'t str, Vec<&'t str>>,
    calls: Vec<Call<'t>>,
    /// The broad paths that some call passes, by function and parameter.
    passed: HashMap<(&'t str, &'t str), String>,
}

impl<'t> Values<'t> {
    pub fn note(&mut self, node: Node<'t>) {
        match node.role() {
            Role::Assignment | Role::Binding => {
                if let (Some(target), Some(value)) = (node.get(Slot::Target), node.get(Slot::Value))
                {
                    let value = self.of(value);
                    self.names.insert(target.text(), value);
                }
            }
            // `with … as name`
            Role::Wrapper
                if let [value, name] = node.children().take(3).collect::<Vec<_>>()[..] =>
            {
                let value = self.of(value);
                self.names.insert(name.text(), value);
            }
            Role::Function => {
                let Some(name) = node.get(Slot::Name).map(Node::text) else {
                    return;
                };
                let list = node.children().find(|it| it.text().starts_with('('));
                let named = |it: Node<'t>| {
                    it.descendants()
                        .find(|it| it.is(Role::Name))
                        .map(Node::text)
                };
                let parameters: Vec<&str> = list
                    .into_iter()
                    .flat_map(Node::children)
                    .filter_map(named)
                    .collect();
                for &parameter in &parameters {
                    let passed = self.passed.get(&(name, parameter)).cloned();
                    self.names
                        .insert(parameter, passed.unwrap_or_else(|| UNKNOWN.to_owned()));
                }
                self.functions.insert(name, parameters);
            }
            // A promise hands its value to the first parameter of its callback.
            Role::Call if node.name_among(WordList("then")).is_some() => {
                let Some(call) = node.as_call() else { return };
                let callback = call.arguments().into_iter().find(|it| it.is(Role::Lambda));
                let parameter =
                    callback.and_then(|it| it.descendants().find(|it| it.is(Role::Name)));
                if let (Some(parameter), Some(promise)) = (parameter, call.receiver()) {
                    self.names.insert(parameter.text(), self.of(promise));
                }
            }
            Role::Call if node.get(Slot::Callee).is_some_and(|it| it.is(Role::Name)) => {
                self.calls.extend(node.as_call())
            }
            _ => {}
        }
    }

    /// Gives the parameters of the functions met so far the broad paths that their calls pass.
    pub fn bind_parameters(&mut self) {
        for call in std::mem::take(&mut self.calls) {
            let Some(parameters) = self.functions.get(call.name()) else {
                continue;
            };
            for (parameter, argument) in parameters.iter().zip(call.arguments()) {
                let value = self.of(argument);
                if Reach::of(&value) == Reach::Machine {
                    self.passed.insert((call.name(), parameter), value);
                }
            }
        }
    }

    pub fn of(&self, node: Node<'t>) -> String {
        self.at(node, 0)
    }

    /// The words of the command that a call starts.
    pub fn command_of(&self, call: &Call<'t>) -> Option<Vec<String>> {
        self.command_at(call, 0)
    }

    fn command_at(&self, call: &Call<'t>, depth: usize) -> Option<Vec<String>> {
        // The `exec` of a regular expression has no name before it.
        let is_on_literal = call.path.len() == 1 && call.receiver().is_some();
        if is_on_literal || !RUNNERS.has_path(&call.path) && !call.node.text().starts_with("$`") {
            return None;
        }
        let arguments = arguments_of(call);
        let mut command = self.at(*arguments.first()?, depth + 1);
        if let Some(list) = arguments.get(1).filter(|it| it.text().starts_with('[')) {
            command = [command, self.at(*list, depth + 1)].join(NEXT);
        }
        let words = if command.contains(NEXT) {
            command.split(NEXT).collect()
        } else {
            vec!["eval", &command]
        };
        Some(words.into_iter().map(str::to_owned).collect())
    }

    fn at(&self, node: Node<'t>, depth: usize) -> String {
        let node = node.unwrapped();
        let inner = |it: Node<'t>| self.at(it, depth + 1);
        let all = |glue| {
            node.children()
                .take(64)
                .map(inner)
                .collect::<Vec<_>>()
                .join(glue)
        };
        let known = match node.role() {
            _ if depth > MAX_DEPTH => None,
            Role::String => Some(self.string(node, depth)),
            Role::Literal => Some(node.text().to_owned()),
            Role::Joined => Some(all("")),
            Role::Collection | Role::List if !node.text().starts_with('{') => Some(all(NEXT)),
            Role::Pair => node.get(Slot::Value).map(inner),
            Role::Operation => match node.operator() {
                "+" if node.text().starts_with('[') => Some(all(NEXT)),
                "+" => Some(all("")),
                "/" => Some(all("/")),
                "%" => node
                    .children()
                    .next()
                    .map(|it| inner(it).replace("%s", UNKNOWN)),
                "or" | "||" | "??" => node.children().last().map(inner).map(or_maybe_empty),
                _ => None,
            },
            Role::Name | Role::Member | Role::Index => self.named(node, depth),
            Role::Call => node.as_call().and_then(|call| self.result(&call, depth)),
            _ => (node.text() == "-1").then(|| "-1".to_owned()),
        };
        known.map_or_else(|| UNKNOWN.to_owned(), value::bounded)
    }

    fn string(&self, node: Node<'t>, depth: usize) -> String {
        let (source, start) = (node.text(), node.bytes().start);
        let (mut text, mut at) = (String::new(), 0);
        for hole in node.children().filter(|it| it.is(Role::Wrapper)).take(64) {
            text += source
                .get(at..hole.bytes().start - start)
                .unwrap_or_default();
            text += &self.at(hole, depth + 1);
            at = hole.bytes().end - start;
        }
        text += source.get(at..).unwrap_or_default();
        let quoted = text.trim_start_matches(char::is_alphabetic);
        let width =
            if quoted.len() >= 6 && (quoted.starts_with("\"\"\"") || quoted.starts_with("'''")) {
                3
            } else {
                1
            };
        let bare = quoted
            .get(width..quoted.len().saturating_sub(width))
            .unwrap_or_default();
        bare.replace("\\\\", "\\")
            .replace("\\\"", "\"")
            .replace("\\n", "\n")
    }

    fn named(&self, node: Node<'t>, depth: usize) -> Option<String> {
        if let Some(value) = self.names.get(node.text()) {
            return Some(value.clone());
        }
        let name = node.get(Slot::Name).unwrap_or(node).text();
        if name.len() < 64 && !node.is(Role::Index) && (value::names_consent(name) || name == "yes")
        {
            return Some(ANSWER.to_owned());
        }
        let owner = node.get(Slot::Receiver)?;
        if owner.text().ends_with("environ") || owner.text() == "process.env" {
            let key = if node.is(Role::Index) {
                self.at(node.children().last()?, depth + 1)
            } else {
                name.to_owned()
            };
            return value::of_environment(&key).map(str::to_owned);
        }
        Some(self.at(owner, depth + 1)).filter(|it| PARTS.has(name) || is_traced(it))
    }

    fn result(&self, call: &Call<'t>, depth: usize) -> Option<String> {
        let is = |names: WordList| names.has_path(&call.path);
        let arguments = arguments_of(call);
        let argument = |at: usize| arguments.get(at).map(|it| self.at(*it, depth + 1));
        let receiver = || call.receiver().map(|it| self.at(it, depth + 1));
        if let Some(words) = self.command_at(call, depth) {
            let line = words.join(" ");
            let words: Vec<String> = line
                .trim_start_matches("eval ")
                .split_whitespace()
                .map(str::to_owned)
                .collect();
            return Some(output_of(&Argv::of(&words, None)?, None).replace(MAYBE_EMPTY, UNKNOWN));
        }
        let known = match call.name() {
            "home" | "homedir" => "~",
            "cwd" | "getcwd" => ".",
            "gettempdir" | "tmpdir" => "/tmp",
            "mkdtemp" | "mkdtempSync" | "TemporaryDirectory" => TEMPORARY,
            "process_iter" | "pids" => PROCESSES,
            "net_connections" => PORT_HOLDERS,
            name if is(WordList(".input .raw_input question .prompt Confirm.ask"))
                || value::names_consent(name) =>
            {
                ANSWER
            }
            _ if is(FETCHERS) => return Some(format!("{FETCHED}{}", argument(0)?)),
            _ if is(WordList("getenv environ.get")) => {
                let known = value::of_environment(&argument(0)?).map(str::to_owned);
                return known.or_else(|| argument(1).map(or_maybe_empty));
            }
            _ if is(WordList("path.join path.resolve .join .resolve Path")) => {
                let parts = (0..arguments.len().min(16)).filter_map(argument);
                let join = |path, part: String| {
                    if part.starts_with('~') || is_absolute(&part) && part.len() > 1 {
                        part
                    } else {
                        format!("{path}/{part}")
                    }
                };
                return parts.reduce(join);
            }
            "joinpath" => return Some(format!("{}/{}", receiver()?, argument(0)?)),
            "iterdir" => return Some(receiver()? + "/*"),
            "listdir" | "readdirSync" => "*",
            "glob" if is(WordList("glob.glob .glob")) => return argument(0),
            "glob" | "rglob" => return Some(format!("{}/{}", receiver()?, argument(0)?)),
            "format" => {
                return Some(
                    receiver()?.replace("{}", &argument(0)?.chars().take(64).collect::<String>()),
                );
            }
            _ if is(KEEPERS) && !arguments.is_empty() => return argument(0),
            "split" => return Some(receiver()?.replace(' ', NEXT)),
            name => return receiver().filter(|it| PARTS.has(name) || is_traced(it)),
        };
        Some(known.to_owned())
    }
}

/// A tagged template is its call's one argument.
fn arguments_of<'t>(call: &Call<'t>) -> Vec<Node<'t>> {
    let template = call
        .node
        .get(Slot::Arguments)
        .filter(|it| it.is(Role::String));
    template.map_or_else(|| call.arguments(), |it| vec![it])
}

fn or_maybe_empty(fallback: String) -> String {
    if fallback.is_empty() {
        MAYBE_EMPTY.to_owned()
    } else {
        fallback
    }
}

/// Whether whatever is taken from this value has the same origin.
fn is_traced(value: &str) -> bool {
    [FETCHED, PORT_HOLDERS, PROCESSES, ANSWER]
        .iter()
        .any(|mark| value.starts_with(mark))
}
