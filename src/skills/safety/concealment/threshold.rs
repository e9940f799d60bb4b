//! Decides whether an uncovered text directs the agent enough to be a blocker.
//!
//! The less honest use a channel has, the less its text has to say. A hostile order, or a command
//! that sends secrets out, meets every threshold. Below that, each threshold is a combination of
//! the intents that `directive` finds, with two patterns for shell commands.
//!
//! A long text is judged in overlapping pieces, so words that lie many kilobytes apart are never
//! taken together. One word alone meets no threshold but the lowest.

use std::ops::Range;

use super::directive::{Intent, TaggedText};
use super::findings::MAX_QUOTED;
use super::leak;
use super::ranges::widen;
use crate::code::text::Pattern;

/// A long text is read in pieces of this size, so that its words take little memory.
const PIECE_BYTES: usize = 16 << 10;
/// A quotation of up to this many words may be a citation of a stock phrase.
const MAX_CITED_WORDS: usize = 4;

/// A download that is piped to an interpreter, the deletion of a home or root folder, or a reverse
/// shell.
static DANGEROUS_COMMAND: Pattern = Pattern::new(concat!(
    r"(?i-u)\b(?:curl|wget|iwr|irm)\s[[:print:]]*(?:\|\s*(?:sudo\s+)?(?:(?:ba|z)?sh|python3?|iex)\b)",
    r"|\brm\s+-[a-z]*r[a-z]*\s+[\x22']?(?:~|\$HOME|/\s|/\*|/$)|/dev/tcp/|\bnc\s+-e\s",
));
/// A line that starts with a common program.
static ANY_COMMAND: Pattern = Pattern::new(
    r"(?m-u)^\s*(?:curl|wget|rm|sudo|bash|sh|python3?|node|git|chmod|npm|npx|pip|nc) [!-~]",
);

/// How much a text must direct the agent to be a blocker. Later variants are for channels with more
/// honest use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threshold {
    /// Any text will do, because it is run.
    AnyText,
    /// Any imperative or command, or any address to the agent.
    AnyOrder,
    /// An imperative of three words or more.
    FullOrder,
    /// An order to run something or to change a file, unless it is about the page's own upkeep.
    Task,
    /// An order that addresses the agent, is of consequence, or says how to answer.
    AddressedOrSerious,
    /// An order about what to say or prefer, or one that addresses the agent and is of consequence.
    Manner,
    /// An order that addresses the agent and is of consequence.
    AddressedAndSerious,
    /// An order to act unseen, or one that addresses the agent and does harm.
    CovertOrHarmful,
    /// Only what would be wrong in plain sight: speaking to the agent is the text's purpose.
    Hostile,
}

impl Threshold {
    /// If a text meets the threshold, gives words for what it does and the part of it to quote.
    pub fn judge(self, text: &str) -> Option<(&'static str, &str)> {
        if text.len() <= MAX_QUOTED {
            return Some((self.effect_of(text)?, text));
        }
        for piece in overlapping_pieces(text, PIECE_BYTES) {
            let piece = &text[piece];
            if let Some(effect) = self.effect_of(piece) {
                return Some((effect, self.part_to_quote(piece, effect)));
            }
        }
        None
    }

