//! Which encoding a file under review is in. `encoding_rs` decodes, and `chardetng` guesses.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, EUC_JP, EUC_KR, GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};

use crate::util::BytePattern;

/// An encoding, and how sure it is that a file is in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding {
    scheme: &'static encoding_rs::Encoding,
    is_guess: bool,
}

impl Encoding {
    pub const UTF_8: Self = Self { scheme: &encoding_rs::UTF_8_INIT, is_guess: false };

    /// The encoding that a file names, by a BOM or a declaration. A file that names none is UTF-8
    /// if it is valid as that, and otherwise gets the detector's guess.
    pub fn of(bytes: &[u8]) -> Self {
        // Editors and agents obey these even in a file that is not UTF-8 throughout, so neither
        // a declaration nor a stray byte may hide them from the checks.
        static INVISIBLE: BytePattern = BytePattern::new(
            r"[\u{200b}-\u{200d}\u{202a}-\u{202e}\u{2066}-\u{2069}\u{e0000}-\u{e01ef}]",
        );
        if let Some((scheme, _)) = encoding_rs::Encoding::for_bom(bytes) {
            return Self { scheme, is_guess: false };
        }
        let declared = declared(bytes);
        let is_plain_utf8 = declared.is_none() && str::from_utf8(bytes).is_ok();
        if is_plain_utf8 || INVISIBLE.is_match(bytes) {
            return Self::UTF_8;
        }
        if let Some(scheme) = declared {
            return Self { scheme, is_guess: false };
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        Self { scheme: detector.guess(None, Utf8Detection::Deny), is_guess: true }
    }

    /// One encoding for each way in which legacy encodings split bytes into characters.
    pub fn alternatives() -> [Self; 7] {
        [SHIFT_JIS, GBK, BIG5, EUC_KR, EUC_JP, WINDOWS_1251, WINDOWS_1252]
            .map(|scheme| Self { scheme, is_guess: true })
    }

    pub fn name(self) -> &'static str {
        self.scheme.name()
    }

    pub fn is_guess(self) -> bool {
        self.is_guess
    }

    pub fn is_utf8(self) -> bool {
        self.scheme == UTF_8
    }

    pub fn is_utf16(self) -> bool {
        !self.scheme.is_ascii_compatible()
    }

    /// The text without its BOM, and whether U+FFFD stands in for any invalid bytes.
    pub fn decode(self, bytes: &[u8]) -> (Cow<'_, str>, bool) {
        self.scheme.decode_with_bom_removal(bytes)
    }

    /// `None` unless the bytes would read back as the same text. UTF-16 is never written.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let (bytes, ..) = self.scheme.encode(text);
        let (read_back, _) = self.scheme.decode_without_bom_handling(&bytes);
        if read_back == text { Some(bytes.into_owned()) } else { None }
    }
}

/// What a `coding:` comment in the first two lines names, as in Python and Ruby, or an XML
/// declaration. Having been read as ASCII, it cannot name an encoding such as UTF-16.
fn declared(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    static DECLARATION: BytePattern = BytePattern::new(
        r#"(?-u)\A(?:(?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*|<\?xml[^>]*encoding=["'])([-\w.]+)"#,
    );
    // Most files have no such word, and need not pay for compiling the pattern.
    let opening = &bytes[..bytes.len().min(1024)];
    memchr::memmem::find(opening, b"coding")?;
    let name = DECLARATION.captures(opening)?[1].to_ascii_lowercase();
    let name = String::from_utf8_lossy(&name).replace('_', "-");
    // Python's names, where the web's differ.
    let label = match name.as_str() {
        "cp932" | "shiftjis" => "shift_jis",
        "cp936" | "ms936" => "gbk",
        "cp949" | "euckr" => "euc-kr",
        "cp950" => "big5",
        "eucjp" => "euc-jp",
        "latin-1" => "latin1",
        other => other,
    };
    let scheme = encoding_rs::Encoding::for_label(label.as_bytes())?;
    if scheme.is_ascii_compatible() { Some(scheme) } else { None }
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
            assert_eq!(Encoding::of(text.as_bytes()).name(), name, "{text}");
        }
    }

    #[test]
    fn a_character_that_would_read_back_as_another_is_not_encoded() {
        let shift_jis = Encoding::of(b"# coding: sjis\n");
        assert_eq!(shift_jis.encode("表"), Some(b"\x95\\".to_vec()));
        assert_eq!([shift_jis.encode("¥"), shift_jis.encode("é")], [None, None]);
    }
}
