//! Sends a review's report where it belongs.

use std::env;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::{output, output_file};
use crate::code::error::{Error, Result};
use crate::record::Review;
use crate::report::{self, Format};

/// Prints a report, or writes it to `file`. If its format has a contract, it is then held to that.
pub(super) fn send(review: &Review, format: Format, file: Option<&Path>) -> Result<()> {
    let report = match format {
        Format::Patch => review.suggestions().to_bytes(review),
        _ => review.render(format).into_bytes(),
    };
    let mut sent = output_file::write_or_print(file, &report, || print(review, format, &report));
    // What goes with the report is sent even if the report was not.
    if format == Format::Github {
        sent = sent.and(send_step_summary(review));
    }
    if format == Format::Patch {
        for line in review.suggestions().left_out {
            output::log(&format!("note: {line}"));
        }
    }
    sent?;
    if format.has_contract() {
        check_own_report(&String::from_utf8_lossy(&report))?;
    }
    Ok(())
}

/// Fails if a report that Proofmark wrote breaks its own contract, which is a bug.
pub(super) fn check_own_report(text: &str) -> Result<()> {
    match report::validate(text).violations.first() {
        Some(violation) => Err(Error::bug(format!(
            "line {} of this report breaks its contract: [{}] {}",
            violation.line, violation.rule, violation.message
        ))),
        None => Ok(()),
    }
}

/// Prints a report. On a terminal, text gets colour and a patch is escaped.
fn print(review: &Review, format: Format, report: &[u8]) -> Result<()> {
    match format {
        Format::Patch if io::stdout().is_terminal() => output::print(&review.patch_for_display()),
        Format::Text if output::takes_colour() => output::print(&review.render_in_colour(format)),
        _ => output::print_bytes(report),
    }
}

/// Adds the review to the step summary of a GitHub Actions job, if there is one.
fn send_step_summary(review: &Review) -> Result<()> {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    append_step_summary(review, Path::new(&path)).map_err(|error| {
        let cause = format!("cannot write the step summary {}: {error}", path.display());
        let help = "set `GITHUB_STEP_SUMMARY` to a writable file, or unset it";
        Error::system(cause, help).with_source(error)
    })
}

fn append_step_summary(review: &Review, path: &Path) -> io::Result<()> {
    let mut file = File::options().create(true).append(true).open(path)?;
    let used_bytes = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
    match review.step_summary(used_bytes) {
        Some(summary) => file.write_all(summary.as_bytes())?,
        None => output::log("note: the step summary is full, so the report is not in it"),
    }
    Ok(())
}
