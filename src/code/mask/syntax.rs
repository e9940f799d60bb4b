//! What a file's name says about how values are written in it.

use super::secrecy::Secrecy;
use crate::code::change::is_source_path;
use crate::code::text::{WordList, extension_of, file_name};

/// How a file writes its literals.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// Source, or text of unknown origin: a bare word is a variable.
    Code,
    /// Prose or data: a bare word may be anything.
    Text,
    /// A bare word is a value.
    Config,
    /// Like `Config`, in a file that is known to hold secrets.
    Secrets,
    /// Like `Secrets`, in a shell script, where a command may follow a value.
    SecretsScript,
    /// Like `Config`, but the value of `password` is usually the word for it.
    Translations,
}

impl Syntax {
    /// Picks the syntax by a file's path.
    pub fn from_path(path: &str) -> Self {
        /// Data formats in which every string is quoted.
        const QUOTED_DATA: WordList = WordList("hcl ipynb json toml");
        const CONFIG: WordList = WordList(
            "bash bat cfg cmd cnf conf containerfile dockerfile env fish \
            gnumakefile ini makefile mk properties service sh yaml yml zsh",
        );
        let name = file_name(path);
        let is_source = is_source_path(path);
        let is_config = match name.rsplit_once('.') {
            Some((_, extension)) if is_source => CONFIG.has_any_case(extension),
            _ => name.split('.').any(|part| CONFIG.has_any_case(part)),
        };
        if Secrecy::of_path(path) != Secrecy::Ordinary {
            let is_script = is_source || name.starts_with(".envrc") || path.contains("bin/");
            if is_script {
                Self::SecretsScript
            } else {
                Self::Secrets
            }
        } else if is_translation(path) {
            Self::Translations
        } else if is_config {
            Self::Config
        } else if is_source || QUOTED_DATA.has_any_case(extension_of(path)) {
            Self::Code
        } else {
            Self::Text
        }
    }

    /// Whether a value may be written without quotes.
    pub fn has_bare_values(self) -> bool {
        matches!(self, Self::Config | Self::Translations) || self.holds_secrets()
    }

    /// Whether the file is known to hold secrets.
    pub fn holds_secrets(self) -> bool {
        matches!(self, Self::Secrets | Self::SecretsScript)
    }
}

/// Whether a file holds translated messages. A folder named `locale` is not enough: the file must
/// be JSON, or its path must name a language.
fn is_translation(path: &str) -> bool {
    const FOLDERS: WordList =
        WordList("i18n l10n lang langs languages locale locales messages translations");
    const STEMS: WordList = WordList("messages strings");
    const EXTENSIONS: WordList = WordList("po resx");
    const NOT_LANGUAGES: WordList = WordList("db mq ci qa");
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let parts = || stem.split(['/', '_', '.', '-']);
    let is_language = |part: &str| part.len() == 2 && !NOT_LANGUAGES.has_any_case(part);
    let is_catalogue = path.ends_with(".json") || parts().any(is_language);
    STEMS.has_any_case(file_name(stem))
        || EXTENSIONS.has_any_case(extension_of(path))
        || (parts().any(|part| FOLDERS.has_any_case(part)) && is_catalogue)
}
