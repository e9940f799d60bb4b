//! The one error type: what went wrong, whose doing it is, and what to do next.

use std::fmt;

/// A result whose error is [`Error`].
pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a review could not start or finish.
///
/// A model that fails is not an error: the review is returned, and its status is incomplete.
#[derive(Debug)]
pub struct Error(Box<ErrorParts>);

#[derive(Debug)]
struct ErrorParts {
    kind: ErrorKind,
    cause: String,
    help: Option<String>,
    /// The same two for the caller of an MCP tool, where they name a flag that it knows as an argument.
    tool_cause: Option<String>,
    tool_help: Option<String>,
    source: Option<Box<dyn std::error::Error + Send + Sync>>,
}

/// Where an [`Error`] comes from, and so who can put it right.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The arguments, the configuration or a file that they name is wrong.
    Usage,
    /// Git, the disk or another program on this machine failed.
    System,
    /// A server could not be reached, or refused a request.
    Network,
    /// Proofmark itself is at fault.
    Bug,
    /// The run was cancelled.
    Interrupted,
}

impl Error {
    /// Where the error comes from.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The next step for the user, where there is one.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// An error in what the user asked for or supplied.
    pub(crate) fn usage(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Usage, cause.into(), Some(help.into()))
    }

    /// A failure of git, the disk or another local program.
    pub(crate) fn system(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::System, cause.into(), Some(help.into()))
    }

    /// A failure to reach a server, or a server's refusal.
    pub(crate) fn network(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Network, cause.into(), Some(help.into()))
    }

    /// A state that Proofmark should never reach.
    pub(crate) fn bug(cause: impl Into<String>) -> Self {
        let help = "this is a bug in Proofmark; please report it";
        Self::of_kind(ErrorKind::Bug, cause.into(), Some(help.into()))
    }

    /// The error of a run that was cancelled.
    pub(crate) fn interrupted() -> Self {
        Self::of_kind(ErrorKind::Interrupted, "interrupted".into(), None)
    }

    fn of_kind(kind: ErrorKind, cause: String, help: Option<String>) -> Self {
        Self(Box::new(ErrorParts {
            kind,
            cause,
            help,
            tool_cause: None,
            tool_help: None,
            source: None,
        }))
    }

    /// Keeps the lower-level error, which a library caller reads with `source()`.
    pub(crate) fn with_source(
        mut self,
        source: impl std::error::Error + Send + Sync + 'static,
    ) -> Self {
        self.0.source = Some(Box::new(source));
        self
    }

    /// Words the cause for the caller of an MCP tool, who has arguments in place of flags.
    pub(crate) fn with_tool_cause(mut self, cause: impl Into<String>) -> Self {
        self.0.tool_cause = Some(cause.into());
        self
    }

    /// Words the next step for the caller of an MCP tool.
    pub(crate) fn with_tool_help(mut self, help: impl Into<String>) -> Self {
        self.0.tool_help = Some(help.into());
        self
    }

    /// The cause, as the caller of an MCP tool is told it.
    pub(crate) fn tool_cause(&self) -> &str {
        self.0.tool_cause.as_deref().unwrap_or(&self.0.cause)
    }

    /// The next step, as the caller of an MCP tool is told it.
    pub(crate) fn tool_help(&self) -> Option<&str> {
        self.0.tool_help.as_deref().or(self.help())
    }

    /// The cause and the next step as one sentence, for a report or a record.
    pub(crate) fn with_help(&self) -> String {
        match self.help() {
            Some(help) => format!("{self}; {help}"),
            None => self.to_string(),
        }
    }

    /// Whether the run was cancelled.
    pub(crate) fn is_interrupted(&self) -> bool {
        self.kind() == ErrorKind::Interrupted
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.cause)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        let source = self.0.source.as_deref()?;
        Some(source)
    }
}
