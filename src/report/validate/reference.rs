//! Writes `docs/reference/validate.md` with the table of rules, and holds the committed page to it.

use strum::{EnumMessage, VariantArray};

use super::rule::ContractRule;

#[test]
fn the_committed_page_is_current() {
    let mut table = String::new();
    for rule in ContractRule::VARIANTS {
        let name: &str = rule.into();
        let meaning = rule.get_documentation().unwrap_or_default();
        assert_eq!(meaning.lines().count(), 1, "`{name}` needs one line");
        table += &format!("| `{name}` | {meaning} |\n");
    }
    let page = include_str!("reference.md").replace("{rules}\n", &table);
    crate::testing::assert_page_is_current("docs/reference/validate.md", &page);
}
