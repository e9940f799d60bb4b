//! A command line or a script as the steps that a shell would take.

mod bash;
mod loose;

use std::ops::Range;
use std::rc::Rc;

/// What lies deeper becomes [`Action::Unread`], so that no reader of steps recurses far.
const MOST_DEPTH: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Posix,
    /// PowerShell and cmd, in which a backslash is part of a path.
    Windows,
}

#[derive(Debug)]
pub struct Step {
    /// Where it lies in the text that was parsed.
    pub bytes: Range<usize>,
    pub action: Action,
}

#[derive(Debug)]
pub enum Action {
    Run(Command),
    Assign(String, Word),
    Pipeline(Vec<Step>),
    /// `a && b || c`. The first link is `And`.
    Chain(Vec<(Link, Step)>),
    Not(Vec<Step>),
    Group(Vec<Step>),
    Subshell(Vec<Step>),
    If {
        condition: Vec<Step>,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    While {
        condition: Vec<Step>,
        body: Vec<Step>,
    },
    Each {
        name: String,
        values: Word,
        body: Vec<Step>,
    },
    /// Each arm has its first pattern, as written.
    Case {
        value: Word,
        arms: Vec<(String, Vec<Step>)>,
    },
    Function(String, Rc<[Step]>),
    Unread,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    And,
    Or,
}

/// A program and its arguments. A test such as `[[ -n $a ]]` is one too.
#[derive(Debug, Default)]
pub struct Command {
    pub words: Vec<Word>,
    /// A here-document, a here-string, or the output of `cat` on the file after `<`.
    pub input: Option<Word>,
    /// The files after `>`.
    pub writes: Vec<Word>,
    /// Whether it is a PowerShell expression, such as `$reply.name`, and so names no program.
    pub is_expression: bool,
}

/// A word, with its quotes and escapes undone.
#[derive(Debug, Default)]
pub struct Word {
    pub pieces: Vec<Piece>,
    /// Whether it is an expansion that white space splits.
    pub splits: bool,
}

#[derive(Debug)]
pub enum Piece {
    Text(String),
    Variable(String, IfEmpty),
    /// What a command or process substitution prints.
    Output(Vec<Step>),
}

/// What an expansion does about an empty variable.
#[derive(Debug)]
pub enum IfEmpty {
    Nothing,
    Fails,
    Gives(Word),
}

impl Dialect {
    /// Text that the grammar cannot read is split at its separators instead, so none is lost.
    pub fn parse(self, source: &str) -> Vec<Step> {
        let parsed = if self == Self::Posix { bash::parse(source) } else { None };
        parsed.unwrap_or_else(|| loose::parse(self, source, 0..source.len()))
    }
}

impl Word {
    fn of(piece: Piece) -> Self {
        Self { pieces: vec![piece], splits: false }
    }

    fn text(text: &str) -> Self {
        Self::of(Piece::Text(text.to_owned()))
    }

    /// Its text, if nothing in it expands.
    pub fn literal(&self) -> Option<&str> {
        if let [Piece::Text(text)] = &self.pieces[..] { Some(text) } else { None }
    }

    fn push(&mut self, letter: char) {
        match self.pieces.last_mut() {
            Some(Piece::Text(text)) => text.push(letter),
            _ => {
                let mut text = String::with_capacity(32);
                text.push(letter);
                self.pieces.push(Piece::Text(text));
            }
        }
    }

    /// The words as one, with a space after each.
    fn joined(words: impl IntoIterator<Item = Self>) -> Self {
        let spaced = |word: Self| word.pieces.into_iter().chain([Piece::Text(" ".into())]);
        Self { pieces: words.into_iter().flat_map(spaced).collect(), splits: true }
    }
}
