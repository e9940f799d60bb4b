//! Sends a report where it belongs.

use std::env;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::output;
use super::validate::check_own;
use crate::code::error::{Error, Result};
use crate::record::Review;
use crate::report::Format;

/// Prints a report, or writes it to `file`. One that cannot be written is printed instead, so that it
/// is not lost. A report that a contract fixes is then held to that contract.
pub(super) fn send(review: &Review, format: Format, file: Option<&Path>) -> Result<()> {
    let report = match format {
        Format::Patch => review.suggestions().to_bytes(review),
        _ => review.render(format).into_bytes(),
    };
    let mut sent = Ok(());
    if let Some(path) = file {
        sent = output::write_file(path, &report);
    }
    if file.is_none() || sent.is_err() {
        sent = print(review, format, &report).and(sent);
    }
    if format == Format::Github {
        sent = sent.and(append_step_summary(review));
    }
    if format == Format::Patch {
        for line in review.suggestions().left_out {
            output::log(&format!("note: {line}"));
        }
    }
    sent?;
    if format.has_contract() {
        check_own(&String::from_utf8_lossy(&report))?;
    }
    Ok(())
}

/// On a terminal, text gets colour and a patch is escaped. Otherwise `report` is printed as it is.
fn print(review: &Review, format: Format, report: &[u8]) -> Result<()> {
    match format {
        Format::Patch if io::stdout().is_terminal() => output::print(&review.patch_for_display()),
        Format::Text if output::takes_colour() => output::print(&review.render_in_colour(format)),
        _ => output::print_bytes(report),
    }
}

fn append_step_summary(review: &Review) -> Result<()> {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let append = || {
        let mut file = File::options().create(true).append(true).open(&path)?;
        let used = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
        match review.step_summary(used) {
            Some(summary) => file.write_all(summary.as_bytes())?,
            None => output::log("note: the step summary is full, so the report is not in it"),
        }
        Ok(())
    };
    append().map_err(|error: io::Error| {
        Error::usage(
            format!("cannot write the step summary {}: {error}", path.display()),
            "set `GITHUB_STEP_SUMMARY` to a writable file, or unset it",
        )
    })
}
