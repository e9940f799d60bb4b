//! One finding: a heading, and `- **Name**: value` bullets.

use std::collections::BTreeSet;

use super::{bare, item};
use crate::report::contract::pr::template::{ROWS, SAMPLES, WHOLE_FILE};
use crate::report::validate::{CitedPlace, Line, Violations, cited_in, code_spans};

pub(super) struct Block<'a> {
    pub heading: Line<'a>,
    fields: Vec<Field<'a>>,
}

struct Field<'a> {
    name: &'a str,
    /// The value, and the lines that go on with it.
    lines: Vec<Line<'a>>,
}

/// The name and the value of a bullet.
pub(super) fn field(line: &str) -> Option<(&str, &str)> {
    let (name, value) = item(line)?.strip_prefix("**")?.split_once("**")?;
    let (name, value) = match name.strip_suffix(':') {
        Some(name) => (name, value),
        None => (name, value.strip_prefix(':')?),
    };
    Some((
        if name.starts_with("Risk") {
            "Risk"
        } else {
            name
        },
        value.trim(),
    ))
}

/// The block of each line that `opens` one. Any other heading ends it.
pub(super) fn blocks<'a>(lines: &[Line<'a>], opens: impl Fn(&str) -> bool) -> Vec<Block<'a>> {
    let runs = lines.chunk_by(|_, (_, text)| !text.starts_with('#'));
    let block = |run: &[Line<'a>]| Block {
        heading: run[0],
        fields: fields(&run[1..]),
    };
    runs.filter(|run| opens(run[0].1)).map(block).collect()
}

fn fields<'a>(lines: &[Line<'a>]) -> Vec<Field<'a>> {
    let mut fields: Vec<Field> = Vec::new();
    for &(line, text) in lines {
        match (field(text), fields.last_mut()) {
            (Some((name, value)), _) => fields.push(Field {
                name,
                lines: vec![(line, value)],
            }),
            (None, Some(last)) if text.starts_with(' ') || item(text).is_none() => {
                last.lines.push((line, text))
            }
            (None, _) => fields.push(Field {
                name: "",
                lines: vec![(line, text)],
            }),
        }
    }
    fields
}

/// What the Evidence bullets among these lines cite.
pub(super) fn citations(lines: &[Line]) -> Vec<CitedPlace> {
    let (mut all, mut rest) = (Vec::new(), Vec::new());
    for run in lines.chunk_by(|_, (_, text)| !text.starts_with('#')) {
        for evidence in fields(run).iter().filter(|field| field.name == "Evidence") {
            let (line, text) = evidence.lines[0];
            let (opening, text) = opening_citation(line, text);
            all.extend(opening);
            rest.push((line, text));
            let more = evidence.lines[1..]
                .iter()
                .map(|&(line, text)| (line, text.to_owned()));
            rest.extend(more);
        }
    }
    all.extend(cited_in(
        rest.iter().map(|(line, text)| (*line, text.as_str())),
    ));
    all
}

/// A first code span that only its place shows to be a citation, such as a whole path; and the
/// text without that, and without the code that it quotes.
fn opening_citation(line: u32, text: &str) -> (Option<CitedPlace>, String) {
    let spans = code_spans(text);
    let Some((first, _)) = spans.first().filter(|(span, _)| span.start == 0) else {
        return (None, text.into());
    };
    let quote = spans.get(1).map(|(span, _)| span).filter(|span| {
        matches!(&text[first.end..span.start], " — " | " — removed: ")
            && matches!(text[span.end..].chars().next(), None | Some(';'))
    });
    let (place, rest) = (&text[..first.end], &text[quote.unwrap_or(first).end..]);
    let written = place.trim_matches('`');
    let written = written
        .strip_prefix(' ')
        .and_then(|it| it.strip_suffix(' '))
        .unwrap_or(written);
    let cited = CitedPlace::parse(line, written);
    if rest
        .strip_prefix(" — ")
        .is_some_and(|rest| rest.starts_with(WHOLE_FILE))
    {
        (
            Some(CitedPlace {
                line,
                path: written.into(),
                lines: None,
            }),
            rest.into(),
        )
    } else if cited.lines.is_some()
        && !cited.path.is_empty()
        && cited_in([(line, place)]).is_empty()
    {
        (Some(cited), rest.into())
    } else {
        (None, format!("{place}{rest}"))
    }
}

/// The lines on which something is cited.
pub(super) fn citing_lines(lines: &[Line]) -> BTreeSet<u32> {
    citations(lines).iter().map(|cited| cited.line).collect()
}

/// The word that opens a value, unless the value is the template's own list of choices.
pub(super) fn choice(value: &str) -> &str {
    let word = value
        .split([' ', ',', ';'])
        .find(|word| word.contains(char::is_alphanumeric));
    if value.contains(" | ") {
        value
    } else {
        bare(word.unwrap_or(value).trim_end_matches('.'))
    }
}

pub(super) fn class_names() -> [&'static str; 3] {
    [ROWS[0].0, ROWS[1].0, ROWS[2].0]
}

impl Block<'_> {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    /// It has these fields, filled in and in this order, and its evidence is on a `citing` line.
    pub fn check(&self, names: &[&str], citing: &BTreeSet<u32>, faults: &mut Violations) {
        faults.in_order(
            self.fields
                .iter()
                .map(|field| (field.lines[0].0, field.name)),
            names,
        );
        for name in names {
            let Some(Field { lines, .. }) = self.position(name).map(|at| &self.fields[at]) else {
                faults.add(
                    self.heading.0,
                    "missing",
                    format!("this finding has no `- **{name}**:`"),
                );
                continue;
            };
            match lines[..] {
                [(line, "")] => faults.add(line, "empty", format!("`{name}` is blank")),
                [(line, value), ..] if SAMPLES.contains(&value) => {
                    faults.add(
                        line,
                        "placeholder",
                        format!("`{name}` still has the template's words"),
                    );
                }
                _ if *name == "Evidence"
                    && !lines.iter().any(|(line, _)| citing.contains(line)) =>
                {
                    faults.add(lines[0].0, "evidence", "the evidence cites no `path:line`");
                }
                _ => {}
            }
        }
        self.one_of("Confidence", &["HIGH", "MEDIUM", "MED", "LOW"], faults);
    }

    /// The place in `known` of a field's word, if the field is there.
    pub fn one_of(&self, name: &str, known: &[&str], faults: &mut Violations) -> Option<usize> {
        let (line, value) =
            Some(self.fields[self.position(name)?].lines[0]).filter(|it| !it.1.is_empty())?;
        faults.one_of((line, choice(value)), name, known)
    }
}
