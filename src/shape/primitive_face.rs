//! The face that a primitive's core turns in a direction, for one shape a lane.

use super::face::MAX_CORNERS;
use super::formula::{along_y, rim};
use super::{Face, Kind, Kinds};
use crate::lanes::{Lanes, Mask};
use crate::math::{Matrix, Vector};

/// A face that stands more steeply to a direction than this cosine has no usable heights along it.
pub(crate) const LEAST_FACING: f32 = 0.3;

/// A rectangle or a disc, or with spans of zero an edge or nothing.
#[derive(Clone, Copy)]
pub(crate) struct PrimitiveFace<const D: usize, R: Lanes> {
    pub center: Vector<D, R>,
    /// From the centre to the middle of two sides.
    pub spans: [Vector<D, R>; 2],
    first_id: R,
    /// What crossing each span adds to a corner's id; zero where there is nothing to cross.
    steps: [R; 2],
    pub is_disc: R::Mask,
    /// Where the face is an edge along a round side, that side's radius.
    pub roundness: R,
}

impl<const D: usize, R: Lanes> PrimitiveFace<D, R> {
    /// Lanes whose kind has no formula get nothing.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn new(kinds: Kinds<R>, half: Vector<D, R>, direction: Vector<D, R>) -> Self {
        let of_box = Vector::select(kinds.is(Kind::BOXES), half, Vector::ZERO);
        let mut face = Self::of_box(of_box, direction);
        if kinds.has(Kind::DISCS) {
            face.add_round(kinds, half, direction);
        }
        face
    }

    /// A corner's id has a bit for each axis along which it is on the positive side.
    #[inline(always)]
    fn of_box(half: Vector<D, R>, direction: Vector<D, R>) -> Self {
        let one_if = helper!(|mask: R::Mask| R::select(mask, R::ONE, R::ZERO));
        let extended = half.map(inline!(|half| one_if(half.greater(R::ZERO))));
        // A box that is flat or a rod has sides that are only edges or points. Those come last.
        let scores = direction.abs().zip(
            extended,
            inline!(|facing, own| {
                let others = extended.sum() - own;
                facing
                    + R::select(
                        facing.greater(R::splat(LEAST_FACING)),
                        others,
                        others.lesser(R::ONE),
                    )
            }),
        );
        let is_y = scores[1].greater(scores[0]);
        let is_z = scores[D - 1].greater(scores[1].larger(scores[0]));
        let axis = helper!(|steps: usize| {
            let of_two = Vector::<D, R>::select(
                is_y,
                Vector::axis((1 + steps) % D),
                Vector::axis(steps % D),
            );
            Vector::select(is_z, Vector::axis((2 + steps) % D), of_two)
        });
        let (facing, across) = (axis(0), [axis(1), if D == 3 { axis(2) } else { Vector::ZERO }]);
        let bits = extended.times(Vector::splat(Vector([1.0, 2.0, 4.0]).resized()));
        let side = facing.dot(direction);
        Self {
            center: facing.times(half) * R::ONE.copysign(side),
            spans: [across[0].times(half), across[1].times(half)],
            first_id: facing.dot(bits) * one_if(R::ONE.copysign(side).greater(R::ZERO)),
            steps: [across[0].dot(bits), across[1].dot(bits)],
            is_disc: Mask::uniform(false),
            roundness: R::ZERO,
        }
    }

    /// The lower rim's ids start at 0 and the upper one's at 16. In the plane a round shape's two sides are different
    /// edges; in space they are one edge that rolls round.
    #[inline(always)]
    fn add_round(&mut self, kinds: Kinds<R>, half: Vector<D, R>, direction: Vector<D, R>) {
        let (is_round, is_cone) = (kinds.is(Kind::DISCS), kinds.is(Kind::CONE));
        let (radius, height, up) = (half[0], half[1], direction[1]);
        let (bottom, outward) = rim(radius, -height, direction);
        let slant = Vector([height + height, radius]).normalized();
        let is_cap = (is_cone
            & (-up).greater(slant.dot(Vector([outward, up])).larger(R::splat(LEAST_FACING))))
            | (!is_cone & up.abs().greater(outward));
        let top = Vector::select(is_cone, Vector::ZERO, bottom.times(along_y(R::ONE, R::ZERO)))
            + along_y(R::ZERO, height);
        let number = helper!(|mask: R::Mask, id: f32| R::select(mask, R::splat(id), R::ZERO));
        let side_id = number(direction[0].less(R::ZERO) & Mask::uniform(D == 2), 8.0);
        let (cap, side) = (is_round & is_cap, is_round & !is_cap);

        self.is_disc = cap & Mask::uniform(D == 3);
        self.center = Vector::select(cap, along_y(R::ZERO, height.copysign(up)), self.center);
        self.center = Vector::select(side, (top + bottom) * R::splat(0.5), self.center);
        self.spans[0] = Vector::select(cap, Vector::axis(0) * radius, self.spans[0]);
        self.spans[0] = Vector::select(side, (top - bottom) * R::splat(0.5), self.spans[0]);
        self.spans[1] = Vector::select(self.is_disc, Vector::axis(D - 1) * radius, self.spans[1]);
        self.first_id = R::select(
            cap,
            number(up.greater(R::ZERO), 16.0),
            R::select(side, side_id, self.first_id),
        );
        let to_top = R::splat(16.0) - R::select(is_cone, side_id, R::ZERO);
        self.steps[0] = R::select(cap, R::splat(8.0), R::select(side, to_top, self.steps[0]));
        self.roundness = R::select(side & !is_cone, radius, R::ZERO);
    }

    /// The same face turned and moved.
    #[inline(always)]
    pub fn placed(&self, turn: &Matrix<3, R>, offset: Vector<3, R>) -> PrimitiveFace<3, R> {
        let Self { center, spans: [u, v], first_id, steps, is_disc, roundness } = *self;
        let mut parts = [center.resized(), u.resized(), v.resized()];
        for part in &mut parts {
            *part = turn.apply(*part);
        }
        PrimitiveFace {
            center: parts[0] + offset,
            spans: [parts[1], parts[2]],
            first_id,
            steps,
            is_disc,
            roundness,
        }
    }

    #[inline(always)]
    pub fn has_area(&self) -> R::Mask {
        self.is_disc | (self.steps[0] * self.steps[1]).greater(R::ZERO)
    }

    /// The most corners that a lane has.
    #[inline(always)]
    pub fn len(&self) -> usize {
        let has = helper!(|span: usize| self.steps[span].greater(R::ZERO).any());
        if self.is_disc.any() {
            MAX_CORNERS
        } else if has(1) {
            4
        } else {
            2 * usize::from(has(0))
        }
    }

    /// A corner and its id. A lane that has fewer corners repeats some. A disc's stay fixed in the shape, so that their ids do.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn corner(&self, place: usize) -> (Vector<D, R>, R) {
        const COSINES: [f32; MAX_CORNERS] = {
            let [a, b, c] = [0.923_879_5, core::f32::consts::FRAC_1_SQRT_2, 0.382_683_43];
            [-1.0, -a, -b, -c, 0.0, c, b, a, 1.0, a, b, c, 0.0, -c, -b, -a]
        };
        let [u, v] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]][place.min(3)];
        let share = helper!(|step: usize, crossed: f32| {
            R::select(
                self.is_disc,
                R::splat(COSINES[step % MAX_CORNERS]),
                R::splat(2.0 * crossed - 1.0),
            )
        });
        let step = R::select(
            self.is_disc,
            R::splat(place as f32),
            self.steps[0] * R::splat(u) + self.steps[1] * R::splat(v),
        );
        (
            self.center + self.spans[0] * share(place, u) + self.spans[1] * share(place + 12, v),
            self.first_id + step,
        )
    }
}

/// The same for one shape.
#[inline(never)]
pub(super) fn face<const D: usize>(kind: Kind, half: Vector<D>, direction: Vector<D>) -> Face<D> {
    let own = PrimitiveFace::new(Kinds::splat(kind), half, direction);
    let (mut face, mut last) = (Face { roundness: own.roundness, ..Face::default() }, -1.0);
    for place in 0..own.len() {
        let (point, id) = own.corner(place);
        if id != last {
            face.push(point, id as u32);
        }
        last = id;
    }
    face
}
