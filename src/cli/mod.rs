//! The command line. It parses, prints and picks the exit code, and holds no review logic.
//!
//! `commands.rs` lists the commands. Each has a file of the same name, with its arguments and a `run`
//! function, and the `*_args.rs` files hold the flags that several share. The doc comments on
//! arguments are the text of `--help`.

mod apply;
mod backlog;
mod commands;
mod completions;
mod dismiss;
mod editor_loop;
mod eval;
mod exit;
mod explain;
mod forge_args;
mod history;
mod init;
mod logging;
mod man;
mod mcp;
mod model_args;
mod output;
mod output_file;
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
mod text_or_json;
mod validate;
mod values;
mod worktree;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;

use self::commands::{Cli, CliCommand};
use self::exit::Exit;
use crate::app::Session;
use crate::code::error::{Error, Result};
use crate::process::Cancel;

/// How long a cancelled run gets to end by itself.
const CLEANUP_TIMEOUT: Duration = Duration::from_secs(1);

/// Runs the program.
pub fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| review::with_scope_tip(error).exit());
    // A panic has printed its own message by the time that it is caught.
    let result = catch_unwind(AssertUnwindSafe(|| run(cli)))
        .unwrap_or_else(|_| Err(Error::bug("Proofmark crashed")));
    let exit = match result {
        Ok(exit) => exit,
        Err(error) => {
            output::complain(&error);
            Exit::for_error(&error)
        }
    };
    ExitCode::from(exit as u8)
}

/// Runs the command that was asked for.
fn run(cli: Cli) -> Result<Exit> {
    logging::start(cli.verbose)?;
    let cancel = Cancel::default();
    if cli.command.needs_cleanup() {
        cancel_on_signal(&cancel)?;
    }
    let session = || Session::new(cli.folder.clone(), &cancel);
    match cli.command {
        CliCommand::Review(args) => review::run(*args, &session()?),
        CliCommand::Skill(args) => skill::run(*args, &session()?),
        CliCommand::Loop(args) => editor_loop::run(*args, &session()?),
        CliCommand::Eval(args) => eval::run(*args, &session()?),
        CliCommand::Seat(args) => seat::run(*args, &session()?),
        CliCommand::Validate(args) => validate::run(&args, &session()?),
        CliCommand::Mcp(args) => mcp::run(*args, &session()?),
        CliCommand::Render(args) => render::run(args, &session()?),
        CliCommand::Post(args) => post::run(args, &session()?),
        CliCommand::History(args) => history::run(args, &session()?),
        CliCommand::Backlog(args) => backlog::run(args, &session()?),
        CliCommand::Worktree(args) => worktree::run(args, &session()?),
        CliCommand::Dismiss(args) => dismiss::run(args, &session()?),
        CliCommand::Init(args) => init::run(&args, &session()?),
        CliCommand::Apply(args) => apply::run(&args, &session()?),
        CliCommand::Plan(args) => plan::run(&args, &session()?),
        CliCommand::Tally(args) => tally::run(&args, &session()?),
        CliCommand::Man(args) => man::run(&args, &session()?),
        CliCommand::Completions(args) => completions::run(&args),
        CliCommand::Schema(args) => schema::run(&args),
        CliCommand::Explain(args) => explain::run(&args),
    }
}

/// Has Ctrl-C and `SIGTERM` cancel the run, so that it can stop its children and tidy up.
fn cancel_on_signal(cancel: &Cancel) -> Result<()> {
    let cancel = cancel.clone();
    ctrlc::set_handler(move || cancel_and_exit(&cancel)).map_err(|error| {
        let cause = format!("cannot watch for Ctrl-C: {error}");
        Error::system(cause, "check this system's limits").with_source(error)
    })
}

fn cancel_and_exit(cancel: &Cancel) {
    cancel.cancel();
    // The run then ends by itself, unless it is blocked on its input or deep in a computation.
    std::thread::sleep(CLEANUP_TIMEOUT);
    std::process::exit(Exit::Interrupted as i32);
}
