//! Runs the checks that read one file at a time.

use std::collections::BTreeSet;

use super::check::{Check, FileFilter, MarkerContext, Method};
use super::gap::{Gap, GapKind, TOO_COMPLEX, gap_on_panic};
use super::hit::Hit;
use super::located_hit::LocatedHit;
use super::markers::{Marker, Markers, mentions_marker};
use super::source::ParsedSource;
use crate::code::change::{FileChange, Side};
use crate::code::parallel::map_on_cores;

/// Runs some checks on one side of a change's files.
pub(super) struct FileChecker<'a> {
    pub files: &'a [FileChange],
    pub side: Side,
    /// The checks to run.
    pub checks: &'a [&'static Check],
    /// Every check, even those that are not to run.
    pub catalogue: &'a [&'static Check],
    /// The indexes of the files that are test code, whatever their paths say.
    pub test_modules: &'a BTreeSet<usize>,
}

/// What the checks found on one side of one file.
#[derive(Default)]
pub(super) struct FileHits {
    pub hits: Vec<LocatedHit>,
    /// All the file's markers, in order.
    pub markers: Vec<CheckedMarker>,
    pub gaps: Vec<Gap>,
}

/// A marker, with what the checks of markers said of it.
pub(super) struct CheckedMarker {
    pub marker: Marker,
    /// The hit to report if the marker turns out to answer nothing.
    pub hit_if_unused: Option<LocatedHit>,
}

/// How much of a file the syntax checks are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Focus {
    /// The nodes that the change touches.
    Change,
    Whole,
}

impl FileHits {
    /// Whether anything in the file may become a finding.
    pub fn has_hits(&self) -> bool {
        !self.hits.is_empty()
            || self
                .markers
                .iter()
                .any(|marker| marker.hit_if_unused.is_some())
    }
}

impl FileChecker<'_> {
    /// Checks the files at `indexes` on all cores, and returns one entry for each.
    pub fn check(&self, indexes: &[usize]) -> Vec<FileHits> {
        map_on_cores(indexes, |&index| {
            // One grammar's or check's failure must not cost the other files their review.
            let path = &self.files[index].path;
            gap_on_panic(path, "the checks", || self.check_file(index)).unwrap_or_else(|gap| {
                FileHits {
                    gaps: vec![gap],
                    ..FileHits::default()
                }
            })
        })
    }

    fn check_file(&self, index: usize) -> FileHits {
        let file = &self.files[index];
        let Some(mut source) = ParsedSource::new(file, self.side) else {
            return FileHits::default();
        };
        if self.test_modules.contains(&index) {
            source = source.into_test_file();
        }
        let markers = Markers::find(&source);
        let mut found = FileHits::default();

        // A file that only moved is not checked. Its markers still count, since a check of the
        // whole change can find something in it.
        let mut running = Vec::new();
        if !file.edits().is_empty() {
            let focus = self.focus(file, &markers);
            running = self.checks_for(&source, focus);
            if focus == Focus::Change && self.can_skim(&source, &running) {
                source.skim();
            }
            for (check, hit) in run_checks(&source, &running, focus, &mut found.gaps) {
                let located = LocatedHit::new(check, hit, &source, index, &markers);
                found.hits.push(located);
            }
        }

        let context = MarkerContext {
            source: &source,
            running: &running,
            catalogue: self.catalogue,
        };
        for marker in &markers.all {
            let hit_if_unused = check_marker(marker, &context)
                .map(|(check, hit)| LocatedHit::new(check, hit, &source, index, &markers));
            found.markers.push(CheckedMarker {
                marker: marker.clone(),
                hit_if_unused,
            });
        }
        found
    }

    fn focus(&self, file: &FileChange, markers: &Markers) -> Focus {
        // A marker that comes or goes bears on code that the change does not touch.
        let gains_marker = markers.all.iter().any(|marker| marker.is_added);
        if self.side == Side::Base || gains_marker || loses_marker(file) {
            Focus::Whole
        } else {
            Focus::Change
        }
    }

    /// The checks that run on this file.
    fn checks_for(&self, source: &ParsedSource, focus: Focus) -> Vec<&'static Check> {
        let mut checks = self.checks.to_vec();
        checks.retain(|check| check.reads(source));
        if focus == Focus::Change && source.changes_only_preamble() {
            checks.retain(|check| check.languages().is_none());
        }
        checks
    }

    /// Whether the file needs a syntax tree, but only of the code that the change touches.
    ///
    /// The whole catalogue is asked, so that turning one check off does not alter the tree that the
    /// others see.
    fn can_skim(&self, source: &ParsedSource, running: &[&'static Check]) -> bool {
        running.iter().any(|check| check.languages().is_some())
            && !self
                .catalogue
                .iter()
                .any(|check| check.needs_whole_tree(source))
    }
}

