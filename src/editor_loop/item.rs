//! One point between the Reviewer and the Editor, with all that was said of it.

use serde::{Deserialize, Serialize};

use super::message::{Answer, Disposition};
use crate::record::{ItemKind, LoopTurn, Point, Speaker};

const FOR_THE_USER: &str = "It stays open for the user.";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Item {
    /// `F1`, `F2`, … for the life of the loop.
    pub id: String,
    pub sighting: LoopFinding,
    pub turns: Vec<LoopTurn>,
    /// The Editor's latest.
    pub answer: Option<Answer>,
    /// The user's word, until the Editor has replied to it.
    pub user_said: Option<String>,
    /// How it ended; `None` while it is open.
    pub conclusion: Option<String>,
}

/// An item as one pass sees it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct LoopFinding {
    pub key: String,
    /// Its key in the pass before, if that differs.
    pub earlier_key: Option<String>,
    /// Whether evidence can close it. Else only an edit can.
    pub is_arguable: bool,
    pub point: Point,
}

impl Item {
    pub fn new(number: usize, sighting: LoopFinding, pass: u32) -> Self {
        let mut item = Self {
            id: format!("F{number}"),
            sighting,
            turns: Vec::new(),
            answer: None,
            user_said: None,
            conclusion: None,
        };
        item.raise(pass, "");
        item
    }

    pub fn is_open(&self) -> bool {
        self.conclusion.is_none()
    }

    pub fn is_blocker(&self) -> bool {
        self.sighting.point.kind == ItemKind::Blocker
    }

    /// The question that it waits on.
    pub fn question(&self) -> Option<&str> {
        let answer = self
            .answer
            .as_ref()
            .filter(|_| self.is_open() && self.user_said.is_none())?;
        (answer.disposition == Disposition::NeedsUser).then_some(&answer.response)
    }

    /// What the Editor holds against it, for a refuter to weigh.
    pub fn dispute(&self) -> Option<&str> {
        let answer = self
            .answer
            .as_ref()
            .filter(|_| self.sighting.is_arguable && self.is_blocker())?;
        matches!(
            answer.disposition,
            Disposition::Reject | Disposition::Narrow
        )
        .then_some(&answer.response)
    }

    /// Records the Editor's answer, which the next pass will see.
    pub fn take(&mut self, answer: Answer, next_pass: u32) {
        let verb = match answer.disposition {
            Disposition::Accept => "Accepted.",
            Disposition::Narrow => "Accepted in part.",
            Disposition::Reject => "Rejected.",
            Disposition::Acknowledge => "Acknowledged.",
            Disposition::NeedsUser => "Left to the user.",
        };
        let user = self
            .user_said
            .take()
            .map(|said| format!("The user said: \"{said}\" "))
            .unwrap_or_default();
        self.say(
            Speaker::Editor,
            next_pass,
            format!("{user}{verb} {}", answer.response.trim()),
        );
        self.answer = Some(answer);
    }

    /// A pass sees it again. Gives whether that moves the loop on.
    pub fn see(&mut self, sighting: LoopFinding, pass: u32) -> bool {
        let is_blocker = sighting.point.kind == ItemKind::Blocker;
        self.sighting = sighting;
        match (self.is_open(), is_blocker) {
            (false, false) => return false,
            (false, true) => {
                (self.conclusion, self.answer) = (None, None);
                self.raise(pass, "It is back. ");
                return true;
            }
            (true, false)
                if self.answer.is_some()
                    && self.question().is_none()
                    && self.user_said.is_none() =>
            {
                self.close(
                    pass,
                    "It does not block, and it has its answer.",
                    "Answered; no change is required.",
                );
                return true;
            }
            (true, _) => {}
        }
        let ruling = match self.answer.as_ref().map(|answer| answer.disposition) {
            _ if self.question().is_some() => FOR_THE_USER,
            Some(Disposition::Reject) if self.sighting.is_arguable => {
                "The evidence does not disprove it."
            }
            Some(Disposition::Reject) => {
                "No argument closes this one: it stays open until its cause is gone."
            }
            _ => "It is still there.",
        };
        self.rule(pass, ruling.to_owned());
        false
    }

    /// A pass no longer sees it, but it waits for the user's answer.
    pub fn hold_for_user(&mut self, pass: u32) {
        self.rule(pass, FOR_THE_USER.to_owned());
    }

    /// A pass no longer sees it.
    pub fn lose(&mut self, pass: u32, reason: Option<&str>) {
        let ruling = reason.map_or("It no longer comes up.".to_owned(), |reason| {
            format!("Resolved: {reason}.")
        });
        let conclusion = match self.dispute() {
            Some(_) => "The Reviewer withdrew it.",
            None => "Resolved.",
        };
        self.close(pass, &ruling, conclusion);
    }

    pub fn close(&mut self, pass: u32, ruling: &str, conclusion: &str) {
        self.rule(pass, ruling.to_owned());
        self.conclusion = Some(conclusion.to_owned());
    }

    fn raise(&mut self, pass: u32, opening: &str) {
        let Point {
            risk,
            required_outcome,
            title,
            ..
        } = &self.sighting.point;
        let text = if risk.is_empty() { title } else { risk };
        self.rule(pass, format!("{opening}{text} {required_outcome}"));
    }

    /// Each pass is shown something by the Editor, if only the work.
    fn rule(&mut self, pass: u32, text: String) {
        if self.turns.last().is_none_or(|turn| turn.pass != pass) {
            let work = if pass == 1 {
                "Submitted the work."
            } else {
                "Submitted the work again."
            };
            self.say(Speaker::Editor, pass, work.to_owned());
        }
        self.say(Speaker::Reviewer, pass, text);
    }

    fn say(&mut self, speaker: Speaker, pass: u32, text: String) {
        self.turns.push(LoopTurn {
            speaker,
            pass,
            text: text.trim().to_owned(),
        });
    }
}
