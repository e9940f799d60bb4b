//! Joins lines into one run of words, so that a phrase is found even when it is split over them.

use crate::checks::engine::ParsedSource;
use crate::code::change::Lines;
use crate::code::syntax::Role;

const COMMENT_LEADERS: [&str; 5] = ["#", "//", "/*", "--", "<!--"];
/// How many bytes before a phrase are searched for an open quote.
const MAX_QUOTE_BYTES: usize = 200;

/// Some lines as one run of lower-case words, without their comment leaders.
pub(super) struct JoinedLines {
    pub words: String,
    first_line: u32,
    /// Where each line starts in `words`.
    line_starts: Vec<usize>,
}

/// The kind of text that a phrase stands in.
pub(super) enum Placement {
    Comment,
    /// A string, a value or prose: what the product itself says.
    Content,
    /// A quotation within a comment or prose.
    Quotation,
}

impl JoinedLines {
    /// Joins these `lines` of a file.
    pub fn new(source: &ParsedSource, lines: Lines) -> Self {
        let mut words = String::new();
        let mut line_starts = Vec::new();
        for line in source.text.slice(lines).split('\n') {
            let text = line
                .trim_start_matches([' ', '\t', '/', '#', '*', '-', ';', '!', '%'])
                .trim_end()
                .trim_end_matches("*/")
                .trim_end_matches("-->");
            // A capitalised word starts a sentence, even if no full stop ends the line above.
            let first_word = text.split(' ').next().unwrap_or_default();
            let is_capitalised = first_word.starts_with(char::is_uppercase)
                && first_word.contains(char::is_lowercase);
            if is_capitalised && words.trim_end().ends_with(char::is_alphanumeric) {
                words.pop();
                words.push_str(". ");
            }
            line_starts.push(words.len());
            for word in text.split_whitespace() {
                words.push_str(&word.to_ascii_lowercase().replace('’', "'"));
                words.push(' ');
            }
        }
        words.pop();
        Self {
            words,
            first_line: lines.first,
            line_starts,
        }
    }

    /// The number of the file's line that the byte at `offset` of the words came from.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.first_line + self.index_at(offset) as u32
    }

    /// The kind of text that the byte at `offset` of the words stands in.
    pub fn placement(&self, source: &ParsedSource, offset: usize) -> Placement {
        let number = self.line_at(offset);
        let line = source.text.line(number);
        let line_start = self.line_starts[self.index_at(offset)];
        let start = line_start.max(offset.saturating_sub(MAX_QUOTE_BYTES));
        let before = &self.words[self.words.floor_char_boundary(start)..offset];

        let last_column = line.trim_end().len().saturating_sub(1);
        let is_comment = match source.role_at(number, last_column) {
            Some(role) => role == Role::Comment,
            None if source.is_prose() => before.contains("<!--"),
            None => COMMENT_LEADERS
                .iter()
                .any(|leader| line.trim().starts_with(leader)),
        };
        let is_open = |quote| before.matches(quote).count() % 2 == 1;
        let is_quoted = is_open('"')
            || is_open('`')
            || before.ends_with(['\'', '“', '‘'])
            || line.starts_with('>');
        if is_quoted && (is_comment || source.is_prose()) {
            Placement::Quotation
        } else if is_comment {
            Placement::Comment
        } else {
            Placement::Content
        }
    }

    fn index_at(&self, offset: usize) -> usize {
        self.line_starts
            .partition_point(|&start| start <= offset)
            .saturating_sub(1)
    }
}
