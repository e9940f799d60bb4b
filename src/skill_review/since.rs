//! A review of an edited skill, held against the review of what was submitted.
//!
//! The submitted findings stay, so that an edit never raises the verdict. New ones join them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::record::conclude;
use crate::code::error::{Error, Result};
use crate::git::SizeLimits;
use crate::record::{
    Note, NumberedFinding, SKILLS_SCHEMA, Since, SkillConclusion, SkillReview, SkillsReview, Status,
};
use crate::skills::{Kind, SkillFinding, unmatched};
use crate::store::{self, CurrentBranch, Store, read_text};

/// The reviews that `--since` names.
pub(super) enum Earlier {
    File(Vec<SkillReview>),
    /// With the working folder, and each under its [`key`].
    Stored(PathBuf, BTreeMap<String, SkillReview>),
}

impl Earlier {
    pub fn read(
        since: &store::SinceOption,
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
            (None, Some((store, checkout))) => {
                Ok(Self::Stored(start.to_owned(), store.skills(checkout)?))
            }
            (None, None) => Err(Error::usage(
                "`--since last` needs a git repository to keep reviews in",
                "save a review with `--format json --output FILE`, and pass `--since FILE`",
            )),
        }
    }

    /// Gives a note for each skill that has no earlier review, or only an incomplete one.
    pub fn carry(&self, skills: &mut [SkillReview]) -> Vec<Note> {
        let mut notes = Vec::new();
        for review in skills {
            let found = match self {
                Self::File(all) => earlier_of(review, all),
                Self::Stored(start, all) => all.get(&key(start, review)),
            };
            if let Some(earlier) = found {
                carry(review, earlier);
            }
            let lack = match found {
                None => "no earlier review",
                Some(earlier) if earlier.status == Status::Incomplete => {
                    "only an incomplete earlier review"
                }
                Some(_) => continue,
            };
            let path = &review.path;
            notes.push(Note::new(format!(
                "{path} has {lack}, so all that it can do is new."
            )));
        }
        notes
    }
}

/// What a skill's review is stored under.
pub(super) fn key(start: &Path, review: &SkillReview) -> String {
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
    let review: SkillsReview = serde_json::from_str(text).map_err(|it| invalid(it.to_string()))?;
    if review.schema != SKILLS_SCHEMA {
        return Err(invalid(format!("its schema is `{}`", review.schema)));
    }
    Ok(review.skills)
}

/// The earlier review of the same folder or, if the skill has moved, the only one of its name.
fn earlier_of<'a>(review: &SkillReview, all: &'a [SkillReview]) -> Option<&'a SkillReview> {
    let same_kind = all.iter().filter(|it| it.kind == review.kind);
    let mut same_name = same_kind.clone().filter(|it| it.name == review.name);
    let by_name = || same_name.next().filter(|_| same_name.next().is_none());
    same_kind
        .clone()
        .find(|it| it.path == review.path)
        .or_else(by_name)
}

fn carry(review: &mut SkillReview, earlier: &SkillReview) {
    let prefix = |review: &SkillReview| {
        if review.path == "." {
            String::new()
        } else {
            format!("{}/", review.path)
        }
    };
    let (old, new) = (prefix(earlier), prefix(review));
    let moved = |it: &NumberedFinding| {
        let path = it
            .finding
            .path
            .strip_prefix(&old)
            .map_or(it.finding.path.clone(), |rest| format!("{new}{rest}"));
        SkillFinding {
            path,
            ..it.finding.clone()
        }
    };
    let mut current = review
        .findings
        .iter()
        .map(|it| it.finding.clone())
        .collect();
    let submitted = unmatched(earlier.findings.iter().map(moved).collect(), &mut current);

    let is_edited = review.digest != earlier.digest;
    let status = review.status;
    review.findings.extend(submitted.into_iter().map(|finding| {
        let was_looked_for =
            status == Status::Complete || status == Status::ChecksOnly && finding.seat.is_none();
        NumberedFinding {
            fixed: is_edited && was_looked_for,
            ..finding.into()
        }
    }));
    if let Some(version) = review
        .plugin_version
        .as_ref()
        .filter(|&it| is_edited && Some(it) == earlier.plugin_version.as_ref())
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
    let verdict = match status {
        Status::Incomplete => SkillConclusion::so_far(earlier.verdict).verdict(),
        _ => earlier.standing().verdict(),
    };
    review.since = Some(Since {
        digest: earlier.digest.clone(),
        verdict,
        score: verdict.and(earlier.score),
        edited: is_edited || earlier.since.as_ref().is_some_and(|it| it.edited),
        added,
    });
    conclude(review);
}
