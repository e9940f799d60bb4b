//! Reads the steps of a script from the bash grammar's tree.

use tree_sitter::Node;

use super::loose;
use super::steps::{
    IfEmpty, MAX_DEPTH, ShellAction, ShellCommand, ShellDialect, ShellOperator, ShellStep,
    ShellWord, WordPart,
};
use crate::code::syntax::languages::Language;
use crate::code::syntax::parse::FileGrammar;
use crate::code::text::Lines;

/// Reads a script. `None` if the parser's budget runs out.
pub(super) fn parse(source: &str) -> Option<Vec<ShellStep>> {
    let part = FileGrammar::new(Language::Shell, "sh").parse(source.into(), Lines::one(1), 0)?;
    let reader = BashReader { source, depth: 0 };
    Some(vec![reader.step(part.tree.root_node())])
}

/// Turns the grammar's nodes into steps and words.
#[derive(Clone, Copy)]
struct BashReader<'s> {
    source: &'s str,
    /// How many steps and words enclose the one being read.
    depth: usize,
}

/// What the grammar puts under a statement's redirections. That includes the rest of the line after
/// the opening of a here-document.
#[derive(Default)]
struct Redirections {
    /// The input, the files written, and the arguments that follow a file's name.
    command: ShellCommand,
    /// The stages after `<<EOF |`.
    piped: Vec<ShellStep>,
    /// The steps after `<<EOF &&`.
    later: Vec<ShellStep>,
}

impl<'s> BashReader<'s> {
    fn text(self, node: Node) -> &'s str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    /// The text in one of a node's fields, which is empty if the field is.
    fn field_text(self, node: Node, name: &str) -> String {
        let child = node.child_by_field_name(name);
        child.map_or("", |child| self.text(child)).to_owned()
    }

    /// The word in a node's `value` field, which is empty if the field is.
    fn value_word(self, node: Node) -> ShellWord {
        let value = node.child_by_field_name("value");
        value.map(|value| self.word(value)).unwrap_or_default()
    }

    /// The reader for what lies one level in. `None` at the limit.
    fn deeper(self) -> Option<Self> {
        if self.depth >= MAX_DEPTH {
            return None;
        }
        Some(Self {
            depth: self.depth + 1,
            ..self
        })
    }

