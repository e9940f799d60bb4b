//! How a language names another file of the same project.

use crate::code::text::WordList;

/// What is known about a language's imports.
#[derive(Debug)]
pub struct Imports {
    /// Languages of one family import each other's files.
    pub family: &'static str,
    pub forms: &'static [ImportForm],
    /// The names of the files that it can import.
    pub targets: WordList,
    /// Words that make an import optional, on its line or one that encloses it.
    pub guards: WordList,
    /// Words that make an import optional from just below it.
    pub rescues: WordList,
}

/// One way to write an import.
#[derive(Debug)]
pub struct ImportForm {
    /// The word that opens it.
    pub keyword: &'static str,
    pub spelling: Spelling,
    /// What may follow the written path. `/` alone stands for a folder.
    pub endings: &'static [&'static str],
}

/// What follows an import's keyword, and where it leads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// A quoted path from the file's folder.
    Quoted,
    /// A quoted path from the file's folder if it starts with a dot, and otherwise a package.
    QuotedWithDot,
    /// One of these names for the file's folder, joined to a quoted path.
    Joined(&'static [&'static str]),
    /// A quoted or bare path, from a folder that the build or the caller picks.
    Searched,
    /// A quoted path from a package's folder of this name.
    Library(&'static str),
    /// Dots for folders, as in `..models.user`.
    Dotted,
    /// The name of a child module.
    Module,
    /// Bare paths from the file's folder, in a comment.
    Directive,
}

/// Makes an [`ImportForm`]. It keeps the languages' tables short.
pub(super) const fn form(
    keyword: &'static str,
    spelling: Spelling,
    endings: &'static [&'static str],
) -> ImportForm {
    ImportForm {
        keyword,
        spelling,
        endings,
    }
}
