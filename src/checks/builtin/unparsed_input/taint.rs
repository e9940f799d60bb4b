//! What is known about a value that comes from outside the program.

use crate::code::syntax::Node;
use crate::code::text::{WordList, ascii_words};

/// Text is SQL if it has one of these words, and one of [`SQL_SEQUELS`] after it.
const SQL_KEYWORDS: WordList =
    WordList("select insert update delete drop alter create truncate where order");
const SQL_SEQUELS: WordList = WordList("from into set table database like by");

/// An expression is known by this many of its first bytes.
const MAX_KEY_BYTES: usize = 160;
/// How many of a node's first bytes are searched for a word.
const MAX_SEARCHED_BYTES: usize = 1000;

/// A value that holds outside data.
#[derive(Debug, Clone, Copy)]
pub(super) struct Taint<'t> {
    pub origin: DataOrigin,
    pub form: DataForm,
    /// The expression that read the data. A test of it is a test of all that is made from it.
    pub read: Node<'t>,
    /// The kind of text that the data has been joined to, if any.
    pub joined_to: Option<JoinedText>,
}

/// Who supplies the data. Later origins are trusted less.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum DataOrigin {
    /// The caller of a shell function, which may be the script itself.
    Caller,
    /// Whoever starts the program, through its arguments or its environment.
    Operator,
    /// A file, or the reply of another service.
    FileOrReply,
    /// A remote user.
    Request,
}

/// What has been made of the data. Later forms can do more harm.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum DataForm {
    /// It is parsed into a number of any size.
    Number,
    /// It is parsed into a number by a parser that gives NaN instead of failing.
    MaybeNaN,
    /// It is decoded into a type, whose strings are still free text.
    Typed,
    /// It is split into an unknown number of pieces.
    Pieces,
    /// It is as it came, with all its keys.
    Whole,
    /// It is one piece of free text.
    Text,
}

/// The kind of text that outside data is joined to. Later kinds are more dangerous.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum JoinedText {
    Plain,
    Sql,
    /// SQL with quotes, which only strings need.
    QuotedSql,
}

impl<'t> Taint<'t> {
    /// Data that the expression `read` has just read.
    pub fn new(origin: DataOrigin, form: DataForm, read: Node<'t>) -> Self {
        Self {
            origin,
            form,
            read,
            joined_to: None,
        }
    }

    /// Whether it may hold free text, and is not just a number.
    pub fn is_text(&self) -> bool {
        self.form >= DataForm::Typed
    }

    /// Whether it comes from a request, and has not been decoded into a type.
    pub fn is_raw_request(&self) -> bool {
        self.origin == DataOrigin::Request && self.form != DataForm::Typed
    }

    /// Whether it is text that has been joined to SQL. A field of a decoded type may be a number,
    /// so it counts only in SQL that has quotes.
    pub fn is_in_sql(&self) -> bool {
        let least = if self.form == DataForm::Typed {
            JoinedText::QuotedSql
        } else {
            JoinedText::Sql
        };
        self.is_text() && self.joined_to >= Some(least)
    }

    /// One member or element of the data, which the expression `read` picks out.
    pub fn part(self, read: Node<'t>) -> Self {
        match self.form {
            DataForm::Whole | DataForm::Pieces => Self {
                form: DataForm::Text,
                read,
                ..self
            },
            DataForm::Typed => Self { read, ..self },
            DataForm::Number | DataForm::MaybeNaN | DataForm::Text => self,
        }
    }

    /// The data once it is part of the text that the expression `whole` builds.
    pub fn joined_into(self, whole: Node) -> Self {
        let form = match self.form {
            DataForm::Pieces | DataForm::Whole => DataForm::Text,
            form => form,
        };
        Self {
            form,
            joined_to: self.joined_to.max(Some(JoinedText::built_by(whole))),
            ..self
        }
    }
}

impl JoinedText {
    /// The kind of text that an expression builds, judged by its words.
    pub fn built_by(expression: Node) -> Self {
        let text = searched_text(expression);
        // The second search goes on from where the first one stopped.
        let mut words = ascii_words(text);
        let has_statement = words.any(|word| SQL_KEYWORDS.has_any_case(word))
            && words.any(|word| SQL_SEQUELS.has_any_case(word));
        let has_clause = text.contains("WHERE ") || text.contains(" AND ");
        if !has_statement && !has_clause {
            Self::Plain
        } else if text.contains('\'') {
            Self::QuotedSql
        } else {
            Self::Sql
        }
    }
}

/// The text by which an expression is known.
pub(super) fn key(node: Node<'_>) -> &str {
    node.opening(MAX_KEY_BYTES)
}

/// As much of a node's text as is worth searching.
pub(super) fn searched_text(node: Node<'_>) -> &str {
    node.opening(MAX_SEARCHED_BYTES)
}
