//! Steps from quotes, brackets and separators alone: for PowerShell and cmd, which have no grammar
//! here, and for shell that the grammar gives up on.

use std::ops::Range;

use super::{
    IfEmpty, MAX_DEPTH, ShellAction, ShellCommand, ShellDialect, ShellOperator, ShellStep,
    ShellWord, WordPart,
};
use crate::code::text::{Pattern, is_listed};

pub(super) fn parse(dialect: ShellDialect, source: &str, bytes: Range<usize>) -> Vec<ShellStep> {
    let source = source.get(..bytes.end).unwrap_or_default();
    Reader {
        dialect,
        source,
        at: bytes.start,
        depth: 0,
    }
    .block(None)
}

struct Reader<'s> {
    dialect: ShellDialect,
    source: &'s str,
    at: usize,
    depth: usize,
}

impl<'s> Reader<'s> {
    fn rest(&self) -> &'s str {
        self.source.get(self.at..).unwrap_or_default()
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'s str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|it| !wanted(it)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn skip_blanks(&mut self) {
        loop {
            self.take(|it| it.is_whitespace() && it != '\n');
            if self.eat("<#") {
                self.at += self
                    .rest()
                    .find("#>")
                    .map_or(self.rest().len(), |end| end + 2);
            } else if self.eat("#") {
                self.take(|it| it != '\n');
            } else if !["\\\n", "`\n", "^\n"].iter().any(|it| self.eat(it)) {
                return;
            }
        }
    }

    fn block(&mut self, closer: Option<&str>) -> Vec<ShellStep> {
        if self.depth >= MAX_DEPTH {
            let bytes = self.at..self.source.len();
            self.at = bytes.end;
            return vec![ShellStep {
                bytes,
                action: ShellAction::Unread,
            }];
        }
        self.depth += 1;
        let mut steps = Vec::new();
        while !self.rest().is_empty() && !closer.is_some_and(|it| self.eat(it)) {
            let start = self.at;
            steps.push(self.chain());
            if self.at == start {
                self.at += self.rest().chars().next().map_or(0, char::len_utf8);
            }
        }
        self.depth -= 1;
        steps.retain(|it| !it.bytes.is_empty());
        steps
    }

    fn chain(&mut self) -> ShellStep {
        self.skip_blanks();
        let start = self.at;
        let mut links = vec![(ShellOperator::And, self.pipeline())];
        while let Some(link) = if self.eat("&&") {
            Some(ShellOperator::And)
        } else {
            self.eat("||").then_some(ShellOperator::Or)
        } {
            links.push((link, self.pipeline()));
        }
        ShellStep {
            bytes: start..self.at,
            action: ShellAction::Chain(links),
        }
    }

    fn pipeline(&mut self) -> ShellStep {
        self.skip_blanks();
        let start = self.at;
        let assigned = self.assigned();
        let mut stages = vec![self.command()];
        while !self.rest().starts_with("||") && self.eat("|") {
            self.take(char::is_whitespace);
            stages.push(self.command());
        }
        let step = |action| ShellStep {
            bytes: start..self.at,
            action,
        };
        let pipeline = step(ShellAction::Pipeline(stages));
        match assigned {
            Some(name) => step(ShellAction::Assign(
                name,
                ShellWord::of(WordPart::Output(vec![pipeline])),
            )),
            None => pipeline,
        }
    }

    /// Takes PowerShell's `$name =`.
    fn assigned(&mut self) -> Option<String> {
        let start = self.at;
        let name = self.eat("$").then(|| self.name());
        self.take(|it| it == ' ');
        let name = name.filter(|_| self.eat("="));
        self.at = if name.is_some() { self.at } else { start };
        name
    }

    fn name(&mut self) -> String {
        let name = self.take(|it| it.is_ascii_alphanumeric() || it == '_');
        if name.eq_ignore_ascii_case("env") && self.eat(":") {
            return self
                .take(|it| it.is_ascii_alphanumeric() || it == '_')
                .to_uppercase();
        }
        if self.dialect == ShellDialect::Windows {
            name.to_uppercase()
        } else {
            name.to_owned()
        }
    }

    fn command(&mut self) -> ShellStep {
        self.skip_blanks();
        let start = self.at;
        let is_value =
            self.dialect == ShellDialect::Windows && self.rest().starts_with(['"', '\'']);
        let is_expression = self.is_at_expression();
        let mut words = Vec::from_iter(is_value.then(|| ShellWord::text("echo")));
        let mut blocks = Vec::new();
        loop {
            self.skip_blanks();
            if self.eat("{") {
                blocks.push(self.block(Some("}")));
            } else if self.rest().starts_with(['\n', ';', '|', '&', ')', '}'])
                || self.rest().is_empty()
            {
                break;
            } else {
                let word = self.word();
                let is_first =
                    |list| words.is_empty() && word.literal().is_some_and(|it| is_listed(list, it));
                if is_first("rem @rem ::") {
                    self.take(|it| it != '\n');
                } else if !is_first("then do else") {
                    words.push(word);
                }
            }
        }
        let bytes = start..self.at;
        let is = |keyword| {
            words
                .first()
                .and_then(ShellWord::literal)
                .is_some_and(|it| is_listed(keyword, it))
        };
        let (is_if, is_set) = (
            is("if elseif"),
            is("set") && self.dialect == ShellDialect::Windows,
        );
        if is_set && let Some(action) = words.get_mut(1).and_then(setting) {
            return ShellStep { bytes, action };
        }
        let action = ShellAction::Run(ShellCommand {
            words,
            is_expression,
            ..ShellCommand::default()
        });
        let head = ShellStep {
            bytes: bytes.clone(),
            action,
        };
        let mut blocks = blocks.into_iter();
        let action = match blocks.next() {
            None => return head,
            Some(then) if is_if => ShellAction::If {
                condition: vec![head],
                then,
                otherwise: blocks.flatten().collect(),
            },
            Some(first) => {
                let action =
                    ShellAction::Subshell(first.into_iter().chain(blocks.flatten()).collect());
                ShellAction::Group(vec![
                    head,
                    ShellStep {
                        bytes: bytes.clone(),
                        action,
                    },
                ])
            }
        };
        ShellStep { bytes, action }
    }

    /// PowerShell runs what a variable or a bracket gives only after its call operator.
    fn is_at_expression(&self) -> bool {
        static OPENING: Pattern = Pattern::new(r"(?-u)^(?:[(\[]|[@$]\(|\$[\w:]+(?:[.\[\s)]|$))");
        let before = self
            .source
            .get(..self.at)
            .unwrap_or_default()
            .trim_end_matches([' ', '\t']);
        let is_called = before.ends_with('&') && !before.ends_with("&&");
        self.dialect == ShellDialect::Windows && !is_called && OPENING.is_match(self.rest())
    }

    fn word(&mut self) -> ShellWord {
        let (mut word, mut quote) = (ShellWord::default(), None);
        while let Some(letter) = self.rest().chars().next() {
            if letter == '\n'
                || quote.is_none() && (letter.is_whitespace() || ";|&)}".contains(letter))
            {
                break;
            }
            self.at += letter.len_utf8();
            let is_name_next = self
                .rest()
                .starts_with(|it: char| it.is_ascii_alphanumeric() || it == '_');
            match (letter, quote) {
                _ if quote == Some(letter) => quote = None,
                ('"' | '\'', None) => quote = Some(letter),
                (_, Some('\'')) => word.push(letter),
                ('(', None) => word.pieces.push(WordPart::Output(self.block(Some(")")))),
                ('$' | '<', _) if self.eat("(") => {
                    word.pieces.push(WordPart::Output(self.block(Some(")"))))
                }
                ('$', _) if self.eat("{") => {
                    let name = self.name();
                    let fails = self.take(|it| it != '}' && it != '\n').starts_with(":?");
                    self.eat("}");
                    word.pieces.push(WordPart::Variable(
                        name,
                        if fails {
                            IfEmpty::Fails
                        } else {
                            IfEmpty::Nothing
                        },
                    ));
                }
                ('$', _) if is_name_next => word
                    .pieces
                    .push(WordPart::Variable(self.name(), IfEmpty::Nothing)),
                ('%', _) if is_name_next && self.dialect == ShellDialect::Windows => {
                    word.pieces
                        .push(WordPart::Variable(self.name(), IfEmpty::Nothing));
                    self.eat("%");
                }
                _ => word.push(letter),
            }
        }
        word
    }
}

/// The word after cmd's `set`, as an assignment.
fn setting(word: &mut ShellWord) -> Option<ShellAction> {
    let WordPart::Text(first) = word.pieces.first_mut()? else {
        return None;
    };
    let (name, value) = first
        .split_once('=')
        .map(|it| (it.0.to_uppercase(), it.1.to_owned()))?;
    *first = value;
    Some(ShellAction::Assign(name, std::mem::take(word)))
}
