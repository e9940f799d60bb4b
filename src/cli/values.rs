//! Lets the record's enums be the values of flags, without the record knowing of `clap`.

use clap::ValueEnum;
use clap::builder::PossibleValue;
use strum::{EnumMessage, VariantArray};

use crate::record::{Contract, FailOn, ForgeKind, Matching, SkillFailOn, Tier};

/// Implements [`ValueEnum`] for each type, from what it derives with `strum`.
macro_rules! flag_values {
    ($($name:ty),*) => {$(
        impl ValueEnum for $name {
            fn value_variants<'a>() -> &'a [Self] {
                Self::VARIANTS
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(possible_value(self.into(), self))
            }
        }
    )*};
}

flag_values!(Contract, FailOn, ForgeKind, Matching, SkillFailOn, Tier);

/// Describes a variant to `clap`. Its doc comment is its help, and its other spellings are aliases.
fn possible_value(name: &'static str, variant: &impl EnumMessage) -> PossibleValue {
    let spellings = variant.get_serializations().iter().copied();
    let value = PossibleValue::new(name).aliases(spellings.filter(|&spelling| spelling != name));
    match variant.get_documentation() {
        Some(help) => value.help(help),
        None => value,
    }
}
