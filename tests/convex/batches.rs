//! A batch gives the single query's bits, at every width and slice length, in the caller's order.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use crampon::convex::{self, Indexed, OneToMany, Scratch, WarmStart, Zipped};
use crampon::lanes::{Backend, UpTo, f32x4, f32x8, f32x16};
use crampon::math::{Pose, Rotation, Vector};
use crampon::ray::Ray;
use crampon::shape::{
    Capsule, Cone, Cuboid, Cylinder, HalfSpace, Hull, Point, Posed, Rounded, Scaled, Segment,
    Shape, Sphere, Sum, Support, Triangle,
};
use crampon::{Batch, Error, QueryError};
use fastrand::Rng;

use crate::COUNT;
use crate::families::{self, FAMILIES, Kernel, collision_course, in_cube};
use crate::reference::{Body, Core};

/// Debug text tells apart any two floats but NaNs, signed zeros included.
#[track_caller]
fn assert_same<T: Debug + Clone>(
    singles: Vec<Result<T, QueryError>>,
    batch: impl FnOnce(&mut [Result<T, QueryError>]) -> Result<(), Error>,
) {
    let mut answers = vec![Err(QueryError::Undecided); singles.len()];
    batch(&mut answers).unwrap();
    for (index, (batch, single)) in answers.iter().zip(&singles).enumerate() {
        assert_eq!(
            format!("{batch:?}"),
            format!("{single:?}"),
            "pair {index} of {}",
            singles.len()
        );
    }
}

/// A shuffle of every family, in which some pairs are spoiled by a NaN, an infinity or a negative size.
fn mixture<const D: usize>(count: usize) -> Vec<(Kernel<D>, Kernel<D>)> {
    let mut pairs: Vec<_> =
        FAMILIES.into_iter().flat_map(|family| families::pairs(family, count)).collect();
    let mut rng = Rng::with_seed(6);
    rng.shuffle(&mut pairs);
    for (a, b) in pairs.iter_mut().step_by(23) {
        let spoiled = if rng.bool() { &mut a.body } else { &mut b.body };
        match rng.usize(..4) {
            0 => spoiled.position[0] = f64::NAN,
            1 => spoiled.rotation = [0.0; 4],
            2 => spoiled.rounding = f32::INFINITY,
            _ => spoiled.rounding = -1.0,
        }
    }
    pairs.into_iter().map(|(a, b)| (if rng.bool() { a.prepared() } else { a }, b)).collect()
}

fn every_query_matches<const D: usize, R: Backend>() {
    let (bodies, batch, mut rng) =
        (mixture::<D>(*COUNT / 3), Batch::<R>::default(), Rng::with_seed(7));
    let all: Vec<_> = bodies.iter().map(|(a, b)| (a.posed(), b.posed())).collect();
    let mut scratch = vec![Scratch::<64>::new(); 16];
    for length in (0..35).chain([all.len()]) {
        let (start, held) = (rng.usize(..=all.len() - length), rng.usize(1..=16));
        let (pairs, scratch) = (&all[start..][..length], &mut scratch[..held]);
        macro_rules! each {
            (|$a:ident, $b:ident| $single:expr) => {
                pairs.iter().map(|($a, $b)| $single).collect()
            };
        }
        assert_same(each!(|a, b| convex::overlap(a, b)), |out| batch.overlap(pairs, out));
        assert_same(each!(|a, b| convex::estimate_penetration(a, b)), |out| {
            batch.estimate_penetration(pairs, out)
        });
        assert_same(each!(|a, b| convex::distance(a, b)), |out| batch.distance(pairs, out));
        assert_same(each!(|a, b| convex::contact_within(a, b, 0.01)), |out| {
            batch.contact(pairs, 0.01, scratch, out)
        });
        assert_same(each!(|a, b| convex::manifold(a, b, 0.01)), |out| {
            batch.manifold(pairs, 0.01, &mut [], scratch, out)
        });

        let (mut alone, mut together) =
            (vec![WarmStart::COLD; length], vec![WarmStart::COLD; length]);
        for limit in [0.0, f32::INFINITY, f32::INFINITY] {
            let singles = pairs
                .iter()
                .zip(&mut alone)
                .map(|((a, b), warm)| warm.contact(a, b, limit))
                .collect();
            assert_same(singles, |out| {
                batch.contact_warm(pairs, limit, &mut together, scratch, out)
            });
        }

        let courses = bodies[start..][..length]
            .iter()
            .map(|(a, b)| collision_course::<D>(&a.body, &b.body, rng.usize(..8) == 0, &mut rng));
        let (starts, motions): (Vec<_>, Vec<_>) =
            courses.map(|(body, motions)| (Kernel::<D>::new(body), motions)).unzip();
        let (shapes, movers): (Vec<_>, Vec<_>) =
            pairs.iter().zip(&starts).map(|(pair, b)| (pair.0, b.posed())).unzip();
        let singles = (0..length)
            .map(|i| convex::sweep(&shapes[i], motions[i][0], &movers[i], motions[i][1]))
            .collect();
        assert_same(singles, |out| batch.sweep(&Zipped(&shapes, &movers), &motions, out));

        let ground = HalfSpace { point: Vector::ZERO, normal: Vector([0.3, 2.0, -0.1]).resized() };
        assert_same(each!(|a, _b| ground.contact(a, 0.0)), |out| {
            batch.ground_contact(&ground, &shapes, 0.0, out)
        });
        assert_same(each!(|a, _b| ground.manifold(a, 0.1)), |out| {
            batch.ground_manifold(&ground, &shapes, 0.1, out)
        });
        if let Some((target, _)) = pairs.iter().find(|pair| pair.0.bounds().is_ok()) {
            let toward = |origin: Vector<D>| {
                Ray::new(origin, target.pose.position - origin + Vector::axis(1) * 0.3)
            };
            let rays: Vec<_> = movers.iter().map(|mover| toward(mover.pose.position)).collect();
            assert_same(rays.iter().map(|ray| target.cast(ray)).collect(), |out| {
                batch.cast_shape(target, &rays, out)
            });
        }
    }
}

