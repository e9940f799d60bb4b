//! Validates the reports of the `staff` and `security` contracts.
//!
//! This file recognises a report and holds it to the template's outline. `simple_sections` checks the
//! sections that stand alone. `findings` holds the findings against their counts, the scope and the
//! recommendation, and `gates` holds them against the hard gates.

mod buckets;
mod findings;
mod gates;
mod items;
mod simple_sections;

use self::buckets::buckets;
use self::findings::StaffFindings;
use self::items::{ItemSite, check_sequence, item_lines};
use self::simple_sections::{
    check_aspects, check_checklist, check_phrases, check_summary, read_labelled,
    read_recommendation, read_verdict,
};
use super::prose::UNFINISHED;
use super::template::{
    CLOSING, DEGRADED, LGTM, LGTM_SECURITY, PlaybookSection, PlaybookTemplate, SCOPE_LABELS,
    TREE_NOTE,
};
use crate::code::markdown::{HashHeading, without_code_spans};
use crate::code::text::Pattern;
use crate::record::{INCOMPLETE, Playbook, Verdict};
use crate::report::validate::{
    CitedPlace, ContractRule, ReportDocument, ReportLine, ReportPassage, Validator, Violations,
    sections,
};

/// Validates a report of the `staff` contract.
pub const STAFF: Validator = Validator {
    contract: "staff",
    recognises: |document| playbook_of(document) == Some(Playbook::Staff),
    check: |document, violations| check(Playbook::Staff, document, violations),
    citations,
};

/// Validates a report of the `security` contract.
pub const SECURITY: Validator = Validator {
    contract: "security",
    recognises: |document| playbook_of(document) == Some(Playbook::Security),
    check: |document, violations| check(Playbook::Security, document, violations),
    citations,
};

/// The lines of prose, without horizontal rules and without the heading of an incomplete review.
fn report_lines<'a>(document: &ReportDocument<'a>) -> Vec<ReportLine<'a>> {
    let incomplete = format!("## {INCOMPLETE}");
    document
        .prose()
        .filter(|line| line.text.trim() != "---")
        .skip_while(|line| line.text.starts_with(&incomplete))
        .collect()
}

/// The same lines without the closing line, which belongs to no section.
fn without_closing<'a>(lines: &[ReportLine<'a>]) -> Vec<ReportLine<'a>> {
    let lines = lines.iter().copied();
    lines
        .filter(|line| !line.text.starts_with(CLOSING))
        .collect()
}

fn title<'a>(section: &ReportPassage<'a>) -> &'a str {
    HashHeading::parse(section.head).map_or("", |heading| heading.title)
}

/// Tells which of the two contracts a document follows, by the parts that only one of them has.
fn playbook_of(document: &ReportDocument) -> Option<Playbook> {
    let lines = report_lines(document);
    let first = lines
        .iter()
        .find(|line| !line.text.starts_with(TREE_NOTE))?;
    let titles: Vec<&str> = sections(&lines).passages.iter().map(title).collect();
    let has_heading = |start: &str| titles.iter().any(|title| title.starts_with(start));
    let has_section = |section: PlaybookSection| titles.contains(&section.title());

    if has_heading("Re-Review") || document.json().is_some() {
        return None;
    }
    if has_section(PlaybookSection::Gates) {
        return Some(Playbook::Staff);
    }
    if has_section(PlaybookSection::Mitigations)
        || has_heading("Review (security")
        || first.text.starts_with("LGTM (")
    {
        return Some(Playbook::Security);
    }
    if has_heading("Review (general")
        || has_section(PlaybookSection::Checklist)
        || first.text.starts_with("LGTM")
        || lines.last()?.text.starts_with(CLOSING)
    {
        return Some(Playbook::Staff);
    }
    None
}

/// Finds the lines that the findings cite, apart from those that the change removed.
fn citations(document: &ReportDocument) -> Vec<CitedPlace> {
    let lines = without_closing(&report_lines(document));
    let mut findings_sections = sections(&lines).passages;
    findings_sections.retain(|section| title(section) == PlaybookSection::Findings.title());
    let mut places = Vec::new();
    for bucket in findings_sections
        .iter()
        .flat_map(|section| buckets(section.body))
    {
        if !bucket.holds_findings() {
            continue;
        }
        for item in &bucket.items {
            let site = ItemSite::parse(item.head_line());
            if !site.is_removed {
                places.extend(site.places);
            }
        }
    }
    places.retain(|place| place.lines.is_some());
    places
}

fn check(playbook: Playbook, document: &ReportDocument, violations: &mut Violations) {
    document.check_fences(ContractRule::Structure, violations);
    let lines = report_lines(document);
    for line in &lines {
        check_placeholder(line, violations);
    }
    let report = match &lines[..] {
        [note, rest @ ..] if note.text.starts_with(TREE_NOTE) => rest,
        all => all,
    };
    match report {
        [first, rest @ ..] if first.text.starts_with("LGTM") => {
            check_short_form(playbook, *first, rest, violations);
        }
        _ => check_full_report(playbook, report, violations),
    }
}

fn check_placeholder(line: &ReportLine, violations: &mut Violations) {
    static SLOT: Pattern = Pattern::new(
        r#"\{(?:file:line|count|scope|N|finding|threat|recommended fix|required mitigation|recommendation|reason)\}|(?:^|^- |^LGTM - |: |:\*\* )\{[^{}]* [^{}]*[^\\{}]\}$|^- \.\.\. or "None""#,
    );
    let prose = without_code_spans(line.text);
    let slot = match SLOT.find(&prose).or_else(|| UNFINISHED.find(&prose)) {
        Some(found) => found.as_str(),
        None if line.text.starts_with("- `{file:line}` ") => "{file:line}",
        None => return,
    };
    let message = format!("`{slot}` is left unfilled");
    violations.add(line.number, ContractRule::Placeholder, message);
}

