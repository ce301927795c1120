//! A moving body against a level.
//!
//! A body that starts clear meets a real contact first. Seams matter only once a filter has let it into a surface.

use core::ops::ControlFlow::{Break, Continue};

use super::near::{Name, Near, Stance, along};
use super::planes::{PLANES, Planes, Tangent};
use super::source::Level;
use super::surroundings::Surroundings;
use super::visitor::Visitor;
use crate::QueryError;
use crate::convex::tolerance::tolerance;
use crate::convex::{Contact, Impact, Motion};
use crate::lanes::Lanes;
use crate::math::{Aabb, Vector};
use crate::ray::Ray;

/// The first impact that a filter accepts: the earliest, and then the deepest.
#[inline(never)]
pub(crate) fn sweep(
    level: &dyn Level,
    body: &Visitor,
    motion: Motion,
    accept: &dyn Fn(Name, &Impact) -> bool,
) -> Option<(Name, Impact)> {
    if !motion.is_valid() {
        return body.noted(Err(QueryError::BadPlacement));
    }
    // Turning a ball about its centre changes nothing.
    let swing = body.proxy.outline.swing();
    let motion = Motion { turn: if swing > 0.0 { motion.turn } else { Vector::ZERO }, ..motion };
    let mut bounds = body.bounds();
    if motion.turns() {
        let ball = Aabb { min: Vector::ZERO, max: Vector::ZERO }.grown(swing + body.radius());
        let near = bounds.grown(motion.turn.length() * swing);
        bounds = Aabb { min: near.min.larger(ball.min), max: near.max.lesser(ball.max) };
    }
    let bounds =
        bounds.grown(2.0 * body.slop + 2.0 * tolerance(0.0, motion.translation.max_norm()));
    let path =
        (Ray::new(bounds.center(), motion.translation).within(0.0, 1.0), bounds.half_extents());
    let mut search = Search {
        level,
        body,
        motion,
        path,
        accept,
        until: 1.0,
        found: None,
        ground: heapless::Vec::new(),
    };
    let (piece, impact, is_face_on) = search.first_touch()?;
    search.offer_first(&piece, impact, is_face_on);
    if search.found.is_none() {
        search.go_on(impact.time);
    }
    search.found
}

struct Search<'a> {
    level: &'a dyn Level,
    body: &'a Visitor<'a>,
    motion: Motion,
    /// Of a box that holds the body throughout, with its half extents.
    path: (Ray, Vector),
    accept: &'a dyn Fn(Name, &Impact) -> bool,
    until: f32,
    found: Option<(Name, Impact)>,
    /// The planes of the first touch, and in a last place that of the latest impact.
    ground: heapless::Vec<Tangent, { PLANES + 1 }>,
}

