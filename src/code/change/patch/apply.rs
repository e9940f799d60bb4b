//! Turns a patched file into its two sides: whole where a known text fits, else with gaps.

use memchr::memmem;

use super::read::Named;
use super::rows::{self, Row};
use super::series::PatchedFile;
use super::{Known, binary};
use crate::code::change::class::is_text_path;
use crate::code::change::edits::Edit;
use crate::code::change::file::{Content, FileChange, FileMode, Side, Version};
use crate::code::text::Lines;
use crate::code::text::{Encoding, Text, Undecodable};

/// `gap_budget` is how many more unseen lines the patch may stand for.
pub fn change(
    file: &PatchedFile,
    known: Option<Known<'_>>,
    file_bytes: u64,
    gap_budget: &mut usize,
) -> Option<FileChange> {
    let versions = |old: Content, new: Content| {
        let old = file
            .old
            .as_ref()
            .filter(|_| !file.is_copy)
            .map(|named| version(named, old));
        (old, file.new.as_ref().map(|named| version(named, new)))
    };
    let compared = |old, new| {
        let (old, new) = versions(old, new);
        FileChange::between(old, new)
    };
    let unreadable = |reason: &str| {
        compared(
            Content::Unreadable(reason.into()),
            Content::Unreadable(reason.into()),
        )
    };
    // One NUL makes git call a file binary, which must not exempt source from review.
    if file.unshown == Some(Content::Binary) && file.paths().into_iter().any(is_text_path) {
        return unreadable(binary::UNPROVEN);
    }
    if let Some(content) = &file.unshown {
        return compared(content.clone(), content.clone());
    }
    // Hunks that are within the limit can still take a file beyond it.
    let content = |text: Result<Text, Undecodable>| match text {
        Ok(text) if text.as_str().len() as u64 > file_bytes && text.is_whole() => {
            Content::TooLarge(text.as_str().len() as u64)
        }
        Ok(text) => Content::Text(text),
        Err(why) => Content::Unreadable(why.to_string()),
    };
    if known.is_some() && file.shows_all() {
        let whole = |side| content(Text::from_source(&rows::shown(&file.rows, side)));
        return compared(whole(Side::Base), whole(Side::Head));
    }
    if let Some((old, new)) = known.and_then(|known| whole_sides(file, known)) {
        return compared(content(old.legible()), content(new.legible()));
    }
    let gaps = file.rows.iter().filter(|row| matches!(row, Row::Gap(_)));
    let Some(left) = gap_budget.checked_sub(gaps.map(|gap| gap.length(Side::Base)).sum()) else {
        return unreadable(
            "the patch spans too many lines; review it in its repository, or in parts",
        );
    };
    *gap_budget = left;
    let text = |side| content(rows::text_with_gaps(&file.rows, side));
    let (old, new) = versions(text(Side::Base), text(Side::Head));
    if old.iter().chain(&new).any(|side| side.text().is_none()) {
        return FileChange::between(old, new);
    }
    let mut edits = rows::edits(&file.rows);
    if old.is_none() {
        edits.retain(|edit| !edit.added.is_empty());
        edits = edits
            .into_iter()
            .map(|edit| Edit {
                removed: 1..1,
                ..edit
            })
            .collect();
    }
    FileChange::with_edits(old, new, edits)
}

/// The same change, but unreadable if its head declares an encoding that cannot be honoured.
pub fn checked(file: FileChange) -> Option<FileChange> {
    let Some(Err(why)) = file
        .text(Side::Head)
        .map(|text| text.check_declaration(&file.path))
    else {
        return Some(file);
    };
    let unreadable = |side| {
        let Version { path, mode, .. } = file.version(side)?;
        let content = Content::Unreadable(why.to_string());
        Some(Version {
            path: path.clone(),
            mode: *mode,
            content,
        })
    };
    FileChange::between(unreadable(Side::Base), unreadable(Side::Head))
}

/// The change as a search for secrets needs it: of any size, and in ASCII whatever its encoding.
pub fn searchable(mut file: PatchedFile, gap_budget: &mut usize) -> Option<FileChange> {
    for row in &mut file.rows {
        if let Row::Same(line) | Row::Removed(line) | Row::Added(line) = row {
            *line = String::from_utf8_lossy(line).replace('\0', "").into_bytes();
        }
    }
    change(&file, None, u64::MAX, gap_budget)
}

fn version(named: &Named, content: Content) -> Version {
    let mode = named.mode.unwrap_or(FileMode::File);
    let content = match content {
        Content::Text(text) if mode == FileMode::Submodule => {
            let commit = text.line(1).strip_prefix("Subproject commit ");
            Content::Commit(
                commit
                    .or(named.blob_id.as_deref())
                    .unwrap_or_default()
                    .to_owned(),
            )
        }
        other => other,
    };
    Version {
        path: named.path.clone(),
        mode,
        content,
    }
}

