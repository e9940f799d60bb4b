//! Shell.

use super::prelude::*;

pub(super) const SPEC: Spec = Spec {
    name: "Shell",
    extensions: Words("sh bash"),
    file_names: Words(".bashrc .bash_profile .profile PKGBUILD"),
    interpreters: Words("sh bash dash ash ksh"),
    grammar: |_| tree_sitter_bash::LANGUAGE.into(),
    shapes: &[
        ("function_definition", R::Function, &[(Name, "name"), (Body, "body")]),
        ("compound_statement", R::Block, &[]),
        ("command", R::Call, &[(Callee, "name")]),
        ("redirected_statement", R::Wrapper, &[(Value, "body")]),
        ("list", R::Fallback, &[(Value, "0"), (Otherwise, "last")]),
        ("command_name", R::Name, &[]),
        ("string raw_string heredoc_body", R::String, &[]),
        ("program", R::File, &[]),
        ("variable_assignment", R::Assignment, &[(Target, "name"), (Value, "value")]),
        ("for_statement", R::Binding, &[(Target, "variable"), (Value, "value")]),
        ("if_statement", R::If, &[(Condition, "condition")]),
        ("case_statement", R::Switch, &[(Condition, "value")]),
        ("binary_expression", R::Operation, &[]),
        ("simple_expansion expansion command_substitution", R::Wrapper, &[(Value, "0")]),
        ("concatenation", R::Joined, &[]),
        ("variable_name special_variable_name", R::Name, &[]),
        ("comment", R::Comment, &[]),
    ],
    preamble: Words::NONE,
    imports: Some(&IMPORTS),
    macro_lines: 2,
    hunks: Hunks::Keywords("if x; then\n", "fi\n"),
    tests: Tests {
        files: Words("test_* test-* *_test *-test *.test test"),
        tooling: Words::NONE,
        attributes: Words::NONE,
        definitions: Words::NONE,
        names: Words("test_* test*"),
        calls: Words::NONE,
        assertions: Words("grep diff cmp test exit return eq ne"),
        failures: Words::NONE,
        focus: Words::NONE,
        skips: Words("startSkipping"),
    },
    debugging: Debugging { stops: Words::NONE, dumps: Words::NONE, prints: Words(".echo .printf") },
    trust: Trust::Never,
    lags: None,
    io: Io {
        network: Words(
            "curl wget scp rsync sftp git.push git.pull git.fetch git.clone docker.push \
             npm.publish kubectl.apply aws.cp aws.sync gsutil.cp",
        ),
        storage: Words(
            "psql mysql sqlite3 pg_dump pg_restore mysqldump mongodump redis-cli .cp .mv .tar \
             .dd",
        ),
        input: Words::NONE,
        fields: Words::NONE,
        decoders: Words::NONE,
        cleanup: Words("rm pkill killall umount"),
        harmless: Words::NONE,
    },
    errors: Errors { shrugs: Words("true :"), ..Errors::NONE },
    flow: Flow {
        request: Words(".QUERY_STRING .PATH_INFO .REQUEST_URI"),
        operator: Words(".1 .2 .3 .4 .5 .6 .7 .8 .9 .OPTARG"),
        data: Words(".curl .wget .cat"),
        fillers: Words("read"),
        queries: Words("psql mysql sqlite3"),
        shells: Words("eval"),
        spawners: Words("sh bash dash zsh sudo exec"),
        paths: Words(".cat .rm .cp .mv .source"),
        indexing: Indexing::Yields,
        ..Flow::NONE
    },
    sharing: Sharing::NONE,
};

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
    targets: Words("*.sh *.bash *.inc"),
    guards: Words("-f -e -r -s true"),
    rescues: Words::NONE,
};
