//! The first touch under a straight motion: a ray from the origin cast at the difference
//! (van den Bergen, "Ray Casting against General Convex Objects", 2004).

use super::analytic;
use super::analytic_cast::Entry;
use super::difference::{Difference, Vertex, likely_needed};
use super::gjk::{Gjk, Role, Stop};
use super::mpr;
use crate::convex::method::Method;
use crate::convex::tolerance::LEAST_LENGTH;
use crate::lanes::{Lanes, Mask};
use crate::math::{Matrix, Vector};
use crate::shape::Kind;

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
    (motion, a_axes): (Vector<D, R>, &Matrix<D, R>),
    max_time: R,
    lanes: R::Mask,
) -> LinearCast<D, R> {
    let no = R::Mask::uniform(false);
    let unit = motion.max_norm().larger(R::splat(LEAST_LENGTH)).inverse_binade();
    let heading = a_axes.apply_inverse(motion * unit);
    let max_travel = (max_time / unit * pair.scale).lesser(R::splat(MAX_TRAVEL));
    let mut cast = LinearCast {
        time: R::ZERO,
        normal: Vector::ZERO,
        on_a: Vector::ZERO,
        hit: no,
        at_start: no,
        missed: no,
    };
    if method == Method::Analytic {
        let is_ray_on_rod = lanes & pair.a.is(Kind::RODS) & pair.b.is(Kind::BALL);
        if is_ray_on_rod.any() {
            let (half, from) = (pair.a.outline.half_extents, pair.b_position * pair.scale);
            let entry =
                Entry::into_rod(half[1] * pair.scale, pair.radius, pair.noise, from, heading);
            cast = LinearCast::of_entry(&entry, max_travel, pair.noise, is_ray_on_rod);
            cast.on_a = ((from + heading * cast.time) / pair.scale).clamped(half);
        }
        if (!pair.a.is(Kind::RODS) | !pair.b.is(Kind::BALL)).any() {
            cast.approach(pair, heading, max_travel, lanes & !is_ray_on_rod);
        }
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

    /// Newton's method on a distance that has a closed form. Settles only what it can prove.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn approach(
        &mut self,
        pair: &Difference<D, R>,
        heading: Vector<D, R>,
        max_travel: R,
        lanes: R::Mask,
    ) {
        /// A ray that is not tangent takes about four.
        const MAX_APPROACHES: usize = 16;
        let (mut open, mut travel, unscale) = (lanes, R::ZERO, R::ONE / pair.scale);
        for step in 0..MAX_APPROACHES {
            let closest = analytic::closest(pair, pair.b_position + heading * (travel * unscale));
            let (normal, gap, is_proved) = closest.normal(pair, Some(heading * travel), open);
            let (clearance, skin) = (gap - pair.radius, pair.share(0.25));
            let arrived = is_proved & clearance.at_most(skin);
            if arrived.any() {
                self.keep(arrived, travel, normal, closest.on_a);
                let is_start = R::Mask::uniform(step == 0);
                (self.hit, self.at_start) =
                    (self.hit | (arrived & !is_start), self.at_start | (arrived & is_start));
            }
            open = self.advance(
                &mut travel,
                (clearance, skin),
                -normal.dot(heading),
                max_travel,
                is_proved & !arrived,
            );
            if open.none() {
                break;
            }
        }
    }

    /// Moves the masked lanes up to a plane, and returns those that reach it; the others have missed. The skin lets
    /// shapes that end exactly touching meet in spite of rounding.
    #[inline(always)]
    fn advance(
        &mut self,
        travel: &mut R,
        (clearance, skin): (R, R),
        closing: R,
        max_travel: R,
        lanes: R::Mask,
    ) -> R::Mask {
        let reaches = lanes
            & closing.greater(R::ZERO)
            & (clearance - skin).at_most((max_travel - *travel) * closing);
        self.missed = self.missed | (lanes & !reaches);
        *travel = R::select(reaches, (*travel + clearance / closing).lesser(max_travel), *travel);
        reaches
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
        let (skin, no) = (pair.share(0.25), R::Mask::uniform(false));
        // Rounded shapes touch while their cores are still apart, once that distance has converged.
        let stop = Stop {
            near: pair.share(0.75),
            far: R::splat(f32::INFINITY),
            precision: pair.share(0.5),
        };
        let mut gjk = Gjk::new();
        (gjk.open, gjk.simplex.direction) = (lanes, -pair.inner().point);
        gjk.length = gjk.simplex.direction.safe_length();
        let (mut travel, mut position, mut normal) = (R::ZERO, Vector::ZERO, gjk.simplex.direction);
        let mut has_moved = no;

        for step in 0..MAX_STEPS {
            let (direction, length, was_open) = (gjk.simplex.direction, gjk.length, gjk.open);
            let [second, third, fourth] = gjk.simplex.corners;
            let mut vertices =
                [pair.support_from(Some(position), direction, gjk.open), second, third, fourth];
            let clearance = -direction.dot(vertices[0].point) - pair.radius * length;
            let mut advancing = gjk.open & clearance.greater(skin * length);
            if advancing.any() {
                advancing = self.advance(
                    &mut travel,
                    (clearance, skin * length),
                    -direction.dot(heading),
                    max_travel,
                    advancing,
                );
                gjk.open = gjk.open & !self.missed;
                has_moved = has_moved | advancing;
                let shift = heading * travel - position;
                position = heading * travel;
                for vertex in &mut vertices {
                    vertex.point = Vector::select(advancing, vertex.point - shift, vertex.point);
                }
            }

            // A move loses the simplex's nearest part, so it is built again from the new vertex and the old ones.
            let (is_start, has) =
                (R::Mask::uniform(step == 0), [gjk.simplex.has_second, gjk.simplex.has_third]);
            let mut role =
                Role { first: advancing | is_start, asked: !(advancing | is_start), guessed: no };
            for (vertex, has_next) in vertices.iter().zip([!is_start, has[0], has[1], no]) {
                let wanted = gjk.open & (role.first | role.asked | role.guessed);
                if wanted.none() {
                    break;
                }
                gjk.last.replace(wanted, vertex);
                gjk.step(vertex, role, stop);
                role = Role { first: no, asked: no, guessed: advancing & has_next };
            }
            normal = Vector::select(advancing | (was_open & gjk.converged), direction, normal);
            if gjk.open.none() {
                break;
            }
        }

        let (normal, hit) = (normal * (R::ONE / normal.safe_length()), gjk.near | gjk.converged);
        let touch = gjk.simplex.point_near(normal * -pair.radius, &gjk.last, gjk.enclosed);
        self.keep(lanes, travel, normal, touch.on_a);
        (self.hit, self.at_start) =
            (self.hit | (hit & has_moved), self.at_start | (hit & !has_moved));
    }
}
