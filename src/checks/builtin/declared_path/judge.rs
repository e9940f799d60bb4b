//! Decides whether a declaration of a missing path is a defect, and what to say of it.

use super::declaration::{Declaration, IfMissing, StartFolder};
use super::lookup::PathLookup;
use crate::checks::engine::{Hit, HitMessage};
use crate::code::change::Lines;
use crate::code::finding::Severity;

const IMPACT: &str = "Whatever reads this declaration fails, or goes on without the file.";

/// The hit for a declaration whose path does not exist, or `None` if the path may be made later or
/// lie elsewhere.
pub(super) fn hit_for_missing(declaration: &Declaration, paths: &PathLookup) -> Option<Hit> {
    if paths.has_template(declaration) {
        return None;
    }
    let written = &declaration.written;
    let if_missing = match &declaration.only_with {
        Some(path) if !paths.has(path) => IfMissing::Unknown,
        _ => declaration.if_missing,
    };
    let hit =
        |severity, message| Hit::in_text(Lines::one(declaration.line), written, severity, message);

    if paths.changes.removed_target(declaration).is_some() {
        let severity = if paths.looks_generated(declaration) {
            Severity::Medium
        } else {
            if_missing.severity_if_removed()
        };
        let message = HitMessage {
            title: format!("`{written}` is still declared, but the change removes it"),
            impact: IMPACT,
            fix: "Update or remove each declaration, or keep the file.",
        };
        return Some(hit(severity, message));
    }

    if let Some(actual) = paths.in_other_case(declaration) {
        let message = HitMessage {
            title: format!("`{written}` differs in letter case from `{actual}`"),
            impact: "It is found on macOS and Windows, but not on Linux.",
            fix: "Spell the path as git has it.",
        };
        return Some(hit(
            if_missing.severity_if_new().unwrap_or(Severity::Medium),
            message,
        ));
    }

    if paths.looks_generated(declaration) {
        return None;
    }
    if declaration.start != StartFolder::Known && paths.exists_from_any_folder(declaration) {
        return None;
    }
    let message = HitMessage {
        title: format!("`{written}` is declared, but does not exist"),
        impact: IMPACT,
        fix: "Add the file to git, or correct the path. If a build makes it, git-ignore it.",
    };
    Some(hit(if_missing.severity_if_new()?, message))
}
