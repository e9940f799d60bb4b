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

fn row(arg: &Arg) -> String {
    let takes_value = arg.get_action().takes_values();
    let choices = Vec::from_iter(
        arg.get_possible_values()
            .iter()
            .map(|it| it.get_name().to_owned()),
    );
    let value = match arg.get_value_names() {
        _ if !takes_value => String::new(),
        _ if !choices.is_empty() => choices.join("|"),
        Some([name, ..]) => name.to_string(),
        _ => arg.get_id().as_str().to_uppercase(),
    };
    let flag = arg
        .get_long()
        .map(|it| format!("--{it}"))
        .or(arg.get_short().map(|it| format!("-{it}")));
    let flag = flag.unwrap_or(if arg.is_last_set() { "--" } else { "" }.into());
    let default = arg.get_default_values().first().filter(|_| takes_value);
    let default = default
        .map(|it| format!(" [default: {}]", it.display()))
        .unwrap_or_default();
    let help = arg.get_help().map(ToString::to_string).unwrap_or_default();
    format!(
        "| `{}` | {help}{default} |\n",
        format!("{flag} {value}").trim().replace('|', "\\|")
    )
}

fn section(path: &str, command: &Command) -> String {
    let path = format!("{path} {}", command.get_name());
    let mut text = format!(
        "\n## {}\n\n{}.\n",
        path.trim(),
        command.get_about().unwrap()
    );
    let rows: String = command.get_arguments().map(row).collect();
    if !rows.is_empty() {
        text += &format!("\n| Argument | Meaning |\n|---|---|\n{rows}");
    }
    text.extend(
        command
            .get_after_help()
            .map(|help| format!("\n```text\n{help}\n```\n")),
    );
    text + &command
        .get_subcommands()
        .map(|it| section(&path, it))
        .collect::<String>()
}

#[test]
fn the_committed_page_is_current() {
    let page = format!("{INTRODUCTION}{}", section("", &Cli::command()));
    crate::testing::assert_page_is_current("docs/reference/cli.md", &page);
}
