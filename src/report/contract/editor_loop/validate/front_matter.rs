//! Checks the front matter of a loop's report.

use jiff::civil::Date;

use super::cursor::LoopCursor;
use crate::report::contract::editor_loop::render::value_of;
use crate::report::validate::ContractRule;

/// Takes the front matter. Returns the number of review cycles, if it gives a valid one.
pub(super) fn read(cursor: &mut LoopCursor) -> Option<u32> {
    if cursor.take_if(|line| line.text == "---").is_none() {
        let message = "it must open with front matter between `---` lines";
        cursor.report(1, ContractRule::FrontMatter, message);
    }

    let mut keys = Vec::new();
    let mut review_cycles = None;
    while let Some(line) = cursor.take_if(|line| line.text != "---" && !line.text.starts_with("# "))
    {
        let (key, value) = match line.text.split_once(':') {
            Some((key, value)) => (key, value_of(value)),
            None => (line.text, ""),
        };
        if keys.contains(&key) || !is_valid(key, value) {
            let message = "give `created: YYYY-MM-DD`, an optional `task: slug` and \
                           `review_cycles: N`, once each";
            cursor.report(line.number, ContractRule::FrontMatter, message);
        } else if key == "review_cycles" {
            review_cycles = value.parse().ok();
        }
        keys.push(key);
    }
    for key in ["created", "review_cycles"] {
        if !keys.contains(&key) {
            cursor.report(1, ContractRule::FrontMatter, &format!("`{key}` is missing"));
        }
    }

    let what = "the `---` that closes the front matter";
    cursor.expect("---", ContractRule::FrontMatter, what);
    review_cycles
}

fn is_valid(key: &str, value: &str) -> bool {
    match key {
        "created" => value.len() == "YYYY-MM-DD".len() && value.parse::<Date>().is_ok(),
        "task" => !value.is_empty() && !value.contains([' ', '<']),
        "review_cycles" => value.parse::<u32>().is_ok(),
        _ => false,
    }
}
