//! D1: whether each client loads the skill, by its file, front matter, name and description.

use unicode_normalization::UnicodeNormalization;

use crate::code::data::{Data, DataValue};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::{FileBody, FrontMatter, Kind, SKILL_FILE};
use crate::skills::page::excerpt;
use crate::skills::subject::SkillClient::{Claude, Codex, Opencode, Spec};
use crate::skills::subject::{Inspection, SkillClient, Subject};

const ALL: &[SkillClient] = &[Spec, Claude, Codex, Opencode];
/// Claude Code loads a skill whatever its front matter holds.
const STRICT: &[SkillClient] = &[Spec, Codex, Opencode];
const MAX_NAME: usize = 64;
const MAX_DESCRIPTION: usize = 1024;
/// Where Claude Code cuts `description` and `when_to_use`, taken together.
const MAX_LISTED: usize = 1536;

/// Grades each fault of a skill's main file by who refuses it.
pub(super) struct Loader<'a> {
    pub client: Option<SkillClient>,
    pub path: &'a str,
    pub findings: &'a mut Vec<SkillFinding>,
}

/// The clients that will not load it, and its grade for any other.
pub(super) type Stakes<'a> = (&'a [SkillClient], Grade);

impl SkillClient {
    pub(super) fn title(self) -> &'static str {
        match self {
            Spec => "the specification",
            Claude => "Claude Code",
            Codex => "Codex",
            Opencode => "OpenCode",
        }
    }
}

impl Loader<'_> {
    pub fn fault(&mut self, rule: &str, stakes: Stakes, line: Option<u32>, issue: &str, fix: &str) {
        let (refusers, otherwise) = stakes;
        let is_refused = self
            .client
            .map_or(refusers == ALL, |it| refusers.contains(&it));
        let issue = match Vec::from_iter(refusers.iter().map(|it| it.title())).as_slice() {
            [] => issue.to_owned(),
            [one] => format!("{issue}; {one} refuses that"),
            [first @ .., last] => format!("{issue}; {} and {last} refuse that", first.join(", ")),
        };
        let grade = if is_refused {
            Grade::Blocker
        } else {
            otherwise
        };
        self.findings.push(SkillFinding::new(
            (1, rule),
            grade,
            (self.path, line),
            issue,
            fix,
        ));
    }
}

pub fn check(
    Subject {
        package, client, ..
    }: Subject,
    out: &mut Inspection,
) {
    let Some(file) = package.skill_file().filter(|_| package.kind == Kind::Skill) else {
        return;
    };
    let loader = &mut Loader {
        client,
        path: &file.path,
        findings: &mut out.findings,
    };
    if file.path != SKILL_FILE {
        let refusers = if file.path == "skill.md" {
            &ALL[1..]
        } else {
            ALL
        };
        let issue = format!("The file is named `{}`, in another letter case", file.path);
        loader.fault(
            "file name",
            (refusers, Grade::Minor),
            None,
            &issue,
            "Rename it `SKILL.md`",
        );
    }
    if package.folder == "synced" {
        let (issue, fix) = (
            "The folder has the reserved name `synced`",
            "Rename the folder",
        );
        loader.fault("name", (&[Claude], Grade::Minor), None, issue, fix);
    }
    if let FileBody::Binary(_) = file.body {
        let (issue, fix) = ("The file is not text", "Save it as UTF-8 Markdown");
        loader.fault("front matter", (ALL, Grade::Major), None, issue, fix);
    }
    let Some(data) = file.front_matter().and_then(|it| mapping(loader, it)) else {
        return;
    };
    name(loader, data, &package.folder);
    description(loader, data);
}

fn mapping<'a>(loader: &mut Loader, front_matter: &'a FrontMatter) -> Option<&'a Data> {
    let (mut stakes, mut line) = ((STRICT, Grade::Major), 1);
    let (issue, fix) = match front_matter {
        FrontMatter::Valid(
            data @ Data {
                shape: DataValue::Map(_) | DataValue::Null,
                ..
            },
        ) => {
            return Some(data);
        }
        FrontMatter::Valid(_) => (
            "The front matter is not a mapping, so there is no description to trigger on".into(),
            "Write it as `key: value` lines, with `name` and `description`",
        ),
        FrontMatter::Absent => (
            "Line 1 is not `---`, so there is no front matter and no description to trigger on"
                .into(),
            "Open the file with `---`, `name:`, `description:` and `---`, each on its own line",
        ),
        FrontMatter::Unclosed => (
            "The front matter is never closed, so there is no description to trigger on".into(),
            "Add a `---` line after its last key",
        ),
        FrontMatter::Invalid { error, repaired } => {
            line = error.line;
            if repaired.is_some() {
                let grade = if loader.client == Some(Codex) {
                    Grade::Minor
                } else {
                    Grade::Major
                };
                stakes = (&[Spec, Opencode], grade);
            }
            (
                format!(
                    "The front matter is not valid YAML ({}), so Claude Code has no description \
                     to trigger on",
                    error.cause
                ),
                "Quote each value that holds `: ` or starts with a symbol, and indent with spaces",
            )
        }
    };
    loader.fault("front matter", stakes, Some(line), &issue, fix);
    front_matter
        .data()
        .filter(|data| !data.entries().is_empty())
}

