//! Fix plans that someone who never saw the review can carry out, and their index.

use std::collections::HashMap;

use jiff::civil::Date;

use super::lines::slot;
use super::names::{hex_digits, slug};
use super::template::{EFFORTS, RISKS};
use crate::code::change::{Scope, Side};
use crate::code::text::{code, code_block, markdown, visible};
use crate::record::{AcceptedFinding, MergeClass, Review};
use crate::report::sentences;

const WHEN_TO_STOP: &str = "## When to stop\n\nStop and report if:\n\n\
    - the code no longer matches the excerpt, and no earlier plan explains it;\n\
    - the fix needs a file that is out of scope;\n\
    - a step misses its expected result twice.";

/// The plan to fix one finding.
struct FixPlan<'a> {
    number: usize,
    accepted: &'a AcceptedFinding,
    /// The number of the last plan before this one that edits the same file.
    depends_on: Option<usize>,
}

/// One step of a plan: what to do, and a command that shows whether it worked.
struct PlanStep {
    heading: &'static str,
    task: String,
    command: String,
    expected: &'static str,
}

/// The name and the text of a plan for each finding, and last of their index.
pub fn fix_plans(
    review: &Review,
    findings: &[&AcceptedFinding],
    date: Date,
) -> Vec<(String, String)> {
    let mut plans = Vec::new();
    let mut last_plan_by_path = HashMap::new();
    for (number, &accepted) in (1..).zip(findings) {
        let depends_on = last_plan_by_path.insert(accepted.path(), number);
        plans.push(FixPlan {
            number,
            accepted,
            depends_on,
        });
    }
    let mut files: Vec<(String, String)> = plans
        .iter()
        .map(|plan| (plan.file_name(), plan.text(review, date)))
        .collect();
    files.push(("README.md".into(), index(review, &plans, date)));
    files
}

fn index(review: &Review, plans: &[FixPlan], date: Date) -> String {
    format!(
        "# Fix plans\n\nPlanned on {date}, from the review of {}. Carry them out in this order.\n\n\
         | Plan | Title | Priority | Effort | Risk | Depends on | Status |\n\
         | --- | --- | --- | --- | --- | --- | --- |\n{}",
        markdown(&review.scope.to_string()),
        plans.iter().map(FixPlan::index_row).collect::<String>(),
    )
}

