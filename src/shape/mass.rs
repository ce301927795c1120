//! Volume, centre of mass and inertia.

use core::f32::consts::PI;
use core::iter::Sum;
use core::ops::Add;

use super::{Collider, Kind, Outline, Posed, Support};
use crate::QueryError;
use crate::lanes::Lanes;
use crate::math::{Matrix, Pose, Vector};

/// How a solid's mass is spread. Add those of a body's parts to get the body's.
///
/// ```
/// use crampon::shape::{Cuboid, Sphere, Support};
///
/// let handle = Cuboid::new([1.0, 0.5, 0.5]).at([0.0; 3]).mass_properties(3.0)?;
/// assert_eq!((handle.volume, handle.mass, handle.inertia[0][0]), (2.0, 6.0, 1.0));
/// let club = handle + Sphere { radius: 1.0 }.at([2.0, 0.0, 0.0]).mass_properties(3.0)?;
/// assert!((club.center[0] - 1.354).abs() < 1e-3);
/// # Ok::<(), crampon::QueryError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct MassProperties<const D: usize = 3> {
    /// In two dimensions, the area.
    pub volume: f32,
    /// The volume times the density.
    pub mass: f32,
    /// The centre of mass.
    pub center: Vector<D>,
    /// The inertia tensor about the centre of mass. In two dimensions the moment of inertia is `inertia[2][2]`.
    pub inertia: [[f32; 3]; 3],
}

impl<const D: usize, S: Support<D> + ?Sized> Posed<S, D> {
    /// The mass properties of the solid shape where it stands, for a density that is finite and not negative.
    ///
    /// Spheres, capsules, boxes (rounded or not), cylinders, cones and ellipsoids have closed forms. Any other shape is
    /// integrated from its support function, to a thousandth, which can take milliseconds.
    pub fn mass_properties(&self, density: f32) -> Result<MassProperties<D>, QueryError> {
        let body = Collider::new(&self);
        body.check()?;
        let outline = body.shape.outline;
        let own = closed_form(body.kind(), &outline).unwrap_or_else(|| {
            super::moments::integrate(&|along| self.shape.support(along), &outline)
        });
        let found = own.with_density(density).transformed(&self.pose);
        let is_finite = found.center.is_finite()
            && found
                .inertia
                .as_flattened()
                .iter()
                .chain([&found.mass])
                .all(|value| value.is_finite());
        if density >= 0.0 && is_finite { Ok(found) } else { Err(QueryError::BadShape) }
    }
}

/// A solid's volume and centre, and the mean product of each two coordinates about that centre.
pub(super) struct Spread<const D: usize> {
    pub volume: f32,
    pub center: Vector<D>,
    pub covariance: Matrix<D>,
}

impl<const D: usize> Spread<D> {
    fn along_axes(volume: f32, height: f32, variances: Vector<D>) -> Self {
        Self {
            volume,
            center: Vector::axis(1) * height,
            covariance: Matrix::from_fn(|axis| Vector::axis(axis) * variances[axis]),
        }
    }

    fn with_density(&self, density: f32) -> MassProperties<D> {
        let mass = self.volume * density;
        MassProperties {
            volume: self.volume,
            mass,
            center: self.center,
            inertia: inertia(&self.covariance, mass),
        }
    }
}

/// The diagonal is summed from the other axes, since the trace less one term would lose a rod's moment about itself.
fn inertia<const D: usize>(covariance: &Matrix<D>, mass: f32) -> [[f32; 3]; 3] {
    let at = |row: usize, column: usize| {
        covariance.0.get(row).and_then(|row| row.0.get(column)).map_or(0.0, |value| value * mass)
    };
    let about =
        |axis: usize| at((axis + 1) % 3, (axis + 1) % 3) + at((axis + 2) % 3, (axis + 2) % 3);
    [0, 1, 2].map(|row| {
        [0, 1, 2].map(|column| {
            if row == column { about(row) } else { 0.0 - at(row.min(column), row.max(column)) }
        })
    })
}

/// The volume of the unit ball in each dimension.
const BALLS: [f32; 4] = [1.0, 2.0, PI, 4.0 * PI / 3.0];

