//! D1: whether each client loads the skill, by its file, front matter, name and description.

use unicode_normalization::UnicodeNormalization;

use super::load_reporter::{ALL_CLIENTS, LoadReporter, LoadRule};
use crate::code::data::{Data, DataValue};
use crate::skills::context::SkillClient::{Claude, Codex, Opencode, Spec};
use crate::skills::context::{Inspection, PackageContext, SkillClient};
use crate::skills::package::{FileBody, FrontMatter, Kind, PackageFile, SKILL_FILE};
use crate::skills::text::{excerpt, is_kebab_case, to_kebab_case};

/// Every client but Claude Code, which loads a skill whatever its front matter holds.
const STRICT_CLIENTS: &[SkillClient] = &[Spec, Codex, Opencode];
const MAX_NAME_CHARS: usize = 64;
const MAX_DESCRIPTION_CHARS: usize = 1024;
/// Where Claude Code cuts `description` and `when_to_use`, taken together.
const MAX_LISTED_CHARS: usize = 1536;

/// Reports whatever keeps a client from loading a skill.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    let package = context.package;
    if package.kind != Kind::Skill {
        return;
    }
    let Some(file) = package.skill_file() else {
        return;
    };
    let reporter = &mut LoadReporter {
        client: context.client,
        path: &file.path,
        findings: &mut inspection.findings,
    };
    check_file(reporter, file, &package.folder);
    if let Some(front_matter) = file.front_matter()
        && let Some(data) = check_front_matter(reporter, front_matter)
    {
        check_name(reporter, data, &package.folder);
        check_description(reporter, data);
    }
}

fn check_file(reporter: &mut LoadReporter, file: &PackageFile, folder: &str) {
    if file.path != SKILL_FILE {
        let refused_by = if file.path == "skill.md" {
            &[Claude, Codex, Opencode]
        } else {
            ALL_CLIENTS
        };
        let rule = LoadRule::minor("file name", refused_by);
        let issue = format!("The file is named `{}`, in another letter case", file.path);
        reporter.report(rule, None, &issue, "Rename it `SKILL.md`");
    }
    if folder == "synced" {
        let rule = LoadRule::minor("name", &[Claude]);
        let issue = "The folder has the reserved name `synced`";
        reporter.report(rule, None, issue, "Rename the folder");
    }
    if let FileBody::Binary(_) = file.body {
        let rule = LoadRule::major("front matter", ALL_CLIENTS);
        let fix = "Save it as UTF-8 Markdown";
        reporter.report(rule, None, "The file is not text", fix);
    }
}

/// Reports front matter that is no valid mapping. Gives the keys, if there are any to go on with.
fn check_front_matter<'a>(
    reporter: &mut LoadReporter,
    front_matter: &'a FrontMatter,
) -> Option<&'a Data> {
    const RULE: &str = "front matter";
    let (issue, fix) = match front_matter {
        FrontMatter::Valid(data) if matches!(data.shape, DataValue::Map(_) | DataValue::Null) => {
            return Some(data);
        }
        FrontMatter::Valid(_) => (
            "The front matter is not a mapping, so there is no description to trigger on",
            "Write it as `key: value` lines, with `name` and `description`",
        ),
        FrontMatter::Absent => (
            "Line 1 is not `---`, so there is no front matter and no description to trigger on",
            "Open the file with `---`, `name:`, `description:` and `---`, each on its own line",
        ),
        FrontMatter::Unclosed => (
            "The front matter is never closed, so there is no description to trigger on",
            "Add a `---` line after its last key",
        ),
        FrontMatter::Invalid { error, repaired } => {
            // Codex repairs what it can, and then loads the skill.
            let rule = if repaired.is_none() {
                LoadRule::major(RULE, STRICT_CLIENTS)
            } else if reporter.client == Some(Codex) {
                LoadRule::minor(RULE, &[Spec, Opencode])
            } else {
                LoadRule::major(RULE, &[Spec, Opencode])
            };
            let issue = format!(
                "The front matter is not valid YAML ({}), so Claude Code has no description \
                 to trigger on",
                error.cause
            );
            let fix =
                "Quote each value that holds `: ` or starts with a symbol, and indent with spaces";
            reporter.report(rule, Some(error.line), &issue, fix);
            return repaired.as_ref().filter(|data| !data.entries().is_empty());
        }
    };
    reporter.report(LoadRule::major(RULE, STRICT_CLIENTS), Some(1), issue, fix);
    None
}

