//! The first touch under a straight motion: a ray from the origin cast at the difference
//! (van den Bergen, "Ray Casting against General Convex Objects", 2004).

use super::analytic_cast::Entry;
use super::difference::{Frame, Probe, Vertex, likely_needed, seen_from};
use super::mpr;
use super::simplex::Simplex;
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;
use crate::shape::Core;

/// A tangent ray halves its way to the touch a dozen times, in up to a dozen steps each.
const MAX_STEPS: usize = 320;

/// The scaled difference lies within 2048 of the origin on every axis, and a unit of travel is at least 2.
const MAX_TRAVEL: f32 = 1024.0;

/// Where each lane stopped. One that neither hit nor missed ran into the cap, short of any touch.
pub(crate) struct LinearCast<const D: usize, R: Lanes> {
    pub time: R,
    /// A unit vector in a's frame.
    pub normal: Vector<D, R>,
    pub on_a: Vector<D, R>,
    /// Where the shapes met after some travel.
    pub hit: R::Mask,
    /// Where they touched or overlapped before any.
    pub at_start: R::Mask,
    pub missed: R::Mask,
}

/// Moves b by `motion`, given in the world's frame, for each unit of time up to `max_time`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn search<const D: usize, R: Lanes>(
    frame: &Frame<D, R>,
    probe: &impl Probe<D, R>,
    motion: Vector<D, R>,
    max_time: R,
    lanes: R::Mask,
) -> LinearCast<D, R> {
    let no = R::Mask::uniform(false);
    let unit = motion.max_norm().larger(R::splat(1e-30)).inverse_binade();
    let heading = frame.a_axes.apply_inverse(motion * unit);
    let max_travel = (max_time / unit * frame.scale).lesser(R::splat(MAX_TRAVEL));
    let mut slide = LinearCast {
        time: R::ZERO,
        normal: Vector::ZERO,
        on_a: Vector::ZERO,
        hit: no,
        at_start: no,
        missed: no,
    };
    let have_form = lanes & frame.is_round & frame.a.is_from(Core::Rod) & frame.b.is(Core::Ball);
    if have_form.any() {
        let (half, from) = (frame.a.half_extents, frame.b_position * frame.scale);
        let entry =
            Entry::into_rod(half[1] * frame.scale, frame.radius, frame.noise, from, heading);
        slide = LinearCast::of_entry(&entry, max_travel, frame.noise, have_form);
        slide.on_a = ((from + heading * slide.time) / frame.scale).clamped(half);
    }
    let sharp = lanes & !frame.is_round;
    if sharp.any() {
        slide.back_out(frame, probe, heading, max_travel, sharp);
    }
    let open = lanes & !slide.hit & !slide.missed & !slide.at_start;
    if open.any() {
        slide.close_in(frame, probe, heading, max_travel, open);
    }
    slide.time = (slide.time / frame.scale * unit).lesser(max_time);
    slide
}

/// The searches keep the travel along `heading` in place of the time.
impl<const D: usize, R: Lanes> LinearCast<D, R> {
    /// A closed form's answer for the masked lanes, which may be `slack` past `max_time` and still count.
    #[inline(always)]
    pub fn of_entry(entry: &Entry<D, R>, max_time: R, slack: R, lanes: R::Mask) -> Self {
        let (hit, at_start) = (
            lanes & entry.meets & entry.time.at_most(max_time + slack),
            lanes & entry.starts_inside,
        );
        let time = R::select(hit, entry.time.lesser(max_time), R::ZERO);
        Self {
            time,
            normal: entry.normal,
            on_a: Vector::ZERO,
            hit,
            at_start,
            missed: lanes & !hit & !at_start,
        }
    }

