//! What a model may answer, as types.

pub mod claim;
pub mod collect;
pub mod extract;
pub mod fields;
pub mod measure;
pub mod playbook;
pub mod reasoning;
pub mod refute;
pub mod review;
pub mod skill;
