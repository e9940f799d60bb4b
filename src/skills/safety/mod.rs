//! The checks of whether a skill is safe to install.

mod attack_samples;
pub mod concealment;
pub mod destructive;
pub mod grants;
pub mod secrets;
pub mod unread;
