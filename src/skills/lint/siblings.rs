//! D3 and D10: skills that are installed together, and compete for a request or copy each other.
//!
//! Descriptions are compared by the stems of their words and by the phrases that they quote, and
//! pages by the hashes of their lines. So two skills that say the same in other words are not
//! found.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::code::data::Data;
use crate::code::text::{Text, WordList, shortened};
use crate::skills::dimension;
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::{Kind, Package, PackageFile, SKILL_FILE};

/// Words that most descriptions have.
const FILLER: WordList = WordList(
    "the and for use used when this that with from skill user users should asks ask want wants \
     need needs any are into your you their such also not can",
);
/// A stem is this many of a word's first letters.
const STEM_CHARS: usize = 6;
/// Descriptions that share fewer stems are alike by chance.
const MIN_SHARED_STEMS: usize = 3;
const NEARLY_SAME_PERCENT: usize = 85;
const MOSTLY_SAME_PERCENT: usize = 55;
/// Pages with fewer lines are alike by chance.
const MIN_LINES: usize = 12;
/// Shorter lines, such as headings and fences, are not compared.
const MIN_LINE_BYTES: usize = 16;
const MAX_QUOTED_CHARS: usize = 200;

/// What is kept of a skill to compare it with others.
#[derive(Debug, Default)]
pub struct SkillProfile {
    pub name: String,
    pub description: String,
    /// The path of its `SKILL.md`.
    path: String,
    /// The line of the description.
    line: Option<u32>,
    /// The stems of the description's words.
    stems: BTreeSet<String>,
    /// The user's phrases that the description quotes.
    phrases: BTreeSet<String>,
    /// For each Markdown file, the hashes of its lines, sorted.
    pages: BTreeMap<String, Vec<u64>>,
}

impl SkillProfile {
    /// Takes the profile of a package.
    pub fn new(package: &Package) -> Self {
        let file = package.skill_file();
        let data = file.and_then(PackageFile::front_matter_data);
        let name = data
            .and_then(|data| data.text_at("name"))
            .filter(|name| !name.trim().is_empty());
        let description_value = data.and_then(|data| data.get("description"));
        let description = description_value.and_then(Data::text).unwrap_or_default();
        let lowercase = description.to_lowercase();
        Self {
            name: name.unwrap_or(&package.folder).to_owned(),
            description: description.to_owned(),
            path: file.map_or(SKILL_FILE, |file| &file.path).to_owned(),
            line: description_value.map(|value| value.line),
            stems: stems(&lowercase),
            phrases: quoted_phrases(&lowercase),
            pages: page_hashes(package),
        }
    }

    /// What is wrong with this skill, given the others beside it. Each rule reports one sibling at
    /// most: the first of the worst.
    pub fn compare_with(&self, siblings: &[&Self], is_in_plugin: bool) -> Vec<SkillFinding> {
        let mut rules: Vec<fn(&Self, &Self) -> Option<SkillFinding>> = vec![
            Self::duplicate_name,
            Self::trigger_overlap,
            Self::repeated_skill,
        ];
        if is_in_plugin {
            rules.push(Self::drifting_copy);
        }
        let worst = rules.into_iter().filter_map(|rule| {
            let findings = siblings.iter().filter_map(|other| rule(self, other));
            findings.min_by_key(|finding| Reverse(finding.severity))
        });
        worst.collect()
    }

    fn duplicate_name(&self, other: &Self) -> Option<SkillFinding> {
        if self.name != other.name {
            return None;
        }
        let rule = (dimension::SCOPE, "duplicate name");
        let location = (self.path.as_str(), None);
        let issue = format!(
            "A sibling is also named `{}`, so a client loads only one",
            self.name
        );
        let fix = "Give each its own name";
        Some(SkillFinding::new(rule, Grade::Major, location, issue, fix))
    }

    fn trigger_overlap(&self, other: &Self) -> Option<SkillFinding> {
        let shared = self.stems.intersection(&other.stems).count();
        let all = self.stems.len() + other.stems.len() - shared;
        let percent = if shared >= MIN_SHARED_STEMS {
            shared * 100 / all
        } else {
            0
        };
        let (grade, what) = if percent >= NEARLY_SAME_PERCENT {
            (Grade::Major, "nearly the same description".to_owned())
        } else if let Some(phrase) = self.phrases.intersection(&other.phrases).next() {
            (Grade::Minor, format!("the trigger \"{phrase}\" too"))
        } else if percent >= MOSTLY_SAME_PERCENT {
            (Grade::Minor, "most of the same trigger words".to_owned())
        } else {
            return None;
        };
        if self.points_to(other) || other.points_to(self) {
            return None;
        }
        let name = &other.name;
        let rule = (dimension::SCOPE, "trigger overlap");
        let issue = format!("The sibling `{name}` has {what}, so an agent may pick either");
        let fix = format!(
            "Say in the description which requests are this skill's and which are for `{name}`"
        );
        let finding = SkillFinding::new(rule, grade, (&self.path, self.line), issue, fix);
        Some(finding.quoting(shortened(&self.description, MAX_QUOTED_CHARS)))
    }

