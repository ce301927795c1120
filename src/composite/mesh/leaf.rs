//! The triangles of a leaf.

use super::ROWS;
use crate::lanes::{Lanes, Mask, load_part, store_part};
use crate::math::Vector;
use crate::ray::cramer::{Shear, Sight, cull_margin, size, turned_axes};
use crate::ray::patch::Flat;
use crate::ray::{Hit, Ray};
use crate::shape::Triangle;
use crate::tree::layout::{FAN, Leaf};

impl Leaf<'_, ROWS> {
    /// Each corner's coordinates, with the axes turned so that `depth_axis` comes last.
    #[inline(always)]
    pub fn turned<R: Lanes>(
        &self,
        depth_axis: usize,
        take: impl Fn(&[f32; FAN]) -> R,
    ) -> [Vector<3, R>; 3] {
        let (mut corners, axes) = ([Vector::ZERO; 3], turned_axes(depth_axis));
        for turned in 0..3 {
            let [a, b, c] = self.three_rows(axes[turned]);
            (corners[0][turned], corners[1][turned], corners[2][turned]) =
                (take(a), take(b), take(c));
        }
        corners
    }

    /// The corners of the triangle in a lane.
    #[inline(always)]
    pub fn corners(&self, lane: usize) -> [Vector; 3] {
        self.turned(2, |row| row[lane % FAN])
    }

    /// The triangles' boxes, as rows of low x, high x, and so on.
    #[inline(always)]
    pub fn boxes<R: Lanes>(&self) -> [[f32; FAN]; 6] {
        let mut rows = [[0.0; FAN]; 6];
        for axis in 0..3 {
            for part in 0..FAN / R::WIDTH {
                let corner =
                    helper!(|corner: usize| load_part::<R>(self.three_rows(axis)[corner], part));
                let (a, b, c) = (corner(0), corner(1), corner(2));
                store_part(&mut rows[2 * axis], part, a.lesser(b).lesser(c));
                store_part(&mut rows[2 * axis + 1], part, a.larger(b).larger(c));
            }
        }
        rows
    }

    /// A bit for each triangle that a ray's line may meet.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn candidates<R: Lanes>(&self, sight: Sight, depth_axis: usize, reach: f32) -> u32 {
        let sight = Sight::<R>::splat(sight);
        let mut lanes = 0;
        for part in 0..FAN / R::WIDTH {
            if R::WIDTH == 1 && part >= self.count() {
                break;
            }
            let corners = self.turned(depth_axis, inline!(|row| load_part::<R>(row, part)));
            let margin =
                helper!(|sides: [Vector<3, R>; 2]| cull_margin(size(sides), R::splat(reach)));
            let may_hit = sight.may_hit::<Triangle>(corners[0], Triangle::sides(corners), margin);
            lanes |= may_hit.bitmask() << (part * R::WIDTH);
        }
        lanes & self.lanes()
    }

    /// A ray's hit on the triangle in a lane, or [`Hit::MISS`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn hit(&self, lane: usize, ray: &Ray, shear: &Shear) -> Hit {
        let turned = self.turned(shear.depth_axis(0), |row| row[lane % FAN]);
        shear.solve::<Triangle>(turned).settle::<Triangle>(ray, || self.corners(lane))
    }
}
