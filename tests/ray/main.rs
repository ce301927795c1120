//! Rays against planes, parallelograms, triangles and block grids.

mod batches;
mod grid;
mod random;
mod reference;
mod single;
