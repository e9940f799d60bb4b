//! The tags that models put round their reasoning.

use std::ops::Range;

use crate::code::text::Pattern;

/// A tag at which reasoning starts or ends.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct ReasoningTag {
    pub range: Range<usize>,
    pub opens: bool,
}

/// Every such tag in a message, in order. One in backticks is only being talked about, and so is an
/// opening one in the middle of a sentence.
pub(super) fn tags(message: &str) -> Vec<ReasoningTag> {
    static TAG: Pattern = Pattern::new(
        r"(?ix-u)
        (?<opening>
            < (?:\w+:)? (?:think|thinking|thoughts?|reasoning|scratchpad|analysis) > | \[THINK\] | (?u:◁think▷)
            | <\| (?:begin_of_thought|START_THINKING) \|> | <\|channel\|>analysis | <\|channel>thought
        )
        | </ (?:\w+:)? (?:think|thinking|thoughts?|reasoning|scratchpad|analysis) > | \[/THINK\] | (?u:◁/think▷)
        | <\| (?:end_of_thought|END_THINKING) \|> | <\|channel\|>final | <channel\|>",
    );
    let mut tags = Vec::new();
    for found in TAG.captures_iter(message) {
        let range = found.get_match().range();
        let opens = found.name("opening").is_some();
        let before = message[..range.start].trim_end_matches([' ', '\t']);
        let is_quoted = before.ends_with('`') && message[range.end..].starts_with('`');
        let starts_block = before.is_empty() || before.ends_with(['\n', '>', '}', '.', '\u{feff}']);
        if !is_quoted && (starts_block || !opens) {
            tags.push(ReasoningTag { range, opens });
        }
    }
    tags
}

/// The message without its reasoning. A closing tag with no opening one ends reasoning that began
/// with the message.
pub(super) fn removed_from(message: &str) -> String {
    let mut outside = String::new();
    // Where the text outside reasoning starts, or `None` while reasoning is open.
    let mut start = Some(0);
    for tag in tags(message) {
        if let Some(start) = start {
            if tag.opens {
                outside.push_str(&message[start..tag.range.start]);
            } else {
                outside.clear();
            }
        }
        start = if tag.opens { None } else { Some(tag.range.end) };
    }
    outside + start.map_or("", |start| &message[start..])
}
