//! Finds markers: the comments by which an author answers a finding. An *override* names a hard
//! gate by number, and an *ignore* marker lists checks or rules by id.
//!
//! # Method
//!
//! The text is searched for the two words that start a marker, so a file with neither is not
//! parsed for this. A match is a marker if the rest of it is well formed and it stands in a
//! comment. The grammar says what is a comment; without one, a comment leader such as `#` must
//! come right before the word. A marker applies to its own line. If it is alone on that line, it
//! also applies to the first line below its comment, and to the line above if that opens its block.
//!
//! # Blind spots
//!
//! Any letter or digit passes for a reason, so nothing here knows whether the reason is good. The
//! reason must start on the marker's own line, and a line holds at most one marker. Without a
//! grammar, a string that looks like a comment is taken for one. A blank line between a marker and
//! its code breaks the link.

use std::collections::BTreeMap;

use memchr::memmem;

use super::hit::Hit;
use super::source::ParsedSource;
use crate::code::change::Lines;
use crate::code::finding::Gate;
use crate::code::syntax::Role;
use crate::code::text::shortened;

const OVERRIDE: &str = "OVERRIDE:";
const IGNORE: &str = "proofmark:";
const COMMENT_LEADERS: [&str; 9] = ["//", "#", "/*", "*", "--", ";", "<!--", "%", "REM"];
const COMMENT_ENDS: [&str; 3] = ["*/", "-->", "?>"];

/// A marker's comment may run on over this many lines.
const MAX_COMMENT_LINES: u32 = 10;
/// How many of the marker words on one line are tried.
const MAX_TRIES_ON_A_LINE: usize = 4;
/// A marker's text is cut to this width.
const MAX_TEXT_WIDTH: usize = 2000;

/// The markers of one file.
#[derive(Debug, Default)]
pub(super) struct Markers {
    /// Every marker, in file order.
    pub all: Vec<Marker>,
    /// The markers that apply to each line, as indexes into `all`.
    by_line: BTreeMap<u32, Vec<usize>>,
}

/// A comment that asks for a finding to be silenced.
#[derive(Debug, Clone)]
pub struct Marker {
    pub target: MarkerTarget,
    pub line: u32,
    /// The marker as it is written, without the comment's delimiters.
    pub text: String,
    pub has_reason: bool,
    /// Whether its line is one that the change adds.
    pub is_added: bool,
}

/// What a marker asks to silence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MarkerTarget {
    /// The number in an override, which stands for a gate.
    OverrideId(u32),
    /// The ids that an ignore marker lists.
    Checks(Vec<String>),
}

impl Markers {
    /// Finds the markers in a file.
    pub fn find(source: &ParsedSource) -> Self {
        let bytes = source.text.as_str().as_bytes();
        let mut lines: Vec<u32> = memmem::find_iter(bytes, OVERRIDE)
            .chain(memmem::find_iter(bytes, IGNORE))
            .map(|offset| source.text.line_at(offset))
            .collect();
        lines.sort_unstable();
        lines.dedup();

        let mut markers = Self::default();
        for line in lines {
            let Some(marker) = Marker::on_line(source, line) else {
                continue;
            };
            let index = markers.all.len();
            markers.all.push(marker);
            for covered in lines_covered(source, line) {
                markers.by_line.entry(covered).or_default().push(index);
            }
        }
        markers
    }

    /// An ignore marker that applies to `line`, lists `id` and gives a reason.
    pub fn ignoring(&self, id: &str, line: u32) -> Option<&Marker> {
        let indexes = self.by_line.get(&line)?;
        indexes
            .iter()
            .map(|&index| &self.all[index])
            .find(|marker| marker.has_reason && marker.ids().iter().any(|listed| listed == id))
    }

    /// The indexes of the markers that apply to a line of `hit`, or to the start of its statement.
    pub fn near(&self, hit: &Hit) -> impl Iterator<Item = usize> {
        self.by_line
            .range(hit.lines.first..=hit.lines.last)
            .map(|(_, indexes)| indexes)
            .chain(self.by_line.get(&hit.statement_start))
            .flatten()
            .copied()
    }
}

impl Marker {
    /// The gate that an override names. Where two gates share a number, it is the first.
    pub fn gate(&self) -> Option<Gate> {
        Gate::ALL
            .into_iter()
            .find(|gate| self.target == MarkerTarget::OverrideId(gate.override_id()))
    }

    /// The ids that an ignore marker lists. An override lists none.
    pub fn ids(&self) -> &[String] {
        match &self.target {
            MarkerTarget::Checks(ids) => ids,
            MarkerTarget::OverrideId(_) => &[],
        }
    }

