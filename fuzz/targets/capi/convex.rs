//! The convex queries, alone and in batches, for built-in, scaled, summed and callback shapes.

use std::ptr::{null, null_mut};

use crampon::convex::{self, Scratch, WarmStart};
use crampon::math::{Aabb, Vector};
use crampon::shape::{HalfSpace, Posed, Rounded, Scaled, Sum, Support};
use crampon_c::pairs::Pairs;
use crampon_c::scratch::{self, crampon_scratch_bytes, crampon_scratch_init};
use crampon_c::shape::{self, Kind, ShapeData};
use crampon_c::status::Status;
use crampon_c::{answer, math};
use crampon_fuzz::Input;
use crampon_fuzz::bodies::{in_dimensions, text};
use crampon_fuzz::convex::families::Kernel;

use crate::caller::{Memory, call, zeroed, zeroes};
use crate::forms::{self, Answer, Callback, agree, done, yes};

pub unsafe fn scratch(input: &mut Input) -> (Memory, *mut scratch::Scratch) {
    let (lanes, mut scratch) = (input.pick([1, 3, 16]), null_mut());
    let mut memory = Memory::new(crampon_scratch_bytes(lanes));
    let bytes = crampon_scratch_bytes(lanes);
    let status = call(input, |c| unsafe {
        crampon_scratch_init(c.out(&mut scratch), c.start(&mut memory), bytes)
    });
    assert_eq!(status, Status::Ok);
    (memory, scratch)
}

