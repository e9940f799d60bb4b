//! The filters that the configuration defines, and a git that runs none of them.
//!
//! A change can attach any configured filter to a file, and git would run it on any read or write
//! of the work tree. So each key that defines one is overridden with an empty value.

use crate::code::error::Result;
use crate::code::text::WordList;
use crate::git::command::Git;
use crate::git::repo::Repo;

/// The filters that only move content elsewhere, or strip what a notebook printed.
const NOT_ENCRYPTING: WordList = WordList("lfs annex nbstripout");

/// Which filters count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::git) enum FilterDrivers {
    /// Those that this repository's configuration defines. Git ignores any other.
    Configured,
    /// Every filter, because some path lies in an inner repository with a configuration of its own.
    Any,
}

impl Repo {
    /// A git that reads the work tree with every filter off.
    pub(in crate::git) fn unfiltered_git(&self) -> Result<Git> {
        Ok(with_keys_emptied(self.git.clone(), self.filter_keys()?))
    }

    /// Whether any of the filters that count may encrypt.
    pub(super) fn may_encrypt(&self, drivers: FilterDrivers) -> Result<bool> {
        Ok(drivers == FilterDrivers::Any
            || self.configured_drivers()?.into_iter().any(is_encrypting))
    }

    /// The names of the filters that the configuration gives a command.
    pub(super) fn configured_drivers(&self) -> Result<Vec<&str>> {
        let mut drivers = Vec::new();
        for key in self.filter_keys()? {
            if let Some((driver, setting)) = key.trim_start_matches("filter.").rsplit_once('.')
                && setting != "required"
            {
                drivers.push(driver);
            }
        }
        Ok(drivers)
    }

    fn filter_keys(&self) -> Result<&[String]> {
        if let Some(keys) = self.filter_keys.get() {
            return Ok(keys);
        }
        let keys = read_filter_keys(&self.git)?;
        Ok(self.filter_keys.get_or_init(|| keys))
    }
}

/// The same git, with every filter of its configuration off.
pub(in crate::git) fn without_filters(git: Git) -> Result<Git> {
    let keys = read_filter_keys(&git)?;
    Ok(with_keys_emptied(git, &keys))
}

/// Whether the filter of this name must be taken to encrypt.
pub(super) fn is_encrypting(driver: &str) -> bool {
    !NOT_ENCRYPTING.has_any_case(driver)
}

fn read_filter_keys(git: &Git) -> Result<Vec<String>> {
    let query = r"config -z --name-only --get-regexp ^filter\..*\.(clean|smudge|process|required)$";
    let keys = git.call(query).answer()?.unwrap_or_default();
    Ok(keys.split_terminator('\0').map(str::to_owned).collect())
}

fn with_keys_emptied(git: Git, keys: &[String]) -> Git {
    git.with_settings(keys.iter().map(|key| (key.as_str(), "")))
}
