//! Finds the acceptance criteria in the text of an issue or a spec.
//!
//! The criteria are the items under a title that says so. If there are none, they are the items of
//! any checklist. A title is a Markdown heading, or a label: a line that is all bold, or that ends in
//! a colon. An item is a list item, a table row, or a line such as `AC1: …`.
//!
//! Titles are known only by their English words, and criteria that are written as running prose are
//! not found.

use crate::code::markdown::{
    Fences, Fencing, HashHeading, ListItem, row_cells, underline_level, unescape_bars,
};
use crate::code::text::Pattern;

/// The level of a label, which is below that of every heading.
const LABEL_LEVEL: usize = 7;

/// The acceptance criteria that a text lists.
#[derive(Debug, Default, PartialEq)]
pub(super) struct ListedCriteria {
    pub criteria: Vec<String>,
    /// The line of the first list item in a code fence that is never closed. It may be a criterion.
    pub swallowed_line: Option<u32>,
}

/// Finds the acceptance criteria that a text lists.
pub(super) fn listed(text: &str) -> ListedCriteria {
    // Text that was saved from a terminal may have its colours.
    static COLOUR: Pattern = Pattern::new(r"\x1b\[[0-9;]*m");
    let text = COLOUR.replace_all(text, "");
    let fences = Fences::new(&text);
    let lines: Vec<&str> = text.lines().collect();

    let mut reader = CriteriaReader::default();
    let mut swallowed_line = None;
    let mut is_in_comment = false;
    for (number, &line) in (1..).zip(&lines) {
        let fencing = fences.at(number);
        if fencing == Fencing::Unclosed && ListItem::parse(line).is_some() {
            swallowed_line = swallowed_line.or(Some(number));
        }
        if fencing != Fencing::Outside {
            reader.is_item_open = false;
        } else if is_in_comment || line.trim_start().starts_with("<!--") {
            // An issue's template keeps its samples in comments.
            is_in_comment = !line.contains("-->");
        } else {
            let next_line = lines.get(number as usize).copied().unwrap_or_default();
            reader.read(line, next_line);
        }
    }
    ListedCriteria {
        criteria: reader.into_criteria(),
        swallowed_line,
    }
}

/// Collects the items of a text line by line, and knows which section each line is in.
#[derive(Default)]
struct CriteriaReader {
    items: Vec<PossibleCriterion>,
    /// Whether the next line may continue the last item.
    is_item_open: bool,
    section: Option<CriteriaSection>,
    /// Whether the line is in the body of a table.
    is_in_table: bool,
}

/// An item of the text, with the signs that it may be a criterion.
struct PossibleCriterion {
    text: String,
    /// Whether it stands under a title that announces criteria.
    is_titled: bool,
    has_checkbox: bool,
}

/// The part of the text under a title that announces criteria.
struct CriteriaSection {
    level: usize,
    /// Whether the headings within it only group its criteria. If not, any heading ends it.
    has_groups: bool,
    /// The level of a title within it, such as "Out of scope", that lists something else.
    other_list_level: Option<usize>,
    has_items: bool,
}

/// A heading or a label.
#[derive(Clone, Copy)]
struct ListTitle<'a> {
    level: usize,
    text: &'a str,
}

/// What a title says of the list below it.
#[derive(Clone, Copy, PartialEq)]
enum ListTopic {
    Criteria,
    /// The list holds something else, such as notes or what is out of scope.
    OtherList,
    /// The title is only a label such as "Note:", after which the list goes on.
    Remark,
    Unknown,
}

impl CriteriaReader {
    fn read(&mut self, line: &str, next_line: &str) {
        static NUMBERED: Pattern = Pattern::new(r"^[*_]*AC[- ]?[0-9]+[*_]*[:.)][*_]* +(\S.*)");
        let text = line.trim();
        let was_item_open = std::mem::take(&mut self.is_item_open);
        let has_bar = text.contains('|');
        if text.chars().all(|mark| "-*_=|: \t".contains(mark)) {
            // The line is blank, a horizontal rule, or the row that ends a table's header.
            self.is_in_table = has_bar;
            return;
        }
        self.is_in_table &= has_bar;

        if let Some(item) = ListItem::parse(line) {
            let after_box = after_checkbox(item.text);
            self.add(after_box.unwrap_or(item.text), after_box.is_some());
        } else if let Some(numbered) = NUMBERED.captures(text) {
            self.add(&numbered[1], false);
        } else if self.is_in_table {
            let mut cells = row_cells(text);
            cells.retain(|cell| !cell.is_empty());
            self.add(&unescape_bars(&cells.join(" | ")), false);
        } else if was_item_open && line.starts_with([' ', '\t']) {
            self.continue_item(text);
        } else if let Some(title) = ListTitle::parse(text, next_line) {
            self.enter(title);
        } else if was_item_open && text.starts_with(char::is_lowercase) {
            self.continue_item(text);
        }
    }

