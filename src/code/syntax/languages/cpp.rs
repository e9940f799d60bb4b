//! C++, whose grammar extends C's. It reads `.h` too, which may be either.

use super::prelude::*;

/// What is known about C++. [`LanguageSpec`] explains each field.
pub(super) const SPEC: LanguageSpec = LanguageSpec {
    name: "C++",
    extensions: WordList("cc cpp cxx c++ h hh hpp hxx"),
    grammar: |_| tree_sitter_cpp::LANGUAGE.into(),
    ..super::c::SPEC
};
