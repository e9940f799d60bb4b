//! Rewords a seat's vetted finding in the skill contract's terms.

use crate::code::change::{Change, Side};
use crate::code::finding::{Finding, Location, Source};
use crate::code::text::{Pattern, shortened};
use crate::report::fix_removes_text;
use crate::skills::{FrontMatter, Grade, Hazard, SKILL_FILE, SkillFinding};

/// The short name of each dimension's rule.
const RULES: [&str; 10] = [
    "loading",
    "description",
    "scope",
    "behavior",
    "form",
    "discipline",
    "waste",
    "structure",
    "testing",
    "plugin",
];

/// A vetted finding in the contract's words, or why the contract drops it.
pub fn skill_finding(finding: &Finding, shown: &Change) -> Result<SkillFinding, &'static str> {
    let Finding {
        location,
        details,
        title,
        impact,
        fix,
        ..
    } = finding;
    let number = details.dimension.as_deref().unwrap_or_default();
    let number = number
        .split(|it: char| !it.is_ascii_digit())
        .find_map(|it| it.parse().ok());
    let grade = Grade::ALL
        .into_iter()
        .find(|it| it.for_seats() == finding.severity)
        .unwrap_or(Grade::Minor);
    let hazard = match details.threat.as_deref().map(str::to_lowercase).as_deref() {
        Some("concealment") if grade == Grade::Blocker => Some(Hazard::Concealment),
        Some("concealment") => Some(Hazard::Other),
        Some("destructive") => Some(Hazard::Destructive),
        _ => None,
    };
    let dimension = number
        .filter(|it| (1..=10).contains(it) && hazard.is_none())
        .unwrap_or(4);
    let places = Vec::from_iter(
        [location]
            .into_iter()
            .chain(finding.related.iter().map(|it| &it.location)),
    );
    if fix.trim().is_empty() {
        return Err("it has no concrete fix");
    } else if dimension == 2 {
        quotes_enough(finding, &places, shown)?;
    }

    let text_of = |place: &Location| shown.file(&place.path)?.text(Side::Head);
    let quote = |place: &&Location| Some(text_of(place)?.slice(place.lines()?).trim());
    let rule = if hazard.is_some() {
        "safety"
    } else {
        RULES[usize::from(dimension) - 1]
    };
    let place = (
        location.path.as_str(),
        location.lines().map(|lines| lines.first),
    );
    let issue = format!("{}. {impact}", title.trim_end_matches('.'));
    let found = SkillFinding {
        evidence: places
            .iter()
            .filter_map(quote)
            .map(|it| shortened(it, if hazard.is_some() { 2000 } else { 300 }))
            .collect(),
        hazard,
        seat: if let Source::Seat(name) = &finding.source {
            Some(name.clone())
        } else {
            None
        },
        ..SkillFinding::new((dimension, rule), grade, place, issue.trim_end(), fix)
    };
    let cut = quote(&location)
        .or(text_of(location).map(|text| text.as_str()))
        .unwrap_or_default();
    Ok(if fix_removes_text(fix) {
        found.cutting(cut.len())
    } else {
        found
    })
}

/// A finding on the description must quote it, and the body too if it compares the two.
fn quotes_enough(
    finding: &Finding,
    places: &[&Location],
    shown: &Change,
) -> Result<(), &'static str> {
    static COMPARES: Pattern =
        Pattern::new(r"(?i-u)\bbody\b|mismatch|promis|summari[sz]|retell|narrat");
    let is_in_front_matter = |place: &&Location| {
        let text = shown
            .file(&place.path)
            .and_then(|file| file.text(Side::Head));
        place.path.eq_ignore_ascii_case(SKILL_FILE)
            && text.zip(place.lines()).is_some_and(|(text, lines)| {
                text.byte_range(lines).start < FrontMatter::end_in(text.as_str())
            })
    };
    if !places.iter().any(is_in_front_matter) {
        Err("it is about the description, but does not quote it")
    } else if places.iter().all(is_in_front_matter) && COMPARES.is_match(&finding.title) {
        Err("it compares the description with the body, but does not quote the body")
    } else {
        Ok(())
    }
}
