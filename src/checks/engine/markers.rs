//! Comments that answer a finding: gate overrides and `ignore` markers.

use std::collections::BTreeMap;

use memchr::memmem;

use super::check::{Check, Hit};
use super::source::ParsedSource;
use crate::code::change::Lines;
use crate::code::finding::{Gate, Severity};
use crate::code::syntax::Role;
use crate::code::text::shortened;

const OVERRIDE: &str = "OVERRIDE:";
const IGNORE: &str = "proofmark:";
const LEADERS: [&str; 9] = ["//", "#", "/*", "*", "--", ";", "<!--", "%", "REM"];

/// A reason may run on over this many comment lines.
const COMMENT_LINES: u32 = 10;

/// A file's markers, in order.
#[derive(Debug, Default)]
pub(super) struct Markers {
    pub all: Vec<Marker>,
    /// The markers that speak of each line, by index.
    by_line: BTreeMap<u32, Vec<usize>>,
}

#[derive(Debug, Clone)]
pub struct Marker {
    pub subject: Subject,
    pub line: u32,
    /// As written, without the comment's delimiters.
    pub text: String,
    pub has_reason: bool,
    pub is_added: bool,
}

/// What a marker names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Subject {
    /// The number in an override.
    Principle(u32),
    Checks(Vec<String>),
}

impl Markers {
    pub fn of(source: &ParsedSource) -> Self {
        let text = source.text;
        let starts = |word| memmem::find_iter(text.as_str().as_bytes(), word);
        let mut lines: Vec<u32> = starts(OVERRIDE)
            .chain(starts(IGNORE))
            .map(|at| text.line_at(at))
            .collect();
        lines.sort_unstable();
        lines.dedup();
        let mut markers = Self::default();
        for marker in lines
            .into_iter()
            .filter_map(|line| Marker::on(source, line))
        {
            for line in lines_spoken_of(source, marker.line) {
                markers
                    .by_line
                    .entry(line)
                    .or_default()
                    .push(markers.all.len());
            }
            markers.all.push(marker);
        }
        markers
    }

    /// An `ignore` marker that speaks of `line`, names `id` and gives a reason.
    pub fn naming(&self, id: &str, line: u32) -> Option<&Marker> {
        let mut near = self
            .by_line
            .get(&line)?
            .iter()
            .map(|&index| &self.all[index]);
        near.find(|marker| marker.has_reason && marker.ids().iter().any(|it| it == id))
    }

    /// The indexes of the markers that answer a hit.
    pub fn answering(&self, check: &Check, hit: &Hit) -> Vec<usize> {
        let near = self.by_line.range(hit.lines.first..=hit.lines.last);
        let near = near
            .flat_map(|(_, it)| it)
            .chain(self.by_line.get(&hit.start).into_iter().flatten());
        near.copied()
            .filter(|&index| self.all[index].answers(check, hit))
            .collect()
    }
}

impl Marker {
    /// The gate that an override names. Of two that share an id, the first.
    pub fn gate(&self) -> Option<Gate> {
        Gate::ALL
            .into_iter()
            .find(|gate| self.subject == Subject::Principle(gate.override_id()))
    }

    /// What an `ignore` marker lists.
    pub fn ids(&self) -> &[String] {
        if let Subject::Checks(ids) = &self.subject {
            ids
        } else {
            &[]
        }
    }

    pub fn names(&self, check: &Check) -> bool {
        match &self.subject {
            Subject::Principle(id) => check.gate.is_some_and(|gate| gate.override_id() == *id),
            Subject::Checks(ids) => ids.iter().any(|id| id == check.id),
        }
    }

    fn answers(&self, check: &Check, hit: &Hit) -> bool {
        let trips_gate = check.gate.is_some() && hit.severity >= Severity::High;
        self.has_reason && self.names(check) && (self.gate().is_some() || !trips_gate)
    }

