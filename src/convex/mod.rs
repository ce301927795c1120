//! Queries on pairs of convex shapes.
