//! What a review spent on models.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What the review spent on models.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    pub requests: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The input tokens that a provider served from its cache.
    pub cached_tokens: u64,
    /// The replies taken from the store, for which nothing was asked.
    pub stored_replies: u64,
}
