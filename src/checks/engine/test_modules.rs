//! Finds the Rust files that only tests compile, which nothing but their parent module shows.

use std::collections::{BTreeMap, BTreeSet};

use super::cross_file::ChangeView;
use crate::code::change::Side;
use crate::code::syntax::{Language, Outline, Role, Slot, SyntaxTree};
use crate::code::text::{Text, folder_of};

/// How many modules up a `#[cfg(test)]` is looked for.
const MAX_DEPTH: usize = 8;

/// Those of `suspects`, by index, that are behind a `#[cfg(test)] mod NAME;`. A parent that cannot
/// be read excuses nothing.
pub(super) fn among(scene: ChangeView, suspects: impl Iterator<Item = usize>) -> BTreeSet<usize> {
    let path_of = |index: usize| scene.files[index].path.as_str();
    let mut suspects: BTreeSet<usize> = suspects
        .filter(|&it| path_of(it).ends_with(".rs"))
        .collect();
    let mut above = BTreeSet::new();
    let mut level: BTreeSet<String> = suspects.iter().map(|&it| path_of(it).to_owned()).collect();
    for _ in 0..MAX_DEPTH {
        level = level
            .iter()
            .filter_map(|path| Module::at(path))
            .flat_map(|it| it.parents)
            .collect();
        above.extend(level.iter().cloned());
    }
    let texts = texts_of(scene, &above);
    let parents = texts
        .iter()
        .map(|(&path, text)| (path, declarations(path, text)))
        .collect();
    suspects.retain(|&index| is_test_only(path_of(index), &parents, MAX_DEPTH));
    suspects
}

/// For each module that a file declares, whether it does so only for tests.
type Declarations = BTreeMap<String, bool>;

struct Module<'a> {
    name: &'a str,
    /// The files that could declare it.
    parents: [String; 4],
}

impl<'a> Module<'a> {
    /// `None` for a crate's root.
    fn at(path: &'a str) -> Option<Self> {
        let stem = path.strip_suffix("/mod.rs").or(path.strip_suffix(".rs"))?;
        let name = stem
            .rsplit('/')
            .next()
            .filter(|name| !["lib", "main"].contains(name))?;
        let parent = |ending| {
            format!("{}{ending}", folder_of(stem))
                .trim_start_matches('/')
                .into()
        };
        Some(Self {
            name,
            parents: [".rs", "/mod.rs", "/lib.rs", "/main.rs"].map(parent),
        })
    }
}

/// Some file must declare it, and none for the product.
fn is_test_only(path: &str, parents: &BTreeMap<&str, Declarations>, depth: usize) -> bool {
    let Some(module) = Module::at(path).filter(|_| depth > 0) else {
        return false;
    };
    let is_for_tests = |parent: &String| {
        let is_marked = *parents.get(parent.as_str())?.get(module.name)?;
        Some(is_marked || is_test_only(parent, parents, depth - 1))
    };
    module
        .parents
        .iter()
        .filter_map(is_for_tests)
        .min()
        .unwrap_or(false)
}

/// From the change where it has the file, as a patch has no repository.
fn texts_of<'p>(scene: ChangeView, paths: &'p BTreeSet<String>) -> BTreeMap<&'p str, Text> {
    let paths = Vec::from_iter(paths.iter().map(String::as_str));
    let in_change = |path: &&str| {
        let index = scene
            .files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .ok()?;
        scene.files[index].text(Side::Head).cloned()
    };
    let texts = match scene.repository {
        Some(repository) => repository.texts(&paths).unwrap_or_default(),
        None => paths.iter().map(in_change).collect(),
    };
    paths
        .into_iter()
        .zip(texts)
        .filter_map(|(path, text)| Some((path, text?)))
        .collect()
}

fn declarations(path: &str, text: &Text) -> Declarations {
    let mut declared = Declarations::new();
    let Some(tree) = SyntaxTree::parse(Language::Rust, path, text) else {
        return declared;
    };
    let outline = Outline::of_tree(&tree, text);
    tree.walk(
        |_| true,
        |place| {
            let is_at_top = place.parent().is_some_and(|parent| parent.is(Role::File));
            let node = place.node;
            if is_at_top
                && node.is(Role::Module)
                && node.get(Slot::Body).is_none()
                && let Some(name) = node.get(Slot::Name)
            {
                let is_marked = outline.is_test(node.lines().first);
                *declared.entry(name.text().to_owned()).or_insert(true) &= is_marked;
            }
        },
    );
    declared
}

#[cfg(test)]
mod tests {

    use crate::checks::engine::run::CheckSettings;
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
