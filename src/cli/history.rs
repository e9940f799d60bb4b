//! `proofmark history`: lists, shows and prunes the stored reviews.

use serde_json::{Value, json};

use super::exit::Exit;
use super::text_or_json::TextOrJson;
use super::{output, render};
use crate::app::Session;
use crate::code::error::Result;
use crate::code::text::{counted, printable};
use crate::record::{INCOMPLETE, conclude};
use crate::store::SavedReview;

/// The arguments of `proofmark history`.
#[derive(Debug, clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub(super) struct HistoryArgs {
    #[command(subcommand)]
    action: Option<HistoryAction>,

    #[command(flatten)]
    list: HistoryListArgs,
}

/// The subcommands of `proofmark history`.
#[derive(Debug, clap::Subcommand)]
enum HistoryAction {
    /// List the stored reviews, the latest first (the default)
    List(HistoryListArgs),
    /// Show one of them
    Show(render::RenderArgs),
    /// Remove old reviews, and the replies stored for them
    Prune {
        /// How many of the latest to keep
        #[arg(long, value_name = "N", default_value_t = 20)]
        keep: usize,
    },
}

/// The flags of the list, with or without the word `list`.
#[derive(Debug, clap::Args)]
struct HistoryListArgs {
    /// How to list them
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: TextOrJson,
}

/// Runs the subcommand, which by default is `list`.
pub(super) fn run(args: HistoryArgs, session: &Session) -> Result<Exit> {
    match args.action.unwrap_or(HistoryAction::List(args.list)) {
        HistoryAction::List(args) => list(args.format, session),
        HistoryAction::Show(args) => render::run(args, session),
        HistoryAction::Prune { keep } => {
            let removed = session.store()?.prune(keep)?;
            output::print_line(&format!("removed {}", counted(removed, "review")))?;
            Ok(Exit::Passed)
        }
    }
}

/// Lists the stored reviews. A damaged one is reported, and does not hide the others.
fn list(format: TextOrJson, session: &Session) -> Result<Exit> {
    let mut rows = Vec::new();
    let mut exit = Exit::Passed;
    for saved in session.store()?.reviews()? {
        match saved {
            Ok(mut saved) => {
                // A record's own verdict is not believed: it follows from the findings.
                conclude(&mut saved.review);
                rows.push(json_row(&saved));
            }
            Err(error) => {
                output::complain(&error);
                exit = Exit::Incomplete;
            }
        }
    }
    let listing = json!({"schema": "proofmark.history/v1", "reviews": rows});
    format.print(&listing, || table(&rows))?;
    Ok(exit)
}

fn json_row(saved: &SavedReview) -> Value {
    let review = &saved.review;
    json!({
        "number": saved.number,
        "saved_at": saved.saved_at,
        "contract": review.contract,
        "status": review.status,
        "verdict": review.verdict,
        "score": review.score,
        "findings": review.findings.len(),
        "scope": review.scope,
    })
}

/// The list as text. It is made from the JSON, so that the two spell every value alike.
fn table(rows: &[Value]) -> String {
    if rows.is_empty() {
        return "no review is stored\n".into();
    }
    rows.iter().map(table_row).collect()
}

fn table_row(row: &Value) -> String {
    let result = if row["status"] == INCOMPLETE {
        INCOMPLETE.to_owned()
    } else if row["verdict"].is_null() {
        format!("score {}", row["score"])
    } else {
        cell(&row["verdict"])
    };
    // The time is cut after its minutes.
    format!(
        "{:>4}  {:.16}Z  {:<8}  {result:<22}  {:<11}  {:>3} found  {}\n",
        cell(&row["number"]),
        cell(&row["saved_at"]),
        cell(&row["contract"]),
        cell(&row["status"]),
        cell(&row["findings"]),
        cell(&row["scope"]["label"]),
    )
}

fn cell(value: &Value) -> String {
    match value {
        Value::String(text) => printable(text),
        other => other.to_string(),
    }
}
