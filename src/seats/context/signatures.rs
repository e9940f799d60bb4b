//! The signatures of a file's functions and types, found by indentation and not by a parser.
//!
//! A signature runs from the line that opens a definition to the bracket that closes its
//! parameters. A definition on a single line is known only by a keyword such as `def`.

use super::indentation::{IndentedBlocks, defined_name};
use crate::code::text::{Lines, Pattern, Text};

/// A list of parameters that is longer than this is taken for something else.
const MAX_SIGNATURE_LINES: u32 = 60;

/// How a function or a type is declared.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Signature<'t> {
    pub name: &'t str,
    /// The name of the type that holds it.
    pub owner: Option<&'t str>,
    /// Its text, in a form that a change of layout does not alter.
    packed: String,
}

/// The signatures in a file whose lines are wanted.
pub(super) fn signatures_in<'t>(
    path: &str,
    text: &'t Text,
    is_wanted: impl Fn(Lines) -> bool,
) -> Vec<Signature<'t>> {
    static ONE_LINER: Pattern =
        Pattern::new(r"(?m-u)^[ \t]*(?:\w+ ){0,3}(?:def|fn|fun|func|function) ");
    let blocks = IndentedBlocks::new(path, text);
    let mut openings: Vec<u32> = blocks.definitions().map(|block| block.opening).collect();
    let by_keyword = ONE_LINER.find_iter(text.as_str());
    openings.extend(by_keyword.map(|found| text.line_at(found.start())));
    openings.sort_unstable();
    openings.dedup();

    let mut signatures = Vec::new();
    for opening in openings {
        let Some(lines) = signature_lines(text, opening).filter(|&lines| is_wanted(lines)) else {
            continue;
        };
        // A call on several lines has no body after its bracket.
        let own_block = blocks.around(opening).find(|it| it.opening == opening);
        let is_call = own_block.is_some_and(|block| block.lines.last == lines.last)
            && text
                .line(lines.last)
                .trim_end_matches([';', ','])
                .ends_with(')');
        if let Some(name) = defined_name(text.line(opening)).filter(|_| !is_call) {
            let mut around = blocks.around(opening);
            let owner = around.find(|block| block.is_definition && block.opening != opening);
            let packed: String = text.slice(lines).split_whitespace().collect();
            signatures.push(Signature {
                name,
                owner: owner.and_then(|block| block.name(text)),
                packed: packed.replace(",)", ")"),
            });
        }
    }
    signatures
}

/// The lines from `opening` to the one that closes the round brackets which it opens.
fn signature_lines(text: &Text, opening: u32) -> Option<Lines> {
    let mut open_brackets = 0_usize;
    for line in opening..=text.line_count().min(opening + MAX_SIGNATURE_LINES) {
        for byte in text.line(line).bytes() {
            match byte {
                b'(' => open_brackets += 1,
                b')' => open_brackets = open_brackets.saturating_sub(1),
                _ => {}
            }
        }
        if open_brackets == 0 {
            return Some(Lines::new(opening, line));
        }
    }
    None
}
