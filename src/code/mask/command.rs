//! Passwords on command lines, where a program's own option marks them. A new program is one row
//! of [`PROGRAMS`]. Options with a secret's name, such as `--password`, are found by that name.

use super::input::Input;
use super::judge::{Tie, judge};
use super::literal::quoted;
use super::name::NameKind;
use super::secret::Secret;
use super::slices::{first_bytes, starts_with_any};
use super::value;

/// Programs that take a password in the same way.
#[derive(Debug)]
pub struct PasswordProgram {
    /// Their names, separated by spaces. Each is the start of a program's name, or a subcommand.
    pub names: &'static str,
    place: PasswordPlace,
}

/// Where the password stands. Options are separated by spaces.
#[derive(Debug)]
enum PasswordPlace {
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

/// Every program whose password has a known place.
pub static PROGRAMS: &[PasswordProgram] = &[
    row(
        "curl lftp",
        PasswordPlace::Login("-u -su -sSu -ku -U --user --proxy-user"),
    ),
    row("http", PasswordPlace::Login("-a --auth")),
    row("smbclient rpcclient", PasswordPlace::Login("-U --user")),
    row("mysql mariadb 7z unrar", PasswordPlace::Attached("-p")),
    row(
        "sshpass login mongo cqlsh psexec rabbitmqadmin useradd",
        PasswordPlace::After("-p"),
    ),
    row(
        "sqlcmd bcp isql zip unzip mosquitto_ ipmitool",
        PasswordPlace::After("-P"),
    ),
    row("redis-cli valkey-cli", PasswordPlace::After("-a")),
    row(
        "ldap generic-password internet-password",
        PasswordPlace::After("-w"),
    ),
    row("openssl", PasswordPlace::After("-k pass:")),
    row("ssh-keygen", PasswordPlace::After("-N -P")),
    row("signtool", PasswordPlace::After("/p")),
    row("secret", PasswordPlace::After("--body")),
    row("convertto-securestring", PasswordPlace::Argument(0)),
    row(
        "add_user change_password wpa_passphrase",
        PasswordPlace::Argument(1),
    ),
    row("htpasswd", PasswordPlace::Argument(2)),
    row(
        "chpasswd --password-stdin --with-token",
        PasswordPlace::Piped(""),
    ),
    row("passwd", PasswordPlace::Piped(" --stdin")),
    row("sudo", PasswordPlace::Piped(" -S")),
];

const MAX_COMMAND_BYTES: usize = 1000;

impl PasswordProgram {
    /// Reads the command that starts with `name`. Gives its password, and the offset at which it
    /// ends.
    pub fn password(&self, input: Input, name: &str) -> (Option<Secret>, usize) {
        let command = command_after(input.after(name));
        let end = input.range_of(command).end;
        // The first word is the rest of the program's name, as in `mysqldump`.
        let arguments =
            command.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        if !arguments.is_empty() && !arguments.starts_with([' ', '"', '\'', '.', '-']) {
            return (None, input.range_of(name).end);
        }
        let found = match self.place {
            PasswordPlace::After(options) => option_value(arguments, options),
            PasswordPlace::Attached(options) => {
                option_value(arguments, options).filter(|value| is_attached(input.before(value)))
            }
            PasswordPlace::Login(options) => option_value(arguments, options)
                .and_then(|login| login.split_once([':', '%', ',']))
                .map(|(user, password)| if password.is_empty() { user } else { password }),
            PasswordPlace::Argument(index) => words(arguments)
                .filter(|word| !word.starts_with('-'))
                .nth(index),
            PasswordPlace::Piped(start) if command.starts_with(start) => {
                echoed(input.line_before(name))
            }
            PasswordPlace::Piped(_) => None,
        };
        let Some(word) = found.filter(|word| !is_port_mapping(word)) else {
            return (None, end);
        };
        // An option says what its value is. Any other word may be prose about the program.
        let is_option = !matches!(
            self.place,
            PasswordPlace::Argument(_) | PasswordPlace::Piped(_)
        );
        let tie = if is_option { Tie::Sure } else { Tie::Likely };
        let password = with_its_spaces(input, word);
        (judge(input, password, NameKind::Password, tie), end)
    }
}

const fn row(names: &'static str, place: PasswordPlace) -> PasswordProgram {
    PasswordProgram { names, place }
}

/// The start of `text`, up to a pipe, an `&&` or a line end that is not escaped.
fn command_after(text: &str) -> &str {
    let text = first_bytes(text, MAX_COMMAND_BYTES);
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

/// Whether a value is in the same word as its option, given the text before the value.
fn is_attached(before: &str) -> bool {
    let is_next_word = before.trim_end_matches(['"', '\'']).ends_with(' ');
    let is_next_in_list = before.ends_with(",\"");
    !is_next_word && !is_next_in_list
}

/// Whether `option` and `rest` spell another option, or a path.
fn is_rest_of_option(option: &str, rest: &str) -> bool {
    option.starts_with('/') || starts_with_any(rest, &["assword", "ath", "ort", "rofile", "ey"])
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

/// Whether a word maps ports, as in `docker run --name mysql -p3306:3306`.
fn is_port_mapping(word: &str) -> bool {
    word.contains(':')
        && word
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b".:".contains(&byte))
}
