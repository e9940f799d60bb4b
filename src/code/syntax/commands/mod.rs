//! A command line or a script as the steps that a shell would take.
//!
//! POSIX shell is read with the bash grammar. PowerShell, cmd and whatever that grammar gives up on
//! are split at quotes, brackets and separators. Either way the result is one tree of
//! [`ShellStep`]s, whose words have their quotes undone and their expansions marked.
//!
//! Nothing is run or expanded, so aliases, globs and the values of variables are unknown. The loose
//! reader knows no loops, redirections or here-documents. What is nested too deeply becomes
//! [`ShellAction::Unread`].

mod bash;
mod loose;
mod steps;

pub use self::steps::{
    IfEmpty, ShellAction, ShellCommand, ShellDialect, ShellOperator, ShellStep, ShellWord, WordPart,
};

impl ShellDialect {
    /// Reads a script. Text that the grammar cannot read is split at its separators instead, so
    /// none is lost.
    pub fn parse(self, source: &str) -> Vec<ShellStep> {
        if self == Self::Posix
            && let Some(steps) = bash::parse(source)
        {
            return steps;
        }
        loose::parse(self, source, 0..source.len())
    }
}
