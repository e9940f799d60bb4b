//! The result of `proofmark eval`, for a terminal.

use super::format::text::LabelledLines;
use crate::code::text::{counted, printable};
use crate::record::{Evaluation, Matching, Removed};

impl Evaluation {
    /// The scores, then a table of the cases, then the details.
    pub fn text(&self) -> String {
        format!(
            "{}\n{}\n{}\n",
            self.scores(),
            self.case_table(),
            self.details()
        )
    }

    fn scores(&self) -> String {
        let mut text = format!(
            "precision {:.1} · recall {:.1} · F1 {:.1}\n",
            self.totals.precision * 100.0,
            self.totals.recall * 100.0,
            self.totals.f1 * 100.0
        );
        text += match self.matching {
            Matching::Judge => "matches are model-judged\n",
            Matching::Location => {
                "location-only: a match is the same place, whatever was said there\n"
            }
        };
        if !self.is_complete() {
            text += "incomplete: see the cases below\n";
        }
        text
    }

    fn case_table(&self) -> String {
        let mut table = "labels  comments  matched  case\n".to_owned();
        for case in &self.cases {
            table += &table_row(case.labels, case.comments, case.matched, &case.id);
        }
        let totals = &self.totals;
        let all_cases = counted(self.cases.len(), "case");
        table + &table_row(totals.labels, totals.comments, totals.matched, &all_cases)
    }

    fn details(&self) -> String {
        let totals = &self.totals;
        let model = self.model.as_deref().unwrap_or("the checks alone");
        let comments = format!(
            "{:.1} a change; {} of the matches are among their change's first three",
            totals.comments_per_change, totals.matched_in_first_three
        );
        let tokens = format!(
            "{} counted in this run; about {} in the prompts and replies",
            totals.tokens, totals.estimated_tokens
        );

        let mut lines = LabelledLines::default();
        lines.add(
            "reviewer",
            format!("{}, with {model}", self.reviewer.name()),
        );
        lines.add("comments", comments);
        lines.add("tokens", tokens);
        for (stage, Removed { right, wrong }) in &self.vetting {
            lines.add("removed", format!("{stage}: {right} right, {wrong} wrong"));
        }
        for case in &self.cases {
            if let Some(shortfall) = &case.shortfall {
                lines.add("incomplete", format!("{}: {shortfall}", case.id));
            }
        }
        for skipped in &self.skipped {
            lines.add("not run", format!("{}: {}", skipped.id, skipped.reason));
        }
        lines.plain()
    }
}

fn table_row(labels: usize, comments: usize, matched: usize, name: &str) -> String {
    format!(
        "{labels:>6}  {comments:>8}  {matched:>7}  {}\n",
        printable(name)
    )
}