    fn steps<'t>(self, nodes: impl IntoIterator<Item = Node<'t>>) -> Vec<ShellStep> {
        nodes
            .into_iter()
            .filter(|node| node.is_named() && node.kind() != "comment")
            .map(|node| self.step(node))
            .collect()
    }

    fn step(self, node: Node) -> ShellStep {
        let action = match self.deeper() {
            Some(inner) => inner.action(node),
            None => ShellAction::Unread,
        };
        ShellStep::new(node.byte_range(), action)
    }

    fn action(self, node: Node) -> ShellAction {
        let steps_in = |name| self.steps(field(node, name));
        match node.kind() {
            "ERROR" => {
                let steps = loose::parse(ShellDialect::Posix, self.source, node.byte_range());
                ShellAction::Group(steps)
            }
            "command" | "test_command" => self.redirected(self.command(node), node),
            "redirected_statement" => {
                let body = match node.child_by_field_name("body") {
                    Some(body) => self.step(body).action,
                    None => ShellAction::run(Vec::new()),
                };
                self.redirected(body, node)
            }
            "variable_assignment" => {
                ShellAction::Assign(self.field_text(node, "name"), self.value_word(node))
            }
            "pipeline" => ShellAction::Pipeline(self.steps(named(node))),
            "list" => self.chain(node),
            "negated_command" => ShellAction::Not(self.steps(named(node))),
            "subshell" => ShellAction::Subshell(self.steps(named(node))),
            "if_statement" => self.branches(&children(node)),
            "while_statement" => ShellAction::While {
                condition: steps_in("condition"),
                body: steps_in("body"),
            },
            "for_statement" => {
                let values = field(node, "value").into_iter();
                ShellAction::Each {
                    name: self.field_text(node, "variable"),
                    values: ShellWord::joined(values.map(|value| self.word(value))),
                    body: steps_in("body"),
                }
            }
            "case_statement" => ShellAction::Case {
                value: self.value_word(node),
                arms: named(node)
                    .filter(|child| child.kind() == "case_item")
                    .map(|arm| (self.field_text(arm, "value"), self.steps(named(arm))))
                    .collect(),
            },
            "function_definition" => {
                ShellAction::Function(self.field_text(node, "name"), steps_in("body").into())
            }
            _ => ShellAction::Group(self.steps(named(node))),
        }
    }

    /// Reads `a && b || c`. The grammar nests it to the left, as deep as it is long, so this loops.
    fn chain(self, mut node: Node) -> ShellAction {
        let mut links = Vec::new();
        while let ("list", [left, .., operator, right]) = (node.kind(), &children(node)[..]) {
            let operator = match operator.kind() {
                "||" => ShellOperator::Or,
                _ => ShellOperator::And,
            };
            links.push((operator, self.step(*right)));
            node = *left;
        }
        links.push((ShellOperator::And, self.step(node)));
        links.reverse();
        ShellAction::Chain(links)
    }

    /// Reads an `if`. `nodes` are the children of the `if` or of an `elif`, and then the later
    /// clauses.
    fn branches(self, nodes: &[Node]) -> ShellAction {
        let is_clause = |node: &Node| matches!(node.kind(), "elif_clause" | "else_clause");
        let (own, later) = nodes.split_at(nodes.iter().position(is_clause).unwrap_or(nodes.len()));
        let then_keyword = own.iter().position(|node| node.kind() == "then");
        let (condition, then) = own.split_at(then_keyword.unwrap_or(0));
        let otherwise = match (later, self.deeper()) {
            ([first, rest @ ..], Some(inner)) if first.kind() == "elif_clause" => {
                let action = inner.branches(&[&children(*first)[..], rest].concat());
                vec![ShellStep::new(first.byte_range(), action)]
            }
            _ => self.steps(later.iter().copied()),
        };
        ShellAction::If {
            condition: self.steps(condition.iter().copied()),
            then: self.steps(then.iter().copied()),
            otherwise,
        }
    }

    /// Reads a command's words. The expressions of a test are flattened into words too.
    fn command(self, node: Node) -> ShellAction {
        let mut words = Vec::new();
        let mut pending: Vec<Node> = children(node).into_iter().rev().collect();
        while let Some(next) = pending.pop() {
            if next.kind().ends_with("_expression") {
                pending.extend(children(next).iter().rev());
            } else if !is_redirect(&next) {
                words.push(self.word(next));
            }
        }
        ShellAction::run(words)
    }

    /// Gives the redirections of `node` to the last command of `action`.
    fn redirected(self, mut action: ShellAction, node: Node) -> ShellAction {
        let Redirections {
            command: extra,
            mut piped,
            mut later,
        } = self.redirections(node);
        let step = |action| ShellStep::new(node.byte_range(), action);
        if let Some(command) = last_command(&mut action) {
            command.words.extend(extra.words);
            command.writes.extend(extra.writes);
            if extra.input.is_some() {
                command.input = extra.input;
            }
        } else if let Some(input) = extra.input {
            // A loop or a group reads its input as if it were piped in.
            let feed = ShellAction::run(vec![ShellWord::from_text("echo"), input]);
            action = ShellAction::Pipeline(vec![step(feed), step(action)]);
        }
        if !piped.is_empty() {
            piped.insert(0, step(action));
            action = ShellAction::Pipeline(piped);
        }
        if !later.is_empty() {
            later.insert(0, step(action));
            action = ShellAction::Group(later);
        }
        action
    }

    fn redirections(self, node: Node) -> Redirections {
        let mut found = Redirections::default();
        let mut pending: Vec<Node> = named(node).filter(is_redirect).collect();
        while let Some(redirect) = pending.pop() {
            self.add_destination(redirect, &mut found.command);
            for child in named(redirect) {
                match child.kind() {
                    "file_redirect" => pending.push(child),
                    "pipeline" => found.piped.push(self.step(child)),
                    kind if kind == "heredoc_body" || redirect.kind() == "herestring_redirect" => {
                        found.command.input = Some(self.word(child));
                    }
                    _ => {}
                }
            }
            found.later.extend(self.steps(field(redirect, "right")));
        }
        found
    }

    /// Adds the file that a redirection reads or writes. The grammar takes all the words after it
    /// for files too, but they are arguments.
    fn add_destination(self, redirect: Node, command: &mut ShellCommand) {
        let destinations = field(redirect, "destination").into_iter();
        let mut words = destinations.map(|destination| self.word(destination));
        let file = words.next();
        if children(redirect).iter().any(|child| child.kind() == "<") {
            let cat = std::iter::once(ShellWord::from_text("cat")).chain(file);
            let step = ShellStep::new(redirect.byte_range(), ShellAction::run(cat.collect()));
            command.input = Some(ShellWord::from_part(WordPart::Output(vec![step])));
        } else if let Some(file) = file {
            command.writes.push(file);
        }
        command.words.extend(words);
    }

    fn word(self, node: Node) -> ShellWord {
        let is_expansion =
            node.kind().ends_with("expansion") || node.kind() == "command_substitution";
        let text = self.text(node);
        let is_quoted_list = text.ends_with("[@]}\"") || text == "\"$@\"";
        let mut word = ShellWord {
            pieces: Vec::new(),
            splits: is_expansion || is_quoted_list,
        };
        self.add_to_word(node, &mut word);
        word
    }

    /// Adds the pieces that a node stands for to a word.
    fn add_to_word(self, node: Node, word: &mut ShellWord) {
        let text = self.text(node);
        let Some(inner) = self.deeper() else {
            word.pieces.push(WordPart::Output(vec![self.step(node)]));
            return;
        };
        match node.kind() {
            "command_name" => {
                if let Some(name) = node.child(0) {
                    *word = inner.word(name);
                }
            }
            "concatenation" => {
                for child in children(node) {
                    inner.add_to_word(child, word);
                }
            }
            "array" => *word = ShellWord::joined(named(node).map(|item| inner.word(item))),
            "raw_string" | "ansi_c_string" => {
                let quoted = text.split_once('\'').map_or(text, |(_, quoted)| quoted);
                word.push_str(quoted.strip_suffix('\'').unwrap_or(quoted));
            }
            "string" | "heredoc_body" => inner.add_quoted(node, word),
            "simple_expansion" | "expansion" => {
                // The grammar gives an expansion the white space before it.
                word.push_str(&text[..text.len() - text.trim_start().len()]);
                word.pieces.push(inner.variable(node));
            }
            "command_substitution" | "process_substitution" => {
                word.pieces.push(WordPart::Output(inner.steps(named(node))));
            }
            _ => unescape(text, |_| true, word),
        }
    }

    /// Adds a double-quoted string or a here-document: its expansions, and the text between them.
    fn add_quoted(self, node: Node, word: &mut ShellWord) {
        let can_escape = |letter| "\"$`\\".contains(letter);
        let between = |from, to| self.source.get(from..to).unwrap_or_default();
        let quote_bytes = usize::from(node.kind() == "string");
        let mut at = node.start_byte() + quote_bytes;
        for child in named(node).filter(|child| !child.kind().ends_with("_content")) {
            unescape(between(at, child.start_byte()), can_escape, word);
            self.add_to_word(child, word);
            at = child.end_byte();
        }
        let rest = between(at, node.end_byte().saturating_sub(quote_bytes));
        unescape(rest, can_escape, word);
    }

    /// Reads `$name` or `${name…}`. An array's index is dropped.
    fn variable(self, node: Node) -> WordPart {
        let parts = children(node);
        let name = parts.iter().find(|part| part.is_named());
        let name = name.map_or("", |name| self.text(*name));
        let is_operator = |part: &Node| matches!(part.kind(), ":?" | ":-" | ":=" | "-");
        let if_empty = match parts.iter().position(is_operator) {
            Some(at) if parts[at].kind() == ":?" => IfEmpty::Fails,
            Some(at) => {
                let mut default = ShellWord::default();
                for part in parts[at..].iter().filter(|part| part.is_named()) {
                    self.add_to_word(*part, &mut default);
                }
                IfEmpty::Gives(default)
            }
            None => IfEmpty::Nothing,
        };
        WordPart::Variable(name.split('[').next().unwrap_or(name).to_owned(), if_empty)
    }
}

