//! The rows for pairs of convex shapes, and for one such shape.

use core::hint::black_box;

use crampon::convex::{
    Contact, Manifold, Motion, PairCache, Scratch, WarmStart, contact, distance,
    estimate_penetration, manifold, overlap, sweep,
};
use crampon::lanes::Block;
use crampon::math::{Pose, Vector};
use crampon::shape::{
    HalfSpace, Hull, OwnedHull, Posed, Prepared, PreparedHull, Rounded, Scaled, Shape, Sum, Support,
};
use crampon::{Batch, Error, QueryError};

use super::Work;
use super::random::{Pair, Random};

/// Enough pairs for the comparison with libccd to settle within a few percent.
pub const NEAR_PAIRS: usize = 256;

pub(super) fn margin() -> f32 {
    black_box(0.05)
}

/// One pair of shape types, as a small program would have.
pub fn typed(work: &mut Work) {
    let boxes = |random: &mut Random| random.near(Random::cuboid);
    let drums = |random: &mut Random| random.near(Random::cylinder);
    // Prepared, as libccd is given each shape's matrix.
    let (ready_boxes, ready_drums) =
        (|random: &mut _| prepared(boxes(random)), |random: &mut _| prepared(drums(random)));
    row!(work.sampled("overlap box-box", NEAR_PAIRS, ready_boxes, |(a, b)| overlap(a, b)));
    row!(work.sampled("overlap cylinder-box", NEAR_PAIRS, ready_drums, |(a, b)| overlap(a, b)));
    row!(
        work.sampled("estimate box-box", NEAR_PAIRS, ready_boxes, |(a, b)| estimate_penetration(
            a, b
        ))
    );
    row!(work.sampled("estimate cylinder-box", NEAR_PAIRS, ready_drums, |(a, b)| {
        estimate_penetration(a, b)
    }));
    row!(work.single("prepare box", boxes, |(a, _)| a.prepare().ok()));
    row!(work.single("contact box-box", boxes, |(a, b)| contact(a, b)));
    row!(work.single("contact cylinder-box", drums, |(a, b)| contact(a, b)));
    row!(work.single("contact small cylinder-box", drums, |(a, b)| small_contact(a, b)));
}

fn prepared<A: Support, B: Support>((a, b): Pair<A, B>) -> (Prepared<A>, Prepared<B>) {
    (a.prepare().expect("valid"), b.prepare().expect("valid"))
}

/// The scratch is on the stack, so that the row's figure holds it.
fn small_contact(
    a: &Posed<impl Support>,
    b: &Posed<impl Support>,
) -> Result<Option<Contact>, QueryError> {
    Scratch::<8>::new().contact(
        a,
        b,
        black_box(f32::INFINITY),
        black_box(&mut WarmStart::default()),
    )
}

