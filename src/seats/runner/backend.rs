//! Who is to answer a run's seats.

use std::path::{Path, PathBuf};

use super::open_models::OpenModels;
use crate::code::mask::Masker;
use crate::config::Models;

/// Who the user wants to answer the seats.
#[derive(Debug, Clone, Default)]
pub enum SeatMode {
    /// The configured models, if there are any.
    #[default]
    Ask,
    /// Whoever writes replies into this folder.
    Exchange(PathBuf),
    /// Nobody: only the plan is wanted.
    DryRun,
    /// A test's script.
    #[cfg(test)]
    Scripted(std::sync::Arc<crate::testing::ScriptedReplies>),
}

/// A [`SeatMode`] that has someone to answer, with its models opened.
pub enum ReplyBackend<'a> {
    Models(OpenModels<'a>),
    Exchange(&'a Path),
    #[cfg(test)]
    Scripted(&'a crate::testing::ScriptedReplies),
}

impl SeatMode {
    /// What a record names as its model; `None` if nobody answers.
    pub fn model_name(&self, models: Option<&Models>) -> Option<String> {
        match self {
            Self::Ask | Self::DryRun => models.map(|models| models.review.to_string()),
            Self::Exchange(_) => Some("exchange".to_owned()),
            #[cfg(test)]
            Self::Scripted(_) => Some("script".to_owned()),
        }
    }

    /// Whether only the plan is wanted.
    pub fn is_dry_run(&self) -> bool {
        matches!(self, Self::DryRun)
    }
}

impl<'a> ReplyBackend<'a> {
    /// Opens whatever `mode` needs. `None` if nobody is to be asked. Seat commands run in `folder`,
    /// and the masker learns each API key.
    pub fn open(
        mode: &'a SeatMode,
        models: Option<&'a Models>,
        folder: &Path,
        masker: &mut Masker,
    ) -> Option<Self> {
        match mode {
            SeatMode::Ask => Some(Self::Models(OpenModels::open(models?, folder, masker))),
            SeatMode::Exchange(folder) => Some(Self::Exchange(folder)),
            SeatMode::DryRun => None,
            #[cfg(test)]
            SeatMode::Scripted(script) => Some(Self::Scripted(script)),
        }
    }
}
