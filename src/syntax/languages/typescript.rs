//! TypeScript, whose grammar extends JavaScript's.

use tree_sitter_typescript::{LANGUAGE_TSX, LANGUAGE_TYPESCRIPT};

use super::prelude::*;

pub(super) const SPEC: Spec = Spec {
    name: "TypeScript",
    extensions: Words("ts tsx mts cts"),
    interpreters: Words("deno ts-node tsx"),
    grammar: |extension| if extension == "tsx" { LANGUAGE_TSX } else { LANGUAGE_TYPESCRIPT }.into(),
    trust: Trust::Blunders,
    ..super::javascript::SPEC
};
