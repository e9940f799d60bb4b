//! What a path says about its file.

use crate::code::change::is_source_path;
use crate::code::syntax::is_test_path;
use crate::code::text::{extension_of, file_name, folder_names, identifier_words, is_listed};

/// A key that a source file shares with its tests. Files of one name in two folders share it too.
pub fn pair_key(path: &str) -> String {
    const TEST_WORDS: &str = "test tests spec specs unittest it e2e cy";
    const NAMED_BY_FOLDER: &str = "mod index init";
    let key = |part: &str| {
        let stem = part
            .trim_start_matches('.')
            .split('.')
            .next()
            .unwrap_or(part);
        let mut words: Vec<String> = identifier_words(stem).map(str::to_lowercase).collect();
        words.retain(|word| !is_listed(TEST_WORDS, word));
        Some(words.concat()).filter(|key| !key.is_empty() && !is_listed(NAMED_BY_FOLDER, key))
    };
    path.rsplit('/')
        .find_map(key)
        .unwrap_or_else(|| "index".into())
}

/// What a file is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Source,
    Test,
    Docs,
    /// Translations, styles and pictures: their words describe a feature but do not implement it.
    Asset,
    /// Settings, templates and data.
    Support,
}

impl Role {
    pub fn of(path: &str) -> Self {
        const PROSE: &str = "md mdx markdown rst adoc asciidoc rdoc";
        const PROSE_NAMES: &str = "readme license licence copying notice authors contributors \
            changelog changes history news contributing";
        const ASSETS: &str = "css scss sass less svg png jpg jpeg gif webp ico po pot xlf resx";
        let name = file_name(path).to_ascii_lowercase();
        let extension = extension_of(&name);
        let is_plain = matches!(extension, "" | "txt");
        let is_prose = is_listed(PROSE, extension)
            || (is_plain
                && name
                    .split(['.', '-'])
                    .next()
                    .is_some_and(|it| is_listed(PROSE_NAMES, it)))
            || (is_listed("txt svg png jpg jpeg gif webp", extension)
                && is_under("doc docs", path)
                && !name.contains("requirements")
                && name != "cmakelists.txt");
        if is_prose && !instructs_a_model(path) {
            Self::Docs
        } else if is_test_path(path) {
            Self::Test
        } else if is_source_path(path) {
            Self::Source
        } else if is_listed(ASSETS, extension)
            || is_under("i18n l10n lang langs locale locales translations", path)
        {
            Self::Asset
        } else {
            Self::Support
        }
    }
}

/// Prose that a model obeys is behaviour, and not documentation.
pub fn instructs_a_model(path: &str) -> bool {
    const NAMES: &str =
        "agents.md claude.md gemini.md skill.md copilot-instructions.md .cursorrules .mcp.json";
    is_listed(NAMES, file_name(path)) || (is_under("prompts", path) && !is_source_path(path))
}

/// The family of languages that a file is written in. Scripts and build files have none: they
/// accompany any stack.
pub fn stack(path: &str) -> Option<&'static str> {
    const STACKS: &[(&str, &str)] = &[
        ("python", "py pyi"),
        ("javascript", "js jsx mjs cjs ts tsx mts cts vue svelte"),
        ("rust", "rs"),
        ("go", "go"),
        ("jvm", "java kt scala groovy clj"),
        ("dotnet", "cs fs vb"),
        ("native", "c h cc cpp cxx hh hpp hxx zig"),
        ("apple", "swift m mm"),
        ("ruby", "rb rake"),
        ("php", "php"),
        ("dart", "dart"),
        ("beam", "erl ex exs"),
        ("haskell", "hs"),
        ("lua", "lua"),
        ("database", "sql"),
        ("infrastructure", "tf"),
    ];
    let extension = extension_of(path);
    STACKS
        .iter()
        .find(|(_, extensions)| is_listed(extensions, extension))
        .map(|&(name, _)| name)
}

/// Whether a file draws a user interface.
pub fn is_ui(path: &str) -> bool {
    is_listed(
        "jsx tsx vue svelte html htm css scss sass less erb twig xaml razor",
        extension_of(path),
    )
}

/// Whether any folder of the path is in the list.
pub fn is_under(folders: &str, path: &str) -> bool {
    folder_names(path).any(|folder| is_listed(folders, folder))
}
