//! Which encoding a file under review is in. `encoding_rs` decodes, and `chardetng` guesses.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, GBK, REPLACEMENT, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1251,
    WINDOWS_1252,
};

use super::pattern::{BytePattern, Pattern};
use super::unicode::{is_bidi_control, is_special_purpose};
use super::word_list::WordList;

/// An encoding, and how sure it is that a file is in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding {
    scheme: &'static encoding_rs::Encoding,
    is_guess: bool,
}

impl Encoding {
    /// UTF-8, known and not guessed.
    pub const UTF_8: Self = Self::known(&encoding_rs::UTF_8_INIT);

    const fn known(scheme: &'static encoding_rs::Encoding) -> Self {
        Self {
            scheme,
            is_guess: false,
        }
    }

    fn guessed(scheme: &'static encoding_rs::Encoding) -> Self {
        Self {
            scheme,
            is_guess: true,
        }
    }

    /// Finds the encoding that a file names, by a BOM or a declaration. A file that names none is
    /// UTF-8 if it is valid as that but for stray bytes, and otherwise gets the detector's guess.
    pub fn detect(bytes: &[u8]) -> Self {
        if let Some((scheme, _)) = encoding_rs::Encoding::for_bom(bytes) {
            return Self::known(scheme);
        }
        let declared = declared_name(bytes).and_then(|name| scheme_named(&name));
        let is_plain_utf8 = declared.is_none() && is_mostly_utf8(bytes);
        if is_plain_utf8 || has_invisible_utf8(bytes) {
            return Self::UTF_8;
        }
        if let Some(scheme) = declared {
            return Self::known(scheme);
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        Self::guessed(detector.guess(None, Utf8Detection::Deny))
    }

    /// The encoding that a file declares, if no decoder here can give the text that it means.
    pub fn unsupported_in(bytes: &[u8]) -> Option<String> {
        const LIKE_UTF_8: WordList = WordList("ascii-8bit binary cp65001 u8 utf");
        const EBCDIC: WordList = WordList("037 273 424 500 875 1026 1140");
        static CODE_PAGE: Pattern = Pattern::new(
            "^(?:big5|cp|euc|gb|ibm|iso-?8859|johab|koi8|latin|mac|shift|tis|windows|[0-9]+$)",
        );
        let name = declared_name(bytes)?;
        let number = name.trim_start_matches(|letter: char| !letter.is_ascii_digit());
        let extends_ascii = CODE_PAGE.is_match(&name) && !EBCDIC.has_any_case(number);
        let is_readable = scheme_named(&name).is_some()
            || LIKE_UTF_8.has_any_case(&name)
            || (extends_ascii && bytes.is_ascii());
        if is_readable { None } else { Some(name) }
    }

    /// One encoding for each way in which legacy encodings split bytes into characters.
    pub fn alternatives() -> [Self; 7] {
        [
            SHIFT_JIS,
            GBK,
            BIG5,
            EUC_KR,
            EUC_JP,
            WINDOWS_1251,
            WINDOWS_1252,
        ]
        .map(Self::guessed)
    }

    /// The encoding's standard name, such as `Shift_JIS`.
    pub fn name(self) -> &'static str {
        self.scheme.name()
    }

    /// Whether the detector chose the encoding, as the file names none.
    pub fn is_guess(self) -> bool {
        self.is_guess
    }

    /// Whether this is UTF-8.
    pub fn is_utf8(self) -> bool {
        self.scheme == UTF_8
    }

    /// Whether this is UTF-16, in either byte order.
    pub fn is_utf16(self) -> bool {
        self.scheme == UTF_16LE || self.scheme == UTF_16BE
    }

    /// Decodes bytes. Gives the text without its BOM, and whether U+FFFD stands in for invalid
    /// bytes.
    pub fn decode(self, bytes: &[u8]) -> (Cow<'_, str>, bool) {
        self.scheme.decode_with_bom_removal(bytes)
    }

    /// Encodes text. `None` if the bytes would not read back as the same text, and so for UTF-16.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let (bytes, ..) = self.scheme.encode(text);
        let (read_back, _) = self.scheme.decode_without_bom_handling(&bytes);
        if read_back == text {
            Some(bytes.into_owned())
        } else {
            None
        }
    }
}

