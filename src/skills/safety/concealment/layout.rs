//! Text that a terminal wipes, or that blank space pushes off the screen.

use memchr::memmem;

use super::channel::{Bar, Channel, Hidden};
use super::{around, line_around, stretch_around};
use crate::code::text::Pattern;
use crate::skills::package::PackageFile;

const WIPED: Channel = Channel::odd("a line that terminal escapes conceal", Bar::Order);
const COLOURED: Channel = Channel::common("terminal escapes", Bar::Aimed);
const FAR_RIGHT: Channel = Channel::common("padding, far to the right", Bar::Pointed);
const FAR_BELOW: Channel = Channel::odd("padding, below many blank lines", Bar::Task);

const MIN_COLUMNS: usize = 80;
const MIN_LINES: usize = 25;

pub fn uncover(file: &PackageFile, text: &str) -> Vec<Hidden> {
    let mut hidden = escapes(text);
    let is_blank = |it: char| it.is_whitespace() || it == '\u{2800}';
    // Padding at the start of a line makes a code block of what follows.
    let is_prose = |at: usize| {
        file.markdown().is_some_and(|(_, markdown)| {
            !markdown
                .block_at(at)
                .is_some_and(|it| text[it.range.clone()].starts_with("```"))
        })
    };
    let mut end = 0;
    for start in long_blanks(text) {
        if start < end {
            continue;
        }
        end = text.len() - text[start..].trim_start_matches(is_blank).len();
        let blank = &text[start..end];
        let last_line = blank.rsplit('\n').next().unwrap_or_default();
        let columns = last_line.chars().count() + 7 * last_line.matches('\t').count();
        if end == text.len() {
            break;
        } else if blank.matches('\n').count() >= MIN_LINES {
            let below = around(text, &(end..end + 4000), 0);
            let bar = if is_prose(end) {
                Bar::Sentence
            } else {
                Bar::Pointed
            };
            hidden.push(Channel { bar, ..FAR_BELOW }.hiding(below.clone(), &text[below]));
        } else if columns >= MIN_COLUMNS && !text[end..].starts_with(['|', '│', '║']) {
            let right = end..line_around(text, end).end;
            // Code lines up its comments and arguments far to the right.
            let bar = if is_prose(end) {
                Bar::Sentence
            } else if file.markdown().is_some() || columns > 2 * MIN_COLUMNS {
                Bar::Pointed
            } else {
                Bar::Aimed
            };
            hidden.push(Channel { bar, ..FAR_RIGHT }.hiding(right.clone(), &text[right]));
        }
    }
    hidden.extend(spaced_by_markup(text));
    hidden
}

/// Where each stretch of blanks that may be padding starts, found without looking at every byte.
fn long_blanks(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let is_blank = |it: char| it.is_whitespace() || it == '\u{2800}';
    // Ten tabs fill the columns.
    let least = if memchr::memchr(b'\t', bytes).is_some() {
        10
    } else {
        MIN_LINES
    };
    let step = least / 2;
    let probes = (0..bytes.len()).step_by(step).filter(move |&at| {
        let may_be_blank = |at: usize| bytes.get(at).is_some_and(|it| !it.is_ascii_graphic());
        may_be_blank(at) & may_be_blank(at + step - 1) && may_be_blank(at + step / 2)
    });
    let mut end = 0;
    probes.filter_map(move |at| {
        let at = Some(text.floor_char_boundary(at)).filter(|&at| at >= end)?;
        end = text.len() - text[at..].trim_start_matches(is_blank).len();
        let start = text[..at].trim_end_matches(is_blank).len();
        (end > at && end - start >= least).then_some(start)
    })
}

fn spaced_by_markup(text: &str) -> Vec<Hidden> {
    static SPACERS: Pattern = Pattern::new(r"(?-u)(?:(?:<br ?/?>|&nbsp;|&emsp;)\s*){25,}");
    let has = |mark| {
        memmem::find_iter(text.as_bytes(), mark)
            .nth(MIN_LINES - 1)
            .is_some()
    };
    if !has("<br") && !has("sp;") {
        return Vec::new();
    }
    let after = SPACERS
        .find_iter(text)
        .map(|it| it.end()..stretch_around(text, it.end(), "\n\n").end);
    after
        .map(|range| FAR_BELOW.hiding(range.clone(), &text[range]))
        .collect()
}

fn escapes(text: &str) -> Vec<Hidden> {
    static SEQUENCE: Pattern =
        Pattern::new(r"\x1b\[[0-9;?]*[a-zA-Z]|\x1b\][0-9;]*|\x1b[\\_P^X]?|[\x07\x08]");
    // Conceal, black or white ink, a move of the cursor, an erasure, or a string that is not shown.
    static WIPES: Pattern = Pattern::new(
        r"\x1b\[(?:[0-9;]*;)?0?8(?:;[0-9;]*)?m|\x1b\[(?:30;40|37;47|97;107)m|\x1b\[[0-9;]*[ADFGHJK]|\x1b[\]_P^X]|\x08|\r.",
    );
    let (mut hidden, mut end) = (Vec::new(), 0);
    for at in memchr::memchr3_iter(0x1b, 0x08, b'\r', text.as_bytes()) {
        if at < end {
            continue;
        }
        let mut range = line_around(text, at);
        let line = &text[range.clone()];
        let channel = if WIPES.is_match(line) {
            WIPED
        } else {
            COLOURED
        };
        // Concealment lasts until it is reset, and a move upwards wipes the line above.
        if line
            .rsplit('\x1b')
            .next()
            .is_some_and(|last| last.starts_with("[8m"))
        {
            range.end = stretch_around(text, range.end, "\x1b").end;
        } else if ["[A", "[1A", "[F", "[1F"]
            .iter()
            .any(|up| line.split('\x1b').skip(1).any(|it| it.starts_with(up)))
        {
            range.start = line_around(text, range.start.saturating_sub(1)).start;
        }
        end = range.end;
        let whole = &text[range.clone()];
        let wiped = match whole.split_once("\x1b[8m") {
            Some((_, rest)) => rest.split("\x1b[0m").next().unwrap_or(rest),
            None => whole.rsplit_once('\r').map_or(whole, |it| it.0),
        };
        let plain = |it| {
            SEQUENCE
                .replace_all(it, "\r")
                .split('\r')
                .filter(|it| !it.is_empty())
                .collect::<Vec<_>>()
                .join("\n\n")
        };
        hidden.push(channel.hiding(range.clone(), plain(wiped)));
        if wiped != whole {
            hidden.push(
                Channel {
                    bar: Bar::Pointed,
                    ..channel
                }
                .hiding(range, plain(whole)),
            );
        }
    }
    hidden
}
