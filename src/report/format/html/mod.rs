//! `--format html`: one self-contained page. It loads nothing, and its script only adds the filters.
//!
//! The page is written with `maud`, which escapes every string, so that only a
//! [`Markup`](maud::Markup) is trusted. Text from a change or a model needs more than that, and
//! enters through the functions of `markup`.

mod card;
mod coverage;
mod diff;
mod files;
mod markup;
mod page;
mod parts;
mod proof;
pub mod review;
mod rows;
pub mod skills;
