//! Tells an import that must succeed from one that is commented out or optional.

use super::declaration::Declaration;
use crate::checks::engine::ParsedSource;
use crate::code::syntax::{Imports, Role, Spelling};
use crate::code::text::{Text, WordList};

/// How many lines above an import are searched for the blocks that enclose it.
const MAX_LINES_ABOVE: u32 = 100;
/// How many lines, from an import down, are searched for a handler of its failure.
const MAX_LINES_BELOW: u32 = 8;

/// Whether an import is code, and is not optional. This parses the file.
pub(super) fn is_live(syntax: &Imports, source: &ParsedSource, import: &Declaration) -> bool {
    is_code(syntax, source, import) && !is_optional(syntax, source.text, import)
}

fn is_code(syntax: &Imports, source: &ParsedSource, import: &Declaration) -> bool {
    // A directive, such as `go:embed`, is written as a comment.
    let is_directive = syntax
        .forms
        .iter()
        .any(|form| form.spelling == Spelling::Directive);
    match source.role_at(import.line, import.column) {
        Some(role) if is_directive => role == Role::Comment,
        Some(role) => role == Role::Other,
        None => !source
            .text
            .line(import.line)
            .trim_start()
            .starts_with(['/', '*', '<']),
    }
}

/// Whether a condition or a handler guards the import. Blocks are told by their indentation.
fn is_optional(syntax: &Imports, text: &Text, import: &Declaration) -> bool {
    let line = import.line;
    let has_word = |line, words| has_word_outside_path(text.line(line), &import.written, words);
    if has_word(line, syntax.guards) {
        return true;
    }
    let mut indent = text.indent(line);
    for above in (line.saturating_sub(MAX_LINES_ABOVE)..line).rev() {
        let code = text.line(above).trim();
        let opens_block = code.len() > 1 && text.indent(above) < indent;
        if opens_block {
            indent = text.indent(above);
        }
        let is_directly_under_if = above + 1 == line && code.starts_with("#if");
        if (opens_block || is_directly_under_if) && has_word(above, syntax.guards) {
            return true;
        }
    }
    let is_in_block = text.indent(line) > 0;
    is_in_block && (line..line + MAX_LINES_BELOW).any(|below| has_word(below, syntax.rescues))
}

fn has_word_outside_path(code: &str, path: &str, words: WordList) -> bool {
    code.replace(path, "")
        .split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))
        .any(|word| words.has(word))
}
