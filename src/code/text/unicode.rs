//! The classes of characters that a reader cannot see.

/// Whether it takes no room on the page: a zero-width space or joiner, a filler, a soft hyphen.
pub fn is_zero_width(character: char) -> bool {
    matches!(
        character,
        '\u{ad}'
            | '\u{34f}'
            | '\u{115f}'
            | '\u{1160}'
            | '\u{180e}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2060}'..='\u{2064}'
            | '\u{3164}'
            | '\u{feff}'
            | '\u{ffa0}'
    )
}

/// Whether it opens or closes a run of text in another direction.
pub fn is_bidi_control(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether it is a tag character: an invisible copy of an ASCII character.
pub fn is_tag(character: char) -> bool {
    matches!(character, '\u{e0000}'..='\u{e007f}')
}

/// Whether it is one of the 256 variation selectors.
pub fn is_variation_selector(character: char) -> bool {
    matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

/// Whether it is in any of the classes above, or is the Arabic letter mark.
pub fn is_invisible(character: char) -> bool {
    character == '\u{61c}'
        || is_zero_width(character)
        || is_bidi_control(character)
        || is_tag(character)
        || is_variation_selector(character)
}
