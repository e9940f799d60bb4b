//! One finding: a heading, and `- **Name**: value` bullets below it.

use std::collections::BTreeSet;

use super::text::{check_order, item_text, one_of, unmarked};
use crate::code::markdown::{code_spans, unwrap_code_span};
use crate::report::contract::pr::template::{SAMPLES, WHOLE_FILE};
use crate::report::validate::{
    CitedPlace, ContractRule, ReportLine, ReportOutline, ReportPassage, Violations, cited_in,
};

const CONFIDENCES: [&str; 4] = ["HIGH", "MEDIUM", "MED", "LOW"];

/// A heading and the bullets below it, which may be a finding.
pub(super) struct FindingBlock<'a> {
    pub heading: ReportLine<'a>,
    fields: Vec<ReportPassage<'a, FindingField<'a>>>,
}

/// The first line of a `- **Name**: value` bullet.
#[derive(Default)]
pub(super) struct FindingField<'a> {
    /// The name, which is empty for a bullet of another form.
    pub name: &'a str,
    pub value: &'a str,
}

impl<'a> FindingField<'a> {
    /// Reads a bullet whose colon is inside or outside the bold.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (bold, rest) = item_text(line)?.strip_prefix("**")?.split_once("**")?;
        let (name, value) = match bold.strip_suffix(':') {
            Some(name) => (name, rest),
            None => (bold, rest.strip_prefix(':')?),
        };
        Some(Self {
            // This field also goes by longer names, such as "Risk of the fix".
            name: if name.starts_with("Risk") {
                "Risk"
            } else {
                name
            },
            value: value.trim(),
        })
    }
}

/// Reads each heading, of any level, with its bullets.
pub(super) fn blocks<'a>(lines: &'a [ReportLine<'a>]) -> Vec<FindingBlock<'a>> {
    let headings = split_at_headings(lines).passages;
    let blocks = headings.iter().map(|heading| FindingBlock {
        heading: heading.head_line(),
        fields: fields(heading.body),
    });
    blocks.collect()
}

fn split_at_headings<'a>(lines: &'a [ReportLine<'a>]) -> ReportOutline<'a> {
    ReportOutline::split_at(lines, |text| text.starts_with('#'))
}

/// Splits lines into bullets. Prose, and an indented bullet that is no field, go on with the one above.
fn fields<'a>(lines: &'a [ReportLine<'a>]) -> Vec<ReportPassage<'a, FindingField<'a>>> {
    let outline = ReportOutline::new(lines, |line| match FindingField::parse(line.text) {
        None if item_text(line.text).is_some() && !line.text.starts_with(' ') => {
            Some(FindingField::default())
        }
        field => field,
    });
    outline.passages
}

impl FindingBlock<'_> {
    /// Tells how many bullets come before a field, if the field is there.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.head.name == name)
    }

    /// Checks that the finding has these fields, filled in and in this order. `citing_lines` are the
    /// lines of the document that cite a place.
    pub fn check(&self, names: &[&str], citing_lines: &BTreeSet<u32>, violations: &mut Violations) {
        let given = self.fields.iter();
        let given = given.map(|field| ReportLine::new(field.line, field.head.name));
        check_order(given, names, violations);
        for name in names {
            if let Some(position) = self.position(name) {
                check_field(&self.fields[position], citing_lines, violations);
            } else {
                let message = format!("this finding has no `- **{name}**:`");
                violations.add(self.heading.number, ContractRule::Missing, message);
            }
        }
        self.one_of("Confidence", &CONFIDENCES, violations);
    }

    /// Finds the index in `known` of a field's word. A field that is absent or blank is not reported.
    pub fn one_of(&self, name: &str, known: &[&str], violations: &mut Violations) -> Option<usize> {
        let field = &self.fields[self.position(name)?];
        if field.head.value.is_empty() {
            return None;
        }
        let word = ReportLine::new(field.line, chosen_word(field.head.value));
        one_of(word, name, known, violations)
    }
}

