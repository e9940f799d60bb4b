//! The steps, commands and words of a script, whichever reader found them.

use std::ops::Range;
use std::rc::Rc;

/// What lies deeper becomes [`ShellAction::Unread`], so that no reader of steps recurses far.
pub(super) const MAX_DEPTH: usize = 40;

/// A family of shells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShellDialect {
    /// `sh`, bash and their like.
    Posix,
    /// PowerShell and cmd, in which a backslash is part of a path.
    Windows,
}

/// One statement of a script, with its place.
#[derive(Debug)]
pub struct ShellStep {
    /// Where it lies in the text that was parsed.
    pub bytes: Range<usize>,
    pub action: ShellAction,
}

/// What a step does.
#[derive(Debug)]
pub enum ShellAction {
    /// Runs a program.
    Run(ShellCommand),
    /// `name=value`.
    Assign(String, ShellWord),
    /// `a | b`.
    Pipeline(Vec<ShellStep>),
    /// `a && b || c`. The first link is `And`.
    Chain(Vec<(ShellOperator, ShellStep)>),
    /// `! a`.
    Not(Vec<ShellStep>),
    /// Steps that run in order, in the same shell.
    Group(Vec<ShellStep>),
    /// Steps whose variables and folder do not outlast them, as in `(a; b)`.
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
    /// `for name in values`.
    Each {
        name: String,
        values: ShellWord,
        body: Vec<ShellStep>,
    },
    /// `case value in`. Each arm has its first pattern, as written.
    Case {
        value: ShellWord,
        arms: Vec<(String, Vec<ShellStep>)>,
    },
    /// Defines a function, with its name and body.
    Function(String, Rc<[ShellStep]>),
    /// Text that is nested too deeply to read.
    Unread,
}

/// What joins a link of a chain to the one before it: `&&` or `||`.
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

/// A piece of a word: plain text, or something that expands.
#[derive(Debug)]
pub enum WordPart {
    Text(String),
    /// A variable's value, by its name.
    Variable(String, IfEmpty),
    /// What a command or process substitution prints.
    Output(Vec<ShellStep>),
}

/// What an expansion does about an empty variable.
#[derive(Debug)]
pub enum IfEmpty {
    /// It gives nothing, as `$a` does.
    Nothing,
    /// It stops the script, as `${a:?}` does.
    Fails,
    /// It gives a default, as `${a:-word}` does.
    Gives(ShellWord),
}

impl ShellStep {
    /// A step that lies at `bytes` in the text.
    pub(super) fn new(bytes: Range<usize>, action: ShellAction) -> Self {
        Self { bytes, action }
    }
}

impl ShellAction {
    /// Runs a program with no redirections.
    pub(super) fn run(words: Vec<ShellWord>) -> Self {
        Self::Run(ShellCommand {
            words,
            ..ShellCommand::default()
        })
    }
}

impl ShellWord {
    /// A word of one piece.
    pub(super) fn from_part(piece: WordPart) -> Self {
        Self {
            pieces: vec![piece],
            splits: false,
        }
    }

    /// A word of plain text.
    pub(super) fn from_text(text: &str) -> Self {
        Self::from_part(WordPart::Text(text.to_owned()))
    }

    /// Its text, if nothing in it expands.
    pub fn literal(&self) -> Option<&str> {
        if let [WordPart::Text(text)] = &self.pieces[..] {
            Some(text)
        } else {
            None
        }
    }

    /// Adds a character of plain text.
    pub(super) fn push(&mut self, letter: char) {
        match self.pieces.last_mut() {
            Some(WordPart::Text(text)) => text.push(letter),
            _ => {
                const USUAL_BYTES: usize = 32;
                let mut text = String::with_capacity(USUAL_BYTES);
                text.push(letter);
                self.pieces.push(WordPart::Text(text));
            }
        }
    }

    /// Adds plain text.
    pub(super) fn push_str(&mut self, text: &str) {
        for letter in text.chars() {
            self.push(letter);
        }
    }

    /// The words as one, with a space after each.
    pub(super) fn joined(words: impl IntoIterator<Item = Self>) -> Self {
        let spaced = |word: Self| word.pieces.into_iter().chain([WordPart::Text(" ".into())]);
        Self {
            pieces: words.into_iter().flat_map(spaced).collect(),
            splits: true,
        }
    }
}
