//! `.claude-plugin/plugin.json`, and where Claude Code looks for a plugin's parts.

use super::{Faults, Type};
use crate::code::data::Data;
use crate::code::text::{Pattern, some_of};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::lint::loading::{in_kebab_case, is_kebab_case};
use crate::skills::package::{CLAUDE_MARKETPLACE, CODEX_MARKETPLACE};
use crate::skills::subject::{SkillClient, Subject};

pub(super) const TYPES: &[(&str, Type)] = &[
    (
        "$schema displayName version description homepage repository license",
        Type::Text,
    ),
    ("author userConfig", Type::Object),
    ("keywords channels dependencies", Type::List),
    ("defaultEnabled", Type::Flag),
    ("skills agents workflows outputStyles", Type::Paths),
    ("commands hooks mcpServers lspServers", Type::Declaration),
];
pub(super) const COMPONENTS: &str =
    "skills commands agents workflows hooks mcpServers outputStyles lspServers";
static SEMVER: Pattern = Pattern::new(
    r"(?-u)^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$",
);

pub(super) fn check(faults: &mut Faults, data: &Data) {
    identity(faults, data);
    faults.types(data, TYPES);
    paths(faults, data, COMPONENTS);
    if let Some(experimental) = data.get("experimental") {
        paths(faults, experimental, "themes monitors");
    }
    let known = TYPES
        .iter()
        .map(|it| it.0)
        .chain(["name metadata experimental"]);
    let known = Vec::from_iter(known.flat_map(|keys| keys.split(' ')));
    let unknown = Vec::from_iter(
        data.entries()
            .iter()
            .filter(|it| !known.contains(&&it.0[..])),
    );
    if let Some((_, first)) = unknown.first() {
        let names = some_of(&Vec::from_iter(
            unknown.iter().map(|(key, _)| format!("`{key}`")),
        ));
        let issue = format!("Claude Code ignores {names}, with a warning");
        let fix = "Correct the spelling, or move your own keys under `metadata`";
        faults.add(("unknown key", Grade::Minor), first.line, &issue, fix);
    }
}

/// The name, version and description, which both clients' manifests have.
pub(super) fn identity(faults: &mut Faults, data: &Data) {
    let Subject {
        package, exists, ..
    } = faults.subject;
    if let Some(name) = faults.required(data, "name", "The manifest") {
        let at = data.get("name").unwrap_or(data);
        // A repository's folder is named by whoever clones it, and an installed copy by its version.
        let is_root = [".git", CLAUDE_MARKETPLACE, CODEX_MARKETPLACE]
            .map(exists)
            .contains(&Some(true));
        let is_named = !is_root && !SEMVER.is_match(&package.folder);
        if is_well_named(faults, at, name) && name != package.folder && is_named {
            let issue = format!(
                "The name `{name}` differs from its folder, `{}`",
                package.folder
            );
            let fix = "Give the plugin and its folder the same name";
            faults.add(
                ("name differs from folder", Grade::Minor),
                at.line,
                &issue,
                fix,
            );
        }
    }
    if data.get("version").is_none() {
        let issue = "There is no `version`, so users cannot tell one release from the next";
        faults.add(
            ("version", Grade::Polish),
            data.line,
            issue,
            "Add `\"version\": \"1.0.0\"`",
        );
    }
    version(faults, data);
    if data
        .get("description")
        .is_none_or(|it| it.text().is_some_and(|it| it.trim().is_empty()))
    {
        let (issue, fix) = (
            "The manifest has no `description`",
            "Say in a sentence what it adds",
        );
        faults.add(("no description", Grade::Minor), data.line, issue, fix);
    }
}

pub(super) fn is_well_named(faults: &mut Faults, at: &Data, name: &str) -> bool {
    let fix = format!("Write it in kebab-case, as `{}`", in_kebab_case(name));
    if name.contains(char::is_whitespace) {
        faults.stop(at, &format!("The name `{name}` holds a space"), &fix);
    } else if !is_kebab_case(name) {
        let issue = format!("The name `{name}` is not kebab-case");
        faults.add(("name", Grade::Minor), at.line, &issue, &fix);
    }
    is_kebab_case(name)
}

pub(super) fn version(faults: &mut Faults, data: &Data) {
    let Some(value) = data.get("version") else {
        return;
    };
    if let Some(version) = value.text().filter(|it| !SEMVER.is_match(it)) {
        let issue = format!("`{version}` is not a semantic version");
        faults.add(
            ("version", Grade::Minor),
            value.line,
            &issue,
            "Write it as MAJOR.MINOR.PATCH",
        );
    }
}

pub(super) fn paths(faults: &mut Faults, data: &Data, keys: &str) {
    for key in keys.split(' ') {
        for value in data.get(key).into_iter().flat_map(Data::one_or_many) {
            // A bundle of servers may be named by its URL.
            if let Some(path) = value.text().filter(|it| !it.starts_with("https://")) {
                faults.path(key, value, path);
            }
        }
    }
}

/// What lies where Claude Code does not read it.
pub(super) fn layout(subject: Subject, findings: &mut Vec<SkillFinding>) {
    let files = subject.package.files().iter().map(|file| &file.path);
    let paths = Vec::from_iter(files.chain(subject.children));
    let manifest = subject
        .package
        .file(crate::skills::package::CLAUDE_PLUGIN)
        .and_then(|it| it.text());
    for part in ["skills", "commands", "agents", "hooks"] {
        let folder = format!(".claude-plugin/{part}");
        let is_declared = manifest.is_some_and(|it| it.as_str().contains(&folder));
        let inside = format!("{folder}/");
        if !is_declared && paths.iter().any(|path| path.starts_with(&inside)) {
            let issue = format!("`{part}/` lies in `.claude-plugin/`, where it is never loaded");
            let (rule, fix) = ((10, "misplaced folder"), "Move it to the plugin's root");
            findings.push(SkillFinding::new(
                rule,
                Grade::Major,
                (&folder, None),
                issue,
                fix,
            ));
        }
    }
    for file in subject
        .package
        .prompts()
        .into_iter()
        .filter(|it| it.path.starts_with("agents/"))
    {
        let entries = file
            .front_matter()
            .and_then(|it| it.data())
            .map_or(&[][..], Data::entries);
        let is_barred = |key: &str| ["hooks", "mcpServers", "permissionMode"].contains(&key);
        if let Some((key, value)) = entries.iter().find(|(key, _)| is_barred(key)) {
            let issue = format!("A plugin's agent cannot use `{key}`, so it has no effect");
            let fix = "Declare it for the whole plugin, or ship the agent in `.claude/agents/`";
            let mut faults = Faults::of(subject, &file.path, SkillClient::Claude, findings);
            faults.add(("agent key", Grade::Minor), value.line, &issue, fix);
        }
    }
}
