//! Finds the place in a change that a command's output points at.
//!
//! The output is searched for a path and a line number, in the forms that compilers, test runners and
//! stack traces use. A line that the change edits wins over any other line of a changed file. If no
//! such line is named, the likeliest changed file is cited whole.
//!
//! The output is not understood, so a warning's line can be taken for the failure's. A path with a
//! space is found only in the quoted form of Python's stack traces.

use std::cmp::Reverse;

use crate::code::change::{Change, FileChange, FileClass, Lines, Repository, Side, is_source_path};
use crate::code::finding::Location;
use crate::code::text::Pattern;

/// The place that `output` most likely blames. It is `None` only for an empty change.
pub(super) fn cited_location(
    output: &str,
    change: &Change,
    head: &dyn Repository,
) -> Option<Location> {
    let index = head.index().ok();
    let exists = |path: &str| index.is_some_and(|index| index.mode(path).is_some());
    named_line(output, change, exists).or_else(|| likeliest_file(output, change))
}

/// The first edited line that is named, or else the first named line of a changed file. `exists` says
/// whether the head has a path.
fn named_line(output: &str, change: &Change, exists: impl Fn(&str) -> bool) -> Option<Location> {
    let mut first_unedited = None;
    for (path, line) in named_places(output) {
        // Some tools leave out the folders, but an unchanged file may have just that path.
        let file = if exists(path) {
            change.file(path)
        } else {
            change.file_as_cited(path)
        };
        let Some(file) = file else { continue };
        let line_count = file.text(Side::Head).map_or(0, |text| text.line_count());
        if !(1..=line_count).contains(&line) {
            continue;
        }
        let lines = Lines::one(line);
        if file.changes(Side::Head, lines) {
            return Some(Location::at(&file.path, lines));
        }
        if first_unedited.is_none() {
            first_unedited = Some(Location::at(&file.path, lines));
        }
    }
    first_unedited
}

/// Each path in the output that has a line number after it, with that number.
fn named_places(output: &str) -> impl Iterator<Item = (&str, u32)> {
    // It captures a quoted path or a bare one, and then the line.
    static PLACE: Pattern = Pattern::new(
        r#"(?:"([^"\n]+)", line |([^\s:"'`()\[\]<>,]+)(?::line |: line |:|\(| on line | line ))([0-9]+)"#,
    );
    PLACE.captures_iter(output).filter_map(|place| {
        let path = place.get(1).or(place.get(2))?.as_str();
        Some((path.trim_start_matches("./"), place[3].parse().ok()?))
    })
}

/// The whole of the changed file that is most likely at fault.
fn likeliest_file(output: &str, change: &Change) -> Option<Location> {
    let files = change.files.iter();
    // Of equals, `min_by_key` gives the first.
    let file = files.min_by_key(|file| Reverse(signs_of_fault(file, output)))?;
    let side = if file.version(Side::Head).is_some() {
        Side::Head
    } else {
        Side::Base
    };
    Some(Location::new(&file.path, side, None))
}

/// What speaks for a file as the cause of a failure, the weightiest first.
fn signs_of_fault(file: &FileChange, output: &str) -> [bool; 3] {
    [
        output.contains(&file.path),
        file.class == FileClass::Authored,
        is_source_path(&file.path),
    ]
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn reads_the_places_that_tools_print() {
        let change = Change {
            files: vec![FileChange::for_test("src/a.x", "a\nb\n", "a\nB\n")],
        };
        let cases = [
            (" --> src/a.x:2:5", Some(2)),
            ("  File \"./src/a.x\", line 1, in f", Some(1)),
            ("src/a.x(2,7): error", Some(2)),
            ("at f (src/a.x:1:1)\nat p.A.g(a.x:2)", Some(2)),
            ("error in src/a.x on line 2", Some(2)),
            ("src/a.x:3 src/a.x:0 src/a.x:99999999999 src/b.x:1", None),
        ];
        for (output, line) in cases {
            let found = named_line(output, &change, |_| false);
            assert_eq!(
                found,
                line.map(|line| Location::at("src/a.x", Lines::one(line))),
                "{output}"
            );
        }
        assert_eq!(named_line("a.x:2", &change, |path| path == "a.x"), None);
    }
}
