//! One command, run in a fresh scratch copy of a side with some files added or edited.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use super::confinement::Launcher;
use super::options::ProveOptions;
use super::side::SideFolder;
use super::view::Network;
use crate::code::change::Side;
use crate::process::{Cancel, Ending, Supervised};

/// The new bytes of some files, by their paths.
pub(super) type FileContents = BTreeMap<String, Vec<u8>>;

/// A command, and what it is to find in the tree.
pub(super) struct SandboxJob<'a> {
    pub side: Side,
    /// Edits of the code. If they touch what the setup reads, it is run again.
    pub edits: &'a FileContents,
    /// A probe's own files.
    pub files: &'a BTreeMap<String, String>,
    pub command: &'a str,
    pub time: Duration,
}

/// How a job ended.
pub(super) struct SandboxRun {
    pub ending: Ending,
    /// The end of what it printed: masked, without colours, and with paths from the tree's root.
    pub output: String,
    /// A file of the side that the command changed, if there is one.
    pub edited: Option<String>,
}

/// Runs jobs on one side that has been set up.
pub(super) struct JobRunner<'a> {
    pub side: &'a SideFolder,
    pub launcher: &'a Launcher,
    pub options: &'a ProveOptions,
    pub cancel: &'a Cancel,
}

impl JobRunner<'_> {
    /// Puts the scratch copy back as the setup left it, writes the job's files there, and runs it.
    pub fn run(&self, job: &SandboxJob) -> io::Result<Supervised> {
        let Self { side, launcher, .. } = *self;
        side.reset_scratch()?;
        if let Some(stopped) = write_all(side, job.edits)? {
            return Ok(stopped);
        }
        if let Some(setup) = self.options.setup()
            && job.edits.keys().any(|path| side.is_setup_input(path))
            && let Some(failed) = self.set_up_again(setup, job)?
        {
            return Ok(failed);
        }
        if let Some(stopped) = write_all(side, job.files)? {
            return Ok(stopped);
        }
        launcher.run(
            &side.scratch,
            job.command,
            Network::None,
            job.time,
            self.cancel,
        )
    }

    /// Runs the setup on a job's edits, and gives its run if they make it fail.
    ///
    /// The base is edited only with the change's own files, which a setup has run with the network
    /// before. The head is edited by a model, whose code never gets the network.
    fn set_up_again(&self, setup: &str, job: &SandboxJob) -> io::Result<Option<Supervised>> {
        let Self { side, launcher, .. } = *self;
        let time = self.options.setup_time();
        let network = match job.side {
            Side::Base => Network::Shared,
            Side::Head => Network::None,
        };
        let run = || launcher.run(&side.scratch, setup, network, time, self.cancel);
        let with_edits = run()?;
        if with_edits.is_success() {
            return Ok(None);
        }
        side.reset_scratch()?;
        if network == Network::Shared || run()?.is_success() {
            return Ok(Some(with_edits));
        }
        // The setup needs the network, and may have removed what it had installed.
        tracing::debug!("the setup fails with no network, so the edited code runs without it");
        side.reset_scratch()?;
        write_all(side, job.edits)
    }
}

/// Writes files in a side's scratch copy. If the name of one is at fault, it gives a run that says so.
fn write_all(
    side: &SideFolder,
    files: &BTreeMap<String, impl AsRef<[u8]>>,
) -> io::Result<Option<Supervised>> {
    use io::ErrorKind::{AlreadyExists, InvalidFilename, IsADirectory, NotADirectory};
    for (path, content) in files {
        match side.write_in_scratch(path, content.as_ref()) {
            Err(error)
                if matches!(
                    error.kind(),
                    AlreadyExists | InvalidFilename | IsADirectory | NotADirectory
                ) =>
            {
                let ending = Ending::Stopped(format!("needs {path}, which cannot be a file there"));
                return Ok(Some(Supervised {
                    ending,
                    output: String::new(),
                }));
            }
            written => written?,
        }
    }
    Ok(None)
}
