//! Lines, rays and segments against planes, patches and block grids.
