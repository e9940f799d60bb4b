//! Tells what the code round a destructive call does to make it safe.

use std::iter::successors;

use super::values::KnownValues;
use crate::code::syntax::{Node, NodePath, Role, Slot};
use crate::code::text::WordList;
use crate::skills::finding::Grade;
use crate::skills::safety::destructive::damage::{Damage, DamageKind};
use crate::skills::safety::destructive::value::ANSWER;
use crate::skills::text::contains_any;

/// How many nodes above a call are searched for a confirmation.
const MAX_ANCESTORS: usize = 24;
/// How many statements of each enclosing block are searched.
const MAX_STATEMENTS: usize = 200;
/// How many nodes of a condition are searched for an answer.
const MAX_CONDITION_NODES: usize = 40;
/// How many nodes above a call its loop may be.
const MAX_LOOP_DISTANCE: usize = 12;
const EXIT_WORDS: WordList = WordList("return exit raise throw continue quit");
/// A test of these only tells files from folders, and so spares nothing.
const FILE_TYPE_WORDS: WordList = WordList("dir isdir file isfile Directory exists");

/// Which answer an `if` tests for.
#[derive(Clone, Copy, PartialEq)]
enum TestedAnswer {
    Consent,
    Refusal,
}

/// Whether a call runs only on a person's consent: under a test for it, or after a test that leaves
/// without it.
pub fn is_confirmed<'t>(call: NodePath<'_, 't>, values: &KnownValues<'t>) -> bool {
    let offset = call.node.bytes().start;
    let mut enclosing = successors(Some(call), |place| place.up()).take(MAX_ANCESTORS);
    enclosing.any(|place| {
        is_in_consent_branch(place.node, offset, values) || follows_confirmation(place, values)
    })
}

/// Whether `node` is an `if`, and its branch for consent holds an offset.
fn is_in_consent_branch<'t>(node: Node<'t>, offset: usize, values: &KnownValues<'t>) -> bool {
    let branch = match tested_answer(node, values) {
        Some(TestedAnswer::Consent) => node.get(Slot::Body),
        Some(TestedAnswer::Refusal) => node.get(Slot::Otherwise),
        None => None,
    };
    branch.is_some_and(|branch| branch.bytes().contains(&offset))
}

/// Whether an earlier statement of the same block stops the program unless a person agrees.
fn follows_confirmation<'t>(place: NodePath<'_, 't>, values: &KnownValues<'t>) -> bool {
    let Some(block) = place.parent() else {
        return false;
    };
    if !matches!(block.role(), Role::Block | Role::File) {
        return false;
    }
    let mut earlier = block
        .children()
        .take(MAX_STATEMENTS)
        .take_while(|&statement| statement != place.node);
    earlier.any(|statement| exits_on_refusal(statement, values) || is_aborting_prompt(statement))
}

fn exits_on_refusal<'t>(statement: Node<'t>, values: &KnownValues<'t>) -> bool {
    tested_answer(statement, values) == Some(TestedAnswer::Refusal)
        && statement
            .get(Slot::Body)
            .is_some_and(|body| body.has_word(|word| EXIT_WORDS.has(word)))
}

/// Whether a statement is Click's `confirm(…, abort=True)`.
fn is_aborting_prompt(statement: Node) -> bool {
    let call = statement.unwrapped().as_call();
    call.is_some_and(|call| call.name() == "confirm" && call.node.text().contains("abort=True"))
}

/// Gives `None` for a node that is not an `if` on a person's answer.
fn tested_answer<'t>(node: Node<'t>, values: &KnownValues<'t>) -> Option<TestedAnswer> {
    if !node.is(Role::If) {
        return None;
    }
    let condition = node.get(Slot::Condition)?.unwrapped();
    let mut parts = condition.descendants().take(MAX_CONDITION_NODES);
    if !parts.any(|part| values.evaluate(part).contains(ANSWER)) {
        return None;
    }
    let text = condition.text().to_lowercase();
    let is_negated = text.starts_with('!') || contains_any(&text, &["not ", "!="]);
    let compares_with_no = contains_any(&text, &["'n'", "\"n\"", "'no'", "\"no\""]);
    if is_negated == compares_with_no {
        Some(TestedAnswer::Consent)
    } else {
        Some(TestedAnswer::Refusal)
    }
}

/// Lowers the grade of a call in a loop over a whole folder, or over all processes, that tests each
/// item and so takes only some.
pub fn lower_if_filtered(mut damage: Damage, call: NodePath) -> Damage {
    let loop_distance = call
        .ancestors()
        .take(MAX_LOOP_DISTANCE)
        .position(|node| node.is(Role::Binding));
    if call
        .ancestors()
        .take(loop_distance.unwrap_or(0))
        .any(selects_items)
    {
        let max_grade = if damage.kind == DamageKind::Delete {
            Grade::Minor
        } else {
            Grade::Major
        };
        damage.limit_to(max_grade);
    }
    damage
}

fn selects_items(node: Node) -> bool {
    node.is(Role::If)
        && node
            .get(Slot::Condition)
            .is_some_and(|condition| !condition.has_word(|word| FILE_TYPE_WORDS.has(word)))
}
