//! The places where outside data does harm.

use super::taint::{Facts, Form, Origin, Setting, Taint, head, key};
use crate::checks::engine::{Hit, HitMessage};
use crate::code::change::Lines;
use crate::code::finding::Severity;
use crate::code::syntax::{Boundary, Call, Indexing, Node, NodePath, Role, Slot};
use crate::code::text::{WordList, words_of};

const SHELLS: WordList = WordList("sh bash dash zsh cmd powershell pwsh");
/// Methods that write a record, on a store or a model.
const STORING: WordList = WordList("insert* create create! save update update! upsert put");
/// Those that do on any receiver.
const ALWAYS_STORING: WordList = WordList(
    "insertOne insertMany insert_one insert_many updateOne update_one replaceOne bulkCreate \
     findByIdAndUpdate findOneAndUpdate objects.create",
);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Sink {
    Query,
    Command,
    Path,
    Store,
    /// It is indexed.
    Length,
    /// It is the index.
    Range,
    NaN,
}

pub fn hit_at<'t>(place: NodePath<'_, 't>, facts: &Facts<'t>) -> Option<Hit> {
    let node = place.node;
    let (sink, mut taint) = match node.role() {
        Role::Call => of_call(&node.as_call()?, facts)?,
        Role::Run => (Sink::Command, run_by(node, facts)?),
        Role::Index => of_index(place, facts)?,
        // `command.CommandText = ..`
        Role::Assignment => {
            let target = node.get(Slot::Target).filter(|it| it.is(Role::Member))?;
            target.name_among(node.spec().flow.queries)?;
            let taint = facts.taint_of(node.get(Slot::Value)?)?;
            (Sink::Query, Some(taint).filter(is_in_sql)?)
        }
        _ => return None,
    };
    let is_positional = key(taint.read).starts_with(|it: char| it.is_ascii_digit());
    let function = || {
        place
            .ancestors()
            .find(|it| it.is(Role::Function))?
            .get(Slot::Name)
    };
    if is_positional && function().is_some_and(|name| !super::trace::is_main(name)) {
        taint.origin = Origin::Caller;
    }
    // A file that is run whole is often a program's own configuration.
    let is_script = taint.origin == Origin::Data && taint.setting.is_none();
    let is_mild = matches!(sink, Sink::Length | Sink::Range | Sink::NaN);
    let is_gate = !is_mild && !is_script && taint.origin != Origin::Caller;
    let severity = if is_gate {
        Severity::High
    } else {
        Severity::Medium
    };
    let site = if sink == Sink::NaN { taint.read } else { node };
    let hit = Hit::in_syntax(site, site, severity, message(sink, taint.origin));
    let extent = Lines::new(
        taint.read.lines().first.min(node.lines().first),
        node.lines().last,
    );
    Some(Hit {
        identity: format!("{sink:?} {}", taint.read.code()),
        extent,
        ..hit
    })
}

