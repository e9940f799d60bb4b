//! A program and its arguments, without what is wrapped round them.

use crate::code::text::WordList;

/// Programs that run the rest of their line as a command.
struct WrapperPrograms {
    programs: WordList,
    /// Their options that take a value.
    valued_options: WordList,
    /// How many operands of their own come before the command.
    own_operands: usize,
}

const fn wrappers(
    programs: &'static str,
    valued_options: &'static str,
    own_operands: usize,
) -> WrapperPrograms {
    WrapperPrograms {
        programs: WordList(programs),
        valued_options: WordList(valued_options),
        own_operands,
    }
}

const WRAPPERS: &[WrapperPrograms] = &[
    wrappers("sudo doas", "-u -g -h -p -C --user --group", 0),
    wrappers("env", "-u -C", 0),
    wrappers("command builtin exec nohup time setsid", "", 0),
    wrappers("busybox call noglob stdbuf caffeinate", "", 0),
    wrappers("nice ionice watch", "-n -c", 0),
    wrappers("timeout flock chroot", "-s -k", 1),
    wrappers("xargs parallel", "-I -n -P -L -d -a", 0),
    wrappers("npx bunx uvx", "-p --from", 0),
];
/// These are wrappers only with one of [`RUN_SUBCOMMANDS`].
const PACKAGE_MANAGERS: WrapperPrograms = wrappers("uv poetry pipenv bundle pnpm", "", 1);
const RUN_SUBCOMMANDS: WordList = WordList("run exec dlx");
/// The wrappers that turn their input into arguments.
const INPUT_FEEDERS: WordList = WordList("xargs parallel");
/// The values that turn an option off, as in `--dry-run=none`.
const OFF_VALUES: WordList = WordList("false none");
/// A longer word after one dash is an option's name, and not a group of letters.
const MAX_GROUPED_LETTERS: usize = 7;

/// One command, as the program that finally runs sees it.
///
/// The methods that take several names take them in one string, divided by spaces.
#[derive(Debug, Clone)]
pub struct Argv {
    /// The program's name in lower case, without its folder or `.exe`.
    pub program: String,
    /// The program as written.
    pub path: String,
    pub arguments: Vec<String>,
    /// Whether `xargs` or the like adds operands from a pipe.
    pub has_piped_operands: bool,
}

impl Argv {
    /// Reads the words of a command. `input` is what it reads, which `xargs` turns into arguments.
    pub fn parse(mut words: &[String], input: Option<&str>) -> Option<Self> {
        let mut has_piped_operands = false;
        loop {
            let assignments = words.iter().take_while(|word| is_assignment(word)).count();
            let (path, rest) = words[assignments..].split_first()?;
            let program = program_name(path);
            if let Some(wrapper) = wrapper_for(&program, rest) {
                has_piped_operands |= INPUT_FEEDERS.has(&program);
                let operands = after_options(rest, wrapper.valued_options);
                if operands.len() > wrapper.own_operands {
                    words = &operands[wrapper.own_operands..];
                    continue;
                }
            }
            let mut arguments = rest.to_vec();
            if has_piped_operands {
                arguments.retain(|word| word != "{}");
                arguments.extend(
                    input
                        .unwrap_or_default()
                        .split_whitespace()
                        .map(str::to_owned),
                );
            }
            return Some(Self {
                program,
                path: path.clone(),
                arguments,
                has_piped_operands,
            });
        }
    }

    /// Whether the program is one of these.
    pub fn is(&self, programs: &'static str) -> bool {
        WordList(programs).has_any_case(&self.program)
    }

    /// Whether any of these words is an argument. An option may have a value after `=` or `:`.
    /// Letter case counts only in a one-letter option.
    pub fn has(&self, words: &'static str) -> bool {
        let words = WordList(words);
        self.arguments
            .iter()
            .any(|argument| match argument.split_once(['=', ':']) {
                Some((name, value)) if name.starts_with('-') => {
                    words.has_any_case(name) && !OFF_VALUES.has_any_case(value)
                }
                _ if argument.len() == 2 && argument.starts_with('-') => words.has(argument),
                _ => words.has_any_case(argument),
            })
    }

    /// Whether a one-letter option is given, alone or among others.
    pub fn has_letter(&self, letter: char) -> bool {
        self.arguments
            .iter()
            .filter_map(|argument| argument.strip_prefix('-'))
            .filter(|group| {
                group.len() <= MAX_GROUPED_LETTERS && group.chars().all(char::is_alphanumeric)
            })
            .any(|group| group.contains(letter))
    }

    /// The value of the first of these options that is given.
    pub fn value(&self, options: &'static str) -> Option<&str> {
        let options = WordList(options);
        for (index, argument) in self.arguments.iter().enumerate() {
            if let Some((name, value)) = argument.split_once('=')
                && options.has_any_case(name)
            {
                return Some(value);
            }
            if options.has_any_case(argument) {
                return self.arguments.get(index + 1).map(String::as_str);
            }
        }
        None
    }

    /// The value of a one-letter option that may end a group, as `o` does in `-fsSLo FILE`.
    pub fn value_of_letter(&self, letter: char) -> Option<&str> {
        let ends_group = |word: &String| {
            word.starts_with('-') && !word.starts_with("--") && word.ends_with(letter)
        };
        let index = self.arguments.iter().position(ends_group)?;
        self.arguments.get(index + 1).map(String::as_str)
    }

    /// The arguments that do not start with a dash. The values of options are among them.
    pub fn operands(&self) -> impl Iterator<Item = &str> {
        let arguments = self.arguments.iter().map(String::as_str);
        arguments.filter(|argument| !argument.starts_with('-'))
    }

    /// Whether the operands hold these words in this order, perhaps with others between. Each word
    /// may be several choices, divided by `|`.
    pub fn has_subcommand(&self, words: &str) -> bool {
        let mut operands = self.operands();
        words.split(' ').all(|choices| {
            operands.any(|operand| choices.split('|').any(|choice| choice == operand))
        })
    }
}

/// What follows the leading options. Those in `valued_options` take a value.
pub fn after_options(mut words: &[String], valued_options: WordList) -> &[String] {
    while let [option, rest @ ..] = words
        && option.starts_with('-')
    {
        words = rest;
        if valued_options.has(option) {
            words = rest.get(1..).unwrap_or_default();
        }
    }
    words
}

fn wrapper_for(program: &str, arguments: &[String]) -> Option<&'static WrapperPrograms> {
    let first = arguments.first().map_or("", String::as_str);
    // This only looks a program up.
    if program == "command" && first == "-v" {
        return None;
    }
    if PACKAGE_MANAGERS.programs.has_any_case(program) && RUN_SUBCOMMANDS.has_any_case(first) {
        return Some(&PACKAGE_MANAGERS);
    }
    WRAPPERS
        .iter()
        .find(|wrapper| wrapper.programs.has_any_case(program))
}

fn program_name(path: &str) -> String {
    let name = path
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or(path)
        .to_lowercase();
    name.trim_start_matches('@')
        .trim_end_matches(".exe")
        .to_owned()
}

/// Whether a word has the form `NAME=value`.
fn is_assignment(word: &str) -> bool {
    let (name, _) = word.split_once('=').unwrap_or_default();
    !name.is_empty()
        && name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}
