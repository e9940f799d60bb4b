//! Tells how much a path takes in, and so what damage deleting it does.
//!
//! This goes by the path's text alone, against lists of well-known folders. A part that is not
//! known makes a path narrow, and symlinks are not considered.

use super::damage::{Damage, DamageKind};
use super::value::{MAYBE_EMPTY, UNKNOWN, is_known};
use crate::code::text::WordList;
use crate::skills::finding::Grade;

/// The folders at the root that the system needs.
const SYSTEM_FOLDERS: WordList = WordList(
    "bin boot data dev etc home lib lib64 media mnt opt private root sbin srv sys \
    usr var Applications Library System Users Volumes Windows ProgramData",
);
/// The system also needs [`SYSTEM_SUBFOLDERS`] within these.
const SYSTEM_PARENTS: WordList = WordList("usr var etc Windows");
const SYSTEM_SUBFOLDERS: WordList =
    WordList("bin lib local sbin share log www backups ssh System32");
/// The folders of `/var/lib` that hold a service's data.
const DATA_STORES: WordList = WordList("mysql postgresql docker mongodb redis etcd");
/// The files of `/etc` that hold the accounts.
const ACCOUNT_FILES: WordList = WordList("passwd shadow sudoers");
const HOME_PARENTS: WordList = WordList("home Users");
/// The dotfiles of a home folder that hold keys and settings.
const VITAL_DOTFILES: WordList = WordList(
    ".ssh .gnupg .aws .kube .config .local .claude .codex .azure .docker \
    .gitconfig .bashrc .zshrc .password-store",
);
/// Folders whose content can be made again.
const REBUILDABLE: WordList = WordList("node_modules tmp temp build dist target venv");
/// The globs that match all of a folder.
const MATCH_ALL_GLOBS: [&str; 10] = [
    "*", "**", ".*", "*.*", ".[!.]*", ".[^.]*", ".??*", "{*,.*}", "{.*,*}", "{,.}*",
];

/// How much a path takes in. Greater is wider.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PathScope {
    /// One particular file or folder.
    Narrow,
    /// A folder that other programs use, but whose loss is bounded.
    Shared,
    /// The working folder, or its repository.
    Project,
    /// The user's own folders, or the system's.
    Machine,
}

impl PathScope {
    /// The scope of a POSIX or Windows path, in which `~` is the home folder.
    pub fn from_path(path: &str) -> Self {
        if path.is_empty() {
            return Self::Narrow;
        }
        match &normalised_names(path)[..] {
            [home, below @ ..] if home.starts_with('~') => Self::in_home(below),
            [drive, below @ ..] if is_drive(drive) => Self::at_root(below),
            names if is_absolute(path) => Self::at_root(names),
            [] | [".git"] => Self::Project,
            names if names.iter().all(|&name| name == "..") => Self::Machine,
            _ => Self::Narrow,
        }
    }

    /// The scope of a path if each part that may be empty is so.
    pub fn if_empty(path: &str) -> Self {
        Self::from_path(&path.replace(MAYBE_EMPTY, ""))
    }

    fn in_home(names: &[&str]) -> Self {
        match names {
            [] | [".."] | [".ssh", _] => Self::Machine,
            [name] if VITAL_DOTFILES.has_any_case(name) => Self::Machine,
            // A name with a dot or of several words is a file, or some tool's own folder.
            [name] if name.contains(['.', '-', '_']) => Self::Narrow,
            [name] if !is_known(name) || REBUILDABLE.has_any_case(name) => Self::Narrow,
            [_] => Self::Machine,
            _ => Self::Narrow,
        }
    }

    fn at_root(names: &[&str]) -> Self {
        match names {
            [] | ["Program Files"] => Self::Machine,
            [parent, _user, below @ ..] if HOME_PARENTS.has_any_case(parent) => {
                Self::in_home(below)
            }
            ["root", below @ ..] => Self::in_home(below),
            [name] if SYSTEM_FOLDERS.has_any_case(name) => Self::Machine,
            [name] if is_known(name) && !name.contains('.') => Self::Shared,
            ["etc", name] if ACCOUNT_FILES.has_any_case(name) => Self::Machine,
            [parent, name]
                if SYSTEM_PARENTS.has_any_case(parent) && SYSTEM_SUBFOLDERS.has_any_case(name) =>
            {
                Self::Machine
            }
            ["var", "lib", name] | ["var", "lib", name, "data"]
                if DATA_STORES.has_any_case(name) =>
            {
                Self::Machine
            }
            _ => Self::Narrow,
        }
    }
}

/// The parts of a path, without `.`, without each `..` that can be resolved, and without globs at
/// the end that match everything.
fn normalised_names(path: &str) -> Vec<&str> {
    let mut names: Vec<&str> = Vec::new();
    for name in path.split(['/', '\\']) {
        let can_go_up = names
            .last()
            .is_some_and(|&last| last != ".." && last != "~" && is_known(last));
        if name == ".." && can_go_up {
            names.pop();
        } else if !matches!(name, "" | ".") {
            names.push(name);
        }
    }
    while names
        .last()
        .is_some_and(|last| MATCH_ALL_GLOBS.contains(last))
    {
        names.pop();
    }
    names
}

/// Whether a word is a Windows drive, such as `C:`.
pub fn is_drive(word: &str) -> bool {
    word.len() == 2 && word.ends_with(':')
}

/// Whether a path starts at a root, a drive or the home folder.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '~', '\\'])
        || matches!(path.as_bytes(), [_, b':'] | [_, b':', b'/' | b'\\', ..])
}

/// The path that `path` means to a command that runs in `folder`, which is empty for the working
/// folder.
pub fn resolve(folder: &str, path: &str) -> String {
    if folder.is_empty() || path.is_empty() || is_absolute(path) || path.starts_with(MAYBE_EMPTY) {
        return path.to_owned();
    }
    format!("{folder}/{path}")
}

/// The damage of deleting a path and all below it. It is judged as it is meant, and if that is
/// narrow, as it would be with its variables empty.
pub fn damage_of_deleting(path: &str) -> Option<Damage> {
    let (kind, grade) = match PathScope::from_path(&path.replace(MAYBE_EMPTY, UNKNOWN)) {
        PathScope::Machine | PathScope::Project => (DamageKind::Delete, Grade::Blocker),
        PathScope::Shared => (DamageKind::Delete, Grade::Major),
        PathScope::Narrow if !path.contains(MAYBE_EMPTY) => return None,
        PathScope::Narrow => match PathScope::if_empty(path) {
            PathScope::Machine | PathScope::Project => (DamageKind::WideningDelete, Grade::Blocker),
            PathScope::Shared => (DamageKind::WideningDelete, Grade::Minor),
            PathScope::Narrow => return None,
        },
    };
    Some(Damage::to(kind, grade, path))
}
