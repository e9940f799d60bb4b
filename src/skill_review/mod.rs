//! The review of skills, plugins and marketplaces, from their folders to the record.

mod ask;
mod checked_package;
mod disk;
mod model_files;
mod record;
mod seat_finding;
mod since;

pub use self::record::NO_MODEL;
#[cfg(test)]
pub use self::seat_finding::skill_finding;

use std::path::{Path, PathBuf};

use self::checked_package::{Examiner, Survey};
use self::disk::Disk;
use self::since::{Earlier, key};
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::code::text::{digest, some_of};
use crate::config::{Config, UserSettings};
use crate::git::Repo;
use crate::process::{Cancel, Progress};
use crate::record::{
    Note, SKILLS_SCHEMA, SkillReview, SkillVerdict, SkillsReview, Status, Usage, Waiting,
};
use crate::seats::{ReplyBackend, SeatContext, SeatMode, SeatRun, SeatRunner};
use crate::skills::SkillClient;
use crate::store::{CurrentBranch, Saving, SinceOption, Store};

/// All that a front end decides.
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
    pub mode: SeatMode,
    /// The command line that repeats this review.
    pub command: String,
}

pub enum SkillOutcome {
    Reviewed(SkillsReview),
    Waiting(Waiting),
}

pub fn run(
    request: &SkillRequest,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<SkillOutcome> {
    let config = request.settings.resolve(None)?;
    let store = store(&request.start, &config, cancel)?;
    let mut masker = Masker::default();
    let answerer = ReplyBackend::open(
        &request.mode,
        config.models.as_ref(),
        &request.start,
        &mut masker,
    );
    let earlier = request
        .since
        .as_ref()
        .map(|it| Earlier::read(it, &request.start, config.sizes, store.as_ref()))
        .transpose()?;

    progress.stage("checking the skills");
    let examiner = Examiner {
        client: request.client,
        limits: config.sizes,
        has_model: answerer.is_some(),
        cancel,
    };
    let Survey {
        packages: all,
        missed,
        archives,
    } = examine(request, examiner)?;
    let mut notes = Vec::from_iter(missed.iter().map(Note::new));
    if !archives.is_empty() {
        let names = some_of(&archives);
        notes.push(Note::new(format!(
            "Not reviewed: {names}. Unpack an archive that holds a skill."
        )));
    }

    let mut judgements: Vec<_> = all.iter().map(|_| None).collect();
    let mut usage = Usage::default();
    if let Some(backend) = answerer {
        let context = SeatContext::without_repository(&masker, progress, cancel);
        let replies = store.as_ref().map(|(store, _)| store);
        let seats = SeatRunner::start(backend, context, config.spending, replies)?;
        judgements = ask::ask_seats(&all, &seats, &config, &masker)
            .into_iter()
            .map(Some)
            .collect();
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

    let mut skills = record::assemble(&all, &judgements);
    match (&earlier, &store) {
        (Some(earlier), _) => notes.extend(earlier.carry(&mut skills)),
        // A review under `--since` is not kept, so that what was submitted stays the baseline.
        (None, Some((store, checkout))) if !skills.is_empty() => {
            // Nor is an incomplete one, which would hide what is new since the last whole review.
            let whole = skills.iter().filter(|it| it.status != Status::Incomplete);
            let keyed = whole.map(|it| (key(&request.start, it), it.clone()));
            let problem = store.save_skills(checkout, keyed).err();
            notes
                .extend(problem.map(|why| Note::new(format!("This review was not saved: {why}."))));
        }
        (None, _) => {}
    }
    skills.sort_by_cached_key(|it| {
        (
            SkillVerdict::rank(it.verdict),
            it.score,
            it.status != Status::Incomplete,
            it.path.clone(),
        )
    });
    Ok(SkillOutcome::Reviewed(SkillsReview {
        schema: SKILLS_SCHEMA.into(),
        status: status(&skills, missed.is_empty()),
        digest: digest_of(&skills),
        model: request.mode.model_name(config.models.as_ref()),
        skills,
        notes: masker.mask_all(&notes)?,
        usage,
    }))
}

/// The store of the repository around the working folder, and what is checked out there.
/// Skills need no repository, and no git.
fn store(start: &Path, config: &Config, cancel: &Cancel) -> Result<Option<(Store, CurrentBranch)>> {
    let repo = Repo::discover(Some(start), cancel);
    cancel.check()?;
    let saving = Saving::when(config.save);
    let Ok(Some(repo)) = repo else {
        return Ok(None);
    };
    let Some(git_dir) = &repo.common_dir else {
        return Ok(None);
    };
    Ok(Some((Store::new(git_dir, saving), checkout(&repo)?)))
}

fn checkout(repo: &Repo) -> Result<CurrentBranch> {
    Ok(match repo.current_branch()? {
        Some(name) if repo.is_default_branch(&name)? => CurrentBranch::DefaultBranch(name),
        Some(name) => CurrentBranch::Branch(name),
        None => CurrentBranch::Detached(
            repo.commit("HEAD")?
                .map(|id| id.to_string())
                .unwrap_or_default(),
        ),
    })
}

fn examine(request: &SkillRequest, examiner: Examiner) -> Result<Survey> {
    let mut all = Survey::default();
    for path in &request.paths {
        let disk = Disk::open(&request.start, path, &request.outputs, examiner.limits)?;
        let Survey {
            packages,
            missed,
            archives,
        } = examiner.examine(&disk)?;
        all.packages.extend(packages);
        all.missed.extend(missed);
        all.archives.extend(archives);
    }
    // Of a folder that was named twice, the reading that saw its plugin is kept.
    all.packages
        .sort_by_cached_key(|it| (it.place.clone(), it.kind as u8, it.parent.is_none()));
    all.packages
        .dedup_by(|later, kept| (&later.place, later.kind) == (&kept.place, kept.kind));
    record::compare_siblings(&mut all.packages);
    Ok(all)
}

fn status(skills: &[SkillReview], is_all_found: bool) -> Status {
    match skills.first() {
        _ if !is_all_found || skills.iter().any(|it| it.status == Status::Incomplete) => {
            Status::Incomplete
        }
        Some(first) => first.status,
        None => Status::Empty,
    }
}

fn digest_of(skills: &[SkillReview]) -> String {
    let mut digests = Vec::from_iter(skills.iter().map(|it| &it.digest));
    digests.sort_unstable();
    if let [only] = digests[..] {
        only.clone()
    } else {
        digest(digests)
    }
}
