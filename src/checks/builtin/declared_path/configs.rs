//! The paths that JSON, TOML and YAML files declare.

use std::collections::{HashMap, HashSet};

use super::declaration::Need::{Input, Likely, Sure, Unknown};
use super::declaration::{Base, Declaration, Need};
use super::fields::Field;
use crate::code::syntax::SCRIPT_ENDINGS;
use crate::code::text::{WordList, file_name, folder_of, joined};

pub(super) type Reader = fn(&str, &[Field]) -> Vec<Declaration>;

pub(super) fn reader_of(path: &str) -> Option<Reader> {
    let is_yaml = path.ends_with(".yml") || path.ends_with(".yaml");
    Some(match file_name(path) {
        "package.json" => package,
        "composer.json" => composer,
        "Cargo.toml" => |path, fields| listed(path, fields, CARGO),
        "pyproject.toml" => |path, fields| listed(path, fields, PYPROJECT),
        _ if !is_yaml => return None,
        _ if folder_of(path) == ".github/workflows" => workflow,
        name if WordList("compose.* docker-compose*").has(name) => compose,
        name if WordList(".goreleaser* goreleaser*").has(name) => release,
        _ => return None,
    })
}

/// Where a format keeps paths, as patterns of keys parted by commas.
type Places = &'static [(Need, &'static str)];

const CARGO: Places = &[
    (
        Sure,
        "package build,lib path,bin * path,workspace members *,*dependencies * path,\
         workspace dependencies * path,target * *dependencies * path,patch * * path",
    ),
    (
        Likely,
        "package readme,package license-file,test * path,bench * path,example * path",
    ),
];
const PYPROJECT: Places = &[
    (
        Input,
        "project readme,project readme file,project license file,tool poetry readme",
    ),
    (
        Likely,
        "project license-files *,tool hatch version path,tool maturin manifest-path",
    ),
];
const COMPOSER: Places = &[
    (Sure, "autoload* files *,autoload* classmap *"),
    (Likely, "bin **"),
    (Unknown, "autoload* psr-4 **"),
];
const PACKAGE: Places = &[(
    Likely,
    "main,module,types,typings,browser,bin **,exports **,files *,workspaces *",
)];
const COMPOSE: Places = &[
    (
        Input,
        "services * build,services * build context,services * extends file",
    ),
    (
        Likely,
        "services * env_file,services * env_file *,configs * file,include *",
    ),
];
const RELEASE: Places = &[
    (
        Input,
        "nfpms * contents * src,nfpms * scripts *,dockers * dockerfile,dockers * extra_files *",
    ),
    (
        Likely,
        "archives * files *,archives * files * src,builds * main",
    ),
];

fn need_of(field: &Field, places: Places) -> Option<Need> {
    places
        .iter()
        .find(|(_, at)| at.split(',').any(|it| field.is_at(it)))
        .map(|place| place.0)
}

fn listed(path: &str, fields: &[Field], places: Places) -> Vec<Declaration> {
    let declared = |field: &Field| {
        Declaration::within(
            folder_of(path),
            field.line,
            &field.value,
            need_of(field, places)?,
        )
    };
    fields.iter().filter_map(declared).collect()
}

fn package(path: &str, fields: &[Field]) -> Vec<Declaration> {
    let folder = folder_of(path);
    let builders = [
        "scripts *build*",
        "scripts pre*",
        "scripts compile*",
        "scripts bundle*",
    ];
    let is_built = fields
        .iter()
        .any(|field| builders.iter().any(|it| field.is_at(it)));
    let endings = [SCRIPT_ENDINGS, &["/"]].concat();
    let entry = |field: &Field| {
        let need = need_of(field, PACKAGE)?;
        let found = Declaration::new(field.line, &field.value, &[folder], &endings, need)?;
        // `npm init` writes this entry point whether or not there is one.
        let is_default = field.is_at("main") && field.value == "index.js";
        let parent = folder_of(found.tail());
        Some(match is_built {
            _ if is_default => Declaration {
                need: Unknown,
                ..found
            },
            true if parent.is_empty() => Declaration {
                need: Unknown,
                ..found
            },
            true => Declaration {
                provided: Some(joined(folder, parent)? + "/"),
                ..found
            },
            false => found,
        })
    };
    fields
        .iter()
        .filter_map(entry)
        .chain(package_scripts(folder, fields))
        .collect()
}

fn composer(path: &str, fields: &[Field]) -> Vec<Declaration> {
    [
        listed(path, fields, COMPOSER),
        package_scripts(folder_of(path), fields),
    ]
    .concat()
}

fn package_scripts(folder: &str, fields: &[Field]) -> Vec<Declaration> {
    let commands = fields.iter().filter(|field| field.is_at("scripts **"));
    let made = made_names(commands.clone());
    commands
        .flat_map(|field| scripts(folder, field, &made))
        .collect()
}

fn compose(path: &str, fields: &[Field]) -> Vec<Declaration> {
    let (folder, values) = (folder_of(path), by_keys(fields));
    let other = |field: &Field| {
        if field.is_at("services * build dockerfile") {
            let context = values
                .get(format!("{} context", field.table()).as_str())
                .unwrap_or(&".");
            let context = Declaration::within(folder, field.line, context, Input)?;
            Declaration::within(context.candidates.first()?, field.line, &field.value, Input)
        } else if field.is_at("services * volumes *") && field.value.starts_with("./") {
            Declaration::within(folder, field.line, field.value.split(':').next()?, Unknown)
        } else {
            None
        }
    };
    let all = listed(path, fields, COMPOSE)
        .into_iter()
        .chain(fields.iter().filter_map(other));
    // Paths start from the first file named on the command line, which may be another.
    let base = if folder.is_empty() {
        Base::Known
    } else {
        Base::Guessed
    };
    all.map(|it| it.with_base(base)).collect()
}

