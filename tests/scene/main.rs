//! Shapes against meshes, and scenes, against closed forms, brute force and the `f64` reference.

mod brute;
mod contacts;
#[allow(dead_code, reason = "shared with the convex tests")]
#[path = "../convex/families.rs"]
mod families;
mod handles;
mod levels;
#[allow(dead_code, reason = "shared with the convex tests")]
#[path = "../convex/reference.rs"]
mod reference;
mod seams;
