//! Why a forge did not do as it was asked.

use crate::code::error::Error;

#[derive(Debug, Clone, thiserror::Error)]
#[error("{cause}; {help}")]
pub struct ForgeError {
    /// `None` if no answer came.
    pub status: Option<u16>,
    pub cause: String,
    /// The next step.
    pub help: String,
}

impl ForgeError {
    pub fn new(status: u16, cause: impl Into<String>, help: &str) -> Self {
        Self {
            status: Some(status),
            cause: cause.into(),
            help: help.into(),
        }
    }

    /// Whether a write may have gone through all the same.
    pub fn is_doubtful(&self) -> bool {
        self.status.is_none_or(|status| status >= 500)
    }

    /// The user's own draft review, which a post would publish or be refused for.
    pub(super) fn pending_draft() -> Self {
        let help = "submit or discard it, then run `proofmark post`";
        Self::new(409, "this account has a pending review there", help)
    }
}

impl From<ForgeError> for Error {
    fn from(refusal: ForgeError) -> Self {
        Self::network(refusal.cause, refusal.help)
    }
}
