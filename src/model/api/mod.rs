//! Models behind an HTTP API.
//!
//! `providers` says where each provider's server and key are, and which `protocol` it speaks.
//! `client` sends the requests, and `status` decides which failures are worth another try.

mod chat;
mod client;
mod messages;
mod protocol;
mod providers;
mod responses;
mod status;
#[cfg(test)]
mod tests;
mod truncation;
mod url;

pub(super) use self::client::ApiModel;
pub use self::providers::{PROVIDERS, Provider};
