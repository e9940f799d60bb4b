//! PHP.

use super::prelude::*;

/// What is known about PHP. [`LanguageSpec`] explains each field.
pub(super) const SPEC: LanguageSpec = LanguageSpec {
    name: "PHP",
    extensions: WordList("php phtml"),
    file_names: WordList::NONE,
    interpreters: WordList("php"),
    grammar: |_| tree_sitter_php::LANGUAGE_PHP.into(),
    shapes: &[
        (
            "function_definition method_declaration",
            R::Function,
            &[(Name, "name"), (Body, "body")],
        ),
        (
            "anonymous_function arrow_function",
            R::Lambda,
            &[(Body, "body")],
        ),
        (
            "class_declaration interface_declaration trait_declaration",
            R::Type,
            &[(Name, "name"), (Body, "body")],
        ),
        (
            "enum_declaration",
            R::Type,
            &[(Name, "name"), (Body, "body")],
        ),
        ("attribute_list", R::Attribute, &[]),
        ("compound_statement declaration_list", R::Block, &[]),
        ("expression_statement", R::Statement, &[(Value, "0")]),
        ("empty_statement", R::NoOp, &[]),
        (
            "return_statement continue_statement break_statement",
            R::Jump,
            &[],
        ),
        (
            "assignment_expression",
            R::Assignment,
            &[(Target, "left"), (Value, "right")],
        ),
        ("try_statement", R::Try, &[(Body, "body")]),
        (
            "catch_clause",
            R::Handler,
            &[(Caught, "type"), (Body, "body")],
        ),
        ("finally_clause", R::Finally, &[]),
        (
            "function_call_expression",
            R::Call,
            &[(Callee, "function"), (Arguments, "arguments")],
        ),
        (
            "member_call_expression nullsafe_member_call_expression",
            R::Call,
            &[
                (Receiver, "object"),
                (Name, "name"),
                (Arguments, "arguments"),
            ],
        ),
        (
            "scoped_call_expression",
            R::Call,
            &[
                (Receiver, "scope"),
                (Name, "name"),
                (Arguments, "arguments"),
            ],
        ),
        (
            "member_access_expression",
            R::Member,
            &[(Receiver, "object"), (Name, "name")],
        ),
        ("subscript_expression", R::Index, &[(Receiver, "0")]),
        (
            "parenthesized_expression argument",
            R::Wrapper,
            &[(Value, "last")],
        ),
        ("error_suppression_expression", R::Fallback, &[(Value, "0")]),
        ("type_list", R::List, &[]),
        ("name qualified_name variable_name", R::Name, &[]),
        ("string encapsed_string heredoc nowdoc", R::String, &[]),
        ("integer float boolean null", R::Literal, &[]),
        ("program", R::File, &[]),
        (
            "augmented_assignment_expression",
            R::Update,
            &[(Target, "left"), (Value, "right")],
        ),
        (
            "foreach_statement",
            R::Binding,
            &[(Target, "1"), (Value, "0")],
        ),
        (
            "if_statement",
            R::If,
            &[(Condition, "condition"), (Body, "body")],
        ),
        (
            "switch_statement match_expression",
            R::Switch,
            &[(Condition, "condition")],
        ),
        (
            "conditional_expression",
            R::Choice,
            &[
                (Body, "body"),
                (Body, "condition"),
                (Otherwise, "alternative"),
            ],
        ),
        ("binary_expression", R::Operation, &[]),
        ("array_element_initializer", R::Pair, &[(Value, "last")]),
        ("array_creation_expression", R::Collection, &[]),
        ("heredoc_body", R::Joined, &[]),
        (
            "shell_command_expression include_expression include_once_expression",
            R::Run,
            &[],
        ),
        ("require_expression require_once_expression", R::Run, &[]),
        (
            "object_creation_expression",
            R::Call,
            &[(Name, "0"), (Arguments, ":arguments")],
        ),
        ("comment", R::Comment, &[]),
    ],
    preamble: WordList::NONE,
    imports: Some(&IMPORTS),
    macro_lines: 0,
    hunks: HunkCompletion::Braces(&[
        ("<?php ", ""),
        ("<?php class C {", "}"),
        ("<?php class C { function f() {", "}}"),
    ]),
    tests: Tests {
        files: WordList("*Test *TestCase"),
        tooling: WordList::NONE,
        attributes: WordList("Test"),
        definitions: WordList::NONE,
        names: WordList("test*"),
        calls: WordList("it test"),
        assertions: WordList("throw throws assertion"),
        failures: WordList("Exception Throwable"),
        focus: WordList("it.only test.only"),
        skips: WordList("markTestSkipped markTestIncomplete"),
    },
    debugging: Debugging {
        stops: WordList(".dd .xdebug_break"),
        dumps: WordList(".var_dump .dump .debug_zval_dump"),
        prints: WordList(".print_r .error_log"),
    },
    trust: ParseErrorTrust::Blunders,
    grammar_gaps: Some(r"\(void\)|\|>"),
    io: Io {
        network: WordList("curl_exec fsockopen stream_socket_client .mail"),
        storage: WordList(
            "file_put_contents file_get_contents fopen fwrite fputs fread .rename .copy \
             move_uploaded_file mysqli_query mysql_query pg_query pdo.* em.flush entityManager.*",
        ),
        input: WordList("request.getContent"),
        fields: WordList::NONE,
        decoders: WordList("json_decode unserialize simplexml_load_*"),
        cleanup: WordList("fclose curl_close __destruct"),
        harmless: WordList::NONE,
    },
    errors: Errors {
        broad: WordList("Exception Throwable Error"),
        expected: WordList(
            "*NotFound* *Conflict* *Exists* NoSuch* InvalidArgumentException ReflectionException \
             ValueError TypeError JsonException",
        ),
        io: WordList("PDOException GuzzleException QueryException"),
        ..Errors::NONE
    },
    flow: Flow {
        request: WordList(
            "._GET ._POST ._REQUEST ._COOKIE request.input request.get request.query \
             request.request request.all request.getContent request.getQueryParams \
             request.getParsedBody",
        ),
        operator: WordList(".getenv ._ENV .argv"),
        data: WordList(".fgets .file_get_contents .curl_exec"),
        carriers: WordList(
            "strtolower strtoupper ltrim rtrim *urldecode base64_decode json_decode stripslashes \
             realpath",
        ),
        joiners: WordList("implode"),
        queries: WordList(
            "query exec prepare executeQuery executeStatement createQuery mysql_query \
             mysqli_query mysqli_prepare pg_query DB.select DB.statement DB.raw DB.unprepared \
             get_results",
        ),
        clauses: WordList("whereRaw orderByRaw selectRaw where andWhere"),
        shells: WordList(
            ".system .exec .shell_exec .passthru .popen .proc_open .eval fromShellCommandline",
        ),
        paths: WordList(
            ".fopen .file_get_contents .file_put_contents .readfile .file .unlink .rmdir .scandir \
             .copy .rename",
        ),
        handle_first: WordList("mysqli_* pg_query"),
        indexing: Indexing::Yields,
        ..Flow::NONE
    },
    sharing: Sharing::NONE,
};

/// The ways in which a file names its own folder.
const OWN_FOLDER: Spelling = Spelling::Joined(&["__DIR__.", "dirname__FILE__."]);

const IMPORTS: Imports = Imports {
    family: "php",
    forms: &[
        form("require", OWN_FOLDER, &[""]),
        form("require_once", OWN_FOLDER, &[""]),
        form("include", OWN_FOLDER, &[""]),
        form("include_once", OWN_FOLDER, &[""]),
    ],
    targets: WordList("*.php *.inc *.phtml"),
    guards: WordList("file_exists is_file is_readable is_dir"),
    rescues: WordList::NONE,
};
