//! Text and paths: decoding, words, patterns and globs.

mod decode;
mod digest;
mod encoding;
mod escape;
mod globs;
mod paths;
mod pattern;
mod phrases;
mod tokens;
mod unicode;
mod word_list;

pub use self::decode::{Text, Undecodable};
pub use self::digest::{digest, optional_in_key};
pub use self::encoding::Encoding;
pub use self::escape::{
    code, code_block, is_active, json, markdown, plain_markdown, printable, prose_and_code, visible,
};
pub use self::globs::{FileGlob, PathGlobs, path_globs};
pub use self::paths::{
    extension_of, file_name, folder_names, folder_of, folders_holding, joined, normal_path,
    path_from_bytes, path_to_bytes,
};
pub use self::pattern::{BytePattern, Pattern};
pub use self::phrases::{bytes_in_words, counted, shortened, some_of};
pub use self::tokens::estimate_tokens;
pub use self::unicode::{
    is_bidi_control, is_invisible, is_tag, is_variation_selector, is_zero_width,
};
pub use self::word_list::{FIXTURE_FOLDERS, WordList, identifier_words, is_listed, words_of};
