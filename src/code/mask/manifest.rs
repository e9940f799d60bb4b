//! The data of a Kubernetes `Secret`, where every value is one, whatever its key.

use super::input::Input;
use super::judge::{Tie, judge};
use super::name::NameKind;
use super::secret::Secret;
use super::slices::{indent, last_bytes, skip, without_comment};
use super::syntax::Syntax;
use super::value;

/// How far above its `kind` an object may start, in bytes.
const MAX_OBJECT_BYTES: usize = 64 << 10;

/// Reads the object that has the word `kind`, if it is a `Secret`. Gives its secrets, and the
/// offset at which it ends.
pub fn secret_data(input: Input, kind: &str) -> (Vec<Secret>, usize) {
    let mut end = input.range_of(kind).end;
    if !declares_secret(input, kind) {
        return (Vec::new(), end);
    }
    // The object's other fields start in the same column, above and below.
    let own_line = input.line_of(kind);
    let column = indent(own_line);
    let mut lines = lines_above(input, own_line, column);
    lines.push(own_line);
    for line in input.lines_below(kind) {
        if !is_in_object(line, column) || starts_list_item(line, column) {
            break;
        }
        lines.push(line);
        end = input.range_of(line).end;
    }
    let fields = data_fields(&lines, column).into_iter();
    let secrets = fields.filter_map(|(key, data)| judge_data(input, key, data));
    (secrets.collect(), end)
}

/// Whether `kind` opens its line, and has the value `Secret`.
fn declares_secret(input: Input, kind: &str) -> bool {
    const MAX_LINK_BYTES: usize = 8;
    let value = skip(input.after(kind), MAX_LINK_BYTES, b"\"': ");
    let Some(rest) = value.strip_prefix("Secret") else {
        return false;
    };
    let opens_line = input
        .line_before(kind)
        .trim_matches([' ', '-', '"'])
        .is_empty();
    opens_line && !rest.starts_with(char::is_alphanumeric)
}

/// The lines of the object that come before `own_line`, in order.
fn lines_above<'a>(input: Input<'a>, own_line: &str, column: usize) -> Vec<&'a str> {
    let mut lines = Vec::new();
    if starts_list_item(own_line, column) {
        return lines;
    }
    for line in last_bytes(input.before(own_line), MAX_OBJECT_BYTES)
        .lines()
        .rev()
    {
        if !is_in_object(line, column) {
            break;
        }
        lines.push(line);
        if starts_list_item(line, column) {
            break;
        }
    }
    lines.reverse();
    lines
}

/// Whether a line may belong to an object whose fields start in `column`.
fn is_in_object(line: &str, column: usize) -> bool {
    !line.starts_with("---") && (indent(line) >= column || is_blank_or_template(line))
}

/// Whether a line starts an object in a list, with its fields in `column`.
fn starts_list_item(line: &str, column: usize) -> bool {
    line.trim_start().starts_with("- ") && indent(line) == column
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
        } else if is_in_data {
            // The first field sets the column. Deeper lines are the rest of a field's value.
            let first_column = *field_column.get_or_insert(indent(line));
            if indent(line) == first_column {
                fields.push((
                    key,
                    without_comment(data).trim_matches([' ', '"', '\'', ',']),
                ));
            }
        }
    }
    fields
}

/// Masks any value, and reports one whose key and decoded text both look like a secret's.
fn judge_data(input: Input, key: &str, data: &str) -> Option<Secret> {
    let syntax = Syntax::Secrets;
    let secret = judge(Input { syntax, ..input }, data, NameKind::Secret, Tie::Sure)?;
    let decoded = value::decoded_text(data);
    let plain = decoded.as_deref().unwrap_or(data).trim_end();
    let plain = Input {
        text: plain,
        syntax,
    };
    let judged = NameKind::parse(key).and_then(|name| judge(plain, plain.text, name, Tie::Sure));
    Some(Secret {
        confidence: judged.and_then(|judged| judged.confidence),
        ..secret
    })
}

fn is_blank_or_template(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with('#') || line.starts_with("{{")
}
