//! `-v` and `PROOFMARK_LOG`: the log on standard error.
//!
//! Events name paths, reasons and counts, and never hold a file's text, a prompt or a reply. Each line
//! is still masked and escaped, since a path or a URL comes from outside.

use std::io::{self, Write};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::time::uptime;
use tracing_subscriber::layer::SubscriberExt;

use super::output;
use crate::code::error::{Error, Result};
use crate::code::text::{WordList, printable};
use crate::http::variable;
use crate::process::{keep_out_of_log, masked_log_line};
use crate::sandbox::masker_of_environment;

/// The prefix of our own events' targets. Our libraries' events may hold whole requests, so none is shown.
const OWN_TARGET: &str = "proofmark";

/// The parts that can write to the log: each top-level module, and `stage` for a run's progress.
const PARTS: WordList = WordList(
    "app checks cli code config editor_loop eval forge git history http library mcp model \
     process pull_request record report review sandbox seats skill_review skills stage store \
     triage vet worktree",
);

/// Starts the log, if the flag or the variable asks for one. The flag wins.
pub(super) fn start(verbose: u8) -> Result<()> {
    let filter = match (verbose, variable("PROOFMARK_LOG")) {
        (0, None) => return Ok(()),
        (0, Some(directives)) => parse_filter(&directives)?,
        (1, _) => Targets::new().with_target(OWN_TARGET, LevelFilter::DEBUG),
        _ => Targets::new().with_target(OWN_TARGET, LevelFilter::TRACE),
    };
    let lines = tracing_subscriber::fmt::layer()
        .with_timer(uptime())
        .with_writer(|| MaskedLines);
    let subscriber = tracing_subscriber::registry().with(lines).with(filter);
    tracing::subscriber::set_global_default(subscriber)
        .map_err(|error| Error::bug(format!("cannot start the log: {error}")))?;
    keep_out_of_log(&masker_of_environment());
    Ok(())
}

/// Reads `LEVEL` and `MODULE=LEVEL`, parted by commas, such as `seats=debug,git=trace`.
fn parse_filter(directives: &str) -> Result<Targets> {
    let mut filter = Targets::new();
    for directive in directives.split(',').map(str::trim) {
        if directive.is_empty() {
            continue;
        }
        let (module, level) = directive
            .rsplit_once('=')
            .unwrap_or((OWN_TARGET, directive));
        // A number would parse as a level too, and `1` would show nothing.
        let is_word = level.contains(char::is_alphabetic);
        let (Ok(level), true) = (level.trim().parse::<LevelFilter>(), is_word) else {
            let cause = format!("PROOFMARK_LOG is invalid: `{level}` is not a level");
            return Err(Error::usage(
                cause,
                "set it to `debug` or `trace`, or for one part, such as `git=debug`",
            ));
        };
        filter = filter.with_target(target_of(module.trim())?, level);
    }
    Ok(filter)
}

/// The target of the events of a part, which is named with or without the `proofmark::` before it.
fn target_of(module: &str) -> Result<String> {
    if module == OWN_TARGET {
        return Ok(module.to_owned());
    }
    let module = module.strip_prefix("proofmark::").unwrap_or(module);
    let part = module.split("::").next().unwrap_or(module);
    if !PARTS.has(part) {
        let cause = format!("PROOFMARK_LOG is invalid: `{part}` is not a part of Proofmark");
        let parts: Vec<&str> = PARTS.iter().collect();
        return Err(Error::usage(
            cause,
            format!("the parts are {}", parts.join(", ")),
        ));
    }
    Ok(format!("{OWN_TARGET}::{module}"))
}

/// Standard error, for the subscriber, which writes each event whole and at once.
struct MaskedLines;

impl Write for MaskedLines {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let line = String::from_utf8_lossy(event);
        output::log(&printable(&masked_log_line(line.trim())));
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
