//! Tells whether a test can fail: by itself, or through a helper.

use super::case::TestCase;
use crate::checks::engine::ParsedSource;
use crate::code::syntax::{Call, Node, Role};
use crate::code::text::{WordList, ascii_words};

/// Words by which a test can fail, in any language.
pub(super) const ASSERTIONS: WordList = WordList(
    "assert* expect* should* must* verif* check* requir* refute* fail* ensure* validat* snapshot* \
     compar* approv*",
);
/// Code that can fail with none of those words. In shell a bare `[ … ]` asserts, a DOM query throws
/// when it finds nothing, and Rust's `?` returns an error.
const IMPLICIT_ASSERTIONS: [&str; 6] = ["[ ", "getBy", "findBy", "AllBy", ")?", "await?"];
/// Words in the name of a helper that is likely to assert.
const HELPERS: WordList = WordList(
    "test* wait* await* until eventually exercise scenario roundtrip case suite benchmark",
);
/// The names under which a test hands itself to a helper.
const TEST_HANDLES: WordList = WordList("t tt self this $this");

/// How many definitions with a helper's name are read.
const MAX_DEFINITIONS: usize = 8;
/// How many words of a helper are read.
const MAX_HELPER_WORDS: usize = 5000;

/// Whether `code` itself has something by which a test can fail.
pub(super) fn can_fail(code: Node) -> bool {
    let throws_in_script = |node: Node| node.is(Role::String) && node.text().contains("throw new ");
    code.has_word(|word| is_assertion_word(word, code))
        || IMPLICIT_ASSERTIONS
            .iter()
            .any(|text| code.text().contains(text))
        || code.descendants().any(throws_in_script)
}

/// Whether a test calls something that may assert for it.
pub(super) fn calls_asserting_helper(case: &TestCase, source: &ParsedSource) -> bool {
    let mut calls = case.body.descendants().filter_map(Node::as_call);
    calls.any(|call| may_assert(&call, source)) || only_calls_inherited_body(case, source)
}

/// Whether `word` asserts, in any language or in that of `node`.
fn is_assertion_word(word: &str, node: Node) -> bool {
    ASSERTIONS.has_any_case(word) || node.spec().tests.assertions.has_any_case(word)
}

fn may_assert(call: &Call, source: &ParsedSource) -> bool {
    if call
        .arguments()
        .iter()
        .any(|argument| TEST_HANDLES.has(argument.text()))
    {
        return true;
    }
    let mut definitions = source
        .outline()
        .into_iter()
        .flat_map(|outline| outline.named(call.name()))
        .take(MAX_DEFINITIONS)
        .peekable();
    // Of a helper that is defined elsewhere, only its name can tell.
    if definitions.peek().is_none() {
        let is_inherited = matches!(
            call.path[..],
            ["self" | "this" | "super" | "parent" | "static", _]
        );
        return is_inherited || ascii_words(call.name()).any(|word| HELPERS.has_any_case(word));
    }
    // A helper's own helpers are not followed, so one that names any is assumed to assert.
    definitions
        .flat_map(|helper| ascii_words(source.text.slice(helper.lines)).take(MAX_HELPER_WORDS))
        .any(|word| is_assertion_word(word, call.node) || HELPERS.has_any_case(word))
}

/// Whether a test method is one call of an inherited helper. Such a helper has a long name, which
/// the names of the tests that share it repeat.
fn only_calls_inherited_body(case: &TestCase, source: &ParsedSource) -> bool {
    const MIN_NAME_WORDS: usize = 3;
    let mut statements = case.statements();
    let (Some(only), None) = (statements.next(), statements.next()) else {
        return false;
    };
    let [helper] = only.path()[..] else {
        return false;
    };
    let definition = source.definition_at(case.name.lines().first);
    let is_method = definition.is_some_and(|name| name.contains('.'));
    is_method && ascii_words(helper).count() >= MIN_NAME_WORDS && case.name.text().contains(helper)
}
