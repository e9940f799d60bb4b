//! The latest review of each skill, on each branch.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::files::read_versioned;
use super::root::{Saving, Store};
use crate::code::error::Result;
use crate::record::SkillReview;

const FILE: &str = "skills.json";
const FORMAT: u32 = 1;

/// How the name of a detached `HEAD` begins. No branch's name has a space.
const DETACHED: &str = "HEAD at ";

/// What is checked out, which decides whose reviews of skills are read and written.
pub enum CurrentBranch {
    DefaultBranch(String),
    Branch(String),
    /// A detached `HEAD`, with its commit.
    Detached(String),
}

/// The content of the store's file of skill reviews.
#[derive(Default, Serialize, Deserialize)]
struct StoredSkillReviews {
    format: u32,
    /// The default branch's reviews, by kind and absolute folder.
    skills: BTreeMap<String, SkillReview>,
    /// All other reviews, by the same key and then by the name of the checkout.
    #[serde(default)]
    elsewhere: BTreeMap<String, BTreeMap<String, SkillReview>>,
}

impl CurrentBranch {
    /// The name under which its reviews are kept.
    fn name(&self) -> String {
        match self {
            Self::DefaultBranch(name) | Self::Branch(name) => name.clone(),
            Self::Detached(commit) => format!("{DETACHED}{commit}"),
        }
    }
}

impl StoredSkillReviews {
    fn insert(&mut self, checkout: &CurrentBranch, key: String, review: SkillReview) {
        if let CurrentBranch::DefaultBranch(name) = checkout {
            // A review from before the branch was the default would hide this one.
            if let Some(reviews) = self.elsewhere.get_mut(&key) {
                reviews.remove(name);
            }
            self.skills.insert(key, review);
            return;
        }
        let reviews = self.elsewhere.entry(key).or_default();
        if let CurrentBranch::Detached(_) = checkout {
            // Otherwise a CI runner would add a review with every commit.
            reviews.retain(|name, _| !name.starts_with(DETACHED));
        }
        reviews.insert(checkout.name(), review);
    }
}

impl Store {
    /// Each skill's latest review on this checkout or, failing that, on the default branch.
    pub fn skills(&self, checkout: &CurrentBranch) -> Result<BTreeMap<String, SkillReview>> {
        let stored: StoredSkillReviews =
            read_versioned(&self.folder.join(FILE), FORMAT)?.unwrap_or_default();
        let mut skills = stored.skills;
        let name = checkout.name();
        for (key, mut reviews) in stored.elsewhere {
            if let Some(review) = reviews.remove(&name) {
                skills.insert(key, review);
            }
        }
        Ok(skills)
    }

    /// Stores each review under its key as the latest on this checkout, unless saving is off.
    pub fn save_skills(
        &self,
        checkout: &CurrentBranch,
        reviews: impl Iterator<Item = (String, SkillReview)>,
    ) -> Result<()> {
        if self.saving == Saving::Off {
            return Ok(());
        }
        self.edit(FILE, FORMAT, |all: &mut StoredSkillReviews| {
            all.format = FORMAT;
            for (key, review) in reviews {
                all.insert(checkout, key, review);
            }
            Ok(())
        })
    }
}
