//! The classes of characters that a reader cannot see.

/// An invisible mark that sets the direction of the text beside it.
pub(super) const ARABIC_LETTER_MARK: char = '\u{61c}';

/// Whether a character takes no room on the page: a zero-width space or joiner, a filler or a
/// soft hyphen.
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

/// Whether a character opens or closes a run of text in another direction.
pub fn is_bidi_control(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether a character is a tag: an invisible copy of an ASCII character.
pub fn is_tag(character: char) -> bool {
    matches!(character, '\u{e0000}'..='\u{e007f}')
}

/// Whether a character is one of the 256 variation selectors.
pub fn is_variation_selector(character: char) -> bool {
    matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

/// Whether a character is in any of the classes above, or is the Arabic letter mark.
pub fn is_invisible(character: char) -> bool {
    character == ARABIC_LETTER_MARK
        || is_zero_width(character)
        || is_bidi_control(character)
        || is_tag(character)
        || is_variation_selector(character)
}

/// Whether a character joins or parts its neighbours. Emoji and several scripts need these.
pub(super) fn is_joiner(character: char) -> bool {
    matches!(character, '\u{34f}' | '\u{200c}' | '\u{200d}')
}

/// Whether a character is in the special-purpose plane, up to its last assigned one. That covers
/// the tags, the last 240 variation selectors, and the unassigned characters between them.
pub(super) fn is_special_purpose(character: char) -> bool {
    matches!(character, '\u{e0000}'..='\u{e01ef}')
}