    fn add(&mut self, text: &str, has_checkbox: bool) {
        if !text.contains(char::is_alphanumeric) {
            return;
        }
        let mut is_titled = false;
        if let Some(section) = &mut self.section {
            section.has_items = true;
            is_titled = section.other_list_level.is_none();
        }
        self.items.push(PossibleCriterion {
            text: text.trim().to_owned(),
            is_titled,
            has_checkbox,
        });
        self.is_item_open = true;
    }

    fn continue_item(&mut self, text: &str) {
        if let Some(item) = self.items.last_mut() {
            item.text.push(' ');
            item.text.push_str(text);
            self.is_item_open = true;
        }
    }

    /// Moves below a title, which may start a section of criteria, divide one or end one.
    fn enter(&mut self, title: ListTitle) {
        static DOCUMENT_TITLE: Pattern = Pattern::new(r"(?i)\w\s+requirements|requirements\s+\w");
        let topic = title.topic();
        if topic == ListTopic::Remark {
            return;
        }
        if let Some(section) = &mut self.section
            && section.holds(title)
        {
            section.enter(title, topic);
            return;
        }
        self.section = None;
        if topic == ListTopic::Criteria {
            // "# Export requirements" heads a whole document, with its background and its plan.
            let heads_document = title.level == 1 && DOCUMENT_TITLE.is_match(title.text);
            self.section = Some(CriteriaSection {
                level: title.level,
                has_groups: !heads_document,
                other_list_level: None,
                has_items: false,
            });
        }
    }

    /// Returns the items under a title that announces criteria, or else those with a check box.
    fn into_criteria(mut self) -> Vec<String> {
        if self.items.iter().any(|item| item.is_titled) {
            self.items.retain(|item| item.is_titled);
        } else {
            self.items.retain(|item| item.has_checkbox);
        }
        self.items.into_iter().map(|item| item.text).collect()
    }
}

impl CriteriaSection {
    /// Whether a title lies within the section. One that does not ends it.
    fn holds(&self, title: ListTitle) -> bool {
        if title.level < LABEL_LEVEL {
            return title.level > self.level && self.has_groups;
        }
        // Under a label, a bold label after the first items starts the next section.
        !(self.level == LABEL_LEVEL && self.has_items && title.is_bold())
    }

    /// Moves below a title that lies within the section.
    fn enter(&mut self, title: ListTitle, topic: ListTopic) {
        let is_lead_in = title.level == LABEL_LEVEL && !title.is_bold();
        let continues_other_list = self
            .other_list_level
            .is_some_and(|level| level < title.level || is_lead_in);
        match topic {
            ListTopic::Criteria => self.other_list_level = None,
            _ if continues_other_list => {}
            ListTopic::OtherList => self.other_list_level = Some(title.level),
            ListTopic::Remark | ListTopic::Unknown => self.other_list_level = None,
        }
        if self.level == LABEL_LEVEL && title.is_bold() {
            // Bold labels group this label's items, so only a heading ends it.
            self.level = LABEL_LEVEL - 1;
        }
    }
}

impl<'a> ListTitle<'a> {
    /// Reads a trimmed line as a heading or a label. `next_line` may underline it.
    fn parse(text: &'a str, next_line: &str) -> Option<Self> {
        static ISSUE_NUMBER: Pattern = Pattern::new("^#[0-9]");
        static BOLD: Pattern = Pattern::new(r"^(?:\*{1,3}[^*]+\*{1,3}|__[^_]+__):?$");
        static BARE: Pattern = Pattern::new(
            r"(?i)^(?:\w+ )?(?:acceptance|criteria|requirements|done when|definition of done)(?: \w+)?$",
        );
        if let Some(heading) = HashHeading::parse_unspaced(text)
            && !ISSUE_NUMBER.is_match(text)
        {
            return Some(Self {
                level: heading.level,
                text: heading.title,
            });
        }
        if let Some(level) = underline_level(next_line) {
            return Some(Self { level, text });
        }
        if text.ends_with(':') || BOLD.is_match(text) || BARE.is_match(text) {
            return Some(Self {
                level: LABEL_LEVEL,
                text,
            });
        }
        None
    }

    fn is_bold(self) -> bool {
        self.text.starts_with(['*', '_'])
    }

    fn topic(self) -> ListTopic {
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

        if OTHER_LIST.is_match(self.text) {
            ListTopic::OtherList
        } else if self.level == LABEL_LEVEL && REMARK.is_match(self.text) {
            ListTopic::Remark
        } else if CRITERIA.is_match(self.text) {
            ListTopic::Criteria
        } else {
            ListTopic::Unknown
        }
    }
}

/// The rest of an item's text, if it opens with a check box.
fn after_checkbox(text: &str) -> Option<&str> {
    static CHECKBOX: Pattern = Pattern::new(r"^\[[ xX]\](?:\s+|$)");
    Some(&text[CHECKBOX.find(text)?.end()..])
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
        let expected = ListedCriteria {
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
