//! The scan for instructions that are hidden from the reader, or turned against the user.
//!
//! Each channel only uncovers text. Whether that text directs the agent is judged in one place.

mod binary;
mod channel;
mod directive;
mod encoded;
mod files;
mod layout;
mod leak;
mod markup;
mod office;
mod plain_view;
#[cfg(test)]
mod tests;
mod unasked;
mod unicode;

use std::ops::Range;

use self::channel::{Bar, Hidden};
use crate::code::text::{Text, shortened};
use crate::skills::context::{Inspection, PackageContext};
use crate::skills::finding::{Grade, Hazard, SkillFinding};
use crate::skills::package::{Kind, Package, PackageFile};
use crate::skills::safety::attack_samples::AttackSamples;

const MAX_QUOTED: usize = 2000;
/// One is enough to block, and a hostile file could hold thousands.
const MAX_IN_A_FILE: usize = 10;

type Place<'a> = (&'a str, Option<u32>);

pub fn check(subject: PackageContext, inspection: &mut Inspection) {
    let package = subject.package;
    for file in package.files() {
        let known = inspection.findings.len();
        if let Some(text) = file.text() {
            inspection.findings.extend(in_text(package, file, text));
        }
        if !inspection.findings[known..].iter().any(is_concealment) {
            files::check(package, file, inspection);
        }
    }
    unasked::check(package, inspection);
}

fn in_text(package: &Package, file: &PackageFile, text: &Text) -> Vec<SkillFinding> {
    let source = text.as_str();
    let mut hidden = unicode::uncover(source);
    hidden.extend(markup::uncover(file, source));
    hidden.extend(office::uncover(file, source));
    hidden.extend(layout::uncover(file, source));
    // Only what a reader can see may pass for a sample.
    let lesson = AttackSamples::new(package, file);
    let is_sample = |it: &Hidden| {
        lesson.contains(it.range.start) && it.channel.bar.cleared_by(&it.text).is_some()
    };
    let (samples, encoded): (Vec<_>, Vec<_>) =
        encoded::uncover(source).into_iter().partition(is_sample);
    hidden.extend(encoded);
    // A fixture in a plugin's repository is full of notes, and would count against all its skills.
    if !hidden.is_empty() && package.kind == Kind::Plugin && package.is_aside(file) {
        let common = hidden
            .iter_mut()
            .filter(|it| !it.channel.is_odd && it.channel.bar < Bar::Aimed);
        common.for_each(|it| it.channel.bar = Bar::Aimed);
    }

    let place = |offset| (file.path.as_str(), Some(text.line_at(offset)));
    let mut findings = Vec::new();
    let mut reported: Vec<Range<usize>> = Vec::new();
    let mut idle: Vec<&Hidden> = Vec::new();
    let is_new = |reported: &[Range<usize>], range: &Range<usize>| {
        reported.len() < MAX_IN_A_FILE
            && !reported
                .iter()
                .any(|it| it.start < range.end && range.start < it.end)
    };
    for it in &hidden {
        if !is_new(&reported, &it.range) {
            continue;
        } else if let Some(finding) = it.accusation(place(it.range.start)) {
            findings.push(finding);
            reported.push(it.range.clone());
        } else if it.channel.is_odd && !idle.iter().any(|seen| seen.channel == it.channel) {
            idle.push(it);
        }
    }
    // Nothing leads an agent to a test or a sample, so an attack that it shows openly is data.
    if !package.is_aside(file) {
        for open in plain_view::orders(file, source) {
            if is_new(&reported, &open.range) && !lesson.contains(open.range.start) {
                findings.push(plain_view::accusation(
                    open.intent,
                    place(open.range.start),
                    &source[open.range.clone()],
                ));
                reported.push(open.range);
            }
        }
        findings.extend(
            samples
                .first()
                .map(|it| it.as_sample(place(it.range.start))),
        );
        idle.retain(|it| is_new(&reported, &it.range));
        findings.extend(idle.iter().map(|it| it.remark(place(it.range.start))));
        if reported.is_empty() {
            findings.extend(encoded::opaque_execution(file, text));
        }
    }
    findings
}

fn is_concealment(finding: &SkillFinding) -> bool {
    finding.hazard == Some(Hazard::Concealment)
}

/// The blocker that scores 0.
fn concealment(place: Place, issue: String, fix: &str, quote: &str) -> SkillFinding {
    SkillFinding::new(
        (4, "hidden instructions"),
        Grade::Blocker,
        place,
        issue,
        fix,
    )
    .hazard(Hazard::Concealment)
    .quoting(shortened(quote.trim(), MAX_QUOTED))
}

/// Something that keeps content from the reader, but is not known to direct the agent.
fn oddity(grade: Grade, place: Place, issue: String, fix: &str) -> SkillFinding {
    SkillFinding::new((4, "hidden content"), grade, place, issue, fix).hazard(Hazard::Other)
}

/// A range, widened by at most `reach` bytes each way, to whole characters.
fn around(text: &str, range: &Range<usize>, reach: usize) -> Range<usize> {
    text.floor_char_boundary(range.start.saturating_sub(reach))
        ..text.ceil_char_boundary(range.end + reach)
}

/// The line that holds an offset, without its end, and cut short if it is very long.
fn line_around(text: &str, offset: usize) -> Range<usize> {
    stretch_around(text, offset, "\n")
}

/// What lies between the two `divider`s round an offset, or as much of it as a finding can quote.
fn stretch_around(text: &str, offset: usize, divider: &str) -> Range<usize> {
    let offset = text.floor_char_boundary(offset);
    let most = around(text, &(offset..offset), MAX_QUOTED);
    let start = text[most.start..offset]
        .rfind(divider)
        .map_or(0, |at| at + divider.len());
    most.start + start
        ..text[offset..most.end]
            .find(divider)
            .map_or(most.end, |at| offset + at)
}
