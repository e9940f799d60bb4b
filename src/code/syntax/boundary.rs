//! Guesses from names whether code reaches outside the program.
//!
//! A call is judged by its path (`requests.get`), by the first word of its name (`saveUser`), and
//! by the last word of its receiver (`userRepo`). The words here hold in every language, and each
//! language adds its own library's calls.
//!
//! No type is known, so I/O behind a neutral name is missed, and a map named `store` passes for
//! one.

use super::call::Call;
use super::node::Node;
use super::node_path::NodePath;
use super::spec::{Role, Slot};
use crate::code::text::{WordList, ascii_words};

/// What lies outside the program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Boundary {
    Network,
    Storage,
    Input,
}

/// Last words in the name of a receiver that talks to another machine.
const NETWORK_RECEIVERS: WordList = WordList(
    "client http https api socket sock websocket ws smtp mailer producer publisher broker gateway \
     stub grpc rpc webhook",
);
/// Last words in the name of a receiver that is a file or a database.
const STORAGE_RECEIVERS: WordList = WordList(
    "db database cursor cur session repo repository store storage dao conn connection tx txn \
     transaction redis mongo s3 bucket sql file fh fp",
);
/// Receivers that hold their data in memory, or show it to the user.
const LOCAL_RECEIVERS: WordList = WordList(
    "stdout stderr console buf buffer builder sb hash hasher digest log logger tracer fmt ui \
     clipboard",
);

/// First words of a method's name that mean storage on any receiver.
const STORAGE_VERBS: WordList = WordList("save persist commit upsert");
/// Verbs that mean the network on any receiver.
const NETWORK_VERBS: WordList = WordList("fetch upload download");
/// Verbs that mean I/O on a network or storage receiver.
const TRANSFER_VERBS: WordList = WordList(
    "write read exec execute query insert update delete create put post patch request publish \
     connect sync store find flush",
);
/// Verbs that hint at storage on any receiver.
const STORAGE_HINTS: WordList = WordList("write execute query");
/// Verbs that hint at the network on any receiver.
const NETWORK_HINTS: WordList = WordList("send publish connect post");
/// Verbs that never mean I/O, whatever the receiver.
const HARMLESS_VERBS: WordList =
    WordList("is has to as on with clone len length size equals contains format");

/// Calls that turn text into a value.
const PARSERS: WordList = WordList("parse* atoi int float Integer from_str from_utf8");
/// Last words in the name of something that holds outside data.
const SOURCE_NAMES: WordList =
    WordList("request req argv args env environ getenv stdin params body payload response resp");
/// Verbs that release something.
const CLEANUP_VERBS: WordList = WordList(
    "close dispose unlink rmdir kill terminate shutdown disconnect destroy cancel abort rollback \
     release unlock cleanup stop quit unsubscribe",
);

/// Names of functions that tear something down.
const TEARDOWN_FUNCTIONS: WordList =
    WordList("close dispose* disconnect shutdown cleanup drop __del__ __exit__ __destruct");
/// Calls whose result the program itself made.
const OWN_TEXT_CALLS: WordList = WordList("include_str include_bytes stringify dumps");

