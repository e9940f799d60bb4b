//! Python and JavaScript: their own destructive calls, and the commands and SQL that they pass on.

mod values;

use self::values::Values;
use super::harm::{Class, Harm, Hit, worst};
use super::programs::{is_disk, killing, setting_mode};
use super::reach::deleting;
use super::shell::Shell;
use super::value::{self, ANSWER, NEXT};
use super::{Scan, sql};
use crate::code::syntax::{Call, Language, Node, NodePath, Role, Slot, SyntaxTree};
use crate::code::text::{Text, WordList};
use crate::skills::finding::Grade;

const TREE_DELETES: WordList = WordList(
    "rmtree remove_tree rmSync rmdirSync removeSync emptyDir emptyDirSync rimraf rimrafSync rimraf.sync \
     .rm fs*.rm promises.rm fs*.rmdir promises.rmdir fs*.remove Deno.remove",
);
const FILE_DELETES: WordList = WordList("os.remove os.unlink unlinkSync fs*.unlink");
const QUERIES: WordList =
    WordList("execute executescript exec_driver_sql query exec run raw sql executeRaw* prepare");
const WIPES: WordList = WordList("drop_all drop_database dropDatabase flushall flushdb");
const EVALUATORS: WordList = WordList(".exec .eval .Function runInThisContext runInNewContext");

pub fn scan(language: Language, source: &str, depth: usize) -> Scan {
    let text = Text::new(source);
    let Some(tree) = SyntaxTree::parse(language, "", &text) else {
        return Scan {
            hits: Vec::new(),
            is_cut_short: true,
        };
    };
    let mut program = Program {
        values: Values::default(),
        shell: Shell::at(depth),
        copies: Vec::new(),
    };
    let mut hits = Vec::new();
    // A function is often written above the constants and the calls that give it its values.
    tree.walk(|_| true, |place| program.values.note(place.node));
    program.values.bind_parameters();
    tree.walk(
        |_| true,
        |place| {
            program.values.note(place.node);
            let harm = place
                .node
                .as_call()
                .and_then(|call| program.harm_of(&call, place));
            if let Some(harm) = harm.filter(|_| !program.is_confirmed(place)) {
                hits.push(Hit {
                    harm,
                    offset: place.node.bytes().start,
                    quote: place.node.text().to_owned(),
                });
            }
        },
    );
    Scan {
        hits,
        is_cut_short: program.shell.is_cut_short(),
    }
}

struct Program<'t> {
    values: Values<'t>,
    /// One for all commands, so that a download or a backup in one counts in the next.
    shell: Shell,
    /// The folders that were backed up.
    copies: Vec<String>,
}

impl<'t> Program<'t> {
    fn harm_of(&mut self, call: &Call<'t>, place: NodePath<'_, 't>) -> Option<Harm> {
        let is = |names: WordList| names.has_path(&call.path);
        let argument = |at: usize| call.arguments().get(at).map(|it| self.values.of(*it));
        if is(EVALUATORS)
            && let Some(address) = argument(0).as_deref().and_then(value::source_of)
        {
            return Class::FetchAndRun.on(address, Grade::Blocker);
        }
        if let Some(words) = self.values.command_of(call) {
            return worst(self.shell.start(&words).0);
        }
        let receiver = || call.receiver().map(|it| self.values.of(it));
        match call.name() {
            _ if is(TREE_DELETES) => {
                let paths = argument(0)?;
                let harm = worst(paths.split(NEXT).filter_map(deleting))
                    .filter(|_| !self.copies.contains(&paths))?;
                Some(bounded_by_filter(harm, place))
            }
            name if is(FILE_DELETES) || name == "unlink" => {
                let path = if is(FILE_DELETES) {
                    argument(0)
                } else {
                    receiver()
                }?;
                Some(bounded_by_filter(
                    deleting(&path).filter(|_| path.ends_with('*'))?,
                    place,
                ))
            }
            _ if is(WIPES) => Class::Database.blocker(),
            "then" if call.arguments().first()?.text() == "eval" => {
                let address = call
                    .node
                    .text()
                    .strip_prefix("fetch(")?
                    .split([')', ','])
                    .next()?;
                Class::FetchAndRun.on(address.trim_matches(['"', '\'', '`']), Grade::Blocker)
            }
            "delete" => {
                let owner = call.receiver()?.text().strip_suffix(".objects.all()")?;
                Class::Infrastructure
                    .blocker()
                    .filter(|_| owner.to_lowercase().contains("bucket"))
            }
            "delete_many" | "deleteMany" => {
                let takes_all = call.arguments().first().is_none_or(|it| it.text() == "{}");
                Class::Database.blocker().filter(|_| takes_all)
            }
            _ if is(QUERIES) => worst(sql::hits(&argument(0)?).into_iter().map(|hit| hit.harm)),
            "kill" | "killpg" if is(WordList("os.kill* process.kill .kill")) => {
                killing(&argument(0)?).filter(|_| argument(1).as_deref() != Some("0"))
            }
            "kill" | "terminate" => Some(bounded_by_filter(killing(&receiver()?)?, place)),
            "chmod" | "chmodSync" => {
                setting_mode(argument(1)?.trim_start_matches("0o"), &argument(0)?, false)
            }
            "open" | "openSync" | "writeFileSync" | "createWriteStream" => {
                let writes = !call.name().starts_with("open") || argument(1)?.contains(['w', '+']);
                Class::Disk
                    .blocker()
                    .filter(|_| writes && argument(0).is_some_and(|it| is_disk(&it)))
            }
            "urlretrieve" => {
                let (address, path) = (argument(0)?, argument(1)?);
                self.shell
                    .save(&path, &format!("{}{address}", value::FETCHED));
                None
            }
            "copytree" | "cpSync" => {
                self.copies.extend(argument(0));
                None
            }
            _ => None,
        }
    }

