//! Recognises a test case, however a framework declares one.

use crate::checks::engine::{Hit, HitMessage, ParsedSource};
use crate::code::change::Lines;
use crate::code::finding::Severity;
use crate::code::syntax::{Node, NodePath, Role, Slot};
use crate::code::text::{Pattern, WordList, ascii_words};

/// Text in a function's header which shows that it supports tests, and is not one.
const SUPPORT_CODE: [&str; 7] = [
    "fixture",
    "cfg(test)",
    "TestMain",
    "bench",
    "Provider",
    "Before",
    "After",
];
const SKIPS: WordList = WordList("skip skipped pending omit incomplete");

/// How many lines of attributes above a test are read.
const MAX_ATTRIBUTE_LINES: usize = 8;
/// How many words of an attribute are read.
const MAX_ATTRIBUTE_WORDS: usize = 4;
/// How many bytes of a test's signature are read.
const MAX_SIGNATURE_BYTES: usize = 500;

/// A test function, or a call such as `it("..", () => {})`.
pub(super) struct TestCase<'t> {
    pub whole: Node<'t>,
    /// Its name, or the string that describes it.
    pub name: Node<'t>,
    pub body: Node<'t>,
    /// The text of its attributes and its signature.
    header: String,
}

impl<'t> TestCase<'t> {
    /// The test case that this node is, if it is one.
    pub fn at(node_path: NodePath<'_, 't>, source: &ParsedSource) -> Option<Self> {
        let whole = node_path.node;
        let (name, function) = match whole.role() {
            Role::Function => (whole.get(Slot::Name)?.unwrapped(), whole),
            Role::Call => description_and_callback(whole)?,
            _ => return None,
        };
        let case = Self {
            whole,
            name,
            body: function.get(Slot::Body)?,
            header: header_of(whole, name, source),
        };
        if whole.is(Role::Function) && !case.is_test_function(node_path) {
            return None;
        }
        Some(case)
    }

    /// Whether a function's name or attribute makes it a test.
    fn is_test_function(&self, node_path: NodePath) -> bool {
        let tests = &self.whole.spec().tests;
        let name = self.name.text();
        let before_name = self.header.split(name).next().unwrap_or_default();
        let has_test_attribute = before_name
            .lines()
            .filter(|line| is_attribute(line))
            .flat_map(|line| ascii_words(line).take(MAX_ATTRIBUTE_WORDS))
            .any(|word| tests.attributes.iter().any(|attribute| attribute == word));
        if !tests.names.has(name) && !tests.definitions.has(name) && !has_test_attribute {
            return false;
        }
        let is_nested = node_path.ancestors().any(|outer| outer.is(Role::Function));
        !is_nested && !SUPPORT_CODE.iter().any(|text| self.header.contains(text))
    }

    /// The statements of its body that do something.
    pub fn statements(&self) -> impl Iterator<Item = Node<'t>> {
        self.body.children().flat_map(Node::statements)
    }

    /// Whether it is skipped, expects an exception, or says that running through is the point.
    pub fn needs_no_assertion(&self, source: &ParsedSource) -> bool {
        static ON_PURPOSE: Pattern = Pattern::new(concat!(
            r"(?i-u)(?:not?|n't|nt|without|never)[ _]?(?:\w+[ _])?(?:raise|throw|thrown|crash|panic|fail|error|exception|",
            r"hang|leak|deadlock|warn|assert)|smoke|compil|should_panic|expected ?=|Expected?Exception|xfail|timeout|race",
        ));
        let text = source.text.slice(self.whole.lines());
        if ON_PURPOSE.is_match(&self.header) || ON_PURPOSE.is_match(text) || mentions_skip(text) {
            return true;
        }
        let header = self.header.replace(' ', "");
        self.whole
            .spec()
            .tests
            .skips
            .iter()
            .any(|skip| header.contains(skip))
    }

    /// A hit about this test, which cites the first line of `site`.
    pub fn hit(&self, site: Node, severity: Severity, message: HitMessage) -> Hit {
        Hit {
            lines: Lines::one(site.lines().first),
            statement_start: self.whole.lines().first,
            ..Hit::in_syntax(self.name, self.whole, severity, message)
        }
    }
}

/// Whether `code` has a word for skipping a test.
pub(super) fn mentions_skip(code: &str) -> bool {
    ascii_words(code).any(|word| SKIPS.has_any_case(word))
}

/// The string and the function that a call such as `it("..", () => {})` is given.
fn description_and_callback(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    node.name_among(node.spec().tests.calls)?;
    let call = node.as_call().filter(|call| call.path.len() == 1)?;
    let arguments = call.arguments();
    let description = *arguments.first().filter(|first| first.is(Role::String))?;
    // A Ruby block follows the arguments.
    let mut parts = arguments.into_iter().chain(node.children());
    Some((description, parts.find(|part| part.is(Role::Lambda))?))
}

/// The lines of attributes above a test, nearest first, and then its own text down to its name.
fn header_of(whole: Node, name: Node, source: &ParsedSource) -> String {
    let first_line = whole.lines().first;
    let mut lines: Vec<&str> = (1..first_line)
        .rev()
        .take(MAX_ATTRIBUTE_LINES)
        .map(|number| source.text.line(number))
        .take_while(|line| is_attribute(line))
        .collect();
    let signature = source
        .text
        .slice(Lines::new(first_line, name.lines().first));
    lines.push(&signature[..signature.floor_char_boundary(MAX_SIGNATURE_BYTES)]);
    lines.join("\n")
}

fn is_attribute(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(['@', '[']) || line.starts_with("#[")
}