/// Checks the one-line report of a change that is fine. Its closing line may be left out.
fn check_short_form(
    playbook: Playbook,
    first: ReportLine,
    rest: &[ReportLine],
    violations: &mut Violations,
) {
    let (is_exact, form) = match playbook {
        Playbook::Staff => (first.text.starts_with(LGTM), "LGTM - SUMMARY"),
        Playbook::Security => (first.text == LGTM_SECURITY, LGTM_SECURITY),
    };
    if !is_exact {
        let message = format!("the short form is `{form}`");
        violations.add(first.number, ContractRule::Literal, message);
    }
    check_phrases(&[first], violations);
    let approval = playbook.recommendations()[0];
    let closing = format!("{CLOSING}{approval}).");
    if let Some(line) = rest.iter().find(|line| line.text != closing) {
        let message = format!("only `{closing}` may follow the short form");
        violations.add(line.number, ContractRule::Structure, message);
    }
}

fn check_full_report(playbook: Playbook, lines: &[ReportLine], violations: &mut Violations) {
    // The report opens with its banner, and then has the template's sections.
    let template = PlaybookTemplate::of(playbook);
    let first = lines.first().copied().unwrap_or(ReportLine::new(1, ""));
    if first.text != template.banner {
        let message = format!("the report must open with `{}`", template.banner);
        violations.add(first.number, ContractRule::Heading, message);
    }
    let above_closing = without_closing(lines);
    let headings = sections(&above_closing).passages;
    let titles: Vec<&str> = template
        .sections
        .iter()
        .map(|section| section.title())
        .collect();
    let (banner, found) = match headings.split_first() {
        Some((banner, rest)) if !titles.contains(&title(banner)) => (Some(banner), rest),
        _ => (None, &headings[..]),
    };
    let expected: Vec<String> = titles.iter().map(|title| format!("### {title}")).collect();
    let found_lines: Vec<ReportLine> = found.iter().map(ReportPassage::head_line).collect();
    check_sequence(first.number, "section", &expected, &found_lines, violations);

    // The findings are read first, because other sections must agree with them.
    let find = |section: PlaybookSection| found.iter().find(|own| title(own) == section.title());
    let findings = find(PlaybookSection::Findings)
        .map(|section| StaffFindings::read(playbook, section, violations));
    let mut recommendation = None;
    for &kind in template.sections {
        let Some(section) = find(kind) else { continue };
        if section.body.is_empty() {
            violations.add(section.line, ContractRule::Missing, "this section is empty");
        } else if kind == PlaybookSection::Recommendation {
            recommendation = read_recommendation(playbook, section, violations);
        } else {
            check_section(playbook, kind, section, findings.as_ref(), violations);
        }
    }

    if let (Some((line, stated)), Some(findings)) = (recommendation, findings) {
        let has_gaps = banner.is_some_and(admits_gaps);
        findings.check_recommendation(line, stated, has_gaps, violations);
    }
    let last = lines.last().copied().unwrap_or(first);
    let stated = recommendation.map(|(_, stated)| stated);
    check_closing(playbook, last, stated, violations);
}

fn check_section(
    playbook: Playbook,
    kind: PlaybookSection,
    section: &ReportPassage,
    findings: Option<&StaffFindings>,
    violations: &mut Violations,
) {
    match (kind, findings) {
        (PlaybookSection::Summary, _) => check_summary(section, violations),
        (PlaybookSection::Scope, _) => {
            let values = read_labelled(section, &SCOPE_LABELS, violations);
            if let ([_, Some(files_changed), _], Some(findings)) = (&values[..], findings) {
                findings.check_cited_files(files_changed.as_line(), violations);
            }
        }
        (PlaybookSection::ThreatModel | PlaybookSection::Risk, _) => {
            check_aspects(
                section,
                PlaybookTemplate::of(playbook).aspects(kind),
                violations,
            );
        }
        (PlaybookSection::Findings, _) => check_phrases(section.body, violations),
        (PlaybookSection::Gates, Some(findings)) => {
            gates::check_gates(section, findings.buckets(), violations);
        }
        (PlaybookSection::Mitigations, Some(findings)) => {
            findings.check_mitigations(section, violations)
        }
        (PlaybookSection::Checklist, _) => check_checklist(playbook, section, violations),
        (PlaybookSection::Gates | PlaybookSection::Mitigations, None) => {}
        (PlaybookSection::Recommendation | PlaybookSection::NextSteps, _) => {}
    }
}

/// Whether the banner, or the text under it, says that the review left something undone.
fn admits_gaps(banner: &ReportPassage) -> bool {
    let caveats = ["checks-only", "incomplete", DEGRADED];
    item_lines(banner).any(|line| caveats.iter().any(|caveat| line.text.contains(caveat)))
}

/// Checks that the last line is the closing line, and repeats the recommendation.
fn check_closing(
    playbook: Playbook,
    last: ReportLine,
    stated: Option<Verdict>,
    violations: &mut Violations,
) {
    let after_opening = last.text.strip_prefix(CLOSING);
    let Some(word) = after_opening.and_then(|rest| rest.strip_suffix(").")) else {
        let message = format!("the report must end with `{CLOSING}RECOMMENDATION).`");
        violations.add(last.number, ContractRule::Closing, message);
        return;
    };
    let closed = read_verdict(playbook, last.with_text(word), violations);
    if let (Some(closed), Some(stated)) = (closed, stated)
        && closed != stated
    {
        let message = format!("this says `{closed}`, but the recommendation is `{stated}`");
        violations.add(last.number, ContractRule::Closing, message);
    }
}