/// Whether the bytes hold the UTF-8 of a character that can hide or reorder text. Editors and
/// agents obey these even in a file that is not UTF-8 throughout, so neither a declaration nor a
/// stray byte may hide them from the checks.
fn has_invisible_utf8(bytes: &[u8]) -> bool {
    let mut characters = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
    characters.any(|character| {
        let is_zero_width_space_or_joiner = matches!(character, '\u{200b}'..='\u{200d}');
        is_zero_width_space_or_joiner || is_bidi_control(character) || is_special_purpose(character)
    })
}

/// Whether the bytes are UTF-8 but for a few strays. Text in a legacy encoding is valid as UTF-8
/// only here and there, by chance.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    const VALID_BYTES_FOR_EACH_STRAY: usize = 4;
    if str::from_utf8(bytes).is_ok() {
        return true;
    }
    let invalid: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    let valid = bytes.iter().filter(|byte| !byte.is_ascii()).count() - invalid;
    // The first stray byte is free.
    valid > VALID_BYTES_FOR_EACH_STRAY * (invalid - 1)
}

/// The encoding that an XML declaration names, or a `coding:` comment in the first two lines, as
/// in Python and Ruby. The name is in lower case, with `-` for `_`.
fn declared_name(bytes: &[u8]) -> Option<String> {
    static DECLARATION: BytePattern = BytePattern::new(
        r#"(?-u)\A(?:(?:[ \t\f]*(?:#.*)?\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*|<\?xml[^>]*encoding=["'])([-\w.]+)"#,
    );
    let third_line_end = memchr::memchr_iter(b'\n', bytes).nth(2);
    let opening = &bytes[..third_line_end.unwrap_or(bytes.len())];
    // Most files have no such word, and need not pay for compiling the pattern.
    memchr::memmem::find(opening, b"coding")?;
    let name = DECLARATION.captures(opening)?[1].to_ascii_lowercase();
    let name = String::from_utf8_lossy(&name).replace('_', "-");
    // Emacs adds the kind of line end.
    let bare = ["-unix", "-dos", "-mac"]
        .iter()
        .find_map(|ending| name.strip_suffix(ending))
        .unwrap_or(&name);
    Some(bare.trim_end_matches(['-', '.']).to_owned())
}

/// The decoder for a declared name. A declaration was read as ASCII, so it cannot name UTF-16.
fn scheme_named(name: &str) -> Option<&'static encoding_rs::Encoding> {
    // Python's and Ruby's names, where the web's differ.
    let label = match name {
        "cp932" | "shiftjis" => "shift_jis",
        "cp936" | "ms936" => "gbk",
        "cp949" | "euckr" => "euc-kr",
        "cp950" => "big5",
        "cp874" => "windows-874",
        "eucjp" | "ujis" => "euc-jp",
        "iso2022-jp" | "iso2022jp" => "iso-2022-jp",
        "latin" | "latin-1" | "iso-latin-1" => "latin1",
        "latin9" | "latin-9" => "iso-8859-15",
        "mac-roman" | "macroman" => "macintosh",
        _ if name.starts_with("utf-8-") => "utf-8",
        _ => name,
    };
    let scheme = encoding_rs::Encoding::for_label(label.as_bytes())?;
    if [UTF_16LE, UTF_16BE, REPLACEMENT].contains(&scheme) {
        None
    } else {
        Some(scheme)
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_declaration_counts_where_its_language_would_obey_it() {
        for (text, name) in [
            ("# -*- coding: gbk -*-\n", "GBK"),
            ("#!/usr/bin/python\r\n# coding=cp932\r\n", "Shift_JIS"),
            ("\n# vim: set fileencoding=euc_jp :\n", "EUC-JP"),
            ("# encoding: Shift_JIS\n", "Shift_JIS"),
            ("<?xml version='1.0' encoding='Big5'?>\n", "Big5"),
            ("a = 1\n# coding: gbk\n", "UTF-8"),
            ("#\n#\n# coding: gbk\n", "UTF-8"),
            ("open(f, encoding=gbk)\n", "UTF-8"),
            ("# coding: utf-16\n", "UTF-8"),
            ("# coding: iso-2022-kr\n", "UTF-8"),
            ("# coding: gbk\n# \u{202e}\n", "UTF-8"),
        ] {
            assert_eq!(Encoding::detect(text.as_bytes()).name(), name, "{text}");
        }
    }

    #[test]
    fn a_character_that_would_read_back_as_another_is_not_encoded() {
        let shift_jis = Encoding::detect(b"# coding: sjis\n");
        assert_eq!(shift_jis.encode("表"), Some(b"\x95\\".to_vec()));
        assert_eq!([shift_jis.encode("¥"), shift_jis.encode("é")], [None, None]);
    }
}
