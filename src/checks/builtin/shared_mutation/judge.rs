//! Decides which accesses of a file can race, and makes a hit of each.

use std::collections::HashSet;

use super::analysis::SharingAnalysis;
use super::model::{AccessKind, FileModel, LockState, StateAccess};
use super::race::Race;
use super::{discipline, event_loop, threads};
use crate::checks::engine::Hit;
use crate::code::syntax::Threads;

/// The hits in a file. A function has at most one of each severity for each piece of state.
pub(super) fn hits(model: &FileModel) -> Vec<Hit> {
    let analysis = SharingAnalysis::new(model);
    let mut hits: Vec<Hit> = model
        .accesses
        .iter()
        .filter_map(|access| hit(access, race_of(access, &analysis)?, model))
        .collect();
    let mut seen = HashSet::new();
    hits.retain(|hit| seen.insert((hit.extent.first, hit.identity.clone(), hit.severity.name())));
    hits
}

fn race_of<'t>(access: &StateAccess<'t>, analysis: &SharingAnalysis<'_, 't>) -> Option<Race> {
    if access.lock == LockState::Held || analysis.is_exempt(access.function) {
        return None;
    }
    if !access.is_write() {
        return race_of_read(access, analysis);
    }
    if analysis.is_thread_safe(access) {
        return None;
    }
    // `add` on a service or a session is that object's own business.
    if access.kind == AccessKind::Mutate && !analysis.may_be_collection(access) {
        return None;
    }
    match access.node.spec().sharing.threads {
        Threads::Checked if analysis.declaration(access).contains("static mut ") => {
            Some(Race::MutableStatic)
        }
        Threads::OneLoop if event_loop::spans_await(access, analysis) => Some(Race::Await),
        Threads::Checked | Threads::OneLoop => None,
        Threads::FreshHandlers | Threads::SharedHandlers => threads::race_in_task(access, analysis)
            .or_else(|| threads::race_in_helper(access, analysis))
            .or_else(|| discipline::race_outside_lock(access, analysis)),
    }
}

/// A read races only if it is of a global object that every use changes.
fn race_of_read<'t>(read: &StateAccess<'t>, analysis: &SharingAnalysis<'_, 't>) -> Option<Race> {
    let declaration = analysis.declaration(read);
    let fragile_types = read.node.spec().sharing.fragile;
    let is_fragile = fragile_types.iter().any(|text| declaration.contains(text));
    if is_fragile && analysis.is_global(read) && !analysis.is_thread_safe(read) {
        return Some(Race::Fragile);
    }
    None
}

fn hit<'t>(access: &StateAccess<'t>, race: Race, model: &FileModel<'t>) -> Option<Hit> {
    let mut site = access.node;
    let mut extent = model.functions[access.function].node.lines();
    // This one is a fault of the declaration, whose type is what to change.
    if race == Race::PlainCollection {
        site = *model.declarations.get(&access.state)?;
        extent = site.lines();
    }
    Some(Hit {
        identity: access.state.name().to_owned(),
        extent,
        ..Hit::in_syntax(site, site, race.severity(), race.message())
    })
}
