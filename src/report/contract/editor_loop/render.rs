//! The loop's report, in its contract's layout.

use crate::code::text::{Pattern, markdown, shortened};
use crate::record::{Decision, LoopTurn, Speaker};

/// What stands in place of the topics when there are none.
pub(super) const NO_DISCUSSION: &str = "No material discussion occurred.";
/// The id of an item, such as `F1`. The contract keeps those out of the report.
pub(super) static ITEM_ID: Pattern = Pattern::new(r"(?-u:\b)F[1-9][0-9]?(?-u:\b)");
const MAX_TITLE_LENGTH: usize = 300;
const MAX_TURN_LENGTH: usize = 600;

/// All that the report of a loop tells.
#[derive(Debug, Clone)]
pub struct LoopReport {
    /// The day on which the report was first written, as `YYYY-MM-DD`.
    pub created: String,
    pub task: String,
    pub review_cycles: u32,
    pub topics: Vec<ReportTopic>,
    pub decision: Decision,
    pub outcome: String,
    /// The question for the user, or the condition on which the loop can resume.
    pub remaining: Option<String>,
}

/// One point that the Editor and the Reviewer discussed.
#[derive(Debug, Clone)]
pub struct ReportTopic {
    pub title: String,
    pub turns: Vec<LoopTurn>,
    pub conclusion: String,
}

impl LoopReport {
    /// The report, in Markdown.
    pub fn render(&self) -> String {
        let mut blocks = vec![
            format!(
                "---\ncreated: {}\ntask: {}\nreview_cycles: {}\n---",
                self.created, self.task, self.review_cycles
            ),
            format!("# Review of {}", markdown(&self.task)),
        ];
        if self.topics.is_empty() {
            blocks.push(NO_DISCUSSION.into());
        }
        blocks.extend(self.topics.iter().map(ReportTopic::render));
        let remaining = self.remaining.as_deref().map_or("none".to_owned(), prose);
        blocks.extend([
            "---".into(),
            format!("**Final decision:** `{}`", self.decision.word()),
            format!("**Outcome:** {}", prose(&self.outcome)),
            format!("**Remaining:** {remaining}"),
        ]);
        blocks.join("\n\n") + "\n"
    }

    /// Reads the `created` date and the `review_cycles` of a report, whoever wrote it.
    pub fn history_in(text: &str) -> Option<(String, u32)> {
        let (front_matter, _) = text.strip_prefix("---\n")?.split_once("\n---")?;
        let created: jiff::civil::Date = field(front_matter, "created:")?.parse().ok()?;
        let review_cycles = field(front_matter, "review_cycles:")?.parse().ok()?;
        Some((created.to_string(), review_cycles))
    }
}

impl ReportTopic {
    fn render(&self) -> String {
        let turns: Vec<String> = self.turns.iter().map(quoted_turn).collect();
        format!(
            "Topic: {}\n\n{}\n\n**Conclusion:** {}",
            prose(&shortened(&self.title, MAX_TITLE_LENGTH)),
            turns.join("\n>\n"),
            prose(&self.conclusion)
        )
    }
}

fn quoted_turn(turn: &LoopTurn) -> String {
    let initial = match turn.speaker {
        Speaker::Editor => 'E',
        Speaker::Reviewer => 'R',
    };
    let text = prose(&shortened(&turn.text, MAX_TURN_LENGTH));
    format!("> **{initial}{}:** {text}", turn.pass)
}

/// The value of the first line of the front matter that starts with `key`.
fn field<'a>(front_matter: &'a str, key: &str) -> Option<&'a str> {
    let rest = front_matter
        .lines()
        .find_map(|line| line.strip_prefix(key))?;
    Some(value_of(rest))
}

/// A value of the front matter, without its quotes.
pub(super) fn value_of(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

/// Whether a character is an emoji, which the contract bans.
pub(super) fn is_emoji(character: char) -> bool {
    matches!(character, '\u{1f000}'..='\u{1faff}' | '\u{2600}'..='\u{27bf}' | '\u{2b50}' | '\u{2b55}' | '\u{fe0f}')
}

/// One line of Markdown, with no emoji and no item's id.
fn prose(text: &str) -> String {
    let text = markdown(&text.replace(is_emoji, ""));
    if text.is_empty() {
        return "No words.".into();
    }
    ITEM_ID.replace_all(&text, "the item").into_owned()
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;
    use crate::report::validate::validate;
    use crate::testing::seeded;

    /// A report with this text in every field that takes outside text.
    fn report_saying(text: &str) -> String {
        let turn = |speaker| LoopTurn {
            speaker,
            pass: 1,
            text: text.into(),
        };
        let topic = ReportTopic {
            title: text.into(),
            turns: vec![turn(Speaker::Editor), turn(Speaker::Reviewer)],
            conclusion: text.into(),
        };
        let report = LoopReport {
            created: "2030-01-31".into(),
            task: "a_b".into(),
            review_cycles: 1,
            topics: vec![topic],
            decision: Decision::Stalled,
            outcome: text.into(),
            remaining: Some(text.into()),
        };
        report.render()
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_words_make_a_valid_report(text in "(F1|---|\n|> |#|`|\\||✅|\\*\\*Outcome:\\*\\*|<b>|a| ){0,12}") {
            let report = report_saying(&text);
            let validation = validate(&report);
            prop_assert_eq!((validation.contract, validation.violations), (Some("loop"), Vec::new()), "{}", report);
            prop_assert_eq!(LoopReport::history_in(&report), Some(("2030-01-31".into(), 1)));
        }
    }
}
