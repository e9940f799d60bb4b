//! The source keeps to the layers that `docs/architecture.md` lists.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const IMPURE: [&str; 6] = [
    "std::fs",
    "std::process",
    "std::net",
    "std::env",
    "Instant",
    "SystemTime",
];

/// Each module's row in the table, from the top, and whether the row is pure.
fn rows() -> BTreeMap<String, (usize, bool)> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let table = page
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
    let row = |(depth, (modules, job)): (usize, (&str, &str))| {
        modules
            .split("`, `")
            .map(|module| (module.to_owned(), (depth, job.starts_with("Pure"))))
            .collect::<Vec<_>>()
    };
    table.enumerate().flat_map(row).collect()
}

/// A module's source, without its tests.
fn source(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .map(|entry| source(&entry.unwrap().path()))
            .collect();
    }
    let is_product = path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs");
    let text = if is_product {
        fs::read_to_string(path).unwrap()
    } else {
        String::new()
    };
    text.split("#[cfg(test)]\nmod tests {")
        .next()
        .unwrap()
        .to_owned()
}

#[test]
fn imports_point_down_and_the_core_does_no_io() {
    let rows = rows();
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for entry in fs::read_dir(Path::new(ROOT).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap().to_owned();
        if ["lib", "main", "fuzz"].contains(&module.as_str()) {
            continue;
        }
        let (depth, is_pure) = *rows
            .get(&module)
            .unwrap_or_else(|| panic!("`{module}` is in no layer"));
        let source = source(&path);
        let named = source
            .split("crate::")
            .skip(1)
            .filter_map(|rest| rest.split(|c: char| !c.is_alphabetic()).next());
        let used: BTreeSet<String> = named
            .filter(|name| *name != module && rows.contains_key(*name))
            .map(Into::into)
            .collect();
        for name in &used {
            assert!(
                rows[name].0 >= depth,
                "`{module}` imports `{name}`, which is above it"
            );
        }
        for line in source
            .lines()
            .filter(|line| is_pure && line.starts_with("use "))
        {
            assert!(
                !IMPURE.iter().any(|name| line.contains(name)),
                "`{module}` is not pure: {line}"
            );
        }
        imports.insert(module, used);
    }
    while let Some(leaf) = imports
        .iter()
        .find(|(_, used)| !used.iter().any(|name| imports.contains_key(name)))
    {
        imports.remove(&leaf.0.clone());
    }
    assert!(
        imports.is_empty(),
        "these import each other in a circle: {:?}",
        imports.keys()
    );
}
