//! Finds assertions that hold whatever the code does.

use super::assertions::ASSERTIONS;
use super::expression::{are_same, is_always_true, is_plain_string, split_arguments};
use crate::checks::engine::{Hit, HitMessage, ParsedSource};
use crate::code::finding::Severity;
use crate::code::syntax::{Call, Node, NodePath, Role};
use crate::code::text::{Pattern, WordList, ascii_words};

/// Assertions of one condition, in lower case and without `_`.
const TRUTH: WordList =
    WordList("assert asserttrue expecttrue true istrue ok check require testasserttrue");
/// Assertions that two values are equal, spelt in the same way.
const EQUALITY: WordList = WordList(
    "assertequal* asserteq assertsame expecteq equal areequal aresame strictequal \
     deepequal deepstrictequal",
);
/// An assertion has one of these among its first words.
const OPENING_WORDS: WordList = WordList("assert* expect* require check");
/// Words in the name of a test that may compare a value with itself on purpose.
const TESTS_OF_EQUALITY: WordList = WordList("eq equal* reflex* ident* hash* cmp");

/// How many of a node's first words are compared with [`OPENING_WORDS`].
const MAX_OPENING_WORDS: usize = 4;
/// An assertion, or a line of a test's set-up, that is much longer than this is not read.
const MAX_BYTES: usize = 400;
/// How many lines above an assertion count as the test's set-up.
const MAX_SET_UP_LINES: u32 = 60;

/// The hit for this node, if it is an assertion that cannot fail.
pub(super) fn hit_at(node_path: NodePath, source: &ParsedSource) -> Option<Hit> {
    let node = node_path.node;
    if !looks_like_assertion(node) {
        return None;
    }
    let always_holds = match node.as_call() {
        Some(call) if call.path.first() == Some(&"expect") => expect_always_holds(&call, node_path),
        _ => {
            let assertion = WrittenAssertion::parse(node)?;
            if assertion.has_expected_value_as_message(source) {
                let message = HitMessage {
                    title: "Expected value is passed as the assertion's message".into(),
                    impact: "The two are never compared, so any value but a false one passes.",
                    fix: "Use an assertion of equality.",
                };
                return Some(Hit::in_syntax(node, node, Severity::Medium, message));
            }
            assertion.always_holds()
        }
    };
    if !always_holds {
        return None;
    }
    let test_name = source.definition_at(node.lines().first).unwrap_or_default();
    if ascii_words(&test_name).any(|word| TESTS_OF_EQUALITY.has_any_case(word)) {
        return None;
    }
    let message = HitMessage {
        title: "Assertion cannot fail".into(),
        impact: "It holds whatever the code does, so the test proves nothing here.",
        fix: "Compare the value that the code produced with the expected one.",
    };
    Some(Hit::in_syntax(node, node, Severity::Medium, message))
}

fn looks_like_assertion(node: Node) -> bool {
    let text = node.text();
    // A `Statement` only wraps a call, which is visited by itself.
    let is_assert_keyword = text.starts_with("assert") && !node.is(Role::Statement);
    (node.is(Role::Call) || is_assert_keyword)
        && text.len() <= MAX_BYTES
        && ascii_words(text)
            .take(MAX_OPENING_WORDS)
            .any(|word| OPENING_WORDS.has_any_case(word))
}

/// Whether a call that starts with `expect(..)` cannot fail.
fn expect_always_holds(call: &Call, node_path: NodePath) -> bool {
    // In the frameworks that have `it`, an `expect` with no matcher asserts nothing.
    if call.path.len() == 1 {
        let stands_alone = node_path
            .parent()
            .is_some_and(|parent| parent.is(Role::Statement));
        return stands_alone && call.node.spec().tests.calls.has("it");
    }
    let Some(subject) = subject_of_matcher(call) else {
        return false;
    };
    match (call.name(), &call.arguments()[..]) {
        ("toBe" | "toEqual" | "toStrictEqual", [expected]) => are_same(subject, expected.text()),
        ("toBeTruthy" | "toBeDefined", []) => is_always_true(subject),
        _ => false,
    }
}

/// The `x` in `expect(x).matcher(..)`.
fn subject_of_matcher<'t>(matcher: &Call<'t>) -> Option<&'t str> {
    let expect = matcher
        .receiver()?
        .as_call()
        .filter(|call| call.path.len() == 1)?;
    Some(expect.arguments().first()?.text())
}

/// An assertion in the form `name(arguments)` or `name arguments`, read as text.
struct WrittenAssertion<'t> {
    node: Node<'t>,
    /// Its last name, in lower case and without `_`.
    name: String,
    arguments: Vec<&'t str>,
    has_brackets: bool,
}

impl<'t> WrittenAssertion<'t> {
    /// Reads `node`. Returns `None` unless its first argument is what it tests.
    fn parse(node: Node<'t>) -> Option<Self> {
        /// Its groups are the name's owners, the name, and the arguments with or without brackets.
        static ASSERTION: Pattern = Pattern::new(
            r"(?s)^((?:[$A-Za-z_]+(?:\.|->|::))*)([A-Za-z_]+)!?(?:\((.*)\)| (.*?));?$",
        );
        let parts = ASSERTION.captures(node.text())?;
        // In capitals these are Catch2's; otherwise they load a module, or anything else.
        if matches!(&parts[2], "require" | "check") {
            return None;
        }
        let name = parts[2].to_ascii_lowercase().replace('_', "");
        let mut arguments = split_arguments(parts.get(3).or(parts.get(4))?.as_str());
        // Go passes the test itself.
        arguments.retain(|&argument| argument != "t");
        // JUnit 4 puts the message first.
        if name == "asserttrue" && matches!(arguments[..], [first, _] if is_plain_string(first)) {
            return None;
        }
        Some(Self {
            node,
            name,
            arguments,
            has_brackets: parts.get(3).is_some(),
        })
    }

    fn always_holds(&self) -> bool {
        // Python's statement takes brackets and a comma for a tuple, which is true.
        let is_tuple = !self.node.is(Role::Call) && self.has_brackets && self.arguments.len() > 1;
        match self.arguments[..] {
            [condition, ..] if TRUTH.has(&self.name) => is_tuple || is_always_true(condition),
            [one, other, ..] if EQUALITY.has(&self.name) => are_same(one, other),
            _ => false,
        }
    }

    /// Whether it asserts a bare variable, with a message that the test's own set-up also has.
    fn has_expected_value_as_message(&self, source: &ParsedSource) -> bool {
        let [value, message] = self.arguments[..] else {
            return false;
        };
        let is_variable = value
            .chars()
            .all(|letter| letter.is_alphanumeric() || letter == '_');
        if !TRUTH.has(&self.name) || !is_variable || !is_plain_string(message) {
            return false;
        }
        let line = self.node.lines().first;
        let Some(test) = source.outline().and_then(|outline| outline.enclosing(line)) else {
            return false;
        };
        let set_up = test.lines.first.max(line.saturating_sub(MAX_SET_UP_LINES))..line;
        set_up
            .map(|number| source.text.line(number))
            .filter(|code| code.len() < MAX_BYTES && code.contains(message))
            .any(|code| !ascii_words(code).any(|word| ASSERTIONS.has_any_case(word)))
    }
}
