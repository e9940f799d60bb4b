//! The checks of whether a skill is safe to install.

pub mod concealment;
pub mod destructive;
pub mod grants;
pub mod lesson;
pub mod secrets;
pub mod unread;
