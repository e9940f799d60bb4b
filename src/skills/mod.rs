//! The checks of a skill, a plugin or a marketplace. They need no model, run nothing, and obey no
//! marker or setting that the package ships.

mod capabilities;
mod finding;
mod inspect;
mod lint;
mod package;
mod page;
mod plugin;
mod safety;
mod subject;
#[cfg(test)]
mod tests;

pub use self::capabilities::capabilities;
pub use self::finding::{DIMENSIONS, Dimension, Grade, Hazard, NotReviewed, SkillFinding};
#[cfg(test)]
pub use self::inspect::inspect;
pub use self::inspect::inspect_in;
pub use self::lint::siblings::SkillProfile;
pub use self::package::{
    FileSource, FrontMatter, Kind, Package, PackageFile, PackageRoot, PackageTree, SKILL_FILE,
    Saved, Unread, folder_marked_by,
};
#[cfg(test)]
pub use self::subject::Subject;
pub use self::subject::{Inspection, SkillClient};

use self::inspect::Check;

const CHECKS: &[(&str, Check)] = &[
    ("the account of unread files", safety::unread::check),
    (
        "the scan for hidden instructions",
        safety::concealment::check,
    ),
    (
        "the scan for destructive operations",
        safety::destructive::check,
    ),
    ("the plugin checks", plugin::check),
    ("the check of loading", lint::loading::check),
    ("the check of the front matter's keys", lint::keys::check),
    ("the check of portability", lint::portability::check),
    (
        "the check of the support files' layout",
        lint::layout::check,
    ),
    ("the check of the description", lint::description::check),
    ("the check of references", lint::references::check),
    ("the check of machine paths", lint::machine_paths::check),
    ("the check of secrets", safety::secrets::check),
    ("the check of granted tools", safety::grants::check),
    ("the check of hedges", lint::hedges::check),
    ("the check of waste", lint::waste::check),
    ("the check of examples", lint::examples::check),
    ("the check of testing evidence", lint::testing::check),
];

/// Pairs findings across two versions of a package. Gives those of `these` that have no partner,
/// and leaves in `those` the ones that have none.
pub fn unmatched(mut these: Vec<SkillFinding>, those: &mut Vec<SkillFinding>) -> Vec<SkillFinding> {
    let is_alike = |one: &SkillFinding, other: &SkillFinding| {
        (
            one.dimension,
            &one.rule,
            &one.path,
            one.severity,
            one.hazard,
        ) == (
            other.dimension,
            &other.rule,
            &other.path,
            other.severity,
            other.hazard,
        )
    };
    let says_the_same = |one: &SkillFinding, other: &SkillFinding| {
        one.evidence == other.evidence && (one.issue == other.issue || !one.evidence.is_empty())
    };
    // A count in a finding's text changes with any edit.
    let is_recounted = |one: &SkillFinding, other: &SkillFinding| {
        let words = |it: &SkillFinding| {
            it.issue
                .replace(|it: char| it.is_ascii_digit() || it == ',', "")
        };
        one.hazard.is_none() && words(one) == words(other)
    };
    for is_same in [says_the_same, is_recounted] {
        these.retain(|one| {
            let at = those
                .iter()
                .position(|other| is_alike(one, other) && is_same(one, other));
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
        let is_there = |it: &PackageFile| it.path == path || it.path.starts_with(&folder);
        (!path.starts_with("..")).then(|| package.files().iter().any(is_there))
    };
    let read = |path: &str| {
        Some(PackageFile::of(
            path,
            package.file(path)?.text()?.as_str().into(),
        ))
    };
    let mut inspection = Inspection::default();
    check(
        Subject {
            package,
            client: None,
            exists: &exists,
            read: &read,
            children: &[],
        },
        &mut inspection,
    );
    inspection
}
