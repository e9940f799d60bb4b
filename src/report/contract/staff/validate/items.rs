//! Reads the list items that most sections are made of, and checks a list against the template's.

use crate::code::markdown::{code_spans, without_code_spans};
use crate::code::text::Pattern;
use crate::report::contract::staff::items::REMOVED;
use crate::report::validate::{
    CitedPlace, ContractRule, OrderBaseline, OrderChecker, OrderResult, ReportLine, ReportPassage,
    Violations, cited_in, list_item, outer_items,
};

/// What separates the fields of an item, as in `file:line — finding — fix`.
static DASH: Pattern = Pattern::new(r"—| (?:–|--?) ");

/// The outermost items of a list, each with the lines that go on with it.
pub(super) fn items<'a>(lines: &'a [ReportLine<'a>]) -> Vec<ReportPassage<'a>> {
    outer_items(lines, list_item)
}

/// The lines of an item, without their bullets and their indentation.
pub(super) fn item_lines<'a>(item: &ReportPassage<'a>) -> impl Iterator<Item = ReportLine<'a>> {
    let body = item.body.iter().map(|line| {
        let nested = list_item(line.text);
        line.with_text(nested.map_or(line.text.trim(), |nested| nested.text))
    });
    [item.head_line()].into_iter().chain(body)
}

/// The lines of an item as one text.
pub(super) fn item_text(item: &ReportPassage) -> String {
    let lines: Vec<&str> = item_lines(item).map(|line| line.text).collect();
    lines.join(" ")
}

/// Counts the fields that dashes separate in an item. A nested item is a field too.
pub(super) fn count_fields(item: &ReportPassage) -> usize {
    let nested = item.body.iter().filter_map(|line| list_item(line.text));
    DASH.split(&without_code_spans(&item_text(item))).count() + nested.count()
}

/// Whether a text is `None`, with or without emphasis or a remark after it.
pub(super) fn is_none(text: &str) -> bool {
    static NONE: Pattern = Pattern::new(r#"(?i-u)^[ *_"]*none[*_"]*(?:$|[ ,;]|\.(?:$|[ *_"]))"#);
    NONE.is_match(text)
}

/// The places that an item opens with.
pub(super) struct ItemSite {
    pub places: Vec<CitedPlace>,
    /// Whether the item says that the change removed those lines.
    pub is_removed: bool,
}

impl ItemSite {
    /// Reads the code span that opens a line, or else the line's first field.
    pub fn parse(line: ReportLine) -> Self {
        let text = line.text.trim();
        if let Some((span, code)) = code_spans(text).into_iter().next()
            && span.start == 0
        {
            let mut places = cited_in([line.with_text(&text[..span.end])]);
            if places.len() <= 1 {
                places = vec![CitedPlace::parse(line.number, code)];
            }
            let is_removed = text[span.end..].starts_with(REMOVED);
            return Self { places, is_removed };
        }

        let field = DASH.split(text).next().unwrap_or_default().trim();
        let mut places = cited_in([line.with_text(field)]);
        let word = field.trim_end_matches(REMOVED).trim_matches('*');
        let looks_like_path = !word.contains(' ') && word.contains(['.', '/', ':']);
        if places.is_empty() && looks_like_path {
            places.push(CitedPlace::parse(line.number, word));
        }
        let is_removed = field.ends_with(REMOVED);
        Self { places, is_removed }
    }
}

/// Checks that `found` has each of `expected` once, in order, and nothing else. `kind` is what a
/// message calls one of them. A missing one is reported at `start_line`.
pub(super) fn check_sequence(
    start_line: u32,
    kind: &str,
    expected: &[impl AsRef<str>],
    found: &[ReportLine],
    violations: &mut Violations,
) {
    let mut order = OrderChecker::new(expected.len(), OrderBaseline::Previous);
    for &ReportLine { number, text, .. } in found {
        let Some(index) = expected.iter().position(|name| name.as_ref() == text) else {
            let message = format!("the template has no {kind} `{text}`");
            violations.add(number, ContractRule::Structure, message);
            continue;
        };
        let problem = match order.add(index, number) {
            OrderResult::InOrder => continue,
            OrderResult::Repeated { .. } => "comes twice".to_owned(),
            OrderResult::Late { after } => format!("belongs before `{}`", expected[after].as_ref()),
        };
        let message = format!("the {kind} `{text}` {problem}");
        violations.add(number, ContractRule::Order, message);
    }
    for index in order.missing() {
        let message = format!("the {kind} `{}` is missing", expected[index].as_ref());
        violations.add(start_line, ContractRule::Missing, message);
    }
}
