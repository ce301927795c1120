//! Many rays against a handful of patches: ruling pairs out with a ray in each lane.
//!
//! The shear would need each lane's own order of axes. The paper's determinants need none, and
//! with the line's moment `m = l0 × l` they are sums of products of a ray's and a patch's terms:
//!
//! ```text
//! |l u v| = l·(u × v)              |l v p0-l0| = l·(v × p0) - m·v
//! |p0-l0 u v| = (p0 - l0)·(u × v)  |l p0-l0 u| = l·(p0 × u) + m·u
//! ```

use super::Ray;
use super::cramer::{ROUNDING, inset, size};
use super::patch::{Border, Flat};
use super::picks::Picks;
use crate::lanes::{Lanes, MAX_WIDTH};
use crate::math::{Aabb, Vector};

/// Twice the error of a determinant for a direction shorter than 4, over the patch's size times the reach.
const ERROR: f32 = 1024.0 * ROUNDING;

/// A patch's terms, measured from the centre of all the patches.
#[derive(Clone, Copy, Default)]
struct Terms {
    u: Vector,
    minus_v: Vector,
    normal: Vector,
    s_moment: Vector,
    t_moment: Vector,
    height: f32,
    size: f32,
}

/// Up to sixteen patches.
pub(crate) struct Sieve {
    patches: heapless::Vec<Terms, MAX_WIDTH>,
    bounds: Aabb,
}

impl Sieve {
    /// `bounds` holds the patches' parallelograms or triangles.
    pub fn new<P: Flat>(patches: impl Iterator<Item = [Vector; 3]>, bounds: Aabb) -> Self {
        let mut sieve = Self { patches: heapless::Vec::new(), bounds };
        for points in patches {
            let (origin, [u, v]) = (points[0] - bounds.center(), P::sides(points));
            let (normal, s_moment, t_moment) = (u.cross(v), v.cross(origin), origin.cross(u));
            let (height, size) = (origin.dot(normal), size([u, v]));
            if sieve
                .patches
                .push(Terms { u, minus_v: -v, normal, s_moment, t_moment, height, size })
                .is_err()
            {
                break;
            }
        }
        sieve
    }

    /// The patches that each lane's ray is not proven to miss.
    #[inline(always)]
    pub fn sift<P: Flat, R: Lanes>(&self, rays: &Ray<3, R>) -> Picks<R> {
        let origin = rays.origin - Vector::splat(self.bounds.center());
        let length = rays.direction.max_norm().larger(R::splat(f32::MIN_POSITIVE));
        let direction = rays.direction * length.inverse_binade();
        let moment = origin.cross(direction);
        let reach = Aabb::splat(&self.bounds).reach(rays.origin);
        // Where a product could overflow or vanish, nothing is ruled out.
        let is_safe = reach.less(R::splat(1e11)) & reach.greater(R::splat(1e-9));
        let error = R::select(is_safe, reach * R::splat(-ERROR), R::splat(f32::NAN));
        let runs_forwards = rays.min.at_least(R::ZERO);
        let mut picks = Picks::default();
        for (index, patch) in self.patches.iter().enumerate() {
            let dot = helper!(|lanes: Vector<3, R>, terms: Vector, sum: R| {
                let add = helper!(
                    |sum: R, axis: usize| lanes[axis].loose_mul_add(R::splat(terms[axis]), sum)
                );
                add(add(add(sum, 0), 1), 2)
            });
            let whole = dot(direction, patch.normal, R::ZERO);
            let s = dot(moment, patch.minus_v, dot(direction, patch.s_moment, R::ZERO));
            let t = dot(moment, patch.u, dot(direction, patch.t_moment, R::ZERO));
            let d = dot(-origin, patch.normal, R::splat(patch.height)).flipsign(whole);
            let margin = error.loose_mul_add(R::splat(patch.size), R::splat(-f32::MIN_POSITIVE));
            let is_beside =
                inset::<P, R>(whole.abs(), s.flipsign(whole), t.flipsign(whole)).less(margin);
            let is_behind = runs_forwards & d.less(margin * reach);
            // A plane can be met far beyond the reach, where the error of `whole` has no such bound.
            picks.add(
                index,
                !if P::BORDER == Border::None { is_beside } else { is_beside | is_behind },
            );
        }
        picks
    }
}
