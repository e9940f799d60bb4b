//! Sends a report where it belongs.

use std::env;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::output;
use crate::code::error::{Error, Result};
use crate::record::Review;
use crate::report::Format;

/// A report that cannot be written to its file is printed instead, so that it is not lost.
pub(super) fn send(review: &Review, format: Format, file: Option<&Path>) -> Result<()> {
    let print = || match format {
        Format::Patch if io::stdout().is_terminal() => output::print(&review.patch_for_display()),
        Format::Text if output::takes_colour() => output::print(&review.render_in_colour(format)),
        _ => output::print_bytes(&bytes(review, format)),
    };
    let sent = match file {
        None => print(),
        Some(path) => {
            output::write_file(path, bytes(review, format)).or_else(|error| print().and(Err(error)))
        }
    };
    match format {
        Format::Github => sent.and(append_step_summary(review)),
        Format::Patch => {
            let left_out = review.suggestions().left_out;
            left_out
                .iter()
                .for_each(|line| output::log(&format!("note: {line}")));
            sent
        }
        _ => sent,
    }
}

fn bytes(review: &Review, format: Format) -> Vec<u8> {
    match format {
        Format::Patch => review.suggestions().to_bytes(review),
        _ => review.render(format).into_bytes(),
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
