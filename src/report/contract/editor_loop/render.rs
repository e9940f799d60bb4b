//! The loop's report, in its contract's layout.

use crate::code::text::{Pattern, markdown, shortened};
use crate::record::{Decision, LoopTurn, Speaker};

pub(super) const NO_DISCUSSION: &str = "No material discussion occurred.";
/// The contract keeps the ledger's ids out of the report.
pub(super) static ITEM_ID: Pattern = Pattern::new(r"(?-u:\b)F[1-9][0-9]?(?-u:\b)");

#[derive(Debug, Clone)]
pub struct LoopReport {
    /// `YYYY-MM-DD`.
    pub created: String,
    pub task: String,
    pub review_cycles: u32,
    pub topics: Vec<ReportTopic>,
    pub decision: Decision,
    pub outcome: String,
    pub remaining: Option<String>,
}

#[derive(Debug, Clone)]
pub struct ReportTopic {
    pub title: String,
    pub turns: Vec<LoopTurn>,
    pub conclusion: String,
}

impl LoopReport {
    pub fn render(&self) -> String {
        let Self {
            created,
            task,
            review_cycles,
            decision,
            ..
        } = self;
        let topics = Vec::from_iter(self.topics.iter().map(ReportTopic::render));
        format!(
            "---\ncreated: {created}\ntask: {task}\nreview_cycles: {review_cycles}\n---\n\n# Review of {}\n\n{}\n\n---\n\n\
             **Final decision:** `{}`\n\n**Outcome:** {}\n\n**Remaining:** {}\n",
            markdown(task),
            if topics.is_empty() {
                NO_DISCUSSION.to_owned()
            } else {
                topics.join("\n\n")
            },
            decision.word(),
            prose(&self.outcome),
            self.remaining.as_deref().map_or("none".to_owned(), prose),
        )
    }

    /// The `created` date and the `review_cycles` of a report, whoever wrote it.
    pub fn history_in(text: &str) -> Option<(String, u32)> {
        let (front, _) = text.strip_prefix("---\n")?.split_once("\n---")?;
        let field = |key: &str| {
            front
                .lines()
                .find_map(|line| Some(value_of(line.strip_prefix(key)?)))
        };
        let created = field("created:")?.parse::<jiff::civil::Date>().ok()?;
        Some((created.to_string(), field("review_cycles:")?.parse().ok()?))
    }
}

impl ReportTopic {
    fn render(&self) -> String {
        let turn = |LoopTurn {
                        speaker,
                        pass,
                        text,
                    }: &LoopTurn| {
            let letter = if *speaker == Speaker::Editor {
                'E'
            } else {
                'R'
            };
            format!("> **{letter}{pass}:** {}", prose(&shortened(text, 600)))
        };
        let turns = Vec::from_iter(self.turns.iter().map(turn)).join("\n>\n");
        format!(
            "Topic: {}\n\n{turns}\n\n**Conclusion:** {}",
            prose(&shortened(&self.title, 300)),
            prose(&self.conclusion)
        )
    }
}

/// A front matter value, without its quotes.
pub(super) fn value_of(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

pub(super) fn is_emoji(character: char) -> bool {
    matches!(character, '\u{1f000}'..='\u{1faff}' | '\u{2600}'..='\u{27bf}' | '\u{2b50}' | '\u{2b55}' | '\u{fe0f}')
}

/// One line of text, with none of what the contract bans.
fn prose(text: &str) -> String {
    let text = markdown(&text.replace(is_emoji, ""));
    let text = ITEM_ID.replace_all(&text, "the item");
    if text.is_empty() {
        "No words.".into()
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;
    use crate::report::validate::validate;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_words_make_a_valid_report(text in "(F1|---|\n|> |#|`|\\||✅|\\*\\*Outcome:\\*\\*|<b>|a| ){0,12}") {
            let turns = [Speaker::Editor, Speaker::Reviewer].map(|speaker| LoopTurn { speaker, pass: 1, text: text.clone() });
            let topics = vec![ReportTopic { title: text.clone(), turns: turns.into(), conclusion: text.clone() }];
            let (created, task, outcome) = ("2030-01-31".into(), "a_b".into(), text.clone());
            let report = LoopReport { created, task, review_cycles: 1, topics, decision: Decision::Stalled, outcome, remaining: Some(text) }.render();
            let validation = validate(&report);
            prop_assert_eq!((validation.contract, validation.violations), (Some("loop"), Vec::new()), "{}", report);
            prop_assert_eq!(LoopReport::history_in(&report), Some(("2030-01-31".into(), 1)));
        }
    }
}
