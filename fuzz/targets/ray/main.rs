//! Cramer's rule: the single query against exact determinants, every batch and set against it, and block grids.

#![no_main]

mod grid;
mod single;

use std::any::type_name;

use crampon::lanes::{Backend, Lanes, UpTo, f32x4, f32x8, f32x16};
use crampon::ray::{Hit, Outcome, Packed, Parallelogram, PatchSet, Plane, Ray, SetHit};
use crampon::shape::Triangle;
use crampon::{Batch, Error};
use crampon_fuzz::patches::is_valid;
use crampon_fuzz::{Input, assert_same};

use single::Kind;

/// What no query writes, so that an answer left unwritten shows.
const STALE: Hit = Hit { d: -7.0, s: -7.0, t: -7.0 };

fn pairings<P: Kind, B: Backend, R: Lanes>(rays: &[Ray], patches: &[P]) {
    let count = rays.len().min(patches.len());
    let (batch, [ray, ..], [patch, ..]) = (Batch::<B>::default(), rays, patches) else { return };
    let compare =
        |what: &str, pairs: Vec<(&Ray, &P)>, batch: &dyn Fn(&mut [Hit]) -> Result<(), Error>| {
            let mut hits = vec![STALE; pairs.len()];
            batch(&mut hits).unwrap();
            for (hit, pair) in hits.iter().zip(pairs) {
                assert_same(what, &hit.get(), &pair.0.hit(pair.1), &(type_name::<B>(), pair));
            }
        };
    let zipped = || rays.iter().zip(patches);
    compare("rays on a patch", rays.iter().map(|ray| (ray, patch)).collect(), &|hits| {
        batch.rays_on_patch(rays, patch, hits)
    });
    compare("a ray on patches", patches.iter().map(|patch| (ray, patch)).collect(), &|hits| {
        batch.ray_on_patches(ray, patches, hits)
    });
    compare("rays on patches", zipped().collect(), &|hits| {
        batch.rays_on_patches(&rays[..count], &patches[..count], hits)
    });
    compare("packed", zipped().cycle().take(R::WIDTH).collect(), &|hits| {
        let packed = Packed::gather(|lane| &patches[lane % count]);
        let found = Ray::<3, R>::gather(|lane| &rays[lane % count]).hit_packed(&packed);
        hits.iter_mut().enumerate().for_each(|(lane, hit)| *hit = found.lane(lane));
        Ok(())
    });
}

fn set<P: Kind, R: Backend>(rays: &[Ray], patches: &[P]) {
    let mut set = PatchSet::<P, 6>::new();
    for patch in patches {
        let is_finite = Ray::default().hit(patch).is_ok();
        assert_eq!(set.push(patch).is_ok(), is_finite, "{patch:?}");
    }
    let (mut hits, mut outcomes) =
        (vec![SetHit { hit: STALE, patch: 0 }; rays.len()], vec![Outcome::BadRay; rays.len()]);
    Batch::<R>::default().closest_in_set(&set, rays, &mut hits).unwrap();
    Batch::<R>::default().any_in_set(&set, rays, &mut outcomes).unwrap();
    for ((ray, hit), outcome) in rays.iter().zip(hits).zip(outcomes) {
        let each = (0..)
            .zip(set.as_slice())
            .filter_map(|(index, patch)| Some(SetHit { hit: ray.hit(patch).ok()??, patch: index }));
        let closest = each.reduce(|best, next| if next.hit.d < best.hit.d { next } else { best });
        let closest =
            if is_valid(ray) { Ok(closest) } else { Err(crampon::QueryError::BadPlacement) };
        let (any, case) =
            (closest.map(|hit| hit.is_some()), &(type_name::<R>(), ray, set.as_slice()));
        assert_same("closest in a set", &[set.closest_hit(ray), hit.get()], &[closest; 2], case);
        assert_same("any in a set", &[set.any_hit(ray), outcome.get()], &[any; 2], case);
    }
}

fn check<P: Kind>(input: &mut Input) {
    let scale = input.any_scale();
    let corners = input.triangles(96, scale);
    let rays = input.rays_at(150, &corners, scale);
    let patches: Vec<P> =
        corners.iter().map(|&corners| P::from_corners(input.spoil_corners(corners))).collect();

    let pairs = rays.iter().flat_map(|ray| patches.iter().map(move |patch| (ray, patch)));
    // Integers are slow, so beyond the first few pairs they judge only the hits.
    let judged = pairs
        .clone()
        .take(24)
        .chain(pairs.filter(|(ray, patch)| matches!(ray.hit(*patch), Ok(Some(_)))).take(8));
    for (ray, patch) in judged {
        if let Err(fault) = single::judge(ray, patch, ray.hit(patch)) {
            panic!("{fault}\n  {:?} for {ray:?} and {patch:?}", ray.hit(patch));
        }
    }
    let batches = [
        pairings::<P, f32, f32>,
        pairings::<P, f32x4, f32x4>,
        pairings::<P, f32x8, f32x8>,
        pairings::<P, f32x16, f32x16>,
        pairings::<P, UpTo<256>, f32x8>,
        pairings::<P, UpTo<512>, f32x16>,
        set::<P, UpTo<256>>,
        set::<P, UpTo<512>>,
        set::<P, f32>,
        set::<P, f32x4>,
        set::<P, f32x8>,
        set::<P, f32x16>,
    ];
    input.pick(batches)(&rays, &patches);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = &mut Input::new(bytes);
    input.pick([
        check::<Triangle>,
        check::<Triangle>,
        check::<Parallelogram>,
        check::<Plane>,
        grid::check,
    ])(input);
});
