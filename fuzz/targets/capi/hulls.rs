//! Prepared hulls, with their parts, their mass properties and their cached manifolds.

use std::ptr::null;

use crampon::convex::PairCache;
use crampon::lanes::Block;
use crampon::shape::{HalfSpace, MassProperties, PreparedHull, Support};
use crampon_c::hull::{HullParts, crampon_hull_bytes};
use crampon_c::pairs::Pairs;
use crampon_c::status::Status;
use crampon_c::{answer, manifold, mass, math, shape};
use crampon_fuzz::convex::families::Kernel;
use crampon_fuzz::{Input, assert_same};

use crate::caller::{Memory, call, zeroed, zeroes};
use crate::convex::scratch;
use crate::forms::{self, Answer, agree, done};

macro_rules! check {
    ($name:ident, $d:literal) => {
        pub unsafe fn $name(input: &mut Input) {
            mod c_api {
                pub use crampon_c::{hull::$name::*, manifold::$name::*, mass::$name::*};
            }
            let points = input.list(40, |input| input.vector::<$d>(1.0));
            let points: Vec<_> = points.into_iter().map(|point| input.spoil_all(point)).collect();
            let (count, other) = (points.len(), Kernel::<$d>::new(input.pair::<$d>().0));
            let expected =
                PreparedHull::build(vec![Block::ZERO; PreparedHull::blocks_needed(count)], &points);
            let (mut memory, mut used) = (Memory::new(crampon_hull_bytes(count)), 0);
            let mut body = shape::Posed { pose: forms::pose(other.posed().pose), shape: zeroed() };
            let status = call(input, |c| unsafe {
                let (start, bytes) = (c.start(&mut memory), crampon_hull_bytes(count));
                c_api::prepare_hull(
                    c.out(&mut body.shape),
                    start,
                    bytes,
                    c.many(&points),
                    count,
                    c.out(&mut used),
                )
            });
            assert_eq!(status, expected.as_ref().map(drop).map_err(|&error| error).into());
            let Ok(hull) = expected else { return };
            assert_eq!(used, hull.as_bytes().len());

            let indices: Vec<_> =
                hull.faces().flat_map(|face| face.corners()).map(|index| index as u32).collect();
            let mut listed = vec![0; indices.len()];
            let mut parts = HullParts { indices: listed.as_mut_ptr(), ..zeroed() };
            let statuses = unsafe {
                [
                    call(input, |c| {
                        c_api::hull_parts(c.start(&mut memory), used, c.out(&mut parts))
                    }),
                    call(input, |c| {
                        c_api::hull_from_bytes(c.out(&mut body.shape), c.start(&mut memory), used)
                    }),
                ]
            };
            assert_eq!(
                (statuses, listed, parts.edge_count),
                ([Status::Ok; 2], indices, hull.edges().count())
            );

            let (a, b, c_b) = (
                hull.at(other.posed().pose),
                other.posed(),
                forms::posed(&other.posed(), c_api::hull),
            );
            if input.one_in(16) {
                let (mut own, mut sum): (mass::MassProperties<$d>, mass::MassProperties<$d>) =
                    (zeroed(), zeroed());
                let rust = |mass::MassProperties { volume, mass, center, inertia }| {
                    MassProperties { volume, mass, center: center.into(), inertia }
                };
                let status = call(input, |c| unsafe {
                    c_api::mass_properties(c.one(&body), 2.0, c.out(&mut own))
                });
                agree("mass", done(status), rust(own), a.mass_properties(2.0).map(Some), &points);
                call(input, |c| unsafe {
                    c_api::sum_mass_properties(c.many(&[own; 2]), 2, c.out(&mut sum))
                });
                assert_same(
                    "sum",
                    &rust(sum),
                    &[rust(own); 2].into_iter().sum::<MassProperties<$d>>(),
                    &points,
                );
            }

            let (mut cache, mut caches) = (PairCache::EMPTY, zeroes::<manifold::PairCache<$d>>(2));
            let (mut found, (_memory, scratch)) =
                (zeroed::<answer::Manifold<$d>>(), unsafe { scratch(input) });
            let pairs =
                Pairs { a: &body, a_count: 1, b: &c_b, b_count: 1, indices: null(), count: 1 };
            for _ in 0..2 {
                let expected = cache.manifold(&a, &b, 0.1);
                let status = call(input, |c| unsafe {
                    c_api::manifold_cached(
                        c.one(&body),
                        c.one(&c_b),
                        0.1,
                        c.out(&mut caches[0]),
                        c.out(&mut found),
                    )
                });
                agree("cached", status, found.rust(), expected.clone(), &points);
                call(input, |c| unsafe {
                    c_api::manifold_cached_batch(
                        c.one(&pairs),
                        0.1,
                        c.out(&mut caches[1]),
                        c.object(scratch),
                        c.out(&mut found),
                    )
                });
                agree("cached batch", found.status, found.rust(), expected, &points);
                let previous =
                    cache.previous().map(|place| place.map_or(0, |place| place as u8 + 1));
                assert_eq!([caches[0].previous, caches[1].previous], [previous; 2]);
            }
            let ground = math::HalfSpace { point: [0.0; $d], normal: [1.0; $d] };
            call(input, |c| unsafe {
                c_api::ground_manifold_batch(
                    c.one(&ground),
                    c.one(&body),
                    1,
                    0.1,
                    c.out(&mut found),
                )
            });
            let expected = HalfSpace::new(ground.point, ground.normal).manifold(&a, 0.1);
            agree("grounds", found.status, found.rust(), expected, &points);
        }
    };
}

check!(solid, 3);
check!(flat, 2);