    /// Whether this description names the other skill. A name that could be an ordinary word does
    /// not count.
    fn points_to(&self, other: &Self) -> bool {
        other.name.contains('-')
            && self.description.contains(&other.name)
            && !other.description.contains(&other.name)
    }

    fn repeated_skill(&self, other: &Self) -> Option<SkillFinding> {
        if !are_alike(self.pages.get(&self.path)?, other.pages.get(&other.path)?) {
            return None;
        }
        let rule = (dimension::SCOPE, "repeated skill");
        let location = (self.path.as_str(), None);
        let issue = format!("Nearly every line is also in the sibling `{}`", other.name);
        let fix = "Merge the two skills, or keep the shared text in one and point to it";
        Some(SkillFinding::new(rule, Grade::Minor, location, issue, fix))
    }

    fn drifting_copy(&self, other: &Self) -> Option<SkillFinding> {
        let mut support_pages = self.pages.iter().filter(|(path, _)| **path != self.path);
        let (path, _) = support_pages.find(|&(path, own)| {
            other
                .pages
                .get(path)
                .is_some_and(|copy| copy != own && are_alike(own, copy))
        })?;
        let rule = (dimension::PLUGIN, "drifting copy");
        let location = (path.as_str(), None);
        let issue = format!(
            "The sibling `{}` has a copy of this file that differs a little",
            other.name
        );
        let fix = "Make the copies equal, or share one file";
        Some(SkillFinding::new(rule, Grade::Minor, location, issue, fix))
    }
}

fn stems(description: &str) -> BTreeSet<String> {
    description
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| word.len() > 2 && !FILLER.has_any_case(word))
        .map(|word| {
            word.trim_end_matches('s')
                .chars()
                .take(STEM_CHARS)
                .collect()
        })
        .collect()
}

/// The quotations of more than one word.
fn quoted_phrases(description: &str) -> BTreeSet<String> {
    let quotations = description.split(['"', '“', '”']).skip(1).step_by(2);
    quotations
        .map(|phrase| phrase.trim_matches([' ', ',', '.']))
        .filter(|phrase| phrase.contains(' '))
        .map(str::to_owned)
        .collect()
}

fn page_hashes(package: &Package) -> BTreeMap<String, Vec<u64>> {
    if package.kind != Kind::Skill {
        return BTreeMap::new();
    }
    let pages = package
        .files()
        .iter()
        .filter(|file| file.has_extension("md"));
    pages
        .filter_map(|file| Some((file.path.clone(), line_hashes(file.text()?))))
        .collect()
}

fn line_hashes(text: &Text) -> Vec<u64> {
    let mut hashes = Vec::new();
    for number in 1..=text.line_count() {
        let line = text.line(number).trim();
        if line.len() >= MIN_LINE_BYTES {
            let mut hasher = DefaultHasher::new();
            line.hash(&mut hasher);
            hashes.push(hasher.finish());
        }
    }
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

/// Whether four in five lines are shared. It stops early, as most pairs share none.
fn are_alike(one: &[u64], other: &[u64]) -> bool {
    let (short, long) = if one.len() < other.len() {
        (one, other)
    } else {
        (other, one)
    };
    let mut unshared = long
        .iter()
        .filter(|hash| short.binary_search(hash).is_err());
    short.len() >= MIN_LINES && unshared.nth(long.len() / 5).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(name: &str, description: &str, notes: &str) -> SkillProfile {
        let text = format!("---\nname: {name}\ndescription: {description}\n---\n");
        SkillProfile::new(&Package::for_test(
            Kind::Skill,
            &[(SKILL_FILE, &text), ("notes.md", notes)],
        ))
    }

    fn found(one: &SkillProfile, other: &SkillProfile) -> Vec<String> {
        let findings = one.compare_with(&[other], true);
        findings
            .iter()
            .map(|it| format!("{} {}", it.severity.name(), it.rule))
            .collect()
    }

    #[test]
    fn overlap_is_graded_and_a_pointer_settles_it() {
        let pdf = profile(
            "pdf-a",
            r#"Use when asked to "merge my files", or to split or rotate PDF pages."#,
            "",
        );
        for (description, expected) in [
            (
                "Use when the user wants to merge files, split or rotate a PDF page.",
                &["major trigger overlap"][..],
            ),
            (
                r#"Use for spreadsheets, when told "merge my files"."#,
                &["minor trigger overlap"],
            ),
            (
                r#"Use for spreadsheets, when told "merge my files"; else see pdf-a."#,
                &[],
            ),
            ("Use when a PDF form must be signed.", &[]),
        ] {
            assert_eq!(
                found(&pdf, &profile("other", description, "")),
                expected,
                "{description}"
            );
        }
        assert_eq!(
            found(&pdf, &profile("pdf-a", "Signs.", "")),
            ["major duplicate name"]
        );
    }

    #[test]
    fn only_a_copy_that_differs_has_drifted() {
        let notes: String = (0..20)
            .map(|step| format!("This is step number {step}.\n"))
            .collect();
        let own = profile("a", "One.", &notes);
        assert!(found(&own, &profile("b", "Two.", &notes)).is_empty());
        assert_eq!(
            found(&own, &profile("b", "Two.", &notes.replace("19", "x"))),
            ["minor drifting copy"]
        );
    }
}
