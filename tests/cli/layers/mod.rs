//! The source keeps to the layers that `docs/architecture.md` lists.

mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use self::source::{Source, Target};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// What a pure module may not name. Clippy's `disallowed-methods` covers the methods of `Path`.
const IMPURE: [&str; 10] = [
    "std::env",
    "std::fs",
    "std::net",
    "std::process",
    "std::time::Instant",
    "std::time::SystemTime",
    "jiff::Timestamp::now",
    "jiff::Zoned::now",
    "tempfile",
    "ureq",
];

/// A top-level module's row in the table of layers.
struct Layer {
    /// From the top.
    depth: usize,
    is_pure: bool,
}

type Graph = BTreeMap<String, BTreeSet<String>>;

/// Reads rows such as ``| `a`, `b` | Pure: … |``.
fn layers(page: &str) -> BTreeMap<String, Layer> {
    let table = page
        .split("## Layers")
        .nth(1)
        .unwrap()
        .split("\n## ")
        .next()
        .unwrap();
    let rows = table
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
    let mut layers = BTreeMap::new();
    for (depth, (modules, job)) in rows.enumerate() {
        for module in modules.split("`, `") {
            layers.insert(
                module.to_owned(),
                Layer {
                    depth,
                    is_pure: job.starts_with("Pure"),
                },
            );
        }
    }
    layers
}

/// A line for each way in which the source breaks the rules.
fn violations(source: &Source, layers: &BTreeMap<String, Layer>) -> BTreeSet<String> {
    let mut violations = BTreeSet::new();
    let mut files = Graph::new();
    let mut folders = Graph::new();
    for module in source.0.keys().filter(|module| !module.is_empty()) {
        let name = module.join("::");
        let Some(layer) = layers.get(&module[0]) else {
            violations.insert(format!("{} is in no layer", module[0]));
            continue;
        };
        for target in source.targets(module) {
            match target {
                Target::Foreign(path) if layer.is_pure && is_impure(&path) => {
                    violations.insert(format!("{name} is pure, but names {path}"));
                }
                Target::Own(other) if other != *module && !other.is_empty() => {
                    if layers
                        .get(&other[0])
                        .is_some_and(|other| other.depth < layer.depth)
                    {
                        violations.insert(format!(
                            "{name} imports {}, which is above it",
                            other.join("::")
                        ));
                    }
                    files
                        .entry(name.clone())
                        .or_default()
                        .insert(other.join("::"));
                    if other[0] != module[0] {
                        folders
                            .entry(module[0].clone())
                            .or_default()
                            .insert(other[0].clone());
                    }
                }
                _ => {}
            }
        }
    }
    violations.extend([files, folders].iter().filter_map(circle));
    violations.extend(shared_type_names(source));
    violations
}

fn is_impure(path: &str) -> bool {
    IMPURE
        .iter()
        .any(|impure| path == *impure || path.starts_with(&format!("{impure}::")))
}

/// One circle of the graph, if it has any.
fn circle(graph: &Graph) -> Option<String> {
    // Take away whatever imports nothing that is left. From what remains, every way leads to a circle.
    let mut left: BTreeSet<&String> = graph.keys().collect();
    loop {
        let before = left.clone();
        left.retain(|node| graph[*node].iter().any(|next| before.contains(next)));
        if left == before {
            break;
        }
    }
    let mut walk = vec![left.first()?.as_str()];
    loop {
        let next = graph[walk[walk.len() - 1]]
            .iter()
            .find(|next| left.contains(next))?;
        if let Some(start) = walk.iter().position(|node| node == next) {
            return Some(format!(
                "these import each other in a circle: {}",
                walk[start..].join(", ")
            ));
        }
        walk.push(next);
    }
}

fn shared_type_names(source: &Source) -> Vec<String> {
    let mut homes: BTreeMap<&String, Vec<String>> = BTreeMap::new();
    for (path, module) in &source.0 {
        // One file may define a type once for each operating system.
        for name in BTreeSet::from_iter(&module.types) {
            homes.entry(name).or_default().push(path.join("::"));
        }
    }
    homes.retain(|_, modules| modules.len() > 1);
    homes
        .iter()
        .map(|(name, modules)| format!("a type {name} is in {}", modules.join(" and ")))
        .collect()
}

fn read_module(path: &[String]) -> String {
    let base = Path::new(ROOT).join("src").join(path.join("/"));
    let candidates = [
        base.with_extension("rs"),
        base.join("mod.rs"),
        base.join("lib.rs"),
    ];
    candidates
        .iter()
        .find_map(|file| fs::read_to_string(file).ok())
        .unwrap()
}

#[test]
fn imports_point_down_with_no_circle_and_the_core_does_no_io() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let violations = violations(&Source::new(&read_module), &layers(&page));
    assert!(
        violations.is_empty(),
        "{}",
        Vec::from_iter(violations).join("\n")
    );
}

#[test]
fn the_test_of_the_layers_sees_every_kind_of_path() {
    let layers = layers("## Layers\n| `top` | Does I/O |\n| `low` | Pure |");
    let with = |a: &str, b: &str| {
        let read = |path: &[String]| match path.join("::").as_str() {
            "" => "mod top; mod low;".to_owned(),
            "top" => "pub fn run() { std::fs::read(\"a\"); } pub struct Job;".to_owned(),
            "low" => "mod a; mod b; pub use self::a::one; pub use self::b::two;".to_owned(),
            "low::a" => format!("pub fn one() {{}} {a}"),
            _ => format!("pub fn two() {{}} {b}"),
        };
        Vec::from_iter(violations(&Source::new(&read), &layers)).join("; ")
    };
    let reads_disk = "low::a is pure, but names std::fs::read";
    let imports_top = "low::a imports top, which is above it";
    for (a, b, expected) in [
        (
            "use super::b::two;",
            "#[cfg(test)] mod tests { use crate::top::run; }",
            "",
        ),
        ("fn f() { std::fs::read(\"a\"); }", "", reads_disk),
        (
            "use std::{fs as disk};",
            "",
            "low::a is pure, but names std::fs",
        ),
        (
            "use std::time; fn f() { time::Instant::now(); }",
            "",
            "low::a is pure, but names std::time::Instant::now",
        ),
        (
            "fn f() { format!(\"{}\", std::fs::read(\"a\")); }",
            "",
            reads_disk,
        ),
        ("fn f(_: crate::top::Job) {}", "", imports_top),
        ("fn f() { super::super::top::run(); }", "", imports_top),
        (
            "use crate::low::two;",
            "fn f() { super::one(); }",
            "these import each other in a circle: low::a, low::b",
        ),
        ("struct Job;", "", "a type Job is in low::a and top"),
    ] {
        assert_eq!(with(a, b), expected, "{a}");
    }
}
