//! D10: the manifests, hooks and documents of a plugin or a marketplace.

mod codex;
mod documents;
mod hooks;
mod manifest;
mod marketplace;
mod servers;
#[cfg(test)]
mod tests;

use super::finding::{Grade, SkillFinding};
use super::package::{
    CLAUDE_MARKETPLACE, CLAUDE_PLUGIN, CODEX_MARKETPLACE, CODEX_PLUGIN, Kind, PackageFile,
};
use super::subject::{Inspection, SkillClient, Subject};
use crate::code::data::{Data, DataValue};
use crate::code::text::{counted, normal_path};

/// Of one rule in one file. Beyond these, the rest are counted.
const MAX_ALIKE: usize = 3;

type ManifestCheck = fn(&mut Faults, &Data);

/// Takes down the faults of one file.
struct Faults<'a> {
    subject: Subject<'a>,
    path: &'a str,
    /// The grade of a fault that stops the load: no blocker for a client that reads another file.
    fatal: Grade,
    findings: &'a mut Vec<SkillFinding>,
}

/// The JSON type that a key must have.
#[derive(Clone, Copy)]
enum Type {
    Text,
    Flag,
    List,
    Object,
    /// A path, or a list of them.
    Paths,
    /// A path, an object, or a list of either.
    Declaration,
}

pub(super) fn check(subject: Subject, out: &mut Inspection) {
    let package = subject.package;
    // A client's own folder, such as `.claude`, is not held to the rules of a plugin.
    let has_manifest = package
        .kind
        .manifests()
        .iter()
        .any(|path| package.file(path).is_some());
    if package.kind == Kind::Plugin && package.folder.starts_with('.') && !has_manifest {
        return;
    }
    let mut findings = Vec::new();
    let manifests: &[(_, _, ManifestCheck)] = match package.kind {
        Kind::Skill => &[],
        Kind::Plugin => &[
            (CLAUDE_PLUGIN, SkillClient::Claude, manifest::check),
            (CODEX_PLUGIN, SkillClient::Codex, codex::plugin),
        ],
        Kind::Marketplace => &[
            (CLAUDE_MARKETPLACE, SkillClient::Claude, marketplace::check),
            (CODEX_MARKETPLACE, SkillClient::Codex, codex::marketplace),
        ],
    };
    for &(path, reader, check) in manifests {
        let mut faults = Faults::of(subject, path, reader, &mut findings);
        match package.file(path).and_then(|file| faults.json(file)) {
            Some(
                data @ Data {
                    shape: DataValue::Map(_),
                    ..
                },
            ) => check(&mut faults, data),
            Some(data) => faults.stop(data, "The manifest is not an object", "Wrap it in `{}`"),
            None => {}
        }
    }
    hooks::check(subject, &mut findings);
    if package.kind == Kind::Plugin {
        manifest::layout(subject, &mut findings);
        servers::check(subject, &mut findings);
        documents::check(subject, &mut findings);
    }
    out.findings.extend(grouped(findings));
}

fn grouped(mut findings: Vec<SkillFinding>) -> Vec<SkillFinding> {
    let kind = |it: &SkillFinding| (it.path.clone(), it.rule.clone(), it.severity);
    findings.sort_by_cached_key(kind);
    let mut kept = Vec::new();
    for alike in findings.chunk_by(|one, next| kind(one) == kind(next)) {
        kept.extend(alike.iter().take(MAX_ALIKE).cloned());
        if let Some(last) = kept.last_mut().filter(|_| alike.len() > MAX_ALIKE) {
            last.issue += &format!(
                " (and {})",
                counted(alike.len() - MAX_ALIKE, "more such fault")
            );
        }
    }
    kept
}

impl<'a> Faults<'a> {
    fn of(
        subject: Subject<'a>,
        path: &'a str,
        reader: SkillClient,
        findings: &'a mut Vec<SkillFinding>,
    ) -> Self {
        let is_read = subject.client.is_none_or(|client| client == reader);
        Self {
            subject,
            path,
            fatal: if is_read {
                Grade::Blocker
            } else {
                Grade::Minor
            },
            findings,
        }
    }

