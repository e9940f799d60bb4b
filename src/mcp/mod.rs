//! The MCP server. Like the command line, it parses and presents, and holds no review logic.
//!
//! `transport` speaks the protocol, and runs each call of one of the `tools` on a thread of its own.
//! A server with no model has its caller answer the seats: the call is then saved as a `job`, and
//! repeated once the last seat is answered. The caller is not trusted, so `bounds` checks every path
//! and scope that it names.

mod bounds;
mod job;
mod schema;
mod server;
mod tools;
mod transport;

pub use self::server::ServerOptions;
pub use self::transport::serve;
