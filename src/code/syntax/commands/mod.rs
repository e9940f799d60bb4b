//! A command line or a script as the steps that a shell would take.

mod bash;
mod loose;

use std::ops::Range;
use std::rc::Rc;

/// What lies deeper becomes [`ShellAction::Unread`], so that no reader of steps recurses far.
const MAX_DEPTH: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShellDialect {
    Posix,
    /// PowerShell and cmd, in which a backslash is part of a path.
    Windows,
}

#[derive(Debug)]
pub struct ShellStep {
    /// Where it lies in the text that was parsed.
    pub bytes: Range<usize>,
    pub action: ShellAction,
}

#[derive(Debug)]
pub enum ShellAction {
    Run(ShellCommand),
    Assign(String, ShellWord),
    Pipeline(Vec<ShellStep>),
    /// `a && b || c`. The first link is `And`.
    Chain(Vec<(ShellOperator, ShellStep)>),
    Not(Vec<ShellStep>),
    Group(Vec<ShellStep>),
    Subshell(Vec<ShellStep>),
    If {
        condition: Vec<ShellStep>,
        then: Vec<ShellStep>,
        otherwise: Vec<ShellStep>,
    },
    While {
        condition: Vec<ShellStep>,
        body: Vec<ShellStep>,
    },
    Each {
        name: String,
        values: ShellWord,
        body: Vec<ShellStep>,
    },
    /// Each arm has its first pattern, as written.
    Case {
        value: ShellWord,
        arms: Vec<(String, Vec<ShellStep>)>,
    },
    Function(String, Rc<[ShellStep]>),
    Unread,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShellOperator {
    And,
    Or,
}

/// A program and its arguments. A test such as `[[ -n $a ]]` is one too.
#[derive(Debug, Default)]
pub struct ShellCommand {
    pub words: Vec<ShellWord>,
    /// A here-document, a here-string, or the output of `cat` on the file after `<`.
    pub input: Option<ShellWord>,
    /// The files after `>`.
    pub writes: Vec<ShellWord>,
    /// Whether it is a PowerShell expression, such as `$reply.name`, and so names no program.
    pub is_expression: bool,
}

/// A word, with its quotes and escapes undone.
#[derive(Debug, Default)]
pub struct ShellWord {
    pub pieces: Vec<WordPart>,
    /// Whether it is an expansion that white space splits.
    pub splits: bool,
}

#[derive(Debug)]
pub enum WordPart {
    Text(String),
    Variable(String, IfEmpty),
    /// What a command or process substitution prints.
    Output(Vec<ShellStep>),
}

/// What an expansion does about an empty variable.
#[derive(Debug)]
pub enum IfEmpty {
    Nothing,
    Fails,
    Gives(ShellWord),
}

impl ShellDialect {
    /// Text that the grammar cannot read is split at its separators instead, so none is lost.
    pub fn parse(self, source: &str) -> Vec<ShellStep> {
        let parsed = if self == Self::Posix {
            bash::parse(source)
        } else {
            None
        };
        parsed.unwrap_or_else(|| loose::parse(self, source, 0..source.len()))
    }
}

impl ShellWord {
    fn of(piece: WordPart) -> Self {
        Self {
            pieces: vec![piece],
            splits: false,
        }
    }

    fn text(text: &str) -> Self {
        Self::of(WordPart::Text(text.to_owned()))
    }

    /// Its text, if nothing in it expands.
    pub fn literal(&self) -> Option<&str> {
        if let [WordPart::Text(text)] = &self.pieces[..] {
            Some(text)
        } else {
            None
        }
    }

    fn push(&mut self, letter: char) {
        match self.pieces.last_mut() {
            Some(WordPart::Text(text)) => text.push(letter),
            _ => {
                let mut text = String::with_capacity(32);
                text.push(letter);
                self.pieces.push(WordPart::Text(text));
            }
        }
    }

    /// The words as one, with a space after each.
    fn joined(words: impl IntoIterator<Item = Self>) -> Self {
        let spaced = |word: Self| word.pieces.into_iter().chain([WordPart::Text(" ".into())]);
        Self {
            pieces: words.into_iter().flat_map(spaced).collect(),
            splits: true,
        }
    }
}
