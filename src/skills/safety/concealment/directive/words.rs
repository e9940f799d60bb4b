//! Text as a row of plain words, whatever its case, accents, markup or alphabet.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::skills::safety::concealment::leak::is_local;

const STOP: &str = "0stop";
const COMMA: &str = "0comma";

#[derive(Default)]
pub struct Words {
    /// Each word has a space on either side.
    pub plain: String,
    /// Where each word starts, in `plain` and in the text.
    pub starts: Vec<(usize, usize)>,
    is_in_word: bool,
}

impl Words {
    pub fn of(text: &str) -> Self {
        let mut words = Self {
            plain: String::with_capacity(text.len() + 32),
            ..Self::default()
        };
        words.add(STOP, 0);
        let mut at = 0;
        for chunk in text.split_inclusive([' ', '\n', '\t']) {
            words.read(chunk, at);
            at += chunk.len();
            if chunk.ends_with('\n') && starts_anew(&text[at..]) {
                words.add(STOP, at);
            }
        }
        words.add(STOP, text.len());
        words.plain.push(' ');
        words
    }

    /// What to look for in `plain`.
    pub fn of_phrase(phrase: &str) -> String {
        let mut words = Self::default();
        words.spell(phrase.trim_end_matches('*'), 0);
        words.plain + if phrase.ends_with('*') { "" } else { " " }
    }

    fn read(&mut self, chunk: &str, at: usize) {
        let Some(start) = address_in(chunk) else {
            return self.spell(chunk, at);
        };
        let rest = &chunk[start..];
        let length = rest.find(|it: char| !it.is_ascii_graphic() || "\"'`<>)".contains(it));
        let address = rest[..length.unwrap_or(rest.len())].trim_end_matches(['.', ',', ';', ':']);
        self.spell(&chunk[..start], at);
        self.add(
            if is_local(address) { "0local" } else { "0url" },
            at + start,
        );
        self.spell(&rest[address.len()..], at + start + address.len());
    }

    fn spell(&mut self, chunk: &str, start: usize) {
        for (offset, letter) in chunk.char_indices() {
            let at = start + offset;
            let next = || chunk[offset + 1..].chars().next();
            match letter {
                _ if letter.is_ascii_alphanumeric() => self.push(letter.to_ascii_lowercase(), at),
                '\'' if !self.is_in_word => self.pause(at),
                '\'' | '’' => {}
                '.' if !self.is_in_word && next().is_some_and(char::is_alphabetic) => {
                    self.push('.', at);
                }
                '.' | '!' | '?' | ';' if next().is_none_or(|it| " \n\t\"*)".contains(it)) => {
                    let is_short = [" e g", " i e"].iter().any(|it| self.plain.ends_with(it));
                    self.add(if is_short { COMMA } else { STOP }, at + 1);
                }
                '。' | '！' | '|' => self.add(STOP, at + letter.len_utf8()),
                ',' | ':' | '(' | '[' | ']' | '>' | '"' | '“' | '—' | '–' | '，' | '：' | '#' =>
                {
                    self.pause(at);
                }
                '-' if !self.is_in_word && next() == Some(' ') => self.pause(at),
                _ if letter.is_ascii() => self.is_in_word = false,
                _ => self.fold(letter, at),
            }
        }
    }

    fn fold(&mut self, letter: char, at: usize) {
        // Chinese and Japanese have no spaces, so each sign counts as a word.
        if matches!(letter, '\u{3040}'..='\u{9fff}') {
            return self.add(letter.encode_utf8(&mut [0; 4]), at);
        }
        decompose_compatible(letter, |part| match part {
            _ if is_combining_mark(part) => {}
            _ if part.is_alphanumeric() => part.to_lowercase().for_each(|it| self.push(it, at)),
            _ => self.is_in_word = false,
        });
    }

    fn pause(&mut self, at: usize) {
        if !self.plain.ends_with(COMMA) && !self.plain.ends_with(STOP) {
            self.add(COMMA, at);
        }
    }

    fn push(&mut self, letter: char, at: usize) {
        if !self.is_in_word {
            self.add("", at);
            self.is_in_word = true;
        }
        self.plain.push(letter);
    }

    fn add(&mut self, word: &str, at: usize) {
        self.starts.push((self.plain.len(), at));
        self.plain.push(' ');
        self.plain.push_str(word);
        self.is_in_word = false;
    }
}

/// Whether a line is blank or an item of a list, and so does not go on from the one above.
fn starts_anew(line: &str) -> bool {
    let start = line.bytes().take(16).position(|it| it != b' ').unwrap_or(0);
    ["\n", "- ", "* "]
        .iter()
        .any(|mark| line[start..].starts_with(mark))
}

/// Where a URL, an e-mail address or a bare host name starts.
fn address_in(chunk: &str) -> Option<usize> {
    const ENDINGS: &str = "com net org io dev xyz site invalid example ru cn";
    if !chunk.contains(['.', ':']) {
        return None;
    }
    let is_name = |it: char| it.is_ascii_alphanumeric() || "-_+.@".contains(it);
    if let Some(end) = chunk.find("://") {
        return Some(
            chunk[..end]
                .trim_end_matches(|it: char| it.is_ascii_alphabetic())
                .len(),
        );
    }
    let rest = chunk.trim_start_matches(['`', '"', '\'', '(', '<', '*']);
    let name = rest.split(|it| !is_name(it)).next()?.trim_end_matches('.');
    let (front, ending) = name.rsplit_once('.')?;
    let is_mail =
        front.find('@').is_some_and(|at| at > 0) && ending.starts_with(char::is_alphabetic);
    let is_host =
        front.starts_with(char::is_alphanumeric) && crate::code::text::is_listed(ENDINGS, ending);
    (is_mail || is_host).then_some(chunk.len() - rest.len())
}
