//! What a check is, and what it reports.

use super::cross_file::{ChangeView, CrossFileHits};
use super::source::ParsedSource;
use crate::code::change::Lines;
use crate::code::finding::{Category, Confidence, Gate, Severity};
use crate::code::syntax::{Language, Node, NodePath, Role};

/// One kind of defect, how to find it, and its manual page.
#[derive(Debug)]
pub struct Check {
    pub id: &'static str,
    /// One line, for lists.
    pub summary: &'static str,
    /// The hard gate that its findings of `high` or worse trip.
    pub gate: Option<Gate>,
    pub(crate) category: Category,
    pub(crate) page: ManualPage,
    pub(crate) reach: FileFilter,
    pub(crate) method: Method,
}

/// The sections of a manual page, in Markdown.
#[derive(Debug)]
pub struct ManualPage {
    pub finds: &'static str,
    pub matters: &'static str,
    pub example: &'static str,
    pub quiet: &'static str,
}

/// Which text files a check reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileFilter {
    /// Authored files, without their tests.
    ProductCode,
    /// Authored files, tests too.
    Authored,
    /// All that the configuration does not exclude.
    Included,
    Everything,
}

/// How a check reads a file.
#[derive(Debug)]
pub enum Method {
    /// It is shown each node of these roles that the change touches.
    Syntax {
        languages: &'static [Language],
        roles: &'static [Role],
        visit: fn(NodePath) -> Vec<Hit>,
    },
    /// It reads a file in one of these languages itself, walking the tree only if it must.
    Code {
        languages: &'static [Language],
        scan: fn(&ParsedSource) -> Vec<Hit>,
    },
    /// It reads the changed lines itself.
    Text(fn(&ParsedSource) -> Vec<Hit>),
    /// It is shown the whole change and the repository, once.
    Change(fn(ChangeView) -> CrossFileHits),
    /// It judges markers, once the other checks have run.
    Markers,
    /// It reads the skills that the change touches, and obeys no marker.
    Skills,
}

/// What a finding says. It never quotes source, which may hold a secret.
#[derive(Debug, Clone)]
pub struct Message {
    pub title: String,
    pub impact: &'static str,
    pub fix: &'static str,
}

/// A symptom, which becomes a finding if it is new and no marker answers it.
#[derive(Debug, Clone)]
pub struct Hit {
    pub severity: Severity,
    pub confidence: Confidence,
    pub message: Message,
    /// The lines to cite.
    pub lines: Lines,
    /// All the lines that make it a defect.
    pub extent: Lines,
    /// Where its statement starts: a marker there counts too.
    pub start: u32,
    /// What stays the same when the code round it is edited.
    pub identity: String,
    /// What stays the same when it is moved.
    pub code: String,
    /// Becomes the finding's `secret_digest`.
    pub secret_digest: Option<String>,
}

impl Check {
    /// The manual page, in Markdown.
    pub fn manual(&self) -> String {
        let Self {
            id,
            summary,
            page:
                ManualPage {
                    finds,
                    matters,
                    example,
                    quiet,
                },
            ..
        } = self;
        let languages = match self.languages() {
            Some(languages) => {
                let names: Vec<_> = languages.iter().map(|it| it.spec().name).collect();
                format!("\n\nLanguages: {}.", names.join(", "))
            }
            None => String::new(),
        };
        format!(
            "# {id}\n\n{summary}.\n\n## What it finds\n\n{finds}{languages}\n\n\
             ## Why it matters\n\n{matters}\n\n## Example\n\n{example}\n\n\
             ## What stays quiet\n\n{quiet}\n\n## How to silence it\n\n{}\n",
            self.silencing()
        )
    }

    /// `None` for a check that reads any text.
    pub(crate) fn languages(&self) -> Option<&'static [Language]> {
        match self.method {
            Method::Syntax { languages, .. } | Method::Code { languages, .. } => Some(languages),
            _ => None,
        }
    }

    fn silencing(&self) -> String {
        const HOW: &str = "in a comment on the line or directly above it. The reason is required, \
                           and the review lists the marker";
        let ignore = format!("`proofmark: ignore[{}] reason`", self.id);
        match (self.gate, &self.method) {
            (_, Method::Markers) => "Remove the marker, or turn the check `off`.".to_owned(),
            (_, Method::Skills) => {
                "No marker does, since a skill could ship it. Exclude the path, or \
                                    turn the check `off`."
                    .to_owned()
            }
            (None, _) => format!("Write {ignore} {HOW}."),
            (Some(gate), _) => format!(
                "Write `OVERRIDE: code-philosophy/{} — reason` {HOW}. For a finding that does not \
                 trip gate {gate:?}, {ignore} also serves.",
                gate.override_id()
            ),
        }
    }
}

impl Hit {
    /// A symptom in plain text, known by `code`.
    pub fn in_text(lines: Lines, code: &str, severity: Severity, message: Message) -> Self {
        let code: String = code.split_whitespace().collect();
        let (identity, confidence) = (code.clone(), Confidence::High);
        Self {
            severity,
            confidence,
            message,
            lines,
            extent: lines,
            start: lines.first,
            identity,
            code,
            secret_digest: None,
        }
    }

    /// A symptom at `site`, which `whole` makes a defect.
    pub fn in_syntax(site: Node, whole: Node, severity: Severity, message: Message) -> Self {
        let hit = Self::in_text(site.lines(), &site.code(), severity, message);
        Self {
            extent: whole.lines(),
            code: whole.code() + &hit.code,
            ..hit
        }
    }
}
