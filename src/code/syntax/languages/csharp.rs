//! C#.

use super::prelude::*;

/// What is known about C#. [`LanguageSpec`] explains each field.
pub(super) const SPEC: LanguageSpec = LanguageSpec {
    name: "C#",
    extensions: WordList("cs csx"),
    file_names: WordList::NONE,
    interpreters: WordList::NONE,
    grammar: |_| tree_sitter_c_sharp::LANGUAGE.into(),
    shapes: &[
        (
            "method_declaration constructor_declaration destructor_declaration",
            R::Function,
            &[(Name, "name"), (Body, "body")],
        ),
        (
            "local_function_statement property_declaration",
            R::Function,
            &[(Name, "name"), (Body, "body")],
        ),
        ("lambda_expression", R::Lambda, &[(Body, "body")]),
        (
            "class_declaration struct_declaration interface_declaration",
            R::Type,
            &[(Name, "name"), (Body, "body")],
        ),
        (
            "enum_declaration record_declaration",
            R::Type,
            &[(Name, "name"), (Body, "body")],
        ),
        ("attribute_list", R::Attribute, &[]),
        ("block declaration_list", R::Block, &[]),
        ("expression_statement", R::Statement, &[(Value, "0")]),
        ("empty_statement", R::NoOp, &[]),
        (
            "return_statement continue_statement break_statement",
            R::Jump,
            &[],
        ),
        ("try_statement", R::Try, &[(Body, "body")]),
        (
            "catch_clause",
            R::Handler,
            &[
                (Caught, ":catch_declaration"),
                (Condition, ":catch_filter_clause"),
                (Body, "body"),
            ],
        ),
        ("finally_clause", R::Finally, &[]),
        (
            "invocation_expression",
            R::Call,
            &[(Callee, "function"), (Arguments, "arguments")],
        ),
        (
            "object_creation_expression",
            R::Call,
            &[
                (Name, "type"),
                (Arguments, "arguments"),
                (Body, "initializer"),
            ],
        ),
        (
            "member_access_expression",
            R::Member,
            &[(Receiver, "expression"), (Name, "name")],
        ),
        ("member_binding_expression", R::Member, &[(Name, "name")]),
        (
            "element_access_expression",
            R::Index,
            &[(Receiver, "expression")],
        ),
        (
            "parenthesized_expression await_expression",
            R::Wrapper,
            &[(Value, "0")],
        ),
        (
            "argument conditional_access_expression",
            R::Wrapper,
            &[(Value, "last")],
        ),
        ("catch_declaration", R::Wrapper, &[(Value, "type")]),
        (
            "postfix_unary_expression",
            R::NonNull,
            &[(Target, "0"), (Value, "0"), (Receiver, "0")],
        ),
        ("identifier generic_name", R::Name, &[]),
        (
            "string_literal verbatim_string_literal raw_string_literal",
            R::String,
            &[],
        ),
        ("interpolated_string_expression", R::String, &[]),
        (
            "integer_literal real_literal boolean_literal null_literal",
            R::Literal,
            &[],
        ),
        ("compilation_unit", R::File, &[]),
        (
            "variable_declarator",
            R::Assignment,
            &[(Target, "name"), (Value, "last")],
        ),
        (
            "assignment_expression",
            R::Assignment,
            &[(Target, "left"), (Value, "right")],
        ),
        ("prefix_unary_expression", R::Update, &[(Target, "0")]),
        (
            "foreach_statement",
            R::Binding,
            &[(Target, "left"), (Value, "right")],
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
        ("switch_statement", R::Switch, &[(Condition, "value")]),
        (
            "conditional_expression",
            R::Choice,
            &[(Body, "consequence"), (Otherwise, "alternative")],
        ),
        ("binary_expression", R::Operation, &[]),
        ("interpolation", R::Wrapper, &[(Value, "1")]),
        ("bracketed_argument_list", R::List, &[]),
        ("initializer_expression", R::Collection, &[]),
        ("lock_statement", R::Locked, &[]),
        ("for_statement while_statement", R::Loop, &[]),
        ("comment", R::Comment, &[]),
    ],
    preamble: WordList("using"),
    imports: None,
    macro_lines: 3,
    hunks: HunkCompletion::Braces(&[("", ""), ("class C {", "}"), ("class C { void f() {", "}}")]),
    tests: Tests {
        files: WordList("*Test *Tests"),
        tooling: WordList::NONE,
        attributes: WordList("Test Fact Theory"),
        definitions: WordList::NONE,
        names: WordList::NONE,
        calls: WordList::NONE,
        assertions: WordList("throw throws received"),
        failures: WordList("Exception"),
        focus: WordList::NONE,
        skips: WordList("[Ignore Skip="),
    },
    debugging: Debugging {
        stops: WordList("Debugger.Break Debugger.Launch"),
        dumps: WordList::NONE,
        prints: WordList("Console.Write*"),
    },
    trust: ParseErrorTrust::Blunders,
    grammar_gaps: None,
    io: Io {
        network: WordList("GetAsync PostAs* PutAs* SendAsync GetStringAsync GetResponse*"),
        storage: WordList(
            "File.Read* File.Write* File.Append* File.Open* File.Create* File.Copy File.Move \
             StreamWriter StreamReader FileStream ExecuteNonQuery* ExecuteReader* ExecuteScalar*",
        ),
        input: WordList("Console.ReadLine GetEnvironmentVariable"),
        fields: WordList("Request.Query Request.Form Request.Headers Request.Cookies"),
        decoders: WordList("Deserialize* JsonDocument.Parse JObject.Parse ReadFromJsonAsync"),
        cleanup: WordList("*File.Delete Directory.Delete"),
        harmless: WordList("Path.* WriteError* WriteWarning WriteVerbose WriteDebug* WriteObject"),
    },
    errors: Errors {
        broad: WordList("Exception SystemException"),
        expected: WordList(
            "*CanceledException PathTooLongException XmlException ObjectDisposedException \
             *NotFoundException FormatException OverflowException Argument* \
             *NotSupportedException InvalidOperationException ThreadAbortException \
             UnauthorizedAccessException SecurityException",
        ),
        io: WordList(
            "IOException SqlException DbException DbUpdateException HttpRequestException \
             WebException SocketException",
        ),
        responses: WordList(
            "*client.PostAs* *client.PutAs* *client.PatchAs* httpClient.DeleteAsync",
        ),
        ..Errors::NONE
    },
    flow: Flow {
        request: WordList(
            "Request.Query Request.QueryString Request.Form Request.Headers Request.Cookies \
             Request.Params Request.Body Request.RouteValues",
        ),
        operator: WordList("GetEnvironmentVariable GetCommandLineArgs Console.ReadLine"),
        data: WordList(
            "File.ReadAllText* File.ReadAllLines* ReadAsStringAsync GetStringAsync \
             FromBase64String",
        ),
        bindings: WordList("FromQuery FromRoute FromForm FromHeader FromBody"),
        routes: WordList("HttpGet HttpPost HttpPut HttpPatch HttpDelete Route"),
        carriers: WordList("GetFullPath FirstOrDefault StringBuilder"),
        joiners: WordList("Path.Combine"),
        numbers: WordList("Parse ToInt32"),
        queries: WordList(
            "*SqlCommand SqliteCommand SqlDataAdapter FromSqlRaw ExecuteSqlRaw* Query QueryAsync \
             QueryFirst* Execute ExecuteAsync CommandText",
        ),
        spawners: WordList("Process.Start ProcessStartInfo"),
        paths: WordList(
            "File.Read* File.Write* File.Append* File.Open* File.Create File.Delete File.Copy \
             File.Move Directory.Delete Directory.GetFiles FileStream StreamReader StreamWriter \
             PhysicalFile",
        ),
        indexing: Indexing::Fails,
        ..Flow::NONE
    },
    sharing: Sharing {
        declarations: WordList("variable_declarator foreach_statement property_declaration"),
        spawners: WordList("Thread Task.Run StartNew QueueUserWorkItem"),
        pools: WordList("Parallel.For*"),
        handlers: WordList("HttpContext"),
        mutators: WordList(
            "Add AddRange Remove RemoveAt Clear Insert Enqueue Dequeue Push Pop Append",
        ),
        safe: WordList(
            "Concurrent* Blocking* Immutable* Channel ThreadLocal AsyncLocal ThreadStatic",
        ),
        ..Sharing::NONE
    },
};