fn whole_sides(file: &PatchedFile, known: Known<'_>) -> Option<(Text, Text)> {
    let mut best: Option<(Fit, Text)> = None;
    for text in file
        .paths()
        .into_iter()
        .filter(|_| file.needs_lookup())
        .flat_map(known)
    {
        // Lines added at the end also fit the text that has them already, but with less evidence.
        let fits = [Side::Head, Side::Base].map(|side| fit(&file.rows, &text, side));
        let fit = fits
            .into_iter()
            .flatten()
            .max_by_key(|fit| (fit.is_in_place, fit.evidence));
        match fit {
            Some(fit) if fit.is_in_place => {
                best = Some((fit, text));
                break;
            }
            Some(fit) if best.is_none() => best = Some((fit, text)),
            _ => {}
        }
    }
    let (fit, text) = best?;
    let other = text.rewritten(fit.other).read_as(fit.encoding);
    Some(if fit.side == Side::Base {
        (text, other)
    } else {
        (other, text)
    })
}

/// A known text, found to be one side of the file.
struct Fit {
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

fn fit(rows: &[Row], text: &Text, side: Side) -> Option<Fit> {
    let other_side = if side == Side::Base {
        Side::Head
    } else {
        Side::Base
    };
    let own_encoding = encoding_of(rows, side, text)?;
    let encoding = encoding_of(rows, other_side, text)?;
    let mut fit = Fit {
        side,
        other: String::new(),
        encoding,
        is_in_place: true,
        evidence: 0,
    };
    let (mut copied, mut line) = (0, 1);
    let is_gap = |row: &Row| matches!(row, Row::Gap(_));
    for run in rows.chunk_by(|a, b| is_gap(a) == is_gap(b)) {
        if !run.iter().any(is_gap) {
            let block = shown(run, side, own_encoding);
            let expected = text.byte_range(Lines::one(u32::try_from(line).ok()?)).start;
            let is_inside = line <= text.line_count() as usize + 1;
            let start = nearest(text.as_str(), &block, copied, expected)
                .filter(|_| is_inside || !block.is_empty())?;
            if start != expected || !is_inside {
                (fit.is_in_place, line) = (false, text.line_at(start) as usize);
            }
            fit.other.extend([
                &text.as_str()[copied..start],
                &shown(run, other_side, encoding),
            ]);
            fit.evidence += block.len();
            copied = start + block.len();
        }
        line += run.iter().map(|row| row.length(side)).sum::<usize>();
    }
    let rest = &text.as_str()[copied..];
    let ends_early = !rest.is_empty() && !fit.other.is_empty() && !fit.other.ends_with('\n');
    // Additions without context would fit any text at all.
    let is_blind = fit.evidence == 0 && !rows.is_empty() && !text.as_str().is_empty();
    fit.other.push_str(rest);
    (!ends_early && !is_blind).then_some(fit)
}

/// Where `block` stands as whole lines, not before `floor`, and nearest to `expected`.
fn nearest(text: &str, block: &str, floor: usize, expected: usize) -> Option<usize> {
    let (text, block) = (text.as_bytes(), block.as_bytes());
    let is_whole = |&start: &usize| {
        let is_last = !block.is_empty() && !block.ends_with(b"\n");
        (start == 0 || text[start - 1] == b'\n')
            && text[start..].starts_with(block)
            && (!is_last || start + block.len() == text.len())
    };
    let expected = expected.max(floor);
    if is_whole(&expected) || block.is_empty() {
        return Some(expected).filter(is_whole);
    }
    // The line end before the block is part of the needle, so that only line starts are found.
    let needle = [b"\n", block].concat();
    let search = |from: usize, to: usize| {
        let from = from.saturating_sub(1);
        (from + 1, &text[from..(to + block.len()).min(text.len())])
    };
    let (offset, earlier) = search(floor, expected);
    let before = memmem::rfind(earlier, &needle).map(|at| offset + at);
    let before = before.filter(is_whole).or(Some(floor).filter(is_whole));
    let (offset, later) = search(expected, before.map_or(text.len(), |it| 2 * expected - it));
    memmem::find_iter(later, &needle)
        .map(|at| offset + at)
        .find(is_whole)
        .or(before)
}

/// The encoding of one side's rows. A whole file says more about that than a few of its lines, so
/// the `known` text's goes first, unless the rows were converted to UTF-8.
fn encoding_of(rows: &[Row], side: Side, known: &Text) -> Option<Encoding> {
    let bytes = rows::shown(rows, side);
    let inherited = known.encoding();
    let is_converted = !bytes.is_ascii() && str::from_utf8(&bytes).is_ok();
    let fits = known.is_lossy() || !inherited.decode(&bytes).1;
    if !is_converted && !inherited.is_utf16() && fits {
        return Some(inherited);
    }
    let own = Encoding::detect(&bytes);
    let (_, is_lossy) = own.decode(&bytes);
    if own.is_utf16() || (is_lossy && !own.is_utf8()) {
        None
    } else {
        Some(own)
    }
}

fn shown(rows: &[Row], side: Side, encoding: Encoding) -> String {
    encoding.decode(&rows::shown(rows, side)).0.into_owned()
}
