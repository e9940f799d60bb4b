//! The Markdown report of each contract: its template, its renderer and its validator.

pub mod editor_loop;
pub mod pr;
pub mod rereview;
pub mod rules;
pub mod skill;
pub mod staff;

use crate::checks::Priority;
use crate::code::finding::Finding;
use crate::record::{Contract, MergeClass, Playbook};

impl Contract {
    /// A finding's severity in this contract's words.
    pub(super) fn label(self, finding: &Finding) -> &'static str {
        match self {
            Self::Pr => MergeClass::from(finding.severity).name(),
            Self::Rules => Priority::from(finding.severity).name(),
            Self::Staff => Playbook::Staff.rung(finding),
            Self::Security => Playbook::Security.rung(finding),
        }
    }
}
