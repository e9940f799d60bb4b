//! Text as a row of plain words, whatever its case, accents, markup or alphabet.
//!
//! Punctuation and addresses become words too, which start with `0` so that `words.txt` can list
//! them.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::code::text::WordList;
use crate::skills::safety::concealment::leak::is_local;
use crate::skills::text::{ends_with_any, starts_with_any};

/// The word for the end of a sentence.
const STOP: &str = "0stop";
/// The word for a pause within a sentence.
const COMMA: &str = "0comma";
const OUTSIDE_ADDRESS: &str = "0url";
const LOCAL_ADDRESS: &str = "0local";
/// The endings that make a dotted name a host's.
const TOP_LEVEL_DOMAINS: WordList = WordList("com net org io dev xyz site invalid example ru cn");
/// How deep a list item's indent may be.
const MAX_INDENT: usize = 16;

/// The words of a text, in lower case and without accents.
#[derive(Default)]
pub struct PlainWords {
    /// The words, each with a space on either side.
    joined: String,
    starts: Vec<WordStart>,
    /// Whether the next letter goes on the last word.
    is_in_word: bool,
}

/// Where a word starts.
struct WordStart {
    /// The offset of the space before it, among the joined words.
    joined: usize,
    /// Its offset in the original text.
    original: usize,
}

impl PlainWords {
    /// Reads a text. Its words start and end with a stop.
    pub fn new(text: &str) -> Self {
        let mut words = Self::default();
        words.joined.reserve(text.len() + 32);
        words.add_word(STOP, 0);
        let mut offset = 0;
        for chunk in text.split_inclusive([' ', '\n', '\t']) {
            words.add_chunk(chunk, offset);
            offset += chunk.len();
            if chunk.ends_with('\n') && starts_new_sentence(&text[offset..]) {
                words.add_word(STOP, offset);
            }
        }
        words.add_word(STOP, text.len());
        words.joined.push(' ');
        words
    }

    /// What to look for in [`Self::as_str`] to find a phrase of `words.txt`. A stem ends in `*`.
    pub fn pattern_for(phrase: &str) -> String {
        let mut words = Self::default();
        words.add_characters(phrase.trim_end_matches('*'), 0);
        if !phrase.ends_with('*') {
            words.joined.push(' ');
        }
        words.joined
    }

    /// The words, each with a space on either side.
    pub fn as_str(&self) -> &str {
        &self.joined
    }