fn of_call<'t>(call: &Call<'t>, facts: &Facts<'t>) -> Option<(Sink, Taint<'t>)> {
    let flow = &call.node.spec().flow;
    let is = |list: WordList| list.has_path(&call.path);
    let arguments = call.arguments();
    let is_handle = |it: &&Node| ["ctx", "w", "r", "req"].contains(&it.text());
    let handles = arguments
        .iter()
        .take_while(is_handle)
        .count()
        .max(is(flow.handle_first).into());
    // A shell command has no brackets, and any of its words may be its subject.
    let count = if call.node.get(Slot::Arguments).is_some() {
        1
    } else {
        16
    };
    let subjects = arguments.iter().skip(handles).take(count);
    let subjects = subjects.filter(|it| {
        !matches!(
            it.role(),
            Role::Collection | Role::Pair | Role::List | Role::Prefixed
        )
    });
    let subject = || {
        subjects
            .clone()
            .find_map(|&it| facts.taint_of(it))
            .filter(Taint::is_text)
    };
    let from_request = |it: &Taint| it.origin == Origin::Request && it.form != Form::Typed;
    let on_store = || call.boundary() == Some(Boundary::Storage);

    let command = || {
        let line = is(flow.shells).then(subject).flatten();
        let is_vector = arguments.len() > 1 && is(flow.spawners);
        let line = line.filter(|it| !is_vector || it.setting.is_some());
        line.or_else(|| (is(flow.spawners) || is(flow.shells)).then(|| spawned(call, facts))?)
    };
    let query = || {
        let is_clause = is(flow.clauses);
        let is_named_so = || words_of(call.name()).any(|it| WordList("query sql").has_any_case(it));
        let taint = (is_clause || is(flow.queries) || is_named_so()).then(subject)??;
        let is_sql_verb = || WordList("query* exec*").has_any_case(call.name()) && on_store();
        let is_harmful = match (taint.form, taint.setting) {
            (Form::Typed, _) => is_in_sql(&taint),
            (_, Some(Setting::Text)) => is_clause || is_sql_verb(),
            (_, Some(_)) => true,
            (form, None) => form == Form::Text && from_request(&taint) && is_sql_verb(),
        };
        is_harmful.then_some(taint)
    };
    let path = || {
        let is_confined = arguments
            .iter()
            .skip(1)
            .any(|it| it.is(Role::Collection) && key(*it).contains("root"));
        let own = || {
            facts
                .taint_of(call.receiver()?)
                .filter(|it| it.setting.is_some())
        };
        let is_method = arguments.is_empty() || call.name().starts_with("write_");
        let taint =
            (is(flow.paths) && !is_confined).then(|| if is_method { own() } else { subject() })?;
        taint.filter(|it| from_request(it) && it.is_text() && !key(it.read).ends_with("Body"))
    };
    let store = || {
        let is_model = || {
            let owner = call.path.iter().rev().nth(1).copied().unwrap_or_default();
            owner.starts_with(char::is_uppercase) && owner != "Object"
        };
        let stores = is(ALWAYS_STORING) || (is(STORING) && (on_store() || is_model()));
        let mut given = arguments.iter().take(if stores { 4 } else { 0 });
        given.find_map(|&it| {
            facts
                .taint_of(it)
                .filter(|it| from_request(it) && it.form == Form::Whole)
        })
    };
    let nan = || {
        let is_test = WordList("is* Number String log").has(call.name()) || is(flow.lax_numbers);
        let given = arguments
            .iter()
            .take(if flow.lax_numbers.is_empty() || is_test {
                0
            } else {
                8
            });
        let names = given.flat_map(|it| {
            it.descendants_entering(|it| {
                !matches!(
                    it.role(),
                    Role::Lambda | Role::Call | Role::Operation | Role::Choice
                )
            })
            .take(32)
        });
        let mut names = names.filter(|&it| it.is(Role::Name) && !facts.is_measured(it));
        names.find_map(|it| {
            facts
                .taint_of(it)
                .filter(|it| it.form == Form::MaybeNaN && from_request(it))
        })
    };
    let found = |sink, taint: Option<Taint<'t>>| Some((sink, taint?));
    found(Sink::Command, command())
        .or_else(|| found(Sink::Query, query()))
        .or_else(|| found(Sink::Path, path()))
        .or_else(|| found(Sink::Store, store()))
        .or_else(|| found(Sink::NaN, nan()))
}

fn is_in_sql(taint: &Taint) -> bool {
    let least = if taint.form == Form::Typed {
        Setting::QuotedSql
    } else {
        Setting::Sql
    };
    taint.is_text() && taint.setting >= Some(least)
}

/// What backticks or an `include` run. Whoever starts a program may choose what it includes.
fn run_by<'t>(node: Node<'t>, facts: &Facts<'t>) -> Option<Taint<'t>> {
    let is_include = node.text().starts_with(char::is_alphabetic);
    facts
        .taint_of(node)
        .filter(|it| it.is_text() && (!is_include || it.origin == Origin::Request))
}

/// What an argument list hands to a shell, or the program that a request chooses.
fn spawned<'t>(call: &Call<'t>, facts: &Facts<'t>) -> Option<Taint<'t>> {
    let chain = std::iter::successors(Some(call.clone()), |it| it.receiver()?.as_call());
    let mut chain: Vec<Call> = chain.take(8).collect();
    chain.reverse();
    let given = chain
        .iter()
        .flat_map(|it| it.arguments().into_iter().chain(it.node.get(Slot::Body)));
    let words: Vec<Node> = given
        .flat_map(elements)
        .filter(|it| it.text() != "ctx")
        .take(32)
        .collect();
    let is_own = |it: &Node| {
        call.receiver()
            .is_none_or(|owner| owner.bytes().end <= it.bytes().start)
    };
    let text = |it: &Node<'t>| {
        facts
            .taint_of(*it)
            .filter(|taint| taint.is_text() && is_own(it))
    };

    let names_shell = |text: &str| words_of(text).any(|it| SHELLS.has_any_case(it));
    let is_flag = |it: &Node| {
        let mut flag = key(*it)
            .trim_start_matches(['$', '@', '"', '\''])
            .split([' ', '"', '\'']);
        flag.next()
            .is_some_and(|it| WordList("-c -lc -ec /c -Command").has_any_case(it))
    };
    let shell_flag = words.iter().position(is_flag).filter(|&at| {
        names_shell(call.name()) || words[..at].iter().any(|it| names_shell(key(*it)))
    });
    let options: String = head(call.node).split_whitespace().collect();
    match shell_flag {
        Some(at) => words[at..].iter().take(2).find_map(text),
        None if options.contains("shell=True") => text(words.first()?),
        None if options.contains("shell:true") => words
            .iter()
            .filter(|it| !it.is(Role::Member) || !key(**it).ends_with("env"))
            .find_map(text),
        None => {
            text(words.first()?).filter(|it| it.origin == Origin::Request && it.form != Form::Typed)
        }
    }
}

