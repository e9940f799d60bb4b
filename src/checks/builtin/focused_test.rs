//! A test that switches all the others off.

use crate::checks::engine::{Check, FileFilter, Hit, ManualPage, Message, Method, ParsedSource};
use crate::code::change::Lines;
use crate::code::finding::{Category, Severity};
use crate::code::syntax::Language::{Go, JavaScript, Php, Python, Ruby, TypeScript};
use crate::code::syntax::{Node, NodePath, Role};

pub static CHECK: Check = Check {
    id: "focused-test",
    summary: "A test marked to run alone",
    gate: None,
    category: Category::Test,
    page: ManualPage {
        finds: "`it.only`, `describe.only`, `fit`, `fdescribe`, Ginkgo's `FIt`, RSpec's `:focus`, \
                Pest's `->only()` and pytest's `mark.only`, in test code.",
        matters: "The other tests stop running, and the suite still reports a pass.",
        example: "```js\nit.only(\"adds\", () => expect(add(1, 2)).toBe(3));\n```\n\nDrop `.only`.",
        quiet: "Methods of the same name on other things, such as `model.fit(data)`, and such \
                words in strings and comments.",
    },
    reach: FileFilter::Authored,
    method: Method::Code {
        languages: &[Python, JavaScript, TypeScript, Go, Ruby, Php],
        scan,
    },
};

fn scan(source: &ParsedSource) -> Vec<Hit> {
    if source.is_test_data() || !source.is_test_file() {
        return Vec::new();
    }
    source.visit_changed(|NodePath { node, .. }| {
        if !is_focus(node) {
            return None;
        }
        let message = Message {
            title: "Focused test switches the others off".into(),
            impact: "The other tests no longer run, and the suite still passes.",
            fix: "Remove the focus, so that the whole suite runs.",
        };
        let line = node.lines().first;
        Some(Hit::in_text(
            Lines::one(line),
            source.text.line(line),
            Severity::Medium,
            message,
        ))
    })
}

fn is_focus(node: Node) -> bool {
    let tests = &node.spec().tests;
    if node.is(Role::Attribute) {
        return node
            .children()
            .next()
            .is_some_and(|mark| tests.focus.has_path(&mark.path()));
    }
    let Some(call) = node.as_call() else {
        return false;
    };
    let arguments = call.arguments();
    // `fit(data)` is a common name; a test's first argument describes it.
    let is_described =
        || call.name() != "fit" || arguments.first().is_some_and(|it| it.is(Role::String));
    // `it.only.each(rows)` focuses too.
    let path = call.path.strip_suffix(&["each"]).unwrap_or(&call.path);
    let is_outer = call.path.ends_with(&["each"])
        && node.children().next().is_some_and(|it| it.is(Role::Call));
    let has_tag = || {
        let is_tag = |tag: &Node| [":focus", "focus: true", ":focus => true"].contains(&tag.text());
        (tests.calls.has(call.name()) || ["describe", "context"].contains(&call.name()))
            && arguments.iter().any(is_tag)
    };
    tests.focus.has_path(path) && is_described() && !is_outer || has_tag()
}

#[cfg(test)]
mod tests {

    use crate::checks::fixtures::lines_found;

    #[test]
    fn test_data_is_not_a_test() {
        let code = "it.only('adds', () => { add(); });\nit('sums', () => { sum(); });\n";
        assert_eq!(lines_found("test/a.js", "", code), [1, 2]);
        assert!(lines_found("test/fixtures/a.js", "", code).is_empty());
    }
}
