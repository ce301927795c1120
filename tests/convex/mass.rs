//! Mass properties against sums over a grid of columns or slices in `f64`, and against each other.

use crampon::QueryError;
use crampon::math::{Pose, Rotation, Vector};
use crampon::shape::{
    Capsule, Cone, Cuboid, Cylinder, Ellipsoid, Hull, MassProperties, Outline, Rounded, Scaled,
    Shape, Sphere, Support, Triangle,
};
use fastrand::Rng;

use crate::families::{between, in_cube};
use crate::hull_judge::prepare;
use crate::reference::{V, add, cross, dot, widen};

/// From points and the volumes that they stand for, at a density of 2.
fn of_points<const D: usize>(points: impl Iterator<Item = (V, f64)>) -> MassProperties<D> {
    let (mut volume, mut first, mut second) = (0.0, [0.0; 3], [[0.0; 3]; 3]);
    for (at, weight) in points {
        volume += weight;
        for row in 0..3 {
            first[row] += weight * at[row];
            (0..3).for_each(|column| second[row][column] += weight * at[row] * at[column]);
        }
    }
    let about = |row: usize, column: usize| {
        2.0 * (second[row][column] - first[row] * first[column] / volume)
    };
    let trace = about(0, 0) + about(1, 1) + about(2, 2);
    MassProperties {
        volume: volume as f32,
        mass: 2.0 * volume as f32,
        center: Vector(first.map(|sum| (sum / volume) as f32)).resized(),
        inertia: [0, 1, 2].map(|row| {
            [0, 1, 2].map(|column| (trace * f64::from(row == column) - about(row, column)) as f32)
        }),
    }
}

#[track_caller]
fn assert_close<const D: usize>(found: MassProperties<D>, expected: MassProperties<D>, error: f32) {
    let most =
        expected.inertia.as_flattened().iter().fold(0.0, |most, value| value.abs().max(most));
    let errors = found
        .inertia
        .as_flattened()
        .iter()
        .zip(expected.inertia.as_flattened())
        .map(|(a, b)| (a - b) / most);
    let off_center = (found.center - expected.center).length() / (most / expected.mass).sqrt();
    let mut errors = errors.chain([
        found.volume / expected.volume - 1.0,
        found.mass / expected.mass - 1.0,
        off_center,
    ]);
    assert!(errors.all(|own| own.abs() <= error), "{found:?}\n{expected:?}");
}

/// Hides a shape's kind.
struct Disguised<S>(S);

impl<const D: usize, S: Support<D>> Support<D> for Disguised<S> {
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        self.0.support(direction)
    }

    fn outline(&self) -> Outline<D> {
        self.0.outline()
    }
}

/// Shapes whose slices across Y are discs, with their radius at a height.
fn round_solids<const D: usize>() {
    let (radius, half_height) = (0.7, 1.2);
    let beyond = |y: f64, core: f64, radius: f64| {
        (radius * radius - (y.abs() - core).max(0.0).powi(2)).sqrt()
    };
    type Profile<'a> = &'a dyn Fn(f64) -> f64;
    let solids: [(Shape<D>, f64, Profile); 6] = [
        (Sphere { radius }.into(), 0.7, &|y| beyond(y, 0.0, 0.7)),
        (Capsule { radius, half_height }.into(), 1.9, &|y| beyond(y, 1.2, 0.7)),
        (Cylinder { radius, half_height }.into(), 1.2, &|_| 0.7),
        (Cone { radius, half_height }.into(), 1.2, &|y| 0.35 * (1.0 - y / 1.2)),
        (Ellipsoid { radii: Vector([0.7, 0.02, 0.7]).resized() }.into(), 0.02, &|y| {
            beyond(35.0 * y, 0.0, 0.7)
        }),
        (Rounded { shape: Cylinder { radius, half_height }, radius: 0.3 }.into(), 1.5, &|y| {
            0.7 + beyond(y, 1.2, 0.3)
        }),
    ];
    for (index, (shape, top, width)) in solids.into_iter().enumerate() {
        // A disc has the moments of four points at 1/√2 of its radius, and a line those of two at 1/√3.
        let slice = |step: usize| {
            let (y, thickness) = (top * ((step as f64 + 0.5) / 1e4 - 1.0), top / 1e4);
            let (at, share) = (
                width(y) / (5.0 - D as f64).sqrt(),
                if D == 2 { width(y) } else { std::f64::consts::FRAC_PI_4 * width(y).powi(2) },
            );
            [[at, y, 0.0], [-at, y, 0.0], [0.0, y, at], [0.0, y, -at]]
                .into_iter()
                .take(2 * D - 2)
                .map(move |point| (point, share * thickness))
        };
        let expected = of_points::<D>((0..20_000).flat_map(slice));
        assert_close(
            shape.at(Pose::IDENTITY).mass_properties(2.0).unwrap(),
            expected,
            if index < 5 { 5e-6 } else { 1e-3 },
        );
        assert_close(
            Disguised(shape).at(Pose::IDENTITY).mass_properties(2.0).unwrap(),
            expected,
            1e-3,
        );
    }
}

#[test]
fn round_solids_agree_with_the_sum_of_their_slices() {
    round_solids::<3>();
    round_solids::<2>();
}

