//! Skills that are installed together, and compete for a request or copy each other.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::code::text::{Text, is_listed, shortened};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::{Kind, Package, PackageFile, SKILL_FILE};

const FILLER: &str = "the and for use used when this that with from skill user users should asks ask \
                      want wants need needs any are into your you their such also not can";
/// Shorter texts are alike by chance.
const MIN_WORDS: usize = 3;
const MIN_LINES: usize = 12;

/// What is kept of a skill to compare it with others.
#[derive(Debug, Default)]
pub struct SkillProfile {
    pub name: String,
    pub description: String,
    path: String,
    line: Option<u32>,
    stems: BTreeSet<String>,
    /// The user's phrases that the description quotes.
    phrases: BTreeSet<String>,
    /// Of each Markdown file, the hashes of its lines, sorted.
    pages: BTreeMap<String, Vec<u64>>,
}

impl SkillProfile {
    pub fn of(package: &Package) -> Self {
        let file = package.skill_file();
        let data = file.and_then(|file| file.front_matter()?.data());
        let description = data.and_then(|data| data.get("description"));
        let text = description.and_then(|it| it.text()).unwrap_or_default();
        let lower = text.to_lowercase();
        let words = lower.split(|it: char| !it.is_alphanumeric());
        let words = words.filter(|word| word.len() > 2 && !is_listed(FILLER, word));
        let quoted = lower.split(['"', '“', '”']).skip(1).step_by(2);
        let quoted = quoted
            .map(|it| it.trim_matches([' ', ',', '.']))
            .filter(|it| it.contains(' '));
        let is_page = |file: &&PackageFile| package.kind == Kind::Skill && file.has_extension("md");
        let pages = package.files().iter().filter(is_page);
        let name = data
            .and_then(|data| data.text_at("name"))
            .filter(|it| !it.trim().is_empty());
        Self {
            name: name.unwrap_or(&package.folder).to_owned(),
            description: text.to_owned(),
            path: file.map_or(SKILL_FILE, |file| &file.path).to_owned(),
            line: description.map(|it| it.line),
            stems: words
                .map(|word| word.trim_end_matches('s').chars().take(6).collect())
                .collect(),
            phrases: quoted.map(Into::into).collect(),
            pages: pages
                .filter_map(|it| Some((it.path.clone(), hashes(it.text()?))))
                .collect(),
        }
    }

    /// What is wrong with this skill, given the others beside it. Each rule names one at most.
    pub fn among(&self, siblings: &[&Self], is_in_plugin: bool) -> Vec<SkillFinding> {
        let first = |rule: fn(&Self, &Self) -> Option<SkillFinding>| {
            siblings
                .iter()
                .filter_map(|other| rule(self, other))
                .min_by_key(|it| std::cmp::Reverse(it.severity))
        };
        let drift = first(Self::drift).filter(|_| is_in_plugin);
        [
            first(Self::same_name),
            first(Self::overlap),
            first(Self::repeat),
            drift,
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn same_name(&self, other: &Self) -> Option<SkillFinding> {
        (self.name == other.name).then(|| {
            let issue = format!(
                "A sibling is also named `{}`, so a client loads only one",
                self.name
            );
            let place = (self.path.as_str(), None);
            SkillFinding::new(
                (3, "duplicate name"),
                Grade::Major,
                place,
                issue,
                "Give each its own name",
            )
        })
    }

    fn overlap(&self, other: &Self) -> Option<SkillFinding> {
        let shared = self.stems.intersection(&other.stems).count();
        let percent = shared * 100 / (self.stems.len() + other.stems.len() - shared).max(1);
        let (grade, what) = match self.phrases.intersection(&other.phrases).next() {
            _ if shared >= MIN_WORDS && percent >= 85 => {
                (Grade::Major, "nearly the same description".into())
            }
            Some(phrase) => (Grade::Minor, format!("the trigger \"{phrase}\" too")),
            None if shared >= MIN_WORDS && percent >= 55 => {
                (Grade::Minor, "most of the same trigger words".into())
            }
            None => return None,
        };
        let points_to = |one: &Self, other: &Self| {
            other.name.contains('-')
                && one.description.contains(&other.name)
                && !other.description.contains(&other.name)
        };
        (!points_to(self, other) && !points_to(other, self)).then(|| {
            let issue = format!(
                "The sibling `{}` has {what}, so an agent may pick either",
                other.name
            );
            let fix = format!(
                "Say in the description which requests are this skill's and which are for `{}`",
                other.name
            );
            SkillFinding::new(
                (3, "trigger overlap"),
                grade,
                (&self.path, self.line),
                issue,
                fix,
            )
            .quoting(shortened(&self.description, 200))
        })
    }

    fn repeat(&self, other: &Self) -> Option<SkillFinding> {
        are_alike(self.pages.get(&self.path)?, other.pages.get(&other.path)?).then(|| {
            let issue = format!("Nearly every line is also in the sibling `{}`", other.name);
            let fix = "Merge the two skills, or keep the shared text in one and point to it";
            SkillFinding::new(
                (3, "repeated skill"),
                Grade::Minor,
                (&self.path, None),
                issue,
                fix,
            )
        })
    }

    fn drift(&self, other: &Self) -> Option<SkillFinding> {
        let has_drifted = |&(path, own): &(&String, &Vec<u64>)| {
            *path != self.path
                && other
                    .pages
                    .get(path)
                    .is_some_and(|it| it != own && are_alike(own, it))
        };
        let (path, _) = self.pages.iter().find(has_drifted)?;
        let issue = format!(
            "The sibling `{}` has a copy of this file that differs a little",
            other.name
        );
        let fix = "Make the copies equal, or share one file";
        Some(SkillFinding::new(
            (10, "drifting copy"),
            Grade::Minor,
            (path, None),
            issue,
            fix,
        ))
    }
}

fn hashes(text: &Text) -> Vec<u64> {
    let hash = |line: &str| {
        let mut hasher = DefaultHasher::new();
        line.hash(&mut hasher);
        hasher.finish()
    };
    let lines = (1..=text.line_count())
        .map(|it| text.line(it).trim())
        .filter(|line| line.len() > 15);
    let mut hashes: Vec<u64> = lines.map(hash).collect();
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
    let mut lacking = long
        .iter()
        .filter(|hash| short.binary_search(hash).is_err());
    short.len() >= MIN_LINES && lacking.nth(long.len() / 5).is_none()
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::skills::package::Kind;

    fn profile(name: &str, description: &str, notes: &str) -> SkillProfile {
        let text = format!("---\nname: {name}\ndescription: {description}\n---\n");
        SkillProfile::of(&Package::for_test(
            Kind::Skill,
            &[(SKILL_FILE, &text), ("notes.md", notes)],
        ))
    }

    fn found(one: &SkillProfile, other: &SkillProfile) -> Vec<String> {
        let findings = one.among(&[other], true);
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
