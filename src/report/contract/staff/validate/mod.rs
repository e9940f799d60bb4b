//! Holds a report against its template: the frame here, and the findings in `consistency`.

mod consistency;
mod outline;

use self::consistency::Findings;
use self::outline::{Block, buckets, filled, headings, items, site};
use super::checklist;
use super::phrases::banned;
use super::prose::{UNFINISHED, end_of_third_sentence};
use super::template::{
    CLOSING, DEGRADED, LGTM, LGTM_SECURITY, NOT_ASSESSED, SCOPE_LABELS, Section, TREE_NOTE,
    Template,
};
use crate::code::text::Pattern;
use crate::record::{Aspect, INCOMPLETE, Mark, Playbook, Verdict};
use crate::report::validate::{
    CitedPlace, Document, Line, Validator, Violation, Violations, without_code_spans,
};

pub const STAFF: Validator = Validator {
    contract: "staff",
    recognises: |document| playbook_of(document) == Some(Playbook::Staff),
    violations: |document| violations(Playbook::Staff, document),
    citations,
};

pub const SECURITY: Validator = Validator {
    contract: "security",
    recognises: |document| playbook_of(document) == Some(Playbook::Security),
    violations: |document| violations(Playbook::Security, document),
    citations,
};

impl Violations {
    /// Each of `expected` must be among `found` once, in order, and nothing else.
    pub(super) fn sequence(
        &mut self,
        line: u32,
        kind: &str,
        expected: &[impl AsRef<str>],
        found: &[Line],
    ) {
        let (mut seen, mut last) = (vec![false; expected.len()], 0);
        for &(line, name) in found {
            let Some(at) = expected.iter().position(|it| it.as_ref() == name) else {
                self.add(
                    line,
                    "structure",
                    format!("the template has no {kind} `{name}`"),
                );
                continue;
            };
            if std::mem::replace(&mut seen[at], true) {
                self.add(line, "order", format!("the {kind} `{name}` comes twice"));
            } else if at < last {
                let later = expected[last].as_ref();
                self.add(
                    line,
                    "order",
                    format!("the {kind} `{name}` belongs before `{later}`"),
                );
            }
            last = at;
        }
        for (name, _) in expected.iter().zip(seen).filter(|(_, was_seen)| !was_seen) {
            self.add(
                line,
                "missing",
                format!("the {kind} `{}` is missing", name.as_ref()),
            );
        }
    }
}

fn playbook_of(document: &Document) -> Option<Playbook> {
    let lines = filled(document);
    let headings = headings(&lines);
    let has = |start: &str| headings.iter().any(|it| it.title().starts_with(start));
    let has_section = |section: Section| headings.iter().any(|it| it.title() == section.title());
    let first = lines
        .iter()
        .map(|line| line.1)
        .find(|text| !text.starts_with(TREE_NOTE))?;
    let is_closed = lines.last()?.1.starts_with(CLOSING);
    if has("Re-Review") || document.json().is_some() {
        None
    } else if has_section(Section::Gates) {
        Some(Playbook::Staff)
    } else if has_section(Section::Mitigations)
        || has("Review (security")
        || first.starts_with("LGTM (")
    {
        Some(Playbook::Security)
    } else {
        let is_ours = has("Review (general") || has_section(Section::Checklist) || is_closed;
        (is_ours || first.starts_with("LGTM")).then_some(Playbook::Staff)
    }
}

fn violations(playbook: Playbook, document: &Document) -> Vec<Violation> {
    let (lines, mut faults) = (filled(document), Violations::default());
    if let Some(line) = document.open_fence() {
        faults.add(line, "structure", "this code fence is never closed");
    }
    placeholders(&lines, &mut faults);
    let after_note = usize::from(lines.first().is_some_and(|it| it.1.starts_with(TREE_NOTE)));
    match &lines[after_note..] {
        [first, rest @ ..] if first.1.starts_with("LGTM") => {
            lgtm(playbook, *first, rest, &mut faults)
        }
        lines => full(playbook, lines, &mut faults),
    }
    faults.into_violations()
}

fn citations(document: &Document) -> Vec<CitedPlace> {
    let headings = headings(&filled(document));
    let findings = headings
        .iter()
        .filter(|it| it.title() == Section::Findings.title());
    let buckets = findings.flat_map(|section| buckets(&section.body));
    let sites = buckets
        .filter(consistency::holds_findings)
        .flat_map(|bucket| bucket.items);
    let sites = sites
        .map(|item| site((item.line, item.head)))
        .filter(|(_, is_removed)| !is_removed);
    sites
        .flat_map(|(places, _)| places)
        .filter(|place| place.lines.is_some())
        .collect()
}

