//! `-v` and `PROOFMARK_LOG`: the log on standard error.
//!
//! Events name paths, reasons and counts, and never hold a file's text, a prompt or a reply. Each line
//! is still masked and escaped, since a path or a URL comes from outside.

use std::io::{self, Write};
use std::sync::Arc;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::time::uptime;
use tracing_subscriber::layer::SubscriberExt;

use super::output;
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::code::text::printable;
use crate::http::variable;
use crate::sandbox::masker_of_environment;

/// The prefix of our own events' targets. Our libraries' events may hold whole requests, so none is shown.
const OWN_TARGET: &str = "proofmark";

/// Starts the log, if the flag or the variable asks for one. The flag wins.
pub(super) fn start(verbose: u8) -> Result<()> {
    let filter = match (verbose, variable("PROOFMARK_LOG")) {
        (0, None) => return Ok(()),
        (0, Some(directives)) => parse_filter(&directives)?,
        (1, _) => Targets::new().with_target(OWN_TARGET, LevelFilter::DEBUG),
        _ => Targets::new().with_target(OWN_TARGET, LevelFilter::TRACE),
    };
    let masker = masker_of_environment();
    let lines = tracing_subscriber::fmt::layer()
        .with_timer(uptime())
        .with_writer(Arc::new(MaskedLines(masker)));
    let subscriber = tracing_subscriber::registry().with(lines).with(filter);
    tracing::subscriber::set_global_default(subscriber)
        .map_err(|error| Error::bug(format!("cannot start the log: {error}")))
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
        let Ok(level) = level.trim().parse::<LevelFilter>() else {
            let cause = format!("PROOFMARK_LOG is invalid: `{level}` is not a level");
            return Err(Error::usage(
                cause,
                "set it to `debug` or `trace`, or for one part, such as `git=debug`",
            ));
        };
        let module = module.trim();
        if module.starts_with(OWN_TARGET) {
            filter = filter.with_target(module, level);
        } else {
            filter = filter.with_target(format!("{OWN_TARGET}::{module}"), level);
        }
    }
    Ok(filter)
}

/// Standard error, for the subscriber, which writes each event whole and at once.
struct MaskedLines(Masker);

impl Write for &MaskedLines {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let line = String::from_utf8_lossy(event);
        output::log(&printable(&self.0.mask(line.trim())));
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
