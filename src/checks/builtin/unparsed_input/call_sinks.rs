//! Tells whether a call does harm with the outside data that it is given.

use std::iter;

use super::evaluate::taint_of;
use super::facts::TaintFacts;
use super::message::Sink;
use super::taint::{DataForm, DataOrigin, JoinedText, Taint, key, searched_text};
use crate::code::syntax::{Boundary, Call, Node, Role, Slot};
use crate::code::text::{WordList, ascii_words};

const SHELLS: WordList = WordList("sh bash dash zsh cmd powershell pwsh");
/// The options after which a shell is given a command line.
const SHELL_FLAGS: WordList = WordList("-c -lc -ec /c -Command");
/// The names of arguments that are a context or a connection, and not what a call works on.
const HANDLES: WordList = WordList("ctx w r req");
/// Words in the name of any call that takes a query.
const QUERY_WORDS: WordList = WordList("query sql");
/// The names of a store's methods that run SQL.
const SQL_VERBS: WordList = WordList("query* exec*");
/// Methods that write a record, on a store or a model.
const STORING: WordList = WordList("insert* create create! save update update! upsert put");
/// Methods that write a record, on any receiver.
const ALWAYS_STORING: WordList = WordList(
    "insertOne insertMany insert_one insert_many updateOne update_one replaceOne bulkCreate \
     findByIdAndUpdate findOneAndUpdate objects.create",
);
/// Calls that do no harm with a NaN.
const NAN_SAFE: WordList = WordList("is* Number String log");

/// How many words of a shell command may be its subject.
const MAX_COMMAND_WORDS: usize = 16;
/// How many arguments may be the record that is stored.
const MAX_STORED_ARGUMENTS: usize = 4;
/// How many arguments are searched for a NaN.
const MAX_NAN_ARGUMENTS: usize = 8;
/// How many nodes of one argument are searched for a NaN.
const MAX_NAN_NODES: usize = 32;
/// How many calls of a chain such as `Command::new(..).arg(..)` are read.
const MAX_CHAINED_CALLS: usize = 8;
/// How many words of a program's argument list are read.
const MAX_PROGRAM_WORDS: usize = 32;

/// The first kind of harm that `call` does, and the data that it does it with.
pub(super) fn harm_done_by<'t>(
    call: &Call<'t>,
    facts: &TaintFacts<'t>,
) -> Option<(Sink, Taint<'t>)> {
    let site = SinkCall {
        call,
        arguments: call.arguments(),
        facts,
    };
    if let Some(taint) = site.run_as_command() {
        Some((Sink::Command, taint))
    } else if let Some(taint) = site.spliced_into_query() {
        Some((Sink::Query, taint))
    } else if let Some(taint) = site.used_as_path() {
        Some((Sink::Path, taint))
    } else if let Some(taint) = site.stored_whole() {
        Some((Sink::Store, taint))
    } else {
        site.untested_nan().map(|taint| (Sink::NaN, taint))
    }
}

/// A call that may be a sink. Each method returns the outside data that it misuses in one way.
struct SinkCall<'a, 't> {
    call: &'a Call<'t>,
    arguments: Vec<Node<'t>>,
    facts: &'a TaintFacts<'t>,
}

