//! Validates the three-section report.

use super::arithmetic::{Listed, Stated};
use super::block::{blocks, citations, citing_lines, class_names};
use super::{bare, filled, has_word, in_markdown, item, items, same};
use crate::record::INCOMPLETE;
use crate::report::contract::pr::template::{
    HEADINGS, PLAN_OPENING, ROWS, SUMMARY, VERIFIED_IN_PART, is_none, verdict_emoji,
};
use crate::report::validate::{Document, Line, Validator, Violations};

pub const BODY: Validator = Validator {
    contract: "pr",
    recognises: |document| is_body(&filled(document)),
    violations: |document| {
        in_markdown(document, |lines, faults| _ = check(document, lines, faults))
    },
    citations: |document| citations(&filled(document)),
};

pub(super) fn is_body(lines: &[Line]) -> bool {
    lines.iter().any(|&(_, text)| {
        text.starts_with("## ") && text.contains("Verdict:") && text.contains("Confidence")
            || [HEADINGS[0], HEADINGS[2]].contains(&text)
            || text.starts_with("| 🔴 must-fix")
    })
}

pub(super) fn check(document: &Document, lines: &[Line], faults: &mut Violations) -> Stated {
    let is_heading = |text: &str| {
        ["# ", "## ", "### "]
            .iter()
            .any(|marks| text.starts_with(marks))
    };
    let is_incomplete = |text: &str| {
        text.strip_prefix("## ")
            .is_some_and(|it| it.starts_with(INCOMPLETE))
    };
    let is_verdict =
        |text: &str| is_incomplete(text) || (is_heading(text) && text.contains("Verdict"));
    let mut lines = lines.to_vec();
    if lines.first().is_some_and(|(_, text)| is_incomplete(text)) {
        for line in lines.iter_mut().filter(|line| line.1 == VERIFIED_IN_PART) {
            line.1 = HEADINGS[3];
        }
    }
    let sections: Vec<&[Line]> = lines.chunk_by(|_, (_, text)| !is_heading(text)).collect();
    let (first, last) = (
        lines.first().map_or(1, |it| it.0),
        lines.last().map_or(1, |it| it.0),
    );

    let mut stated = Stated::default();
    match sections.iter().position(|section| is_verdict(section[0].1)) {
        None => faults.add(first, "missing", "the report has no Verdict heading"),
        Some(at) => {
            if at > 0 {
                faults.add(
                    first,
                    "order",
                    "the report must open with its Verdict heading",
                );
            }
            verdict(sections[at][0], &mut stated, faults);
            table(sections[at], &mut stated, faults);
        }
    }
    let mut has_verdict = false;
    for (line, text) in sections
        .iter()
        .map(|it| it[0])
        .filter(|(_, text)| is_heading(text))
    {
        let is_first_verdict = is_verdict(text) && !std::mem::replace(&mut has_verdict, true);
        if !is_first_verdict && !HEADINGS.iter().any(|heading| same(heading, text)) {
            faults.add(
                line,
                "literal",
                format!("`{text:.80}` is no heading of the template"),
            );
        }
    }
    faults.in_order(sections.iter().map(|section| section[0]), &HEADINGS);
    let find = |heading: &str| sections.iter().find(|section| same(section[0].1, heading));
    let [review, findings, criteria, verified, rejected, plan] = [0, 1, 2, 3, 4, 5].map(|at| {
        let Some(section) = find(HEADINGS[at]) else {
            let next = HEADINGS[at..]
                .iter()
                .find_map(|it| find(it))
                .map_or(last, |it| it[0].0);
            faults.add(
                next,
                "missing",
                format!("the report has no `{}`", HEADINGS[at]),
            );
            return None;
        };
        content(section, faults)
    });

    if let Some(content) = review
        && !content.iter().any(|(_, text)| {
            text.strip_prefix(SUMMARY)
                .is_some_and(|it| !it.is_empty() || content.len() > 1)
        })
    {
        let line = find(HEADINGS[0]).map_or(first, |section| section[0].0);
        faults.add(
            line,
            "missing",
            format!("this section has no `{SUMMARY}` with a summary"),
        );
    }
    let unmet = criteria.map(|content| unmet(content, faults));
    let listed = Listed {
        findings: findings.and_then(|content| classes(content, faults)),
        unmet: unmet.map_or(0..=usize::MAX, |count| count..=count),
        unverified: verified.map(|content| leads(content, faults)),
    };
    rejected
        .into_iter()
        .for_each(|content| rejections(content, faults));
    plan.into_iter()
        .for_each(|content| fix_plan(document, content, faults));
    stated.check(faults);
    stated.check_against(&listed, faults);
    listed.check_ranking(faults);
    stated
}

