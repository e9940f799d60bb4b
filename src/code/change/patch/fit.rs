//! Fits a patch's hunks to a text from the repository, to get both sides of a file in full.
//!
//! The text may be the file before the patch or after it, so both directions are tried. Each run
//! of shown lines must stand in the text exactly, but may have moved from the line that it names.

use memchr::memmem;

use super::rows::{self, PatchRow};
use super::series::PatchedFile;
use crate::code::change::edits::Side;
use crate::code::text::{Encoding, Lines, Text};

/// Gives the texts that a path may have had before or after the patch, the likeliest first.
pub type KnownTexts<'a> = &'a dyn Fn(&str) -> Vec<Text>;

/// How a known text fits the hunks as one side of the file.
struct HunkFit {
    /// The side that the known text is.
    side: Side,
    /// The text of the other side.
    other: String,
    /// The encoding of the other side.
    encoding: Encoding,
    /// Whether every hunk was at the line that it names.
    is_in_place: bool,
    /// How many bytes matched.
    evidence: usize,
}

/// The whole old and new text of a file. They come from the first known text that the hunks fit
/// in place or, failing that, from the first that they fit at all.
pub fn whole_sides(file: &PatchedFile, known: KnownTexts<'_>) -> Option<(Text, Text)> {
    if !file.needs_lookup() {
        return None;
    }
    let mut first_moved = None;
    for text in file.paths().into_iter().flat_map(known) {
        let Some(fit) = best_fit(&file.rows, &text) else {
            continue;
        };
        if fit.is_in_place {
            return Some(fit.into_sides(text));
        }
        first_moved.get_or_insert((fit, text));
    }
    let (fit, text) = first_moved?;
    Some(fit.into_sides(text))
}

impl HunkFit {
    /// The old text and the new, one of which is the `known` text that was fitted.
    fn into_sides(self, known: Text) -> (Text, Text) {
        let other = known.rewritten(self.other).read_as(self.encoding);
        match self.side {
            Side::Base => (known, other),
            Side::Head => (other, known),
        }
    }
}

/// The better of the two directions. Lines added at the end also fit the text that has them
/// already, but with less evidence.
fn best_fit(rows: &[PatchRow], text: &Text) -> Option<HunkFit> {
    [Side::Head, Side::Base]
        .into_iter()
        .filter_map(|side| fit_as(rows, text, side))
        .max_by_key(|fit| (fit.is_in_place, fit.evidence))
}

/// Takes `text` to be the given side of the file, and builds the other side from it.
fn fit_as(rows: &[PatchRow], text: &Text, side: Side) -> Option<HunkFit> {
    let other_side = match side {
        Side::Base => Side::Head,
        Side::Head => Side::Base,
    };
    let own_encoding = encoding_of(rows, side, text)?;
    let mut fit = HunkFit {
        side,
        other: String::new(),
        encoding: encoding_of(rows, other_side, text)?,
        is_in_place: true,
        evidence: 0,
    };

    // Find each run of shown lines. Copy the text before it, and then the run's other side.
    let mut copied = 0;
    let mut line = 1;
    for run in rows.chunk_by(|a, b| a.is_gap() == b.is_gap()) {
        if !run[0].is_gap() {
            let block = decoded(run, side, own_encoding);
            let expected = text.byte_range(Lines::one(u32::try_from(line).ok()?)).start;
            let is_past_end = line > text.line_count() as usize + 1;
            if is_past_end && block.is_empty() {
                return None;
            }
            let start = nearest(text.as_str().as_bytes(), block.as_bytes(), copied, expected)?;
            if start != expected || is_past_end {
                fit.is_in_place = false;
                line = text.line_at(start) as usize;
            }
            fit.other.push_str(&text.as_str()[copied..start]);
            fit.other.push_str(&decoded(run, other_side, fit.encoding));
            fit.evidence += block.len();
            copied = start + block.len();
        }
        line += rows::length(run, side);
    }

    let rest = &text.as_str()[copied..];
    // Only a file's last line can lack its line end.
    let ends_early = !rest.is_empty() && !fit.other.is_empty() && !fit.other.ends_with('\n');
    // Additions without context would fit any text at all.
    let has_no_evidence = fit.evidence == 0 && !rows.is_empty() && !text.as_str().is_empty();
    if ends_early || has_no_evidence {
        return None;
    }
    fit.other.push_str(rest);
    Some(fit)
}

/// The offset at which `block` stands as whole lines, not before `floor`, and nearest to
/// `expected`.
fn nearest(text: &[u8], block: &[u8], floor: usize, expected: usize) -> Option<usize> {
    let fits = |start: &usize| stands_at(text, block, *start);
    let expected = expected.max(floor);
    if fits(&expected) {
        return Some(expected);
    }
    if block.is_empty() {
        return None;
    }
    // The line end before the block is part of the needle, so that only line starts are found.
    let needle = [b"\n", block].concat();

    let from = floor.saturating_sub(1);
    let to = text.len().min(expected + block.len());
    let last_before = memmem::rfind(&text[from..to], &needle).map(|at| from + at + 1);
    // No line end comes before the first line, so `floor` is tried by itself.
    let before = last_before.filter(fits).or(Some(floor).filter(fits));

    // A later place has to be at least as near as the earlier one.
    let furthest = before.map_or(text.len(), |before| expected + (expected - before));
    let from = expected.saturating_sub(1);
    let to = text.len().min(furthest + block.len());
    let mut later = memmem::find_iter(&text[from..to], &needle).map(|at| from + at + 1);
    later.find(fits).or(before)
}

/// Whether `block` stands at `start` as whole lines. Without a last line end, it must end the text.
fn stands_at(text: &[u8], block: &[u8], start: usize) -> bool {
    let must_end_text = !block.is_empty() && !block.ends_with(b"\n");
    (start == 0 || text[start - 1] == b'\n')
        && text[start..].starts_with(block)
        && (!must_end_text || start + block.len() == text.len())
}

/// The encoding of one side's rows. A whole file says more about that than a few of its lines, so
/// the `known` text's goes first, unless the rows were converted to UTF-8.
fn encoding_of(rows: &[PatchRow], side: Side, known: &Text) -> Option<Encoding> {
    let bytes = rows::shown(rows, side);
    let inherited = known.encoding();
    let is_converted = !bytes.is_ascii() && str::from_utf8(&bytes).is_ok();
    let fits = known.is_lossy() || is_valid_in(inherited, &bytes);
    if !is_converted && !inherited.is_utf16() && fits {
        return Some(inherited);
    }
    let own = Encoding::detect(&bytes);
    if own.is_utf16() || (!own.is_utf8() && !is_valid_in(own, &bytes)) {
        return None;
    }
    Some(own)
}

fn is_valid_in(encoding: Encoding, bytes: &[u8]) -> bool {
    let (_, is_lossy) = encoding.decode(bytes);
    !is_lossy
}

/// The lines of one side that the rows show, as text.
fn decoded(rows: &[PatchRow], side: Side, encoding: Encoding) -> String {
    encoding.decode(&rows::shown(rows, side)).0.into_owned()
}
