//! How this machine confines a run, and the run itself.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::environment::{RunPlaces, set_allowed_variables};
use super::options::ProveOptions;
use super::toolchains::search_path;
use super::view::{HostView, Network};
use super::workspace::RunFolder;
use super::{bubblewrap, seatbelt};
use crate::code::error::{Error, Result};
use crate::process::{Cancel, Supervised, TreeLimits, platform, supervise};
use crate::store::remove_all;

/// How long the trial of a sandbox may take.
const TRIAL_TIME: Duration = Duration::from_secs(20);
const WAY_OUT: &str = "in a throwaway container, `--no-sandbox` does without";

/// What keeps a run away from the user's files and network.
#[derive(Debug, Clone, PartialEq)]
pub enum Confinement {
    /// Bubblewrap, by the path of its program.
    Bubblewrap(PathBuf),
    Seatbelt,
    /// Nothing does, as the user has asked.
    Unconfined,
}

/// Starts runs under one confinement, with one view of the machine.
pub(super) struct Launcher {
    pub confinement: Confinement,
    pub view: HostView,
    /// Where there are no mounts, each run's folder is moved here, so that all have the same path.
    pub stage: RunFolder,
}

impl Confinement {
    /// The confinement that the options call for. It is an error if that does not work here.
    pub fn find(options: &ProveOptions, cancel: &Cancel) -> Result<Self> {
        if options.is_unconfined {
            return Ok(Self::Unconfined);
        }
        let confinement = Self::of_this_system()?;
        let problem = match confinement.try_out(cancel) {
            Ok(ran) if ran.is_success() => {
                return Ok(confinement);
            }
            Ok(ran) => ran
                .output
                .lines()
                .next_back()
                .unwrap_or("it failed")
                .to_owned(),
            Err(error) => error.to_string(),
        };
        cancel.check()?;
        let advice = match confinement {
            Self::Seatbelt => "run Proofmark outside any other sandbox",
            _ => {
                "let bubblewrap make user namespaces: on Ubuntu, load the AppArmor profile \
                 `bwrap-userns-restrict` from the package `apparmor-profiles`"
            }
        };
        Err(Error::system(
            format!("`--prove` needs a sandbox, and none can start here ({problem})"),
            format!("{advice}; {WAY_OUT}"),
        ))
    }

    /// Whether a run can be shown files at other paths than their own.
    pub(super) fn has_mounts(&self) -> bool {
        matches!(self, Self::Bubblewrap(_))
    }

    /// What keys and logs call it.
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Bubblewrap(_) => "bubblewrap",
            Self::Seatbelt => "sandbox-exec",
            Self::Unconfined => "none",
        }
    }

    fn of_this_system() -> Result<Self> {
        if cfg!(target_os = "macos") {
            return Ok(Self::Seatbelt);
        }
        if !cfg!(target_os = "linux") {
            let cause = "`--prove` needs a sandbox, and has one only for Linux and macOS";
            return Err(Error::system(
                cause,
                format!("on Windows, use WSL 2; {WAY_OUT}"),
            ));
        }
        // It is started by its whole path, as a run's own `PATH` leads into the tree.
        let mut programs = search_path().into_iter().map(|folder| folder.join("bwrap"));
        match programs.find(|program| platform::is_program(program)) {
            Some(program) => Ok(Self::Bubblewrap(program)),
            None => Err(Error::system(
                "`--prove` needs a sandbox, and bubblewrap is not installed",
                format!(
                    "install it, as with `apt install bubblewrap` or `dnf install bubblewrap`; {WAY_OUT}"
                ),
            )),
        }
    }

    /// Runs a command that does nothing.
    fn try_out(&self, cancel: &Cancel) -> io::Result<Supervised> {
        let scratch = platform::private_folder()?;
        let top = scratch.path().canonicalize()?;
        let folder = RunFolder(top.join("run"));
        folder.create()?;
        let launcher = Launcher {
            confinement: self.clone(),
            view: HostView::new(None, &top, &[]),
            stage: RunFolder(top.join("stage")),
        };
        launcher.run(&folder, "exit 0", Network::None, TRIAL_TIME, cancel)
    }
}

impl Launcher {
    /// Where a run sees the tree under test.
    pub fn tree_place(&self) -> PathBuf {
        if self.confinement.has_mounts() {
            self.view.checkout.clone()
        } else {
            self.stage.tree()
        }
    }

    /// Runs a command line at the root of the folder's tree.
    pub fn run(
        &self,
        folder: &RunFolder,
        line: &str,
        network: Network,
        time: Duration,
        cancel: &Cancel,
    ) -> io::Result<Supervised> {
        let limits = TreeLimits::with_time(time)?;
        if self.confinement.has_mounts() {
            return supervise(&mut self.command(folder, line, network)?, limits, cancel);
        }
        remove_all(&self.stage.0)?;
        fs::rename(&folder.0, &self.stage.0)?;
        let command = self.command(&self.stage, line, network);
        let ran = command.and_then(|mut command| supervise(&mut command, limits, cancel));
        fs::rename(&self.stage.0, &folder.0)?;
        ran
    }

    fn command(&self, folder: &RunFolder, line: &str, network: Network) -> io::Result<Command> {
        let view = &self.view;
        let shell = platform::guarded_shell(line);
        let with_shell = |mut wrapper: Command| {
            wrapper.arg(shell.get_program()).args(shell.get_args());
            wrapper
        };
        let mut places = RunPlaces {
            checkout: &view.checkout,
            tree: self.tree_place(),
            home: view.home.clone(),
            temporary: folder.temporary(),
        };
        let mut command = match &self.confinement {
            Confinement::Bubblewrap(program) => {
                places.temporary = Path::new("/tmp").to_owned();
                with_shell(bubblewrap::command(program, view, folder, network)?)
            }
            Confinement::Seatbelt => {
                places.home = folder.home();
                with_shell(seatbelt::command(view, folder, network)?)
            }
            Confinement::Unconfined => shell,
        };
        set_allowed_variables(&mut command, &places, network);
        if self.confinement == Confinement::Unconfined {
            command.envs(std::env::var_os("CARGO_HOME").map(|home| ("CARGO_HOME", home)));
        }
        // Bubblewrap enters the tree only inside the sandbox. Started there, it could be made to load a
        // library of the change's by a relative `LD_LIBRARY_PATH`.
        if self.confinement.has_mounts() {
            command.current_dir("/");
        } else {
            command.current_dir(folder.tree());
        }
        Ok(command)
    }
}
