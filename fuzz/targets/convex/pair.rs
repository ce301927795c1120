//! The queries on two shapes.

use std::cell::LazyCell;

use crampon::convex::{self, Contact, Motion, PairCache, PenetrationEstimate, Scratch, WarmStart};
use crampon::shape::{Point, Support};
use crampon_fuzz::convex::judge::{self, Verdict, require};
use crampon_fuzz::convex::reference::{
    self, Body, Bounds, dot, signed_distance, sub, tolerance, widen,
};
use crampon_fuzz::{Input, Standing};

use crate::Subject;

/// A contact that was cut short need only separate.
fn contact<const D: usize>(a: &Body, b: &Body, truth: Bounds, found: &Contact<D>) -> Verdict {
    if found.converged {
        judge::contact(a, b, truth, found)
    } else {
        judge::separating(a, b, found)
    }
}

/// MPR's plane is the one through which the line between the inner points leaves the difference, so a move
/// along that line to the plane leaves the shapes touching. Where MPR goes astray another search takes over
/// and the answer is still valid, so this is what shows a wrong portal. It is asked of stout, deep pairs.
fn is_on_center_line<const D: usize>(
    a: &Subject<D>,
    b: &Subject<D>,
    depth: f64,
    found: PenetrationEstimate<D>,
) -> Verdict {
    let [(from, a_half), (to, b_half)] = [a, b].map(|Subject { posed, .. }| {
        let outline = posed.shape.outline();
        (widen(posed.pose.apply(outline.inner).0), outline.half_extents.0)
    });
    let (line, size) = (sub(to, from), a.body.size_and_reach().1 + b.body.size_and_reach().1);
    let least = (0.05 * size).max(100.0 * judge::point_slack(a.body, b.body));
    let is_stout = a_half.iter().chain(&b_half).all(|&half| f64::from(half) > least);
    let facing = dot(line, widen(found.normal.0));
    if !(is_stout && depth > least && facing > least) {
        return Ok(());
    }
    let moved = b.body.moved(line, [0.0; 3], f64::from(found.depth) / facing);
    let apart = reference::distance(a.body, &moved).low;
    require(apart <= least, || format!("{found:?} leaves the center line {apart:e} away"))
}

pub fn at_rest<const D: usize>(input: &mut Input, a: &Subject<D>, b: &Subject<D>) -> Verdict {
    let (subjects, first, second, a, b) = ((a, b), &a.posed, &b.posed, a.body, b.body);
    let (standing, truth) = (Standing::of_pair(a, b), LazyCell::new(|| signed_distance(a, b)));
    standing.judge("overlap", convex::overlap(first, second), |found| {
        judge::overlap(a, b, *truth, found)
    })?;
    standing.judge("estimate", convex::estimate_penetration(first, second), |found| {
        judge::estimate(a, b, *truth, found)?;
        found.map_or(Ok(()), |found| is_on_center_line(subjects.0, subjects.1, -truth.high, found))
    })?;
    standing.judge("distance", convex::distance(first, second), |found| {
        judge::distance(a, b, *truth, found)
    })?;
    standing
        .judge("contact", convex::contact(first, second), |found| contact(a, b, *truth, &found))?;

    let size = a.size_and_reach().0.min(b.size_and_reach().0) as f32;
    let limit = input.pick([0.0, 0.0, 0.01 * size, 0.25 * size, -0.01 * size, f32::INFINITY]);
    let limit = input.spoil(limit);
    let standing = if limit.is_nan() { Standing::Invalid } else { standing };
    let beyond = || {
        require(truth.high >= f64::from(limit) - tolerance(a, b), || {
            format!("nothing found at {:e}", truth.high)
        })
    };
    let within = |found: Option<Contact<D>>| {
        let Some(found) = found else { return beyond() };
        contact(a, b, *truth, &found)?;
        let is_within = f64::from(found.distance) <= f64::from(limit) + tolerance(a, b);
        require(is_within, || format!("{found:?} is past the limit"))
    };

    // A start left by the pair's last frame, or by any other pair.
    let (mut warm, mut before) = (WarmStart::COLD, *second);
    before.pose.position += input.vector(0.01 * size).into();
    if input.one_in(2) {
        before =
            (&Point as &dyn Support<D>).at(first.pose.position + input.vector(4.0 * size).into());
    }
    let _ = warm.contact(first, &before, f32::INFINITY);
    let step = input.vector(0.01 * size).into();
    let cold = &mut WarmStart::default();
    (|| {
        standing.judge("within", convex::contact_within(first, second, limit), within)?;
        standing.judge("stale start", warm.contact(first, second, limit), within)?;
        standing.judge("fresh start", warm.contact(first, second, limit), within)?;
        standing.judge(
            "small scratch",
            Scratch::<16>::new().contact(first, second, limit, cold),
            within,
        )?;
        standing.judge(
            "manifold",
            convex::manifold(first, second, limit),
            |found| match found {
                Some(found) if found.converged => judge::manifold(a, b, *truth, limit, &found),
                Some(found) => judge::unit_normal(found.normal.0).map(drop),
                None => beyond(),
            },
        )?;
        let (mut cache, mut before) = (PairCache::EMPTY, *second);
        before.pose.position += step;
        let _ = cache.manifold(first, &before, limit);
        let drift = f64::from((0.5 * limit).min(0.02 * size).max(0.0));
        standing.judge("cached", cache.manifold(first, second, limit), |found| match found {
            Some(found) if found.converged => judge::kept_manifold(a, b, *truth, drift, &found),
            Some(found) => judge::unit_normal(found.normal.0).map(drop),
            None => beyond(),
        })
    })()
    .map_err(|fault| format!("{fault}\n  within {limit:?}"))
}

pub fn sweep<const D: usize>(a: &Subject<D>, b: &Subject<D>, motions: [Motion<D>; 2]) -> Verdict {
    let answer = convex::sweep(&a.posed, motions[0], &b.posed, motions[1]);
    let (a, b) = (a.body, b.body);
    let standing = motions.iter().map(Standing::of_motion).fold(Standing::of_pair(a, b), Ord::max);
    let turns = motions.iter().any(|motion| motion.turn != Default::default());
    let verdict =
        standing.judge(
            if turns { "turning sweep" } else { "sweep" },
            answer,
            |found| match found {
                Some(found) if !found.contact.converged && found.at_start => {
                    judge::separating(a, b, &found.contact)
                }
                // Stopped by the cap, it promises a miss until then.
                Some(found) if !found.contact.converged && turns => {
                    let part = |whole: Motion<D>| {
                        Motion::new(whole.translation * found.time, whole.turn * found.time)
                    };
                    judge::sweep(a, b, motions.map(part), None)
                }
                _ => judge::sweep(a, b, motions, found),
            },
        );
    verdict.map_err(|fault| format!("{fault}\n  {motions:?}"))
}
