//! Rust.

use super::prelude::*;

/// What is known about Rust. [`LanguageSpec`] explains each field.
pub(super) const SPEC: LanguageSpec = LanguageSpec {
    name: "Rust",
    extensions: WordList("rs"),
    file_names: WordList::NONE,
    interpreters: WordList::NONE,
    grammar: |_| tree_sitter_rust::LANGUAGE.into(),
    shapes: &[
        (
            "function_item",
            R::Function,
            &[(Name, "name"), (Body, "body")],
        ),
        ("closure_expression", R::Lambda, &[(Body, "body")]),
        (
            "struct_item enum_item union_item trait_item",
            R::Type,
            &[(Name, "name"), (Body, "body")],
        ),
        ("impl_item", R::Type, &[(Name, "type"), (Body, "body")]),
        ("mod_item", R::Module, &[(Name, "name"), (Body, "body")]),
        ("attribute_item inner_attribute_item", R::Attribute, &[]),
        ("block declaration_list", R::Block, &[]),
        ("expression_statement", R::Statement, &[(Value, "0")]),
        ("empty_statement unit_expression", R::NoOp, &[]),
        (
            "return_expression continue_expression break_expression",
            R::Jump,
            &[],
        ),
        (
            "let_declaration",
            R::Assignment,
            &[(Target, "pattern"), (Value, "value")],
        ),
        (
            "assignment_expression",
            R::Assignment,
            &[(Target, "left"), (Value, "right")],
        ),
        (
            "if_expression",
            R::If,
            &[
                (Condition, "condition"),
                (Body, "consequence"),
                (Otherwise, "alternative"),
            ],
        ),
        (
            "match_expression",
            R::Try,
            &[(Body, "value"), (Arms, "body")],
        ),
        (
            "match_arm",
            R::Arm,
            &[(Condition, "pattern"), (Body, "value")],
        ),
        (
            "call_expression",
            R::Call,
            &[(Callee, "function"), (Arguments, "arguments")],
        ),
        (
            "macro_invocation",
            R::Call,
            &[(Callee, "macro"), (Arguments, ":token_tree")],
        ),
        (
            "field_expression",
            R::Member,
            &[(Receiver, "value"), (Name, "field")],
        ),
        (
            "scoped_identifier",
            R::Member,
            &[(Receiver, "path"), (Name, "name")],
        ),
        ("try_expression", R::Member, &[(Receiver, "0")]),
        ("index_expression", R::Index, &[(Receiver, "0")]),
        (
            "parenthesized_expression await_expression generic_function generic_type",
            R::Wrapper,
            &[(Value, "0")],
        ),
        ("reference_expression", R::Wrapper, &[(Value, "value")]),
        (
            "identifier field_identifier type_identifier self",
            R::Name,
            &[],
        ),
        ("string_literal raw_string_literal", R::String, &[]),
        (
            "integer_literal float_literal boolean_literal char_literal",
            R::Literal,
            &[],
        ),
        ("source_file", R::File, &[]),
        (
            "compound_assignment_expr",
            R::Update,
            &[(Target, "left"), (Value, "right")],
        ),
        (
            "let_condition for_expression",
            R::Binding,
            &[(Target, "pattern"), (Value, "value")],
        ),
        ("binary_expression", R::Operation, &[]),
        ("unary_expression", R::Prefixed, &[(Value, "0")]),
        ("array_expression", R::Collection, &[]),
        ("line_comment block_comment", R::Comment, &[]),
    ],
    preamble: WordList::NONE,
    imports: Some(&IMPORTS),
    macro_lines: 0,
    hunks: HunkCompletion::Braces(&[("", ""), ("fn f() {", "}")]),
    tests: Tests {
        files: WordList("tests test *_test *_tests test_*"),
        tooling: WordList("build"),
        attributes: WordList("test rstest bench"),
        definitions: WordList("tests"),
        names: WordList::NONE,
        calls: WordList::NONE,
        assertions: WordList("panic unwrap unreachable bail err exits success"),
        failures: WordList::NONE,
        focus: WordList::NONE,
        skips: WordList("#[ignore"),
    },
    debugging: Debugging {
        stops: WordList::NONE,
        dumps: WordList(".dbg"),
        prints: WordList(".println .eprintln"),
    },
    trust: ParseErrorTrust::Blunders,
    grammar_gaps: None,
    io: Io {
        network: WordList(
            "reqwest.get ureq.call *client.send TcpStream.connect UnixStream.connect \
             *Listener.bind UdpSocket.bind send_to",
        ),
        storage: WordList(
            "fs.read* fs.write fs.copy fs.rename fs.create_dir* fs_err.read* fs_err.write \
             File.open File.create* OpenOptions.open Connection.open read_to_string read_to_end \
             read_exact f.write_all *writer.write_all *stream.write_all File.write_all sync_all \
             sync_data sqlx.execute fetch_one fetch_all fetch_optional to_writer*",
        ),
        input: WordList("env.var env.var_os args.nth read_line headers.get headers.to_str"),
        fields: WordList::NONE,
        decoders: WordList(
            "serde_json.from_* serde_yaml.from_* toml.from_* bincode.deserialize res.json \
             resp.json response.json res.text resp.text response.text",
        ),
        cleanup: WordList("remove_file remove_dir* drop"),
        harmless: WordList(
            "*tx.send *tx.try_send *tx.blocking_send lock try_lock borrow* join \
             serde_json.to_string* serde_json.to_value serde_json.to_vec *.fetch_add *.fetch_sub \
             *.fetch_update",
        ),
    },
    errors: Errors {
        blanks: WordList("_"),
        discarders: WordList("ok unwrap_or_default"),
        unwrappers: WordList("unwrap expect"),
        failures: WordList("Err(_* Err(e) Err(err) Err(error) Err(..) letErr(* *.is_err()"),
        responses: WordList("post.send put.send patch.send delete.send"),
        ..Errors::NONE
    },
    flow: Flow {
        request: WordList(
            "req.match_info req.query_string req.headers req.uri req.param req.query \
             request.headers request.uri",
        ),
        operator: WordList("env.var env.var_os env.args"),
        data: WordList(
            "fs.read fs.read_to_string BASE64*.decode STANDARD.decode base64.decode hex.decode",
        ),
        bindings: WordList("Path Query Form Json"),
        routes: WordList("get post put patch delete"),
        carriers: WordList(
            "unwrap* expect ok ok_or* context with_context map_err wrap_err* as_* to_owned into into_inner \
             clone cloned collect nth next skip from_utf8* String.from PathBuf.from Path.new",
        ),
        numbers: WordList("parse"),
        fillers: WordList("read_line"),
        queries: WordList(
            "query query_as query_scalar query_row query_one execute execute_batch batch_execute \
             prepare sql_query",
        ),
        spawners: WordList("Command.new Command.arg Command.args"),
        paths: WordList(
            "File.open File.create NamedFile.open* fs.read* fs.write fs.remove* fs.create_dir* \
             fs.copy fs.rename",
        ),
        indexing: Indexing::Fails,
        ..Flow::NONE
    },
    sharing: Sharing {
        threads: Threads::Checked,
        declarations: WordList("let_declaration static_item"),
        mutators: WordList("push push_str pop insert remove clear extend"),
        ..Sharing::NONE
    },
};

const IMPORTS: Imports = Imports {
    family: "rust",
    forms: &[
        form("mod", Spelling::Module, &[".rs", "/mod.rs"]),
        form("include!", Spelling::Quoted, &[""]),
        form("include_str!", Spelling::Quoted, &[""]),
        form("include_bytes!", Spelling::Quoted, &[""]),
    ],
    targets: WordList("*"),
    guards: WordList("quote macro_rules"),
    rescues: WordList::NONE,
};
