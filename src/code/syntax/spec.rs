//! The types of the data that each file under `languages/` fills in.

use super::flow::Flow;
use super::imports::Imports;
use super::sharing::Sharing;
use crate::code::text::WordList;

/// Everything that is known about one language.
#[derive(Debug)]
pub struct LanguageSpec {
    /// The name that users see.
    pub name: &'static str,
    pub extensions: WordList,
    /// Whole names that mark a file as being in the language, such as `Rakefile`.
    pub file_names: WordList,
    /// Programs that a shebang may name, without their version.
    pub interpreters: WordList,
    /// The grammar for a lower-case extension.
    pub(super) grammar: fn(&str) -> tree_sitter::Language,
    /// The role and the parts of each of the grammar's kinds of node.
    pub(super) shapes: &'static [NodeShape],
    /// Keywords of the `keyword dotted.name;` lines that open a file, which no check reads. Only
    /// for a language with C's comments, quotes and braces, as a file of it is also skimmed.
    pub(super) preamble: WordList,
    /// How imports name files. `None` where they do not.
    pub imports: Option<&'static Imports>,
    /// A parse error of up to this many lines is taken for a macro, which no grammar can read.
    pub(super) macro_lines: u32,
    pub(super) hunks: HunkCompletion,
    pub tests: Tests,
    pub debugging: Debugging,
    /// How far a parse error shows that the code is wrong.
    pub trust: ParseErrorTrust,
    /// A regex for valid code that the grammar is known not to read.
    pub grammar_gaps: Option<&'static str>,
    pub io: Io,
    pub errors: Errors,
    pub flow: Flow,
    pub sharing: Sharing,
}

