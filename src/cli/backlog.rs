//! `proofmark backlog`: lists, adds and closes the entries that wait for a review.

use clap::builder::NonEmptyStringValueParser;
use serde_json::json;

use super::exit::Exit;
use super::forge_args::ForgeArgs;
use super::output;
use super::text_or_json::TextOrJson;
use crate::app::{self, Session};
use crate::code::error::Result;
use crate::forge::PullReference;
use crate::store::BacklogEntry;

/// The arguments of `proofmark backlog`.
#[derive(Debug, clap::Args)]
pub(super) struct BacklogArgs {
    #[command(subcommand)]
    action: Option<BacklogAction>,

    /// JSON is the whole register, closed entries too
    #[arg(long, value_enum, default_value_t, ignore_case = true, global = true)]
    format: TextOrJson,
}

/// The subcommands of `proofmark backlog`.
#[derive(Debug, clap::Subcommand)]
enum BacklogAction {
    /// List the open entries (the default)
    List,
    /// Register pull requests, or entries of your own, as one batch
    Add {
        /// Numbers or URLs
        #[arg(value_name = "PULL", required_unless_present = "entries", value_parser = parse_pull_reference)]
        pulls: Vec<PullReference>,

        /// An object with the contract's nine fields; may be repeated
        #[arg(long = "entry", value_name = "JSON")]
        entries: Vec<String>,

        /// The batch's key; a number is added if it is taken [default: pr-deep-review-DATE]
        #[arg(long, value_parser = NonEmptyStringValueParser::new())]
        key: Option<String>,

        #[command(flatten)]
        forge: ForgeArgs,
    },
    /// Close an open entry
    Close {
        /// Its id, or its pull request's number or URL
        id: String,

        /// Its batch, if several have that id
        #[arg(long)]
        key: Option<String>,

        /// Why it is closed
        #[arg(long, default_value = "closed by backlog close")]
        note: String,

        #[command(flatten)]
        forge: ForgeArgs,
    },
}

/// Prints the entries that were listed, added or closed. As JSON, prints the whole backlog.
pub(super) fn run(args: BacklogArgs, session: &Session) -> Result<Exit> {
    let store = session.store()?;
    let text = match args.action.unwrap_or(BacklogAction::List) {
        BacklogAction::List => describe_all(store.backlog()?.open(), "the backlog is empty\n"),
        BacklogAction::Add {
            pulls,
            entries,
            key,
            forge,
        } => {
            let added = app::add_to_backlog(session, &pulls, &entries, key, &forge.into())?;
            describe_all(added.iter(), "already in the backlog\n")
        }
        BacklogAction::Close {
            id,
            key,
            note,
            forge,
        } => {
            let closed = app::close_in_backlog(session, &id, key.as_deref(), &note, &forge.into())?;
            closed.iter().map(describe).collect()
        }
    };
    match args.format {
        TextOrJson::Text => output::print(&text)?,
        TextOrJson::Json => output::print_json(&json!({"entries": store.backlog()?.entries}))?,
    }
    Ok(Exit::Passed)
}

fn parse_pull_reference(word: &str) -> std::result::Result<PullReference, &'static str> {
    PullReference::parse(word).ok_or("give a pull request's number or URL")
}

fn describe_all<'a>(entries: impl Iterator<Item = &'a BacklogEntry>, if_none: &str) -> String {
    let text: String = entries.map(describe).collect();
    if text.is_empty() {
        return if_none.to_owned();
    }
    text
}

fn describe(entry: &BacklogEntry) -> String {
    let state = match entry.closure {
        Some(_) => "closed",
        None => "open",
    };
    let key = &entry.source_plan;
    output::line(&format!(
        "{state}  {key}  {}  {}",
        entry.item.id, entry.item.title
    ))
}
