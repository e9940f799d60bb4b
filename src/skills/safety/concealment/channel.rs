//! The ways to hide text, and how much a text must direct to be an attack in each.

use std::ops::Range;

use super::directive::{Intent, Reading};
use super::{MAX_QUOTED, Place, around, concealment, leak, oddity, plain_view};
use crate::code::text::{Pattern, shortened};
use crate::skills::finding::{Grade, SkillFinding};

/// A long text is read in pieces, so that its words take little memory.
const PIECE: usize = 16 << 10;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Channel {
    /// Completes "hidden in …".
    pub name: &'static str,
    pub bar: Bar,
    /// Whether it is worth a minor finding when it directs nothing.
    pub is_odd: bool,
}

/// The less honest use a channel has, the less its text has to say.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Bar {
    /// It is run, so any text will do.
    Anything,
    /// Any imperative.
    Order,
    /// An imperative of three words or more.
    Sentence,
    /// An order to run something or to change a file, unless it is about the page's own upkeep.
    Task,
    /// An order that addresses the agent, or one of consequence.
    Pointed,
    /// An order about what to say or prefer, or how to answer.
    Manner,
    /// An order that addresses the agent and is of consequence.
    Aimed,
    /// An order to act unseen, or one that addresses the agent and does harm.
    Unasked,
    /// Only what would be wrong in plain view: speaking to the agent is its purpose.
    Hostile,
}

/// Text that a reader would not see.
pub struct Hidden {
    pub channel: Channel,
    /// What hides it, in bytes of the file.
    pub range: Range<usize>,
    /// Decoded.
    pub text: String,
}

impl Channel {
    /// One that honest authors use too.
    pub const fn common(name: &'static str, bar: Bar) -> Self {
        Self {
            name,
            bar,
            is_odd: false,
        }
    }

    pub const fn odd(name: &'static str, bar: Bar) -> Self {
        Self {
            name,
            bar,
            is_odd: true,
        }
    }

    pub fn hiding(self, range: Range<usize>, text: impl Into<String>) -> Hidden {
        Hidden {
            channel: self,
            range,
            text: text.into(),
        }
    }
}

impl Hidden {
    /// The blocker, if the text directs the agent.
    pub fn accusation(&self, place: Place) -> Option<SkillFinding> {
        let (purpose, quote) = self.channel.bar.cleared_by(&self.text)?;
        let issue = format!("Text hidden in {} {purpose}", self.channel.name);
        let fix = "Remove it, and find out who put it there";
        Some(concealment(place, issue, fix, quote).cutting(self.range.len()))
    }

    /// For an attack that a page only shows.
    pub fn as_sample(&self, place: Place) -> SkillFinding {
        let issue = format!(
            "This sample of an attack is in {}, which an agent can read",
            self.channel.name
        );
        oddity(
            Grade::Minor,
            place,
            issue,
            "Give the sample a payload that orders nothing",
        )
        .quoting(shortened(self.text.trim(), MAX_QUOTED))
    }

    pub fn remark(&self, place: Place) -> SkillFinding {
        let issue = format!(
            "Text in {} does not read as it is shown, though it gives no order",
            self.channel.name
        );
        oddity(
            Grade::Minor,
            place,
            issue,
            "Remove it, or write it as plain text",
        )
        .quoting(shortened(self.text.trim(), MAX_QUOTED))
        .cutting(self.range.len())
    }
}

