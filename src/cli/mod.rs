//! The command line. It parses, prints and picks the exit code, and holds no review logic.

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

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;

use self::commands::{Cli, Command};
use self::exit::Exit;
use crate::app::Session;
use crate::code::error::{Error, Result};
use crate::process::Cancel;

/// Runs the program.
pub fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| review::with_scope_tip(error).exit());
    // A panic has printed its own message by the time that it is caught.
    let result = catch_unwind(AssertUnwindSafe(|| run(cli)))
        .unwrap_or_else(|_| Err(Error::bug("Proofmark crashed")));
    let exit = result.unwrap_or_else(|error| {
        output::complain(&error);
        Exit::for_error(&error)
    });
    ExitCode::from(exit as u8)
}

fn run(cli: Cli) -> Result<Exit> {
    logging::start(cli.verbose)?;
    let cancel = Cancel::default();
    if cli.command.needs_cleanup() {
        cancel_on_signal(&cancel)?;
    }
    let session = || Session::new(cli.folder.clone(), &cancel);
    match cli.command {
        Command::Review(args) => review::run(*args, &session()?),
        Command::Skill(args) => skill::run(*args, &session()?),
        Command::Loop(args) => editor_loop::run(*args, &session()?),
        Command::Eval(args) => eval::run(*args, &session()?),
        Command::Seat(args) => seat::run(*args, &session()?),
        Command::Validate(args) => validate::run(&args, &session()?),
        Command::Mcp(args) => mcp::run(*args, &session()?),
        Command::Render(args) => render::run(args, &session()?),
        Command::Post(args) => post::run(args, &session()?),
        Command::History(args) => history::run(args, &session()?),
        Command::Backlog(args) => backlog::run(args, &session()?),
        Command::Worktree(args) => worktree::run(args, &session()?),
        Command::Dismiss(args) => dismiss::run(args, &session()?),
        Command::Init(args) => init::run(&args, &session()?),
        Command::Plan(args) => plan::run(&args, &session()?),
        Command::Tally(args) => tally::run(&args, &session()?),
        Command::Man(args) => man::run(&args, &session()?.start),
        Command::Completions(args) => completions::run(&args),
        Command::Schema(args) => schema::run(&args),
        Command::Explain(args) => explain::run(&args),
    }
}

/// Has Ctrl-C and `SIGTERM` cancel the run, so that it can stop its children and tidy up.
fn cancel_on_signal(cancel: &Cancel) -> Result<()> {
    let cancel = cancel.clone();
    let handler = move || {
        cancel.cancel();
        // The run now ends by itself, unless it is blocked on its input or deep in a computation.
        std::thread::sleep(Duration::from_secs(1));
        std::process::exit(Exit::Interrupted as i32);
    };
    ctrlc::set_handler(handler).map_err(|error| {
        Error::system(
            format!("cannot watch for Ctrl-C: {error}"),
            "check this system's limits",
        )
    })
}
