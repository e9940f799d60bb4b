//! Fix plans that someone who never saw the review can carry out, and their index.

use std::collections::HashMap;

use jiff::civil::Date;

use super::template::{EFFORTS, RISKS, hex_digits, said, slug};
use crate::code::change::Side;
use crate::code::finding::Finding;
use crate::code::text::{code, code_block, markdown, visible};
use crate::record::{AcceptedFinding, MergeClass, Review};

struct Plan<'a> {
    number: usize,
    accepted: &'a AcceptedFinding,
    /// The last plan before it that edits the same file.
    after: Option<usize>,
}

/// The name and text of a plan for each finding, and last of the index.
pub fn files(review: &Review, findings: &[&AcceptedFinding], date: Date) -> Vec<(String, String)> {
    let mut last_in_file = HashMap::new();
    let plans: Vec<Plan> = ((1..).zip(findings))
        .map(|(number, accepted)| Plan {
            number,
            accepted,
            after: last_in_file.insert(accepted.path(), number),
        })
        .collect();
    let files = plans
        .iter()
        .map(|plan| (plan.file_name(), plan.text(review, date)));
    files
        .chain([("README.md".into(), index(review, &plans, date))])
        .collect()
}

fn index(review: &Review, plans: &[Plan], date: Date) -> String {
    let row = |plan: &Plan| {
        let (number, file) = (plan.number, plan.file_name());
        // In a table, a bar ends the cell even inside a code span.
        let title = said(&plan.accepted.title().replace('`', "'"));
        let [priority, effort, risk, after] = plan.status();
        format!(
            "| [{number:03}]({file}) | {title} | {priority} | {effort} | {risk} | {after} | open |\n"
        )
    };
    format!(
        "# Fix plans\n\nPlanned on {date}, from the review of {}. Carry them out in this order.\n\n\
         | Plan | Title | Priority | Effort | Risk | Depends on | Status |\n\
         | --- | --- | --- | --- | --- | --- | --- |\n{}",
        markdown(&review.scope.to_string()),
        plans.iter().map(row).collect::<String>(),
    )
}

