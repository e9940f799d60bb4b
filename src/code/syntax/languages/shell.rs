//! Shell.

use super::prelude::*;

/// What is known about shell scripts. [`LanguageSpec`] explains each field.
pub(super) const SPEC: LanguageSpec = LanguageSpec {
    name: "Shell",
    extensions: WordList("sh bash"),
    file_names: WordList(".bashrc .bash_profile .profile PKGBUILD"),
    interpreters: WordList("sh bash dash ash ksh"),
    grammar: |_| tree_sitter_bash::LANGUAGE.into(),
    shapes: &[
        (
            "function_definition",
            R::Function,
            &[(Name, "name"), (Body, "body")],
        ),
        ("compound_statement", R::Block, &[]),
        ("command", R::Call, &[(Callee, "name")]),
        ("redirected_statement", R::Wrapper, &[(Value, "body")]),
        ("list", R::Fallback, &[(Value, "0"), (Otherwise, "last")]),
        ("command_name", R::Name, &[]),
        ("string raw_string heredoc_body", R::String, &[]),
        ("program", R::File, &[]),
        (
            "variable_assignment",
            R::Assignment,
            &[(Target, "name"), (Value, "value")],
        ),
        (
            "for_statement",
            R::Binding,
            &[(Target, "variable"), (Value, "value")],
        ),
        ("if_statement", R::If, &[(Condition, "condition")]),
        ("case_statement", R::Switch, &[(Condition, "value")]),
        ("binary_expression", R::Operation, &[]),
        (
            "simple_expansion expansion command_substitution",
            R::Wrapper,
            &[(Value, "0")],
        ),
        ("concatenation", R::Joined, &[]),
        ("variable_name special_variable_name", R::Name, &[]),
        ("comment", R::Comment, &[]),
    ],
    preamble: WordList::NONE,
    imports: Some(&IMPORTS),
    macro_lines: 2,
    hunks: HunkCompletion::Keywords("if x; then\n", "fi\n"),
    tests: Tests {
        files: WordList("test_* test-* *_test *-test *.test test"),
        tooling: WordList::NONE,
        attributes: WordList::NONE,
        definitions: WordList::NONE,
        names: WordList("test_* test*"),
        calls: WordList::NONE,
        assertions: WordList("grep diff cmp test exit return eq ne"),
        failures: WordList::NONE,
        focus: WordList::NONE,
        skips: WordList("startSkipping"),
    },
    debugging: Debugging {
        stops: WordList::NONE,
        dumps: WordList::NONE,
        prints: WordList(".echo .printf"),
    },
    trust: ParseErrorTrust::Never,
    grammar_gaps: None,
    io: Io {
        network: WordList(
            "curl wget scp rsync sftp git.push git.pull git.fetch git.clone docker.push \
             npm.publish kubectl.apply aws.cp aws.sync gsutil.cp",
        ),
        storage: WordList(
            "psql mysql sqlite3 pg_dump pg_restore mysqldump mongodump redis-cli .cp .mv .tar \
             .dd",
        ),
        input: WordList::NONE,
        fields: WordList::NONE,
        decoders: WordList::NONE,
        cleanup: WordList("rm pkill killall umount"),
        harmless: WordList::NONE,
    },
    errors: Errors {
        no_op_fallbacks: WordList("true :"),
        ..Errors::NONE
    },
    flow: Flow {
        request: WordList(".QUERY_STRING .PATH_INFO .REQUEST_URI"),
        operator: WordList(".1 .2 .3 .4 .5 .6 .7 .8 .9 .OPTARG"),
        data: WordList(".curl .wget .cat"),
        fillers: WordList("read"),
        queries: WordList("psql mysql sqlite3"),
        shells: WordList("eval"),
        spawners: WordList("sh bash dash zsh sudo exec"),
        paths: WordList(".cat .rm .cp .mv .source"),
        indexing: Indexing::Yields,
        ..Flow::NONE
    },
    sharing: Sharing::NONE,
};

/// The ways in which a file names its own folder.
const OWN_FOLDER: Spelling = Spelling::Joined(&[
    "$dirname$0",
    "$dirname${0}",
    "$dirname$BASH_SOURCE",
    "$dirname${BASH_SOURCE[0]}",
    "${BASH_SOURCE%/*}",
    "${0%/*}",
]);

const IMPORTS: Imports = Imports {
    family: "shell",
    forms: &[
        form("source", OWN_FOLDER, &[""]),
        form(".", OWN_FOLDER, &[""]),
        form("source", Spelling::Searched, &[""]),
        form(".", Spelling::Searched, &[""]),
    ],
    targets: WordList("*.sh *.bash *.inc"),
    guards: WordList("-f -e -r -s true"),
    rescues: WordList::NONE,
};
