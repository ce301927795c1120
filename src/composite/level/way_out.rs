//! The shortest move that takes a body out of several half spaces.

use crate::math::Vector;

/// So many bounds are kept.
const BOUNDS: usize = 16;

/// A move, and the bounds that it meets: each a unit vector, and the least that the move goes along it.
#[derive(Clone, Default)]
pub(super) struct WayOut {
    pub shift: Vector,
    bounds: heapless::Vec<(Vector, f32), BOUNDS>,
}

impl WayOut {
    /// Adds a bound, unless no move of at most `longest` meets it with the others. The search is Seidel's: a bound
    /// that the move misses is one that the next move meets exactly.
    #[inline(never)]
    pub fn add(&mut self, normal: Vector, least: f32, longest: f32) -> bool {
        let mut shift = self.shift;
        let misses = |shift: Vector, &(normal, least): &(Vector, f32)| {
            shift.dot(normal) < least - 1e-4 * least.abs()
        };
        // Moves along `free` until the bound is met.
        let meet = |from: Vector, free: Vector, &(normal, least): &(Vector, f32)| {
            from + free * ((least - from.dot(normal)) / free.dot(normal))
        };
        if misses(shift, &(normal, least)) {
            shift = normal * least;
            for (count, second) in self.bounds.iter().enumerate() {
                if misses(shift, second) {
                    shift = meet(normal * least, second.0.rejected_from(normal), second);
                    for third in self.bounds.iter().take(count) {
                        if misses(shift, third) {
                            shift = meet(shift, normal.cross(second.0), third);
                        }
                    }
                }
            }
            let slack = 1e-3 * shift.max_norm();
            let meets_all = self
                .bounds
                .iter()
                .chain([&(normal, least)])
                .all(|&(normal, least)| shift.dot(normal) >= least - slack);
            if !(meets_all && shift.length() <= longest) {
                return false;
            }
        }
        self.shift = shift;
        self.bounds.push((normal, least)).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_out_of_a_corner_meets_each_wall_and_opposite_walls_have_none() {
        let mut way = WayOut::default();
        let slant = Vector([0.6, 0.8, 0.0]);
        assert!(way.add(Vector::axis(2), 3.0, 9.0) && way.add(slant, 0.1, 9.0));
        assert!(way.add(Vector::axis(0), 1.0, 9.0) && way.add(Vector::axis(1), 2.0, 9.0));
        assert!((way.shift - Vector([1.0, 2.0, 3.0])).length() < 1e-6);
        assert!(!way.add(-Vector::axis(1), -1.0, 9.0) && !way.add(slant, 20.0, 9.0));
        assert!((way.shift - Vector([1.0, 2.0, 3.0])).length() < 1e-6);
    }
}
