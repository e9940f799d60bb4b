//! `proofmark backlog`.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use serde_json::json;

use super::exit::Exit;
use super::output::{self, TextOrJson};
use super::post::ForgeArgs;
use super::stored;
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::code::text::{json, printable};
use crate::forge::{ForgeChoice, PullReference};
use crate::process::Cancel;
use crate::pull_request::{PullName, batch_key, not_yet_waiting, repository};
use crate::store::{Backlog, BacklogEntry, Deferred, today};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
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

pub(super) fn run(args: Args, folder: Option<PathBuf>, cancel: &Cancel) -> Result<Exit> {
    let store = stored::store(folder.clone())?;
    let repo = repository(folder.as_deref(), cancel)?;
    let day = today();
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
            let choice = ForgeChoice::from(forge);
            let find = |pull| PullName::find(pull, &choice, &repo, cancel);
            let pulls = pulls.iter().map(find).collect::<Result<Vec<_>>>()?;
            let own = entries
                .iter()
                .map(|entry| item(entry))
                .collect::<Result<Vec<_>>>()?;
            let added = store.edit_backlog(|backlog| {
                let items = [not_yet_waiting(backlog, &pulls, day), own].concat();
                backlog.register(&key.unwrap_or_else(|| batch_key(day)), items, day)
            })?;
            (added, "already in the backlog\n")
        }
        Action::Close {
            id,
            key,
            note,
            forge,
        } => {
            let is_id = store.backlog()?.open().any(|entry| entry.item.id == id);
            let find = |pull| PullName::find(&pull, &forge.into(), &repo, cancel);
            let pull = PullReference::parse(&id)
                .filter(|_| !is_id)
                .map(find)
                .transpose()?;
            let meant = |entry: &BacklogEntry| {
                key.as_ref().is_none_or(|key| *key == entry.source_plan)
                    && pull
                        .as_ref()
                        .map_or(entry.item.id == id, |it| it.is_subject_of(entry))
            };
            let note = Masker::default().mask(&note).into_owned();
            let close = |backlog: &mut Backlog| only(backlog.close(meant, &note, day), &id);
            (store.edit_backlog(close)?, "")
        }
    };
    let text = match args.format {
        TextOrJson::Json => json(&json!({"entries": store.backlog()?.entries})),
        TextOrJson::Text if entries.is_empty() => if_none.into(),
        TextOrJson::Text => entries.iter().map(line).collect(),
    };
    output::print(&text).map(|()| Exit::Passed)
}

fn reference(word: &str) -> std::result::Result<PullReference, &'static str> {
    PullReference::parse(word).ok_or("give a pull request's number or URL")
}

fn item(text: &str) -> Result<Deferred> {
    serde_json::from_str(&Masker::default().mask(text)).map_err(|error| {
        Error::usage(
            format!("`--entry` is not valid: {error}"),
            "give an object with id, title, severity, source, scope, decision, owner, target and tracking",
        )
    })
}

fn only(closed: Vec<BacklogEntry>, id: &str) -> Result<Vec<BacklogEntry>> {
    let help = "`proofmark backlog list` shows each entry's key and id";
    match closed.len() {
        0 => Err(Error::usage(format!("`{id}` matches no open entry"), help)),
        1 => Ok(closed),
        _ => Err(Error::usage(
            format!("`{id}` matches several entries, so `--key` is needed"),
            help,
        )),
    }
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
