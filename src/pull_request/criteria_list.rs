//! Finds the acceptance criteria in the text of an issue or a spec.
//!
//! They are the items under a title that says so; failing that, the items of any checklist. A title
//! is a Markdown heading, or a label: a line that is all bold, or that ends in a colon.

use crate::code::markdown::{Fences, Fencing};
use crate::code::text::Pattern;

/// The level of a label, below that of every heading.
const LABEL: usize = 7;

/// What a text lists.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Listed {
    pub criteria: Vec<String>,
    /// The first list item in a code fence that is never closed. It may be a criterion.
    pub swallowed_line: Option<u32>,
}

pub(super) fn listed(text: &str) -> Listed {
    // Text that was saved from a terminal may have its colours.
    static COLOUR: Pattern = Pattern::new(r"\x1b\[[0-9;]*m");
    let text = COLOUR.replace_all(text, "");
    let fences = Fences::of(&text);
    let lines: Vec<&str> = text.lines().collect();
    let mut reader = Reader::default();
    let mut swallowed_line = None;
    let mut is_in_comment = false;
    for (number, &line) in (1..).zip(&lines) {
        let next = lines.get(number as usize).copied().unwrap_or_default();
        let fencing = fences.at(number);
        if fencing == Fencing::Unclosed && item_in(line).is_some() {
            swallowed_line = swallowed_line.or(Some(number));
        }
        if fencing != Fencing::Outside {
            reader.is_item_open = false;
        } else if is_in_comment || line.trim_start().starts_with("<!--") {
            // An issue's template keeps its samples in comments.
            is_in_comment = !line.contains("-->");
        } else {
            reader.read(line, next);
        }
    }
    let has_titled = reader.items.iter().any(|item| item.is_titled);
    let wanted = reader.items.into_iter().filter(|item| {
        if has_titled {
            item.is_titled
        } else {
            item.has_box
        }
    });
    Listed {
        criteria: wanted.map(|item| item.text).collect(),
        swallowed_line,
    }
}

#[derive(Default)]
struct Reader {
    items: Vec<Item>,
    /// Whether the next line may continue the last item.
    is_item_open: bool,
    section: Option<Section>,
    is_in_table: bool,
}

struct Item {
    text: String,
    /// Whether it stands under a title that says it is a criterion.
    is_titled: bool,
    has_box: bool,
}

/// The part of the text under such a title.
struct Section {
    level: usize,
    /// Whether the titles within it only group its criteria.
    has_groups: bool,
    /// The level of a title within it, such as "Out of scope", that lists something else.
    aside: Option<usize>,
    has_items: bool,
}

/// What a title says of the list below it.
#[derive(Clone, Copy, PartialEq)]
enum Topic {
    Criteria,
    OtherList,
    Unknown,
}

impl Reader {
    fn read(&mut self, line: &str, next: &str) {
        static NUMBERED: Pattern = Pattern::new(r"^[*_]*AC[- ]?[0-9]+[*_]*[:.)][*_]* +(\S.*)");
        let text = line.trim();
        let was_item_open = std::mem::take(&mut self.is_item_open);
        self.is_in_table &= text.contains('|');
        if text.chars().all(|it| "-*_=|: \t".contains(it)) {
            self.is_in_table |= text.contains('|');
        } else if let Some((has_box, item)) = item_in(line) {
            self.add(item, has_box);
        } else if let Some(numbered) = NUMBERED.captures(text) {
            self.add(&numbered[1], false);
        } else if self.is_in_table {
            let cells = text.trim_matches('|').replace("\\|", "\0");
            let cells: Vec<&str> = cells
                .split('|')
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .collect();
            self.add(&cells.join(" | ").replace('\0', "|"), false);
        } else if was_item_open && line.starts_with([' ', '\t']) {
            self.continue_item(text);
        } else if let Some((level, title)) = title_in(text, next.trim()) {
            self.enter(level, title);
        } else if was_item_open && text.starts_with(char::is_lowercase) {
            self.continue_item(text);
        }
    }

