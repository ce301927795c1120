//! The `serde` forms of hulls, which are written from borrowed points and must be read into owned ones.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    BaseShape, Capsule, Cone, Cuboid, Cylinder, Ellipsoid, Hull, OwnedHull, Point, Rounded, Scaled,
    Segment, Shape, Sphere, Triangle,
};
use crate::math::Vector;

/// As a list of its points, which an [`OwnedHull`] reads back.
impl<const D: usize> Serialize for Hull<'_, D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.points().iter().map(|&point| Vector(point)))
    }
}

impl<const N: usize, const D: usize> Serialize for OwnedHull<N, D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_hull().serialize(serializer)
    }
}

impl<'de, const N: usize, const D: usize> Deserialize<'de> for OwnedHull<N, D> {
    fn deserialize<T: Deserializer<'de>>(deserializer: T) -> Result<Self, T::Error> {
        let points = heapless::Vec::<Vector<D>, N>::deserialize(deserializer)?;
        Self::new(&points.iter().map(|point| point.0).collect::<heapless::Vec<_, N>>())
            .map_err(Error::custom)
    }
}

/// A [`Shape`] that was read with room for a hull of up to `N` points. It has the same `serde` form.
///
/// ```
/// use crampon::shape::{Hull, OwnedShape, Shape};
///
/// let wedge = Shape::from(Hull::new(&[[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]])?);
/// let read: OwnedShape<8, 2> = serde_json::from_str(&serde_json::to_string(&wedge)?)?;
/// assert_eq!(read.as_shape(), wedge);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct OwnedShape<const N: usize, const D: usize = 3>(Stored<OwnedHull<N, D>, D>);

impl<const N: usize, const D: usize> OwnedShape<N, D> {
    /// The shape, which borrows a hull's points from here.
    pub fn as_shape(&self) -> Shape<'_, D> {
        self.0.to_shape(OwnedHull::as_hull)
    }
}

impl<const N: usize, const D: usize> Serialize for OwnedShape<N, D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_shape().serialize(serializer)
    }
}

/// Every kind but a hull, whose points need the room of an [`OwnedShape`].
impl<'de, const D: usize> Deserialize<'de> for Shape<'_, D> {
    fn deserialize<T: Deserializer<'de>>(deserializer: T) -> Result<Self, T::Error> {
        Ok(Stored::<NoRoom, D>::deserialize(deserializer)?.to_shape(|&hull| match hull {}))
    }
}

#[derive(Clone, Copy)]
enum NoRoom {}

impl<'de> Deserialize<'de> for NoRoom {
    fn deserialize<T: Deserializer<'de>>(_: T) -> Result<Self, T::Error> {
        Err(Error::custom("a `Shape` only borrows a hull's points: read an `OwnedShape` instead"))
    }
}

shape_enum! {
    /// A [`Shape`] that owns its hull.
    #[derive(Deserialize)]
    #[serde(rename = "Shape")]
    enum Stored[H, const D: usize] {
        Hull(H),
        Rounded(Rounded<BaseShape<H, D>>),
        Scaled(Rounded<Scaled<BaseShape<H, D>, D>>),
    }
}

impl<H, const D: usize> Stored<H, D> {
    fn to_shape<'a, 'b>(&'a self, borrow: impl Fn(&'a H) -> Hull<'b, D>) -> Shape<'b, D> {
        let base = |base: &'a BaseShape<H, D>| -> BaseShape<Hull<'b, D>, D> {
            each_variant!(BaseShape, base, shape => (*shape).into(), BaseShape::Hull(hull) => borrow(hull).into())
        };
        each_variant!(Self, self, shape => (*shape).into(),
            Self::Hull(hull) => borrow(hull).into(),
            Self::Rounded(Rounded { shape, radius }) => Rounded { shape: base(shape), radius: *radius }.into(),
            Self::Scaled(Rounded { shape: Scaled { shape, scale }, radius }) => {
                Rounded { shape: Scaled { shape: base(shape), scale: *scale }, radius: *radius }.into()
            }
        )
    }
}
