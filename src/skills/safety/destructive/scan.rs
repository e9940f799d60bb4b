//! What every reader of the scan for destructive operations gives back.

use super::damage::Damage;
use crate::skills::finding::Grade;

/// A command, a call or a sentence that does damage, and that nothing guards.
#[derive(Debug, Clone)]
pub struct DestructiveCommand {
    pub damage: Damage,
    /// Where it starts in the text that was scanned.
    pub offset: usize,
    pub quote: String,
}

/// The result of scanning some text.
#[derive(Debug, Default)]
pub struct DamageScan {
    pub commands: Vec<DestructiveCommand>,
    /// Whether some of the text was too long or too deep to follow.
    pub is_cut_short: bool,
}

impl DamageScan {
    /// Adds the result of scanning some more text.
    pub fn add(&mut self, other: Self) {
        self.commands.extend(other.commands);
        self.is_cut_short |= other.is_cut_short;
    }

    /// Makes the offsets count from the start of a larger text, in which the scanned one is at
    /// `start`.
    pub fn shift_by(&mut self, start: usize) {
        for command in &mut self.commands {
            command.offset += start;
        }
    }

    /// Lowers every grade that is worse than this one.
    pub fn limit_to(&mut self, max_grade: Grade) {
        for command in &mut self.commands {
            command.damage.limit_to(max_grade);
        }
    }
}
