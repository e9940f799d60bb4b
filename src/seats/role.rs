//! The kinds of seat, and what counts as a valid reply from each.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::replies::{
    BareReply, CollectReply, JudgeReply, LabelReply, ProveReply, RefuteReply, ReviewReply,
    SkillReply, claims_a_blocker, grades_as_severities, object_in,
};

/// What a seat does, and so what its reply must be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "role", rename_all = "lowercase")]
pub enum SeatRole {
    /// Scouts a change, and gives the reviewers leads.
    Collect,
    /// Reads files, and proposes findings.
    Review,
    /// Reviews a skill. To a seat command it is a reviewer like any other.
    Skill,
    /// Tries to disprove this many findings of other seats.
    Refute { candidates: usize },
    /// Writes probes for other seats' findings.
    Prove,
    /// Writes probes for what nobody has claimed. To a seat command it is a prover like any other.
    Explore,
    /// Reviews a diff with no method given: the baseline of `eval --bare`.
    Bare,
    /// Says which of a review's comments match which labels, for `eval`.
    Judge { labels: usize, comments: usize },
    /// Says whether a commit brought in the bug that a later one fixes, for `eval --mine`.
    Label,
}

impl SeatRole {
    /// The value of `PROOFMARK_SEAT_ROLE`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Collect => "collect",
            Self::Review | Self::Skill => "review",
            Self::Refute { .. } => "refute",
            Self::Prove | Self::Explore => "prove",
            Self::Bare => "bare",
            Self::Judge { .. } => "judge",
            Self::Label => "label",
        }
    }

    /// Finds the reply in a message tolerantly, validates it strictly, and gives its JSON. The
    /// error is worded for the model to act on.
    pub fn validate(self, message: &str) -> Result<Value, String> {
        let object = object_in(message, self.required_keys())?;
        match self {
            Self::Collect => {
                parse::<CollectReply>(object)?;
            }
            Self::Review => {
                let reply = parse::<ReviewReply>(object)?;
                if !reply.lists_a_blocker() && claims_a_blocker(message) {
                    return Err("it has a high or critical finding outside `findings`".into());
                }
            }
            Self::Skill => {
                let reply = grades_as_severities(parse(object)?);
                SkillReply::deserialize(&reply).map_err(|error| error.to_string())?;
                return Ok(reply);
            }
            Self::Prove | Self::Explore => parse::<ProveReply>(object)?.check()?,
            Self::Label => {
                parse::<LabelReply>(object)?;
            }
            Self::Bare => {
                parse::<BareReply>(object)?;
            }
            Self::Judge { labels, comments } => {
                parse::<JudgeReply>(object)?.labels_by_comment(labels, comments)?;
            }
            Self::Refute { candidates } => {
                parse::<RefuteReply>(object)?.in_order(candidates)?;
            }
        }
        parse(object)
    }

    /// The keys by which the reply is told from other JSON in a message.
    fn required_keys(self) -> &'static [&'static str] {
        match self {
            Self::Collect => &["leads"],
            Self::Review | Self::Skill => &["reviewed", "findings"],
            Self::Refute { .. } => &["rulings"],
            Self::Prove | Self::Explore => &["probes"],
            Self::Bare => &["comments"],
            Self::Judge { .. } => &["matches"],
            Self::Label => &["labels"],
        }
    }
}

fn parse<R: DeserializeOwned>(text: &str) -> Result<R, String> {
    serde_json::from_str(text).map_err(|error| error.to_string())
}
