//! The `plan` command: writes a fix plan for each of some findings.

use super::stored::chosen;
use std::io;
use std::path::{Path, PathBuf};

use jiff::civil::Date;

use super::session::Session;
use crate::code::error::{Error, Result};
use crate::record::Review;
use crate::report;
use crate::store::{Archive, today};

const HELP: &str = "give `--output` a new or empty folder that can be written";

/// Writes the plans and their index in `output`, or else in a new folder under `plans/`. Gives the files.
pub fn write_plans(
    session: &Session,
    review: &Review,
    ids: &[String],
    output: Option<&Path>,
) -> Result<Vec<PathBuf>> {
    let date = today();
    let files = report::fix_plans(review, &chosen(review, ids, "plan")?, date);
    let plans = match output {
        Some(output) => Archive::at(&session.start.join(output)),
        None => default_folder(session, date)?,
    };
    plans
        .add_all(&files)
        .map_err(|error| cannot_write(plans.folder(), error))?;
    Ok(files
        .iter()
        .map(|(name, _)| plans.folder().join(name))
        .collect())
}

fn default_folder(session: &Session, date: Date) -> Result<Archive> {
    let parent = match session.repo()? {
        Some(repo) => repo
            .work_tree()
            .map_err(|error| Error::usage(error.to_string(), HELP))?
            .join("plans"),
        None => session.start.join("plans"),
    };
    // The change under review may have put a link there.
    if parent.is_symlink() {
        return Err(cannot_write(
            &parent,
            io::Error::other("it is a symbolic link"),
        ));
    }
    Archive::fresh(&parent, &format!("audit-{date}")).map_err(|error| cannot_write(&parent, error))
}

fn cannot_write(folder: &Path, error: io::Error) -> Error {
    Error::system(
        format!("cannot write plans in {}: {error}", folder.display()),
        HELP,
    )
    .with_source(error)
}