impl FixPlan<'_> {
    fn file_name(&self) -> String {
        let slug = slug(self.accepted.title());
        let name = if slug.is_empty() { "fix" } else { &slug };
        format!("{:03}-{name}.md", self.number)
    }

    fn index_row(&self) -> String {
        let cells = [
            format!("[{:03}]({})", self.number, self.file_name()),
            // In a table, a bar ends the cell even inside a code span.
            slot(&self.accepted.title().replace('`', "'")),
            self.priority().into(),
            self.effort(),
            self.risk(),
            self.dependency(),
        ];
        format!("| {} | open |\n", cells.join(" | "))
    }

    fn text(&self, review: &Review, date: Date) -> String {
        let finding = &self.accepted.finding;
        let sections = [
            format!("# {:03}: {}", self.number, slot(&finding.title)),
            self.status_section(&review.scope, date),
            format!("## Why it matters\n\nImpact: {}", slot(&finding.impact)),
            self.current_state_section(),
            "## Steps".into(),
            self.confirm_step(&review.scope).text(),
            self.fix_step().text(),
            self.proof_step(review).text(),
            self.scope_section(),
            WHEN_TO_STOP.into(),
            self.done_section(),
        ];
        sections.join("\n\n") + "\n"
    }

    fn priority(&self) -> &'static str {
        match MergeClass::from(self.accepted.severity()) {
            MergeClass::MustFix => "P1",
            MergeClass::ShouldFix => "P2",
            MergeClass::Nit => "P3",
        }
    }

    fn effort(&self) -> String {
        estimate(self.accepted.finding.details.effort.as_deref(), &EFFORTS)
    }

    fn risk(&self) -> String {
        estimate(self.accepted.finding.details.risk.as_deref(), &RISKS)
    }

    fn dependency(&self) -> String {
        match self.depends_on {
            Some(number) => format!("{number:03}"),
            None => "none".into(),
        }
    }

    fn status_section(&self, scope: &Scope, date: Date) -> String {
        let commit = |id: &str| format!("commit {}", code(&format!("{id:.7}")));
        let planned_at = match (&scope.head, &scope.base) {
            (Some(head), _) => commit(head),
            (None, Some(base)) => format!("uncommitted work on {}", commit(base)),
            (None, None) => "no commit".into(),
        };
        let bullets = [
            format!("- **Priority**: {}", self.priority()),
            format!("- **Effort**: {}", self.effort()),
            format!("- **Risk**: {}", self.risk()),
            format!("- **Depends on**: {}", self.dependency()),
            format!("- **Category**: {}", self.accepted.finding.category),
            format!("- **Planned at**: {planned_at}, {date}"),
        ];
        format!("## Status\n\n{}", bullets.join("\n"))
    }

    fn current_state_section(&self) -> String {
        let finding = &self.accepted.finding;
        let place = code(&finding.location.to_string());
        let cited = match (&self.accepted.quote, finding.location.side) {
            (None, _) => format!("The defect is in {place}."),
            (Some(quote), Side::Head) => format!("At {place}:\n\n{}", excerpt(quote)),
            (Some(quote), Side::Base) => {
                format!("The change removed {place}:\n\n{}", excerpt(quote))
            }
        };
        let mut section = format!("## Current state\n\n{cited}");
        for related in &finding.related {
            let place = code(&related.location.to_string());
            section += &format!("\n\nSee also {place}: {}", slot(&related.label));
        }
        section
    }

    fn scope_section(&self) -> String {
        let mut paths = vec![self.accepted.path()];
        for related in &self.accepted.finding.related {
            let path = related.location.path.as_str();
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        format!(
            "## Scope\n\n- In scope: {}, and a test of the fix.\n\
             - Out of scope: every other file, and any clean-up that the fix does not need.",
            sentences::path_list(&paths)
        )
    }

    fn done_section(&self) -> String {
        format!(
            "## Done criteria\n\n- [ ] The project's tests pass, with one that fails without the fix.\n\
             - [ ] A new review does not report this defect (fingerprint {}).\n\
             - [ ] `git status --short` lists no new change that is out of scope.",
            code(&self.accepted.fingerprint)
        )
    }

    fn confirm_step(&self, scope: &Scope) -> PlanStep {
        let (arguments, expected) = match &scope.head {
            Some(head) => (
                format!("diff {}", hex_digits(head)),
                "no output, or only what earlier plans changed.",
            ),
            None => (
                "grep --untracked -hn '^'".into(),
                "the code as it is described above.",
            ),
        };
        PlanStep {
            heading: "1. Confirm the code",
            task: "Run each command from the repository's root.".into(),
            command: self.git_command(&arguments),
            expected,
        }
    }

    fn fix_step(&self) -> PlanStep {
        let finding = &self.accepted.finding;
        let mut task = format!("Fix: {}", slot(&finding.fix));
        if let Some(replacement) = &finding.replacement {
            task += "\n\nThe review suggests this in place of the excerpt:\n\n";
            task += &excerpt(replacement);
        }
        PlanStep {
            heading: "2. Make the fix",
            task,
            command: self.git_command("status --short"),
            expected: "the file is listed as changed.",
        }
    }

    fn proof_step(&self, review: &Review) -> PlanStep {
        let mut task =
            "Add a test of the case above, run the project's tests, and review again.".to_owned();
        if self.accepted.finding.source.is_seat() {
            task += " A model found it, so name one with `--model`.";
        }
        let scope = match &review.scope.base {
            Some(base) => format!("--base {}", hex_digits(base)),
            None => format!("-- {}", shell_word(self.accepted.path())),
        };
        PlanStep {
            heading: "3. Prove it",
            task,
            command: format!("proofmark review --contract {} {scope}", review.contract),
            expected: "the defect is no longer reported.",
        }
    }

    /// A git command on the finding's file.
    fn git_command(&self, arguments: &str) -> String {
        let path = shell_word(self.accepted.path());
        format!("git --literal-pathspecs {arguments} -- {path}")
    }
}

impl PlanStep {
    fn text(&self) -> String {
        format!(
            "### {}\n\n{}\n\n{}\n\nExpected: {}",
            self.heading,
            self.task,
            code_block("sh", &self.command),
            self.expected
        )
    }
}

/// A model's estimate as the contract spells it, if it is on the scale.
fn estimate(word: Option<&str>, scale: &[&str]) -> String {
    let word = word
        .unwrap_or_default()
        .trim()
        .to_uppercase()
        .replace("MEDIUM", "MED");
    if scale.contains(&word.as_str()) {
        word
    } else {
        "not estimated".into()
    }
}

/// Quotes a text for a shell. `visible` spells out any NUL, which is all that cannot be quoted.
fn shell_word(text: &str) -> String {
    shlex::try_quote(&visible(text))
        .unwrap_or_default()
        .into_owned()
}

/// Lines of source, as a fenced block.
fn excerpt(source: &str) -> String {
    let lines: Vec<String> = source.lines().map(visible).collect();
    code_block("", &lines.join("\n"))
}
