//! One side of a changed path: its mode and what it holds.

use super::file_types::{is_binary_path, is_text_path};
use crate::code::text::Text;

/// The kinds of entry that git tracks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileMode {
    File,
    Executable,
    Symlink,
    Submodule,
}

impl FileMode {
    /// The mode's spelling in a stored digest, which must never change.
    pub fn in_key(self) -> &'static str {
        match self {
            Self::File => "File",
            Self::Executable => "Executable",
            Self::Symlink => "Symlink",
            Self::Submodule => "Submodule",
        }
    }

    /// Reads git's octal form. `000000`, an absent side, is `None`.
    pub fn from_octal(octal: &str) -> Option<Self> {
        match octal {
            "100755" => Some(Self::Executable),
            "120000" => Some(Self::Symlink),
            "160000" => Some(Self::Submodule),
            _ if octal.starts_with("100") => Some(Self::File),
            _ => None,
        }
    }
}

/// What one side of a path holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    /// A file's text, or a symlink's target.
    Text(Text),
    Binary,
    /// The id of a submodule's commit.
    Commit(String),
    /// The file is over the size limit. It holds the size in bytes.
    TooLarge(u64),
    /// The file could not be read. It holds the reason.
    Unreadable(String),
    /// Git stores the file encrypted, or may. It holds what is known of that.
    Encrypted(String),
}

impl Content {
    /// Reads a file's bytes. `earlier` is the file's version at the base, if it has one.
    pub fn decode(path: &str, bytes: Vec<u8>, earlier: Option<&Version>) -> Self {
        if Self::is_ciphertext(&bytes) {
            return Self::Encrypted("encrypted by git-crypt".into());
        }
        if Self::is_binary(path, &bytes, earlier) {
            return Self::Binary;
        }
        match Text::from_source(&bytes) {
            Ok(text) if let Err(why) = text.check_declaration(path) => {
                Self::Unreadable(why.to_string())
            }
            Ok(text) => Self::Text(text),
            Err(why) => Self::Unreadable(why.to_string()),
        }
    }

    /// Whether git-crypt wrote these bytes.
    pub fn is_ciphertext(bytes: &[u8]) -> bool {
        bytes.starts_with(b"\0GITCRYPT\0")
    }

    /// Whether a file is binary. A NUL does not make it so if its name, its `#!` line, its
    /// `earlier` version or the rest of its bytes show it to be text.
    pub fn is_binary(path: &str, bytes: &[u8], earlier: Option<&Version>) -> bool {
        if !Text::looks_binary(bytes) || bytes.starts_with(b"#!") {
            return false;
        }
        if is_text_path(path) && !is_mpeg_stream(bytes) {
            return false;
        }
        if is_binary_path(path) {
            return true;
        }
        let was_text = earlier.and_then(Version::text).is_some();
        !was_text && !has_few_controls(bytes)
    }
}

/// Whether the bytes are an MPEG transport stream, which shares `.ts` with TypeScript.
fn is_mpeg_stream(bytes: &[u8]) -> bool {
    const PACKET_BYTES: usize = 188;
    const MIN_PACKETS: usize = 4;
    let mut packet_starts = bytes.iter().step_by(PACKET_BYTES);
    bytes.len() >= PACKET_BYTES * MIN_PACKETS && packet_starts.all(|&byte| byte == b'G')
}

/// Whether the bytes have hardly any control characters. In compressed data, one byte in ten is
/// one.
fn has_few_controls(bytes: &[u8]) -> bool {
    let is_control = |byte: &&u8| **byte < b' ' && !b"\t\n\r\x0c\x1b".contains(byte);
    // One in a hundred may be. A short file may have four, but never more than one in five.
    let allowed = (bytes.len() / 100).max(4).min(bytes.len() / 5);
    bytes.iter().filter(is_control).nth(allowed).is_none()
}

/// One side of a changed path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Version {
    pub path: String,
    pub mode: FileMode,
    pub content: Content,
}

impl Version {
    /// An ordinary text file.
    pub fn text_file(path: &str, text: Text) -> Self {
        Self {
            path: path.to_owned(),
            mode: FileMode::File,
            content: Content::Text(text),
        }
    }

    /// The text, if the content is readable text.
    pub fn text(&self) -> Option<&Text> {
        match &self.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }
}