fn closed_form<const D: usize>(kind: Kind, outline: &Outline<D>) -> Option<Spread<D>> {
    let (half, dimension) = (outline.half_extents, D as f32);
    let (squares, product) = (half.times(half), half.0.iter().product::<f32>());
    let weighted = |across: f32, along: f32| squares.times(super::formula::along_y(across, along));
    if kind.is(Kind::BOXES) {
        Some(rounded_box(half, outline.radius))
    } else if outline.radius > 0.0 || kind.is(Kind::OTHER) {
        None
    } else if kind.is(Kind::CYLINDER) {
        Some(Spread::along_axes(
            2.0 * BALLS[D - 1] * product,
            0.0,
            weighted(1.0 / (dimension + 1.0), 1.0 / 3.0),
        ))
    } else if kind.is(Kind::CONE) {
        let (height, variances) = if D == 2 {
            (-1.0 / 3.0, weighted(1.0 / 6.0, 2.0 / 9.0))
        } else {
            (-0.5, weighted(0.15, 0.15))
        };
        Some(Spread::along_axes(
            2.0 * BALLS[D - 1] * product / dimension,
            height * half[1],
            variances,
        ))
    } else {
        Some(Spread::along_axes(BALLS[D] * product, 0.0, squares / (dimension + 2.0)))
    }
}

/// For each set of axes, the parts that are beyond the core on just those make a ball of as many dimensions, times the
/// core's other sides: the core, its faces' slabs, its edges' cylinders and its corners' ball.
fn rounded_box<const D: usize>(half: Vector<D>, radius: f32) -> Spread<D> {
    /// The mean magnitude of a coordinate in those balls.
    const MEANS: [f32; 4] = [0.0, 0.5, 4.0 / (3.0 * PI), 0.375];
    let (mut volume, mut variances) = (0.0, Vector::ZERO);
    for set in 0..1u32 << D {
        let (is_beyond, count) =
            (|axis: usize| set >> axis & 1 == 1, set.count_ones() as usize % 4);
        let own = (0..D).fold(BALLS[count], |own, axis| {
            own * if is_beyond(axis) { radius } else { 2.0 * half[axis] }
        });
        let mean = MEANS[count];
        let of_ball =
            |half: f32| half * (half + 2.0 * mean * radius) + radius * radius / (count + 2) as f32;
        let own_variances = Vector::from_fn(|axis| {
            if is_beyond(axis) { of_ball(half[axis]) } else { half[axis] * half[axis] / 3.0 }
        });
        if own > 0.0 {
            volume += own;
            variances += (own_variances - variances) * (own / volume);
        }
    }
    Spread::along_axes(volume, 0.0, variances)
}

impl<const D: usize> MassProperties<D> {
    /// The same for the solid turned and moved by a pose.
    pub fn transformed(&self, pose: &Pose<D>) -> Self {
        let own = pose.rotation.matrix();
        let axes = Matrix::<3>::from_fn(|axis| {
            own.0.get(axis).map_or(Vector::axis(2), |column| column.resized())
        });
        let (rows, tensor) = (
            [0, 1, 2].map(|row| axes.apply_inverse(Vector::axis(row))),
            Matrix(self.inertia.map(Vector)),
        );
        let at = |row: usize, column: usize| {
            rows[row.min(column) % 3].dot(tensor.apply(rows[row.max(column) % 3]))
        };
        Self {
            center: pose.apply(self.center),
            inertia: [0, 1, 2].map(|row| [0, 1, 2].map(|column| at(row, column))),
            ..*self
        }
    }
}

/// Two solids as one, by the parallel axis theorem. Where they overlap, both count.
impl<const D: usize> Add for MassProperties<D> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        // From the heavier, so that a part without mass changes nothing wherever it is.
        let (heavy, light) = if self.mass > other.mass { (self, other) } else { (other, self) };
        let (mass, offset) = (heavy.mass + light.mass, light.center - heavy.center);
        let share = light.mass / mass.larger(f32::MIN_POSITIVE);
        let apart = inertia(&Matrix::from_fn(|axis| offset * offset[axis]), heavy.mass * share);
        let at = |row: usize, column: usize| {
            heavy.inertia[row][column] + light.inertia[row][column] + apart[row][column]
        };
        Self {
            volume: heavy.volume + light.volume,
            mass,
            center: heavy.center + offset * share,
            inertia: [0, 1, 2].map(|row| [0, 1, 2].map(|column| at(row, column))),
        }
    }
}

impl<const D: usize> Sum for MassProperties<D> {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}
