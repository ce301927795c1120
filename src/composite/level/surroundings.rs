//! The pieces that a body may touch, which are gone through several times.

use core::cell::Cell;
use core::ops::ControlFlow::{Break, Continue};

use super::facet::Stance;
use super::near::{Near, along};
use super::sieve::Sieve;
use super::source::Level;
use super::visitor::Visitor;
use crate::convex::{Contact, triangles};
use crate::math::{Aabb, Vector};

/// So many are kept. Where there are more, the level is asked again for each pass.
pub(super) const KEPT: usize = 24;

/// What is known of a piece's own contact.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Unasked,
    /// The true contact's normal, point and distance, yet to be judged.
    Apart(Vector, Vector, f32),
    /// Farther than is wanted.
    Far,
    /// Its normal is the surface's.
    Real,
    /// It has only an internal edge's normal, and this distance along it.
    Ghost(Vector, f32),
    /// Once all planes are found, the place of the one that hides it, if there is one.
    Sorted(u8),
}

pub(super) struct Entry<'a> {
    pub piece: Near<'a>,
    /// See [`Stance::gap`].
    pub gap: f32,
    pub verdict: Cell<Verdict>,
}

impl<'a> Entry<'a> {
    #[inline(always)]
    fn new(piece: &Near<'a>, stance: &Stance) -> Self {
        Self { piece: *piece, gap: stance.gap, verdict: Cell::new(Verdict::Unasked) }
    }
}

pub(super) struct Surroundings<'k, 'a> {
    pub level: &'a dyn Level,
    pub body: &'a Visitor<'a>,
    pub max_distance: f32,
    /// All that is so near is gone through.
    reach: f32,
    bounds: Aabb,
    /// `None` where there are too many.
    kept: Option<&'k mut heapless::Vec<Entry<'a>, KEPT>>,
    /// Whether they turned out too many to keep, so that the search must start again.
    pub is_overrun: bool,
    /// The least distance of a contact whose neighbours were sought.
    least_judged: Cell<f32>,
}

impl<'k, 'a> Surroundings<'k, 'a> {
    #[inline(always)]
    pub fn new(
        level: &'a dyn Level,
        body: &'a Visitor<'a>,
        max_distance: f32,
        kept: Option<&'k mut heapless::Vec<Entry<'a>, KEPT>>,
    ) -> Self {
        let bounds = body.surroundings(max_distance);
        Self {
            level,
            body,
            max_distance,
            reach: max_distance.max(0.0),
            bounds,
            kept,
            is_overrun: false,
            least_judged: Cell::new(f32::INFINITY),
        }
    }