/// Any two built-in shapes in space.
pub fn solid(work: &mut Work) {
    let points = Random::new().points::<3>();
    let one = |random: &mut Random| random.shape(&points).at(random.pose(0.7));
    let pair = |random: &mut Random| (one(random), one(random));
    let moving = |turn: f32| move |random: &mut Random| moving(pair(random), turn, random);
    let swept = |((a, b), [first, second]): &Moving<3>| sweep(a, *first, b, *second);
    row!(work.single("overlap", pair, |(a, b)| overlap(a, b)));
    row!(work.single("estimate", pair, |(a, b)| estimate_penetration(a, b)));
    row!(work.single("distance", pair, |(a, b)| distance(a, b)));
    row!(work.single("contact", pair, |(a, b)| contact(a, b)));
    row!(work.single("contact small", pair, |(a, b)| small_contact(a, b)));
    let warmed = |random: &mut Random| {
        let ((a, mut b), mut warm) = (pair(random), WarmStart::COLD);
        let first = warm.contact(&a, &b, f32::INFINITY);
        b.pose.position += random.vector(0.01);
        (a, b, warm, first)
    };
    row!(work.single("contact warm", warmed, |&(ref a, ref b, mut warm, _)| {
        warm.contact(a, b, black_box(f32::INFINITY))
    }));
    row!(work.single("manifold", pair, |(a, b)| manifold(a, b, margin())));
    let kept = |random: &mut Random| {
        let ((a, mut b), mut cache) = (pair(random), PairCache::EMPTY);
        let first = cache.manifold(&a, &b, margin());
        b.pose.position += random.vector(0.004);
        (a, b, cache, first)
    };
    row!(work.single("manifold cached", kept, |&(ref a, ref b, mut cache, _)| {
        cache.manifold(a, b, margin())
    }));
    row!(work.single("sweep", moving(0.0), swept));
    row!(work.single("sweep turning", moving(1.0), swept));

    let wrapped = |random: &mut Random| {
        let (a, b) = pair(random);
        let scaled = Scaled { shape: a.shape, scale: random.vector(1.5) };
        let sum = Sum(Rounded { shape: scaled, radius: random.within(0.0, 0.5) }, Diamond(0.25));
        random.pair(sum, b.shape)
    };
    row!(work.single("distance wrapped", wrapped, |(a, b)| distance(a, b)));

    let pointed = |random: &mut Random| (one(random), random.vector(1.0));
    let aimed = |random: &mut Random| (one(random), random.ray(2.0));
    row!(work.single("shape hull", Random::points::<3>, |points| {
        OwnedHull::<24>::new(black_box(points)).map(|hull| hull.outline().inner)
    }));
    row!(work.single("shape prepared hull", Random::points::<3>, |points| {
        let storage = [Block::ZERO; PreparedHull::blocks_needed(24)];
        let hull = PreparedHull::build(storage, black_box(points)).ok()?;
        let last =
            hull.as_bytes().iter().fold(0u32, |sum, &byte| sum.rotate_left(5) ^ u32::from(byte));
        hull.face(Vector::axis(1)).corners().next().map(|(corner, _)| corner * last as f32)
    }));
    let (hull, drum) = (Hull::new(&points[..6]).expect("finite"), Random::cylinder);
    let (posed, weighed) = (|random: &mut Random| hull.at(random.pose(0.7)), black_box(2.0));
    row!(work.sampled("shape mass hull", 1, posed, |shape| shape.mass_properties(weighed)));
    let posed = |random: &mut Random| drum(random).at(random.pose::<3>(0.7));
    row!(work.single("shape mass cylinder", posed, |shape| shape.mass_properties(weighed)));
    row!(work.single("shape bounds", one, |shape| shape.bounds()));
    row!(work.single("shape contains", pointed, |(shape, point)| shape.contains(*point)));
    row!(work.single("shape closest point", pointed, |(shape, point)| shape.closest_point(*point)));
    row!(work.single("shape ray", aimed, |(shape, ray)| shape.cast(ray)));

    let grounded = |random: &mut Random| (ground(random), one(random), random.motion(1.0));
    row!(work.single("ground contact", grounded, |(ground, b, _)| ground.contact(b, margin())));
    row!(work.single("ground manifold", grounded, |(ground, b, _)| ground.manifold(b, margin())));
    row!(work.single("ground sweep", grounded, |(ground, b, motion)| ground.sweep(b, *motion)));

    let (batch, scratch) = (Batch::new(), &mut [const { <Scratch>::new() }; 2]);
    let mut random = Random::new();
    let motions = [(); super::BATCH].map(|()| [random.motion(0.0), random.motion(0.0)]);
    let (floor, target) = (ground(&mut random), random.cylinder().at(Pose::IDENTITY));
    row!(work.batch("batch overlap", pair, blank(), |pairs, out| batch.overlap(pairs, out)));
    row!(work.batch("batch estimate", pair, blank(), |pairs, out| {
        batch.estimate_penetration(pairs, out)
    }));
    row!(work.batch("batch distance", pair, blank(), |pairs, out| batch.distance(pairs, out)));
    row!(work.batch("batch contact", pair, blank(), |pairs, out| {
        batch.contact(pairs, margin(), black_box(&mut scratch[..]), out)
    }));
    row!(work.batch("batch manifold", pair, blank(), |pairs, out| manifolds(pairs, scratch, out)));
    let caches = &mut [PairCache::EMPTY; super::BATCH];
    row!(work.batch("batch manifold cached", pair, blank(), |pairs, out| {
        batch.manifold_cached(pairs, margin(), black_box(caches), black_box(&mut scratch[..]), out)
    }));
    row!(work.batch("batch ground manifold", one, blank(), |shapes, out| {
        batch.ground_manifold(&floor, shapes, margin(), out)
    }));
    row!(work.batch("batch sweep", pair, blank(), |pairs, out| {
        batch.sweep(pairs, black_box(&motions), out)
    }));
    row!(work.batch("batch ground contact", one, blank(), |shapes, out| {
        batch.ground_contact(&floor, shapes, margin(), out)
    }));
    let ray = |random: &mut Random| random.ray::<3>(2.0);
    row!(work.batch("batch shape ray", ray, blank(), |rays, out| {
        batch.cast_shape(&target, rays, out)
    }));
}

