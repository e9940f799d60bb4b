//! What the seats of one review are given.

use crate::code::change::Change;
use crate::code::error::Result;
use crate::code::finding::Finding;
use crate::code::mask::Masker;
use crate::code::text::WordList;
use crate::record::{Contract, Playbook};
use crate::review::load::{LoadedReview, PinnedChange};
use crate::review::plan::ReviewPlan;
use crate::review::skip::{change_for_seats, why_hidden};
use crate::seats::prompts::review::PromptBuilder;
use crate::seats::prompts::{RulesBriefing, requirements};
use crate::seats::{Callees, Callers, ContextSize, Toolbox};

/// The extensions of files that are reviewed as documents, and not as code.
const PROSE_EXTENSIONS: WordList = WordList("md markdown txt rst adoc");

/// The masked change, and the texts that its prompts are made of.
pub struct SeatMaterial<'a> {
    pub pinned: &'a PinnedChange,
    pub(super) plan: &'a ReviewPlan,
    /// The files that a model may see, masked.
    pub change: Change,
    /// What the checks found, which seats are told not to repeat.
    pub check_findings: &'a [Finding],
    pub rules: RulesBriefing<'a>,
    /// The text that every seat gets.
    pub shared_prompt: String,
    /// How many bytes of code a seat has room for.
    pub code_bytes: usize,
    /// How much code round the edits a reviewer is shown.
    pub(super) reviewer_context: ContextSize,
    /// How much code round its candidates a refuter is shown.
    pub refuter_context: ContextSize,
    /// A line for each file that no model sees.
    hidden: Vec<String>,
    /// What a reviewer is asked besides its review.
    side_tasks: String,
}

impl<'a> SeatMaterial<'a> {
    /// Masks the change, and words the texts that do not depend on the seat.
    pub fn new(
        loaded: &'a LoadedReview,
        plan: &'a ReviewPlan,
        check_findings: &'a [Finding],
        masker: &'a Masker,
    ) -> Self {
        let pinned = &loaded.pinned;
        let mut hidden = Vec::new();
        for file in &pinned.change.files {
            if let Some(reason) = why_hidden(file) {
                hidden.push(format!("{:?} {}: {reason}", file.path, file.kind().name()));
            }
        }
        let mut side_tasks = loaded.requirements.side_tasks(masker);
        if plan.is_loop_pass {
            if pinned.change.files.iter().all(|file| is_prose(&file.path)) {
                side_tasks += requirements::REVIEW_AS_DOCUMENT;
            }
            side_tasks += requirements::MAY_ASK_QUESTIONS;
        }
        let shared_prompt =
            plan.background.shared(masker) + &loaded.requirements.shared_prompt(masker);
        let reviewer_context = if plan.reads_whole_files {
            ContextSize::WholeFiles
        } else {
            ContextSize::for_edits(plan.lookups.by_reviewers)
        };
        Self {
            pinned,
            plan,
            reviewer_context,
            refuter_context: ContextSize::for_edits(plan.lookups.by_refuters),
            change: change_for_seats(&pinned.change, masker),
            check_findings,
            rules: RulesBriefing {
                rules: &pinned.rules,
                contract: pinned.config.contract,
                masker,
            },
            code_bytes: pinned.config.budget.material_bytes(shared_prompt.len()),
            shared_prompt,
            hidden,
            side_tasks,
        }
    }

    /// Words the prompts. With a toolbox, they name the callers of what the change alters.
    pub(super) fn prompts(&self, toolbox: Option<&Toolbox>) -> Result<PromptBuilder<'_>> {
        let config = &self.pinned.config;
        let mut callers = Callers::default();
        let mut callees = Callees::default();
        if let Some(toolbox) = toolbox {
            callers = Callers::find(&self.pinned.change, &self.change, toolbox)?;
            if !self.plan.lookups.by_reviewers {
                callees = Callees::find(&self.change, toolbox)?;
            }
        }
        Ok(PromptBuilder {
            triage: &self.plan.triage,
            hidden: &self.hidden,
            known: self.check_findings,
            playbook: Playbook::of(config.contract),
            // The other contracts say what to report, and in a loop a nit would cost a round.
            wants_nits: config.nits && config.contract == Contract::Pr && !self.plan.is_loop_pass,
            background: &self.plan.background,
            rules: self.rules,
            callers,
            callees,
            masker: self.rules.masker,
            shared: &self.shared_prompt,
            side_tasks: &self.side_tasks,
        })
    }
}

fn is_prose(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, extension)| PROSE_EXTENSIONS.has_any_case(extension))
}
