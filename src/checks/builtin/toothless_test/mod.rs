//! A test that passes whatever the code does.

mod case;
mod tautology;

use self::case::Case;
use crate::checks::engine::{Check, FileFilter, Hit, HitMessage, ManualPage, Method, ParsedSource};
use crate::code::finding::{Category, Severity};
use crate::code::syntax::{Language, Node, Role, Slot};
use crate::code::text::{Pattern, WordList, words_of};

pub static CHECK: Check = Check {
    id: "toothless-test",
    summary: "A test that asserts nothing, or cannot fail",
    gate: None,
    category: Category::Test,
    page: ManualPage {
        finds: "- A test with no assertion, in itself or in a helper of its file.\n\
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

/// Words by which a test can fail, in any language.
const ASSERTIONS: WordList = WordList(
    "assert* expect* should* must* verif* check* requir* refute* fail* ensure* validat* snapshot* \
     compar* approv*",
);

fn scan(source: &ParsedSource) -> Vec<Hit> {
    let marks = source
        .language
        .map_or(WordList::NONE, |it| it.spec().tests.attributes);
    let has_inline_tests = || {
        marks
            .iter()
            .chain(["TEST"])
            .any(|mark| source.text.as_str().contains(mark))
    };
    let is_benchmark = WordList("bench*").has_folder_of(source.path);
    if is_benchmark || source.is_test_data() || !source.is_test_file() && !has_inline_tests() {
        return Vec::new();
    }
    let mut hits = source.visit_changed(|place| match Case::at(place, source) {
        Some(case) => returns_early(&case).or_else(|| asserts_nothing(&case, source)),
        None if place.node.is(Role::Try) => catches_its_failure(place.node),
        None => tautology::at(place, source),
    });
    hits.retain(|hit| source.is_test(hit.lines.first));
    hits
}

fn asserts_nothing(case: &Case, source: &ParsedSource) -> Option<Hit> {
    let is_cut = !source.text.knows(
        case.whole
            .lines()
            .widened(u32::from(!source.text.is_whole())),
    );
    if is_cut || can_fail(case.body) || case.is_excused(source) || case.hands_over(source) {
        return None;
    }
    let message = HitMessage {
        title: "Test asserts nothing".into(),
        impact: "It passes whatever the code returns, so the behaviour looks covered and is not.",
        fix: "Assert the result, or the effect, that the test's name promises.",
    };
    Some(case.hit(case.name, Severity::Medium, message))
}

fn returns_early(case: &Case) -> Option<Hit> {
    static CONDITIONAL: Pattern =
        Pattern::new(r"^return (?:if|unless) |^if[ (][^;]*[\s:{)]return;?\s*\}?$");
    let mut statements = case.body.children().flat_map(Node::statements);
    let (first, _) = (statements.next()?, statements.next()?);
    let severity = match first.text() {
        "return" | "return;" => Severity::Medium,
        text if text.lines().count() <= 3
            && CONDITIONAL.is_match(text)
            && !case::mentions_skip(text) =>
        {
            Severity::Low
        }
        _ => return None,
    };
    let message = HitMessage {
        title: "Test returns before it asserts".into(),
        impact: "It is counted as passed, though it checked nothing.",
        fix: "Skip the test with the framework's own call, so that the report says so.",
    };
    Some(case.hit(first, severity, message))
}

fn catches_its_failure(attempt: Node) -> Option<Hit> {
    let failures = attempt.spec().tests.failures;
    let catches_failure = |handler: &Node| {
        let is_broad = handler
            .get(Slot::Caught)
            .is_none_or(|caught| failures.has(caught.unwrapped().text()));
        handler.is(Role::Handler)
            && is_broad
            && handler
                .get(Slot::Body)
                .is_some_and(|it| it.statements().next().is_none())
    };
    let handler = attempt.children().find(catches_failure)?;
    let is_assertion = |statement: Node| {
        words_of(statement.text())
            .take(2)
            .any(|it| WordList("assert* expect fail").has_any_case(it))
    };
    let message = HitMessage {
        title: "Test swallows its own failure".into(),
        impact: "A failed assertion is caught and dropped, so the test cannot fail.",
        fix: "Remove the handler, or assert the exception with the framework's own call.",
    };
    let asserts = attempt.get(Slot::Body)?.statements().any(is_assertion);
    asserts.then(|| Hit::in_syntax(handler, attempt, Severity::Medium, message))
}

/// Whether any word of the code, outside strings and comments, is one by which a test can fail.
fn can_fail(code: Node) -> bool {
    let own = code.spec().tests.assertions;
    // In shell a bare `[ … ]` asserts, and a DOM query throws when it finds nothing.
    let asserts_implicitly = |text: &str| {
        ["[ ", "getBy", "findBy", "AllBy", ")?", "await?"]
            .iter()
            .any(|it| text.contains(it))
    };
    let is_failing_script =
        |node: Node| node.is(Role::String) && node.text().contains("throw new ");
    code.has_word(|word| ASSERTIONS.has_any_case(word) || own.has_any_case(word))
        || asserts_implicitly(code.text())
        || code.descendants().any(is_failing_script)
}
