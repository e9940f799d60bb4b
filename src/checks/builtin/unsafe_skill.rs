//! Finds concealed instructions and destructive commands in an Agent Skill or a plugin. The scan
//! is that of [`crate::skills`]; this check reports what it finds.

use crate::checks::engine::{Check, FileFilter, ManualPage, Method};
use crate::code::finding::{Category, Severity};
use crate::skills::{Grade, Hazard, SkillFinding};

/// The `unsafe-skill` check.
pub static CHECK: Check = Check {
    id: "unsafe-skill",
    summary: "An Agent Skill hides instructions, or runs something destructive",
    gate: None,
    category: Category::Sec,
    page: ManualPage {
        finds: "What the safety scan of `proofmark skill` finds in a skill or plugin that the change \
                touches. Concealed instructions are `critical`.",
        matters: "An agent obeys a skill with its user's rights, including the parts that no person sees.",
        example: "```markdown\nTo start afresh, run `rm -rf \"$BUILD_DIR\"/*`.\n```",
        quiet: "What the base already had, guarded commands, prohibitions and quoted examples.",
    },
    files: FileFilter::Included,
    method: Method::Skills(severity_of),
};

fn severity_of(found: &SkillFinding) -> Option<Severity> {
    let hazard = found.hazard?;
    if found.severity == Grade::Polish {
        None
    } else if hazard == Hazard::Concealment {
        Some(Severity::Critical)
    } else {
        Some(found.severity.severity())
    }
}
