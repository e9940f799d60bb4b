//! A whole file with the change marked in its margin.

use std::ops::Range;

use super::fenced;
use crate::change::{FileChange, Lines, Mode, Side, Text};

/// Lists an already masked file: `12 + added`, `13   kept` and `   - removed`.
pub fn listing(file: &FileChange) -> String {
    let (old, new) = (file.text(Side::Base), file.text(Side::Head));
    let mut body = String::new();
    let mut next = 1;
    for edit in file.edits() {
        push_lines(&mut body, new, next..edit.added.start, ' ');
        push_lines(&mut body, old, edit.removed.clone(), '-');
        push_lines(&mut body, new, edit.added.clone(), '+');
        next = edit.added.end;
    }
    push_lines(&mut body, new, next..new.map_or(0, Text::line_count) + 1, ' ');
    fenced(&heading(file), &body)
}

fn heading(file: &FileChange) -> String {
    let quoted = |path: &str| serde_json::Value::from(path).to_string();
    let mut heading = format!("file={} {}", quoted(&file.path), file.kind().name());
    if let Some(old_path) = file.old_path() {
        heading += &format!(" from={}", quoted(old_path));
    }
    let [old_mode, new_mode] =
        [Side::Base, Side::Head].map(|side| file.version(side).map(|it| it.mode));
    heading += match (old_mode, new_mode) {
        (_, Some(Mode::Symlink)) | (Some(Mode::Symlink), None) => {
            " (a symlink; its target is shown)"
        }
        (Some(Mode::File), Some(Mode::Executable)) => " (now executable)",
        (Some(Mode::Executable), Some(Mode::File)) => " (no longer executable)",
        _ => "",
    };
    if !file.is_whole() {
        heading += " (only the patch's hunks are known)";
    }
    heading
}

fn push_lines(body: &mut String, text: Option<&Text>, numbers: Range<u32>, mark: char) {
    let Some(text) = text else { return };
    for number in numbers {
        if !text.knows(Lines::one(number)) {
            if !body.ends_with("⋮\n") {
                body.push_str("⋮\n");
            }
            continue;
        }
        let digits = number.to_string();
        let margin = if mark == '-' { " ".repeat(digits.len()) } else { digits };
        let line = format!("{margin} {mark} {}", text.line(number));
        body.push_str(if text.line(number).is_empty() { line.trim_end() } else { &line });
        body.push('\n');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_the_whole_file_with_both_sides_of_each_edit() {
        let listing = listing(&FileChange::for_test("a.py", "a\nb\nc\n", "a\nB\nc\n\n"));
        let lines: Vec<&str> = listing.lines().collect();
        assert!(lines[0].ends_with(r#" file="a.py" modified>"#));
        assert_eq!(lines[1..6], ["1   a", "  - b", "2 + B", "3   c", "4 +"]);
    }
}
