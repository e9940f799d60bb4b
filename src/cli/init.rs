//! `proofmark init`: writes starter files, and never replaces one that is there.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::output;
use crate::app::Session;
use crate::code::error::{Error, Result};
use crate::code::text::printable;
use crate::config::REPOSITORY_FILE;
use crate::git::Repo;
use crate::process::platform;
use crate::{checks, model};

/// A path, and what to write there.
type StarterFile = (&'static str, &'static str);

const SETTINGS_AND_RULES: &[StarterFile] = &[
    (
        REPOSITORY_FILE,
        include_str!("../../examples/init/proofmark.toml"),
    ),
    (
        checks::FILE_NAME,
        include_str!("../../examples/init/rules.md"),
    ),
];
const GITHUB_JOB: &[StarterFile] = &[(
    ".github/workflows/proofmark.yml",
    include_str!("../../examples/ci/github/proofmark.yml"),
)];
const GITLAB_JOB: &[StarterFile] = &[
    (
        ".gitlab/proofmark.yml",
        include_str!("../../examples/ci/gitlab/proofmark.yml"),
    ),
    (
        ".gitlab-ci.yml",
        include_str!("../../examples/ci/gitlab/.gitlab-ci.yml"),
    ),
];
/// These paths count from the folder of the hooks.
const HOOKS: &[StarterFile] = &[
    (
        "pre-commit",
        include_str!("../../examples/ci/hooks/pre-commit"),
    ),
    ("pre-push", include_str!("../../examples/ci/hooks/pre-push")),
];
const SKILL_TEXT: &str = include_str!("../../plugins/proofmark/skills/proofmark/SKILL.md");
/// Between them, these two folders serve every client.
const SKILLS: &[StarterFile] = &[
    (".claude/skills/proofmark/SKILL.md", SKILL_TEXT),
    (".agents/skills/proofmark/SKILL.md", SKILL_TEXT),
];
const SKILL_NEXT_STEPS: &str = "The skill needs no model or key. Commit these files on your default \
    branch, or they are\nreviewed as part of your work.\n\n";

/// The arguments of `proofmark init`.
#[derive(Debug, clap::Args)]
pub(super) struct InitArgs {
    /// Also write a CI job that reviews pull requests [default: from the remotes, else github]
    #[arg(long, value_enum, value_name = "FORGE", ignore_case = true)]
    workflow: Option<Option<CiService>>,

    /// Also install git's pre-commit and pre-push hooks
    #[arg(long)]
    hooks: bool,

    /// Also install the Agent Skill that teaches a coding agent to use Proofmark
    #[arg(long)]
    skill: bool,
}

/// A service for which there is a ready-made CI job.
#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum CiService {
    Github,
    Gitlab,
}

/// Writes the files that were asked for, and says what to do next.
pub(super) fn run(args: &InitArgs, session: &Session) -> Result<Exit> {
    // Whatever can be refused is settled before anything is written.
    let Some(repo) = session.repo()? else {
        return Err(Error::usage(
            "this is not a git repository",
            "run `git init` first",
        ));
    };
    let Ok(root) = repo.work_tree() else {
        return Err(Error::usage(
            "this repository has no work tree",
            "run this in a clone of it",
        ));
    };
    let ci_service = match args.workflow {
        Some(Some(named)) => Some(named),
        Some(None) => Some(CiService::from_remotes(&repo)?),
        None => None,
    };
    let mut hooks_folder = None;
    if args.hooks {
        hooks_folder = Some(repo.hooks_folder()?);
    }

    let mut files = SETTINGS_AND_RULES.to_vec();
    let mut next_steps = String::new();
    if let Some(service) = ci_service {
        files.extend(service.files());
        next_steps += service.next_steps();
    }
    if args.skill {
        files.extend(SKILLS);
        next_steps += SKILL_NEXT_STEPS;
    }

    for (path, content) in files {
        install(root, root, Path::new(path), content)?;
    }
    if let Some((base, folder)) = hooks_folder {
        for (name, content) in HOOKS {
            install(root, base, &folder.join(name), content)?;
        }
    }
    let how_to_review = how_to_review(&model::available_models());
    output::print(&format!("\n{next_steps}{how_to_review}"))?;
    Ok(Exit::Passed)
}

