//! Steps from the bash grammar.

use tree_sitter::Node;

use super::{
    IfEmpty, MAX_DEPTH, ShellAction, ShellCommand, ShellDialect, ShellOperator, ShellStep,
    ShellWord, WordPart, loose,
};
use crate::code::change::Lines;
use crate::code::syntax::languages::Language;
use crate::code::syntax::parse::Grammar;

pub(super) fn parse(source: &str) -> Option<Vec<ShellStep>> {
    let part = Grammar::new(Language::Shell, "sh").parse(source.into(), Lines::one(1), 0)?;
    Some(vec![
        Reader { source, depth: 0 }.step(part.tree.root_node()),
    ])
}

#[derive(Clone, Copy)]
struct Reader<'s> {
    source: &'s str,
    depth: usize,
}

fn children(node: Node) -> Vec<Node> {
    let is_comment = |it: &Node| it.is_extra() && it.kind() == "comment";
    let mut all = Vec::with_capacity(node.child_count() as usize);
    all.extend(node.children(&mut node.walk()).filter(|it| !is_comment(it)));
    all
}

fn named(node: Node) -> impl Iterator<Item = Node> {
    children(node).into_iter().filter(Node::is_named)
}

fn field<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk())
        .filter(Node::is_named)
        .collect()
}

