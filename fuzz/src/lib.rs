//! What the targets share: a reader that turns bytes into awkward geometry, and the tests' own references.

pub mod bodies;
mod input;
pub mod patches;
mod same;
mod standing;

/// The convex tests' reference, judges and families.
#[path = "../../tests/convex"]
pub mod convex {
    pub mod answers;
    pub mod families;
    pub mod hull_judge;
    pub mod judge;
    pub mod reference;
}

/// The paper's four determinants.
#[path = "../../tests/ray/reference.rs"]
pub mod determinants;

/// The scene tests' meshes and levels, and what must hold on them.
#[path = "../../tests/scene"]
pub mod scene {
    use crate::convex::families;
    #[allow(dead_code, unused_imports, reason = "some serve only its own tests")]
    pub mod facts;
    pub mod grounds;
    pub mod levels;
}

pub use input::Input;
pub use same::assert_same;
pub use standing::Standing;
