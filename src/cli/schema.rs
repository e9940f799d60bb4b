//! `proofmark schema`. Each schema is derived from the type that writes or reads the document.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, schema_for};

use super::exit::Exit;
use super::output;
use crate::code::error::Result;
use crate::code::text;
use crate::editor_loop::EditorReply;
use crate::record::{Brief, Evaluation, Handoff, Review, SkillsReview};
use crate::report::Envelope;
use crate::seats::{CollectReply, RefuteReply, ReviewReply};

#[derive(Debug, clap::Args)]
pub(super) struct SchemaArgs {
    /// The document to describe
    #[arg(value_enum, default_value_t, ignore_case = true)]
    document: Document,
}

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
enum Document {
    /// The record that `--format json` prints
    #[default]
    Review,
    /// The record that `skill --format json` prints
    Skills,
    /// What `--format envelope` prints
    Envelope,
    /// A reviewer's reply
    Reply,
    /// A collector's reply
    CollectReply,
    /// A refuter's reply
    RefuteReply,
    /// What `loop --format json` prints at an end or a pause
    Loop,
    /// What a loop's Editor is given
    EditorBrief,
    /// What it answers
    EditorReply,
    /// What `eval --format json` prints
    Eval,
}

pub(super) fn run(args: &SchemaArgs) -> Result<Exit> {
    output::print(&text::json(&match args.document {
        Document::Review => as_written::<Review>(),
        Document::Skills => as_written::<SkillsReview>(),
        Document::Envelope => as_written::<Envelope>(),
        Document::Reply => schema_for!(ReviewReply),
        Document::CollectReply => schema_for!(CollectReply),
        Document::RefuteReply => schema_for!(RefuteReply),
        Document::Loop => as_written::<Handoff>(),
        Document::EditorBrief => as_written::<Brief>(),
        Document::EditorReply => schema_for!(EditorReply),
        Document::Eval => as_written::<Evaluation>(),
    }))?;
    Ok(Exit::Passed)
}

fn as_written<T: JsonSchema>() -> Schema {
    SchemaSettings::default()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<T>()
}
