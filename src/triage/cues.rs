//! Finds the vocabulary's cues in a file's path, imports and changed lines, in one pass.
//!
//! Each line is cut into the words of its names, and each word is looked up in a table of the cues
//! that start with it. A strong cue counts alone. A weak one needs a strong one of its topic in the
//! same file, or two more weak ones. A word in a sentence is no sign of a sensitive surface.
//!
//! Comments and imports are known only by how a line starts, and a sentence by a run of plain words.

use std::sync::LazyLock;

use super::vocabulary::{CueTopic, VOCABULARY};
use crate::code::change::{FileChange, Side};

/// The most lines of a file that is taken to be about what it imports. A longer one imports a
/// little of everything.
const MAX_SHORT_FILE_LINES: u32 = 200;
/// How many of the first lines of such a file are searched for imports.
const IMPORT_LINES: usize = 40;
/// The most bytes that are not letters between two words of a cue.
const MAX_GAP: usize = 2;
/// How many different weak cues of one topic a file needs, if it has no strong one.
const MIN_WEAK_CUES: usize = 3;
/// The size of the hash table of cues.
const SLOTS: usize = 4096;

static INDEX: LazyLock<CueIndex> = LazyLock::new(CueIndex::build);

/// A cue that was found.
#[derive(Debug, Clone, Copy)]
pub struct CueHit {
    pub topic: CueTopic,
    pub cue: &'static str,
    /// The added line that holds it. A path, a removed line and an older import have none.
    pub line: Option<u32>,
    strength: CueStrength,
}

/// How much a cue says where it was found.
#[derive(Debug, Clone, Copy, PartialEq)]
enum CueStrength {
    /// It is enough alone.
    Strong,
    /// It needs other cues of the same topic.
    Weak,
}

/// The kind of text that is searched.
#[derive(Clone, Copy)]
enum SearchedText {
    Path,
    ChangedImport,
    /// An import that the change left alone.
    OlderImport,
    /// A changed line that is neither an import nor a comment.
    ChangedCode,
}

/// The cues that count in a file, each once: added lines first, then removed ones, then the rest.
pub fn hits(file: &FileChange) -> Vec<CueHit> {
    let mut hits = Vec::new();
    scan_changed_lines(&mut hits, file, Side::Head);
    scan_changed_lines(&mut hits, file, Side::Base);
    if let Some(old_path) = file.old_path() {
        scan(&mut hits, old_path, SearchedText::Path, None);
    }
    scan(&mut hits, &file.path, SearchedText::Path, None);
    if let Some(text) = file.text(Side::Head)
        && text.line_count() <= MAX_SHORT_FILE_LINES
    {
        for (_, line) in text.lines().take(IMPORT_LINES) {
            if is_import(line.trim_ascii(), &file.path) {
                scan(&mut hits, line, SearchedText::OlderImport, None);
            }
        }
    }
    hits.iter()
        .filter(|hit| counts(hit, &hits))
        .copied()
        .collect()
}

/// Whether a hit's topic has a strong cue, or enough weak ones.
fn counts(hit: &CueHit, all: &[CueHit]) -> bool {
    let of_topic = || all.iter().filter(|other| other.topic == hit.topic);
    of_topic().any(|other| other.strength == CueStrength::Strong)
        || of_topic().count() >= MIN_WEAK_CUES
}

fn scan_changed_lines(hits: &mut Vec<CueHit>, file: &FileChange, side: Side) {
    let Some(text) = file.text(side) else {
        return;
    };
    for number in file.changed_lines(side) {
        let line = text.line(number).trim_ascii();
        if is_comment(line) {
            continue;
        }
        let searched = if is_import(line, &file.path) {
            SearchedText::ChangedImport
        } else {
            SearchedText::ChangedCode
        };
        let line_at_head = match side {
            Side::Head => Some(number),
            Side::Base => None,
        };
        scan(hits, line, searched, line_at_head);
    }
}

/// Adds the cues in one text to `hits`.
fn scan(hits: &mut Vec<CueHit>, text: &str, searched: SearchedText, line: Option<u32>) {
    let index = &*INDEX;
    let mut rest = text.as_bytes();
    while let Some(start) = rest.iter().position(u8::is_ascii_alphabetic) {
        let (word, after) = split_first_word(&rest[start..]);
        for cue in index.candidates(word) {
            if cue.matches(word, after)
                && let Some(strength) = cue.strength_in(searched)
                && !is_stray(cue, searched, text, text.len() - rest.len() + start)
            {
                record(hits, cue, strength, line);
            }
        }
        rest = after;
    }
}

/// Whether a surface's cue at `offset` is only a word in a trailing comment, a message or a docstring.
fn is_stray(cue: &Cue, searched: SearchedText, line: &str, offset: usize) -> bool {
    /// No language has this many plain words in a row round a name that it uses.
    const MIN_SENTENCE_WORDS: usize = 4;

    if !matches!(
        (cue.topic, searched),
        (CueTopic::Surface(_), SearchedText::ChangedCode)
    ) {
        return false;
    }
    let (before, after) = line.split_at(offset);
    let is_in_sentence = |letter: char| letter.is_alphabetic() || matches!(letter, ' ' | '-');
    let start = before.trim_end_matches(is_in_sentence).len();
    let rest = after.trim_start_matches(is_in_sentence);
    let words = line[start..line.len() - rest.len()].split_whitespace();
    // In `public static boolean isAdmin(`, the last word is a name.
    let is_name = rest.starts_with(['(', '=', '{', '<', ';', '_']);
    before.contains(" // ")
        || before.contains(" # ")
        || (words.count() >= MIN_SENTENCE_WORDS && !is_name)
}

