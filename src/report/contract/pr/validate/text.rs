//! How this contract's validators read lines and words, and the checks that they all make on them.

use crate::code::markdown::{ListItem, without_code_spans};
use crate::report::validate::{
    ContractRule, OrderBaseline, OrderChecker, OrderResult, ReportDocument, ReportLine, Violations,
    list_item, outer_items,
};

/// How the template's slots start, after their `<`.
#[rustfmt::skip]
const SLOTS: [&str; 20] = [
    "n>", "N>", "verdict", "score_pct>", "class-emoji>", "finding title>", "short finding title>",
    "2–3 sentence", "1–3 sentence", "per-criterion", "check or command>", "what it showed>",
    "unverified lead", "one-line reason>", "plan title>", "pr url>", "head sha>", "base ref>",
    "gh error", "seat ids>",
];

/// The lines of prose that show something: they are neither blank nor a comment.
pub(super) fn visible_lines<'a>(document: &ReportDocument<'a>) -> Vec<ReportLine<'a>> {
    let is_comment = |text: &str| text.starts_with("<!--") && text.ends_with("-->");
    let prose = document.prose();
    prose.filter(|line| !is_comment(line.text)).collect()
}

/// Makes the checks that hold for every Markdown document: no slot is left, and no fence is open.
pub(super) fn check_markdown(document: &ReportDocument, violations: &mut Violations) {
    for line in visible_lines(document) {
        if has_slot(line.text) {
            let message = "a slot of the template is not filled in";
            violations.add(line.number, ContractRule::Placeholder, message);
        }
    }
    document.check_fences(ContractRule::Fence, violations);
}

fn has_slot(line: &str) -> bool {
    if !line.contains('<') {
        return false;
    }
    let prose = without_code_spans(line);
    prose.match_indices('<').any(|(offset, _)| {
        // `Array<N>` is a type.
        let follows_name = prose[..offset].ends_with(char::is_alphanumeric);
        !follows_name && starts_with_any(&prose[offset + 1..], &SLOTS)
    })
}

/// Finds the index of a word in `known`, or reports that it is not there.
pub(super) fn one_of(
    word: ReportLine,
    subject: &str,
    known: &[&str],
    violations: &mut Violations,
) -> Option<usize> {
    let index = known.iter().position(|name| *name == word.text);
    if index.is_none() {
        let known = known.join(", ");
        let message = format!("{subject} `{:.80}` is not one of: {known}", word.text);
        violations.add(word.number, ContractRule::Vocabulary, message);
    }
    index
}

/// Reads a whole number without a sign, or reports that the word is not one.
pub(super) fn whole_number(
    word: ReportLine,
    subject: &str,
    violations: &mut Violations,
) -> Option<usize> {
    if !word.text.starts_with('+')
        && let Ok(number) = word.text.parse()
    {
        return Some(number);
    }
    let message = format!("{subject} `{:.80}` is not a whole number", word.text);
    violations.add(word.number, ContractRule::Vocabulary, message);
    None
}

/// Checks that the names come at most once each, and in the order of `known`. Others are ignored.
pub(super) fn check_order<'a>(
    names: impl IntoIterator<Item = ReportLine<'a>>,
    known: &[&str],
    violations: &mut Violations,
) {
    let mut order = OrderChecker::new(known.len(), OrderBaseline::PreviousNew);
    for ReportLine { number, text, .. } in names {
        let Some(index) = known.iter().position(|name| looks_same(name, text)) else {
            continue;
        };
        match order.add(index, number) {
            OrderResult::InOrder => {}
            OrderResult::Repeated { .. } => {
                let message = format!("`{text}` comes twice");
                violations.add(number, ContractRule::Duplicate, message);
            }
            OrderResult::Late { after } => {
                let message = format!("`{text}` must come before `{}`", known[after]);
                violations.add(number, ContractRule::Order, message);
            }
        }
    }
}

/// Whether two texts are equal but for the selector after an emoji, which editors add and drop.
pub(super) fn looks_same(one: &str, other: &str) -> bool {
    let is_seen = |character: &char| *character != '\u{fe0f}';
    one.chars()
        .filter(is_seen)
        .eq(other.chars().filter(is_seen))
}

/// The text after the marker of a list item, at any depth.
pub(super) fn item_text(line: &str) -> Option<&str> {
    markdown_item(line).map(|item| item.text)
}

/// The first line of each outermost item of a list, without its marker.
pub(super) fn items<'a>(lines: &'a [ReportLine<'a>]) -> Vec<ReportLine<'a>> {
    let items = outer_items(lines, markdown_item);
    items.iter().map(|item| item.head_line()).collect()
}

/// Reads an item that a forge would render as one. A typed `•` is only text there.
fn markdown_item(line: &str) -> Option<ListItem<'_>> {
    list_item(line).filter(|item| item.marker != "•")
}

/// A word without the backticks, asterisks or quotes that set it off.
pub(super) fn unmarked(text: &str) -> &str {
    text.trim_matches(['`', '*', '"', '\'', ' '])
}

/// Whether the text has a whole word, in any letter case.
pub(super) fn has_word(text: &str, word: &str) -> bool {
    text.split(|character: char| !character.is_alphanumeric())
        .any(|own| own.eq_ignore_ascii_case(word))
}

/// Whether the text starts with one of the prefixes.
pub(super) fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

/// The table rows among these lines. An indented one belongs to a list item, and does not count.
pub(super) fn table_rows<'a>(lines: &[ReportLine<'a>]) -> Vec<ReportLine<'a>> {
    let lines = lines.iter().copied();
    lines.filter(|line| line.text.starts_with('|')).collect()
}