/// Whether the change removes a line that may hold a marker.
fn loses_marker(file: &FileChange) -> bool {
    let Some(text) = file.text(Side::Base) else {
        return false;
    };
    file.changed_lines(Side::Base)
        .any(|line| mentions_marker(text.line(line)))
}

/// Runs `checks` on a file, and adds to `gaps` what they could not do.
fn run_checks(
    source: &ParsedSource,
    checks: &[&'static Check],
    focus: Focus,
    gaps: &mut Vec<Gap>,
) -> Vec<(&'static Check, Hit)> {
    let path = &source.file.path;
    let mut hits = Vec::new();
    match gap_on_panic(path, "the syntax checks", || walk(source, checks, focus)) {
        Ok(found) => hits = found,
        Err(gap) => gaps.push(gap),
    }
    for &check in checks {
        match gap_on_panic(path, check.id, || scan(source, check)) {
            Ok(found) => hits.extend(found.into_iter().map(|hit| (check, hit))),
            Err(gap) => gaps.push(gap),
        }
    }
    if has_syntax_check(checks)
        && let Some(gap) = parse_gap(source)
    {
        tracing::debug!(path, reason = gap.reason, "a file is not fully checked");
        gaps.push(gap);
    }
    hits
}

fn has_syntax_check(checks: &[&'static Check]) -> bool {
    checks
        .iter()
        .any(|check| matches!(check.method, Method::Syntax { .. }))
}

/// Runs the [`Method::Syntax`] checks among `checks`, in one walk of the tree.
fn walk(
    source: &ParsedSource,
    checks: &[&'static Check],
    focus: Focus,
) -> Vec<(&'static Check, Hit)> {
    if !has_syntax_check(checks) {
        return Vec::new();
    }
    let Some(tree) = source.tree() else {
        return Vec::new();
    };
    let mut hits = Vec::new();
    let is_wanted = |lines| focus == Focus::Whole || source.may_affect(lines);
    tree.walk(is_wanted, |node_path| {
        let role = node_path.node.role();
        for &check in checks {
            if let Method::Syntax { roles, visit, .. } = check.method
                && roles.contains(&role)
            {
                hits.extend(visit(node_path).into_iter().map(|hit| (check, hit)));
            }
        }
    });
    hits.retain(|(check, hit)| counts(source, check, hit));
    hits
}

/// Runs a check that reads a file by itself. Any other check finds nothing here.
fn scan(source: &ParsedSource, check: &Check) -> Vec<Hit> {
    match check.method {
        Method::Text(scan) => scan(source),
        Method::Code { scan, .. } => {
            let mut hits = scan(source);
            hits.retain(|hit| counts(source, check, hit));
            hits
        }
        Method::Syntax { .. } | Method::Change(_) | Method::Markers(_) | Method::Skills(_) => {
            Vec::new()
        }
    }
}

/// The first hit that a running [`Method::Markers`] check has for `marker`.
fn check_marker(marker: &Marker, context: &MarkerContext) -> Option<(&'static Check, Hit)> {
    context
        .running
        .iter()
        .find_map(|&check| match check.method {
            Method::Markers(judge) => Some((check, judge(marker, context)?)),
            _ => None,
        })
}

/// Whether a hit in code counts. It does not if a patch hides its lines, or if it lies in an inline
/// test and the check is for product code.
fn counts(source: &ParsedSource, check: &Check, hit: &Hit) -> bool {
    if !source.text.knows(hit.lines) {
        return false;
    }
    check.files != FileFilter::ProductCode || !source.is_test(hit.lines.first)
}

/// The gap that a file leaves if it could not be parsed, or has a parse error on a changed line.
fn parse_gap(source: &ParsedSource) -> Option<Gap> {
    let path = &source.file.path;
    let Some(tree) = source.tree() else {
        return Some(Gap::new(path, GapKind::Unchecked, TOO_COMPLEX));
    };
    // A hunk is seldom whole code, and its file is already reported as partly read.
    let line = tree.first_error(|lines| source.text.is_whole() && source.changes(lines))?;
    let name = source.language?.spec().name;
    let reason =
        format!("it does not parse as {name} at line {line}, so checks may miss defects there");
    Some(Gap::new(path, GapKind::Partial, reason))
}