/// A node's children, without comments.
fn children(node: Node) -> Vec<Node> {
    let is_comment = |child: &Node| child.is_extra() && child.kind() == "comment";
    let mut all = Vec::with_capacity(node.child_count() as usize);
    all.extend(
        node.children(&mut node.walk())
            .filter(|child| !is_comment(child)),
    );
    all
}

/// A node's children, without comments, keywords and punctuation.
fn named(node: Node) -> impl Iterator<Item = Node> {
    children(node).into_iter().filter(Node::is_named)
}

/// The named children in one of a node's fields.
fn field<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk())
        .filter(Node::is_named)
        .collect()
}

fn is_redirect(node: &Node) -> bool {
    node.kind().ends_with("_redirect")
}

/// The command that an action ends with, unless it ends with a block.
fn last_command(action: &mut ShellAction) -> Option<&mut ShellCommand> {
    match action {
        ShellAction::Run(command) => Some(command),
        ShellAction::Pipeline(steps) | ShellAction::Not(steps) => {
            last_command(&mut steps.last_mut()?.action)
        }
        ShellAction::Chain(links) => last_command(&mut links.last_mut()?.1.action),
        _ => None,
    }
}

/// Adds text to a word. A backslash joins two lines, or escapes what `can_escape` accepts.
fn unescape(text: &str, can_escape: fn(char) -> bool, word: &mut ShellWord) {
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            word.push(letter);
            continue;
        }
        match letters.next_if(|&next| next == '\n' || can_escape(next)) {
            Some('\n') => {}
            Some(escaped) => word.push(escaped),
            None => word.push('\\'),
        }
    }
}
