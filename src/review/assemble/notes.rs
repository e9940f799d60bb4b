//! The notes that say how a review went.

use super::sources::{FindingSources, ModelFindings};
use crate::code::text::some_of;
use crate::record::Note;
use crate::review::load::LoadedReview;
use crate::review::plan::ReviewPlan;
use crate::review::request::{Purpose, ReviewRequest};

/// The most questions that one pass of a loop puts to the Editor.
const MAX_QUESTIONS: usize = 5;

/// The notes of the earlier stages, and those on how this run went.
pub(super) fn on_run(
    request: &ReviewRequest,
    loaded: &LoadedReview,
    plan: &ReviewPlan,
    sources: &FindingSources,
) -> Vec<Note> {
    let mut notes = sources.checked.external.notes.clone();
    notes.extend_from_slice(&loaded.pinned.notes);
    if let Some(model) = sources.from_model {
        notes.extend(on_seats(model, plan));
        notes.extend(on_guidance(loaded, plan));
        if model.spent.can_resume {
            notes.push(Note::resume(&request.command));
        }
    }
    if let Some(advice) = &plan.triage.split_advice {
        notes.push(Note::new(advice));
    }
    if let Some(note) = &loaded.backlog_note {
        notes.push(note.clone());
    }
    let wants_further_round = matches!(request.purpose, Purpose::Review { since: Some(_) });
    if wants_further_round && plan.earlier.is_none() {
        let text = "No earlier review of this branch is stored, so this is a first round.";
        notes.push(Note::new(text));
    }
    notes
}

/// The note that names the guides which were too long to show in full.
fn on_guidance(loaded: &LoadedReview, plan: &ReviewPlan) -> Option<Note> {
    let files = loaded.pinned.change.files.iter();
    let paths: Vec<&str> = files.map(|file| file.path.as_str()).collect();
    let cut = plan.background.guides_cut_short(&paths);
    let text = format!(
        "Guidance that was too long to show in full: {}.",
        some_of(&cut)
    );
    (!cut.is_empty()).then(|| Note::new(text))
}

/// The notes of vetting, how deeply the seats read, and what they ask of a loop's Editor.
fn on_seats(model: &ModelFindings, plan: &ReviewPlan) -> Vec<Note> {
    let mut notes = model.vetted.notes.clone();
    let settled: Vec<&String> = plan.settled_files().collect();
    if !settled.is_empty() {
        let paths = some_of(&settled);
        let text = format!("Read in an earlier round, and unchanged since: {paths}.");
        notes.push(Note::new(text));
    }
    for text in &plan.triage.notes {
        notes.push(Note::about(Note::DEPTH, text));
    }
    if plan.is_loop_pass {
        let replies = model.results.replies.iter();
        let questions = replies.flat_map(|reply| &reply.remarks.questions);
        for question in questions.take(MAX_QUESTIONS) {
            notes.push(Note::about(Note::QUESTION, question));
        }
    }
    notes
}
