//! The prompt of the reviewer of a skill, a plugin or a marketplace.

use super::headings;
use crate::code::finding::Finding;
use crate::code::text::shortened;
use crate::seats::context::fenced;
use crate::seats::role::SeatRole;
use crate::seats::seat::Seat;
use crate::seats::task::SeatTask;
use crate::skills::{Kind, SkillProfile};

/// The most siblings, and the most findings of the checks, that a seat is shown.
const MAX_LISTED: usize = 40;
const MAX_DESCRIPTION_CHARS: usize = 400;
const MAX_TITLE_CHARS: usize = 300;

/// What every seat of one package is told: what it is, and which skills are installed beside it.
pub fn shared<'a>(
    kind: Kind,
    profile: &SkillProfile,
    siblings: impl Iterator<Item = &'a SkillProfile>,
) -> String {
    let kind = match kind {
        Kind::Skill => "skill",
        Kind::Plugin => "plugin",
        Kind::Marketplace => "marketplace",
    };
    let mut text = format!(
        "Under review is an agent's {kind}, whole:\n{}",
        fenced(kind, &name_and_description(profile))
    );
    let siblings: String = siblings
        .take(MAX_LISTED)
        .map(name_and_description)
        .collect();
    if !siblings.is_empty() {
        text += &format!(
            "The skills installed beside it:\n{}",
            fenced("siblings", &siblings)
        );
    }
    text
}

/// The seat that reads some of a package's files. `known` is what the checks found.
pub fn seat(task: &SeatTask, shared: &str, known: &[Finding]) -> Seat {
    let mut material = task.bundle.render();
    if !known.is_empty() {
        let mut lines = String::new();
        for finding in known.iter().take(MAX_LISTED) {
            lines += &format!(
                "{}: {}\n",
                finding.location,
                shortened(&finding.title, MAX_TITLE_CHARS)
            );
        }
        material += &format!(
            "\n{}\n{}",
            headings::ALREADY_REPORTED,
            fenced("findings", &lines)
        );
    }
    Seat::new(&task.name, SeatRole::Skill, shared, material)
}

fn name_and_description(profile: &SkillProfile) -> String {
    format!(
        "{}: {}\n",
        profile.name,
        shortened(&profile.description, MAX_DESCRIPTION_CHARS)
    )
}