/// The tool runs from the root, or from the folder of its configuration.
fn release(path: &str, fields: &[Field]) -> Vec<Declaration> {
    let has_folders = fields.iter().any(|field| field.is_at("builds * dir"));
    let base = if path.contains('/') || has_folders {
        Base::Guessed
    } else {
        Base::Known
    };
    listed(path, fields, RELEASE)
        .into_iter()
        .map(|it| it.with_base(base))
        .collect()
}

fn workflow(_: &str, fields: &[Field]) -> Vec<Declaration> {
    let values = by_keys(fields);
    let made = made_names(
        fields
            .iter()
            .filter(|field| field.is_at("jobs * steps * run")),
    );
    // Then the work space holds more than this repository, or holds it elsewhere.
    let is_foreign = fields.iter().any(|field| {
        let step = values.get(field.keys.replace(" with path", " uses").as_str());
        field.is_at("on workflow_call **")
            || field.is_at("jobs * steps * with repository")
            || (field.is_at("jobs * steps * with path")
                && step.is_some_and(|it| it.contains("checkout")))
            || WordList("*download-artifact*").has(&field.value)
            || field.value.contains("git clone")
    });
    let mut found = Vec::new();
    for field in fields {
        if field.keys.ends_with(" uses") && field.value.starts_with("./") {
            let need = if is_foreign && !field.is_at("jobs * uses") {
                Input
            } else {
                Sure
            };
            found.extend(Declaration::within("", field.line, &field.value, need));
        } else if field.keys.ends_with(" working-directory") {
            let is_made = field.value.split('/').any(|name| made.contains(name));
            let need = if is_made { Unknown } else { Input };
            found.extend(Declaration::within("", field.line, &field.value, need));
        } else if field.is_at("jobs * steps * run") {
            let job = field.keys.rsplit_once(" steps ").map_or("", |(job, _)| job);
            let tables = [
                field.table(),
                &format!("{job} defaults run"),
                " defaults run",
            ];
            let folder = |table| values.get(format!("{table} working-directory").as_str());
            let folder = tables.into_iter().find_map(folder).unwrap_or(&".");
            if Declaration::within("", field.line, folder, Input).is_some() {
                found.extend(scripts(folder, field, &made));
            }
        }
    }
    for declaration in found.iter_mut().filter(|it| is_foreign && it.need != Sure) {
        let first = declaration
            .candidates
            .first()
            .and_then(|it| it.split('/').next());
        declaration.provided = first.map(|folder| format!("{folder}/"));
    }
    found
}

fn by_keys(fields: &[Field]) -> HashMap<&str, &str> {
    fields
        .iter()
        .map(|field| (field.keys.as_str(), field.value.as_str()))
        .collect()
}

/// The scripts that a shell command starts, until it changes folder or starts to test for files.
fn scripts(folder: &str, command: &Field, made: &HashSet<&str>) -> Vec<Declaration> {
    const RUNNERS: WordList = WordList(
        "bash sh zsh source . node nodemon tsx ts-node bun python python3 ruby php @php perl pwsh",
    );
    const SCRIPTS: WordList =
        WordList("*.sh *.bash *.js *.mjs *.cjs *.ts *.mts *.py *.rb *.php *.pl *.ps1");
    const LOSES_TRACK: WordList =
        WordList("cd pushd Set-Location Push-Location (cd if [ [[ <<* docker ssh");
    let mut found = Vec::new();
    let lines = (command.line..).zip(command.value.lines());
    for (line, code) in lines.filter(|(_, code)| !code.trim_start().starts_with('#')) {
        for part in code.split(['&', ';', '|']) {
            if part.split_whitespace().any(|word| LOSES_TRACK.has(word))
                || part.trim_start().starts_with("test ")
            {
                return found;
            }
            let is_prefix =
                |word: &&str| word.contains('=') || WordList("sudo cross-env npx").has(word);
            let mut words = part.split_whitespace().skip_while(is_prefix);
            let script = match words.next() {
                Some(runner) if RUNNERS.has(runner) => words.next(),
                first => first.filter(|word| word.contains('/')),
            };
            let Some(script) = script.map(|it| it.trim_matches(['"', '\''])) else {
                continue;
            };
            let is_made = script.split('/').any(|name| made.contains(name));
            let need = if SCRIPTS.has(script) && !is_made {
                Input
            } else {
                Unknown
            };
            let endings = ["", "/", ".js", ".ts", ".mts"];
            found.extend(Declaration::new(line, script, &[folder], &endings, need));
        }
    }
    found
}

/// The names of the files and folders that commands may create.
fn made_names<'a>(commands: impl Iterator<Item = &'a Field>) -> HashSet<&'a str> {
    const MAKERS: WordList =
        WordList("curl wget mkdir cp mv ln tar unzip tee clone new init create* -o --out* >*");
    let parts = commands.flat_map(|field| field.value.split(['\n', '&', ';']));
    let making = parts.filter(|part| part.split_whitespace().any(|word| MAKERS.has(word)));
    // What runs with its output redirected is not itself made.
    let made = making.map(|part| part.split_once('>').map_or(part, |(_, target)| target));
    let names = made.flat_map(|part| part.split([' ', '/', '=', '>', '"', '\'']));
    names
        .filter(|name| !["", ".", ".."].contains(name))
        .collect()
}
