//! The registry of languages. A new one is a file here and a line below.

mod c;
mod cpp;
mod csharp;
mod go;
mod java;
mod javascript;
mod php;
mod python;
mod ruby;
mod rust;
mod shell;
mod typescript;

pub use self::javascript::SCRIPT_ENDINGS;

use super::spec::LanguageSpec;
use crate::code::text::{FIXTURE_FOLDERS, Text, WordList, extension_of, file_name};

macro_rules! languages {
    ($($language:ident => $file:ident,)*) => {
        /// A language that has a grammar.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
        pub enum Language { $($language,)* }

        impl Language {
            /// Every language, in the order in which they are tried.
            pub const ALL: &[Self] = &[$(Self::$language,)*];

            /// What is known about the language.
            pub fn spec(self) -> &'static LanguageSpec {
                match self { $(Self::$language => &$file::SPEC,)* }
            }
        }
    };
}

languages! {
    Python => python,
    JavaScript => javascript,
    TypeScript => typescript,
    Go => go,
    Rust => rust,
    Java => java,
    C => c,
    Cpp => cpp,
    CSharp => csharp,
    Ruby => ruby,
    Php => php,
    Shell => shell,
}

impl Language {
    /// Finds a file's language by its extension, its well-known name or its shebang, in that order.
    pub fn detect(path: &str, text: &Text) -> Option<Self> {
        Self::listing(extension_of(path), |spec| spec.extensions)
            .or_else(|| Self::listing(file_name(path), |spec| spec.file_names))
            .or_else(|| Self::listing(interpreter_of(text.line(1))?, |spec| spec.interpreters))
    }

    /// The first language that has `name` in the given list of its spec.
    fn listing(name: &str, list: fn(&LanguageSpec) -> WordList) -> Option<Self> {
        let mut languages = Self::ALL.iter().copied();
        languages.find(|language| list(language.spec()).has_any_case(name))
    }

    /// Whether a file is in this language, and has a name that the language gives to tests.
    fn names_test(self, path: &str) -> bool {
        let spec = self.spec();
        if !spec.extensions.has_any_case(extension_of(path)) {
            return false;
        }
        let name = file_name(path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        spec.tests.files.has(stem) || (spec.tests.tooling.has(stem) && !path.contains("src/"))
    }
}

/// Whether a path's folder or name says that it holds tests or their data.
pub fn is_test_path(path: &str) -> bool {
    const FOLDERS: WordList = WordList(
        "test tests __tests__ __mocks__ spec specs e2e cypress bench benches benchmarks testutil \
         testutils *.tests *.test *.unittests *-tests *_tests",
    );
    FOLDERS.has_folder_of(path)
        || FIXTURE_FOLDERS.has_folder_of(path)
        || Language::ALL
            .iter()
            .any(|language| language.names_test(path))
}

/// The program that a shebang line names, without its folder or version.
fn interpreter_of(first_line: &str) -> Option<&str> {
    let mut words = first_line
        .strip_prefix("#!")?
        .split_whitespace()
        .map(file_name);
    let program =
        words.find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='));
    Some(program?.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.'))
}

/// What each language's file needs.
mod prelude {

    pub(super) use crate::code::syntax::flow::{Flow, Indexing};
    pub(super) use crate::code::syntax::imports::{Imports, Spelling, form};
    pub(super) use crate::code::syntax::sharing::{Locals, Sharing, Threads};
    pub(super) use crate::code::syntax::spec::Slot::*;
    pub(super) use crate::code::syntax::spec::{
        Debugging, Errors, HunkCompletion, Io, LanguageSpec, ParseErrorTrust, Role as R, Tests,
    };
    pub(super) use crate::code::text::WordList;
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn every_kind_and_field_is_in_a_grammar_that_uses_it() {
        let specs = || Language::ALL.iter().map(|language| language.spec());
        let mut unknown = Vec::new();
        for spec in specs() {
            let sharing = specs().filter(|other| other.shapes == spec.shapes);
            let grammars: Vec<_> = sharing.map(|other| (other.grammar)("ts")).collect();
            let is_kind = |kind| {
                grammars
                    .iter()
                    .any(|grammar| grammar.id_for_node_kind(kind, true) != 0)
            };
            let is_field = |field| {
                grammars
                    .iter()
                    .any(|grammar| grammar.field_id_for_name(field).is_some())
            };
            for (kinds, _, slots) in spec.shapes {
                let places = slots.iter().map(|&(_, place)| place).filter(|&place| {
                    !place
                        .strip_prefix(':')
                        .map_or_else(|| is_field(place), is_kind)
                        && !["0", "1", "last"].contains(&place)
                });
                let kinds = kinds.split(' ').filter(|&kind| !is_kind(kind));
                unknown.extend(kinds.chain(places).map(|name| (spec.name, name)));
            }
        }
        assert_eq!(unknown, []);
    }

    #[test]
    fn tests_are_known_by_folder_and_name() {
        for path in [
            "tests/a.rs",
            "build.rs",
            "a_test.go",
            "a.spec.tsx",
            "App.Tests/A.cs",
            "x/ATest.java",
        ] {
            assert!(is_test_path(path), "{path}");
        }
        for path in [
            "src/Latest.java",
            "contest/a.py",
            "src/test",
            "src/build.rs",
            "attest.go",
        ] {
            assert!(!is_test_path(path), "{path}");
        }
    }
}