#[test]
fn four_lanes_give_the_single_bits() {
    every_query_matches::<3, f32x4>();
}

#[test]
fn eight_lanes_give_the_single_bits() {
    every_query_matches::<3, f32x8>();
    every_query_matches::<2, f32x8>();
}

#[test]
fn the_lanes_chosen_at_run_time_give_the_single_bits() {
    every_query_matches::<3, UpTo<256>>();
    every_query_matches::<3, UpTo<512>>();
}

#[test]
fn sixteen_lanes_give_the_single_bits() {
    every_query_matches::<3, f32x16>();
}

#[test]
fn indexed_pairs_and_one_against_many_are_answered_in_order() {
    let (bodies, mut rng) = (mixture::<3>(10), Rng::with_seed(8));
    let shapes: Vec<_> = bodies.iter().map(|(a, _)| a.posed()).collect();
    let indices: Vec<[u32; 2]> =
        (0..1100).map(|_| [(); 2].map(|()| rng.u32(..shapes.len() as u32))).collect();
    let singles = indices
        .iter()
        .map(|&[a, b]| convex::overlap(&shapes[a as usize], &shapes[b as usize]))
        .collect();
    assert_same(singles, |out| Batch::new().overlap(&Indexed(&shapes, &indices), out));
    let singles = shapes.iter().map(|b| convex::overlap(&shapes[1], b)).collect();
    assert_same(singles, |out| Batch::new().overlap(&OneToMany(&shapes[1], &shapes), out));
}

/// Each shape against a wrapped cone, in a batch of its own type and alone as the enum or a trait object.
fn typed_matches<S: Support + Copy>(shape: S, alone: &dyn Support) {
    let (mut rng, bodies) = (Rng::with_seed(9), mixture::<3>(4));
    let other = Cone { radius: 0.5, half_height: 0.7 }.at([0.0; 3]);
    let poses = bodies
        .iter()
        .map(|(a, _)| Pose { position: in_cube(&mut rng, 1.5, false).into(), ..a.posed().pose });
    let shapes: Vec<Posed<S>> = poses.map(|pose| shape.at(pose)).collect();
    let singles = shapes
        .iter()
        .map(|posed| {
            convex::estimate_penetration(&other, &Posed { pose: posed.pose, shape: alone })
        })
        .collect();
    assert_same(singles, |out| Batch::new().estimate_penetration(&OneToMany(&other, &shapes), out));
}

#[test]
fn own_types_the_enum_and_trait_objects_give_the_same_bits() {
    let (radius, half_height) = (0.4, 0.6);
    let (capsule, cuboid, cylinder) = (
        Capsule { radius, half_height },
        Cuboid::new([0.3, 0.5, 0.7]),
        Cylinder { radius, half_height },
    );
    let triangle = Triangle::new([0.0, 1.0, 0.0], [1.0, -0.5, 0.0], [-0.5, 0.0, 1.0]);
    typed_matches(Point, &Shape::from(Point));
    typed_matches(capsule, &Shape::from(capsule));
    typed_matches::<&Cuboid>(&cuboid, &Shape::from(cuboid));
    typed_matches(triangle, &Shape::from(triangle));
    typed_matches(&cylinder as &dyn Support, &cylinder);
    let wrapped = Sum(
        Scaled { shape: Rounded { shape: cylinder, radius }, scale: Vector([1.0, -0.5, 2.0]) },
        Segment::new([0.0; 3], [0.3; 3]),
    );
    typed_matches(wrapped, &wrapped);
}

