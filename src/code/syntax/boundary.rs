//! Guesses from names whether code reaches outside the program.
//!
//! The words here hold in every language; each language adds its own library's calls.

use super::call::Call;
use super::node::{Node, NodePath};
use super::spec::{Role, Slot};
use crate::code::text::{WordList, ascii_words};

/// What lies outside the program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Boundary {
    Network,
    Storage,
    Input,
}

/// The last word of a receiver's name.
const REMOTES: WordList = WordList(
    "client http https api socket sock websocket ws smtp mailer producer publisher broker gateway \
     stub grpc rpc webhook",
);
const STORES: WordList = WordList(
    "db database cursor cur session repo repository store storage dao conn connection tx txn \
     transaction redis mongo s3 bucket sql file fh fp",
);
/// Receivers that hold their data in memory, or show it to the user.
const LOCALS: WordList = WordList(
    "stdout stderr console buf buffer builder sb hash hasher digest log logger tracer fmt ui \
     clipboard",
);

/// The first word of a method's name. These mean I/O on any receiver.
const STORING: WordList = WordList("save persist commit upsert");
const SENDING: WordList = WordList("fetch upload download");
/// These mean I/O on a receiver that is a remote or a store.
const MOVING: WordList = WordList(
    "write read exec execute query insert update delete create put post patch request publish \
     connect sync store find flush",
);
/// These hint at I/O on any receiver.
const STORAGE_HINTS: WordList = WordList("write execute query");
const NETWORK_HINTS: WordList = WordList("send publish connect post");
/// These never mean I/O, whatever the receiver.
const ASKING: WordList =
    WordList("is has to as on with clone len length size equals contains format");

const PARSERS: WordList = WordList("parse* atoi int float Integer from_str from_utf8");
const SOURCES: WordList =
    WordList("request req argv args env environ getenv stdin params body payload response resp");
const CLEANUP: WordList = WordList(
    "close dispose unlink rmdir kill terminate shutdown disconnect destroy cancel abort rollback \
     release unlock cleanup stop quit unsubscribe",
);

const TEARDOWNS: WordList =
    WordList("close dispose* disconnect shutdown cleanup drop __del__ __exit__ __destruct");
/// Calls whose result the program itself made.
const OWN_TEXT: WordList = WordList("include_str include_bytes stringify dumps");

impl Call<'_> {
    /// The boundary that this call crosses, going by a name that leaves little doubt.
    pub fn boundary(&self) -> Option<Boundary> {
        if self.stays_inside() {
            return None;
        }
        let io = &self.node.spec().io;
        let path = self.words();
        let decodes = || io.decoders.has_path(&path) && !self.has_only_literals();
        let parses = || PARSERS.has_any_case(self.name()) && self.node.mentions_source();
        if io.network.has_path(&path) || SENDING.has_any_case(self.verb()) {
            Some(Boundary::Network)
        } else if io.storage.has_path(&path) || STORING.has_any_case(self.verb()) {
            Some(self.owner().unwrap_or(Boundary::Storage))
        } else if io.input.has_path(&path) || decodes() || parses() {
            Some(Boundary::Input)
        } else {
            let sends =
                |owner| owner == Boundary::Network && self.verb().eq_ignore_ascii_case("send");
            self.owner()
                .filter(|&owner| MOVING.has_any_case(self.verb()) || sends(owner))
        }
    }

    /// The boundary that this call may well cross, going by its receiver.
    pub fn likely_boundary(&self) -> Option<Boundary> {
        let is_request = !self.stays_inside() && !ASKING.has_any_case(self.verb());
        self.boundary()
            .or_else(|| self.owner().filter(|_| is_request))
    }

    /// The boundary that this call may cross, going by its verb alone.
    pub fn hinted_boundary(&self) -> Option<Boundary> {
        let listed = |verbs: WordList| verbs.has_any_case(self.verb()) && !self.stays_inside();
        let storage = listed(STORAGE_HINTS).then_some(Boundary::Storage);
        storage.or_else(|| listed(NETWORK_HINTS).then_some(Boundary::Network))
    }

    /// Whether it only parses what it is given.
    pub fn is_decoder(&self) -> bool {
        self.node.spec().io.decoders.has_path(&self.path)
    }

    /// Whether it releases something, which is commonly done on a best-effort basis.
    pub fn is_cleanup(&self) -> bool {
        let io = &self.node.spec().io;
        io.cleanup.has_path(&self.path)
            || (CLEANUP.has_any_case(self.verb()) && !io.storage.has_path(&self.path))
    }

    fn stays_inside(&self) -> bool {
        let is_local = |owner: &str| {
            ascii_words(owner)
                .last()
                .is_some_and(|it| LOCALS.has_any_case(it))
        };
        self.is_cleanup()
            || self.node.spec().io.harmless.has_path(&self.path)
            || self.owners().any(is_local)
    }

    /// The path, and for a shell command its subcommand too, where the pair is known.
    fn words(&self) -> Vec<&str> {
        let mut path = self.path.clone();
        if self.node.get(Slot::Arguments).is_none() && path.len() == 1 {
            let network = self.node.spec().io.network;
            let words = self.arguments().into_iter().take(3).map(Node::text);
            path.extend(
                words
                    .into_iter()
                    .find(|word| network.has_path(&[self.name(), word])),
            );
        }
        path
    }

    fn verb(&self) -> &str {
        ascii_words(self.name()).next().unwrap_or_default()
    }

    fn owners(&self) -> impl Iterator<Item = &str> {
        self.path.iter().rev().skip(1).copied()
    }

    fn owner(&self) -> Option<Boundary> {
        self.owners()
            .find_map(|owner| match ascii_words(owner).last()? {
                word if REMOTES.has_any_case(word) => Some(Boundary::Network),
                word => STORES.has_any_case(word).then_some(Boundary::Storage),
            })
    }

    /// Whether it has arguments, and the program's own text supplies the first.
    fn has_only_literals(&self) -> bool {
        self.arguments().first().is_some_and(|argument| {
            let is_constant = |name: &str| !name.contains(char::is_lowercase);
            let path = argument.path();
            matches!(argument.role(), Role::String | Role::Literal)
                || path
                    .last()
                    .is_some_and(|name| is_constant(name) || OWN_TEXT.has(name))
        })
    }
}

impl NodePath<'_, '_> {
    /// Whether the enclosing function is named for tearing something down.
    pub fn is_in_cleanup(self) -> bool {
        let function = self.ancestors().find(|node| node.is(Role::Function));
        let name = function
            .and_then(|function| function.get(Slot::Name))
            .map(Node::unwrapped);
        name.is_some_and(|name| TEARDOWNS.has_any_case(name.text()))
    }
}

impl Node<'_> {
    /// Whether a name within is that of a request, an argument list, the environment or a reply.
    pub fn mentions_source(self) -> bool {
        let mut names = self
            .descendants()
            .take(64)
            .filter(|node| node.is(Role::Name));
        names.any(|name| {
            ascii_words(name.text())
                .last()
                .is_some_and(|word| SOURCES.has_any_case(word))
                || ["FormValue", "Query", "getParameter", "$_GET", "$_POST"].contains(&name.text())
        })
    }
}