#[test]
fn a_rounded_box_s_closed_form_agrees_with_its_integral() {
    let mut rng = Rng::with_seed(1);
    for scale in [1e-5, 1.0, 1e5] {
        let (half, radius) = (
            Vector::<3>::from_fn(|_| between(&mut rng, 0.1, 1.0) * scale),
            between(&mut rng, 0.0, 0.5) * scale,
        );
        let (solid, flat) = (
            Rounded { shape: Cuboid::new(half.0), radius },
            Rounded { shape: Cuboid::<2>::new(half.resized().0), radius },
        );
        assert_close(
            solid.at([0.0; 3]).mass_properties(2.0).unwrap(),
            Disguised(solid).at([0.0; 3]).mass_properties(2.0).unwrap(),
            1e-3,
        );
        assert_close(
            flat.at([0.0; 2]).mass_properties(2.0).unwrap(),
            Disguised(flat).at([0.0; 2]).mass_properties(2.0).unwrap(),
            1e-3,
        );
    }
}

/// The tetrahedra from the origin to each triple of points that has all others behind it, by a rule that is exact for squares.
fn of_hull(points: &[V]) -> MassProperties {
    let (count, mut samples) = (points.len(), Vec::new());
    for [i, j, k] in (0..count.pow(3))
        .map(|at| [at % count, at / count % count, at / count / count])
        .filter(|[i, j, k]| i < j && i < k && j != k)
    {
        let [a, b, c] = [points[i], points[j], points[k]];
        let normal = add(add(cross(a, b), cross(b, c)), cross(c, a));
        if points.iter().all(|&point| dot(point, normal) <= dot(a, normal) + 1e-12) {
            let (sum, low) = (add(add(a, b), c), (5.0 - 5f64.sqrt()) / 20.0);
            let sample = |corner: V| {
                (
                    [0, 1, 2].map(|axis| low * sum[axis] + (1.0 - 4.0 * low) * corner[axis]),
                    dot(a, cross(b, c)) / 24.0,
                )
            };
            samples.extend([a, b, c, [0.0; 3]].map(sample));
        }
    }
    of_points(samples.into_iter())
}

#[test]
fn a_posed_or_scaled_hull_agrees_with_the_sum_of_its_tetrahedra() {
    let mut rng = Rng::with_seed(2);
    for count in [4, 4, 5, 6, 8, 8, 12, 12, 20, 20, 40, 60] {
        let points: Vec<_> = (0..count)
            .map(|_| {
                (Vector(in_cube(&mut rng, 1.0, false)).normalized() + Vector([2.0, 0.0, 0.0])).0
            })
            .collect();
        let (pose, scale) = (
            Pose::new(
                in_cube(&mut rng, 2.0, false),
                Rotation::from_scaled_axis(in_cube(&mut rng, 3.0, false)),
            ),
            Vector([-1.0, 0.1, 2.0]),
        );
        let expected = |scale: Vector| {
            of_hull(&Vec::from_iter(
                points.iter().map(|&point| widen(pose.apply(Vector(point).times(scale)).0)),
            ))
        };
        assert_close(
            prepare(&points).at(pose).mass_properties(2.0).unwrap(),
            expected(Vector([1.0; 3])),
            1e-3,
        );
        let scaled = Scaled { shape: Hull::new(&points).unwrap(), scale };
        assert_close(scaled.at(pose).mass_properties(2.0).unwrap(), expected(scale), 1e-3);
    }
}

#[test]
fn the_parts_of_a_box_add_up_to_it() {
    let pose = Pose::new([1.0, -2.0, 3.0], Rotation::from_scaled_axis([0.3, 1.0, -2.0]));
    let part = |half: [f32; 3], at: [f32; 3]| {
        Cuboid::new(half).at(pose * Pose::from(at)).mass_properties(2.0).unwrap()
    };
    let parts = [
        part([1.0, 2.0, 1.0], [-2.0, 0.0, 0.0]),
        part([2.0, 0.5, 1.0], [1.0, 1.5, 0.0]),
        part([0.0; 3], [1e9; 3]),
        part([2.0, 1.5, 1.0], [1.0, -0.5, 0.0]),
    ];
    let whole = MassProperties {
        volume: 48.0,
        mass: 96.0,
        center: Vector::ZERO,
        inertia: [[160.0, 0.0, 0.0], [0.0, 320.0, 0.0], [0.0, 0.0, 416.0]],
    };
    assert_close(parts.into_iter().sum(), whole.transformed(&pose), 2e-6);
}

#[test]
fn a_flat_shape_has_no_mass_and_bad_input_is_refused() {
    let flat = Triangle::new([0.0; 3], [1.0, 2.0, 0.5], [-1.0, 0.3, 2.0])
        .at([0.0; 3])
        .mass_properties(1.0)
        .unwrap();
    assert!(flat.mass == 0.0 && flat.inertia == [[0.0; 3]; 3] && flat.center.is_finite());
    let wedge =
        Triangle::new([0.0; 2], [3.0, 0.0], [0.0, 6.0]).at([0.0; 2]).mass_properties(1.0).unwrap();
    assert!(
        (wedge.mass - 9.0).abs() < 1e-4 && (wedge.inertia[2][2] - 22.5).abs() < 1e-3,
        "{wedge:?}"
    );
    for (radius, density) in
        [(-1.0, 1.0), (1.0, -1.0), (1.0, f32::NAN), (1.0, f32::INFINITY), (1e12, 1.0)]
    {
        assert_eq!(
            Sphere { radius }.at([0.0; 3]).mass_properties(density),
            Err(QueryError::BadShape)
        );
    }
}
