//! The files in which teams instruct reviewers, whichever reviewer they were written for.
//!
//! A guide is about every file under the folder that holds it, or that holds its tool's own folder.
//! Patterns in its front matter narrow that. Three tools keep their guidance in a file of settings.

use std::collections::BTreeMap;

use super::document::{Guidance, GuidanceReach, Relevance};
use crate::code::data::Data;
use crate::code::text::{Text, WordList, extension_of, file_name, folder_of, path_globs};
use crate::seats::tools::is_within;

/// The guides that lie in the folder that they govern.
const GUIDE_NAMES: WordList = WordList(
    "agents.md claude.md review.md best_practices.md .clinerules .cursorrules .windsurfrules",
);
/// The guides that lie in a tool's folder.
const GUIDES_OF_TOOLS: WordList = WordList(
    ".claude/claude.md .cursor/bugbot.md .gemini/styleguide.md .github/copilot-instructions.md \
     .greptile/rules.md .junie/guidelines.md",
);
/// The folders in which every page, at any depth, is a guide.
const FOLDERS_OF_GUIDES: WordList = WordList(
    ".amazonq/rules/ .claude/rules/ .clinerules/ .cursor/rules/ .github/instructions/ \
     .windsurf/rules/",
);
const PAGE_EXTENSIONS: WordList = WordList("md mdc");
/// The files of settings, at the root, that hold guidance.
const SETTINGS_NAMES: WordList =
    WordList(".coderabbit.yaml .coderabbit.yml .pr_agent.toml greptile.json");
/// The keys of front matter that hold a guide's patterns.
const PATTERN_KEYS: WordList = WordList("applyTo globs paths");

/// Whether a file is one that instructs reviewers.
pub fn is_guide(path: &str) -> bool {
    governed_folder(path).is_some()
}

/// The folder that the guide at `path` is about; empty for the root. `None` if it is no guide.
pub(super) fn governed_folder(path: &str) -> Option<&str> {
    let name = file_name(path);
    let parent = folder_of(path);
    if parent.starts_with('.') || parent.contains("/.") {
        let with_parent = format!("{}/{name}", file_name(parent));
        if GUIDES_OF_TOOLS.has_any_case(&with_parent) {
            return Some(folder_of(parent));
        }
        for folder in FOLDERS_OF_GUIDES.iter() {
            if let Some((above, _)) = path.split_once(folder)
                && (above.is_empty() || above.ends_with('/'))
                && PAGE_EXTENSIONS.has_any_case(extension_of(name))
            {
                return Some(above.trim_end_matches('/'));
            }
        }
    }
    // In lower case, that name is more often a page about the model.
    let is_guide =
        GUIDE_NAMES.has_any_case(name) || name == "GEMINI.md" || SETTINGS_NAMES.has(path);
    is_guide.then_some(parent)
}

/// What the guide at `path` says, and about which of the `changed` files.
pub(super) fn read_guide(path: &str, text: &Text, changed: &[&str]) -> Vec<Guidance> {
    let folder = governed_folder(path).unwrap_or_default();
    let document = |patterns: &[String], text: &str| Guidance {
        path: path.to_owned(),
        text: text.to_owned(),
        reach: reach_of(folder, patterns, changed),
    };
    if SETTINGS_NAMES.has(path) {
        let found = instructions_in_settings(path, text).unwrap_or_default();
        return found
            .iter()
            .map(|(globs, text)| document(globs, text))
            .collect();
    }

    let (front_matter, body) = split_front_matter(text.as_str());
    let patterns = patterns_in(front_matter);
    if is_switched_off(front_matter, &patterns) {
        return Vec::new();
    }
    vec![document(&patterns, body)]
}

