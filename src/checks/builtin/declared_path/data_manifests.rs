//! Reads the paths that manifests in JSON, TOML and YAML declare.

use std::collections::HashMap;

use super::commands::{MadeNames, scripts_run_by};
use super::declaration::IfMissing::{Fails, FailsUnlessMade, MayFail, Unknown};
use super::declaration::{Declaration, IfMissing, StartFolder};
use super::fields::Field;
use super::workflows;
use crate::code::syntax::SCRIPT_ENDINGS;
use crate::code::text::{WordList, file_name, folder_of, path_from_root};

/// Lists the declarations of a manifest, given its path and its fields.
pub(super) type DataManifestReader = fn(&str, &[Field]) -> Vec<Declaration>;

/// The reader for the file at `path`, if it is such a manifest.
pub(super) fn reader_of(path: &str) -> Option<DataManifestReader> {
    const COMPOSE_FILES: WordList = WordList("compose.* docker-compose*");
    const GORELEASER_FILES: WordList = WordList(".goreleaser* goreleaser*");
    let is_yaml = path.ends_with(".yml") || path.ends_with(".yaml");
    Some(match file_name(path) {
        "package.json" => npm_package,
        "composer.json" => composer,
        "Cargo.toml" => |path, fields| paths_at(CARGO, path, fields),
        "pyproject.toml" => |path, fields| paths_at(PYPROJECT, path, fields),
        _ if !is_yaml => return None,
        _ if folder_of(path) == ".github/workflows" => |_, fields| workflows::declarations(fields),
        name if COMPOSE_FILES.has(name) => compose,
        name if GORELEASER_FILES.has(name) => goreleaser,
        _ => return None,
    })
}

