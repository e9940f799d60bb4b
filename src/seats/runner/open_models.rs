//! The models of one run, opened and ready to be asked.

use std::path::Path;
use std::sync::OnceLock;

use crate::code::mask::Masker;
use crate::config::Models;
use crate::forge;
use crate::model::{Model, ModelError, ModelSpec};
use crate::seats::role::SeatRole;

/// The models of a run, each opened once however many roles it serves.
pub struct OpenModels<'a> {
    roles: &'a Models,
    /// The reviewers' model, and then any other.
    opened: Vec<OpenModel<'a>>,
}

/// One model, which may serve several roles.
pub(super) struct OpenModel<'a> {
    pub spec: &'a ModelSpec,
    pub model: Box<dyn Model>,
    /// The failure after which it is not asked again.
    pub stopped: OnceLock<ModelError>,
}

impl<'a> OpenModels<'a> {
    /// Opens the model of each role. Seat commands will run in `folder`. The masker learns every key.
    pub fn open(roles: &'a Models, folder: &Path, masker: &mut Masker) -> Self {
        let mut opened: Vec<OpenModel> = Vec::new();
        for spec in [&roles.review, &roles.collect, &roles.refute] {
            if opened.iter().any(|open| open.spec == spec) {
                continue;
            }
            let model = spec.open(folder, forge::token_policy());
            for key in model.keys() {
                masker.learn(&key);
            }
            opened.push(OpenModel {
                spec,
                model,
                stopped: OnceLock::new(),
            });
        }
        Self { roles, opened }
    }

    /// The model that answers the seats of a role.
    pub(super) fn for_role(&self, role: SeatRole) -> &OpenModel<'a> {
        let spec = match role {
            SeatRole::Collect => &self.roles.collect,
            SeatRole::Refute { .. } => &self.roles.refute,
            SeatRole::Review
            | SeatRole::Skill
            | SeatRole::Prove
            | SeatRole::Explore
            | SeatRole::Bare
            | SeatRole::Label
            | SeatRole::Judge { .. } => &self.roles.review,
        };
        self.opened
            .iter()
            .find(|open| open.spec == spec)
            .unwrap_or(&self.opened[0])
    }

    /// Whether any model was stopped by its provider's usage limit, which will pass.
    pub(super) fn reached_a_usage_limit(&self) -> bool {
        let mut stops = self.opened.iter().filter_map(|open| open.stopped.get());
        stops.any(|failure| matches!(failure, ModelError::UsageLimit(_)))
    }
}