/// Adds a hit. A cue that was found before keeps its first line, and the greater strength.
fn record(hits: &mut Vec<CueHit>, cue: &Cue, strength: CueStrength, line: Option<u32>) {
    match hits
        .iter_mut()
        .find(|hit| hit.topic == cue.topic && hit.cue == cue.words)
    {
        Some(earlier) if strength == CueStrength::Strong => earlier.strength = strength,
        Some(_) => {}
        None => hits.push(CueHit {
            topic: cue.topic,
            cue: cue.words,
            line,
            strength,
        }),
    }
}

/// The list of the vocabulary that a cue is in.
#[derive(Clone, Copy)]
enum CueList {
    Paths,
    Imports,
    Text,
    Weak,
}

/// One entry of the vocabulary.
struct Cue {
    /// Its words, joined by `-`.
    words: &'static str,
    first_word: &'static [u8],
    topic: CueTopic,
    list: CueList,
}

impl Cue {
    /// How much the cue says in this kind of text, or `None` if it means nothing there.
    fn strength_in(&self, searched: SearchedText) -> Option<CueStrength> {
        use SearchedText::{ChangedCode, ChangedImport, OlderImport, Path};
        match (self.list, searched) {
            (CueList::Paths, Path)
            | (CueList::Imports, ChangedImport | OlderImport)
            | (CueList::Text, ChangedImport | ChangedCode) => Some(CueStrength::Strong),
            // A single word, such as `jwt`, is often the name of a package too.
            (CueList::Text, OlderImport) if !self.words.contains('-') => Some(CueStrength::Strong),
            (CueList::Weak, Path | ChangedCode) => Some(CueStrength::Weak),
            _ => None,
        }
    }

    /// Whether `word` is the cue's first word, and its other words start `rest`.
    fn matches(&self, word: &[u8], mut rest: &[u8]) -> bool {
        if !word.eq_ignore_ascii_case(self.first_word) {
            return false;
        }
        for wanted in self.words.split('-').skip(1) {
            let Some(start) = rest
                .iter()
                .take(MAX_GAP + 1)
                .position(u8::is_ascii_alphabetic)
            else {
                return false;
            };
            let (word, after) = split_first_word(&rest[start..]);
            if !word.eq_ignore_ascii_case(wanted.as_bytes()) {
                return false;
            }
            rest = after;
        }
        true
    }
}

/// A hash table of the cues by their first word. Nearly every word of a change finds its slot empty.
struct CueIndex(Vec<Vec<Cue>>);

impl CueIndex {
    fn build() -> Self {
        let mut index = Self(std::iter::repeat_with(Vec::new).take(SLOTS).collect());
        for cues in VOCABULARY {
            index.add(cues.topic, CueList::Paths, cues.paths);
            index.add(cues.topic, CueList::Imports, cues.imports);
            index.add(cues.topic, CueList::Text, cues.text);
            index.add(cues.topic, CueList::Weak, cues.weak);
        }
        index
    }

    fn add(&mut self, topic: CueTopic, list: CueList, cues: &'static str) {
        for words in cues.split_ascii_whitespace() {
            let (first_word, _) = split_first_word(words.as_bytes());
            self.0[slot(first_word)].push(Cue {
                words,
                first_word,
                topic,
                list,
            });
        }
    }

    /// The cues that may start with this word.
    fn candidates(&self, word: &[u8]) -> &[Cue] {
        &self.0[slot(word)]
    }
}

/// A quick hash of a word's length and three of its letters. The low five bits of a letter are the
/// same in either case, and the factors are arbitrary primes.
fn slot(word: &[u8]) -> usize {
    let letter = |at: usize| word.get(at).map_or(0, |byte| usize::from(byte & 31));
    let last = word.len().saturating_sub(1);
    (letter(0) * 1021 + letter(last / 2) * 131 + letter(last) * 17 + (last & 31) * 523) % SLOTS
}

/// Splits off the word that starts `text`: `parse`, `Parse`, or the `HTTP` of `HTTPHeader`.
/// Unlike `words_and_numbers` it reads bytes, which keeps the largest change to milliseconds.
fn split_first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let capitals = text
        .iter()
        .take_while(|byte| byte.is_ascii_uppercase())
        .count();
    let small = text[capitals..]
        .iter()
        .take_while(|byte| byte.is_ascii_lowercase())
        .count();
    // After an acronym, the last capital opens the next word.
    let is_acronym = capitals >= 2 && small >= 1 && !text.starts_with(b"OAuth");
    text.split_at(if is_acronym {
        capitals - 1
    } else {
        capitals + small
    })
}

/// Whether a trimmed line starts with `//`, `/*`, `# `, `* `, `-- ` or `"""`.
fn is_comment(line: &str) -> bool {
    matches!(
        line.as_bytes(),
        [b'/', b'/' | b'*', ..]
            | [b'#' | b'*', b' ', ..]
            | [b'-', b'-', b' ', ..]
            | [b'"', b'"', b'"', ..]
    )
}

/// Whether a trimmed line of the file at `path` imports something.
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
        || is_go_import(line, path)
        || is_require_call(line)
}

/// Whether a line is `"package"` or `alias "package"`, as in Go's block of imports.
fn is_go_import(line: &str, path: &str) -> bool {
    line.ends_with('"') && path.ends_with(".go") && line.split(' ').nth(2).is_none()
}

/// Whether a line is like `const x = require(…)`. Testing for the first letter of `const`, `let`
/// or `var` saves searching most lines.
fn is_require_call(line: &str) -> bool {
    line.starts_with(['c', 'l', 'v']) && line.contains("= require(")
}
