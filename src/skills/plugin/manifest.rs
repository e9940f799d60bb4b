//! Checks a plugin's manifest for Claude Code, `.claude-plugin/plugin.json`. The other manifests
//! share its checks of names, versions and paths.

use super::validator::{ConfigValidator, ExpectedType};
use crate::code::data::Data;
use crate::code::text::{Pattern, WordList};
use crate::skills::context::PackageContext;
use crate::skills::finding::Grade;
use crate::skills::package::{CLAUDE_MARKETPLACE, CODEX_MARKETPLACE};
use crate::skills::text::{code_list, is_kebab_case, to_kebab_case};

/// The keys of the manifest, by the type that their values must have.
pub(super) const KEY_TYPES: &[(WordList, ExpectedType)] = &[
    (
        WordList("$schema displayName version description homepage repository license"),
        ExpectedType::Text,
    ),
    (WordList("author userConfig"), ExpectedType::Object),
    (
        WordList("keywords channels dependencies"),
        ExpectedType::List,
    ),
    (WordList("defaultEnabled"), ExpectedType::Boolean),
    (
        WordList("skills agents workflows outputStyles"),
        ExpectedType::Paths,
    ),
    (
        WordList("commands hooks mcpServers lspServers"),
        ExpectedType::Declaration,
    ),
];
/// The known keys that are not in [`KEY_TYPES`].
const OTHER_KEYS: WordList = WordList("name metadata experimental");
/// The keys that declare the parts of a plugin.
pub(super) const COMPONENT_KEYS: WordList =
    WordList("skills commands agents workflows hooks mcpServers outputStyles lspServers");
const EXPERIMENTAL_COMPONENT_KEYS: WordList = WordList("themes monitors");
static SEMVER: Pattern = Pattern::new(
    r"(?-u)^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$",
);

/// Checks the whole manifest.
pub(super) fn check(validator: &mut ConfigValidator, data: &Data) {
    check_identity(validator, data);
    validator.check_types(data, KEY_TYPES);
    check_paths(validator, data, COMPONENT_KEYS);
    if let Some(experimental) = data.get("experimental") {
        check_paths(validator, experimental, EXPERIMENTAL_COMPONENT_KEYS);
    }
    check_unknown_keys(validator, data);
}

fn check_unknown_keys(validator: &mut ConfigValidator, data: &Data) {
    let is_known =
        |key: &str| OTHER_KEYS.has(key) || KEY_TYPES.iter().any(|(keys, _)| keys.has(key));
    let unknown: Vec<_> = data
        .entries()
        .iter()
        .filter(|(key, _)| !is_known(key))
        .collect();
    if let Some((_, first)) = unknown.first() {
        let names = code_list(unknown.iter().map(|(key, _)| key));
        let issue = format!("Claude Code ignores {names}, with a warning");
        let fix = "Correct the spelling, or move your own keys under `metadata`";
        validator.report(("unknown key", Grade::Minor), first.line, &issue, fix);
    }
}

/// Checks the name, version and description, which both clients' manifests have.
pub(super) fn check_identity(validator: &mut ConfigValidator, data: &Data) {
    if let Some(name) = validator.require_text(data, "name", "The manifest") {
        let value = data.get("name").unwrap_or(data);
        check_name(validator, value, name);
        let folder = &validator.context.package.folder;
        if is_kebab_case(name) && name != folder && is_folder_named_by_author(validator.context) {
            let rule = ("name differs from folder", Grade::Minor);
            let issue = format!("The name `{name}` differs from its folder, `{folder}`");
            let fix = "Give the plugin and its folder the same name";
            validator.report(rule, value.line, &issue, fix);
        }
    }

    if data.get("version").is_none() {
        let issue = "There is no `version`, so users cannot tell one release from the next";
        let fix = "Add `\"version\": \"1.0.0\"`";
        validator.report(("version", Grade::Polish), data.line, issue, fix);
    }
    check_version(validator, data);

    let is_blank = |value: &Data| value.text().is_some_and(|text| text.trim().is_empty());
    if data.get("description").is_none_or(is_blank) {
        let issue = "The manifest has no `description`";
        let fix = "Say in a sentence what it adds";
        validator.report(("no description", Grade::Minor), data.line, issue, fix);
    }
}

/// A repository's folder is named by whoever clones it, and an installed copy by its version.
fn is_folder_named_by_author(context: PackageContext) -> bool {
    let root_markers = [".git", CLAUDE_MARKETPLACE, CODEX_MARKETPLACE];
    let is_repository = root_markers.iter().any(|path| context.has_path(path));
    !is_repository && !SEMVER.is_match(&context.package.folder)
}

/// Reports the name of a plugin or a marketplace if it is not in kebab-case.
pub(super) fn check_name(validator: &mut ConfigValidator, value: &Data, name: &str) {
    let fix = format!("Write it in kebab-case, as `{}`", to_kebab_case(name));
    if name.contains(char::is_whitespace) {
        validator.reject(value, &format!("The name `{name}` holds a space"), &fix);
    } else if !is_kebab_case(name) {
        let issue = format!("The name `{name}` is not kebab-case");
        validator.report(("name", Grade::Minor), value.line, &issue, &fix);
    }
}

/// Reports a `version` that is not a semantic version.
pub(super) fn check_version(validator: &mut ConfigValidator, data: &Data) {
    if let Some(value) = data.get("version")
        && let Some(version) = value.text()
        && !SEMVER.is_match(version)
    {
        let issue = format!("`{version}` is not a semantic version");
        let fix = "Write it as MAJOR.MINOR.PATCH";
        validator.report(("version", Grade::Minor), value.line, &issue, fix);
    }
}

/// Checks each path that the values of these keys give.
pub(super) fn check_paths(validator: &mut ConfigValidator, data: &Data, keys: WordList) {
    for key in keys.iter() {
        let Some(values) = data.get(key) else {
            continue;
        };
        for value in values.one_or_many() {
            // A bundle of servers may be named by its URL.
            if let Some(path) = value.text()
                && !path.starts_with("https://")
            {
                validator.check_path(key, value, path);
            }
        }
    }
}