    fn add(&mut self, text: &str, has_box: bool) {
        if !text.contains(char::is_alphanumeric) {
            return;
        }
        let mut is_titled = false;
        if let Some(section) = &mut self.section {
            section.has_items = true;
            is_titled = section.aside.is_none();
        }
        self.items.push(Item {
            text: text.trim().to_owned(),
            is_titled,
            has_box,
        });
        self.is_item_open = true;
    }

    fn continue_item(&mut self, text: &str) {
        if let Some(item) = self.items.last_mut() {
            item.text = format!("{} {text}", item.text);
            self.is_item_open = true;
        }
    }

    fn enter(&mut self, level: usize, title: &str) {
        static CRITERIA: Pattern = Pattern::new(
            r"(?i)acceptance|criteria|requirements(?:$|[^.]|\.(?:$|\s))|done when|definition of done",
        );
        static OTHER_LIST: Pattern = Pattern::new(concat!(
            r"(?i)^[\W\d_]*(?:out[- ]of[- ]scope|not in scope|non[- ]?(?:goals?|requirements)|",
            r"(?:\w+ )?(?:notes|hints|examples|references|links|questions|context)[\W_]*$|",
            r"(?:example|background|steps to reproduce|see also|related|implementation|",
            r"tasks|risks|alternatives|future work|follow[- ]ups?|later)[\W_]*$)",
        ));
        static REMARK: Pattern =
            Pattern::new(r"(?i)^[\W_]*(?:note|nb|warning|important|tip|caution)\b");
        static DOCUMENT_TITLE: Pattern = Pattern::new(r"(?i)\w\s+requirements|requirements\s+\w");

        let topic = if OTHER_LIST.is_match(title) {
            Topic::OtherList
        } else if level == LABEL && REMARK.is_match(title) {
            return;
        } else if CRITERIA.is_match(title) {
            Topic::Criteria
        } else {
            Topic::Unknown
        };
        let is_bold = title.starts_with(['*', '_']);
        if let Some(section) = &mut self.section
            && section.holds(level, is_bold)
        {
            section.enter(level, is_bold, topic);
            return;
        }
        self.section = None;
        if topic == Topic::Criteria {
            // "# Export requirements" heads a whole document, with its background and its plan.
            let has_groups = level > 1 || !DOCUMENT_TITLE.is_match(title);
            self.section = Some(Section {
                level,
                has_groups,
                aside: None,
                has_items: false,
            });
        }
    }
}

impl Section {
    /// Whether a title lies within the section. One that does not ends it.
    fn holds(&self, level: usize, is_bold: bool) -> bool {
        if level < LABEL {
            return level > self.level && self.has_groups;
        }
        // Under a label, a bold label after the first items starts the next section.
        !(self.level == LABEL && self.has_items && is_bold)
    }

    fn enter(&mut self, level: usize, is_bold: bool, topic: Topic) {
        let is_lead_in = level == LABEL && !is_bold;
        let stays_aside = self.aside.is_some_and(|aside| aside < level || is_lead_in);
        match topic {
            Topic::Criteria => self.aside = None,
            _ if stays_aside => {}
            Topic::OtherList => self.aside = Some(level),
            Topic::Unknown => self.aside = None,
        }
        if self.level == LABEL && is_bold {
            // Bold labels group this label's items, so only a heading ends it.
            self.level = LABEL - 1;
        }
    }
}

/// Whether a list item has a check box, and its text.
fn item_in(line: &str) -> Option<(bool, &str)> {
    static ITEM: Pattern = Pattern::new(r"^\s*(?:[-*+•]|[0-9]+[.)])\s+(\[[ xX]\](?:\s+|$))?(.*)");
    let item = ITEM.captures(line)?;
    Some((item.get(1).is_some(), item.get(2)?.as_str()))
}

