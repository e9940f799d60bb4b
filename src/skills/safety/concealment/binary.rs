//! Tells what a file that is not text holds: a program, or words among its bytes.
//!
//! A program is known by its first bytes or its extension. Words are runs of printable ASCII with a
//! few spaces in them, in the file itself and in the compressed streams of a PNG or a PDF.
//!
//! Text in another encoding or another kind of compression is missed, as is text that is drawn in
//! an image or stored in a PDF as glyph codes. Only the first streams of a file are inflated.

use std::io::Read;

use flate2::bufread::ZlibDecoder;
use memchr::memmem;

use crate::skills::package::PackageFile;

const MIN_SENTENCE_BYTES: usize = 24;
const MIN_SENTENCE_SPACES: usize = 3;
const MAX_STREAMS: usize = 64;
const MAX_INFLATED_BYTES: u64 = 256 << 10;
/// How far into a PNG's text chunk its compressed stream may start.
const MAX_CHUNK_HEADER_BYTES: usize = 200;

/// A kind of program that no reader can review.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CompiledProgram {
    /// Bytecode, with the extensions of the source that it is compiled from.
    Bytecode(&'static str),
    Native,
    /// The macros of an Office document.
    Macros,
}

impl CompiledProgram {
    /// Gives `None` for a file that is no program.
    pub fn detect(file: &PackageFile, bytes: &[u8]) -> Option<Self> {
        Some(match bytes {
            [_, 0x0a..=0x0f, b'\r', b'\n', 0..=3, 0, 0, 0, ..] => Self::Bytecode("py"),
            _ if file.has_extension("pyc pyo") => Self::Bytecode("py"),
            _ if file.has_extension("class") => Self::Bytecode("java kt scala"),
            [0x1b, b'L', b'u', b'a', ..] => Self::Bytecode("lua"),
            [0, b'a', b's', b'm', ..] => Self::Bytecode("wat"),
            [0x7f, b'E', b'L', b'F', ..] => Self::Native,
            // Mach-O, and its universal form.
            [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => Self::Native,
            [b'M', b'Z', ..] if memmem::find(bytes, b"PE\0\0").is_some() => Self::Native,
            _ if file.has_extension("exe dll so dylib node pyd") => Self::Native,
            _ if file.name().eq_ignore_ascii_case("vbaProject.bin") => Self::Macros,
            _ => return None,
        })
    }
}

/// The runs of bytes that read as sentences, with those that a PNG or a PDF has compressed.
pub fn sentences(bytes: &[u8]) -> String {
    let mut text = String::new();
    add_sentences(bytes, &mut text);
    for start in zlib_stream_starts(bytes) {
        let mut inflated = Vec::new();
        // OVERRIDE: code-philosophy/6 — what came before any damage is still worth reading.
        let _ = ZlibDecoder::new(&bytes[start..])
            .take(MAX_INFLATED_BYTES)
            .read_to_end(&mut inflated);
        add_sentences(&inflated, &mut text);
    }
    text
}

/// A zlib stream starts with the byte `x`.
fn zlib_stream_starts(bytes: &[u8]) -> Vec<usize> {
    if bytes.starts_with(b"\x89PNG") {
        ["zTXt", "iTXt"]
            .into_iter()
            .flat_map(|chunk_type| memmem::find_iter(bytes, chunk_type))
            .take(MAX_STREAMS)
            .filter_map(|chunk| {
                let header = &bytes[chunk..bytes.len().min(chunk + MAX_CHUNK_HEADER_BYTES)];
                Some(chunk + memmem::find(header, b"\0x")? + 1)
            })
            .collect()
    } else if bytes.starts_with(b"%PDF") {
        ["stream\nx", "stream\r\nx"]
            .into_iter()
            .flat_map(|mark| memmem::find_iter(bytes, mark).map(|start| start + mark.len() - 1))
            .take(MAX_STREAMS)
            .collect()
    } else {
        Vec::new()
    }
}

fn add_sentences(bytes: &[u8], text: &mut String) {
    let is_noise = |byte: &u8| !matches!(byte, b' '..=b'~' | b'\n' | b'\t');
    let mut start = 0;
    while let Some(window) = bytes.get(start..start + MIN_SENTENCE_BYTES) {
        // Searching from the far end of the shortest sentence skips most bytes.
        if let Some(noise) = window.iter().rposition(is_noise) {
            start += noise + 1;
            continue;
        }
        let run = bytes[start..].split(is_noise).next().unwrap_or_default();
        start += run.len();
        if run.iter().filter(|&&byte| byte == b' ').count() >= MIN_SENTENCE_SPACES {
            text.push_str(&String::from_utf8_lossy(run));
            text.push_str("\n\n");
        }
    }
}
