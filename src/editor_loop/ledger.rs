//! The loop's items and its phase. No I/O happens here, and only [`Ledger::record`] can approve.
//!
//! Each finding of a pass is matched to an item by its key, or by the key that the review says it had
//! before. A finding with no item opens one, and an open item with no finding is resolved. So a pass
//! that may have missed something must not count: an incomplete one, or one with an exemption that the
//! user has not accepted, resolves nothing.
//!
//! The ledger sees only keys. If a finding's key changes and the review does not match the two, one
//! item is resolved and another opens.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::exemption::Exemption;
use super::item::{LoopFinding, LoopItem};
use super::message::parse_answers;
use super::pass::ReviewerPass;
use super::phase::LoopPhase;

/// This many passes in a row that resolve nothing and raise nothing new are a stall.
const MAX_IDLE_PASSES: u32 = 2;

/// Where a loop stands, and everything that has been raised in it.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    #[serde(rename = "state")]
    phase: LoopPhase,
    /// How many Reviewer passes there have been.
    #[serde(rename = "cycles")]
    pub passes: u32,
    /// Every item, open or closed, in the order of their ids.
    pub items: Vec<LoopItem>,
    /// The keys of the exemptions that the first pass saw, or that the user has accepted since.
    /// `None` before the first pass.
    #[serde(rename = "allowed")]
    allowed_exemptions: Option<BTreeSet<String>>,
    /// The keys of the exemptions that the user has refused.
    #[serde(rename = "refused")]
    refused_exemptions: BTreeSet<String>,
    /// How many of the latest passes changed nothing.
    idle_passes: u32,
    /// How many passes came before the last pause. The cap on passes does not count them.
    #[serde(rename = "cycles_at_resume")]
    passes_at_resume: u32,
}

impl Ledger {
    /// Whose turn it is, or why the loop has ended or paused.
    pub fn phase(&self) -> &LoopPhase {
        &self.phase
    }

    /// The items that are not yet closed.
    pub fn open_items(&self) -> impl Iterator<Item = &LoopItem> {
        self.items.iter().filter(|item| item.is_open())
    }

    /// The open items that do not wait for the user.
    pub fn items_for_editor(&self) -> impl Iterator<Item = &LoopItem> {
        self.open_items().filter(|item| item.question().is_none())
    }

    /// How many exemptions the work may have.
    pub fn allowed_exemption_count(&self) -> usize {
        self.allowed_exemptions.as_ref().map_or(0, BTreeSet::len)
    }

    /// Records a pass, and moves to the next phase. Gives whether the pass counted, which is whether
    /// the items follow its findings.
    pub fn record(&mut self, pass: ReviewerPass, max_passes: u32) -> bool {
        self.passes += 1;

        let (refused, unasked): (Vec<_>, Vec<_>) = self
            .exemptions_not_allowed(pass.exemptions)
            .into_iter()
            .partition(|exemption| self.refused_exemptions.contains(&exemption.key));
        if !unasked.is_empty() {
            self.phase = LoopPhase::NeedsUser(unasked);
            return false;
        }
        if let Some(condition) = pass.blocked_until {
            self.phase = LoopPhase::Blocked(condition);
            return false;
        }

        let counts = refused.is_empty();
        let has_changed = if counts {
            self.update_items(pass.findings, &pass.resolved)
        } else {
            self.update_items(self.findings_despite(refused), &BTreeMap::new())
        };
        if has_changed {
            self.idle_passes = 0;
        } else {
            self.idle_passes += 1;
        }
        self.phase = self.phase_after_pass(pass.work_digest, max_passes);
        counts
    }

    /// Takes the Editor's message, with each response passed through `mask`. An invalid message
    /// changes nothing, and the error says why.
    pub fn take_editor_message(
        &mut self,
        message: &str,
        mask: &dyn Fn(&str) -> String,
    ) -> Result<(), String> {
        if self.phase != LoopPhase::EditorsTurn {
            return Err("it is not the Editor's turn".into());
        }
        let open_ids: Vec<&str> = self.items_for_editor().map(|item| &*item.id).collect();
        let mut answers = parse_answers(message, &open_ids)?;
        for item in &mut self.items {
            if let Some(mut answer) = answers.remove(&item.id) {
                answer.response = mask(&answer.response);
                item.record_answer(answer, self.passes + 1);
            }
        }
        self.phase = LoopPhase::ReviewersTurn;
        Ok(())
    }

    /// Takes the user's answer. Gives whether one was awaited.
    pub fn take_user_answer(&mut self, answer: &str) -> bool {
        let LoopPhase::NeedsUser(exemptions) = &self.phase else {
            return false;
        };

        // With no exemption to rule on, it answers the Editor's questions.
        if exemptions.is_empty() {
            for item in &mut self.items {
                if item.question().is_some() {
                    item.user_answer = Some(answer.to_owned());
                }
            }
            self.resume_at(LoopPhase::EditorsTurn);
            return true;
        }

        let keys = exemptions.iter().map(|exemption| exemption.key.clone());
        if is_plain_yes(answer) {
            self.allowed_exemptions.get_or_insert_default().extend(keys);
        } else {
            self.refused_exemptions.extend(keys);
        }
        self.resume_at(LoopPhase::ReviewersTurn);
        true
    }

