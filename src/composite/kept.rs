//! A body's manifolds with a composite, kept from frame to frame.

use core::ops::ControlFlow::{Break, Continue};

use super::{Composite, Piece};
use crate::QueryError;
use crate::convex::{Keyed, Manifold, PairCache};
use crate::lanes::Lanes;
use crate::math::{Pose, Vector};
use crate::shape::{Fingerprint, Kind, Outline, Posed, Support};

/// The most caches that one body uses.
const CACHES: usize = 8;

/// A number for all that a body could meet while it stays near a pose in a composite's frame, unless some shape cannot
/// be told from others. With it, an edit of the composite costs a cache only time.
#[inline(never)]
fn fingerprint(
    composite: &dyn Composite,
    body: Posed<&dyn Support>,
    max_distance: f32,
) -> Option<u64> {
    let mut print = Fingerprint::START.with_shape(body.shape, &body.shape.outline())?;
    let near = body.bounds().ok()?.grown(2.0 * max_distance.larger(0.0));
    let flow = composite.pieces(&near, &mut |number, piece| {
        print = print.with(u64::from(number) << 32 | u64::from(composite.material(number)));
        print = match piece {
            Piece::Triangle(triangle) | Piece::OneSided(triangle) => {
                let sides = print.with(matches!(piece, Piece::Triangle(_)).into());
                triangle.vertices.iter().fold(sides, |print, corner| print.with_floats(&corner.0))
            }
            Piece::Solid(Posed { pose: Pose { position, rotation }, shape }) => {
                match print.with_shape(shape, &shape.outline()) {
                    Some(print) => {
                        print.with_floats(&position.0).with_floats(&rotation.to_quaternion())
                    }
                    None => return Break(()),
                }
            }
        };
        Continue(())
    });
    flow.is_continue().then_some(print.sum)
}

impl<C: Composite> Posed<C> {
    /// [`manifolds`](Self::manifolds), from the last points while the shape has hardly moved and the pieces near it are
    /// the same. Each manifold takes one [`PairCache`], whose bounds hold for it. Keep a few for each body: up to eight are
    /// used, and a body with more manifolds than caches is searched every time.
    ///
    /// With each manifold come its points' places in the last call, as four times the manifold's and then the point's,
    /// or `None` for a point that is new.
    ///
    /// ```
    /// use crampon::convex::PairCache;
    /// use crampon::scene::{Composite, HeightField};
    /// use crampon::shape::{Cuboid, Support};
    ///
    /// let field = HeightField::new(&[0u8; 16][..], [4, 4], [1.0; 3])?;
    /// let (mut caches, mut carried) = ([PairCache::EMPTY; 4], 0);
    /// for height in [0.5, 0.499] {
    ///     let parcel = Cuboid::new([0.5; 3]).at([1.2, height, 1.4]);
    ///     field.at([0.0; 3]).manifolds_cached(&parcel, 0.02, &mut caches, |_, previous| carried += previous.iter().flatten().count())?;
    /// }
    /// assert_eq!(carried, 4);
    /// # Ok::<(), crampon::Error>(())
    /// ```
    pub fn manifolds_cached(
        &self,
        shape: &Posed<impl Support>,
        max_distance: f32,
        caches: &mut [PairCache],
        mut visit: impl FnMut(&Manifold, [Option<usize>; 4]),
    ) -> Result<(), QueryError> {
        let caches = caches.chunks_mut(CACHES).next().unwrap_or_default();
        // It takes in how many caches were filled together, so that none can go missing.
        let print = |caches: &[PairCache]| {
            let pose = caches.first()?.searched_at()?;
            let count = caches.iter().take_while(|cache| cache.searched_at() == Some(pose)).count();
            let print =
                fingerprint(&self.shape, Posed { pose, shape: &shape.shape }, max_distance)?;
            Some(print.wrapping_add(count as u64))
        };
        let poses = [&self.pose, &shape.pose];
        // All of a body's caches were filled together, so they hold or fail together.
        let (known, mut count) = (Keyed { poses, shapes: print(caches) }, 0);
        while let Some(kept) =
            caches.get_mut(count).and_then(|cache| cache.kept(&known, max_distance))
        {
            visit(
                &kept,
                core::array::from_fn(|place| {
                    (place < kept.points.len()).then_some(4 * count + place)
                }),
            );
            count += 1;
        }
        if count > 0 {
            return Ok(());
        }

        let mut ids = [None; 4 * CACHES];
        for (ids, cache) in ids.chunks_mut(4).zip(&mut *caches) {
            ids.iter_mut().zip(cache.ids()).for_each(|(place, &id)| *place = Some(id));
            *cache = PairCache::EMPTY;
        }
        // The composite counts as the larger, so that the points are fixed in the body.
        let outlines = [&Outline::centered(Vector::uniform(f32::INFINITY)), &shape.shape.outline()];
        let outcome = self.manifolds(shape, max_distance, |found| {
            let previous = |place: usize| {
                found
                    .points
                    .get(place)
                    .and_then(|point| ids.iter().position(|&id| id == Some(point.id)))
            };
            visit(found, core::array::from_fn(previous));
            if let Some(cache) = caches.get_mut(count) {
                cache.keep(
                    &Keyed { poses, shapes: Some(0) },
                    outlines,
                    max_distance,
                    found,
                    !shape.shape.kind().is(Kind::BALL),
                );
            }
            count += 1;
        });
        let shapes = print(caches).filter(|_| outcome.is_ok() && count <= caches.len());
        caches.iter_mut().for_each(|cache| cache.set_shapes(shapes));
        outcome
    }
}