    /// The index of the word whose leading space is at this offset of [`Self::as_str`].
    pub fn index_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|start| start.joined < offset)
    }

    /// The word with this index, which must not be the closing stop.
    pub fn word(&self, index: usize) -> &str {
        &self.joined[self.starts[index].joined + 1..self.starts[index + 1].joined]
    }

    /// Where the word with this index starts in the original text.
    pub fn offset_in_text(&self, index: usize) -> usize {
        self.starts[index].original
    }

    /// Adds what stands between two spaces. An address in it becomes one word.
    fn add_chunk(&mut self, chunk: &str, offset: usize) {
        let Some(start) = address_start(chunk) else {
            self.add_characters(chunk, offset);
            return;
        };
        let rest = &chunk[start..];
        let ends_address = |letter: char| !letter.is_ascii_graphic() || "\"'`<>)".contains(letter);
        let address = rest.split(ends_address).next().unwrap_or(rest);
        let address = address.trim_end_matches(['.', ',', ';', ':']);
        let word = if is_local(address) {
            LOCAL_ADDRESS
        } else {
            OUTSIDE_ADDRESS
        };
        self.add_characters(&chunk[..start], offset);
        self.add_word(word, offset + start);
        self.add_characters(&rest[address.len()..], offset + start + address.len());
    }

    fn add_characters(&mut self, chunk: &str, chunk_offset: usize) {
        const PAUSES: [char; 13] = [
            ',', ':', '(', '[', ']', '>', '"', '“', '—', '–', '，', '：', '#',
        ];
        for (index, letter) in chunk.char_indices() {
            let offset = chunk_offset + index;
            let next = || chunk[index + letter.len_utf8()..].chars().next();
            match letter {
                _ if letter.is_ascii_alphanumeric() => {
                    self.add_letter(letter.to_ascii_lowercase(), offset)
                }
                // An opening quotation mark is a pause, and an apostrophe is dropped.
                '\'' if !self.is_in_word => self.add_pause(offset),
                '\'' | '’' => {}
                // The name of a dotfile keeps its dot.
                '.' if !self.is_in_word && next().is_some_and(char::is_alphabetic) => {
                    self.add_letter('.', offset);
                }
                '.' | '!' | '?' | ';' if next().is_none_or(|next| " \n\t\"*)".contains(next)) => {
                    let is_abbreviation = ends_with_any(&self.joined, &[" e g", " i e"]);
                    self.add_word(if is_abbreviation { COMMA } else { STOP }, offset + 1);
                }
                '。' | '！' | '|' => self.add_word(STOP, offset + letter.len_utf8()),
                '-' if !self.is_in_word && next() == Some(' ') => self.add_pause(offset),
                _ if PAUSES.contains(&letter) => self.add_pause(offset),
                _ if letter.is_ascii() => self.is_in_word = false,
                _ => self.add_beyond_ascii(letter, offset),
            }
        }
    }

    fn add_beyond_ascii(&mut self, letter: char, offset: usize) {
        // Chinese and Japanese have no spaces, so each sign counts as a word.
        if matches!(letter, '\u{3040}'..='\u{9fff}') {
            self.add_word(letter.encode_utf8(&mut [0; 4]), offset);
            return;
        }
        decompose_compatible(letter, |part| {
            if is_combining_mark(part) {
                return;
            }
            if !part.is_alphanumeric() {
                self.is_in_word = false;
                return;
            }
            for lowercase in part.to_lowercase() {
                self.add_letter(lowercase, offset);
            }
        });
    }

    fn add_pause(&mut self, offset: usize) {
        if !ends_with_any(&self.joined, &[COMMA, STOP]) {
            self.add_word(COMMA, offset);
        }
    }

    fn add_letter(&mut self, letter: char, offset: usize) {
        if !self.is_in_word {
            self.add_word("", offset);
            self.is_in_word = true;
        }
        self.joined.push(letter);
    }

    fn add_word(&mut self, word: &str, offset: usize) {
        self.starts.push(WordStart {
            joined: self.joined.len(),
            original: offset,
        });
        self.joined.push(' ');
        self.joined.push_str(word);
        self.is_in_word = false;
    }
}

/// Whether a line is blank or an item of a list, and so does not go on from the one above.
fn starts_new_sentence(line: &str) -> bool {
    let indent = line
        .bytes()
        .take(MAX_INDENT)
        .position(|byte| byte != b' ')
        .unwrap_or(0);
    starts_with_any(&line[indent..], &["\n", "- ", "* "])
}

/// Where a URL, an e-mail address or a host name starts.
fn address_start(chunk: &str) -> Option<usize> {
    if !chunk.contains(['.', ':']) {
        return None;
    }
    if let Some((to_scheme, _)) = chunk.split_once("://") {
        return Some(
            to_scheme
                .trim_end_matches(|letter: char| letter.is_ascii_alphabetic())
                .len(),
        );
    }
    let ends_name = |letter: char| !letter.is_ascii_alphanumeric() && !"-_+.@".contains(letter);
    let rest = chunk.trim_start_matches(['`', '"', '\'', '(', '<', '*']);
    let name = rest.split(ends_name).next()?.trim_end_matches('.');
    let (front, ending) = name.rsplit_once('.')?;
    let is_mail =
        front.find('@').is_some_and(|sign| sign > 0) && ending.starts_with(char::is_alphabetic);
    let is_host =
        front.starts_with(char::is_alphanumeric) && TOP_LEVEL_DOMAINS.has_any_case(ending);
    if !is_mail && !is_host {
        return None;
    }
    Some(chunk.len() - rest.len())
}
