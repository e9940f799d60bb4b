//! Finds the places where outside data does harm, and makes a hit of each.

use super::evaluate::taint_of;
use super::facts::TaintFacts;
use super::message::Sink;
use super::taint::{DataForm, DataOrigin, Taint, key};
use super::{call_sinks, sources};
use crate::checks::engine::Hit;
use crate::code::change::Lines;
use crate::code::finding::Severity;
use crate::code::syntax::{Indexing, Node, NodePath, Role, Slot};
use crate::code::text::{WordList, ascii_words};

/// Words in the name of a map's key, which has no range.
const KEY_WORDS: WordList = WordList("id key");
/// How many enclosing nodes of an index are searched for a `try`.
const MAX_ANCESTORS: usize = 32;

/// The hit for this node, if it is a sink that outside data reaches.
pub(super) fn hit_at<'t>(node_path: NodePath<'_, 't>, facts: &TaintFacts<'t>) -> Option<Hit> {
    let node = node_path.node;
    let (sink, taint) = match node.role() {
        Role::Call => call_sinks::harm_done_by(&node.as_call()?, facts)?,
        Role::Run => (Sink::Command, run_by(node, facts)?),
        Role::Index => unchecked_index(node_path, facts)?,
        Role::Assignment => (Sink::Query, assigned_as_query(node, facts)?),
        _ => return None,
    };
    let origin = if is_shell_function_argument(taint, node_path) {
        DataOrigin::Caller
    } else {
        taint.origin
    };
    // A file that is used whole is often a program's own configuration.
    let is_whole_file = origin == DataOrigin::FileOrReply && taint.joined_to.is_none();
    let severity = if sink.is_mild() || is_whole_file || origin == DataOrigin::Caller {
        Severity::Medium
    } else {
        Severity::High
    };
    // A NaN is to be tested for where it is made.
    let site = if sink == Sink::NaN { taint.read } else { node };
    let first_line = taint.read.lines().first.min(node.lines().first);
    Some(Hit {
        identity: format!("{sink} {}", taint.read.code()),
        extent: Lines::new(first_line, node.lines().last),
        ..Hit::in_syntax(site, site, severity, sink.message(origin))
    })
}

/// Whether the data is `$1` or the like, in a function other than `main`.
fn is_shell_function_argument(taint: Taint, node_path: NodePath) -> bool {
    if !key(taint.read).starts_with(|first: char| first.is_ascii_digit()) {
        return false;
    }
    let function = node_path.ancestors().find(|outer| outer.is(Role::Function));
    function
        .is_some_and(|function| function.get(Slot::Name).is_some() && !sources::is_main(function))
}

/// The outside data that backticks or an `include` run.
fn run_by<'t>(node: Node<'t>, facts: &TaintFacts<'t>) -> Option<Taint<'t>> {
    let taint = taint_of(node, facts).filter(Taint::is_text)?;
    // Whoever starts a program may choose what it includes.
    let is_include = node.text().starts_with(char::is_alphabetic);
    if is_include && taint.origin != DataOrigin::Request {
        return None;
    }
    Some(taint)
}

/// The outside data in an assignment such as `command.CommandText = ..`.
fn assigned_as_query<'t>(node: Node<'t>, facts: &TaintFacts<'t>) -> Option<Taint<'t>> {
    let target = node
        .get(Slot::Target)
        .filter(|target| target.is(Role::Member))?;
    target.name_among(node.spec().flow.queries)?;
    taint_of(node.get(Slot::Value)?, facts).filter(Taint::is_in_sql)
}

/// The outside data that can put `list[index]` out of range, as the list or as the index.
fn unchecked_index<'t>(
    node_path: NodePath<'_, 't>,
    facts: &TaintFacts<'t>,
) -> Option<(Sink, Taint<'t>)> {
    let node = node_path.node;
    let indexing = node.spec().flow.indexing;
    if indexing == Indexing::Yields || is_in_try(node_path) {
        return None;
    }
    let list = node.get(Slot::Receiver)?.unwrapped();
    let index = node.children().nth(1)?.unwrapped();

    if let Ok(position) = key(index).parse::<u32>() {
        if indexing != Indexing::Fails || facts.is_measured(list) {
            return None;
        }
        let taint = taint_of(list, facts).filter(|&taint| may_lack(taint, position))?;
        return Some((Sink::Length, taint));
    }

    if facts.is_measured(index) || ascii_words(key(index)).any(|word| KEY_WORDS.has_any_case(word))
    {
        return None;
    }
    let taint = taint_of(index, facts)
        .filter(|taint| taint.form == DataForm::Number && taint.joined_to.is_none())?;
    Some((Sink::Range, taint))
}

/// Whether a list of outside data may have no element at `position`.
fn may_lack(list: Taint, position: u32) -> bool {
    match list.form {
        // A split gives at least one piece.
        DataForm::Pieces => position > 0 && list.origin > DataOrigin::Operator,
        DataForm::Whole => list.origin == DataOrigin::FileOrReply,
        _ => false,
    }
}

/// Whether a `try` encloses the node. A `match` has the same role, but catches nothing.
fn is_in_try(node_path: NodePath) -> bool {
    node_path
        .ancestors()
        .take(MAX_ANCESTORS)
        .any(|outer| outer.is(Role::Try) && outer.get(Slot::Arms).is_none())
}
