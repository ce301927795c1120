//! The planes on which a body stands: one for each real contact, with the pieces that lie behind it.
//!
//! A piece that is wholly behind a contact's plane has no normal of its own, since the way out along that one frees it
//! too. This one rule removes inner edges, buried faces and the seams between items.

use super::facet::Facet;
use super::near::{Near, along};
use super::source::Level;
use super::surroundings::{Entry, KEPT, Surroundings, Verdict};
use super::visitor::Visitor;
use super::way_out::WayOut;
use crate::convex::Contact;
use crate::lanes::{Lanes, Machine, Widest};
use crate::math::Vector;

pub(super) const PLANES: usize = 12;

/// Normals are alike within three degrees, whose cosine this is.
pub(super) const ALIKE: f32 = 0.998_63;

/// A plane that touches a piece, its owner, and has it behind it.
#[derive(Clone, Copy)]
pub(super) struct Tangent {
    pub normal: Vector,
    /// Its height along the normal.
    pub level: f32,
    /// The height of the body's lowest point over it.
    pub gap: f32,
    item: u32,
    slop: f32,
}

/// A real contact's tangent.
#[derive(Clone, Copy)]
pub(super) struct Plane<'a> {
    pub tangent: Tangent,
    pub owner: Near<'a>,
    /// Where the owner is nearest or deepest, and how far the body is from there.
    pub point: Vector,
    pub distance: f32,
    pub converged: bool,
    /// Whether the normal is a triangle's own.
    is_of_face: bool,
}

impl Tangent {
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn new(owner: &Near, &Contact { distance, normal, .. }: &Contact) -> Self {
        Self {
            normal,
            level: owner.top(normal),
            gap: distance,
            item: owner.name.item,
            slop: owner.slop,
        }
    }

    /// Whether a piece is behind the plane, and whether it reaches it too.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn has_behind(&self, piece: &Near) -> (bool, bool) {
        let (rise, slop) = (piece.top(self.normal) - self.level, piece.slop.larger(self.slop));
        (rise <= slop, rise.abs() <= slop)
    }

    /// Whether a triangle with a slop lies in the plane.
    #[inline(always)]
    pub fn holds(&self, facet: &Facet, slop: f32) -> bool {
        facet.corners.iter().all(|corner| (corner.dot(self.normal) - self.level).abs() <= slop)
    }

    /// Whether a piece has no normal of its own. One of another item must reach the plane: a caller may ignore the
    /// owner's item, and must then not lose what lies beyond it.
    #[inline(always)]
    pub fn hides(&self, piece: &Near) -> bool {
        let (is_behind, is_flush) = self.has_behind(piece);
        is_flush || (is_behind && piece.name.item == self.item)
    }
}

impl core::ops::Deref for Plane<'_> {
    type Target = Tangent;
    #[inline(always)]
    fn deref(&self) -> &Tangent {
        &self.tangent
    }
}

impl<'a> Plane<'a> {
    #[inline(always)]
    pub fn new(
        owner: &Near<'a>,
        contact @ &Contact { distance, point_a, converged, .. }: &Contact,
    ) -> Self {
        let is_of_face =
            owner.facet().is_some_and(|facet| facet.front.cross(contact.normal) == Vector::ZERO);
        Self {
            tangent: Tangent::new(owner, contact),
            owner: *owner,
            point: point_a,
            distance,
            converged,
            is_of_face,
        }
    }

    pub fn contact(&self) -> Contact {
        Contact { converged: self.converged, ..along(self.normal, self.point, self.distance) }
    }
}

/// The deepest first.
pub(super) struct Planes<'a> {
    pub all: heapless::Vec<Plane<'a>, PLANES>,
    /// Whether one was given up for want of room.
    pub is_short: bool,
    /// Whether one has left since this was cleared, so that pieces which it hid may be in the open again.
    has_lost: bool,
}

