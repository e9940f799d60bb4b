//! One run of an agent: the folders that it gets, and the commands that start it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use tempfile::TempDir;

use super::environment;
use super::program::AgentProgram;
use crate::code::text::bytes_in_words;
use crate::model::backend::CallLimits;
use crate::model::error::ModelError;
use crate::process::{self, Captured, EnvironmentPolicy, ProcessLimits, RunError, platform};

/// How much an agent may print beside its reply. Its output repeats each file that it read.
const TRANSCRIPT_BYTES: u64 = 64 << 20;

/// Which agent is to run, and within what bounds.
pub(super) struct LaunchRequest<'a> {
    pub program: &'a AgentProgram,
    /// The model that the user named after the agent, if any.
    pub model: Option<&'a str>,
    /// The folder that the review was started in. The agent never runs there.
    pub checkout: &'a Path,
    /// The variables that the agent does not inherit, beside those that no agent does.
    pub policy: &'a EnvironmentPolicy,
    pub call: &'a CallLimits<'a>,
}

/// The folders of one run. Dropping it removes the scratch folder.
pub(super) struct Launch<'a> {
    pub request: LaunchRequest<'a>,
    folder: PathBuf,
    scratch: TempDir,
}

impl<'a> Launch<'a> {
    /// Checks that the agent can be started, and makes its folders.
    pub fn prepare(request: LaunchRequest<'a>) -> Result<Self, ModelError> {
        if env::var_os(environment::IN_SEAT).is_some() {
            return Err(ModelError::Setup(
                "this review was started from inside an agent's seat, and would start another; \
                 check the agent's hooks and plugins"
                    .into(),
            ));
        }
        let name = request.program.name;
        if !environment::is_on_path(name) {
            return Err(ModelError::Setup(format!(
                "`{name}` is not on the PATH; install it, or name another model"
            )));
        }
        let scratch = platform::private_folder().map_err(unwritable)?;
        let folder = working_folder(request.call.export, scratch.path()).map_err(unwritable)?;
        Ok(Self {
            request,
            folder,
            scratch,
        })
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
        fs::write(&path, text).map_err(unwritable)?;
        Ok(path)
    }

    /// The agent's program, set to run in [`Self::folder`].
    pub fn command(&self) -> Command {
        let mut command = Command::new(self.request.program.name);
        self.request.policy.apply(&mut command);
        environment::apply(&mut command, self.folder());
        command
    }

    /// A command line, set to run in [`Self::scratch`] with the agent's variables.
    pub fn shell(&self, line: &str) -> Command {
        let mut command = platform::shell(line);
        self.request.policy.apply(&mut command);
        environment::apply(&mut command, self.scratch());
        command
    }

    /// Runs a command within the seat's bounds.
    pub fn run(&self, command: &mut Command, input: String) -> Result<Captured, ModelError> {
        let call = self.request.call;
        let output_bytes = call.reply_bytes.saturating_add(TRANSCRIPT_BYTES);
        let limits = ProcessLimits {
            deadline: call.deadline,
            output_bytes,
        };
        match process::capture(command, input.into_bytes(), limits, call.cancel) {
            Ok(run) => Ok(run),
            Err(RunError::TimedOut) => Err(ModelError::TimedOut),
            Err(RunError::TooMuchOutput) => {
                Err(ModelError::TooLong(bytes_in_words(TRANSCRIPT_BYTES)))
            }
            Err(RunError::Io(error)) => Err(ModelError::Other(format!(
                "`{}` could not be run ({error}); run it by hand",
                self.request.program.name
            ))),
        }
    }
}

/// The folder for the agent to run in: the export, or else a new empty one.
fn working_folder(export: Option<&Path>, scratch: &Path) -> io::Result<PathBuf> {
    let folder = match export {
        Some(export) => export.to_owned(),
        None => {
            let empty = scratch.join("empty");
            fs::create_dir(&empty)?;
            empty
        }
    };
    // The agent sees the folder with its symlinks resolved. On Windows that would give a `\\?\`
    // path, which many programs cannot start in.
    if cfg!(unix) {
        folder.canonicalize()
    } else {
        Ok(folder)
    }
}

/// The error for a file of the run that cannot be written.
pub(super) fn unwritable(error: io::Error) -> ModelError {
    ModelError::Other(format!(
        "the agent's files cannot be written ({error}); check TMPDIR"
    ))
}
