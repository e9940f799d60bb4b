//! Puts a loop's state into words: the Editor's brief, the outcome and the report.

use super::item::LoopItem;
use super::phase::LoopPhase;
use super::state::LoopState;
use crate::code::text::{counted, some_of};
use crate::record::{Brief, Decision, OpenItem};
use crate::report::{LoopReport, ReportTopic};
use crate::seats::prompts::instructions;

impl LoopState {
    /// What the Editor is given for its turn.
    pub fn brief(&self, task: &str) -> Brief {
        Brief {
            task: task.into(),
            pass: self.total_passes(),
            instructions: instructions::EDITOR.into(),
            items: self.ledger.items_for_editor().map(open_item).collect(),
            error: None,
        }
    }

    /// The open items, as a front end shows them.
    pub fn open_items(&self) -> Vec<OpenItem> {
        self.ledger.open_items().map(open_item).collect()
    }

    /// The report of a loop that has ended or paused with `decision`.
    pub fn report(&self, task: &str, decision: Decision, created: String) -> LoopReport {
        let items = self.ledger.items.iter();
        LoopReport {
            created,
            task: task.into(),
            review_cycles: self.total_passes(),
            topics: items.map(|item| self.report_topic(item)).collect(),
            decision,
            outcome: self.outcome(),
            remaining: self.remaining(),
        }
    }

    /// Where the loop stands, with whatever limits the worth of its review.
    pub fn outcome(&self) -> String {
        let mut text = self.phase_sentence();
        let exemption_count = self.ledger.allowed_exemption_count();
        if self.ledger.phase().is_approved() && exemption_count > 0 {
            let exemptions = counted(exemption_count, "exemption");
            text += &format!(" It had {exemptions} from the start, or by the user's word.");
        }
        if self.options.checks_only {
            text += " The review was checks-only: no model read the work.";
        } else if let Some(review) = &self.last_review
            && review.model.as_deref() == Some("exchange")
        {
            text += " The caller answered the Reviewer's seats.";
        }
        text
    }

    /// The question for the user, or the condition on which the loop can resume.
    pub fn remaining(&self) -> Option<String> {
        let open_items = self.ledger.open_items();
        let text = match self.ledger.phase() {
            LoopPhase::Approved(_) => return None,
            LoopPhase::NeedsUser(exemptions) if exemptions.is_empty() => {
                let questions: Vec<&str> = open_items.filter_map(LoopItem::question).collect();
                questions.join(" ")
            }
            LoopPhase::NeedsUser(exemptions) => {
                let descriptions = exemptions.iter().map(|exemption| &*exemption.description);
                format!(
                    "This was added during the loop, and keeps something from the Reviewer: {}. \
                     Do you accept it, yes or no? Only a plain yes accepts it.",
                    descriptions.collect::<Vec<_>>().join(", and ")
                )
            }
            LoopPhase::Blocked(condition) => condition.clone(),
            LoopPhase::Stalled => {
                let titles: Vec<_> = open_items.map(|item| &item.finding.point.title).collect();
                let titles = some_of(&titles);
                format!("Settle what is open, then run the loop again: {titles}.")
            }
            LoopPhase::Superseded => {
                "Run the loop again, to have the changed work reviewed.".into()
            }
            LoopPhase::UserStop | LoopPhase::ReviewersTurn | LoopPhase::EditorsTurn => {
                "Run the loop again to resume it.".into()
            }
        };
        Some(text)
    }

    fn phase_sentence(&self) -> String {
        let open = counted(self.ledger.open_items().count(), "open item");
        match self.ledger.phase() {
            LoopPhase::Approved(_) if self.ledger.items.is_empty() => {
                "The work is approved; the Reviewer raised nothing.".into()
            }
            LoopPhase::Approved(_) => {
                let items = counted(self.ledger.items.len(), "item");
                format!("The work is approved, with {items} raised and closed.")
            }
            LoopPhase::NeedsUser(_) => {
                "The work is not approved yet: a choice is the user's.".into()
            }
            LoopPhase::Blocked(_) => {
                format!("The work is not approved: the loop is paused with {open}.")
            }
            LoopPhase::Stalled => format!(
                "The work is not approved: two passes in a row changed nothing, with {open}."
            ),
            LoopPhase::UserStop => {
                format!("The work is not approved: the user stopped the loop with {open}.")
            }
            LoopPhase::Superseded => {
                "The work changed after it was approved, so that approval no longer holds.".into()
            }
            LoopPhase::ReviewersTurn | LoopPhase::EditorsTurn => {
                format!("The loop is under way, with {open}.")
            }
        }
    }

    fn report_topic(&self, item: &LoopItem) -> ReportTopic {
        let conclusion = match &item.conclusion {
            Some(conclusion) => conclusion,
            None if item.question().is_some() => "Open; it is the user's choice.",
            None => "Open.",
        };
        let turns = item.turns.iter();
        ReportTopic {
            title: item.finding.point.title.clone(),
            turns: turns
                .map(|turn| turn.after(self.inherited_passes))
                .collect(),
            conclusion: conclusion.to_owned(),
        }
    }
}

fn open_item(item: &LoopItem) -> OpenItem {
    // Until the Editor has answered, the last turn only repeats the point.
    let reviewer_said = match item.answer {
        Some(_) => item.turns.last().map(|turn| turn.text.clone()),
        None => None,
    };
    OpenItem {
        id: item.id.clone(),
        point: item.finding.point.clone(),
        arguable: item.finding.is_arguable,
        reviewer_said,
        user_said: item.user_answer.clone(),
    }
}
