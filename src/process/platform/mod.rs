//! Everything that differs between operating systems. Each system's file has the same items.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;

use std::fs::Metadata;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// Tells a file from any that takes its place, even with the same bytes or inode number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileIdentity {
    dev: u64,
    ino: u64,
    mtime: Option<SystemTime>,
    size: u64,
}

/// The identity of the file that has this metadata.
pub fn identity_of(file: &Metadata) -> FileIdentity {
    let (dev, ino) = file_number(file);
    FileIdentity {
        dev,
        ino,
        mtime: file.modified().ok(),
        size: file.len(),
    }
}
