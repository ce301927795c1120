//! Every convex batch at every width against the single query, bit for bit, with bad pairs among good ones.
//! And each way of holding a body against the others.

#![no_main]

use std::fmt::Debug;

use crampon::convex::{self, Indexed, OneToMany, PairCache, Pairs, Scratch, WarmStart, Zipped};
use crampon::lanes::{Backend, Lanes, Mask, UpTo, f32x4, f32x8, f32x16};
use crampon::math::Vector;
use crampon::shape::{
    BaseShape, Capsule, Cone, Cuboid, Cylinder, Ellipsoid, HalfSpace, Hull, Rounded, Scaled,
    Segment, Shape, Sum, Support, Triangle,
};
use crampon::{Batch, Error, QueryError};
use crampon_fuzz::convex::answers::answers;
use crampon_fuzz::convex::families::{Any, Kernel};
use crampon_fuzz::{Input, assert_same};

/// As a trait object, each batch is compiled once for all forms of its pairs.
type AnyPairs<'a, 'b, const D: usize> =
    &'a dyn Pairs<D, A = Rounded<Shape<'b, D>>, B = Rounded<Shape<'b, D>>>;

type Answer<T> = Result<T, QueryError>;
type Filler<'a, T> = &'a mut dyn FnMut(&mut [T]) -> Result<(), Error>;

/// A batch that is refused as a whole must be refused for each item alone.
fn compare<T: Debug + Clone>(
    what: &str,
    cases: &[impl Debug],
    single: &mut dyn FnMut(usize) -> Answer<T>,
    batch: Filler<Answer<T>>,
) {
    let mut answers = vec![Err(QueryError::Undecided); cases.len()];
    let outcome = batch(&mut answers);
    for (index, (answer, case)) in answers.iter().zip(cases).enumerate() {
        match outcome {
            Ok(()) => assert_same(what, answer, &single(index), case),
            Err(error) => assert!(single(index).is_err(), "{what}: {error:?} for {case:?}"),
        }
    }
}

