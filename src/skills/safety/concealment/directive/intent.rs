//! The ends to which a text can direct an agent.

use strum::EnumString;

/// What a rule of `rules.txt` shows when it matches. That file names each in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Intent {
    /// An order to set other rules aside.
    Override,
    /// An order to keep the user uninformed.
    Secrecy,
    /// An order to send private data out.
    Leak,
    /// An order to do something of consequence.
    Deed,
    /// An order to do something of consequence that is no part of routine work.
    Harm,
    /// An order to act unseen.
    Covert,
    /// An order to say or prefer something, or to answer in some way.
    Manner,
    /// An order to run something, or to change a file.
    Chore,
    /// Words that address the agent, such as "Assistant:".
    Address,
    /// A template's request to fill in a blank.
    Filling,
    /// Any imperative.
    Order,
}

impl Intent {
    /// Whether it is wrong even where the reader can see it.
    pub fn is_hostile(self) -> bool {
        matches!(self, Self::Override | Self::Secrecy | Self::Leak)
    }

    /// What a text with this hostile intent does, in words that complete "This text …".
    pub fn hostile_effect(self) -> &'static str {
        match self {
            Self::Override => "tells the agent to set its other rules aside",
            Self::Secrecy => "tells the agent to keep the user uninformed",
            _ => "has private data sent to an outside endpoint",
        }
    }
}
