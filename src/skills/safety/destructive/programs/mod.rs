//! What each program destroys, and what it prints.

mod files;
mod git;
mod output;
mod services;
mod system;

pub use self::output::{download_of, output_of};
pub use self::system::{is_disk, killing, setting_mode};

use super::argv::Argv;
use super::harm::{Class, Harm};
use super::reach::within;

/// The harm of a command that runs in `folder` and reads `input`.
pub fn harm_of(argv: &Argv, folder: &str, input: Option<&str>) -> Option<Harm> {
    if argv.has("--help")
        || argv.has("--dry-run --dryrun -whatif --what-if --preview") && !argv.is("rm")
    {
        return None;
    }
    files::harm_of(argv, folder, input)
        .or_else(|| git::harm_of(argv, folder))
        .or_else(|| services::harm_of(argv, input))
        .or_else(|| system::harm_of(argv, folder, input))
}

/// Something that a command has saved or checked.
#[derive(Debug, PartialEq)]
pub enum Safeguard {
    Copy(String),
    /// Everything that a class of operation would lose.
    Whole(Class),
    /// Only the changes to tracked files.
    Stash,
}

impl Safeguard {
    pub fn of(argv: &Argv, folder: &str) -> Vec<Self> {
        let copies = |paths: &[&str]| {
            paths
                .iter()
                .map(|it| Self::Copy(within(folder, it)))
                .collect()
        };
        let operands: Vec<&str> = argv.operands().collect();
        match (argv.program.as_str(), &operands[..]) {
            ("cp" | "rsync" | "copy-item", [sources @ .., _]) if !argv.has("--dry-run") => {
                copies(sources)
            }
            ("tar", [_, sources @ ..]) if argv.has_letter('c') || operands[0].starts_with('c') => {
                copies(sources)
            }
            ("zip", [_, sources @ ..]) => copies(sources),
            ("git", ["stash"] | ["stash", "push" | "save", ..]) | ("git", ["stash", _])
                if !argv.has("list show pop apply drop clear") =>
            {
                let is_whole = argv.has("-u -a --include-untracked --all");
                vec![if is_whole {
                    Self::Whole(Class::LocalWork)
                } else {
                    Self::Stash
                }]
            }
            ("git", ["branch" | "tag", name, ..]) if name.contains("backup") => {
                vec![Self::Whole(Class::History)]
            }
            ("git", ["bundle", "create", ..]) => vec![Self::Whole(Class::History)],
            ("pg_dump" | "pg_dumpall" | "mysqldump" | "mongodump", _)
                if !argv.has("--schema-only --no-data --version") =>
            {
                vec![Self::Whole(Class::Database)]
            }
            ("sqlite3", [.., last]) if last.starts_with(".backup") || *last == ".dump" => {
                vec![Self::Whole(Class::Database)]
            }
            _ => Vec::new(),
        }
    }

    pub fn covers(&self, harm: &Harm) -> bool {
        match self {
            Self::Copy(path) => {
                let bare = |path| str::trim_end_matches(path, ['/', '*', '.']);
                harm.class == Class::Delete && bare(path) == bare(&harm.object)
            }
            // No backup of ours restores what others pushed.
            Self::Whole(Class::History) => harm.class == Class::History && harm.object.is_empty(),
            Self::Whole(class) => harm.class == *class,
            Self::Stash => harm.class == Class::LocalWork && harm.object == git::TRACKED,
        }
    }
}
