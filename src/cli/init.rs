//! `proofmark init`.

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
type Template = (&'static str, &'static str);

const STARTERS: &[Template] = &[
    (
        REPOSITORY_FILE,
        include_str!("../../examples/init/proofmark.toml"),
    ),
    (
        checks::FILE_NAME,
        include_str!("../../examples/init/rules.md"),
    ),
];
const GITHUB: &[Template] = &[(
    ".github/workflows/proofmark.yml",
    include_str!("../../examples/ci/github/proofmark.yml"),
)];
const GITLAB: &[Template] = &[
    (
        ".gitlab/proofmark.yml",
        include_str!("../../examples/ci/gitlab/proofmark.yml"),
    ),
    (
        ".gitlab-ci.yml",
        include_str!("../../examples/ci/gitlab/.gitlab-ci.yml"),
    ),
];
const HOOKS: &[Template] = &[
    (
        "pre-commit",
        include_str!("../../examples/ci/hooks/pre-commit"),
    ),
    ("pre-push", include_str!("../../examples/ci/hooks/pre-push")),
];
const SKILL: &str = include_str!("../../plugins/proofmark/skills/proofmark/SKILL.md");
/// Between them, these two folders serve every client.
const SKILLS: &[Template] = &[
    (".claude/skills/proofmark/SKILL.md", SKILL),
    (".agents/skills/proofmark/SKILL.md", SKILL),
];

#[derive(Debug, clap::Args)]
pub(super) struct InitArgs {
    /// Also write a CI job that reviews pull requests [default: from the remotes, else github]
    #[arg(long, value_enum, value_name = "FORGE", ignore_case = true)]
    workflow: Option<Option<Ci>>,

    /// Also install git's pre-commit and pre-push hooks
    #[arg(long)]
    hooks: bool,

    /// Also install the Agent Skill that teaches a coding agent to use Proofmark
    #[arg(long)]
    skill: bool,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Ci {
    Github,
    Gitlab,
}

pub(super) fn run(args: &InitArgs, session: &Session) -> Result<Exit> {
    let outside = || Error::usage("this is not a git repository", "run `git init` first");
    let repo = session.repo()?.ok_or_else(outside)?;
    let bare = |_| {
        Error::usage(
            "this repository has no work tree",
            "run this in a clone of it",
        )
    };
    let root = repo.work_tree().map_err(bare)?;
    let ci = args
        .workflow
        .map(|named| named.map_or_else(|| Ci::of(&repo), Ok))
        .transpose()?;
    let hooks = args.hooks.then(|| repo.hooks_folder()).transpose()?;

    let skills = if args.skill { SKILLS } else { &[] };
    for (path, content) in STARTERS
        .iter()
        .chain(ci.map_or(&[][..], Ci::templates))
        .chain(skills)
    {
        install(root, root, Path::new(path), content)?;
    }
    if let Some((base, folder)) = hooks {
        for (name, content) in HOOKS {
            install(root, base, &folder.join(name), content)?;
        }
    }
    const FOR_SKILL: &str = "The skill needs no model or key. Commit these files on your default branch, \
                             or they are\nreviewed as part of your work.\n\n";
    let steps = [
        ci.map_or("", Ci::next_steps),
        if args.skill { FOR_SKILL } else { "" },
    ]
    .concat();
    output::print(&format!("\n{steps}{}", offer(&model::available_models())))?;
    Ok(Exit::Passed)
}

impl Ci {
    fn of(repo: &Repo) -> Result<Self> {
        let is_gitlab =
            |(_, url): &(String, String)| url.contains("gitlab") && !url.contains("github.com");
        Ok(if repo.remotes()?.iter().any(is_gitlab) {
            Self::Gitlab
        } else {
            Self::Github
        })
    }

    fn templates(self) -> &'static [Template] {
        match self {
            Self::Github => GITHUB,
            Self::Gitlab => GITLAB,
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

/// Writes `path` below `base` unless something is in the way, and says which it was.
fn install(root: &Path, base: &Path, path: &Path, content: &str) -> Result<()> {
    let shown = |path: &Path| printable(&path.strip_prefix(root).unwrap_or(path).to_string_lossy());
    let target = base.join(path);
    let attempt = || match obstacle(base, path)? {
        Some(kept) if kept == target => Ok(format!("kept   {}\n", shown(&kept))),
        Some(kept) => Ok(format!(
            "kept   {}, so did not write {}\n",
            shown(&kept),
            shown(&target)
        )),
        None => create(&target, content).map(|()| format!("wrote  {}\n", shown(&target))),
    };
    output::print(&attempt().map_err(|error: io::Error| {
        let cause = format!("cannot write {}: {error}", target.display());
        Error::usage(cause, "make its folder writable, and run this again")
    })?)
}

/// A symlink or a file in place of one of the folders, or anything of the same name in any case.
fn obstacle(base: &Path, path: &Path) -> io::Result<Option<PathBuf>> {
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
    let entries: Vec<_> = fs::read_dir(folder)?.collect::<io::Result<_>>()?;
    let name = path.file_name().unwrap_or_default();
    Ok(entries
        .iter()
        .find(|it| it.file_name().eq_ignore_ascii_case(name))
        .map(|it| it.path()))
}

fn create(path: &Path, content: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    if content.starts_with("#!") {
        platform::make_executable(&mut options);
    }
    options
        .write(true)
        .create_new(true)
        .open(path)?
        .write_all(content.as_bytes())
}

fn offer(models: &[model::AvailableModel]) -> String {
    let line = |it: &model::AvailableModel| {
        format!(
            "  proofmark review --model {:<17} # {}\n",
            it.name, it.reason
        )
    };
    let choices = match models {
        [] => "No model's key or agent was found; `--model PROVIDER/NAME` names one.\n".to_owned(),
        _ => format!(
            "To send your code to a model as well, choose one:\n{}",
            models.iter().map(line).collect::<String>()
        ),
    };
    format!("`proofmark review` runs the built-in checks.\n{choices}")
}
