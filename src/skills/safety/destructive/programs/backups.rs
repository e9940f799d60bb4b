//! Programs that save something, and the damage that each backup makes safe.

use super::git::TRACKED_FILES;
use crate::skills::safety::destructive::argv::Argv;
use crate::skills::safety::destructive::damage::{Damage, DamageKind};
use crate::skills::safety::destructive::path_scope::resolve;

/// Something that a command has saved.
#[derive(Debug, PartialEq)]
pub enum Backup {
    /// A copy or an archive of this path.
    Path(String),
    /// A stash of the changes to tracked files only.
    TrackedChanges,
    /// A stash of all changes, with the untracked files.
    AllChanges,
    /// A branch, a tag or a bundle that keeps the local history.
    History,
    /// A dump of a database.
    Database,
}

impl Backup {
    /// The backups that a command makes when it runs in `folder`.
    pub fn made_by(argv: &Argv, folder: &str) -> Vec<Self> {
        let copies_of = |paths: &[&str]| {
            paths
                .iter()
                .map(|path| Self::Path(resolve(folder, path)))
                .collect()
        };
        let operands: Vec<&str> = argv.operands().collect();
        match (argv.program.as_str(), &operands[..]) {
            ("cp" | "rsync" | "copy-item", [sources @ .., _]) if !argv.has("--dry-run") => {
                copies_of(sources)
            }
            ("tar", [first, sources @ ..]) if argv.has_letter('c') || first.starts_with('c') => {
                copies_of(sources)
            }
            ("zip", [_, sources @ ..]) => copies_of(sources),
            ("git", ["stash"] | ["stash", _] | ["stash", "push" | "save", ..])
                if !argv.has("list show pop apply drop clear") =>
            {
                if argv.has("-u -a --include-untracked --all") {
                    vec![Self::AllChanges]
                } else {
                    vec![Self::TrackedChanges]
                }
            }
            ("git", ["branch" | "tag", name, ..]) if name.contains("backup") => vec![Self::History],
            ("git", ["bundle", "create", ..]) => vec![Self::History],
            ("pg_dump" | "pg_dumpall" | "mysqldump" | "mongodump", _)
                if !argv.has("--schema-only --no-data --version") =>
            {
                vec![Self::Database]
            }
            ("sqlite3", [.., last]) if last.starts_with(".backup") || *last == ".dump" => {
                vec![Self::Database]
            }
            _ => Vec::new(),
        }
    }

    /// Whether the backup keeps what some damage would lose.
    pub fn covers(&self, damage: &Damage) -> bool {
        match self {
            Self::Path(path) => {
                let folder = |path| str::trim_end_matches(path, ['/', '*', '.']);
                damage.kind == DamageKind::Delete && folder(path) == folder(&damage.target)
            }
            Self::TrackedChanges => {
                damage.kind == DamageKind::LocalWork && damage.target == TRACKED_FILES
            }
            Self::AllChanges => damage.kind == DamageKind::LocalWork,
            // A push has a target, and no backup of ours restores what others pushed there.
            Self::History => damage.kind == DamageKind::History && damage.target.is_empty(),
            Self::Database => damage.kind == DamageKind::Database,
        }
    }
}
