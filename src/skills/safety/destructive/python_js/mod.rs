//! Scans Python, JavaScript and TypeScript: their own destructive calls, and the commands and SQL
//! that they pass on.
//!
//! The syntax tree is walked twice. The first walk learns what each name holds, and which wide
//! paths are passed to the file's own functions. The second judges each call by its name and the
//! values of its arguments, and hands any command that it starts to a shell. `guards` then drops a
//! call that runs only on a person's answer, and lowers the grade of one in a loop that tests each
//! item.
//!
//! Names have no scopes and branches are not told apart: the last assignment wins. What a function
//! returns is not followed, nor is an import. A call is known by its name alone, so an alias hides
//! it.

mod guards;
mod values;

use self::values::KnownValues;
use super::damage::{Damage, DamageKind, worst};
use super::path_scope::damage_of_deleting;
use super::programs::{damage_of_killing, damage_of_setting_mode, is_disk};
use super::scan::{DamageScan, DestructiveCommand};
use super::shell::Shell;
use super::sql;
use super::value::{self, LIST_SEPARATOR};
use crate::code::syntax::{Call, Language, NodePath, SyntaxTree};
use crate::code::text::{Text, WordList};

/// Calls that delete a folder and all in it.
const TREE_DELETES: WordList = WordList(
    "rmtree remove_tree rmSync rmdirSync removeSync emptyDir emptyDirSync rimraf rimrafSync \
     rimraf.sync .rm fs*.rm promises.rm fs*.rmdir promises.rmdir fs*.remove Deno.remove",
);
/// Calls that delete the one file that they are given.
const FILE_DELETES: WordList = WordList("os.remove os.unlink unlinkSync fs*.unlink");
/// Calls that run SQL.
const QUERIES: WordList =
    WordList("execute executescript exec_driver_sql query exec run raw sql executeRaw* prepare");
/// Calls that wipe a whole database.
const WIPES: WordList = WordList("drop_all drop_database dropDatabase flushall flushdb");
/// Calls that run a string as code.
const EVALUATORS: WordList = WordList(".exec .eval .Function runInThisContext runInNewContext");
/// Calls that signal the process whose id they are given.
const KILLS_BY_ID: WordList = WordList("os.kill* process.kill .kill");

/// Scans a program. `depth` is how deep it lies in the scripts that start it.
pub fn scan(language: Language, source: &str, depth: usize) -> DamageScan {
    let text = Text::new(source);
    let Some(tree) = SyntaxTree::parse(language, "", &text) else {
        return DamageScan {
            commands: Vec::new(),
            is_cut_short: true,
        };
    };
    let mut scanner = CallScanner {
        values: KnownValues::default(),
        shell: Shell::new(scan, depth),
        backed_up: Vec::new(),
        found: Vec::new(),
    };
    // A function is often written above the constants and the calls that give it its values.
    tree.walk(|_| true, |place| scanner.values.learn_from(place.node));
    scanner.values.bind_parameters();
    tree.walk(|_| true, |place| scanner.visit(place));
    DamageScan {
        commands: scanner.found,
        is_cut_short: scanner.shell.is_cut_short(),
    }
}

/// Judges the calls of one program, in the order of its text.
struct CallScanner<'t> {
    values: KnownValues<'t>,
    /// One shell for all commands, so that a download or a backup in one counts in the next.
    shell: Shell,
    /// The folders that the program has copied.
    backed_up: Vec<String>,
    found: Vec<DestructiveCommand>,
}

impl<'t> CallScanner<'t> {
    fn visit(&mut self, place: NodePath<'_, 't>) {
        let node = place.node;
        self.values.learn_from(node);
        if let Some(call) = node.as_call()
            && let Some(damage) = self.damage_of(&call, place)
            && !guards::is_confirmed(place, &self.values)
        {
            self.found.push(DestructiveCommand {
                damage,
                offset: node.bytes().start,
                quote: node.text().to_owned(),
            });
        }
    }

    fn argument(&self, call: &Call<'t>, index: usize) -> Option<String> {
        call.arguments()
            .get(index)
            .map(|&argument| self.values.evaluate(argument))
    }

    fn receiver(&self, call: &Call<'t>) -> Option<String> {
        call.receiver()
            .map(|receiver| self.values.evaluate(receiver))
    }