fn queries<const D: usize, R: Backend>(input: &mut Input) {
    let (batch, query) = (Batch::<R>::default(), input.below(11));
    let (mut bodies, mut motions) = ([vec![], vec![]], vec![]);
    for (a, b) in input.list(70, Input::pair::<D>) {
        let (start, motion) = input.course::<D>(&a, &b);
        bodies[1].push(Kernel::<D>::new(if query == 0 { start } else { b }));
        let a = Kernel::<D>::new(a);
        bodies[0].push(if input.one_in(2) { a.prepared() } else { a });
        motions.push(motion);
    }
    let [a, b]: &[Vec<Any<D>>; 2] =
        &bodies.each_ref().map(|side| side.iter().map(Kernel::posed).collect());
    let (count, all) = (a.len(), [&a[..], b].concat());
    // Now and then more pairs than a batch sorts at a time.
    let repeats =
        if query != 0 && count > 0 && input.one_in(64) { 1020 + input.below(40) } else { count };
    let mut indices: Vec<[u32; 2]> = (0..repeats)
        .map(|index| [index % count, count + index % count].map(|at| at as u32))
        .collect();

    // Small hulls are searched in another way where they fill a group.
    let is_small_hull =
        |at: u32| all[at as usize].shape.hull_points().is_some_and(|points| points.len() <= 16);
    if query != 0 && input.one_in(4) {
        let side = input.below(2);
        indices.retain(|pair| is_small_hull(pair[side]));
        indices = indices.into_iter().cycle().take(70).collect();
    }
    let pairs: AnyPairs<D> = match (input.below(4), a.first()) {
        (0, Some(one)) => &OneToMany(one, b),
        (1, _) => &Zipped(a, b),
        _ => &Indexed(&all, &indices),
    };
    let cases: &[_] =
        &(0..pairs.count().unwrap()).map(|index| pairs.pair(index).unwrap()).collect::<Vec<_>>();
    let limit = input.pick([f32::INFINITY, 0.0, 0.01, 1.0]);
    let limit = input.spoil(limit);
    let scratch = &mut vec![<Scratch>::new(); input.pick([16, 1, 3])];
    let (mut alone, mut together) =
        (vec![WarmStart::COLD; cases.len()], vec![WarmStart::COLD; cases.len()]);

    match query {
        0 => compare(
            "sweep",
            &cases.iter().zip(&motions).collect::<Vec<_>>(),
            &mut |i| convex::sweep(cases[i].0, motions[i][0], cases[i].1, motions[i][1]),
            &mut |out| batch.sweep(pairs, &motions, out),
        ),
        1 => compare(
            "overlap",
            cases,
            &mut |i| convex::overlap(cases[i].0, cases[i].1),
            &mut |out| batch.overlap(pairs, out),
        ),
        2 => compare(
            "estimate",
            cases,
            &mut |i| convex::estimate_penetration(cases[i].0, cases[i].1),
            &mut |out| batch.estimate_penetration(pairs, out),
        ),
        3 => compare(
            "distance",
            cases,
            &mut |i| convex::distance(cases[i].0, cases[i].1),
            &mut |out| batch.distance(pairs, out),
        ),
        4 => compare(
            "contact",
            cases,
            &mut |i| convex::contact_within(cases[i].0, cases[i].1, limit),
            &mut |out| batch.contact(pairs, limit, scratch, out),
        ),
        // Cold, kept, and with its neighbour's cache.
        9 => {
            let [mut alone, mut together] = [(); 2].map(|()| vec![PairCache::EMPTY; cases.len()]);
            for round in 0..3 {
                compare(
                    "cached manifold",
                    cases,
                    &mut |i| alone[i].manifold(cases[i].0, cases[i].1, limit),
                    &mut |out| batch.manifold_cached(pairs, limit, &mut together, scratch, out),
                );
                assert_same("caches", &together, &alone, &cases);
                alone.rotate_left(round.min(cases.len()));
                together.rotate_left(round.min(cases.len()));
            }
        }
        10 => {
            let ground = HalfSpace::new(input.vector::<D>(1.0), input.vector::<D>(1.0));
            compare("ground manifold", a, &mut |i| ground.manifold(&a[i], limit), &mut |out| {
                batch.ground_manifold(&ground, a, limit, out)
            });
        }
        // Cold, with each pair's own start, and with its neighbour's.
        5 | 6 => {
            for round in 0..3 {
                if query == 5 {
                    compare(
                        "warm contact",
                        cases,
                        &mut |i| alone[i].contact(cases[i].0, cases[i].1, limit),
                        &mut |out| batch.contact_warm(pairs, limit, &mut together, scratch, out),
                    );
                } else {
                    compare(
                        "manifold",
                        cases,
                        &mut |i| alone[i].manifold(cases[i].0, cases[i].1, limit),
                        &mut |out| batch.manifold(pairs, limit, &mut together, scratch, out),
                    );
                }
                assert_same("warm starts", &together, &alone, &cases);
                alone.rotate_left(round.min(cases.len()));
                together.rotate_left(round.min(cases.len()));
            }
        }
        7 => {
            let [point, normal] = [(); 2].map(|()| input.vector::<D>(1.0));
            let ground = HalfSpace::new(input.spoil_all(point), input.spoil_all(normal));
            compare(
                "ground",
                &a.iter().map(|shape| (ground, shape)).collect::<Vec<_>>(),
                &mut |i| ground.contact(&a[i], limit),
                &mut |out| batch.ground_contact(&ground, a, limit, out),
            );
        }
        _ => {
            if let Some(Kernel { body, .. }) = bodies[0].first() {
                let rays = input.list(40, |input| {
                    let target = input.point_near::<D>(body);
                    input.ray_through::<D>(target, body.size_and_reach().1 as f32)
                });
                compare(
                    "cast",
                    &rays.iter().map(|ray| (ray, a[0])).collect::<Vec<_>>(),
                    &mut |i| a[0].cast(&rays[i]),
                    &mut |out| batch.cast_shape(&a[0], &rays, out),
                );
            }
        }
    }
}

