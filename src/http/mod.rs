//! HTTP requests that can be abandoned at any moment. Models and forges both use them, and each
//! has its own policy on retries.

mod client;
mod environment;
mod proxy;
mod response;
mod url;

pub use self::client::{HttpClient, HttpRequest};
pub use self::environment::{Environment, variable};
pub use self::response::{HttpResponse, parse_seconds};
pub use self::url::host_of;
