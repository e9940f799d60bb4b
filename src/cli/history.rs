//! `proofmark history`.

use serde_json::{Value, json};

use super::exit::Exit;
use super::output::{self, TextOrJson};
use super::render;
use crate::app::Session;
use crate::code::error::Result;
use crate::code::text::{counted, json, printable};
use crate::record::{INCOMPLETE, conclude};
use crate::store::SavedReview;

#[derive(Debug, clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub(super) struct HistoryArgs {
    #[command(subcommand)]
    action: Option<Action>,

    #[command(flatten)]
    list: ListArgs,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// List the stored reviews, the latest first (the default)
    List(ListArgs),
    /// Show one of them
    Show(render::RenderArgs),
    /// Remove old reviews, and the replies stored for them
    Prune {
        /// How many of the latest to keep
        #[arg(long, value_name = "N", default_value_t = 20)]
        keep: usize,
    },
}

#[derive(Debug, clap::Args)]
struct ListArgs {
    /// How to list them
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: TextOrJson,
}

pub(super) fn run(args: HistoryArgs, session: &Session) -> Result<Exit> {
    match args.action.unwrap_or(Action::List(args.list)) {
        Action::List(ListArgs { format }) => list(format, session),
        Action::Show(args) => render::run(args, session).map(|_| Exit::Passed),
        Action::Prune { keep } => {
            let removed = session.store()?.prune(keep)?;
            output::print(&format!("removed {}\n", counted(removed, "review")))
                .map(|()| Exit::Passed)
        }
    }
}

/// One damaged entry does not hide the others.
fn list(format: TextOrJson, session: &Session) -> Result<Exit> {
    let (mut rows, mut exit) = (Vec::new(), Exit::Passed);
    for saved in session.store()?.reviews()? {
        match saved {
            Ok(mut saved) => {
                conclude(&mut saved.review);
                rows.push(summary(&saved));
            }
            Err(error) => {
                output::complain(&error);
                exit = Exit::Incomplete;
            }
        }
    }
    let text = match format {
        TextOrJson::Json => json(&json!({"schema": "proofmark.history/v1", "reviews": rows})),
        TextOrJson::Text if rows.is_empty() => "no review is stored\n".into(),
        TextOrJson::Text => rows.iter().map(line).collect(),
    };
    output::print(&text).map(|()| exit)
}

fn summary(
    SavedReview {
        number,
        saved_at,
        review,
        ..
    }: &SavedReview,
) -> Value {
    json!({
        "number": number, "saved_at": saved_at, "contract": review.contract, "status": review.status,
        "verdict": review.verdict, "score": review.score, "findings": review.findings.len(), "scope": review.scope,
    })
}

fn line(row: &Value) -> String {
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), printable);
    let result = if row["status"] == INCOMPLETE {
        INCOMPLETE.to_owned()
    } else if row["verdict"].is_null() {
        format!("score {}", row["score"])
    } else {
        word(&row["verdict"])
    };
    format!(
        "{:>4}  {:.16}Z  {:<8}  {result:<22}  {:<11}  {:>3} found  {}\n",
        word(&row["number"]),
        word(&row["saved_at"]),
        word(&row["contract"]),
        word(&row["status"]),
        word(&row["findings"]),
        word(&row["scope"]["label"]),
    )
}
