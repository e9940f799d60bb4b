//! Finds the skills, plugins and marketplaces that a change touches.

use crate::code::change::{Change, FileChange, FileClass, Side};
use crate::code::text::WordList;
use crate::skills::{Kind, PackageRoot, PackageTree};

/// A plugin can be a whole repository, of which a client loads only these.
const PLUGIN_PARTS: WordList = WordList(
    ".claude-plugin .codex-plugin .mcp.json .lsp.json agents bin commands hooks monitors \
     output-styles scripts settings.json workflows",
);
const TEST_FOLDERS: WordList = WordList("test tests testdata fixtures");

/// A skill, plugin or marketplace that the change touches.
#[derive(Clone, Copy)]
pub(super) struct TouchedPackage<'a> {
    pub root: PackageRoot<'a>,
    /// The changed file that is blamed for what goes wrong in the package's unchanged files. It is
    /// the last one that the change deletes, or else the first one.
    pub cause: &'a FileChange,
}

/// The packages at the `head` that hold a changed file.
pub(super) fn touched_packages<'a>(
    change: &'a Change,
    head: &'a PackageTree,
) -> Vec<TouchedPackage<'a>> {
    let mut touched: Vec<TouchedPackage> = Vec::new();
    for file in &change.files {
        if file.class == FileClass::Excluded {
            continue;
        }
        for kind in [Kind::Skill, Kind::Plugin, Kind::Marketplace] {
            let Some(root) = head.layout.package_holding(kind, &file.path) else {
                continue;
            };
            if !is_loaded(root, &file.path) || is_fixture(root.folder) {
                continue;
            }
            match touched.iter_mut().rfind(|known| known.root == root) {
                Some(known) if file.version(Side::Head).is_none() => known.cause = file,
                Some(_) => {}
                None => touched.push(TouchedPackage { root, cause: file }),
            }
        }
    }
    touched
}

/// Whether a client loads the file at `path` as a part of the package at `root`.
fn is_loaded(root: PackageRoot, path: &str) -> bool {
    match root.kind {
        Kind::Skill => true,
        Kind::Plugin => {
            let top = path[root.folder.len()..].split('/').next();
            top.is_some_and(|name| PLUGIN_PARTS.has_any_case(name))
        }
        Kind::Marketplace => path.ends_with("/marketplace.json"),
    }
}

/// Whether a package is only data for a test. Clients load from dot-folders and from `skills`, so a
/// test folder within one of those does not count.
fn is_fixture(folder: &str) -> bool {
    folder
        .split('/')
        .take_while(|name| !name.starts_with('.') && *name != "skills")
        .any(|name| TEST_FOLDERS.has_any_case(name))
}
