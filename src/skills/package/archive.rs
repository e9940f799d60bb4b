//! Opens archives in memory, so that their members are checked as any file is.
//!
//! Zip, tar and gzip are opened, within limits on depth, count and size. The limits go by the bytes
//! that come out, never by the sizes that an archive claims.
//!
//! Other formats, encrypted members and whatever lies beyond a limit are not read. Each becomes an
//! unread member, which the review reports.

#[cfg(test)]
mod tests;

use std::io::{self, Cursor, Read};

use flate2::bufread::MultiGzDecoder;
use memchr::memmem;
use zip::ZipArchive;

use super::archive_format::{ArchiveFormat, is_tar};
use super::file::{FileBody, PackageFile};
use crate::code::text::bytes_in_words;

/// How deep archives may lie within archives. A `.tar.gz` counts once.
const MAX_DEPTH: usize = 3;
/// How many members all the archives of a package may have together.
const MAX_MEMBERS: usize = 2000;
/// How many bytes all the archives of a package may expand to together.
const MAX_EXPANDED: u64 = 16 << 20;
const MAX_MEMBER_BYTES: u64 = 4 << 20;
const MAX_NAME_BYTES: usize = 300;
/// The bytes that a tar may spend on headers and padding, beyond its members.
const TAR_OVERHEAD: u64 = 1 << 20;
const TAR_HEADER_BYTES: u64 = 512;
/// The first bytes of each entry in a zip's directory.
const ZIP_DIRECTORY_ENTRY: &[u8] = b"PK\x01\x02";
const EXECUTABLE_BITS: u32 = 0o111;
/// The name of the member that stands for whatever is left of an archive.
const REST: &str = "…";

/// Adds the members of each archive. Whatever could not be read is an unread member.
pub(super) fn unpack(files: &mut Vec<PackageFile>) {
    let mut unpacker = Unpacker {
        members: Vec::new(),
        entries_seen: 0,
        bytes_left: MAX_EXPANDED,
    };
    for file in files.iter() {
        unpacker.open(file, 1);
    }
    files.extend(unpacker.members);
}

/// Collects the members of one package's archives, and keeps count against the limits.
struct Unpacker {
    members: Vec<PackageFile>,
    entries_seen: usize,
    bytes_left: u64,
}

/// The archive whose members are being read.
#[derive(Clone, Copy)]
struct OpenArchive<'a> {
    path: &'a str,
    /// How many archives it lies in, counting itself.
    depth: usize,
}

impl OpenArchive<'_> {
    /// The path of a member in the package, such as `data.zip!/notes.md`.
    fn member_path(self, name: &str) -> String {
        let name = name.trim_start_matches("./").trim_matches('/');
        let start = name.ceil_char_boundary(name.len().saturating_sub(MAX_NAME_BYTES));
        format!("{}!/{}", self.path, name[start..].replace('\\', "/"))
    }
}

impl Unpacker {
    /// Adds the members of a file, if it is an archive.
    fn open(&mut self, file: &PackageFile, depth: usize) {
        let bytes = match (&file.body, &file.archive_bytes) {
            (FileBody::Binary(bytes), _) | (_, Some(bytes)) => bytes,
            _ => return,
        };
        let Some(format) = ArchiveFormat::detect(bytes) else {
            return;
        };
        let archive = OpenArchive {
            path: &file.path,
            depth,
        };
        let result = match format {
            ArchiveFormat::Unsupported(name) => {
                Err(io::Error::other(format!("{name} files are not opened")))
            }
            _ if depth > MAX_DEPTH => Err(too_deep()),
            ArchiveFormat::Gzip => self.read_gzip(archive, file.name(), bytes),
            ArchiveFormat::Tar => self.read_tar(archive, &bytes[..]),
            ArchiveFormat::Zip => self.read_zip(archive, bytes),
        };
        if let Err(error) = result {
            let reason = format!("the archive was not read in full: {error}");
            self.add_unread(archive, REST, file.size, reason);
        }
    }

    fn read_zip(&mut self, archive: OpenArchive, bytes: &[u8]) -> io::Result<()> {
        // The reader holds the whole directory at once, so its size is checked first.
        if memmem::find_iter(bytes, ZIP_DIRECTORY_ENTRY).count() > 10 * MAX_MEMBERS {
            return Err(too_many());
        }
        let mut zip = ZipArchive::new(Cursor::new(bytes))?;
        if !zip.comment().trim_ascii().is_empty() {
            self.add_file(archive, "(comment)", 0, zip.comment());
        }
        for index in 0..zip.len() {
            self.count_entry()?;
            let name = zip.name_for_index(index).and_then(Result::ok);
            let name = name.unwrap_or_default().into_owned();
            match zip.by_index(index) {
                Ok(entry) if entry.is_dir() && entry.size() == 0 => {}
                Ok(entry) if entry.is_symlink() => {
                    let target = io::read_to_string(entry.take(MAX_NAME_BYTES as u64))?;
                    self.add_link(archive, &name, target);
                }
                Ok(entry) => self.add_file(archive, &name, entry.unix_mode().unwrap_or(0), entry),
                Err(error) => {
                    let reason = format!("it is encrypted, damaged or oddly packed: {error}");
                    self.add_unread(archive, &name, 0, reason);
                }
            }
        }
        // Of two entries with one name, the reader shows one, and another tool may take the other.
        let directory = bytes
            .get(zip.central_directory_start() as usize..)
            .unwrap_or_default();
        if memmem::find_iter(directory, ZIP_DIRECTORY_ENTRY).count() > zip.len() {
            return Err(io::Error::other("two members share a name"));
        }
        Ok(())
    }

