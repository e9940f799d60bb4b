//! Checks a marketplace's manifest for Claude Code, `.claude-plugin/marketplace.json`.

use std::collections::HashSet;

use super::manifest;
use super::validator::{ConfigValidator, ExpectedType};
use crate::code::data::{Data, DataValue};
use crate::code::text::WordList;
use crate::skills::finding::Grade;
use crate::skills::package::{CLAUDE_PLUGIN, PackageFile};

/// The names that only Anthropic's marketplaces may have.
const RESERVED_NAMES: WordList = WordList(
    "claude-code-marketplace claude-code-plugins claude-plugins-official anthropic-marketplace \
     anthropic-plugins agent-skills anthropic-agent-skills knowledge-work-plugins life-sciences \
     claude-for-legal claude-for-financial-services financial-services-plugins \
     first-party-plugins",
);
/// The keys that an entry has beyond those of a plugin's manifest.
const ENTRY_KEY_TYPES: &[(WordList, ExpectedType)] = &[
    (WordList("strict"), ExpectedType::Boolean),
    (WordList("tags"), ExpectedType::List),
];
/// Each kind of remote source, with the keys that it needs.
const SOURCE_KINDS: [(&str, &[&str]); 6] = [
    ("github", &["repo"]),
    ("url", &["url"]),
    ("git-subdir", &["url", "path"]),
    ("npm", &["package"]),
    ("archive", &["url"]),
    ("command", &["command"]),
];
/// Each key that pins a source, with the number of digits in its hash.
const PIN_KEYS: [(&str, usize); 2] = [("sha", 40), ("sha256", 64)];

/// Checks the whole manifest.
pub(super) fn check(validator: &mut ConfigValidator, data: &Data) {
    if let Some(owner) = data.get("owner") {
        validator.require_text(owner, "name", "`owner`");
    } else {
        let fix = "Add `\"owner\": {\"name\": …}`";
        validator.reject(data, "There is no `owner`", fix);
    }
    check_reserved_name(validator, data);

    let metadata = |key| data.get("metadata")?.text_at(key);
    if data.text_at("description").is_none() && metadata("description").is_none() {
        let rule = ("no description", Grade::Minor);
        let issue = "The marketplace has no `description`";
        validator.report(rule, data.line, issue, "Say what it offers");
    }
    for entry in checked_entries(validator, data) {
        check_entry(validator, entry, metadata("pluginRoot"));
    }
}

/// Checks what both clients ask of a marketplace, and gives its entries.
pub(super) fn checked_entries<'a>(validator: &mut ConfigValidator, data: &'a Data) -> &'a [Data] {
    if let Some(name) = validator.require_text(data, "name", "The marketplace") {
        manifest::check_name(validator, data.get("name").unwrap_or(data), name);
    }
    let plugins = data.get("plugins").unwrap_or(data);
    let DataValue::List(entries) = &plugins.shape else {
        let fix = "Add `\"plugins\": […]`";
        validator.reject(plugins, "There is no list of `plugins`", fix);
        return &[];
    };
    if entries.is_empty() {
        let rule = ("no plugins", Grade::Minor);
        validator.report(rule, plugins.line, "It lists no plugin", "Add an entry");
    }
    let mut names = HashSet::new();
    for entry in entries {
        if let Some(name) = validator.require_text(entry, "name", "An entry") {
            let value = entry.get("name").unwrap_or(entry);
            manifest::check_name(validator, value, name);
            let is_new = names.insert(name);
            if !is_new {
                let issue = format!("Two entries are named `{name}`");
                validator.reject(value, &issue, "Rename one");
            }
        }
        if entry.get("source").is_none() {
            let fix = "Add the path or repository of the plugin";
            validator.reject(entry, "An entry has no `source`", fix);
        }
    }
    entries
}

