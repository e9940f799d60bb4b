//! Go.

use super::prelude::*;

/// What is known about Go. [`LanguageSpec`] explains each field.
pub(super) const SPEC: LanguageSpec = LanguageSpec {
    name: "Go",
    extensions: WordList("go"),
    file_names: WordList::NONE,
    interpreters: WordList::NONE,
    grammar: |_| tree_sitter_go::LANGUAGE.into(),
    shapes: &[
        (
            "function_declaration method_declaration",
            R::Function,
            &[(Name, "name"), (Receiver, "receiver"), (Body, "body")],
        ),
        ("func_literal", R::Lambda, &[(Body, "body")]),
        ("type_spec", R::Type, &[(Name, "name"), (Body, "type")]),
        ("block statement_list", R::Block, &[]),
        ("expression_statement", R::Statement, &[(Value, "0")]),
        ("empty_statement", R::NoOp, &[]),
        (
            "return_statement continue_statement break_statement",
            R::Jump,
            &[],
        ),
        (
            "assignment_statement short_var_declaration",
            R::Assignment,
            &[(Target, "left"), (Value, "right")],
        ),
        (
            "if_statement",
            R::If,
            &[
                (Setup, "initializer"),
                (Condition, "condition"),
                (Body, "consequence"),
                (Otherwise, "alternative"),
            ],
        ),
        ("defer_statement", R::Finally, &[]),
        (
            "call_expression",
            R::Call,
            &[(Callee, "function"), (Arguments, "arguments")],
        ),
        (
            "selector_expression",
            R::Member,
            &[(Receiver, "operand"), (Name, "field")],
        ),
        ("index_expression", R::Index, &[(Receiver, "operand")]),
        ("parenthesized_expression", R::Wrapper, &[(Value, "0")]),
        (
            "type_conversion_expression",
            R::Wrapper,
            &[(Value, "operand")],
        ),
        ("expression_list", R::List, &[]),
        ("identifier field_identifier type_identifier", R::Name, &[]),
        (
            "interpreted_string_literal raw_string_literal",
            R::String,
            &[],
        ),
        ("int_literal float_literal true false nil", R::Literal, &[]),
        ("source_file", R::File, &[]),
        (
            "var_spec",
            R::Assignment,
            &[(Target, "name"), (Value, "value")],
        ),
        ("inc_statement dec_statement", R::Update, &[(Target, "0")]),
        (
            "range_clause",
            R::Binding,
            &[(Target, "left"), (Value, "right")],
        ),
        (
            "expression_switch_statement",
            R::Switch,
            &[(Condition, "value")],
        ),
        ("binary_expression", R::Operation, &[]),
        (
            "unary_expression slice_expression",
            R::Prefixed,
            &[(Value, "operand")],
        ),
        ("composite_literal", R::Prefixed, &[(Value, "body")]),
        (
            "literal_element variadic_argument",
            R::Wrapper,
            &[(Value, "0")],
        ),
        ("literal_value", R::Collection, &[]),
        ("go_statement", R::Spawn, &[]),
        ("for_statement", R::Loop, &[]),
        ("comment", R::Comment, &[]),
    ],
    preamble: WordList::NONE,
    imports: Some(&IMPORTS),
    macro_lines: 0,
    hunks: HunkCompletion::Braces(&[("", ""), ("func f() {", "}")]),
    tests: Tests {
        files: WordList("*_test"),
        tooling: WordList::NONE,
        attributes: WordList::NONE,
        definitions: WordList::NONE,
        names: WordList("Test*"),
        calls: WordList::NONE,
        assertions: WordList("fatal fatalf error errorf panic"),
        failures: WordList::NONE,
        focus: WordList(".FIt .FDescribe .FContext .FWhen .FSpecify .FEntry"),
        skips: WordList("t.Skip"),
    },
    debugging: Debugging {
        stops: WordList("runtime.Breakpoint"),
        dumps: WordList(".print .println spew.Dump litter.Dump"),
        prints: WordList("fmt.Print*"),
    },
    trust: ParseErrorTrust::Always,
    grammar_gaps: Some(r"\bnew\(|\bfunc \([^)]*\) \w+\["),
    io: Io {
        network: WordList(
            "http.Get http.Post* http.Head ListenAndServe* net.Dial* net.Listen* tls.Dial* \
             smtp.SendMail *client.Do *client.Get* *client.Head",
        ),
        storage: WordList(
            "WriteFile ReadFile os.Open* os.Create* os.Rename os.Mkdir* os.ReadDir sql.Open Exec \
             ExecContext QueryContext *db.Query* tx.Query* row*.Scan QueryRow*.Scan f.Write* \
             f.Sync io.Copy* *db.Get* *repo.Get* *repository.Get*",
        ),
        input: WordList("ReadAll ParseForm ParseMultipartForm FormFile ShouldBind* BindJSON"),
        fields: WordList::NONE,
        decoders: WordList("Unmarshal NewDecoder.Decode"),
        cleanup: WordList("os.Remove*"),
        harmless: WordList(
            "http.NewRequest* URL.Query Header.* RowsAffected LastInsertId *Deadline",
        ),
    },
    errors: Errors {
        blanks: WordList("_"),
        failures: WordList("err!=nil *Err!=nil nil!=err"),
        must_use: WordList(
            "os.WriteFile ioutil.WriteFile os.Rename json.Unmarshal NewDecoder.Decode db.Exec* \
             tx.Exec* tx.Commit http.Post*",
        ),
        ..Errors::NONE
    },
    flow: Flow {
        request: WordList(
            "FormValue PostFormValue PathValue URL.Query URL.Path URL.RawQuery r.Header \
             req.Header r.Form r.PostForm r.Body req.Body Request.Body mux.Vars chi.URLParam \
             c.Query c.DefaultQuery c.Param c.Params c.PostForm c.QueryParam c.GetHeader \
             ctx.Query ctx.Param",
        ),
        operator: WordList("os.Getenv os.LookupEnv os.Args flag.Arg flag.Args"),
        data: WordList("ReadFile ReadString scanner.Text DecodeString resp.Body"),
        carriers: WordList("ReadAll NewDecoder Clean Abs *Unescape"),
        numbers: WordList("Atoi ParseInt ParseUint"),
        fillers: WordList("Decode Unmarshal ShouldBind* BindJSON Bind"),
        queries: WordList(
            "Query QueryRow Queryx QueryRowx Exec MustExec Prepare Raw QueryContext \
             QueryRowContext ExecContext PrepareContext",
        ),
        clauses: WordList("Where Order Having"),
        spawners: WordList("exec.Command exec.CommandContext"),
        paths: WordList(
            "os.Open* os.Create os.ReadFile os.WriteFile os.Remove* os.ReadDir os.Mkdir* \
             os.Rename ioutil.ReadFile ioutil.WriteFile http.ServeFile c.File",
        ),
        handle_first: WordList("*Context ServeFile"),
        indexing: Indexing::Fails,
        ..Flow::NONE
    },
    sharing: Sharing {
        threads: Threads::SharedHandlers,
        declarations: WordList("short_var_declaration var_spec range_clause field_declaration"),
        spawners: WordList("Go AfterFunc"),
        handlers: WordList("ResponseWriter gin.Context echo.Context fiber.Ctx"),
        mutators: WordList(".delete .clear"),
        safe: WordList("atomic chan"),
        fragile: WordList("rand.New("),
        ..Sharing::NONE
    },
};

const IMPORTS: Imports = Imports {
    family: "go",
    forms: &[form("//go:embed", Spelling::Directive, &["", "/"])],
    targets: WordList("*"),
    guards: WordList::NONE,
    rescues: WordList::NONE,
};
