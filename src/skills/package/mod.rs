//! A skill, a plugin or a marketplace as data: its files, read once and never run.
//!
//! A [`FileSource`] supplies a tree of files. A [`PackageTree`] finds the packages in it, and reads
//! each into a [`Package`].

mod archive;
mod archive_format;
mod automatic;
mod components;
mod contents;
mod file;
mod front_matter;
mod implicit_plugin;
mod kind;
mod layout;
mod mentions;
mod source;
mod symlinks;
mod tree;

pub use self::automatic::{AutomaticCommand, CommandTrigger};
pub use self::components::PluginComponent;
pub use self::contents::Package;
pub use self::file::{FileBody, PackageFile};
pub use self::front_matter::FrontMatter;
pub use self::kind::{
    CLAUDE_MARKETPLACE, CLAUDE_PLUGIN, CODEX_MARKETPLACE, CODEX_PLUGIN, Kind, SKILL_FILE,
};
pub use self::layout::{PackageRoot, folder_marked_by, local_source_path};
pub use self::source::{FileBytes, FileSource, UnreadFile};
pub use self::tree::PackageTree;
