//! The functions and types that a file defines, and which of them are tests.

use std::collections::HashMap;

use super::languages::Language;
use super::node::Node;
use super::node_path::NodePath;
use super::spec::{Role, Slot};
use super::tree::SyntaxTree;
use crate::code::text::{Lines, Text, WordList, ascii_words};

/// A qualified name keeps this many of its innermost parts.
const NAME_PARTS: usize = 6;

/// A file's definitions.
#[derive(Debug, Clone, Default)]
pub struct Outline {
    definitions: Vec<Definition>,
    /// The indexes of the definitions, by the last part of their name.
    by_name: HashMap<String, Vec<usize>>,
    /// For each line, the index of its innermost definition.
    owners: Vec<Option<u32>>,
    /// The lines of each test, in order and not nested.
    tests: Vec<Lines>,
}

/// A named function or type.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Definition {
    /// The name, qualified by what encloses it, as in `Store.save`.
    pub name: String,
    pub kind: DefinitionKind,
    pub lines: Lines,
    /// The text before its body or, without one, its first line.
    pub signature: String,
}

/// What a definition defines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DefinitionKind {
    Function,
    Type,
}

impl Outline {
    /// Parses a file and outlines it. `None` for an unknown language, or text that cannot be parsed
    /// within the budget.
    pub fn parse(path: &str, text: &Text) -> Option<Self> {
        let tree = SyntaxTree::parse(Language::detect(path, text)?, path, text)?;
        Some(Self::of_tree(&tree, text))
    }

    /// Outlines a file that is already parsed.
    pub fn of_tree(tree: &SyntaxTree, text: &Text) -> Self {
        let mut walk = OutlineWalk::default();
        tree.walk(|_| true, |place| walk.visit(place, text));
        let mut outline = walk.outline;
        outline.index_lines(text.line_count());
        outline
    }

    /// All the definitions, in file order.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// The definitions whose name, without what encloses them, is `name`.
    pub fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Definition> + use<'a> {
        self.by_name
            .get(name)
            .into_iter()
            .flatten()
            .map(|&index| &self.definitions[index])
    }

    /// The innermost definition that holds `line`.
    pub fn enclosing(&self, line: u32) -> Option<&Definition> {
        let index = self.owners.get(line as usize).copied().flatten()?;
        self.definitions.get(index as usize)
    }

    /// Whether `line` is in a definition that an attribute or its name marks as a test.
    pub fn is_test(&self, line: u32) -> bool {
        let next = self.tests.partition_point(|test| test.last < line);
        self.tests.get(next).is_some_and(|test| test.first <= line)
    }

    /// Adds a definition. `scopes` has the names that qualify it, and then its own.
    fn add(&mut self, node: Node, scopes: &[NamedScope]) {
        let innermost = &scopes[scopes.len().saturating_sub(NAME_PARTS)..];
        let parts: Vec<&str> = innermost.iter().map(|scope| scope.name).collect();
        let name = parts.join(".").replace("::", ".");
        let kind = if node.is(Role::Type) {
            DefinitionKind::Type
        } else {
            DefinitionKind::Function
        };
        let lines = Lines::new(
            node.lines().first,
            node.lines().last.min(node.part.lines.last),
        );
        let signature = signature_of(node).to_owned();
        let own_name = name.rsplit('.').next().unwrap_or_default().to_owned();
        self.by_name
            .entry(own_name)
            .or_default()
            .push(self.definitions.len());
        self.definitions.push(Definition {
            name,
            kind,
            lines,
            signature,
        });
    }

    /// Marks lines as a test, unless they lie within the last one.
    fn add_test(&mut self, lines: Lines) {
        if self.tests.last().is_none_or(|last| last.last < lines.last) {
            self.tests.push(lines);
        }
    }

    /// Records the innermost definition of each line.
    fn index_lines(&mut self, line_count: u32) {
        let mut upcoming = (0..).zip(&self.definitions).peekable();
        let mut open: Vec<(u32, &Definition)> = Vec::new();
        for line in 0..=line_count {
            while let Some(started) = upcoming.next_if(|(_, next)| next.lines.first <= line) {
                open.push(started);
            }
            while open.last().is_some_and(|(_, last)| last.lines.last < line) {
                open.pop();
            }
            self.owners.push(open.last().map(|&(index, _)| index));
        }
    }
}

