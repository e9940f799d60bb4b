//! TypeScript, whose grammar extends JavaScript's.

use tree_sitter_typescript::{LANGUAGE_TSX, LANGUAGE_TYPESCRIPT};

use super::prelude::*;

/// What is known about TypeScript. [`LanguageSpec`] explains each field.
pub(super) const SPEC: LanguageSpec = LanguageSpec {
    name: "TypeScript",
    extensions: WordList("ts tsx mts cts"),
    interpreters: WordList("deno ts-node tsx"),
    grammar: |extension| match extension {
        "tsx" => LANGUAGE_TSX.into(),
        _ => LANGUAGE_TYPESCRIPT.into(),
    },
    trust: ParseErrorTrust::Blunders,
    ..super::javascript::SPEC
};
