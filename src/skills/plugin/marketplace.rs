//! `.claude-plugin/marketplace.json`.

use std::collections::HashSet;

use super::manifest::{self, is_well_named};
use super::{Faults, Type};
use crate::code::data::{Data, DataValue};
use crate::code::text::is_listed;
use crate::skills::finding::Grade;
use crate::skills::package::{CLAUDE_PLUGIN, PackageFile};

const RESERVED: &str = "claude-code-marketplace claude-code-plugins claude-plugins-official \
                        anthropic-marketplace anthropic-plugins agent-skills anthropic-agent-skills \
                        knowledge-work-plugins life-sciences claude-for-legal \
                        claude-for-financial-services financial-services-plugins \
                        first-party-plugins";
/// Each kind of source, with the keys that it needs.
const SOURCES: [(&str, &str); 6] = [
    ("github", "repo"),
    ("url", "url"),
    ("git-subdir", "url path"),
    ("npm", "package"),
    ("archive", "url"),
    ("command", "command"),
];

pub(super) fn check(faults: &mut Faults, data: &Data) {
    match data.get("owner") {
        Some(owner) => drop(faults.required(owner, "name", "`owner`")),
        None => faults.stop(
            data,
            "There is no `owner`",
            "Add `\"owner\": {\"name\": …}`",
        ),
    }
    reserved_name(faults, data);
    let metadata = |key| data.get("metadata")?.text_at(key);
    if data
        .text_at("description")
        .or(metadata("description"))
        .is_none()
    {
        let (issue, fix) = ("The marketplace has no `description`", "Say what it offers");
        faults.add(("no description", Grade::Minor), data.line, issue, fix);
    }
    for entry in entries(faults, data) {
        faults.types(entry, manifest::TYPES);
        faults.types(entry, &[("strict", Type::Flag), ("tags", Type::List)]);
        manifest::version(faults, entry);
        let Some(source) = entry.get("source") else {
            continue;
        };
        let path = match (source.text(), metadata("pluginRoot")) {
            (None, _) => {
                remote(faults, source);
                continue;
            }
            (Some(path), Some(root)) if !path.starts_with(['.', '/']) => {
                format!("./{}/{path}", root.trim_start_matches("./"))
            }
            (Some("."), _) => "./".to_owned(),
            (Some(path), _) => path.to_owned(),
        };
        faults.path("source", source, &path);
        let file = (faults.subject.read)(&format!("{path}/{CLAUDE_PLUGIN}"));
        if let Some(Ok(manifest)) = file.as_ref().and_then(PackageFile::json) {
            compare(faults, entry, manifest);
        }
    }
}

/// An entry against its plugin's own manifest.
fn compare(faults: &mut Faults, entry: &Data, manifest: &Data) {
    const COMPONENTS: &str =
        "skills commands agents workflows hooks mcpServers outputStyles lspServers";
    let declared = manifest
        .entries()
        .iter()
        .find(|(key, _)| is_listed(COMPONENTS, key));
    if let (
        Some(
            strict @ Data {
                shape: DataValue::Bool(false),
                ..
            },
        ),
        Some((key, _)),
    ) = (entry.get("strict"), declared)
    {
        let issue = format!("`strict` is false, yet the plugin's manifest declares `{key}`");
        faults.stop(
            strict,
            &issue,
            "Set `strict` to true, or declare the components in one place",
        );
    }
    for key in ["name", "version"] {
        if let (Some(at), Some(own)) = (entry.get(key), manifest.text_at(key))
            && at.text().is_some_and(|listed| listed != own)
        {
            let issue =
                format!("An entry's `{key}` is out of date: its plugin's manifest says `{own}`");
            faults.add(
                ("stale entry", Grade::Minor),
                at.line,
                &issue,
                &format!("Write `{own}`"),
            );
        }
    }
}

/// The entries, once what both clients ask of a marketplace has been checked.
pub(super) fn entries<'a>(faults: &mut Faults, data: &'a Data) -> &'a [Data] {
    if let Some(name) = faults.required(data, "name", "The marketplace") {
        is_well_named(faults, data.get("name").unwrap_or(data), name);
    }
    let Some(Data {
        line,
        shape: DataValue::List(entries),
    }) = data.get("plugins")
    else {
        let at = data.get("plugins").unwrap_or(data);
        faults.stop(
            at,
            "There is no list of `plugins`",
            "Add `\"plugins\": […]`",
        );
        return &[];
    };
    if entries.is_empty() {
        faults.add(
            ("no plugins", Grade::Minor),
            *line,
            "It lists no plugin",
            "Add an entry",
        );
    }
    let mut names = HashSet::new();
    for entry in entries {
        if let Some(name) = faults.required(entry, "name", "An entry") {
            let at = entry.get("name").unwrap_or(entry);
            is_well_named(faults, at, name);
            if !names.insert(name) {
                faults.stop(at, &format!("Two entries are named `{name}`"), "Rename one");
            }
        }
        if entry.get("source").is_none() {
            faults.stop(
                entry,
                "An entry has no `source`",
                "Add the path or repository of the plugin",
            );
        }
    }
    entries
}

fn reserved_name(faults: &mut Faults, data: &Data) {
    let Some((at, name)) = data.get("name").and_then(|it| Some((it, it.text()?))) else {
        return;
    };
    let owner = |key| {
        data.get("owner")
            .and_then(|it| it.text_at(key))
            .unwrap_or_default()
    };
    if owner("name") == "Anthropic" || owner("email").ends_with("@anthropic.com") {
        return;
    }
    let has = |word| name.split('-').any(|part| part == word);
    let fix = "Choose a name of your own";
    if is_listed(RESERVED, name) {
        faults.stop(
            at,
            &format!("The name `{name}` is reserved for Anthropic"),
            fix,
        );
    } else if name.starts_with("anthropic-")
        || (has("official") && (has("claude") || has("anthropic")))
    {
        let issue = format!("Claude Code may refuse `{name}` as an imitation of an official name");
        faults.add(("name", Grade::Major), at.line, &issue, fix);
    }
}

fn remote(faults: &mut Faults, source: &Data) {
    let Some((kind, keys)) = SOURCES
        .iter()
        .find(|it| source.text_at("source") == Some(it.0))
    else {
        let fix =
            "Give a `./` path, or `github`, `url`, `git-subdir`, `npm`, `archive` or `command`";
        return faults.stop(source, "A `source` is of no known kind", fix);
    };
    for key in keys.split(' ') {
        faults.required(source, key, &format!("A `{kind}` source"));
    }
    if source
        .text_at("path")
        .is_some_and(|path| path.split('/').any(|part| part == ".."))
    {
        faults.stop(
            source,
            "A source's `path` holds `..`",
            "Write it from the repository's root",
        );
    }
    for (key, digits) in [("sha", 40), ("sha256", 64)] {
        let is_pin = |it: &str| it.len() == digits && it.bytes().all(|it| it.is_ascii_hexdigit());
        if let Some(pin) = source.get(key).filter(|it| !it.text().is_some_and(is_pin)) {
            let issue = format!("`{key}` is not {digits} hexadecimal digits, so it pins nothing");
            faults.add(
                ("pin", Grade::Major),
                pin.line,
                &issue,
                "Give the whole hash",
            );
        }
    }
}
