//! One run of an agent: the folders that it gets, and the commands that start it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use tempfile::TempDir;

use super::{Agent, AgentSeat, environment};
use crate::code::text::bytes_in_words;
use crate::model::{CallLimits, ModelError};
use crate::process::{self, Captured, ProcessLimits, RunError, platform};

/// Beside the reply, the output repeats each file that the agent read.
const TRANSCRIPT_BYTES: u64 = 64 << 20;

pub(super) struct Launch<'a> {
    seat: &'a AgentSeat,
    call: &'a CallLimits<'a>,
    folder: PathBuf,
    scratch: TempDir,
}

impl<'a> Launch<'a> {
    pub fn new(seat: &'a AgentSeat, call: &'a CallLimits<'a>) -> Result<Self, ModelError> {
        if env::var_os(environment::IN_SEAT).is_some() {
            return Err(ModelError::Setup(
                "this review was started from inside an agent's seat, and would start another; \
                 check the agent's hooks and plugins"
                    .into(),
            ));
        }
        let name = seat.agent.name;
        if !environment::is_on_path(name) {
            return Err(ModelError::Setup(format!(
                "`{name}` is not on the PATH; install it, or name another model"
            )));
        }
        let scratch = platform::private_folder().map_err(Self::unwritable)?;
        let folder = match call.export {
            Some(export) => export.to_owned(),
            None => {
                let empty = scratch.path().join("empty");
                fs::create_dir(&empty).map_err(Self::unwritable)?;
                empty
            }
        };
        // The agent sees the folder with its symlinks resolved. On Windows that would give a
        // `\\?\` path, which many programs cannot start in.
        let folder = if cfg!(unix) {
            folder.canonicalize().map_err(Self::unwritable)?
        } else {
            folder
        };
        Ok(Self {
            seat,
            call,
            folder,
            scratch,
        })
    }

    pub fn agent(&self) -> &Agent {
        self.seat.agent
    }

    /// The model that the user named after the agent, if any.
    pub fn model(&self) -> Option<&str> {
        self.seat.model.as_deref()
    }

    pub fn checkout(&self) -> &Path {
        &self.seat.checkout
    }

    /// Where the agent runs: the masked export, or an empty folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A folder of this run's own, which neither the seat's tools nor other users can read.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Writes a file in the scratch folder, and returns its path.
    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf, ModelError> {
        let path = self.scratch().join(name);
        fs::write(&path, text).map_err(Self::unwritable)?;
        Ok(path)
    }

    /// The agent's program, set to run in [`Self::folder`].
    pub fn command(&self) -> Command {
        let mut command = Command::new(self.agent().name);
        environment::apply(&mut command, self.folder());
        command
    }

    /// A command line, set to run in [`Self::scratch`] with the agent's variables.
    pub fn shell(&self, line: &str) -> Command {
        let mut command = platform::shell(line);
        environment::apply(&mut command, self.scratch());
        command
    }

    /// Runs a command within the seat's bounds.
    pub fn run(&self, command: &mut Command, input: String) -> Result<Captured, ModelError> {
        let output_bytes = self.call.reply_bytes.saturating_add(TRANSCRIPT_BYTES);
        let bounds = ProcessLimits {
            deadline: self.call.deadline,
            output_bytes,
        };
        match process::capture(command, input.into_bytes(), bounds, self.call.cancel) {
            Ok(run) => Ok(run),
            Err(RunError::TimedOut) => Err(ModelError::TimedOut),
            Err(RunError::TooMuchOutput) => {
                Err(ModelError::TooLong(bytes_in_words(TRANSCRIPT_BYTES)))
            }
            Err(RunError::Io(error)) => Err(ModelError::Other(format!(
                "`{}` could not be run ({error}); run it by hand",
                self.agent().name
            ))),
        }
    }

    pub fn unwritable(error: io::Error) -> ModelError {
        ModelError::Other(format!(
            "the agent's files cannot be written ({error}); check TMPDIR"
        ))
    }
}
