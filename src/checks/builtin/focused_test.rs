//! Finds a test that switches all the others off.

use crate::checks::engine::{Check, FileFilter, Hit, HitMessage, ManualPage, Method, ParsedSource};
use crate::code::change::Lines;
use crate::code::finding::{Category, Severity};
use crate::code::syntax::Language::{Go, JavaScript, Php, Python, Ruby, TypeScript};
use crate::code::syntax::{Call, Node, Role};

/// The `focused-test` check.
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
    files: FileFilter::Authored,
    method: Method::Code {
        languages: &[Python, JavaScript, TypeScript, Go, Ruby, Php],
        scan,
    },
};

fn scan(source: &ParsedSource) -> Vec<Hit> {
    if source.is_test_data() || !source.is_test_file() {
        return Vec::new();
    }
    source.visit_changed(|node_path| {
        if !is_focus(node_path.node) {
            return None;
        }
        let message = HitMessage {
            title: "Focused test switches the others off".into(),
            impact: "The other tests no longer run, and the suite still passes.",
            fix: "Remove the focus, so that the whole suite runs.",
        };
        let line = node_path.node.lines().first;
        let code = source.text.line(line);
        Some(Hit::in_text(
            Lines::one(line),
            code,
            Severity::Medium,
            message,
        ))
    })
}

/// Whether `node` is an attribute or a call that focuses a test.
fn is_focus(node: Node) -> bool {
    if node.is(Role::Attribute) {
        let focus = node.spec().tests.focus;
        let name = node.children().next();
        return name.is_some_and(|name| focus.has_path(&name.path()));
    }
    node.as_call()
        .is_some_and(|call| is_focus_call(&call) || has_focus_tag(&call))
}

/// Whether it is a call such as `it.only(..)` or `fit(..)`.
fn is_focus_call(call: &Call) -> bool {
    // `it.only.each(rows)` focuses too.
    let path = call.path.strip_suffix(&["each"]).unwrap_or(&call.path);
    if !call.node.spec().tests.focus.has_path(path) {
        return false;
    }
    // `fit(data)` is a common name; a test's first argument describes it.
    if call.name() == "fit" {
        return call
            .arguments()
            .first()
            .is_some_and(|first| first.is(Role::String));
    }
    // `it.only.each(rows)(..)` is two calls, and only the inner one is reported.
    let callee = call.node.children().next();
    let is_outer = call.name() == "each" && callee.is_some_and(|callee| callee.is(Role::Call));
    !is_outer
}

/// Whether it declares a test or a group with RSpec's `:focus` tag.
fn has_focus_tag(call: &Call) -> bool {
    const TAGS: [&str; 3] = [":focus", "focus: true", ":focus => true"];
    let declares_tests = call.node.spec().tests.calls.has(call.name())
        || matches!(call.name(), "describe" | "context");
    declares_tests
        && call
            .arguments()
            .iter()
            .any(|argument| TAGS.contains(&argument.text()))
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
