//! Manifolds of convex shapes, once for each dimension.

use crampon::Batch;

use crate::answer::{Manifold, reply};
use crate::convex::{batch, warm_or};
use crate::math::{HalfSpace, WarmStart};
use crate::memory::{Answer, Mirror, many, many_mut, one_mut, optional, out, read};
use crate::pairs::Pairs;
use crate::scratch::{Scratch, polytopes};
use crate::shape::Posed;
use crate::status::{Status, run};

/// What one pair's last manifold leaves for its next. Start it as zeros; a stale one only costs time.
///
/// The points are kept, and only their distances renewed, while the smaller shape has drifted by at most half of
/// `max_distance` and 2% of its size. They are then within that drift of the shapes, and the deepest within twice that
/// of the true distance.
#[repr(C)]
pub struct PairCache<const D: usize> {
    /// For each point of the last manifold, one more than its place in the one before, or zero if it is new.
    pub previous: [u8; 4],
    opaque_flags: [u8; 4],
    opaque_shapes: u64,
    opaque_values: [f32; 11],
    opaque_vectors: [[f32; D]; 7],
    opaque_ids: [u64; 4],
}

unsafe impl<const D: usize> Mirror for PairCache<D> {
    type Rust = crampon::convex::PairCache<D>;
}

macro_rules! exports {
    ($d:literal) => {
        /// Up to four points at which two shapes are at most `max_distance` apart. `warm` may be null.
        #[unsafe(export_name = concat!("crampon_manifold", $d))]
        pub unsafe extern "C" fn manifold(
            a: *const Posed<$d>,
            b: *const Posed<$d>,
            max_distance: f32,
            warm: *mut WarmStart<$d>,
            answer: *mut Manifold<$d>,
        ) -> Status {
            let cold = &mut Default::default();
            run(|| {
                reply(
                    out(answer)?.as_mut_ptr(),
                    warm_or(warm, cold)?.manifold(read(a)?, read(b)?, max_distance),
                )
            })
        }

        /// The same from the last points if the pair has hardly moved, and else by a search from the last normal.
        #[unsafe(export_name = concat!("crampon_manifold_cached", $d))]
        pub unsafe extern "C" fn manifold_cached(
            a: *const Posed<$d>,
            b: *const Posed<$d>,
            max_distance: f32,
            cache: *mut PairCache<$d>,
            answer: *mut Manifold<$d>,
        ) -> Status {
            run(|| {
                reply(
                    out(answer)?.as_mut_ptr(),
                    one_mut(PairCache::rust(cache))?.manifold(read(a)?, read(b)?, max_distance),
                )
            })
        }

        /// Up to four points at which a shape is at most `max_distance` from a half-space.
        #[unsafe(export_name = concat!("crampon_ground_manifold", $d))]
        pub unsafe extern "C" fn ground_manifold(
            ground: *const HalfSpace<$d>,
            shape: *const Posed<$d>,
            max_distance: f32,
            answer: *mut Manifold<$d>,
        ) -> Status {
            run(|| reply(answer, read(ground)?.manifold(read(shape)?, max_distance)))
        }

        /// The manifold of each pair, with `warm` and `scratch` as for contacts.
        #[unsafe(export_name = concat!("crampon_manifold_batch", $d))]
        pub unsafe extern "C" fn manifold_batch(
            pairs: *const Pairs<$d>,
            max_distance: f32,
            warm: *mut WarmStart<$d>,
            scratch: *mut Scratch,
            answers: *mut Manifold<$d>,
        ) -> Status {
            batch(pairs, answers, |pairs, answers| {
                let scratch = polytopes(scratch)?;
                let warm = optional(WarmStart::rust(warm), pairs.count)?;
                Ok(Batch::new().manifold(pairs, max_distance, warm, scratch, answers))
            })
        }

        /// The manifold of each pair, with the cache at the same index.
        #[unsafe(export_name = concat!("crampon_manifold_cached_batch", $d))]
        pub unsafe extern "C" fn manifold_cached_batch(
            pairs: *const Pairs<$d>,
            max_distance: f32,
            caches: *mut PairCache<$d>,
            scratch: *mut Scratch,
            answers: *mut Manifold<$d>,
        ) -> Status {
            batch(pairs, answers, |pairs, answers| {
                let scratch = polytopes(scratch)?;
                let caches = many_mut(PairCache::rust(caches), pairs.count)?;
                Ok(Batch::new().manifold_cached(pairs, max_distance, caches, scratch, answers))
            })
        }

        /// The manifold of a half-space with each shape.
        #[unsafe(export_name = concat!("crampon_ground_manifold_batch", $d))]
        pub unsafe extern "C" fn ground_manifold_batch(
            ground: *const HalfSpace<$d>,
            shapes: *const Posed<$d>,
            count: usize,
            max_distance: f32,
            answers: *mut Manifold<$d>,
        ) -> Status {
            run(|| {
                let (shapes, answers) =
                    (many(Posed::rust(shapes), count)?, Answer::places(answers, count)?);
                Ok(Batch::new().ground_manifold(read(ground)?, shapes, max_distance, answers))
            })
        }
    };
}

in_both_dimensions!(exports);
