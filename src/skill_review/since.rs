//! A review of an edited skill, held against the review of what was submitted.
//!
//! The submitted findings stay, so that an edit never raises the verdict. New ones join them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::assemble::conclude;
use crate::code::error::{Error, Result};
use crate::git::SizeLimits;
use crate::record::{
    Note, NumberedFinding, SKILLS_SCHEMA, Since, SkillConclusion, SkillReview, SkillsReview, Status,
};
use crate::skills::{Kind, SkillFinding, unmatched};
use crate::store::{CurrentBranch, SinceOption, Store, read_text};

/// The reviews that `--since` names.
pub(super) enum Baseline {
    /// Those of one JSON record.
    File(Vec<SkillReview>),
    /// Those in the store, each under its [`store_key`] from the working folder `start`.
    Stored {
        start: PathBuf,
        reviews: BTreeMap<String, SkillReview>,
    },
}

impl Baseline {
    /// Reads the record that `since` names, or the stored reviews of the current branch.
    pub fn read(
        since: &SinceOption,
        start: &Path,
        limits: SizeLimits,
        store: Option<&(Store, CurrentBranch)>,
    ) -> Result<Self> {
        match (since.file(), store) {
            (Some(path), _) => {
                let text = read_text(
                    start,
                    path,
                    limits,
                    "give `--since` a JSON record, or `last`",
                )?;
                parse(text.as_str(), path).map(Self::File)
            }
            (None, Some((store, branch))) => Ok(Self::Stored {
                start: start.to_owned(),
                reviews: store.skills(branch)?,
            }),
            (None, None) => Err(Error::usage(
                "`--since last` needs a git repository to keep reviews in",
                "save a review with `--format json --output FILE`, and pass `--since FILE`",
            )),
        }
    }

    /// Adds each skill's earlier findings to its review. Gives a note for each skill that has no earlier
    /// review, or only an incomplete one.
    pub fn carry_into(&self, skills: &mut [SkillReview]) -> Vec<Note> {
        let mut notes = Vec::new();
        for review in skills {
            let lack = match self.earlier_review(review) {
                None => "no earlier review",
                Some(earlier) => {
                    carry(review, earlier);
                    if earlier.status != Status::Incomplete {
                        continue;
                    }
                    "only an incomplete earlier review"
                }
            };
            notes.push(Note::new(format!(
                "{} has {lack}, so all that it can do is new.",
                review.path
            )));
        }
        notes
    }

    /// The earlier review of the same folder. In a file, a skill that has moved is found by its name,
    /// if no other has that.
    fn earlier_review(&self, review: &SkillReview) -> Option<&SkillReview> {
        let all = match self {
            Self::Stored { start, reviews } => return reviews.get(&store_key(start, review)),
            Self::File(all) => all,
        };
        let same_kind = || all.iter().filter(|earlier| earlier.kind == review.kind);
        if let Some(earlier) = same_kind().find(|earlier| earlier.path == review.path) {
            return Some(earlier);
        }
        let same_name: Vec<_> = same_kind()
            .filter(|earlier| earlier.name == review.name)
            .collect();
        match same_name[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

/// What a skill's review is stored under.
pub(super) fn store_key(start: &Path, review: &SkillReview) -> String {
    let folder = start.join(&review.path);
    let kind = match review.kind {
        Kind::Skill => "Skill",
        Kind::Plugin => "Plugin",
        Kind::Marketplace => "Marketplace",
    };
    format!(
        "{kind} {}",
        folder.canonicalize().unwrap_or(folder).display()
    )
}

fn parse(text: &str, path: &Path) -> Result<Vec<SkillReview>> {
    let invalid = |cause: String| {
        let help = "give `--since` what `proofmark skill --format json` printed, or `last`";
        Error::usage(
            format!("{} is not a skill review: {cause}", path.display()),
            help,
        )
    };
    let review: SkillsReview =
        serde_json::from_str(text).map_err(|error| invalid(error.to_string()))?;
    if review.schema != SKILLS_SCHEMA {
        return Err(invalid(format!("its schema is `{}`", review.schema)));
    }
    Ok(review.skills)
}

fn carry(review: &mut SkillReview, earlier: &SkillReview) {
    let is_edited = review.digest != earlier.digest;

    // A submitted finding that is not found again is fixed, if the files changed and it was looked for.
    let mut current = review
        .findings
        .iter()
        .map(|numbered| numbered.finding.clone())
        .collect();
    for finding in unmatched(relocated_findings(earlier, review), &mut current) {
        let was_looked_for = match review.status {
            Status::Complete => true,
            Status::ChecksOnly => finding.seat.is_none(),
            _ => false,
        };
        review.findings.push(NumberedFinding {
            fixed: is_edited && was_looked_for,
            ..finding.into()
        });
    }

    if let Some(version) = &review.plugin_version
        && is_edited
        && review.plugin_version == earlier.plugin_version
    {
        review.enhancements.push(format!(
            "Bump the plugin's version: its files changed, but it is still {version}."
        ));
    }

    // Nobody could approve what an incomplete review listed, so it stays new.
    let added = match earlier.status {
        Status::Incomplete => review.capabilities.clone(),
        _ => review.capabilities.beyond(&earlier.capabilities),
    };
    let verdict = match review.status {
        Status::Incomplete => SkillConclusion::so_far(earlier.verdict).verdict(),
        _ => earlier.conclusion().verdict(),
    };
    review.since = Some(Since {
        digest: earlier.digest.clone(),
        verdict,
        score: verdict.and(earlier.score),
        edited: is_edited || earlier.since.as_ref().is_some_and(|since| since.edited),
        added,
    });
    conclude(review);
}

/// The earlier review's findings, with their paths under the folder where the skill is now.
fn relocated_findings(earlier: &SkillReview, now: &SkillReview) -> Vec<SkillFinding> {
    let old_prefix = path_prefix(earlier);
    let new_prefix = path_prefix(now);
    let mut findings = Vec::new();
    for numbered in &earlier.findings {
        let mut finding = numbered.finding.clone();
        if let Some(rest) = finding.path.strip_prefix(&old_prefix) {
            finding.path = format!("{new_prefix}{rest}");
        }
        findings.push(finding);
    }
    findings
}

fn path_prefix(review: &SkillReview) -> String {
    if review.path == "." {
        String::new()
    } else {
        format!("{}/", review.path)
    }
}
