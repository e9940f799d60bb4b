//! All that is kept of a loop between runs, and how it reads to a person.

use serde::{Deserialize, Serialize};

use super::item::Item;
use super::ledger::{Ledger, State};
use crate::code::text::{counted, some_of};
use crate::config::PinnedSettings;
use crate::git::FrozenScope;
use crate::record::{Brief, Decision, OpenItem, Review};
use crate::report::{LoopReport, ReportTopic};
use crate::seats::prompts::instructions;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct LoopState {
    /// When it began, to the nanosecond.
    pub identity: String,
    /// The date of its first report.
    pub created: Option<String>,
    /// The passes of a report that was there before this ledger.
    pub inherited_cycles: u32,
    /// The branch of the work, unless that is the default one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    pub terms: LoopOptions,
    pub anchorage: FrozenScope,
    /// Of the settings above the repository's, strongest first, and of those below.
    pub standards: (Vec<PinnedSettings>, PinnedSettings),
    pub ledger: Ledger,
    /// The review of the last pass that was taken, and what seats have found since.
    pub last: Option<Review>,
}

/// What a later run must not weaken.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LoopOptions {
    /// The scope as it was typed.
    pub scope: Vec<String>,
    pub checks_only: bool,
    /// The digest of the `--verify` command. The command itself is never read back and run.
    pub verify: Option<String>,
}

impl LoopState {
    pub fn cycles(&self) -> u32 {
        self.inherited_cycles.saturating_add(self.ledger.cycles)
    }

    /// Keeps the seats' findings of a pass that was not taken. It closes nothing, but what it found
    /// is still there to be answered.
    pub fn keep_findings_of(&mut self, review: Review) {
        let Some(last) = &mut self.last else {
            self.last = Some(review);
            return;
        };
        for found in review.findings {
            let is_known = last.findings.iter().any(|it| it.id == found.id);
            if found.finding.source.is_seat() && !is_known {
                last.findings.push(found);
            }
        }
        last.memory.last_id = last.memory.last_id.max(review.memory.last_id);
    }

    pub fn brief(&self, task: &str) -> Brief {
        let items = self.ledger.for_editor().map(open_item).collect();
        Brief {
            task: task.into(),
            pass: self.cycles(),
            instructions: instructions::EDITOR.into(),
            items,
            error: None,
        }
    }

    pub fn open_items(&self) -> Vec<OpenItem> {
        self.ledger.open().map(open_item).collect()
    }

    pub fn report(&self, task: &str, decision: Decision, created: String) -> LoopReport {
        let topic = |item: &Item| ReportTopic {
            title: item.sighting.point.title.clone(),
            turns: item
                .turns
                .iter()
                .map(|turn| turn.after(self.inherited_cycles))
                .collect(),
            conclusion: item.conclusion.clone().unwrap_or_else(|| {
                if item.question().is_some() {
                    "Open; it is the user's choice."
                } else {
                    "Open."
                }
                .into()
            }),
        };
        LoopReport {
            created,
            task: task.into(),
            review_cycles: self.cycles(),
            topics: self.ledger.items.iter().map(topic).collect(),
            decision,
            outcome: self.outcome(),
            remaining: self.remaining(),
        }
    }

    pub fn outcome(&self) -> String {
        let open = counted(self.ledger.open().count(), "open item");
        let mut text = match self.ledger.state() {
            State::Approved(_) => match self.ledger.items.len() {
                0 => "The work is approved; the Reviewer raised nothing.".to_owned(),
                raised => format!(
                    "The work is approved, with {} raised and closed.",
                    counted(raised, "item")
                ),
            },
            State::NeedsUser(_) => "The work is not approved yet: a choice is the user's.".into(),
            State::Blocked(_) => {
                format!("The work is not approved: the loop is paused with {open}.")
            }
            State::Stalled => format!(
                "The work is not approved: two passes in a row changed nothing, with {open}."
            ),
            State::UserStop => {
                format!("The work is not approved: the user stopped the loop with {open}.")
            }
            State::Superseded => {
                "The work changed after it was approved, so that approval no longer holds.".into()
            }
            State::ReviewersTurn | State::EditorsTurn => {
                format!("The loop is under way, with {open}.")
            }
        };
        if let (State::Approved(_), count @ 1..) =
            (self.ledger.state(), self.ledger.exemptions_allowed())
        {
            text += &format!(
                " It had {} from the start, or by the user's word.",
                counted(count, "exemption")
            );
        }
        if self.terms.checks_only {
            text += " The review was checks-only: no model read the work.";
        } else if self
            .last
            .as_ref()
            .is_some_and(|it| it.model.as_deref() == Some("exchange"))
        {
            text += " The caller answered the Reviewer's seats.";
        }
        text
    }

    /// The exact question, or the condition on which the loop can resume.
    pub fn remaining(&self) -> Option<String> {
        let titles = Vec::from_iter(self.ledger.open().map(|it| &it.sighting.point.title));
        Some(match self.ledger.state() {
            State::Approved(_) => return None,
            State::NeedsUser(exemptions) if exemptions.is_empty() => self
                .ledger
                .open()
                .filter_map(Item::question)
                .collect::<Vec<_>>()
                .join(" "),
            State::NeedsUser(exemptions) => {
                let all =
                    Vec::from_iter(exemptions.iter().map(|it| it.what.as_str())).join(", and ");
                format!(
                    "This was added during the loop, and keeps something from the Reviewer: {all}. Do you accept it, yes or no? Only a plain yes accepts it."
                )
            }
            State::Blocked(condition) => condition.clone(),
            State::Stalled => {
                format!(
                    "Settle what is open, then run the loop again: {}.",
                    some_of(&titles)
                )
            }
            State::Superseded => "Run the loop again, to have the changed work reviewed.".into(),
            State::UserStop | State::ReviewersTurn | State::EditorsTurn => {
                "Run the loop again to resume it.".into()
            }
        })
    }
}

fn open_item(item: &Item) -> OpenItem {
    OpenItem {
        id: item.id.clone(),
        point: item.sighting.point.clone(),
        arguable: item.sighting.is_arguable,
        reviewer_said: item
            .turns
            .last()
            .filter(|_| item.answer.is_some())
            .map(|it| it.text.clone()),
        user_said: item.user_said.clone(),
    }
}
