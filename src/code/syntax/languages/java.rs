//! Java.

use super::prelude::*;

/// What is known about Java. [`LanguageSpec`] explains each field.
pub(super) const SPEC: LanguageSpec = LanguageSpec {
    name: "Java",
    extensions: WordList("java"),
    file_names: WordList::NONE,
    interpreters: WordList::NONE,
    grammar: |_| tree_sitter_java::LANGUAGE.into(),
    shapes: &[
        (
            "method_declaration constructor_declaration",
            R::Function,
            &[(Name, "name"), (Body, "body")],
        ),
        ("lambda_expression", R::Lambda, &[(Body, "body")]),
        (
            "class_declaration interface_declaration enum_declaration",
            R::Type,
            &[(Name, "name"), (Body, "body")],
        ),
        (
            "record_declaration",
            R::Type,
            &[(Name, "name"), (Body, "body")],
        ),
        ("marker_annotation annotation", R::Attribute, &[]),
        ("block class_body", R::Block, &[]),
        ("expression_statement", R::Statement, &[(Value, "0")]),
        (
            "return_statement continue_statement break_statement",
            R::Jump,
            &[],
        ),
        (
            "try_statement try_with_resources_statement",
            R::Try,
            &[(Setup, "resources"), (Body, "body")],
        ),
        (
            "catch_clause",
            R::Handler,
            &[(Caught, ":catch_formal_parameter"), (Body, "body")],
        ),
        ("finally_clause", R::Finally, &[]),
        (
            "method_invocation",
            R::Call,
            &[
                (Receiver, "object"),
                (Name, "name"),
                (Arguments, "arguments"),
            ],
        ),
        (
            "object_creation_expression",
            R::Call,
            &[(Name, "type"), (Arguments, "arguments")],
        ),
        (
            "field_access",
            R::Member,
            &[(Receiver, "object"), (Name, "field")],
        ),
        ("array_access", R::Index, &[(Receiver, "array")]),
        ("parenthesized_expression", R::Wrapper, &[(Value, "0")]),
        (
            "catch_formal_parameter",
            R::Wrapper,
            &[(Value, ":catch_type")],
        ),
        ("identifier type_identifier this", R::Name, &[]),
        ("string_literal", R::String, &[]),
        (
            "decimal_integer_literal true false null_literal",
            R::Literal,
            &[],
        ),
        ("program", R::File, &[]),
        (
            "variable_declarator resource",
            R::Assignment,
            &[(Target, "name"), (Value, "value")],
        ),
        (
            "assignment_expression",
            R::Assignment,
            &[(Target, "left"), (Value, "right")],
        ),
        ("update_expression", R::Update, &[(Target, "0")]),
        (
            "enhanced_for_statement",
            R::Binding,
            &[(Target, "name"), (Value, "value")],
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
        ("switch_expression", R::Switch, &[(Condition, "condition")]),
        (
            "ternary_expression",
            R::Choice,
            &[(Body, "consequence"), (Otherwise, "alternative")],
        ),
        ("binary_expression", R::Operation, &[]),
        (
            "array_creation_expression cast_expression",
            R::Prefixed,
            &[(Value, "value")],
        ),
        ("array_initializer", R::Collection, &[]),
        ("synchronized_statement", R::Locked, &[]),
        ("for_statement while_statement", R::Loop, &[]),
        (
            "method_reference",
            R::Member,
            &[(Receiver, "0"), (Name, "last")],
        ),
        ("line_comment block_comment", R::Comment, &[]),
    ],
    preamble: WordList("package import"),
    imports: None,
    macro_lines: 0,
    hunks: HunkCompletion::Braces(&[("", ""), ("class C {", "}"), ("class C { void f() {", "}}")]),
    tests: Tests {
        files: WordList("*Test *Tests *IT *TestCase"),
        tooling: WordList::NONE,
        attributes: WordList("Test"),
        definitions: WordList::NONE,
        names: WordList::NONE,
        calls: WordList::NONE,
        assertions: WordList("throw thrown"),
        failures: WordList("Throwable Error AssertionError"),
        focus: WordList::NONE,
        skips: WordList("@Disabled @Ignore"),
    },
    debugging: Debugging {
        stops: WordList::NONE,
        dumps: WordList("Thread.dumpStack"),
        prints: WordList("out.print* err.print*"),
    },
    trust: ParseErrorTrust::Always,
    grammar_gaps: Some(concat!(
        r"\bimport module |\b(?:super|this)\(|@[\w.]+(?:\(.*\))? ?\.\.\.",
        r"|\b(?:case|instanceof) (?:final |.*\w\.[A-Z]\w*(?:<.*>)?\(|.* _,)",
    )),
    io: Io {
        network: WordList("openConnection openStream Socket getResponseCode restTemplate.*"),
        storage: WordList(
            "Files.read* Files.write* Files.copy Files.move Files.new* Files.create* Files.lines \
             FileWriter FileReader FileInputStream FileOutputStream RandomAccessFile \
             executeUpdate executeQuery executeBatch prepareStatement getConnection \
             entityManager.* jdbc*.*",
        ),
        input: WordList("getParameter getHeader readLine"),
        fields: WordList::NONE,
        decoders: WordList("readValue readTree readObject fromJson JSONObject unmarshal"),
        cleanup: WordList("Files.delete* *file.delete deleteOnExit"),
        harmless: WordList::NONE,
    },
    errors: Errors {
        broad: WordList("Exception Throwable RuntimeException Error"),
        expected: WordList(
            "Interrupted* NumberFormatException *NotFoundException NoSuch* *AlreadyExists* \
             EOFException Unsupported* IllegalArgumentException *ParseException \
             CancellationException",
        ),
        io: WordList(
            "IOException UncheckedIOException SQLException SocketException DataAccessException \
             PersistenceException StorageException",
        ),

        responses: WordList("httpClient.send"),
        ..Errors::NONE
    },
    flow: Flow {
        request: WordList(
            "getParameter getParameterValues getParameterMap getQueryString getPathInfo \
             getRequestURI req*.getHeader req*.getReader req*.getInputStream getOriginalFilename \
             ctx.queryParam ctx.pathParam",
        ),
        operator: WordList("System.getenv"),
        data: WordList("readLine Files.readString Files.readAllLines nextLine"),
        bindings: WordList(
            "RequestParam PathVariable RequestHeader RequestBody CookieValue QueryParam PathParam \
             FormParam HeaderParam",
        ),
        routes: WordList(
            "GetMapping PostMapping PutMapping DeleteMapping PatchMapping RequestMapping",
        ),
        carriers: WordList("normalize toPath toFile String.valueOf StringBuilder StringBuffer"),
        joiners: WordList("File Paths.get Path.of resolve formatted"),
        numbers: WordList("parseInt parseLong"),
        queries: WordList(
            "execute executeQuery executeUpdate addBatch prepareStatement prepareCall createQuery \
             createNativeQuery createSQLQuery query queryFor* jdbc*.update",
        ),
        shells: WordList("getRuntime.exec runtime.exec rt.exec"),
        spawners: WordList("ProcessBuilder command"),
        paths: WordList(
            "FileInputStream FileOutputStream FileReader FileWriter RandomAccessFile \
             FileSystemResource Files.read* Files.write* Files.new* Files.delete* Files.copy \
             Files.move Files.lines",
        ),
        indexing: Indexing::Fails,
        ..Flow::NONE
    },
    sharing: Sharing {
        threads: Threads::SharedHandlers,
        declarations: WordList("variable_declarator enhanced_for_statement resource"),
        spawners: WordList(
            "Thread submit execute runAsync supplyAsync startVirtualThread schedule*",
        ),
        pools: WordList("parallelStream.forEach parallel.forEach"),
        handlers: WordList("HttpServletRequest HttpExchange"),
        mutators: WordList(
            "add addAll put putAll putIfAbsent remove removeIf clear merge compute* offer poll \
             push pop append",
        ),
        safe: WordList(
            "Concurrent* Atomic* CopyOnWrite* *Blocking* synchronized* ThreadLocal LongAdder \
             Vector Hashtable StringBuffer newKeySet",
        ),
        fragile: WordList("SimpleDateFormat"),
        ..Sharing::NONE
    },
};
