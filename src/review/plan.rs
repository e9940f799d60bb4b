//! The plan stage: decides who reads what, given what an earlier round has read.

use std::collections::{BTreeMap, BTreeSet};

use tracing::debug;

use super::load::{LoadedReview, PinnedChange};
use super::request::{PlaybookFlags, Purpose, ReviewRequest};
use crate::code::change::{Change, ScopeKind, Side};
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::code::parallel::map_on_cores;
use crate::code::text::digest;
use crate::config::Config;
use crate::history::{self, ContextDigests, EarlierRound, PresentReview, PreviousRound};
use crate::model::{CodeAccess, ModelSpec};
use crate::process::Progress;
use crate::record::{Contract, MAX_FILES, Playbook, Review, Status};
use crate::seats::prompts::{RulesBriefing, instructions};
use crate::seats::{Background, LinesToReread, SeatMode, SeatRole};
use crate::store::{SinceOption, Store, input_name, read_text, review_in};
use crate::triage::{self, MAX_SMALL_LINES, Triage, TriageOptions};

/// The hex digits that are kept of the digest of a file's context.
const CONTEXT_DIGEST_DIGITS: usize = 16;

/// What a review will do.
pub(super) struct ReviewPlan {
    /// The tier, and the seats with their files.
    pub triage: Triage,
    /// What the record names as its model; `None` if the checks run alone.
    pub model: Option<String>,
    /// The commit messages and the guidance; empty if no model will read them.
    pub background: Background,
    /// What shapes a seat's reading of each file; empty if no model will read it.
    pub contexts: ContextDigests,
    /// The round that this one follows, in a re-review.
    pub earlier: Option<EarlierRound>,
    /// In a re-review, the lines to read again in each file that needs no whole second reading.
    pub reread: LinesToReread,
    /// Whether reviewers are shown every changed file whole.
    pub reads_whole_files: bool,
    pub lookups: Lookups,
    /// Whether an Editor will answer the review.
    pub is_loop_pass: bool,
}

/// Which seats can look at code beyond their prompts.
pub struct Lookups {
    pub by_reviewers: bool,
    pub by_refuters: bool,
}

/// Plans the review of a loaded change.
pub(super) fn plan(
    request: &ReviewRequest,
    loaded: &LoadedReview,
    progress: &dyn Progress,
) -> Result<ReviewPlan> {
    let pinned = &loaded.pinned;
    let config = &pinned.config;
    let options = TriageOptions {
        tier: config.tier,
        cap: config.tier_cap,
        sensitive: &config.sensitive,
    };
    let mut plan = ReviewPlan {
        triage: triage::triage(&pinned.change, &options),
        model: request.mode.model_name(config.models.as_ref()),
        background: Background::default(),
        contexts: ContextDigests::new(),
        earlier: None,
        reread: LinesToReread::new(),
        reads_whole_files: reads_whole_files(pinned),
        lookups: Lookups::new(&request.mode, pinned),
        is_loop_pass: request.purpose.is_loop_pass(),
    };
    if Playbook::of(config.contract).is_some() {
        plan_playbook(request.playbook, pinned, &mut plan.triage, progress);
    }
    if plan.model.is_some() || request.mode.is_dry_run() {
        plan.background = pinned.background()?;
        plan.contexts = context_digests(loaded, &plan.background);
    }
    if let Some(review) = earlier_review(request, loaded)? {
        let disputes = match &request.purpose {
            Purpose::LoopPass(pass) => pass.disputes.clone(),
            Purpose::Review { .. } | Purpose::Eval => BTreeMap::new(),
        };
        plan.follow(review, disputes, pinned);
    }
    Ok(plan)
}

/// Whether the user, the contract or the scope asks for whole files.
fn reads_whole_files(pinned: &PinnedChange) -> bool {
    pinned.config.whole_files
        || pinned.config.contract == Contract::Rules
        || pinned.scope.kind == ScopeKind::Paths
}

