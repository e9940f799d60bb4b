//! Finds a test that passes whatever the code does.
//!
//! # Method
//!
//! A test case is recognised by its name, its attribute or the call that declares it (`case`). One
//! that the change touches is searched for any word by which a test can fail, and so are the
//! helpers that it calls in the same file (`assertions`). It is reported if it has none, or if its
//! first statement returns. Each assertion is also read by itself, for a condition that is always
//! true (`tautology`), and each `try` for an empty handler that catches a failed assertion. Doubt
//! goes in the test's favour.
//!
//! # Blind spots
//!
//! Words stand for assertions, so a variable called `expected` is enough to clear a test. A helper
//! in another file is judged only by how it is named and called, and a helper's own helpers are not
//! followed. No value is worked out: an assertion that is too weak, that is never reached, or that
//! compares a mock with its own result is not seen.

mod assertions;
mod case;
mod expression;
mod tautology;

use self::assertions::{calls_asserting_helper, can_fail};
use self::case::{TestCase, mentions_skip};
use crate::checks::engine::{Check, FileFilter, Hit, HitMessage, ManualPage, Method, ParsedSource};
use crate::code::finding::{Category, Severity};
use crate::code::syntax::{Language, Node, Role, Slot};
use crate::code::text::{Pattern, WordList, ascii_words};

/// The `toothless-test` check.
pub static CHECK: Check = Check {
    id: "toothless-test",
    summary: "A test that asserts nothing, or cannot fail",
    gate: None,
    category: Category::Test,
    page: ManualPage {
        finds: "- A test with no assertion, in itself or in a helper of its file. One that only draws \
                something for a person to look at is `low`.\n\
                - An assertion that always holds: on a literal, on a tuple, on a value and itself, \
                an `expect` with no matcher, or one whose message is the expected value.\n\
                - Assertions inside a `try` whose empty handler catches their failure.\n\
                - A test that returns before it starts. Under a condition this is `low`: it should \
                skip, so that it is not counted as passed.",
        matters: "It would pass with the code deleted, and it tells reviewers that the behaviour \
                  is covered.",
        example: "```python\ndef test_total():\n    total([1, 2])\n```\n\nAssert that it is 3.",
        quiet: "A test that expects an exception, verifies a mock, or hands over to a helper that \
                may assert; one that is skipped; and one whose name or comment says that it only \
                proves that nothing is raised.",
    },
    files: FileFilter::Authored,
    method: Method::Code {
        languages: Language::ALL,
        scan,
    },
};

const BENCHMARK_FOLDERS: WordList = WordList("bench*");

fn scan(source: &ParsedSource) -> Vec<Hit> {
    if !may_have_tests(source) {
        return Vec::new();
    }
    let mut hits = source.visit_changed(|node_path| match TestCase::at(node_path, source) {
        Some(case) => returns_early(&case).or_else(|| asserts_nothing(&case, source)),
        None if node_path.node.is(Role::Try) => swallows_its_failure(node_path.node),
        None => tautology::hit_at(node_path, source),
    });
    hits.retain(|hit| source.is_test(hit.lines.first));
    hits
}

/// Whether the file is a test file, or has the text of an inline test.
fn may_have_tests(source: &ParsedSource) -> bool {
    if BENCHMARK_FOLDERS.has_folder_of(source.path) || source.is_test_data() {
        return false;
    }
    let attributes = source
        .language
        .map_or(WordList::NONE, |language| language.spec().tests.attributes);
    let mut signs = attributes.iter().chain(["TEST"]);
    source.is_test_file() || signs.any(|sign| source.text.as_str().contains(sign))
}

fn asserts_nothing(case: &TestCase, source: &ParsedSource) -> Option<Hit> {
    // A patch must show a line on each side too, or the test may go on unseen.
    let margin = if source.text.is_whole() { 0 } else { 1 };
    if !source.text.knows(case.whole.lines().widened(margin)) {
        return None;
    }
    if can_fail(case.body)
        || case.needs_no_assertion(source)
        || calls_asserting_helper(case, source)
    {
        return None;
    }
    let message = HitMessage {
        title: "Test asserts nothing".into(),
        impact: "It passes whatever the code returns, so the behaviour looks covered and is not.",
        fix: "Assert the result, or the effect, that the test's name promises.",
    };
    let severity = if is_for_the_eye(case, source.path) {
        Severity::Low
    } else {
        Severity::Medium
    };
    Some(case.hit(case.name, severity, message))
}

/// Whether a test only draws something for a person to look at, going by its path or by what it calls.
fn is_for_the_eye(case: &TestCase, path: &str) -> bool {
    const PLACES: WordList = WordList("visual visuals demo demos gallery stories playground");
    const DRAWING: WordList = WordList("plt.show pyplot.show imshow savefig screenshot");
    let mut calls = case.body.descendants().filter_map(Node::as_call);
    // In a file's name, such a word is more often the subject, as in `scene_test.go`.
    PLACES.has_folder_of(path)
        || path.contains("TestScene")
        || calls.any(|call| DRAWING.has_path(&call.path))
}

/// Finds a test whose first statement returns, though more statements follow.
fn returns_early(case: &TestCase) -> Option<Hit> {
    let mut statements = case.statements();
    let (Some(first), Some(_)) = (statements.next(), statements.next()) else {
        return None;
    };
    let severity = match first.text() {
        "return" | "return;" => Severity::Medium,
        code if is_conditional_return(code) && !mentions_skip(code) => Severity::Low,
        _ => return None,
    };
    let message = HitMessage {
        title: "Test returns before it asserts".into(),
        impact: "It is counted as passed, though it checked nothing.",
        fix: "Skip the test with the framework's own call, so that the report says so.",
    };
    Some(case.hit(first, severity, message))
}

fn is_conditional_return(code: &str) -> bool {
    const MAX_LINES: usize = 3;
    static CONDITIONAL: Pattern =
        Pattern::new(r"^return (?:if|unless) |^if[ (][^;]*[\s:{)]return;?\s*\}?$");
    code.lines().count() <= MAX_LINES && CONDITIONAL.is_match(code)
}

/// Finds a `try` round an assertion, with an empty handler that catches its failure.
fn swallows_its_failure(try_statement: Node) -> Option<Hit> {
    let handler = try_statement
        .children()
        .find(|&child| drops_failed_assertion(child))?;
    let body = try_statement.get(Slot::Body)?;
    if !body.statements().any(is_assertion) {
        return None;
    }
    let message = HitMessage {
        title: "Test swallows its own failure".into(),
        impact: "A failed assertion is caught and dropped, so the test cannot fail.",
        fix: "Remove the handler, or assert the exception with the framework's own call.",
    };
    Some(Hit::in_syntax(
        handler,
        try_statement,
        Severity::Medium,
        message,
    ))
}

/// Whether `node` is an empty handler that catches a failed assertion.
fn drops_failed_assertion(node: Node) -> bool {
    if !node.is(Role::Handler) {
        return false;
    }
    let failures = node.spec().tests.failures;
    let catches_failure = node
        .get(Slot::Caught)
        .is_none_or(|caught| failures.has(caught.unwrapped().text()));
    let is_empty = node
        .get(Slot::Body)
        .is_some_and(|body| body.statements().next().is_none());
    catches_failure && is_empty
}

/// Whether a statement's first or second word asserts, as in `self.assertEqual(..)`.
fn is_assertion(statement: Node) -> bool {
    const ASSERTING: WordList = WordList("assert* expect fail");
    ascii_words(statement.text())
        .take(2)
        .any(|word| ASSERTING.has_any_case(word))
}