/// The state of the walk that builds an outline.
#[derive(Default)]
struct OutlineWalk<'t> {
    outline: Outline,
    /// The names that enclose the current node, outermost first.
    scopes: Vec<NamedScope<'t>>,
    /// The depth of a test attribute that waits for the definition after it.
    pending_test: Option<usize>,
}

/// A name that qualifies what lies within a node, with that node's depth.
struct NamedScope<'t> {
    depth: usize,
    name: &'t str,
}

impl<'t> OutlineWalk<'t> {
    fn visit(&mut self, place: NodePath<'_, 't>, text: &Text) {
        let node = place.node;
        let role = node.role();
        let depth = place.above.len();
        let still_open = self.scopes.partition_point(|scope| scope.depth < depth);
        self.scopes.truncate(still_open);

        // A test attribute marks the definition that holds it, or else the next node beside it.
        if role == Role::Attribute && is_test_attribute(node) {
            match owner_of(place) {
                Some(owner) => self.outline.add_test(owner.lines()),
                None => self.pending_test = Some(depth),
            }
        } else if !matches!(role, Role::Attribute | Role::Comment)
            && self.pending_test.is_some_and(|pending| depth <= pending)
        {
            self.pending_test = None;
            self.outline.add_test(node.lines());
        }

        // A name on an unknown line was made up to complete a hunk.
        let Some(name) = name_of(place).filter(|name| text.knows(name.lines())) else {
            return;
        };
        if node.spec().tests.definitions.has(name.text()) {
            self.outline.add_test(node.lines());
        }
        if role != Role::Module {
            if let Some(receiver) = receiver_of(node) {
                self.open_scope(depth, receiver);
            }
            self.open_scope(depth, name);
            self.outline.add(node, &self.scopes);
        }
    }

    fn open_scope(&mut self, depth: usize, name: Node<'t>) {
        let name = short_name(name);
        self.scopes.push(NamedScope { depth, name });
    }
}

/// The name of a definition. A lambda takes that of what it is assigned to.
fn name_of<'t>(place: NodePath<'_, 't>) -> Option<Node<'t>> {
    let node = place.node;
    let name = match node.role() {
        // `struct stat buffer;` in C only mentions a type.
        Role::Type if node.get(Slot::Body).is_none() && node.children().nth(1).is_none() => None,
        Role::Function | Role::Type | Role::Module => node.get(Slot::Name),
        Role::Lambda => place
            .parent()
            .filter(|parent| parent.is(Role::Assignment))?
            .get(Slot::Target),
        _ => None,
    };
    name.map(Node::unwrapped)
}

fn signature_of(node: Node<'_>) -> &str {
    const MAX_BYTES: usize = 2000;
    let text = node.opening(MAX_BYTES);
    let length = match node.get(Slot::Body) {
        Some(body) => body.raw.start_byte().saturating_sub(node.raw.start_byte()),
        None => text.find('\n').unwrap_or(text.len()),
    };
    text[..text.floor_char_boundary(length)].trim_end()
}

/// The type of a method that is defined outside it, as in Go.
fn receiver_of(node: Node) -> Option<Node> {
    let declaration = node.get(Slot::Receiver)?.children().next()?;
    declaration
        .children()
        .last()?
        .descendants()
        .find(|inner| inner.is(Role::Name))
}

/// A name without type arguments, and never long.
fn short_name(name: Node<'_>) -> &str {
    const MAX_BYTES: usize = 100;
    let text = name.opening(MAX_BYTES);
    text.split(['<', '\n'])
        .next()
        .unwrap_or(text)
        .trim_matches(['"', '\'', ' '])
}

