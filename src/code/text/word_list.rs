//! Lists of words, written in the source as one string each.

use super::paths::folder_names;

/// The usual names of a folder that holds test data, and not code that is meant to work.
pub const FIXTURE_FOLDERS: WordList = WordList("fixtures __fixtures__ testdata test_data");

/// A list of entries separated by spaces. A `*` at either end of an entry stands for any text.
#[derive(Debug, Clone, Copy)]
pub struct WordList(pub &'static str);

impl WordList {
    /// The list with no entries.
    pub const NONE: Self = Self("");

    /// The entries as they are written, wildcards included.
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split_ascii_whitespace()
    }

    /// Whether the list has no entries.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Whether `name` is listed, exactly as it is spelt.
    pub fn has(self, name: &str) -> bool {
        self.iter().any(|entry| matches(entry, name, <[u8]>::eq))
    }

    /// Whether `name` is listed, in any letter case.
    pub fn has_any_case(self, name: &str) -> bool {
        // This is on hot paths, so it splits the list only if it must. An entry can only match if
        // it starts as the name does or has a wildcard, and one fast search finds both kinds.
        let list = self.0.as_bytes();
        let first = name.bytes().next().unwrap_or(b'*');
        let lower = first.to_ascii_lowercase();
        let upper = first.to_ascii_uppercase();
        for at in memchr::memchr3_iter(lower, upper, b'*', list) {
            if list[at] == b'*' {
                let space_before = list[..at].iter().rposition(u8::is_ascii_whitespace);
                let rest = Self(&self.0[space_before.unwrap_or(0)..]);
                return rest.iter().any(|entry| matches_any_case(entry, name));
            }
            if is_entry_at(list, at, name.as_bytes()) {
                return true;
            }
        }
        false
    }

    /// Whether a folder on the way to a file is listed, in any letter case.
    pub fn has_folder_of(self, path: &str) -> bool {
        folder_names(path).any(|name| self.has_any_case(name))
    }

    /// Whether `text` may hold a listed name. It is a quick test to make before walking a tree.
    pub fn may_be_in(self, text: &str) -> bool {
        self.iter().any(|entry| may_be_in(entry, text))
    }

    /// Whether a callee's path is listed, in any letter case. The entry `open` is that name on
    /// anything, `fs.read*` needs `fs` somewhere before the name, and `.open` is `open` on nothing.
    pub fn has_path(self, path: &[&str]) -> bool {
        let Some((name, owners)) = path.split_last() else {
            return false;
        };
        self.iter().any(|entry| match split_owner(entry) {
            (None, last) => matches_any_case(last, name),
            (Some(""), last) => owners.is_empty() && matches_any_case(last, name),
            (Some(wanted), last) => {
                matches_any_case(last, name)
                    && owners.iter().any(|owner| matches_any_case(wanted, owner))
            }
        })
    }
}

/// Whether `name`, in any letter case, is the whole of an entry that starts at `start`.
fn is_entry_at(list: &[u8], start: usize, name: &[u8]) -> bool {
    let end = start + name.len();
    (start == 0 || list[start - 1].is_ascii_whitespace())
        && (end == list.len() || list.get(end).is_some_and(u8::is_ascii_whitespace))
        && list[start..end].eq_ignore_ascii_case(name)
        && !name.iter().any(u8::is_ascii_whitespace)
}

/// Whether `text` holds an entry's name as it is spelt, and its owner in any letter case.
fn may_be_in(entry: &str, text: &str) -> bool {
    let (owner, name) = split_owner(entry);
    if !text.contains(name.trim_matches('*')) {
        return false;
    }
    let owner = owner.unwrap_or_default().trim_matches('*').as_bytes();
    if owner.is_empty() {
        return true;
    }
    let mut windows = text.as_bytes().windows(owner.len());
    windows.any(|window| window.eq_ignore_ascii_case(owner))
}

/// Splits an entry such as `fs.read*` into its owner, if it has one, and its name.
fn split_owner(entry: &str) -> (Option<&str>, &str) {
    match entry.bytes().position(|byte| byte == b'.') {
        Some(dot) => (Some(&entry[..dot]), &entry[dot + 1..]),
        None => (None, entry),
    }
}

fn matches_any_case(entry: &str, name: &str) -> bool {
    matches(entry, name, <[u8]>::eq_ignore_ascii_case)
}

/// Whether one entry matches `name`, where `same` compares two pieces of text.
fn matches(entry: &str, name: &str, same: impl Fn(&[u8], &[u8]) -> bool) -> bool {
    let name = name.as_bytes();
    match entry.as_bytes() {
        [b'*'] => true,
        [b'*', middle @ .., b'*'] => {
            let mut windows = name.windows(middle.len().max(1));
            windows.any(|window| same(window, middle))
        }
        [b'*', end @ ..] => same(&name[name.len().saturating_sub(end.len())..], end),
        [start @ .., b'*'] => same(&name[..start.len().min(name.len())], start),
        whole => same(name, whole),
    }
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn paths_match_by_owner_and_name() {
        let list = WordList("fs.read* .open *Sync");
        assert!(list.has_path(&["fs", "promises", "readFile"]));
        assert!(list.has_path(&["open"]) && list.has_path(&["a", "statsync"]));
        assert!(!list.has_path(&["dialog", "open"]) && !list.has_path(&["readFile"]));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_fast_search_agrees_with_trying_each_entry(
            list in "[aAb* \n]{0,12}",
            names in prop::collection::vec("[aAb* ]{0,3}", 40),
        ) {
            let list = WordList(list.leak());
            for name in &names {
                let in_any_case = list.iter().any(|entry| matches_any_case(entry, name));
                prop_assert_eq!(list.has_any_case(name), in_any_case);
            }
        }
    }
}