/// The keys under which a format keeps paths, as patterns for [`Field::is_at`], with what happens
/// if such a path is missing.
type PathKeys = &'static [(IfMissing, &'static [&'static str])];

const CARGO: PathKeys = &[
    (
        Fails,
        &[
            "package build",
            "lib path",
            "bin * path",
            "workspace members *",
            "*dependencies * path",
            "workspace dependencies * path",
            "target * *dependencies * path",
            "patch * * path",
        ],
    ),
    (
        MayFail,
        &[
            "package readme",
            "package license-file",
            "test * path",
            "bench * path",
            "example * path",
        ],
    ),
];
const PYPROJECT: PathKeys = &[
    (
        FailsUnlessMade,
        &[
            "project readme",
            "project readme file",
            "project license file",
            "tool poetry readme",
        ],
    ),
    (
        MayFail,
        &[
            "project license-files *",
            "tool hatch version path",
            "tool maturin manifest-path",
        ],
    ),
];
const COMPOSER: PathKeys = &[
    (Fails, &["autoload* files *", "autoload* classmap *"]),
    (MayFail, &["bin **"]),
    (Unknown, &["autoload* psr-4 **"]),
];
const NPM_PACKAGE: PathKeys = &[(
    MayFail,
    &[
        "main",
        "module",
        "types",
        "typings",
        "browser",
        "bin **",
        "exports **",
        "files *",
        "workspaces *",
    ],
)];
const COMPOSE: PathKeys = &[
    (
        FailsUnlessMade,
        &[
            "services * build",
            "services * build context",
            "services * extends file",
        ],
    ),
    (
        MayFail,
        &[
            "services * env_file",
            "services * env_file *",
            "configs * file",
            "include *",
        ],
    ),
];
const GORELEASER: PathKeys = &[
    (
        FailsUnlessMade,
        &[
            "nfpms * contents * src",
            "nfpms * scripts *",
            "dockers * dockerfile",
            "dockers * extra_files *",
        ],
    ),
    (
        MayFail,
        &[
            "archives * files *",
            "archives * files * src",
            "builds * main",
        ],
    ),
];

/// What happens if the path in `field` is missing, or `None` if the field holds no path.
fn if_missing(field: &Field, keys: PathKeys) -> Option<IfMissing> {
    keys.iter()
        .find(|(_, patterns)| patterns.iter().any(|pattern| field.is_at(pattern)))
        .map(|&(if_missing, _)| if_missing)
}

/// The paths under `keys`, which start from the folder of the manifest at `path`.
fn paths_at(keys: PathKeys, path: &str, fields: &[Field]) -> Vec<Declaration> {
    let folder = folder_of(path);
    fields
        .iter()
        .filter_map(|field| {
            Declaration::within(folder, field.line, &field.value, if_missing(field, keys)?)
        })
        .collect()
}

fn npm_package(path: &str, fields: &[Field]) -> Vec<Declaration> {
    const BUILD_SCRIPTS: [&str; 4] = [
        "scripts *build*",
        "scripts pre*",
        "scripts compile*",
        "scripts bundle*",
    ];
    let folder = folder_of(path);
    let has_build = fields
        .iter()
        .any(|field| BUILD_SCRIPTS.iter().any(|pattern| field.is_at(pattern)));
    let endings = [SCRIPT_ENDINGS, &["/"]].concat();
    let mut found: Vec<Declaration> = fields
        .iter()
        .filter_map(|field| npm_path(field, folder, &endings, has_build))
        .collect();
    found.extend(package_scripts(folder, fields));
    found
}

/// The entry point or the published file that a field of a `package.json` names.
fn npm_path(field: &Field, folder: &str, endings: &[&str], has_build: bool) -> Option<Declaration> {
    let if_missing = if_missing(field, NPM_PACKAGE)?;
    let mut found = Declaration::new(field.line, &field.value, &[folder], endings, if_missing)?;
    if field.is_at("main") && field.value == "index.js" {
        // `npm init` writes this entry point whether or not there is one.
        found.if_missing = Unknown;
    } else if has_build {
        // The build may make the file, unless it lies in a subfolder that git tracks.
        match folder_of(found.tail()) {
            "" => found.if_missing = Unknown,
            subfolder => found.only_with = Some(path_from_root(folder, subfolder)? + "/"),
        }
    }
    Some(found)
}

fn composer(path: &str, fields: &[Field]) -> Vec<Declaration> {
    let mut found = paths_at(COMPOSER, path, fields);
    found.extend(package_scripts(folder_of(path), fields));
    found
}

/// The files that the commands under a package's `scripts` run.
fn package_scripts(folder: &str, fields: &[Field]) -> Vec<Declaration> {
    let commands = fields.iter().filter(|field| field.is_at("scripts **"));
    let made = MadeNames::new(commands.clone());
    commands
        .flat_map(|command| scripts_run_by(command, folder, &made))
        .collect()
}

fn compose(path: &str, fields: &[Field]) -> Vec<Declaration> {
    let folder = folder_of(path);
    let contexts: HashMap<&str, &str> = fields
        .iter()
        .filter_map(|field| Some((field.keys.strip_suffix(" context")?, field.value.as_str())))
        .collect();
    // Paths start from the first file named on the command line, which may be another.
    let start = if folder.is_empty() {
        StartFolder::Known
    } else {
        StartFolder::Guessed
    };
    let others = fields
        .iter()
        .filter_map(|field| dockerfile_or_volume(field, folder, &contexts));
    paths_at(COMPOSE, path, fields)
        .into_iter()
        .chain(others)
        .map(|declaration| declaration.with_start(start))
        .collect()
}

/// The Dockerfile or the mounted path that a field of a Compose file names. `contexts` has each
/// build context by the keys of its table.
fn dockerfile_or_volume(
    field: &Field,
    folder: &str,
    contexts: &HashMap<&str, &str>,
) -> Option<Declaration> {
    if field.is_at("services * build dockerfile") {
        let context = contexts.get(field.table()).unwrap_or(&".");
        let context = Declaration::within(folder, field.line, context, FailsUnlessMade)?;
        Declaration::within(
            context.candidates.first()?,
            field.line,
            &field.value,
            FailsUnlessMade,
        )
    } else if field.is_at("services * volumes *") && field.value.starts_with("./") {
        Declaration::within(folder, field.line, field.value.split(':').next()?, Unknown)
    } else {
        None
    }
}

fn goreleaser(path: &str, fields: &[Field]) -> Vec<Declaration> {
    // The tool runs from the root, or from the folder of its configuration.
    let has_build_folders = fields.iter().any(|field| field.is_at("builds * dir"));
    let start = if path.contains('/') || has_build_folders {
        StartFolder::Guessed
    } else {
        StartFolder::Known
    };
    paths_at(GORELEASER, path, fields)
        .into_iter()
        .map(|declaration| declaration.with_start(start))
        .collect()
}
