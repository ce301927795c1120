//! The convex queries, once for each dimension.

use crampon::Batch;
use crampon::convex::{self, Scratch as Polytope};

use crate::answer::{Contact, Distance, Estimate, Impact, ShapeHit, reply};
use crate::math::{Aabb, HalfSpace, Motion, Ray, WarmStart};
use crate::memory::{Answer, Mirror, many, one, optional, out, read};
use crate::pairs::{Checked, Pairs};
use crate::scratch::{Scratch, polytopes};
use crate::shape::Posed;
use crate::status::{Status, run};

/// The caller's warm start, or `cold` if there is none.
pub(crate) unsafe fn warm_or<const D: usize>(
    warm: *mut WarmStart<D>,
    cold: &mut convex::WarmStart<D>,
) -> Result<&mut convex::WarmStart<D>, Status> {
    Ok(optional(WarmStart::rust(warm), 1)?.first_mut().unwrap_or(cold))
}

/// The caller's motion, or none.
pub(crate) unsafe fn motion<const D: usize>(
    at: *const Motion<D>,
) -> Result<convex::Motion<D>, Status> {
    Ok(if at.is_null() { convex::Motion::NONE } else { *read(at)? })
}

/// Checks a batch's pairs and answers, and runs it.
#[inline(always)]
pub(crate) unsafe fn batch<const D: usize, A>(
    pairs: *const Pairs<D>,
    answers: *mut A,
    query: impl FnOnce(&Checked<D>, &mut [Answer<A>]) -> Result<Result<(), crampon::Error>, Status>,
) -> Status {
    run(|| {
        let pairs = Checked::new(pairs)?;
        query(&pairs, Answer::places(answers, pairs.count)?)
    })
}

