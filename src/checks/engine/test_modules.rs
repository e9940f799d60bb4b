//! Finds the Rust files that only tests compile. Nothing shows that but the `#[cfg(test)]` on a
//! `mod NAME;` in a parent module.

use std::collections::{BTreeMap, BTreeSet};

use super::change_view::ChangeView;
use crate::code::change::Side;
use crate::code::syntax::{Language, NodePath, Outline, Role, Slot, SyntaxTree};
use crate::code::text::{Text, folder_of};

/// How many modules up a `#[cfg(test)]` is looked for.
const MAX_DEPTH: usize = 8;

/// For each module that a file declares, whether it does so only for tests.
type DeclaredModules = BTreeMap<String, bool>;

/// Those of the `candidates`, which are indexes of changed files, that only tests compile. A file
/// whose parent cannot be read counts as product code.
pub(super) fn among(view: ChangeView, candidates: impl Iterator<Item = usize>) -> BTreeSet<usize> {
    let path_of = |index: usize| view.files[index].path.as_str();
    let mut rust_files: BTreeSet<usize> = candidates
        .filter(|&index| path_of(index).ends_with(".rs"))
        .collect();
    let ancestors = possible_ancestors(rust_files.iter().map(|&index| path_of(index)));
    let declarations = read_texts(view, &ancestors)
        .into_iter()
        .map(|(path, text)| (path, declared_modules(path, &text)))
        .collect();
    rust_files.retain(|&index| is_test_only(path_of(index), &declarations, MAX_DEPTH));
    rust_files
}

/// The module that a file holds, as far as its path tells.
struct RustModule<'a> {
    name: &'a str,
    /// The files that could declare it.
    parents: [String; 4],
}

impl<'a> RustModule<'a> {
    /// The module at `path`, or `None` if that is a crate's root.
    fn from_path(path: &'a str) -> Option<Self> {
        let stem = path.strip_suffix("/mod.rs").or(path.strip_suffix(".rs"))?;
        let name = stem.rsplit('/').next()?;
        if name == "lib" || name == "main" {
            return None;
        }
        let folder = folder_of(stem);
        let parents = [".rs", "/mod.rs", "/lib.rs", "/main.rs"].map(|ending| {
            format!("{folder}{ending}")
                .trim_start_matches('/')
                .to_owned()
        });
        Some(Self { name, parents })
    }
}

/// Every path at which a module above one of these files could lie.
fn possible_ancestors<'a>(paths: impl Iterator<Item = &'a str>) -> BTreeSet<String> {
    let mut ancestors = BTreeSet::new();
    let mut level: BTreeSet<String> = paths.map(str::to_owned).collect();
    for _ in 0..MAX_DEPTH {
        level = level
            .iter()
            .filter_map(|path| RustModule::from_path(path))
            .flat_map(|module| module.parents)
            .collect();
        ancestors.extend(level.iter().cloned());
    }
    ancestors
}

/// Whether some file declares the module at `path`, and none declares it for the product.
fn is_test_only(path: &str, declarations: &BTreeMap<&str, DeclaredModules>, depth: usize) -> bool {
    if depth == 0 {
        return false;
    }
    let Some(module) = RustModule::from_path(path) else {
        return false;
    };
    let mut is_declared = false;
    for parent in &module.parents {
        let declared = declarations.get(parent.as_str());
        let Some(&is_marked) = declared.and_then(|modules| modules.get(module.name)) else {
            continue;
        };
        if !is_marked && !is_test_only(parent, declarations, depth - 1) {
            return false;
        }
        is_declared = true;
    }
    is_declared
}

/// The head's text of those `paths` that exist. Of a patch, only its own files are known.
fn read_texts<'p>(view: ChangeView, paths: &'p BTreeSet<String>) -> Vec<(&'p str, Text)> {
    let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
    let texts = match view.repository {
        Some(repository) => repository.texts(&paths).unwrap_or_default(),
        None => paths.iter().map(|path| changed_text(view, path)).collect(),
    };
    paths
        .into_iter()
        .zip(texts)
        .filter_map(|(path, text)| Some((path, text?)))
        .collect()
}

fn changed_text(view: ChangeView, path: &str) -> Option<Text> {
    let index = view
        .files
        .binary_search_by(|file| file.path.as_str().cmp(path))
        .ok()?;
    view.files[index].text(Side::Head).cloned()
}

fn declared_modules(path: &str, text: &Text) -> DeclaredModules {
    let mut declared = DeclaredModules::new();
    let Some(tree) = SyntaxTree::parse(Language::Rust, path, text) else {
        return declared;
    };
    let outline = Outline::of_tree(&tree, text);
    tree.walk(
        |_| true,
        |node_path| {
            if let Some(name) = declared_module(node_path) {
                let is_marked = outline.is_test(node_path.node.lines().first);
                *declared.entry(name.to_owned()).or_insert(true) &= is_marked;
            }
        },
    );
    declared
}

/// The name in a `mod NAME;` at the top level of a file.
fn declared_module<'t>(node_path: NodePath<'_, 't>) -> Option<&'t str> {
    let node = node_path.node;
    let is_at_top = node_path.parent()?.is(Role::File);
    if !is_at_top || !node.is(Role::Module) || node.get(Slot::Body).is_some() {
        return None;
    }
    Some(node.get(Slot::Name)?.text())
}

#[cfg(test)]
mod tests {
    use crate::checks::engine::CheckSettings;
    use crate::checks::fixtures::{lines_found, outcome_between, outcome_of};

    const UNWRAP: &str = "fn a() {\n    fs::read(path).unwrap();\n}\n";
    const FOR_TESTS: &str = "#[cfg(test)]\npub(crate) mod sample;\n";

    fn is_reported(path: &str, unchanged: &[(&str, &str)]) -> bool {
        let outcome = outcome_between(unchanged, &[unchanged, &[(path, UNWRAP)]].concat());
        outcome
            .findings
            .iter()
            .any(|finding| finding.location.path == path)
    }

    #[test]
    fn a_file_behind_cfg_test_is_test_code() {
        assert!(!is_reported("src/sample.rs", &[("src/lib.rs", FOR_TESTS)]));
        assert!(!is_reported(
            "src/a/sample/mod.rs",
            &[("src/a.rs", FOR_TESTS)]
        ));
        let parents = [
            ("src/main.rs", FOR_TESTS),
            ("src/sample/mod.rs", "mod inner;\n"),
        ];
        assert!(!is_reported("src/sample/inner.rs", &parents));
        let patch = [("src/lib.rs", "", FOR_TESTS), ("src/sample.rs", "", UNWRAP)];
        assert!(
            outcome_of(&patch, &CheckSettings::default())
                .findings
                .is_empty()
        );
        assert!(
            lines_found("src/a.rs", "", &format!("#![cfg(test)]\nuse b;\n{UNWRAP}")).is_empty()
        );
    }

    #[test]
    fn a_file_that_the_product_may_compile_is_not() {
        for parents in [
            &[][..],
            &[("src/lib.rs", "#[cfg(test)]\nmod other;\nmod sample;\n")],
            &[("src/lib.rs", FOR_TESTS), ("src/main.rs", "mod sample;\n")],
            &[("src/lib.rs", "#[cfg(any(test, unix))]\nmod sample;\n")],
            &[("src/lib.rs", "// #[cfg(test)]\nmod sample;\n")],
            &[(
                "src/lib.rs",
                "#[cfg(test)]\nmod sample;\n#[cfg(not(test))]\nmod sample;\n",
            )],
        ] {
            assert!(is_reported("src/sample.rs", parents), "{parents:?}");
        }
    }
}