impl Lookups {
    /// Whoever answers through an exchange folder has its copy of the code. A seat command has nothing.
    fn new(mode: &SeatMode, pinned: &PinnedChange) -> Self {
        let has_repository = pinned.repository().is_some();
        let can_look = |model: &ModelSpec| has_repository && model.access() != CodeAccess::Unknown;
        match &pinned.config.models {
            Some(models) if !matches!(mode, SeatMode::Exchange(_)) => Self {
                by_reviewers: can_look(&models.review),
                by_refuters: can_look(&models.refute),
            },
            _ => Self {
                by_reviewers: has_repository,
                by_refuters: has_repository,
            },
        }
    }
}

impl ReviewPlan {
    /// The earlier round, with its findings traced to the present code.
    pub fn previous_round<'a>(
        &'a self,
        pinned: &'a PinnedChange,
        masker: &'a Masker,
    ) -> Result<Option<PreviousRound<'a>>> {
        let Some(earlier) = &self.earlier else {
            return Ok(None);
        };
        let tracer = pinned.tracer(masker);
        PreviousRound::new(earlier, &tracer, &pinned.scope, &pinned.config).map(Some)
    }

    /// The paths that no seat reads again, since the earlier round read them as they are.
    pub fn settled_files(&self) -> impl Iterator<Item = &String> {
        let without_lines = self.reread.iter().filter(|(_, lines)| lines.is_empty());
        without_lines.map(|(path, _)| path)
    }

    /// Makes this a further round of `review`. No seat reads again what that has settled.
    fn follow(
        &mut self,
        review: Review,
        disputes: BTreeMap<String, String>,
        pinned: &PinnedChange,
    ) {
        let mut settled = BTreeSet::new();
        if let Some(reason) = self.why_not_reusable(&review, &pinned.config) {
            debug!(
                reason,
                "every file is read again, and not taken from the earlier round"
            );
        } else {
            settled = history::settled_files(&review, &pinned.change, &self.contexts);
            if !self.reads_whole_files {
                self.reread = history::lines_to_reread(&review, &pinned.change, &self.contexts);
            }
            self.reread
                .extend(settled.iter().map(|path| (path.clone(), Vec::new())));
            self.leave_out_what_is_settled(&pinned.change);
        }
        self.earlier = Some(EarlierRound {
            review,
            settled,
            disputes,
        });
    }

    /// Takes the settled files from the seats. A small fix needs no collectors either.
    fn leave_out_what_is_settled(&mut self, change: &Change) {
        for path in self.settled_files() {
            debug!(
                path,
                "no seat reads a file again: the earlier round read it as it is"
            );
        }
        let mut paths_left = BTreeSet::new();
        for seat in &mut self.triage.seats {
            let is_settled = |path: &String| self.reread.get(path).is_some_and(Vec::is_empty);
            seat.paths.retain(|path| !is_settled(path));
            paths_left.extend(seat.paths.clone());
        }

        let mut lines_left = 0;
        for file in paths_left.iter().filter_map(|path| change.file(path)) {
            lines_left += match self.reread.get(&file.path) {
                Some(reread) => reread.iter().map(|lines| lines.count()).sum(),
                None => file.changed_lines(Side::Head).count(),
            };
        }
        let is_small = !self.reread.is_empty() && lines_left <= MAX_SMALL_LINES;
        self.triage
            .seats
            .retain(|seat| !(seat.paths.is_empty() || (is_small && seat.job.collects())));
    }

    /// Why an earlier review's reading cannot stand in for this one's; `None` if it can.
    fn why_not_reusable(&self, earlier: &Review, config: &Config) -> Option<&'static str> {
        if !config.budget.use_cache {
            Some("`--no-cache` is set")
        } else if earlier.status != Status::Complete {
            // An incomplete review may have read a file, and then lost what it found there.
            Some("that round was incomplete, or had no model")
        } else if earlier.tier < self.triage.tier {
            Some("that round had a lower tier")
        } else if earlier.model != self.model {
            Some("that round had another model")
        } else {
            None
        }
    }
}

