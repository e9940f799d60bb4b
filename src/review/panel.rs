//! Seats the panel that triage planned, and runs it to the end of vetting.

use std::collections::HashMap;

use super::Request;
use super::coverage::Skip;
use super::desk::Desk;
use super::load::Loaded;
use super::reading::{self, Reading};
use super::rounds::Previous;
use super::setting::Setting;
use crate::change::{Change, FileChange};
use crate::context::{Background, Callers, Listing, Toolbox, is_withheld, masked};
use crate::error::Result;
use crate::finding::Finding;
use crate::mask::Masker;
use crate::pipeline::{self, Answerer, Mode, Progress, Refutation, Seating, Surroundings, Vetting};
use crate::process::Cancel;
use crate::report::{Note, PendingSeat, SeatEstimate, Usage};
use crate::seats::{Briefing, questions_in};
use crate::store::Store;
use crate::triage::Triage;
use crate::util::map_on_cores;
use crate::verdict::{Contract, Playbook};
use crate::vet::Candidate;

const MOST_QUESTIONS: usize = 5;

pub(super) enum Sitting {
    Done(Box<Reading>, Usage),
    Waiting(Vec<PendingSeat>),
    Planned(Vec<SeatEstimate>),
}

pub(super) struct Panel<'a> {
    pub request: &'a Request,
    pub loaded: &'a Loaded,
    pub triage: &'a Triage,
    /// What the checks found.
    pub known: &'a [Finding],
    pub previous: Option<&'a Previous>,
    pub setting: &'a Setting,
    pub background: &'a Background,
    pub store: Option<&'a Store>,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
}

impl Panel<'_> {
    /// `None` if nobody is to be asked.
    pub fn sit(&self, masker: &mut Masker) -> Result<Option<Sitting>> {
        let Loaded { change, config, .. } = self.loaded;
        let start = self.request.scope.start()?;
        let mode = &self.request.mode;
        let answerer = Answerer::open(mode, config.models.as_ref(), &start, masker);
        if answerer.is_none() && !matches!(mode, Mode::DryRun) {
            return Ok(None);
        }
        self.progress.stage("preparing the seats");
        let masker = &*masker;
        let toolbox =
            self.loaded.repository.as_deref().map(|head| Toolbox::new(head, change, masker));
        let toolbox = toolbox.as_ref();

        let (readable, hidden): (Vec<_>, Vec<_>) = change.files.iter().partition(|it| readable(it));
        let shown = Change { files: map_on_cores(&readable, |file| masked(file, masker)) };
        let listings = map_on_cores(&shown.files, Listing::of);
        let listings: HashMap<&str, &Listing> =
            listings.iter().map(|it| (it.file.path.as_str(), it)).collect();
        let shared = self.background.shared(masker) + &self.setting.shared(masker);
        let desk = Desk {
            triage: self.triage,
            shown: &shown,
            listings: &listings,
            hidden: hidden.into_iter().map(why_hidden).collect(),
            known: self.known,
            playbook: Playbook::of(config.contract),
            // The other contracts say what to report, and in a loop a nit would cost a round.
            wants_nits: config.nits
                && config.contract == Contract::Pr
                && self.request.rejoinder.is_none(),
            background: self.background,
            briefing: Briefing { rules: &self.loaded.rules, contract: config.contract, masker },
            callers: toolbox
                .map(|toolbox| Callers::of(change, toolbox))
                .transpose()?
                .unwrap_or_default(),
            masker,
            budget: config.spending.material_bytes(shared.len()),
            shared,
            brief: self.setting.brief(masker),
        };

        let tree = self.loaded.tree();
        let around = Surroundings {
            masker,
            toolbox,
            tree: &tree,
            progress: self.progress,
            cancel: self.cancel,
        };
        let Some(answerer) = answerer else { return Ok(Some(Sitting::Planned(estimates(&desk)))) };
        let hear = |seating: &dyn Seating| self.hear(&desk, seating, toolbox);
        Ok(Some(match answerer.sit(around, config.spending, self.store, hear)? {
            pipeline::Sitting::Done {
                result: mut reading,
                usage,
                estimated_tokens,
                can_resume,
            } => {
                reading.estimated_tokens = estimated_tokens;
                reading
                    .vetted
                    .notes
                    .extend(can_resume.then(|| Note::resume(&self.request.command)));
                Sitting::Done(reading.into(), usage)
            }
            pipeline::Sitting::Waiting(pending) => Sitting::Waiting(pending),
        }))
    }

    fn hear<'a>(
        &self,
        desk: &'a Desk<'a>,
        seating: &'a dyn Seating,
        toolbox: Option<&'a Toolbox<'a>>,
    ) -> Reading {
        let (mut reading, claims) = reading::read(desk, seating);
        let Desk { shown, listings, ref shared, briefing, budget, .. } = *desk;
        let bench = Refutation { seating, shown, listings, toolbox, shared, briefing, budget };
        let mut vetting = Vetting::new(bench, self.known);
        vetting.vetted = std::mem::take(&mut reading.vetted);
        // What a later stage asks depends on every earlier reply.
        let candidates = if seating.is_waiting() { Vec::new() } else { vetting.candidates(claims) };
        let candidates = candidates.into_iter().map(|it| self.with_dispute(it)).collect();
        if !self.loaded.config.refute {
            vetting.accept_unrefuted(candidates);
        } else if !seating.is_waiting() {
            vetting.refute(candidates);
        }
        let previous = self.previous.filter(|_| !seating.is_waiting());
        if let Some(previous) = previous {
            let doubtful = previous.doubtful(&vetting.vetted.findings, self.loaded, self.request);
            vetting.recheck(doubtful.into_iter().map(|it| self.with_dispute(it)).collect());
        }
        reading.vetted = vetting.vetted;
        previous.into_iter().for_each(|previous| reading.spare(&previous.settled));
        reading
            .vetted
            .notes
            .extend(self.triage.notes.iter().map(|it| Note::about(Note::DEPTH, it)));
        if self.request.rejoinder.is_some() {
            let asked =
                Vec::from_iter(reading.replies.iter().flat_map(|it| questions_in(&it.reply)));
            reading.vetted.notes.extend(
                asked.into_iter().take(MOST_QUESTIONS).map(|it| Note::about(Note::QUESTION, it)),
            );
        }
        reading
    }

    fn with_dispute(&self, mut candidate: Candidate) -> Candidate {
        let dispute = self.previous.and_then(|it| it.dispute(&candidate.finding, self.request));
        candidate.hints.extend(dispute.map(|words| {
            format!(
                "its author disputes it, which proves nothing unless the code bears it out: {words}"
            )
        }));
        candidate
    }
}

/// Whether a model may be shown it.
pub(super) fn readable(file: &FileChange) -> bool {
    Skip::of(file).is_none() && !is_withheld(file)
}

fn why_hidden(file: &FileChange) -> String {
    format!(
        "{:?} {}: {}",
        file.path,
        file.kind().name(),
        Skip::of(file).as_ref().map_or("withheld", Skip::reason)
    )
}

fn estimates(desk: &Desk) -> Vec<SeatEstimate> {
    let estimate = |assignment| {
        let seat = desk.seat(&assignment, &[]);
        SeatEstimate {
            estimated_tokens: seat.prompt().len().div_ceil(4),
            name: seat.name,
            role: seat.role.name(),
            paths: assignment.bundle.paths().into_iter().map(Into::into).collect(),
        }
    };
    desk.assignments().into_iter().map(estimate).collect()
}