    /// Jumps to where the centres pass closest. Shapes that meet mostly overlap there, and MPR's cheap steps
    /// then find where the ray came in. Settles only what it can prove.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn back_out(
        &mut self,
        frame: &Frame<D, R>,
        probe: &impl Probe<D, R>,
        heading: Vector<D, R>,
        max_travel: R,
        lanes: R::Mask,
    ) {
        let middle = frame.inner().point.share_of(heading).larger(R::ZERO).lesser(max_travel);
        let shifted = seen_from(heading * middle, probe);
        let (portal, capped) =
            mpr::exit(frame, &shifted, heading * (-R::ONE / heading.safe_length()), lanes);
        let share = R::ONE / portal.normal.safe_length();
        let (normal, height) = (portal.normal * share, portal.height * share);
        // The ray's clearance from the support plane, at its start and at its end.
        let (closing, skin) = (-normal.dot(heading), frame.share(0.25));
        let (first, last) = (closing * middle - height, closing * (middle - max_travel) - height);
        let starts_clear = lanes
            & !capped
            & first.greater(skin)
            & portal.normal.max_norm().greater(R::splat(mpr::SHORTEST_NORMAL));
        self.missed = self.missed | (starts_clear & last.greater(skin));
        let may_hit = starts_clear & !portal.apart & !self.missed;
        if likely_needed::<R>(may_hit) {
            let travel = (first / closing).lesser(max_travel);
            let at = heading * (travel - middle);
            let touch = Vertex::blend(&portal.corners, at);
            let hit = may_hit & (touch.point - at).length().at_most(frame.share(0.75));
            self.keep(hit, travel, normal, touch.on_a);
            self.hit = self.hit | hit;
        }
    }

    #[inline(always)]
    fn keep(&mut self, lanes: R::Mask, travel: R, normal: Vector<D, R>, on_a: Vector<D, R>) {
        self.time = R::select(lanes, travel, self.time);
        self.normal = Vector::select(lanes, normal, self.normal);
        self.on_a = Vector::select(lanes, on_a, self.on_a);
    }

    /// A distance search runs from the ray's current point. Each support plane that has the point in front
    /// of it is ground that the ray may safely cover, so the point never passes the surface.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close_in(
        &mut self,
        frame: &Frame<D, R>,
        probe: &impl Probe<D, R>,
        heading: Vector<D, R>,
        max_travel: R,
        lanes: R::Mask,
    ) {
        let (skin, precision, near) = (frame.share(0.25), frame.share(0.5), frame.share(0.75));

        let no = R::Mask::uniform(false);
        let (mut open, mut hit, mut missed, mut has_moved) = (lanes, no, no, no);
        let mut simplex = Simplex::new(frame.inner());
        let (mut apex, mut enclosed) = (Vertex::default(), no);
        let (mut travel, mut position, mut normal) = (R::ZERO, Vector::ZERO, simplex.direction);
        let (mut length, mut height) = (normal.safe_length(), R::ZERO);

        for step in 0..MAX_STEPS {
            let direction = simplex.direction;
            let mut vertex = probe(direction, open);
            vertex.point -= position;
            let reach = direction.dot(vertex.point);
            let clearance = -reach - frame.radius * length;
            let mut advancing = open & clearance.greater(skin * length);

            // Rounded shapes touch while their cores are still apart, once that distance is known.
            let arrived = open
                & !advancing
                & Mask::uniform(step > 0)
                & !(reach - height).greater(precision * length);
            normal = Vector::select(advancing | arrived, direction, normal);
            (hit, open) = (hit | arrived, open & !arrived);

            let mut old = simplex.corners;
            let mut waiting = [open, no, no];
            if advancing.any() {
                let closing = -direction.dot(heading);
                let farther = travel + clearance / closing;
                // The skin lets shapes that end exactly touching meet in spite of rounding.
                let reaches = closing.greater(R::ZERO)
                    & (clearance - skin * length).at_most((max_travel - travel) * closing);
                missed = missed | (advancing & !reaches);
                (open, advancing) = (open & !missed, advancing & reaches);
                travel = R::select(advancing, farther.lesser(max_travel), travel);
                has_moved = has_moved | advancing;

                // The simplex's nearest part is lost in the move, so it is built again from the new vertex.
                let shift = heading * travel - position;
                position = heading * travel;
                waiting = [open, advancing & simplex.has_second, advancing & simplex.has_third];
                for corner in &mut old {
                    corner.point -= shift;
                }
                simplex.restart(advancing, &Vertex { point: vertex.point - shift, ..vertex });
            }
            if open.none() {
                break;
            }
            if step == 0 {
                // The inner point only gave the first direction.
                simplex.restart(open & !advancing, &vertex);
                waiting = [no; 3];
            }

            old[0].replace(!advancing, &vertex);
            for (corner, waiting) in old.iter().zip(waiting) {
                if waiting.none() {
                    break;
                }
                let gain = simplex.direction.dot(corner.point) - simplex.height();
                let helps = waiting
                    & (!advancing | gain.greater(skin * simplex.direction.taxicab_length()));
                if helps.any() {
                    let closes = simplex.insert(corner, helps & !enclosed);
                    apex.replace(closes, corner);
                    enclosed = enclosed | closes;
                }
            }
            (length, height) = (simplex.direction.safe_length(), simplex.height());
            let met = open & (enclosed | height.at_least(-near * length));
            (hit, open) = (hit | met, open & !met);
            if open.none() {
                break;
            }
        }

        let normal = normal * (R::ONE / normal.safe_length());
        let touch = simplex.point_near(normal * -frame.radius, &apex, enclosed);
        self.keep(lanes, travel, normal, touch.on_a);
        (self.hit, self.at_start, self.missed) = (
            self.hit | (hit & has_moved),
            self.at_start | (hit & !has_moved),
            self.missed | missed,
        );
    }
}
