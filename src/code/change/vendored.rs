//! Recognises copies of other projects by what the tools that make them leave behind.
//!
//! A folder's name proves nothing: a shop has a `vendor` model, and an application may keep its own
//! integrations in `third_party`. The name only says where to look for a marker.

use std::collections::HashMap;

use crate::code::text::{WordList, file_name, folder_names, folder_of};

const VENDOR_FOLDERS: WordList = WordList(
    "3rdparty bower_components node_modules site-packages third-party \
    third_party thirdparty vendor vendored _vendor",
);

/// What a package manager, or an upstream project, puts at the top of one package.
const PACKAGE_MARKERS: WordList = WordList(".cargo-checksum.json .bower.json README.chromium");
const LICENCES: WordList = WordList("license licence copying unlicense");

/// The folders of a repository that hold other projects' code.
#[derive(Debug, Default)]
pub struct VendoredTrees {
    /// The vendored part of each such folder, by its path without the closing `/`.
    roots: HashMap<String, VendoredPart>,
}

/// Which of a folder's files are vendored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum VendoredPart {
    Everything,
    /// The files under a host's name, such as `github.com/`, and `modules.txt`.
    GoModules,
}

impl VendoredTrees {
    /// Whether a path is under a folder that is named as vendored ones are.
    pub fn may_hold(path: &str) -> bool {
        folder_names(path).any(is_vendor_name)
    }

    /// Finds the trees among a repository's paths.
    pub fn among<'a>(paths: impl Iterator<Item = &'a str>) -> Self {
        let marked = paths
            .filter(|path| Self::may_hold(path))
            .filter_map(root_marked_by);
        Self {
            roots: marked.map(|(root, part)| (root.to_owned(), part)).collect(),
        }
    }

    /// Whether a path is in one of the trees.
    pub fn holds(&self, path: &str) -> bool {
        path.match_indices('/').any(|(at, _)| {
            let part = self.roots.get(&path[..at]);
            part.is_some_and(|part| part.holds(&path[at + 1..]))
        })
    }
}

impl VendoredPart {
    /// Whether it holds a path, which is relative to its folder.
    fn holds(self, path: &str) -> bool {
        match (self, path.split_once('/')) {
            (Self::Everything, _) => true,
            (Self::GoModules, Some((host, _))) => host.contains('.'),
            (Self::GoModules, None) => path == "modules.txt",
        }
    }
}

/// Whether a folder is named as vendored ones are. Letter case counts, since `Vendor/` is as often
/// a namespace of the project's own.
fn is_vendor_name(name: &str) -> bool {
    VENDOR_FOLDERS.has(name)
}

/// The folder that this file shows to be vendored, if it is a marker.
fn root_marked_by(path: &str) -> Option<(&str, VendoredPart)> {
    let folder = folder_of(path);
    let parent = folder_of(folder);
    let is_in_vendor_folder = is_vendor_name(file_name(folder));
    let root = match (file_name(parent), file_name(folder), file_name(path)) {
        // `go mod vendor`, and govendor before it.
        (_, "vendor", "modules.txt" | "vendor.json") => {
            return Some((folder, VendoredPart::GoModules));
        }
        // Composer.
        (above, "composer", "installed.json") if is_vendor_name(above) => parent,
        // pip's `vendoring`.
        (_, _, "vendor.txt") if is_in_vendor_folder => folder,
        // `pip install`.
        (above, info, "METADATA") if is_vendor_name(above) && info.ends_with(".dist-info") => {
            parent
        }
        // Bundler.
        (_, "specifications", name) if name.ends_with(".gemspec") => parent,
        // npm, with or without a scope.
        ("node_modules" | "bower_components", _, "package.json" | "bower.json") => folder,
        (scope, _, "package.json")
            if scope.starts_with('@') && file_name(folder_of(parent)) == "node_modules" =>
        {
            folder
        }
        // One package that Cargo wrote, or a project that was copied with its licence.
        (_, _, name) if !is_in_vendor_folder && is_package_marker(name) => folder,
        _ => return None,
    };
    Some((root, VendoredPart::Everything))
}

fn is_package_marker(name: &str) -> bool {
    // `LICENSE`, `LICENSE-MIT` and `COPYING.txt`, but not `license.py` or `license-form.html`.
    let stem = name
        .strip_suffix(".txt")
        .or(name.strip_suffix(".md"))
        .unwrap_or(name);
    let first_word = stem.split(['-', '.']).next().unwrap_or(stem);
    let is_upper_case = !stem.contains(|letter: char| letter.is_ascii_lowercase());
    PACKAGE_MARKERS.has_any_case(name)
        || LICENCES.has_any_case(stem)
        || (is_upper_case && LICENCES.has_any_case(first_word))
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_marker_makes_its_own_tree_vendored_and_no_other() {
        for (marker, held, other) in [
            (
                "vendor/modules.txt",
                "vendor/example.com/x/a.go",
                "vendor/payout.go",
            ),
            (
                "a/vendor/composer/installed.json",
                "a/vendor/x/y/A.php",
                "a/views/vendor/a.php",
            ),
            (
                "vendor/x/.cargo-checksum.json",
                "vendor/x/src/lib.rs",
                "vendor/y/src/lib.rs",
            ),
            (
                "node_modules/x/package.json",
                "node_modules/x/lib/a.js",
                "node_modules/a.js",
            ),
            (
                "node_modules/@s/x/package.json",
                "node_modules/@s/x/a.js",
                "node_modules/@s/y/a.js",
            ),
            ("p/_vendor/vendor.txt", "p/_vendor/six.py", "p/six.py"),
            (
                "site-packages/x-1.dist-info/METADATA",
                "site-packages/x/a.py",
                "a.py",
            ),
            (
                "vendor/b/specifications/x-1.gemspec",
                "vendor/b/gems/x-1/a.rb",
                "vendor/a.rb",
            ),
            (
                "third_party/z/LICENSE-MIT",
                "third_party/z/a.c",
                "third_party/a.c",
            ),
        ] {
            let trees = VendoredTrees::among([marker].into_iter());
            assert!(trees.holds(held), "{held}");
            assert!(!trees.holds(other), "{other}");
        }
    }

    #[test]
    fn a_projects_own_files_mark_nothing() {
        let paths = [
            "app/vendor/billing/license.py",
            "app/vendor/billing/LICENSE.py",
            "app/vendor/billing/package.json",
            "app/vendor/LICENSE",
            "packages/ui/LICENSE",
        ];
        assert!(VendoredTrees::among(paths.into_iter()).roots.is_empty());
    }
}
