//! Runs git so that no setting of the user's or the change's shapes the output or starts a program.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::code::error::{Error, Result};
use crate::process::{self, Cancel, ProcessExit};

const SETTINGS: &[&str] = &[
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.safecrlf=false",
    "core.splitIndex=false",
    "core.ignoreStat=false",
    "core.looseCompression=1",
    "core.fsync=none",
    "gc.auto=0",
    "maintenance.auto=false",
    "log.showSignature=false",
];

/// Variables that change what git prints or how it reads a path.
const CLEARED: &[&str] = &[
    "GIT_DIFF_OPTS",
    "GIT_EXTERNAL_DIFF",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_LITERAL_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
];

/// Variables that say which repository is meant. Hooks inherit them.
const LOCATORS: &[&str] = &[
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
    /// `None` removes a variable. Later entries win.
    variables: Vec<(OsString, Option<OsString>)>,
    reads_user_attributes: bool,
    cancel: Cancel,
}

/// One call, being put together.
pub(super) struct Call<'a> {
    command: Command,
    name: &'a str,
    input: &'a [u8],
    cancel: &'a Cancel,
}

impl Git {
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
        self.variables
            .extend(LOCATORS.iter().map(|name| (name.into(), None)));
        self
    }

    pub fn with(mut self, variable: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.variables.push((variable.into(), Some(value.into())));
        self
    }

    /// Passes settings through the environment, where no listing of processes shows them.
    pub fn with_settings<'a>(
        mut self,
        settings: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        let mut count =
            std::env::var("GIT_CONFIG_COUNT").map_or(0, |count| count.parse().unwrap_or(0_u32));
        for (key, value) in settings {
            self = self
                .with(format!("GIT_CONFIG_KEY_{count}"), key)
                .with(format!("GIT_CONFIG_VALUE_{count}"), value);
            count = count.saturating_add(1);
        }
        self.with("GIT_CONFIG_COUNT", count.to_string())
    }

    pub fn in_folder(mut self, folder: &Path) -> Self {
        folder.clone_into(&mut self.folder);
        self
    }

    /// Starts a call. `words` is fixed text; whatever comes from outside goes through `arg`.
    pub fn call<'a>(&'a self, words: &'a str) -> Call<'a> {
        let mut command = Command::new("git");
        command
            .current_dir(&self.folder)
            .args(["--no-pager", "--no-replace-objects"]);
        if !self.reads_user_attributes {
            command.args(["-c", "core.attributesFile=/dev/null"]);
        }
        command
            .args(SETTINGS.iter().flat_map(|setting| ["-c", setting]))
            .args(words.split(' '));
        command
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("LC_ALL", "C");
        for name in CLEARED {
            command.env_remove(name);
        }
        for (name, value) in &self.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let name = words.split(' ').next().unwrap_or(words);
        Call {
            command,
            name,
            input: &[],
            cancel: &self.cancel,
        }
    }
}

impl<'a> Call<'a> {
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn input(self, input: &'a [u8]) -> Self {
        Self { input, ..self }
    }

    /// The output of a call that must succeed.
    pub fn bytes(self) -> Result<Vec<u8>> {
        self.stream(read_all)
    }

    /// The output as one line of text.
    pub fn line(self) -> Result<String> {
        Ok(line_of(&self.bytes()?))
    }

    /// The output as text, or `None` when git answers "no" by exiting with 1.
    pub fn answer(self) -> Result<Option<String>> {
        let name = self.name;
        match self.outcome()? {
            (output, exit) if exit.status.success() => Ok(Some(line_of(&output))),
            (_, exit) if exit.status.code() == Some(1) => Ok(None),
            (_, exit) => Err(failure(name, &exit.stderr)),
        }
    }

    /// The output and the exit, whatever that was.
    pub fn outcome(self) -> Result<(Vec<u8>, ProcessExit)> {
        let name = self.name;
        let (output, exit) = self.run(read_all)?;
        Ok((
            output.map_err(|error| failure(name, &error.to_string()))?,
            exit,
        ))
    }

    /// Reads the output of a call that must succeed, as it comes.
    pub fn stream<T>(self, read: impl FnOnce(&mut dyn BufRead) -> io::Result<T>) -> Result<T> {
        let name = self.name;
        match self.run(read)? {
            (Ok(value), exit) if exit.status.success() => Ok(value),
            (Err(error), _) if error.get_ref().is_some_and(|inner| inner.is::<Error>()) => {
                Err(error
                    .downcast()
                    .unwrap_or_else(|error| failure(name, &error.to_string())))
            }
            (Err(error), exit) if exit.stderr.is_empty() => Err(failure(name, &error.to_string())),
            (_, exit) => Err(failure(name, &exit.stderr)),
        }
    }

    fn run<T>(mut self, read: impl FnOnce(&mut dyn BufRead) -> T) -> Result<(T, ProcessExit)> {
        let result = process::stream(&mut self.command, self.input, self.cancel, read);
        self.cancel.check()?;
        result.map_err(|error| {
            Error::usage(
                format!("cannot run git: {error}"),
                "install git 2.31 or later and put it on PATH",
            )
        })
    }
}

/// Git's own complaint, with the next step.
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
    Error::usage(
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
    output.read_to_end(&mut bytes).map(|_| bytes)
}

fn line_of(output: &[u8]) -> String {
    String::from_utf8_lossy(output).trim_end().to_owned()
}
