//! Runs the built-in checks: the engine, with the catalogue.

use super::catalogue::{EDIT_CHECKS, catalogue};
use super::engine::{self, ChangeView, CheckResults, CheckSettings, CheckSeverity};
use crate::code::change::{Change, Repository};
use crate::code::error::Result;

/// Finds what the change brings in or causes, with every check but those of skills.
pub fn run(
    change: &Change,
    repository: Option<&dyn Repository>,
    settings: &CheckSettings,
) -> CheckResults {
    let view = ChangeView {
        files: &change.files,
        repository,
    };
    engine::run(view, catalogue(), settings)
}

/// Finds what the change brings into the Agent Skills and plugins that it touches.
pub fn run_on_skills(
    change: &Change,
    repository: Option<&dyn Repository>,
    settings: &CheckSettings,
) -> Result<CheckResults> {
    engine::run_on_skills(change, repository, catalogue(), settings)
}

/// Finds the defects that the changed files already had. `known` is what [`run`] found, and is not
/// repeated.
pub fn run_on_old_code(
    change: &Change,
    repository: Option<&dyn Repository>,
    settings: &CheckSettings,
    known: &CheckResults,
) -> CheckResults {
    let mut levels = settings.levels.clone();
    for check in EDIT_CHECKS {
        levels.insert(check.id.to_owned(), CheckSeverity::Off);
    }
    let view = ChangeView {
        files: &change.files,
        repository,
    };
    engine::run_on_old_code(view, catalogue(), levels, known)
}