/// For `staff` and `security`: seats a panel where one is called for, and warns of a split before
/// anything is spent.
fn plan_playbook(
    flags: PlaybookFlags,
    pinned: &PinnedChange,
    triage: &mut Triage,
    progress: &dyn Progress,
) {
    if flags.panel || triage.calls_for_panel() {
        triage.seat_panel();
    }
    let files = pinned.change.files.len();
    if files > MAX_FILES && !flags.cohesive {
        progress.event(&format!(
            "{files} files, {} lines — recommend Split required unless author confirms cohesive \
             scope (`--cohesive`)",
            triage.changed_lines
        ));
    }
}

/// The review that this one follows, if any. What was posted is what a pull request's readers have
/// seen, so a post always follows that.
fn earlier_review(request: &ReviewRequest, loaded: &LoadedReview) -> Result<Option<Review>> {
    let pinned = &loaded.pinned;
    let posted = &loaded.requirements.context.posted;
    let since = match &request.purpose {
        Purpose::Review { since } => since,
        Purpose::LoopPass(pass) => return Ok(pass.earlier.clone()),
        Purpose::Eval => return Ok(None),
    };
    if let Some(SinceOption::File(path)) = since {
        let help = "give `--since` a JSON record, or `last`";
        let text = read_text(&loaded.start, path, pinned.config.sizes, help)?;
        return review_in(&text, &input_name(path)).map(Some);
    }
    if request.post {
        return Ok(posted.clone());
    }
    if let Some(SinceOption::Last) = since
        && let Some(store) = &loaded.store
    {
        return Ok(last_stored_round(store, loaded)?.or_else(|| posted.clone()));
    }
    Ok(None)
}

/// The review in the store that `--since last` follows.
fn last_stored_round(store: &Store, loaded: &LoadedReview) -> Result<Option<Review>> {
    let pinned = &loaded.pinned;
    let address = loaded.requirements.pull.as_ref().map(|pull| &pull.address);
    let checkout = pinned.current_branch()?;
    let present = PresentReview {
        scope: &pinned.scope,
        change: &pinned.change,
        pull: address.map(|address| (address.project.as_str(), address.number)),
        checkout: checkout.as_deref(),
    };
    history::last_round(store, &present)
}

/// For each file, a digest of all else that shapes a seat's reading of it. Commit messages and others'
/// comments are left out, as every round brings new ones.
fn context_digests(loaded: &LoadedReview, background: &Background) -> ContextDigests {
    let pinned = &loaded.pinned;
    let masker = &Masker::default();
    let common = common_context(loaded, background, masker);
    let rules = RulesBriefing {
        rules: &pinned.rules,
        contract: pinned.config.contract,
        masker,
    };
    let contexts = map_on_cores(&pinned.change.files, |file| {
        let paths = [file.path.as_str()];
        let guidance = background.for_paths(&paths, masker);
        let context = digest([&common, &rules.for_reviewer(&paths), &guidance]);
        (
            file.path.clone(),
            context[..CONTEXT_DIGEST_DIGITS].to_owned(),
        )
    });
    contexts.into_iter().collect()
}

/// A digest of what shapes the reading of every file alike.
fn common_context(loaded: &LoadedReview, background: &Background, masker: &Masker) -> String {
    let pinned = &loaded.pinned;
    let Config {
        contract,
        models,
        refute,
        nits,
        ..
    } = &pinned.config;
    // The code outside the change is the base's, unless the scope leaves some edits out.
    let unchanged_code_id = match pinned.trees() {
        Some(trees) if !trees.is_narrowed() => pinned.scope.base.clone().unwrap_or_default(),
        _ => pinned.tree_key(),
    };
    // Rounds are compared by their model's name. That does not identify an agent's settings or a
    // seat command, so those go into the digest.
    let program = match models.as_ref().map(|models| &models.review) {
        None | Some(ModelSpec::Api { .. }) => String::new(),
        Some(program) => program.identity(),
    };
    digest([
        unchanged_code_id,
        instructions::of_role(SeatRole::Review),
        program,
        format!(
            "{contract} refute={refute} nits={nits} whole={}",
            reads_whole_files(pinned)
        ),
        loaded.requirements.shared_prompt(masker),
        background.universal(masker),
    ])
}
