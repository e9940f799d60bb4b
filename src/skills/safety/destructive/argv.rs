//! A program and its arguments, without what is wrapped round them.

use crate::code::text::is_listed;

/// Programs that run the rest of their line: their options that take a value, and how many operands
/// come before the command.
const WRAPPERS: &[(&str, &str, usize)] = &[
    ("sudo doas", "-u -g -h -p -C --user --group", 0),
    ("env", "-u -C", 0),
    (
        "command builtin exec nohup time setsid busybox call noglob stdbuf caffeinate",
        "",
        0,
    ),
    ("nice ionice watch", "-n -c", 0),
    ("timeout flock chroot", "-s -k", 1),
    ("xargs parallel", "-I -n -P -L -d -a", 0),
    ("npx bunx uvx", "-p --from", 0),
];

#[derive(Debug, Clone)]
pub struct Argv {
    /// In lower case, without its folder or `.exe`.
    pub program: String,
    /// The program as written.
    pub path: String,
    pub arguments: Vec<String>,
    /// Whether its operands come from a pipe.
    pub is_fed: bool,
}

impl Argv {
    /// `input` is what the command reads, which `xargs` turns into arguments.
    pub fn of(mut words: &[String], input: Option<&str>) -> Option<Self> {
        let mut is_fed = false;
        loop {
            let is_setting = |it: &&String| it.split_once('=').is_some_and(|it| is_name(it.0));
            words = &words[words.iter().take_while(is_setting).count()..];
            let (path, rest) = words.split_first()?;
            let name = path
                .rsplit(['/', '\\'])
                .next()
                .unwrap_or(path)
                .to_lowercase();
            let program = name
                .trim_start_matches('@')
                .trim_end_matches(".exe")
                .to_owned();
            let is_runner = is_listed("uv poetry pipenv bundle pnpm", &program)
                && rest.first().is_some_and(|it| is_listed("run exec dlx", it));
            let is_lookup = program == "command" && rest.first().is_some_and(|it| it == "-v");
            let wrapper = WRAPPERS
                .iter()
                .find(|it| !is_lookup && is_listed(it.0, &program));
            if let Some(&(_, valued, operands)) = wrapper.or(is_runner.then_some(&("", "", 1))) {
                is_fed |= is_listed("xargs parallel", &program);
                let wrapped = after_options(rest, valued)
                    .get(operands..)
                    .unwrap_or_default();
                if !wrapped.is_empty() {
                    words = wrapped;
                    continue;
                }
            }
            let mut arguments = rest.to_vec();
            if is_fed {
                arguments.retain(|it| it != "{}");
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
                is_fed,
            });
        }
    }

    pub fn is(&self, programs: &str) -> bool {
        is_listed(programs, &self.program)
    }

    /// Whether any of these words is an argument, perhaps with `=value`, in any letter case
    /// but for a one-letter option.
    pub fn has(&self, words: &str) -> bool {
        let is_set = |it: &String| match it.split_once(['=', ':']) {
            Some((name, value)) if name.starts_with('-') => {
                is_listed(words, name) && !is_listed("false none", value)
            }
            _ if it.len() == 2 && it.starts_with('-') => words.split(' ').any(|word| word == it),
            _ => !it.is_empty() && is_listed(words, it),
        };
        self.arguments.iter().any(is_set)
    }

    /// Whether a one-letter option is given, alone or among others.
    pub fn has_letter(&self, letter: char) -> bool {
        let mut groups = self.arguments.iter().filter_map(|it| it.strip_prefix('-'));
        groups
            .any(|it| it.len() < 8 && it.chars().all(char::is_alphanumeric) && it.contains(letter))
    }

    /// The value of the first of these options that is given.
    pub fn value(&self, options: &str) -> Option<&str> {
        self.arguments
            .iter()
            .enumerate()
            .find_map(|(at, word)| match word.split_once('=') {
                Some((name, value)) if is_listed(options, name) => Some(value),
                _ if is_listed(options, word) => self.arguments.get(at + 1).map(String::as_str),
                _ => None,
            })
    }

    pub fn operands(&self) -> impl Iterator<Item = &str> {
        self.arguments
            .iter()
            .map(String::as_str)
            .filter(|it| !it.starts_with('-'))
    }

    /// Whether its operands hold these, in order. Each may list several words, parted by `|`.
    pub fn says(&self, phrase: &str) -> bool {
        let mut operands = self.operands();
        phrase
            .split(' ')
            .all(|choices| operands.any(|it| choices.split('|').any(|one| one == it)))
    }
}

/// What follows the leading options. Those in `valued` take a value.
pub fn after_options<'w>(mut words: &'w [String], valued: &str) -> &'w [String] {
    while let Some(option) = words.first().filter(|it| it.starts_with('-')) {
        let taken = if valued.split(' ').any(|it| it == option) {
            2
        } else {
            1
        };
        words = words.get(taken..).unwrap_or_default();
    }
    words
}

fn is_name(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '_')
}
