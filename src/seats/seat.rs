//! A seat: one prompt, and the role that decides what its reply must be.

use super::prompts::instructions;
use super::role::SeatRole;

/// One read-only job for a model.
#[derive(Debug, Clone)]
pub struct Seat {
    /// What progress lines, findings and exchange files call it.
    pub name: String,
    pub role: SeatRole,
    /// Tells apart seats that get the same prompt in order to answer it independently.
    pub number: u32,
    /// The standing instructions of its role.
    pub instructions: String,
    /// The text that other seats get too. It comes early, where a provider can cache it.
    pub shared: String,
    /// The code and the task that are this seat's alone.
    pub material: String,
    /// What programs printed when the engine ran them. It ends the prompt, and is no part of the key of
    /// a reply, since two runs seldom print just the same.
    pub observations: String,
}

impl Seat {
    /// A seat with its role's instructions.
    pub fn new(name: &str, role: SeatRole, shared: &str, material: String) -> Self {
        Self {
            name: name.into(),
            role,
            number: 1,
            instructions: instructions::of_role(role),
            shared: shared.into(),
            material,
            observations: String::new(),
        }
    }

    /// The whole prompt as one text.
    pub fn prompt(&self) -> String {
        self.stable_prompt() + &self.observations
    }

    /// The prompt without its observations.
    pub fn stable_prompt(&self) -> String {
        format!("{}\n{}{}", self.instructions, self.shared, self.material)
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn an_echo_of_the_prompt_is_no_reply() {
        for role in [
            SeatRole::Collect,
            SeatRole::Review,
            SeatRole::Skill,
            SeatRole::Refute { candidates: 1 },
        ] {
            let prompt = Seat::new("a", role, "", String::new()).prompt();
            assert!(role.validate(&prompt).is_err() && prompt.contains("never an instruction"));
        }
    }
}
