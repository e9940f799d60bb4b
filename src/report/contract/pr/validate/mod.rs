//! The validators of the `pr` contract's documents.

mod archive;
mod arithmetic;
mod block;
mod body;
mod chat;
mod envelope;
mod findings;
mod shape;
#[cfg(test)]
mod tests;

pub use self::archive::{ARCHIVE, EVIDENCE};
pub use self::body::BODY;
pub use self::chat::CHAT;
pub use self::envelope::ENVELOPE;
pub use self::findings::FINDINGS;

use crate::report::validate::{Document, Line, Violation, Violations, without_code_spans};

/// How the template's slots start, after their `<`.
#[rustfmt::skip]
const SLOTS: [&str; 20] = [
    "n>", "N>", "verdict", "score_pct>", "class-emoji>", "finding title>", "short finding title>",
    "2–3 sentence", "1–3 sentence", "per-criterion", "check or command>", "what it showed>",
    "unverified lead", "one-line reason>", "plan title>", "pr url>", "head sha>", "base ref>",
    "gh error", "seat ids>",
];

/// The faults that `check` finds, and those that any of the Markdown documents can have.
fn in_markdown(
    document: &Document,
    check: impl FnOnce(&[Line], &mut Violations),
) -> Vec<Violation> {
    let (lines, mut faults) = (filled(document), Violations::default());
    check(&lines, &mut faults);
    for &(line, text) in lines.iter().filter(|(_, text)| text.contains('<')) {
        let text = without_code_spans(text);
        // `Array<N>` is a type.
        let is_slot = |(at, _): (usize, &str)| {
            !text[..at].ends_with(char::is_alphanumeric)
                && SLOTS.iter().any(|slot| text[at + 1..].starts_with(slot))
        };
        if text.match_indices('<').any(is_slot) {
            faults.add(
                line,
                "placeholder",
                "a slot of the template is not filled in",
            );
        }
    }
    if let Some(line) = document.open_fence() {
        faults.add(line, "fence", "this code fence is never closed");
    }
    faults.into_violations()
}

/// What only this contract words so.
impl Violations {
    /// The place of `word` in `known`.
    fn one_of(&mut self, (line, word): Line, subject: &str, known: &[&str]) -> Option<usize> {
        let at = known.iter().position(|it| *it == word);
        if at.is_none() {
            let message = format!("{subject} `{word:.80}` is not one of: {}", known.join(", "));
            self.add(line, "vocabulary", message);
        }
        at
    }

    fn number(&mut self, (line, text): Line, subject: &str) -> Option<usize> {
        let number = text.parse().ok().filter(|_| !text.starts_with('+'));
        if number.is_none() {
            self.add(
                line,
                "vocabulary",
                format!("{subject} `{text:.80}` is not a whole number"),
            );
        }
        number
    }

    /// Holds the `names` that are known to the order of `known`, and to once each.
    fn in_order<'a>(&mut self, names: impl IntoIterator<Item = Line<'a>>, known: &[&str]) {
        let (mut seen, mut last) = (vec![false; known.len()], 0);
        for (line, name) in names {
            let Some(at) = known.iter().position(|it| same(it, name)) else {
                continue;
            };
            if std::mem::replace(&mut seen[at], true) {
                self.add(line, "duplicate", format!("`{name}` comes twice"));
                continue;
            } else if at < last {
                self.add(
                    line,
                    "order",
                    format!("`{name}` must come before `{}`", known[last]),
                );
            }
            last = at;
        }
    }
}

/// The lines of prose that show something.
fn filled<'a>(document: &Document<'a>) -> Vec<Line<'a>> {
    let is_comment = |text: &str| text.starts_with("<!--") && text.ends_with("-->");
    document
        .prose()
        .filter(|(_, text)| !text.is_empty() && !is_comment(text))
        .collect()
}

/// Equal but for the selector after an emoji, which editors add and drop.
fn same(one: &str, other: &str) -> bool {
    let is_seen = |character: &char| *character != '\u{fe0f}';
    one.chars()
        .filter(is_seen)
        .eq(other.chars().filter(is_seen))
}

/// What follows the marker of a list's item, at any depth.
fn item(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let after_digits = line.trim_start_matches(|it: char| it.is_ascii_digit());
    let marks: &[char] = if after_digits == line {
        &['-', '*', '+']
    } else {
        &['.', ')']
    };
    after_digits
        .strip_prefix(marks)?
        .strip_prefix(' ')
        .map(str::trim_start)
}

/// The outermost items of a list.
fn items<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let indent = |text: &str| text.len() - text.trim_start().len();
    let listed = lines
        .iter()
        .filter_map(|&(line, text)| Some((indent(text), (line, item(text)?))));
    let least = listed.clone().map(|(indent, _)| indent).min();
    listed
        .filter(|(indent, _)| Some(*indent) == least)
        .map(|(_, item)| item)
        .collect()
}

/// A word without the marks that set it off.
fn bare(text: &str) -> &str {
    text.trim_matches(['`', '*', '"', '\'', ' '])
}

fn has_word(text: &str, word: &str) -> bool {
    text.split(|it: char| !it.is_alphanumeric())
        .any(|it| it.eq_ignore_ascii_case(word))
}
