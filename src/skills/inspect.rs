//! Runs every check on one package.

use super::CHECKS;
use super::finding::NotReviewed;
use super::package::{Package, PackageRoot, PackageTree};
use super::subject::{Inspection, SkillClient, Subject};
use crate::code::panic::catch_panic;

pub(super) type Check = fn(Subject, &mut Inspection);

/// Inspects a package of a tree, with what lies round it.
pub fn inspect_in(
    tree: &PackageTree,
    unit: PackageRoot,
    package: &Package,
    client: Option<SkillClient>,
) -> Inspection {
    let from_own = |it: PackageRoot| {
        it.folder[unit.folder.len()..]
            .trim_end_matches('/')
            .to_owned()
    };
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
        let unread = NotReviewed {
            path: None,
            reason: reason.into(),
            incomplete: false,
        };
        inspection.not_reviewed.push(unread);
    }
    inspection
}

pub fn inspect(subject: Subject) -> Inspection {
    let mut inspection = Inspection::default();
    for (name, check) in CHECKS {
        if let Err(reason) = catch_panic(name, || check(subject, &mut inspection)) {
            inspection.not_reviewed.push(NotReviewed {
                path: None,
                reason,
                incomplete: true,
            });
        }
    }
    inspection
}
