//! Why a forge did not do as it was asked.

use crate::code::error::Error;

/// The result of a request to a forge.
pub type ForgeResult<T> = Result<T, ForgeError>;

/// A request that a forge refused, or never answered.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{cause}; {help}")]
pub struct ForgeError {
    /// The HTTP status, or `None` if no usable answer came.
    pub status: Option<u16>,
    pub cause: String,
    /// The next step for the user.
    pub help: String,
}

impl ForgeError {
    /// An error that has, or stands for, an HTTP status.
    pub fn new(status: u16, cause: impl Into<String>, help: &str) -> Self {
        Self {
            status: Some(status),
            cause: cause.into(),
            help: help.into(),
        }
    }

    /// Whether a write may have gone through all the same.
    pub fn may_have_succeeded(&self) -> bool {
        self.status.is_none_or(|status| status >= 500)
    }

    /// The error for an account with a draft review, which a post would publish or be refused for.
    pub(super) fn pending_draft() -> Self {
        let help = "submit or discard it, then run `proofmark post`";
        Self::new(409, "this account has a pending review there", help)
    }
}

impl From<ForgeError> for Error {
    fn from(error: ForgeError) -> Self {
        Self::network(error.cause, error.help)
    }
}