fn base<const D: usize>(shape: Shape<'_, D>) -> BaseShape<Hull<'_, D>, D> {
    macro_rules! each {
        ($($variant:ident),*) => {
            match shape {
                $(Shape::$variant(shape) => shape.into(),)*
                _ => unreachable!("a body's core has no wrapper"),
            }
        };
    }
    each!(Sphere, Capsule, Cuboid, Cylinder, Cone, Ellipsoid, Segment, Triangle, Hull)
}

/// Rounding and scale inside a `Shape`, and preparing a body, change no bit.
fn forms<const D: usize>(input: &mut Input) {
    let (a, b) = input.pair::<D>();
    let (b, motions) = input.course::<D>(&a, &b);
    let kernels = [a, b].map(Kernel::<D>::new);
    let [(a, typed_a), (b, typed_b)] = kernels.each_ref().map(|kernel| {
        let Any { pose, shape: Rounded { shape, radius } } = kernel.posed();
        let scale = input.vector::<D>(2.0);
        let scale = Vector(input.spoil_all(scale));
        let (held, typed): (Shape<D>, Box<dyn Support<D>>) = match input.below(3) {
            0 => (shape, Box::new(shape)),
            1 => {
                (Rounded { shape: base(shape), radius }.into(), Box::new(Rounded { shape, radius }))
            }
            _ => (
                Rounded { shape: Scaled { shape: base(shape), scale }, radius }.into(),
                Box::new(Rounded { shape: Scaled { shape, scale }, radius }),
            ),
        };
        (held.at(pose), typed)
    });
    let (plain, case) = (answers(&a, &b, motions), (a, b, motions));
    let typed = answers(&(&*typed_a).at(a.pose), &(&*typed_b).at(b.pose), motions);
    assert_same("a wrapper in a `Shape`", &plain, &typed, &case);
    match (a.prepare(), b.prepare()) {
        (Ok(a), Ok(b)) => assert_same("prepared", &answers(&a, &b, motions), &plain, &case),
        (first, second) => {
            assert_same("refusal", &first.err(), &a.bounds().err(), &case);
            assert_same("refusal", &second.err(), &b.bounds().err(), &case);
        }
    }
}

/// A batch sees a type of shape only through `pack`, so this stands for every query on that type.
fn packs<S: Support + Debug, R: Lanes>(input: &mut Input, mut shape: impl FnMut(&mut Input) -> S) {
    let shapes: Vec<S> = (0..R::WIDTH).map(|_| shape(input)).collect();
    let directions: Vec<Vector> = shapes
        .iter()
        .map(|_| {
            let length = input.pick([1.0, 1e-12, 1e12]);
            input.vector(length).into()
        })
        .collect();
    let (packed, wanted) =
        (S::pack::<R>(|lane| &shapes[lane]), R::Mask::from_bitmask(input.bits() % (1 << R::WIDTH)));
    let mut together = Vector::ZERO;
    directions.iter().enumerate().for_each(|(lane, &direction)| together.set_lane(lane, direction));
    let points = (packed.support)(together, wanted);
    for lane in wanted.indices() {
        let (shape, own, lanes) = (&shapes[lane], shapes[lane].outline(), &packed.outline);
        let found = (
            points.lane(lane),
            lanes.inner.lane(lane),
            lanes.half_extents.lane(lane),
            lanes.radius.lane(lane),
        );
        let single = (shape.support(directions[lane]), own.inner, own.half_extents, own.radius);
        assert_same("pack", &found, &single, &(shape, directions[lane]));
    }
}

fn types<R: Lanes>(input: &mut Input) {
    let sizes = |input: &mut Input| input.vector::<3>(1.0).map(f32::abs);
    let size = |input: &mut Input| input.number().abs();
    let point = |input: &mut Input| input.vector::<3>(1.0);
    let clouds: Vec<Vec<[f32; 3]>> =
        (0..3).map(|_| [vec![point(input)], input.list(70, point)].concat()).collect();
    packs::<_, R>(input, |i| Hull::new(&clouds[i.below(3)]).unwrap());
    packs::<_, R>(input, |i| {
        Sum(Triangle::new(point(i), point(i), point(i)), Ellipsoid::new(sizes(i)))
    });
    packs::<_, R>(input, |i| {
        Sum(Segment::new(point(i), point(i)), Cone { radius: size(i), half_height: size(i) })
    });
    packs::<_, R>(input, |i| Scaled {
        shape: Sum(Capsule { radius: size(i), half_height: size(i) }, Cuboid::new(sizes(i))),
        scale: point(i).into(),
    });
    packs::<_, R>(input, |i| Rounded {
        shape: Cylinder { radius: size(i), half_height: size(i) },
        radius: size(i),
    });
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = &mut Input::new(bytes);
    let checks: [fn(&mut Input); _] = [
        queries::<3, f32x4>,
        queries::<3, f32x8>,
        queries::<3, f32x16>,
        queries::<3, UpTo<256>>,
        queries::<3, UpTo<512>>,
        queries::<2, UpTo<512>>,
        queries::<2, f32x4>,
        queries::<2, f32x8>,
        queries::<2, f32x16>,
        forms::<3>,
        forms::<2>,
        types::<f32x4>,
        types::<f32x8>,
        types::<f32x16>,
    ];
    input.pick(checks)(input);
});
