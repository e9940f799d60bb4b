//! Recognises source, text and binary files by their names, and Git LFS pointers by their text.

use crate::code::text::{Pattern, WordList, extension_of, file_name};

const SOURCE_EXTENSIONS: WordList = WordList(
    "astro bash bat c c++ cc cjs clj cljs cmd coffee cpp cr cs csx cts \
    cu cxx dart elm erl ex exs f90 fish fs gemspec go gradle groovy h hh hpp hs hxx java jl js jsx \
    kt kts lua m mjs ml mm mts nim nix pas php phtml pl pm ps1 psm1 py pyi pyw r rake rb rs ru \
    scala sh sol sql svelte swift tf ts tsx vb vue zig zsh",
);

const SOURCE_NAMES: WordList = WordList(
    ".bash_profile .bashrc .profile brewfile dockerfile gemfile guardfile \
    jenkinsfile makefile pkgbuild podfile rakefile sconscript sconstruct vagrantfile",
);

const OTHER_TEXT_EXTENSIONS: WordList =
    WordList("cfg conf css env htm html ini ipynb json md properties rst toml txt xml yaml yml");

const BINARY_EXTENSIONS: WordList = WordList(
    "7z a aac aar apk avi avif bin blend bmp bz2 class cur db deb der \
    dll dmg doc docx dylib eot epub exe fbx flac gif glb gz heic icns ico iso jar jks jpeg jpg \
    keystore m4a mkv mmdb mo mov mp3 mp4 msi npy npz nupkg o odg odp ods odt ogg onnx otf p12 \
    parquet pb pdb pdf pfx pkl png ppt pptx psd pyc rar rpm safetensors so sqlite sqlite3 tar tga \
    tgz tif tiff ttc ttf war wasm wav webm webp whl woff woff2 xcf xls xlsx xz zip zst",
);

/// Whether the name is that of a program's source, in any common language.
pub fn is_source_path(path: &str) -> bool {
    SOURCE_EXTENSIONS.has_any_case(extension_of(path)) || SOURCE_NAMES.has_any_case(file_name(path))
}

/// Whether the name alone says that a file is text.
pub fn is_text_path(path: &str) -> bool {
    is_source_path(path) || OTHER_TEXT_EXTENSIONS.has_any_case(extension_of(path))
}

/// Whether the name alone says that a file is not text.
pub fn is_binary_path(path: &str) -> bool {
    BINARY_EXTENSIONS.has_any_case(extension_of(path))
}

/// The SHA-256 digest that a Git LFS pointer names. A text with anything more in it is no pointer.
pub fn lfs_digest(text: &str) -> Option<&str> {
    static POINTER: Pattern = Pattern::new(concat!(
        r"^version https://(?:git-lfs|hawser)\.github\.com/spec/v1\n",
        r"(?:ext-\d-\w+ sha256:[0-9a-f]{64}\n)*oid sha256:([0-9a-f]{64})\nsize \d+\n?$",
    ));
    if !text.starts_with("version https://") {
        return None;
    }
    Some(POINTER.captures(text)?.get(1)?.as_str())
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::code::syntax::Language;

    #[test]
    fn every_name_that_the_checks_parse_is_source() {
        for language in Language::ALL {
            let spec = language.spec();
            let paths = spec
                .extensions
                .iter()
                .map(|extension| format!("a.{extension}"));
            for path in paths.chain(spec.file_names.iter().map(String::from)) {
                assert!(is_source_path(&path), "{path}");
            }
        }
    }
}
