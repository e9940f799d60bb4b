//! Where a project is, as a git remote or a web page's URL gives it.
//!
//! The parser is our own because a URL library cannot read git's `user@host:path`. It does not know
//! the host aliases in a user's SSH configuration.

use super::descriptor::{ForgeDescriptor, ForgeServer};
use super::registry;
use crate::http::host_of;

/// A project's server and its path there.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct ProjectLocation {
    /// The server as `https://host`, or `None` for a folder on this machine.
    origin: Option<String>,
    path: String,
}

impl ProjectLocation {
    /// Reads `SCHEME://HOST/PATH`, `USER@HOST:PATH`, `file://PATH` or a plain path.
    pub fn parse(url: &str) -> Option<Self> {
        let url = url.trim_end_matches('/').trim_end_matches(".git");
        if let Some((scheme, rest)) = url.split_once("://") {
            if scheme == "file" {
                return Some(Self::in_folder(rest));
            }
            let (authority, path) = rest.split_once('/')?;
            let host = without_user(authority);
            if scheme.starts_with("http") {
                return Some(Self::on_server(scheme, &host, path));
            }
            // An SSH port says nothing about the web's.
            let without_port = host.split(':').next()?;
            return Some(Self::on_server("https", without_port, path));
        }
        match url.split_once(':') {
            // A single letter is a Windows drive.
            Some((authority, path)) if authority.len() > 1 && !authority.contains('/') => {
                Some(Self::on_server("https", &without_user(authority), path))
            }
            _ => Some(Self::in_folder(url)),
        }
    }

    fn in_folder(path: &str) -> Self {
        Self {
            origin: None,
            path: path.trim_matches('/').to_owned(),
        }
    }

    fn on_server(scheme: &str, host: &str, path: &str) -> Self {
        Self {
            origin: Some(format!("{scheme}://{}", without_alias(host))),
            path: path.trim_matches('/').to_owned(),
        }
    }

    /// Whether the project is a folder on this machine.
    pub fn is_folder(&self) -> bool {
        self.origin.is_none()
    }

    /// The server's host and port, or `None` for a folder.
    pub fn host(&self) -> Option<String> {
        host_of(self.origin.as_ref()?)
    }

    /// The project's name on a forge, such as `owner/name`. It is `None` unless each part is safe
    /// to put in the path of a request.
    pub fn project(&self, forge: &ForgeDescriptor) -> Option<String> {
        let parts: Vec<&str> = self.path.split('/').collect();
        let parts = if forge.has_nested_groups && !self.is_folder() {
            &parts[..]
        } else {
            // What comes before `owner/name` is where the forge is mounted.
            parts.last_chunk::<2>()?
        };
        if !parts.iter().all(|part| is_safe_name(part)) {
            return None;
        }
        Some(parts.join("/"))
    }

    /// Where the API would be, if the server ran this forge.
    pub fn api_url(&self, forge: &ForgeDescriptor) -> Option<String> {
        let server = ForgeServer {
            origin: self.origin.as_ref()?,
            host: &self.host()?,
            mount_path: self.path.strip_suffix(&self.project(forge)?)?,
        };
        Some((forge.api_url)(&server))
    }
}

/// The host and port of `user@host:port`, in lower case.
fn without_user(authority: &str) -> String {
    let host = authority.rsplit('@').next().unwrap_or(authority);
    host.to_lowercase()
}

/// The name that a host's web pages have.
fn without_alias(host: &str) -> String {
    for (alias, web_host) in registry::all().flat_map(|(_, forge)| forge.host_aliases) {
        if let Some(rest) = host.strip_prefix(alias) {
            return format!("{web_host}{rest}");
        }
    }
    host.to_owned()
}

/// Whether a part of a path is an ordinary name, and not `..` or the start of a query.
fn is_safe_name(part: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "._-".contains(letter);
    !part.trim_matches('.').is_empty() && part.chars().all(is_allowed)
}