impl<'a> Planes<'a> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn hiding(&self, piece: &Near) -> Option<&Plane<'a>> {
        self.all.iter().find(|plane| plane.hides(piece))
    }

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

    #[inline(never)]
    fn insert(&mut self, new: Plane<'a>) {
        let count = self.all.len();
        self.all.retain(|old| !new.hides(&old.owner));
        self.has_lost |= self.all.len() < count;
        let mut new = new;
        if self.all.is_full() {
            // Of the two that are most alike, the deeper stands for both.
            let likeness = |old: &Plane| old.normal.dot(new.normal);
            let most = self.all.iter().map(likeness).fold(-2.0, f32::larger);
            let mut like = None;
            self.all.retain(|old| {
                like.is_some() || likeness(old) < most || like.replace(*old).is_some()
            });
            (new, self.is_short) = (like.filter(|old| old.gap <= new.gap).unwrap_or(new), true);
        }
        let gap = new.gap;
        for old in self.all.iter_mut().skip_while(|old| old.gap <= gap) {
            core::mem::swap(old, &mut new);
        }
        let _ = self.all.push(new);
    }

    /// Shows `visit` the pieces that are at most `max_distance` from a body, and their planes.
    #[inline(never)]
    pub fn with(
        level: &'a dyn Level,
        body: &'a Visitor<'a>,
        max_distance: f32,
        visit: &mut dyn FnMut(&Surroundings<'_, 'a>, &Self),
    ) {
        let mut search = |kept: Option<&mut heapless::Vec<Entry<'a>, KEPT>>| f32::call(|| {
            let planes = &mut Self { all: heapless::Vec::new(), is_short: false, has_lost: true };
            let around = &mut Surroundings::new(level, body, max_distance, kept);
            planes.find(around);
            (!around.is_overrun).then(|| visit(around, planes))
        });
        // A search that walks the level in each pass needs the stack that the kept pieces took.
        f32::call(|| search(Some(&mut heapless::Vec::new()))).or_else(|| search(None));
    }

    #[inline(never)]
    fn find(&mut self, around: &mut Surroundings<'_, 'a>) {
        let (body, max_distance) = (around.body, around.max_distance);
        around.gather(|piece, stance| {
            if stance.gap <= max_distance + 0.25 * piece.slop && self.hiding(piece).is_none() {
                self.insert(Plane::new(piece, &stance.contact()));
            }
        });
        if around.is_overrun {
 return;
}
        if Widest::WIDTH > 1 {
            around.ask_together(|piece| self.hiding(piece).is_none());
        }
        let mut deepest_ghost = None::<(Near, f32)>;
        for pass in 0..4 {
            self.has_lost = false;
            // A triangle's front is a long way out for a body behind it, so it must hide nothing that is nearer.
            let (is_late, mut is_waiting) = (pass > 0, false);
            around.each(|entry| {
                if entry.piece.faces_away(body) && !is_late {
                    is_waiting = true;
                } else if let Some(distance) = self.ask(around, entry)
                    && deepest_ghost.is_none_or(|(_, least)| distance < least)
                {
                    deepest_ghost = Some((entry.piece, distance));
                }
            });
            if !self.has_lost && !is_waiting {
                break;
            }
        }
        if let Some((ghost, distance)) = &deepest_ghost {
            // Far inside a surface, the way out of the deepest plane changes all other contacts.
            let is_deep = self.all.first().is_some_and(|plane| plane.gap < (distance + ghost.slop).lesser(-0.125 * body.size()));
            let _ = *distance < -ghost.slop && !is_deep && (0..3).all(|_| self.free_wedged(around));
            if self.all.first().is_none_or(|plane| plane.gap > distance + ghost.slop) {
                self.take_ghost(around, ghost);
            }
        }
        if self.all.iter().any(|plane| !plane.is_of_face && plane.owner.facet().is_some()) {
            around.each(|Entry { piece, gap, .. }| self.level_with(piece, *gap, body));
        }
    }

    /// Gives a piece a plane if it has a right to one. Returns its distance if it is a ghost.
    #[inline(always)]
    fn ask(
        &mut self,
        around: &Surroundings<'_, 'a>,
        Entry { piece, verdict, .. }: &Entry<'a>,
    ) -> Option<f32> {
        match verdict.get() {
            Verdict::Far => {}
            _ if self.hiding(piece).is_some() => {}
            Verdict::Ghost(_, distance) => return Some(distance),
            known => match around.judged(piece, around.body, around.max_distance, known) {
                None => verdict.set(Verdict::Far),
                Some((contact, true)) => {
                    verdict.set(Verdict::Real);
                    self.insert(Plane::new(piece, &contact));
                }
                Some((contact, false)) => {
                    verdict.set(Verdict::Ghost(contact.normal, contact.distance));
                    return Some(contact.distance);
                }
            },
        }
        None
    }

    /// No piece that is deeper than all planes goes unfelt, even where the surface has no way out.
    #[inline(never)]
    fn take_ghost(&mut self, around: &Surroundings<'_, 'a>, ghost: &Near<'a>) {
        if let Some((contact, is_shortest)) =
            ghost.sided_contact(around.body, &ghost.stance(around.body), around.max_distance)
            && (is_shortest || self.all.is_empty())
        {
            let mut plane = Plane::new(ghost, &contact);
            let _ = is_shortest || plane.land(around);
            self.insert(plane);
        }
    }

    /// Puts a triangle's own plane in the place of one that is slightly tilted from it and no shorter a way out. Slivers
    /// are too narrow to show as risers of that one, and a face's normal is exact where a search's is not.
    #[inline(always)]
    fn level_with(&mut self, piece: &Near<'a>, gap: f32, body: &Visitor) {
        let Some(facet) = piece.facet() else { return };
        let face = along(facet.normal_for(body.center), Vector::ZERO, gap);
        let is_no_better = |plane: &&Plane| {
            let falls_away = || plane.hides(piece) && !plane.holds(facet, piece.slop);
            (plane.gap - gap).abs() <= 2.0 * piece.slop
                && plane.normal.dot(face.normal) >= ALIKE
                && !plane.is_of_face
                && !falls_away()
                && Tangent::new(piece, &face).has_behind(&plane.owner).1
        };
        if let Some(old) = self.all.iter().find(is_no_better) {
            let tangent = Tangent::new(&old.owner, &face);
            self.insert(Plane {
                tangent,
                distance: old.distance + (gap - old.gap),
                is_of_face: true,
                ..*old
            });
        }
    }

    /// Finds planes for a ghost that the way out of the known ones does not free, and tells whether it found any.
    ///
    /// The body is moved out of one deepest piece after another until it is clear of all. There its nearest contacts
    /// are real.
    #[inline(never)]
    fn free_wedged(&mut self, around: &mut Surroundings<'_, 'a>) -> bool {
        let body = around.body;
        let known = self.way_out(0.0, body).shift;
        let Some((wedged, first)) = self.deepest(around, known) else { return false };
        let clearance = 4.0 * wedged.slop - 0.05 * first.distance;

        let reach = known.length() + 2.0 * (clearance - first.distance);
        around.widened(reach, |around| self.escape(around, &wedged, (known, first), clearance))
    }

    /// Goes on from a piece's contact after the `known` move.
    #[inline(always)]
    fn escape(
        &mut self,
        around: &Surroundings<'_, 'a>,
        wedged: &Near,
        (known, first): (Vector, Contact),
        clearance: f32,
    ) -> bool {
        let body = around.body;
        // A face that the body's lowest point has passed through is a way out, and bounds the search.
        let own = wedged.stance(body);
        let mut by_face = (false, own.gap, own.normal);
        around.each(|Entry { piece, gap, .. }| {
            if *gap < first.distance + piece.slop
                && (true, *gap) > (by_face.0, by_face.1)
                && self.hiding(piece).is_none()
            {
                let stance = piece.stance(body);
                by_face = if piece.is_pierced(body, &stance, 0.0) {
                    (true, *gap, stance.normal)
                } else {
                    by_face
                };
            }
        });
        let longest = (clearance - by_face.1).lesser(4.0 * body.size()) + known.length();

        let (mut way, mut deepest) = (self.way_out(clearance, body), Some((known, first)));
        for _ in 0..8 {
            let Some((shift, Contact { normal, distance, .. })) = deepest else { break };
            if !way.add(normal, shift.dot(normal) - distance + clearance, longest) {
                break;
            }
            deepest = self.deepest(around, way.shift).map(|(_, contact)| (way.shift, contact));
        }
        let shift = if deepest.is_none() {
            way.shift
        } else {
            by_face.2 * (clearance - by_face.1).lesser(4.0 * body.size())
        };

        // The move may have gone farther than it had to.
        [3.0 * clearance, shift.length()]
            .into_iter()
            .any(|within| self.find_from(around, shift, clearance, within))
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

    /// Adds the planes of the real contacts that the body has where a move leaves it about `clearance` away.
    #[inline(never)]
    fn find_from(
        &mut self,
        around: &Surroundings<'_, 'a>,
        shift: Vector,
        clearance: f32,
        within: f32,
    ) -> bool {
        let (body, mut has_found) = (&around.body.moved(shift), false);
        around.each(|Entry { piece, .. }| {
            if self.hiding(piece).is_none()
                && let Some((contact, true)) = around.touch(piece, body, within)
                && let distance = contact.distance - shift.dot(contact.normal)
                && distance < 0.0
                && contact.distance > -clearance
            {
                let mut plane = Plane::new(piece, &Contact { distance, ..contact });
                if plane.land(around) {
                    self.insert(plane);
                    has_found = true;
                }
            }
        });
        has_found
    }
}

