//! Python.

use super::prelude::*;

/// What is known about Python. [`LanguageSpec`] explains each field.
pub(super) const SPEC: LanguageSpec = LanguageSpec {
    name: "Python",
    extensions: WordList("py pyi pyw"),
    file_names: WordList("SConstruct SConscript"),
    interpreters: WordList("python pypy"),
    grammar: |_| tree_sitter_python::LANGUAGE.into(),
    shapes: &[
        (
            "function_definition",
            R::Function,
            &[(Name, "name"), (Body, "body")],
        ),
        ("lambda", R::Lambda, &[(Body, "body")]),
        (
            "class_definition",
            R::Type,
            &[(Name, "name"), (Body, "body")],
        ),
        ("decorator", R::Attribute, &[]),
        ("block", R::Block, &[]),
        ("expression_statement", R::Statement, &[(Value, "0")]),
        ("pass_statement ellipsis", R::NoOp, &[]),
        (
            "return_statement continue_statement break_statement",
            R::Jump,
            &[],
        ),
        (
            "assignment",
            R::Assignment,
            &[(Target, "left"), (Value, "right")],
        ),
        (
            "with_statement",
            R::With,
            &[(Value, ":with_clause"), (Body, "body")],
        ),
        ("try_statement", R::Try, &[(Body, "body")]),
        (
            "except_clause",
            R::Handler,
            &[(Caught, "value"), (Body, ":block")],
        ),
        ("finally_clause", R::Finally, &[]),
        (
            "call",
            R::Call,
            &[(Callee, "function"), (Arguments, "arguments")],
        ),
        (
            "attribute",
            R::Member,
            &[(Receiver, "object"), (Name, "attribute")],
        ),
        ("subscript", R::Index, &[(Receiver, "value")]),
        (
            "parenthesized_expression await as_pattern with_item",
            R::Wrapper,
            &[(Value, "0")],
        ),
        (
            "tuple expression_list pattern_list with_clause",
            R::List,
            &[],
        ),
        ("identifier", R::Name, &[]),
        ("string", R::String, &[]),
        ("integer float true false none", R::Literal, &[]),
        ("module", R::File, &[]),
        (
            "augmented_assignment",
            R::Update,
            &[(Target, "left"), (Value, "right")],
        ),
        (
            "for_statement for_in_clause",
            R::Binding,
            &[(Target, "left"), (Value, "right")],
        ),
        (
            "named_expression",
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
        ("match_statement", R::Switch, &[(Condition, "subject")]),
        (
            "conditional_expression",
            R::Choice,
            &[(Body, "0"), (Otherwise, "last")],
        ),
        (
            "binary_operator boolean_operator comparison_operator",
            R::Operation,
            &[],
        ),
        ("keyword_argument pair", R::Pair, &[(Value, "value")]),
        (
            "interpolation dictionary_splat list_splat",
            R::Wrapper,
            &[(Value, "0")],
        ),
        ("list dictionary", R::Collection, &[]),
        ("concatenated_string", R::Joined, &[]),
        ("while_statement", R::Loop, &[]),
        ("global_statement nonlocal_statement", R::Outer, &[]),
        ("comment", R::Comment, &[]),
    ],
    preamble: WordList::NONE,
    imports: Some(&IMPORTS),
    macro_lines: 0,
    hunks: HunkCompletion::Indented,
    tests: Tests {
        files: WordList("test_* *_test tests conftest"),
        tooling: WordList::NONE,
        attributes: WordList("fixture"),
        definitions: WordList::NONE,
        names: WordList("test test_*"),
        calls: WordList::NONE,
        assertions: WordList("raises warns raise"),
        failures: WordList("Exception BaseException AssertionError"),
        focus: WordList("mark.only mark.focus"),
        skips: WordList(
            "mark.skip mark.xfail unittest.skip pytest.skip( skipTest( expectedFailure",
        ),
    },
    debugging: Debugging {
        stops: WordList(".breakpoint set_trace IPython.embed code.interact"),
        dumps: WordList(".ic"),
        prints: WordList(".print .pprint pprint.pprint"),
    },
    trust: ParseErrorTrust::Always,
    grammar_gaps: Some(concat!(
        r"\b(?:def|class|type) \w+\[[^=]*=|(?m:^\s+\*{0,2}[A-Z]\w*(?::.*)? = .*,$)",
        r"|\blazy (?:import|from) |[\[({]\s*\*.*\sfor |(?:return|yield|in|[=,]) \*[\[(]",
    )),
    io: Io {
        network: WordList(
            "requests.* httpx.* aiohttp.* urllib3.* urlopen urlretrieve smtplib.* ftplib.* \
             boto3.* sendall sendmail send_mail recv create_connection",
        ),
        storage: WordList(
            ".open io.open gzip.open codecs.open read_text read_bytes write_text write_bytes \
             writelines shutil.copy* shutil.move os.rename os.replace os.write os.fsync \
             json.dump pickle.dump yaml.dump executemany executescript objects.* sqlite3.* \
             psycopg*.* to_csv to_sql read_csv read_sql",
        ),
        input: WordList(".input request.* stdin.read*"),
        fields: WordList::NONE,
        decoders: WordList("json.load* yaml.*load* pickle.load* toml*.load* json fromstring"),
        cleanup: WordList(
            "os.remove os.rmdir os.killpg rmtree aclose wait_closed __del__ __exit__",
        ),
        harmless: WordList("urlparse urlencode"),
    },
    errors: Errors {
        broad: WordList("Exception BaseException"),
        expected: WordList(
            "ImportError ModuleNotFoundError KeyError IndexError AttributeError ValueError \
             TypeError StopIteration StopAsyncIteration *Interrupt* SystemExit CancelledError \
             NotADirectoryError IsADirectoryError ProcessLookupError BrokenPipeError \
             BlockingIOError NotImplementedError *DecodeError *DoesNotExist *NotFound* *Exists* \
             Empty Full",
        ),
        io: WordList(
            "sqlite3 psycopg* requests httpx RequestException HTTPError URLError ConnectionError \
             DatabaseError SQLAlchemyError",
        ),
        suppressors: WordList("suppress"),
        responses: WordList(
            "requests.post requests.put requests.patch requests.delete httpx.post httpx.put \
             httpx.patch httpx.delete",
        ),
        ..Errors::NONE
    },
    flow: Flow {
        request: WordList(
            "request.args request.form request.values request.json request.get_json request.data \
             request.get_data request.body request.GET request.POST request.headers \
             request.cookies request.COOKIES request.query* request.path* request.match_info \
             request.url_vars request.post_vars request.filename self.get_argument",
        ),
        operator: WordList("os.environ .environ getenv sys.argv .argv .input"),
        data: WordList(
            ".read_text read readline readlines read_text recv b64decode json.load requests.get \
             requests.post httpx.get sys.stdin",
        ),
        routes: WordList("route get post put patch delete api_view websocket"),
        carriers: WordList(
            "text content load loads json unquote* abspath normpath realpath expanduser dict",
        ),
        joiners: WordList("Path joinpath text"),
        numbers: WordList(".int"),
        queries: WordList(
            "execute executemany executescript raw read_sql* exec_driver_sql fetch fetchrow \
             fetchval",
        ),
        shells: WordList(
            "os.system .system os.popen getoutput getstatusoutput create_subprocess_shell .eval \
             .exec",
        ),
        spawners: WordList("subprocess.* .Popen .check_output .check_call"),
        paths: WordList(
            ".open io.open os.open codecs.open aiofiles.open send_file FileResponse os.remove \
             os.unlink os.listdir os.makedirs os.rename shutil.* read_text read_bytes write_text \
             write_bytes unlink",
        ),
        indexing: Indexing::Fails,
        ..Flow::NONE
    },
    sharing: Sharing {
        locals: Locals::ByFunction,
        spawners: WordList("Thread Timer submit start_new_thread run_in_executor to_thread"),
        pools: WordList("executor.map pool.map pool.imap* apply_async"),
        handlers: WordList("request"),
        mutators: WordList(
            "append extend insert remove pop popitem popleft clear add discard update setdefault",
        ),
        safe: WordList("Queue SimpleQueue deque local ContextVar Event Manager"),
        ..Sharing::NONE
    },
};

const IMPORTS: Imports = Imports {
    family: "python",
    forms: &[form(
        "from",
        Spelling::Dotted,
        &[".py", "/", ".pyi", ".pyx", ".c", ".cpp", ".so"],
    )],
    targets: WordList("*.py"),
    guards: WordList("try except suppress raises"),
    rescues: WordList::NONE,
};