/// The values of a list that is written out, or else the node itself.
fn elements(node: Node<'_>) -> Vec<Node<'_>> {
    let inner = |it: Node<'_>| matches!(it.role(), Role::Prefixed | Role::Assignment);
    let value = |it| {
        if inner(it) {
            it.get(Slot::Value).unwrap_or(it)
        } else {
            it
        }
    };
    match value(node) {
        list if matches!(list.role(), Role::Collection | Role::List) => {
            list.children().take(32).map(value).collect()
        }
        node => vec![node],
    }
}

fn of_index<'t>(place: NodePath<'_, 't>, facts: &Facts<'t>) -> Option<(Sink, Taint<'t>)> {
    let node = place.node;
    let indexing = node.spec().flow.indexing;
    let (list, index) = (
        node.get(Slot::Receiver)?.unwrapped(),
        node.children().nth(1)?.unwrapped(),
    );
    let is_caught = || {
        place
            .ancestors()
            .take(32)
            .any(|it| it.is(Role::Try) && it.get(Slot::Arms).is_none())
    };
    if indexing == Indexing::Yields || is_caught() {
        return None;
    }
    if let Ok(position) = key(index).parse::<u32>() {
        let taint = facts
            .taint_of(list)
            .filter(|_| indexing == Indexing::Fails && !facts.is_measured(list))?;
        let may_be_short = match taint.form {
            // A split gives at least one piece.
            Form::Pieces => position > 0 && taint.origin > Origin::Operator,
            Form::Whole => taint.origin == Origin::Data,
            _ => false,
        };
        return may_be_short.then_some((Sink::Length, taint));
    }
    // An id is the key of a map, which has no range.
    let is_key = words_of(key(index)).any(|it| WordList("id key").has_any_case(it));
    let taint = facts
        .taint_of(index)
        .filter(|it| it.form == Form::Number && it.setting.is_none())?;
    (!is_key && !facts.is_measured(index)).then_some((Sink::Range, taint))
}

fn message(sink: Sink, origin: Origin) -> HitMessage {
    let subject = match origin {
        Origin::Request => "Request data",
        Origin::Operator => "An argument or environment variable",
        Origin::Caller => "A function's argument",
        Origin::Data => "Data read from outside",
    };
    let (predicate, impact, fix) = match sink {
        Sink::Query => (
            "is spliced into a query",
            "A quote in the value rewrites the query, which can then read or change any row.",
            "Pass the value as a bound parameter, or pick it from a fixed list.",
        ),
        Sink::Command => (
            "is run as a command or as code",
            "Whoever supplies the value can run what they like with this program's rights.",
            "Pass the value as one argument of a fixed program, with no shell or `eval`.",
        ),
        Sink::Path => (
            "chooses a file's path",
            "A value such as `../secret` reaches files outside the intended folder.",
            "Keep only the base name, or resolve the path and test that it stays in the folder.",
        ),
        Sink::Store => (
            "is stored whole, with no parse",
            "The sender chooses the fields and their types, including those it must not set.",
            "Parse it with a schema, and store only the fields that the schema names.",
        ),
        Sink::Length => (
            "is indexed with no test of its length",
            "Input that is shorter than expected crashes the code instead of being refused.",
            "Test the length first, and report input that is too short.",
        ),
        Sink::Range => (
            "is an index with no test of its range",
            "A number out of range crashes the code or reads the wrong element.",
            "Compare the number with the bounds first.",
        ),
        Sink::NaN => (
            "is used as a number with no test for NaN",
            "Text that is not a number becomes NaN, and fails later or matches nothing.",
            "Refuse the request unless the result passes `Number.isFinite`.",
        ),
    };
    HitMessage {
        title: format!("{subject} {predicate}"),
        impact,
        fix,
    }
}
