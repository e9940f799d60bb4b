//! How many tokens a text costs a model.

/// A rough count that needs no tokenizer: four bytes to a token, rounded up.
pub fn estimate_tokens(bytes: usize) -> usize {
    bytes.div_ceil(4)
}
