use super::{Inspection, Subject};

pub(super) fn check(_subject: Subject, _inspection: &mut Inspection) {}