/// What is under a heading; nothing for `none`.
fn content<'a>(section: &'a [Line<'a>], faults: &mut Violations) -> Option<&'a [Line<'a>]> {
    match &section[1..] {
        [] => {
            faults.add(section[0].0, "empty", "an empty section says `none`");
            None
        }
        [(_, text)] if is_none(text) => Some(&[]),
        [(line, text), rest @ ..] if is_none(text) => {
            faults.add(*line, "literal", "`none` stands alone in its section");
            Some(rest)
        }
        content => Some(content),
    }
}

fn verdict((line, text): Line, stated: &mut Stated, faults: &mut Violations) {
    if stated.read_incomplete((line, text.trim_start_matches("## ")), faults) {
        return;
    }
    let parts = || {
        let (emoji, rest) = text.strip_prefix("## ")?.split_once(" Verdict: `")?;
        let (word, score) = rest.strip_suffix('%')?.split_once("` · Confidence ")?;
        Some((emoji, word, score))
    };
    let Some((emoji, word, score)) = parts() else {
        return faults.add(
            line,
            "literal",
            "the heading is: ## EMOJI Verdict: `VERDICT` · Confidence N%",
        );
    };
    stated.read_verdict((line, word), faults);
    stated.read_score((line, score), faults);
    if let Some(due) = stated
        .verdict
        .map(|(_, it)| verdict_emoji(it))
        .filter(|it| !same(it, emoji))
    {
        faults.add(line, "literal", format!("the emoji of `{word}` is {due}"));
    }
}

fn cells(row: &str) -> Vec<&str> {
    row.trim()
        .trim_matches('|')
        .split('|')
        .map(str::trim)
        .collect()
}

fn is_rule(row: &str) -> bool {
    row.chars().all(|it| "|-: ".contains(it))
}

fn table(section: &[Line], stated: &mut Stated, faults: &mut Violations) {
    let rows: Vec<Line> = section
        .iter()
        .copied()
        .filter(|(_, text)| text.starts_with('|'))
        .collect();
    let [(line, header), (_, rule), rows @ ..] = &rows[..] else {
        return faults.add(
            section[0].0,
            "missing",
            "the Verdict section has no table of counts",
        );
    };
    if cells(header) != ["Findings", "Count"] || !is_rule(rule) {
        faults.add(
            *line,
            "literal",
            "the table opens with `| Findings | Count |` and `| --- | --- |`",
        );
    }
    let mut pairs = Vec::new();
    for &(line, row) in rows {
        let [label, count] = cells(row)[..] else {
            faults.add(line, "literal", "a row is `| EMOJI CLASS | COUNT |`");
            continue;
        };
        let (emoji, name) = label.split_once(' ').unwrap_or(("", label));
        if let Some((_, due)) = ROWS
            .iter()
            .find(|(known, due)| *known == name && !same(due, emoji))
        {
            faults.add(line, "literal", format!("the emoji of {name} is {due}"));
        }
        pairs.push((name, (line, count)));
    }
    faults.in_order(
        pairs.iter().map(|&(name, (line, _))| (line, name)),
        &ROWS.map(|(name, _)| name),
    );
    stated.read_counts(*line, &pairs, faults);
}

/// Each finding's line and class, if all can be told.
fn classes(content: &[Line], faults: &mut Violations) -> Option<Vec<(u32, usize)>> {
    let (findings, citing) = (
        blocks(content, |text| text.starts_with("#### ")),
        citing_lines(content),
    );
    if let Some((line, _)) = content.first().filter(|_| findings.is_empty()) {
        faults.add(
            *line,
            "literal",
            "a finding opens with `#### EMOJI TITLE`; with none, say `none`",
        );
        return None;
    }
    let mut classes = Vec::new();
    for finding in findings {
        let mut names = [
            "Evidence",
            "Impact",
            "Merge class",
            "Confidence",
            "Fix sketch",
        ];
        // The contract's template and its rule on placement differ, so both hold.
        if finding.position("Confidence") < finding.position("Merge class") {
            names.swap(2, 3);
        }
        finding.check(&names, &citing, faults);
        let (line, heading) = finding.heading;
        let mut words = heading.split_whitespace().skip(1);
        let emoji = words.next().unwrap_or_default();
        let class = finding.one_of("Merge class", &class_names(), faults);
        if let Some((name, due)) = class
            .map(|class| ROWS[class])
            .filter(|(_, due)| !same(due, emoji))
        {
            faults.add(
                line,
                "literal",
                format!("the heading of a {name} finding opens with {due}"),
            );
        } else if words.next().is_none() {
            faults.add(line, "empty", "this finding has no title");
        }
        classes.push(class.map(|class| (line, class)));
    }
    classes.into_iter().collect()
}

/// How many criteria are unmet. They may be items, a table's rows or plain lines.
fn unmet(content: &[Line], faults: &mut Violations) -> usize {
    const MARKS: [&str; 4] = ["unmet", "met", "cut", "unverified"];
    let rows = content
        .iter()
        .copied()
        .filter(|(_, text)| text.starts_with('|') && !is_rule(text));
    let criteria = [items(content), rows.skip(1).collect(), content.to_vec()];
    let mut unmet = 0;
    for (line, text) in criteria
        .into_iter()
        .find(|it| !it.is_empty())
        .unwrap_or_default()
    {
        // A mark that is set off beats one inside a sentence.
        let parts = text.split(['—', '–', '|', ':', '*', '`', '(', ')', '[', ']', '→', ',']);
        let mut parts = parts.map(|it| {
            it.trim_matches(|it: char| !it.is_alphanumeric())
                .to_lowercase()
        });
        let set_off = parts.find_map(|part| MARKS.into_iter().find(|mark| *mark == part));
        match set_off.or_else(|| MARKS.into_iter().find(|mark| has_word(text, mark))) {
            None => faults.add(
                line,
                "vocabulary",
                "a criterion is marked met, unmet or cut",
            ),
            Some(mark) => unmet += usize::from(mark == "unmet"),
        }
    }
    unmet
}

/// How many leads are unverified.
fn leads(content: &[Line], faults: &mut Violations) -> usize {
    let mut leads = 0;
    for (line, text) in bullets(content, faults) {
        match text.strip_prefix('❓') {
            Some(lead) => leads += usize::from(!is_none(lead)),
            None if text.contains('→') || text.contains("->") => {}
            None => faults.add(
                line,
                "literal",
                "an item is `- CHECK → RESULT` or `- ❓ LEAD`",
            ),
        }
    }
    leads
}

fn rejections(content: &[Line], faults: &mut Violations) {
    for (line, text) in bullets(content, faults) {
        let parts = text
            .strip_prefix("**")
            .and_then(|rest| rest.split_once("**: rejected — "));
        if parts.is_none_or(|(title, _)| title.is_empty()) {
            faults.add(
                line,
                "literal",
                "an item is `- **TITLE**: rejected — REASON`",
            );
        }
    }
}

fn bullets<'a>(content: &[Line<'a>], faults: &mut Violations) -> Vec<Line<'a>> {
    let is_stray = |at: usize, text: &str| text.starts_with('#') || at == 0 && item(text).is_none();
    if let Some((_, (line, _))) = content
        .iter()
        .enumerate()
        .find(|(at, it)| is_stray(*at, it.1))
    {
        faults.add(*line, "literal", "this section is a list, or `none`");
    }
    items(content)
}

