//! A test case, however a framework declares one.

use super::ASSERTIONS;
use crate::checks::engine::{Hit, HitMessage, ParsedSource};
use crate::code::change::Lines;
use crate::code::finding::Severity;
use crate::code::syntax::{Call, Node, NodePath, Role, Slot};
use crate::code::text::{Pattern, WordList, words_of};

pub(super) struct Case<'t> {
    pub whole: Node<'t>,
    /// Its name, or the string that describes it.
    pub name: Node<'t>,
    pub body: Node<'t>,
    /// Its attributes and signature.
    head: String,
}

impl<'t> Case<'t> {
    pub fn at(place: NodePath<'_, 't>, source: &ParsedSource) -> Option<Self> {
        let (whole, tests) = (place.node, &place.node.spec().tests);
        let (name, function) = match whole.role() {
            Role::Function => (whole.get(Slot::Name)?.unwrapped(), whole),
            Role::Call if whole.name_among(tests.calls).is_some() => {
                let call = whole.as_call().filter(|call| call.path.len() == 1)?;
                let name = *call.arguments().first().filter(|it| it.is(Role::String))?;
                let mut parts = call.arguments().into_iter().chain(whole.children());
                (name, parts.find(|it| it.is(Role::Lambda))?)
            }
            _ => return None,
        };
        let body = function.get(Slot::Body)?;
        let line = name.lines().first;
        let is_attribute = |text: &&str| {
            ["@", "#[", "["]
                .iter()
                .any(|it| text.trim_start().starts_with(it))
        };
        let above = (1..whole.lines().first)
            .rev()
            .take(8)
            .map(|number| source.text.line(number))
            .take_while(is_attribute);
        let own = source.text.slice(Lines::new(whole.lines().first, line));
        let head: String = above
            .chain([&own[..own.floor_char_boundary(500)]])
            .collect::<Vec<_>>()
            .join("\n");

        let attributes = head.split(name.text()).next().unwrap_or_default();
        let is_marked = |mark: &str| {
            attributes
                .lines()
                .filter(is_attribute)
                .any(|it| words_of(it).take(4).any(|word| word == mark))
        };
        let is_nested = || place.ancestors().any(|outer| outer.is(Role::Function));
        let is_case = !whole.is(Role::Function)
            || (tests.names.has(name.text())
                || tests.definitions.has(name.text())
                || tests.attributes.iter().any(is_marked))
                && !is_nested()
                && ![
                    "fixture",
                    "cfg(test)",
                    "TestMain",
                    "bench",
                    "Provider",
                    "Before",
                    "After",
                ]
                .iter()
                .any(|it| head.contains(it));
        is_case.then_some(Self {
            whole,
            name,
            body,
            head,
        })
    }

    /// Whether it is skipped, expects an exception, or says that running through is the point.
    pub fn is_excused(&self, source: &ParsedSource) -> bool {
        static ON_PURPOSE: Pattern = Pattern::new(concat!(
            r"(?i-u)(?:not?|n't|nt|without|never)[ _]?(?:\w+[ _])?(?:raise|throw|thrown|crash|panic|fail|error|exception|",
            r"hang|leak|deadlock|warn|assert)|smoke|compil|should_panic|expected ?=|Expected?Exception|xfail|timeout|race",
        ));
        let text = source.text.slice(self.whole.lines());
        let is_off = || {
            self.whole
                .spec()
                .tests
                .skips
                .iter()
                .any(|skip| self.head.replace(' ', "").contains(skip))
        };
        ON_PURPOSE.is_match(&self.head)
            || ON_PURPOSE.is_match(text)
            || mentions_skip(text)
            || is_off()
    }

    /// Whether it calls something that may assert for it.
    pub fn hands_over(&self, source: &ParsedSource) -> bool {
        const HELPERS: WordList =
            WordList("test* wait* await* exercise scenario roundtrip case suite benchmark");
        let own = self.whole.spec().tests.assertions;
        let may_assert = |call: &Call| {
            let is_own = matches!(
                call.path[..],
                ["self" | "this" | "super" | "parent" | "static", _]
            );
            let takes_the_test = call
                .arguments()
                .iter()
                .any(|it| ["t", "tt", "self", "this", "$this"].contains(&it.text()));
            let mut helpers = source
                .outline()
                .into_iter()
                .flat_map(|it| it.named(call.name()))
                .take(8)
                .peekable();
            if helpers.peek().is_none() {
                return is_own
                    || takes_the_test
                    || words_of(call.name()).any(|word| HELPERS.has_any_case(word));
            }
            // A helper's own helpers are not followed, so one that calls any is given the benefit.
            helpers.any(|helper| {
                let mut words = words_of(source.text.slice(helper.lines)).take(5000);
                takes_the_test
                    || words.any(|it| {
                        ASSERTIONS.has_any_case(it)
                            || own.has_any_case(it)
                            || HELPERS.has_any_case(it)
                    })
            })
        };
        // An inherited helper is named after the tests that share it, and is all that they call.
        let is_shared_body = || {
            let mut statements = self.body.children().flat_map(Node::statements);
            let only = statements
                .next()
                .filter(|_| statements.next().is_none())
                .map(Node::path);
            let is_method = source
                .definition_at(self.name.lines().first)
                .is_some_and(|it| it.contains('.'));
            let Some([name]) = only.as_deref() else {
                return false;
            };
            is_method && words_of(name).count() > 2 && self.name.text().contains(name)
        };
        self.body
            .descendants()
            .filter_map(Node::as_call)
            .any(|call| may_assert(&call))
            || is_shared_body()
    }

    /// A finding on the first line of `site`.
    pub fn hit(&self, site: Node, severity: Severity, message: HitMessage) -> Hit {
        let hit = Hit::in_syntax(self.name, self.whole, severity, message);
        Hit {
            lines: Lines::one(site.lines().first),
            statement_start: self.whole.lines().first,
            ..hit
        }
    }
}

pub(super) fn mentions_skip(code: &str) -> bool {
    words_of(code).any(|word| WordList("skip skipped pending omit incomplete").has_any_case(word))
}
