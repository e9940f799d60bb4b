//! JavaScript.

use super::prelude::*;

/// What is known about JavaScript. [`LanguageSpec`] explains each field.
pub(super) const SPEC: LanguageSpec = LanguageSpec {
    name: "JavaScript",
    extensions: WordList("js jsx mjs cjs"),
    file_names: WordList::NONE,
    interpreters: WordList("node nodejs bun"),
    grammar: |_| tree_sitter_javascript::LANGUAGE.into(),
    shapes: &[
        (
            "function_declaration generator_function_declaration method_definition",
            R::Function,
            &[(Name, "name"), (Body, "body")],
        ),
        (
            "arrow_function function_expression",
            R::Lambda,
            &[(Body, "body")],
        ),
        (
            "class_declaration abstract_class_declaration interface_declaration",
            R::Type,
            &[(Name, "name"), (Body, "body")],
        ),
        (
            "enum_declaration type_alias_declaration",
            R::Type,
            &[(Name, "name"), (Body, "body")],
        ),
        ("statement_block", R::Block, &[]),
        ("expression_statement", R::Statement, &[(Value, "0")]),
        ("empty_statement", R::NoOp, &[]),
        (
            "return_statement continue_statement break_statement",
            R::Jump,
            &[],
        ),
        (
            "variable_declarator public_field_definition",
            R::Assignment,
            &[(Target, "name"), (Value, "value")],
        ),
        (
            "field_definition",
            R::Assignment,
            &[(Target, "property"), (Value, "value")],
        ),
        (
            "assignment_expression",
            R::Assignment,
            &[(Target, "left"), (Value, "right")],
        ),
        ("pair", R::Assignment, &[(Target, "key"), (Value, "value")]),
        ("try_statement", R::Try, &[(Body, "body")]),
        ("catch_clause", R::Handler, &[(Body, "body")]),
        ("finally_clause", R::Finally, &[]),
        (
            "call_expression",
            R::Call,
            &[(Callee, "function"), (Arguments, "arguments")],
        ),
        (
            "new_expression",
            R::Call,
            &[(Callee, "constructor"), (Arguments, "arguments")],
        ),
        (
            "member_expression",
            R::Member,
            &[(Receiver, "object"), (Name, "property")],
        ),
        ("subscript_expression", R::Index, &[(Receiver, "object")]),
        (
            "parenthesized_expression await_expression as_expression",
            R::Wrapper,
            &[(Value, "0")],
        ),
        (
            "non_null_expression",
            R::NonNull,
            &[(Value, "0"), (Receiver, "0")],
        ),
        ("identifier property_identifier this", R::Name, &[]),
        ("string template_string jsx_text", R::String, &[]),
        ("number true false null undefined", R::Literal, &[]),
        ("program", R::File, &[]),
        (
            "augmented_assignment_expression",
            R::Update,
            &[(Target, "left"), (Value, "right")],
        ),
        ("update_expression", R::Update, &[(Target, "argument")]),
        (
            "for_in_statement",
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
            "ternary_expression",
            R::Choice,
            &[(Body, "consequence"), (Otherwise, "alternative")],
        ),
        ("binary_expression", R::Operation, &[]),
        (
            "template_substitution spread_element",
            R::Wrapper,
            &[(Value, "0")],
        ),
        ("array object", R::Collection, &[]),
        (
            "shorthand_property_identifier shorthand_property_identifier_pattern",
            R::Name,
            &[],
        ),
        ("decorator", R::Attribute, &[]),
        ("comment", R::Comment, &[]),
    ],
    preamble: WordList::NONE,
    imports: Some(&IMPORTS),
    macro_lines: 0,
    hunks: HunkCompletion::Braces(&[
        ("", ""),
        ("class C {", "}"),
        ("class C { async f() {", "}}"),
    ]),
    tests: Tests {
        files: WordList("*.test *.spec *.cy *.e2e *.e2e-spec *-test *_test test test-*"),
        tooling: WordList::NONE,
        attributes: WordList::NONE,
        definitions: WordList::NONE,
        names: WordList::NONE,
        calls: WordList("it test specify"),
        assertions: WordList("throw throws rejects reject t cy wait"),
        failures: WordList::NONE,
        focus: WordList(
            "it.only test.only describe.only context.only suite.only specify.only .fit .fdescribe",
        ),
        skips: WordList(
            "it.skip test.skip describe.skip test.todo test.fixme xit( xdescribe( xtest(",
        ),
    },
    debugging: Debugging {
        stops: WordList("debugger"),
        dumps: WordList::NONE,
        prints: WordList("console.log console.dir console.debug console.trace"),
    },
    trust: ParseErrorTrust::Always,
    grammar_gaps: Some(concat!(
        r"\b(?:with|assert) ?\{|\bimport[ .](?:defer|source)\b|\bexport \w+ from\b",
        r"|\baccessor |\busing\b|\w as [a-z]+\s*[,}]|[{,]\s*[a-z]+ as \w",
    )),
    io: Io {
        network: WordList(
            "axios axios.* got got.* ky.* superagent.* https.get https.request ajax sendMail \
             sendBeacon",
        ),
        storage: WordList(
            "readFile* writeFile* appendFile* copyFile* fs.rename* fs.write* fs.read* fs.open* \
             createWriteStream createReadStream *Storage.setItem prisma.* knex knex.* findOne* \
             findMany findById* insertOne insertMany updateOne updateMany deleteOne deleteMany",
        ),
        input: WordList("req.json req.text request.json request.text request.formData"),
        fields: WordList(
            "process.env req*.query req*.body req*.params req*.headers req*.cookies searchParams \
             process.argv",
        ),
        decoders: WordList("JSON.parse yaml.load yaml.parse res.json resp.json response.json"),
        cleanup: WordList(
            "rm unlinkSync rmSync rimraf* revokeObjectURL removeEventListener clearTimeout \
             clearInterval",
        ),
        harmless: WordList("existsSync fs.access* fs.stat*"),
    },
    errors: Errors {
        catchers: WordList("catch"),
        loops: WordList("forEach"),
        promises: WordList(
            ".fetch axios axios.get axios.post axios.put axios.patch axios.delete axios.request \
             promises.* sendMail *mail.send *mailer.send *repository.save *repo.save \
             *repository.remove *repository.delete *repository.update prisma.create* \
             prisma.update* prisma.delete* prisma.upsert",
        ),
        responses: WordList(".fetch"),
        ..Errors::NONE
    },
    flow: Flow {
        request: WordList(
            "req.query req.body req.params req.headers req.cookies req.url req.path req.get \
             req.header req.param req.json request.query request.body request.params \
             request.headers request.cookies request.payload request.json request.formData \
             ctx.query ctx.params event.body event.queryStringParameters event.pathParameters \
             searchParams.get",
        ),
        operator: WordList("process.env process.argv Deno.args"),
        data: WordList("readFile readFileSync .fetch axios.get axios.post"),
        bindings: WordList("Query Param Body Headers"),
        carriers: WordList("decodeURI* JSON.parse JSON.stringify json text slice normalize"),
        joiners: WordList("path.resolve"),
        lax_numbers: WordList("parseInt parseFloat .Number"),
        queries: WordList(
            "query execute exec raw prepare run all get each queryRawUnsafe executeRawUnsafe",
        ),
        clauses: WordList("whereRaw orderByRaw havingRaw where andWhere orWhere"),
        shells: WordList(
            ".exec execSync .execAsync child_process.exec childProcess.exec cp.exec require.exec shell.exec \
             .eval .Function vm.runIn*",
        ),
        spawners: WordList("spawn spawnSync execFile execFileSync .execa"),
        paths: WordList(
            "readFile* writeFile* appendFile* createReadStream createWriteStream sendFile \
             res.download unlink unlinkSync readdir* fs.rm* fs.open* fs.mkdir* fs.rename* \
             fs.copyFile*",
        ),
        indexing: Indexing::Yields,
        ..Flow::NONE
    },
    sharing: Sharing {
        threads: Threads::OneLoop,
        declarations: WordList("variable_declarator for_in_statement"),
        handlers: WordList("req request ctx"),
        mutators: WordList("push pop shift unshift splice set add delete clear"),
        ..Sharing::NONE
    },
};

