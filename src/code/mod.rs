//! Code as data: a change, its syntax, its secrets and the findings about it. Nothing here does
//! I/O.

pub mod change;
pub mod data;
pub mod error;
pub mod finding;
pub mod fix;
pub mod markdown;
pub mod mask;
pub mod panic;
pub mod parallel;
pub mod syntax;
pub mod text;