impl<'s> Reader<'s> {
    fn text(self, node: Node) -> &'s str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn text_of(self, node: Node, name: &str) -> String {
        node.child_by_field_name(name)
            .map_or("", |it| self.text(it))
            .to_owned()
    }

    fn deeper(self) -> Option<Self> {
        (self.depth < MAX_DEPTH).then_some(Self {
            depth: self.depth + 1,
            ..self
        })
    }

    fn steps<'t>(self, nodes: impl IntoIterator<Item = Node<'t>>) -> Vec<ShellStep> {
        let is_step = |it: &Node| it.is_named() && it.kind() != "comment";
        nodes
            .into_iter()
            .filter(is_step)
            .map(|it| self.step(it))
            .collect()
    }

    fn step(self, node: Node) -> ShellStep {
        let action = self
            .deeper()
            .map_or(ShellAction::Unread, |inner| inner.action(node));
        ShellStep {
            bytes: node.byte_range(),
            action,
        }
    }

    fn action(self, node: Node) -> ShellAction {
        let within = |name| self.steps(field(node, name));
        match node.kind() {
            "ERROR" => ShellAction::Group(loose::parse(
                ShellDialect::Posix,
                self.source,
                node.byte_range(),
            )),
            "command" | "test_command" => self.redirected(self.command(node), node),
            "redirected_statement" => {
                let body = node
                    .child_by_field_name("body")
                    .map(|it| self.step(it).action);
                self.redirected(
                    body.unwrap_or_else(|| ShellAction::Run(ShellCommand::default())),
                    node,
                )
            }
            "variable_assignment" => {
                let value = node.child_by_field_name("value").map(|it| self.word(it));
                ShellAction::Assign(self.text_of(node, "name"), value.unwrap_or_default())
            }
            "pipeline" => ShellAction::Pipeline(self.steps(named(node))),
            "list" => self.chain(node),
            "negated_command" => ShellAction::Not(self.steps(named(node))),
            "subshell" => ShellAction::Subshell(self.steps(named(node))),
            "if_statement" => self.branches(&children(node)),
            "while_statement" => ShellAction::While {
                condition: within("condition"),
                body: within("body"),
            },
            "for_statement" => ShellAction::Each {
                name: self.text_of(node, "variable"),
                values: ShellWord::joined(field(node, "value").into_iter().map(|it| self.word(it))),
                body: within("body"),
            },
            "case_statement" => {
                let arms = named(node).filter(|it| it.kind() == "case_item");
                let value = node.child_by_field_name("value").map(|it| self.word(it));
                let arm = |it| (self.text_of(it, "value"), self.steps(named(it)));
                ShellAction::Case {
                    value: value.unwrap_or_default(),
                    arms: arms.map(arm).collect(),
                }
            }
            "function_definition" => {
                ShellAction::Function(self.text_of(node, "name"), within("body").into())
            }
            _ => ShellAction::Group(self.steps(named(node))),
        }
    }

    /// The grammar nests a chain to the left, as deep as it is long.
    fn chain(self, mut node: Node) -> ShellAction {
        let mut links = Vec::new();
        while let ("list", [left, .., operator, right]) = (node.kind(), &children(node)[..]) {
            let link = if operator.kind() == "||" {
                ShellOperator::Or
            } else {
                ShellOperator::And
            };
            links.push((link, self.step(*right)));
            node = *left;
        }
        links.push((ShellOperator::And, self.step(node)));
        links.reverse();
        ShellAction::Chain(links)
    }

    /// `nodes` are those of an `if` or an `elif`, and then the later clauses.
    fn branches(self, nodes: &[Node]) -> ShellAction {
        let is_clause = |it: &Node| matches!(it.kind(), "elif_clause" | "else_clause");
        let (own, later) = nodes.split_at(nodes.iter().position(is_clause).unwrap_or(nodes.len()));
        let (condition, then) =
            own.split_at(own.iter().position(|it| it.kind() == "then").unwrap_or(0));
        let otherwise = match (later, self.deeper()) {
            ([first, rest @ ..], Some(inner)) if first.kind() == "elif_clause" => {
                let action = inner.branches(&[&children(*first)[..], rest].concat());
                vec![ShellStep {
                    bytes: first.byte_range(),
                    action,
                }]
            }
            _ => self.steps(later.iter().copied()),
        };
        let [condition, then] = [condition, then].map(|it| self.steps(it.iter().copied()));
        ShellAction::If {
            condition,
            then,
            otherwise,
        }
    }

    fn command(self, node: Node) -> ShellAction {
        let mut words = Vec::new();
        let mut left: Vec<Node> = children(node).into_iter().rev().collect();
        while let Some(next) = left.pop() {
            match next.kind() {
                kind if kind.ends_with("_expression") => left.extend(children(next).iter().rev()),
                kind if kind.ends_with("_redirect") => {}
                _ => words.push(self.word(next)),
            }
        }
        ShellAction::Run(ShellCommand {
            words,
            ..ShellCommand::default()
        })
    }

    /// Gives the redirections of `node` to the last command of `action`.
    fn redirected(self, mut action: ShellAction, node: Node) -> ShellAction {
        let (mut extra, mut piped, mut later) = (ShellCommand::default(), Vec::new(), Vec::new());
        let mut left: Vec<Node> = named(node)
            .filter(|it| it.kind().ends_with("_redirect"))
            .collect();
        while let Some(redirect) = left.pop() {
            let bytes = redirect.byte_range();
            let mut files = field(redirect, "destination")
                .into_iter()
                .map(|it| self.word(it));
            if children(redirect).iter().any(|it| it.kind() == "<") {
                let words = [ShellWord::text("cat")]
                    .into_iter()
                    .chain(files.next())
                    .collect();
                let action = ShellAction::Run(ShellCommand {
                    words,
                    ..ShellCommand::default()
                });
                extra.input = Some(ShellWord::of(WordPart::Output(vec![ShellStep {
                    bytes,
                    action,
                }])));
            } else {
                extra.writes.extend(files.next());
            }
            extra.words.extend(files);
            for child in named(redirect) {
                match child.kind() {
                    "file_redirect" => left.push(child),
                    "pipeline" => piped.push(self.step(child)),
                    "heredoc_body" => extra.input = Some(self.word(child)),
                    _ if redirect.kind() == "herestring_redirect" => {
                        extra.input = Some(self.word(child));
                    }
                    _ => {}
                }
            }
            later.extend(self.steps(field(redirect, "right")));
        }
        let step = |action| ShellStep {
            bytes: node.byte_range(),
            action,
        };
        if let Some(command) = last_command(&mut action) {
            command.words.extend(extra.words);
            command.writes.extend(extra.writes);
            command.input = extra.input.or(command.input.take());
        } else if let Some(input) = extra.input {
            let words = vec![ShellWord::text("echo"), input];
            let feed = ShellAction::Run(ShellCommand {
                words,
                ..ShellCommand::default()
            });
            action = ShellAction::Pipeline(vec![step(feed), step(action)]);
        }
        if !piped.is_empty() {
            action = ShellAction::Pipeline([step(action)].into_iter().chain(piped).collect());
        }
        if !later.is_empty() {
            action = ShellAction::Group([step(action)].into_iter().chain(later).collect());
        }
        action
    }

    fn word(self, node: Node) -> ShellWord {
        let is_expansion =
            node.kind().ends_with("expansion") || node.kind() == "command_substitution";
        let text = self.text(node);
        let splits = is_expansion || text.ends_with("[@]}\"") || text == "\"$@\"";
        let mut word = ShellWord {
            pieces: Vec::new(),
            splits,
        };
        self.add(node, &mut word);
        word
    }

    fn add(self, node: Node, word: &mut ShellWord) {
        let text = self.text(node);
        let Some(inner) = self.deeper() else {
            return word.pieces.push(WordPart::Output(vec![self.step(node)]));
        };
        match node.kind() {
            "command_name" => node
                .child(0)
                .into_iter()
                .for_each(|it| *word = inner.word(it)),
            "concatenation" => children(node)
                .into_iter()
                .for_each(|it| inner.add(it, word)),
            "array" => *word = ShellWord::joined(named(node).map(|it| inner.word(it))),
            "raw_string" | "ansi_c_string" => {
                let quoted = text.split_once('\'').map_or(text, |it| it.1);
                quoted
                    .strip_suffix('\'')
                    .unwrap_or(quoted)
                    .chars()
                    .for_each(|it| word.push(it));
            }
            "string" | "heredoc_body" => {
                let quote = usize::from(node.kind() == "string");
                let between = |from, to| self.source.get(from..to).unwrap_or_default();
                let mut at = node.start_byte() + quote;
                for child in named(node).filter(|it| !it.kind().ends_with("_content")) {
                    unescape(
                        between(at, child.start_byte()),
                        |it| "\"$`\\".contains(it),
                        word,
                    );
                    inner.add(child, word);
                    at = child.end_byte();
                }
                let rest = between(at, node.end_byte().saturating_sub(quote));
                unescape(rest, |it| "\"$`\\".contains(it), word);
            }
            "simple_expansion" | "expansion" => {
                // The grammar gives an expansion the white space before it.
                text.chars()
                    .take_while(|it| it.is_whitespace())
                    .for_each(|it| word.push(it));
                word.pieces.push(inner.variable(node));
            }
            "command_substitution" | "process_substitution" => {
                word.pieces.push(WordPart::Output(inner.steps(named(node))));
            }
            _ => unescape(text, |_| true, word),
        }
    }

    fn variable(self, node: Node) -> WordPart {
        let parts = children(node);
        let name = parts
            .iter()
            .find(|it| it.is_named())
            .map_or("", |it| self.text(*it));
        let operator = parts
            .iter()
            .position(|it| matches!(it.kind(), ":?" | ":-" | ":=" | "-"));
        let if_empty = match operator {
            Some(at) if parts[at].kind() == ":?" => IfEmpty::Fails,
            Some(at) => {
                let mut word = ShellWord::default();
                parts[at..]
                    .iter()
                    .filter(|it| it.is_named())
                    .for_each(|it| self.add(*it, &mut word));
                IfEmpty::Gives(word)
            }
            None => IfEmpty::Nothing,
        };
        WordPart::Variable(name.split('[').next().unwrap_or(name).to_owned(), if_empty)
    }
}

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

fn unescape(text: &str, can_escape: fn(char) -> bool, word: &mut ShellWord) {
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match letters.next_if(|&next| letter == '\\' && (next == '\n' || can_escape(next))) {
            Some('\n') => {}
            escaped => word.push(escaped.unwrap_or(letter)),
        }
    }
}
