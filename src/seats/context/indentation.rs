//! The blocks of a file, such as its classes, functions and loops, found by indentation.
//!
//! A block is a line, the deeper lines after it, and the line that closes them. This needs no
//! grammar, so it serves every language, and it costs one pass over the lines. It only chooses what
//! a model is shown, so a mistake costs some context and no more. A string whose lines stand at the
//! margin ends a block too early, and code that is not indented has no blocks.

use crate::code::text::{Lines, Text, WordList, extension_of};

/// The most lines of comments and attributes above a block that count as part of it.
const MAX_PREAMBLE_LINES: u32 = 12;
/// The words that carry a block on at its own depth.
const CONTINUING_WORDS: WordList = WordList("done end esac fi where");
/// The words that open a block which defines nothing.
const CONTROL_WORDS: WordList = WordList(
    "case catch do elif else except finally for foreach from if import loop match return switch \
     try unless use while with",
);
/// The words of a block whose inner blocks are definitions too.
const CONTAINER_WORDS: WordList = WordList(
    "class describe enum extension impl interface mod module namespace object protocol script \
     struct trait",
);
/// The languages in which a label may stand at any depth.
const LABELLED_EXTENSIONS: WordList = WordList("c cc cpp cxx go h hh hpp m mm");

/// Every block of one text, in order. An outer block comes before those in it.
pub struct IndentedBlocks(Vec<IndentedBlock>);

/// A line and what is indented under it.
pub struct IndentedBlock {
    /// The line that opens it.
    pub opening: u32,
    /// All its lines, with the comments and attributes above.
    pub lines: Lines,
    /// Whether it looks like a function or a type, at the top of the file or in a type.
    pub is_definition: bool,
    /// The index of the block that holds it.
    parent: Option<usize>,
}

/// A statement whose end has not been reached.
struct OpenStatement {
    depth: usize,
    opening: u32,
    first: u32,
    /// Its index among the blocks, once it is known to have a second line.
    block: Option<usize>,
}

impl IndentedBlocks {
    /// Finds the blocks of the file at `path`.
    pub fn new(path: &str, text: &Text) -> Self {
        let has_labels = LABELLED_EXTENSIONS.has_any_case(extension_of(path));
        let mut blocks = Self(Vec::new());
        let mut open: Vec<OpenStatement> = Vec::new();
        // The first of the comments and attributes that stand right above the present line.
        let mut preamble = None;
        let mut previous = "";
        for (number, line) in text.lines() {
            let code = line.trim();
            if code.is_empty() {
                preamble = None;
                continue;
            }
            if is_comment_or_attribute(code) || (has_labels && is_label(code)) {
                preamble = preamble.or(Some(number));
                continue;
            }

            let depth = line.len() - line.trim_start().len();
            let carries_on = carries_on(code, previous);
            while open
                .last()
                .is_some_and(|last| last.depth > depth || (last.depth == depth && !carries_on))
            {
                open.pop();
            }
            blocks.extend_to(number, &mut open, text);
            if open.last().is_none_or(|last| last.depth < depth) {
                let first = preamble.unwrap_or(number);
                open.push(OpenStatement {
                    depth,
                    opening: number,
                    first: first.max(number.saturating_sub(MAX_PREAMBLE_LINES)),
                    block: None,
                });
            }
            preamble = None;
            previous = code;
        }
        blocks
    }

    /// The blocks that hold a line, from the innermost out.
    pub fn around(&self, line: u32) -> impl Iterator<Item = &IndentedBlock> {
        let started = self.0.partition_point(|block| block.lines.first <= line);
        let nearest = self.0[..started].last();
        std::iter::successors(nearest, |block| self.0.get(block.parent?))
            .filter(move |block| line <= block.lines.last)
    }

    /// The functions and types, in order.
    pub fn definitions(&self) -> impl Iterator<Item = &IndentedBlock> {
        self.0.iter().filter(|block| block.is_definition)
    }

    /// The innermost function or type that holds a line.
    pub fn definition_at(&self, line: u32) -> Option<&IndentedBlock> {
        self.around(line).find(|block| block.is_definition)
    }

    /// Makes `line` the last of each open statement, which is thus a block.
    fn extend_to(&mut self, line: u32, open: &mut [OpenStatement], text: &Text) {
        let mut parent = None;
        for statement in open {
            let index = *statement.block.get_or_insert(self.0.len());
            if index == self.0.len() {
                let is_in_container = parent.is_none_or(|parent| self.is_container(parent, text));
                self.0.push(IndentedBlock {
                    opening: statement.opening,
                    lines: Lines::one(statement.first),
                    is_definition: is_in_container && may_define(text.line(statement.opening)),
                    parent,
                });
            }
            self.0[index].lines.last = line;
            parent = Some(index);
        }
    }

