//! Which model serves each role, and what a review may spend on them.

use std::time::Duration;

use super::layer::{ConfigLayer, first};
use crate::code::error::{Error, Result};
use crate::model::{Caps, ModelSpec};

/// Bytes of code in a token, on the cautious side.
const BYTES_PER_TOKEN: u64 = 3;
/// However large the window, a seat that is given more than this reads it less well.
const MAX_PROMPT_TOKENS: u64 = 50_000;

#[derive(Debug)]
pub struct Models {
    pub review: ModelSpec,
    pub collect: ModelSpec,
    pub refute: ModelSpec,
}

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub caps: Caps,
    /// For all seats together.
    pub time: Duration,
    pub seat_time: Duration,
    pub reply_bytes: u64,
    /// Seats under way at once.
    pub jobs: usize,
    /// In tokens.
    pub window: u64,
    pub use_cache: bool,
}

impl Models {
    pub(super) fn of(layers: &[&ConfigLayer]) -> Result<Option<Self>> {
        let [collect, refute] = [
            first(layers, |it| it.collect_model.clone()),
            first(layers, |it| it.refute_model.clone()),
        ];
        let Some(chosen) = layers.iter().copied().find(|layer| layer.names_a_model()) else {
            return match collect.or(refute) {
                Some(model) => Err(Error::usage(
                    format!("`{model}` is named for a role, but no model reviews"),
                    "add `--model`",
                )),
                None => Ok(None),
            };
        };
        // A URL that was given for one provider must not receive another's key.
        let url_for = |model: &str| {
            let fits = |layer: &ConfigLayer| {
                layer
                    .model
                    .as_deref()
                    .is_none_or(|other| provider(other) == provider(model))
            };
            let mut urls = layers.iter().filter(|layer| fits(chosen) && fits(layer));
            urls.find_map(|layer| layer.base_url.as_deref())
        };
        let parse = |model: &str| ModelSpec::parse(model, url_for(model));
        let review = match (&chosen.model, &chosen.seat_command) {
            (Some(model), None) => parse(model)?,
            (None, Some(command)) => ModelSpec::Command(command.clone()),
            _ => {
                return Err(Error::usage(
                    "both a model and a seat command are set",
                    "keep one of them",
                ));
            }
        };
        let or_reviewer =
            |model: Option<String>| model.map_or(Ok(review.clone()), |model| parse(&model));
        Ok(Some(Self {
            collect: or_reviewer(collect)?,
            refute: or_reviewer(refute)?,
            review,
        }))
    }
}

impl Budget {
    pub(super) fn of(layers: &[&ConfigLayer], models: Option<&Models>) -> Self {
        const WEEK: u64 = 7 * 24 * 3600;
        let number = |setting: fn(&ConfigLayer) -> Option<_>, default: u64| {
            first(layers, setting).map_or(default, std::num::NonZeroU64::get)
        };
        let windows = models
            .into_iter()
            .flat_map(|it| [&it.review, &it.collect, &it.refute])
            .map(ModelSpec::window);
        Self {
            caps: Caps {
                requests: number(|it| it.max_requests, 300),
                tokens: number(|it| it.max_tokens, 10_000_000),
            },
            time: Duration::from_secs(number(|it| it.max_time, 3600).min(WEEK)),
            seat_time: Duration::from_secs(number(|it| it.seat_timeout, 600).min(WEEK)),
            reply_bytes: first(layers, |it| it.limits.reply_bytes).unwrap_or(4 << 20),
            jobs: number(|it| it.jobs, 4).min(64) as usize,
            window: number(|it| it.context_window, windows.min().unwrap_or(128_000)).min(1 << 24),
            use_cache: !first(layers, |it| it.no_cache).unwrap_or(false),
        }
    }

    /// The room for files in a prompt that starts with `shared_bytes`. The rest of the window is
    /// for look-ups and the reply.
    pub fn material_bytes(&self, shared_bytes: usize) -> usize {
        const INSTRUCTIONS_AND_LISTS: usize = 4000;
        let prompt = (self.window * 3 / 5).min(MAX_PROMPT_TOKENS) * BYTES_PER_TOKEN;
        (prompt as usize)
            .saturating_sub(shared_bytes + INSTRUCTIONS_AND_LISTS)
            .max(2000)
    }

    pub fn lookup_bytes(&self) -> usize {
        ((self.window / 4).min(MAX_PROMPT_TOKENS) * BYTES_PER_TOKEN) as usize
    }
}

impl ConfigLayer {
    pub fn names_a_model(&self) -> bool {
        self.model.is_some() || self.seat_command.is_some()
    }
}

fn provider(model: &str) -> &str {
    model.split('/').next().unwrap_or(model)
}
