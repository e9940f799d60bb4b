//! The result of `proofmark eval`, for a terminal.

use super::format::text::LabelledLines;
use crate::code::text::{counted, printable};
use crate::record::{CaseScore, Evaluation, Matching, Mean, Removed, Share};

impl Evaluation {
    /// The scores, the estimates, a table of the cases, then the details.
    pub fn text(&self) -> String {
        format!(
            "{}\n{}{}\n{}\n",
            self.scores(),
            self.estimate_table(),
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

    /// A row for each figure that some case bears on, with its interval.
    fn estimate_table(&self) -> String {
        let all = &self.estimates;
        let count = |mean: Mean| mean_cells(mean, 1);
        let rows = [
            ("labels found", all.found.map(share_cells)),
            (
                "  in the first three",
                all.found_in_first_three.map(share_cells),
            ),
            (
                "  as medium or worse",
                all.found_at_medium_or_worse.map(share_cells),
            ),
            ("  and proven", all.found_and_proven.map(share_cells)),
            (
                "  with a verified fix",
                all.found_and_fixed.map(share_cells),
            ),
            ("  their mean rank", all.rank.map(count)),
            (
                "comments, labelled change",
                all.comments_on_labelled.map(count),
            ),
            (
                "comments, unlabelled change",
                all.comments_on_unlabelled.map(count),
            ),
            (
                "unlabelled changes that fail",
                all.unlabelled_failed.map(share_cells),
            ),
            ("  as blocked", all.unlabelled_blocked.map(share_cells)),
            (
                "tokens, a change",
                all.tokens.map(|mean| mean_cells(mean, 0)),
            ),
        ];
        let mut table = String::new();
        for (name, cells) in rows {
            if let Some([value, interval]) = cells {
                table += format!("{name:<28}  {value:>16}  {interval}").trim_end();
                table += "\n";
            }
        }
        if table.is_empty() {
            return table;
        }
        format!("{:<28}  {:>16}  95% interval\n{table}\n", "", "measured")
    }

    fn case_table(&self) -> String {
        let mut table = "labels  comments  matched  rank  case\n".to_owned();
        for case in &self.cases {
            let counts = [case.labels, case.comments, case.matched];
            table += &table_row(counts, &best_rank(case), &case.id);
        }
        let totals = &self.totals;
        let all_cases = counted(self.cases.len(), "case");
        table
            + &table_row(
                [totals.labels, totals.comments, totals.matched],
                "",
                &all_cases,
            )
    }

    fn details(&self) -> String {
        let totals = &self.totals;
        let model = self.model.as_deref().unwrap_or("the checks alone");
        let tokens = format!(
            "{} counted in this run; about {} in the prompts and replies",
            totals.tokens, totals.estimated_tokens
        );

        let mut lines = LabelledLines::default();
        lines.add(
            "reviewer",
            format!("{}, with {model}", self.reviewer.name()),
        );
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

fn table_row([labels, comments, matched]: [usize; 3], rank: &str, name: &str) -> String {
    format!(
        "{labels:>6}  {comments:>8}  {matched:>7}  {rank:>4}  {}\n",
        printable(name)
    )
}

/// The place of a case's first comment that matches a label.
fn best_rank(case: &CaseScore) -> String {
    let first = case.matches().next();
    first.map_or("-".to_owned(), |(rank, _)| rank.to_string())
}

/// A share, and its interval.
fn share_cells(share: Share) -> [String; 2] {
    let Share {
        count,
        of,
        low,
        high,
    } = share;
    let percent = 100.0 * count as f64 / of as f64;
    [
        format!("{count} of {of} ({percent:.0}%)"),
        format!("{:.0}% to {:.0}%", 100.0 * low, 100.0 * high),
    ]
}

/// A mean with this many decimals, and its interval if it has one.
fn mean_cells(mean: Mean, decimals: usize) -> [String; 2] {
    let bounds = mean.low.zip(mean.high);
    let interval = bounds.map(|(low, high)| format!("{low:.decimals$} to {high:.decimals$}"));
    [
        format!("{:.decimals$}", mean.mean),
        interval.unwrap_or_default(),
    ]
}
