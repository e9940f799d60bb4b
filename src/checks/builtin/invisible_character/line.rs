//! Judges the invisible characters of one line, apart from its file.

use crate::code::text::{is_bidi_control, is_invisible, is_tag, is_variation_selector};

const LEFT_TO_RIGHT_MARK: char = '\u{200e}';
const RIGHT_TO_LEFT_MARK: char = '\u{200f}';
const ARABIC_LETTER_MARK: char = '\u{61c}';

const LEFT_TO_RIGHT_EMBEDDING: char = '\u{202a}';
const RIGHT_TO_LEFT_EMBEDDING: char = '\u{202b}';
const END_OF_EMBEDDING: char = '\u{202c}';
const LEFT_TO_RIGHT_OVERRIDE: char = '\u{202d}';
const RIGHT_TO_LEFT_OVERRIDE: char = '\u{202e}';
const LEFT_TO_RIGHT_ISOLATE: char = '\u{2066}';
const RIGHT_TO_LEFT_ISOLATE: char = '\u{2067}';
const FIRST_STRONG_ISOLATE: char = '\u{2068}';
const END_OF_ISOLATE: char = '\u{2069}';

const ZERO_WIDTH_JOINER: char = '\u{200d}';
const TEXT_SELECTOR: char = '\u{fe0e}';
const EMOJI_SELECTOR: char = '\u{fe0f}';
const BLACK_FLAG: char = '\u{1f3f4}';
const CANCEL_TAG: char = '\u{e007f}';

/// So many tags or variation selectors can carry a word, as each stands for a letter.
const MIN_HIDDEN_LETTERS: usize = 3;
/// A run of so many other invisible characters can carry a byte, as each stands for a bit.
const MIN_HIDDEN_BITS: usize = 8;
/// A flag's region code has at most this many tags.
const MAX_REGION_TAGS: usize = 6;
/// Keyboards often type a joiner twice or more, so its letter may be this far back.
const MAX_REPEATED_JOINERS: usize = 3;

/// What is wrong with a line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum LineFault {
    /// It carries text that is encoded in invisible characters.
    HiddenText,
    /// It is shown in another order than it is read.
    Reordering,
    /// It has an invisible character that serves no purpose.
    Stray,
}

/// The worst fault of a line, and the index of the first character that causes it.
pub(super) fn worst_fault(letters: &[char]) -> Option<(LineFault, usize)> {
    let needless = needless_invisibles(letters);
    if let Some(at) = hidden_text(letters, &needless) {
        return Some((LineFault::HiddenText, at));
    }
    if let Some(at) = reordering(letters) {
        return Some((LineFault::Reordering, at));
    }
    Some((LineFault::Stray, *needless.first()?))
}

/// The indexes of the invisible characters that the line's writing does not need.
fn needless_invisibles(letters: &[char]) -> Vec<usize> {
    let has_right_to_left_text = letters.iter().copied().any(is_right_to_left);
    let is_needed = |at: usize| match letters[at] {
        LEFT_TO_RIGHT_MARK | RIGHT_TO_LEFT_MARK | ARABIC_LETTER_MARK => has_right_to_left_text,
        letter if is_bidi_control(letter) => has_right_to_left_text,
        _ => is_spelling(letters, at),
    };
    (0..letters.len())
        .filter(|&at| is_invisible(letters[at]) && !is_needed(at))
        .collect()
}

/// Where the `needless` characters start to be enough to carry text.
fn hidden_text(letters: &[char], needless: &[usize]) -> Option<usize> {
    let mut hidden_letters = needless
        .iter()
        .copied()
        .filter(|&at| is_tag(letters[at]) || is_variation_selector(letters[at]));
    if hidden_letters.clone().count() >= MIN_HIDDEN_LETTERS {
        return hidden_letters.next();
    }
    let last = MIN_HIDDEN_BITS - 1;
    let unbroken = needless
        .windows(MIN_HIDDEN_BITS)
        .find(|run| run[last] - run[0] == last)?;
    Some(unbroken[0])
}