fn check_name(reporter: &mut LoadReporter, data: &Data, folder: &str) {
    let value = data.get("name");
    let line = Some(value.map_or(1, |value| value.line));
    let mut report = |rule, refused_by, issue: &str, fix: &str| {
        reporter.report(LoadRule::minor(rule, refused_by), line, issue, fix);
    };
    let suggested = to_kebab_case(folder);
    let fix = match suggested.len() {
        1..=MAX_NAME_CHARS if suggested == folder => format!("Write `name: {folder}`"),
        1..=MAX_NAME_CHARS => format!("Write `name: {suggested}`, and give the folder that name"),
        _ => "Give it and its folder one short name of `a-z`, `0-9` and single hyphens".to_owned(),
    };

    // There must be a name.
    let name = match value.map(|value| &value.shape) {
        Some(DataValue::Text(name) | DataValue::Number(name)) if !name.trim().is_empty() => {
            name.trim()
        }
        None | Some(DataValue::Null | DataValue::Text(_)) => {
            report("name", &[Spec, Opencode], "There is no `name`", &fix);
            return;
        }
        Some(_) => {
            report("name", STRICT_CLIENTS, "`name` is not text", &fix);
            return;
        }
    };

    // It must be short, and in kebab-case.
    let length = name.chars().count();
    let normalised: String = name.nfkc().collect();
    let fits_spec = is_valid_in_spec(&normalised);
    if length > MAX_NAME_CHARS {
        let issue = format!("`name` has {length} characters, over the limit of {MAX_NAME_CHARS}");
        report("name", STRICT_CLIENTS, &issue, &fix);
    } else if !is_kebab_case(name) {
        let refused_by: &[_] = if fits_spec {
            &[Opencode]
        } else {
            &[Spec, Opencode]
        };
        let issue = format!("The name `{name}` is not lowercase `a-z`, digits and single hyphens");
        report("name", refused_by, &issue, &fix);
    }

    // It must be the folder's name. Where its right spelling is, the finding above says it all.
    let is_already_reported = !fits_spec && to_kebab_case(name) == folder;
    if !folder.is_empty() && !normalised.chars().eq(folder.nfkc()) && !is_already_reported {
        let issue = format!("The name `{name}` differs from its folder, `{folder}`");
        let mut fix = fix;
        if fits_spec && suggested == folder {
            fix.push_str(&format!(", or rename the folder `{name}`"));
        }
        report("name differs from folder", &[Spec, Opencode], &issue, &fix);
    }
}

/// The specification asks for kebab-case, but allows the letters of any script.
fn is_valid_in_spec(name: &str) -> bool {
    let is_allowed = |letter: char| letter.is_alphanumeric() && !letter.is_uppercase();
    name.split('-')
        .all(|part| !part.is_empty() && part.chars().all(is_allowed))
}

fn check_description(reporter: &mut LoadReporter, data: &Data) {
    let value = data.get("description");
    let line = Some(value.map_or(1, |value| value.line));
    let (issue, fix) = match value.map(|value| &value.shape) {
        Some(DataValue::Text(text)) if !text.trim().is_empty() => {
            check_description_length(reporter, data, text.trim(), line);
            return;
        }
        None | Some(DataValue::Null | DataValue::Text(_)) => (
            "There is no `description` to trigger on",
            "Add `description: Use when …`, naming the requests that it serves",
        ),
        Some(_) => (
            "`description` is not text, so there is nothing to trigger on",
            "Write it as one quoted sentence that starts `Use when`",
        ),
    };
    let rule = LoadRule::major("description", STRICT_CLIENTS);
    reporter.report(rule, line, issue, fix);
}

fn check_description_length(
    reporter: &mut LoadReporter,
    data: &Data,
    text: &str,
    line: Option<u32>,
) {
    let mut report = |refused_by, what: &str, length: usize, limit: usize| {
        let rule = LoadRule::minor("description too long", refused_by);
        let issue = format!("{what} has {length} characters, over the limit of {limit}");
        let fix =
            format!("Keep its triggers within {limit} characters, and move the rest to the body");
        let finding = reporter.finding(rule, line, &issue, &fix);
        reporter.findings.push(finding.quoting(excerpt(text)));
    };
    let length = text.chars().count();
    let when_to_use = data.text_at("when_to_use").unwrap_or_default();
    let listed = length + when_to_use.trim().chars().count();
    if length > MAX_DESCRIPTION_CHARS {
        report(
            &[Spec, Opencode],
            "`description`",
            length,
            MAX_DESCRIPTION_CHARS,
        );
    } else if listed > MAX_LISTED_CHARS {
        report(
            &[],
            "`description` with `when_to_use`",
            listed,
            MAX_LISTED_CHARS,
        );
    }
}