/// One shape in both languages, made of the plain one and its neighbour.
fn dress<'a, const D: usize>(
    input: &mut Input,
    [own, next]: [(&'a Callback<'a, D>, &shape::Shape<D>); 2],
) -> (Box<dyn Support<D> + 'a>, shape::Shape<D>) {
    let (radius, scale) = (input.pick([0.0, 0.25]), input.vector::<D>(2.0));
    let of = |kind: Kind, data| shape::Shape { kind: kind as u32, r#as: data, rounding: radius };
    match input.below(10) {
        0 => (Box::new(Rounded { shape: own.0, radius }), of(Kind::Custom, own.0.data())),
        1 => (
            Box::new(Rounded { shape: Scaled { shape: own.0.0, scale: scale.into() }, radius }),
            of(Kind::Scaled, ShapeData { scaled: shape::Scaled { shape: own.1, scale } }),
        ),
        2 => (
            Box::new(Rounded { shape: Sum(own.0.0, next.0.0), radius }),
            of(Kind::Sum, ShapeData { sum: [own.1, next.1] }),
        ),
        // A kind that does not exist, or one whose pointers were left null, is as bad as a negative size.
        3 if input.one_in(4) => {
            let kind = (input.bits() >> input.pick([0, 28, 28])).max(Kind::Hull as u32);
            (Box::new(Rounded { shape: own.0.0, radius: -1.0 }), shape::Shape { kind, ..zeroed() })
        }
        _ => (Box::new(own.0.0), *own.1),
    }
}

/// The interface has the same functions under two names.
macro_rules! check {
    ($name:ident, $d:literal) => {
        pub unsafe fn $name(input: &mut Input) {
            mod c_api {
                pub use crampon_c::{convex::$name::*, hull::$name::*, manifold::$name::*};
            }
            let kernels: Vec<_> = input
                .list(20, Input::pair::<$d>)
                .into_iter()
                .flat_map(<[_; 2]>::from)
                .map(Kernel::<$d>::new)
                .collect();
            let plain: Vec<_> = kernels
                .iter()
                .map(|kernel| {
                    (Callback(kernel.posed().shape), forms::posed(&kernel.posed(), c_api::hull))
                })
                .collect();
            let part = |index: usize| (&plain[index].0, &plain[index].1.shape);
            let dressed: Vec<_> = (0..plain.len())
                .map(|index| dress(input, [part(index), part(index ^ 1)]))
                .collect();
            let rust: Vec<_> = kernels
                .iter()
                .zip(&dressed)
                .map(|(kernel, (shape, _))| Posed { pose: kernel.posed().pose, shape: &**shape })
                .collect();
            let bodies: Vec<_> = plain
                .iter()
                .zip(&dressed)
                .map(|((_, posed), (_, shape))| shape::Posed { shape: *shape, ..*posed })
                .collect();

            // By index, one against many, or side by side.
            let (count, form) = (bodies.len() / 2, input.below(3));
            let places: Vec<[u32; 2]> = (0..count as u32)
                .map(|i| [[2 * i, 2 * i + 1], [0, i], [i, count as u32 + i]][form])
                .collect();
            let (a_count, b_start) = [(2 * count, 0), (count.min(1), 0), (count, count)][form];
            let pairs = &Pairs {
                a: bodies.as_ptr(),
                a_count,
                b: bodies[b_start..].as_ptr(),
                b_count: if form == 0 { 2 * count } else { count },
                indices: if form == 0 { places.as_ptr().cast() } else { null() },
                count,
            };
            let limit = input.pick([f32::INFINITY, 0.0, 0.1]);
            let (limit, (_memory, scratch)) = (input.spoil(limit), unsafe { scratch(input) });
            let motions: Vec<_> =
                (0..count).map(|_| [(); 2].map(|()| input.motion::<$d>(1.0, 8))).collect();
            let c_motions: Vec<_> = motions.iter().map(|pair| pair.map(forms::motion)).collect();
            let [point, normal] = [(); 2].map(|()| input.vector::<$d>(1.0));
            let (ground, c_ground) =
                (HalfSpace::new(point, normal), math::HalfSpace { point, normal });

            let mut overlaps: Vec<Status> = zeroes(count);
            let mut estimates: Vec<answer::Estimate<$d>> = zeroes(count);
            let mut distances: Vec<answer::Distance> = zeroes(count);
            let [mut contacts, mut grounds]: [Vec<answer::Contact<$d>>; 2] =
                [(); 2].map(|()| zeroes(count));
            let mut manifolds: Vec<answer::Manifold<$d>> = zeroes(count);
            let mut impacts: Vec<answer::Impact<$d>> = zeroes(count);
            let mut warm: Vec<math::WarmStart<$d>> = zeroes(count);
            let statuses = unsafe {
                [
                    call(input, |c| c_api::overlap_batch(c.one(pairs), c.outs(&mut overlaps))),
                    call(input, |c| c_api::estimate_batch(c.one(pairs), c.outs(&mut estimates))),
                    call(input, |c| c_api::distance_batch(c.one(pairs), c.outs(&mut distances))),
                    call(input, |c| {
                        c_api::contact_batch(
                            c.one(pairs),
                            limit,
                            warm.as_mut_ptr(),
                            c.object(scratch),
                            c.outs(&mut contacts),
                        )
                    }),
                    call(input, |c| {
                        c_api::manifold_batch(
                            c.one(pairs),
                            limit,
                            warm.as_mut_ptr(),
                            c.object(scratch),
                            c.outs(&mut manifolds),
                        )
                    }),
                    call(input, |c| {
                        c_api::sweep_batch(c.one(pairs), c.many(&c_motions), c.outs(&mut impacts))
                    }),
                ]
            };
            let on_ground = call(input, |c| unsafe {
                c_api::ground_contact_batch(
                    c.one(&c_ground),
                    c.many(&bodies[..count]),
                    count,
                    limit,
                    c.outs(&mut grounds),
                )
            });
            // A limit that is refused may be so for the whole batch.
            if limit.is_nan() {
                return;
            }
            assert_eq!(statuses, [Status::Ok; 6]);
            for (i, place) in places.iter().enumerate() {
                let [first, second] = place.map(|at| at as usize);
                let ([a, b], mut start) = ([&rust[first], &rust[second]], WarmStart::COLD);
                let case =
                    &[first, second].map(|at| (bodies[at].shape.kind, text(&kernels[at].body)));
                agree("overlaps", overlaps[i], (), yes(convex::overlap(a, b)), case);
                agree(
                    "estimates",
                    estimates[i].status,
                    estimates[i].rust(),
                    convex::estimate_penetration(a, b),
                    case,
                );
                agree(
                    "distances",
                    done(distances[i].status),
                    distances[i].distance,
                    convex::distance(a, b).map(Some),
                    case,
                );
                agree(
                    "contacts",
                    contacts[i].status,
                    contacts[i].rust(),
                    start.contact(a, b, limit),
                    case,
                );
                agree(
                    "manifolds",
                    manifolds[i].status,
                    manifolds[i].rust(),
                    start.manifold(a, b, limit),
                    case,
                );
                let sweep = convex::sweep(a, motions[i][0], b, motions[i][1]);
                agree("sweeps", impacts[i].status, impacts[i].rust(), sweep, case);
                match on_ground {
                    Status::Ok => agree(
                        "grounds",
                        grounds[i].status,
                        grounds[i].rust(),
                        ground.contact(&rust[i], limit),
                        case,
                    ),
                    _ => assert!(ground.contact(&rust[i], limit).is_err()),
                }
            }

            let ([a, b, ..], [c_a, c_b, ..]) = (&rust[..], &bodies[..]) else { return };
            let case = &[0, 1].map(|at| (bodies[at].shape.kind, text(&kernels[at].body)));
            let ([a_move, b_move], [c_a_move, c_b_move]) = (motions[0], &c_motions[0]);
            let target = input.point_near::<$d>(&kernels[0].body);
            let (point, rays) = (
                in_dimensions::<$d>(target),
                input.list(20, |input| input.ray_through::<$d>(target, 1.0)),
            );
            let (c_rays, mut hits): (Vec<_>, Vec<answer::ShapeHit<$d>>) =
                (rays.iter().map(forms::ray).collect(), zeroes(rays.len()));
            let (estimate, contact, manifold, impact) =
                (&mut estimates[0], &mut contacts[0], &mut manifolds[0], &mut impacts[0]);
            let (mut distance, mut closest, mut bounds) =
                (0.0, [0.0; $d], zeroed::<math::Aabb<$d>>());
            unsafe {
                agree(
                    "overlap",
                    call(input, |c| c_api::overlap(c.one(c_a), c.one(c_b))),
                    (),
                    yes(convex::overlap(a, b)),
                    case,
                );
                let status =
                    call(input, |c| c_api::estimate(c.one(c_a), c.one(c_b), c.out(estimate)));
                agree(
                    "estimate",
                    status,
                    estimate.rust(),
                    convex::estimate_penetration(a, b),
                    case,
                );
                let status =
                    call(input, |c| c_api::distance(c.one(c_a), c.one(c_b), c.out(&mut distance)));
                agree("distance", done(status), distance, convex::distance(a, b).map(Some), case);
                let status = call(input, |c| {
                    c_api::contact(c.one(c_a), c.one(c_b), limit, null_mut(), c.out(contact))
                });
                agree("contact", status, contact.rust(), convex::contact_within(a, b, limit), case);
                let status = call(input, |c| {
                    c_api::contact_small(c.one(c_a), c.one(c_b), limit, null_mut(), c.out(contact))
                });
                agree(
                    "small",
                    status,
                    contact.rust(),
                    Scratch::<16>::new().contact(a, b, limit, &mut WarmStart::default()),
                    case,
                );
                let status = call(input, |c| {
                    c_api::manifold(
                        c.one(c_a),
                        c.one(c_b),
                        limit,
                        c.optional(std::ptr::from_mut(&mut zeroed())),
                        c.out(manifold),
                    )
                });
                agree("manifold", status, manifold.rust(), convex::manifold(a, b, limit), case);
                let status = call(input, |c| {
                    c_api::sweep(
                        c.one(c_a),
                        c.optional(c_a_move),
                        c.one(c_b),
                        c.optional(c_b_move),
                        c.out(impact),
                    )
                });
                agree("sweep", status, impact.rust(), convex::sweep(a, a_move, b, b_move), case);
                let status = call(input, |c| {
                    c_api::ground_contact(c.one(&c_ground), c.one(c_a), limit, c.out(contact))
                });
                agree("ground contact", status, contact.rust(), ground.contact(a, limit), case);
                let status = call(input, |c| {
                    c_api::ground_manifold(c.one(&c_ground), c.one(c_a), limit, c.out(manifold))
                });
                agree("ground manifold", status, manifold.rust(), ground.manifold(a, limit), case);
                let status = call(input, |c| {
                    c_api::ground_sweep(
                        c.one(&c_ground),
                        c.one(c_a),
                        c.optional(c_a_move),
                        c.out(impact),
                    )
                });
                agree("ground sweep", status, impact.rust(), ground.sweep(a, a_move), case);
                let status = call(input, |c| c_api::bounds(c.one(c_a), c.out(&mut bounds)));
                agree(
                    "bounds",
                    done(status),
                    Aabb::new(bounds.min, bounds.max),
                    a.bounds().map(Some),
                    case,
                );
                agree(
                    "contains",
                    call(input, |c| c_api::contains(c.one(c_a), c.one(&point))),
                    (),
                    yes(a.contains(point)),
                    case,
                );
                let status = call(input, |c| {
                    c_api::closest_point(c.one(c_a), c.one(&point), c.outs(&mut closest))
                });
                agree(
                    "closest point",
                    done(status),
                    Vector(closest),
                    a.closest_point(point).map(Some),
                    case,
                );
                let whole = call(input, |c| {
                    c_api::cast_batch(c.one(c_a), c.many(&c_rays), rays.len(), c.outs(&mut hits))
                });
                for ((ray, c_ray), hit) in rays.iter().zip(&c_rays).zip(&mut hits) {
                    agree(
                        "casts",
                        if whole == Status::Ok { hit.status } else { whole },
                        hit.rust(),
                        a.cast(ray),
                        case,
                    );
                    let status = call(input, |c| c_api::cast(c.one(c_a), c.one(c_ray), c.out(hit)));
                    agree("cast", status, hit.rust(), a.cast(ray), case);
                }
            }
        }
    };
}

check!(solid, 3);
check!(flat, 2);
