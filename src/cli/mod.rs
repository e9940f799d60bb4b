//! The command line. It parses, prints and picks the exit code, and holds no review logic.

mod backlog;
mod completions;
mod dismiss;
mod editor_loop;
mod eval;
mod exit;
mod explain;
mod history;
mod init;
mod input;
mod man;
mod mcp;
mod model_args;
mod output;
mod plan;
mod post;
#[cfg(test)]
mod reference;
mod render;
mod repeat;
mod review;
mod review_args;
mod schema;
mod seat;
mod send;
mod skill;
mod spinner;
mod stored;
mod tally;
mod validate;
mod values;
mod worktree;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand};

use self::exit::Exit;
use crate::code::error::{Error, Result};
use crate::git::ScopeRequest;
use crate::process::Cancel;

/// Reviews a change and returns a verdict that can be checked.
#[derive(Debug, Parser)]
#[command(name = "proofmark", version, max_term_width = 100)]
struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    folder: Option<PathBuf>,

    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Review a change
    Review(Box<review::Args>),
    /// Review Agent Skills, plugins or marketplaces
    Skill(Box<skill::Args>),
    /// Have an Editor answer the review until the Reviewer approves
    Loop(Box<editor_loop::Args>),
    /// Show a stored review again, in any format, with no model call
    Render(render::Args),
    /// Post a stored review of a pull request, with no model call
    Post(post::Args),
    /// List, show or prune past reviews
    History(history::Args),
    /// Set a finding aside until its code changes
    Dismiss(dismiss::Args),
    /// Write a self-contained fix plan for each of some findings
    Plan(plan::Args),
    /// List, add or close pull requests that wait for a review
    Backlog(backlog::Args),
    /// Check a change out beside your work, or remove that checkout
    Worktree(worktree::Args),
    /// Answer one pending prompt of an exchange folder
    Seat(Box<seat::Args>),
    /// Check a report against its contract, whoever wrote it
    Validate(validate::Args),
    /// Compute the verdict and the score of a list of findings
    Tally(tally::Args),
    /// Measure reviews against labelled changes
    Eval(Box<eval::Args>),
    /// Print the JSON Schema of the record, a reply or the envelope
    Schema(schema::Args),
    /// List the checks, or print one's manual page
    Explain(explain::Args),
    /// Write starter settings and rules, and on request a CI job and git hooks
    Init(init::Args),
    /// Serve this repository to an MCP client, on standard input and output
    Mcp(Box<mcp::Args>),
    /// Print a shell's completion script
    Completions(completions::Args),
    /// Print the man page, or install one for every command
    Man(man::Args),
}

/// Runs the program.
pub fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| review::with_scope_tip(error).exit());
    let exit = run(cli).unwrap_or_else(|error| {
        output::complain(&error);
        if error.is_interrupted() {
            Exit::Interrupted
        } else {
            Exit::Usage
        }
    });
    ExitCode::from(exit as u8)
}

fn run(Cli { folder, command }: Cli) -> Result<Exit> {
    match command {
        Command::Review(args) => review::run(*args, folder, &cancel_on_signal()?),
        Command::Skill(args) => skill::run(*args, start(folder)?, &cancel_on_signal()?),
        Command::Loop(args) => editor_loop::run(*args, folder, &cancel_on_signal()?),
        Command::Eval(args) => eval::run(*args, start(folder)?, &cancel_on_signal()?),
        Command::Seat(args) => seat::run(*args, &start(folder)?, &cancel_on_signal()?),
        Command::Validate(args) => validate::run(&args, folder, &cancel_on_signal()?),
        Command::Mcp(args) => mcp::run(*args, start(folder)?, &cancel_on_signal()?),
        Command::Render(args) => render::run(args, folder),
        Command::Post(args) => post::run(args, folder, &cancel_on_signal()?),
        Command::History(args) => history::run(args, folder),
        Command::Backlog(args) => backlog::run(args, folder, &cancel_on_signal()?),
        Command::Worktree(args) => worktree::run(args, folder, &cancel_on_signal()?),
        Command::Dismiss(args) => dismiss::run(args, folder),
        Command::Init(args) => init::run(&args, folder),
        Command::Completions(args) => completions::run(&args),
        Command::Man(args) => man::run(&args, &start(folder)?),
        Command::Plan(args) => plan::run(&args, folder),
        Command::Tally(args) => tally::run(&args, &start(folder)?),
        Command::Schema(args) => schema::run(&args),
        Command::Explain(args) => explain::run(&args),
    }
}

fn start(folder: Option<PathBuf>) -> Result<PathBuf> {
    ScopeRequest {
        folder,
        ..ScopeRequest::default()
    }
    .start()
}

fn cancel_on_signal() -> Result<Cancel> {
    let cancel = Cancel::default();
    let stop = cancel.clone();
    let handler = move || {
        stop.cancel();
        // The run now ends by itself, unless it is blocked on its input or deep in a computation.
        std::thread::sleep(Duration::from_secs(1));
        std::process::exit(Exit::Interrupted as i32);
    };
    ctrlc::set_handler(handler).map_err(|error| {
        Error::usage(
            format!("cannot watch for Ctrl-C: {error}"),
            "check this system's limits",
        )
    })?;
    Ok(cancel)
}
