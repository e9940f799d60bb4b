//! Pull requests on GitHub, GitLab and Gitea, behind one interface. Wire formats stay in here.
//!
//! Each forge has a folder, whose `DESCRIPTOR` holds all that sets the forge apart: its URL forms,
//! its API's address, its CI variables, its tokens, its headers and its paging. The other files
//! read those descriptors, and name no forge.
//!
//! Adding a forge takes one folder (a descriptor and an implementation of [`Forge`]), one variant
//! of `ForgeKind` in `record/pull.rs`, and an arm in `registry.rs`. The compiler then asks how the
//! forge writes a suggestion, in `report/post/draft.rs`.

mod address;
mod descriptor;
mod error;
mod gitea;
mod github;
mod gitlab;
mod interface;
mod location;
mod rate_limit;
mod reference;
mod registry;
mod rest;
mod token;
mod wire;

pub use self::address::{ForgeChoice, PullAddress};
pub use self::error::{ForgeError, ForgeResult};
pub use self::interface::{
    Forge, ForgeHunks, InlineComment, JobState, PostDraft, Pull, PullComment, Receipt,
};
pub use self::reference::{PullReference, ci_event};
pub use self::token::{token, token_policy};

use self::rest::RestClient;
use crate::code::error::Result;
use crate::process::Cancel;

/// Makes a client for the pull request at `address`. Nothing is sent until the client is used.
pub fn open(address: &PullAddress, token: Option<&str>, cancel: &Cancel) -> Result<Box<dyn Forge>> {
    let descriptor = registry::descriptor(address.kind);
    let token_advice = token::advice(address, token);
    let rest = RestClient::new(
        &address.api_url,
        &descriptor.rest,
        token,
        token_advice,
        cancel,
    )?;
    Ok((descriptor.open)(rest, &address.project, address.number))
}
