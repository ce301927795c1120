//! The convex body that a level is asked about.

use core::cell::Cell;

use crate::QueryError;
use crate::convex::tolerance::tolerance;
use crate::lanes::{Lanes, Mask};
use crate::math::{Aabb, Matrix, Pose, Vector};
use crate::shape::{Collider, Kinds, Outline, Posed, Proxy, Repeated, Support};

/// A body in a frame that has the world's axes and the body's first position, so that precision does not depend on where
/// in the level it is.
#[derive(Clone, Copy)]
pub(crate) struct Visitor<'a> {
    pub shape: &'a dyn Support,
    pub proxy: Proxy<'a, 3>,
    pub pose: Pose,
    axes: Matrix<3>,
    /// A point well inside. It decides which side of a triangle the body is on.
    pub center: Vector,
    /// The frame's origin in the world.
    pub origin: Vector,
    /// A slop is twice what a convex query may be off by. This is the part that does not depend on the piece.
    pub slop: f32,
    notes: &'a Notes,
}

/// What a query keeps count of, wherever its body is moved to.
#[derive(Default)]
struct Notes {
    /// Of any piece that had no answer.
    error: Cell<Option<QueryError>>,
    /// How many pieces walks have met, and by how many the searches for neighbours are over their ration.
    met: Cell<u32>,
    debt: Cell<i64>,
}

impl<'a> Visitor<'a> {
    /// Runs a query on a body. It fails if the body is not valid, or if some piece had no answer.
    #[inline(always)]
    pub fn with<T>(
        body: &Posed<impl Support>,
        query: impl FnOnce(&Visitor) -> T,
    ) -> Result<T, QueryError> {
        let notes = Notes::default();
        let found = query(&Visitor::new(&Collider::new(&body), &body.shape, &notes)?);
        notes.error.get().map_or(Ok(found), Err)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn new(
        body: &Collider<'a, 3>,
        shape: &'a dyn Support,
        notes: &'a Notes,
    ) -> Result<Self, QueryError> {
        body.check()?;
        let (outline, axes) = (&body.shape.outline, body.axes());
        Ok(Self {
            shape,
            proxy: body.shape,
            pose: Pose { position: Vector::ZERO, ..*body.pose },
            axes,
            center: axes.apply(outline.inner),
            origin: body.pose.position,
            slop: 2.0 * tolerance(outline.size(), outline.reach()),
            notes,
        })
    }

    /// The same body at another pose in the same frame.
    pub fn at(&self, pose: Pose) -> Self {
        let axes = Collider::lowered(self.proxy, &pose).axes();
        Self { pose, axes, center: axes.apply(self.proxy.outline.inner) + pose.position, ..*self }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub fn moved(&self, by: Vector) -> Self {
        let pose = Pose { position: self.pose.position + by, ..self.pose };
        Self { pose, center: self.center + by, ..*self }
    }

    #[inline(always)]
    pub fn collider(&self) -> Collider<'_, 3> {
        Collider::lowered(self.proxy, &self.pose)
    }

    #[inline(always)]
    pub fn radius(&self) -> f32 {
        self.proxy.outline.radius
    }

    #[inline(always)]
    pub fn size(&self) -> f32 {
        self.proxy.outline.size()
    }

    #[inline(always)]
    pub fn count_piece(&self) {
        self.notes.met.set(self.notes.met.get().wrapping_add(1));
    }

    /// Runs a search for a point's neighbours, unless such searches have met far more pieces than is usual.
    ///
    /// Near the hub of a fan every triangle's box holds the point, and one search for each would take quadratic time.
    #[inline(always)]
    pub fn rationed<T>(&self, is_urgent: bool, search: impl FnOnce() -> T) -> Option<T> {
        const RATION: i64 = 32;
        let (Notes { met, debt, .. }, before) = (self.notes, self.notes.met.get());
        let found = (is_urgent || debt.get() < 512 * RATION).then(search);
        debt.set(debt.get() + i64::from(met.get().wrapping_sub(before)) - RATION);
        found
    }

    /// An answer, or nothing where there is an error, which is kept for the end.
    #[inline(always)]
    pub fn noted<T: Default>(&self, answer: Result<T, QueryError>) -> T {
        answer.inspect_err(|&error| self.notes.error.set(Some(error))).unwrap_or_default()
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub fn bounds(&self) -> Aabb {
        self.collider().bounds(self.shape, || self.axes)
    }

    /// The farthest point against a unit vector.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn lowest<R: Lanes>(&self, normal: Vector<3, R>) -> Vector<3, R> {
        let (axes, repeated) = (
            Matrix::from_fn(inline!(|axis| Vector::splat(self.axes.0[axis]))),
            Repeated(self.shape),
        );
        let proxy = Proxy {
            outline: Outline::splat(&self.proxy.outline),
            kinds: Kinds::splat(self.proxy.kinds.present),
            other: &repeated,
        };
        let core = proxy.support(axes.apply_inverse(-normal), Mask::uniform(true));
        axes.apply(core) + (Vector::splat(self.pose.position) - normal * R::splat(self.radius()))
    }

    /// A box that every piece within a distance reaches into.
    #[inline(always)]
    pub fn surroundings(&self, max_distance: f32) -> Aabb {
        self.bounds().grown(max_distance.larger(0.0) + self.slop)
    }
}
