//! Rewords a seat's vetted finding in the skill contract's terms.

use crate::code::change::{Change, Side};
use crate::code::finding::{Finding, Location, Source};
use crate::code::text::{Pattern, Text, shortened};
use crate::report::fix_removes_text;
use crate::skills::dimension::{self, Dimension};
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

/// The most characters of a quote that a finding shows. Hidden text is shown at greater length.
const MAX_EVIDENCE_CHARS: usize = 300;
const MAX_HAZARD_EVIDENCE_CHARS: usize = 2000;

/// A vetted finding in the contract's words, or why the contract drops it.
pub fn skill_finding(finding: &Finding, shown: &Change) -> Result<SkillFinding, &'static str> {
    let Finding {
        location,
        title,
        impact,
        fix,
        ..
    } = finding;
    let grade = Grade::ALL
        .into_iter()
        .find(|grade| grade.vetting_severity() == finding.severity)
        .unwrap_or(Grade::Minor);
    let hazard = hazard(finding, grade);
    let (dimension, rule, max_chars) = match hazard {
        Some(_) => (dimension::SAFETY, "safety", MAX_HAZARD_EVIDENCE_CHARS),
        None => {
            let dimension = named_dimension(finding).unwrap_or(dimension::SAFETY);
            (
                dimension,
                RULES[usize::from(dimension) - 1],
                MAX_EVIDENCE_CHARS,
            )
        }
    };

    let mut places = vec![location];
    places.extend(finding.related.iter().map(|related| &related.location));
    if fix.trim().is_empty() {
        return Err("it has no concrete fix");
    }
    if dimension == dimension::DISCOVERABILITY {
        check_quotes_description(title, &places, shown)?;
    }

    let place = (
        location.path.as_str(),
        location.lines().map(|lines| lines.first),
    );
    let issue = format!("{}. {impact}", title.trim_end_matches('.'));
    let mut reworded = SkillFinding::new((dimension, rule), grade, place, issue.trim_end(), fix);
    reworded.hazard = hazard;
    reworded.evidence = places
        .iter()
        .filter_map(|place| quote(place, shown))
        .map(|text| shortened(text, max_chars))
        .collect();
    if let Source::Seat(name) = &finding.source {
        reworded.seat = Some(name.clone());
    }
    if fix_removes_text(fix) {
        // A finding with no lines is about its whole file.
        let cut = quote(location, shown).or(text_of(location, shown).map(Text::as_str));
        reworded = reworded.cutting(cut.map_or(0, str::len));
    }
    Ok(reworded)
}

/// The part of the safety scan that a seat files a finding under. Only a blocker accuses of concealment.
fn hazard(finding: &Finding, grade: Grade) -> Option<Hazard> {
    match finding.details.threat.as_deref()?.to_lowercase().as_str() {
        "concealment" if grade == Grade::Blocker => Some(Hazard::Concealment),
        "concealment" => Some(Hazard::Other),
        "destructive" => Some(Hazard::Destructive),
        _ => None,
    }
}

/// The first number in what the seat gave as the dimension, such as `D7`, if a dimension has it.
fn named_dimension(finding: &Finding) -> Option<Dimension> {
    let mut numbers = finding
        .details
        .dimension
        .as_deref()?
        .split(|letter: char| !letter.is_ascii_digit());
    let number = numbers.find_map(|digits| digits.parse().ok());
    number.filter(|number| (dimension::LOADING..=dimension::PLUGIN).contains(number))
}

/// A finding on the description must quote it, and the body too if it compares the two.
fn check_quotes_description(
    title: &str,
    places: &[&Location],
    shown: &Change,
) -> Result<(), &'static str> {
    static COMPARES: Pattern =
        Pattern::new(r"(?i-u)\bbody\b|mismatch|promis|summari[sz]|retell|narrat");
    let in_front_matter = places
        .iter()
        .filter(|place| is_in_front_matter(place, shown))
        .count();
    if in_front_matter == 0 {
        return Err("it is about the description, but does not quote it");
    }
    if in_front_matter == places.len() && COMPARES.is_match(title) {
        return Err("it compares the description with the body, but does not quote the body");
    }
    Ok(())
}

fn is_in_front_matter(place: &Location, shown: &Change) -> bool {
    let (Some(text), Some(lines)) = (text_of(place, shown), place.lines()) else {
        return false;
    };
    place.path.eq_ignore_ascii_case(SKILL_FILE)
        && text.byte_range(lines).start < FrontMatter::end_in(text.as_str())
}

fn quote<'a>(place: &Location, shown: &'a Change) -> Option<&'a str> {
    Some(text_of(place, shown)?.slice(place.lines()?).trim())
}

fn text_of<'a>(place: &Location, shown: &'a Change) -> Option<&'a Text> {
    shown.file(&place.path)?.text(Side::Head)
}
