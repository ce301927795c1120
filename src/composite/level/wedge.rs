//! The planes of a body that is so far into a surface that a piece's own way out leads into its neighbours.

use super::near::Near;
use super::planes::{ALIKE, Planes};
use super::surroundings::{Entry, Surroundings, Verdict};
use super::tangent::Plane;
use super::visitor::Visitor;
use super::way_out::WayOut;
use crate::convex::Contact;
use crate::lanes::Lanes;
use crate::math::Vector;

impl<'a> Planes<'a> {
    /// The shortest move that takes the body `clearance` off the planes. Of those that squeeze it, the deeper
    /// count. A solid that holds its centre does not: that is its own item, or one that it passes through.
    #[inline(never)]
    fn way_out(&self, clearance: f32, body: &Visitor) -> WayOut {
        let mut way = WayOut::default();
        for plane in self.all.iter().filter(|plane| !plane.owner.engulfs(body.center, 0.0)) {
            let longest = 4.0 * (clearance - plane.gap).larger(way.shift.length()) + body.slop;
            way.add(plane.normal, clearance - plane.gap, longest);
        }
        way
    }

    /// Finds planes for a ghost that the way out of the known ones does not free, and tells whether it found any.
    ///
    /// The body is moved out of one deepest piece after another until it is clear of all. There its nearest contacts
    /// are real.
    #[inline(never)]
    pub fn free_wedged(&mut self, around: &mut Surroundings<'_, 'a>) -> bool {
        let known = self.way_out(0.0, around.body).shift;
        self.deepest(around, known)
            .is_some_and(|(wedged, first)| self.free(around, &wedged, (known, first)))
    }

    /// The same for one piece, from its contact after a `known` move.
    #[inline(never)]
    pub fn free(
        &mut self,
        around: &mut Surroundings<'_, 'a>,
        wedged: &Near,
        (known, first): (Vector, Contact),
    ) -> bool {
        let clearance = 4.0 * wedged.slop - 0.05 * first.distance.lesser(0.0);

        let reach = known.length() + 2.0 * (clearance - first.distance);
        around.widened(reach, |around| self.escape(around, wedged, (known, first), clearance))
    }

    #[inline(always)]
    fn escape(
        &mut self,
        around: &Surroundings<'_, 'a>,
        wedged: &Near,
        (known, first): (Vector, Contact),
        clearance: f32,
    ) -> bool {
        let body = around.body;
        let by_face =
            |(normal, gap): (Vector, f32)| normal * (clearance - gap).lesser(4.0 * body.size());
        // A face that the body has passed through is likely a way out, and bounds the search.
        let own = wedged.stance(body);
        let mut face =
            pierced(around, first.distance + wedged.slop).unwrap_or((own.normal, own.gap));
        let longest = (clearance - face.1).lesser(4.0 * body.size()) + known.length();

        let (mut way, mut deepest) = (self.way_out(clearance, body), Some((known, first)));
        for _ in 0..8 {
            let Some((shift, Contact { normal, distance, .. })) = deepest else { break };
            if !way.add(normal, shift.dot(normal) - distance + clearance, longest) {
                break;
            }
            deepest = self.deepest(around, way.shift).map(|(_, contact)| (way.shift, contact));
        }
        if deepest.is_none()
            && let Some(has_found) = self.find_from(around, way.shift, clearance)
        {
            return has_found;
        }
        // A buried face is no way out, and a corner has two of those.
        for _ in 0..2 {
            let is_stuck = self.deepest(around, by_face(face)).is_some();
            let Some(next) = is_stuck.then(|| pierced(around, face.1 - wedged.slop)).flatten()
            else {
                break;
            };
            face = next;
        }
        self.find_from(around, by_face(face), clearance).unwrap_or(false)
    }

    /// Of the pieces that no plane hides, the one that is deepest in the body after a move.
    #[inline(never)]
    fn deepest(&self, around: &Surroundings<'_, 'a>, shift: Vector) -> Option<(Near<'a>, Contact)> {
        let (body, mut deepest) = (&around.body.moved(shift), None::<(Near, Contact)>);
        around.each(|Entry { piece, verdict, .. }| {
            let bar = deepest.map_or(0.0, |(_, contact)| contact.distance) - piece.slop;
            let may_beat = match verdict.get() {
                Verdict::Ghost(normal, distance) => distance + shift.dot(normal) < bar,
                _ => true,
            };
            if may_beat
                && self.hiding(piece).is_none()
                && let stance = piece.stance(body)
                && stance.gap < bar
                && let Some((contact, _)) = piece.sided_contact(body, &stance, bar)
                && contact.distance < bar
            {
                deepest = Some((*piece, contact));
            }
        });
        deepest
    }

    /// Adds the planes of the real contacts that the body has where a move leaves it about `clearance` away, and tells
    /// whether any is new. It is `None` if the body has none there, and is not clear either.
    #[inline(never)]
    fn find_from(
        &mut self,
        around: &Surroundings<'_, 'a>,
        shift: Vector,
        clearance: f32,
    ) -> Option<bool> {
        let (body, mut outcome, mut is_clear) = (&around.body.moved(shift), None, true);
        // The move may have gone farther than it had to, and the piece that is nearest may be behind a buried face.
        for (within, is_wide) in [(3.0 * clearance, false), (shift.length(), true)] {
            around.each(|Entry { piece, .. }| {
                let hider = self.hiding(piece).map(|plane| plane.normal);
                if (is_wide || hider.is_none())
                    && let Some((contact, true)) =
                        around.touch(piece, body, within).inspect(|(contact, _)| {
                            is_clear &= contact.distance > 0.0 || hider.is_some()
                        })
                    && contact.distance > -clearance
                    && hider.is_none_or(|normal| normal.dot(contact.normal) < ALIKE)
                {
                    let distance = contact.distance - shift.dot(contact.normal);
                    let mut plane = Plane::new(piece, &Contact { distance, ..contact });
                    let is_new = distance < 0.0 && plane.land(around);
                    if is_new {
                        self.insert(plane);
                    }
                    outcome = outcome.max(Some(is_new));
                }
            });
            if outcome == Some(true) {
                break;
            }
        }
        outcome.or(is_clear.then_some(false))
    }
}

/// The normal and the gap of the shallowest face under some gap that the line from the body's centre to its lowest
/// point goes through.
#[inline(never)]
fn pierced(around: &Surroundings, under: f32) -> Option<(Vector, f32)> {
    let mut found = None::<(Vector, f32)>;
    around.each(|Entry { piece, gap, .. }| {
        if *gap < under
            && found.is_none_or(|(_, most)| *gap > most)
            && let stance = piece.stance(around.body)
            && piece.is_pierced(around.body, &stance, 0.0)
        {
            found = Some((stance.normal, *gap));
        }
    });
    found
}
