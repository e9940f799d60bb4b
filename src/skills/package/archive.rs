//! Opens archives in memory, within limits, so that their members are read as any file is.

#[cfg(test)]
mod tests;

use std::io::{self, Cursor, Read};

use flate2::bufread::MultiGzDecoder;
use memchr::memmem;
use zip::ZipArchive;

use super::file::{FileBody, PackageFile};
use crate::code::text::bytes_in_words;

/// Archives within archives. A `.tar.gz` counts once.
const MAX_DEPTH: usize = 3;
/// For all the archives of a package together, as is `MAX_EXPANDED`.
const MAX_MEMBERS: usize = 2000;
const MAX_EXPANDED: u64 = 16 << 20;
const MAX_IN_MEMBER: u64 = 4 << 20;
const MAX_IN_NAME: usize = 300;
/// The member that stands for whatever is left of an archive.
const REST: &str = "…";

const UNOPENED: [(&[u8], &str); 7] = [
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

/// Adds the members of each archive. Whatever could not be read is an unread member.
pub(super) fn unpack(files: &mut Vec<PackageFile>) {
    let mut unpacker = Unpacker {
        members: Vec::new(),
        seen: 0,
        bytes_left: MAX_EXPANDED,
    };
    for file in files.iter() {
        unpacker.open(file, 1);
    }
    files.extend(unpacker.members);
}

struct Unpacker {
    members: Vec<PackageFile>,
    seen: usize,
    bytes_left: u64,
}

/// An archive's path, and how many archives it lies in, counting itself.
type Within<'a> = (&'a str, usize);

impl Unpacker {
    fn open(&mut self, file: &PackageFile, depth: usize) {
        let within = (file.path.as_str(), depth);
        let ((FileBody::Binary(bytes), _) | (_, Some(bytes))) = (&file.body, &file.packed) else {
            return;
        };
        let is_gzip = bytes.starts_with(b"\x1f\x8b");
        let opened = match unopened(bytes) {
            Some(format) => Err(io::Error::other(format!("{format} files are not opened"))),
            None if !is_gzip && !is_tar(bytes) && !is_zip(bytes) => return,
            None if depth > MAX_DEPTH => Err(io::Error::other(format!(
                "it lies more than {MAX_DEPTH} archives deep"
            ))),
            None if is_gzip => self.gzip(within, file.name(), bytes),
            None if is_tar(bytes) => self.tar(within, &bytes[..]),
            None => self.zip(within, bytes),
        };
        if let Err(error) = opened {
            self.unread(
                within,
                REST,
                file.size,
                format!("the archive was not read in full: {error}"),
            );
        }
    }

    fn zip(&mut self, within: Within, bytes: &[u8]) -> io::Result<()> {
        // The reader holds the whole directory at once, so its size is checked first.
        let listed = memmem::find_iter(bytes, b"PK\x01\x02").count();
        if listed > 10 * MAX_MEMBERS {
            return Err(too_many());
        }
        let mut archive = ZipArchive::new(Cursor::new(bytes))?;
        if !archive.comment().trim_ascii().is_empty() {
            let comment = archive.comment().to_vec();
            self.member(within, "(comment)", 0, &comment[..]);
        }
        for index in 0..archive.len() {
            self.count()?;
            let name = archive
                .name_for_index(index)
                .and_then(Result::ok)
                .unwrap_or_default()
                .into_owned();
            match archive.by_index(index) {
                Ok(entry) if entry.is_dir() && entry.size() == 0 => {}
                Ok(entry) if entry.is_symlink() => {
                    let target = io::read_to_string(entry.take(MAX_IN_NAME as u64))?;
                    self.link(within, &name, target);
                }
                Ok(entry) => self.member(within, &name, entry.unix_mode().unwrap_or(0), entry),
                Err(error) => self.unread(
                    within,
                    &name,
                    0,
                    format!("it is encrypted, damaged or oddly packed: {error}"),
                ),
            }
        }
        // Of two entries with one name, the reader shows one, and another tool may take the other.
        let directory = bytes
            .get(archive.central_directory_start() as usize..)
            .unwrap_or_default();
        if memmem::find_iter(directory, b"PK\x01\x02").count() > archive.len() {
            return Err(io::Error::other("two members share a name"));
        }
        Ok(())
    }

    fn gzip(&mut self, within: Within, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut decoder = MultiGzDecoder::new(bytes);
        let mut head = Vec::new();
        decoder.by_ref().take(512).read_to_end(&mut head)?;
        let whole = head.as_slice().chain(decoder);
        if is_tar(&head) {
            return self.tar(within, whole);
        }
        self.count()?;
        self.member(
            within,
            name.rsplit_once('.').map_or(name, |it| it.0),
            0,
            whole,
        );
        Ok(())
    }

