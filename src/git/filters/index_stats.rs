//! Reads the size and time that the index remembers of each file in the work tree.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::time::UNIX_EPOCH;

use crate::code::error::Result;
use crate::code::text::{Pattern, path_from_bytes};
use crate::git::repo::Repo;

/// What the index remembers of a file, from when git last passed it through its filter. Git keeps
/// only the low 32 bits of each number.
#[derive(Debug)]
pub(super) struct IndexStat {
    /// The id of the content that the filter gave.
    pub blob: String,
    size: u32,
    modified_seconds: u32,
    modified_nanoseconds: u32,
}

impl IndexStat {
    /// Whether the file has the size that the index remembers.
    pub fn has_size_of(&self, file: &Metadata) -> bool {
        self.size == file.len() as u32
    }

    /// Whether the file has the time that the index remembers.
    pub fn has_time_of(&self, file: &Metadata) -> bool {
        let Ok(Ok(time)) = file.modified().map(|time| time.duration_since(UNIX_EPOCH)) else {
            return false;
        };
        self.modified_seconds == time.as_secs() as u32
            && self.modified_nanoseconds == time.subsec_nanos()
    }

    fn parse(blob: &str, details: &[u8]) -> Option<Self> {
        static DETAILS: Pattern = Pattern::new(r"(?s)mtime: (\d+):(\d+)\n.*?size: (\d+)\t");
        let details = String::from_utf8_lossy(details);
        let (_, [seconds, nanoseconds, size]) = DETAILS.captures(&details)?.extract();
        Some(Self {
            blob: blob.to_owned(),
            size: size.parse().ok()?,
            modified_seconds: seconds.parse().ok()?,
            modified_nanoseconds: nanoseconds.parse().ok()?,
        })
    }
}

impl Repo {
    /// The index's entries for the wanted paths. Only `--debug` shows their sizes and times; should
    /// its form change, every file counts as edited.
    pub(super) fn index_stats(
        &self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<BTreeMap<String, IndexStat>> {
        static ENTRY: Pattern = Pattern::new(r"(?ms)^\d{6} ([0-9a-f]+) (\d)\t(.*)");
        let output = self
            .git_with_index()
            .call("ls-files -z --stage --debug")
            .bytes()?;
        // An entry's details follow the NUL after its path, so they open the next field.
        let fields: Vec<&[u8]> = output.split(|&byte| byte == 0).collect();
        let mut stats = BTreeMap::new();
        for (field, next_field) in fields.iter().zip(fields.iter().skip(1)) {
            let field = path_from_bytes(field);
            let Some(entry) = ENTRY.captures(&field) else {
                continue;
            };
            let (_, [blob, stage, path]) = entry.extract();
            if stage == "0"
                && is_wanted(path)
                && let Some(stat) = IndexStat::parse(blob, next_field)
            {
                stats.insert(path.to_owned(), stat);
            }
        }
        Ok(stats)
    }
}
