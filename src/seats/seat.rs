//! A seat: a prompt, and the role that decides what its reply must be.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::replies::collect::{self, CollectReply};
use super::replies::extract;
use super::replies::measure::{self, BareReply, JudgeReply};
use super::replies::refute::{self, RefuteReply};
use super::replies::review::{self, ReviewReply, claims_a_blocker};
use super::replies::skill::{self, SkillReply};

/// Said to every role.
const GROUND_RULES: &str = include_str!("prompts/ground_rules.md");

/// A prompt, and who it is for.
#[derive(Debug, Clone)]
pub struct Seat {
    /// Unique within a review.
    pub name: String,
    pub role: SeatRole,
    /// Tells apart seats that are given one prompt so as to answer it independently.
    pub number: u32,
    pub instructions: String,
    /// What other seats are given too. It comes first, where a provider can cache it.
    pub shared: String,
    pub material: String,
}

/// What a seat does, and so what its reply must be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "role", rename_all = "lowercase")]
pub enum SeatRole {
    Collect,
    Review,
    /// Reviews a skill. To a seat command it is a reviewer like any other.
    Skill,
    Refute {
        candidates: usize,
    },
    Bare,
    Judge {
        labels: usize,
        comments: usize,
    },
}

impl Seat {
    pub fn new(name: &str, role: SeatRole, shared: &str, material: String) -> Self {
        let own = match role {
            SeatRole::Collect => collect::INSTRUCTIONS,
            SeatRole::Review => review::INSTRUCTIONS,
            SeatRole::Skill => skill::INSTRUCTIONS,
            SeatRole::Refute { .. } => refute::INSTRUCTIONS,
            SeatRole::Bare => measure::BARE,
            SeatRole::Judge { .. } => measure::JUDGE,
        };
        let instructions = own.replace("{ground rules}", GROUND_RULES.trim_end());
        Self {
            name: name.into(),
            role,
            number: 1,
            instructions,
            shared: shared.into(),
            material,
        }
    }

    /// The whole prompt as one text.
    pub fn prompt(&self) -> String {
        format!("{}\n{}{}", self.instructions, self.shared, self.material)
    }
}

impl SeatRole {
    /// The value of `PROOFMARK_SEAT_ROLE`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Collect => "collect",
            Self::Review | Self::Skill => "review",
            Self::Refute { .. } => "refute",
            Self::Bare => "bare",
            Self::Judge { .. } => "judge",
        }
    }

    /// Finds the reply in a message tolerantly, and validates it strictly. The error is worded for
    /// the model to act on.
    pub fn validate(self, message: &str) -> Result<Value, String> {
        fn parse<R: DeserializeOwned>(text: &str) -> Result<R, String> {
            serde_json::from_str(text).map_err(|error| error.to_string())
        }
        let keys: &[&str] = match self {
            Self::Collect => &["leads"],
            Self::Review | Self::Skill => &["reviewed", "findings"],
            Self::Refute { .. } => &["rulings"],
            Self::Bare => &["comments"],
            Self::Judge { .. } => &["matches"],
        };
        let object = extract::object(message, keys)?;
        match self {
            Self::Collect => drop(parse::<CollectReply>(object)?),
            Self::Review => {
                if !parse::<ReviewReply>(object)?.lists_a_blocker() && claims_a_blocker(message) {
                    return Err("it has a high or critical finding outside `findings`".into());
                }
            }
            Self::Skill => {
                let reply = skill::on_one_scale(parse(object)?);
                SkillReply::deserialize(&reply).map_err(|error| error.to_string())?;
                return Ok(reply);
            }
            Self::Bare => drop(parse::<BareReply>(object)?),
            Self::Judge { labels, comments } => {
                drop(parse::<JudgeReply>(object)?.fits(labels, comments)?)
            }
            Self::Refute { candidates } => {
                drop(parse::<RefuteReply>(object)?.in_order(candidates)?)
            }
        }
        parse(object)
    }
}
