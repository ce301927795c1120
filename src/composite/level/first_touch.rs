//! The earliest touch of a moving body on any piece, with that piece's own normal.

use super::facet::Stance;
use super::near::{Near, along};
use super::sieve::Sieve;
use super::source::Level;
use super::visitor::Visitor;
use crate::convex::tolerance::tolerance;
use crate::convex::{Impact, Motion, triangles};
use crate::lanes::{Best, Lanes, Widest, f32x4};
use crate::math::{Aabb, Vector};
use crate::ray::Ray;

/// So many triangles are cast at together, at every width.
const GROUP: usize = 8;

/// A body's motion through a level.
#[derive(Clone, Copy)]
pub(super) struct Course<'a> {
    pub level: &'a dyn Level,
    pub body: &'a Visitor<'a>,
    pub motion: Motion,
    /// The path of a box that holds the body throughout, and its half extents.
    pub ray: Ray,
    pub half_extents: Vector,
}

/// A first touch, and whether it is well inside a face.
#[derive(Clone, Copy)]
pub(super) struct Touch<'a> {
    pub piece: Near<'a>,
    pub impact: Impact,
    pub is_face_on: bool,
}

impl<'a> Course<'a> {
    #[inline(always)]
    pub fn new(level: &'a dyn Level, body: &'a Visitor<'a>, motion: Motion) -> Self {
        // Turning a ball about its centre changes nothing.
        let swing = body.proxy.outline.swing();
        let motion =
            Motion { turn: if swing > 0.0 { motion.turn } else { Vector::ZERO }, ..motion };
        let mut bounds = body.bounds();
        if motion.turns() {
            let ball = Aabb { min: Vector::ZERO, max: Vector::ZERO }.grown(swing + body.radius());
            let near = bounds.grown(motion.turn.length() * swing);
            bounds = Aabb { min: near.min.larger(ball.min), max: near.max.lesser(ball.max) };
        }
        let bounds =
            bounds.grown(2.0 * body.slop + 2.0 * tolerance(0.0, motion.translation.max_norm()));
        let ray = Ray::new(bounds.center(), motion.translation).within(0.0, 1.0);
        Self { level, body, motion, ray, half_extents: bounds.half_extents() }
    }

    /// The most that the motion takes any point of the body against a unit vector.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn sinking(&self, normal: Vector) -> f32 {
        let Motion { translation, turn } = self.motion;
        let dipping = if self.motion.turns() {
            turn.cross(normal).length() * self.body.proxy.outline.swing()
        } else {
            0.0
        };
        dipping - translation.dot(normal)
    }

    /// A piece's first touch by the body, which may have been moved, unless that is sure to come after `until`.
    #[inline(never)]
    pub fn touch(&self, piece: &Near, body: &Visitor, until: f32) -> Option<Impact> {
        let stance = piece.stance(body);
        let is_late = stance.gap - self.sinking(stance.normal).larger(0.0) * until > piece.slop;
        if is_late {
            None
        } else {
            piece.first_touch(body, self.motion).filter(|impact| piece.is_felt(body, impact))
        }
    }

    #[inline(never)]
    pub fn first_touch(&self) -> Option<Touch<'a>> {
        let mut race = Race {
            course: self,
            first: None,
            until: 1.0,
            level: 0.0,
            waiting: &mut heapless::Vec::new(),
        };
        // A turn may bring the body to any plane.
        let mut sieve = Sieve::new(
            self.motion.translation,
            if self.motion.turns() { f32::INFINITY } else { 0.0 },
        );
        self.level.along(self.body, &self.ray, self.half_extents, &mut |part, number, piece| {
            sieve.add(self.body, (part, number, piece), &mut |piece, stance, lands| {
                race.enter(piece, stance, lands)
            });
            race.until
        });
        sieve.shake(self.body, &mut |piece, stance, lands| race.enter(piece, stance, lands));
        while !race.waiting.is_empty() {
            race.cast(false);
        }
        race.first
    }
}

struct Race<'c, 'a> {
    course: &'c Course<'a>,
    first: Option<Touch<'a>>,
    /// The first touch's time, or negative once one is at the start.
    until: f32,
    /// The height of that touch along its normal.
    level: f32,
    /// Triangles, with their planes' gaps and how far the whole motion closes those.
    waiting: &'c mut heapless::Vec<(Near<'a>, [f32; 2]), { 3 * GROUP }>,
}

