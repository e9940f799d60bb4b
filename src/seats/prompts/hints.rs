//! The notes that the engine adds to a candidate, for its refuter to weigh.

/// The note on a blocker whose lines the change does not touch.
pub const MAY_PREDATE: &str = "the change does not touch these lines, so it may predate the change";

/// The note on a blocker whose fix is the very code that it quotes.
pub const FIX_IS_ALREADY_THERE: &str = "the code that it suggests is already there";

/// The note on a finding of an earlier round.
pub const FROM_EARLIER_ROUND: &str = "this was reported on an earlier version, and may have been \
    fixed since. If it was, rule \"refuted\" and quote the present code that shows it";

/// The note on an earlier finding whose file was deleted.
pub const FILE_IS_GONE: &str =
    "its file is gone, so it is refuted, with no quote, unless the code moved";

/// The note on a finding whose quote is only close to the code.
pub fn misquoted(quote: &str) -> String {
    format!("the reviewer misquoted these lines as: {quote}")
}

/// The note on an earlier finding whose code was edited.
pub fn code_changed(old_quote: &str) -> String {
    format!("the code that it cited has since changed. It read:\n{old_quote}")
}

/// The note on a finding that a loop's Editor rejects.
pub fn disputed(argument: &str) -> String {
    format!("its author disputes it, which proves nothing unless the code bears it out: {argument}")
}

/// The note on a finding that another was merged into.
pub fn also_stands_for(title: &str) -> String {
    format!("it also stands for: {title}")
}

/// The note on a finding that names something which its file lacks.
pub fn not_in_file(name: &str) -> String {
    format!("`{name}` is not in the cited file")
}

/// What a search found for something that a finding calls missing or unused.
pub fn search_result(text: &str, places: &[String]) -> String {
    if places.is_empty() {
        return format!("`{text}` is nowhere else");
    }
    format!("`{text}` is at\n  {}", places.join("\n  "))
}