fn check_field(
    field: &ReportPassage<FindingField>,
    citing_lines: &BTreeSet<u32>,
    violations: &mut Violations,
) {
    let FindingField { name, value } = field.head;
    let cites_place = citing_lines.contains(&field.line)
        || field
            .body
            .iter()
            .any(|line| citing_lines.contains(&line.number));
    if value.is_empty() && field.body.is_empty() {
        violations.add(
            field.line,
            ContractRule::Empty,
            format!("`{name}` is blank"),
        );
    } else if SAMPLES.contains(&value) {
        let message = format!("`{name}` still has the template's words");
        violations.add(field.line, ContractRule::Placeholder, message);
    } else if name == "Evidence" && !cites_place {
        let message = "the evidence cites no `path:line`";
        violations.add(field.line, ContractRule::Evidence, message);
    }
}

/// The word that opens a value. If the value is still the template's list of choices, it is all kept.
pub(super) fn chosen_word(value: &str) -> &str {
    if value.contains(" | ") {
        return value;
    }
    let word = value
        .split([' ', ',', ';'])
        .find(|word| word.contains(char::is_alphanumeric));
    unmarked(word.unwrap_or(value).trim_end_matches('.'))
}

/// The numbers of the lines on which an Evidence bullet cites a place.
pub(super) fn citing_lines(lines: &[ReportLine]) -> BTreeSet<u32> {
    citations(lines).iter().map(|place| place.line).collect()
}

/// Finds the places that the Evidence bullets among these lines cite.
pub(super) fn citations(lines: &[ReportLine]) -> Vec<CitedPlace> {
    let outline = split_at_headings(lines);
    let mut evidence = fields(outline.preamble);
    for heading in &outline.passages {
        evidence.extend(fields(heading.body));
    }
    evidence.retain(|field| field.head.name == "Evidence");

    let mut places = Vec::new();
    let mut to_search: Vec<(u32, String)> = Vec::new();
    for field in evidence {
        let (opening, rest) = split_opening_citation(ReportLine::new(field.line, field.head.value));
        if let Some(place) = opening {
            places.push(place);
        }
        to_search.push((field.line, rest));
        to_search.extend(
            field
                .body
                .iter()
                .map(|line| (line.number, line.text.into())),
        );
    }
    // They are searched as one text, because a bare `:7` may refer to an earlier bullet's path.
    let to_search = to_search.iter();
    places.extend(cited_in(
        to_search.map(|(line, text)| ReportLine::new(*line, text)),
    ));
    places
}

/// Reads a code span that opens the evidence, where only that position shows it to be a citation, as
/// with a whole path. Also returns the text still to search, which leaves out any quoted code.
fn split_opening_citation(evidence: ReportLine) -> (Option<CitedPlace>, String) {
    let ReportLine { number, text, .. } = evidence;
    let spans = code_spans(text);
    let Some((first, _)) = spans.first().filter(|(span, _)| span.start == 0) else {
        return (None, text.into());
    };
    let opening = &text[..first.end];
    let mut rest = &text[first.end..];
    if let Some((quote, _)) = spans.get(1)
        && matches!(&text[first.end..quote.start], " — " | " — removed: ")
        && matches!(text[quote.end..].chars().next(), None | Some(';'))
    {
        rest = &text[quote.end..];
    }

    let written = unwrap_code_span(opening);
    let after_dash = rest.strip_prefix(" — ").unwrap_or_default();
    if after_dash.starts_with(WHOLE_FILE) {
        let whole_file = CitedPlace {
            line: number,
            path: written.into(),
            lines: None,
        };
        return (Some(whole_file), rest.into());
    }
    let place = CitedPlace::parse(number, written);
    let has_path_and_line = place.lines.is_some() && !place.path.is_empty();
    if has_path_and_line && cited_in([evidence.with_text(opening)]).is_empty() {
        return (Some(place), rest.into());
    }
    (None, format!("{opening}{rest}"))
}