impl<'a> Race<'_, 'a> {
    #[inline(never)]
    fn enter(
        &mut self,
        piece: &Near<'a>,
        stance @ &Stance { normal, lowest, gap }: &Stance,
        lands: bool,
    ) {
        let (Course { body, motion, .. }, sinking) = (self.course, self.course.sinking(normal));
        if self.is_beaten(piece, [gap, sinking]) {
        } else if lands && gap > piece.slop && !motion.turns() {
            let time = gap / sinking;
            self.finish(
                piece,
                Impact::new(time, along(normal, lowest + motion.translation * time, 0.0)),
                true,
            );
        } else if gap < 0.0 && piece.is_pierced(body, stance, piece.slop) {
            self.finish(piece, Impact { at_start: true, ..Impact::default() }, false);
        } else if motion.turns() || piece.facet().is_none() {
            piece
                .first_touch(body, *motion)
                .into_iter()
                .for_each(|impact| self.finish(piece, impact, false));
        } else if self.waiting.push((*piece, [gap, sinking])).is_ok() && self.waiting.is_full() {
            self.cast(true);
        }
    }

    /// Whether a piece is sure to be touched no earlier than the first so far, by its own plane or by that touch's.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn is_beaten(&self, piece: &Near, [gap, sinking]: [f32; 2]) -> bool {
        let (left, tie) = (gap - sinking.larger(0.0) * self.until, 0.25 * piece.slop);
        let Some(Touch { impact: Impact { contact, at_start, .. }, .. }) = &self.first else {
            return left > piece.slop;
        };
        let is_behind = || {
            let closed = -self.course.motion.translation.dot(contact.normal) * self.until;
            contact.converged
                && !self.course.motion.turns()
                && closed > 2.0 * piece.slop
                && piece.top(contact.normal) <= self.level + tie
        };
        *at_start || (gap > piece.slop && left >= -tie) || is_behind()
    }

    #[inline(never)]
    fn finish(&mut self, piece: &Near<'a>, impact: Impact, is_face_on: bool) {
        if piece.is_felt(self.course.body, &impact)
            && (self.first.is_none() || impact.time < self.until || impact.at_start)
        {
            self.until = if impact.at_start { -1.0 } else { impact.time };
            (self.first, self.level) = (
                Some(Touch { piece: *piece, impact, is_face_on }),
                impact.contact.point_a.dot(impact.contact.normal),
            );
        }
    }

    /// Casts the body at the first group of the triangles that may still win. A walk leaves stack for four lanes.
    #[inline(never)]
    fn cast(&mut self, is_in_walk: bool) {
        let (mut group, mut answers, mut count) =
            (heapless::Vec::<_, GROUP>::new(), [None; GROUP], 0);
        let (mut corners, body, until) =
            (heapless::Vec::<_, GROUP>::new(), self.course.body, self.until);
        for (place, (piece, closing)) in self.waiting.iter().enumerate() {
            if let Some(facet) = piece.facet()
                && !self.is_beaten(piece, *closing)
                && (group.push(place).is_err() || corners.push(&facet.corners).is_err())
            {
                break;
            }
            count += 1;
        }
        let translation = self.course.motion.translation * until;
        let first_touches = if is_in_walk {
            triangles::first_touches::<f32x4>
        } else {
            triangles::first_touches::<Best>
        };
        if Widest::WIDTH > 1 {
            first_touches(
                &corners,
                (&body.collider(), body.shape),
                translation,
                &mut |place, found| answers[place % GROUP] = Some(found),
            );
        }
        drop(corners);
        for (&place, answer) in group.iter().zip(&answers) {
            if let Some(&(piece, _)) = self.waiting.get(place)
                && self.until >= 0.0
                && let Some(impact) =
                    answer.unwrap_or_else(|| piece.first_touch(body, translation.into()))
            {
                self.finish(&piece, Impact { time: impact.time * until, ..impact }, false);
            }
        }
        let mut places = 0..;
        self.waiting.retain(|_| places.next() >= Some(count));
    }
}
