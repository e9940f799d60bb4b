//! Writes `docs/reference/cli.md` from the commands' own definitions, and holds the committed page to it.

use clap::{Arg, Command, CommandFactory};

use super::commands::Cli;

const INTRODUCTION: &str = "\
# Command line

This page lists every command and flag. It is generated from the program's own help, which
`proofmark COMMAND --help` prints. The [tutorial](../tutorial.md) is the place to start, and the
[glossary](../glossary.md) explains the terms.

For example, this reviews your staged work and writes the report as a web page:

```sh
proofmark review staged --format html --output review.html
```
";

/// The section of a command, followed by those of its subcommands. `parents` are the words before it.
fn section(parents: &str, command: &Command) -> String {
    let path = format!("{parents} {}", command.get_name());
    let mut text = format!(
        "\n## {}\n\n{}.\n",
        path.trim(),
        command.get_about().unwrap()
    );
    let rows: String = command.get_arguments().map(table_row).collect();
    if !rows.is_empty() {
        text += &format!("\n| Argument | Meaning |\n|---|---|\n{rows}");
    }
    if let Some(help) = command.get_after_help() {
        text += &format!("\n```text\n{help}\n```\n");
    }
    for subcommand in command.get_subcommands() {
        text += &section(&path, subcommand);
    }
    text
}

fn table_row(arg: &Arg) -> String {
    let mut usage = flag(arg);
    let mut help = arg.get_help().map(ToString::to_string).unwrap_or_default();
    if arg.get_action().takes_values() {
        usage += &format!(" {}", value_placeholder(arg));
        if let Some(default) = arg.get_default_values().first() {
            help += &format!(" [default: {}]", default.display());
        }
    }
    format!("| `{}` | {help} |\n", usage.trim().replace('|', "\\|"))
}

/// What is typed before the argument's value, which for most positional ones is nothing.
fn flag(arg: &Arg) -> String {
    if let Some(long) = arg.get_long() {
        format!("--{long}")
    } else if let Some(short) = arg.get_short() {
        format!("-{short}")
    } else if arg.is_last_set() {
        "--".into()
    } else {
        String::new()
    }
}

/// The values that an argument can take if they are few, or else the name for its value.
fn value_placeholder(arg: &Arg) -> String {
    let values = arg.get_possible_values();
    if !values.is_empty() {
        let names: Vec<&str> = values.iter().map(|value| value.get_name()).collect();
        return names.join("|");
    }
    match arg.get_value_names() {
        Some([name, ..]) => name.to_string(),
        _ => arg.get_id().as_str().to_uppercase(),
    }
}

#[test]
fn the_committed_page_is_current() {
    let page = format!("{INTRODUCTION}{}", section("", &Cli::command()));
    crate::testing::assert_page_is_current("docs/reference/cli.md", &page);
}
