//! `proofmark worktree`: checks a change out beside the work, or removes that checkout.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use serde_json::json;

use super::exit::Exit;
use super::forge_args::ForgeArgs;
use super::output;
use super::text_or_json::TextOrJson;
use crate::app::Session;
use crate::code::change::ScopeKind;
use crate::code::error::{Error, Result};
use crate::git::ScopeRequest;
use crate::worktree::{ReportProof, WorktreeCleanup, WorktreeSetup};

/// The arguments of `proofmark worktree`.
#[derive(Debug, clap::Args)]
pub(super) struct WorktreeArgs {
    #[command(subcommand)]
    action: WorktreeAction,

    /// How to print the result
    #[arg(
        long,
        value_enum,
        default_value = "json",
        ignore_case = true,
        global = true
    )]
    format: TextOrJson,
}

/// The subcommands of `proofmark worktree`.
#[derive(Debug, clap::Subcommand)]
enum WorktreeAction {
    /// Check a change out in a worktree of its own, with its diff pinned beside it
    Setup(WorktreeSetupArgs),
    /// Remove what a setup made, and nothing else
    Cleanup(WorktreeCleanupArgs),
}

/// The arguments of `proofmark worktree setup`.
#[derive(Debug, clap::Args)]
struct WorktreeSetupArgs {
    /// The change, as `review` takes it
    #[arg(group = "change", value_parser = NonEmptyStringValueParser::new())]
    scope: Option<String>,

    /// A pull request, on a new branch
    #[arg(long, group = "change", value_name = "N")]
    pr: Option<NonZeroU64>,

    /// A branch, detached
    #[arg(long, group = "change", value_name = "NAME")]
    branch: Option<String>,

    /// One commit, detached
    #[arg(long, group = "change", value_name = "SHA", conflicts_with = "base")]
    commit: Option<String>,

    /// Compare with REV in place of the default branch
    #[arg(long, value_name = "REV")]
    base: Option<String>,

    /// Where to put it [default: .worktrees/review-…]
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,

    #[command(flatten)]
    forge: ForgeArgs,
}

/// The arguments of `proofmark worktree cleanup`.
#[derive(Debug, clap::Args)]
struct WorktreeCleanupArgs {
    /// The worktree
    #[arg(long, value_name = "DIR")]
    path: PathBuf,

    /// Refuse unless this is the branch that setup made; "" for none
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,

    /// The report is kept somewhere other than the store
    #[arg(long)]
    report_saved: bool,
}

/// Runs the subcommand.
pub(super) fn run(args: WorktreeArgs, session: &Session) -> Result<Exit> {
    match args.action {
        WorktreeAction::Setup(setup) => set_up(setup, args.format, session),
        WorktreeAction::Cleanup(cleanup) => clean_up(cleanup, args.format, session),
    }
}

fn set_up(args: WorktreeSetupArgs, format: TextOrJson, session: &Session) -> Result<Exit> {
    let (word, kind) = args.named_change();
    let setup = WorktreeSetup {
        scope: ScopeRequest {
            base: args.base,
            ..session.scope(word.into_iter().collect())
        },
        forge: args.forge.into(),
        kind,
        path: args.path,
    };
    let Some(tree) = setup.run(session.cancel)? else {
        output::log("no changes to review");
        return Ok(Exit::NothingToReview);
    };
    format.print(&tree, || {
        output::line(&tree.worktree_path.to_string_lossy())
    })?;
    Ok(Exit::Passed)
}

fn clean_up(args: WorktreeCleanupArgs, format: TextOrJson, session: &Session) -> Result<Exit> {
    let Some(repo) = session.repo()? else {
        return Err(Error::usage(
            "this is not a git repository",
            "run where setup was run",
        ));
    };
    let cleanup = WorktreeCleanup {
        path: session.start.join(args.path),
        branch: args.branch,
        report: if args.report_saved {
            ReportProof::Saved
        } else {
            ReportProof::InStore
        },
    };
    let removed = cleanup.path.display().to_string();
    let notes = cleanup.run(&repo, session.cancel)?;

    let mut text = output::line(&format!("removed {removed}"));
    for note in &notes {
        text += &output::line(note);
    }
    format.print(&json!({"removed": removed, "notes": notes}), || text)?;
    Ok(Exit::Passed)
}

impl WorktreeSetupArgs {
    /// The word that names the change, if any, and the kind of scope that its flag says it must be.
    fn named_change(&self) -> (Option<String>, Option<ScopeKind>) {
        if let Some(number) = self.pr {
            (Some(format!("#{number}")), Some(ScopeKind::PullRequest))
        } else if self.branch.is_some() {
            (self.branch.clone(), Some(ScopeKind::Branch))
        } else if self.commit.is_some() {
            (self.commit.clone(), Some(ScopeKind::Commit))
        } else {
            (self.scope.clone(), None)
        }
    }
}
