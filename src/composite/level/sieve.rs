//! The first look at the triangles near a body, with one in each lane. Most are settled by their planes.

use super::facet::{Facet, Stance};
use super::near::{Form, Name, Near};
use super::source::Part;
use super::visitor::Visitor;
use crate::composite::Piece;
use crate::lanes::{Batch, Best, Lanes, Mask, backend::Narrow};
use crate::math::Vector;

/// So many wait at every width, so that the order of all that follows never changes.
const WAITING: usize = 8;

/// Takes a piece that has passed, and whether the plane's contact is sure to be the triangle's: at the start for a body
/// that stays, and else where the body lands.
pub(super) type Passed<'v, 'a> = &'v mut dyn FnMut(&Near<'a>, &Stance, bool);

/// Passes the triangles whose planes a body comes within `reach` of, as it moves by `translation`.
pub(super) struct Sieve {
    translation: Vector,
    reach: f32,
    /// Each corner's coordinates, and the slop of the triangle's item.
    rows: [[f32; WAITING]; 10],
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
            rows: [[0.0; _]; _],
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
        for (row, value) in self.rows.iter_mut().zip(corners.iter().flat_map(|corner| corner.0)) {
            row[place] = value;
        }
        (self.rows[9][place], self.names[place]) = (part.slop, part.name(number));
        self.are_one_sided |= u32::from(matches!(piece, Piece::OneSided(_))) << place;
        self.count += 1;
        if self.count == WAITING {
            self.shake(body, passed);
        }
    }

    /// Hands on those of the waiting triangles whose planes the body reaches.
    #[inline(never)]
    pub fn shake(&mut self, body: &Visitor, passed: Passed<'_, '_>) {
        if self.count > 0 {
            dispatch!(Narrow<Best>, |lanes| self.shake_in(lanes, body, passed));
        }
        (self.count, self.are_one_sided) = (0, 0);
    }

    #[inline(always)]
    fn shake_in<R: Lanes>(&self, _: Batch<R>, body: &Visitor, passed: Passed<'_, '_>) {
        for first in (0..self.count).step_by(R::WIDTH) {
            let row =
                helper!(|row: usize| R::from_fn(inline!(|lane| self.rows[row]
                    [(first / R::WIDTH % (WAITING / R::WIDTH)) * R::WIDTH + lane])));
            let corner =
                helper!(|corner: usize| Vector::from_fn(inline!(|axis| row(3 * corner + axis))));
            let facet = Facet::<R>::new(
                [corner(0), corner(1), corner(2)],
                Mask::from_bitmask(self.are_one_sided >> first),
            );
            let (stance, slop) = (facet.stance(body), facet.slop(row(9)));
            let translation = Vector::splat(self.translation);
            let sinking = -stance.normal.dot(translation);
            let is_far =
                (stance.gap - sinking.larger(R::ZERO)).greater(R::splat(self.reach) + slop);
            let is_near = R::Mask::from_bitmask((1 << (self.count - first)) - 1) & !is_far;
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
            for lane in is_near.indices() {
                let place = (first + lane) % WAITING;
                let corner = helper!(|corner: usize| Vector::from_fn(inline!(
                    |axis| self.rows[3 * corner + axis][place]
                )));
                let own = Facet {
                    corners: [corner(0), corner(1), corner(2)],
                    front: facet.front.lane(lane),
                    is_one_sided: facet.is_one_sided.has(lane),
                };
                let near =
                    Near { name: self.names[place], slop: slop.lane(lane), form: Form::Facet(own) };
                let stance = Stance {
                    normal: stance.normal.lane(lane),
                    lowest: stance.lowest.lane(lane),
                    gap: stance.gap.lane(lane),
                };
                passed(&near, &stance, is_sure.has(lane));
            }
        }
    }
}
