//! The steps of a review of skills, in order.

use std::path::{Path, PathBuf};

use super::ask::ask_seats;
use super::assemble::assemble;
use super::check::{FoundPackages, PackageChecker};
use super::disk::DiskFolder;
use super::since::{Baseline, store_key};
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::code::text::digest;
use crate::config::{Config, UserSettings};
use crate::git::Repo;
use crate::process::{Cancel, Progress};
use crate::record::{
    Note, SKILLS_SCHEMA, SkillReview, SkillVerdict, SkillsReview, Status, Usage, Waiting,
};
use crate::seats::{ReplyBackend, SeatContext, SeatMode, SeatRun, SeatRunner};
use crate::skills::SkillClient;
use crate::store::{CurrentBranch, Saving, SinceOption, Store};

/// Everything about a review of skills that its caller decides.
#[derive(Debug, Clone, Default)]
pub struct SkillRequest {
    /// The working folder.
    pub start: PathBuf,
    pub paths: Vec<PathBuf>,
    /// Our own files and folders, which are no part of any skill.
    pub outputs: Vec<PathBuf>,
    pub client: Option<SkillClient>,
    /// No file that lies with the skills adds to them.
    pub settings: UserSettings,
    pub since: Option<SinceOption>,
    /// Who answers the seats.
    pub mode: SeatMode,
    /// The command line that repeats this review.
    pub command: String,
}

/// How a run of a review of skills ended.
pub enum SkillOutcome {
    Reviewed(SkillsReview),
    /// Seats await their replies in the exchange folder.
    Waiting(Waiting),
}

/// Reviews the skills under the request's paths.
pub fn run(
    request: &SkillRequest,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<SkillOutcome> {
    // Read the settings, and the reviews that `--since` names.
    let config = request.settings.resolve(None)?;
    let store = open_store(&request.start, &config, cancel)?;
    let mut masker = Masker::default();
    let backend = ReplyBackend::open(
        &request.mode,
        config.models.as_ref(),
        &request.start,
        &mut masker,
    );
    let baseline = match &request.since {
        Some(since) => Some(Baseline::read(
            since,
            &request.start,
            config.sizes,
            store.as_ref(),
        )?),
        None => None,
    };

    // Find the packages, and run the checks on each.
    progress.stage("checking the skills");
    let checker = PackageChecker {
        client: request.client,
        limits: config.sizes,
        has_model: backend.is_some(),
        cancel,
    };
    let mut found = FoundPackages::default();
    for path in &request.paths {
        let folder = DiskFolder::open(&request.start, path, &request.outputs, config.sizes)?;
        checker.check_folder(&folder, &mut found)?;
    }
    found.finish();
    let mut notes = found.notes();

    // Have seats judge what no check can.
    let mut from_seats = Vec::new();
    let mut usage = Usage::default();
    if let Some(backend) = backend {
        let context = SeatContext::without_repository(&masker, progress, cancel);
        let seats = SeatRunner::start(
            backend,
            context,
            config.budget,
            store.as_ref().map(|(store, _)| store),
        )?;
        from_seats = ask_seats(&found.packages, &seats, &config, &masker);
        match seats.finish()? {
            SeatRun::Done(spent) => {
                usage = spent.usage;
                if spent.can_resume {
                    notes.push(Note::resume(&request.command));
                }
            }
            SeatRun::Waiting(pending) => {
                let next = masker.mask(&request.command).into_owned();
                return Ok(SkillOutcome::Waiting(Waiting::for_replies(pending, next)));
            }
        }
    }
    cancel.check()?;

    // A review under `--since` is not kept, so that what was submitted stays the baseline.
    let mut skills = assemble(&found.packages, &from_seats);
    if let Some(baseline) = &baseline {
        notes.extend(baseline.carry_into(&mut skills));
    } else if let Some((store, branch)) = &store {
        notes.extend(save(&skills, &request.start, store, branch));
    }

    // The worst comes first.
    skills.sort_by_cached_key(|skill| {
        (
            SkillVerdict::rank(skill.verdict),
            skill.score,
            skill.status != Status::Incomplete,
            skill.path.clone(),
        )
    });
    Ok(SkillOutcome::Reviewed(SkillsReview {
        schema: SKILLS_SCHEMA.into(),
        status: overall_status(&skills, &found),
        digest: overall_digest(&skills),
        model: request.mode.model_name(config.models.as_ref()),
        skills,
        notes: masker.mask_all(&notes)?,
        usage,
    }))
}

/// The store of the repository around the working folder, and what is checked out there. Skills need
/// no repository, and no git.
fn open_store(
    start: &Path,
    config: &Config,
    cancel: &Cancel,
) -> Result<Option<(Store, CurrentBranch)>> {
    let repo = Repo::discover(Some(start), cancel);
    cancel.check()?;
    let Ok(Some(repo)) = repo else {
        return Ok(None);
    };
    let Some(git_dir) = &repo.common_dir else {
        return Ok(None);
    };
    let branch = match repo.current_branch()? {
        Some(name) if repo.is_default_branch(&name)? => CurrentBranch::DefaultBranch(name),
        Some(name) => CurrentBranch::Branch(name),
        None => CurrentBranch::Detached(
            repo.commit("HEAD")?
                .map(|id| id.to_string())
                .unwrap_or_default(),
        ),
    };
    Ok(Some((
        Store::new(git_dir, Saving::when(config.save)),
        branch,
    )))
}

/// Keeps the reviews for `--since last`, and gives a note if that fails. An incomplete one is not
/// kept, as it would hide what is new since the last whole review.
fn save(
    skills: &[SkillReview],
    start: &Path,
    store: &Store,
    branch: &CurrentBranch,
) -> Option<Note> {
    if skills.is_empty() {
        return None;
    }
    let complete = skills
        .iter()
        .filter(|skill| skill.status != Status::Incomplete);
    let keyed = complete.map(|skill| (store_key(start, skill), skill.clone()));
    let why = store.save_skills(branch, keyed).err()?;
    Some(Note::new(format!("This review was not saved: {why}.")))
}

fn overall_status(skills: &[SkillReview], found: &FoundPackages) -> Status {
    if !found.missed.is_empty()
        || skills
            .iter()
            .any(|skill| skill.status == Status::Incomplete)
    {
        return Status::Incomplete;
    }
    skills.first().map_or(Status::Empty, |skill| skill.status)
}

/// One skill's own digest, or a digest of them all.
fn overall_digest(skills: &[SkillReview]) -> String {
    let mut digests: Vec<&String> = skills.iter().map(|skill| &skill.digest).collect();
    digests.sort_unstable();
    match digests[..] {
        [only] => only.clone(),
        _ => digest(digests),
    }
}
