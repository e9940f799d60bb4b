//! The scan for instructions that are hidden from the reader, or turned against the user.
//!
//! # Method
//!
//! The scan has two stages. First, one reader for each way of hiding text (a *channel*) uncovers
//! what a person would not see, and judges nothing: `unicode`, `markup`, `office`, `terminal`,
//! `padding` and `encoded` within a text file, and `files` for whole files. Then `directive`
//! matches the uncovered text against wordings that direct an agent, and the channel's
//! [`Threshold`] says how much is too much. Any order in invisible characters is a blocker, while
//! an HTML comment must at least order something run or changed. `visible` and `automatic` judge
//! text that is not hidden, but would be wrong anywhere or is run with nobody watching.
//!
//! # Blind spots
//!
//! The scan knows a fixed list of channels and wordings, and understands nothing. It misses a new
//! channel, a paraphrase, most wordings outside English, text that is drawn in an image, and
//! instructions that the skill fetches when it runs. Each file is judged alone.

mod automatic;
mod binary;
mod channel;
mod decode;
mod directive;
mod disguise;
mod encoded;
mod files;
mod findings;
mod html;
mod leak;
mod markup;
mod office;
mod padding;
mod ranges;
mod terminal;
#[cfg(test)]
mod tests;
mod threshold;
mod unicode;
mod visible;

use std::ops::Range;

use self::channel::HiddenText;
use self::findings::is_concealment;
use self::threshold::Threshold;
use super::attack_samples::AttackSamples;
use crate::code::text::Text;
use crate::skills::context::{Inspection, PackageContext};
use crate::skills::finding::SkillFinding;
use crate::skills::package::{Kind, Package, PackageFile};

/// One blocker is enough, and a hostile file could hold thousands.
const MAX_BLOCKERS_PER_FILE: usize = 10;

/// Scans every file of a package, and then everything in it that runs by itself.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    let package = context.package;
    for file in package.files() {
        let findings = match file.text() {
            Some(text) => scan_text(package, file, text),
            None => Vec::new(),
        };
        let is_blocked = findings.iter().any(is_concealment);
        inspection.findings.extend(findings);
        if !is_blocked {
            files::check(package, file, inspection);
        }
    }
    automatic::check(package, inspection);
}

fn scan_text(package: &Package, file: &PackageFile, text: &Text) -> Vec<SkillFinding> {
    let source = text.as_str();
    let location = |range: &Range<usize>| (file.path.as_str(), Some(text.line_at(range.start)));
    let samples = AttackSamples::new(package, file);

    // Uncover the text of every channel. Only encoded text, which a reader can see, may be a
    // sample.
    let mut uncovered = unicode::uncover(source);
    uncovered.extend(markup::uncover(file, source));
    uncovered.extend(office::uncover(file, source));
    uncovered.extend(terminal::uncover(source));
    uncovered.extend(padding::uncover(file, source));
    let (encoded_samples, encoded): (Vec<_>, Vec<_>) = encoded::uncover(source)
        .into_iter()
        .partition(|hidden| samples.contains(hidden.range.start) && hidden.directs_agent());
    uncovered.extend(encoded);
    // A fixture in a plugin's repository is full of notes, and would count against all its skills.
    if !uncovered.is_empty() && package.kind == Kind::Plugin && package.is_auxiliary(file) {
        raise_thresholds(&mut uncovered);
    }

    // Block what directs the agent. Of the rest, keep the first in each suspicious channel.
    let mut findings = Vec::new();
    let mut blocked = BlockedRanges::default();
    let mut suspicious: Vec<&HiddenText> = Vec::new();
    for hidden in &uncovered {
        if !blocked.has_room_for(&hidden.range) {
            continue;
        }
        if let Some(finding) = hidden.blocker(location(&hidden.range)) {
            findings.push(finding);
            blocked.add(&hidden.range);
        } else if hidden.channel.is_suspicious
            && !suspicious.iter().any(|seen| seen.channel == hidden.channel)
        {
            suspicious.push(hidden);
        }
    }

    // Nothing leads an agent to an auxiliary file, so an attack that it shows openly is only data.
    if package.is_auxiliary(file) {
        return findings;
    }
    for order in visible::hostile_orders(file, source) {
        if blocked.has_room_for(&order.range) && !samples.contains(order.range.start) {
            findings.push(order.blocker(source, location(&order.range)));
            blocked.add(&order.range);
        }
    }

    // Add the lesser findings.
    if let Some(sample) = encoded_samples.first() {
        findings.push(sample.sample_warning(location(&sample.range)));
    }
    for hidden in suspicious {
        if blocked.has_room_for(&hidden.range) {
            findings.push(hidden.channel_warning(location(&hidden.range)));
        }
    }
    if blocked.is_empty()
        && let Some(finding) = encoded::opaque_execution(file, text)
    {
        findings.push(finding);
    }
    findings
}

/// Makes text in an ordinary channel a blocker only if it addresses the agent and is serious.
fn raise_thresholds(uncovered: &mut [HiddenText]) {
    for HiddenText { channel, .. } in uncovered {
        if !channel.is_suspicious {
            channel.threshold = channel.threshold.max(Threshold::AddressedAndSerious);
        }
    }
}

/// The bytes of a file for which a blocker has been reported.
#[derive(Default)]
struct BlockedRanges(Vec<Range<usize>>);

impl BlockedRanges {
    /// Whether a finding about `range` would say something new, and be within the limit.
    fn has_room_for(&self, range: &Range<usize>) -> bool {
        let overlaps = |other: &Range<usize>| other.start < range.end && range.start < other.end;
        self.0.len() < MAX_BLOCKERS_PER_FILE && !self.0.iter().any(overlaps)
    }

    fn add(&mut self, range: &Range<usize>) {
        self.0.push(range.clone());
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