    /// The first pass. `visit` is shown the triangles that the body meets face on.
    #[inline(always)]
    pub fn gather(&mut self, mut visit: impl FnMut(&Near<'a>, &Stance)) {
        self.is_overrun = sift(
            self.level,
            self.body,
            (self.bounds, self.reach),
            &mut |piece, stance, is_face_on| {
                if is_face_on {
                    visit(piece, stance);
                }
                self.kept.as_mut().is_some_and(|kept| kept.push(Entry::new(piece, stance)).is_err())
            },
        );
    }

    /// Finds the contacts of those triangles together that are apart from the body. It only saves time.
    #[inline(never)]
    pub fn ask_together(&self, is_wanted: impl Fn(&Near) -> bool) {
        let (body, mut entries) = (self.body, heapless::Vec::<_, KEPT>::new());
        let (mut corners, mut guesses) =
            (heapless::Vec::<_, KEPT>::new(), heapless::Vec::<_, KEPT>::new());
        for entry in
            self.kept.iter().flat_map(|kept| kept.iter()).filter(|entry| is_wanted(&entry.piece))
        {
            if let Some(facet) = entry.piece.facet() {
                let _ = (
                    entries.push(entry),
                    corners.push(&facet.corners),
                    guesses.push(facet.normal_for(body.center)),
                );
            }
        }
        let note = &mut |place: usize, found: Option<Contact>| {
            let verdict = found.map_or(Verdict::Far, |found| {
                Verdict::Apart(found.normal, found.point_a, found.distance)
            });
            entries.get(place).inspect(|entry| entry.verdict.set(verdict));
        };
        if corners.len() > 1 {
            triangles::contacts(
                &corners,
                &guesses,
                (&body.collider(), body.shape),
                self.max_distance,
                note,
            );
        }
    }

    /// Lets `find` go through all that the body may meet on a way out of this length, or as much of it as can be kept.
    #[inline(always)]
    pub fn widened(&mut self, reach: f32, find: impl FnOnce(&Self) -> bool) -> bool {
        let (count, before) =
            (self.kept.as_ref().map_or(0, |kept| kept.len()), (self.bounds, self.reach));
        let is_whole = reach <= self.reach || self.widen(reach);
        let has_found = find(self);
        self.kept.iter_mut().for_each(|kept| kept.truncate(count));
        ((self.bounds, self.reach), self.is_overrun) = (before, !is_whole && !has_found);
        has_found
    }

    #[inline(never)]
    fn widen(&mut self, reach: f32) -> bool {
        let near = (self.bounds.grown(reach - self.reach), reach);
        let is_full = self.kept.as_mut().is_some_and(|kept| {
            sift(self.level, self.body, near, &mut |piece, stance, _| {
                kept.iter().all(|entry| entry.piece.name != piece.name)
                    && kept.push(Entry::new(piece, stance)).is_err()
            })
        });
        if !is_full {
            (self.bounds, self.reach) = near;
        }
        !is_full
    }

    /// A later pass.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(&Entry<'a>)) {
        self.any(&mut |entry| {
            visit(entry);
            false
        });
    }

    /// Goes through the pieces until one passes a test.
    #[inline(always)]
    pub fn any(&self, test: &mut dyn FnMut(&Entry<'a>) -> bool) -> bool {
        self.any_in((self.bounds, self.reach), test)
    }

    /// The same for at least the pieces in a box that are within some reach of the body.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn any_in(&self, near: (Aabb, f32), test: &mut dyn FnMut(&Entry<'a>) -> bool) -> bool {
        if let Some(kept) = &self.kept
            && near.1 <= self.reach
        {
            kept.iter().any(test)
        } else {
            sift(self.level, self.body, near, &mut |piece, stance, _| {
                test(&Entry::new(piece, stance))
            })
        }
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

    /// The same from what is `known` of it.
    #[inline(never)]
    pub fn judged(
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
            // The point of a deep contact may lie outside the body, by up to the depth.
            let near = (
                piece.spot(contact),
                contact.distance.abs() + (body.center - self.body.center).length(),
            );
            let (is_deepest, mut found) =
                (contact.distance < self.least_judged.get() - piece.slop, None);
            if is_deepest {
                self.least_judged.set(contact.distance);
            }
            let search = || {
                self.any_in(near, &mut |Entry { piece: other, .. }| {
                    found = other.ascent(piece, body, contact).map(|ascent| (*other, ascent));
                    found.is_some()
                })
            };
            // One that is not looked into is taken for a ghost, since a deeper contact was.
            body.rationed(is_deepest, search).map_or(Some((*piece, contact.normal)), |_| found)
        };
        let is_real = is_shortest && piece.judge(body, &stance, &mut contact, riser).is_none();
        Some((contact, is_real))
    }
}

/// Goes through the pieces in a box whose planes are within some reach of a body, until one passes a test.
#[inline(never)]
fn sift<'a>(
    level: &'a dyn Level,
    body: &Visitor,
    (bounds, reach): (Aabb, f32),
    test: &mut dyn FnMut(&Near<'a>, &Stance, bool) -> bool,
) -> bool {
    let (mut sieve, is_over) = (Sieve::new(Vector::ZERO, reach), Cell::new(false));
    let passed = &mut |piece: &Near<'a>, stance: &Stance, is_face_on| {
        is_over.set(is_over.get() || test(piece, stance, is_face_on))
    };
    let _ = level.within(body, &bounds, &mut |part, number, piece| {
        body.count_piece();
        sieve.add(body, (part, number, piece), passed);
        if is_over.get() { Break(()) } else { Continue(()) }
    });
    sieve.shake(body, passed);
    is_over.get()
}