    fn on(source: &ParsedSource, line: u32) -> Option<Self> {
        let code = source.text.line(line);
        let starts = code
            .match_indices(OVERRIDE)
            .chain(code.match_indices(IGNORE))
            .take(4);
        starts.into_iter().find_map(|(column, _)| {
            let (before, written) = code.split_at(column);
            let ends = ["*/", "-->", "?>"]
                .iter()
                .filter_map(|end| written.find(end));
            let written = written[..ends.min().unwrap_or(written.len())].trim_end();
            let (subject, reason) = parse_override(written).or_else(|| parse_ignore(written))?;
            let is_comment = match source.role_at(line, column) {
                // A quoted marker is only being talked about.
                Some(role) => role == Role::Comment && !before.ends_with(['`', '"', '\'']),
                None => LEADERS
                    .iter()
                    .any(|leader| before.trim_end().ends_with(leader)),
            };
            let is_placeholder = reason.starts_with('<') && reason.ends_with('>');
            is_comment.then(|| Self {
                subject,
                line,
                text: shortened(written, 2000),
                has_reason: reason.contains(char::is_alphanumeric) && !is_placeholder,
                is_added: source.changes(Lines::one(line)),
            })
        })
    }
}

/// Whether a line may hold a marker.
pub fn mentions_marker(line: &str) -> bool {
    line.contains(OVERRIDE) || line.contains(IGNORE)
}

fn parse_override(written: &str) -> Option<(Subject, &str)> {
    let numbered = written
        .strip_prefix(OVERRIDE)?
        .trim_start()
        .strip_prefix("code-philosophy/")?;
    let rest = numbered.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let id = numbered[..numbered.len() - rest.len()].parse().ok()?;
    let reason = rest
        .trim_start()
        .strip_prefix(['—', '–', '-', ':'])
        .unwrap_or_default();
    Some((
        Subject::Principle(id),
        reason.trim_start_matches(['-', ' ']),
    ))
}

fn parse_ignore(written: &str) -> Option<(Subject, &str)> {
    let listed = written
        .strip_prefix(IGNORE)?
        .trim_start()
        .strip_prefix("ignore[")?;
    let (ids, reason) = listed.split_once(']')?;
    Some((
        Subject::Checks(ids.split(',').map(|id| id.trim().to_owned()).collect()),
        reason.trim(),
    ))
}

/// A marker speaks of its own line. Alone on it, it also speaks of the code right below its
/// comment, and of the line above if that opens the block it is in.
fn lines_spoken_of(source: &ParsedSource, line: u32) -> Vec<u32> {
    let is_comment = |line: &u32| is_all_comment(source, *line);
    if !is_comment(&line) {
        return vec![line];
    }
    let below = (line..line + COMMENT_LINES).find(|line| !is_comment(line));
    let above = (line.saturating_sub(COMMENT_LINES)..line).rfind(|line| !is_comment(line));
    let opener = above.filter(|&above| source.text.indent(above) < source.text.indent(line));
    [Some(line), below, opener].into_iter().flatten().collect()
}

/// With no grammar to ask, how the line starts has to tell.
fn is_all_comment(source: &ParsedSource, line: u32) -> bool {
    let (code, indent) = (source.text.line(line).trim(), source.text.indent(line));
    let is_comment_at = |column| Some(source.role_at(line, column)? == Role::Comment);
    let ends = is_comment_at(indent).zip(is_comment_at(indent + code.len().saturating_sub(1)));
    if let Some((opens, closes)) = ends {
        return opens && closes && !code.is_empty();
    }
    // `*p = 0;`, `#[attribute]` and `REMOTE=a` are code.
    let is_code = code.starts_with("#[")
        || (code.starts_with('*') && code.ends_with(';'))
        || code
            .strip_prefix("REM")
            .is_some_and(|rest| !rest.is_empty() && !rest.starts_with(' '));
    !is_code && LEADERS.iter().any(|leader| code.starts_with(leader))
}
