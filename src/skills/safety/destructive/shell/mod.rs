//! Follows a shell script without running it, to learn what each command acts on and what guards
//! it.
//!
//! `interpreter` walks the steps in order, and keeps a `state` of variables, downloaded files, the
//! working folder, backups, and facts that tests have proved, such as "a person agreed". Words are
//! expanded to values with markers for what is not known. Functions are followed at their calls,
//! and `eval`, `sh -c`, `ssh` and the like into the code that they run. Damage is reported unless a
//! fact or a backup covers it.
//!
//! Both branches of every test are walked with one state, so the last assignment wins. A loop's
//! body is walked once, or once for each of its first few values. A sourced file is not read, and
//! only three arguments of a function are bound. PowerShell, cmd and shell with syntax errors are
//! split at quotes and separators, not parsed. Limits on depth and steps end the walk, and the scan
//! then says so.

mod commands;
mod conditions;
mod interpreter;
mod nested;
mod state;

pub use self::interpreter::Shell;