fn fix_plan(document: &Document, content: &[Line], faults: &mut Violations) {
    let Some(&(start, _)) = content.first() else {
        return;
    };
    let Some(end) = content
        .iter()
        .find(|(_, text)| *text == "</details>")
        .map(|it| it.0)
    else {
        return faults.add(
            start,
            "literal",
            "the plan is `none`, or a `<details>` block that is closed",
        );
    };
    if !matches!(content, [(_, PLAN_OPENING), (_, "<br>"), ..]) {
        faults.add(
            start,
            "literal",
            format!("the plan opens with `{PLAN_OPENING}` and `<br>`"),
        );
    }
    let mut inside = document
        .lines()
        .filter(|(line, _)| (start..end).contains(line));
    let is_opening =
        |text: &str| text.starts_with("```") && matches!(bare(text), "md" | "markdown");
    let Some((fence, _)) = inside.find(|(_, text)| is_opening(text)) else {
        return faults.add(start, "missing", "the plan has no ```md block");
    };
    match inside.find(|(_, text)| !text.is_empty()) {
        Some((line, "<fix plan in markdown>")) => {
            faults.add(line, "placeholder", "the plan is not filled in")
        }
        Some((line, text)) if bare(text).is_empty() => {
            faults.add(line, "empty", "with no plan, say `none`")
        }
        _ => {}
    }
    for &(line, text) in content {
        let is_indexed = ["P1", "P2", "P3"]
            .iter()
            .any(|it| text.contains(&format!("— {it} / ")));
        if line < fence && item(text).is_some() && !is_indexed {
            faults.add(
                line,
                "literal",
                "a folded plan is `- TITLE — P1 / S — SKETCH (PATH)`",
            );
        } else if fence < line && line < end {
            return faults.add(
                line,
                "fence",
                "a plan that holds a fence needs four backticks around it",
            );
        } else if text.starts_with("**Slot rules") {
            faults.add(
                line,
                "placeholder",
                "the template's guidance is no part of the report",
            );
        }
    }
}
