//! Finds what keeps an Agent Skill or a plugin from working. The rules are those of
//! [`crate::skills`]; this check reports all that are not about safety.

use crate::checks::engine::{Check, FileFilter, ManualPage, Method};
use crate::code::finding::{Category, Severity};
use crate::skills::{Grade, SkillFinding};

/// The `skill-defect` check.
pub static CHECK: Check = Check {
    id: "skill-defect",
    summary: "An Agent Skill or plugin that will not load, or misleads an agent",
    gate: None,
    category: Category::Bug,
    page: ManualPage {
        finds: "What `proofmark skill` finds with no model, outside its safety scan, in a skill, plugin \
                or marketplace that the change touches. A blocker is `high`, a major `medium` and a minor `low`.",
        matters: "A skill that fails does so silently: the agent simply never uses it, or uses it wrongly.",
        example: "```markdown\nFollow [the checklist](checklist.md). <!-- the change deleted that file -->\n```",
        quiet: "What the base already had, polish, and skills that are a test's fixtures.",
    },
    files: FileFilter::Included,
    method: Method::Skills(severity_of),
};

fn severity_of(found: &SkillFinding) -> Option<Severity> {
    if found.hazard.is_some() || found.severity == Grade::Polish {
        return None;
    }
    Some(found.severity.severity())
}