impl<'a> Search<'a> {
    /// The most that the motion takes any point of the body against a unit vector.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn sinking(&self, normal: Vector) -> f32 {
        let Motion { translation, turn } = self.motion;
        let dipping = if self.motion.turns() {
            turn.cross(normal).length() * self.body.proxy.outline.swing()
        } else {
            0.0
        };
        dipping - translation.dot(normal)
    }

    /// A piece's first touch, unless that is sure to come after `until`, and whether it is well inside a face.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn touch(&self, piece: &Near, body: &Visitor, until: f32) -> Option<(Impact, bool)> {
        let stance @ Stance { normal, lowest, gap } = piece.stance(body);
        let sinking = self.sinking(normal);
        if gap - sinking.larger(0.0) * until > piece.slop {
            return None;
        } else if gap > piece.slop && gap <= sinking && !self.motion.turns() {
            let (time, facet) = (gap / sinking, piece.facet()?);
            let landing = lowest + self.motion.translation * time;
            if facet.is_under(landing, 2.0 * piece.slop) {
                return Some((Impact::new(time, along(normal, landing, 0.0)), true));
            }
        } else if gap < 0.0 && piece.is_pierced(body, &stance, piece.slop) {
            return Some((Impact { at_start: true, ..Impact::default() }, false));
        }
        let is_felt = |impact: &Impact| {
            impact.at_start || !(piece.faces_away(body) || piece.lacks(impact.contact.normal))
        };
        piece.first_touch(body, self.motion).filter(is_felt).map(|impact| (impact, false))
    }

    /// The earliest touch of any piece, with that piece's own normal.
    #[inline(never)]
    fn first_touch(&self) -> Option<(Near<'a>, Impact, bool)> {
        let (mut first, mut until) = (None::<(Near, Impact, bool)>, 1.0);
        self.level.along(self.body, &self.path.0, self.path.1, &mut |piece| {
            if let Some((impact, is_face_on)) = self.touch(piece, self.body, until)
                && first.is_none_or(|(other, first, _)| {
                    (impact.time, !impact.at_start, piece.name) < (first.time, true, other.name)
                })
            {
                (first, until) = (
                    Some((*piece, impact, is_face_on)),
                    if impact.at_start { -1.0 } else { impact.time },
                );
            }
            until
        });
        first
    }

    #[inline(never)]
    fn body_at(&self, body: &Visitor<'a>, time: f32) -> Visitor<'a> {
        match self.motion.turns() {
            true => body.at(self.motion.apply(body.pose, time)),
            false => body.moved(self.motion.translation * time),
        }
    }

    /// The steepest riser, which is the one that a sunk body is deepest in.
    #[inline(never)]
    fn riser(&self, piece: &Near, body: &Visitor, contact: &Contact) -> Option<(Near<'a>, Vector)> {
        let (mut steepest, mut most, mut count) = (None, 0.0, 0);
        let _ = self.level.within(body, &piece.spot(contact), &mut |other| {
            if let Some(ascent) = other.ascent(piece, body, contact) {
                let slope = ascent.normalized().dot(contact.normal);
                (steepest, most) =
                    if slope > most { (Some((*other, ascent)), slope) } else { (steepest, most) };
                count += 1;
            }
            // The hub of a fan has no end of them.
            if count < 8 { Continue(()) } else { Break(()) }
        });
        steepest
    }

    /// Gives an impact of a body its face's normal where that is as good, and else returns its riser.
    #[inline(never)]
    fn judge(
        &self,
        piece: &Near,
        body: &Visitor<'a>,
        Impact { time, contact, at_start }: &mut Impact,
    ) -> Option<Near<'a>> {
        let (body, distance) = (&self.body_at(body, *time), contact.distance);
        // A sweep that a cap stopped has not reached the piece, and there is no seam to judge.
        if !(*at_start || contact.converged) {
            return None;
        }
        let riser = piece
            .judge(body, &piece.stance(body), contact, &|contact| self.riser(piece, body, contact));
        *contact = Contact {
            converged: contact.converged,
            ..along(contact.normal, contact.point_a, distance)
        };
        riser
    }

    #[inline(never)]
    fn offer(&mut self, name: Name, mut impact: Impact) {
        impact.contact.point_a += self.body.origin;
        impact.contact.point_b += self.body.origin;
        let order = |name: Name, impact: &Impact| (impact.time, impact.contact.distance, name);
        if self.found.is_none_or(|(other, found)| order(name, &impact) < order(other, &found))
            && (self.accept)(name, &impact)
        {
            (self.found, self.until) = (Some((name, impact)), impact.time);
        }
    }

    /// Offers the first touch. Where other pieces share it, the body's planes there take its place.
    #[inline(always)]
    fn offer_first(&mut self, piece: &Near<'a>, mut impact: Impact, is_face_on: bool) {
        if !is_face_on && (impact.at_start || impact.contact.converged) {
            let body = &self.body_at(self.body, impact.time);
            let is_shared = impact.at_start || self.riser(piece, body, &impact.contact).is_some();
            if is_shared && self.offer_planes(body, 2.0 * piece.slop, &impact) {
                return;
            } else if impact.at_start {
                let Some((contact, _)) =
                    piece.sided_contact(body, &piece.stance(body), f32::INFINITY)
                else {
                    return;
                };
                impact.contact = contact;
            } else {
                let mut contact = impact.contact;
                piece.judge(body, &piece.stance(body), &mut contact, &|_| None);
                impact.contact.normal = contact.normal;
            }
        }
        let _ = self.ground.push(Tangent::new(piece, &impact.contact));
        self.offer(piece.name, impact);
    }

    #[inline(never)]
    fn offer_planes(&mut self, body: &Visitor, within: f32, impact: &Impact) -> bool {
        let (mut around, mut planes) =
            (Surroundings::new(self.level, body, within), Planes::default());
        planes.find(&mut around);
        for plane in &planes.all {
            let mut contact = plane.contact();
            let _ = self.ground.push(plane.tangent);
            // Of the planes that a landing body is all but on, the first that it runs into stops it.
            if !impact.at_start {
                (contact.distance, contact.point_b) = (0.0, contact.point_a);
            }
            if impact.at_start || (self.found.is_none() && self.sinking(plane.normal) > 0.0) {
                self.offer(plane.owner.name, Impact { contact, ..*impact });
            }
        }
        !planes.all.is_empty()
    }

    /// Looks past a first touch that was refused.
    #[inline(never)]
    fn go_on(&mut self, start: f32) {
        let (level, body, (ray, half_extents), count) =
            (self.level, self.body, self.path, self.ground.len());
        level.along(body, &ray, half_extents, &mut |piece| {
            // A piece behind a plane that the body is on, and does not move into, cannot stop it.
            let mut planes = self.ground.iter().take(count);
            let is_passed =
                planes.any(|plane| plane.hides(piece) && self.sinking(plane.normal) <= piece.slop);
            if !is_passed
                && let Some((impact, _)) = self.touch(piece, body, self.until)
                && impact.time <= self.until
                && let Some(impact) = self.corrected(piece, impact, count)
            {
                self.offer(piece.name, Impact { time: impact.time.larger(start), ..impact });
            }
            self.until
        });
    }

    /// The impact that a piece gives a body which may be partly inside the surface, if it gives one.
    #[inline(never)]
    fn corrected(&mut self, piece: &Near, mut impact: Impact, count: usize) -> Option<Impact> {
        let flush = self.ground.iter().find(|plane| plane.has_behind(piece).1).copied();
        if impact.at_start {
            impact.contact =
                piece.sided_contact(self.body, &piece.stance(self.body), f32::INFINITY)?.0;
        }
        let Contact { point_a, distance, .. } = impact.contact;
        let mut lift = if let Some(plane) = flush {
            impact.contact = along(plane.normal, point_a, distance);
            plane.normal * (4.0 * piece.slop - plane.gap)
        } else if let Some(riser) = self.judge(piece, self.body, &mut impact) {
            return self.past_ghost(piece, impact, riser);
        } else {
            self.ground.truncate(count);
            let _ = self.ground.push(Tangent::new(piece, &impact.contact));
            impact.contact.normal * (4.0 * piece.slop - distance)
        };
        if !(impact.at_start && self.motion.turns()) {
            return Some(impact);
        }
        // As it turns, another part of the body may land on what it touches already.
        self.offer(piece.name, impact);
        let body = &self.body.moved(lift);
        let (mut later, _) =
            self.touch(piece, body, self.until).filter(|(later, _)| !later.at_start)?;
        let is_real = self.judge(piece, body, &mut later).is_none();
        lift = later.contact.normal * lift.dot(later.contact.normal);
        later.contact = along(later.contact.normal, later.contact.point_a, -lift.length());
        is_real.then_some(later)
    }

    /// The normal along which a body leaves a piece that it is on, and its distance along that.
    #[inline(never)]
    fn way_off(&self, piece: &Near, body: &Visitor) -> Option<(Vector, f32)> {
        if let Some(plane) = self.ground.iter().find(|plane| plane.has_behind(piece).1) {
            return Some((plane.normal, body.lowest(plane.normal).dot(plane.normal) - plane.level));
        }
        let stance = piece.stance(body);
        let (mut contact, _) = piece.sided_contact(body, &stance, f32::INFINITY)?;
        let riser =
            piece.judge(body, &stance, &mut contact, &|contact| self.riser(piece, body, contact));
        if riser.is_none() || stance.normal == Vector::ZERO || contact.distance > -2.0 * piece.slop
        {
            return Some((contact.normal, contact.distance));
        }
        // Under a body that overhangs it, a triangle's plane is far deeper than the surface is.
        let under = |plane: &Tangent| body.lowest(plane.normal).dot(plane.normal) - plane.level;
        Some((
            stance.normal,
            stance
                .gap
                .larger(self.ground.iter().map(under).fold(2.0 * contact.distance, f32::lesser)),
        ))
    }

    /// What the body would feel of a piece if it were not sunk into the riser of its impact.
    #[inline(never)]
    fn past_ghost(&self, piece: &Near, impact: Impact, mut riser: Near<'a>) -> Option<Impact> {
        const ATTEMPTS: usize = 3;
        let (mut lift, mut felt, mut is_sunk) = (Vector::ZERO, impact, false);
        for attempt in 0..=ATTEMPTS {
            let (normal, gap) =
                self.way_off(&riser, &self.body_at(self.body, felt.time).moved(lift))?;
            let slop = piece.slop.larger(riser.slop);
            is_sunk |= attempt > 0 && gap < -slop;
            // Pieces that the body only just meets can be each other's risers, and one of them must stop it.
            if attempt == ATTEMPTS {
                (!is_sunk).then_some(())?;
                break;
            }
            lift += normal * (4.0 * slop - gap.lesser(0.0));
            let body = &self.body.moved(lift);
            (felt, _) = self.touch(piece, body, 1.0)?;
            if felt.at_start {
                felt.contact = piece.sided_contact(body, &piece.stance(body), f32::INFINITY)?.0;
            }
            match self.judge(piece, body, &mut felt) {
                Some(next) => riser = next,
                None => break,
            }
        }
        let Contact { normal, point_a, distance, .. } = felt.contact;
        Some(match impact.at_start {
            true => Impact {
                contact: along(normal, point_a, distance - lift.dot(normal).larger(0.0)),
                ..felt
            },
            false => Impact::new(impact.time, along(normal, impact.contact.point_a, 0.0)),
        })
    }
}
