//! The first look at the triangles near a body, with one in each lane. Most are settled by their planes.

use super::facet::{Facet, Stance};
use super::near::{Form, Name, Near};
use super::source::Part;
use super::visitor::Visitor;
use crate::composite::Piece;
use crate::lanes::{Batch, Best, Lanes, Mask, backend::Narrow, set_bits};
use crate::math::Vector;

/// So many wait at every width, so that the order of all that follows never changes.
const WAITING: usize = 8;

/// A vector for each waiting triangle, by its coordinates.
type Rows = [[f32; WAITING]; 3];

/// Takes a piece that has passed, and whether the plane's contact is sure to be the triangle's: at the start for a body
/// that stays, and else where the body lands.
pub(super) type Passed<'v, 'a> = &'v mut dyn FnMut(&Near<'a>, &Stance, bool);

/// Passes the triangles whose planes a body comes within `reach` of, as it moves by `translation`.
pub(super) struct Sieve {
    translation: Vector,
    reach: f32,
    corners: [Rows; 3],
    /// At first those of the triangles' items.
    slops: [f32; WAITING],
    names: [Name; WAITING],
    are_one_sided: u32,
    count: usize,
}

impl Sieve {
    #[inline(always)]
    pub fn new(translation: Vector, reach: f32) -> Self {
        Self {
            translation,
            reach,
            corners: [[[0.0; _]; _]; _],
            slops: [0.0; _],
            names: [Name { item: 0, piece: 0 }; _],
            are_one_sided: 0,
            count: 0,
        }
    }

    /// Takes a piece. A solid passes at once, and a triangle when enough wait.
    #[inline(always)]
    pub fn add<'a>(
        &mut self,
        body: &Visitor,
        (part, number, piece): (&Part, u32, &Piece<'a>),
        passed: Passed<'_, 'a>,
    ) {
        let (Piece::Triangle(triangle) | Piece::OneSided(triangle)) = piece else {
            let solid = part.near(number, piece);
            return passed(&solid, &solid.stance(body), false);
        };
        let (place, corners) = (self.count % WAITING, part.corners(triangle));
        for (rows, corner) in self.corners.iter_mut().zip(corners) {
            store(rows, place, corner);
        }
        (self.slops[place], self.names[place]) = (part.slop, part.name(number));
        self.are_one_sided |= u32::from(matches!(piece, Piece::OneSided(_))) << place;
        self.count += 1;
        if self.count == WAITING {
            self.shake(body, passed);
        }
    }

    /// Hands on those of the waiting triangles whose planes the body reaches.
    #[inline(never)]
    pub fn shake(&mut self, body: &Visitor, passed: Passed<'_, '_>) {
        if self.count == 0 {
            return;
        }
        // The lanes' stack is free again before the triangles are handed on.
        let mut found = Found::default();
        dispatch!(Narrow<Best>, |lanes| self.measure(lanes, body, &mut found));
        for place in set_bits(found.are_near.into()) {
            let (has, [a, b, c]) = (|bits: u32| bits >> place & 1 != 0, &self.corners);
            let corners = [load(a, place), load(b, place), load(c, place)];
            let facet = Facet {
                corners,
                front: load(&found.fronts, place),
                is_one_sided: has(self.are_one_sided),
            };
            let near = Near {
                name: self.names[place % WAITING],
                slop: self.slops[place % WAITING],
                form: Form::Facet(facet),
            };
            let stance = Stance {
                normal: load(&found.normals, place),
                lowest: load(&found.lowest, place),
                gap: found.gaps[place % WAITING],
            };
            passed(&near, &stance, has(found.are_sure));
        }
        (self.count, self.are_one_sided) = (0, 0);
    }

    #[inline(always)]
    fn measure<R: Lanes>(&mut self, _: Batch<R>, body: &Visitor, found: &mut Found) {
        outlined!(
            R,
            for part in 0..self.count.div_ceil(R::WIDTH) {
                let ([a, b, c], first) = (&self.corners, part * R::WIDTH);
                let facet = Facet::<R>::new(
                    [load(a, part), load(b, part), load(c, part)],
                    Mask::from_bitmask(self.are_one_sided >> first),
                );
                let (stance, slop) = (facet.stance(body), facet.slop(load_row(&self.slops, part)));
                let (translation, reach) =
                    (Vector::splat(self.translation), R::splat(self.reach) + slop);
                let sinking = -stance.normal.dot(translation);
                let mut is_near = R::Mask::from_bitmask((1 << (self.count - first)) - 1)
                    & !(stance.gap - sinking.larger(R::ZERO)).greater(reach);
                if self.translation == Vector::ZERO && is_near.any() {
                    is_near = is_near & !facet.side_gap(body).greater(reach);
                }
                if is_near.none() {
                    continue;
                }
                let is_sure = if self.translation == Vector::ZERO {
                    facet.is_face_on(body, &stance)
                } else {
                    let landing = stance.lowest + translation * (stance.gap / sinking);
                    stance.gap.greater(slop)
                        & stance.gap.at_most(sinking)
                        & facet.is_under(landing, slop + slop)
                };
                store(&mut found.fronts, part, facet.front);
                store(&mut found.normals, part, stance.normal);
                store(&mut found.lowest, part, stance.lowest);
                store_row(&mut found.gaps, part, stance.gap);
                store_row(&mut self.slops, part, slop);
                found.are_near |= is_near.bitmask() << first;
                found.are_sure |= is_sure.bitmask() << first;
            }
        );
    }
}

#[derive(Default)]
struct Found {
    fronts: Rows,
    normals: Rows,
    lowest: Rows,
    gaps: [f32; WAITING],
    /// A bit for each triangle.
    are_near: u32,
    are_sure: u32,
}

/// A `part` is as many triangles as there are lanes.
#[inline(always)]
fn load_row<R: Lanes>(row: &[f32; WAITING], part: usize) -> R {
    R::from_fn(inline!(|lane| row[part % (WAITING / R::WIDTH) * R::WIDTH + lane]))
}

#[inline(always)]
fn store_row<R: Lanes>(row: &mut [f32; WAITING], part: usize, values: R) {
    for lane in 0..R::WIDTH {
        row[part % (WAITING / R::WIDTH) * R::WIDTH + lane] = values.lane(lane);
    }
}

#[inline(always)]
fn load<R: Lanes>(rows: &Rows, part: usize) -> Vector<3, R> {
    Vector::from_fn(inline!(|axis| load_row(&rows[axis], part)))
}

#[inline(always)]
fn store<R: Lanes>(rows: &mut Rows, part: usize, vector: Vector<3, R>) {
    for (row, values) in rows.iter_mut().zip(vector.0) {
        store_row(row, part, values);
    }
}
