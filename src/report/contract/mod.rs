//! The contracts. Each folder has one contract's wording, its Markdown template and renderer, and
//! its validator.
//!
//! A code review is worded under `pr`, `rules`, `staff` or `security`, of which the last two share
//! a folder. [`wording_of`] picks among them, so that no format has to. A later round has the
//! compact report in `rereview`, under any of the four. A skill review and the Editor–Reviewer loop
//! have records and contracts of their own.

pub mod editor_loop;
mod interface;
pub mod pr;
pub mod rereview;
pub mod rules;
pub mod skill;
mod spans;
pub mod staff;

pub use self::interface::{ContractWording, Headline, VerdictTone};

use crate::record::{Contract, Playbook};

/// How a contract words a review.
pub fn wording_of(contract: Contract) -> &'static dyn ContractWording {
    match contract {
        Contract::Pr => &pr::PrWording,
        Contract::Rules => &rules::RulesWording,
        Contract::Staff => &staff::PlaybookWording(Playbook::Staff),
        Contract::Security => &staff::PlaybookWording(Playbook::Security),
    }
}
