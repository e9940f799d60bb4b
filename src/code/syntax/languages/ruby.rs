//! Ruby.

use super::prelude::*;

/// What is known about Ruby. [`LanguageSpec`] explains each field.
pub(super) const SPEC: LanguageSpec = LanguageSpec {
    name: "Ruby",
    extensions: WordList("rb rake gemspec ru"),
    file_names: WordList("Rakefile Gemfile Guardfile Vagrantfile Podfile Brewfile"),
    interpreters: WordList("ruby jruby"),
    grammar: |_| tree_sitter_ruby::LANGUAGE.into(),
    shapes: &[
        (
            "method singleton_method",
            R::Function,
            &[(Name, "name"), (Body, "body")],
        ),
        ("lambda block do_block", R::Lambda, &[(Body, "body")]),
        ("class module", R::Type, &[(Name, "name"), (Body, "body")]),
        ("then block_body", R::Block, &[]),
        ("empty_statement", R::NoOp, &[]),
        ("return next break", R::Jump, &[]),
        (
            "assignment",
            R::Assignment,
            &[(Target, "left"), (Value, "right")],
        ),
        ("begin body_statement", R::Try, &[]),
        (
            "rescue",
            R::Handler,
            &[(Caught, "exceptions"), (Body, "body")],
        ),
        ("ensure", R::Finally, &[]),
        (
            "call",
            R::Call,
            &[
                (Receiver, "receiver"),
                (Name, "method"),
                (Arguments, "arguments"),
            ],
        ),
        (
            "scope_resolution",
            R::Member,
            &[(Receiver, "scope"), (Name, "name")],
        ),
        ("element_reference", R::Index, &[(Receiver, "object")]),
        (
            "rescue_modifier",
            R::Fallback,
            &[(Value, "body"), (Otherwise, "handler")],
        ),
        ("exceptions parenthesized_statements", R::List, &[]),
        (
            "identifier constant instance_variable global_variable self",
            R::Name,
            &[],
        ),
        ("string heredoc_body", R::String, &[]),
        ("heredoc_beginning", R::Heredoc, &[]),
        (
            "integer float true false nil simple_symbol",
            R::Literal,
            &[],
        ),
        ("program", R::File, &[]),
        (
            "operator_assignment",
            R::Update,
            &[(Target, "left"), (Value, "right")],
        ),
        (
            "if unless if_modifier unless_modifier",
            R::If,
            &[(Condition, "condition"), (Otherwise, "alternative")],
        ),
        ("case", R::Switch, &[(Condition, "value")]),
        (
            "conditional",
            R::Choice,
            &[(Body, "consequence"), (Otherwise, "alternative")],
        ),
        ("binary", R::Operation, &[]),
        ("pair", R::Pair, &[(Value, "value")]),
        (
            "interpolation hash_splat_argument",
            R::Wrapper,
            &[(Value, "0")],
        ),
        ("array hash", R::Collection, &[]),
        ("subshell", R::Run, &[]),
        ("class_variable", R::Name, &[]),
        ("while for", R::Loop, &[]),
        ("comment", R::Comment, &[]),
    ],
    preamble: WordList::NONE,
    imports: Some(&IMPORTS),
    macro_lines: 0,
    hunks: HunkCompletion::Keywords("begin\n", "end\n"),
    tests: Tests {
        files: WordList("*_test *_spec test_*"),
        tooling: WordList::NONE,
        attributes: WordList::NONE,
        definitions: WordList::NONE,
        names: WordList("test_*"),
        calls: WordList("it specify test scenario"),
        assertions: WordList("raise flunk wont"),
        failures: WordList::NONE,
        focus: WordList(".fit .fdescribe .fcontext .fspecify .fscenario"),
        skips: WordList(
            "skip\" skip' skip( skipif skipunless xit\" xit' xdescribe pending\" pending'",
        ),
    },
    debugging: Debugging {
        stops: WordList("binding.pry binding.irb binding.break byebug debugger"),
        dumps: WordList(".p .pp"),
        prints: WordList(".puts .print STDERR.puts"),
    },
    trust: ParseErrorTrust::Always,
    grammar_gaps: Some(r"(?m)\bdef .*\s=\s|\) = |->\s*\(.*;|\w:(?:,|$)"),
    io: Io {
        network: WordList(
            "HTTP.* HTTParty.* Faraday.* RestClient.* TCPSocket.* URI.open deliver_now",
        ),
        storage: WordList(
            "File.read* File.write File.open File.bin* File.rename IO.read* IO.write \
             FileUtils.cp* FileUtils.mv create! update! destroy! find_by*",
        ),
        input: WordList("gets"),
        fields: WordList::NONE,
        decoders: WordList("JSON.parse JSON.load YAML.*load* Marshal.load"),
        cleanup: WordList("File.delete FileUtils.rm*"),
        harmless: WordList("*? File.stat File.mtime"),
    },
    errors: Errors {
        broad: WordList("Exception StandardError RuntimeError"),
        expected: WordList(
            "LoadError NameError NoMethodError ArgumentError Interrupt StopIteration ThreadError \
             *NotFound *NotUnique Wait* ENOENT EEXIST ESRCH ECHILD EPIPE EAGAIN EINTR EBADF \
             ENOTCONN ECONNRESET EINVAL EOFError ParserError",
        ),
        io: WordList("ActiveRecord Net SocketError"),
        no_op_fallbacks: WordList("nil"),
        ..Errors::NONE
    },
    flow: Flow {
        request: WordList(
            ".params .cookies request.params request.body request.raw_post request.headers \
             request.path* request.query_string",
        ),
        operator: WordList(".ENV .ARGV"),
        data: WordList("File.read File.readlines gets HTTP.get"),
        routes: WordList("get post put patch delete"),
        carriers: WordList(
            "to_s chomp downcase upcase read JSON.parse expand_path permit! to_unsafe_h require \
             squish",
        ),
        queries: WordList(
            "execute exec exec_query query find_by_sql select_all select_rows select_value",
        ),
        clauses: WordList(
            "where order group having joins select pluck find_by delete_all update_all",
        ),
        shells: WordList(
            ".system .exec .spawn Kernel.system IO.popen Open3.* .eval instance_eval class_eval",
        ),
        spawners: WordList(".system .exec .spawn Open3.*"),
        paths: WordList(
            "File.read* File.write File.open File.new File.bin* File.delete IO.read* FileUtils.* \
             send_file .open",
        ),
        indexing: Indexing::Yields,
        ..Flow::NONE
    },
    sharing: Sharing {
        locals: Locals::ByBlock,
        spawners: WordList("Thread.new Thread.start Thread.fork pool.post Future.execute"),
        handlers: WordList("Controller"),
        mutators: WordList("push append unshift shift pop delete clear concat merge! store add"),
        safe: WordList("Queue SizedQueue Concurrent"),
        ..Sharing::NONE
    },
};

const IMPORTS: Imports = Imports {
    family: "ruby",
    forms: &[
        form(
            "require_relative",
            Spelling::Quoted,
            &["", ".rb", ".so", ".bundle"],
        ),
        form(
            "require",
            Spelling::Library("lib"),
            &["", ".rb", ".so", ".bundle", ".jar"],
        ),
    ],
    targets: WordList("*.rb"),
    guards: WordList("exist* rescue assert_raise*"),
    rescues: WordList("LoadError"),
};
