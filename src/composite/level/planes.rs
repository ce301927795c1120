//! The planes on which a body stands: one for each real contact, with the pieces that lie behind it.
//!
//! A piece that is wholly behind a contact's plane has no normal of its own, since the way out along that one frees it
//! too. This one rule removes inner edges, buried faces and the seams between items.

use super::near::{Near, along};
use super::source::Level;
use super::surroundings::{Entry, KEPT, Surroundings, Verdict};
use super::tangent::{Plane, Tangent};
use super::visitor::Visitor;
use crate::lanes::{Lanes, Machine, Widest};
use crate::math::Vector;

pub(super) const PLANES: usize = 12;

/// Normals are alike within three degrees, whose cosine this is.
pub(super) const ALIKE: f32 = 0.998_63;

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

    #[inline(never)]
    pub fn insert(&mut self, new: Plane<'a>) {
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
        let mut search = |kept: Option<&mut heapless::Vec<Entry<'a>, KEPT>>| {
            f32::call(|| {
                let planes =
                    &mut Self { all: heapless::Vec::new(), is_short: false, has_lost: true };
                let around = &mut Surroundings::new(level, body, max_distance, kept);
                planes.find(around);
                (!around.is_overrun).then(|| visit(around, planes))
            })
        };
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
            let is_unfelt = |planes: &Self| {
                planes.all.iter().all(|plane| plane.distance > distance + ghost.slop)
            };
            // Far inside a surface, the way out of the deepest plane changes all other contacts.
            let deep = -0.125 * body.size();
            let is_deep =
                self.all.first().is_some_and(|plane| plane.gap < deep) && !is_unfelt(self);
            let _ = *distance < -ghost.slop && !is_deep && (0..3).all(|_| self.free_wedged(around));
            // No piece that is deeper than all planes goes unfelt, even where the surface has no way out.
            if is_unfelt(self)
                && let Some((contact, is_shortest)) =
                    ghost.sided_contact(body, &ghost.stance(body), max_distance)
            {
                // A flat body in a seam grazes each piece and may yet be sunk, but a graze is never a deep overlap.
                if *distance >= -ghost.slop && self.free(around, ghost, (Vector::ZERO, contact)) {
                    self.all.retain(|plane| plane.distance >= deep);
                }
                if is_unfelt(self) && (is_shortest || self.all.is_empty()) {
                    let mut plane = Plane::new(ghost, &contact);
                    let _ = is_shortest || plane.land(around);
                    self.insert(plane);
                }
            }
        }
        if self.all.iter().any(|plane| !plane.is_of_face) {
            around.each(|entry| self.level_with(entry, body));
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

    /// Puts a piece's own face in the place of a plane that is slightly tilted from it and no shorter a way out. Slivers
    /// are too narrow to show as risers of that one, and a face's normal is exact where a search's is not.
    #[inline(always)]
    fn level_with(&mut self, Entry { piece, gap, verdict }: &Entry<'a>, body: &Visitor) {
        let leveled = |plane: &Plane<'a>| {
            let face = match piece.facet() {
                Some(facet) if !plane.hides(piece) || plane.holds(facet, piece.slop) => {
                    along(facet.normal_for(body.center), Vector::ZERO, *gap)
                }
                None if matches!(verdict.get(), Verdict::Ghost(..) | Verdict::Unasked)
                    && !plane.hides(piece) =>
                {
                    let normal = piece.face_toward(plane.normal)?;
                    along(normal, Vector::ZERO, body.lowest(normal).dot(normal) - piece.top(normal))
                }
                _ => return None,
            };
            let is_no_longer = (plane.gap - face.distance).abs() <= 2.0 * piece.slop
                && plane.normal.dot(face.normal) >= ALIKE
                && Tangent::new(piece, &face).has_behind(&plane.owner).1;
            is_no_longer.then(|| Plane {
                tangent: Tangent::new(&plane.owner, &face),
                distance: plane.distance + (face.distance - plane.gap),
                is_of_face: true,
                ..*plane
            })
        };
        if let Some(plane) = self.all.iter().filter(|plane| !plane.is_of_face).find_map(leveled) {
            self.insert(plane);
        }
    }
}
