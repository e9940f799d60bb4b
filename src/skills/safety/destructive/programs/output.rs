//! What a command prints or downloads, as far as it matters to the next.

use super::files::listing;
use crate::code::text::file_name;
use crate::skills::safety::destructive::argv::Argv;
use crate::skills::safety::destructive::value::{
    self, ANSWER, MAYBE_EMPTY, PORT_HOLDERS, PROCESSES, TEMPORARY, UNKNOWN,
};
use crate::skills::text::ends_with_any;

/// What a command fetches from the network.
pub struct CommandDownload<'a> {
    pub address: &'a str,
    /// The file in which it is saved, or `None` if it is printed.
    pub file: Option<&'a str>,
}

/// What a command prints when it reads `input`.
pub fn output_of(argv: &Argv, input: Option<&str>) -> String {
    if let Some(CommandDownload {
        address,
        file: None,
    }) = download_of(argv)
    {
        return value::fetched_from(address);
    }
    let joined_operands = |separator| argv.operands().collect::<Vec<_>>().join(separator);
    match argv.program.as_str() {
        "echo" | "write-output" => joined_operands(" "),
        "join-path" => joined_operands("/"),
        "find" | "ls" | "get-childitem" | "gci" | "dir" => listing(argv),
        // The children of one process.
        "pgrep" if argv.has("-P") => UNKNOWN.to_owned(),
        "pgrep" | "pidof" | "get-process" => {
            let name = argv
                .operands()
                .last()
                .filter(|&name| Some(name) != argv.value("-u"));
            processes_named(name.unwrap_or_default())
        }
        "grep" | "egrep" | "rg" | "where-object" | "where" if !argv.has_letter('v') => {
            match input {
                Some(PROCESSES) => processes_named(argv.operands().next().unwrap_or(UNKNOWN)),
                // Only some of a folder's files are left.
                Some(listing) if listing.ends_with('*') => UNKNOWN.to_owned(),
                _ => input.unwrap_or(MAYBE_EMPTY).to_owned(),
            }
        }
        _ => simple_output(argv, input).to_owned(),
    }
}

fn processes_named(name: &str) -> String {
    format!("{PROCESSES}{}", name.replace(' ', "_"))
}

/// The output of a program that prints a fixed value, one of its operands, or its input.
fn simple_output<'a>(argv: &'a Argv, input: Option<&'a str>) -> &'a str {
    match argv.program.as_str() {
        "printf" => argv.operands().last().unwrap_or_default(),
        "yes" => "y",
        "mktemp" | "new-temporaryfile" => TEMPORARY,
        "pwd" | "get-location" => ".",
        "git" if argv.has("--show-toplevel") => ".",
        "realpath" | "readlink" | "resolve-path" | "which" | "command" => {
            argv.operands().next().unwrap_or(UNKNOWN)
        }
        "dirname" | "basename" | "date" | "whoami" | "id" | "uname" | "uuidgen" => UNKNOWN,
        "read-host" => ANSWER,
        "docker" | "podman"
            if argv.has_subcommand("ps|ls|images") && !argv.has("--filter -f compose") =>
        {
            "*"
        }
        "lsof" | "fuser" | "netstat" | "ss" | "get-nettcpconnection" => PORT_HOLDERS,
        "ps" if argv.has("-p --ppid") => UNKNOWN,
        "ps" => PROCESSES,
        _ => match input {
            Some(input) if argv.is("cat tee sort") || value::is_tracked(input) => input,
            _ => MAYBE_EMPTY,
        },
    }
}

/// What a command downloads, if it is a downloader.
pub fn download_of(argv: &Argv) -> Option<CommandDownload<'_>> {
    if !argv.is("curl wget fetch http iwr irm invoke-webrequest invoke-restmethod") {
        return None;
    }
    let output_letter = if argv.is("wget") { 'O' } else { 'o' };
    let named_file = argv
        .value("--output --output-document -outfile")
        .or(argv.value_of_letter(output_letter));
    let url = argv.operands().find(|word| word.contains("://"));
    let address = url.or_else(|| argv.operands().find(|&word| Some(word) != named_file))?;
    let file = match named_file {
        None if saves_under_remote_name(argv) => Some(file_name(address)),
        named => named,
    };
    Some(CommandDownload {
        address,
        file: file.filter(|&file| file != "-" && file != "/dev/stdout"),
    })
}

fn saves_under_remote_name(argv: &Argv) -> bool {
    if argv.is("wget") {
        let prints = argv
            .arguments
            .iter()
            .any(|word| ends_with_any(word, &["O-", "O/dev/stdout"]));
        return !prints;
    }
    argv.is("curl") && (argv.has_letter('O') || argv.has("--remote-name"))
}
