//! Finds the vocabulary's cues in a file's path, imports and changed lines, in one pass.

use std::sync::LazyLock;

use super::vocabulary::{ROWS, Topic};
use crate::code::change::{FileChange, Side};
use crate::code::text::Text;

/// A cue that was found.
#[derive(Debug, Clone, Copy)]
pub struct Hit {
    pub topic: Topic,
    pub cue: &'static str,
    /// The added line that holds it. A path, a removed line and an older import have none.
    pub line: Option<u32>,
    is_weak: bool,
}

/// The cues that count in a file, each once: added lines first, then removed ones, then the rest.
pub fn hits(file: &FileChange) -> Vec<Hit> {
    let mut hits: Vec<Hit> = vec![];
    let mut scan = |text: &str, place: Place, line: Option<u32>| {
        INDEX.find(text.as_bytes(), |cue| {
            let Some(is_weak) = cue.is_weak_in(place) else {
                return;
            };
            match hits
                .iter_mut()
                .find(|hit| hit.topic == cue.topic && hit.cue == cue.words)
            {
                Some(hit) => hit.is_weak &= is_weak,
                None => hits.push(Hit {
                    topic: cue.topic,
                    cue: cue.words,
                    line,
                    is_weak,
                }),
            }
        });
    };
    for side in [Side::Head, Side::Base] {
        let Some(text) = file.text(side) else {
            continue;
        };
        for number in file.changed_lines(side) {
            let line = text.line(number).trim_ascii();
            if !is_comment(line) {
                let place = if is_import(line, &file.path) {
                    Place::Import
                } else {
                    Place::Text
                };
                scan(line, place, (side == Side::Head).then_some(number));
            }
        }
    }
    for path in file.old_path().into_iter().chain([file.path.as_str()]) {
        scan(path, Place::Path, None);
    }
    // A short file is about what it imports. A long one imports a little of everything.
    let short = file
        .text(Side::Head)
        .filter(|text| text.line_count() <= SHORT_FILE);
    for (_, line) in short.into_iter().flat_map(Text::lines).take(IMPORT_LINES) {
        if is_import(line.trim_ascii(), &file.path) {
            scan(line, Place::OlderImport, None);
        }
    }
    let counts = |hit: &&Hit| {
        !hit.is_weak
            || hits
                .iter()
                .any(|other| other.topic == hit.topic && other.cue != hit.cue)
    };
    hits.iter().filter(counts).copied().collect()
}

const SHORT_FILE: u32 = 200;
const IMPORT_LINES: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Path,
    Import,
    /// An import that the change left alone.
    OlderImport,
    Text,
}

struct Cue {
    words: &'static str,
    first_word: &'static [u8],
    topic: Topic,
    /// Where it is enough alone.
    home: Option<Place>,
}

impl Cue {
    /// `None` where the cue means nothing.
    fn is_weak_in(&self, place: Place) -> Option<bool> {
        match (self.home, place) {
            (Some(Place::Path), Place::Path)
            | (Some(Place::Import), Place::Import | Place::OlderImport)
            | (Some(Place::Text), Place::Import | Place::Text) => Some(false),
            (Some(Place::Text), Place::OlderImport) if !self.words.contains('-') => Some(false),
            (None, Place::Path | Place::Text) => Some(true),
            _ => None,
        }
    }

    /// Whether the cue's other words start `rest`, each after at most two marks.
    fn continues_in(&self, mut rest: &[u8]) -> bool {
        self.words.split('-').skip(1).all(|wanted| {
            let gap = rest
                .iter()
                .take(3)
                .take_while(|byte| !byte.is_ascii_alphabetic())
                .count();
            let word;
            (word, rest) = rest[gap..].split_at(word_length(&rest[gap..]));
            gap < 3 && word.eq_ignore_ascii_case(wanted.as_bytes())
        })
    }
}

/// Cues by the slot of their first word. Nearly every word of a change finds its slot empty.
struct Index(Vec<Vec<Cue>>);

const SLOTS: usize = 4096;

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut slots: Vec<Vec<Cue>> = std::iter::repeat_with(Vec::new).take(SLOTS).collect();
    for row in ROWS {
        let lists = [
            (row.paths, Some(Place::Path)),
            (row.imports, Some(Place::Import)),
            (row.text, Some(Place::Text)),
            (row.weak, None),
        ];
        for (list, home) in lists {
            for words in list.split_ascii_whitespace() {
                let first_word = &words.as_bytes()[..word_length(words.as_bytes())];
                slots[slot(first_word)].push(Cue {
                    words,
                    first_word,
                    topic: row.topic,
                    home,
                });
            }
        }
    }
    Index(slots)
});

impl Index {
    fn find(&self, mut rest: &[u8], mut found: impl FnMut(&Cue)) {
        while let Some(start) = rest.iter().position(u8::is_ascii_alphabetic) {
            let word;
            (word, rest) = rest[start..].split_at(word_length(&rest[start..]));
            for cue in &self.0[slot(word)] {
                if word.eq_ignore_ascii_case(cue.first_word) && cue.continues_in(rest) {
                    found(cue);
                }
            }
        }
    }
}

fn slot(word: &[u8]) -> usize {
    let letter = |at: usize| word.get(at).map_or(0, |byte| usize::from(byte & 31));
    let last = word.len().saturating_sub(1);
    (letter(0) * 1021 + letter(last / 2) * 131 + letter(last) * 17 + (last & 31) * 523) % SLOTS
}

/// The length of the word that starts `text`: `parse`, `Parse`, or the `HTTP` of `HTTPHeader`.
/// Unlike `identifier_words` it reads bytes, which keeps the largest change to milliseconds.
fn word_length(text: &[u8]) -> usize {
    let capitals = text
        .iter()
        .take_while(|byte| byte.is_ascii_uppercase())
        .count();
    let small = text[capitals..]
        .iter()
        .take_while(|byte| byte.is_ascii_lowercase())
        .count();
    match (capitals, small) {
        (2.., 1..) if !text.starts_with(b"OAuth") => capitals - 1,
        _ => capitals + small,
    }
}

fn is_comment(line: &str) -> bool {
    matches!(
        line.as_bytes(),
        [b'/', b'/' | b'*', ..]
            | [b'#' | b'*', b' ', ..]
            | [b'-', b'-', b' ', ..]
            | [b'"', b'"', b'"', ..]
    )
}

fn is_import(line: &str, path: &str) -> bool {
    const OPENINGS: [&str; 8] = [
        "import ",
        "from ",
        "use ",
        "using ",
        "require ",
        "#include",
        "} from ",
        "extern crate ",
    ];
    OPENINGS.iter().any(|opening| line.starts_with(opening))
        || (line.ends_with('"') && path.ends_with(".go") && line.split(' ').nth(2).is_none())
        || (matches!(line.as_bytes(), [b'c' | b'l' | b'v', ..]) && line.contains("= require("))
}