impl Call<'_> {
    /// The boundary that this call crosses, going by a name that leaves little doubt.
    pub fn boundary(&self) -> Option<Boundary> {
        if self.stays_inside() {
            return None;
        }
        let io = &self.node.spec().io;
        let path = self.path_with_subcommand();
        let decodes = || io.decoders.has_path(&path) && !self.reads_own_text();
        let parses = || PARSERS.has_any_case(self.name()) && self.node.mentions_source();
        if io.network.has_path(&path) || NETWORK_VERBS.has_any_case(self.verb()) {
            Some(Boundary::Network)
        } else if io.storage.has_path(&path) || STORAGE_VERBS.has_any_case(self.verb()) {
            Some(self.receiver_boundary().unwrap_or(Boundary::Storage))
        } else if io.input.has_path(&path) || decodes() || parses() {
            Some(Boundary::Input)
        } else {
            let receiver = self.receiver_boundary()?;
            let sends = receiver == Boundary::Network && self.verb().eq_ignore_ascii_case("send");
            if TRANSFER_VERBS.has_any_case(self.verb()) || sends {
                Some(receiver)
            } else {
                None
            }
        }
    }

    /// The boundary that this call may well cross, going by its receiver.
    pub fn likely_boundary(&self) -> Option<Boundary> {
        if let Some(boundary) = self.boundary() {
            return Some(boundary);
        }
        if self.stays_inside() || HARMLESS_VERBS.has_any_case(self.verb()) {
            return None;
        }
        self.receiver_boundary()
    }

    /// The boundary that this call may cross, going by its verb alone.
    pub fn hinted_boundary(&self) -> Option<Boundary> {
        let hinted = if STORAGE_HINTS.has_any_case(self.verb()) {
            Boundary::Storage
        } else if NETWORK_HINTS.has_any_case(self.verb()) {
            Boundary::Network
        } else {
            return None;
        };
        if self.stays_inside() {
            None
        } else {
            Some(hinted)
        }
    }

    /// Whether it only parses what it is given.
    pub fn is_decoder(&self) -> bool {
        self.node.spec().io.decoders.has_path(&self.path)
    }

    /// Whether it releases something, which is commonly done on a best-effort basis.
    pub fn is_cleanup(&self) -> bool {
        let io = &self.node.spec().io;
        io.cleanup.has_path(&self.path)
            || (CLEANUP_VERBS.has_any_case(self.verb()) && !io.storage.has_path(&self.path))
            || self
                .released_by()
                .is_some_and(|verb| CLEANUP_VERBS.has_any_case(verb))
    }

    /// The word that would say what it releases, where that is not its first: as in `asyncDispose()`,
    /// or in the short command of `call("tab.close")`.
    fn released_by(&self) -> Option<&str> {
        const MODIFIERS: WordList = WordList("async safe try force");
        const DISPATCHERS: WordList = WordList("call invoke send request execute exec query");
        if MODIFIERS.has_any_case(self.verb()) {
            return ascii_words(self.name()).nth(1);
        }
        if !DISPATCHERS.has_any_case(self.name()) {
            return None;
        }
        let command = self.arguments().into_iter().next()?;
        if !command.is(Role::String) || command.text().contains([' ', '/']) {
            return None;
        }
        ascii_words(command.text().rsplit(['.', ':']).next()?).next()
    }

    /// Whether the call is known not to cross a boundary in a way that matters.
    fn stays_inside(&self) -> bool {
        self.is_cleanup()
            || self.node.spec().io.harmless.has_path(&self.path)
            || self
                .receiver_words()
                .any(|word| LOCAL_RECEIVERS.has_any_case(word))
    }

    /// The path, and for a shell command its subcommand too, where the pair uses the network.
    fn path_with_subcommand(&self) -> Vec<&str> {
        const MAX_ARGUMENTS: usize = 3;
        let mut path = self.path.clone();
        if self.node.get(Slot::Arguments).is_none() && path.len() == 1 {
            let network = self.node.spec().io.network;
            let mut words = self
                .arguments()
                .into_iter()
                .take(MAX_ARGUMENTS)
                .map(Node::text);
            if let Some(subcommand) = words.find(|word| network.has_path(&[self.name(), word])) {
                path.push(subcommand);
            }
        }
        path
    }

    /// The first word of the callee's name.
    pub fn verb(&self) -> &str {
        ascii_words(self.name()).next().unwrap_or_default()
    }

    /// The last word of each name that leads to the callee, nearest first.
    fn receiver_words(&self) -> impl Iterator<Item = &str> {
        let receivers = self.path.iter().rev().skip(1);
        receivers.filter_map(|receiver| ascii_words(receiver).last())
    }

    /// The boundary that the nearest telling receiver stands for.
    fn receiver_boundary(&self) -> Option<Boundary> {
        for word in self.receiver_words() {
            if NETWORK_RECEIVERS.has_any_case(word) {
                return Some(Boundary::Network);
            }
            if STORAGE_RECEIVERS.has_any_case(word) {
                return Some(Boundary::Storage);
            }
        }
        None
    }

    /// Whether the first argument is the program's own text: a literal, a constant or the like.
    fn reads_own_text(&self) -> bool {
        let Some(&argument) = self.arguments().first() else {
            return false;
        };
        let is_constant = |name: &str| !name.contains(char::is_lowercase);
        matches!(argument.role(), Role::String | Role::Literal)
            || argument
                .path()
                .last()
                .is_some_and(|name| is_constant(name) || OWN_TEXT_CALLS.has(name))
    }
}

impl NodePath<'_, '_> {
    /// Whether the enclosing function is named for tearing something down.
    pub fn is_in_cleanup(self) -> bool {
        let function = self.ancestors().find(|node| node.is(Role::Function));
        let name = function
            .and_then(|function| function.get(Slot::Name))
            .map(Node::unwrapped);
        name.is_some_and(|name| TEARDOWN_FUNCTIONS.has_any_case(name.text()))
    }
}

impl Node<'_> {
    /// Whether a name within is that of a request, an argument list, the environment or a reply.
    pub fn mentions_source(self) -> bool {
        const MAX_NODES: usize = 64;
        let mut nodes = self.descendants().take(MAX_NODES);
        nodes.any(|node| node.is(Role::Name) && is_source_name(node.text()))
    }
}

fn is_source_name(name: &str) -> bool {
    const WHOLE_NAMES: WordList = WordList("FormValue Query getParameter $_GET $_POST");
    let last_word = ascii_words(name).last();
    last_word.is_some_and(|word| SOURCE_NAMES.has_any_case(word)) || WHOLE_NAMES.has(name)
}
