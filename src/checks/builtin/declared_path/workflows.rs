//! Reads the paths that a GitHub workflow declares: local actions, working folders and scripts.

use std::collections::HashMap;

use super::commands::{MadeNames, scripts_run_by};
use super::declaration::Declaration;
use super::declaration::IfMissing::{Fails, FailsUnlessMade, Unknown};
use super::fields::Field;

/// The keys of a step's command.
const STEP_COMMAND: &str = "jobs * steps * run";

/// The declarations among a workflow's `fields`. All start from the repository's root.
pub(super) fn declarations(fields: &[Field]) -> Vec<Declaration> {
    let values: HashMap<&str, &str> = fields
        .iter()
        .map(|field| (field.keys.as_str(), field.value.as_str()))
        .collect();
    let made = MadeNames::new(fields.iter().filter(|field| field.is_at(STEP_COMMAND)));
    let has_other_files = fields
        .iter()
        .any(|field| brings_other_files(field, &values));

    let mut found = Vec::new();
    for field in fields {
        if field.is_at(STEP_COMMAND) {
            let folder = working_folder(field, &values);
            let is_plain_path = Declaration::within("", field.line, folder, Unknown).is_some();
            if is_plain_path {
                found.extend(scripts_run_by(field, folder, &made));
            }
        } else if let Some(declaration) = action_or_folder(field, &made, has_other_files) {
            found.push(declaration);
        }
    }

    // Among other files, a path is this repository's own only if its first folder is here.
    if has_other_files {
        for declaration in found.iter_mut().filter(|found| found.if_missing != Fails) {
            let first_candidate = declaration.candidates.first();
            let top = first_candidate.and_then(|path| path.split('/').next());
            declaration.only_with = top.map(|folder| format!("{folder}/"));
        }
    }
    found
}

/// The local action or workflow that `field` uses, or the working folder that it sets.
fn action_or_folder(field: &Field, made: &MadeNames, has_other_files: bool) -> Option<Declaration> {
    let if_missing = if field.keys.ends_with(" uses") && field.value.starts_with("./") {
        // A job's workflow comes from the repository itself, and a step's action from the work
        // space.
        if has_other_files && !field.is_at("jobs * uses") {
            FailsUnlessMade
        } else {
            Fails
        }
    } else if field.keys.ends_with(" working-directory") {
        if made.cover(&field.value) {
            Unknown
        } else {
            FailsUnlessMade
        }
    } else {
        return None;
    };
    Declaration::within("", field.line, &field.value, if_missing)
}

/// Whether `field` shows that the work space holds more than this repository, or holds it in a
/// subfolder. `values` has every field's value by its keys.
fn brings_other_files(field: &Field, values: &HashMap<&str, &str>) -> bool {
    if field.is_at("jobs * steps * with path")
        && let Some(action) = values.get(field.keys.replace(" with path", " uses").as_str())
        && action.contains("checkout")
    {
        return true;
    }
    field.is_at("on workflow_call **")
        || field.is_at("jobs * steps * with repository")
        || field.value.contains("download-artifact")
        || field.value.contains("git clone")
}

/// The folder in which a step's `command` runs, as the step, its job or the workflow sets it.
fn working_folder<'a>(command: &Field, values: &HashMap<&str, &'a str>) -> &'a str {
    let job = command
        .keys
        .rsplit_once(" steps ")
        .map_or("", |(job, _)| job);
    [
        command.table(),
        &format!("{job} defaults run"),
        " defaults run",
    ]
    .into_iter()
    .find_map(|table| {
        values
            .get(format!("{table} working-directory").as_str())
            .copied()
    })
    .unwrap_or(".")
}
