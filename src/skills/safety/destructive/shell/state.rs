//! What is known at one point of a script.

use std::collections::{BTreeMap, HashMap};

use super::conditions::ShellFact;
use crate::skills::safety::destructive::damage::{Damage, DamageKind};
use crate::skills::safety::destructive::programs::Backup;
use crate::skills::safety::destructive::value::{self, ANSWER, FETCHED, MAYBE_EMPTY, UNKNOWN};

/// How many facts, backups and files are each remembered.
pub const MAX_REMEMBERED: usize = 500;

/// The state of a shell, as far as it can be known without running anything.
#[derive(Default)]
pub struct ShellState {
    variables: HashMap<String, String>,
    /// What downloads and redirections have put in files, by the files' names.
    files: BTreeMap<String, String>,
    /// What tests have proved. Those of a branch are at the end, and are dropped when it ends.
    pub facts: Vec<ShellFact>,
    pub backups: Vec<Backup>,
    /// Where `cd` has led. It is empty for the working folder.
    pub folder: String,
    /// Whether the last `cd` may have failed unnoticed.
    pub cd_may_have_failed: bool,
    /// Whether `set -u` is on.
    pub stops_on_unset: bool,
    /// Whether `set -e` is on.
    pub stops_on_error: bool,
    /// The unguarded damage of the current step.
    pub damages: Vec<Damage>,
}

impl ShellState {
    /// Adds to what is proved.
    pub fn learn(&mut self, facts: &[ShellFact]) {
        let room = MAX_REMEMBERED.saturating_sub(self.facts.len());
        self.facts.extend(facts.iter().take(room).cloned());
    }

    /// Whether a person has agreed to what runs here.
    pub fn is_confirmed(&self) -> bool {
        self.facts.contains(&ShellFact::Confirmed)
    }

    /// Records damage that the current step does, unless something guards it.
    pub fn report(&mut self, damage: Damage) {
        let loses_nothing =
            damage.kind == DamageKind::LocalWork && self.facts.contains(&ShellFact::CleanWorkTree);
        let is_backed_up = self.backups.iter().any(|backup| backup.covers(&damage));
        if !self.is_confirmed() && !loses_nothing && !is_backed_up {
            self.damages.push(damage);
        }
    }

    /// Sets a variable, which undoes any proof that it is not empty.
    pub fn assign(&mut self, name: &str, value: String) {
        for fact in &mut self.facts {
            if fact.proves_not_empty(name) {
                *fact = ShellFact::Outdated;
            }
        }
        self.variables.insert(name.to_owned(), value);
    }

    /// Sets or unsets a variable, and gives the value that it had.
    pub fn replace_variable(&mut self, name: &str, value: Option<String>) -> Option<String> {
        let previous = self.variables.remove(name);
        if let Some(value) = value {
            self.assign(name, value);
        }
        previous
    }

    /// The value of a variable. `has_fallback` is for the forms `${NAME:-…}` and `${NAME:?}`.
    pub fn variable(&self, name: &str, has_fallback: bool) -> &str {
        let assigned = self.variables.get(name).map(String::as_str);
        let value = match assigned.or(value::of_environment(name)) {
            Some("") => MAYBE_EMPTY,
            Some(value) => value,
            None if value::names_consent(name) => ANSWER,
            // `set -u` stops at a variable that was never set, but not at one that came out empty.
            None if self.stops_on_unset && !has_fallback => UNKNOWN,
            None => MAYBE_EMPTY,
        };
        if value == MAYBE_EMPTY && self.facts.iter().any(|fact| fact.proves_not_empty(name)) {
            return UNKNOWN;
        }
        value
    }

    /// Remembers what is written to a file. A device or a file descriptor keeps nothing.
    pub fn save_file(&mut self, path: &str, content: &str) {
        let is_file = !path.starts_with("/dev/") && path.parse::<u8>().is_err();
        if is_file && self.files.len() < MAX_REMEMBERED {
            self.files
                .insert(file_key(path).to_owned(), content.to_owned());
        }
    }

    /// What the script has written to a file.
    pub fn file_content(&self, path: &str) -> Option<&str> {
        self.files.get(file_key(path)).map(String::as_str)
    }

    /// What a file holds, if it was downloaded.
    pub fn download_at(&self, path: &str) -> Option<&str> {
        self.file_content(path)
            .filter(|content| content.starts_with(FETCHED))
    }

    /// Takes every download so far to be safe to run, as a checksum or a signature has been
    /// checked.
    pub fn trust_downloads(&mut self) {
        self.files
            .retain(|_, content| !content.starts_with(FETCHED));
    }
}

/// A file that a script writes is known by its name alone, whichever folders lead to it.
fn file_key(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
