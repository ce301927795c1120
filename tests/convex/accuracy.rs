//! Every single query against the reference, on every family.

use crampon::convex::{
    Scratch, WarmStart, contact, contact_within, distance, estimate_penetration, overlap,
};
use crampon::math::Vector;

use crate::families::Kernel;
use crate::judge::{self, Verdict, require};
use crate::reference::{Body, Bounds, Core, length, signed_distance, sub, times, tolerance, widen};
use crate::{COUNT, for_all_families};

fn every_query<const D: usize>(a: &Kernel<D>, b: &Kernel<D>, truth: Bounds) -> Verdict {
    let (posed_a, posed_b, a, b) = (&a.posed(), &b.posed(), &a.body, &b.body);
    let text = |error| format!("{error:?}");
    judge::overlap(a, b, truth, overlap(posed_a, posed_b).map_err(text)?)?;
    judge::estimate(a, b, truth, estimate_penetration(posed_a, posed_b).map_err(text)?)?;
    judge::distance(a, b, truth, distance(posed_a, posed_b).map_err(text)?)?;
    judge::contact(a, b, truth, &contact(posed_a, posed_b).map_err(text)?)?;
    judge::contact(b, a, truth, &contact(posed_b, posed_a).map_err(text)?)?;
    match contact_within(posed_a, posed_b, 0.0).map_err(text)? {
        Some(found) => judge::contact(a, b, truth, &found).and(judge::overlap(a, b, truth, true)),
        None => require(truth.high >= -tolerance(a, b), || "an overlapping pair left early".into()),
    }
}

fn with_warm_starts<const D: usize>() -> impl FnMut(&Kernel<D>, &Kernel<D>) -> Verdict {
    let mut warm = WarmStart::COLD;
    move |a, b| {
        let truth = signed_distance(&a.body, &b.body);
        every_query(a, b, truth).map_err(|fault| format!("{fault}; {truth:?}"))?;
        // The first start is another pair's, and the second is this pair's own.
        ["stale", "fresh"].into_iter().try_for_each(|start| {
            let found = warm.contact(&a.posed(), &b.posed(), f32::INFINITY).unwrap().unwrap();
            judge::contact(&a.body, &b.body, truth, &found)
                .map_err(|fault| format!("{start} start: {fault}; {truth:?}"))
        })
    }
}

#[test]
fn pairs_in_space_agree_with_the_reference() {
    for_all_families::<3>(*COUNT, with_warm_starts());
}

#[test]
fn pairs_in_the_plane_agree_with_the_reference() {
    for_all_families::<2>(*COUNT, with_warm_starts());
}

fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn parse_shape(text: &str) -> Kernel<3> {
    let (kind, rest) = text.trim().split_once(' ').unwrap();
    let values: Vec<f32> = numbers(rest).into_iter().map(|value| value as f32).collect();
    let [x, y, z, i, j, k, w, rounding, ref lengths @ ..] = values[..] else { panic!("{text}") };
    let core = match (kind, lengths) {
        ("sphere", &[radius]) => Core::Sphere(radius),
        ("box", &[x, y, z]) => Core::Box([x, y, z]),
        ("ellipsoid", &[x, y, z]) => Core::Ellipsoid([x, y, z]),
        ("capsule", &[radius, half]) => Core::Capsule(radius, half),
        ("cylinder", &[radius, half]) => Core::Cylinder(radius, half),
        ("cone", &[radius, half]) => Core::Cone(radius, half),
        _ => Core::Hull(lengths.as_chunks().0.to_vec()),
    };
    Kernel::new(Body::new(core, rounding, [x, y, z], [i, j, k, w]))
}

#[test]
fn pairs_from_bug_reports_are_right_and_prove_the_reference() {
    for line in include_str!("reported.txt").lines().filter(|line| !line.starts_with('#')) {
        let [name, bounds, a, b] = line.split('|').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let (a, b, bounds) = (parse_shape(a), parse_shape(b), numbers(bounds));
        assert_eq!(
            every_query(&a, &b, Bounds { low: bounds[0], high: bounds[1], normal: [0.0; 3] }),
            Ok(()),
            "{name}"
        );
        let (own, slack) = (signed_distance(&a.body, &b.body), tolerance(&a.body, &b.body) / 50.0);
        assert!(own.low <= bounds[1] + slack && own.high >= bounds[0] - slack, "{name}: {own:?}");
    }
}

#[test]
fn the_smallest_scratch_always_separates_and_is_right_where_it_says_so() {
    let (mut scratch, mut cut_short) = (Scratch::<8>::new(), 0);
    for_all_families::<3>(*COUNT / 4, |a, b| {
        let found = scratch
            .contact(&a.posed(), &b.posed(), f32::INFINITY, &mut WarmStart::default())
            .unwrap()
            .unwrap();
        cut_short += usize::from(!found.converged);
        match found.converged {
            true => judge::contact(&a.body, &b.body, signed_distance(&a.body, &b.body), &found),
            false => judge::separating(&a.body, &b.body, &found),
        }
    });
    assert!(cut_short > 0);
}

#[test]
fn bounds_hold_the_shape_and_are_tight() {
    for_all_families::<3>(*COUNT / 4, |a, _| {
        let bounds = a.posed().bounds().unwrap();
        let slack = 4e-6 * (a.body.size_and_reach().1 + length(a.body.position));
        (0..3).try_for_each(|axis| {
            let along = widen(Vector::<3>::axis(axis).0);
            let above = f64::from(bounds.max[axis]) - a.body.height(along);
            let below = -f64::from(bounds.min[axis]) - a.body.height(times(along, -1.0));
            require([above, below].iter().all(|room| (0.0..=slack).contains(room)), || {
                format!("{above:e}, {below:e}")
            })
        })
    });
}

fn points_are_placed_rightly<const D: usize>(a: &Kernel<D>, b: &Kernel<D>) -> Verdict {
    let (point, at) = (b.posed().pose.position, Body::point(b.body.position, D == 2));
    let truth = signed_distance(&a.body, &at);
    judge::overlap(&a.body, &at, truth, a.posed().contains(point).unwrap())?;
    let closest = widen(a.posed().closest_point(point).unwrap().0);
    judge::points_on_shapes(&a.body, closest, &at, at.position)?;
    let away = length(sub(closest, at.position));
    require(away <= truth.high.max(0.0) + judge::point_slack(&a.body, &at), || {
        format!("the closest point is {away} away")
    })
}

#[test]
fn containment_and_closest_points_agree_with_the_reference() {
    for_all_families::<3>(*COUNT / 2, points_are_placed_rightly);
    for_all_families::<2>(*COUNT / 2, points_are_placed_rightly);
}
