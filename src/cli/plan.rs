//! `proofmark plan`.

use std::io;
use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::{output, stored};
use crate::code::error::{Error, Result};
use crate::code::text::{printable, some_of};
use crate::git::Repo;
use crate::process::Cancel;
use crate::record::{AcceptedFinding, Review};
use crate::report;
use crate::store::{Archive, today};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The findings to plan for, such as `F1 F3`
    #[arg(required = true, value_name = "ID", value_delimiter = ',')]
    ids: Vec<String>,

    /// The review: a record, `-`, or a number from `history` [default: this branch's last]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,

    /// Write the plans to DIR [default: plans/audit-DATE in the work tree]
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: &Args, folder: Option<PathBuf>) -> Result<Exit> {
    let (review, date) = (stored::load(folder.clone(), args.from.as_deref())?, today());
    let files = report::files(&review, &chosen(&review, &args.ids)?, date);
    let start = super::start(folder.clone())?;
    let plans = match &args.output {
        Some(output) => Archive::at(&start.join(output)),
        None => {
            let repo = Repo::discover(folder.as_deref(), &Cancel::default())?;
            let root = repo.as_ref().map_or(Ok(start.as_path()), Repo::work_tree);
            let parent = root
                .map_err(|error| Error::usage(error.to_string(), HELP))?
                .join("plans");
            // The change under review may have put a link there.
            if parent.is_symlink() {
                return Err(cannot_write(
                    &parent,
                    &io::Error::other("it is a symbolic link"),
                ));
            }
            Archive::fresh(&parent, &format!("audit-{date}"))
                .map_err(|error| cannot_write(&parent, &error))?
        }
    };
    plans
        .add_all(&files)
        .map_err(|error| cannot_write(plans.folder(), &error))?;
    let shown = plans
        .folder()
        .strip_prefix(&start)
        .unwrap_or(plans.folder());
    let line = |(name, _): &(String, String)| printable(&shown.join(name).to_string_lossy()) + "\n";
    output::print(&files.iter().map(line).collect::<String>())?;
    Ok(Exit::Passed)
}

const HELP: &str = "give `--output` a new or empty folder that can be written";

fn cannot_write(folder: &Path, error: &io::Error) -> Error {
    Error::usage(
        format!("cannot write plans in {}: {error}", folder.display()),
        HELP,
    )
}

/// In the review's order, which is worst first.
fn chosen<'a>(review: &'a Review, ids: &[String]) -> Result<Vec<&'a AcceptedFinding>> {
    let known: Vec<&str> = review.findings().iter().map(AcceptedFinding::id).collect();
    if let Some(id) = ids
        .iter()
        .find(|id| !known.iter().any(|it| it.eq_ignore_ascii_case(id)))
    {
        let help = match known[..] {
            [] => "it has no findings, so there is nothing to plan".into(),
            _ => format!("choose from {}", some_of(&known)),
        };
        return Err(Error::usage(
            format!("the review has no finding `{id}`"),
            help,
        ));
    }
    let is_chosen = |it: &&AcceptedFinding| ids.iter().any(|id| id.eq_ignore_ascii_case(it.id()));
    Ok(review.findings().iter().filter(is_chosen).collect())
}
