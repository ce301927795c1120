//! Comparing answers bit for bit.

use std::fmt::Debug;

/// Debug text tells apart any two floats but NaNs, signed zeros included.
#[track_caller]
pub fn assert_same(what: &str, found: &dyn Debug, single: &dyn Debug, case: &dyn Debug) {
    let (found, single) = (format!("{found:?}"), format!("{single:?}"));
    assert!(found == single, "{what} differs\n  found: {found}\n  alone: {single}\n  {case:?}");
}
