//! Text and paths: decoding, lines, words, patterns, globs and escaping.

mod decode;
mod digest;
mod encoding;
mod escape;
mod escape_markdown;
mod globs;
mod lines;
mod paths;
mod pattern;
mod phrases;
mod tokens;
mod unicode;
mod word_list;
mod words;

pub use self::decode::{Text, Undecodable};
pub use self::digest::{digest, optional_in_key};
pub use self::encoding::Encoding;
pub use self::escape::{is_active, json, printable, visible};
pub use self::escape_markdown::{code, code_block, markdown, plain_markdown, prose_and_code};
pub use self::globs::{FileGlob, PathGlobs, path_globs};
pub use self::lines::Lines;
pub use self::paths::{
    extension_of, file_name, folder_names, folder_of, folders_holding, is_plain_path, normal_path,
    path_from_bytes, path_from_root, path_to_bytes,
};
pub use self::pattern::{BytePattern, Pattern};
pub use self::phrases::{bytes_in_words, counted, shortened, some_of};
pub use self::tokens::estimate_tokens;
pub use self::unicode::{
    is_bidi_control, is_invisible, is_tag, is_variation_selector, is_zero_width,
};
pub use self::word_list::{FIXTURE_FOLDERS, WordList};
pub use self::words::{ascii_words, words_and_numbers};
