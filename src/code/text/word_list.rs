//! Lists of names, and the words that a name is made of.

use super::paths::folder_names;

/// The usual names of a folder that holds test data, and not code that is meant to work.
pub const FIXTURE_FOLDERS: WordList = WordList("fixtures __fixtures__ testdata test_data");

/// Patterns parted by spaces. A `*` at either end of one stands for any text.
#[derive(Debug, Clone, Copy)]
pub struct WordList(pub &'static str);

impl WordList {
    pub const NONE: Self = Self("");

    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split_ascii_whitespace()
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Whether `name` is listed, exactly as it is spelt.
    pub fn has(self, name: &str) -> bool {
        self.iter()
            .any(|pattern| fits(pattern, name.as_bytes(), <[u8]>::eq))
    }

    /// Whether `name` is listed, in any letter case.
    pub fn has_any_case(self, name: &str) -> bool {
        self.iter().any(|pattern| fits_any_case(pattern, name))
    }

    /// Whether a folder on the way to a file is listed, in any letter case.
    pub fn has_folder_of(self, path: &str) -> bool {
        folder_names(path).any(|name| self.has_any_case(name))
    }

    /// Whether `text` may hold a listed name: a quick test before a walk.
    pub fn may_be_in(self, text: &str) -> bool {
        self.iter().any(|pattern| {
            let (owner, name) = split_path(pattern);
            let owner = owner.unwrap_or_default().trim_matches('*').as_bytes();
            let mut stretches = text.as_bytes().windows(owner.len().max(1));
            text.contains(name.trim_matches('*'))
                && (owner.is_empty() || stretches.any(|it| it.eq_ignore_ascii_case(owner)))
        })
    }

    /// Whether a callee's path is listed, in any letter case: `open` is that name on anything,
    /// `fs.read*` needs `fs` somewhere before the name, and `.open` is `open` on nothing.
    pub fn has_path(self, path: &[&str]) -> bool {
        let Some((name, owners)) = path.split_last() else {
            return false;
        };
        self.iter().any(|pattern| match split_path(pattern) {
            (None, last) => fits_any_case(last, name),
            (Some(""), last) => owners.is_empty() && fits_any_case(last, name),
            (Some(owner), last) => {
                fits_any_case(last, name) && owners.iter().any(|it| fits_any_case(owner, it))
            }
        })
    }
}

/// The words of `snake_case`, `camelCase` or any other text.
pub fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter: char| !letter.is_ascii_alphanumeric());
        let bytes = rest.as_bytes();
        let ends_word = |&at: &usize| {
            let opens_word = !bytes[at - 1].is_ascii_uppercase()
                || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            !bytes[at].is_ascii_alphanumeric() || (bytes[at].is_ascii_uppercase() && opens_word)
        };
        let (word, tail) = rest.split_at((1..bytes.len()).find(ends_word).unwrap_or(bytes.len()));
        rest = tail;
        (!word.is_empty()).then_some(word)
    })
}

/// A pattern's owner, if it has one, and its name.
fn split_path(pattern: &str) -> (Option<&str>, &str) {
    let dot = pattern.bytes().position(|byte| byte == b'.');
    dot.map_or((None, pattern), |dot| {
        (Some(&pattern[..dot]), &pattern[dot + 1..])
    })
}

fn fits_any_case(pattern: &str, name: &str) -> bool {
    fits(pattern, name.as_bytes(), <[u8]>::eq_ignore_ascii_case)
}

fn fits(pattern: &str, name: &[u8], same: impl Fn(&[u8], &[u8]) -> bool) -> bool {
    match pattern.as_bytes() {
        [b'*'] => true,
        [b'*', middle @ .., b'*'] => name.windows(middle.len().max(1)).any(|it| same(it, middle)),
        [b'*', end @ ..] => same(&name[name.len().saturating_sub(end.len())..], end),
        [start @ .., b'*'] => same(&name[..start.len().min(name.len())], start),
        whole => same(name, whole),
    }
}

/// Whether `word`, in any letter case, is among the words of `list`.
pub fn is_listed(list: &str, word: &str) -> bool {
    let (list, word) = (list.as_bytes(), word.as_bytes());
    let Some(first) = word.first() else {
        return list.split(|&byte| byte == b' ').any(<[u8]>::is_empty);
    };
    let is_at = |start: usize| {
        let end = start + word.len();
        matches!(list[..start], [] | [.., b' '])
            && matches!(list.get(end..), Some([] | [b' ', ..]))
            && list[start..end].eq_ignore_ascii_case(word)
    };
    memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), list).any(is_at)
        && !word.contains(&b' ')
}

/// The words and numbers in a name: `parseHTTPHeader_v2` has `parse`, `HTTP`, `Header`, `v`, `2`.
pub fn identifier_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .flat_map(|mut rest| {
            std::iter::from_fn(move || {
                let mut letters = rest.char_indices().peekable();
                let (_, mut last) = letters.next()?;
                let mut end = rest.len();
                while let Some((at, letter)) = letters.next() {
                    let leads_word = letters.peek().is_some_and(|(_, next)| next.is_lowercase());
                    if letter.is_numeric() != last.is_numeric()
                        || (letter.is_uppercase() && (!last.is_uppercase() || leads_word))
                    {
                        end = at;
                        break;
                    }
                    last = letter;
                }
                let word;
                (word, rest) = rest.split_at(end);
                Some(word)
            })
        })
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn names_split_into_words() {
        let words: Vec<_> = words_of("$myHTTPClient.save_all(é, s3)").collect();
        assert_eq!(words, ["my", "HTTP", "Client", "save", "all", "s3"]);
    }

    #[test]
    fn paths_match_by_owner_and_name() {
        let list = WordList("fs.read* .open *Sync");
        assert!(list.has_path(&["fs", "promises", "readFile"]));
        assert!(list.has_path(&["open"]) && list.has_path(&["a", "statsync"]));
        assert!(!list.has_path(&["dialog", "open"]) && !list.has_path(&["readFile"]));
    }
}
