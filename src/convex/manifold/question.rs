//! What the search for manifold points is given, whatever the shapes' types.

use crate::convex::solver::witness::Contact;
use crate::lanes::Lanes;
use crate::math::{Pose, Vector};
use crate::shape::{Collider, Face, Kind, Outline, Posed, Support};

/// What the points need of one body.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a, const D: usize> {
    pub(super) pose: &'a Pose<D>,
    /// Rows for the lanes: the half extents and the radius; the inner point and the reach.
    pub(super) rows: [[f32; 4]; 2],
    pub(super) kind: Kind,
}

impl<'a, const D: usize> Side<'a, D> {
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn new(posed: &'a Posed<impl Support<D> + ?Sized, D>) -> Self {
        Self::of_parts(&posed.pose, posed.shape.outline(), posed.shape.kind())
    }

    #[inline(always)]
    pub(super) fn lowered(body: &Collider<'a, D>) -> Self {
        Self::of_parts(body.pose, body.shape.outline, body.kind())
    }

    #[inline(always)]
    fn of_parts(pose: &'a Pose<D>, outline: Outline<D>, kind: Kind) -> Self {
        let Outline { half_extents, radius, inner, .. } = outline;
        Self { pose, rows: [half_extents.padded(radius), inner.padded(outline.reach())], kind }
    }
}

/// Gives [`Support::face_within`] for a lane's first or second shape.
pub(crate) type Faces<'a, const D: usize> = &'a dyn Fn(usize, usize, Vector<D>, f32) -> Face<D>;

/// Pairs whose contacts are known. The slices have an entry for every lane.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a, const D: usize> {
    pub sides: &'a [[Side<'a, D>; 2]],
    pub contacts: &'a [Contact<D>],
    pub faces: Faces<'a, D>,
    /// A point of the plane that takes the place of each pair's first shape, which is then the same as its second.
    pub ground: Option<Vector<D>>,
    pub max_distance: f32,
}

impl<const D: usize> Question<'_, D> {
    /// A row of each lane's contact.
    #[inline(always)]
    pub(super) fn of_contacts<R: Lanes>(
        &self,
        row: impl Fn(&Contact<D>) -> [f32; 4],
    ) -> (Vector<D, R>, R) {
        let Some(contacts) = self.contacts.get(..R::WIDTH) else { return Default::default() };
        Vector::from_rows(inline!(|lane| row(&contacts[lane])))
    }

    /// A row of each lane's first or second body.
    #[inline(always)]
    pub(super) fn of_sides<R: Lanes>(
        &self,
        side: usize,
        row: impl Fn(&Side<D>) -> [f32; 4],
    ) -> (Vector<D, R>, R) {
        let Some(sides) = self.sides.get(..R::WIDTH) else { return Default::default() };
        Vector::from_rows(inline!(|lane| row(&sides[lane][side % 2])))
    }
}
