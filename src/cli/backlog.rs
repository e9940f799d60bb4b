//! `proofmark backlog`.

use clap::builder::NonEmptyStringValueParser;
use serde_json::json;

use super::exit::Exit;
use super::forge_args::ForgeArgs;
use super::output::{self, TextOrJson};
use crate::app::{self, Session};
use crate::code::error::Result;
use crate::code::text::{json, printable};
use crate::forge::PullReference;
use crate::store::BacklogEntry;

#[derive(Debug, clap::Args)]
pub(super) struct BacklogArgs {
    #[command(subcommand)]
    action: Option<Action>,

    /// JSON is the whole register, closed entries too
    #[arg(long, value_enum, default_value_t, ignore_case = true, global = true)]
    format: TextOrJson,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// List the open entries (the default)
    List,
    /// Register pull requests, or entries of your own, as one batch
    Add {
        /// Numbers or URLs
        #[arg(value_name = "PULL", required_unless_present = "entries", value_parser = reference)]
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

pub(super) fn run(args: BacklogArgs, session: &Session) -> Result<Exit> {
    let store = session.store()?;
    let (entries, if_none) = match args.action.unwrap_or(Action::List) {
        Action::List => (
            store.backlog()?.open().cloned().collect(),
            "the backlog is empty\n",
        ),
        Action::Add {
            pulls,
            entries,
            key,
            forge,
        } => {
            let added = app::add_to_backlog(session, &pulls, &entries, key, &forge.into())?;
            (added, "already in the backlog\n")
        }
        Action::Close {
            id,
            key,
            note,
            forge,
        } => (
            app::close_in_backlog(session, &id, key.as_deref(), &note, &forge.into())?,
            "",
        ),
    };
    let text = match args.format {
        TextOrJson::Json => json(&json!({"entries": store.backlog()?.entries})),
        TextOrJson::Text if entries.is_empty() => if_none.into(),
        TextOrJson::Text => entries.iter().map(line).collect(),
    };
    output::print(&text)?;
    Ok(Exit::Passed)
}

fn reference(word: &str) -> std::result::Result<PullReference, &'static str> {
    PullReference::parse(word).ok_or("give a pull request's number or URL")
}

fn line(
    BacklogEntry {
        item,
        source_plan,
        closure,
        ..
    }: &BacklogEntry,
) -> String {
    let state = if closure.is_some() { "closed" } else { "open" };
    printable(&format!(
        "{state}  {source_plan}  {}  {}",
        item.id, item.title
    )) + "\n"
}
