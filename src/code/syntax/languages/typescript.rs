//! TypeScript, whose grammar extends JavaScript's.

use tree_sitter_typescript::{LANGUAGE_TSX, LANGUAGE_TYPESCRIPT};

use super::prelude::*;

pub(super) const SPEC: LanguageSpec = LanguageSpec {
    name: "TypeScript",
    extensions: WordList("ts tsx mts cts"),
    interpreters: WordList("deno ts-node tsx"),
    grammar: |extension| {
        if extension == "tsx" {
            LANGUAGE_TSX
        } else {
            LANGUAGE_TYPESCRIPT
        }
        .into()
    },
    trust: ParseErrorTrust::Blunders,
    ..super::javascript::SPEC
};
