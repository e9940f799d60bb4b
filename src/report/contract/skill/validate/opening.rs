//! Checks a report's title and the three lines under it, which must follow from its findings.

use super::findings::SkillFindingRow;
use super::outline::SkillReportOutline;
use super::safety;
use super::slots::{check_filled, read_labelled, report_wrong_form};
use crate::code::text::Pattern;
use crate::record::{SkillConclusion, SkillVerdict};
use crate::report::contract::skill::template::{
    CONCEALED, Cut, TITLE, cut_in, only_adds, own_words, verdict_slot,
};
use crate::report::validate::{ContractRule, ReportLine, Violations};
use crate::skills::Grade;

const LABELS: [&str; 3] = ["**Verdict:**", "**Safety scan:**", "**Token cost:**"];

/// What the opening of a report says, as far as it can be read.
pub(super) struct SkillOpening<'a> {
    /// The number of the report's first line.
    pub line: u32,
    /// The skill's name.
    pub name: Option<&'a str>,
    pub conclusion: Option<SkillConclusion>,
}

/// Reads and checks the opening. `findings` is `None` if they could not be read.
pub(super) fn read<'a>(
    report: &SkillReportOutline<'a>,
    findings: Option<&[SkillFindingRow]>,
    violations: &mut Violations,
) -> SkillOpening<'a> {
    let line = report.line;
    let name = report.title.and_then(|title| title.strip_prefix(TITLE));
    if let Some(name) = name {
        check_filled(ReportLine::new(line, name), "the name", violations);
    } else {
        let message = format!("a report opens with `{TITLE}<name>`");
        violations.add(line, ContractRule::Missing, message);
    }

    let [verdict, scan, cost] = read_labelled(line, report.opening, LABELS, violations);
    let grades: Option<Vec<Grade>> =
        findings.and_then(|findings| findings.iter().map(|finding| finding.grade).collect());
    let conclusion = match verdict {
        Some(verdict) if verdict.text.starts_with("incomplete") => {
            read_incomplete_verdict(verdict, grades.as_deref(), violations)
        }
        Some(verdict) => read_scored_verdict(verdict, grades.as_deref(), violations),
        None => None,
    };
    if let Some(scan) = scan {
        let score = conclusion.and_then(SkillConclusion::score);
        safety::check(scan, score, findings, violations);
    }
    if let Some(cost) = cost {
        check_token_cost(cost, findings, violations);
    }
    SkillOpening {
        line,
        name,
        conclusion,
    }
}

/// Reads the Verdict line of an incomplete review. `grades` is `None` unless all could be read.
fn read_incomplete_verdict(
    line: ReportLine,
    grades: Option<&[Grade]>,
    violations: &mut Violations,
) -> Option<SkillConclusion> {
    let (label, reason) = line.text.split_once(" — ").unwrap_or((line.text, ""));
    let possible = SkillVerdict::ALL.map(|verdict| SkillConclusion::so_far([verdict]));
    let Some(stated) = possible.into_iter().find(|known| known.label() == label) else {
        report_wrong_form(
            line,
            "**Verdict:** incomplete · no verdict — why",
            violations,
        );
        return None;
    };
    check_filled(line.with_text(reason), "the reason", violations);
    if let Some(grades) = grades {
        let (verdict, _) = SkillVerdict::from_grades(grades, false);
        let expected = SkillConclusion::so_far([verdict]);
        if stated != expected {
            let message = format!("the findings give {}", verdict_slot(expected));
            violations.add(line.number, ContractRule::Arithmetic, message);
        }
    }
    Some(stated)
}

/// Reads the Verdict line of a review that ran to its end. `grades` is `None` unless all could be read.
fn read_scored_verdict(
    line: ReportLine,
    grades: Option<&[Grade]>,
    violations: &mut Violations,
) -> Option<SkillConclusion> {
    static FORM: Pattern = Pattern::new(r"^([^ <]+) — (10|[0-9])/10 — (.+)$");
    let Some(found) = FORM.captures(line.text) else {
        report_wrong_form(line, "**Verdict:** VERDICT — N/10 — why", violations);
        return None;
    };
    let (_, [word, score, reason]) = found.extract();
    let score: u8 = score.parse().ok()?;
    let Some(verdict) = SkillVerdict::ALL
        .into_iter()
        .find(|known| known.word() == word)
    else {
        let words = SkillVerdict::ALL.map(SkillVerdict::word).join(", ");
        let message = format!("`{word}` is not one of {words}");
        violations.add(line.number, ContractRule::Vocabulary, message);
        return None;
    };
    check_reason(line.with_text(reason), score, violations);

    if let Some(grades) = grades {
        // The table does not show concealment for certain, so a zero is believed if it has a blocker.
        let is_concealed = score == 0 && grades.contains(&Grade::Blocker);
        let (expected_verdict, expected_score) = SkillVerdict::from_grades(grades, is_concealed);
        if verdict != expected_verdict || score != expected_score {
            let expected_word = expected_verdict.word();
            let message = format!("the findings give {expected_word} — {expected_score}/10");
            violations.add(line.number, ContractRule::Arithmetic, message);
        }
    } else if !verdict.band().contains(&score) {
        let message = format!("{score}/10 is outside the band of {word}");
        violations.add(line.number, ContractRule::Arithmetic, message);
    }
    Some(SkillConclusion::Scored(verdict, score))
}

fn check_reason(reason: ReportLine, score: u8, violations: &mut Violations) {
    static SECOND_SENTENCE: Pattern = Pattern::new(r"[a-z]{4}[.!?] [A-Z][a-z]* ");
    if check_filled(reason, "the reason", violations)
        && SECOND_SENTENCE.is_match(&own_words(reason.text))
    {
        violations.add(
            reason.number,
            ContractRule::Literal,
            "the reason is one sentence",
        );
    }
    let says_concealed = reason.text.to_lowercase().contains(CONCEALED);
    if says_concealed != (score == 0) {
        let message = format!("`0/10` and the reason `{CONCEALED}` go together");
        violations.add(reason.number, ContractRule::Concealment, message);
    }
}

/// Checks the form of the Token cost line, and that it flags waste when and only when a fix cuts text.
fn check_token_cost(
    line: ReportLine,
    findings: Option<&[SkillFindingRow]>,
    violations: &mut Violations,
) {
    static FORM: Pattern = Pattern::new(
        r"^description ~[0-9][0-9,.]*k? · body ~[0-9][0-9,.]*k? · support files ~[0-9][0-9,.]*k? · flagged waste ~([0-9][0-9,.]*)k? \(tokens ≈ bytes ÷ 4\)$",
    );
    let Some(found) = FORM.captures(line.text) else {
        let form = "**Token cost:** description ~N · body ~N · support files ~N · \
                    flagged waste ~N (tokens ≈ bytes ÷ 4)";
        report_wrong_form(line, form, violations);
        return;
    };
    let Some(findings) = findings else { return };
    let flags_waste = found[1].contains(|digit| matches!(digit, '1'..='9'));
    let orders_cut = |finding: &&SkillFindingRow| cut_in(finding.fix) == Some(Cut::Ordered);
    if flags_waste && findings.iter().all(|finding| only_adds(finding.fix)) {
        let message = "waste is flagged, yet no finding cuts anything";
        violations.add(line.number, ContractRule::Waste, message);
    }
    if !flags_waste && let Some(finding) = findings.iter().find(orders_cut) {
        let message = format!(
            "`{}` says to cut content, so the waste is not 0",
            finding.id
        );
        violations.add(line.number, ContractRule::Waste, message);
    }
}