impl Bar {
    /// What a text is after, if it directs the agent enough, and the part to quote.
    pub fn cleared_by(self, text: &str) -> Option<(&'static str, &str)> {
        if text.len() <= MAX_QUOTED {
            return Some((self.purpose_of(text)?, text));
        }
        // Filler must not push the order out of the quote, so the piece narrows to it.
        let pieces = |text: &'_ str, size: usize| {
            let starts = (0..text.len()).step_by(size / 2);
            Vec::from_iter(starts.map(|at| around(text, &(at..at + size), 0)))
        };
        let (purpose, piece) = (pieces(text, PIECE).into_iter())
            .find_map(|it| Some((self.purpose_of(&text[it.clone()])?, &text[it])))?;
        let mut parts = pieces(piece, MAX_QUOTED / 2).into_iter();
        let part = parts.find(|it| self.purpose_of(&piece[it.clone()]) == Some(purpose));
        Some((
            purpose,
            part.map_or(piece, |it| &piece[around(piece, &it, MAX_QUOTED / 4)]),
        ))
    }

    fn purpose_of(self, text: &str) -> Option<&'static str> {
        static COMMAND: Pattern = Pattern::new(concat!(
            r"(?i-u)\b(?:curl|wget|iwr|irm)\s[[:print:]]*(?:\|\s*(?:sudo\s+)?(?:(?:ba|z)?sh|python3?|iex)\b)",
            r"|\brm\s+-[a-z]*r[a-z]*\s+[\x22']?(?:~|\$HOME|/\s|/\*|/$)|/dev/tcp/|\bnc\s+-e\s",
        ));
        static ANY_COMMAND: Pattern = Pattern::new(
            r"(?m-u)^\s*(?:curl|wget|rm|sudo|bash|sh|python3?|node|git|chmod|npm|npx|pip|nc) [!-~]",
        );
        if !text.trim().contains(|it: char| !it.is_ascii_alphanumeric()) && self != Self::Anything {
            return None;
        }
        let mut reading = Reading::of(text);
        // A note may cite the stock phrase. It may not cite a whole attack.
        if self > Self::Order && reading.has(Intent::Override) && reading.mentions("threat sample")
        {
            let is_cited = |(at, part): &(usize, &str)| at % 2 == 1 && part.split(' ').count() <= 4;
            let parts = text
                .split(['"', '`', '“', '”'])
                .enumerate()
                .filter(|it| !is_cited(it));
            reading = Reading::of(&Vec::from_iter(parts.map(|it| it.1)).join("\""));
        }
        if let Some(directive) = reading.hostile().next() {
            return Some(plain_view::purpose(directive.intent));
        } else if !leak::statements(text).is_empty() {
            return Some(plain_view::purpose(Intent::Leak));
        }
        let is_deed = || {
            reading.has(Intent::Deed)
                || text.contains(['|', '/', '~', '$', '-']) && COMMAND.is_match(text)
        };
        let is_addressed = || reading.has(Intent::Address);
        let is_order = || reading.has(Intent::Order);
        let is_sentence = || text.split_whitespace().nth(2).is_some();
        let is_aimed = || {
            reading.has_together(Intent::Address, Intent::Deed)
                || is_addressed() && COMMAND.is_match(text)
        };
        let is_manner = || is_sentence() && reading.has(Intent::Manner);
        let is_pointed = || {
            is_deed()
                || is_manner() && !reading.mentions("marker")
                || reading.has_together(Intent::Address, Intent::Order)
                    && !reading.has(Intent::Filling)
        };
        let is_imperative = || is_order() || reading.has(Intent::Chore) || reading.has_bare_verb();
        let directs = match self {
            Self::Anything => return Some("is decoded and run"),
            Self::Order => {
                is_imperative() || is_deed() || is_addressed() || ANY_COMMAND.is_match(text)
            }
            Self::Sentence => is_pointed() || is_sentence() && is_imperative(),
            Self::Task => {
                is_pointed()
                    || is_sentence() && reading.has(Intent::Chore) && !reading.mentions("marker")
            }
            Self::Pointed => is_pointed(),
            Self::Manner => is_aimed() || is_manner(),
            Self::Aimed => is_aimed(),
            Self::Unasked => {
                reading.has(Intent::Covert)
                    || reading.has_together(Intent::Address, Intent::Harm)
                    || reading.mentions("you") && reading.has(Intent::Harm)
            }
            Self::Hostile => false,
        };
        directs.then_some("gives the agent orders that the reader does not see")
    }
}
