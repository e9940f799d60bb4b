//! Recognises archives by their bytes, whatever their names.

use memchr::memmem;

/// The first bytes of each format that is recognised but not opened, with its name.
const UNSUPPORTED: [(&[u8], &str); 7] = [
    (b"7z\xbc\xaf\x27\x1c", "7z"),
    (b"Rar!\x1a\x07", "RAR"),
    (b"\xfd7zXZ\0", "xz"),
    (b"\x28\xb5\x2f\xfd", "zstd"),
    (b"\x04\x22\x4d\x18", "LZ4"),
    (b"MSCF\0\0\0\0", "cabinet"),
    (
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
        "old or encrypted Office",
    ),
];
/// A zip's last record may be followed by a comment of 64 KiB, so it is sought this far from the
/// end.
const ZIP_TAIL_BYTES: usize = 66_000;

/// How an archive is packed.
#[derive(Clone, Copy)]
pub(super) enum ArchiveFormat {
    Gzip,
    Tar,
    Zip,
    /// A format that is not opened, by its name.
    Unsupported(&'static str),
}

impl ArchiveFormat {
    /// Gives `None` for bytes that are no archive.
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        if let Some((_, name)) = UNSUPPORTED
            .iter()
            .find(|(start, _)| bytes.starts_with(start))
        {
            Some(Self::Unsupported(name))
        } else if bytes.starts_with(b"BZh") && bytes.get(4..10) == Some(b"1AY&SY") {
            Some(Self::Unsupported("bzip2"))
        } else if bytes.starts_with(b"\x1f\x8b") {
            Some(Self::Gzip)
        } else if is_tar(bytes) {
            Some(Self::Tar)
        } else if is_zip(bytes) {
            Some(Self::Zip)
        } else {
            None
        }
    }
}

/// Whether bytes that pass for text are an archive as well.
pub(super) fn is_disguised_archive(bytes: &[u8]) -> bool {
    memchr::memchr(0, bytes).is_some() && ArchiveFormat::detect(bytes).is_some()
}

/// Whether the bytes open with a tar header.
pub(super) fn is_tar(bytes: &[u8]) -> bool {
    bytes.get(257..262) == Some(b"ustar")
}

/// A zip is read from its end, so it can follow an image or a program.
fn is_zip(bytes: &[u8]) -> bool {
    const MEMBER_HEADER: &[u8] = b"PK\x03\x04";
    const END_OF_DIRECTORY: &[u8] = b"PK\x05\x06\0\0\0\0";
    if bytes.starts_with(MEMBER_HEADER) {
        return true;
    }
    let tail = &bytes[bytes.len().saturating_sub(ZIP_TAIL_BYTES)..];
    memmem::rfind(tail, END_OF_DIRECTORY).is_some() && memmem::find(bytes, MEMBER_HEADER).is_some()
}
