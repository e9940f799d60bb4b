//! Passwords on command lines, where a program's own option marks them. A new program is one row
//! of [`PROGRAMS`]. Options with a secret's name, such as `--password`, are found by that name.

use super::input::{Input, first_bytes};
use super::judge::{Tie, judge};
use super::literal::quoted;
use super::name::Name;
use super::{Secret, value};

/// Programs that take a password in the same way.
#[derive(Debug)]
pub struct Program {
    /// Separated by spaces. Each is the start of a program's name, or a subcommand.
    pub names: &'static str,
    place: Place,
}

/// Where the password stands. Options are separated by spaces.
#[derive(Debug)]
enum Place {
    /// `-p password` or `-ppassword`
    After(&'static str),
    /// `-ppassword` only
    Attached(&'static str),
    /// `-u user:password`
    Login(&'static str),
    /// The word with this index among those that are no options.
    Argument(usize),
    /// `echo password | program`, where the program's arguments start so.
    Piped(&'static str),
}

pub static PROGRAMS: &[Program] = &[
    row(
        "curl lftp",
        Place::Login("-u -su -sSu -ku -U --user --proxy-user"),
    ),
    row("http", Place::Login("-a --auth")),
    row("smbclient rpcclient", Place::Login("-U --user")),
    row("mysql mariadb 7z unrar", Place::Attached("-p")),
    row(
        "sshpass login mongo cqlsh psexec rabbitmqadmin useradd",
        Place::After("-p"),
    ),
    row(
        "sqlcmd bcp isql zip unzip mosquitto_ ipmitool",
        Place::After("-P"),
    ),
    row("redis-cli valkey-cli", Place::After("-a")),
    row(
        "ldap generic-password internet-password",
        Place::After("-w"),
    ),
    row("openssl", Place::After("-k pass:")),
    row("ssh-keygen", Place::After("-N -P")),
    row("signtool", Place::After("/p")),
    row("secret", Place::After("--body")),
    row("convertto-securestring", Place::Argument(0)),
    row(
        "add_user change_password wpa_passphrase",
        Place::Argument(1),
    ),
    row("htpasswd", Place::Argument(2)),
    row("chpasswd --password-stdin --with-token", Place::Piped("")),
    row("passwd", Place::Piped(" --stdin")),
    row("sudo", Place::Piped(" -S")),
];

const COMMAND_LIMIT: usize = 1000;

impl Program {
    /// Given the program's name: its password, and the offset at which the command ends.
    pub fn password(&self, input: Input, name: &str) -> (Option<Secret>, usize) {
        let command = command_after(input.after(name));
        let end = input.range_of(command).end;
        // The first word is the rest of the program's name, as in `mysqldump`.
        let arguments = command.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
        if !arguments.is_empty() && !arguments.starts_with([' ', '"', '\'', '.', '-']) {
            return (None, input.range_of(name).end);
        }
        let found = match self.place {
            Place::After(options) => option_value(arguments, options),
            Place::Attached(options) => option_value(arguments, options)
                .filter(|value| {
                    !input
                        .before(value)
                        .trim_end_matches(['"', '\''])
                        .ends_with(' ')
                })
                .filter(|value| !input.before(value).ends_with(",\"")),
            Place::Login(options) => option_value(arguments, options)
                .and_then(|login| login.split_once([':', '%', ',']))
                .map(|(user, password)| if password.is_empty() { user } else { password }),
            Place::Argument(index) => words(arguments)
                .filter(|it| !it.starts_with('-'))
                .nth(index),
            Place::Piped(start) if command.starts_with(start) => echoed(input.line_before(name)),
            Place::Piped(_) => None,
        };
        let Some(word) = found.filter(|word| !is_port_mapping(word)) else {
            return (None, end);
        };
        // An option says what its value is. Any other word may be prose about the program.
        let is_option = !matches!(self.place, Place::Argument(_) | Place::Piped(_));
        let tie = if is_option { Tie::Sure } else { Tie::Likely };
        (
            judge(input, with_its_spaces(input, word), Name::Password, tie),
            end,
        )
    }
}

const fn row(names: &'static str, place: Place) -> Program {
    Program { names, place }
}

/// The start of `text`, up to a pipe, an `&&` or a line end that is not escaped.
fn command_after(text: &str) -> &str {
    let text = first_bytes(text, COMMAND_LIMIT);
    let mut line_ends = text.match_indices('\n').map(|(at, _)| at);
    let end = line_ends.find(|&at| !text[..at].ends_with(['\\', '`', '^', ',']));
    let mut command = &text[..end.unwrap_or(text.len())];
    for separator in [" | ", " && ", "; "] {
        command = command.split(separator).next().unwrap_or(command);
    }
    command
}

/// The words of a command, whether it is written for a shell or as a list of strings.
fn words(command: &str) -> impl Iterator<Item = &str> {
    let words = command.split(|letter: char| letter.is_whitespace() || "\"'`\\".contains(letter));
    words.filter(|word| !matches!(*word, "" | ","))
}

/// What follows the first of `options` that the command has, in the same word or as the next.
fn option_value<'a>(command: &'a str, options: &str) -> Option<&'a str> {
    let mut words = words(command);
    while let Some(word) = words.next() {
        for option in options.split(' ') {
            match word.strip_prefix(option) {
                Some("") => return words.next(),
                Some(rest) if rest.starts_with('=') => return Some(&rest[1..]),
                // `-password` and `--user-agent` are other options.
                Some(rest) if !option.starts_with("--") && !is_rest_of_option(option, rest) => {
                    return Some(rest);
                }
                _ => {}
            }
        }
    }
    None
}

/// Whether `option` and `rest` spell another option, or a path.
fn is_rest_of_option(option: &str, rest: &str) -> bool {
    option.starts_with('/')
        || ["assword", "ath", "ort", "rofile", "ey"]
            .iter()
            .any(|it| rest.starts_with(it))
}

/// The last word that `echo` writes into a pipe, less the `user:` that `chpasswd` takes.
fn echoed(before: &str) -> Option<&str> {
    let (writer, _) = before.rsplit_once('|')?;
    let (_, arguments) = writer
        .rsplit_once("echo ")
        .or_else(|| writer.rsplit_once("printf "))?;
    let word = words(arguments).last()?;
    Some(word.split_once(':').map_or(word, |(_, password)| password))
}

/// The whole string, where `word` is the first of several in quotes.
fn with_its_spaces<'a>(input: Input<'a>, word: &'a str) -> &'a str {
    let before = input.before(word);
    if before.ends_with(['"', '\''])
        && let Some((content, _)) = quoted(&input.text[before.len() - 1..])
        && value::is_passphrase(content)
    {
        return content;
    }
    word
}

/// `docker run --name mysql -p3306:3306`
fn is_port_mapping(word: &str) -> bool {
    word.contains(':')
        && word
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b".:".contains(&byte))
}
