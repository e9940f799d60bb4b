//! Valid replies, each under a key of all that shaped it.

use std::time::SystemTime;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Store;
use super::files::{files_in, write_json};

const FORMAT: u32 = 1;

/// What a prompt got, masked.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredReply {
    /// It holds for as long as each look-up still gives the same result.
    Reply { reply: Value, lookups: Vec<ToolUse> },
    /// The prompt was too long, so a resumed review splits it without asking again.
    Overflow(String),
}

/// One use of a tool.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ToolUse {
    pub tool: String,
    pub arguments: Value,
    /// The digest of the result.
    pub result: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    format: u32,
    outcome: StoredReply,
}

impl Store {
    /// `None` too for an entry that is damaged, which only means asking again.
    pub fn reply(&self, key: &str) -> Option<StoredReply> {
        let bytes = fs::read(self.folder.join(path_of(key))).ok()?;
        let entry: Entry = serde_json::from_slice(&bytes).ok()?;
        (entry.format == FORMAT).then_some(entry.outcome)
    }

    pub(super) fn remove_replies_until(&self, cutoff: SystemTime) -> io::Result<()> {
        for path in files_in(&self.folder.join("replies"))? {
            if fs::metadata(&path)?.modified()? <= cutoff {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    pub fn save_reply(&self, key: &str, outcome: StoredReply) {
        let entry = Entry {
            format: FORMAT,
            outcome,
        };
        self.save(|folder| write_json(&folder.join(path_of(key)), &entry));
    }
}

fn path_of(key: &str) -> String {
    format!("replies/{key}.json")
}

#[cfg(test)]
mod tests {

    use std::path::Path;

    use super::*;
    use crate::store::Saving;

    #[test]
    fn the_replies_of_format_1_open() {
        let folder =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/released/format-1/store");
        let paths = files_in(&folder.join("replies")).unwrap();
        let store = Store {
            folder,
            ..Store::new(Path::new(""), Saving::Off)
        };
        assert_eq!(paths.len(), 5);
        for path in paths {
            let reply = store.reply(path.file_stem().unwrap().to_str().unwrap());
            assert!(
                matches!(reply, Some(StoredReply::Reply { .. })),
                "{}",
                path.display()
            );
        }
    }
}
