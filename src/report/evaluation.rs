//! What `proofmark eval` found.

use crate::code::text::{counted, printable};
use crate::record::{CaseScore, Evaluation, Matching, Removed, Totals};

impl Evaluation {
    pub fn text(&self) -> String {
        let Totals {
            labels,
            comments,
            matched,
            matched_in_first_three: first,
            precision,
            recall,
            f1,
            ..
        } = self.totals;
        let [precision, recall, f1] = [precision, recall, f1].map(|share| share * 100.0);
        let mut text = format!("precision {precision:.1} · recall {recall:.1} · F1 {f1:.1}\n");
        text += match self.matching {
            Matching::Judge => "matches are model-judged\n",
            Matching::Location => {
                "location-only: a match is the same place, whatever was said there\n"
            }
        };
        text += if self.is_whole() {
            ""
        } else {
            "incomplete: see the cases below\n"
        };
        text += "\nlabels  comments  matched  case\n";
        for CaseScore {
            id,
            labels,
            comments,
            matched,
            ..
        } in &self.cases
        {
            text += &format!(
                "{labels:>6}  {comments:>8}  {matched:>7}  {}\n",
                printable(id)
            );
        }
        text += &format!(
            "{labels:>6}  {comments:>8}  {matched:>7}  {}\n\n",
            counted(self.cases.len(), "case")
        );

        let Totals {
            comments_per_change,
            tokens,
            estimated_tokens,
            ..
        } = self.totals;
        let mut rows = vec![
            (
                "reviewer",
                format!(
                    "{}, with {}",
                    self.reviewer.name(),
                    self.model.as_deref().unwrap_or("the checks alone")
                ),
            ),
            (
                "comments",
                format!(
                    "{comments_per_change:.1} a change; {first} of the matches are among their change's first three"
                ),
            ),
            (
                "tokens",
                format!(
                    "{tokens} counted in this run; about {estimated_tokens} in the prompts and replies"
                ),
            ),
        ];
        rows.extend(
            self.vetting
                .iter()
                .map(|(stage, Removed { right, wrong })| {
                    (
                        "removed",
                        format!(
                            "{}: {right} right, {wrong} wrong",
                            format!("{stage:?}").to_lowercase()
                        ),
                    )
                }),
        );
        rows.extend(self.cases.iter().filter_map(|it| {
            Some((
                "incomplete",
                format!("{}: {}", it.id, it.shortfall.as_ref()?),
            ))
        }));
        rows.extend(
            self.skipped
                .iter()
                .map(|it| ("not run", format!("{}: {}", it.id, it.reason))),
        );
        text + &rows
            .iter()
            .map(|(label, text)| format!("{label:>10}: {}\n", printable(text)))
            .collect::<String>()
    }
}
