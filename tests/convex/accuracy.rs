//! Every single query against the reference, on every family.

use crampon::convex::{
    WarmStart, contact, contact_within, distance, estimate_penetration, overlap,
};

use crate::families::Kernel;
use crate::judge::{self, Verdict, require};
use crate::reference::{Bounds, signed_distance, tolerance};
use crate::{COUNT, for_all_families};

pub fn every_query<const D: usize>(a: &Kernel<D>, b: &Kernel<D>, truth: Bounds) -> Verdict {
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
