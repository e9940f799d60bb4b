//! What a check is: its id, its manual page, the files that it reads and how it is called.

use super::change_view::{ChangeView, CrossFileHits};
use super::hit::Hit;
use super::markers::{Marker, MarkerTarget};
use super::source::ParsedSource;
use crate::code::change::{FileChange, FileClass};
use crate::code::finding::{Category, Gate, Severity};
use crate::code::syntax::{Language, NodePath, Role};
use crate::skills::SkillFinding;

/// One kind of defect, how to find it, and its manual page.
#[derive(Debug)]
pub struct Check {
    /// Its name in findings, markers and the configuration.
    pub id: &'static str,
    /// What it finds, in one line.
    pub summary: &'static str,
    /// The hard gate that its findings of `high` or worse trip.
    pub gate: Option<Gate>,
    pub(crate) category: Category,
    pub(crate) page: ManualPage,
    pub(crate) files: FileFilter,
    pub(crate) method: Method,
}

/// The sections of a check's manual page, in Markdown.
#[derive(Debug)]
pub struct ManualPage {
    /// The section "What it finds".
    pub finds: &'static str,
    /// The section "Why it matters".
    pub matters: &'static str,
    /// The section "Example".
    pub example: &'static str,
    /// The section "What stays quiet".
    pub quiet: &'static str,
}

/// Which text files a check reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileFilter {
    /// Files that people wrote, without their tests.
    ProductCode,
    /// Files that people wrote, tests too.
    Authored,
    /// Every file that the configuration does not exclude, even a generated or vendored one.
    Included,
    /// Every file, even an excluded one.
    Everything,
}

/// How the engine calls a check.
#[derive(Debug)]
pub enum Method {
    /// The engine walks a file's syntax tree once for all such checks. It calls `visit` on each
    /// node that has one of the `roles` and that the change touches.
    Syntax {
        languages: &'static [Language],
        roles: &'static [Role],
        visit: fn(NodePath) -> Vec<Hit>,
        /// Says in which files the check needs even the functions that the change leaves alone.
        /// In the others the engine may not parse those.
        needs_whole_tree: Option<fn(&ParsedSource) -> bool>,
    },
    /// The check is given each changed file in one of the `languages`. It walks the tree itself,
    /// if it must.
    Code {
        languages: &'static [Language],
        scan: fn(&ParsedSource) -> Vec<Hit>,
    },
    /// The check is given each changed text file, in any language.
    Text(fn(&ParsedSource) -> Vec<Hit>),
    /// The check is given the whole change and the repository, once.
    Change(fn(ChangeView) -> CrossFileHits),
    /// The check is given each marker of a changed file. The hit that it returns is reported only
    /// if the marker answers no other hit.
    Markers(fn(&Marker, &MarkerContext) -> Option<Hit>),
    /// The check is given each new defect of the skills that the change touches, and returns a
    /// severity for those that it reports. No marker silences them.
    Skills(fn(&SkillFinding) -> Option<Severity>),
}

/// What a check of markers is told, besides the marker.
pub struct MarkerContext<'a> {
    /// The file that holds the marker.
    pub source: &'a ParsedSource<'a>,
    /// The checks that run on that file.
    pub running: &'a [&'static Check],
    /// Every check, even those that are turned off.
    pub catalogue: &'a [&'static Check],
}

impl FileFilter {
    /// Whether `file` passes. `is_test` is asked only if the answer matters.
    pub(super) fn admits(self, file: &FileChange, is_test: impl Fn() -> bool) -> bool {
        match self {
            Self::ProductCode => file.class == FileClass::Authored && !is_test(),
            Self::Authored => file.class == FileClass::Authored,
            Self::Included => file.class != FileClass::Excluded,
            Self::Everything => true,
        }
    }
}

impl Check {
    /// The manual page, in Markdown.
    pub fn manual(&self) -> String {
        let Self { id, summary, .. } = self;
        let ManualPage {
            finds,
            matters,
            example,
            quiet,
        } = self.page;
        let languages = match self.languages() {
            Some(languages) => {
                let names: Vec<_> = languages
                    .iter()
                    .map(|language| language.spec().name)
                    .collect();
                format!("\n\nLanguages: {}.", names.join(", "))
            }
            None => String::new(),
        };
        format!(
            "# {id}\n\n{summary}.\n\n## What it finds\n\n{finds}{languages}\n\n\
             ## Why it matters\n\n{matters}\n\n## Example\n\n{example}\n\n\
             ## What stays quiet\n\n{quiet}\n\n## How to silence it\n\n{}\n",
            self.how_to_silence()
        )
    }

    /// The languages that it reads, or `None` if it reads any text.
    pub(crate) fn languages(&self) -> Option<&'static [Language]> {
        match self.method {
            Method::Syntax { languages, .. } | Method::Code { languages, .. } => Some(languages),
            _ => None,
        }
    }

    /// Whether `marker` lists this check's id, or overrides its gate.
    pub(crate) fn is_named_by(&self, marker: &Marker) -> bool {
        match &marker.target {
            MarkerTarget::OverrideId(id) => self.gate.is_some_and(|gate| gate.override_id() == *id),
            MarkerTarget::Checks(ids) => ids.iter().any(|id| id == self.id),
        }
    }

    /// Whether `marker` has what it takes to silence `hit`: this check's name and a reason. Only an
    /// override answers a hit that trips a gate.
    pub(super) fn is_answered_by(&self, marker: &Marker, hit: &Hit) -> bool {
        let trips_gate = self.gate.is_some() && hit.severity >= Severity::High;
        let is_strong_enough = marker.gate().is_some() || !trips_gate;
        marker.has_reason && self.is_named_by(marker) && is_strong_enough
    }

    /// Whether it runs on this file.
    pub(super) fn reads(&self, source: &ParsedSource) -> bool {
        if !self.files.admits(source.file, || source.is_test_file()) {
            return false;
        }
        match self.languages() {
            Some(languages) => source
                .language
                .is_some_and(|language| languages.contains(&language)),
            None => true,
        }
    }

    /// Whether it needs the syntax tree of all of this file.
    pub(super) fn needs_whole_tree(&self, source: &ParsedSource) -> bool {
        match self.method {
            Method::Syntax {
                needs_whole_tree: Some(needs_whole_tree),
                ..
            } => needs_whole_tree(source),
            _ => false,
        }
    }

    /// The last section of the manual page.
    fn how_to_silence(&self) -> String {
        const HOW: &str = "in a comment on the line or directly above it. The reason is required, \
                           and the review lists the marker";
        const NO_MARKER: &str = "No marker does, since a skill could ship it. Exclude the path, or turn the check `off`.";
        let ignore = format!("`proofmark: ignore[{}] reason`", self.id);
        match (self.gate, &self.method) {
            (_, Method::Markers(_)) => "Remove the marker, or turn the check `off`.".to_owned(),
            (_, Method::Skills(_)) => NO_MARKER.to_owned(),
            (None, _) => format!("Write {ignore} {HOW}."),
            (Some(gate), _) => format!(
                "Write `OVERRIDE: code-philosophy/{} — reason` {HOW}. For a finding that does not \
                 trip gate {gate}, {ignore} also serves.",
                gate.override_id()
            ),
        }
    }
}