/// The closing line may be left out, as the form is one line.
fn lgtm(playbook: Playbook, (line, text): Line, rest: &[Line], faults: &mut Violations) {
    let (is_exact, form) = match playbook {
        Playbook::Staff => (text.starts_with(LGTM), "LGTM - SUMMARY"),
        Playbook::Security => (text == LGTM_SECURITY, LGTM_SECURITY),
    };
    if !is_exact {
        faults.add(line, "literal", format!("the short form is `{form}`"));
    }
    confidence_phrases(&[(line, text)], faults);
    let closing = format!("{CLOSING}{}).", playbook.recommendations()[0]);
    if let Some(&(line, _)) = rest.iter().find(|(_, text)| *text != closing) {
        faults.add(
            line,
            "structure",
            format!("only `{closing}` may follow the short form"),
        );
    }
}

fn full(playbook: Playbook, lines: &[Line], faults: &mut Violations) {
    let template = Template::of(playbook);
    let (top, first) = lines.first().copied().unwrap_or((1, ""));
    if first != template.banner {
        faults.add(
            top,
            "heading",
            format!("the report must open with `{}`", template.banner),
        );
    }
    let all = headings(lines);
    let is_section = |it: &Block| {
        template
            .sections
            .iter()
            .any(|known| known.title() == it.title())
    };
    let (banner, sections) =
        all.split_at(usize::from(all.first().is_some_and(|it| !is_section(it))));
    let expected: Vec<_> = template
        .sections
        .iter()
        .map(|it| format!("### {}", it.title()))
        .collect();
    let found: Vec<Line> = sections.iter().map(|it| (it.line, it.head)).collect();
    faults.sequence(top, "section", &expected, &found);

    let find = |section: Section| sections.iter().find(|it| it.title() == section.title());
    let findings = find(Section::Findings).map(|block| Findings::read(playbook, block, faults));
    let mut stated = None;
    for (section, block) in template
        .sections
        .iter()
        .filter_map(|&it| Some((it, find(it)?)))
    {
        match (section, &findings) {
            _ if block.body.is_empty() => {
                faults.add(block.line, "missing", "this section is empty")
            }
            (Section::Summary, _) => summary(block, faults),
            (Section::Scope, _) => {
                let values = labelled(block, &SCOPE_LABELS, faults);
                if let (Some(files), Some(findings)) = (&values[1], &findings) {
                    findings.check_cited_files(files, faults);
                }
            }
            (Section::ThreatModel | Section::Risk, _) => {
                aspects(block, template.aspects(section), faults)
            }
            (Section::Findings, _) => confidence_phrases(&block.body, faults),
            (Section::Gates, Some(findings)) => findings.check_gates(block, faults),
            (Section::Mitigations, Some(findings)) => findings.check_mitigations(block, faults),
            (Section::Checklist, _) => table(playbook, block, faults),
            (Section::Recommendation, _) => stated = recommendation(playbook, block, faults),
            (Section::Gates | Section::Mitigations | Section::NextSteps, _) => {}
        }
    }
    if let (Some(stated), Some(findings)) = (stated, findings) {
        let caveats = ["checks-only", "incomplete", DEGRADED];
        let mut header = banner.iter().flat_map(Block::lines);
        let has_gaps = header.any(|(_, text)| caveats.iter().any(|it| text.contains(it)));
        findings.check_recommendation(stated, has_gaps, faults);
    }
    closing(playbook, lines, stated.map(|(_, verdict)| verdict), faults);
}

fn placeholders(lines: &[Line], faults: &mut Violations) {
    static GAP: Pattern = Pattern::new(
        r#"\{(?:file:line|count|scope|N|finding|threat|recommended fix|required mitigation|recommendation|reason)\}|(?:^|^- |^LGTM - |: |:\*\* )\{[^{}]* [^{}]*[^\\{}]\}$|^- \.\.\. or "None""#,
    );
    for &(line, text) in lines {
        let prose = without_code_spans(text);
        let gap = GAP
            .find(&prose)
            .or_else(|| UNFINISHED.find(&prose))
            .map(|it| it.as_str());
        if let Some(gap) = gap.or(text
            .starts_with("- `{file:line}` ")
            .then_some("{file:line}"))
        {
            faults.add(line, "placeholder", format!("`{gap}` is left unfilled"));
        }
    }
}

fn confidence_phrases(lines: &[Line], faults: &mut Violations) {
    for &(line, text) in lines {
        if let Some(found) = banned(&without_code_spans(text)).next() {
            let phrase = found.as_str();
            faults.add(
                line,
                "phrase",
                format!("`{phrase}` is banned; say what was checked instead"),
            );
        }
    }
}

fn summary(block: &Block, faults: &mut Violations) {
    let text: Vec<&str> = block.body.iter().map(|line| line.1).collect();
    if end_of_third_sentence(&text.join(" ")).is_some() {
        faults.add(
            block.line,
            "length",
            "the summary has more than three sentences",
        );
    }
}