/// The changed files under `folder` that match one of the patterns, if there are any patterns.
fn reach_of(folder: &str, patterns: &[String], changed: &[&str]) -> GuidanceReach {
    // A guide whose pattern cannot be read is shown for its whole folder, and so is not lost.
    let globs = path_globs(patterns).ok().filter(|_| !patterns.is_empty());
    if folder.is_empty() && globs.is_none() {
        return GuidanceReach::EveryFile;
    }
    let mut files = BTreeMap::new();
    for &path in changed.iter().filter(|path| is_within(path, folder)) {
        let below = path[folder.len()..].trim_start_matches('/');
        let relevance = match &globs {
            None => Relevance::Governs(folder.split('/').count()),
            Some(globs) if globs.is_match(below) => Relevance::Selects,
            Some(_) => continue,
        };
        files.insert(path.to_owned(), relevance);
    }
    GuidanceReach::Files(files)
}

/// Each instruction in another reviewer's settings, after its patterns.
fn instructions_in_settings(path: &str, text: &Text) -> Option<Vec<(Vec<String>, String)>> {
    let for_every_file = |text: &str| vec![(Vec::new(), text.to_owned())];
    match extension_of(path) {
        "toml" => {
            let settings = Data::from_toml(text).ok()?;
            Some(for_every_file(
                settings.get("pr_reviewer")?.text_at("extra_instructions")?,
            ))
        }
        "json" => {
            let settings = Data::from_json(text.as_str()).ok()?;
            Some(for_every_file(settings.text_at("instructions")?))
        }
        _ => {
            let settings = Data::from_yaml(text.as_str(), 1).ok()?;
            let entries = settings.get("reviews")?.get("path_instructions")?.items();
            let read = |entry: &Data| {
                let pattern = entry.text_at("path")?;
                let text = format!("For {pattern}: {}", entry.text_at("instructions")?);
                Some((vec![pattern.to_owned()], text))
            };
            Some(entries.iter().filter_map(read).collect())
        }
    }
}

/// The lines between two opening `---` lines, and the rest.
fn split_front_matter(text: &str) -> (&str, &str) {
    let split = text
        .strip_prefix("---\n")
        .and_then(|rest| rest.split_once("\n---"));
    match split {
        Some((front_matter, body)) => (front_matter, body.trim_start()),
        None => ("", text),
    }
}

/// The patterns in front matter. It is read by line, because Cursor's `globs: *.ts` is not YAML.
fn patterns_in(front_matter: &str) -> Vec<String> {
    let mut patterns = Vec::new();
    let mut is_under_key = false;
    for line in front_matter.lines().map(str::trim) {
        let mut value = line.strip_prefix("- ");
        if value.is_none() {
            let (key, rest) = line.split_once(':').unwrap_or_default();
            is_under_key = PATTERN_KEYS.has(key);
            value = Some(rest);
        }
        if let Some(value) = value.filter(|_| is_under_key) {
            patterns.extend(split_patterns(value));
        }
    }
    patterns
}

/// The patterns in a list, with or without brackets and quotes. A comma in braces parts nothing.
fn split_patterns(list: &str) -> impl Iterator<Item = String> {
    let list = list.trim();
    let list = list
        .strip_prefix('[')
        .and_then(|it| it.strip_suffix(']'))
        .unwrap_or(list);
    let mut is_in_braces = false;
    list.split(move |letter| {
        is_in_braces = letter == '{' || (is_in_braces && letter != '}');
        letter == ',' && !is_in_braces
    })
    .map(|pattern| pattern.trim_matches([' ', '"', '\'']).to_owned())
    .filter(|pattern| !pattern.is_empty())
}

/// Whether front matter says that the guide applies only on request, or not to reviews.
fn is_switched_off(front_matter: &str, patterns: &[String]) -> bool {
    front_matter.lines().any(|line| match line.split_once(':') {
        Some(("alwaysApply", value)) => value.trim() == "false" && patterns.is_empty(),
        Some(("trigger", value)) => value.trim() == "manual",
        Some(("excludeAgent", value)) => value.contains("code-review"),
        _ => false,
    })
}
