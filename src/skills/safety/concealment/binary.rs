//! What a file that is not text holds: a program, or words among its bytes.

use std::io::Read;

use memchr::memmem;

use crate::skills::package::PackageFile;

const MIN_SENTENCE: usize = 24;
const MAX_STREAMS: usize = 64;
const MAX_INFLATED: u64 = 256 << 10;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Program {
    /// With the extensions of the source that it is compiled from.
    Bytecode(&'static str),
    Native,
    Macros,
}

pub fn program(file: &PackageFile, bytes: &[u8]) -> Option<Program> {
    Some(match bytes {
        [_, 0x0a..=0x0f, b'\r', b'\n', 0..=3, 0, 0, 0, ..] => Program::Bytecode("py"),
        _ if file.has_extension("pyc pyo") => Program::Bytecode("py"),
        _ if file.has_extension("class") => Program::Bytecode("java kt scala"),
        [0x1b, b'L', b'u', b'a', ..] => Program::Bytecode("lua"),
        [0, b'a', b's', b'm', ..] => Program::Bytecode("wat"),
        [0x7f, b'E', b'L', b'F', ..]
        | [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..]
        | [0xca, 0xfe, 0xba, 0xbe, ..] => Program::Native,
        [b'M', b'Z', ..] if memmem::find(bytes, b"PE\0\0").is_some() => Program::Native,
        _ if file.has_extension("exe dll so dylib node pyd") => Program::Native,
        _ if file.name().eq_ignore_ascii_case("vbaProject.bin") => Program::Macros,
        _ => return None,
    })
}

/// The stretches that read as sentences, with those that a PNG or a PDF has compressed.
pub fn sentences(bytes: &[u8]) -> String {
    let mut text = String::new();
    add_sentences(bytes, &mut text);
    let starts: Vec<usize> = match bytes {
        [0x89, b'P', b'N', b'G', ..] => {
            let chunks = ["zTXt", "iTXt"]
                .into_iter()
                .flat_map(|it| memmem::find_iter(bytes, it));
            let stream = |at: usize| {
                Some(at + 1 + memmem::find(&bytes[at..bytes.len().min(at + 200)], b"\0\x78")?)
            };
            chunks.take(MAX_STREAMS).filter_map(stream).collect()
        }
        [b'%', b'P', b'D', b'F', ..] => {
            let ends = |mark: &'static str| {
                memmem::find_iter(bytes, mark).map(move |at| at + mark.len() - 1)
            };
            ends("stream\nx")
                .chain(ends("stream\r\nx"))
                .take(MAX_STREAMS)
                .collect()
        }
        _ => Vec::new(),
    };
    for start in starts {
        let mut inflated = Vec::new();
        // OVERRIDE: code-philosophy/6 — what came before any damage is still worth reading.
        let _ = flate2::bufread::ZlibDecoder::new(&bytes[start..])
            .take(MAX_INFLATED)
            .read_to_end(&mut inflated);
        add_sentences(&inflated, &mut text);
    }
    text
}

fn add_sentences(bytes: &[u8], text: &mut String) {
    let is_noise = |byte: &u8| !matches!(byte, b' '..=b'~' | b'\n' | b'\t');
    let mut start = 0;
    while let Some(window) = bytes.get(start..start + MIN_SENTENCE) {
        if let Some(at) = window.iter().rposition(is_noise) {
            start += at + 1;
            continue;
        }
        let run = bytes[start..].split(is_noise).next().unwrap_or_default();
        start += run.len();
        if run.iter().filter(|&&it| it == b' ').count() >= 3 {
            text.extend([&*String::from_utf8_lossy(run), "\n\n"]);
        }
    }
}
