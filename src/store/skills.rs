//! The latest review of each skill.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::files::read_versioned;
use super::{Saving, Store};
use crate::error::Result;
use crate::report::skill::SkillReview;

const FILE: &str = "skills.json";
const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Skills {
    format: u32,
    /// By kind and absolute folder.
    skills: BTreeMap<String, SkillReview>,
}

impl Store {
    pub fn skills(&self) -> Result<BTreeMap<String, SkillReview>> {
        let stored: Option<Skills> = read_versioned(&self.folder.join(FILE), FORMAT)?;
        Ok(stored.unwrap_or_default().skills)
    }

    pub fn save_skills(&self, reviews: impl Iterator<Item = (String, SkillReview)>) -> Result<()> {
        if self.saving == Saving::Off {
            return Ok(());
        }
        self.edit(FILE, FORMAT, |all: &mut Skills| {
            all.format = FORMAT;
            all.skills.extend(reviews);
            Ok(())
        })
    }
}