fn check_reserved_name(validator: &mut ConfigValidator, data: &Data) {
    let Some(value) = data.get("name") else {
        return;
    };
    let Some(name) = value.text() else { return };
    let owner = |key| data.get("owner")?.text_at(key);
    let is_anthropics = owner("name") == Some("Anthropic")
        || owner("email").is_some_and(|email| email.ends_with("@anthropic.com"));
    if is_anthropics {
        return;
    }
    let has_word = |word| name.split('-').any(|part| part == word);
    let sounds_official = has_word("official") && (has_word("claude") || has_word("anthropic"));
    let fix = "Choose a name of your own";
    if RESERVED_NAMES.has_any_case(name) {
        let issue = format!("The name `{name}` is reserved for Anthropic");
        validator.reject(value, &issue, fix);
    } else if name.starts_with("anthropic-") || sounds_official {
        let issue = format!("Claude Code may refuse `{name}` as an imitation of an official name");
        validator.report(("name", Grade::Major), value.line, &issue, fix);
    }
}

/// `plugin_root` is the folder from which the marketplace's plain source paths start.
fn check_entry(validator: &mut ConfigValidator, entry: &Data, plugin_root: Option<&str>) {
    validator.check_types(entry, manifest::KEY_TYPES);
    validator.check_types(entry, ENTRY_KEY_TYPES);
    manifest::check_version(validator, entry);
    let Some(source) = entry.get("source") else {
        return;
    };
    let Some(written) = source.text() else {
        check_remote_source(validator, source);
        return;
    };
    let path = match plugin_root {
        Some(root) if !written.starts_with(['.', '/']) => {
            format!("./{}/{written}", root.trim_start_matches("./"))
        }
        _ if written == "." => "./".to_owned(),
        _ => written.to_owned(),
    };
    validator.check_path("source", source, &path);
    let file = (validator.context.read)(&format!("{path}/{CLAUDE_PLUGIN}"));
    if let Some(Ok(plugin)) = file.as_ref().and_then(PackageFile::json) {
        compare_with_plugin(validator, entry, plugin);
    }
}

/// Checks an entry against its plugin's own manifest.
fn compare_with_plugin(validator: &mut ConfigValidator, entry: &Data, plugin: &Data) {
    let mut keys = plugin.entries().iter().map(|(key, _)| key);
    if let Some(strict) = entry.get("strict")
        && strict.shape == DataValue::Bool(false)
        && let Some(key) = keys.find(|key| manifest::COMPONENT_KEYS.has_any_case(key))
    {
        let issue = format!("`strict` is false, yet the plugin's manifest declares `{key}`");
        let fix = "Set `strict` to true, or declare the components in one place";
        validator.reject(strict, &issue, fix);
    }
    for key in ["name", "version"] {
        if let Some(value) = entry.get(key)
            && let Some(own) = plugin.text_at(key)
            && value.text().is_some_and(|listed| listed != own)
        {
            let issue =
                format!("An entry's `{key}` is out of date: its plugin's manifest says `{own}`");
            let fix = format!("Write `{own}`");
            validator.report(("stale entry", Grade::Minor), value.line, &issue, &fix);
        }
    }
}

fn check_remote_source(validator: &mut ConfigValidator, source: &Data) {
    let declared = source.text_at("source");
    let Some(&(kind, keys)) = SOURCE_KINDS.iter().find(|(kind, _)| declared == Some(kind)) else {
        let fix =
            "Give a `./` path, or `github`, `url`, `git-subdir`, `npm`, `archive` or `command`";
        validator.reject(source, "A `source` is of no known kind", fix);
        return;
    };
    for key in keys {
        validator.require_text(source, key, &format!("A `{kind}` source"));
    }
    let path = source.text_at("path").unwrap_or_default();
    if path.split('/').any(|part| part == "..") {
        let fix = "Write it from the repository's root";
        validator.reject(source, "A source's `path` holds `..`", fix);
    }
    for (key, digits) in PIN_KEYS {
        if let Some(pin) = source.get(key)
            && !pin.text().is_some_and(|text| is_hash(text, digits))
        {
            let issue = format!("`{key}` is not {digits} hexadecimal digits, so it pins nothing");
            let fix = "Give the whole hash";
            validator.report(("pin", Grade::Major), pin.line, &issue, fix);
        }
    }
}

fn is_hash(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
