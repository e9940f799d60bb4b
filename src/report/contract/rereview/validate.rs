//! The rules of the compact report.

use clap::ValueEnum;

use super::render::{HEADING, SECTIONS, role};
use crate::record::{Contract, Playbook};
use crate::report::validate::{Document, Line, Validator, Violation, Violations};

pub const VALIDATOR: Validator = Validator {
    contract: "round",
    recognises: |document| {
        document
            .prose()
            .any(|(_, text)| text.starts_with("## Re-Review") || text == SECTIONS[0])
    },
    violations,
    // An earlier finding's place is in code that may be gone.
    citations: |_| Vec::new(),
};

const DISPOSITIONS: [&str; 3] = ["resolved", "outstanding", "regressed"];

/// A contract's severities: those that block, and the rest.
fn ladder(contract: Contract) -> [&'static [&'static str]; 2] {
    match contract {
        Contract::Pr => [&["must-fix"], &["should-fix", "nit"]],
        Contract::Rules => [&["P0"], &["P1", "P2"]],
        Contract::Staff => [&["Blocker"], &["Concern", "Suggestion"]],
        Contract::Security => [&["Critical", "High"], &["Medium", "Low"]],
    }
}

fn violations(document: &Document) -> Vec<Violation> {
    let lines: Vec<Line> = document
        .prose()
        .filter(|(_, text)| !text.is_empty())
        .collect();
    let (top, heading) = lines
        .iter()
        .copied()
        .find(|(_, text)| text.starts_with("## "))
        .unwrap_or((1, ""));
    let Some(contract) = contract_of(heading) else {
        return vec![Violation::new(
            top,
            "literal",
            "the heading must be `## Re-Review Round-N (role)`, with N from 2",
        )];
    };
    let starts = SECTIONS.map(|section| lines.iter().position(|(_, text)| *text == section));
    let [Some(earlier), Some(new), Some(outcome)] = starts else {
        let missing = SECTIONS
            .iter()
            .zip(starts)
            .filter(|(_, start)| start.is_none());
        return missing
            .map(|(section, _)| Violation::new(top, "section", format!("`{section}` is missing")))
            .collect();
    };
    if !(earlier < new && new < outcome) {
        return vec![Violation::new(
            lines[new].0,
            "order",
            "the three sections are out of order",
        )];
    }

    let mut faults = Violations::default();
    let has_open_blocker = check_rows(contract, &lines[earlier..new], &mut faults);
    check_new(contract, &lines[new..outcome], &mut faults);
    check_outcome(contract, &lines[outcome..], has_open_blocker, &mut faults);
    faults.into_violations()
}

fn contract_of(heading: &str) -> Option<Contract> {
    let (number, name) = heading
        .strip_prefix(HEADING)?
        .strip_suffix(')')?
        .split_once(" (")?;
    let is_named = |contract: &Contract| role(*contract) == name.trim_start_matches('@');
    Contract::value_variants()
        .iter()
        .copied()
        .find(is_named)
        .filter(|_| number.parse().is_ok_and(|round: u32| round >= 2))
}

/// Whether a blocker is still open. A row is a table's, or a bullet.
fn check_rows(contract: Contract, section: &[Line], faults: &mut Violations) -> bool {
    let is_rule = |text: &str| text.chars().all(|letter| "|-: ".contains(letter));
    let is_header = |at: usize| section.get(at + 1).is_some_and(|(_, next)| is_rule(next));
    let rows = section.iter().enumerate().filter(|&(at, (_, text))| {
        text.starts_with(['|', '-', '*']) && !is_rule(text) && !is_header(at)
    });
    let rows: Vec<Line> = rows
        .map(|(_, &line)| line)
        .filter(|(_, text)| !is_none(text))
        .collect();
    if rows.is_empty() && !section.iter().any(|(_, text)| is_none(text)) {
        faults.add(
            section[0].0,
            "empty",
            "list the earlier findings, or write `None`",
        );
    }
    let mut has_open_blocker = false;
    for (line, text) in rows {
        let text = text.replace("\\|", "");
        let is_ours = text.starts_with('|') && text.split('|').count() == 8;
        let cells: Vec<&str> = if is_ours {
            text.split('|').collect()
        } else {
            text.split(|it: char| !it.is_alphanumeric() && it != '-')
                .collect()
        };
        // In our own table the columns are known, so a title cannot pass for a disposition.
        let (labels, from) = if is_ours {
            (&cells[2..3], 5)
        } else {
            (&cells[..], 0)
        };
        let is_disposition = |cell: &&str| {
            DISPOSITIONS.contains(&cell.trim_matches([' ', '*', '`']).to_lowercase().as_str())
        };
        let Some(at) = cells[from..]
            .iter()
            .position(is_disposition)
            .map(|at| at + from)
        else {
            faults.add(
                line,
                "vocabulary",
                "each row is `resolved`, `outstanding` or `regressed`",
            );
            continue;
        };
        if cells[at + 1..].iter().all(|cell| cell.trim().is_empty()) {
            faults.add(line, "evidence", "a disposition needs its evidence");
        }
        has_open_blocker |= !cells[at].to_lowercase().contains("resolved")
            && labels
                .iter()
                .any(|it| ladder(contract)[0].contains(&it.trim()));
    }
    has_open_blocker
}

