//! The MCP server. Like the command line it parses and presents, and holds no review logic.

mod bounds;
mod schema;
mod seats;
mod server;
mod tools;
mod transport;

pub use self::server::ServerOptions;
pub use self::transport::serve;
