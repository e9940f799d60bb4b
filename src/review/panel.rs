//! Seats the panel that triage planned, and runs it to the end of vetting.

use std::collections::HashMap;

use super::coverage::Skip;
use super::desk::Desk;
use super::load::Loaded;
use super::reading::{self, Reading};
use super::rounds::Previous;
use super::setting::Setting;
use super::vetting::Vetting;
use super::{Mode, Request};
use crate::change::{Change, FileChange};
use crate::context::{Callers, Listing, Toolbox, is_withheld, masked};
use crate::error::Result;
use crate::finding::Finding;
use crate::mask::Masker;
use crate::pipeline::{Backends, Exchange, Live, Progress, Seating, Surroundings};
use crate::process::Cancel;
use crate::report::{Note, PendingSeat, SeatEstimate, Usage};
use crate::seats::Briefing;
use crate::store::Store;
use crate::triage::Triage;
use crate::util::map_on_cores;
use crate::verdict::Playbook;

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
    pub store: Option<&'a Store>,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
}

impl Panel<'_> {
    /// `None` if nobody is to be asked.
    pub fn sit(&self, masker: &mut Masker) -> Result<Option<Sitting>> {
        let Loaded { change, config, scope, .. } = self.loaded;
        let start = self.request.scope.start()?;
        let backends = match (&self.request.mode, &config.models) {
            (Mode::Ask, None) => return Ok(None),
            (Mode::Ask, Some(models)) => Some(Backends::open(models, &start, masker)),
            (Mode::DryRun | Mode::Exchange(_), _) => None,
        };
        self.progress.stage("preparing the seats");
        let masker = &*masker;
        let toolbox =
            self.loaded.repository.as_deref().map(|head| Toolbox::new(head, change, masker));
        let toolbox = toolbox.as_ref();

        let (readable, hidden): (Vec<_>, Vec<_>) =
            change.files.iter().partition(|it| Skip::of(it).is_none() && !is_withheld(it));
        let shown = Change { files: map_on_cores(&readable, |file| masked(file, masker)) };
        let listings = map_on_cores(&shown.files, Listing::of);
        let listings: HashMap<&str, &Listing> =
            listings.iter().map(|it| (it.file.path.as_str(), it)).collect();
        let background = self.loaded.background()?;
        let shared = background.shared(masker) + &self.setting.shared(masker);
        let desk = Desk {
            triage: self.triage,
            shown: &shown,
            listings: &listings,
            hidden: hidden.into_iter().map(why_hidden).collect(),
            known: self.known,
            playbook: Playbook::of(config.contract),
            background: &background,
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

        let tree = [&scope.base, &scope.head, &scope.snapshot]
            .map(|id| id.as_deref().unwrap_or_default())
            .join(" ");
        let around = Surroundings {
            masker,
            toolbox,
            tree: &tree,
            progress: self.progress,
            cancel: self.cancel,
        };
        let sitting = match (&self.request.mode, &backends) {
            (Mode::Exchange(folder), _) => {
                let exchange = Exchange::open(folder, around, config.spending.reply_bytes)?;
                let reading = self.hear(&desk, &exchange, toolbox);
                let pending = exchange.publish()?;
                if pending.is_empty() {
                    Sitting::Done(reading.into(), Usage::default())
                } else {
                    Sitting::Waiting(pending)
                }
            }
            (_, Some(backends)) => {
                let live = Live::new(backends, around, config.spending, self.store);
                let mut reading = self.hear(&desk, &live, toolbox);
                if live.can_resume() {
                    let command = &self.request.command;
                    reading.notes.push(Note::new(format!(
                        "To resume once the limit resets, run: {command}"
                    )));
                }
                Sitting::Done(reading.into(), live.usage())
            }
            (_, None) => Sitting::Planned(estimates(&desk)),
        };
        Ok(Some(sitting))
    }

    fn hear<'a>(
        &self,
        desk: &'a Desk<'a>,
        seating: &'a dyn Seating,
        toolbox: Option<&'a Toolbox<'a>>,
    ) -> Reading {
        let (reading, claims) = reading::read(desk, seating);
        let mut vetting = Vetting { desk, seating, toolbox, reading };
        // What a later stage asks depends on every earlier reply.
        let candidates = if seating.is_waiting() { Vec::new() } else { vetting.candidates(claims) };
        if !self.loaded.config.refute {
            vetting.accept_unrefuted(candidates);
        } else if !seating.is_waiting() {
            vetting.refute(candidates);
        }
        if let Some(previous) = self.previous.filter(|_| !seating.is_waiting()) {
            vetting.reading.spare(&previous.settled);
            if self.loaded.config.refute {
                vetting.recheck(previous.doubtful(&vetting.reading.findings, self.loaded));
            }
        }
        vetting
            .reading
            .notes
            .extend(self.triage.notes.iter().map(|it| Note::about(Note::DEPTH, it)));
        vetting.reading
    }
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
