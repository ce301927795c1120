//! One polytope a lane, grown in step.

use super::polytope::Scratch;
use crate::lanes::{Lanes, MAX_WIDTH, set_bits};
use crate::math::Vector;

/// The polytopes of some lanes, and the nearest face of each.
pub(crate) struct Growth<'a, const D: usize, const VERTICES: usize, R: Lanes> {
    pub polytopes: &'a mut [Scratch<VERTICES>],
    /// Each lane's place among the polytopes.
    pub places: [u8; MAX_WIDTH],
    pub normal: Vector<D, R>,
    pub distance: R,
}

impl<const D: usize, const VERTICES: usize, R: Lanes> Growth<'_, D, VERTICES, R> {
    /// Runs a step on each lane's polytope, and returns the lanes where it said yes.
    #[inline(always)]
    pub fn each(
        &mut self,
        lanes: u32,
        mut step: impl FnMut(usize, &mut Scratch<VERTICES>) -> bool,
    ) -> u32 {
        let mut passed = 0;
        for lane in set_bits((lanes & ((1 << R::WIDTH) - 1)).into()).map(|lane| lane % R::WIDTH) {
            if let Some(polytope) = self.polytopes.get_mut(usize::from(self.places[lane])) {
                passed |= u32::from(step(lane, polytope)) << lane;
            }
        }
        passed
    }

    /// Joins in the vertices last pushed, and finds the nearest faces. Returns the lanes that have one.
    /// Each stage runs over all lanes before the next, so that one lane's waits are another's work.
    #[inline(always)]
    pub fn grow<W: Lanes>(&mut self, lanes: u32, noise: R) -> u32 {
        outlined!(W, {
            self.each(
                lanes,
                inline!(|lane, polytope| {
                    polytope.look::<D, W>(noise.lane(lane));
                    true
                }),
            );
            let lanes = self.each(lanes, inline!(|_, polytope| polytope.cut::<D>()));
            self.each(
                lanes,
                inline!(|_, polytope| {
                    polytope.append_planes::<D, W>();
                    true
                }),
            );
            let (mut normal, mut distance) = (self.normal, self.distance);
            let lanes = self.each(
                lanes,
                inline!(|lane, polytope| {
                    let Some(plane) = polytope.nearest::<D, W>(normal.lane(lane)) else {
                        return false;
                    };
                    normal.set_lane(lane, plane.normal);
                    distance.set_lane(lane, plane.distance);
                    true
                }),
            );
            (self.normal, self.distance) = (normal, distance);
            lanes
        })
    }
}
