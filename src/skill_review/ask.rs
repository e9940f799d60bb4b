//! Has seats judge what no check can. They add findings, and have no way to clear a check's.
//!
//! Every package is read before any is vetted, so that an exchange folder gets all of a stage's
//! prompts at once.

use std::collections::BTreeSet;

use super::check::CheckedPackage;
use super::model_files::ModelFiles;
use super::seat_finding::skill_finding;
use crate::checks::Rules;
use crate::code::change::{Lines, Side};
use crate::code::finding::{Finding, Location, Source};
use crate::code::mask::Masker;
use crate::code::text::some_of;
use crate::config::Config;
use crate::record::{Contract, Rejected};
use crate::seats::prompts::{self, RulesBriefing};
use crate::seats::{
    AnsweredTask, Claim, ContextSize, Excerpt, ReplySource, SeatTask, ShownChange, SkillReply,
    pack, read_files,
};
use crate::skills::{Inspection, Kind, NotReviewed};
use crate::vet::{self, Anchorer, VetSubject, Vetted};

/// The most enhancements that are taken from one seat, and the most questions from all.
const MAX_REMARKS: usize = 3;

/// What the seats made of one package.
#[derive(Default)]
pub(super) struct SkillSeatResults {
    pub found: Inspection,
    pub rejected: Vec<Rejected>,
    pub done_well: Option<String>,
    pub questions: Vec<String>,
    pub enforces_discipline: bool,
    /// Whether a seat read every file that is for a model.
    pub is_whole: bool,
}

/// What the seats of one package are given.
struct PackageMaterial<'a> {
    name: &'a str,
    files: &'a ModelFiles,
    shown: ShownChange<'a>,
    /// The text that each of its seats gets.
    shared: String,
    /// How many bytes of files a seat has room for.
    budget: usize,
    /// What the checks found.
    known: Vec<Finding>,
}

/// The replies of one package's seats, before vetting.
#[derive(Default)]
struct PackageReplies<'a> {
    results: SkillSeatResults,
    claims: Vec<Claim>,
    unread: BTreeSet<&'a str>,
    /// Why seats failed.
    failures: BTreeSet<String>,
}

/// The seats' results for each package that has files for a model.
pub(super) fn ask_seats(
    packages: &[CheckedPackage],
    source: &dyn ReplySource,
    config: &Config,
    masker: &Masker,
) -> Vec<SkillSeatResults> {
    let materials: Vec<PackageMaterial> = packages
        .iter()
        .filter_map(|package| PackageMaterial::new(package, packages, config))
        .collect();

    // Ask.
    let tasks = materials
        .iter()
        .enumerate()
        .flat_map(|(index, material)| material.tasks(index))
        .collect();
    let seat_for = |task: &SeatTask| {
        let material = &materials[task.subject];
        prompts::skill::seat(task, &material.shared, &material.known)
    };
    let mut replies: Vec<PackageReplies> = materials
        .iter()
        .map(|_| PackageReplies::default())
        .collect();
    for answered in read_files(source, tasks, &seat_for) {
        replies[answered.task.subject].add(answered);
    }

    // Vet. A package has no rules files, and all of it counts as new.
    let rules = RulesBriefing {
        rules: &Rules::default(),
        contract: Contract::default(),
        masker,
    };
    let mut subjects = Vec::new();
    for (material, replies) in materials.iter().zip(&replies) {
        subjects.push(VetSubject {
            claims: &replies.claims,
            shown: &material.shown,
            toolbox: None,
            known: &material.known,
            rules,
            shared: &material.shared,
            budget: material.budget,
            context: ContextSize::WholeFiles,
            refute: config.refute,
            proving: None,
            earlier: None,
        });
    }
    let vetted = vet::run(source, &subjects);

    let all = materials.iter().zip(replies).zip(vetted);
    all.map(|((material, replies), vetted)| replies.finish(material.files, vetted))
        .collect()
}

