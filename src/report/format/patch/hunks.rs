//! Writes a file's splices as a unified diff, whose context stops short of any secret.

use super::splice::{Splice, Target};
use crate::code::text::path_to_bytes;

const CONTEXT: usize = 3;

/// `None` when no replacement was taken.
pub(super) fn diff(path: &str, target: &Target) -> Option<Vec<u8>> {
    let (old, new) = (quoted("a/", path), quoted("b/", path));
    let mut diff = format!("diff --git {old} {new}\n--- {old}\n+++ {new}\n").into_bytes();
    let is_shown = |index: &usize| !target.is_secret(*index);
    let share_a_hunk = |one: &&Splice, next: &&Splice| {
        let mut between = one.removed.end..next.removed.start;
        between.len() <= 2 * CONTEXT && between.all(|index| is_shown(&index))
    };

    let splices: Vec<&Splice> = target.splices.values().collect();
    let mut shift = 0;
    for hunk in splices.chunk_by(share_a_hunk) {
        let (first, last) = (hunk.first()?.removed.start, hunk.last()?.removed.end);
        let start = first - (0..first).rev().take(CONTEXT).take_while(is_shown).count();
        let end = last
            + (last..target.lines.len())
                .take(CONTEXT)
                .take_while(is_shown)
                .count();
        let growth: isize = hunk
            .iter()
            .map(|it| it.added.len() as isize - it.removed.len() as isize)
            .sum();
        let before = range(start, end - start);
        let after = range(
            start.saturating_add_signed(shift),
            (end - start).saturating_add_signed(growth),
        );
        diff.extend(format!("@@ -{before} +{after} @@\n").bytes());
        shift += growth;

        let mut next = start;
        for splice in hunk {
            write(&mut diff, b' ', &target.lines[next..splice.removed.start]);
            write(&mut diff, b'-', &target.lines[splice.removed.clone()]);
            write(&mut diff, b'+', &splice.added);
            next = splice.removed.end;
        }
        write(&mut diff, b' ', &target.lines[next..end]);
    }
    (!splices.is_empty()).then_some(diff)
}

/// An empty range is named by the line before it.
fn range(start: usize, length: usize) -> String {
    format!("{},{length}", start + usize::from(length > 0))
}

fn write(diff: &mut Vec<u8>, margin: u8, lines: &[impl AsRef<[u8]>]) {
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
    let escape = |byte: u8| match byte {
        _ if byte == b' ' || is_plain(byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!(
        "\"{prefix}{}\"",
        path_to_bytes(path)
            .into_iter()
            .map(escape)
            .collect::<String>()
    )
}
