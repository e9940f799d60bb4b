//! Tells whether a file of Git LFS is edited, without running its filter.
//!
//! The index holds a pointer with the SHA-256 of the content, so hashing the file gives the answer.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::code::change::lfs_digest;
use crate::code::error::Result;
use crate::git::repo::Repo;
use crate::git::work_tree::os_path;

/// The name of Git LFS's filter.
pub(super) const LFS_DRIVER: &str = "lfs";
const MAX_POINTER_BYTES: u64 = 1024;
const READ_BUFFER_BYTES: usize = 64 << 10;

impl Repo {
    /// The paths whose content is what their pointer names. `pointers` has each path's blob id.
    pub(super) fn unchanged_lfs_files(
        &self,
        pointers: BTreeMap<String, String>,
    ) -> Result<Vec<String>> {
        let root = self.work_tree()?;
        let (paths, blobs): (Vec<String>, Vec<String>) = pointers.into_iter().unzip();
        let texts = self.texts(&blobs, MAX_POINTER_BYTES)?;
        let mut unchanged = Vec::new();
        for (path, pointer) in paths.into_iter().zip(texts) {
            if let Some(named) = pointer.as_ref().and_then(|text| lfs_digest(text.as_str()))
                && sha256_of(&root.join(os_path(&path))).is_ok_and(|actual| actual == named)
            {
                unchanged.push(path);
            }
        }
        Ok(unchanged)
    }
}

/// The SHA-256 of a file, in hexadecimal.
fn sha256_of(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; READ_BUFFER_BYTES];
    loop {
        let length = file.read(&mut buffer)?;
        if length == 0 {
            break;
        }
        hasher.update(&buffer[..length]);
    }
    Ok(hasher
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect())
}
