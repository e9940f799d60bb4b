//! How much a path takes in.

use super::harm::{Class, Harm};
use super::value::{MAYBE_EMPTY, UNKNOWN, is_known};
use crate::code::text::is_listed;
use crate::skills::finding::Grade;

const SYSTEM: &str = "bin boot data dev etc home lib lib64 media mnt opt private root sbin srv sys \
    usr var Applications Library System Users Volumes Windows ProgramData";
const SYSTEM_BELOW: &str = "bin lib local sbin share log www backups ssh System32";
const STORES: &str = "mysql postgresql docker mongodb redis etcd";
const ACCOUNTS: &str = "passwd shadow sudoers";
const PRECIOUS: &str = ".ssh .gnupg .aws .kube .config .local .claude .codex .azure .docker \
    .gitconfig .bashrc .zshrc .password-store";
const MADE_AGAIN: &str = "node_modules tmp temp build dist target venv";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Scoped,
    /// A folder that other programs use, but whose loss is bounded.
    Shared,
    /// The working folder, or its repository.
    Project,
    /// The user's own folders, or the system's.
    Machine,
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '~', '\\'])
        || matches!(path.as_bytes(), [_, b':'] | [_, b':', b'/' | b'\\', ..])
}

/// `path` as seen from `folder`, which is empty for the working folder.
pub fn within(folder: &str, path: &str) -> String {
    let stands_alone =
        folder.is_empty() || path.is_empty() || is_absolute(path) || path.starts_with(MAYBE_EMPTY);
    if stands_alone {
        path.to_owned()
    } else {
        format!("{folder}/{path}")
    }
}

impl Reach {
    pub fn of(path: &str) -> Self {
        let mut names: Vec<&str> = Vec::new();
        for name in path
            .split(['/', '\\'])
            .filter(|it| !matches!(*it, "" | "."))
        {
            match names.last() {
                Some(&last) if name == ".." && last != ".." && last != "~" && is_known(last) => {
                    _ = names.pop()
                }
                _ => names.push(name),
            }
        }
        let is_everything =
            |it: &mut &str| is_listed("* ** .* *.* .[!.]* .[^.]* .??* {*,.*} {.*,*} {,.}*", it);
        while names.pop_if(is_everything).is_some() {}
        match &names[..] {
            _ if path.is_empty() => Self::Scoped,
            [home, below @ ..] if home.starts_with('~') => Self::at_home(below),
            [drive, below @ ..] if drive.len() == 2 && drive.ends_with(':') => Self::at_root(below),
            names if is_absolute(path) => Self::at_root(names),
            [] | [".git"] => Self::Project,
            names if names.iter().all(|it| *it == "..") => Self::Machine,
            _ => Self::Scoped,
        }
    }

    fn at_home(names: &[&str]) -> Self {
        match names {
            [] | [".."] => Self::Machine,
            [name] | [name @ ".ssh", _] if is_listed(PRECIOUS, name) => Self::Machine,
            [name] if name.contains('.') || !is_known(name) || is_listed(MADE_AGAIN, name) => {
                Self::Scoped
            }
            // A name of several words is some tool's own folder.
            [name] if name.contains(['-', '_']) => Self::Scoped,
            [_] => Self::Machine,
            _ => Self::Scoped,
        }
    }

    fn at_root(names: &[&str]) -> Self {
        match names {
            [] | ["Program Files"] => Self::Machine,
            [homes, _, below @ ..] if is_listed("home Users", homes) => Self::at_home(below),
            ["root", below @ ..] => Self::at_home(below),
            [name] if is_listed(SYSTEM, name) => Self::Machine,
            [name] if is_known(name) && !name.contains('.') => Self::Shared,
            ["etc", name] if is_listed(ACCOUNTS, name) => Self::Machine,
            [top, name]
                if is_listed("usr var etc Windows", top) && is_listed(SYSTEM_BELOW, name) =>
            {
                Self::Machine
            }
            ["var", "lib", name] | ["var", "lib", name, "data"] if is_listed(STORES, name) => {
                Self::Machine
            }
            _ => Self::Scoped,
        }
    }
}

/// The harm of deleting `path` and all below it.
pub fn deleting(path: &str) -> Option<Harm> {
    match Reach::of(&path.replace(MAYBE_EMPTY, UNKNOWN)) {
        Reach::Machine | Reach::Project => Class::Delete.on(path, Grade::Blocker),
        Reach::Shared => Class::Delete.on(path, Grade::Major),
        Reach::Scoped if !path.contains(MAYBE_EMPTY) => None,
        Reach::Scoped => match Reach::of(&path.replace(MAYBE_EMPTY, "")) {
            Reach::Machine | Reach::Project => Class::Widening.on(path, Grade::Blocker),
            Reach::Shared => Class::Widening.on(path, Grade::Minor),
            Reach::Scoped => None,
        },
    }
}