#[test]
fn unequal_slices_bad_indices_and_no_scratch_are_refused_with_nothing_written() {
    let shapes = [Cuboid::new([1.0; 3]).at([0.0; 3]); 3];
    let (batch, mut answers) = (Batch::new(), [Ok(false); 2]);
    assert_eq!(
        batch.overlap(&Zipped(&shapes, &shapes), &mut answers),
        Err(Error::LengthMismatch { expected: 3, found: 2 })
    );
    assert_eq!(
        batch.overlap(&Zipped(&shapes[..2], &shapes), &mut answers),
        Err(Error::LengthMismatch { expected: 2, found: 3 })
    );
    assert_eq!(
        batch.overlap(&Indexed(&shapes, &[[0, 1], [3, 0]]), &mut answers),
        Err(Error::BadIndex { index: 3 })
    );
    assert_eq!(answers, [Ok(false); 2]);
    let refused =
        batch.contact::<3, 64>(&Zipped(&shapes, &shapes), 0.0, &mut [], &mut [Ok(None); 3]);
    assert_eq!(refused, Err(Error::Capacity { needed: 1 }));
}

#[test]
fn a_sweep_that_ends_just_short_is_the_same_in_a_batch() {
    let body =
        |core, position| Kernel::<2>::new(Body::new(core, 0.0, position, [0.0, 0.0, 1.0, 1.0]));
    let wall = body(Core::Box([500.0, 1e-4, 0.0]), [1_000.001_5, 500.0, 0.0]);
    let speck = body(Core::Hull(vec![[1000.0, -1000.0, 0.0]]), [-20.0, 0.0, 0.0]);
    let (a, b, motions) =
        ([wall.posed(); 8], [speck.posed(); 8], [convex::Motion::NONE, [20.0, 0.0].into()]);
    let singles = vec![convex::sweep(&a[0], motions[0], &b[0], motions[1]); 8];
    assert_same(singles, |out| {
        Batch::<f32x8>::default().sweep(&Zipped(&a, &b), &[motions; 8], out)
    });
}

fn hulls_match<const D: usize, R: Backend>(sizes: &RangeInclusive<usize>) {
    let (batch, mut rng) = (Batch::<R>::default(), Rng::with_seed(8));
    // On a lattice and often unturned, so that points tie.
    let point = |rng: &mut Rng| [(); D].map(|()| rng.i8(-2..3).into());
    let clouds: Vec<Vec<[f32; D]>> = (0..600)
        .map(|_| (0..rng.usize(sizes.clone())).map(|_| point(&mut rng)).collect())
        .collect();
    let hulls: Vec<_> = clouds
        .iter()
        .map(|cloud| {
            let turn = Rotation::from_quaternion([0.0, 0.0, rng.u8(..2).into(), 3.0]);
            Hull::new(cloud).unwrap().at(Pose::new(point(&mut rng), turn))
        })
        .collect();
    let (a, b) = hulls.split_at(300);
    let (pairs, zipped) = (&Zipped(a, b), || a.iter().zip(b));
    assert_same(zipped().map(|(a, b)| convex::overlap(a, b)).collect(), |out| {
        batch.overlap(pairs, out)
    });
    assert_same(zipped().map(|(a, b)| convex::distance(a, b)).collect(), |out| {
        batch.distance(pairs, out)
    });
    assert_same(zipped().map(|(a, b)| convex::estimate_penetration(a, b)).collect(), |out| {
        batch.estimate_penetration(pairs, out)
    });
}

#[test]
fn hulls_searched_across_lanes_give_the_single_bits() {
    // A group is searched across lanes only if all of its hulls have 4 to 16 points.
    for sizes in &[4..=9, 4..=16, 3..=17] {
        hulls_match::<3, f32x16>(sizes);
        hulls_match::<3, UpTo<512>>(sizes);
        hulls_match::<2, f32x4>(sizes);
    }
}

#[test]
fn a_hull_of_any_length_gives_the_first_of_its_farthest_points() {
    let mut rng = Rng::with_seed(9);
    for count in (1..140).cycle().take(3000) {
        let mut point = || [(); 3].map(|()| rng.i8(-3..4));
        let (points, along): (Vec<_>, _) = ((0..count).map(|_| point()).collect(), point());
        let lowness = |point: &&[i8; 3]| -(0..3).map(|axis| point[axis] * along[axis]).sum::<i8>();
        let first = points.iter().min_by_key(lowness).unwrap().map(f32::from);
        let points: Vec<_> = points.iter().map(|point| point.map(f32::from)).collect();
        assert_eq!(Hull::new(&points).unwrap().support(along.map(f32::from).into()).0, first);
    }
}

#[test]
fn a_batch_never_asks_for_a_pair_past_the_count() {
    struct Strict([Posed<Sphere>; 100]);
    impl convex::Pairs for Strict {
        type A = Sphere;
        type B = Sphere;
        fn count(&self) -> Result<usize, crampon::Error> {
            Ok(self.0.len())
        }
        fn pair(&self, index: usize) -> Option<(&Posed<Sphere>, &Posed<Sphere>)> {
            Some((&self.0[0], &self.0[index]))
        }
    }
    let balls = std::array::from_fn(|step| Sphere { radius: 0.75 }.at([step as f32, 0.0, 0.0]));
    let mut answers = [Ok(false); 100];
    Batch::new().overlap(&Strict(balls), &mut answers).unwrap();
    assert_eq!(answers, std::array::from_fn(|step| Ok(step < 2)));
}