/// Any two built-in shapes in the plane. The queries that are left out are made of the same parts.
pub fn flat(work: &mut Work) {
    let points = Random::new().points::<2>();
    let one = |random: &mut Random| random.shape(&points).at(random.pose(0.7));
    let pair = |random: &mut Random| (one(random), one(random));
    let moving = |random: &mut Random| moving(pair(random), 0.5, random);
    let aimed = |random: &mut Random| (one(random), random.ray(2.0));
    row!(work.single("2D overlap", pair, |(a, b)| overlap(a, b)));
    row!(work.single("2D estimate", pair, |(a, b)| estimate_penetration(a, b)));
    row!(work.single("2D distance", pair, |(a, b)| distance(a, b)));
    row!(work.single("2D contact", pair, |(a, b)| contact(a, b)));
    row!(work.single("2D manifold", pair, |(a, b)| manifold(a, b, margin())));
    row!(work.single("2D sweep", moving, |((a, b), [first, second])| sweep(a, *first, b, *second)));
    row!(work.single("2D shape ray", aimed, |(shape, ray)| shape.cast(ray)));
    let scratch = &mut [const { <Scratch>::new() }; 2];
    row!(
        work.batch("2D batch manifold", pair, blank(), |pairs, out| manifolds(pairs, scratch, out))
    );
}

/// A cold batch.
fn manifolds<const D: usize>(
    pairs: &[Pair<Shape<D>, Shape<D>, D>],
    scratch: &mut [Scratch],
    answers: &mut [Result<Option<Manifold<D>>, QueryError>],
) -> Result<(), Error> {
    Batch::new().manifold(pairs, margin(), black_box(&mut []), black_box(scratch), answers)
}

type Moving<'a, const D: usize> = (Pair<Shape<'a, D>, Shape<'a, D>, D>, [Motion<D>; 2]);

/// The pair drawn apart, with b moving roughly back.
fn moving<'a, const D: usize>(
    (a, mut b): Pair<Shape<'a, D>, Shape<'a, D>, D>,
    turn: f32,
    random: &mut Random,
) -> Moving<'a, D> {
    let mut motions = [random.motion(turn), random.motion(turn)];
    motions[0].translation = motions[0].translation * 0.125;
    b.pose.position -= motions[1].translation;
    ((a, b), motions)
}

fn ground(random: &mut Random) -> HalfSpace {
    HalfSpace { point: random.vector(1.0), normal: random.vector(1.0) }
}

fn blank<T>() -> Result<T, QueryError> {
    Err(QueryError::Undecided)
}

/// A shape of the user's own: an octahedron.
struct Diamond(f32);

impl Support for Diamond {
    fn support(&self, direction: Vector) -> Vector {
        let mut unclaimed = true;
        Vector(direction.0.map(|along| {
            let is_first = along.abs() == direction.max_norm() && core::mem::take(&mut unclaimed);
            if is_first { self.0.copysign(along) } else { 0.0 }
        }))
    }
}