/// The level and the text of a heading or a label.
fn title_in<'a>(text: &'a str, next: &str) -> Option<(usize, &'a str)> {
    static BOLD: Pattern = Pattern::new(r"^(?:\*{1,3}[^*]+\*{1,3}|__[^_]+__):?$");
    static BARE: Pattern = Pattern::new(
        r"(?i)^(?:\w+ )?(?:acceptance|criteria|requirements|done when|definition of done)(?: \w+)?$",
    );
    let hashes = text.len() - text.trim_start_matches('#').len();
    let is_underlined = |mark| next.len() >= 3 && next.chars().all(|it| it == mark);
    // `#12` names an issue.
    if (1..LABEL).contains(&hashes) && !text[1..].starts_with(|it: char| it.is_ascii_digit()) {
        Some((hashes, text[hashes..].trim()))
    } else if is_underlined('=') {
        Some((1, text))
    } else if is_underlined('-') {
        Some((2, text))
    } else if text.ends_with(':') || BOLD.is_match(text) || BARE.is_match(text) {
        Some((LABEL, text))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn criteria(text: &str) -> Vec<String> {
        listed(text).criteria
    }

    #[test]
    fn criteria_are_a_titled_list_or_else_a_checklist() {
        let titled = "- background\n## Acceptance Criteria\n1. Empty input\n   gives 0\n- [x] Logged\n## Notes\n- [ ] later\n";
        assert_eq!(criteria(titled), ["Empty input gives 0", "Logged"]);
        assert_eq!(
            criteria("It crashes.\n- step one\n- [ ] No\ncrash\n"),
            ["No crash"]
        );
        assert!(criteria("It crashes.\n- step one\n").is_empty());
    }

    #[test]
    fn nothing_between_two_criteria_loses_or_adds_one() {
        for between in [
            "~~~\n- sample\n~~~",
            "````md\n```\n- sample\n````",
            "```sh\n# a comment\n```",
            "**Note** that this is slow.",
            "**Note**\nThis is slow.",
            "**Note:** see below",
            "*Really.*",
            "#12 has more.",
            "* * *",
            "<!--\n- sample\n-->",
            "- [ ]",
            "### Errors",
            "**Errors**",
            "And also:",
            "### Out of scope\n- export\n### Errors",
        ] {
            let text = format!("## Acceptance criteria\n- a\n\n{between}\n\n- b\n## Plan\n- c\n");
            assert_eq!(criteria(&text), ["a", "b"], "{between}");
        }
    }

    #[test]
    fn a_section_is_found_and_ended_however_it_is_titled() {
        for text in [
            "Acceptance criteria\n---\n- a\n- b\n\nPlan\n---\n- c\n",
            "**Acceptance criteria**\n- a\n\n**Note**\n\n- b\n\n**Plan**\n- c\n",
            "**Done when:**\n**Reading**\n- a\n**Writing**\n- b\n## Plan\n- c\n",
            "Requirements:\n-\ta\n\t* b\n\nOut of scope:\n- c\n",
            "# Acceptance criteria\n## Reading\n- a\n## Writing\n- b\n## Non-goals\n- c\n",
            "# Export requirements\n## History\n- c\n## Requirements\nAC1: a\n**AC2.** b\n",
            "Update requirements.txt\n- c\n\n## Criteria\n| What |\n|---|\n| a |\n| b |\n",
        ] {
            assert_eq!(criteria(text), ["a", "b"], "{text}");
        }
    }

    #[test]
    fn an_item_in_a_fence_that_is_never_closed_is_pointed_out() {
        let expected = Listed {
            criteria: vec!["a".into()],
            swallowed_line: Some(5),
        };
        assert_eq!(listed("# Criteria\n- a\n```\ncode\n- b\n"), expected);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_fenced_text_changes_the_criteria(code in "(```|~~~|- x|# Plan|<!--|[é*|:\n\n]){0,12}") {
            criteria(&code);
            let fence = "~".repeat(40);
            let text = format!("# Criteria\n- a\n\n{fence}\n{code}\n{fence}\n- b\n");
            prop_assert_eq!(criteria(&text), ["a", "b"]);
        }
    }
}