fn check_new(contract: Contract, section: &[Line], faults: &mut Violations) {
    if section.len() < 2 {
        faults.add(
            section[0].0,
            "empty",
            "list the new findings, or write `None`",
        );
    }
    for &(line, text) in &section[1..] {
        let Some((label, rest)) = text
            .trim_start_matches("- ")
            .strip_prefix("**")
            .and_then(|it| it.split_once("**"))
        else {
            continue;
        };
        let label = label.trim_end_matches([':', 's']);
        let is_on =
            |contract: &Contract| ladder(*contract).iter().any(|rungs| rungs.contains(&label));
        if !is_on(&contract) && Contract::value_variants().iter().any(is_on) {
            faults.add(
                line,
                "ladder",
                format!("`{label}` is not a severity of this role"),
            );
        } else if ladder(contract)[0].first() == Some(&label)
            && !rest.trim_start().starts_with("(0)")
            && !is_none(rest)
        {
            faults.add(line, "template", "a new blocker calls for the full report");
        }
    }
}

fn check_outcome(
    contract: Contract,
    section: &[Line],
    has_open_blocker: bool,
    faults: &mut Violations,
) {
    let (line, text) = section.get(1).copied().unwrap_or((section[0].0, ""));
    let said = text
        .strip_prefix("**")
        .and_then(|it| it.split_once("**"))
        .map_or(text.trim_end_matches('.'), |(bold, _)| bold);
    let playbook = Playbook::of(contract);
    let allowed: Vec<String> = match playbook {
        Some(playbook) => playbook
            .recommendations()
            .iter()
            .map(ToString::to_string)
            .collect(),
        None if contract == Contract::Pr => {
            ["ship it", "needs fixes", "blocked"].map(Into::into).into()
        }
        None => (0..=5).map(|score| format!("{score}/5")).collect(),
    };
    if !allowed.iter().any(|word| word == said) {
        return faults.add(
            line,
            "vocabulary",
            format!("the recommendation is one of: {}", allowed.join(", ")),
        );
    }
    if has_open_blocker && contract != Contract::Rules && !said.to_lowercase().starts_with("block")
    {
        faults.add(
            line,
            "arithmetic",
            "a blocker is still open, so the recommendation must block",
        );
    }
    let closing = format!("Code review emitted ({said}).");
    if let Some(&(line, last)) = section.last().filter(|_| playbook.is_some())
        && last != closing
    {
        faults.add(
            line,
            "closing",
            format!("the report must end with `{closing}`"),
        );
    }
}

fn is_none(text: &str) -> bool {
    text.trim_matches(['-', ':', '.', ' ', '"'])
        .eq_ignore_ascii_case("none")
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use crate::record::{Contract, Disposition, Earlier, Round};
    use crate::report::contract::rereview::render::render;
    use crate::report::sample::{hostile_review, hostile_text};
    use crate::report::validate::validate;
    use crate::testing::seeded;

    const VALID: &str = "## Re-Review Round-2 (staff-engineer)\n\n### Prior Findings Disposition\n\
        - Blocker a.py:3 → outstanding: still empty\n\n### New Findings (delta only)\nNone\n\n\
        ### Recommendation\n**Block**\n\nCode review emitted (Block).\n";

    #[test]
    fn each_rule_catches_a_report_that_breaks_only_it() {
        assert_eq!(validate(VALID).violations, []);
        for (rule, from, to) in [
            ("literal", "Round-2", "Round-1"),
            ("section", "### Recommendation\n", ""),
            ("order", "### Prior", "### Recommendation\n### Prior"),
            ("empty", "None\n", ""),
            ("vocabulary", "outstanding", "open"),
            ("evidence", ": still empty", ""),
            ("ladder", "None", "- **Medium** a.py:1 — slow"),
            ("template", "None", "- **Blocker** a.py:1 — wrong"),
            ("vocabulary", "**Block**", "**Reject**"),
            (
                "arithmetic",
                "Block**\n\nCode review emitted (Block)",
                "Approve**\n\nCode review emitted (Approve)",
            ),
            ("closing", "(Block).", "(Approve)."),
        ] {
            let rules: Vec<_> = validate(&VALID.replace(from, to))
                .violations
                .iter()
                .map(|it| it.rule)
                .collect();
            assert_eq!(rules, [rule], "{to}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn hostile_text_leaves_it_valid(review in hostile_review(Contract::Pr), evidence in hostile_text()) {
            prop_assume!(review.verdict.is_some() && review.status != crate::record::Status::Incomplete);
            let outstanding = |finding: &crate::record::AcceptedFinding| Earlier {
                disposition: Disposition::Outstanding,
                evidence: format!("at {evidence}"),
                now: Some(finding.id.clone()),
                moved_to: None,
                finding: finding.clone(),
            };
            let earlier = review.findings.iter().map(outstanding).collect();
            let report = render(&review, &Round { number: 2, earlier, new: vec![], deferred: vec![], g5_unchanged_since: None });
            let validation = validate(&report);
            prop_assert_eq!((validation.contract, validation.violations), (Some("round"), vec![]), "{}", report);
            prop_assert_eq!(report.lines().filter(|line| line.starts_with('#')).count(), 4);
        }
    }
}
