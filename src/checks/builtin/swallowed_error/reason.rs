//! Tells a comment that says why an error is dropped from one that only says that it is.
//!
//! The comment is not understood. It counts if it has words of its own, beyond those with which
//! people mark an empty handler.

use crate::code::syntax::Node;
use crate::code::text::{Pattern, WordList};

/// Words that say nothing of why.
const FILLER: WordList = WordList(
    "a all an and any are be by can care catch caught continue deliberately design do don empty error \
     errors exception exceptions expect* fail* fine for here ignor* intentional* is it just left move need no \
     noop not nothing now ok on op pass purpose quiet* safe* silent* skip* swallow* suppress* t that the \
     these this to we",
);
/// How many other words make a reason.
const MIN_WORDS: usize = 2;
/// How many letters make one in a script that has no spaces.
const MIN_UNSPACED_LETTERS: usize = 6;

/// Whether the comments in an empty handler give a reason for it.
pub(super) fn gives_reason(handler: Node) -> bool {
    static OPENER: Pattern = Pattern::new(r"//|/\*|#");
    let text = handler.text();
    OPENER
        .find(text)
        .is_some_and(|opener| is_reason(&text[opener.start()..]))
}

fn is_reason(comments: &str) -> bool {
    // Work that is left to do, a marker or a linter's directive, and code that is commented out.
    static NO_PROSE: Pattern = Pattern::new(
        r"(?i)\b(todo|fixme|xxx|override:|proofmark:|noqa|nosec|nosonar|nolint|pylint|pragma|eslint|biome-|rubocop|istanbul|type: ignore)|\w\(.*\);?\s*(\*/)?\s*\}?$",
    );
    let lines = comments.lines().filter(|line| !NO_PROSE.is_match(line));
    let words = lines.flat_map(|line| line.split(|letter: char| !letter.is_alphabetic()));
    let own: Vec<&str> = words
        .filter(|word| !word.is_empty() && !FILLER.has_any_case(word))
        .collect();
    let is_unspaced = |letter: &char| *letter >= '\u{2e80}';
    own.len() >= MIN_WORDS
        || own.concat().chars().filter(is_unspaced).count() >= MIN_UNSPACED_LETTERS
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_reason_is_told_from_a_bare_note() {
        let reasons = [
            "// The cache is optional, and is rebuilt on the next start.\n}",
            "# best effort\n    pass",
            "/* ignore: telemetry must never break a request */ }",
            "# noqa: S110\n# The socket may be closed already.",
            "// 缓存只是优化所以可以丢失",
        ];
        for comment in reasons {
            assert!(is_reason(comment), "{comment}");
        }
        let bare = [
            "// ignore\n}",
            "# Silently ignore all errors here\n    pass",
            "/* intentionally left empty */ }",
            "// TODO: handle this properly later",
            "// console.error('saving the order', error);",
            "# pylint: disable=broad-except",
            "// OVERRIDE: code-philosophy/6 — the cache is optional",
            "// 忽略错误",
        ];
        for comment in bare {
            assert!(!is_reason(comment), "{comment}");
        }
    }
}
