//! Gathers what the `staff` and `security` contracts need beyond findings, and reconciles a panel.

use std::collections::{BTreeMap, BTreeSet};

use crate::code::change::ScopeKind;
use crate::code::error::{Error, Result};
use crate::code::finding::{Finding, Severity, Source};
use crate::process::Progress;
use crate::record::{Aspect, Assessment, Contract, MAX_FILES, Mark, Playbook};
use crate::report::Format;
use crate::review::ask::{SeatReply, SeatResults};
use crate::review::load::{Origin, PinnedChange};
use crate::review::request::ReviewRequest;
use crate::seats::Opinion;
use crate::triage::{SeatJob, SizeBand, Triage};

/// The flags that only these two contracts take.
#[derive(Debug, Clone, Copy, Default)]
pub struct PlaybookFlags {
    pub panel: bool,
    pub cohesive: bool,
    pub format: Format,
}

type Said<'a> = (&'a SeatReply, Opinion);

impl PlaybookFlags {
    /// Refuses them under any other contract.
    pub fn check(self, contract: Contract) -> Result<()> {
        let flags = [
            (self.format == Format::Vote, "--format vote"),
            (self.panel, "--panel"),
            (self.cohesive, "--cohesive"),
        ];
        match flags
            .into_iter()
            .find(|&(is_set, _)| is_set && Playbook::of(contract).is_none())
        {
            None => Ok(()),
            Some((_, flag)) => Err(Error::usage(
                format!("`{flag}` does not apply to the `{contract}` contract"),
                "add `--contract staff` or `--contract security`",
            )),
        }
    }
}

/// Seats a panel where one is due, and warns of a split before anything is spent.
pub fn prepare(
    flags: PlaybookFlags,
    loaded: &PinnedChange,
    triage: &mut Triage,
    progress: &dyn Progress,
) {
    if Playbook::of(loaded.config.contract).is_none() {
        return;
    }
    if flags.panel || triage.calls_for_panel() {
        triage.seat_panel();
    }
    let (files, lines) = (loaded.change.files.len(), triage.changed_lines);
    if files > MAX_FILES && !flags.cohesive {
        progress.event(&format!(
            "{files} files, {lines} lines — recommend Split required unless author confirms cohesive scope (`--cohesive`)"
        ));
    }
}

/// `None` under any other contract.
pub fn assess(
    request: &ReviewRequest,
    loaded: &PinnedChange,
    triage: &Triage,
    reading: Option<&SeatResults>,
) -> Option<Assessment> {
    let playbook = Playbook::of(loaded.config.contract)?;
    let mut sensitive_paths: Vec<String> =
        triage.surfaces.iter().map(|it| it.path.clone()).collect();
    sensitive_paths.dedup();
    let is_mechanical = triage.shapes.iter().any(|shape| shape.is_mechanical());
    let mut assessment = Assessment {
        trivial: is_mechanical && triage.band == SizeBand::Small && sensitive_paths.is_empty(),
        too_large_across_domains: triage.band == SizeBand::TooLarge && triage.domains.len() > 1,
        cohesive: request.playbook.cohesive,
        committed: loaded.scope.kind == ScopeKind::Working
            && matches!(&loaded.origin, Origin::Git(pinned) if pinned.is_committed()),
        sensitive_paths,
        ..Assessment::default()
    };
    let Some(reading) = reading else {
        return Some(assessment);
    };

    let reviewers = reading.replies.iter().filter(|it| it.is_reviewers());
    let said: Vec<Said> = reviewers
        .map(|seat| (seat, Opinion::of(playbook, &seat.reply)))
        .collect();
    let documents: BTreeSet<&String> = said.iter().flat_map(|(seat, _)| &seat.documents).collect();
    assessment.reference_docs = documents.into_iter().cloned().collect();
    assessment.questions = gathered(&said, |it| &it.questions);
    assessment.praise = gathered(&said, |it| &it.praise);
    assessment.info = gathered(&said, |it| &it.info);
    assessment.risk = risk(&said);
    let marks = playbook
        .dimensions()
        .iter()
        .filter_map(|&row| Some((row.into(), mark(row, &said, reading)?)));
    assessment.dimensions = marks.collect();

    let panel = triage.seats.iter().filter(|seat| seat.peer.is_some());
    assessment.panel = panel.map(|seat| seat.name.clone()).collect();
    assessment.degraded = reading.lost_a_peer;
    if !assessment.panel.is_empty() {
        let rows = playbook
            .dimensions()
            .iter()
            .filter_map(|row| disputed_row(row, &said));
        let scales = [Aspect::Rollback, Aspect::DataSensitivity];
        let risks = scales
            .into_iter()
            .filter_map(|aspect| disputed_risk(aspect, &said));
        let severities = reading
            .vetted
            .findings
            .iter()
            .filter_map(|it| disputed_severity(it, &said));
        assessment.contradictions = severities.chain(rows).chain(risks).collect();
    }
    Some(assessment)
}

