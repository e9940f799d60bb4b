//! The `--format` of the commands that print no review.

use serde::Serialize;

use super::output;
use crate::code::error::Result;
use crate::report::Format;

/// Whether a result is printed for a person or for a program.
#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum TextOrJson {
    #[default]
    Text,
    Json,
}

impl TextOrJson {
    /// Prints a result: `value` as JSON, or else what `text` gives.
    pub fn print(self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        match self {
            Self::Text => output::print(&text()),
            Self::Json => output::print_json(value),
        }
    }
}

impl From<TextOrJson> for Format {
    fn from(format: TextOrJson) -> Self {
        match format {
            TextOrJson::Text => Self::Text,
            TextOrJson::Json => Self::Json,
        }
    }
}
