//! Prepared hulls against their own points, and mass properties against the bounds that hold for any convex solid.

use crampon::math::Vector;
use crampon_fuzz::convex::hull_judge::judge_hull;
use crampon_fuzz::convex::judge::{Verdict, point_slack, require};
use crampon_fuzz::convex::reference::{Core, dot, times, widen};
use crampon_fuzz::{Input, Standing};

use crate::Subject;

pub fn check<const D: usize>(input: &mut Input, shape: &Subject<D>) -> Verdict {
    let (body, standing) = (shape.body, Standing::of_body(shape.body));
    if let (Core::Hull(points), Standing::Ordinary) = (&body.core, standing) {
        let points: Vec<_> = points.iter().map(|&point| Vector(point).resized::<D>().0).collect();
        judge_hull(&points, &mut input.rng());
    }
    let along = widen(Vector(input.vector::<D>(1.0)).normalized().0);
    // An integral takes as long as a hundred other cases, and the inertia of a vast shape overflows.
    if !input.one_in(16) || dot(along, along) < 0.5 || body.size_and_reach().1 > 1e6 {
        return Ok(());
    }
    standing.judge("mass", shape.posed.mass_properties(1.0), |found| {
        let (low, high, slack) =
            (-body.height(times(along, -1.0)), body.height(along), point_slack(body, body));
        let (width, center) = (high - low, dot(widen(found.center.0), along));
        require(body.outside_by(widen(found.center.0)) <= slack, || {
            format!("{found:?}: the centre is outside")
        })?;
        if !found.mass.is_normal() || !found.inertia[2][2].is_normal() {
            return Ok(());
        }
        // Of all convex solids a cone has its centre nearest to one end, a double cone the least spread and a prism the most.
        let inertia = found.inertia.map(widen);
        let trace = inertia[0][0] + inertia[1][1] + inertia[2][2];
        let variance = (0.5 * trace * dot(along, along)
            - dot(inertia.map(|row| dot(row, along)), along))
            / f64::from(found.mass);
        let (share, rounding) =
            (1.0 / (D + 1) as f64, 1e-3 * trace / f64::from(found.mass) + slack * width);
        let is_centered = (center - low).min(high - center) >= 0.99 * share * width - slack;
        let spreads = width * width * 0.99 * 0.5 * share / (D + 2) as f64 - rounding
            ..=width * width * 1.01 / 12.0 + rounding;
        require(is_centered && spreads.contains(&variance), || {
            format!("{found:?} along {along:?}, from {low} to {high}")
        })
    })
}
