//! How each language names another file of the same project.

use super::{Language, Words};

/// What is known about a language's imports.
#[derive(Debug)]
pub struct Imports {
    /// Languages of one family import each other's files.
    pub family: &'static str,
    pub forms: &'static [ImportForm],
    /// The names of the files that it can import.
    pub targets: Words,
    /// Words that make an import optional, on its line or one that encloses it.
    pub guards: Words,
    /// Words that do so from just below it.
    pub rescues: Words,
}

/// One way to write an import.
#[derive(Debug)]
pub struct ImportForm {
    /// The word that opens it.
    pub keyword: &'static str,
    pub spelling: Spelling,
    /// What may follow the written path. `/` alone stands for a folder.
    pub endings: &'static [&'static str],
}

/// What follows an import's keyword, and where it leads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// A quoted path from the file's folder.
    Quoted,
    /// The same if it starts with a dot, and otherwise a package.
    QuotedWithDot,
    /// One of these names for the file's folder, joined to a quoted path.
    Joined(&'static [&'static str]),
    /// A quoted or bare path, from a folder that the build or the caller picks.
    Searched,
    /// A quoted path from a package's folder of this name.
    Library(&'static str),
    /// Dots for folders, as in `..models.user`.
    Dotted,
    /// The name of a child module.
    Module,
    /// Bare paths from the file's folder, in a comment.
    Directive,
}

impl Language {
    pub fn imports(self) -> Option<&'static Imports> {
        match self {
            Self::Python => Some(&PYTHON),
            Self::JavaScript | Self::TypeScript => Some(&JAVASCRIPT),
            Self::Go => Some(&GO),
            Self::Rust => Some(&RUST),
            Self::C | Self::Cpp => Some(&C),
            Self::Ruby => Some(&RUBY),
            Self::Php => Some(&PHP),
            Self::Shell => Some(&SHELL),
            Self::Java | Self::CSharp => None,
        }
    }
}

#[rustfmt::skip]
pub const SCRIPT_ENDINGS: &[&str] = &[
    "", ".js", ".ts", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json", ".d.ts", ".d.mts",
    ".d.cts", ".vue", ".svelte", ".node", ".coffee", ".res", ".ios.js", ".ios.ts", ".ios.tsx",
    ".native.js", ".native.ts", ".native.tsx", ".web.js", ".web.ts", ".web.tsx", "/index.js",
    "/index.ts", "/index.tsx", "/index.jsx", "/index.mjs", "/index.cjs", "/index.mts",
    "/index.json", "/index.d.ts", "/index.vue", "/index.web.js", "/index.web.ts", "/index.web.tsx",
    "/index.native.js", "/index.native.ts", "/index.native.tsx", "/package.json",
];

const fn form(
    keyword: &'static str,
    spelling: Spelling,
    endings: &'static [&'static str],
) -> ImportForm {
    ImportForm { keyword, spelling, endings }
}

const PYTHON: Imports = Imports {
    family: "python",
    forms: &[form("from", Spelling::Dotted, &[".py", "/", ".pyi", ".pyx", ".c", ".cpp", ".so"])],
    targets: Words("*.py"),
    guards: Words("try except suppress raises"),
    rescues: Words::NONE,
};

const JAVASCRIPT: Imports = Imports {
    family: "javascript",
    forms: &[
        form("from", Spelling::QuotedWithDot, SCRIPT_ENDINGS),
        form("import", Spelling::QuotedWithDot, SCRIPT_ENDINGS),
        form("require", Spelling::QuotedWithDot, SCRIPT_ENDINGS),
    ],
    targets: Words(
        "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.json *.vue *.svelte *css *.svg *.png *.jpg",
    ),
    guards: Words("try catch exists* *Exists* throws rejects toThrow*"),
    rescues: Words::NONE,
};

const GO: Imports = Imports {
    family: "go",
    forms: &[form("//go:embed", Spelling::Directive, &["", "/"])],
    targets: Words("*"),
    guards: Words::NONE,
    rescues: Words::NONE,
};

const RUST: Imports = Imports {
    family: "rust",
    forms: &[
        form("mod", Spelling::Module, &[".rs", "/mod.rs"]),
        form("include!", Spelling::Quoted, &[""]),
        form("include_str!", Spelling::Quoted, &[""]),
        form("include_bytes!", Spelling::Quoted, &[""]),
    ],
    targets: Words("*"),
    guards: Words("quote macro_rules"),
    rescues: Words::NONE,
};

const C: Imports = Imports {
    family: "c",
    forms: &[form("include", Spelling::Searched, &[""])],
    targets: Words("*.h *.hh *.hpp *.hxx *.inc *.inl *.def"),
    guards: Words("__has_include"),
    rescues: Words::NONE,
};

const RUBY: Imports = Imports {
    family: "ruby",
    forms: &[
        form("require_relative", Spelling::Quoted, &["", ".rb", ".so", ".bundle"]),
        form("require", Spelling::Library("lib"), &["", ".rb", ".so", ".bundle", ".jar"]),
    ],
    targets: Words("*.rb"),
    guards: Words("exist* rescue assert_raise*"),
    rescues: Words("LoadError"),
};

const PHP_FOLDER: Spelling = Spelling::Joined(&["__DIR__.", "dirname__FILE__."]);

const PHP: Imports = Imports {
    family: "php",
    forms: &[
        form("require", PHP_FOLDER, &[""]),
        form("require_once", PHP_FOLDER, &[""]),
        form("include", PHP_FOLDER, &[""]),
        form("include_once", PHP_FOLDER, &[""]),
    ],
    targets: Words("*.php *.inc *.phtml"),
    guards: Words("file_exists is_file is_readable is_dir"),
    rescues: Words::NONE,
};

const SHELL_FOLDER: Spelling = Spelling::Joined(&[
    "$dirname$0",
    "$dirname${0}",
    "$dirname$BASH_SOURCE",
    "$dirname${BASH_SOURCE[0]}",
    "${BASH_SOURCE%/*}",
    "${0%/*}",
]);

const SHELL: Imports = Imports {
    family: "shell",
    forms: &[
        form("source", SHELL_FOLDER, &[""]),
        form(".", SHELL_FOLDER, &[""]),
        form("source", Spelling::Searched, &[""]),
        form(".", Spelling::Searched, &[""]),
    ],
    targets: Words("*.sh *.bash *.inc"),
    guards: Words("-f -e -r -s true"),
    rescues: Words::NONE,
};
