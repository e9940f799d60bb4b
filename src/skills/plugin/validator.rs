//! The tests that all of a plugin's configuration files share, and the grading of what they find.

use crate::code::data::{Data, DataValue};
use crate::code::text::{WordList, normal_path};
use crate::skills::context::{PackageContext, SkillClient};
use crate::skills::dimension;
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::{Kind, PackageFile};

/// The name of a rule, with the grade of breaking it.
pub(super) type GradedRule = (&'static str, Grade);

/// Checks one manifest, hooks file or the like, and collects its findings.
pub(super) struct ConfigValidator<'a> {
    pub context: PackageContext<'a>,
    path: &'a str,
    /// No finding is graded worse than this.
    pub max_grade: Grade,
    findings: &'a mut Vec<SkillFinding>,
}

/// The JSON type that the value of a key must have.
#[derive(Clone, Copy)]
pub(super) enum ExpectedType {
    Text,
    Boolean,
    List,
    Object,
    /// A path, or a list of them.
    Paths,
    /// A path, an object, or a list of either.
    Declaration,
}

impl<'a> ConfigValidator<'a> {
    /// A validator for a file that `reader` reads. If the user named another client, no defect of
    /// the file is more than minor.
    pub fn new(
        context: PackageContext<'a>,
        path: &'a str,
        reader: SkillClient,
        findings: &'a mut Vec<SkillFinding>,
    ) -> Self {
        let is_read = context.client.is_none_or(|client| client == reader);
        let max_grade = if is_read {
            Grade::Blocker
        } else {
            Grade::Minor
        };
        Self {
            context,
            path,
            max_grade,
            findings,
        }
    }

    /// Adds a finding.
    pub fn report(&mut self, (rule, grade): GradedRule, line: u32, issue: &str, fix: &str) {
        // D10 is for plugins only, and a skill's own hooks are part of its loading.
        let rule = match self.context.package.kind {
            Kind::Skill => (dimension::LOADING, rule),
            Kind::Plugin | Kind::Marketplace => (dimension::PLUGIN, rule),
        };
        let grade = grade.min(self.max_grade);
        let finding = SkillFinding::new(rule, grade, (self.path, Some(line)), issue, fix);
        self.findings.push(finding);
    }

    /// Adds a finding about a value for which the client refuses the whole file.
    pub fn reject(&mut self, value: &Data, issue: &str, fix: &str) {
        let issue = format!("{issue}, so it does not load");
        self.report(
            ("invalid manifest", Grade::Blocker),
            value.line,
            &issue,
            fix,
        );
    }

    /// Gives the content of a JSON file, or reports why it does not parse.
    pub fn parse_json<'f>(&mut self, file: &'f PackageFile) -> Option<&'f Data> {
        let error = match file.json()? {
            Ok(data) => return Some(data),
            Err(error) => error,
        };
        let rule = ("invalid JSON", Grade::Blocker);
        let issue = format!(
            "It is not valid JSON ({}), so it does not load",
            error.cause
        );
        let fix = "Correct the syntax: JSON allows no comment or trailing comma";
        self.report(rule, error.line.max(1), &issue, fix);
        None
    }

    /// Gives the text at a key, or reports that it is missing. `owner` names `data` in the finding.
    pub fn require_text<'d>(&mut self, data: &'d Data, key: &str, owner: &str) -> Option<&'d str> {
        let text = data.text_at(key).filter(|text| !text.trim().is_empty());
        if text.is_none() {
            let issue = format!("{owner} has no `{key}`");
            let fix = format!("Add `{key}`, as text");
            self.reject(data.get(key).unwrap_or(data), &issue, &fix);
        }
        text
    }

    /// Reports each key whose value has the wrong type.
    pub fn check_types(&mut self, data: &Data, types: &[(WordList, ExpectedType)]) {
        for (keys, expected) in types {
            for key in keys.iter() {
                if let Some(value) = data.get(key)
                    && !expected.fits(value)
                {
                    let issue = format!("`{key}` is not {}", expected.description());
                    let fix = format!("Write it as {}", expected.description());
                    self.reject(value, &issue, &fix);
                }
            }
        }
    }

    /// Reports a path that leaves the folder, does not start with `./`, or does not exist.
    pub fn check_path(&mut self, key: &str, value: &Data, path: &str) {
        let is_root_of_skills = key == "skills" && path == ".";
        if path.split(['/', '\\']).any(|part| part == "..") {
            let issue = format!("The path `{path}` in `{key}` leaves the folder");
            let fix = "Move what it names inside, and write the path from `./`";
            self.reject(value, &issue, fix);
        } else if !path.starts_with("./") && !is_root_of_skills {
            let issue = format!("The path `{path}` in `{key}` does not start with `./`");
            let fix = "Write it from the folder's root, starting with `./`";
            self.reject(value, &issue, fix);
        } else if self.is_missing(path) {
            let issue = format!("`{key}` names `{path}`, which does not exist");
            let fix = "Add it, or correct the path";
            self.report(("missing path", Grade::Major), value.line, &issue, fix);
        }
    }

    /// Whether a path from the package's folder is known not to exist.
    pub fn is_missing(&self, path: &str) -> bool {
        let path = normal_path(path);
        !path.is_empty() && self.context.lacks_path(&path)
    }
}

impl ExpectedType {
    fn fits(self, value: &Data) -> bool {
        let mut items = value.one_or_many().iter().map(|item| &item.shape);
        match self {
            Self::Text => value.text().is_some(),
            Self::Boolean => matches!(value.shape, DataValue::Bool(_)),
            Self::List => matches!(value.shape, DataValue::List(_)),
            Self::Object => matches!(value.shape, DataValue::Map(_)),
            Self::Paths => items.all(|item| matches!(item, DataValue::Text(_))),
            Self::Declaration => {
                items.all(|item| matches!(item, DataValue::Text(_) | DataValue::Map(_)))
            }
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Boolean => "`true` or `false`",
            Self::List => "a list",
            Self::Object => "an object",
            Self::Paths => "a path or a list of paths",
            Self::Declaration => "a path or an object",
        }
    }
}