    /// Leaves a pause that needs no answer. The user may have edited, so the Reviewer goes first.
    pub fn resume(&mut self) {
        if matches!(
            self.phase,
            LoopPhase::Blocked(_)
                | LoopPhase::Stalled
                | LoopPhase::UserStop
                | LoopPhase::Superseded
        ) {
            self.resume_at(LoopPhase::ReviewersTurn);
        }
    }

    /// Withdraws an approval of anything but the work with this digest.
    pub fn withdraw_approval_unless_of(&mut self, work_digest: &str) {
        if let LoopPhase::Approved(approved) = &self.phase
            && approved != work_digest
        {
            self.withdraw_approval();
        }
    }

    /// Withdraws the approval, if there is one.
    pub fn withdraw_approval(&mut self) {
        if self.phase.is_approved() {
            self.phase = LoopPhase::Superseded;
        }
    }

    /// Pauses the loop until `condition` is met.
    pub fn block(&mut self, condition: String) {
        self.phase = LoopPhase::Blocked(condition);
    }

    /// Stops the loop at the user's wish, unless it has already ended in approval.
    pub fn stop(&mut self) {
        if !self.phase.is_approved() {
            self.phase = LoopPhase::UserStop;
        }
    }

    /// Ends a pause. The counts towards a stall and towards the cap begin again.
    fn resume_at(&mut self, phase: LoopPhase) {
        self.phase = phase;
        self.idle_passes = 0;
        self.passes_at_resume = self.passes;
    }

    /// Those of a pass's exemptions that are not allowed. All of the first pass's become allowed.
    fn exemptions_not_allowed(&mut self, mut exemptions: Vec<Exemption>) -> Vec<Exemption> {
        let Some(allowed) = &self.allowed_exemptions else {
            let keys = exemptions.into_iter().map(|exemption| exemption.key);
            self.allowed_exemptions = Some(keys.collect());
            return Vec::new();
        };
        exemptions.retain(|exemption| !allowed.contains(&exemption.key));
        exemptions
    }

    /// What stands in for the findings of a pass that had refused exemptions: the open items as they
    /// were, and a blocker for each such exemption that is still there.
    fn findings_despite(&self, refused: Vec<Exemption>) -> Vec<LoopFinding> {
        let mut findings = Vec::new();
        for item in self.open_items() {
            if !self.refused_exemptions.contains(&item.finding.key) {
                findings.push(LoopFinding {
                    earlier_key: None,
                    ..item.finding.clone()
                });
            }
        }
        findings.extend(refused.into_iter().map(Exemption::into_blocker));
        findings
    }

    /// Brings the items up to date with a pass's findings. Gives whether any item opened or closed.
    fn update_items(
        &mut self,
        mut findings: Vec<LoopFinding>,
        resolved: &BTreeMap<String, String>,
    ) -> bool {
        let mut has_changed = false;
        // One flag for each item from before this pass.
        let mut is_matched = vec![false; self.items.len()];

        // Those that the review itself matched go first, as their old key may have passed to another.
        findings.sort_by_key(|finding| finding.earlier_key.is_none());
        for finding in findings {
            if let Some(index) = self.matching_item(&finding, &is_matched) {
                has_changed |= self.items[index].record_raised_again(finding, self.passes);
                is_matched[index] = true;
            } else {
                let number = self.items.len() + 1;
                self.items.push(LoopItem::new(number, finding, self.passes));
                has_changed = true;
            }
        }

        for (item, is_matched) in self.items.iter_mut().zip(is_matched) {
            if is_matched || !item.is_open() {
                continue;
            }
            if item.question().is_some() {
                // Whatever has become of the finding, its question is still the user's to answer.
                item.hold_for_user(self.passes);
            } else {
                let reason = resolved.get(&item.finding.key).map(String::as_str);
                item.resolve(self.passes, reason);
                has_changed = true;
            }
        }
        has_changed
    }

    /// The index of the first unmatched item with the finding's key. An open one beats a closed one.
    fn matching_item(&self, finding: &LoopFinding, is_matched: &[bool]) -> Option<usize> {
        let key = finding.earlier_key.as_ref().unwrap_or(&finding.key);
        (0..is_matched.len())
            .filter(|&index| !is_matched[index] && self.items[index].finding.key == *key)
            .min_by_key(|&index| !self.items[index].is_open())
    }

    /// The phase that follows once the items are up to date.
    fn phase_after_pass(&self, work_digest: String, max_passes: u32) -> LoopPhase {
        if self.open_items().next().is_none() {
            return LoopPhase::Approved(work_digest);
        }
        let has_question = self.open_items().any(|item| item.question().is_some());
        let has_only_questions = self.items_for_editor().next().is_none();
        let is_stalled = self.idle_passes >= MAX_IDLE_PASSES;
        if has_only_questions || (is_stalled && has_question) {
            LoopPhase::NeedsUser(Vec::new())
        } else if is_stalled {
            LoopPhase::Stalled
        } else if self.passes - self.passes_at_resume >= max_passes {
            LoopPhase::Blocked(format!(
                "The cap on Reviewer passes, {max_passes}, was reached. \
                 Run the loop again to allow as many more, or raise `--max-passes`."
            ))
        } else {
            LoopPhase::EditorsTurn
        }
    }
}

/// Whether an answer is "yes" and no other word. Nothing less accepts an exemption.
fn is_plain_yes(answer: &str) -> bool {
    let word = answer.trim().trim_end_matches(['.', '!']);
    word.eq_ignore_ascii_case("yes")
}