impl CiService {
    /// GitLab if any remote looks like it, and otherwise GitHub.
    fn from_remotes(repo: &Repo) -> Result<Self> {
        for (_, url) in repo.remotes()? {
            if url.contains("gitlab") && !url.contains("github.com") {
                return Ok(Self::Gitlab);
            }
        }
        Ok(Self::Github)
    }

    fn files(self) -> &'static [StarterFile] {
        match self {
            Self::Github => GITHUB_JOB,
            Self::Gitlab => GITLAB_JOB,
        }
    }

    fn next_steps(self) -> &'static str {
        match self {
            Self::Github => {
                "In the workflow, replace the placeholder PROOFMARK-OWNER. For a model, set the\n\
                 repository's variable PROOFMARK_MODEL and its secret PROOFMARK_API_KEY.\n\n"
            }
            Self::Gitlab => {
                "In .gitlab/proofmark.yml, replace the placeholder address. A .gitlab-ci.yml that\n\
                 was kept needs `- local: .gitlab/proofmark.yml` under `include:`.\n\n"
            }
        }
    }
}

/// Writes `path` below `base` unless something is in the way, and prints which it was. Paths are
/// shown from `root`, the top of the work tree.
fn install(root: &Path, base: &Path, path: &Path, content: &str) -> Result<()> {
    let target = base.join(path);
    let shown = |path: &Path| printable(&path.strip_prefix(root).unwrap_or(path).to_string_lossy());
    let obstacle = find_obstacle(base, path).map_err(|error| cannot_write(&target, error))?;
    let line = match obstacle {
        Some(kept) if kept == target => format!("kept   {}", shown(&kept)),
        Some(kept) => format!(
            "kept   {}, so did not write {}",
            shown(&kept),
            shown(&target)
        ),
        None => {
            create(&target, content).map_err(|error| cannot_write(&target, error))?;
            format!("wrote  {}", shown(&target))
        }
    };
    output::print(&format!("{line}\n"))
}

fn cannot_write(path: &Path, error: io::Error) -> Error {
    let cause = format!("cannot write {}: {error}", path.display());
    Error::system(cause, "make its folder writable, and run this again").with_source(error)
}

/// Finds what is in the way of `path` below `base`: a link or a file in place of one of its folders,
/// or anything of the same name in any case.
fn find_obstacle(base: &Path, path: &Path) -> io::Result<Option<PathBuf>> {
    let mut folder = base.to_owned();
    for name in path.parent().into_iter().flatten() {
        folder.push(name);
        match folder.symlink_metadata() {
            Ok(metadata) if metadata.is_dir() => {}
            Ok(_) => return Ok(Some(folder)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(error),
        }
    }
    let name = path.file_name().unwrap_or_default();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().eq_ignore_ascii_case(name) {
            return Ok(Some(entry.path()));
        }
    }
    Ok(None)
}

/// Makes a new file and its folders. A script is made executable.
fn create(path: &Path, content: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut options = File::options();
    options.write(true).create_new(true);
    if content.starts_with("#!") {
        platform::make_executable(&mut options);
    }
    options.open(path)?.write_all(content.as_bytes())
}

/// The command for a first review, and one for each model that was found on this machine.
fn how_to_review(models: &[model::AvailableModel]) -> String {
    let mut text = "`proofmark review` runs the built-in checks.\n".to_owned();
    if models.is_empty() {
        return text + "No model's key or agent was found; `--model PROVIDER/NAME` names one.\n";
    }
    text += "To send your code to a model as well, choose one:\n";
    for model in models {
        text += &format!(
            "  proofmark review --model {:<17} # {}\n",
            model.name, model.reason
        );
    }
    text
}
