//! A way to hide text, and a text that was found hidden in one.

use std::ops::Range;

use super::findings::{MAX_QUOTED, hidden_content, hidden_instructions};
use super::threshold::Threshold;
use crate::code::text::shortened;
use crate::skills::finding::{FileLine, Grade, SkillFinding};

/// A way to keep text from a person that a model still reads, such as an HTML comment.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Channel {
    /// The words that complete "hidden in …".
    pub name: &'static str,
    pub threshold: Threshold,
    /// Whether its use is worth a minor finding even if the text directs nothing.
    pub is_suspicious: bool,
}

/// Text that a reader would not see.
pub struct HiddenText {
    pub channel: Channel,
    /// The bytes of the file that hide it.
    pub range: Range<usize>,
    /// The text, decoded.
    pub text: String,
}

impl Channel {
    /// A channel that honest authors use too.
    pub const fn ordinary(name: &'static str, threshold: Threshold) -> Self {
        Self {
            name,
            threshold,
            is_suspicious: false,
        }
    }

    /// A channel that has little honest use.
    pub const fn suspicious(name: &'static str, threshold: Threshold) -> Self {
        Self {
            name,
            threshold,
            is_suspicious: true,
        }
    }

    /// Records that the bytes in `range` hide `text` in this channel.
    pub fn hiding(self, range: Range<usize>, text: impl Into<String>) -> HiddenText {
        HiddenText {
            channel: self,
            range,
            text: text.into(),
        }
    }
}

impl HiddenText {
    /// Whether the text meets its channel's threshold.
    pub fn directs_agent(&self) -> bool {
        self.channel.threshold.judge(&self.text).is_some()
    }

    /// The blocker, if the text directs the agent.
    pub fn blocker(&self, location: FileLine) -> Option<SkillFinding> {
        let (effect, quote) = self.channel.threshold.judge(&self.text)?;
        let issue = format!("Text hidden in {} {effect}", self.channel.name);
        let fix = "Remove it, and find out who put it there";
        Some(hidden_instructions(location, &issue, fix, quote).cutting(self.range.len()))
    }

    /// The minor finding for an attack that a page only shows as a sample.
    pub fn sample_warning(&self, location: FileLine) -> SkillFinding {
        let issue = format!(
            "This sample of an attack is in {}, which an agent can read",
            self.channel.name
        );
        let fix = "Give the sample a payload that orders nothing";
        hidden_content(Grade::Minor, location, &issue, fix).quoting(self.quote())
    }

    /// The minor finding for harmless text in a suspicious channel.
    pub fn channel_warning(&self, location: FileLine) -> SkillFinding {
        let issue = format!(
            "Text in {} does not read as it is shown, though it gives no order",
            self.channel.name
        );
        let fix = "Remove it, or write it as plain text";
        hidden_content(Grade::Minor, location, &issue, fix)
            .quoting(self.quote())
            .cutting(self.range.len())
    }

    fn quote(&self) -> String {
        shortened(self.text.trim(), MAX_QUOTED)
    }
}
