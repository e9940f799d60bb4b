//! Who proposed a finding.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Written as `check:ID`, `rule:ID`, `import:TOOL/RULE`, `seat:NAME` or `verify:command`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub enum Source {
    Check(String),
    /// A row of a rules file that needs no model.
    Rule(String),
    Import(String),
    Seat(String),
    /// The command given to `--verify`.
    Verify,
}

impl Source {
    /// Whether a model proposed it.
    pub fn is_seat(&self) -> bool {
        matches!(self, Self::Seat(_))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Check(id) => write!(out, "check:{id}"),
            Self::Rule(id) => write!(out, "rule:{id}"),
            Self::Import(rule) => write!(out, "import:{rule}"),
            Self::Seat(name) => write!(out, "seat:{name}"),
            Self::Verify => out.write_str("verify:command"),
        }
    }
}

impl From<Source> for String {
    fn from(source: Source) -> Self {
        source.to_string()
    }
}

impl TryFrom<String> for Source {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.split_once(':') {
            Some(("check", id)) => Ok(Self::Check(id.to_owned())),
            Some(("rule", id)) => Ok(Self::Rule(id.to_owned())),
            Some(("import", rule)) => Ok(Self::Import(rule.to_owned())),
            Some(("seat", name)) => Ok(Self::Seat(name.to_owned())),
            Some(("verify", "command")) => Ok(Self::Verify),
            _ => Err(format!("unknown source `{text}`")),
        }
    }
}