/// What a resolver may add to the path in an import to find the file.
#[rustfmt::skip]
pub const SCRIPT_ENDINGS: &[&str] = &[
    "", ".js", ".ts", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json", ".d.ts", ".d.mts",
    ".d.cts", ".vue", ".svelte", ".node", ".coffee", ".res", ".ios.js", ".ios.ts", ".ios.tsx",
    ".native.js", ".native.ts", ".native.tsx", ".web.js", ".web.ts", ".web.tsx", "/index.js",
    "/index.ts", "/index.tsx", "/index.jsx", "/index.mjs", "/index.cjs", "/index.mts",
    "/index.json", "/index.d.ts", "/index.vue", "/index.web.js", "/index.web.ts", "/index.web.tsx",
    "/index.native.js", "/index.native.ts", "/index.native.tsx", "/package.json",
];

const IMPORTS: Imports = Imports {
    family: "javascript",
    forms: &[
        form("from", Spelling::QuotedWithDot, SCRIPT_ENDINGS),
        form("import", Spelling::QuotedWithDot, SCRIPT_ENDINGS),
        form("require", Spelling::QuotedWithDot, SCRIPT_ENDINGS),
    ],
    targets: WordList(
        "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.json *.vue *.svelte *css *.svg *.png *.jpg",
    ),
    guards: WordList("try catch exists* *Exists* throws rejects toThrow*"),
    rescues: WordList::NONE,
};
