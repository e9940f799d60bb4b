//! C.

use super::prelude::*;

/// What is known about C. [`LanguageSpec`] explains each field.
pub(super) const SPEC: LanguageSpec = LanguageSpec {
    name: "C",
    extensions: WordList("c"),
    file_names: WordList::NONE,
    interpreters: WordList::NONE,
    grammar: |_| tree_sitter_c::LANGUAGE.into(),
    shapes: &[
        (
            "function_definition",
            R::Function,
            &[(Name, "declarator"), (Body, "body")],
        ),
        ("lambda_expression", R::Lambda, &[(Body, "body")]),
        (
            "struct_specifier class_specifier union_specifier enum_specifier",
            R::Type,
            &[(Name, "name"), (Body, "body")],
        ),
        ("compound_statement", R::Block, &[]),
        ("expression_statement", R::Statement, &[(Value, "0")]),
        (
            "return_statement continue_statement break_statement",
            R::Jump,
            &[],
        ),
        (
            "cast_expression",
            R::Assignment,
            &[(Target, "type"), (Value, "value")],
        ),
        (
            "if_statement",
            R::If,
            &[
                (Condition, "condition"),
                (Body, "consequence"),
                (Otherwise, "alternative"),
            ],
        ),
        ("try_statement", R::Try, &[(Body, "body")]),
        (
            "catch_clause",
            R::Handler,
            &[(Caught, "parameters"), (Body, "body")],
        ),
        (
            "call_expression",
            R::Call,
            &[(Callee, "function"), (Arguments, "arguments")],
        ),
        (
            "field_expression",
            R::Member,
            &[(Receiver, "argument"), (Name, "field")],
        ),
        (
            "qualified_identifier",
            R::Member,
            &[(Receiver, "scope"), (Name, "name")],
        ),
        (
            "parenthesized_expression reference_declarator",
            R::Wrapper,
            &[(Value, "0")],
        ),
        (
            "function_declarator pointer_declarator",
            R::Wrapper,
            &[(Value, "declarator")],
        ),
        ("parameter_declaration", R::Wrapper, &[(Value, "type")]),
        ("parameter_list", R::List, &[]),
        (
            "identifier field_identifier type_identifier namespace_identifier this",
            R::Name,
            &[],
        ),
        ("string_literal raw_string_literal", R::String, &[]),
        ("number_literal true false null", R::Literal, &[]),
        ("translation_unit", R::File, &[]),
        (
            "init_declarator",
            R::Assignment,
            &[(Target, "declarator"), (Value, "value")],
        ),
        (
            "assignment_expression",
            R::Assignment,
            &[(Target, "left"), (Value, "right")],
        ),
        ("update_expression", R::Update, &[(Target, "argument")]),
        ("switch_statement", R::Switch, &[(Condition, "condition")]),
        (
            "conditional_expression",
            R::Choice,
            &[(Body, "consequence"), (Otherwise, "alternative")],
        ),
        ("binary_expression", R::Operation, &[]),
        ("subscript_expression", R::Index, &[(Receiver, "argument")]),
        ("pointer_expression", R::Prefixed, &[(Value, "argument")]),
        ("array_declarator", R::Wrapper, &[(Value, "declarator")]),
        ("subscript_argument_list argument_list", R::List, &[]),
        ("for_statement while_statement for_range_loop", R::Loop, &[]),
        ("comment", R::Comment, &[]),
    ],
    preamble: WordList::NONE,
    imports: Some(&IMPORTS),
    macro_lines: 10,
    hunks: HunkCompletion::Braces(&[("", ""), ("void f() {", "}")]),
    tests: Tests {
        files: WordList("test* *_test *_tests *_unittest *Test *Tests"),
        tooling: WordList::NONE,
        attributes: WordList::NONE,
        definitions: WordList("TEST TEST_F TEST_P"),
        names: WordList("test_*"),
        calls: WordList::NONE,
        assertions: WordList("abort exit return throw ok eq"),
        failures: WordList::NONE,
        focus: WordList::NONE,
        skips: WordList("GTEST_SKIP DISABLED_ TEST_IGNORE"),
    },
    debugging: Debugging {
        stops: WordList(".__debugbreak .DebugBreak .__builtin_debugtrap"),
        dumps: WordList::NONE,
        prints: WordList(".printf .fprintf .puts"),
    },
    trust: ParseErrorTrust::Never,
    grammar_gaps: None,
    io: Io {
        network: WordList(
            ".send .sendto .sendmsg .recv .recvfrom .connect SSL_write SSL_read \
             curl_easy_perform",
        ),
        storage: WordList(
            ".write .read .pwrite .pread fwrite fread fopen fsync fdatasync ftruncate .rename \
             sqlite3_exec sqlite3_step PQexec mysql_query ofstream ifstream filesystem.copy* \
             filesystem.rename",
        ),
        input: WordList("fgets scanf fscanf getline"),
        fields: WordList::NONE,
        decoders: WordList("json.parse"),
        cleanup: WordList("fclose free .remove filesystem.remove* fs.remove*"),
        harmless: WordList::NONE,
    },
    errors: Errors {
        broad: WordList("exception runtime_error"),
        expected: WordList("out_of_range invalid_argument bad_*"),
        io: WordList("filesystem_error ios_base"),
        blanks: WordList("void"),
        failures: WordList("*<0) *==-1)"),
        must_use: WordList("fsync fdatasync .rename ftruncate"),
        ..Errors::NONE
    },
    flow: Flow {
        request: WordList(
            "req.get_param_value req.get_header_value url_params.get MHD_lookup_connection_value",
        ),
        operator: WordList("getenv secure_getenv .optarg"),
        carriers: WordList("strdup strndup c_str data"),
        numbers: WordList("atoi atol strtol strtoul stoi"),
        fillers: WordList("fgets getline recv recvfrom scanf fscanf"),
        builders: WordList(
            "sprintf snprintf asprintf strcpy strncpy strlcpy strcat strncat strlcat",
        ),
        queries: WordList(
            "sqlite3_exec sqlite3_prepare* mysql_query mysql_real_query PQexec exec execute \
             executeQuery",
        ),
        shells: WordList(".system std.system .popen"),
        spawners: WordList("execl execlp execle"),
        paths: WordList("fopen .open .unlink ifstream ofstream"),
        handle_first: WordList("sqlite3_* mysql_* PQexec recv*"),
        indexing: Indexing::Overruns,
        ..Flow::NONE
    },
    sharing: Sharing {
        declarations: WordList("declaration field_declaration for_range_loop"),
        spawners: WordList(
            "pthread_create thrd_create CreateThread thread jthread std.async \
             *threads.emplace_back workers.emplace_back",
        ),
        mutators: WordList(
            "push_back emplace_back emplace insert erase clear push pop pop_back pop_front",
        ),
        safe: WordList("atomic* _Atomic sig_atomic_t thread_local _Thread_local __thread"),
        guards: WordList("lock_guard unique_lock scoped_lock MutexLock"),
        ..Sharing::NONE
    },
};

const IMPORTS: Imports = Imports {
    family: "c",
    forms: &[form("include", Spelling::Searched, &[""])],
    targets: WordList("*.h *.hh *.hpp *.hxx *.inc *.inl *.def"),
    guards: WordList("__has_include"),
    rescues: WordList::NONE,
};