    /// A gzip holds either a tar or one file, which is named as the gzip is without its extension.
    fn read_gzip(&mut self, archive: OpenArchive, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut decoder = MultiGzDecoder::new(bytes);
        let mut head = Vec::new();
        decoder
            .by_ref()
            .take(TAR_HEADER_BYTES)
            .read_to_end(&mut head)?;
        let whole = head.as_slice().chain(decoder);
        if is_tar(&head) {
            return self.read_tar(archive, whole);
        }
        self.count_entry()?;
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        self.add_file(archive, stem, 0, whole);
        Ok(())
    }

    fn read_tar(&mut self, archive: OpenArchive, reader: impl Read) -> io::Result<()> {
        // Long names and skipped members cost time and memory too, so the stream itself is bounded.
        let mut stream = reader.take(self.bytes_left + TAR_OVERHEAD);
        let result = self.read_tar_entries(archive, &mut stream);
        self.bytes_left = self.bytes_left.min(stream.limit());
        if stream.limit() == 0 {
            return Err(too_large());
        }
        result
    }

    fn read_tar_entries(&mut self, archive: OpenArchive, stream: impl Read) -> io::Result<()> {
        let mut tar = tar::Archive::new(stream);
        // Some tools read on past the blocks that mark the end.
        tar.set_ignore_zeros(true);
        for entry in tar.entries()? {
            self.count_entry()?;
            let entry = entry?;
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let kind = entry.header().entry_type();
            let is_link = kind.is_symlink() || kind.is_hard_link();
            if is_link && let Some(target) = entry.link_name_bytes() {
                let target = String::from_utf8_lossy(&target).into_owned();
                self.add_link(archive, &name, target);
            } else if !kind.is_dir() && !kind.is_pax_global_extensions() {
                self.add_file(archive, &name, entry.header().mode().unwrap_or(0), entry);
            }
        }
        Ok(())
    }

    /// Reads one member within the limits, and opens it in turn if it is an archive.
    fn add_file(&mut self, archive: OpenArchive, name: &str, mode: u32, reader: impl Read) {
        let allowed = MAX_MEMBER_BYTES.min(self.bytes_left);
        let mut bytes = Vec::new();
        let result = reader.take(allowed + 1).read_to_end(&mut bytes);
        let size = bytes.len() as u64;
        self.bytes_left = self.bytes_left.saturating_sub(size);

        if let Err(error) = result {
            self.add_unread(archive, name, size, format!("it is damaged: {error}"));
        } else if size > MAX_MEMBER_BYTES {
            let reason = format!("it expands to over {}", bytes_in_words(MAX_MEMBER_BYTES));
            self.add_unread(archive, name, size, reason);
        } else if size > allowed {
            self.add_unread(archive, name, size, too_large().to_string());
        } else {
            bytes.shrink_to_fit();
            let mut file = PackageFile::from_bytes(&archive.member_path(name), bytes);
            file.is_executable = mode & EXECUTABLE_BITS != 0;
            self.open(&file, archive.depth + 1);
            self.add(file);
        }
    }

    fn add_link(&mut self, archive: OpenArchive, name: &str, target: String) {
        let steps_up = target.split('/').filter(|&part| part == "..").count();
        let folders_deep = name.trim_start_matches("./").matches('/').count();
        let leads_out = target.starts_with(['/', '~']) || steps_up > folders_deep;
        self.add(PackageFile::link(
            &archive.member_path(name),
            target,
            leads_out,
        ));
    }

    fn add_unread(&mut self, archive: OpenArchive, name: &str, size: u64, reason: String) {
        let path = archive.member_path(name);
        self.add(PackageFile::unread(&path, size, String::new(), reason));
    }

    fn add(&mut self, mut file: PackageFile) {
        file.is_member = true;
        self.members.push(file);
    }

    /// Counts one more entry, and fails once a limit of the whole package is reached.
    fn count_entry(&mut self) -> io::Result<()> {
        self.entries_seen += 1;
        if self.entries_seen > MAX_MEMBERS {
            return Err(too_many());
        }
        if self.bytes_left == 0 {
            return Err(too_large());
        }
        Ok(())
    }
}

fn too_deep() -> io::Error {
    io::Error::other(format!("it lies more than {MAX_DEPTH} archives deep"))
}

fn too_many() -> io::Error {
    io::Error::other(format!("the archives hold over {MAX_MEMBERS} members"))
}

fn too_large() -> io::Error {
    let limit = bytes_in_words(MAX_EXPANDED);
    io::Error::other(format!("the archives expand to over {limit}"))
}
