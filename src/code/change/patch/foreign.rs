//! Recognises changes in forms that the parser does not read, so that none passes for prose.

use super::cursor::Cursor;
use crate::code::text::Pattern;

/// Names the unreadable form of diff that starts at the cursor, if one does. Within a commit, an
/// indented or a quoted diff is part of the message, or of a reply to it.
pub fn kind_at(cursor: &Cursor<'_>, is_in_commit: bool) -> Option<&'static str> {
    static COMMAND: Pattern = Pattern::new(r"^[0-9]+(,[0-9]+)?[acd]([0-9]+(,[0-9]+)?)?$");
    static SHIFTED_HUNK: Pattern = Pattern::new(r"^[\s>|*/\\]+@@ -[0-9,]+ \+[0-9,]+ @@");
    let line = cursor.peek(0)?;
    let next = cursor.peek(1).unwrap_or_default();
    let is_command = |line: &str| {
        line.starts_with(|first: char| first.is_ascii_digit()) && COMMAND.is_match(line)
    };
    if line.starts_with("***************") && next.starts_with("*** ") {
        return Some("a context diff");
    }
    if is_command(line) && next.starts_with(['<', '>']) {
        return Some("a diff in the normal format");
    }
    if line.starts_with("diff ") && is_command(next) {
        return Some("a diff in the normal or the `ed` format");
    }
    // `git log --graph` draws its lines before each commit too.
    if !is_in_commit && line.contains("@@ -") && SHIFTED_HUNK.is_match(line) {
        return Some("an indented or quoted hunk");
    }
    None
}

/// Whether the line is a mail's header that says that its body is encoded.
pub fn is_transfer_encoding(line: &str) -> bool {
    let Some((name, value)) = line.split_once(':') else {
        return false;
    };
    let is_encoded = ["quoted-printable", "base64"]
        .iter()
        .any(|encoding| value.trim().eq_ignore_ascii_case(encoding));
    is_encoded && name.eq_ignore_ascii_case("content-transfer-encoding")
}
