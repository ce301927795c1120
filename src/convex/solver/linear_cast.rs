//! The first touch under a straight motion: a ray from the origin cast at the difference
//! (van den Bergen, "Ray Casting against General Convex Objects", 2004).

use super::analytic_cast::Entry;
use super::difference::{Difference, Vertex, likely_needed};
use super::mpr;
use super::simplex::Simplex;
use crate::convex::method::Method;
use crate::convex::tolerance::LEAST_LENGTH;
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;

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
    method: Method,
    pair: &Difference<D, R>,
    motion: Vector<D, R>,
    max_time: R,
    lanes: R::Mask,
) -> LinearCast<D, R> {
    let no = R::Mask::uniform(false);
    let unit = motion.max_norm().larger(R::splat(LEAST_LENGTH)).inverse_binade();
    let heading = pair.a_axes.apply_inverse(motion * unit);
    let max_travel = (max_time / unit * pair.scale).lesser(R::splat(MAX_TRAVEL));
    let mut cast = LinearCast {
        time: R::ZERO,
        normal: Vector::ZERO,
        on_a: Vector::ZERO,
        hit: no,
        at_start: no,
        missed: no,
    };
    if method.is_analytic() {
        let (half, from) = (pair.a.outline.half_extents, pair.b_position * pair.scale);
        let entry = Entry::into_rod(half[1] * pair.scale, pair.radius, pair.noise, from, heading);
        cast = LinearCast::of_entry(&entry, max_travel, pair.noise, lanes);
        cast.on_a = ((from + heading * cast.time) / pair.scale).clamped(half);
    } else if method == Method::Mpr {
        cast.back_out(pair, heading, max_travel, lanes);
    }
    let open = lanes & !cast.hit & !cast.missed & !cast.at_start;
    if open.any() {
        cast.close_in(pair, heading, max_travel, open);
    }
    cast.time = (cast.time / pair.scale * unit).lesser(max_time);
    cast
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
        pair: &Difference<D, R>,
        heading: Vector<D, R>,
        max_travel: R,
        lanes: R::Mask,
    ) {
        let middle = pair.inner().point.share_of(heading).larger(R::ZERO).lesser(max_travel);
        let (portal, capped) =
            mpr::exit(pair, heading * middle, heading * (-R::ONE / heading.safe_length()), lanes);
        let share = R::ONE / portal.normal.safe_length();
        let (normal, height) = (portal.normal * share, portal.height * share);
        // The ray's clearance from the support plane, at its start and at its end.
        let (closing, skin) = (-normal.dot(heading), pair.share(0.25));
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
            let hit = may_hit & (touch.point - at).length().at_most(pair.share(0.75));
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
        pair: &Difference<D, R>,
        heading: Vector<D, R>,
        max_travel: R,
        lanes: R::Mask,
    ) {
        let (skin, precision, near) = (pair.share(0.25), pair.share(0.5), pair.share(0.75));

        let no = R::Mask::uniform(false);
        let (mut open, mut hit, mut missed, mut has_moved) = (lanes, no, no, no);
        let mut simplex = Simplex::new(pair.inner());
        let (mut apex, mut enclosed) = (Vertex::default(), no);
        let (mut travel, mut position, mut normal) = (R::ZERO, Vector::ZERO, simplex.direction);
        let (mut length, mut height) = (normal.safe_length(), R::ZERO);

        for step in 0..MAX_STEPS {
            let direction = simplex.direction;
            let mut vertex = pair.support(direction, open);
            vertex.point -= position;
            let reach = direction.dot(vertex.point);
            let clearance = -reach - pair.radius * length;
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
        let touch = simplex.point_near(normal * -pair.radius, &apex, enclosed);
        self.keep(lanes, travel, normal, touch.on_a);
        (self.hit, self.at_start, self.missed) = (
            self.hit | (hit & has_moved),
            self.at_start | (hit & !has_moved),
            self.missed | missed,
        );
    }
}