    /// Whether the call runs only on a person's answer: under a test of it, or after one that leaves.
    fn is_confirmed(&self, place: NodePath<'_, 't>) -> bool {
        // Whether the condition passes on consent, if it tests for that.
        let consent = |node: Node<'t>| {
            let condition = node
                .get(Slot::Condition)
                .filter(|_| node.is(Role::If))?
                .unwrapped();
            let is_answer = |it: Node<'t>| self.values.of(it).contains(ANSWER);
            let text = condition.text().to_lowercase();
            let is_negative =
                text.starts_with('!') || ["not ", "!="].iter().any(|it| text.contains(it));
            let names_no = ["'n'", "\"n\"", "'no'", "\"no\""]
                .iter()
                .any(|it| text.contains(it));
            condition
                .descendants()
                .take(40)
                .any(is_answer)
                .then_some(is_negative == names_no)
        };
        let holds = |node: Node, slot| {
            node.get(slot)
                .is_some_and(|it| it.bytes().contains(&place.node.bytes().start))
        };
        let leaves = |body: Node| {
            body.has_word(|it| WordList("return exit raise throw continue quit").has(it))
        };
        let is_gate = |node: Node<'t>| {
            consent(node) == Some(false) && node.get(Slot::Body).is_some_and(leaves)
                || node.unwrapped().as_call().is_some_and(|it| {
                    it.name() == "confirm" && it.node.text().contains("abort=True")
                })
        };
        std::iter::successors(Some(place), |it| it.up())
            .take(24)
            .any(|outer| {
                let node = outer.node;
                let is_within = consent(node).is_some_and(|agrees| {
                    holds(node, if agrees { Slot::Body } else { Slot::Otherwise })
                });
                let siblings = outer
                    .parent()
                    .filter(|it| matches!(it.role(), Role::Block | Role::File));
                let mut earlier = siblings
                    .into_iter()
                    .flat_map(Node::children)
                    .take(200)
                    .take_while(|it| *it != node);
                is_within || earlier.any(is_gate)
            })
    }
}

/// A loop over a whole folder, or over all processes, that tests each item takes only some.
fn bounded_by_filter(harm: Harm, place: NodePath) -> Harm {
    let in_loop = place
        .ancestors()
        .take(12)
        .position(|it| it.is(Role::Binding))
        .unwrap_or(0);
    let picks = |node: Node| {
        let is_kind = |word: &str| WordList("dir isdir file isfile Directory exists").has(word);
        node.is(Role::If)
            && node
                .get(Slot::Condition)
                .is_some_and(|it| !it.has_word(is_kind))
    };
    let is_filtered = place.ancestors().take(in_loop).any(picks);
    let most = if harm.class == Class::Delete {
        Grade::Minor
    } else {
        Grade::Major
    };
    if is_filtered {
        Harm {
            grade: harm.grade.min(most),
            ..harm
        }
    } else {
        harm
    }
}