    fn tar(&mut self, within: Within, reader: impl Read) -> io::Result<()> {
        // Long names and skipped members cost time and memory too, so the stream itself is bounded.
        let allowed = self.bytes_left + (1 << 20);
        let mut stream = reader.take(allowed);
        let read = self.tar_entries(within, &mut stream);
        self.bytes_left = self.bytes_left.min(stream.limit());
        if stream.limit() == 0 {
            Err(too_large())
        } else {
            read
        }
    }

    fn tar_entries(&mut self, within: Within, stream: impl Read) -> io::Result<()> {
        let mut archive = tar::Archive::new(stream);
        // Some tools read on past the blocks that mark the end.
        archive.set_ignore_zeros(true);
        for entry in archive.entries()? {
            self.count()?;
            let entry = entry?;
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let kind = entry.header().entry_type();
            if let Some(target) = entry
                .link_name_bytes()
                .filter(|_| kind.is_symlink() || kind.is_hard_link())
            {
                self.link(within, &name, String::from_utf8_lossy(&target).into_owned());
            } else if !kind.is_dir() && !kind.is_pax_global_extensions() {
                self.member(within, &name, entry.header().mode().unwrap_or(0), entry);
            }
        }
        Ok(())
    }

    /// Goes by the bytes that come out, never by the size that the archive claims.
    fn member(&mut self, within: Within, name: &str, mode: u32, reader: impl Read) {
        let allowed = MAX_IN_MEMBER.min(self.bytes_left);
        let mut bytes = Vec::new();
        let read = reader.take(allowed + 1).read_to_end(&mut bytes);
        let size = bytes.len() as u64;
        self.bytes_left = self.bytes_left.saturating_sub(size);
        let reason = match read {
            Err(error) => format!("it is damaged: {error}"),
            Ok(_) if size > MAX_IN_MEMBER => {
                format!("it expands to over {}", bytes_in_words(MAX_IN_MEMBER))
            }
            Ok(_) if size > allowed => too_large().to_string(),
            Ok(_) => {
                bytes.shrink_to_fit();
                let file =
                    PackageFile::of(&path_of(within, name), bytes).executable(mode & 0o111 != 0);
                self.open(&file, within.1 + 1);
                return self.add(file);
            }
        };
        self.unread(within, name, size, reason);
    }

    fn link(&mut self, within: Within, name: &str, target: String) {
        let climbs = target.split('/').filter(|&it| it == "..").count();
        let leads_out = target.starts_with(['/', '~'])
            || climbs > name.trim_start_matches("./").matches('/').count();
        self.add(PackageFile::link(&path_of(within, name), target, leads_out));
    }

    fn unread(&mut self, within: Within, name: &str, size: u64, reason: String) {
        self.add(PackageFile::unread(
            &path_of(within, name),
            size,
            String::new(),
            reason,
        ));
    }

    fn add(&mut self, mut file: PackageFile) {
        file.is_member = true;
        self.members.push(file);
    }

    fn count(&mut self) -> io::Result<()> {
        self.seen += 1;
        match self.bytes_left {
            _ if self.seen > MAX_MEMBERS => Err(too_many()),
            0 => Err(too_large()),
            _ => Ok(()),
        }
    }
}

fn path_of((archive, _): Within, name: &str) -> String {
    let name = name.trim_start_matches("./").trim_matches('/');
    let start = name.ceil_char_boundary(name.len().saturating_sub(MAX_IN_NAME));
    format!("{archive}!/{}", name[start..].replace('\\', "/"))
}

fn unopened(bytes: &[u8]) -> Option<&'static str> {
    let is_bzip2 = bytes.starts_with(b"BZh") && bytes.get(4..10) == Some(b"1AY&SY");
    UNOPENED
        .iter()
        .find(|it| bytes.starts_with(it.0))
        .map(|it| it.1)
        .or(is_bzip2.then_some("bzip2"))
}

/// For bytes that would otherwise pass for text.
pub(super) fn is_archive(bytes: &[u8]) -> bool {
    memchr::memchr(0, bytes).is_some()
        && (bytes.starts_with(b"\x1f\x8b")
            || is_tar(bytes)
            || is_zip(bytes)
            || unopened(bytes).is_some())
}

fn is_tar(bytes: &[u8]) -> bool {
    bytes.get(257..262) == Some(b"ustar")
}

/// A zip is read from its end, so it can follow an image or a program.
fn is_zip(bytes: &[u8]) -> bool {
    let tail = &bytes[bytes.len().saturating_sub(66_000)..];
    let has_directory = || memmem::rfind(tail, b"PK\x05\x06\0\0\0\0").is_some();
    bytes.starts_with(b"PK\x03\x04")
        || has_directory() && memmem::find(bytes, b"PK\x03\x04").is_some()
}

fn too_many() -> io::Error {
    io::Error::other(format!("the archives hold over {MAX_MEMBERS} members"))
}

fn too_large() -> io::Error {
    io::Error::other(format!(
        "the archives expand to over {}",
        bytes_in_words(MAX_EXPANDED)
    ))
}
