//! The ways to read a quote, given all that a model may copy along with the code.

use crate::code::text::Pattern;

/// One way to read a quote: its pieces without white space, parted where it leaves lines out.
pub(super) type QuoteReading = Vec<String>;

/// The ways to read a quote that is meant to be exact, most literal first.
pub(super) fn exact_readings(quote: &str) -> Vec<QuoteReading> {
    let mut readings = Vec::new();
    for lines in without_margins(quote) {
        // A line of dots may be code, or stand for lines that were left out.
        let as_one_piece = compacted([lines.concat()]);
        let parted = compacted(lines.split(|line| is_elision(line)).map(<[&str]>::concat));
        for reading in [as_one_piece, parted] {
            if !reading.is_empty() && !readings.contains(&reading) {
                readings.push(reading);
            }
        }
    }
    readings
}

/// The ways to read a quote that may leave out lines anywhere without saying so. Each line is a
/// piece: as it is, and then as it would stand in a JSON string.
pub(super) fn loose_readings(quote: &str) -> Vec<QuoteReading> {
    let mut readings = Vec::new();
    for lines in without_margins(quote) {
        let pieces = compacted(lines);
        let escaped = pieces.iter().map(|piece| escaped(piece)).collect();
        readings.push(pieces);
        readings.push(escaped);
    }
    readings
}

/// The ways in which an exact quote of a notebook's cell can stand in the file: in a JSON string for
/// each line, or in one for them all.
pub(super) fn notebook_readings(quote: &str) -> Vec<QuoteReading> {
    let mut readings = Vec::new();
    for lines in without_margins(quote) {
        let lines: Vec<String> = lines.into_iter().map(escaped).collect();
        for between_lines in [r#"\n",""#, r"\n"] {
            readings.push(compacted([lines.join(between_lines)]));
        }
    }
    readings
}

/// Code as it stands in a JSON string, but for its white space.
fn escaped(code: &str) -> String {
    code.replace('\\', "\\\\").replace('"', "\\\"")
}

/// Whether a line is only dots, perhaps in a comment.
fn is_elision(line: &str) -> bool {
    let text = line.trim().trim_start_matches(['/', '#', ' ']);
    matches!(text, "..." | "…" | "⋮")
}

/// The pieces that are not blank, without their white space.
fn compacted(pieces: impl IntoIterator<Item = impl AsRef<str>>) -> QuoteReading {
    pieces
        .into_iter()
        .map(|piece| piece.as_ref().split_whitespace().collect::<String>())
        .filter(|piece| !piece.is_empty())
        .collect()
}

/// A quote's lines as given, and then without each thing that a model may have copied with them:
/// a fence, line numbers, and the margin of a diff.
fn without_margins(quote: &str) -> [Vec<&str>; 6] {
    let lines: Vec<&str> = quote.trim().lines().collect();
    let unfenced = without_fence(&lines);
    let unnumbered: Vec<&str> = unfenced.iter().map(|line| without_number(line)).collect();
    // Dropping no line keeps code that itself starts with `-`, such as a YAML list.
    let unmarked = diff_side(&unnumbered, '+', None);
    let new_side = diff_side(&unnumbered, '+', Some('-'));
    let old_side = diff_side(&unnumbered, '-', Some('+'));
    [lines, unfenced, unnumbered, unmarked, new_side, old_side]
}

fn without_fence<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    if let [line] = lines {
        return vec![line.trim_matches('`')];
    }
    let is_fence = |line: &str| line.trim_start().starts_with("```");
    lines
        .iter()
        .copied()
        .filter(|line| !is_fence(line))
        .collect()
}

fn without_number(line: &str) -> &str {
    static LINE_NUMBER: Pattern = Pattern::new(r"^\s*L?[0-9]+\s*[|:→]?");
    match LINE_NUMBER.find(line) {
        Some(number) => &line[number.end()..],
        None => line,
    }
}

/// Reads lines as a diff: takes `own_mark` off those that have it, and drops those with `other_mark`.
fn diff_side<'a>(lines: &[&'a str], own_mark: char, other_mark: Option<char>) -> Vec<&'a str> {
    let mut side = Vec::new();
    for line in lines {
        let line = line.trim_start();
        if !other_mark.is_some_and(|mark| line.starts_with(mark)) {
            side.push(line.strip_prefix(own_mark).unwrap_or(line));
        }
    }
    side
}
