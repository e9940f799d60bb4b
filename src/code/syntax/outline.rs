//! The functions and types that a file defines, and which of them are tests.

use std::collections::HashMap;

use super::languages::Language;
use super::node::{Node, NodePath};
use super::spec::{Role, Slot};
use super::tree::SyntaxTree;
use crate::code::change::Lines;
use crate::code::text::{Text, WordList, words_of};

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
    /// In order, and not nested.
    tests: Vec<Lines>,
}

/// A named function or type.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Definition {
    /// Qualified by what encloses it, as in `Store.save`.
    pub name: String,
    pub kind: DefinitionKind,
    pub lines: Lines,
    /// The text before its body or, without one, its first line.
    pub signature: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DefinitionKind {
    Function,
    Type,
}

impl Outline {
    /// `None` for an unknown language, or text that cannot be parsed within the budget.
    pub fn of(path: &str, text: &Text) -> Option<Self> {
        let tree = SyntaxTree::parse(Language::detect(path, text)?, path, text)?;
        Some(Self::of_tree(&tree, text))
    }

    pub fn of_tree(tree: &SyntaxTree, text: &Text) -> Self {
        let mut outline = Self::default();
        let mut scopes: Vec<(usize, &str)> = Vec::new();
        // The depth of a test attribute that waits for its definition.
        let mut marked: Option<usize> = None;
        tree.walk(
            |_| true,
            |place| {
                let (node, role, depth) = (place.node, place.node.role(), place.above.len());
                scopes.truncate(scopes.partition_point(|&(scope, _)| scope < depth));
                if role == Role::Attribute && is_test_attribute(node) {
                    match owner_of(place) {
                        Some(owner) => outline.add_test(owner.lines()),
                        None => marked = Some(depth),
                    }
                } else if !matches!(role, Role::Attribute | Role::Comment)
                    && marked.take_if(|marked| depth <= *marked).is_some()
                {
                    outline.add_test(node.lines());
                }
                let Some(name) = name_of(place).filter(|name| text.knows(name.lines())) else {
                    return;
                };
                if node.spec().tests.definitions.has(name.text()) {
                    outline.add_test(node.lines());
                }
                if role != Role::Module {
                    scopes.extend(receiver_of(node).map(|receiver| (depth, short(receiver))));
                    scopes.push((depth, short(name)));
                    outline.add(node, &scopes);
                }
            },
        );
        outline.index(text.line_count());
        outline
    }

    /// In file order.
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
        self.definitions()
            .get((*self.owners.get(line as usize)?)? as usize)
    }

    /// Whether `line` is in a definition that an attribute or its name marks as a test.
    pub fn is_test(&self, line: u32) -> bool {
        let next = self.tests.partition_point(|test| test.last < line);
        self.tests.get(next).is_some_and(|test| test.first <= line)
    }

    fn add(&mut self, node: Node, scopes: &[(usize, &str)]) {
        let innermost = &scopes[scopes.len().saturating_sub(NAME_PARTS)..];
        let name = innermost
            .iter()
            .map(|&(_, name)| name)
            .collect::<Vec<_>>()
            .join(".");
        let kind = if node.is(Role::Type) {
            DefinitionKind::Type
        } else {
            DefinitionKind::Function
        };
        let lines = Lines::new(
            node.lines().first,
            node.lines().last.min(node.part.lines.last),
        );
        let (name, signature) = (name.replace("::", "."), signature_of(node).to_owned());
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

    fn add_test(&mut self, lines: Lines) {
        if self.tests.last().is_none_or(|last| last.last < lines.last) {
            self.tests.push(lines);
        }
    }

    fn index(&mut self, line_count: u32) {
        let mut upcoming = (0..).zip(&self.definitions).peekable();
        let mut open: Vec<(u32, &Definition)> = Vec::new();
        for line in 0..=line_count {
            open.extend(std::iter::from_fn(|| {
                upcoming.next_if(|it| it.1.lines.first <= line)
            }));
            while open.pop_if(|it| it.1.lines.last < line).is_some() {}
            self.owners.push(open.last().map(|&(index, _)| index));
        }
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
            .filter(|it| it.is(Role::Assignment))?
            .get(Slot::Target),
        _ => None,
    };
    name.map(Node::unwrapped)
}

fn signature_of(node: Node<'_>) -> &str {
    let text = node.opening(2000);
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
        .find(|it| it.is(Role::Name))
}

/// A name without type arguments, and never long.
fn short(name: Node<'_>) -> &str {
    let text = name.opening(100);
    text.split(['<', '\n'])
        .next()
        .unwrap_or(text)
        .trim_matches(['"', '\'', ' '])
}

fn is_test_attribute(attribute: Node) -> bool {
    let mut words = words_of(attribute.text().split('"').next().unwrap_or_default()).take(6);
    let marks = attribute.spec().tests.attributes;
    // `cfg(not(test))` and `cfg_attr(test, ..)` are on product code.
    let stop = words.find(|word| marks.has(word) || ["not", "attr", "For"].contains(word));
    stop.is_some_and(|word| marks.has(word)) && !has_other_way_in(attribute.opening(300))
}

/// `cfg(any(test, unix))` is on product code, unlike `cfg(any(test, feature = "mocks"))`.
fn has_other_way_in(attribute: &str) -> bool {
    const FOR_TESTS: WordList = WordList("*test* *mock* *fuzz* *bench* *util*");
    let mut ways = attribute
        .split_once("cfg(any(")
        .into_iter()
        .flat_map(|it| it.1.split(','));
    ways.any(|way| way.contains(char::is_alphabetic) && !FOR_TESTS.has(way))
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
            let outline = Outline::of(path, &Text::new(code)).unwrap();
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
        assert!(Outline::of("notes.txt", &Text::new("x")).is_none());
    }

    #[test]
    fn attributes_mark_tests() {
        let tests = |path, code: &str| {
            let outline = Outline::of(path, &Text::new(code)).unwrap();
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
