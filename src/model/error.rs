//! Why a model gave no answer.

/// Why there is no answer. Each message gives the cause and the next step.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ModelError {
    /// There is no key or login, or it was refused.
    #[error("{0}")]
    Key(String),
    /// The back end is missing, or cannot be confined or pointed at the user's server.
    #[error("{0}")]
    Setup(String),
    /// The account has no money left. The text is the server's own.
    #[error("the account's quota or credit is used up ({0}); top it up, or name another model")]
    Credit(String),
    #[error(
        "the prompt is too long for the model ({0}); review fewer paths, or use a larger model"
    )]
    /// The prompt does not fit in the model's window.
    Overflow(String),
    #[error("the reply was cut off at the model's output limit; review fewer paths")]
    CutOff,
    #[error("the model refused to answer ({0}); try another model")]
    Refused(String),
    #[error("no reply came in time; raise `--seat-timeout`")]
    TimedOut,
    /// The reply passed the size limit, which is given in words.
    #[error("the reply is over {0}; check the model, or raise `limits.reply_bytes`")]
    TooLong(String),
    #[error("the agent's usage limit is reached ({0}); wait until it resets")]
    UsageLimit(String),
    /// The review reached one of its own caps: the cap in words, and the flag that raises it.
    #[error("the review reached its cap of {0}; raise `{1}`")]
    Capped(String, &'static str),
    #[error("{0}")]
    Other(String),
}

impl ModelError {
    /// Whether every other seat of this model would fail in the same way.
    pub fn stops_the_model(&self) -> bool {
        matches!(
            self,
            Self::Key(_)
                | Self::Setup(_)
                | Self::Credit(_)
                | Self::UsageLimit(_)
                | Self::Capped(..)
        )
    }
}
