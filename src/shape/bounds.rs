//! The box in the world around a posed shape.

use super::{Collider, Kind, Posed, Support};
use crate::QueryError;
use crate::lanes::{Lanes, Register};
use crate::math::{Aabb, Matrix, Vector};

impl<const D: usize, S: Support<D> + ?Sized> Posed<S, D> {
    /// A box in the world that holds the shape, and is tight to within rounding.
    #[cfg_attr(not(target_os = "none"), inline)]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn bounds(&self) -> Result<Aabb<D>, QueryError> {
        let body = Collider::new(&self);
        body.check()?;
        Ok(body.bounds(&self.shape, inline!(|| body.axes())))
    }
}

impl<const D: usize> Collider<'_, D> {
    /// [`Posed::bounds`] of a valid shape.
    #[inline(always)]
    pub(crate) fn bounds(
        &self,
        shape: &(impl Support<D> + ?Sized),
        axes: impl FnOnce() -> Matrix<D>,
    ) -> Aabb<D> {
        let (outline, kind) = (self.shape.outline, self.kind());
        let core = if kind.is(Kind::BALL) {
            Aabb { min: Vector::ZERO, max: Vector::ZERO }
        } else {
            let (axes, half) = (axes(), outline.half_extents);
            if kind.is(Kind::BOXES) {
                let reach = Matrix::from_fn(inline!(|own| axes.0[own].abs())).apply(half);
                Aabb { min: -reach, max: reach }
            } else if !kind.is(Kind::DISCS) {
                searched(shape, &axes)
            } else {
                // Around the discs at both ends, of which a cone's upper one has no radius.
                let (x, z) = (axes.0[0], if D == 3 { axes.0[D - 1] } else { Vector::ZERO });
                let (top, disc) =
                    (axes.0[1] * half[1], (x.times(x) + z.times(z)).map(Lanes::sqrt) * half[0]);
                let upper = if kind.is(Kind::CONE) { Vector::ZERO } else { disc };
                Aabb { min: top - upper, max: top + upper }
                    .union(Aabb { min: -top - disc, max: disc - top })
            }
        };
        // Covers the rounding of the rotation and of the sums, so that the box never cuts the shape.
        let position = self.pose.position;
        let pad =
            position.map(|at| outline.radius + f32::EPSILON * (8.0 * outline.reach() + at.abs()));
        Aabb { min: position + (core.min - pad), max: position + (core.max + pad) }
    }
}

/// The box around a turned core that has no closed form.
#[inline(never)]
fn searched<const D: usize>(shape: &(impl Support<D> + ?Sized), axes: &Matrix<D>) -> Aabb<D> {
    match shape.hull_points() {
        Some(points) if points.len() >= Register::WIDTH => around::<D, Register>(points, axes),
        Some(points) => around::<D, f32>(points, axes),
        None => {
            let mut reaches = [Vector::ZERO; 2];
            for (reach, sign) in reaches.iter_mut().zip([-1.0, 1.0]) {
                for axis in 0..D {
                    let along = Vector::from_fn(inline!(|own| axes.0[own][axis]));
                    reach[axis] = shape.support(along * sign).dot(along);
                }
            }
            Aabb { min: reaches[0], max: reaches[1] }
        }
    }
}

/// The box around at least `R::WIDTH` turned points, in one pass.
#[inline(always)]
fn around<const D: usize, R: Lanes>(points: &[[f32; D]], axes: &Matrix<D>) -> Aabb<D> {
    let (axes, mut all) = (
        Matrix::from_fn(inline!(|own| Vector::<D, R>::splat(axes.0[own]))),
        Aabb::splat(&Aabb::EMPTY),
    );
    for start in (0..points.len()).step_by(R::WIDTH) {
        // The last block steps back over earlier ones.
        let turned = axes.apply(Vector(R::from_points(
            points.get(start.min(points.len().saturating_sub(R::WIDTH))..).unwrap_or_default(),
        )));
        all = all.union(Aabb { min: turned, max: turned });
    }
    Aabb {
        min: Vector::from_fn(inline!(|axis| -(-all.min[axis]).greatest())),
        max: Vector::from_fn(inline!(|axis| all.max[axis].greatest())),
    }
}
