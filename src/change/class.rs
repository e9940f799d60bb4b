//! Tells the files that people write from generated, vendored, lock and excluded ones.

use globset::GlobSet;

use super::{Attributes, FileChange, Side, Version, file_name};
use crate::util::Pattern;

/// Why a file is, or is not, worth reading.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Authored,
    Generated,
    Vendored,
    Lock,
    /// The configuration leaves it out.
    Excluded,
    /// A new file whose only claim to be generated or vendored is its own name or header.
    Claimed,
}

/// Classifies files by rules that the change did not write.
#[derive(Debug, Default)]
pub struct Classifier {
    pub attributes: Attributes,
    pub exclude: GlobSet,
}

impl Classifier {
    /// A file that existed is skipped only if both sides agree, so that neither a new header nor a
    /// move into `vendor/` exempts it.
    pub fn classify(&self, file: &FileChange) -> Class {
        let class_of = |side| file.version(side).map(|version| self.class_of(version));
        match (class_of(Side::Base), class_of(Side::Head)) {
            (Some(Class::Authored), _) | (None, None) => Class::Authored,
            (None, Some(Class::Generated | Class::Vendored)) => Class::Claimed,
            (_, Some(class)) | (Some(class), None) => class,
        }
    }

    fn class_of(&self, version: &Version) -> Class {
        let path = version.path.as_str();
        let name = file_name(path).to_ascii_lowercase();
        let marked = |attribute| self.attributes.get(path, attribute);
        let generated = || has_generated_name(&name) || has_generated_header(version);
        if self.exclude.is_match(path) {
            Class::Excluded
        } else if is_listed(LOCK_FILES, &name) {
            Class::Lock
        } else if marked("linguist-vendored").unwrap_or_else(|| is_in_vendor_folder(path)) {
            Class::Vendored
        } else if marked("linguist-generated").unwrap_or_else(generated) {
            Class::Generated
        } else {
            Class::Authored
        }
    }
}

const LOCK_FILES: &str = "bun.lock bun.lockb cargo.lock composer.lock conan.lock deno.lock \
    flake.lock gemfile.lock go.sum go.work.sum gradle.lockfile mix.lock npm-shrinkwrap.json \
    package-lock.json package.resolved packages.lock.json pdm.lock pipfile.lock pixi.lock \
    pnpm-lock.yaml podfile.lock poetry.lock pubspec.lock uv.lock yarn.lock .terraform.lock.hcl";

const VENDOR_FOLDERS: &str = "3rdparty bower_components node_modules site-packages third-party \
    third_party thirdparty vendor vendored _vendor";

const GENERATED_ENDINGS: &str = ".min.js .min.mjs .min.css .js.map .css.map .bundle.js .pb.go \
    .pb.gw.go .pb.cc .pb.h _pb2.py _pb2.pyi _pb2_grpc.py _pb.js .designer.cs .g.cs .g.dart \
    .freezed.dart";

const SOURCE_EXTENSIONS: &str = "bash bat c cc cjs clj cmd cpp cs cts cxx dart erl ex exs fish fs \
    go gradle groovy h hh hpp hs hxx java jl js jsx kt kts lua m mjs ml mm mts nix php pl pm ps1 \
    psm1 py pyi r rake rb rs scala sh sql svelte swift tf ts tsx vb vue zig zsh";

const OTHER_TEXT_EXTENSIONS: &str =
    "cfg conf css env htm html ini json md properties rst toml txt xml yaml yml";

const BINARY_EXTENSIONS: &str = "7z a avi avif bin bmp bz2 class db dll dylib eot exe flac gif gz \
    icns ico jar jpeg jpg mmdb mov mp3 mp4 o ogg otf parquet pdf png psd pyc so sqlite tar tgz \
    tiff ttf wasm wav webm webp whl woff woff2 xz zip zst";

/// Whether the name is that of a program's source, in any common language.
pub fn is_source_path(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    has_extension(SOURCE_EXTENSIONS, &name)
        || is_listed("dockerfile gemfile makefile rakefile", &name)
}

/// Whether the name alone says that a file is text.
pub fn is_text_path(path: &str) -> bool {
    is_source_path(path)
        || has_extension(OTHER_TEXT_EXTENSIONS, &file_name(path).to_ascii_lowercase())
}

/// Whether the name alone says that a file is not text.
pub fn is_binary_path(path: &str) -> bool {
    has_extension(BINARY_EXTENSIONS, &file_name(path).to_ascii_lowercase())
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn has_extension(list: &str, name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| is_listed(list, extension))
}

fn is_in_vendor_folder(path: &str) -> bool {
    path.rsplit('/').skip(1).any(|folder| is_listed(VENDOR_FOLDERS, folder))
}

fn has_generated_name(name: &str) -> bool {
    GENERATED_ENDINGS.split(' ').any(|ending| name.ends_with(ending))
}

/// Only a comment near the top counts: a generator's own source mentions these words in strings.
fn has_generated_header(version: &Version) -> bool {
    static HEADER: Pattern = Pattern::new(concat!(
        r"(?i)^\s*(?://|#|/?\*|--|;|<!--).*(?:@generated|<auto-?generated",
        r"|generated\b.*\bdo not (?:edit|modify)|do not (?:edit|modify)\b.*generated",
        r"|this (?:file|code) (?:is|was|has been) (?:auto-?|automatically )generated",
        r"|generated by the protocol buffer compiler)",
    ));
    let mentions = |line: &&str| ["enerated", "ENERATED"].iter().any(|word| line.contains(word));
    let mut top =
        version.text().into_iter().flat_map(|text| text.as_str().lines().take(20)).filter(mentions);
    top.any(|line| HEADER.is_match(line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_cannot_exempt_itself() {
        let header = "// Code generated by stringer. DO NOT EDIT.\nx\n";
        let class =
            |path, old, new| Classifier::default().classify(&FileChange::for_test(path, old, new));
        assert_eq!(class("a.go", "x\n", header), Class::Authored);
        assert_eq!(class("a.go", header, "x\n"), Class::Authored);
        assert_eq!(class("a.go", header, header), Class::Generated);
        assert_eq!(class("a.go", "", header), Class::Claimed);
        assert_eq!(class("a.go", "", "s := \"// @generated\"\n"), Class::Authored);
        assert_eq!(class("vendor/a.go", "x\n", "y\n"), Class::Vendored);
        assert_eq!(class("src/vendor", "x\n", "y\n"), Class::Authored);
        assert_eq!(class("web/Cargo.lock", "", "y\n"), Class::Lock);
    }
}
