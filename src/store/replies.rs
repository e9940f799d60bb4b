//! Models' valid replies, each under a key of all that shaped it.

use std::path::PathBuf;
use std::time::SystemTime;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tracing::debug;

use super::files::{files_in, format_of, is_absent, write_json};
use super::root::Store;

const FORMAT: u32 = 1;
const FOLDER: &str = "replies";

/// What a prompt got, masked.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredReply {
    /// A valid reply. It holds for as long as each look-up still gives the same result.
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

/// The content of one reply's file.
#[derive(Serialize, Deserialize)]
struct StoredReplyFile {
    format: u32,
    outcome: StoredReply,
}

impl Store {
    /// The reply under `key`. One that cannot be used counts as absent, which only means asking again.
    pub fn reply(&self, key: &str) -> Option<StoredReply> {
        let path = self.reply_path(key);
        let file = path.display();
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error) if is_absent(&error) => return None,
            Err(error) => {
                debug!(%file, %error, "a stored reply cannot be read");
                return None;
            }
        };
        if let Ok(stored) = serde_json::from_slice::<StoredReplyFile>(&bytes)
            && stored.format == FORMAT
        {
            return Some(stored.outcome);
        }
        // The parser's own message is not logged, as it may quote the reply.
        match format_of(&bytes) {
            Some(format) if format != FORMAT => {
                debug!(%file, format, "a stored reply is of another format");
            }
            _ => debug!(%file, "a stored reply is damaged"),
        }
        None
    }

    /// Stores a reply under `key`, in place of any earlier one.
    pub fn save_reply(&self, key: &str, outcome: StoredReply) {
        let stored = StoredReplyFile {
            format: FORMAT,
            outcome,
        };
        self.save(|| write_json(&self.reply_path(key), &stored));
    }

    /// Removes the replies that were written at `cutoff` or before.
    pub(super) fn remove_replies_until(&self, cutoff: SystemTime) -> io::Result<()> {
        for path in files_in(&self.folder.join(FOLDER))? {
            if fs::metadata(&path)?.modified()? <= cutoff {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    fn reply_path(&self, key: &str) -> PathBuf {
        self.folder.join(FOLDER).join(format!("{key}.json"))
    }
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

    #[test]
    fn a_reply_that_is_damaged_or_of_another_format_is_absent() {
        let git_dir = tempfile::tempdir().unwrap();
        let store = Store::new(git_dir.path(), Saving::On);
        store.save_reply("key", StoredReply::Overflow("too long".into()));
        assert!(store.reply("key").is_some());

        let path = store.reply_path("key");
        let saved = fs::read_to_string(&path).unwrap();
        for content in [&saved[..20], &saved.replace(":1,", ":2,")] {
            fs::write(&path, content).unwrap();
            assert!(store.reply("key").is_none(), "{content}");
        }
    }
}
