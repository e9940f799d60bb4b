//! The checks of a skill, a plugin or a marketplace. They need no model, run nothing, and obey no
//! marker or setting that the package ships.

mod capabilities;
mod concealment;
mod description;
mod destructive;
mod examples;
mod grants;
mod hedges;
mod keys;
mod layout;
mod lesson;
mod loading;
mod machine_paths;
mod page;
mod plugin;
mod portability;
mod references;
mod secrets;
mod siblings;
mod sides;
mod testing;
#[cfg(test)]
mod tests;
mod touched;
mod unread;
mod waste;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

pub use capabilities::capabilities;
pub use siblings::Profile;
pub use touched::of_change;
pub(super) use touched::{DEFECT, UNSAFE};

use super::gap::contained;
use crate::finding::{NotReviewed, SkillFinding};
use crate::package::{File, Package, Tree, Unit};

/// Whose loading rules a skill is held to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Client {
    /// The Agent Skills specification
    Spec,
    /// Claude Code
    Claude,
    Codex,
    Opencode,
}

/// A package, and what lies round it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub package: &'a Package,
    /// With none, only what no client loads is a blocker.
    pub client: Option<Client>,
    /// Whether a path from the package's folder, perhaps through `..`, exists. `None` for one that
    /// lies outside all that the user named.
    pub exists: &'a (dyn Fn(&str) -> Option<bool> + Sync),
    /// Reads a file of the tree by such a path.
    pub read: &'a (dyn Fn(&str) -> Option<File> + Sync),
    /// The folders of a plugin's skills, or of a marketplace's plugins, from the package's own.
    pub children: &'a [String],
}

/// What the checks made of a package.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Inspection {
    pub findings: Vec<SkillFinding>,
    pub not_reviewed: Vec<NotReviewed>,
    pub enhancements: Vec<String>,
}

type Check = fn(Subject, &mut Inspection);

const CHECKS: &[(&str, Check)] = &[
    ("the account of unread files", unread::check),
    ("the scan for hidden instructions", concealment::check),
    ("the scan for destructive operations", destructive::check),
    ("the plugin checks", plugin::check),
    ("the check of loading", loading::check),
    ("the check of the front matter's keys", keys::check),
    ("the check of portability", portability::check),
    ("the check of the support files' layout", layout::check),
    ("the check of the description", description::check),
    ("the check of references", references::check),
    ("the check of machine paths", machine_paths::check),
    ("the check of secrets", secrets::check),
    ("the check of granted tools", grants::check),
    ("the check of hedges", hedges::check),
    ("the check of waste", waste::check),
    ("the check of examples", examples::check),
    ("the check of testing evidence", testing::check),
];

/// Inspects a package of a tree, with what lies round it.
pub fn inspect_in(
    tree: &Tree,
    unit: Unit,
    package: &Package,
    client: Option<Client>,
) -> Inspection {
    let from_own = |it: Unit| it.folder[unit.folder.len()..].trim_end_matches('/').to_owned();
    let mut inspection = inspect(Subject {
        package,
        client,
        exists: &|path| tree.exists(unit, path),
        read: &|path| tree.file(unit, path),
        children: &Vec::from_iter(tree.layout.children(unit).into_iter().map(from_own)),
    });
    if tree.layout.is_bare(unit) {
        let reason = "The plugin has no manifest, so only the parts that a client loads were read, \
                      with the files that they name";
        let unread = NotReviewed { path: None, reason: reason.into(), incomplete: false };
        inspection.not_reviewed.push(unread);
    }
    inspection
}

pub fn inspect(subject: Subject) -> Inspection {
    let mut inspection = Inspection::default();
    for (name, check) in CHECKS {
        if let Err((_, reason)) = contained(name, || check(subject, &mut inspection)) {
            inspection.not_reviewed.push(NotReviewed { path: None, reason, incomplete: true });
        }
    }
    inspection
}

/// Pairs findings across two versions of a package. Gives those of `these` that have no partner,
/// and leaves in `those` the ones that have none.
pub fn unmatched(mut these: Vec<SkillFinding>, those: &mut Vec<SkillFinding>) -> Vec<SkillFinding> {
    let is_alike = |one: &SkillFinding, other: &SkillFinding| {
        (one.dimension, &one.rule, &one.path, one.severity, one.hazard)
            == (other.dimension, &other.rule, &other.path, other.severity, other.hazard)
    };
    let says_the_same = |one: &SkillFinding, other: &SkillFinding| {
        one.evidence == other.evidence && (one.issue == other.issue || !one.evidence.is_empty())
    };
    // A count in a finding's text changes with any edit.
    let is_recounted = |one: &SkillFinding, other: &SkillFinding| {
        let words =
            |it: &SkillFinding| it.issue.replace(|it: char| it.is_ascii_digit() || it == ',', "");
        one.hazard.is_none() && words(one) == words(other)
    };
    for is_same in [says_the_same, is_recounted] {
        these.retain(|one| {
            let at = those.iter().position(|other| is_alike(one, other) && is_same(one, other));
            at.map(|at| those.remove(at)).is_none()
        });
    }
    these
}

/// Runs one check on a package that has nothing round it.
#[cfg(test)]
fn inspected(check: Check, package: &Package) -> Inspection {
    let exists = |path: &str| {
        let folder = format!("{}/", path.trim_end_matches('/'));
        let is_there = |it: &File| it.path == path || it.path.starts_with(&folder);
        (!path.starts_with("..")).then(|| package.files().iter().any(is_there))
    };
    let read = |path: &str| Some(File::of(path, package.file(path)?.text()?.as_str().into()));
    let mut inspection = Inspection::default();
    check(
        Subject { package, client: None, exists: &exists, read: &read, children: &[] },
        &mut inspection,
    );
    inspection
}