impl<'a> PackageMaterial<'a> {
    fn new(package: &'a CheckedPackage, all: &[CheckedPackage], config: &Config) -> Option<Self> {
        let files = package.model_files.as_ref()?;
        let siblings = all.iter().filter(|other| {
            other.kind == Kind::Skill
                && other.folder != package.folder
                && other.folder.parent() == package.folder.parent()
        });
        let shared = prompts::skill::shared(
            package.kind,
            &package.profile,
            siblings.map(|other| &other.profile),
        );
        let mut known = Vec::new();
        for finding in &package.inspection.findings {
            known.push(Finding::new(
                Source::Check(finding.rule.clone()),
                finding.severity.vetting_severity(),
                Location::new(&finding.path, Side::Head, finding.line.map(Lines::one)),
                finding.issue.clone(),
            ));
        }
        Some(Self {
            name: &package.profile.name,
            files,
            shown: ShownChange::new(&files.shown),
            budget: config.budget.material_bytes(shared.len()),
            shared,
            known,
        })
    }

    /// The tasks that read every file, with those at the package's root first.
    fn tasks(&'a self, subject: usize) -> Vec<SeatTask<'a>> {
        // A seat's name becomes a file's, and a skill's name can be anything.
        let name = self
            .name
            .replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
        let mut files = self.shown.files();
        files.sort_by_key(|annotated| annotated.file.path.contains('/'));
        let mut tasks = Vec::new();
        let excerpts = files.into_iter().map(Excerpt::whole).collect();
        for bundle in pack(excerpts, self.budget) {
            let task = SeatTask::reviewer(format!("review-{name:.40}"), &self.shown, bundle);
            tasks.push(SeatTask { subject, ..task });
        }
        tasks
    }
}

impl<'a> PackageReplies<'a> {
    fn add(&mut self, answered: AnsweredTask<'a, SkillReply>) {
        let read = answered.paths_read();
        self.unread.extend(
            answered
                .task
                .bundle
                .paths()
                .into_iter()
                .filter(|path| !read.contains(path)),
        );
        let reply = match answered.reply {
            Ok((reply, _)) => reply,
            Err(error) => {
                self.failures.insert(error.to_string());
                return;
            }
        };
        let results = &mut self.results;
        if results.done_well.is_none()
            && let Some(strength) = reply.done_well
            && Anchorer::new(answered.task.shown.change)
                .locate(&strength.path, &strength.quote)
                .is_some()
        {
            results.done_well = Some(strength.text);
        }
        results.enforces_discipline |= reply.enforces_discipline;
        results.questions.extend(reply.questions);
        results
            .found
            .enhancements
            .extend(reply.enhancements.into_iter().take(MAX_REMARKS));
        self.claims.extend(reply.review.into_claims("review"));
    }

    /// Adds what vetting made of the claims, and declares all that no model read.
    fn finish(self, files: &ModelFiles, vetted: Vetted) -> SkillSeatResults {
        let mut results = self.results;
        results.questions.truncate(MAX_REMARKS);
        results.is_whole = self.unread.is_empty();

        // The unchallenged findings only restate the checks' own.
        results.rejected = vetted.rejected;
        for finding in vetted.findings {
            match skill_finding(&finding, &files.shown) {
                Ok(finding) => results.found.findings.push(finding),
                Err(reason) => results.rejected.push(Rejected::new(finding, reason)),
            }
        }

        let not_reviewed = &mut results.found.not_reviewed;
        if !self.unread.is_empty() {
            let mut reason = format!(
                "Not read by the model: {}.",
                some_of(&Vec::from_iter(self.unread))
            );
            for failure in self.failures {
                reason += &format!(" Its seat failed: {failure}");
            }
            not_reviewed.push(NotReviewed {
                path: None,
                reason,
                incomplete: true,
            });
        }
        if !files.others.is_empty() {
            let reason = format!("Read by the checks alone: {}", some_of(&files.others));
            not_reviewed.push(NotReviewed {
                path: None,
                reason,
                incomplete: false,
            });
        }
        for item in vetted.unverified {
            not_reviewed.push(NotReviewed {
                path: None,
                reason: item.text,
                incomplete: item.incomplete,
            });
        }
        for note in vetted.notes.into_iter().filter(|note| note.topic.is_some()) {
            not_reviewed.push(NotReviewed {
                path: None,
                reason: note.text,
                incomplete: false,
            });
        }
        results
    }
}
