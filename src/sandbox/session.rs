//! The sandbox of one review: it sets each side up when that is first needed, and runs commands there.

use super::toolchains::search_path;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::command::VerifyCommand;
use super::confinement::{Confinement, Launcher};
use super::dependencies::{self, DependencyFolder};
use super::environment::masker_of_environment;
use super::job::{JobRunner, SandboxJob, SandboxRun};
use super::options::ProveOptions;
use super::run::{last_lines, side_name, without_colour_or_root};
use super::side::{SideFolder, SideProgress};
use super::view::{HostView, Network};
use super::workspace::{Retention, RunFolder, Workspace};
use crate::code::change::{Change, Repository, Side};
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::code::text::digest;
use crate::config::Config;
use crate::git::PinnedTrees;
use crate::process::{Cancel, Ending, Progress, Supervised};
use crate::seats::withholds;
use crate::store::{Store, cannot_use};

/// How many lines of a failed setup's output are quoted.
const SETUP_LINES: usize = 6;

/// The review that a sandbox serves.
#[derive(Clone, Copy)]
pub struct SandboxSubject<'a> {
    pub change: &'a Change,
    pub trees: &'a PinnedTrees,
    pub options: &'a ProveOptions,
    /// The command that a fix must not break either.
    pub verify: Option<&'a VerifyCommand>,
    pub config: &'a Config,
    pub store: Option<&'a Store>,
    pub masker: &'a Masker,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
}

/// Runs commands on either side of a change, one at a time.
pub struct Sandbox<'a> {
    pub(super) subject: SandboxSubject<'a>,
    confinement: Confinement,
    dependencies: Vec<DependencyFolder>,
    /// A digest of all that shapes a side's setup, besides its files.
    setup_key: String,
    /// A digest of all that shapes a run, besides its side and its job.
    pub(super) run_key: String,
    /// It is `None` until something is run.
    opened: Mutex<Option<OpenSandbox>>,
}

/// What a sandbox holds once it is in use.
struct OpenSandbox {
    launcher: Launcher,
    /// Each side that has been set up, or why it could not be.
    sides: BTreeMap<Side, std::result::Result<SideFolder, String>>,
    /// How long the commands have taken, without the setups.
    spent: Duration,
    workspace: Workspace,
}

impl<'a> Sandbox<'a> {
    /// A sandbox in which nothing has run, and for which nothing is written yet.
    pub fn new(subject: SandboxSubject<'a>, confinement: Confinement) -> Result<Self> {
        let dependencies = dependencies::find(&subject.trees.repo, subject.trees.index()?)?;
        let setup = subject.options.setup().unwrap_or_default();
        let packages = dependencies
            .iter()
            .flat_map(DependencyFolder::package_folders);
        let setup_key = digest([confinement.name(), setup, &digest_of_times(packages)]);
        let run_key = digest([&setup_key, &digest_of_times(search_path().into_iter())]);
        Ok(Self {
            subject,
            confinement,
            dependencies,
            setup_key,
            run_key,
            opened: Mutex::new(None),
        })
    }

    /// What the user asked for.
    pub fn options(&self) -> &ProveOptions {
        self.subject.options
    }

    /// The user's command for the tests, if there is one.
    pub fn verify_command(&self) -> Option<&str> {
        self.subject.verify.map(VerifyCommand::command)
    }