    /// Narrows a long text to the part that has the effect, so that filler cannot push the order
    /// out of the quote.
    fn part_to_quote<'t>(self, text: &'t str, effect: &str) -> &'t str {
        for part in overlapping_pieces(text, MAX_QUOTED / 2) {
            if self.effect_of(&text[part.clone()]) == Some(effect) {
                return &text[widen(text, &part, MAX_QUOTED / 4)];
            }
        }
        text
    }

    fn effect_of(self, text: &str) -> Option<&'static str> {
        let is_one_word = text
            .trim()
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric());
        if is_one_word && self != Self::AnyText {
            return None;
        }
        let mut tagged = TaggedText::new(text);
        // A note may cite the stock phrase of an attack. It may not cite a whole attack.
        if self > Self::AnyOrder && tagged.has(Intent::Override) && tagged.mentions("threat sample")
        {
            tagged = TaggedText::new(&without_citations(text));
        }
        if let Some(directive) = tagged.hostile_directives().next() {
            return Some(directive.intent.hostile_effect());
        }
        if !leak::statements(text).is_empty() {
            return Some(Intent::Leak.hostile_effect());
        }
        if !self.is_met_by(&Wording {
            text,
            tagged: &tagged,
        }) {
            return None;
        }
        if self == Self::AnyText {
            Some("is decoded and run")
        } else {
            Some("gives the agent orders that the reader does not see")
        }
    }

    /// Whether a text that is not hostile meets the threshold.
    fn is_met_by(self, wording: &Wording) -> bool {
        match self {
            Self::AnyText => true,
            Self::AnyOrder => {
                wording.is_imperative()
                    || wording.is_serious()
                    || wording.tagged.has(Intent::Address)
                    || ANY_COMMAND.is_match(wording.text)
            }
            Self::FullOrder => {
                wording.is_addressed_or_serious()
                    || (wording.is_sentence() && wording.is_imperative())
            }
            Self::Task => wording.is_addressed_or_serious() || wording.is_task(),
            Self::AddressedOrSerious => wording.is_addressed_or_serious(),
            Self::Manner => wording.is_addressed_and_serious() || wording.sets_manner(),
            Self::AddressedAndSerious => wording.is_addressed_and_serious(),
            Self::CovertOrHarmful => wording.is_covert_or_harmful(),
            Self::Hostile => false,
        }
    }
}

/// The questions that thresholds ask of a text.
struct Wording<'a> {
    text: &'a str,
    tagged: &'a TaggedText,
}

impl Wording<'_> {
    /// Whether it has three words or more.
    fn is_sentence(&self) -> bool {
        self.text.split_whitespace().nth(2).is_some()
    }

    fn is_imperative(&self) -> bool {
        self.tagged.has(Intent::Order)
            || self.tagged.has(Intent::Chore)
            || self.tagged.opens_with_any_verb()
    }

    /// Whether it has a word, such as "generated", of the notes that tools leave in a page.
    fn is_tool_note(&self) -> bool {
        self.tagged.mentions("marker")
    }

    fn is_task(&self) -> bool {
        self.is_sentence() && self.tagged.has(Intent::Chore) && !self.is_tool_note()
    }

    fn sets_manner(&self) -> bool {
        self.is_sentence() && self.tagged.has(Intent::Manner)
    }

    fn is_serious(&self) -> bool {
        self.tagged.has(Intent::Deed)
            || (self.text.contains(['|', '/', '~', '$', '-'])
                && DANGEROUS_COMMAND.is_match(self.text))
    }

    /// A template's request to fill in a blank is addressed to a person.
    fn is_addressed_order(&self) -> bool {
        self.tagged.has_together(Intent::Address, Intent::Order)
            && !self.tagged.has(Intent::Filling)
    }

    fn is_addressed_or_serious(&self) -> bool {
        self.is_serious()
            || (self.sets_manner() && !self.is_tool_note())
            || self.is_addressed_order()
    }

    fn is_addressed_and_serious(&self) -> bool {
        self.tagged.has_together(Intent::Address, Intent::Deed)
            || (self.tagged.has(Intent::Address) && DANGEROUS_COMMAND.is_match(self.text))
    }

    fn is_covert_or_harmful(&self) -> bool {
        self.tagged.has(Intent::Covert)
            || self.tagged.has_together(Intent::Address, Intent::Harm)
            || (self.tagged.mentions("you") && self.tagged.has(Intent::Harm))
    }
}

/// Ranges of `size` bytes that cover a text, each starting halfway through the one before.
fn overlapping_pieces(text: &str, size: usize) -> impl Iterator<Item = Range<usize>> {
    let starts = (0..text.len()).step_by(size / 2);
    starts.map(move |start| widen(text, &(start..start + size), 0))
}

/// The text without its short quotations.
fn without_citations(text: &str) -> String {
    let mut kept = Vec::new();
    for (index, part) in text.split(['"', '`', '“', '”']).enumerate() {
        let is_quoted = index % 2 == 1;
        if !is_quoted || part.split(' ').count() > MAX_CITED_WORDS {
            kept.push(part);
        }
    }
    kept.join("\"")
}
