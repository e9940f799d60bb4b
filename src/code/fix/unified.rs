//! Reads the unified diff of a fix, and finds where its hunks belong.
//!
//! A model miscounts lines, and may leave the numbers out. So the counts in a hunk's header are
//! ignored, and a hunk is placed by its text. That is why this is not the parser of `--diff`, which
//! must believe the counts to tell a patch from the mail around it.

use std::ops::Range;

use super::obstacle::Obstacle;
use crate::code::change::unquoted_path;
use crate::code::text::{Pattern, normal_path, shortened};

/// What a diff names in place of the side of a file that does not exist.
const NO_FILE: &str = "/dev/null";
/// How much of a faulty line an error quotes.
const MAX_QUOTED_CHARS: usize = 80;

/// The indexes of some lines that go, and the lines that come in their place.
type LineEdit<'p> = (Range<usize>, Vec<&'p str>);

/// The edits of one fix.
#[derive(Debug)]
pub struct FixPatch<'p> {
    pub(super) files: Vec<FixOfFile<'p>>,
}

/// The edits of a fix to one file.
#[derive(Debug)]
pub(super) struct FixOfFile<'p> {
    pub path: String,
    pub is_new: bool,
    pub hunks: Vec<FixHunk<'p>>,
}

/// Some edits, with the unchanged lines around them.
#[derive(Debug)]
pub(super) struct FixHunk<'p> {
    /// The index of the first old line, if the header gives one.
    stated_start: Option<usize>,
    rows: Vec<(RowKind, &'p str)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum RowKind {
    Unchanged,
    Removed,
    Added,
}

/// How sure the place of a hunk must be.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HunkPlacement {
    /// For a patch as a model wrote it, whose result will be tested. Spaces at the end of a line do
    /// not count, and of several matches the one nearest to the stated line is taken.
    Likeliest,
    /// For a patch that the engine wrote. The lines must be where it says, or else in one place only.
    Certain,
}

impl<'p> FixPatch<'p> {
    /// Reads a diff. Whatever stands before a file's `---` line, or after its hunks, is passed over.
    pub fn parse(text: &'p str) -> Result<Self, Obstacle> {
        let mut files: Vec<FixOfFile> = Vec::new();
        let mut is_in_hunk = false;
        let mut lines = text.lines().peekable();
        while let Some(line) = lines.next() {
            if let Some(old) = line.strip_prefix("--- ")
                && let Some(new) = lines.next_if(|next| next.starts_with("+++ "))
            {
                files.push(FixOfFile::new(old, &new["+++ ".len()..])?);
                is_in_hunk = false;
            } else if let Some(file) = files.last_mut() {
                if line.starts_with("@@") {
                    file.hunks.push(FixHunk::new(line));
                    is_in_hunk = true;
                } else if is_in_hunk && let Some(hunk) = file.hunks.last_mut() {
                    is_in_hunk = hunk.take_row(line);
                    if !is_in_hunk && !ends_a_hunk(line) {
                        return Err(Obstacle::NoMargin(shortened(line, MAX_QUOTED_CHARS)));
                    }
                }
            }
        }
        if files.is_empty() || files.iter().any(|file| file.hunks.is_empty()) {
            return Err(Obstacle::NotAPatch);
        }
        Ok(Self { files })
    }

    /// Drops the edits of every file whose path is not wanted.
    pub fn retain(&mut self, is_wanted: impl Fn(&str) -> bool) {
        self.files.retain(|file| is_wanted(&file.path));
    }

    /// The path of each file that it edits or adds.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.path.as_str())
    }
}

/// Whether a line that is no row of a hunk may follow one. Any other has lost its margin, and to pass
/// over it would drop the edits below it.
fn ends_a_hunk(line: &str) -> bool {
    ["diff ", "index ", "Index: ", "```"]
        .iter()
        .any(|start| line.starts_with(start))
}

impl FixOfFile<'_> {
    /// A file with no hunk yet, from the names on its `---` and `+++` lines.
    fn new(old: &str, new: &str) -> Result<Self, Obstacle> {
        let (old, new) = (name_in(old), name_in(new));
        let is_new = old == NO_FILE;
        // Git's prefixes come as a pair, and without them `a/` is a real folder.
        let (old, new) = match new.strip_prefix("b/") {
            Some(path) if is_new || old != new => (old.strip_prefix("a/").unwrap_or(&old), path),
            _ => (old.as_str(), new.as_str()),
        };
        if !is_new && old != new {
            return Err(Obstacle::Removes(old.to_owned()));
        }
        Ok(Self {
            path: normal_path(new),
            is_new,
            hunks: Vec::new(),
        })
    }

    /// The text of a file that the fix adds.
    pub fn new_text(&self) -> String {
        let lines = self.hunks.iter().flat_map(FixHunk::new_lines);
        lines.map(|line| format!("{line}\n")).collect()
    }
}