impl<'t> SinkCall<'_, 't> {
    fn run_as_command(&self) -> Option<Taint<'t>> {
        let flow = &self.call.node.spec().flow;
        let is_shell = self.is_among(flow.shells);
        let is_spawner = self.is_among(flow.spawners);
        if is_shell && let Some(line) = self.subject() {
            // A call that is both runs no shell when it is given a list of arguments.
            let has_argument_list = is_spawner && self.arguments.len() > 1;
            if !has_argument_list || line.joined_to.is_some() {
                return Some(line);
            }
        }
        if is_shell || is_spawner {
            return self.run_by_program();
        }
        None
    }

    /// The data that an argument list hands to a shell, or the program that a request chooses.
    fn run_by_program(&self) -> Option<Taint<'t>> {
        let words = program_words(self.call);
        let text_of = |&word: &Node<'t>| self.own_text(word);
        if let Some(flag) = words.iter().position(|&word| is_shell_flag(word)) {
            let runs_shell = names_shell(self.call.name())
                || words[..flag].iter().any(|&word| names_shell(key(word)));
            if runs_shell {
                // The command line is in the flag's own string, or is the next word.
                return words[flag..].iter().take(2).find_map(text_of);
            }
        }
        let call_text: String = searched_text(self.call.node).split_whitespace().collect();
        if call_text.contains("shell=True") {
            // Python gives the shell only the first word.
            text_of(words.first()?)
        } else if call_text.contains("shell:true") {
            // Node gives it all of them, but not the options.
            let options = self.arguments.iter().find(|it| it.text().starts_with('{'));
            let is_option =
                |word: Node| options.is_some_and(|it| it.bytes().contains(&word.bytes().start));
            let is_environment = |word: Node| word.is(Role::Member) && key(word).ends_with("env");
            words
                .iter()
                .filter(|&&word| !is_option(word) && !is_environment(word))
                .find_map(text_of)
        } else {
            text_of(words.first()?).filter(Taint::is_raw_request)
        }
    }

    /// The outside text in `word`, unless it belongs to an earlier call of the chain, which reports
    /// it itself.
    fn own_text(&self, word: Node<'t>) -> Option<Taint<'t>> {
        if let Some(earlier) = self.call.receiver()
            && word.bytes().start < earlier.bytes().end
        {
            return None;
        }
        taint_of(word, self.facts).filter(Taint::is_text)
    }

    fn spliced_into_query(&self) -> Option<Taint<'t>> {
        let flow = &self.call.node.spec().flow;
        let name = self.call.name();
        let takes_clause = self.is_among(flow.clauses);
        let takes_sql = takes_clause
            || self.is_among(flow.queries)
            || ascii_words(name).any(|word| QUERY_WORDS.has_any_case(word));
        if !takes_sql {
            return None;
        }
        let taint = self.subject()?;
        let runs_sql = SQL_VERBS.has_any_case(name) && self.is_on_store();
        let is_harmful = match taint.joined_to {
            _ if taint.form == DataForm::Typed => taint.is_in_sql(),
            Some(JoinedText::Sql | JoinedText::QuotedSql) => true,
            Some(JoinedText::Plain) => takes_clause || runs_sql,
            // The request supplies the whole query.
            None => taint.form == DataForm::Text && taint.is_raw_request() && runs_sql,
        };
        if is_harmful { Some(taint) } else { None }
    }

    fn used_as_path(&self) -> Option<Taint<'t>> {
        if !self.is_among(self.call.node.spec().flow.paths) {
            return None;
        }
        // An option such as `{ root: folder }` keeps the path within that folder.
        let mut options = self.arguments.iter().skip(1);
        if options.any(|&option| option.is(Role::Collection) && key(option).contains("root")) {
            return None;
        }
        // In `path.read_text()` and `path.write_text(..)`, the path is the receiver.
        let taint = if self.arguments.is_empty() || self.call.name().starts_with("write_") {
            taint_of(self.call.receiver()?, self.facts).filter(|taint| taint.joined_to.is_some())
        } else {
            self.subject()
        };
        // A request's `Body` is a stream to read, and not a name.
        taint.filter(|taint| {
            taint.is_raw_request() && taint.is_text() && !key(taint.read).ends_with("Body")
        })
    }

    fn stored_whole(&self) -> Option<Taint<'t>> {
        let owner = self
            .call
            .path
            .iter()
            .rev()
            .nth(1)
            .copied()
            .unwrap_or_default();
        let is_on_model = owner.starts_with(char::is_uppercase) && owner != "Object";
        let stores = self.is_among(ALWAYS_STORING)
            || (self.is_among(STORING) && (is_on_model || self.is_on_store()));
        if !stores {
            return None;
        }
        self.arguments
            .iter()
            .take(MAX_STORED_ARGUMENTS)
            .filter_map(|&argument| taint_of(argument, self.facts))
            .find(|taint| taint.origin == DataOrigin::Request && taint.form == DataForm::Whole)
    }

    fn untested_nan(&self) -> Option<Taint<'t>> {
        let lax_parsers = self.call.node.spec().flow.lax_numbers;
        if lax_parsers.is_empty() || NAN_SAFE.has(self.call.name()) || self.is_among(lax_parsers) {
            return None;
        }
        self.arguments
            .iter()
            .take(MAX_NAN_ARGUMENTS)
            .flat_map(|argument| {
                argument
                    .descendants_entering(passes_values_on)
                    .take(MAX_NAN_NODES)
            })
            .filter(|&node| node.is(Role::Name) && !self.facts.is_measured(node))
            .filter_map(|name| taint_of(name, self.facts))
            .find(|taint| taint.origin == DataOrigin::Request && taint.form == DataForm::MaybeNaN)
    }

    /// The outside text that the call works on: its first argument after any context or connection.
    fn subject(&self) -> Option<Taint<'t>> {
        let mut handles = self
            .arguments
            .iter()
            .take_while(|argument| HANDLES.has(argument.text()))
            .count();
        if self.is_among(self.call.node.spec().flow.handle_first) {
            handles = handles.max(1);
        }
        // A shell command has no brackets, and any of its words may be its subject.
        let is_shell_command = self.call.node.get(Slot::Arguments).is_none();
        let count = if is_shell_command {
            MAX_COMMAND_WORDS
        } else {
            1
        };
        self.arguments
            .iter()
            .skip(handles)
            .take(count)
            .filter(|&&argument| is_single_value(argument))
            .find_map(|&argument| taint_of(argument, self.facts))
            .filter(Taint::is_text)
    }

    fn is_among(&self, calls: WordList) -> bool {
        calls.has_path(&self.call.path)
    }

    fn is_on_store(&self) -> bool {
        self.call.boundary() == Some(Boundary::Storage)
    }
}