    fn on_line(source: &ParsedSource, line: u32) -> Option<Self> {
        let code = source.text.line(line);
        code.match_indices(OVERRIDE)
            .chain(code.match_indices(IGNORE))
            .take(MAX_TRIES_ON_A_LINE)
            .find_map(|(column, _)| Self::at(source, line, column))
    }

    /// The marker that starts at `column` of `line`, if one does.
    fn at(source: &ParsedSource, line: u32, column: usize) -> Option<Self> {
        let (before, rest) = source.text.line(line).split_at(column);
        let end = COMMENT_ENDS.iter().filter_map(|end| rest.find(end)).min();
        let written = rest[..end.unwrap_or(rest.len())].trim_end();
        let (target, reason) = parse_override(written).or_else(|| parse_ignore(written))?;
        let is_comment = match source.role_at(line, column) {
            // A quoted marker is only being talked about.
            Some(role) => role == Role::Comment && !before.ends_with(['`', '"', '\'']),
            None => COMMENT_LEADERS
                .iter()
                .any(|leader| before.trim_end().ends_with(leader)),
        };
        if !is_comment {
            return None;
        }
        let is_placeholder = reason.starts_with('<') && reason.ends_with('>');
        Some(Self {
            target,
            line,
            text: shortened(written, MAX_TEXT_WIDTH),
            has_reason: reason.contains(char::is_alphanumeric) && !is_placeholder,
            is_added: source.changes(Lines::one(line)),
        })
    }
}

/// Whether a line may hold a marker.
pub fn mentions_marker(line: &str) -> bool {
    line.contains(OVERRIDE) || line.contains(IGNORE)
}

/// Splits an override into its target and its reason. A reason must follow a dash or a colon.
fn parse_override(written: &str) -> Option<(MarkerTarget, &str)> {
    let numbered = written
        .strip_prefix(OVERRIDE)?
        .trim_start()
        .strip_prefix("code-philosophy/")?;
    let rest = numbered.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let id = numbered[..numbered.len() - rest.len()].parse().ok()?;
    let reason = rest
        .trim_start()
        .strip_prefix(['—', '–', '-', ':'])
        .unwrap_or_default()
        .trim_start_matches(['-', ' ']);
    Some((MarkerTarget::OverrideId(id), reason))
}

/// Splits an ignore marker into its target and its reason.
fn parse_ignore(written: &str) -> Option<(MarkerTarget, &str)> {
    let listed = written
        .strip_prefix(IGNORE)?
        .trim_start()
        .strip_prefix("ignore[")?;
    let (ids, reason) = listed.split_once(']')?;
    let ids = ids.split(',').map(|id| id.trim().to_owned()).collect();
    Some((MarkerTarget::Checks(ids), reason.trim()))
}

/// The lines that the marker on `line` applies to.
fn lines_covered(source: &ParsedSource, line: u32) -> Vec<u32> {
    let mut covered = vec![line];
    if !is_all_comment(source, line) {
        return covered;
    }
    let is_outside_comment = |&other: &u32| !is_all_comment(source, other);
    if let Some(below) = (line..line + MAX_COMMENT_LINES).find(is_outside_comment) {
        covered.push(below);
    }
    // A line above that is indented less opens the block that the marker is in.
    if let Some(above) = (line.saturating_sub(MAX_COMMENT_LINES)..line).rfind(is_outside_comment)
        && source.text.indent(above) < source.text.indent(line)
    {
        covered.push(above);
    }
    covered
}

/// Whether a line holds a comment and no code.
fn is_all_comment(source: &ParsedSource, line: u32) -> bool {
    let code = source.text.line(line).trim();
    let first_column = source.text.indent(line);
    let last_column = first_column + code.len().saturating_sub(1);
    if let Some(first) = source.role_at(line, first_column)
        && let Some(last) = source.role_at(line, last_column)
    {
        return first == Role::Comment && last == Role::Comment && !code.is_empty();
    }
    // With no grammar to ask, how the line starts has to tell. But `#[attribute]`, `*p = 0;` and
    // `REMOTE=a` are code.
    let is_code = code.starts_with("#[")
        || (code.starts_with('*') && code.ends_with(';'))
        || code
            .strip_prefix("REM")
            .is_some_and(|rest| !rest.is_empty() && !rest.starts_with(' '));
    !is_code
        && COMMENT_LEADERS
            .iter()
            .any(|leader| code.starts_with(leader))
}
