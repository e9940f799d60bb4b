//! Runs git so that no setting of the user's or the change's shapes the output or starts a program.
//!
//! Every git process starts in [`Git::call`]. It turns off hooks, the file-system monitor, the
//! pager, external diffs, signature checks, replacement objects, automatic maintenance and prompts.
//! Filters have names of the user's choosing, so no fixed setting turns them off: a call that reads
//! or writes the work tree must get its `Git` from `filters`.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use crate::code::error::{Error, Result};
use crate::process::{self, Cancel, ProcessExit};

/// The settings of every call, which beat those of the user and the repository.
const FIXED_SETTINGS: &[&str] = &[
    // Nothing but git runs.
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "log.showSignature=false",
    // A snapshot takes every file as it is, and its index stays in one file.
    "core.safecrlf=false",
    "core.splitIndex=false",
    "core.ignoreStat=false",
    // Scratch objects are thrown away, so they need not be small or safe on disk.
    "core.looseCompression=1",
    "core.fsync=none",
    // The repository is not tidied behind the user's back.
    "gc.auto=0",
    "maintenance.auto=false",
];

/// Variables that change what git prints or how it reads a path.
const CLEARED_VARIABLES: &[&str] = &[
    "GIT_DIFF_OPTS",
    "GIT_EXTERNAL_DIFF",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_LITERAL_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
];

/// Variables that say which repository is meant. Hooks inherit them.
const LOCATION_VARIABLES: &[&str] = &[
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
];

/// Where and how git runs.
#[derive(Debug, Clone)]
pub(super) struct Git {
    folder: PathBuf,
    /// The changes to the environment, in order. `None` removes a variable.
    variables: Vec<(OsString, Option<OsString>)>,
    reads_user_attributes: bool,
    cancel: Cancel,
}

/// One run of git, while its arguments are put together.
pub(super) struct GitCall<'a> {
    command: Command,
    /// The fixed part of the command line, which is safe to log.
    words: &'a str,
    input: &'a [u8],
    cancel: &'a Cancel,
}

impl Git {
    /// A git that runs in `folder`, and finds its repository as it would for the user.
    pub fn new(folder: &Path, cancel: &Cancel) -> Self {
        Self {
            folder: folder.to_owned(),
            variables: Vec::new(),
            reads_user_attributes: false,
            cancel: cancel.clone(),
        }
    }

    /// Lets the user's own attributes file count, for a call that only asks about attributes.
    pub fn with_user_attributes(self) -> Self {
        Self {
            reads_user_attributes: true,
            ..self
        }
    }

    /// Forgets the repository that the environment names.
    pub fn without_locators(mut self) -> Self {
        for name in LOCATION_VARIABLES {
            self.variables.push((name.into(), None));
        }
        self
    }

    /// Sets an environment variable.
    pub fn with(mut self, variable: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.variables.push((variable.into(), Some(value.into())));
        self
    }

    /// Sets several environment variables.
    pub fn with_all(mut self, variables: &[(&str, &str)]) -> Self {
        for (name, value) in variables {
            self = self.with(name, value);
        }
        self
    }

    /// Passes settings through the environment, where no listing of processes shows them.
    pub fn with_settings<'a>(
        mut self,
        settings: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        // The settings that the user passes in the same way keep their numbers.
        let inherited = std::env::var("GIT_CONFIG_COUNT").unwrap_or_default();
        let mut count: u32 = inherited.parse().unwrap_or(0);
        for (key, value) in settings {
            self = self
                .with(format!("GIT_CONFIG_KEY_{count}"), key)
                .with(format!("GIT_CONFIG_VALUE_{count}"), value);
            count = count.saturating_add(1);
        }
        self.with("GIT_CONFIG_COUNT", count.to_string())
    }

    /// Runs in another folder.
    pub fn in_folder(mut self, folder: &Path) -> Self {
        folder.clone_into(&mut self.folder);
        self
    }

    /// Starts a call. `words` is fixed text; whatever comes from outside goes through `arg`.
    pub fn call<'a>(&'a self, words: &'a str) -> GitCall<'a> {
        let mut command = Command::new("git");
        command
            .current_dir(&self.folder)
            .args(["--no-pager", "--no-replace-objects"]);
        if !self.reads_user_attributes {
            command.args(["-c", "core.attributesFile=/dev/null"]);
        }
        for setting in FIXED_SETTINGS {
            command.args(["-c", setting]);
        }
        command.args(words.split(' '));
        command
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("LC_ALL", "C");
        for name in CLEARED_VARIABLES {
            command.env_remove(name);
        }
        for (name, value) in &self.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        GitCall {
            command,
            words,
            input: &[],
            cancel: &self.cancel,
        }
    }
}