/// The path on a `---` or `+++` line, without the date that may follow it.
fn name_in(field: &str) -> String {
    let name = field.split('\t').next().unwrap_or_default().trim_end();
    unquoted_path(name)
}

impl<'p> FixHunk<'p> {
    fn new(header: &str) -> Self {
        static OLD_RANGE: Pattern = Pattern::new(r"^@@ -([0-9]{1,9})(,0\b)?");
        let mut stated_start = None;
        if let Some(range) = OLD_RANGE.captures(header)
            && let Ok(line) = range[1].parse::<usize>()
        {
            // An empty range names the line before it.
            let is_empty = range.get(2).is_some();
            stated_start = Some(line.saturating_sub(usize::from(!is_empty)));
        }
        Self {
            stated_start,
            rows: Vec::new(),
        }
    }

    /// Adds a line of the diff, and says whether it belongs to a hunk.
    fn take_row(&mut self, line: &'p str) -> bool {
        let kind = match line.bytes().next() {
            // A file keeps its last line end, or its lack of one.
            Some(b'\\') => return true,
            // The margin of a blank line is often trimmed away.
            None | Some(b' ') => RowKind::Unchanged,
            Some(b'-') => RowKind::Removed,
            Some(b'+') => RowKind::Added,
            Some(_) => return false,
        };
        let text = line.get(1..).unwrap_or_default();
        self.rows.push((kind, text.trim_start_matches('\u{feff}')));
        true
    }

    /// The rows, without blank ones after the last that says something.
    fn rows(&self) -> &[(RowKind, &'p str)] {
        let last = self
            .rows
            .iter()
            .rposition(|&row| row != (RowKind::Unchanged, ""));
        &self.rows[..last.map_or(0, |last| last + 1)]
    }

    fn lines_but(&self, left_out: RowKind) -> Vec<&'p str> {
        let rows = self.rows().iter().filter(|(kind, _)| *kind != left_out);
        rows.map(|&(_, text)| text).collect()
    }

    fn new_lines(&self) -> Vec<&'p str> {
        self.lines_but(RowKind::Removed)
    }

    /// Each run of edits in a file with these lines.
    pub fn edits_in(
        &self,
        path: &str,
        lines: &[&str],
        placement: HunkPlacement,
    ) -> Result<Vec<LineEdit<'p>>, Obstacle> {
        let mut next = self.start_in(path, lines, placement)?;
        let mut edits = Vec::new();
        let is_edit = |row: &(RowKind, &str)| row.0 != RowKind::Unchanged;
        for run in self
            .rows()
            .chunk_by(|one, other| is_edit(one) == is_edit(other))
        {
            let added = run.iter().filter(|(kind, _)| *kind == RowKind::Added);
            let added: Vec<&str> = added.map(|&(_, text)| text).collect();
            let old = next..next + run.len() - added.len();
            next = old.end;
            if run.iter().any(is_edit) {
                edits.push((old, added));
            }
        }
        Ok(edits)
    }

    /// The index of the line at which the hunk starts.
    fn start_in(
        &self,
        path: &str,
        lines: &[&str],
        placement: HunkPlacement,
    ) -> Result<usize, Obstacle> {
        let old = self.lines_but(RowKind::Added);
        let places = places_of(&old, lines, placement);
        let stated = self.stated_start.filter(|start| places.contains(start));

        // Once a fix is made, its old lines may still be found: in a twin of the code, or as the start
        // of the new lines.
        if placement == HunkPlacement::Certain {
            let new = self.new_lines();
            let made_at = places_of(&new, lines, placement);
            let is_made = match stated {
                Some(start) => new.len() > old.len() && made_at.contains(&start),
                None => !made_at.is_empty() && (places.is_empty() || !old.starts_with(&new)),
            };
            if is_made {
                return Err(Obstacle::AlreadyMade(path.to_owned()));
            }
        }
        match (&places[..], stated, self.stated_start) {
            ([], ..) => Err(Obstacle::NotFound(path.to_owned())),
            (_, Some(start), _) | (&[start], ..) => Ok(start),
            (_, None, Some(near)) if placement == HunkPlacement::Likeliest => {
                let nearest = places.iter().min_by_key(|place| place.abs_diff(near));
                Ok(nearest.copied().unwrap_or(near))
            }
            _ => Err(Obstacle::Ambiguous(path.to_owned())),
        }
    }
}

/// Each index at which `lines` go on as `wanted`.
pub(super) fn places_of(wanted: &[&str], lines: &[&str], placement: HunkPlacement) -> Vec<usize> {
    let is_same = |(one, other): (&&str, &&str)| match placement {
        HunkPlacement::Likeliest => one.trim_end() == other.trim_end(),
        HunkPlacement::Certain => one == other,
    };
    let Some(last_start) = lines.len().checked_sub(wanted.len()) else {
        return Vec::new();
    };
    (0..=last_start)
        .filter(|&start| wanted.iter().zip(&lines[start..]).all(is_same))
        .collect()
}
