//! Validates the chat display: two headline lines, then the findings in any form.

use std::ops::RangeInclusive;

use super::arithmetic::{Listed, Stated};
use super::block::{self, choice, class_names, field};
use super::shape::Shape;
use super::{filled, has_word, in_markdown, item};
use crate::report::contract::pr::template::{ROWS, is_none};
use crate::report::validate::{
    CitedPlace, Document, Line, Validator, Violation, Violations, cited_in,
};

pub const CHAT: Validator = Validator {
    contract: "pr chat",
    recognises: |document| is_chat(&filled(document)),
    violations,
    citations: |document| {
        let lines: Vec<Line> = document.lines().collect();
        if !is_for_terminal(&lines) {
            return citations(&filled(document));
        }
        cited_in(
            lines
                .into_iter()
                .filter(|(_, text)| text.trim_start().starts_with("--> ")),
        )
    },
};

pub(super) fn is_chat(lines: &[Line]) -> bool {
    let is_sign = |text: &str| {
        ["must-fix=", "- score_pct:", "- tally:"]
            .iter()
            .any(|it| text.starts_with(it))
    };
    lines.first().is_some_and(|(_, text)| is_headline(text))
        || lines.iter().any(|(_, text)| is_sign(text))
}

fn is_headline(text: &str) -> bool {
    text.contains(" · ") && text.ends_with('%') && !text.starts_with('#')
}

/// `--format text`, which is not Markdown.
fn is_for_terminal(lines: &[Line]) -> bool {
    let is_row = |text: &str, label| text.starts_with(' ') && text.trim_start().starts_with(label);
    ["scope:", "coverage:"]
        .iter()
        .all(|&label| lines.iter().any(|(_, text)| is_row(text, label)))
}

pub(super) fn citations(lines: &[Line]) -> Vec<CitedPlace> {
    let shape = Shape::of(lines);
    let lines = shape.under("findings").unwrap_or(lines);
    let cited = block::citations(lines);
    if cited.is_empty() {
        cited_in(lines.iter().copied())
    } else {
        cited
    }
}

fn violations(document: &Document) -> Vec<Violation> {
    let lines: Vec<Line> = document
        .lines()
        .filter(|(_, text)| !text.is_empty())
        .collect();
    if !is_for_terminal(&lines) {
        return in_markdown(document, |lines, faults| _ = check(lines, faults));
    }
    let mut faults = Violations::default();
    let class = |&(line, text): &Line| {
        let (name, _) = text.split_once("[F")?;
        Some((line, class_names().iter().position(|it| *it == name)?))
    };
    let findings = Some(lines.iter().filter_map(class).collect());
    let stated = headline(&lines, &mut faults);
    stated.check(&mut faults);
    stated.check_against(
        &Listed {
            findings,
            unmet: unmet(&lines),
            unverified: None,
        },
        &mut faults,
    );
    faults.into_violations()
}

pub(super) fn check(lines: &[Line], faults: &mut Violations) -> Stated {
    let shape = Shape::of(lines);
    let in_shape = shape.check(faults);
    let stands_alone =
        shape.is_whole() && lines.first().is_some_and(|(_, it)| it.starts_with("- "));
    let stated = if stands_alone {
        in_shape
    } else {
        headline(lines, faults)
    };
    in_shape.check_repeats(&stated, faults);

    let findings = match (shape.value("findings"), shape.under("findings")) {
        (Some((_, value)), _) if is_none(value) => Some(Vec::new()),
        (_, Some(listed)) => classes(listed, faults),
        (_, None) => classes(shape.before(), faults),
    };
    let unmet = unmet(lines);
    let listed = Listed {
        findings,
        unmet,
        unverified: shape.unverified(),
    };
    stated.check(faults);
    stated.check_against(&listed, faults);
    listed.check_ranking(faults);
    stated
}

/// How criteria are listed is free, so a mention is all that can be asked for.
fn unmet(lines: &[Line]) -> RangeInclusive<usize> {
    0..=if lines.iter().any(|(_, text)| has_word(text, "unmet")) {
        usize::MAX
    } else {
        0
    }
}

fn headline(lines: &[Line], faults: &mut Violations) -> Stated {
    let mut stated = Stated::default();
    let (line, first) = lines.first().copied().unwrap_or((1, ""));
    match first
        .strip_suffix('%')
        .and_then(|text| text.split_once(" · "))
    {
        _ if stated.read_incomplete((line, first), faults) => {}
        None => faults.add(line, "literal", "the first line is `VERDICT · N%`"),
        Some((word, score)) => {
            stated.read_verdict((line, word), faults);
            stated.read_score((line, score), faults);
        }
    }
    let (line, second) = lines.get(1).copied().unwrap_or((line, ""));
    let pairs = second.split(' ').map(|pair| {
        pair.split_once('=')
            .map(|(name, count)| (name, (line, count)))
    });
    match pairs.collect::<Option<Vec<_>>>() {
        Some(pairs)
            if pairs
                .iter()
                .map(|(name, _)| *name)
                .eq(ROWS.map(|(name, _)| name)) =>
        {
            stated.read_counts(line, &pairs, faults);
        }
        _ => faults.add(
            line,
            "literal",
            "the second line is `must-fix=N should-fix=N nit=N unverified=N`",
        ),
    }
    stated
}

/// Each finding's line and class, from its `Merge class`; `None` if no finding has one.
fn classes(lines: &[Line], faults: &mut Violations) -> Option<Vec<(u32, usize)>> {
    let as_field = |&(line, text)| {
        field(text)
            .filter(|it| it.0 == "Merge class")
            .map(|it| (line, it.1))
    };
    let mut values: Vec<Line> = lines.iter().filter_map(as_field).collect();
    if values.is_empty() {
        values.extend(lines.iter().filter_map(|&(line, text)| {
            let (_, rest) = item(text).unwrap_or(text).split_once("Merge class")?;
            Some((
                line,
                rest.trim_start_matches(['*', ':', ' '])
                    .split([')', ']', '|'])
                    .next()?
                    .trim(),
            ))
        }));
    }
    let class = |&(line, value): &Line| {
        Some((
            line,
            faults.one_of((line, choice(value)), "Merge class", &class_names())?,
        ))
    };
    let classes: Vec<_> = values.iter().map(class).collect();
    classes
        .into_iter()
        .collect::<Option<Vec<_>>>()
        .filter(|classes| !classes.is_empty())
}
