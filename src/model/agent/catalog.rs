//! The table of coding agents.

use super::claude::Claude;
use super::cli::AgentCli;
use super::codex::Codex;
use super::gemini::Gemini;
use super::opencode::Opencode;
use super::program::AgentProgram;

/// A coding agent that can answer seats.
#[derive(Debug)]
pub struct Agent {
    /// What `--model` takes, with placeholders for what the user must add.
    pub example: &'static str,
    pub(super) program: AgentProgram,
    pub(super) cli: &'static dyn AgentCli,
}

/// Every agent that `--model agent/NAME` can name.
pub static AGENTS: [Agent; 4] = [
    Agent {
        example: "agent/claude",
        program: AgentProgram {
            name: "claude",
            login_command: "claude auth login",
        },
        cli: &Claude,
    },
    Agent {
        example: "agent/codex",
        program: AgentProgram {
            name: "codex",
            login_command: "codex login",
        },
        cli: &Codex,
    },
    Agent {
        example: "agent/gemini",
        program: AgentProgram {
            name: "gemini",
            login_command: "gemini",
        },
        cli: &Gemini,
    },
    Agent {
        example: "agent/opencode/PROVIDER/MODEL",
        program: AgentProgram {
            name: "opencode",
            login_command: "opencode auth login",
        },
        cli: &Opencode,
    },
];

impl Agent {
    /// The agent's name, which is also its program's.
    pub fn name(&self) -> &'static str {
        self.program.name
    }

    /// A text that changes when the user's choice of model or server for this agent does.
    pub fn settings_fingerprint(&self) -> String {
        self.cli.settings_fingerprint()
    }
}

impl PartialEq for Agent {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}