macro_rules! exports {
    ($d:literal) => {
        /// Whether two shapes share a point. Touching counts.
        #[unsafe(export_name = concat!("crampon_overlap", $d))]
        pub unsafe extern "C" fn overlap(a: *const Posed<$d>, b: *const Posed<$d>) -> Status {
            run(|| Ok(convex::overlap(read(a)?, read(b)?)))
        }

        /// MPR's estimate of normal, depth and points. A contact has the true depth.
        #[unsafe(export_name = concat!("crampon_estimate_penetration", $d))]
        pub unsafe extern "C" fn estimate(
            a: *const Posed<$d>,
            b: *const Posed<$d>,
            answer: *mut Estimate<$d>,
        ) -> Status {
            run(|| reply(answer, convex::estimate_penetration(read(a)?, read(b)?)))
        }

        /// The distance between two shapes, or zero where they overlap.
        #[unsafe(export_name = concat!("crampon_distance", $d))]
        pub unsafe extern "C" fn distance(
            a: *const Posed<$d>,
            b: *const Posed<$d>,
            distance: *mut f32,
        ) -> Status {
            run(|| {
                out(distance)?.write(convex::distance(read(a)?, read(b)?)?);
                Ok(())
            })
        }

        /// The contact of shapes that are at most `max_distance` apart, which may be `INFINITY`. `warm` may be null.
        #[unsafe(export_name = concat!("crampon_contact", $d))]
        pub unsafe extern "C" fn contact(
            a: *const Posed<$d>,
            b: *const Posed<$d>,
            max_distance: f32,
            warm: *mut WarmStart<$d>,
            answer: *mut Contact<$d>,
        ) -> Status {
            let cold = &mut Default::default();
            run(|| {
                reply(
                    out(answer)?.as_mut_ptr(),
                    warm_or(warm, cold)?.contact(read(a)?, read(b)?, max_distance),
                )
            })
        }

        /// The same with a polytope of 16 corners, for small stacks. More of its answers are not `converged`.
        #[unsafe(export_name = concat!("crampon_contact_small", $d))]
        pub unsafe extern "C" fn contact_small(
            a: *const Posed<$d>,
            b: *const Posed<$d>,
            max_distance: f32,
            warm: *mut WarmStart<$d>,
            answer: *mut Contact<$d>,
        ) -> Status {
            let (cold, scratch) = (&mut Default::default(), &mut Polytope::<16>::new());
            run(|| {
                reply(
                    out(answer)?.as_mut_ptr(),
                    scratch.contact(read(a)?, read(b)?, max_distance, warm_or(warm, cold)?),
                )
            })
        }

        /// When two moving shapes first touch. A null motion stands still.
        #[unsafe(export_name = concat!("crampon_sweep", $d))]
        pub unsafe extern "C" fn sweep(
            a: *const Posed<$d>,
            a_motion: *const Motion<$d>,
            b: *const Posed<$d>,
            b_motion: *const Motion<$d>,
            answer: *mut Impact<$d>,
        ) -> Status {
            run(|| {
                reply(
                    answer,
                    convex::sweep(read(a)?, motion(a_motion)?, read(b)?, motion(b_motion)?),
                )
            })
        }

        /// The contact of a half-space, as a, with a shape that is at most `max_distance` from it.
        #[unsafe(export_name = concat!("crampon_ground_contact", $d))]
        pub unsafe extern "C" fn ground_contact(
            ground: *const HalfSpace<$d>,
            shape: *const Posed<$d>,
            max_distance: f32,
            answer: *mut Contact<$d>,
        ) -> Status {
            run(|| reply(answer, read(ground)?.contact(read(shape)?, max_distance)))
        }

        /// When a moving shape first touches a half-space.
        #[unsafe(export_name = concat!("crampon_ground_sweep", $d))]
        pub unsafe extern "C" fn ground_sweep(
            ground: *const HalfSpace<$d>,
            shape: *const Posed<$d>,
            shape_motion: *const Motion<$d>,
            answer: *mut Impact<$d>,
        ) -> Status {
            run(|| reply(answer, read(ground)?.sweep(read(shape)?, motion(shape_motion)?)))
        }

        /// A box in the world that holds a shape.
        #[unsafe(export_name = concat!("crampon_bounds", $d))]
        pub unsafe extern "C" fn bounds(shape: *const Posed<$d>, bounds: *mut Aabb<$d>) -> Status {
            run(|| {
                out(Aabb::rust(bounds))?.write(read(shape)?.bounds()?);
                Ok(())
            })
        }

        /// Whether a point is inside a shape or on it.
        #[unsafe(export_name = concat!("crampon_contains", $d))]
        pub unsafe extern "C" fn contains(shape: *const Posed<$d>, point: *const f32) -> Status {
            run(|| Ok(read(shape)?.contains(*one(point.cast::<[f32; $d]>())?)))
        }

        /// The point of a shape nearest to `point`, which is itself if it is inside.
        #[unsafe(export_name = concat!("crampon_closest_point", $d))]
        pub unsafe extern "C" fn closest_point(
            shape: *const Posed<$d>,
            point: *const f32,
            closest: *mut f32,
        ) -> Status {
            run(|| {
                out(closest.cast())?
                    .write(read(shape)?.closest_point(*one(point.cast::<[f32; $d]>())?)?);
                Ok(())
            })
        }

        /// The first point of a ray that is in a shape, which is solid.
        #[unsafe(export_name = concat!("crampon_cast", $d))]
        pub unsafe extern "C" fn cast(
            shape: *const Posed<$d>,
            ray: *const Ray<$d>,
            answer: *mut ShapeHit<$d>,
        ) -> Status {
            run(|| reply(answer, read(shape)?.cast(read(ray)?)))
        }

        /// The overlap test for each pair.
        #[unsafe(export_name = concat!("crampon_overlap_batch", $d))]
        pub unsafe extern "C" fn overlap_batch(
            pairs: *const Pairs<$d>,
            answers: *mut Status,
        ) -> Status {
            batch(pairs, answers, |pairs, answers| Ok(Batch::new().overlap(pairs, answers)))
        }

        /// MPR's estimate for each pair.
        #[unsafe(export_name = concat!("crampon_estimate_penetration_batch", $d))]
        pub unsafe extern "C" fn estimate_batch(
            pairs: *const Pairs<$d>,
            answers: *mut Estimate<$d>,
        ) -> Status {
            batch(pairs, answers, |pairs, answers| {
                Ok(Batch::new().estimate_penetration(pairs, answers))
            })
        }

        /// The distance of each pair.
        #[unsafe(export_name = concat!("crampon_distance_batch", $d))]
        pub unsafe extern "C" fn distance_batch(
            pairs: *const Pairs<$d>,
            answers: *mut Distance,
        ) -> Status {
            batch(pairs, answers, |pairs, answers| Ok(Batch::new().distance(pairs, answers)))
        }

        /// The contact of each pair. `warm` is null or has one for each pair.
        #[unsafe(export_name = concat!("crampon_contact_batch", $d))]
        pub unsafe extern "C" fn contact_batch(
            pairs: *const Pairs<$d>,
            max_distance: f32,
            warm: *mut WarmStart<$d>,
            scratch: *mut Scratch,
            answers: *mut Contact<$d>,
        ) -> Status {
            batch(pairs, answers, |pairs, answers| {
                let scratch = polytopes(scratch)?;
                Ok(match optional(WarmStart::rust(warm), pairs.count)? {
                    [] => Batch::new().contact(pairs, max_distance, scratch, answers),
                    warm => Batch::new().contact_warm(pairs, max_distance, warm, scratch, answers),
                })
            })
        }

        /// The sweep of each pair. `motions` has two for each pair: a's, then b's.
        #[unsafe(export_name = concat!("crampon_sweep_batch", $d))]
        pub unsafe extern "C" fn sweep_batch(
            pairs: *const Pairs<$d>,
            motions: *const Motion<$d>,
            answers: *mut Impact<$d>,
        ) -> Status {
            batch(pairs, answers, |pairs, answers| {
                Ok(Batch::new().sweep(
                    pairs,
                    many(Motion::rust(motions).cast(), pairs.count)?,
                    answers,
                ))
            })
        }

        /// The contact of a half-space with each shape.
        #[unsafe(export_name = concat!("crampon_ground_contact_batch", $d))]
        pub unsafe extern "C" fn ground_contact_batch(
            ground: *const HalfSpace<$d>,
            shapes: *const Posed<$d>,
            count: usize,
            max_distance: f32,
            answers: *mut Contact<$d>,
        ) -> Status {
            run(|| {
                let (shapes, answers) =
                    (many(Posed::rust(shapes), count)?, Answer::places(answers, count)?);
                Ok(Batch::new().ground_contact(read(ground)?, shapes, max_distance, answers))
            })
        }

        /// Each ray against one shape.
        #[unsafe(export_name = concat!("crampon_cast_batch", $d))]
        pub unsafe extern "C" fn cast_batch(
            shape: *const Posed<$d>,
            rays: *const Ray<$d>,
            count: usize,
            answers: *mut ShapeHit<$d>,
        ) -> Status {
            run(|| {
                let (rays, answers) =
                    (many(Ray::rust(rays), count)?, Answer::places(answers, count)?);
                Ok(Batch::new().cast_shape(read(shape)?, rays, answers))
            })
        }
    };
}

in_both_dimensions!(exports);
