use crate::checks::fixtures::outcome_between;
use crate::code::finding::{Finding, Severity};

type Files<'a> = &'a [(&'a str, &'a str)];

fn findings(base: Files, head: Files) -> Vec<Finding> {
    let mut outcome = outcome_between(base, head);
    assert_eq!(outcome.gaps, []);
    outcome
        .findings
        .retain(|it| it.source.to_string().ends_with(super::CHECK.id));
    outcome.findings
}

fn places(base: Files, head: Files) -> Vec<String> {
    findings(base, head)
        .iter()
        .map(|it| it.location.to_string())
        .collect()
}

/// A file, its text, the line that declares a path, and a file that meets the declaration.
#[rustfmt::skip]
const DECLARERS: &[(&str, &str, u32, &str)] = &[
    ("package.json", "{\n\"name\": \"x.js\",\n\"main\": \"x.js\"}", 3, "x.js"),
    ("p/package.json", r#"{"bin": {"x": "./bin/x.js"}}"#, 1, "p/bin/x.js"),
    ("package.json", r#"{"exports": {".": {"import": "./s/x.js"}}}"#, 1, "s/x.ts"),
    ("package.json", r#"{"files": ["docs"]}"#, 1, "docs/a.md"),
    ("package.json", r#"{"scripts": {"a": "tsc && A=1 node s/x.js > log"}}"#, 1, "s/x.js"),
    ("composer.json", r#"{"autoload": {"files": ["s/x.php"]}}"#, 1, "s/x.php"),
    ("a/Cargo.toml", "[dependencies]\nb = { path = \"../b\" }\n", 2, "b/README.md"),
    ("Cargo.toml", "[[bin]]\nname = \"x\"\npath = \"s/x.rs\"\n", 3, "s/x.rs"),
    ("pyproject.toml", "[project]\nreadme = \"READ.md\"\n", 2, "READ.md"),
    ("setup.cfg", "[metadata]\nlong_description = file: READ.md\n", 2, "READ.md"),
    ("MANIFEST.in", "include *.md COPYING\nexclude x\n", 1, "COPYING"),
    ("Manifest.txt", "Rakefile\nCOPYING\n", 2, "COPYING"),
    ("x.gemspec", "s.name = \"y\"\ns.files = [\n  \"COPYING\".freeze,\n]\n", 3, "COPYING"),
    ("go.mod", "replace a => ./b\nreplace c => d v1.0.0\n", 1, "b/b.go"),
    ("a/A.csproj", "<P>\n<ProjectReference Include=\"..\\b\\B.csproj\" />\n</P>", 2, "b/B.csproj"),
    ("d/Dockerfile", "FROM x\nCOPY --chown=a \\\n  s/run.sh /\n", 3, "s/run.sh"),
    ("Dockerfile", "ADD [\"a.conf\", \"/etc/\"]\n", 1, "a.conf"),
    ("compose.yml", "services:\n  a:\n    build: ./api\n", 3, "api/Dockerfile"),
    ("compose.yml", "services:\n  a:\n    build: {context: ., dockerfile: D.x}\n", 3, "D.x"),
    (".github/workflows/a.yml", "jobs:\n a:\n  steps:\n  - uses: ./act\n", 4, "act/action.yml"),
    (".github/workflows/a.yml", "jobs:\n a:\n  steps:\n  - run: |\n     ls\n     ./s/x.sh\n", 6, "s/x.sh"),
    (".github/workflows/a.yml", "defaults:\n run:\n  working-directory: web\n", 3, "web/a"),
    (".goreleaser.yml", "nfpms:\n- contents:\n  - dst: /x\n    src: i/x.png\n", 4, "i/x.png"),
    ("s/b.ts", "import type { X } from './x.d.ts';\n", 1, "s/x.ts"),
    ("s/a.ts", "import {\n  x,\n} from '../x.js';\n", 3, "x.ts"),
    ("s/a.js", "const x = require(\"./x\");\n", 1, "s/x/index.js"),
    ("s/a.vue", "<script>\nimport './x.css?raw'\n</script>\n", 2, "s/x.css"),
    ("p/q/a.py", "from ..m.x import y\n", 1, "p/m/x.py"),
    ("a.rb", "require_relative 'b/x'\n", 1, "b/x.rb"),
    ("lib/g/a.rb", "require 'json/x'\nrequire 'g/x'\n", 2, "lib/g/x.rb"),
    ("src/a.rs", "pub(crate) mod x;\n", 1, "src/a/x/mod.rs"),
    ("src/a.rs", "const X: &str = include_str!(\"x.md\");\n", 1, "src/x.md"),
    ("a.go", "package a\n//go:embed all:site\nvar x embed.FS\n", 2, "site/a"),
    ("s/a.c", "#include \"../x.h\"\n", 1, "x.h"),
    ("a.php", "<?php\nrequire_once __DIR__ . '/b/x.php';\n", 2, "b/x.php"),
    ("s/a.sh", "source \"$(dirname \"$0\")/x.sh\"\n", 1, "s/x.sh"),
    ("s/a.sh", ". ./s/x.sh\n", 1, "s/x.sh"),
];

const PROJECT: Files = &[
    ("Rakefile", "#\n"),
    ("g.gemspec", "#\n"),
    (".gitignore", "*.so\n/made\n"),
];

#[test]
fn each_declarer_fires_exactly_when_its_target_is_missing() {
    for &(path, text, line, target) in DECLARERS {
        let (declarer, target) = ((path, text), (target, "\n"));
        let [alone, only_target] = [declarer, target].map(|it| [PROJECT, &[it]].concat());
        let both = [PROJECT, &[declarer, target]].concat();
        assert_eq!(
            places(PROJECT, &alone),
            [format!("{path}:{line}")],
            "{text}"
        );
        assert!(places(&only_target, &both).is_empty(), "{text}");
        let removed = findings(&both, &alone);
        assert_eq!(removed.len(), 1, "{text}");
        assert_eq!(removed[0].location.to_string(), target.0);
        assert_eq!(
            removed[0].related[0].location.to_string(),
            format!("{path}:{line}")
        );
    }
}

#[test]
fn near_misses_stay_quiet() {
    let steps = |steps: &str| format!("jobs:\n a:\n  steps:\n{steps}");
    for (path, text) in [
        (
            "package.json",
            r#"{"main": "index.js", "bin": "dist/x.js", "files": ["*.js"]}"#,
        ),
        (
            "package.json",
            r#"{"main": "lib/x.js", "scripts": {"build": "cd a && node x.js"}}"#,
        ),
        (
            "Cargo.toml",
            "[package]\nbuild = false\n[dependencies]\na.path = \"../a\"\n",
        ),
        (
            "Dockerfile",
            "COPY --from=a x.sh /\nCOPY app $A.sh go.su[m] made/x.sh /\n# COPY x.sh /\n",
        ),
        (
            "A.csproj",
            "<!--\n<Compile Include=\"X.cs\" />\n-->\n<Compile Include=\"$(A)X.cs\" />\n",
        ),
        (
            "compose.yml",
            "services:\n a:\n  env_file: .env\n  volumes: [./data:/data]\n",
        ),
        (
            ".github/workflows/a.yml",
            &steps("  - run: curl -O a/x.sh\n  - run: sh x.sh\n"),
        ),
        (
            ".github/workflows/a.yml",
            &steps("  - with: {repository: a/b}\n  - run: sh b/x.sh\n"),
        ),
        (
            "a.js",
            "// import './x'\nconst a = \"import './x'\";\nrequire('./x' + y);\n",
        ),
        (
            "a.js",
            "try {\n  require('./x');\n} catch (e) { f(e) }\nimport 'x';\nimport './x.gen';\n",
        ),
        ("test/fixtures/a.js", "import './x';\n"),
        (
            "a.py",
            "try:\n    from .x import y\nexcept ImportError:\n    y = 1\nfrom . import z\n",
        ),
        (
            "lib/g/a.rb",
            "begin\n  require 'g/x'\nrescue LoadError\n  f\nend\n",
        ),
        ("lib/rack/a.rb", "require 'rack/handler'\n"),
        (
            "src/a.rs",
            "#[path = \"y.rs\"]\nmod x;\nmod y {\n    mod z;\n}\n",
        ),
        ("a.c", "#include \"config.h\"\n#include <x.h>\n"),
        (
            "a.php",
            "<?php\nrequire __DIR__.'/vendor/autoload.php';\nrequire __DIR__.'/a'.B;\n",
        ),
        (
            "a.sh",
            "[ -f ./x.sh ] && . ./x.sh\nsource \"$A/x.sh\"\nsource /etc/x.sh\n",
        ),
    ] {
        assert!(
            places(PROJECT, &[PROJECT, &[(path, text)]].concat()).is_empty(),
            "{text}"
        );
    }
}

#[test]
fn a_wrong_letter_case_is_named() {
    let found = findings(
        &[("User.ts", "\n")],
        &[("User.ts", "\n"), ("a.ts", "import './user';\n")],
    );
    assert_eq!(
        found[0].title,
        "`./user` differs in letter case from `User.ts`"
    );
    assert_eq!(found[0].severity, Severity::High);
}

#[test]
fn a_move_breaks_the_imports_of_the_moved_file_unless_they_were_broken() {
    let (code, target) = ("import './x';\nimport './never';\n", ("x.js", "\n"));
    assert_eq!(
        places(&[("a.js", code), target], &[("s/a.js", code), target]),
        ["s/a.js:1"]
    );
}

#[test]
fn a_removal_is_one_finding_and_a_marker_at_the_declaration_answers_it() {
    let marked = "import './x'; // proofmark: ignore[declared-path-missing] made at install\n";
    let head = [
        ("a.js", "import './x';\n"),
        ("b.js", "import './x.js';\n"),
        ("c.js", marked),
    ];
    let outcome = outcome_between(&[&head[..], &[("x.js", "\n")]].concat(), &head);
    assert_eq!(
        (outcome.findings.len(), outcome.findings[0].related.len()),
        (1, 2)
    );
    assert_eq!(outcome.overrides[0].path, "c.js");
    assert!(places(&[], &head[2..]).is_empty());
}

#[test]
fn a_header_may_move_along_the_include_path() {
    let user = ("s/a.c", "#include \"x.h\"\n");
    assert!(places(&[user, ("s/x.h", "\n")], &[user, ("inc/x.h", "\n")]).is_empty());
    assert_eq!(places(&[user, ("inc/x.h", "\n")], &[user]), ["inc/x.h"]);
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let nested = format!("{}{}", "[".repeat(10_000), "]".repeat(10_000));
    let (toml, yaml) = (format!("a = {nested}"), "- ".repeat(10_000));
    let files = [
        ("package.json", nested.as_str()),
        ("Cargo.toml", &toml),
        ("compose.yml", &yaml),
    ];
    assert!(places(&[], &files).is_empty());
}
