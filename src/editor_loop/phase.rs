//! The phases of a loop. The ledger moves it from one to the next.

use serde::{Deserialize, Serialize};

use super::exemption::Exemption;
use crate::record::Decision;

/// Whose turn it is, or why the loop has ended or paused.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum LoopPhase {
    #[default]
    ReviewersTurn,
    EditorsTurn,
    /// The work with this digest is approved.
    Approved(String),
    /// The user must rule on these exemptions or, if there are none, answer the items' questions.
    NeedsUser(Vec<Exemption>),
    /// The loop can resume on this condition.
    Blocked(String),
    /// Passes have stopped making a difference.
    Stalled,
    UserStop,
    /// The work changed after it was approved.
    Superseded,
}

impl LoopPhase {
    /// The decision that reports give for this phase. There is none while turns are being taken.
    pub fn decision(&self) -> Option<Decision> {
        match self {
            Self::ReviewersTurn | Self::EditorsTurn => None,
            Self::Approved(_) => Some(Decision::Approved),
            Self::NeedsUser(_) => Some(Decision::NeedsUser),
            Self::Blocked(_) => Some(Decision::Blocked),
            Self::Stalled => Some(Decision::Stalled),
            Self::UserStop => Some(Decision::UserStop),
            Self::Superseded => Some(Decision::Superseded),
        }
    }

    /// Whether the work stands approved.
    pub fn is_approved(&self) -> bool {
        matches!(self, Self::Approved(_))
    }

    /// Whether the loop waits for the user to accept or refuse an exemption.
    pub fn awaits_exemption_ruling(&self) -> bool {
        matches!(self, Self::NeedsUser(exemptions) if !exemptions.is_empty())
    }
}