fn gathered(said: &[Said], list: fn(&Opinion) -> &Vec<String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    said.iter()
        .flat_map(|(_, opinion)| list(opinion))
        .filter(|it| seen.insert(*it))
        .cloned()
        .collect()
}

/// On a scale, the least comforting answer; otherwise the first.
fn risk(said: &[Said]) -> BTreeMap<Aspect, String> {
    let mut risk = BTreeMap::new();
    for (&aspect, text) in said.iter().flat_map(|(_, opinion)| &opinion.risk) {
        let kept = risk.entry(aspect).or_insert_with(|| text.clone());
        if aspect.level(text) > aspect.level(kept) {
            kept.clone_from(text);
        }
    }
    risk
}

/// The worst mark. A good one counts only if those who gave it read every file between them.
fn mark(row: &str, said: &[Said], reading: &SeatResults) -> Option<Mark> {
    let marks = || {
        said.iter()
            .filter_map(|(seat, it)| Some((seat, *it.dimensions.get(row)?)))
    };
    let readers = marks().filter(|(seat, _)| seat.job != SeatJob::CrossSecurity);
    let examined: BTreeSet<&String> = readers.flat_map(|(seat, _)| &seat.paths).collect();
    let worst = marks().map(|(_, mark)| mark).max()?;
    (worst > Mark::Pass || reading.read.iter().all(|path| examined.contains(path))).then_some(worst)
}

fn disputed_row(row: &str, said: &[Said]) -> Option<String> {
    let marks = said
        .iter()
        .filter_map(|(seat, it)| Some((*seat, *it.dimensions.get(row)?)));
    let (worst_seat, worst) = marks.clone().max_by_key(|&(_, mark)| mark)?;
    let paths: BTreeSet<&String> = worst_seat.paths.iter().collect();
    let peers = marks.filter(|(seat, _)| seat.paths.iter().any(|path| paths.contains(path)));
    let (seat, best) = peers.min_by_key(|&(_, mark)| mark)?;
    (worst > Mark::Pass && best < worst)
        .then(|| dispute(row, [(seat, best.word()), (worst_seat, worst.word())]))
}

fn disputed_risk(aspect: Aspect, said: &[Said]) -> Option<String> {
    let levels = said
        .iter()
        .filter_map(|(seat, it)| Some((*seat, aspect.level(it.risk.get(&aspect)?)?)));
    let [low, high] = extremes(levels)?;
    let sides = [low, high].map(|(seat, level)| (seat, aspect.scale()[level]));
    (low.0.peer != high.0.peer).then(|| dispute(aspect.label(), sides))
}

/// A merged finding has the worst of its severities, so the others are read from the replies.
fn disputed_severity(finding: &Finding, said: &[Said]) -> Option<String> {
    let others = finding.duplicates.iter().map(|it| (&it.source, &it.title));
    let severities = others
        .chain([(&finding.source, &finding.title)])
        .filter_map(|(source, title)| {
            let (seat, _) = said
                .iter()
                .find(|(seat, _)| matches!(source, Source::Seat(name) if *name == seat.name))?;
            let proposals = seat.reply["findings"].as_array()?.iter();
            let same = proposals.filter(|it| it["title"].as_str().map(str::trim) == Some(title));
            Some((
                *seat,
                same.filter_map(|it| Severity::parse(it["severity"].as_str()?))
                    .max()?,
            ))
        });
    let sides = extremes(severities)?.map(|(seat, severity)| (seat, severity.name()));
    Some(dispute(
        &format!("Severity of \"{}\" at {}", finding.title, finding.location),
        sides,
    ))
}

/// The seats with the least and the greatest answer, if those differ.
fn extremes<'a, T: Ord + Copy>(
    answers: impl Iterator<Item = (&'a SeatReply, T)> + Clone,
) -> Option<[(&'a SeatReply, T); 2]> {
    let (low, high) = (
        answers.clone().min_by_key(|it| it.1)?,
        answers.max_by_key(|it| it.1)?,
    );
    (low.1 != high.1).then_some([low, high])
}

fn dispute(subject: &str, sides: [(&SeatReply, &str); 2]) -> String {
    let [one, other] = sides.map(|(seat, answer)| format!("{} says {answer}", seat.name));
    format!("{subject}: {one}, {other}.")
}
