//! Wording that many messages share.

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `2 MiB`, `1.5 KiB`, `12 bytes`.
pub fn bytes_in_words(bytes: u64) -> String {
    match [("MiB", 1 << 20), ("KiB", 1 << 10)].into_iter().find(|&(_, unit)| bytes >= unit) {
        Some((name, unit)) if bytes.is_multiple_of(unit) => format!("{} {name}", bytes / unit),
        Some((name, unit)) => format!("{:.1} {name}", bytes as f64 / unit as f64),
        None => counted(bytes as usize, "byte"),
    }
}

/// The first few names, and how many more there are.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 8;
    let shown: Vec<&str> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// At most `limit` characters, and an ellipsis if there were more. Mask secrets first: half a
/// secret is no longer recognised.
pub fn shortened(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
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
    text.split(|letter: char| !letter.is_alphanumeric()).flat_map(|mut rest| {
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
