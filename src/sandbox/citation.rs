//! Finds the place in a change that a command's output points at.

use std::cmp::Reverse;

use crate::code::change::{Change, FileChange, FileClass, Lines, Repository, Side, is_source_path};
use crate::code::finding::Location;
use crate::code::text::Pattern;

/// `None` only for an empty change.
pub(super) fn of(output: &str, change: &Change, head: &dyn Repository) -> Option<Location> {
    let listing = head.listing().ok();
    let exists = |path: &str| listing.is_some_and(|listing| listing.mode(path).is_some());
    named_line(output, change, exists).or_else(|| whole_path(output, change))
}

/// The first changed line that is named, or else the first line of a changed file.
fn named_line(output: &str, change: &Change, exists: impl Fn(&str) -> bool) -> Option<Location> {
    static PLACE: Pattern = Pattern::new(
        r#"(?:"([^"\n]+)", line |([^\s:"'`()\[\]<>,]+)(?::line |: line |:|\(| on line | line ))([0-9]+)"#,
    );
    let places = PLACE.captures_iter(output).filter_map(|found| {
        let path = found
            .get(1)
            .or(found.get(2))?
            .as_str()
            .trim_start_matches("./");
        // Some tools leave out the folders, but an unchanged file may have just that path.
        let file = if exists(path) {
            change.file(path)
        } else {
            change.file_as_cited(path)
        }?;
        let line: u32 = found[3].parse().ok()?;
        (1..=file.text(Side::Head)?.line_count())
            .contains(&line)
            .then(|| (file, Lines::one(line)))
    });
    let (file, lines) = places.min_by_key(|&(file, lines)| !file.changes(Side::Head, lines))?;
    Some(Location::at(&file.path, lines))
}

fn whole_path(output: &str, change: &Change) -> Option<Location> {
    let likelihood = |file: &&FileChange| {
        Reverse((
            output.contains(&file.path),
            file.class == FileClass::Authored,
            is_source_path(&file.path),
        ))
    };
    let file = change.files.iter().min_by_key(likelihood)?;
    let side = if file.version(Side::Head).is_some() {
        Side::Head
    } else {
        Side::Base
    };
    Some(Location::new(&file.path, side, None))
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
                line.map(|it| Location::at("src/a.x", Lines::one(it))),
                "{output}"
            );
        }
        assert_eq!(named_line("a.x:2", &change, |path| path == "a.x"), None);
    }
}
