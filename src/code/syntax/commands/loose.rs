//! Reads the steps of a script from its quotes, brackets and separators alone. This serves
//! PowerShell and cmd, which have no grammar here, and shell that the grammar gives up on.

use std::ops::Range;

use super::steps::{
    IfEmpty, MAX_DEPTH, ShellAction, ShellCommand, ShellDialect, ShellOperator, ShellStep,
    ShellWord, WordPart,
};
use crate::code::text::{Pattern, WordList};

/// Reads the part of `source` that lies in `bytes`.
pub(super) fn parse(dialect: ShellDialect, source: &str, bytes: Range<usize>) -> Vec<ShellStep> {
    let mut reader = LooseReader {
        dialect,
        source: source.get(..bytes.end).unwrap_or_default(),
        at: bytes.start,
        depth: 0,
    };
    reader.block(None)
}

/// A recursive-descent reader that never fails.
struct LooseReader<'s> {
    dialect: ShellDialect,
    source: &'s str,
    /// The offset of the next byte to read.
    at: usize,
    /// How many blocks are open.
    depth: usize,
}

impl<'s> LooseReader<'s> {
    fn is_windows(&self) -> bool {
        self.dialect == ShellDialect::Windows
    }

    fn rest(&self) -> &'s str {
        self.source.get(self.at..).unwrap_or_default()
    }

    /// Reads `token` if it comes next, and says whether it did.
    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        if is_next {
            self.at += token.len();
        }
        is_next
    }

    /// Reads for as long as the characters are `wanted`.
    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'s str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|letter| !wanted(letter)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn skip_to_line_end(&mut self) {
        self.take_while(|letter| letter != '\n');
    }

    /// Skips spaces, comments and escaped line ends.
    fn skip_blanks(&mut self) {
        const CONTINUATIONS: [&str; 3] = ["\\\n", "`\n", "^\n"];
        loop {
            self.take_while(|letter| letter.is_whitespace() && letter != '\n');
            if self.eat("<#") {
                let rest = self.rest();
                self.at += rest.find("#>").map_or(rest.len(), |end| end + "#>".len());
            } else if self.eat("#") {
                self.skip_to_line_end();
            } else if !CONTINUATIONS.iter().any(|token| self.eat(token)) {
                return;
            }
        }
    }

    /// Reads steps up to and including `closer`, or to the end of the text.
    fn block(&mut self, closer: Option<&str>) -> Vec<ShellStep> {
        if self.depth >= MAX_DEPTH {
            let unread = ShellStep::new(self.at..self.source.len(), ShellAction::Unread);
            self.at = self.source.len();
            return vec![unread];
        }
        self.depth += 1;
        let mut steps = Vec::new();
        while !self.rest().is_empty() {
            if closer.is_some_and(|closer| self.eat(closer)) {
                break;
            }
            let start = self.at;
            steps.push(self.chain());
            // No step starts with a separator or a stray bracket, so pass over it.
            if self.at == start {
                self.at += self.rest().chars().next().map_or(0, char::len_utf8);
            }
        }
        self.depth -= 1;
        steps.retain(|step| !step.bytes.is_empty());
        steps
    }

    /// Reads `a && b || c`.
    fn chain(&mut self) -> ShellStep {
        self.skip_blanks();
        let start = self.at;
        let mut links = vec![(ShellOperator::And, self.pipeline())];
        while let Some(operator) = self.operator() {
            links.push((operator, self.pipeline()));
        }
        ShellStep::new(start..self.at, ShellAction::Chain(links))
    }

    fn operator(&mut self) -> Option<ShellOperator> {
        if self.eat("&&") {
            Some(ShellOperator::And)
        } else if self.eat("||") {
            Some(ShellOperator::Or)
        } else {
            None
        }
    }

    /// Reads `a | b`, which PowerShell may assign to a variable.
    fn pipeline(&mut self) -> ShellStep {
        self.skip_blanks();
        let start = self.at;
        let assigned = self.assigned_name();
        let mut stages = vec![self.command()];
        while !self.rest().starts_with("||") && self.eat("|") {
            self.take_while(char::is_whitespace);
            stages.push(self.command());
        }
        let pipeline = ShellStep::new(start..self.at, ShellAction::Pipeline(stages));
        let Some(name) = assigned else {
            return pipeline;
        };
        let value = ShellWord::from_part(WordPart::Output(vec![pipeline]));
        ShellStep::new(start..self.at, ShellAction::Assign(name, value))
    }

    /// Reads PowerShell's `$name =`, if that comes next.
    fn assigned_name(&mut self) -> Option<String> {
        let start = self.at;
        if !self.eat("$") {
            return None;
        }
        let name = self.variable_name();
        self.take_while(|letter| letter == ' ');
        if !self.eat("=") {
            self.at = start;
            return None;
        }
        Some(name)
    }

    /// Reads a variable's name, without `env:`. Windows ignores case, so its names are in capitals.
    fn variable_name(&mut self) -> String {
        let name = self.take_while(is_in_name);
        if name.eq_ignore_ascii_case("env") && self.eat(":") {
            self.take_while(is_in_name).to_uppercase()
        } else if self.is_windows() {
            name.to_uppercase()
        } else {
            name.to_owned()
        }
    }

    /// Reads one command, with any `{ … }` blocks among its words.
    fn command(&mut self) -> ShellStep {
        const CONDITIONS: WordList = WordList("if elseif");
        const SET: WordList = WordList("set");
        self.skip_blanks();
        let start = self.at;
        let is_expression = self.is_at_expression();
        let (mut words, blocks) = self.words_and_blocks();
        let bytes = start..self.at;

        let program = words
            .first()
            .and_then(ShellWord::literal)
            .unwrap_or_default();
        let is_if = CONDITIONS.has_any_case(program);
        if self.is_windows()
            && SET.has_any_case(program)
            && let Some(assignment) = words.get_mut(1).and_then(take_assignment)
        {
            return ShellStep::new(bytes, assignment);
        }

        let command = ShellCommand {
            words,
            is_expression,
            ..ShellCommand::default()
        };
        let head = ShellStep::new(bytes.clone(), ShellAction::Run(command));
        if blocks.is_empty() {
            return head;
        }
        let mut blocks = blocks.into_iter();
        let action = if is_if {
            ShellAction::If {
                condition: vec![head],
                then: blocks.next().unwrap_or_default(),
                otherwise: blocks.flatten().collect(),
            }
        } else {
            let body = ShellAction::Subshell(blocks.flatten().collect());
            ShellAction::Group(vec![head, ShellStep::new(bytes.clone(), body)])
        };
        ShellStep::new(bytes, action)
    }

    /// Reads to the end of a command. Gives its words, and the steps of each of its blocks.
    fn words_and_blocks(&mut self) -> (Vec<ShellWord>, Vec<Vec<ShellStep>>) {
        const COMMENTS: WordList = WordList("rem @rem ::");
        const SKIPPED_KEYWORDS: WordList = WordList("then do else");
        let mut words = Vec::new();
        let mut blocks = Vec::new();
        // PowerShell prints a string that stands by itself.
        if self.is_windows() && self.rest().starts_with(['"', '\'']) {
            words.push(ShellWord::from_text("echo"));
        }
        loop {
            self.skip_blanks();
            if self.rest().is_empty() || self.rest().starts_with(['\n', ';', '|', '&', ')', '}']) {
                return (words, blocks);
            }
            if self.eat("{") {
                blocks.push(self.block(Some("}")));
                continue;
            }
            let word = self.word();
            let text = word.literal().unwrap_or_default();
            let is_first_in = |list: WordList| words.is_empty() && list.has_any_case(text);
            if is_first_in(COMMENTS) {
                self.skip_to_line_end();
            } else if !is_first_in(SKIPPED_KEYWORDS) {
                words.push(word);
            }
        }
    }

    /// Whether a PowerShell expression comes next. What a variable or a bracket gives is run only
    /// after the call operator, `&`.
    fn is_at_expression(&self) -> bool {
        static OPENING: Pattern = Pattern::new(r"(?-u)^(?:[(\[]|[@$]\(|\$[\w:]+(?:[.\[\s)]|$))");
        let before = self.source.get(..self.at).unwrap_or_default();
        let before = before.trim_end_matches([' ', '\t']);
        let is_called = before.ends_with('&') && !before.ends_with("&&");
        self.is_windows() && !is_called && OPENING.is_match(self.rest())
    }

    /// Reads one word. A line end closes any quote.
    fn word(&mut self) -> ShellWord {
        let mut word = ShellWord::default();
        let mut quote = None;
        while let Some(letter) = self.rest().chars().next() {
            let is_separator = letter.is_whitespace() || ";|&)}".contains(letter);
            if letter == '\n' || (is_separator && quote.is_none()) {
                break;
            }
            self.at += letter.len_utf8();
            if quote == Some(letter) {
                quote = None;
            } else if quote.is_none() && matches!(letter, '"' | '\'') {
                quote = Some(letter);
            } else if quote == Some('\'') {
                word.push(letter);
            } else if let Some(expansion) = self.expansion(letter, quote.is_some()) {
                word.pieces.push(expansion);
            } else {
                word.push(letter);
            }
        }
        word
    }

    /// Reads the rest of the expansion that `letter`, just read, opens, if it opens one.
    fn expansion(&mut self, letter: char, is_quoted: bool) -> Option<WordPart> {
        let is_bracket = letter == '(' && !is_quoted;
        if is_bracket || (matches!(letter, '$' | '<') && self.eat("(")) {
            return Some(WordPart::Output(self.block(Some(")"))));
        }
        if letter == '$' && self.eat("{") {
            let name = self.variable_name();
            let rest = self.take_while(|letter| letter != '}' && letter != '\n');
            self.eat("}");
            let if_empty = if rest.starts_with(":?") {
                IfEmpty::Fails
            } else {
                IfEmpty::Nothing
            };
            return Some(WordPart::Variable(name, if_empty));
        }
        let is_percent = letter == '%' && self.is_windows();
        if (letter == '$' || is_percent) && self.rest().starts_with(is_in_name) {
            let name = self.variable_name();
            if is_percent {
                self.eat("%");
            }
            return Some(WordPart::Variable(name, IfEmpty::Nothing));
        }
        None
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Turns the `name=value` after cmd's `set` into an assignment, and leaves the word empty. Any
/// other word stays as it is.
fn take_assignment(word: &mut ShellWord) -> Option<ShellAction> {
    let WordPart::Text(first) = word.pieces.first_mut()? else {
        return None;
    };
    let (name, value) = first.split_once('=')?;
    let name = name.to_uppercase();
    *first = value.to_owned();
    Some(ShellAction::Assign(name, std::mem::take(word)))
}
