//! The methods behind the convex queries. Each works on a pair's Minkowski difference, at any width.

pub(crate) mod advancement;
pub(crate) mod analytic;
pub(crate) mod analytic_cast;
pub(crate) mod difference;
pub(crate) mod epa;
pub(crate) mod gjk;
mod growth;
pub(crate) mod linear_cast;
pub(crate) mod meridian;
pub(crate) mod mpr;
pub(crate) mod polytope;
pub(crate) mod sat;
mod simplex;
pub(crate) mod witness;
