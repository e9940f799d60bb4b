//! The checks of a skill, a plugin or a marketplace. They need no model, run nothing, and obey no
//! marker or setting that the package ships.
//!
//! `package` finds the packages in a tree of files and reads them. `inspect` lists the checks and
//! runs them on one package. The checks themselves are in `safety`, `lint` and `plugin`.

mod capabilities;
mod context;
pub mod dimension;
mod finding;
mod inspect;
mod lint;
mod matching;
mod package;
mod page;
mod plugin;
mod safety;
#[cfg(test)]
mod test_support;
#[cfg(test)]
mod tests;
mod text;

pub use self::capabilities::{PackageCapabilities, capabilities};
#[cfg(test)]
pub use self::context::PackageContext;
pub use self::context::{Inspection, SkillClient};
pub use self::dimension::{DIMENSIONS, Dimension};
pub use self::finding::{Grade, Hazard, NotReviewed, SkillFinding};
#[cfg(test)]
pub use self::inspect::inspect;
pub use self::inspect::inspect_in;
pub use self::lint::siblings::SkillProfile;
pub use self::matching::unmatched;
pub use self::package::{
    FileBytes, FileSource, FrontMatter, Kind, Package, PackageFile, PackageRoot, PackageTree,
    SKILL_FILE, UnreadFile, folder_marked_by,
};
