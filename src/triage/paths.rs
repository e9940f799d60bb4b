//! What a path says about its file.

use super::manifest::is_manifest;
use crate::code::change::{FileChange, Side, is_source_path};
use crate::code::syntax::is_test_path;
use crate::code::text::{FIXTURE_FOLDERS, WordList, extension_of, file_name, words_and_numbers};

/// The name of the stack of JavaScript, TypeScript and their frameworks.
pub const JAVASCRIPT: &str = "javascript";

/// Each family of languages, with its extensions.
const STACKS: &[(&str, WordList)] = &[
    ("python", WordList("py pyi")),
    (
        JAVASCRIPT,
        WordList("js jsx mjs cjs ts tsx mts cts vue svelte"),
    ),
    ("rust", WordList("rs")),
    ("go", WordList("go")),
    ("jvm", WordList("java kt scala groovy clj")),
    ("dotnet", WordList("cs fs vb")),
    ("native", WordList("c h cc cpp cxx hh hpp hxx zig")),
    ("apple", WordList("swift m mm")),
    ("ruby", WordList("rb rake")),
    ("php", WordList("php")),
    ("dart", WordList("dart")),
    ("beam", WordList("erl ex exs")),
    ("haskell", WordList("hs")),
    ("lua", WordList("lua")),
    ("database", WordList("sql")),
    ("infrastructure", WordList("tf")),
];

/// A key that a source file shares with its tests. Files of one name in two folders share it too.
pub fn pair_key(path: &str) -> String {
    path.rsplit('/')
        .find_map(key_of_name)
        .unwrap_or_else(|| "index".into())
}

/// A file's or a folder's name without its extensions and the words that mark a test. It is `None`
/// for a name such as `mod.rs` or `tests`, which leaves the naming to the folder above.
fn key_of_name(name: &str) -> Option<String> {
    const TEST_WORDS: WordList = WordList("test tests spec specs unittest it e2e cy");
    const NAMED_BY_FOLDER: WordList = WordList("mod index init");
    let stem = name.trim_start_matches('.').split('.').next()?;
    let key: String = words_and_numbers(stem)
        .map(str::to_lowercase)
        .filter(|word| !TEST_WORDS.has_any_case(word))
        .collect();
    if key.is_empty() || NAMED_BY_FOLDER.has_any_case(&key) {
        return None;
    }
    Some(key)
}

/// What a file is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileRole {
    Source,
    Test,
    Docs,
    /// Translations, styles and pictures: their words describe a feature but do not implement it.
    Asset,
    /// Settings, templates and data.
    Support,
}

impl FileRole {
    /// The role that a path gives its file.
    pub fn from_path(path: &str) -> Self {
        if is_prose(path) && !instructs_a_model(path) {
            Self::Docs
        } else if is_test_path(path) {
            Self::Test
        } else if is_source_path(path) {
            Self::Source
        } else if is_asset(path) {
            Self::Asset
        } else {
            Self::Support
        }
    }
}

/// Whether a file is written for people to read, or illustrates one that is.
fn is_prose(path: &str) -> bool {
    const MARKUP_EXTENSIONS: WordList = WordList("md mdx markdown rst adoc asciidoc rdoc");
    const PROSE_NAMES: WordList = WordList(
        "readme license licence copying notice authors contributors changelog changes history \
         news contributing",
    );
    const DOCS_FOLDERS: WordList = WordList("doc docs");
    const EXTENSIONS_IN_DOCS: WordList = WordList("txt svg png jpg jpeg gif webp");

    let name = file_name(path).to_ascii_lowercase();
    let extension = extension_of(&name);
    if MARKUP_EXTENSIONS.has_any_case(extension) {
        return true;
    }
    let first_word = name.split(['.', '-']).next().unwrap_or_default();
    if matches!(extension, "" | "txt") && PROSE_NAMES.has_any_case(first_word) {
        return true;
    }
    let is_build_file = name.contains("requirements") || name == "cmakelists.txt";
    EXTENSIONS_IN_DOCS.has_any_case(extension) && DOCS_FOLDERS.has_folder_of(path) && !is_build_file
}

fn is_asset(path: &str) -> bool {
    const EXTENSIONS: WordList =
        WordList("css scss sass less svg png jpg jpeg gif webp ico po pot xlf resx");
    const TRANSLATION_FOLDERS: WordList =
        WordList("i18n l10n lang langs locale locales translations");
    EXTENSIONS.has_any_case(extension_of(path)) || TRANSLATION_FOLDERS.has_folder_of(path)
}

/// Whether a file is a snapshot, or other data that tests read or compare with. Source never is,
/// wherever it lies, and nor is a file that was something else before a rename.
pub fn is_test_data(file: &FileChange) -> bool {
    let is_script = |side| {
        file.text(side)
            .is_some_and(|text| text.as_str().starts_with("#!"))
    };
    is_test_data_path(&file.path)
        && file.old_path().is_none_or(is_test_data_path)
        && !is_script(Side::Head)
}

fn is_test_data_path(path: &str) -> bool {
    const SNAPSHOT_EXTENSIONS: WordList = WordList("ambr approved golden snap snapshot");
    const DATA_FOLDERS: WordList = WordList(
        "__snapshots__ baselines cassettes golden goldens snapshots test-data test-fixtures",
    );
    const TEST_FOLDERS: WordList = WordList("test tests __tests__");
    const DATA_EXTENSIONS: WordList =
        WordList("csv expected har json jsonl log ndjson out stderr stdout svg tsv txt xml");

    if is_source_path(path) || is_manifest(path) || instructs_a_model(path) {
        return false;
    }
    let extension = extension_of(path);
    let is_in = |folders: WordList| folders.has_folder_of(path);
    let is_among_tests = is_in(TEST_FOLDERS) || is_in(DATA_FOLDERS);
    SNAPSHOT_EXTENSIONS.has_any_case(extension)
        || is_in(FIXTURE_FOLDERS)
        || (is_in(DATA_FOLDERS) && path.to_ascii_lowercase().contains("test"))
        || (is_among_tests && DATA_EXTENSIONS.has_any_case(extension))
}

/// Whether a model obeys this file. Such prose is behaviour, and not documentation.
pub fn instructs_a_model(path: &str) -> bool {
    const NAMES: WordList = WordList(
        "agents.md claude.md gemini.md skill.md copilot-instructions.md .cursorrules .mcp.json",
    );
    const PROMPT_FOLDERS: WordList = WordList("prompts");
    NAMES.has_any_case(file_name(path))
        || (PROMPT_FOLDERS.has_folder_of(path) && !is_source_path(path))
}

/// The family of languages that a file is written in. Scripts and build files have none: they
/// accompany any stack.
pub fn stack(path: &str) -> Option<&'static str> {
    let extension = extension_of(path);
    let (name, _) = STACKS
        .iter()
        .find(|(_, extensions)| extensions.has_any_case(extension))?;
    Some(name)
}

/// Whether a file draws a user interface.
pub fn is_ui(path: &str) -> bool {
    const EXTENSIONS: WordList =
        WordList("jsx tsx vue svelte html htm css scss sass less erb twig xaml razor");
    EXTENSIONS.has_any_case(extension_of(path))
}