    fn is_container(&self, index: usize, text: &Text) -> bool {
        let block = &self.0[index];
        let opening = text.line(block.opening);
        // In C, `struct point *origin(void)` is a function.
        let is_function = opening.contains('(') && words(opening).any(|word| word == "struct");
        let before_bracket = opening.split('(').next().unwrap_or_default();
        block.is_definition
            && !is_function
            && words(before_bracket).any(|word| CONTAINER_WORDS.has(word))
    }
}

impl IndentedBlock {
    /// The name that its opening line seems to define.
    pub fn name<'t>(&self, text: &'t Text) -> Option<&'t str> {
        defined_name(text.line(self.opening))
    }
}

/// The name that a line seems to define: the last word before its brackets or its value.
pub(super) fn defined_name(line: &str) -> Option<&str> {
    let mut opening = line.trim();
    // A method in Go has its receiver first.
    if opening.starts_with("func (") {
        opening = opening.split_once(')')?.1;
    }
    let opening = opening.trim_start_matches("pub(crate)");
    let opening = opening.trim_start_matches("pub(super)");
    let start = opening.split(['(', '{', '=', '<', '[']).next()?;
    let start = start.split(" extends ").next()?.split(": ").next()?;
    words(start)
        .filter(|word| !CONTAINER_WORDS.has(word))
        .last()
}

fn is_comment_or_attribute(code: &str) -> bool {
    matches!(
        code.as_bytes(),
        [b'/', b'/' | b'*', ..] | [b'*'] | [b'*', b' ' | b'/', ..] | [b'#' | b'@', ..]
    )
}

fn is_label(code: &str) -> bool {
    code.strip_suffix(':')
        .is_some_and(|name| name.chars().all(is_in_word))
}

/// Whether a line belongs to the statement before it at the same depth, as a closing bracket does.
fn carries_on(code: &str, previous: &str) -> bool {
    if code.starts_with('{') {
        // After a comma it opens the next item of a list.
        return code == "{" && !previous.ends_with("},");
    }
    code.starts_with([')', ']', '}', '>'])
        || code.starts_with("</")
        || words(code)
            .next()
            .is_some_and(|word| CONTINUING_WORDS.has(word) && !code.contains('='))
}

fn may_define(opening: &str) -> bool {
    words(opening)
        .next()
        .is_some_and(|word| !CONTROL_WORDS.has(word))
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter| !is_in_word(letter))
        .filter(|word| !word.is_empty())
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each definition as `name first-last`.
    fn outline(path: &str, code: &str) -> Vec<String> {
        let text = Text::new(code);
        let blocks = IndentedBlocks::new(path, &text);
        let describe = |block: &IndentedBlock| {
            let Lines { first, last } = block.lines;
            format!("{} {first}-{last}", block.name(&text).unwrap_or("?"))
        };
        blocks.definitions().map(describe).collect()
    }

    #[test]
    fn definitions_are_found_in_each_style_of_layout() {
        let python = "import os\n\nclass Cart(Base):\n    @property\n    def total(\n        self,\n    ):\n        if a:\n            return 1\n\n        return 2\n\nx = 1\n";
        assert_eq!(outline("a.py", python), ["Cart 3-11", "total 4-11"]);

        let c = "/* Why. */\nstatic struct node *find(int a,\n\t\t\t int b)\n{\n#ifdef X\n\tcall(a,\n\t     b);\n#endif\nout:\n\treturn 0;\n}\nint x;\n";
        assert_eq!(outline("a.c", c), ["find 1-11"]);

        let go =
            "func (f *Fs) Put(a int) error {\n\treturn nil\n}\n\ntype Fs struct {\n\ta int\n}\n";
        assert_eq!(outline("a.go", go), ["Put 1-3", "Fs 5-7"]);

        let ruby = "module Shop\n  def total\n    1\n  end\nend\n";
        assert_eq!(outline("a.rb", ruby), ["Shop 1-5", "total 2-4"]);

        let kotlin = "class Cart : Base() {\n    fun total(): Int {\n        return 1\n    }\n}\n";
        assert_eq!(outline("a.kt", kotlin), ["Cart 1-5", "total 2-4"]);
    }

    #[test]
    fn the_blocks_round_a_line_come_innermost_first() {
        let text = Text::new("def f():\n    if a:\n        b()\n    c()\nd()\n");
        let blocks = IndentedBlocks::new("a.py", &text);
        let openings = |line| Vec::from_iter(blocks.around(line).map(|block| block.opening));
        assert_eq!(openings(3), [2, 1]);
        assert_eq!(openings(4), [1]);
        assert!(openings(5).is_empty());
    }
}
