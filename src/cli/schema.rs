//! `proofmark schema`. Each schema is derived from the type that writes or reads the document.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, schema_for};

use super::exit::Exit;
use super::output;
use crate::code::error::Result;
use crate::editor_loop::EditorReply;
use crate::record::{Brief, Evaluation, Handoff, Review, SkillsReview};
use crate::report::Envelope;
use crate::seats::{CollectReply, ProveReply, RefuteReply, ReviewReply};

/// The arguments of `proofmark schema`.
#[derive(Debug, clap::Args)]
pub(super) struct SchemaArgs {
    /// The document to describe
    #[arg(value_enum, default_value_t, ignore_case = true)]
    document: SchemaName,
}

/// The documents that have a schema.
#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
enum SchemaName {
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
    /// A prover's reply
    ProveReply,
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

/// Prints the schema that was asked for.
pub(super) fn run(args: &SchemaArgs) -> Result<Exit> {
    let schema = match args.document {
        SchemaName::Review => as_written::<Review>(),
        SchemaName::Skills => as_written::<SkillsReview>(),
        SchemaName::Envelope => as_written::<Envelope>(),
        SchemaName::Reply => schema_for!(ReviewReply),
        SchemaName::CollectReply => schema_for!(CollectReply),
        SchemaName::ProveReply => schema_for!(ProveReply),
        SchemaName::RefuteReply => schema_for!(RefuteReply),
        SchemaName::Loop => as_written::<Handoff>(),
        SchemaName::EditorBrief => as_written::<Brief>(),
        SchemaName::EditorReply => schema_for!(EditorReply),
        SchemaName::Eval => as_written::<Evaluation>(),
    };
    output::print_json(&schema)?;
    Ok(Exit::Passed)
}

/// The schema of a `T` as Proofmark writes it, which has fields that a reader could do without.
fn as_written<T: JsonSchema>() -> Schema {
    SchemaSettings::default()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<T>()
}
