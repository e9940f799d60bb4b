//! Assertions that hold whatever the code does.
//!
//! They are read as text, since a macro's arguments have no syntax tree.

use super::ASSERTIONS;
use crate::checks::engine::{Hit, HitMessage, ParsedSource};
use crate::code::finding::Severity;
use crate::code::syntax::{Node, NodePath, Role};
use crate::code::text::{Pattern, WordList, words_of};

/// Assertions of one condition, and of two equal values, in lower case and without `_`.
const TRUTH: WordList =
    WordList("assert asserttrue expecttrue true istrue ok check require testasserttrue");
const EQUALITY: WordList = WordList(
    "assertequal* asserteq assertsame expecteq equal areequal aresame strictequal deepequal deepstrictequal",
);

pub(super) fn at(place: NodePath, source: &ParsedSource) -> Option<Hit> {
    static ASSERTION: Pattern =
        Pattern::new(r"(?s)^((?:[$A-Za-z_]+(?:\.|->|::))*)([A-Za-z_]+)!?(?:\((.*)\)| (.*?));?$");
    let node = place.node;
    let text = node.text();
    let is_statement =
        node.is(Role::Call) || text.starts_with("assert") && !node.is(Role::Statement);
    if !is_statement
        || text.len() > 400
        || !words_of(text)
            .take(4)
            .any(|it| WordList("assert* expect* require check").has_any_case(it))
    {
        return None;
    }
    let stands_alone = || {
        place
            .parent()
            .is_some_and(|parent| parent.is(Role::Statement))
    };
    let holds = match node
        .as_call()
        .filter(|call| call.path.first() == Some(&"expect"))
    {
        Some(call) if call.path.len() == 1 => stands_alone() && node.spec().tests.calls.has("it"),
        Some(call) => {
            let subject = call
                .receiver()?
                .as_call()
                .filter(|it| it.path.len() == 1)?
                .arguments()
                .first()?
                .text();
            match (call.name(), &call.arguments()[..]) {
                ("toBe" | "toEqual" | "toStrictEqual", [other]) => are_same(subject, other.text()),
                ("toBeTruthy" | "toBeDefined", []) => is_truthy(subject),
                _ => false,
            }
        }
        None => {
            let parts = ASSERTION.captures(text)?;
            let name = parts[2].to_ascii_lowercase().replace('_', "");
            let mut arguments = split_arguments(parts.get(3).or(parts.get(4))?.as_str());
            arguments.retain(|&argument| argument != "t");
            // Python's statement takes brackets and a comma for a tuple, which is true.
            let is_tuple = !node.is(Role::Call) && parts.get(3).is_some() && arguments.len() > 1;
            match arguments[..] {
                // In capitals these are Catch2's; otherwise they load a module, or anything else.
                _ if ["require", "check"].contains(&&parts[2]) => false,
                // JUnit 4 puts the message first.
                [message, _] if name == "asserttrue" && is_string(message) => false,
                [value, message]
                    if TRUTH.has(&name) && is_expected(value, message, node, source) =>
                {
                    let message = HitMessage {
                        title: "Expected value is passed as the assertion's message".into(),
                        impact: "The two are never compared, so any value but a false one passes.",
                        fix: "Use an assertion of equality.",
                    };
                    return Some(Hit::in_syntax(node, node, Severity::Medium, message));
                }
                [condition, ..] if TRUTH.has(&name) => is_tuple || is_truthy(condition),
                [one, other, ..] if EQUALITY.has(&name) => are_same(one, other),
                _ => false,
            }
        }
    };
    let test = holds
        .then(|| source.definition_at(node.lines().first))?
        .unwrap_or_default();
    let tests_equality = words_of(&test)
        .any(|word| WordList("eq equal* reflex* ident* hash* cmp").has_any_case(word));
    let message = HitMessage {
        title: "Assertion cannot fail".into(),
        impact: "It holds whatever the code does, so the test proves nothing here.",
        fix: "Compare the value that the code produced with the expected one.",
    };
    (!tests_equality).then(|| Hit::in_syntax(node, node, Severity::Medium, message))
}

/// Whether the message for a bare variable is text that the test's own set-up supplies.
fn is_expected(value: &str, message: &str, assertion: Node, source: &ParsedSource) -> bool {
    let line = assertion.lines().first;
    let is_variable = value
        .chars()
        .all(|letter| letter.is_alphanumeric() || letter == '_');
    let is_supplied = |code: &str| {
        code.len() < 400
            && code.contains(message)
            && !words_of(code).any(|word| ASSERTIONS.has_any_case(word))
    };
    let set_up = || {
        let test = source.outline()?.enclosing(line)?.lines;
        Some(test.first.max(line.saturating_sub(60))..line)
    };
    is_variable
        && is_string(message)
        && set_up().is_some_and(|mut lines| lines.any(|it| is_supplied(source.text.line(it))))
}

fn is_truthy(value: &str) -> bool {
    let is_tuple = || {
        value
            .strip_prefix('(')
            .and_then(|it| it.strip_suffix(')'))
            .is_some_and(|inner| {
                !inner.contains(" for ") && is_enclosed(inner) && split_arguments(inner).len() > 1
            })
    };
    let is_reflexive = || {
        value
            .split_once(" == ")
            .or(value.split_once(" === "))
            .is_some_and(|(one, other)| are_same(one, other))
    };
    ["true", "True", "1"].contains(&value)
        || is_string(value) && value.len() > 2
        || is_tuple()
        || is_reflexive()
}

/// Two calls may differ, and comparing them is how determinism is tested.
fn are_same(one: &str, other: &str) -> bool {
    one.trim() == other.trim() && !one.contains(['(', '`']) && !one.contains("++")
}

fn is_string(value: &str) -> bool {
    let inner = |quote| {
        value
            .strip_prefix(quote)?
            .strip_suffix(quote)
            .filter(|it| !it.contains([quote, '$']))
    };
    inner('"').or(inner('\'')).is_some()
}

/// Whether brackets put round `inner` would pair with each other.
fn is_enclosed(inner: &str) -> bool {
    depths(inner).all(|(_, _, depth)| depth >= 0)
}

fn split_arguments(list: &str) -> Vec<&str> {
    let commas = depths(list)
        .filter(|&(_, letter, depth)| letter == ',' && depth == 0)
        .map(|(at, ..)| at);
    let mut start = 0;
    let pieces = commas
        .chain([list.len()])
        .map(|end| list[std::mem::replace(&mut start, end + 1)..end].trim());
    pieces.filter(|piece| !piece.is_empty()).collect()
}

/// Each character outside strings, with its offset and how many brackets are open after it.
fn depths(text: &str) -> impl Iterator<Item = (usize, char, i32)> {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    text.char_indices().filter_map(move |(at, letter)| {
        match (quote, letter) {
            (Some(_), _) if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = quote.filter(|_| letter != open),
            (None, '"' | '\'') => quote = Some(letter),
            (None, _) => {
                depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
                return Some((at, letter, depth));
            }
        }
        None
    })
}
