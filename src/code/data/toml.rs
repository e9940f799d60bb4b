//! Reads TOML into the tree.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::tree::{Data, DataValue, Malformed};
use crate::code::text::Text;

impl Data {
    /// Reads a TOML document, in which a repeated key is an error. An entry gets its value's line.
    pub fn from_toml(text: &Text) -> Result<Self, Malformed> {
        let root = DeTable::parse(text.as_str()).map_err(|error| Malformed {
            line: text.line_at(error.span().unwrap_or_default().start),
            cause: error.message().to_owned(),
        })?;
        Ok(Self::new(1, convert_table(root.into_inner(), text)))
    }
}

fn convert_table(table: DeTable<'_>, text: &Text) -> DataValue {
    let mut entries = Vec::with_capacity(table.len());
    for (key, value) in table {
        entries.push((key.into_inner().into_owned(), convert(value, text)));
    }
    DataValue::Map(entries)
}

fn convert(value: Spanned<DeValue<'_>>, text: &Text) -> Data {
    let span = value.span();
    let line = text.line_at(span.start);
    let shape = match value.into_inner() {
        DeValue::String(string) => DataValue::Text(string.into_owned()),
        DeValue::Boolean(flag) => DataValue::Bool(flag),
        DeValue::Integer(_) | DeValue::Float(_) | DeValue::Datetime(_) => {
            DataValue::Number(text.as_str()[span].to_owned())
        }
        DeValue::Array(items) => {
            DataValue::List(items.into_iter().map(|item| convert(item, text)).collect())
        }
        DeValue::Table(table) => convert_table(table, text),
    };
    Data::new(line, shape)
}
