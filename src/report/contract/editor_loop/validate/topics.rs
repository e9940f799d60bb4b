//! Checks the topics of a loop's report. Each has a name, a quote block of turns, and a conclusion.

use super::cursor::{FINAL_DECISION, LoopCursor, TOPIC};
use crate::report::validate::{ContractRule, ReportLine};

/// Who speaks in which pass, as in `**E2:**`. The labels sort in the order of the conversation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TurnLabel {
    pass: u32,
    is_reviewer: bool,
}

/// Takes everything between the title and the end of the report.
pub(super) fn check(cursor: &mut LoopCursor, review_cycles: Option<u32>) {
    let is_above_ending =
        |line: ReportLine| line.text != "---" && !line.text.starts_with(FINAL_DECISION);
    let mut has_topic = false;
    let mut loose_lines = Vec::new();
    while let Some(line) = cursor.take_if(is_above_ending) {
        let Some(name) = line.text.strip_prefix(TOPIC) else {
            loose_lines.push(line);
            continue;
        };
        has_topic = true;
        cursor.check_filled(line.with_text(name), ContractRule::Topic);
        check_turns(cursor, line.number, review_cycles);
        let what = "the topic's `**Conclusion:**`";
        cursor.expect_paragraph("**Conclusion:**", ContractRule::Topic, what);
    }

    // A report without topics has one plain sentence in their place.
    let mut stray = &loose_lines[..];
    match loose_lines.split_first() {
        _ if has_topic => {}
        Some((sentence, rest)) if !sentence.text.starts_with(['>', '*']) => stray = rest,
        Some(_) => {}
        None => {
            let message =
                "with no topic, one sentence must say that nothing material was discussed";
            cursor.report(cursor.next_number(), ContractRule::Topic, message);
        }
    }
    for line in stray {
        let message = "this belongs to no topic; each is a `Topic:` line, one quote block and one \
                       conclusion";
        cursor.report(line.number, ContractRule::Topic, message);
    }
}

/// Takes the quote block of the topic on `topic_line`.
fn check_turns(cursor: &mut LoopCursor, topic_line: u32, review_cycles: Option<u32>) {
    let mut previous_turn = None;
    let mut previous_line: Option<ReportLine> = None;
    while let Some(line) = cursor.take_if(|line| line.text.starts_with('>')) {
        let mut problems = Vec::new();
        if previous_line.is_some_and(|previous| previous.number + 1 != line.number) {
            problems.push("a topic has one quote block; part its turns with a bare `>`");
        }
        if let Some((turn, words)) = split_label(line.text) {
            if previous_line.is_some_and(|previous| previous.text != ">") {
                problems.push("turns are parted by a bare `>`");
            }
            if previous_turn.is_some_and(|previous| previous >= turn) {
                problems.push("turns go in order: E1, R1, E2, R2");
            }
            if !turn.is_within(review_cycles) {
                problems.push("this pass is not within `review_cycles`");
            }
            if words.trim().is_empty() && !cursor.peek().is_some_and(continues_turn) {
                problems.push("this turn says nothing");
            }
            previous_turn = Some(turn);
        } else if previous_turn.is_none() {
            problems.push("a turn opens with `**En:**` or `**Rn:**`");
        }
        for problem in problems {
            cursor.report(line.number, ContractRule::Turns, problem);
        }
        previous_line = Some(line);
    }
    if previous_turn.is_none() {
        let message = "this topic has no turns in a quote block";
        cursor.report(topic_line, ContractRule::Turns, message);
    }
}

/// Splits a quoted line that opens a turn into its label and its words.
fn split_label(line: &str) -> Option<(TurnLabel, &str)> {
    let quoted = line.strip_prefix('>')?.trim_start();
    let (label, words) = quoted.strip_prefix("**")?.split_once(":**")?;
    let turn = TurnLabel {
        pass: label.strip_prefix(['E', 'R'])?.parse().ok()?,
        is_reviewer: label.starts_with('R'),
    };
    Some((turn, words))
}

fn continues_turn(line: ReportLine) -> bool {
    line.text.starts_with('>') && split_label(line.text).is_none()
}

impl TurnLabel {
    /// Whether the turn can have taken place. The Editor's last may be for a pass that has not run.
    fn is_within(self, review_cycles: Option<u32>) -> bool {
        if self.pass == 0 {
            return false;
        }
        let passes_run = if self.is_reviewer {
            self.pass
        } else {
            self.pass - 1
        };
        review_cycles.is_none_or(|cycles| passes_run <= cycles)
    }
}
