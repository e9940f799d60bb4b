//! Tests that make outside data safe to use.

use super::taint::{Facts, Form, Setting, key};
use crate::code::syntax::{Indexing, Node, NodePath, Role, Slot};
use crate::code::text::{WordList, words_of};

/// Members and functions that ask how much there is.
pub const SIZES: WordList = WordList("len length size count strlen is_empty isEmpty any");

/// A word in the name of a call that judges all that it is given.
const VALIDATORS: WordList =
    WordList("valid* verify check ensure assert* allowed safe sanitize whitelist* allowlist*");
/// Calls that test one value.
const TESTS: WordList = WordList(
    "*match* test contains* include* has in_array array_key_exists key? member? indexOf \
     startsWith starts_with start_with? str_starts_with str_contains HasPrefix equals* strcmp \
     strncmp strspn strcspn strpbrk strstr strpos isdigit isalnum isalpha isnumeric isdecimal \
     isidentifier is_numeric is_int ctype_* filter_var isNaN isInteger isSafeInteger isFinite \
     isUUID IsLocal is_relative_to relative_to commonpath all TryParse",
);

/// Notes what `node` tests. Except for a lone comparison with a literal, that the test is made is
/// enough: where it leads is not followed.
pub fn note<'t>(place: NodePath<'_, 't>, facts: &mut Facts<'t>) {
    let node = place.node;
    match node.role() {
        Role::Operation | Role::Call if note_special_case(place, facts).is_some() => {}
        Role::Switch => node
            .get(Slot::Condition)
            .into_iter()
            .for_each(|it| validate(it, facts)),
        Role::If => node
            .get(Slot::Condition)
            .into_iter()
            .for_each(|it| note_condition(it, facts)),
        Role::Choice => node
            .children()
            .take(1)
            .for_each(|it| note_condition(it, facts)),
        Role::Operation => note_comparison(node, facts),
        Role::Member | Role::Call => note_call(node, facts),
        _ => {}
    }
}

/// `if name == "x"` vouches for the name only in its branch, and `if name != "x"` only if its
/// branch stops or replaces it. `None` for any other test.
fn note_special_case<'t>(place: NodePath<'_, 't>, facts: &mut Facts<'t>) -> Option<()> {
    const STOPS: WordList =
        WordList("return raise throw exit die abort halt panic fatal* fail* continue break next");
    let node = place.node;
    let branch = place.ancestors().take(2).find(|it| it.is(Role::If))?;
    let is_lone = branch.get(Slot::Condition)?.unwrapped() == node
        && branch.get(Slot::Otherwise).is_none()
        && !branch.has_token("unless");
    let (left, right, operator) = match is_lone.then(|| node.as_call())? {
        Some(call) if WordList("equals*").has_any_case(call.name()) => {
            (call.receiver()?, *call.arguments().first()?, "==")
        }
        Some(_) => return None,
        None => (
            node.children().next()?,
            node.children().nth(1)?,
            node.operator(),
        ),
    };
    let (tested, literal) = if left.is(Role::String) {
        (right, left)
    } else {
        (left, right)
    };
    let tested = key(tested.unwrapped());
    let replaces = |it: Node| {
        it.get(Slot::Target)
            .is_some_and(|it| key(it.unwrapped()) == tested)
    };
    let rules_out =
        || branch.has_word(|it| STOPS.has_any_case(it)) || branch.descendants().any(replaces);
    match operator {
        _ if !literal.is(Role::String) => None,
        "==" | "===" => {
            facts.pinned.push((tested, branch.bytes().end));
            Some(())
        }
        "!=" | "!==" => (!rules_out()).then_some(()),
        _ => None,
    }
}

/// Any test of a number or a list is taken to be the one that it needs.
fn note_condition<'t>(condition: Node<'t>, facts: &mut Facts<'t>) {
    let parts = condition
        .descendants_entering(|it| !it.is(Role::Index))
        .take(64);
    let tested = parts.filter(|it| matches!(it.role(), Role::Name | Role::Member | Role::Index));
    tested.for_each(|it| measure(it, facts));
}

fn note_comparison<'t>(node: Node<'t>, facts: &mut Facts<'t>) {
    let mut sides = node.children().map(Node::unwrapped);
    let (Some(left), Some(right)) = (sides.next(), sides.next()) else {
        return;
    };
    let is_word = |it: Node| it.is(Role::String) && it.text().len() > 2;
    match node.operator() {
        // `".." in name` tests the name, but `"id" in form` only finds a key.
        "in" | "not in" | "not" if is_word(left) && !key(left).contains(char::is_alphabetic) => {
            validate(right, facts);
        }
        "in" | "not in" | "not" | "=~" | "!~" => validate(left, facts),
        "==" | "===" | "!=" | "!==" if is_word(right) => validate(left, facts),
        "<" | "<=" | ">" | ">=" => [left, right].into_iter().for_each(|it| measure(it, facts)),
        _ => {}
    }
}

fn note_call<'t>(node: Node<'t>, facts: &mut Facts<'t>) {
    let Some(call) = node.as_call() else {
        let is_size = node
            .get(Slot::Name)
            .is_some_and(|it| SIZES.has_any_case(it.text()));
        if let Some(measured) = node.get(Slot::Receiver).filter(|_| is_size) {
            measure(measured, facts);
        }
        return;
    };
    let subjects = || {
        call.receiver()
            .into_iter()
            .chain(call.arguments().into_iter().take(4))
    };
    let is_spawner = || node.spec().flow.spawners.has_path(&call.path);
    let is_schema = || {
        call.path
            .iter()
            .any(|it| WordList("*schema").has_any_case(it))
    };
    if SIZES.has_any_case(call.name()) {
        subjects().for_each(|it| measure(it, facts));
    } else if (words_of(call.name()).any(|it| VALIDATORS.has_any_case(it)) && !is_spawner())
        || is_schema()
    {
        subjects().for_each(|it| validate(it, facts));
    } else if TESTS.has_any_case(call.name()) {
        // `query.has("id")` only finds a key.
        let is_map = |it: Node<'t>| facts.taint_of(it).is_some_and(|it| it.form == Form::Whole);
        let map = call
            .receiver()
            .filter(|&it| is_map(it) && !it.is(Role::Name));
        let is_query = |it: &Node<'t>| {
            facts
                .taint_of(*it)
                .is_some_and(|it| it.setting > Some(Setting::Text))
        };
        let tested: Vec<_> = subjects()
            .filter(|it| Some(*it) != map && !is_query(it))
            .collect();
        tested.into_iter().for_each(|it| validate(it, facts));
    }
}

/// A parse that fails on other text has tested the text, too.
pub fn note_parse<'t>(value: Node<'t>, facts: &mut Facts<'t>) {
    let flow = &value.spec().flow;
    let parse = value
        .unwrapped()
        .as_call()
        .filter(|it| flow.numbers.has_path(&it.path));
    let text = parse.and_then(|it| it.arguments().first().copied());
    if let Some(text) = text.filter(|_| flow.indexing == Indexing::Fails) {
        validate(text, facts);
    }
}

fn validate<'t>(node: Node<'t>, facts: &mut Facts<'t>) {
    let taint = facts.taint_of(node);
    if let (Some(taint), Some(scope)) = (taint, facts.scopes.last_mut()) {
        scope
            .validated
            .extend([key(node.unwrapped()), key(taint.read)]);
    }
}

fn measure<'t>(node: Node<'t>, facts: &mut Facts<'t>) {
    if let Some(scope) = facts.scopes.last_mut() {
        scope.measured.insert(key(node.unwrapped()));
    }
}
