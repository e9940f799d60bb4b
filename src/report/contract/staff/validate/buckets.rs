//! The buckets of the Findings section, such as `**Blockers** (2):` with its items.

use super::items::{ItemSite, count_fields, is_none, items};
use crate::code::finding::Severity;
use crate::record::Playbook;
use crate::report::contract::staff::template::{PRAISE, PlaybookTemplate};
use crate::report::validate::{
    ContractRule, ReportLine, ReportOutline, ReportPassage, Violations, list_item,
};

/// A longer text that opens with "None" may be a finding, such as "None is returned on failure".
const MAX_BARE_NONE_BYTES: usize = 8;

/// The findings of one severity, or the notes of one kind.
pub(super) struct FindingBucket<'a> {
    pub line: u32,
    pub name: &'a str,
    /// The items, without the `None` of an empty bucket.
    pub items: Vec<ReportPassage<'a>>,
    /// The count in brackets, as it was written.
    count: Option<&'a str>,
    says_none: bool,
}

/// The line that opens a bucket.
struct BucketHead<'a> {
    name: &'a str,
    count: Option<&'a str>,
    after_colon: &'a str,
}

/// Reads the buckets of both contracts from the lines of a Findings section.
pub(super) fn buckets<'a>(lines: &'a [ReportLine<'a>]) -> Vec<FindingBucket<'a>> {
    let outline = ReportOutline::new(lines, BucketHead::parse);
    outline.passages.iter().map(FindingBucket::new).collect()
}

/// The items of every bucket with this name.
pub(super) fn items_under<'b, 'a>(
    buckets: &'b [FindingBucket<'a>],
    name: &'b str,
) -> impl Iterator<Item = &'b ReportPassage<'a>> {
    let named = buckets.iter().filter(move |bucket| bucket.name == name);
    named.flat_map(|bucket| &bucket.items)
}

/// Whether a word names a bucket of either contract, in the plural or the singular.
pub(super) fn names_bucket(word: &str) -> bool {
    [Playbook::Staff, Playbook::Security]
        .into_iter()
        .flat_map(|playbook| PlaybookTemplate::of(playbook).buckets)
        .any(|name| *name == word || name.strip_suffix('s') == Some(word))
}

impl<'a> BucketHead<'a> {
    fn parse(line: ReportLine<'a>) -> Option<Self> {
        let (name, mut rest) = line.text.strip_prefix("**")?.split_once("**")?;
        if !names_bucket(name) {
            return None;
        }
        let mut count = None;
        if let Some(in_brackets) = rest.strip_prefix(" (")
            && let Some((inside, after)) = in_brackets.split_once(')')
        {
            count = Some(inside);
            rest = after;
        }
        Some(Self {
            name,
            count,
            after_colon: rest.strip_prefix(':')?.trim(),
        })
    }
}

impl<'a> FindingBucket<'a> {
    fn new(passage: &ReportPassage<'a, BucketHead<'a>>) -> Self {
        let head = &passage.head;
        let mut items = items(passage.body);

        // `None` stands after the colon, or else on the next line, where it may be an item.
        let next_line = passage.body.first().map_or("", |line| line.text);
        let opening = match head.after_colon {
            "" => list_item(next_line).map_or(next_line, |item| item.text),
            text => text,
        };
        let counts_some = head.count.is_some_and(|count| count != "0");
        let may_be_finding = counts_some && opening.len() > MAX_BARE_NONE_BYTES;
        let says_none = items.len() <= 1 && is_none(opening) && !may_be_finding;
        if says_none && head.after_colon.is_empty() {
            items.clear();
        }
        Self {
            line: passage.line,
            name: head.name,
            items,
            count: head.count,
            says_none,
        }
    }

    /// The severity of the bucket's findings. A bucket of notes has none.
    pub fn severity(&self) -> Option<Severity> {
        match self.name {
            "Blockers" => Some(Severity::High),
            "Concerns" => Some(Severity::Medium),
            "Suggestions" => Some(Severity::Low),
            name => Severity::parse(name),
        }
    }

    /// Whether the bucket holds findings, and not notes such as praise.
    pub fn holds_findings(&self) -> bool {
        self.severity().is_some()
    }

    /// Checks the bucket's count, and the form of its items.
    pub fn check(&self, violations: &mut Violations) {
        let name = self.name;
        if self.items.is_empty() && !self.says_none {
            let message = format!("`{name}` must list items or read None");
            violations.add(self.line, ContractRule::Missing, message);
        }
        self.check_count(violations);

        let (field_count, form) = match name {
            "Blockers" => (3, "file:line — finding — fix"),
            "Critical" => (4, "file:line — finding — threat — mitigation"),
            _ => return,
        };
        for item in &self.items {
            let site = ItemSite::parse(item.head_line());
            if site.places.is_empty() || count_fields(item) < field_count {
                let message = format!("an item under `{name}` reads {form}");
                violations.add(item.line, ContractRule::Structure, message);
            }
        }
    }

    fn check_count(&self, violations: &mut Violations) {
        let name = self.name;
        let listed = self.items.len();
        match self.count {
            None if name == PRAISE => {}
            None => {
                let message = format!("`{name}` lacks its count");
                violations.add(self.line, ContractRule::Literal, message);
            }
            // `{count}` is reported as a placeholder.
            Some(count) if count.parse() == Ok(listed) || count.starts_with('{') => {}
            Some(count) => {
                let message = format!("`{name}` counts {count}, but lists {listed}");
                violations.add(self.line, ContractRule::Arithmetic, message);
            }
        }
    }
}
