//! One point between the Reviewer and the Editor, with everything that each has said about it.

use serde::{Deserialize, Serialize};

use super::message::{Answer, EditorDisposition};
use crate::record::{ItemKind, LoopTurn, Point, Speaker};

const HELD_FOR_USER: &str = "It stays open for the user.";

/// A finding or a question that the Editor must answer, followed across passes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct LoopItem {
    /// `F1`, `F2` and so on. It stays the same for the life of the loop.
    pub id: String,
    /// The item as the latest pass to raise it saw it.
    #[serde(rename = "sighting")]
    pub finding: LoopFinding,
    /// The conversation about it, for the report.
    pub turns: Vec<LoopTurn>,
    /// The Editor's latest answer.
    pub answer: Option<Answer>,
    /// The user's answer to its question, until the Editor has replied to that.
    #[serde(rename = "user_said")]
    pub user_answer: Option<String>,
    /// How it ended; `None` while it is open.
    pub conclusion: Option<String>,
}

/// A finding or a question as one pass raises it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct LoopFinding {
    /// A finding's fingerprint, the digest of a question, or an exemption's key.
    pub key: String,
    /// The key of the finding in the pass before that the review matched to this one.
    pub earlier_key: Option<String>,
    /// Whether evidence can close it. If not, only an edit can.
    pub is_arguable: bool,
    pub point: Point,
}

impl LoopItem {
    /// The loop's item of this number, which `pass` raises for the first time.
    pub fn new(number: usize, finding: LoopFinding, pass: u32) -> Self {
        let mut item = Self {
            id: format!("F{number}"),
            finding,
            turns: Vec::new(),
            answer: None,
            user_answer: None,
            conclusion: None,
        };
        item.add_ruling(pass, &item.statement());
        item
    }

    /// Whether it still stands in the way of an approval.
    pub fn is_open(&self) -> bool {
        self.conclusion.is_none()
    }

    /// The Editor's question to the user, while that is unanswered.
    pub fn question(&self) -> Option<&str> {
        let answer = self.answer.as_ref()?;
        let asks_user = answer.disposition == EditorDisposition::NeedsUser;
        if asks_user && self.is_open() && self.user_answer.is_none() {
            return Some(&answer.response);
        }
        None
    }

    /// The Editor's argument against a blocker, for a refuter to weigh.
    pub fn dispute(&self) -> Option<&str> {
        let answer = self.answer.as_ref()?;
        if answer.disposition.disputes() && self.finding.is_arguable && self.is_blocker() {
            return Some(&answer.response);
        }
        None
    }

    /// Records the Editor's answer, which the next pass will see.
    pub fn record_answer(&mut self, answer: Answer, next_pass: u32) {
        let summary = match answer.disposition {
            EditorDisposition::Accept => "Accepted.",
            EditorDisposition::Narrow => "Accepted in part.",
            EditorDisposition::Reject => "Rejected.",
            EditorDisposition::Acknowledge => "Acknowledged.",
            EditorDisposition::NeedsUser => "Left to the user.",
        };
        let mut text = format!("{summary} {}", answer.response.trim());
        if let Some(user_answer) = self.user_answer.take() {
            text = format!("The user said: \"{user_answer}\" {text}");
        }
        self.add_turn(Speaker::Editor, next_pass, &text);
        self.answer = Some(answer);
    }

    /// Records that a pass has raised it again. Gives whether that reopened or closed it.
    pub fn record_raised_again(&mut self, finding: LoopFinding, pass: u32) -> bool {
        self.finding = finding;

        // Only a blocker is worth reopening.
        if !self.is_open() {
            if !self.is_blocker() {
                return false;
            }
            self.conclusion = None;
            self.answer = None;
            self.add_ruling(pass, &format!("It is back. {}", self.statement()));
            return true;
        }

        if !self.is_blocker() && self.has_final_answer() {
            let ruling = "It does not block, and it has its answer.";
            self.close(pass, ruling, "Answered; no change is required.");
            return true;
        }
        self.add_ruling(pass, self.reason_to_stay_open());
        false
    }

    /// Records that a pass has not raised it, but that its question still waits for the user.
    pub fn hold_for_user(&mut self, pass: u32) {
        self.add_ruling(pass, HELD_FOR_USER);
    }

    /// Closes it because a pass has not raised it. `reason` is the review's, if it gave one.
    pub fn resolve(&mut self, pass: u32, reason: Option<&str>) {
        let ruling = match reason {
            Some(reason) => format!("Resolved: {reason}."),
            None => "It no longer comes up.".to_owned(),
        };
        let conclusion = match self.dispute() {
            Some(_) => "The Reviewer withdrew it.",
            None => "Resolved.",
        };
        self.close(pass, &ruling, conclusion);
    }

    fn is_blocker(&self) -> bool {
        self.finding.point.kind == ItemKind::Blocker
    }

    /// Whether the Editor has answered, with nothing left to ask the user or to reply to.
    fn has_final_answer(&self) -> bool {
        self.answer.is_some() && self.question().is_none() && self.user_answer.is_none()
    }

    /// The words in which the Reviewer raises it.
    fn statement(&self) -> String {
        let point = &self.finding.point;
        let problem = if point.risk.is_empty() {
            &point.title
        } else {
            &point.risk
        };
        format!("{problem} {}", point.required_outcome)
    }

    fn reason_to_stay_open(&self) -> &'static str {
        let disposition = self.answer.as_ref().map(|answer| answer.disposition);
        if self.question().is_some() {
            HELD_FOR_USER
        } else if disposition != Some(EditorDisposition::Reject) {
            "It is still there."
        } else if self.finding.is_arguable {
            "The evidence does not disprove it."
        } else {
            "No argument closes this one: it stays open until its cause is gone."
        }
    }

    fn close(&mut self, pass: u32, ruling: &str, conclusion: &str) {
        self.add_ruling(pass, ruling);
        self.conclusion = Some(conclusion.to_owned());
    }

    /// Adds the Reviewer's turn. In a report it always follows one of the Editor's, so if the Editor
    /// has said nothing to this pass, its turn is to have submitted the work.
    fn add_ruling(&mut self, pass: u32, ruling: &str) {
        if self.turns.last().is_none_or(|turn| turn.pass != pass) {
            let submission = if pass == 1 {
                "Submitted the work."
            } else {
                "Submitted the work again."
            };
            self.add_turn(Speaker::Editor, pass, submission);
        }
        self.add_turn(Speaker::Reviewer, pass, ruling);
    }

    fn add_turn(&mut self, speaker: Speaker, pass: u32, text: &str) {
        self.turns.push(LoopTurn {
            speaker,
            pass,
            text: text.trim().to_owned(),
        });
    }
}