    /// The names of the compilers and interpreters that a run can start.
    pub fn tools(&self) -> Vec<&'static str> {
        self.view().tools.into_iter().collect()
    }

    /// The user's dependency folders that a run finds in the tree.
    pub fn dependency_paths(&self) -> Vec<&str> {
        self.dependencies
            .iter()
            .map(|it| it.path.as_str())
            .collect()
    }

    /// Whether the commands have taken all the time that a review has for them.
    pub(super) fn is_out_of_time(&self) -> bool {
        let opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        let spent = opened
            .as_ref()
            .map(|opened| opened.spent)
            .unwrap_or_default();
        spent >= self.options().total_time()
    }

    /// Runs a job in a scratch copy of its side. It is an error if the side cannot be set up.
    pub(super) fn run(&self, job: &SandboxJob) -> Result<SandboxRun> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        let opened = match &mut *opened {
            Some(opened) => opened,
            unopened => unopened.insert(self.open()?),
        };
        let OpenSandbox {
            launcher,
            sides,
            spent,
            workspace,
        } = opened;
        let side = sides.entry(job.side).or_insert_with(|| {
            let side = self.prepare(job.side, launcher, workspace);
            side.map_err(|error| error.to_string())
        });
        self.subject.cancel.check()?;
        let side = side.as_ref().map_err(|cause| {
            Error::usage(cause.clone(), "check `--setup`, which runs in the sandbox")
        })?;

        let started = Instant::now();
        let runner = JobRunner {
            side,
            launcher,
            options: self.options(),
            cancel: self.subject.cancel,
        };
        let ran = runner.run(job);
        *spent += started.elapsed();
        self.subject.cancel.check()?;
        let ran = ran.map_err(cannot_use(&workspace.folder))?;
        let is_own = |path: &str| job.files.contains_key(path) || job.edits.contains_key(path);
        let edited = side.edited_file(is_own).map(String::from);
        tracing::debug!(side = side_name(job.side), ms = started.elapsed().as_millis(), ending = ?ran.ending, "a run in the sandbox has ended");
        Ok(SandboxRun {
            output: self.shown_output(&ran, launcher),
            ending: ran.ending,
            edited,
        })
    }

    fn open(&self) -> Result<OpenSandbox> {
        let SandboxSubject {
            trees,
            config,
            progress,
            cancel,
            ..
        } = self.subject;
        let retention = if config.save && self.options().setup().is_some() {
            Retention::Keep
        } else {
            Retention::Remove
        };
        let workspace = Workspace::open(trees.repo.git_dir(), retention, progress, cancel);
        cancel.check()?;
        let workspace = workspace.map_err(|error| {
            let cause = format!("cannot make the sandbox's folder: {error}");
            Error::system(cause, "set `XDG_CACHE_HOME` to a folder that has room")
        })?;

        let mut view = self.view();
        match self.options().setup() {
            Some(_) => view.copy_shims(),
            None => view.share_downloads(),
        }
        for dependency in self.dependencies.iter().filter(|it| self.mounts(it)) {
            view.share_dependency(dependency);
        }
        Ok(OpenSandbox {
            launcher: Launcher {
                confinement: self.confinement.clone(),
                view,
                stage: RunFolder(workspace.folder.join("run")),
            },
            sides: BTreeMap::new(),
            spent: Duration::ZERO,
            workspace,
        })
    }

    fn view(&self) -> HostView {
        let repo = &self.subject.trees.repo;
        let git_dir = repo.common_dir.as_deref().unwrap_or(repo.git_dir());
        HostView::new(repo.work_tree().ok(), git_dir, &self.dependencies)
    }

    /// Whether runs read the user's own dependency folder. If not, each side has a copy, which a setup
    /// can add to.
    fn mounts(&self, dependency: &DependencyFolder) -> bool {
        self.confinement.has_mounts()
            && self.options().setup().is_none()
            && dependency.can_be_read_only()
    }

    /// Writes a side's files, and runs the setup there if need be.
    fn prepare(
        &self,
        side: Side,
        launcher: &Launcher,
        workspace: &Workspace,
    ) -> Result<SideFolder> {
        let SandboxSubject { trees, cancel, .. } = self.subject;
        let in_workspace = cannot_use(&workspace.folder);
        let mut folder = SideFolder::open(
            workspace.folder.join(side_name(side)),
            self.setup_key.clone(),
        );
        let files = trees.files_of(side, cancel)?;
        let progress = folder.write_files(&files, |path| self.shows(path))?;

        if progress == SideProgress::Fresh {
            let (tree, place) = (folder.prepared.tree(), launcher.tree_place());
            for dependency in self.dependencies.iter().filter(|it| !self.mounts(it)) {
                let copied = dependency.copy_into(&tree, &launcher.view.checkout, &place);
                copied.map_err(&in_workspace)?;
            }
        }
        if progress != SideProgress::Ready
            && let Some(setup) = self.options().setup()
        {
            self.subject
                .progress
                .event(&format!("setting up the {}", side_name(side)));
            let time = self.options().setup_time();
            let ran = folder.set_up(|it| launcher.run(it, setup, Network::Shared, time, cancel));
            self.check_setup_run(side, &ran.map_err(&in_workspace)?, launcher)?;
        }
        folder.save().map_err(&in_workspace)?;
        Ok(folder)
    }

    fn check_setup_run(&self, side: Side, ran: &Supervised, launcher: &Launcher) -> Result<()> {
        let failure = match &ran.ending {
            Ending::Exited(status) if status.success() => return Ok(()),
            Ending::Exited(status) => format!("failed ({status})"),
            Ending::TimedOut => "ran out of time, which `--verify-timeout` raises".to_owned(),
            Ending::Stopped(why) => why.clone(),
        };
        let mut cause = format!("at the {}, the setup {failure}", side_name(side));
        let output = last_lines(&self.shown_output(ran, launcher), SETUP_LINES);
        if !output.is_empty() {
            cause += &format!(". Its output ends:\n{output}");
        }
        Err(Error::usage(cause, "check `--setup`"))
    }

    /// Whether a run may see the file at this path.
    pub(super) fn shows(&self, path: &str) -> bool {
        let is_git = path
            .split('/')
            .any(|part| part.eq_ignore_ascii_case(".git"));
        !is_git && !withholds(self.subject.change, path)
    }

    fn shown_output(&self, ran: &Supervised, launcher: &Launcher) -> String {
        let output = without_colour_or_root(&ran.output, &launcher.tree_place());
        let masked = self.subject.masker.mask(&output);
        masker_of_environment().mask(&masked).into_owned()
    }
}

/// A digest that changes when something is put into one of these folders, or taken out.
fn digest_of_times(folders: impl Iterator<Item = PathBuf>) -> String {
    digest(folders.map(|folder| {
        let modified = folder.metadata().and_then(|found| found.modified());
        format!("{} {:?}", folder.display(), modified.ok())
    }))
}
