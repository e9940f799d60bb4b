//! Rewrites a line of Markdown, treating its prose and its code spans differently.

use crate::code::markdown::code_spans;

/// The text with `prose` applied to all that is not quoted code. Code spans stay as they are.
pub(super) fn rewrite_prose(text: &str, prose: impl Fn(&str) -> String) -> String {
    rewrite(text, prose, |span, _| span.to_owned())
}

/// The text with `prose` applied to all that is not quoted code, and `code` to each code span.
/// `code` is given the span with its backticks, and then without them.
pub(super) fn rewrite(
    text: &str,
    prose: impl Fn(&str) -> String,
    code: impl Fn(&str, &str) -> String,
) -> String {
    let mut rewritten = String::with_capacity(text.len());
    let mut done = 0;
    for (span, content) in code_spans(text) {
        rewritten += &prose(&text[done..span.start]);
        done = span.end;
        rewritten += &code(&text[span], content);
    }
    rewritten + &prose(&text[done..])
}
