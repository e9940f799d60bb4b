//! `proofmark worktree`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use serde_json::json;

use super::exit::Exit;
use super::forge_args::ForgeArgs;
use super::output::{self, TextOrJson};
use crate::app::Session;
use crate::code::change::ScopeKind;
use crate::code::error::{Error, Result};
use crate::code::text::{json, printable};
use crate::git::ScopeRequest;
use crate::worktree::{Cleanup, CleanupReport, Setup};

#[derive(Debug, clap::Args)]
pub(super) struct WorktreeArgs {
    #[command(subcommand)]
    action: Action,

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

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Check a change out in a worktree of its own, with its diff pinned beside it
    Setup(SetupArgs),
    /// Remove what a setup made, and nothing else
    Cleanup {
        /// The worktree
        #[arg(long, value_name = "DIR")]
        path: PathBuf,

        /// Refuse unless this is the branch that setup made; "" for none
        #[arg(long, value_name = "NAME")]
        branch: Option<String>,

        /// The report is kept somewhere other than the store
        #[arg(long)]
        report_saved: bool,
    },
}

#[derive(Debug, clap::Args)]
struct SetupArgs {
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

pub(super) fn run(args: WorktreeArgs, session: &Session) -> Result<Exit> {
    let cancel = session.cancel;
    let (fields, text) = match args.action {
        Action::Setup(setup) => {
            let Some(tree) = setup.into_setup(session).run(cancel)? else {
                output::log("no changes to review");
                return Ok(Exit::NothingToReview);
            };
            (json(&tree), vec![tree.worktree_path.display().to_string()])
        }
        Action::Cleanup {
            path,
            branch,
            report_saved,
        } => {
            let outside =
                || Error::usage("this is not a git repository", "run where setup was run");
            let path = session.start.join(path);
            let repo = session.repo()?.ok_or_else(outside)?;
            let report = if report_saved {
                CleanupReport::Saved
            } else {
                CleanupReport::InStore
            };
            let removed = path.display().to_string();
            let notes = Cleanup {
                path,
                branch,
                report,
            }
            .run(&repo, cancel)?;
            let fields = json(&json!({"removed": removed, "notes": notes}));
            (fields, [vec![format!("removed {removed}")], notes].concat())
        }
    };
    output::print(&match args.format {
        TextOrJson::Json => fields,
        TextOrJson::Text => text.iter().map(|line| printable(line) + "\n").collect(),
    })?;
    Ok(Exit::Passed)
}

impl SetupArgs {
    fn into_setup(self, session: &Session) -> Setup {
        let named = [
            (
                self.pr.map(|number| format!("#{number}")),
                Some(ScopeKind::PullRequest),
            ),
            (self.branch, Some(ScopeKind::Branch)),
            (self.commit, Some(ScopeKind::Commit)),
            (self.scope, None),
        ];
        let (word, kind) = named
            .into_iter()
            .find(|(word, _)| word.is_some())
            .unwrap_or_default();
        Setup {
            scope: ScopeRequest {
                base: self.base,
                ..session.scope(word.into_iter().collect())
            },
            forge: self.forge.into(),
            kind,
            path: self.path,
        }
    }
}
