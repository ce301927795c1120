//! One ray against the triangles of a leaf.

use super::hit::normal;
use super::{MeshHit, ROWS};
use crate::lanes::{Lanes, Mask, load_part};
use crate::math::Vector;
use crate::ray::Ray;
use crate::ray::cramer::{Shear, cull_margin, size};
use crate::ray::patch::Flat;
use crate::scene::tree::layout::{FAN, Leaf};
use crate::shape::Triangle;

impl Leaf<'_, ROWS> {
    /// Each corner's coordinates, with the axes turned so that `depth_axis` comes last.
    #[inline(always)]
    fn turned<R: Lanes>(
        &self,
        depth_axis: usize,
        take: impl Fn(&[f32; FAN]) -> R,
    ) -> [Vector<3, R>; 3] {
        let axes = match depth_axis {
            0 => [1, 2, 0],
            1 => [2, 0, 1],
            _ => [0, 1, 2],
        };
        let mut corners = [Vector::ZERO; 3];
        for (corner, vector) in corners.iter_mut().enumerate() {
            for (value, axis) in vector.0.iter_mut().zip(axes) {
                *value = take(self.row(3 * corner + axis));
            }
        }
        corners
    }

    /// The corners of the triangle in a lane.
    #[inline(always)]
    pub fn corners(&self, lane: usize) -> [Vector; 3] {
        self.turned(2, |row| row[lane % FAN])
    }

    /// A bit for each triangle that the ray's line may meet.
    #[inline(always)]
    pub fn candidates<R: Lanes>(&self, shear: &Shear, reach: f32) -> u32 {
        let (depth_axis, shear) = (shear.depth_axis(0), Shear::<R>::splat(shear));
        let mut lanes = 0;
        for part in 0..FAN / R::WIDTH {
            if R::WIDTH < 8 && part * R::WIDTH >= self.count() {
                break;
            }
            let corners = self.turned(depth_axis, |row| load_part::<R>(row, part));
            let margin = |sides| cull_margin(size(sides), R::splat(reach));
            let may_hit = shear.may_hit::<Triangle>(corners[0], Triangle::sides(corners), margin);
            lanes |= may_hit.bitmask() << (part * R::WIDTH);
        }
        lanes & self.lanes()
    }

    /// The ray's hit on the triangle in a lane, if it comes before `rival`.
    #[inline(always)]
    pub fn hit_before(
        &self,
        lane: usize,
        ray: &Ray,
        shear: &Shear,
        rival: &MeshHit,
    ) -> Option<MeshHit> {
        let turned = self.turned(shear.depth_axis(0), |row| row[lane % FAN]);
        let hit = shear.solve::<Triangle>(turned).settle::<Triangle>(ray, || self.corners(lane));
        let hit = MeshHit::new(hit, self.index(lane), Vector::ZERO);
        (hit.is_hit() && hit.precedes(rival))
            .then(|| MeshHit { normal: normal(self.corners(lane), ray.direction), ..hit })
    }
}
