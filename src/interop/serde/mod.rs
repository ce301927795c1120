//! The types that `serde` cannot derive for. Their forms are users' data, and every later release must read them.

mod number;
mod vector;
