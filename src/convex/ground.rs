//! A half-space against any shape. The half-space is a, so every normal is its own.

use super::manifold::Manifold;
use super::manifold::question::{Question, Side};
use super::motion::Motion;
use super::solver::advancement::{Gap, advance, safe_time};
use super::solver::witness::{Contact, Contacts, Impact};
use super::tolerance::{noise, tolerance};
use crate::QueryError;
use crate::lanes::Lanes;
use crate::math::{Pose, Vector};
use crate::shape::{Collider, HalfSpace, Kind, Placed, Posed, Support};

impl<const D: usize> HalfSpace<D> {
    /// The contact with a shape, or `None` if it is farther than `max_distance`, which may be infinite.
    ///
    /// ```
    /// use crampon::shape::{HalfSpace, Sphere, Support};
    ///
    /// let ground = HalfSpace::new([0.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    /// let ball = Sphere { radius: 0.5 }.at([7.0, 0.25, 3.0]);
    /// assert_eq!(ground.contact(&ball, 0.0)?.map(|contact| contact.distance), Some(-0.25));
    /// # Ok::<(), crampon::QueryError>(())
    /// ```
    #[inline(always)]
    pub fn contact(
        &self,
        shape: &Posed<impl Support<D> + ?Sized, D>,
        max_distance: f32,
    ) -> Result<Option<Contact<D>>, QueryError> {
        self.contact_with(&Collider::new(&shape), max_distance)
    }

    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub(super) fn contact_with(
        &self,
        body: &Collider<D>,
        max_distance: f32,
    ) -> Result<Option<Contact<D>>, QueryError> {
        let (contacts, valid, within) =
            self.checked(max_distance)?.contacts(body.placed(), max_distance, true);
        if valid {
            Ok(within.then(|| contacts.lane(0, true)))
        } else {
            Err(body.check().err().unwrap_or(QueryError::BadPlacement))
        }
    }

    /// Up to four points at which a shape is at most `max_distance` away, or `None` if there are none.
    pub fn manifold(
        &self,
        shape: &Posed<impl Support<D> + ?Sized, D>,
        max_distance: f32,
    ) -> Result<Option<Manifold<D>>, QueryError> {
        let Some(contact) = self.contact(shape, max_distance)? else { return Ok(None) };
        if shape.shape.kind().is(Kind::BALL) {
            return Ok(Some(Manifold::of_one_point(&contact)));
        }
        let faces = &|_, _, direction, flatness| shape.shape.face_within(direction, flatness);
        let (sides, contacts) = (&[[Side::new(shape); 2]], &[contact]);
        Ok(Some(Manifold::of_faces(&Question {
            sides,
            contacts,
            faces,
            ground: Some(self.point),
            max_distance,
        })))
    }

    /// When a moving shape first touches the half-space, or `None` if it never does.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn sweep(
        &self,
        shape: &Posed<impl Support<D> + ?Sized, D>,
        motion: impl Into<Motion<D>>,
    ) -> Result<Option<Impact<D>>, QueryError> {
        let (body, motion) = (Collider::new(&shape), motion.into());
        if !motion.is_valid() {
            return Err(QueryError::BadPlacement);
        }
        let contact = self.contact_with(&body, f32::INFINITY)?.ok_or(QueryError::BadPlacement)?;
        let (reach, normal) = (body.placed().measures().0, contact.normal);
        let height = (shape.pose.position - self.point).dot(normal);
        let skin = 0.5 * tolerance(body.shape.outline.size(), reach + height.abs());
        if contact.distance <= skin {
            return Ok(Some(Impact { time: 0.0, contact, at_start: true }));
        } else if motion.turns() {
            return Self { point: normal * -height, normal }.turning(
                &Collider::new(&shape),
                motion,
                skin,
            );
        }
        let closing = -motion.translation.dot(normal);
        let time = (contact.distance / closing).lesser(1.0);
        let point = contact.point_b + motion.translation * time;
        let touch = Contact { distance: 0.0, point_a: point, point_b: point, ..contact };
        Ok((closing >= contact.distance - skin).then_some(Impact::new(time, touch)))
    }

    /// The half-space is given from the shape's position, so that far from the origin each step does not round anew.
    #[inline(never)]
    fn turning(
        &self,
        shape: &Collider<D>,
        motion: Motion<D>,
        skin: f32,
    ) -> Result<Option<Impact<D>>, QueryError> {
        let (start, spin) = (Pose { position: Vector::ZERO, ..*shape.pose }, motion.spin());
        let at = |time: f32| {
            self.contacts(shape.shape.at(&motion.apply(start, time)), 0.0, true).0.lane(0, true)
        };
        let bend = spin.length()
            * spin.cross(self.normal.resized()).length()
            * shape.shape.outline.swing();
        advance(|time, _| {
            let (mut contact, origin) = (at(time), shape.pose.position);
            let (width, arm) = (contact.distance, contact.point_b - motion.translation * time);
            let closing = -(motion.translation + motion.swirl(arm)).dot(self.normal);
            (contact.point_a, contact.point_b) =
                (contact.point_a + origin, contact.point_b + origin);
            let safe_within =
                move |horizon| (safe_time(width, at(time + horizon).distance, horizon, bend), ());
            Ok(Some(Gap { contact, is_touch: width <= skin, width, closing, safe_within }))
        })
    }

    /// The same half-space with a unit normal, if it and the limit are valid.
    #[inline(always)]
    pub(super) fn checked(&self, max_distance: f32) -> Result<Self, QueryError> {
        let is_valid =
            self.point.is_finite() && self.normal.is_finite() && self.normal.max_norm().is_normal();
        if !is_valid || max_distance.is_nan() {
            return Err(QueryError::BadPlacement);
        }
        let is_unit = (self.normal.dot(self.normal) - 1.0).abs() <= 2.0 * f32::EPSILON;
        Ok(if is_unit { *self } else { Self { normal: self.normal.normalized(), ..*self } })
    }

    /// Each lane's contact, where it is valid, and where it is within `max_distance`. The normal is a unit vector.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub(super) fn contacts<R: Lanes>(
        &self,
        body: Placed<D, R>,
        max_distance: f32,
        lanes: R::Mask,
    ) -> (Contacts<D, R>, R::Mask, R::Mask) {
        let (Placed { shape, pose, .. }, normal) = (body, Vector::splat(self.normal));
        let (axes, lanes) = (body.axes(), lanes & body.is_valid());
        let lowest = axes.apply(shape.support(axes.apply_inverse(-normal), lanes))
            - normal * shape.outline.radius;
        let distance = (pose.position - Vector::splat(self.point)).dot(normal) + lowest.dot(normal);
        let contacts = Contacts {
            distance,
            normal,
            point_a: (lowest - normal * distance) + pose.position,
            point_b: lowest + pose.position,
        };
        let limit = R::splat(max_distance) + noise(body.measures().0);
        // The point on the plane is not finite if the distance is not, and can also overflow alone.
        let valid = lanes & contacts.point_a.is_finite();
        (contacts, valid, distance.at_most(limit))
    }
}