/// One row of a language's table: some kinds of node, separated by spaces, the role that they
/// play, and where each of their parts is.
///
/// A part is found by a field's name, by `:kind`, by its index among the children, or by `last`.
/// When a slot is listed twice, the first that is present counts.
pub(super) type NodeShape = (&'static str, Role, &'static [(Slot, &'static str)]);

/// What a node is, in any language.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The whole file.
    File,
    Function,
    Lambda,
    Type,
    Module,
    /// An attribute, annotation or decorator.
    Attribute,
    Block,
    /// An expression whose value nothing uses.
    Statement,
    /// A statement that does nothing.
    NoOp,
    /// `return`, `break` or `continue`.
    Jump,
    Assignment,
    /// `a += b` or `a++`, in grammars that tell them from an assignment.
    Update,
    /// A loop or a condition that names a value.
    Binding,
    If,
    Switch,
    /// A loop that is no `Binding`.
    Loop,
    /// A statement that starts a task.
    Spawn,
    /// A block that holds a lock.
    Locked,
    /// A statement that lets a function assign an outer scope's names.
    Outer,
    /// `a ? b : c`.
    Choice,
    /// An operator between two values.
    Operation,
    /// `*a`, `&a`, or a type before its `Value`.
    Prefixed,
    /// A key or a keyword with its `Value`.
    Pair,
    /// An array or a map, written out.
    Collection,
    /// Pieces of text side by side.
    Joined,
    /// Syntax that runs its text: backticks, or an `include`.
    Run,
    /// One case of a `match`.
    Arm,
    /// A block run under a context manager.
    With,
    Try,
    Handler,
    Finally,
    Call,
    /// `a.b`, `a::b` or `a->b`.
    Member,
    /// `a[b]`.
    Index,
    /// Brackets, `await`, a cast or the like, round its `Value`.
    Wrapper,
    /// An operator that may drop its `Value`'s failure: `@a`, `a rescue b`, `a || b`.
    Fallback,
    /// `a!`.
    NonNull,
    /// Values parted by commas.
    List,
    Name,
    String,
    /// The opening of a string whose text starts on the next line.
    Heredoc,
    /// A number, a truth value or a null.
    Literal,
    Comment,
    Other,
}

/// A part of a node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Name,
    /// What a method or a member belongs to.
    Receiver,
    Callee,
    Arguments,
    Body,
    /// What is assigned to.
    Target,
    Value,
    /// A condition, an arm's pattern, or a handler's filter.
    Condition,
    /// What runs before an `if`'s condition.
    Setup,
    /// An `else`, or the right side of a fallback.
    Otherwise,
    /// The exception types of a handler.
    Caught,
    /// What holds the cases of a `match`.
    Arms,
}

/// How to complete a patch's hunk so that it parses.
#[derive(Debug)]
pub(super) enum HunkCompletion {
    /// Balance the brackets, then try each text before and after.
    Braces(&'static [(&'static str, &'static str)]),
    /// Open a block for each level of indentation that the hunk leaves.
    Indented,
    /// Put this opener before for each level that the hunk leaves, and try closers after.
    Keywords(&'static str, &'static str),
}

/// How test code is told from product code.
#[derive(Debug)]
pub struct Tests {
    /// Names of test files, without their extension.
    pub files: WordList,
    /// Build scripts, which may fail as bluntly as a test. Under `src/` the name means nothing.
    pub tooling: WordList,
    /// Words in an attribute that make a definition a test.
    pub attributes: WordList,
    /// Names of definitions that are tests wherever they stand.
    pub definitions: WordList,
    /// Names that make a function in test code a test case.
    pub names: WordList,
    /// Calls that make the function passed to them a test case.
    pub calls: WordList,
    /// Words by which a test can fail, besides those of every language, such as `assert`.
    pub assertions: WordList,
    /// Exception types that catch a failed assertion.
    pub failures: WordList,
    /// Calls and attributes that switch every other test off.
    pub focus: WordList,
    /// Text that switches a test off, without its spaces.
    pub skips: WordList,
}

/// Calls that people write while they debug, as paths for [`WordList::has_path`].
#[derive(Debug)]
pub struct Debugging {
    /// Calls that halt the program. Those with no dot may also stand as a bare word.
    pub stops: WordList,
    /// Calls that print, and serve only for debugging.
    pub dumps: WordList,
    /// Calls that print, as a finished program also may.
    pub prints: WordList,
}

/// When a parse error proves that the code is wrong, and not that the grammar is behind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ParseErrorTrust {
    /// Every parse error does.
    Always,
    /// Only a plain blunder does, such as an unpaired bracket.
    Blunders,
    /// None does, as macros or dialects can make anything valid.
    Never,
}

/// Calls that reach outside the program, as paths for [`WordList::has_path`].
#[derive(Debug)]
pub struct Io {
    /// Calls that use the network.
    pub network: WordList,
    /// Calls that use a file or a database.
    pub storage: WordList,
    /// Calls that yield what a user or the environment supplied.
    pub input: WordList,
    /// Objects whose members a user or the environment supplied.
    pub fields: WordList,
    /// Parsers of a wire format, whose argument comes from outside unless it is a literal.
    pub decoders: WordList,
    /// Calls that release something, whose failure seldom matters.
    pub cleanup: WordList,
    /// Calls that look like I/O, but cannot fail or only ask a question.
    pub harmless: WordList,
}

/// How errors are caught, dropped and asserted away.
#[derive(Debug)]
pub struct Errors {
    /// Exception types that catch nearly everything.
    pub broad: WordList,
    /// Exception types that stand for an ordinary outcome.
    pub expected: WordList,
    /// Exception types that only I/O raises.
    pub io: WordList,
    /// Assignment targets that throw a result away.
    pub blanks: WordList,
    /// Methods that turn an error into a value that may be dropped.
    pub discarders: WordList,
    /// Methods that panic on an error.
    pub unwrappers: WordList,
    /// Methods that take an error callback.
    pub catchers: WordList,
    /// Context managers that swallow the exceptions they name.
    pub suppressors: WordList,
    /// Right sides of a fallback that do nothing.
    pub no_op_fallbacks: WordList,
    /// Patterns and conditions that hold on an error, without their spaces.
    pub failures: WordList,
    /// Calls that report failure only in their result, and may stand as a statement.
    pub must_use: WordList,
    /// HTTP calls that succeed whatever the status of the response.
    pub responses: WordList,
    /// Calls that return a promise, which `try` guards only when it is awaited.
    pub promises: WordList,
    /// Methods that run a callback at once, so that it is still inside the caller's `try`.
    pub loops: WordList,
}

impl Errors {
    /// Empty lists, for a language to fill in only those that it has.
    pub(super) const NONE: Self = Self {
        broad: WordList::NONE,
        expected: WordList::NONE,
        io: WordList::NONE,
        blanks: WordList::NONE,
        discarders: WordList::NONE,
        unwrappers: WordList::NONE,
        catchers: WordList::NONE,
        suppressors: WordList::NONE,
        no_op_fallbacks: WordList::NONE,
        failures: WordList::NONE,
        must_use: WordList::NONE,
        responses: WordList::NONE,
        promises: WordList::NONE,
        loops: WordList::NONE,
    };
}