    fn add(&mut self, (rule, grade): (&str, Grade), line: u32, issue: &str, fix: &str) {
        // D10 is for plugins only, and a skill's own hooks are part of its loading.
        let dimension = if self.subject.package.kind == Kind::Skill {
            1
        } else {
            10
        };
        let (grade, place) = (grade.min(self.fatal), (self.path, Some(line)));
        self.findings.push(SkillFinding::new(
            (dimension, rule),
            grade,
            place,
            issue,
            fix,
        ));
    }

    fn stop(&mut self, at: &Data, issue: &str, fix: &str) {
        let issue = format!("{issue}, so it does not load");
        self.add(("invalid manifest", Grade::Blocker), at.line, &issue, fix);
    }

    fn json<'f>(&mut self, file: &'f PackageFile) -> Option<&'f Data> {
        let parsed = file.json()?.inspect_err(|error| {
            let issue = format!(
                "It is not valid JSON ({}), so it does not load",
                error.cause
            );
            let fix = "Correct the syntax: JSON allows no comment or trailing comma";
            self.add(
                ("invalid JSON", Grade::Blocker),
                error.line.max(1),
                &issue,
                fix,
            );
        });
        parsed.ok()
    }

    /// The text at a key that `owner` cannot do without.
    fn required<'d>(&mut self, data: &'d Data, key: &str, owner: &str) -> Option<&'d str> {
        let text = data.text_at(key).filter(|it| !it.trim().is_empty());
        if text.is_none() {
            let (issue, fix) = (
                format!("{owner} has no `{key}`"),
                format!("Add `{key}`, as text"),
            );
            self.stop(data.get(key).unwrap_or(data), &issue, &fix);
        }
        text
    }

    fn types(&mut self, data: &Data, types: &[(&str, Type)]) {
        for (keys, wanted) in types {
            let values = keys
                .split(' ')
                .filter_map(|key| Some((key, data.get(key)?)));
            for (key, value) in values.filter(|(_, value)| !wanted.fits(value)) {
                let name = wanted.name();
                self.stop(
                    value,
                    &format!("`{key}` is not {name}"),
                    &format!("Write it as {name}"),
                );
            }
        }
    }

    /// A path that must start with `./`, stay inside the folder, and exist.
    fn path(&mut self, key: &str, at: &Data, path: &str) {
        if path.split(['/', '\\']).any(|part| part == "..") {
            let issue = format!("The path `{path}` in `{key}` leaves the folder");
            self.stop(
                at,
                &issue,
                "Move what it names inside, and write the path from `./`",
            );
        } else if !path.starts_with("./") && (key, path) != ("skills", ".") {
            let issue = format!("The path `{path}` in `{key}` does not start with `./`");
            self.stop(
                at,
                &issue,
                "Write it from the folder's root, starting with `./`",
            );
        } else if self.is_missing(path) {
            let issue = format!("`{key}` names `{path}`, which does not exist");
            self.add(
                ("missing path", Grade::Major),
                at.line,
                &issue,
                "Add it, or correct the path",
            );
        }
    }

    fn is_missing(&self, path: &str) -> bool {
        let path = normal_path(path);
        !path.is_empty() && (self.subject.exists)(&path) == Some(false)
    }
}

impl Type {
    fn fits(self, value: &Data) -> bool {
        let mut shapes = value.one_or_many().iter().map(|it| &it.shape);
        match self {
            Self::Text => value.text().is_some(),
            Self::Flag => matches!(value.shape, DataValue::Bool(_)),
            Self::List => matches!(value.shape, DataValue::List(_)),
            Self::Object => matches!(value.shape, DataValue::Map(_)),
            Self::Paths => shapes.all(|it| matches!(it, DataValue::Text(_))),
            Self::Declaration => {
                shapes.all(|it| matches!(it, DataValue::Text(_) | DataValue::Map(_)))
            }
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Flag => "`true` or `false`",
            Self::List => "a list",
            Self::Object => "an object",
            Self::Paths => "a path or a list of paths",
            Self::Declaration => "a path or an object",
        }
    }
}
