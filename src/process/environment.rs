//! Which of Proofmark's environment variables a child process inherits.
//!
//! A policy names the variables to withhold, and every other one is passed on, since a build or an
//! agent needs many that no list could foresee. So a credential under a name that the policy does
//! not know reaches the child, and so does any that is kept in a file.

use std::env;
use std::process::Command;

use crate::code::text::WordList;

/// A value that is shorter than this may be a switch or a number, whatever its variable is called.
pub const MIN_SECRET_BYTES: usize = 12;

/// The variables that are kept from a child process. The default policy withholds none.
#[derive(Debug, Clone, Default)]
pub struct EnvironmentPolicy {
    withheld: Vec<VariableNames>,
    exceptions: Vec<VariableNames>,
}

/// A set of variable names, written in upper case. `GIT_*` stands for all that start with `GIT_`.
#[derive(Debug, Clone, Copy)]
pub enum VariableNames {
    /// The names exactly as they are written.
    Exact(WordList),
    /// The names in any letter case.
    AnyCase(WordList),
}

impl EnvironmentPolicy {
    /// Adds variables to those that are withheld.
    pub fn withhold(mut self, names: VariableNames) -> Self {
        self.withheld.push(names);
        self
    }

    /// Passes these variables on, even though [`Self::withhold`] names them.
    pub fn except(mut self, names: VariableNames) -> Self {
        self.exceptions.push(names);
        self
    }

    /// Whether a variable of this name is kept from the child.
    pub fn withholds(&self, name: &str) -> bool {
        let is_in = |sets: &[VariableNames]| sets.iter().any(|names| names.contains(name));
        is_in(&self.withheld) && !is_in(&self.exceptions)
    }

    /// Removes the withheld variables from the command's environment.
    pub fn apply(&self, command: &mut Command) {
        self.apply_with_secrets(command, |_, _| false);
    }

    /// Like [`Self::apply`], but also removes each variable whose name and value `is_secret`
    /// accepts. Returns the values of those, so that they can be masked.
    pub fn apply_with_secrets(
        &self,
        command: &mut Command,
        is_secret: impl Fn(&str, &str) -> bool,
    ) -> Vec<String> {
        let mut secrets = Vec::new();
        for (key, value) in env::vars_os() {
            let name = key.to_string_lossy();
            let value = value.to_string_lossy();
            if is_secret(&name, &value) {
                command.env_remove(&key);
                secrets.push(value.into_owned());
            } else if self.withholds(&name) {
                command.env_remove(&key);
            }
        }
        secrets
    }
}

impl VariableNames {
    fn contains(self, name: &str) -> bool {
        match self {
            Self::Exact(names) => names.has(name),
            Self::AnyCase(names) => names.has(&name.to_uppercase()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_withheld_unless_it_is_an_exception() {
        let policy = EnvironmentPolicy::default()
            .withhold(VariableNames::Exact(WordList("GIT_*")))
            .withhold(VariableNames::AnyCase(WordList("OLDPWD")))
            .except(VariableNames::Exact(WordList("GIT_EXEC_PATH")));
        for name in ["GIT_DIR", "OLDPWD", "OldPwd"] {
            assert!(policy.withholds(name), "{name}");
        }
        for name in ["GIT_EXEC_PATH", "git_dir", "OLDPWD2", "PATH", ""] {
            assert!(!policy.withholds(name), "{name}");
        }
    }
}
