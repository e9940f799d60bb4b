//! The rows and cells of a table, as they were typed.

/// Splits a text at each `|` that follows no backslash. As on GitHub, a bar in a code span splits
/// too. The pieces keep their spaces and their escapes.
pub fn split_at_bars(text: &str) -> impl Iterator<Item = &str> {
    let bars = text
        .match_indices('|')
        .map(|(offset, _)| offset)
        .filter(|&offset| !text[..offset].ends_with('\\'));
    let mut start = 0;
    bars.chain([text.len()]).map(move |end| {
        let piece = &text[start..end];
        start = end + 1;
        piece
    })
}

/// Splits a row into its trimmed cells. The bar at either end of the row is optional.
pub fn row_cells(row: &str) -> Vec<&str> {
    let row = row.trim();
    let row = row.strip_prefix('|').unwrap_or(row);
    let mut cells: Vec<&str> = split_at_bars(row).map(str::trim).collect();
    cells.pop_if(|last| last.is_empty());
    cells
}

/// Turns each `\|` of a cell into the bar that it stands for.
pub fn unescape_bars(cell: &str) -> String {
    cell.replace("\\|", "|")
}

/// Whether a line has only the characters of the row under a table's header, such as `|---|:-:|`.
pub fn is_delimiter_row(line: &str) -> bool {
    line.chars().all(|character| "|-: ".contains(character))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_splits_at_each_bar_that_is_not_escaped() {
        assert_eq!(row_cells(r" | a | `b\|c` | | "), ["a", r"`b\|c`", ""]);
        assert_eq!(row_cells(r"a | `b|c` \|"), ["a", "`b", r"c` \|"]);
        assert!(row_cells("|").is_empty());
    }
}