impl Plan<'_> {
    fn file_name(&self) -> String {
        let slug = slug(self.accepted.title());
        format!(
            "{:03}-{}.md",
            self.number,
            if slug.is_empty() { "fix" } else { &slug }
        )
    }

    /// Priority, effort, risk, and what it depends on.
    fn status(&self) -> [String; 4] {
        let Finding {
            severity, details, ..
        } = &self.accepted.finding;
        let estimate = |word: &Option<String>, scale: &[&str]| {
            let word = word
                .as_deref()
                .unwrap_or_default()
                .trim()
                .to_uppercase()
                .replace("MEDIUM", "MED");
            if scale.contains(&word.as_str()) {
                word
            } else {
                "not estimated".into()
            }
        };
        [
            format!("P{}", MergeClass::from(*severity) as usize + 1),
            estimate(&details.effort, &EFFORTS),
            estimate(&details.risk, &RISKS),
            self.after
                .map_or("none".into(), |number| format!("{number:03}")),
        ]
    }

    fn text(&self, review: &Review, date: Date) -> String {
        let finding = &self.accepted.finding;
        let [priority, effort, risk, after] = self.status();
        let commit = |id: &str| format!("commit {}", code(&format!("{id:.7}")));
        let planned_at = match (&review.scope.head, &review.scope.base) {
            (Some(head), _) => commit(head),
            (None, Some(base)) => format!("uncommitted work on {}", commit(base)),
            (None, None) => "no commit".into(),
        };
        let mut paths = vec![code(&finding.location.path)];
        for path in finding
            .related
            .iter()
            .map(|other| code(&other.location.path))
        {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        let sections = [
            format!("# {:03}: {}", self.number, said(&finding.title)),
            format!(
                "## Status\n\n- **Priority**: {priority}\n- **Effort**: {effort}\n- **Risk**: {risk}\n\
                 - **Depends on**: {after}\n- **Category**: {}\n- **Planned at**: {planned_at}, {date}",
                format!("{:?}", finding.category).to_uppercase()
            ),
            format!("## Why it matters\n\nImpact: {}", said(&finding.impact)),
            format!("## Current state\n\n{}", self.current_state()),
            format!("## Steps\n\n{}", self.steps(review).join("\n\n")),
            format!(
                "## Scope\n\n- In scope: {}, and a test of the fix.\n\
                 - Out of scope: every other file, and any clean-up that the fix does not need.",
                paths.join(", ")
            ),
            "## When to stop\n\nStop and report if:\n\n- the code no longer matches the excerpt, and no \
             earlier plan explains it;\n- the fix needs a file that is out of scope;\n\
             - a step misses its expected result twice."
                .into(),
            format!(
                "## Done criteria\n\n- [ ] The project's tests pass, with one that fails without the fix.\n\
                 - [ ] A new review does not report this defect (fingerprint {}).\n\
                 - [ ] `git status --short` lists no new change that is out of scope.",
                code(&self.accepted.fingerprint)
            ),
        ];
        sections.join("\n\n") + "\n"
    }

    fn current_state(&self) -> String {
        let Finding {
            location, related, ..
        } = &self.accepted.finding;
        let place = code(&location.to_string());
        let cited = match (&self.accepted.quote, location.side) {
            (None, _) => format!("The defect is in {place}."),
            (Some(quote), Side::Head) => format!("At {place}:\n\n{}", excerpt(quote)),
            (Some(quote), Side::Base) => {
                format!("The change removed {place}:\n\n{}", excerpt(quote))
            }
        };
        let related = related.iter();
        let related = related.map(|it| {
            format!(
                "See also {}: {}",
                code(&it.location.to_string()),
                said(&it.label)
            )
        });
        std::iter::once(cited)
            .chain(related)
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    fn steps(&self, review: &Review) -> [String; 3] {
        let finding = &self.accepted.finding;
        let path = quoted(&finding.location.path);
        let git = |words: &str| format!("git --literal-pathspecs {words} -- {path}");
        let (look, unmoved) = match &review.scope.head {
            Some(head) => (
                git(&format!("diff {}", hex_digits(head))),
                "no output, or only what earlier plans changed.",
            ),
            None => (
                git("grep --untracked -hn '^'"),
                "the code as it is described above.",
            ),
        };
        let replacement = finding.replacement.as_ref();
        let replacement = replacement.map(|it| {
            format!(
                "\n\nThe review suggests this in place of the excerpt:\n\n{}",
                excerpt(it)
            )
        });
        let fix = format!(
            "Fix: {}{}",
            said(&finding.fix),
            replacement.unwrap_or_default()
        );
        let scope = review
            .scope
            .base
            .as_ref()
            .map_or(format!("-- {path}"), |base| {
                format!("--base {}", hex_digits(base))
            });
        let again = format!("proofmark review --contract {} {scope}", review.contract);
        let with_model = if finding.source.is_seat() {
            " A model found it, so name one with `--model`."
        } else {
            ""
        };
        [
            step(
                &look,
                "1. Confirm the code",
                "Run each command from the repository's root.",
                unmoved,
            ),
            step(
                &git("status --short"),
                "2. Make the fix",
                &fix,
                "the file is listed as changed.",
            ),
            step(
                &again,
                "3. Prove it",
                &format!(
                    "Add a test of the case above, run the project's tests, and review again.{with_model}"
                ),
                "the defect is no longer reported.",
            ),
        ]
    }
}

fn step(command: &str, heading: &str, task: &str, expected: &str) -> String {
    format!(
        "### {heading}\n\n{task}\n\n{}\n\nExpected: {expected}",
        code_block("sh", command)
    )
}

/// One word for a shell. `visible` spells out any NUL, which is all that cannot be quoted.
fn quoted(word: &str) -> String {
    shlex::try_quote(&visible(word))
        .unwrap_or_default()
        .into_owned()
}

fn excerpt(text: &str) -> String {
    code_block(
        "",
        &text.lines().map(visible).collect::<Vec<_>>().join("\n"),
    )
}
