//! The commands and the global flags, as `clap` parses them.

use std::path::PathBuf;

use clap::{ArgAction, Parser, Subcommand};
use clap_complete::Shell;

use super::{
    apply, backlog, dismiss, editor_loop, eval, explain, history, init, mcp, plan, post, render,
    review, schema, seat, skill, tally, validate, worktree,
};

/// Reviews a change and returns a verdict that can be checked.
#[derive(Debug, Parser)]
#[command(name = "proofmark", version, max_term_width = 100)]
pub(super) struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub folder: Option<PathBuf>,

    /// Say on standard error what is done and why; twice for more
    #[arg(short, long, action = ArgAction::Count, global = true)]
    pub verbose: u8,

    #[command(subcommand)]
    pub command: CliCommand,
}

/// The subcommands. Each one's doc comment is its summary in `--help`.
#[derive(Debug, Subcommand)]
pub(super) enum CliCommand {
    /// Review a change
    Review(Box<review::ReviewArgs>),
    /// Review Agent Skills, plugins or marketplaces
    Skill(Box<skill::SkillArgs>),
    /// Have an Editor answer the review until the Reviewer approves
    Loop(Box<editor_loop::LoopArgs>),
    /// Show a stored review again, in any format, with no model call
    Render(render::RenderArgs),
    /// Post a stored review of a pull request, with no model call
    Post(post::PostArgs),
    /// List, show or prune past reviews
    History(history::HistoryArgs),
    /// Write findings' fixes into the work tree
    Apply(apply::ApplyArgs),
    /// Set a finding aside until its code changes
    Dismiss(dismiss::DismissArgs),
    /// Write a self-contained fix plan for each of some findings
    Plan(plan::PlanArgs),
    /// List, add or close pull requests that wait for a review
    Backlog(backlog::BacklogArgs),
    /// Check a change out beside your work, or remove that checkout
    Worktree(worktree::WorktreeArgs),
    /// Answer one pending prompt of an exchange folder
    Seat(Box<seat::SeatArgs>),
    /// Check a report against its contract, whoever wrote it
    Validate(validate::ValidateArgs),
    /// Compute the verdict and the score of a list of findings
    Tally(tally::TallyArgs),
    /// Measure reviews against labelled changes
    Eval(Box<eval::EvalArgs>),
    /// Print the JSON Schema of the record, a reply or the envelope
    Schema(schema::SchemaArgs),
    /// List the checks, or print one's manual page
    Explain(explain::ExplainArgs),
    /// Write starter settings and rules, and on request a CI job and git hooks
    Init(init::InitArgs),
    /// Serve this repository to an MCP client, on standard input and output
    Mcp(Box<mcp::McpArgs>),
    /// Print a shell's completion script
    Completions(CompletionsArgs),
    /// Print the man page, or install one for every command
    Man(ManArgs),
}

impl CliCommand {
    /// Whether it may start programs or make scratch files, which Ctrl-C must not leave behind.
    pub fn needs_cleanup(&self) -> bool {
        !matches!(
            self,
            Self::Dismiss(_)
                | Self::Init(_)
                | Self::Plan(_)
                | Self::Tally(_)
                | Self::Man(_)
                | Self::Completions(_)
                | Self::Schema(_)
                | Self::Explain(_)
        )
    }
}

// These two commands describe `Cli` itself, so it cannot import their arguments from their files.

/// The arguments of `proofmark completions`.
#[derive(Debug, clap::Args)]
pub(super) struct CompletionsArgs {
    /// The shell that will load the script
    #[arg(value_enum, ignore_case = true)]
    pub shell: Shell,
}

/// The arguments of `proofmark man`.
#[derive(Debug, clap::Args)]
pub(super) struct ManArgs {
    /// Write a page for every command to DIR, such as ~/.local/share/man/man1
    #[arg(long, value_name = "DIR")]
    pub output: Option<PathBuf>,
}
