//! Tells the files that people write from generated, vendored, lock and excluded ones.

use super::attributes::Attributes;
use super::file::{FileChange, Side, Version};
use super::generated::is_generated;
use super::vendored::VendoredTrees;
use crate::code::text::{PathGlobs, Pattern, extension_of, file_name, is_listed};

/// Why a file is, or is not, worth reading.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileClass {
    Authored,
    Generated,
    Vendored,
    Lock,
    /// The configuration leaves it out.
    Excluded,
    /// A new file that is generated or vendored by a header or a layout that the change brings.
    Claimed,
    /// What git holds in place of a file that is stored with Git LFS.
    LfsPointer,
}

/// Classifies files by rules that the change did not write.
#[derive(Debug, Default)]
pub struct Classifier {
    pub attributes: Attributes,
    pub exclude: PathGlobs,
    /// Those that the base holds.
    pub vendored: VendoredTrees,
    /// Those that the change brings, which are only its own claim.
    pub newly_vendored: VendoredTrees,
}

impl Classifier {
    pub fn classify(&self, file: &FileChange) -> FileClass {
        let class = match (file.version(Side::Base), file.version(Side::Head)) {
            (None, None) => FileClass::Authored,
            (None, Some(new)) => self.class_of_new(new),
            // Both sides must agree, so that neither a new header nor a move exempts a file.
            (Some(old), new) => match self.class_of(old) {
                FileClass::Authored => FileClass::Authored,
                class => new.map_or(class, |new| self.class_of(new)),
            },
        };
        if class == FileClass::Authored && file.latest().is_some_and(is_lfs_pointer) {
            return FileClass::LfsPointer;
        }
        class
    }

    fn class_of(&self, version: &Version) -> FileClass {
        match self.class_by_path(&version.path) {
            FileClass::Authored if self.has_generated_content(version) => FileClass::Generated,
            class => class,
        }
    }

    fn class_of_new(&self, version: &Version) -> FileClass {
        let path = version.path.as_str();
        let is_in_new_tree =
            self.newly_vendored.holds(path) && self.attributes.get(path, VENDORED) != Some(false);
        match self.class_by_path(path) {
            FileClass::Authored if is_in_new_tree || self.has_generated_content(version) => {
                FileClass::Claimed
            }
            class => class,
        }
    }

    /// What the configuration and the base say of a path, whatever the file holds.
    fn class_by_path(&self, path: &str) -> FileClass {
        if self.exclude.is_match(path) {
            FileClass::Excluded
        } else if is_listed(LOCK_FILES, file_name(path)) {
            FileClass::Lock
        } else if self
            .attributes
            .get(path, VENDORED)
            .unwrap_or_else(|| self.vendored.holds(path))
        {
            FileClass::Vendored
        } else if self.attributes.get(path, GENERATED) == Some(true) {
            FileClass::Generated
        } else {
            FileClass::Authored
        }
    }

    fn has_generated_content(&self, version: &Version) -> bool {
        is_generated(version) && self.attributes.get(&version.path, GENERATED) != Some(false)
    }
}

const GENERATED: &str = "linguist-generated";
const VENDORED: &str = "linguist-vendored";

const LOCK_FILES: &str = "bun.lock bun.lockb cargo.lock composer.lock conan.lock deno.lock \
    flake.lock gemfile.lock go.sum go.work.sum gradle.lockfile mix.lock npm-shrinkwrap.json \
    package-lock.json package.resolved packages.lock.json pdm.lock pipfile.lock pixi.lock \
    pnpm-lock.yaml podfile.lock poetry.lock pubspec.lock uv.lock yarn.lock .terraform.lock.hcl";

const SOURCE_EXTENSIONS: &str = "astro bash bat c c++ cc cjs clj cljs cmd coffee cpp cr cs csx cts \
    cu cxx dart elm erl ex exs f90 fish fs gemspec go gradle groovy h hh hpp hs hxx java jl js jsx \
    kt kts lua m mjs ml mm mts nim nix pas php phtml pl pm ps1 psm1 py pyi pyw r rake rb rs ru \
    scala sh sol sql svelte swift tf ts tsx vb vue zig zsh";

const SOURCE_NAMES: &str = ".bash_profile .bashrc .profile brewfile dockerfile gemfile guardfile \
    jenkinsfile makefile pkgbuild podfile rakefile sconscript sconstruct vagrantfile";

const OTHER_TEXT_EXTENSIONS: &str =
    "cfg conf css env htm html ini ipynb json md properties rst toml txt xml yaml yml";

const BINARY_EXTENSIONS: &str = "7z a aac aar apk avi avif bin blend bmp bz2 class cur db deb der \
    dll dmg doc docx dylib eot epub exe fbx flac gif glb gz heic icns ico iso jar jks jpeg jpg \
    keystore m4a mkv mmdb mo mov mp3 mp4 msi npy npz nupkg o odg odp ods odt ogg onnx otf p12 \
    parquet pb pdb pdf pfx pkl png ppt pptx psd pyc rar rpm safetensors so sqlite sqlite3 tar tga \
    tgz tif tiff ttc ttf war wasm wav webm webp whl woff woff2 xcf xls xlsx xz zip zst";

/// Whether the name is that of a program's source, in any common language.
pub fn is_source_path(path: &str) -> bool {
    is_listed(SOURCE_EXTENSIONS, extension_of(path)) || is_listed(SOURCE_NAMES, file_name(path))
}

/// Whether the name alone says that a file is text.
pub fn is_text_path(path: &str) -> bool {
    is_source_path(path) || is_listed(OTHER_TEXT_EXTENSIONS, extension_of(path))
}

/// Whether the name alone says that a file is not text.
pub fn is_binary_path(path: &str) -> bool {
    is_listed(BINARY_EXTENSIONS, extension_of(path))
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

fn is_lfs_pointer(version: &Version) -> bool {
    version
        .text()
        .is_some_and(|text| lfs_digest(text.as_str()).is_some())
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn every_name_that_the_checks_parse_is_source() {
        for spec in crate::code::syntax::Language::ALL
            .iter()
            .map(|language| language.spec())
        {
            let paths = spec
                .extensions
                .0
                .split_whitespace()
                .map(|it| format!("a.{it}"));
            for path in paths.chain(spec.file_names.0.split_whitespace().map(String::from)) {
                assert!(is_source_path(&path), "{path}");
            }
        }
    }

    #[test]
    fn a_file_cannot_exempt_itself() {
        let header = "// Code generated by stringer. DO NOT EDIT.\nx\n";
        let class =
            |path, old, new| Classifier::default().classify(&FileChange::for_test(path, old, new));
        assert_eq!(class("a.go", "x\n", header), FileClass::Authored);
        assert_eq!(class("a.go", header, "x\n"), FileClass::Authored);
        assert_eq!(class("a.go", header, header), FileClass::Generated);
        assert_eq!(class("a.go", "", header), FileClass::Claimed);
        assert_eq!(class("vendor/a.go", "x\n", "y\n"), FileClass::Authored);
        assert_eq!(class("web/Cargo.lock", "", "y\n"), FileClass::Lock);
    }
}