impl<'a> Plane<'a> {
    /// Takes the point and the owner from where the body, coming down along the normal, first meets a piece behind
    /// the plane. Tells whether it meets one.
    #[inline(never)]
    fn land(&mut self, around: &Surroundings<'_, 'a>) -> bool {
        let height = 4.0 * self.owner.slop - self.gap;
        let (body, fall) = (&around.body.moved(self.normal * height), self.normal * -height);
        let (plane, mut first) = (*self, 1.0);
        around.each(|Entry { piece, .. }| {
            let earliest =
                (plane.level - piece.top(plane.normal) + 5.0 * plane.owner.slop) / height;
            if earliest < first
                && plane.hides(piece)
                && let Some(impact) = piece.first_touch(body, fall.into())
                && !impact.at_start
                && impact.time < first
            {
                first = impact.time;
                (self.owner, self.point, self.distance) =
                    (*piece, impact.contact.point_a, (first - 1.0) * height);
            }
        });
        first < 1.0
    }
}

impl Surroundings<'_, '_> {
    /// A piece's contact with the body, which may have been moved, and whether it is real.
    #[inline(never)]
    pub fn touch(
        &self,
        piece: &Near,
        body: &Visitor,
        max_distance: f32,
    ) -> Option<(Contact, bool)> {
        self.judged(piece, body, max_distance, Verdict::Unasked)
    }

    #[inline(never)]
    fn judged(
        &self,
        piece: &Near,
        body: &Visitor,
        max_distance: f32,
        known: Verdict,
    ) -> Option<(Contact, bool)> {
        let stance = piece.stance(body);
        let (mut contact, is_shortest) = match known {
            _ if stance.gap > max_distance + piece.slop => return None,
            Verdict::Apart(normal, point, distance) => {
                piece.sided(body, &stance, along(normal, point, distance))?
            }
            _ => piece.sided_contact(body, &stance, max_distance)?,
        };
        let riser = &|contact: &Contact| {
            let mut found = None;
            // The point of a deep contact may lie outside the body, by up to the depth.
            let reach = contact.distance.abs() + (body.center - self.body.center).length();
            self.any_in((piece.spot(contact), reach), &mut |Entry { piece: other, .. }| {
                found = other.ascent(piece, body, contact).map(|ascent| (*other, ascent));
                found.is_some()
            });
            found
        };
        let is_real = is_shortest && piece.judge(body, &stance, &mut contact, riser).is_none();
        Some((contact, is_real))
    }
}
