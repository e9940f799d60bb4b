//! Tells whether a text directs an agent, and to what end.
//!
//! `words` turns the text into a row of plain words. Each phrase of it that `words.txt` lists is
//! tagged with its word families, such as `send` or `user`. Each rule of `rules.txt` is a sequence
//! of families with limits on the gaps between them, and names the [`Intent`] that a match shows. A
//! match does not count if its sentence denies it, as "never send …" does.
//!
//! There is no grammar and no model, only these lists. An order in other words is missed, and a
//! sentence that has the words but means something else can match. Outside English, only the
//! commonest wordings of ten languages are listed.

mod intent;
mod lexicon;
mod matcher;
mod words;

pub use self::intent::Intent;
pub use self::lexicon::next_hostile_keyword;
pub use self::matcher::{Directive, TaggedText};