/// The program and its arguments, as `call` and the calls that it is chained to give them.
fn program_words<'t>(call: &Call<'t>) -> Vec<Node<'t>> {
    let chain: Vec<Call> = iter::successors(Some(call.clone()), |call| call.receiver()?.as_call())
        .take(MAX_CHAINED_CALLS)
        .collect();
    chain
        .iter()
        .rev()
        .flat_map(|call| {
            call.arguments()
                .into_iter()
                .chain(call.node.get(Slot::Body))
        })
        .flat_map(elements)
        .filter(|word| word.text() != "ctx")
        .take(MAX_PROGRAM_WORDS)
        .collect()
}

/// The values of a list that is written out, or else the node itself.
fn elements(node: Node<'_>) -> Vec<Node<'_>> {
    let node = bare_value(node);
    if matches!(node.role(), Role::Collection | Role::List) {
        node.children()
            .take(MAX_PROGRAM_WORDS)
            .map(bare_value)
            .collect()
    } else {
        vec![node]
    }
}

/// The `value` in `&value` or `name = value`, or else the node itself.
fn bare_value(node: Node<'_>) -> Node<'_> {
    match node.role() {
        Role::Prefixed | Role::Assignment => node.get(Slot::Value).unwrap_or(node),
        _ => node,
    }
}

/// Whether the values within `node` reach the call as they are.
fn passes_values_on(node: Node) -> bool {
    !matches!(
        node.role(),
        Role::Lambda | Role::Call | Role::Operation | Role::Choice
    )
}

/// Whether an argument is one plain value, and not a list, a map, an option or a spread.
fn is_single_value(argument: Node) -> bool {
    !matches!(
        argument.role(),
        Role::Collection | Role::Pair | Role::List | Role::Prefixed
    )
}

fn names_shell(text: &str) -> bool {
    ascii_words(text).any(|word| SHELLS.has_any_case(word))
}

/// Whether `word` is a string that starts with a flag such as `-c`.
fn is_shell_flag(word: Node) -> bool {
    let contents = key(word).trim_start_matches(['$', '@', '"', '\'']);
    let first = contents.split([' ', '"', '\'']).next();
    first.is_some_and(|flag| SHELL_FLAGS.has_any_case(flag))
}