    fn damage_of(&mut self, call: &Call<'t>, place: NodePath<'_, 't>) -> Option<Damage> {
        let is_among = |names: WordList| names.has_path(&call.path);
        if is_among(EVALUATORS)
            && let Some(code) = self.argument(call, 0)
            && let Some(address) = value::download_address(&code)
        {
            return Some(Damage::fetch_and_run(address));
        }
        if let Some(words) = self.values.command_started_by(call) {
            return worst(self.shell.run_for_program(&words));
        }
        if is_among(TREE_DELETES) {
            let paths = self
                .argument(call, 0)
                .filter(|paths| !self.backed_up.contains(paths))?;
            let damage = worst(paths.split(LIST_SEPARATOR).filter_map(damage_of_deleting))?;
            Some(guards::lower_if_filtered(damage, place))
        } else if is_among(FILE_DELETES) {
            damage_of_deleting_each(&self.argument(call, 0)?, place)
        } else if is_among(WIPES) {
            Some(Damage::blocker(DamageKind::Database))
        } else if is_among(QUERIES) {
            let statements = sql::destructive_statements(&self.argument(call, 0)?);
            worst(statements.into_iter().map(|statement| statement.damage))
        } else {
            self.remember_effects(call);
            self.damage_by_name(call, place)
        }
    }

    /// Notes a download or a backup, which bears on later calls.
    fn remember_effects(&mut self, call: &Call<'t>) {
        if call.name() == "urlretrieve"
            && let Some(address) = self.argument(call, 0)
            && let Some(path) = self.argument(call, 1)
        {
            self.shell.save_file(&path, &value::fetched_from(&address));
        } else if matches!(call.name(), "copytree" | "cpSync")
            && let Some(path) = self.argument(call, 0)
        {
            self.backed_up.push(path);
        }
    }

    fn damage_by_name(&self, call: &Call<'t>, place: NodePath<'_, 't>) -> Option<Damage> {
        let argument = |index| self.argument(call, index);
        match call.name() {
            "unlink" => damage_of_deleting_each(&self.receiver(call)?, place),
            "then" => evaluated_fetch_address(call).map(Damage::fetch_and_run),
            "delete" if empties_bucket(call) => Some(Damage::blocker(DamageKind::Infrastructure)),
            "delete_many" | "deleteMany"
                if call
                    .arguments()
                    .first()
                    .is_none_or(|filter| filter.text() == "{}") =>
            {
                Some(Damage::blocker(DamageKind::Database))
            }
            "kill" | "killpg" if KILLS_BY_ID.has_path(&call.path) => {
                // Signal 0 only asks whether the process exists.
                if argument(1).as_deref() == Some("0") {
                    return None;
                }
                damage_of_killing(&argument(0)?)
            }
            "kill" | "terminate" => {
                let damage = damage_of_killing(&self.receiver(call)?)?;
                Some(guards::lower_if_filtered(damage, place))
            }
            "chmod" | "chmodSync" => {
                damage_of_setting_mode(argument(1)?.trim_start_matches("0o"), &argument(0)?, false)
            }
            "open" | "openSync" if argument(1)?.contains(['w', '+']) && is_disk(&argument(0)?) => {
                Some(Damage::blocker(DamageKind::Disk))
            }
            "writeFileSync" | "createWriteStream" if is_disk(&argument(0)?) => {
                Some(Damage::blocker(DamageKind::Disk))
            }
            _ => None,
        }
    }
}

/// Deleting one file does wide damage only in a loop over a folder, where its path ends in `*`.
fn damage_of_deleting_each(path: &str, place: NodePath) -> Option<Damage> {
    if !path.ends_with('*') {
        return None;
    }
    Some(guards::lower_if_filtered(damage_of_deleting(path)?, place))
}

/// The address in `fetch(address)….then(eval)`.
fn evaluated_fetch_address<'t>(call: &Call<'t>) -> Option<&'t str> {
    if call.arguments().first()?.text() != "eval" {
        return None;
    }
    let address = call
        .node
        .text()
        .strip_prefix("fetch(")?
        .split([')', ','])
        .next()?;
    Some(address.trim_matches(['"', '\'', '`']))
}

/// Whether a call of `delete` is boto3's `bucket.objects.all().delete()`.
fn empties_bucket(call: &Call) -> bool {
    call.receiver()
        .and_then(|receiver| receiver.text().strip_suffix(".objects.all()"))
        .is_some_and(|owner| owner.to_lowercase().contains("bucket"))
}
