//! The standing instructions of each role, which open its prompt.

use crate::seats::role::SeatRole;

/// What every role is told, in place of `{ground rules}`.
const GROUND_RULES: &str = include_str!("ground_rules.md");

/// What every seat that writes probes is told, in place of `{probe rules}`.
const PROBE_RULES: &str = include_str!("probe_rules.md");

/// What the Editor of a loop is told.
pub const EDITOR: &str = include_str!("editor.md");

/// The instructions for a prompt file that does not open with its role's, because a person edited it
/// or another version wrote it.
pub const FOLLOW_THE_MESSAGE: &str = "Do as the message says.";

/// The instructions of a role, with the ground rules filled in.
pub fn of_role(role: SeatRole) -> String {
    let own = match role {
        SeatRole::Collect => include_str!("collect.md"),
        SeatRole::Review => include_str!("review.md"),
        SeatRole::Skill => include_str!("skill.md"),
        SeatRole::Refute { .. } => include_str!("refute.md"),
        SeatRole::Prove => include_str!("prove.md"),
        SeatRole::Explore => include_str!("explore.md"),
        SeatRole::Bare => include_str!("bare.md"),
        SeatRole::Judge { .. } => include_str!("judge.md"),
        SeatRole::Label => include_str!("label.md"),
    };
    own.replace("{probe rules}", PROBE_RULES.trim_end())
        .replace("{ground rules}", GROUND_RULES.trim_end())
}
