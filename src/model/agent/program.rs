//! An agent's program, and what its error messages mean.

use crate::model::error::ModelError;
use crate::model::error_patterns::{
    BAD_KEY, CREDIT, NO_LOGIN, OVERFLOW, USAGE_LIMIT, excerpt, mentions,
};

/// The commands by which a user knows an agent.
#[derive(Debug)]
pub(super) struct AgentProgram {
    /// The program's name on the PATH.
    pub name: &'static str,
    pub login_command: &'static str,
}

impl AgentProgram {
    /// The error that the agent's own `message` stands for. `what_happened` completes a sentence
    /// about the agent, and is used if the message is of no known kind.
    pub fn error(&self, what_happened: &str, message: &str) -> ModelError {
        let name = self.name;
        let shown = excerpt(message);
        if mentions(message, CREDIT) {
            ModelError::Credit(shown)
        } else if mentions(message, OVERFLOW) {
            ModelError::Overflow(shown)
        } else if mentions(message, USAGE_LIMIT) {
            ModelError::UsageLimit(shown)
        } else if mentions(message, NO_LOGIN) || mentions(message, BAD_KEY) {
            let login = self.login_command;
            ModelError::Key(format!(
                "`{name}` is not logged in ({shown}); run `{login}`"
            ))
        } else {
            ModelError::Other(format!(
                "`{name}` {what_happened} ({shown}); update it, or run it by hand"
            ))
        }
    }
}