impl<'a> GitCall<'a> {
    /// Adds an argument.
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    /// Sets the standard input.
    pub fn input(self, input: &'a [u8]) -> Self {
        Self { input, ..self }
    }

    /// The output of a call that must succeed.
    pub fn bytes(self) -> Result<Vec<u8>> {
        self.stream(read_all)
    }

    /// The output of a call that must succeed, as text without the last line end.
    pub fn text(self) -> Result<String> {
        Ok(trimmed_text(&self.bytes()?))
    }

    /// The output as text, or `None` when git answers "no" by exiting with 1.
    pub fn answer(self) -> Result<Option<String>> {
        let name = self.name();
        match self.outcome()? {
            (output, exit) if exit.status.success() => Ok(Some(trimmed_text(&output))),
            (_, exit) if exit.status.code() == Some(1) => Ok(None),
            (_, exit) => Err(failure(name, &exit.stderr)),
        }
    }

    /// The output and the exit, whatever that was.
    pub fn outcome(self) -> Result<(Vec<u8>, ProcessExit)> {
        let name = self.name();
        let (output, exit) = self.run(read_all)?;
        let output = output.map_err(|error| failure(name, &error.to_string()))?;
        Ok((output, exit))
    }

    /// Reads the output of a call that must succeed, as it comes. `read` can fail with an [`Error`]
    /// of its own by wrapping it in an `io::Error`.
    pub fn stream<T>(self, read: impl FnOnce(&mut dyn BufRead) -> io::Result<T>) -> Result<T> {
        let name = self.name();
        let (value, exit) = self.run(read)?;
        match value.map_err(io::Error::downcast::<Error>) {
            Ok(value) if exit.status.success() => Ok(value),
            Err(Ok(readers_own_error)) => Err(readers_own_error),
            Err(Err(error)) if exit.stderr.is_empty() => Err(failure(name, &error.to_string())),
            _ => Err(failure(name, &exit.stderr)),
        }
    }

    /// The subcommand, for messages.
    fn name(&self) -> &'a str {
        self.words.split(' ').next().unwrap_or(self.words)
    }

    fn run<T>(mut self, read: impl FnOnce(&mut dyn BufRead) -> T) -> Result<(T, ProcessExit)> {
        let started = Instant::now();
        let result = process::stream(&mut self.command, self.input, self.cancel, read);
        self.cancel.check()?;
        let (value, exit) = result.map_err(|error| {
            let cause = format!("cannot run git: {error}");
            Error::system(cause, "install git 2.31 or later and put it on PATH").with_source(error)
        })?;
        // The other arguments are left out, since a remote's URL may hold a password.
        tracing::debug!(
            command = self.words,
            exit = exit.status.code(),
            ms = started.elapsed().as_millis(),
            "ran git"
        );
        Ok((value, exit))
    }
}

/// The error for a subcommand that failed: its own complaint, with the next step.
pub(super) fn failure(name: &str, stderr: &str) -> Error {
    let cause = stderr
        .lines()
        .find(|line| line.starts_with("fatal:"))
        .unwrap_or(stderr)
        .trim();
    let help = if stderr.contains("dubious ownership") {
        "if you trust this repository's owner, run `git config --global --add safe.directory PATH`"
    } else {
        "fix what git reports; `git status` or `git fsck` may say more"
    };
    Error::system(
        format!("git {name} failed: {}", cause.trim_start_matches("fatal: ")),
        help,
    )
}

/// The fields of `-z` output.
pub(super) fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output
        .split(|&byte| byte == 0)
        .filter(|field| !field.is_empty())
}

fn read_all(output: &mut dyn BufRead) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    output.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn trimmed_text(output: &[u8]) -> String {
    String::from_utf8_lossy(output).trim_end().to_owned()
}
