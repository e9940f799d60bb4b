//! The data of a Kubernetes `Secret`, where every value is one, whatever its key.

use super::input::{Input, Syntax, indent, last_bytes, skip};
use super::judge::{Tie, judge};
use super::name::Name;
use super::{Secret, value};

/// How far above its `kind` an object may start, in bytes.
const OBJECT_LIMIT: usize = 64 << 10;

/// Given the word `kind`: the secrets of its object, and the offset at which that object ends.
pub fn secret_data(input: Input, kind: &str) -> (Vec<Secret>, usize) {
    let mut end = input.range_of(kind).end;
    let kind_name = skip(input.after(kind), 8, b"\"': ").strip_prefix("Secret");
    if kind_name.is_none_or(|rest| rest.starts_with(char::is_alphanumeric)) {
        return (Vec::new(), end);
    }
    if !input
        .line_before(kind)
        .trim_matches([' ', '-', '"'])
        .is_empty()
    {
        return (Vec::new(), end);
    }
    // The object's other fields start in the same column, above and below.
    let own_line = input.line_of(kind);
    let column = indent(own_line);
    let starts_object = |line: &str| line.trim_start().starts_with("- ") && indent(line) == column;
    let is_inside = |line: &&str| {
        !line.starts_with("---") && (indent(line) >= column || is_blank_or_template(line))
    };
    let mut lines = Vec::new();
    if !starts_object(own_line) {
        for line in last_bytes(input.before(own_line), OBJECT_LIMIT)
            .lines()
            .rev()
            .take_while(is_inside)
        {
            lines.push(line);
            if starts_object(line) {
                break;
            }
        }
        lines.reverse();
    }
    lines.push(own_line);
    for line in input
        .lines_below(kind)
        .take_while(|line| is_inside(line) && !starts_object(line))
    {
        lines.push(line);
        end = input.range_of(line).end;
    }
    let fields = data_fields(&lines, column);
    (
        fields
            .into_iter()
            .filter_map(|(key, data)| judge_data(input, key, data))
            .collect(),
        end,
    )
}

/// Each key and value directly under `data` or `stringData`, which start in `column`.
fn data_fields<'a>(lines: &[&'a str], column: usize) -> Vec<(&'a str, &'a str)> {
    let mut fields = Vec::new();
    let mut is_in_data = false;
    let mut field_column = None;
    for line in lines.iter().filter(|line| !is_blank_or_template(line)) {
        let Some((key, data)) = line[indent(line)..].split_once(':') else {
            continue;
        };
        let key = key.trim_matches(['"', '\'']);
        if indent(line) == column {
            is_in_data = matches!(key, "data" | "stringData");
            field_column = None;
        } else if is_in_data && *field_column.get_or_insert(indent(line)) == indent(line) {
            let data = data.split(" #").next().unwrap_or(data);
            fields.push((key, data.trim_matches([' ', '"', '\'', ','])));
        }
    }
    fields
}

/// Masks any value, and reports one whose key and decoded text both look like a secret's.
fn judge_data(input: Input, key: &str, data: &str) -> Option<Secret> {
    let secret = judge(
        Input {
            syntax: Syntax::Secrets,
            ..input
        },
        data,
        Name::Secret,
        Tie::Sure,
    )?;
    let decoded = value::decoded_text(data);
    let plain = decoded.as_deref().unwrap_or(data).trim_end();
    let plain = Input {
        text: plain,
        syntax: Syntax::Secrets,
    };
    let judged = Name::of(key).and_then(|name| judge(plain, plain.text, name, Tie::Sure));
    Some(Secret {
        confidence: judged.and_then(|it| it.confidence),
        ..secret
    })
}

fn is_blank_or_template(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with('#') || line.starts_with("{{")
}
