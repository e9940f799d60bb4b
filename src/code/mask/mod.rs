//! Recognises secrets and masks them: values only, never the code around them.
//!
//! One pass (`scan`) stops at keywords and hands each to a rule. A secret is known by its own form
//! (`formats`, `key_block`) or by where it stands: after a name (`assignment`, `below`, `setting`),
//! in another field of a record (`record`, `manifest`, `table`), or in an `address`, a `command` or
//! a `call`. `judge` weighs each value that a rule finds by its name and its looks. It masks
//! generously and reports strictly. `unnamed` then catches what looks like a secret anywhere else.
//! A [`Masker`] also learns the values found in a change, and masks them wherever they appear
//! again. Of a file that exists to hold secrets, only the key names are shown (`secrecy`,
//! `withheld`).
//!
//! Nothing is parsed, so the rules also work on a hunk, a commit message or a model's reply. That
//! has a price. A plain word that no name points to is not recognised, and neither is a value that
//! code puts together or decodes. Each look along a line is bounded, so a value far from its name
//! is caught only if it looks random. Hexadecimal with no word such as `token` near it passes for a
//! hash.

mod address;
mod assignment;
mod below;
mod call;
mod ciphertext;
mod command;
mod formats;
mod input;
mod judge;
mod key_block;
mod learning;
mod link;
mod literal;
mod manifest;
mod masker;
mod masks;
mod name;
mod record;
mod scan;
mod secrecy;
mod secret;
mod setting;
mod slices;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod unnamed;
mod value;
mod withheld;

pub use self::key_block::KIND as PRIVATE_KEY;
pub use self::learning::SecretValues;
pub use self::masker::Masker;
pub use self::masks::holds_mask;
pub use self::scan::find_secrets;
pub use self::secrecy::{Secrecy, defines_secrets, is_withheld};
pub use self::secret::Secret;
