//! Writes a file's splices as a unified diff, whose context stops short of any secret.

use std::ops::Range;

use super::splice::{Splice, SplicedFile};
use crate::code::text::path_to_bytes;

/// How many unchanged lines stand on either side of a change.
const CONTEXT: usize = 3;

/// The diff of one file.
pub(super) fn diff(path: &str, file: &SplicedFile) -> Vec<u8> {
    let old = quoted("a/", path);
    let new = quoted("b/", path);
    let mut diff = format!("diff --git {old} {new}\n--- {old}\n+++ {new}\n").into_bytes();

    let splices: Vec<&Splice> = file.splices.values().collect();
    // How many lines the hunks so far have added, less those that they have removed.
    let mut shift = 0;
    for hunk in splices.chunk_by(|one, next| share_a_hunk(one, next, file)) {
        let changed = hunk[0].removed.start..hunk[hunk.len() - 1].removed.end;
        let shown = with_context(changed, file);
        let growth: isize = hunk.iter().map(|splice| splice.growth()).sum();
        let before = hunk_range(shown.start, shown.len());
        let after = hunk_range(
            shown.start.saturating_add_signed(shift),
            shown.len().saturating_add_signed(growth),
        );
        diff.extend(format!("@@ -{before} +{after} @@\n").bytes());
        shift += growth;

        let mut next = shown.start;
        for splice in hunk {
            write_lines(&mut diff, b' ', &file.lines[next..splice.removed.start]);
            write_lines(&mut diff, b'-', &file.lines[splice.removed.clone()]);
            write_lines(&mut diff, b'+', &splice.added);
            next = splice.removed.end;
        }
        write_lines(&mut diff, b' ', &file.lines[next..shown.end]);
    }
    diff
}

/// The diff that adds a file with this text.
pub(super) fn diff_of_new_file(path: &str, text: &str) -> Vec<u8> {
    let old = quoted("a/", path);
    let new = quoted("b/", path);
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let range = hunk_range(0, lines.len());
    let header = format!(
        "diff --git {old} {new}\nnew file mode 100644\n--- /dev/null\n+++ {new}\n@@ -0,0 +{range} @@\n"
    );
    let mut diff = header.into_bytes();
    write_lines(&mut diff, b'+', &lines);
    diff
}

/// Whether the contexts of two splices meet, with no secret between them.
fn share_a_hunk(one: &Splice, next: &Splice, file: &SplicedFile) -> bool {
    let mut between = one.removed.end..next.removed.start;
    between.len() <= 2 * CONTEXT && !between.any(|index| file.is_secret(index))
}

/// Widens a range of lines by as much context as can be shown.
fn with_context(lines: Range<usize>, file: &SplicedFile) -> Range<usize> {
    let can_show = |index: &usize| !file.is_secret(*index);
    let above = (0..lines.start).rev().take(CONTEXT).take_while(can_show);
    let below = (lines.end..file.lines.len())
        .take(CONTEXT)
        .take_while(can_show);
    lines.start - above.count()..lines.end + below.count()
}

/// A range as a hunk's header gives it: counted from 1, or if it is empty, by the line before it.
fn hunk_range(start: usize, length: usize) -> String {
    let first = if length == 0 { start } else { start + 1 };
    format!("{first},{length}")
}

fn write_lines(diff: &mut Vec<u8>, margin: u8, lines: &[impl AsRef<[u8]>]) {
    for line in lines.iter().map(AsRef::as_ref) {
        diff.push(margin);
        diff.extend(line);
        if !line.ends_with(b"\n") {
            diff.extend(b"\n\\ No newline at end of file\n");
        }
    }
}

/// A path as git reads it, in C's quotes unless it is plain.
fn quoted(prefix: &str, path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\"\\#".contains(&byte);
    if path.bytes().all(is_plain) {
        return format!("{prefix}{path}");
    }
    let mut escaped = String::new();
    for byte in path_to_bytes(path) {
        if byte == b' ' || is_plain(byte) {
            escaped.push(char::from(byte));
        } else {
            escaped += &format!("\\{byte:03o}");
        }
    }
    format!("\"{prefix}{escaped}\"")
}
