//! What a command prints, as far as it matters to the next.

use super::files::listing;
use crate::code::text::file_name;
use crate::skills::safety::destructive::argv::Argv;
use crate::skills::safety::destructive::value::{
    ANSWER, FETCHED, MAYBE_EMPTY, PORT_HOLDERS, PROCESSES, TEMPORARY, UNKNOWN,
};

pub fn output_of(argv: &Argv, input: Option<&str>) -> String {
    if let Some((address, None)) = download_of(argv) {
        return format!("{FETCHED}{address}");
    }
    let first = argv.operands().next();
    let known = match argv.program.as_str() {
        "echo" | "write-output" => return argv.operands().collect::<Vec<_>>().join(" "),
        "printf" => argv.operands().last().unwrap_or_default(),
        "yes" => "y",
        "join-path" => return argv.operands().collect::<Vec<_>>().join("/"),
        "mktemp" | "new-temporaryfile" => TEMPORARY,
        "pwd" | "get-location" => ".",
        "git" if argv.has("--show-toplevel") => ".",
        "realpath" | "readlink" | "resolve-path" => first.unwrap_or(UNKNOWN),
        "which" | "command" => first.unwrap_or(UNKNOWN),
        "dirname" | "basename" | "date" | "whoami" | "id" | "uname" | "uuidgen" => UNKNOWN,
        "read-host" => ANSWER,
        "find" | "ls" | "get-childitem" | "gci" | "dir" => return listing(argv),
        "docker" | "podman" if argv.says("ps|ls|images") && !argv.has("--filter -f compose") => "*",
        "lsof" | "fuser" | "netstat" | "ss" | "get-nettcpconnection" => PORT_HOLDERS,
        "ps" if argv.has("-p --ppid") => UNKNOWN,
        "pgrep" if argv.has("-P") => UNKNOWN,
        "ps" => PROCESSES,
        "pgrep" | "pidof" | "get-process" => {
            let name = argv
                .operands()
                .last()
                .filter(|it| Some(*it) != argv.value("-u"));
            return format!("{PROCESSES}{}", name.unwrap_or_default().replace(' ', "_"));
        }
        "grep" | "egrep" | "rg" | "where-object" | "where" if !argv.has_letter('v') => {
            match input {
                Some(PROCESSES) => {
                    return format!("{PROCESSES}{}", first.unwrap_or(UNKNOWN).replace(' ', "_"));
                }
                Some(input) if input.ends_with('*') => UNKNOWN,
                _ => input.unwrap_or(MAYBE_EMPTY),
            }
        }
        _ => match input {
            Some(input) if argv.is("cat tee sort") => input,
            Some(input)
                if [FETCHED, PORT_HOLDERS, PROCESSES, ANSWER]
                    .iter()
                    .any(|it| input.starts_with(it)) =>
            {
                input
            }
            _ => MAYBE_EMPTY,
        },
    };
    known.to_owned()
}

/// The address that a command fetches, and the file that it saves it in.
pub fn download_of(argv: &Argv) -> Option<(&str, Option<&str>)> {
    if !argv.is("curl wget fetch http iwr irm invoke-webrequest invoke-restmethod") {
        return None;
    }
    // The option may end a group, as in `-fsSLo`.
    let letter = if argv.is("wget") { 'O' } else { 'o' };
    let ends_group =
        |it: &String| it.starts_with('-') && !it.starts_with("--") && it.ends_with(letter);
    let short = argv
        .arguments
        .iter()
        .position(ends_group)
        .and_then(|at| argv.arguments.get(at + 1));
    let named = argv
        .value("--output --output-document -outfile")
        .or(short.map(String::as_str));
    let mut others = argv.operands().filter(|it| Some(*it) != named);
    let address = argv
        .operands()
        .find(|it| it.contains("://"))
        .or_else(|| others.next())?;
    let prints = argv
        .arguments
        .iter()
        .any(|it| it.ends_with("O-") || it.ends_with("O/dev/stdout"));
    let keeps_name = if argv.is("wget") {
        !prints
    } else {
        argv.is("curl") && (argv.has_letter('O') || argv.has("--remote-name"))
    };
    let file = named.or(keeps_name.then(|| file_name(address)));
    Some((
        address,
        file.filter(|it| *it != "-" && *it != "/dev/stdout"),
    ))
}