/// The value of each `- Label: value`.
fn labelled(block: &Block, labels: &[&str], faults: &mut Violations) -> Vec<Option<(u32, String)>> {
    let (mut found, mut values) = (Vec::new(), vec![None; labels.len()]);
    for item in items(&block.body) {
        let text = item.text();
        let Some((label, value)) = text.split_once(':') else {
            continue;
        };
        let Some(at) = labels.iter().position(|it| *it == label.trim_matches('*')) else {
            continue;
        };
        let value = value.trim_matches(['*', ' ']);
        if value.is_empty() {
            faults.add(
                item.line,
                "missing",
                format!("`{}` has no value", labels[at]),
            );
        } else {
            values[at] = Some((item.line, value.to_owned()));
        }
        found.push((item.line, labels[at]));
    }
    faults.sequence(block.line, "line", labels, &found);
    values
}

fn aspects(block: &Block, aspects: &[Aspect], faults: &mut Violations) {
    let labels: Vec<&str> = aspects.iter().map(|it| it.label()).collect();
    for (aspect, value) in aspects.iter().zip(labelled(block, &labels, faults)) {
        let Some((line, text)) = value.filter(|_| !aspect.scale().is_empty()) else {
            continue;
        };
        let (label, scale) = (aspect.label(), aspect.scale().join(" / "));
        if text == scale || aspect.level(&text).is_none() && text != NOT_ASSESSED {
            faults.add(
                line,
                "vocabulary",
                format!("`{label}` must open with one of {scale}"),
            );
        } else if *aspect == Aspect::Confidence && !text.contains(' ') {
            faults.add(line, "missing", "`Confidence` does not say why");
        }
    }
}

fn table(playbook: Playbook, block: &Block, faults: &mut Violations) {
    fn cells(row: &str) -> Vec<&str> {
        row.trim()
            .trim_matches('|')
            .split('|')
            .map(|cell| cell.trim_matches([' ', '*', '`']))
            .collect()
    }
    let mut rows = block
        .body
        .iter()
        .filter(|(_, text)| text.trim_start().starts_with('|'));
    if rows
        .next()
        .is_none_or(|(_, text)| cells(text) != cells(checklist::HEADER))
    {
        faults.add(
            block.line,
            "literal",
            format!("the table must open with `{}`", checklist::HEADER),
        );
    }
    let mut found = Vec::new();
    for &(line, text) in rows.filter(|(_, text)| text.contains(char::is_alphabetic)) {
        let cells = cells(text);
        let status = cells.get(1).copied().unwrap_or_default();
        let word = status
            .split([' ', ',', ':', ';', '*'])
            .next()
            .unwrap_or_default();
        let is_known = Mark::ALL
            .iter()
            .any(|mark| mark.word().eq_ignore_ascii_case(word));
        if !is_known || status[word.len()..].starts_with(" / ") {
            faults.add(
                line,
                "vocabulary",
                format!("`{status}` is not one of pass, concern, fail, N/A"),
            );
        }
        found.push((line, cells[0]));
    }
    faults.sequence(block.line, "dimension", playbook.dimensions(), &found);
}

fn recommendation(
    playbook: Playbook,
    block: &Block,
    faults: &mut Violations,
) -> Option<(u32, Verdict)> {
    confidence_phrases(&block.body, faults);
    let &(line, text) = block.body.first()?;
    let text = text
        .trim_start_matches("One of:")
        .trim_start_matches(['-', ' ']);
    let word = match text
        .strip_prefix("**")
        .and_then(|bold| bold.split_once("**"))
    {
        Some((word, rest)) if !rest.starts_with(" / ") => word,
        _ => text.split(['—', '.', ':']).next()?.split(" - ").next()?,
    };
    Some((
        line,
        allowed(playbook, (line, word.trim_end_matches(['.', ' '])), faults)?,
    ))
}

fn closing(playbook: Playbook, lines: &[Line], stated: Option<Verdict>, faults: &mut Violations) {
    let (line, text) = lines.last().copied().unwrap_or((1, ""));
    let Some(word) = text
        .strip_prefix(CLOSING)
        .and_then(|rest| rest.strip_suffix(")."))
    else {
        return faults.add(
            line,
            "closing",
            format!("the report must end with `{CLOSING}RECOMMENDATION).`"),
        );
    };
    if let (Some(closed), Some(stated)) = (allowed(playbook, (line, word), faults), stated)
        && closed != stated
    {
        faults.add(
            line,
            "closing",
            format!("this says `{closed}`, but the recommendation is `{stated}`"),
        );
    }
}

fn allowed(playbook: Playbook, (line, word): Line, faults: &mut Violations) -> Option<Verdict> {
    let words: Vec<String> = playbook
        .recommendations()
        .iter()
        .map(Verdict::to_string)
        .collect();
    let at = words.iter().position(|it| it == word);
    if at.is_none() && word != INCOMPLETE {
        faults.add(
            line,
            "vocabulary",
            format!("`{word}` is not one of {}", words.join(", ")),
        );
    }
    at.map(|at| playbook.recommendations()[at])
}
