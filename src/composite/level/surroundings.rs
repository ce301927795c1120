//! The pieces that a body may touch, which are gone through several times.

use core::cell::Cell;
use core::ops::ControlFlow::{self, Break, Continue};

use super::near::{Near, Stance};
use super::source::Level;
use super::visitor::Visitor;
use crate::math::{Aabb, Vector};

/// So many are kept. Where there are more, the level is asked again for each pass.
const KEPT: usize = 40;

/// What is known of a piece's own contact.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Unasked,
    /// Farther than is wanted.
    Far,
    /// Its normal is the surface's.
    Real,
    /// It has only an internal edge's normal, and this distance along it.
    Ghost(Vector, f32),
}

pub(super) struct Entry<'a> {
    pub piece: Near<'a>,
    /// See [`Stance::gap`].
    pub gap: f32,
    pub verdict: Cell<Verdict>,
}

pub(super) struct Surroundings<'a> {
    pub level: &'a dyn Level,
    pub body: &'a Visitor<'a>,
    pub max_distance: f32,
    /// All that is so near is gone through.
    reach: f32,
    bounds: Aabb,
    kept: heapless::Vec<Entry<'a>, KEPT>,
    are_all_kept: bool,
}

impl<'a> Surroundings<'a> {
    #[inline(always)]
    pub fn new(level: &'a dyn Level, body: &'a Visitor<'a>, max_distance: f32) -> Self {
        let bounds = body.surroundings(max_distance);
        Self {
            level,
            body,
            max_distance,
            reach: max_distance.max(0.0),
            bounds,
            kept: heapless::Vec::new(),
            are_all_kept: true,
        }
    }

    #[inline(always)]
    fn entry(&self, piece: &Near<'a>) -> Option<(Entry<'a>, Stance)> {
        let stance = piece.stance(self.body);
        let is_far = stance.gap > self.reach + piece.slop;
        (!is_far).then(|| {
            (Entry { piece: *piece, gap: stance.gap, verdict: Cell::new(Verdict::Unasked) }, stance)
        })
    }

    /// The first pass.
    #[inline(always)]
    pub fn gather(&mut self, mut visit: impl FnMut(&Entry<'a>, &Stance)) {
        let (level, body, bounds) = (self.level, self.body, self.bounds);
        let _ = level.within(body, &bounds, &mut |piece| {
            if let Some((entry, stance)) = self.entry(piece) {
                visit(&entry, &stance);
                self.are_all_kept &= self.kept.push(entry).is_ok();
            }
            Continue(())
        });
    }

    /// Takes in all that the body may meet on a way out of this length.
    #[inline(never)]
    pub fn widen(&mut self, reach: f32) {
        if reach <= self.reach {
            return;
        }
        (self.bounds, self.reach) = (self.bounds.grown(reach - self.reach), reach);
        let (level, body, bounds) = (self.level, self.body, self.bounds);
        let _ = level.within(body, &bounds, &mut |piece| {
            if self.kept.iter().all(|entry| entry.piece.name != piece.name)
                && let Some((entry, _)) = self.entry(piece)
            {
                self.are_all_kept &= self.kept.push(entry).is_ok();
            }
            if self.are_all_kept { Continue(()) } else { Break(()) }
        });
    }

    /// A later pass.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(&Entry<'a>)) {
        self.any(None, &mut |entry| {
            visit(entry);
            false
        });
    }

    /// Goes through the pieces, or at least those in a box, until one passes a test.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn any(&self, bounds: Option<Aabb>, test: &mut dyn FnMut(&Entry<'a>) -> bool) -> bool {
        if self.are_all_kept && bounds.is_none_or(|bounds| self.bounds.holds(bounds)) {
            self.kept.iter().any(test)
        } else {
            self.walk(&bounds.unwrap_or(self.bounds), test).is_break()
        }
    }

    #[inline(never)]
    fn walk(&self, bounds: &Aabb, test: &mut dyn FnMut(&Entry<'a>) -> bool) -> ControlFlow<()> {
        self.level.within(self.body, bounds, &mut |piece| {
            if self.entry(piece).is_some_and(|(entry, _)| test(&entry)) {
                Break(())
            } else {
                Continue(())
            }
        })
    }
}