/// Whether an attribute, such as `#[test]` or `@Test`, marks its definition as test code.
fn is_test_attribute(attribute: Node) -> bool {
    const MAX_WORDS: usize = 6;
    const MAX_BYTES: usize = 300;
    // `cfg(not(test))`, `cfg_attr(test, ..)` and `@VisibleForTesting` are on product code.
    const NEGATIONS: WordList = WordList("not attr For");
    let marks = attribute.spec().tests.attributes;
    let before_strings = attribute.text().split('"').next().unwrap_or_default();
    let mut words = ascii_words(before_strings).take(MAX_WORDS);
    let telling = words.find(|word| marks.has(word) || NEGATIONS.has(word));
    telling.is_some_and(|word| marks.has(word))
        && !also_builds_product(attribute.opening(MAX_BYTES))
}

/// Whether a `cfg(any(..))` also holds outside tests. `cfg(any(test, unix))` does, and
/// `cfg(any(test, feature = "mocks"))` does not.
fn also_builds_product(attribute: &str) -> bool {
    const FOR_TESTS: WordList = WordList("*test* *mock* *fuzz* *bench* *util*");
    let Some((_, conditions)) = attribute.split_once("cfg(any(") else {
        return false;
    };
    let mut conditions = conditions.split(',');
    conditions.any(|condition| condition.contains(char::is_alphabetic) && !FOR_TESTS.has(condition))
}

/// What holds an attribute, where it does not just come before its definition.
fn owner_of<'t>(attribute: NodePath<'_, 't>) -> Option<Node<'t>> {
    if attribute.node.text().starts_with("#!") {
        return attribute.parent();
    }
    let mut outer = attribute
        .ancestors()
        .take(2)
        .take_while(|node| !node.is(Role::Block));
    outer.find(|node| matches!(node.role(), Role::Function | Role::Type))
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn definitions_are_qualified_in_every_language() {
        let files = [
            ("a.py", "class Store:\n  def save(self):\n    x()\n"),
            ("a.JSX", "class Store {\n  save() {\n    return <a/> } }\n"),
            ("a.ts", "class Store<T> {\n  save = () => {\n    <T>x } }\n"),
            (
                "a.tsx",
                "class Store {\n  save(): A {\n    return <a/> } }\n",
            ),
            ("a.go", "package a\nfunc (s *Store[T]) save() {\n  x() }\n"),
            (
                "a.rs",
                "impl<T> Save for Store<T> {\n  fn save() {\n    x() } }\n",
            ),
            ("A.java", "class Store {\n  void save() {\n    x(); } }\n"),
            ("a.cpp", "\nint *Store::save(int a) {\n  x(); }\n"),
            ("a.cs", "class Store {\n  void save() {\n    x(); } }\n"),
            ("Rakefile", "class Store\n  def save\n    x\n  end\nend\n"),
            (
                "a.php",
                "<?php class Store {\n  function save() {\n    x(); } }\n",
            ),
        ];
        let name = |path, code: &str| {
            let outline = Outline::parse(path, &Text::new(code)).unwrap();
            outline
                .enclosing(3)
                .map(|definition| definition.name.clone())
                .unwrap_or_default()
        };
        for (path, code) in files {
            assert_eq!(name(path, code), "Store.save", "{path}");
        }
        assert_eq!(
            name("a.c", "\nchar *save(void) {\n  struct stat s; }\n"),
            "save"
        );
        assert_eq!(
            name("run", "#!/usr/bin/env -S bash -e\nsave() {\n  x\n}\n"),
            "save"
        );
        assert!(Outline::parse("notes.txt", &Text::new("x")).is_none());
    }

    #[test]
    fn attributes_mark_tests() {
        let tests = |path, code: &str| {
            let outline = Outline::parse(path, &Text::new(code)).unwrap();
            (1..=5)
                .filter(|&line| outline.is_test(line))
                .collect::<Vec<_>>()
        };
        let rust = "#[cfg(test)]\n#[a]\nmod m {}\n#[cfg(not(test))]\nfn f() {}\n";
        assert_eq!(tests("a.rs", rust), [3]);
        assert_eq!(
            tests("A.java", "class A {\n@Test\nvoid a() {}\nvoid b() {}\n}"),
            [2, 3]
        );
        assert_eq!(
            tests("a.cs", "class A {\n[Fact]\nvoid a() {}\nvoid b() {}\n}"),
            [2, 3]
        );
    }
}