/// The index of a direction control that reorders code. That is one that forces right-to-left, one
/// that turns text with no right-to-left letter in it, or one that is still open at the end of the
/// line or at the edge of a string or comment.
fn reordering(letters: &[char]) -> Option<usize> {
    let mut open: Vec<usize> = Vec::new();
    let mut last_right_to_left_letter = None;
    for (at, &letter) in letters.iter().enumerate() {
        match letter {
            RIGHT_TO_LEFT_OVERRIDE => return Some(at),
            LEFT_TO_RIGHT_EMBEDDING
            | RIGHT_TO_LEFT_EMBEDDING
            | LEFT_TO_RIGHT_OVERRIDE
            | LEFT_TO_RIGHT_ISOLATE
            | RIGHT_TO_LEFT_ISOLATE
            | FIRST_STRONG_ISOLATE => open.push(at),
            END_OF_EMBEDDING | END_OF_ISOLATE => {
                let Some(opener) = open.pop_if(|opener| closer_of(letters[*opener]) == letter)
                else {
                    continue;
                };
                let turns_text = matches!(
                    letters[opener],
                    RIGHT_TO_LEFT_EMBEDDING | RIGHT_TO_LEFT_ISOLATE
                );
                let holds_right_to_left = last_right_to_left_letter.is_some_and(|at| at > opener);
                if turns_text && !holds_right_to_left {
                    return Some(opener);
                }
            }
            _ if !open.is_empty() && starts_with_delimiter(&letters[at..]) => break,
            _ if is_right_to_left(letter) => last_right_to_left_letter = Some(at),
            _ => {}
        }
    }
    open.first().copied()
}

fn closer_of(opener: char) -> char {
    match opener {
        LEFT_TO_RIGHT_ISOLATE | RIGHT_TO_LEFT_ISOLATE | FIRST_STRONG_ISOLATE => END_OF_ISOLATE,
        _ => END_OF_EMBEDDING,
    }
}

/// Whether `letters` start with what opens or closes a string or a comment.
fn starts_with_delimiter(letters: &[char]) -> bool {
    matches!(
        letters,
        ['"' | '`', ..] | ['*' | '/', '/', ..] | ['/', '*', ..]
    )
}

/// Whether the character at `at` is part of how a word or an emoji is written.
fn is_spelling(letters: &[char], at: usize) -> bool {
    let before = letters[..at].last().copied().unwrap_or(' ');
    let after = letters.get(at + 1).copied().unwrap_or(' ');
    let joins_emoji = is_emoji(before) || (before == EMOJI_SELECTOR && is_emoji(after));
    match letters[at] {
        ZERO_WIDTH_JOINER if joins_emoji => true,
        // The zero-width space, the joiners and non-joiners, and the Mongolian vowel separator.
        '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{34f}' | '\u{180e}' => {
            let mut earlier = letters[..at]
                .iter()
                .copied()
                .rev()
                .take(MAX_REPEATED_JOINERS);
            let last_visible = earlier.find(|&letter| !is_invisible(letter));
            last_visible.is_some_and(needs_joiners) || needs_joiners(after)
        }
        // The fillers that stand for a missing part of a Korean syllable.
        '\u{115f}' | '\u{1160}' => is_korean_jamo(before) || is_korean_jamo(after),
        // Editors often double an emoji's selector, or leave it behind. Three in a row are too
        // many.
        TEXT_SELECTOR | EMOJI_SELECTOR => {
            let previous_two = &letters[at.saturating_sub(2)..at];
            !previous_two.iter().copied().all(is_variation_selector)
        }
        letter if is_variation_selector(letter) => !before.is_ascii() && !is_invisible(before),
        letter => is_tag(letter) && is_in_flag(letters, at),
    }
}

/// Whether the tag at `at` is part of a flag: a black flag, a region's code and the cancel tag.
fn is_in_flag(letters: &[char], at: usize) -> bool {
    let start = at - region_tags(letters[..at].iter().rev());
    let end = start + region_tags(letters[start..].iter());
    letters[..start].last() == Some(&BLACK_FLAG) && letters.get(end) == Some(&CANCEL_TAG)
}

/// How many of the first `letters` could be a region's code: tags for digits and small letters.
fn region_tags<'a>(letters: impl Iterator<Item = &'a char>) -> usize {
    letters
        .take(MAX_REGION_TAGS)
        .take_while(
            |letter| matches!(letter, '\u{e0030}'..='\u{e0039}' | '\u{e0061}'..='\u{e007a}'),
        )
        .count()
}

fn is_korean_jamo(letter: char) -> bool {
    matches!(letter, '\u{1100}'..='\u{11ff}') && !is_invisible(letter)
}

fn is_emoji(letter: char) -> bool {
    matches!(letter, '\u{2190}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}')
}

fn is_right_to_left(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
        && !is_invisible(letter)
}

/// Whether its script is written with joiners: the right-to-left and Indic scripts, Thai, Lao,
/// Tibetan, Burmese, Khmer and Mongolian.
fn needs_joiners(letter: char) -> bool {
    is_right_to_left(letter)
        || matches!(letter, '\u{900}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{1820}'..='\u{18af}')
}
