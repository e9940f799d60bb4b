//! How many tokens a text costs a model.

/// Estimates the tokens in so many bytes of text, with no tokenizer: four bytes each, rounded up.
pub fn estimate_tokens(bytes: usize) -> usize {
    bytes.div_ceil(4)
}
