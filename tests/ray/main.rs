//! Rays against planes, parallelograms, triangles and block grids.

mod random;
mod reference;
mod single;
