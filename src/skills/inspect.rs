//! The list of checks, and the functions that run them all on one package.

use super::context::{Inspection, PackageContext, SkillClient};
use super::finding::NotReviewed;
use super::package::{Package, PackageRoot, PackageTree};
use super::{lint, plugin, safety};
use crate::code::panic::catch_panic;

/// A check reads a package, and adds what it finds to the inspection.
pub(super) type PackageCheck = fn(PackageContext, &mut Inspection);

/// Every check, in the order in which they run, with the name that is reported if it panics.
const CHECKS: &[(&str, PackageCheck)] = &[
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

/// Runs every check on the package at `root`, and lets them look at the rest of its tree.
pub fn inspect_in(
    tree: &PackageTree,
    root: PackageRoot,
    package: &Package,
    client: Option<SkillClient>,
) -> Inspection {
    let mut children = Vec::new();
    for child in tree.layout.children(root) {
        let folder = &child.folder[root.folder.len()..];
        children.push(folder.trim_end_matches('/').to_owned());
    }
    let mut inspection = inspect(PackageContext {
        package,
        client,
        exists: &|path| tree.exists(root, path),
        read: &|path| tree.file(root, path),
        children: &children,
    });
    if tree.layout.is_implicit_plugin(root) {
        let reason = "The plugin has no manifest, so only the parts that a client loads were read, \
                      with the files that they name";
        inspection.not_reviewed.push(NotReviewed {
            path: None,
            reason: reason.into(),
            incomplete: false,
        });
    }
    inspection
}

/// Runs every check. One that panics makes the review incomplete, and the others still run.
pub fn inspect(context: PackageContext) -> Inspection {
    let mut inspection = Inspection::default();
    for (name, check) in CHECKS {
        if let Err(reason) = catch_panic(name, || check(context, &mut inspection)) {
            tracing::debug!(
                check = name,
                package = context.package.folder,
                "a skill check gave up"
            );
            inspection.not_reviewed.push(NotReviewed {
                path: None,
                reason,
                incomplete: true,
            });
        }
    }
    inspection
}
