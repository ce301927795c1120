//! A moving body against a level.
//!
//! A body that starts clear meets a real contact first. Seams matter only once a filter has let it into a surface.

use core::ops::ControlFlow::{Break, Continue};

use super::first_touch::{Course, Touch};
use super::near::{Name, Near, along};
use super::planes::{PLANES, Planes};
use super::source::{Level, Part};
use super::tangent::Tangent;
use super::visitor::Visitor;
use crate::QueryError;
use crate::composite::Piece;
use crate::convex::{Contact, Impact, Motion};
use crate::lanes::Lanes;
use crate::math::Vector;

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
    let course = &Course::new(level, body, motion);
    let Touch { piece, impact, is_face_on } = course.first_touch()?;
    let mut search =
        Search { course, accept, until: 1.0, found: None, ground: heapless::Vec::new() };
    search.offer_first(&piece, impact, is_face_on);
    if search.found.is_none() {
        search.go_on(impact.time);
    }
    search.found
}

struct Search<'a> {
    course: &'a Course<'a>,
    accept: &'a dyn Fn(Name, &Impact) -> bool,
    until: f32,
    found: Option<(Name, Impact)>,
    /// The planes of the first touch, and in a last place that of the latest impact.
    ground: heapless::Vec<Tangent, { PLANES + 1 }>,
}

impl<'a> Search<'a> {
    #[inline(never)]
    fn body_at(&self, body: &Visitor<'a>, time: f32) -> Visitor<'a> {
        match self.course.motion.turns() {
            true => body.at(self.course.motion.apply(body.pose, time)),
            false => body.moved(self.course.motion.translation * time),
        }
    }

    /// The steepest riser, which is the one that a sunk body is deepest in.
    #[inline(never)]
    fn riser(&self, piece: &Near, body: &Visitor, contact: &Contact) -> Option<(Near<'a>, Vector)> {
        let (mut steepest, mut most, mut count) = (None, 0.0, 0);
        let visit = &mut |part: &Part, number, other: &Piece<'a>| {
            body.count_piece();
            let other = &part.near(number, other);
            if let Some(ascent) = other.ascent(piece, body, contact) {
                let slope = ascent.normalized().dot(contact.normal);
                (steepest, most) =
                    if slope > most { (Some((*other, ascent)), slope) } else { (steepest, most) };
                count += 1;
            }
            // The hub of a fan has no end of them.
            if count < 8 { Continue(()) } else { Break(()) }
        };
        // An impact that is not looked into keeps its normal, and so may stop the body but never lets it through.
        body.rationed(false, || self.course.level.within(body, &piece.spot(contact), visit));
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
        impact.contact.point_a += self.course.body.origin;
        impact.contact.point_b += self.course.body.origin;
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
            let body = &self.body_at(self.course.body, impact.time);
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
        Planes::with(self.course.level, body, within, &mut |_, planes| {
            for plane in &planes.all {
                let mut contact = plane.contact();
                let _ = self.ground.push(plane.tangent);
                // Of the planes that a landing body is all but on, the first that it runs into stops it.
                if !impact.at_start {
                    (contact.distance, contact.point_b) = (0.0, contact.point_a);
                }
                if impact.at_start
                    || (self.found.is_none() && self.course.sinking(plane.normal) > 0.0)
                {
                    self.offer(plane.owner.name, Impact { contact, ..*impact });
                }
            }
        });
        !self.ground.is_empty()
    }

    /// Looks past a first touch that was refused.
    #[inline(never)]
    fn go_on(&mut self, start: f32) {
        let (&Course { level, body, ray, half_extents, .. }, count) =
            (self.course, self.ground.len());
        level.along(body, &ray, half_extents, &mut |part, number, piece| {
            let piece = &part.near(number, piece);
            // A piece behind a plane that the body is on, and does not move into, cannot stop it.
            let mut planes = self.ground.iter().take(count);
            let is_passed = planes
                .any(|plane| plane.hides(piece) && self.course.sinking(plane.normal) <= piece.slop);
            if !is_passed
                && let Some(impact) = self.course.touch(piece, body, self.until)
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
            impact.contact = piece
                .sided_contact(self.course.body, &piece.stance(self.course.body), f32::INFINITY)?
                .0;
        }
        let Contact { point_a, distance, .. } = impact.contact;
        let mut lift = if let Some(plane) = flush {
            impact.contact = along(plane.normal, point_a, distance);
            plane.normal * (4.0 * piece.slop - plane.gap)
        } else if let Some(riser) = self.judge(piece, self.course.body, &mut impact) {
            return self.past_ghost(piece, impact, riser);
        } else {
            self.ground.truncate(count);
            let _ = self.ground.push(Tangent::new(piece, &impact.contact));
            impact.contact.normal * (4.0 * piece.slop - distance)
        };
        if !(impact.at_start && self.course.motion.turns()) {
            return Some(impact);
        }
        // As it turns, another part of the body may land on what it touches already.
        self.offer(piece.name, impact);
        let body = &self.course.body.moved(lift);
        let mut later =
            self.course.touch(piece, body, self.until).filter(|later| !later.at_start)?;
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
                self.way_off(&riser, &self.body_at(self.course.body, felt.time).moved(lift))?;
            let slop = piece.slop.larger(riser.slop);
            is_sunk |= attempt > 0 && gap < -4.0 * slop;
            // Pieces that the body only just meets can be each other's risers, and one of them must stop it.
            if attempt == ATTEMPTS {
                (!is_sunk).then_some(())?;
                break;
            }
            lift += normal * (4.0 * slop - gap.lesser(0.0));
            let body = &self.course.body.moved(lift);
            felt = self.course.touch(piece, body, 1.0)?;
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
