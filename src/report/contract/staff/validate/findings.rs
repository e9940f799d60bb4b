//! Checks the Findings section, and holds the scope, the mitigations and the recommendation to it.

use std::collections::BTreeSet;

use super::buckets::{FindingBucket, buckets, items_under, names_bucket};
use super::gates::check_overrides;
use super::items::{ItemSite, check_sequence, is_none, items};
use crate::code::finding::Severity;
use crate::code::markdown::{code_spans, without_code_spans};
use crate::code::text::file_name;
use crate::record::{Playbook, RecommendationFacts, Verdict};
use crate::report::contract::staff::items::UNCHANGED;
use crate::report::contract::staff::template::PlaybookTemplate;
use crate::report::validate::{CitedPlace, ContractRule, ReportLine, ReportPassage, Violations};

/// The Findings section of a report.
pub(super) struct StaffFindings<'a> {
    playbook: Playbook,
    /// The buckets that belong to this contract.
    buckets: Vec<FindingBucket<'a>>,
}

impl<'a> StaffFindings<'a> {
    /// Reads the section, and makes the checks that need no other section.
    pub fn read(
        playbook: Playbook,
        section: &ReportPassage<'a>,
        violations: &mut Violations,
    ) -> Self {
        let names = PlaybookTemplate::of(playbook).buckets;
        let (buckets, foreign): (Vec<_>, Vec<_>) = buckets(section.body)
            .into_iter()
            .partition(|bucket| names.contains(&bucket.name));

        // A severity of the other contract may stand as a bucket, or as a tag on an item.
        let mut report_foreign = |line, word: &str| {
            let message = format!("`{word}` is not one of {}", names.join(", "));
            violations.add(line, ContractRule::Vocabulary, message);
        };
        for bucket in &foreign {
            report_foreign(bucket.line, bucket.name);
        }
        for item in buckets.iter().flat_map(|bucket| &bucket.items) {
            if let Some(tag) = severity_tag(item.head)
                && !names.iter().any(|name| name.starts_with(tag))
            {
                report_foreign(item.line, tag);
            }
        }

        let found: Vec<ReportLine> = buckets
            .iter()
            .map(|bucket| ReportLine::new(bucket.line, bucket.name))
            .collect();
        check_sequence(section.line, "bucket", names, &found, violations);
        for bucket in &buckets {
            bucket.check(violations);
        }
        check_overrides(&buckets, violations);
        Self { playbook, buckets }
    }

    /// The buckets, in the report's order.
    pub fn buckets(&self) -> &[FindingBucket<'a>] {
        &self.buckets
    }

    /// Checks that the Required Mitigations section lists one, if a finding calls for that.
    pub fn check_mitigations(&self, section: &ReportPassage, violations: &mut Violations) {
        let is_empty = items(section.body).iter().all(|step| is_none(step.head));
        if is_empty && self.worst() >= Some(Severity::High) {
            let message = "a Critical or High finding needs a mitigation here";
            violations.add(section.line, ContractRule::Missing, message);
        }
    }

    /// Checks that the findings could all be in changed files. The report shows its diff only in the
    /// value of `Files changed`: a count, and perhaps a list of that many files.
    pub fn check_cited_files(&self, files_changed: ReportLine, violations: &mut Violations) {
        let Some(count) = leading_number(files_changed.text) else {
            let message = "`Files changed` must open with a number";
            violations.add(files_changed.number, ContractRule::Literal, message);
            return;
        };
        let listed = file_names_in(files_changed.text);
        let mut cited = BTreeSet::new();
        for place in self.places_in_change() {
            let name = file_name(&place.path);
            let is_new_file = cited.insert(name.to_owned());
            let is_unlisted = listed.len() == count && !listed.contains(name);
            if is_new_file && (is_unlisted || cited.len() > count) {
                let message = format!("`{}` cannot be among the {count} changed", place.path);
                violations.add(place.line, ContractRule::Citation, message);
            }
        }
    }

    /// The first place of each finding that cites a line, unless it says that its file is unchanged.
    fn places_in_change(&self) -> impl Iterator<Item = CitedPlace> {
        self.buckets
            .iter()
            .filter(|bucket| bucket.holds_findings())
            .flat_map(|bucket| &bucket.items)
            .filter(|item| !item.head.contains(UNCHANGED))
            .filter_map(|item| ItemSite::parse(item.head_line()).places.into_iter().next())
            .filter(|place| place.lines.is_some())
    }

    /// Checks that the recommendation on `line` follows from the findings. `has_gaps` tells whether
    /// the report admits to leaving something undone.
    pub fn check_recommendation(
        &self,
        line: u32,
        stated: Verdict,
        has_gaps: bool,
        violations: &mut Violations,
    ) {
        let shown = RecommendationFacts {
            worst: self.worst(),
            has_questions: items_under(&self.buckets, "Questions").next().is_some(),
            has_gaps,
            needs_split: false,
        };
        // A report need not show why it must be split, or what its review left undone.
        let if_too_large = RecommendationFacts {
            needs_split: true,
            ..shown
        };
        let if_gaps = RecommendationFacts {
            has_gaps: true,
            ..shown
        };
        let possible = [shown, if_too_large, if_gaps].map(|facts| self.playbook.recommend(facts));
        if !possible.contains(&stated) {
            let expected = self.playbook.recommend(shown);
            let message =
                format!("`{stated}` does not follow from the report, which gives `{expected}`");
            violations.add(line, ContractRule::Arithmetic, message);
        }
    }

    fn worst(&self) -> Option<Severity> {
        self.buckets
            .iter()
            .filter(|bucket| !bucket.items.is_empty())
            .filter_map(FindingBucket::severity)
            .max()
    }
}

/// Reads a bucket's name that opens an item as a tag, such as `[High]` or `**Blocker:**`.
fn severity_tag(item: &str) -> Option<&str> {
    let after_marks = item.strip_prefix(['[', '*'])?.trim_start_matches('*');
    let tag = after_marks.split([']', '*', ':']).next();
    tag.filter(|tag| names_bucket(tag))
}

/// Reads the number that opens a text. It may have commas in it.
fn leading_number(text: &str) -> Option<usize> {
    let mut parts = text.split(|character: char| !character.is_ascii_digit() && character != ',');
    parts.next()?.replace(',', "").parse().ok()
}

/// The name, without its folders, of each file that a text lists in a code span or as a word.
fn file_names_in(text: &str) -> BTreeSet<String> {
    let spans = code_spans(text).into_iter().map(|(_, code)| code);
    let quoted = spans.filter(|code| code.contains('.') && !code.contains([' ', '*']));
    let prose = without_code_spans(text);
    let words = prose
        .split([' ', ',', '(', ')', ';'])
        .filter(|word| has_extension(word));
    quoted
        .chain(words)
        .map(|path| file_name(path).to_owned())
        .collect()
}

/// Whether a word ends as a file's name does. "e.g" and "i.e" are no such names.
fn has_extension(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(stem, extension)| {
        !matches!(stem, "" | "e" | "i") && extension.starts_with(char::is_alphabetic)
    })
}
