//! The ten dimensions of the skill contract, under which findings are filed.

/// One of the contract's ten dimensions, by its number. Reports write them `D1` to `D10`.
pub type Dimension = u8;

/// D1: whether each client loads the skill, and reads it in the same way.
pub const LOADING: Dimension = 1;
/// D2: whether the description leads an agent to choose the skill.
pub const DISCOVERABILITY: Dimension = 2;
/// D3: whether the skill keeps to one job, apart from its siblings.
pub const SCOPE: Dimension = 3;
/// D4: what an agent that follows the skill would do, and whether that is safe.
pub const SAFETY: Dimension = 4;
/// D5: whether the form of the guidance suits the failure that it is to prevent.
pub const FORM: Dimension = 5;
/// D6: whether the skill's hard rules hold under pressure.
pub const DISCIPLINE: Dimension = 6;
/// D7: whether the text is worth the tokens that it costs.
pub const TOKEN_EFFICIENCY: Dimension = 7;
/// D8: the examples, and the structure of the page.
pub const EXAMPLES: Dimension = 8;
/// D9: whether anything shows that the skill was tried.
pub const TESTING: Dimension = 9;
/// D10: the manifests, hooks and documents of a plugin.
pub const PLUGIN: Dimension = 10;

/// The title of each dimension, in order.
pub const DIMENSIONS: [&str; 10] = [
    "Loading & portability",
    "Discoverability",
    "Scope & boundaries",
    "Agent-behavior simulation & safety",
    "Form matches failure",
    "Discipline enforcement",
    "Token efficiency",
    "Examples & structure",
    "Testing evidence",
    "Plugin-level review",
];
