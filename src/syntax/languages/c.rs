//! C.

use super::prelude::*;

pub(super) const SPEC: Spec = Spec {
    name: "C",
    extensions: Words("c"),
    file_names: Words::NONE,
    interpreters: Words::NONE,
    grammar: |_| tree_sitter_c::LANGUAGE.into(),
    shapes: &[
        ("function_definition", R::Function, &[(Name, "declarator"), (Body, "body")]),
        ("lambda_expression", R::Lambda, &[(Body, "body")]),
        (
            "struct_specifier class_specifier union_specifier enum_specifier",
            R::Type,
            &[(Name, "name"), (Body, "body")],
        ),
        ("compound_statement", R::Block, &[]),
        ("expression_statement", R::Statement, &[(Value, "0")]),
        ("return_statement continue_statement break_statement", R::Jump, &[]),
        ("cast_expression", R::Assignment, &[(Target, "type"), (Value, "value")]),
        (
            "if_statement",
            R::If,
            &[(Condition, "condition"), (Body, "consequence"), (Otherwise, "alternative")],
        ),
        ("try_statement", R::Try, &[(Body, "body")]),
        ("catch_clause", R::Handler, &[(Caught, "parameters"), (Body, "body")]),
        ("call_expression", R::Call, &[(Callee, "function"), (Arguments, "arguments")]),
        ("field_expression", R::Member, &[(Receiver, "argument"), (Name, "field")]),
        ("qualified_identifier", R::Member, &[(Receiver, "scope"), (Name, "name")]),
        ("parenthesized_expression reference_declarator", R::Wrapper, &[(Value, "0")]),
        ("function_declarator pointer_declarator", R::Wrapper, &[(Value, "declarator")]),
        ("parameter_declaration", R::Wrapper, &[(Value, "type")]),
        ("parameter_list", R::List, &[]),
        ("identifier field_identifier type_identifier namespace_identifier this", R::Name, &[]),
        ("string_literal raw_string_literal", R::String, &[]),
        ("number_literal true false null", R::Literal, &[]),
        ("translation_unit", R::File, &[]),
        ("init_declarator", R::Assignment, &[(Target, "declarator"), (Value, "value")]),
        ("assignment_expression", R::Assignment, &[(Target, "left"), (Value, "right")]),
        ("update_expression", R::Update, &[(Target, "argument")]),
        ("switch_statement", R::Switch, &[(Condition, "condition")]),
        ("conditional_expression", R::Choice, &[(Body, "consequence"), (Otherwise, "alternative")]),
        ("binary_expression", R::Operation, &[]),
        ("subscript_expression", R::Index, &[(Receiver, "argument")]),
        ("pointer_expression", R::Prefixed, &[(Value, "argument")]),
        ("array_declarator", R::Wrapper, &[(Value, "declarator")]),
        ("subscript_argument_list argument_list", R::List, &[]),
        ("for_statement while_statement for_range_loop", R::Loop, &[]),
        ("comment", R::Comment, &[]),
    ],
    preamble: Words::NONE,
    imports: Some(&IMPORTS),
    macro_lines: 10,
    hunks: Hunks::Braces(&[("", ""), ("void f() {", "}")]),
    tests: Tests {
        files: Words("test* *_test *_tests *_unittest *Test *Tests"),
        tooling: Words::NONE,
        attributes: Words::NONE,
        definitions: Words("TEST TEST_F TEST_P"),
        names: Words("test_*"),
        calls: Words::NONE,
        assertions: Words("abort exit return throw ok eq"),
        failures: Words::NONE,
        focus: Words::NONE,
        skips: Words("GTEST_SKIP DISABLED_ TEST_IGNORE"),
    },
    debugging: Debugging {
        stops: Words(".__debugbreak .DebugBreak .__builtin_debugtrap"),
        dumps: Words::NONE,
        prints: Words(".printf .fprintf .puts"),
    },
    trust: Trust::Never,
    lags: None,
    io: Io {
        network: Words(
            ".send .sendto .sendmsg .recv .recvfrom .connect SSL_write SSL_read \
             curl_easy_perform",
        ),
        storage: Words(
            ".write .read .pwrite .pread fwrite fread fopen fsync fdatasync ftruncate .rename \
             sqlite3_exec sqlite3_step PQexec mysql_query ofstream ifstream filesystem.copy* \
             filesystem.rename",
        ),
        input: Words("fgets scanf fscanf getline"),
        fields: Words::NONE,
        decoders: Words("json.parse"),
        cleanup: Words("fclose free .remove filesystem.remove* fs.remove*"),
        harmless: Words::NONE,
    },
    errors: Errors {
        broad: Words("exception runtime_error"),
        expected: Words("out_of_range invalid_argument bad_*"),
        io: Words("filesystem_error ios_base"),
        blanks: Words("void"),
        failures: Words("*<0) *==-1)"),
        must_use: Words("fsync fdatasync .rename ftruncate"),
        ..Errors::NONE
    },
    flow: Flow {
        request: Words(
            "req.get_param_value req.get_header_value url_params.get MHD_lookup_connection_value",
        ),
        operator: Words("getenv secure_getenv .optarg"),
        carriers: Words("strdup strndup c_str data"),
        numbers: Words("atoi atol strtol strtoul stoi"),
        fillers: Words("fgets getline recv recvfrom scanf fscanf"),
        builders: Words("sprintf snprintf asprintf strcpy strncpy strlcpy strcat strncat strlcat"),
        queries: Words(
            "sqlite3_exec sqlite3_prepare* mysql_query mysql_real_query PQexec exec execute \
             executeQuery",
        ),
        shells: Words(".system std.system .popen"),
        spawners: Words("execl execlp execle"),
        paths: Words("fopen .open .unlink ifstream ofstream"),
        handle_first: Words("sqlite3_* mysql_* PQexec recv*"),
        indexing: Indexing::Overruns,
        ..Flow::NONE
    },
    sharing: Sharing {
        declarations: Words("declaration field_declaration for_range_loop"),
        spawners: Words(
            "pthread_create thrd_create CreateThread thread jthread std.async \
             *threads.emplace_back workers.emplace_back",
        ),
        mutators: Words(
            "push_back emplace_back emplace insert erase clear push pop pop_back pop_front",
        ),
        safe: Words("atomic* _Atomic sig_atomic_t thread_local _Thread_local __thread"),
        guards: Words("lock_guard unique_lock scoped_lock MutexLock"),
        ..Sharing::NONE
    },
};

const IMPORTS: Imports = Imports {
    family: "c",
    forms: &[form("include", Spelling::Searched, &[""])],
    targets: Words("*.h *.hh *.hpp *.hxx *.inc *.inl *.def"),
    guards: Words("__has_include"),
    rescues: Words::NONE,
};
