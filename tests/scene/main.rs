//! Shapes against meshes and other composites, and scenes, against closed forms, brute force and the `f64` reference.

mod alone;
mod brute;
mod composites;
mod contacts;
mod facts;
#[allow(dead_code, reason = "shared with the convex tests")]
#[path = "../convex/families.rs"]
mod families;
mod grounds;
mod handles;
mod kept;
mod levels;
#[allow(dead_code, reason = "shared with the convex tests")]
#[path = "../convex/reference.rs"]
mod reference;
mod rims;
mod seams;