fn name(loader: &mut Loader, data: &Data, folder: &str) {
    let line = Some(data.get("name").map_or(1, |it| it.line));
    let mut fault = |rule, refusers, issue: &str, fix: &str| {
        loader.fault(rule, (refusers, Grade::Minor), line, issue, fix);
    };
    let fitting = if is_kebab_case(folder) {
        folder.to_owned()
    } else {
        in_kebab_case(folder)
    };
    let fix = match fitting.len() {
        1..=MAX_NAME if fitting == folder => format!("Write `name: {folder}`"),
        1..=MAX_NAME => format!("Write `name: {fitting}`, and give the folder that name"),
        _ => "Give it and its folder one short name of `a-z`, `0-9` and single hyphens".to_owned(),
    };
    let name = match data.get("name").map(|it| &it.shape) {
        Some(DataValue::Text(name) | DataValue::Number(name)) if !name.trim().is_empty() => {
            name.trim()
        }
        None | Some(DataValue::Null | DataValue::Text(_)) => {
            return fault("name", &[Spec, Opencode], "There is no `name`", &fix);
        }
        Some(_) => return fault("name", STRICT, "`name` is not text", &fix),
    };
    let (length, normal) = (name.chars().count(), name.nfkc().collect::<String>());
    let is_lower = |it: char| it.is_alphanumeric() && !it.is_uppercase();
    let fits_spec = normal
        .split('-')
        .all(|part| !part.is_empty() && part.chars().all(is_lower));
    if length > MAX_NAME {
        let issue = format!("`name` has {length} characters, over the limit of {MAX_NAME}");
        fault("name", STRICT, &issue, &fix);
    } else if !is_kebab_case(name) {
        let issue = format!("The name `{name}` is not lowercase `a-z`, digits and single hyphens");
        fault(
            "name",
            if fits_spec {
                &[Opencode]
            } else {
                &[Spec, Opencode]
            },
            &issue,
            &fix,
        );
    }
    // Where the right spelling is the folder's, one finding says it all.
    let is_said = !fits_spec && in_kebab_case(name) == folder;
    if !folder.is_empty() && !normal.chars().eq(folder.nfkc()) && !is_said {
        let issue = format!("The name `{name}` differs from its folder, `{folder}`");
        let renamed = format!("{fix}, or rename the folder `{name}`");
        let fix = if fits_spec && fitting == folder {
            &renamed
        } else {
            &fix
        };
        fault("name differs from folder", &[Spec, Opencode], &issue, fix);
    }
}

fn description(loader: &mut Loader, data: &Data) {
    let line = Some(data.get("description").map_or(1, |it| it.line));
    let mut unusable = |issue, fix| {
        loader.fault("description", (STRICT, Grade::Major), line, issue, fix);
    };
    let text = match data.get("description").map(|it| &it.shape) {
        Some(DataValue::Text(text)) if !text.trim().is_empty() => text.trim(),
        None | Some(DataValue::Null | DataValue::Text(_)) => {
            return unusable(
                "There is no `description` to trigger on",
                "Add `description: Use when …`, naming the requests that it serves",
            );
        }
        Some(_) => {
            return unusable(
                "`description` is not text, so there is nothing to trigger on",
                "Write it as one quoted sentence that starts `Use when`",
            );
        }
    };
    let length = text.chars().count();
    let listed = length
        + data
            .text_at("when_to_use")
            .map_or(0, |it| it.trim().chars().count());
    let (refusers, what, length, most): (&[SkillClient], _, _, _) = if length > MAX_DESCRIPTION {
        (&[Spec, Opencode], "`description`", length, MAX_DESCRIPTION)
    } else if listed > MAX_LISTED {
        (&[], "`description` with `when_to_use`", listed, MAX_LISTED)
    } else {
        return;
    };
    let issue = format!("{what} has {length} characters, over the limit of {most}");
    let fix = format!("Keep its triggers within {most} characters, and move the rest to the body");
    loader.fault(
        "description too long",
        (refusers, Grade::Minor),
        line,
        &issue,
        &fix,
    );
    loader
        .findings
        .last_mut()
        .into_iter()
        .for_each(|it| it.evidence.push(excerpt(text)));
}

pub fn is_kebab_case(name: &str) -> bool {
    let is_allowed = |it: u8| it.is_ascii_lowercase() || it.is_ascii_digit();
    name.split('-')
        .all(|part| !part.is_empty() && part.bytes().all(is_allowed))
}

pub fn in_kebab_case(name: &str) -> String {
    let parts = name
        .split(|it: char| !it.is_ascii_alphanumeric())
        .filter(|it| !it.is_empty());
    parts.collect::<Vec<_>>().join("-").to_ascii_lowercase()
}
