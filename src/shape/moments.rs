//! The volume and the moments of any convex shape, from its support function alone.
//!
//! A mesh of directions maps to a closed mesh of support points, whose tetrahedra are summed. An arc of directions is halved
//! while the shape sticks out beyond the chord between its ends' points. That depends on the arc alone, so the triangles on its
//! two sides agree, and the mesh has no cracks and needs no storage. All is stretched to a cube, so thin shapes lose nothing.

use super::Outline;
use super::mass::Spread;
use crate::lanes::Lanes;
use crate::math::{Matrix, Vector};

/// How far the shape may stick out, as a share of its half extents.
const PRECISION: f32 = 1e-4;
/// Longer arcs are always halved, so that no corner hides inside a triangle, and shorter ones never. Both are squares of radians.
const LONGEST: f32 = 4e-3;
const SHORTEST: f32 = 1e-9;
/// Twice the halvings between those two and an octant, and a few more.
const MAX_DEPTH: u32 = 36;

/// A unit direction and its support point.
#[derive(Clone, Copy)]
struct Sample<const D: usize> {
    direction: Vector<D>,
    point: Vector<D>,
}

struct Integral<'a, const D: usize> {
    support: &'a dyn Fn(Vector<D>) -> Vector<D>,
    outline: &'a Outline<D>,
    half: Vector<D>,
    /// The sums of 1, of each coordinate and of each product of two, short of their constant factors. They have a hundred
    /// thousand terms, which `f32` would round too much.
    sums: [[f64; 4]; 4],
}

pub(super) fn integrate<const D: usize>(
    support: &dyn Fn(Vector<D>) -> Vector<D>,
    outline: &Outline<D>,
) -> Spread<D> {
    let half = outline.half_extents + Vector::uniform(outline.radius);
    let mut integral = Integral { support, outline, half, sums: [[0.0; 4]; 4] };
    for octant in (0..1u32 << D).filter(|_| half.least() > 0.0) {
        let corner = |axis: usize| {
            integral.sample(Vector::axis(axis) * if octant >> axis & 1 == 0 { 1.0 } else { -1.0 })
        };
        let [x, y, z] = [corner(0), corner(1), corner(D - 1)];
        let (first, second) = if octant.count_ones() % 2 == 0 { (x, y) } else { (y, x) };
        integral.cover([&first, &second, &z], [true, D == 3, D == 3], 0);
    }
    let ([.., totals], dimension) = (integral.sums, D as f64);
    // Rounding alone gives a flat shape that is turned this much.
    if totals[3] < 1e-5 {
        let volume = totals[3] as f32 * 0.0;
        return Spread {
            volume,
            center: outline.inner + Vector::uniform(volume),
            covariance: Matrix::from_fn(|_| Vector::ZERO),
        };
    }
    let mean = |axis: usize| totals[axis % D] / totals[3] / (dimension + 1.0);
    let product = |row: usize, column: usize| {
        integral.sums[row % D][column % D] / totals[3] / ((dimension + 1.0) * (dimension + 2.0))
    };
    let row = |row: usize| {
        Vector::from_fn(|column| (product(row, column) - mean(row) * mean(column)) as f32)
            .times(half)
            * half[row % D]
    };
    Spread {
        volume: totals[3] as f32 / if D == 2 { 2.0 } else { 6.0 } * half.0.iter().product::<f32>(),
        center: outline.center + Vector::from_fn(|axis| mean(axis) as f32).times(half),
        covariance: Matrix::from_fn(row),
    }
}

impl<const D: usize> Integral<'_, D> {
    #[inline(never)]
    fn sample(&self, direction: Vector<D>) -> Sample<D> {
        let direction = direction.normalized();
        let along =
            direction.zip(self.half, |along, half| along * (self.half.least() / half)).normalized();
        let point = (self.support)(along) - self.outline.center + along * self.outline.radius;
        Sample { direction, point: point.zip(self.half, |at, half| at / half) }
    }

    /// The square of an arc's length if it must be halved, and else zero. It is the same from both ends.
    #[inline(never)]
    fn urgency(&self, from: &Sample<D>, to: &Sample<D>) -> f32 {
        let (arc, chord) = (to.direction - from.direction, to.point - from.point);
        let sticks_out = || {
            // The direction on the arc that is square to the chord.
            let weights = [to.direction.dot(chord), -from.direction.dot(chord)]
                .map(|weight| weight.larger(1e-20));
            let beyond = self.sample(from.direction * weights[0] + to.direction * weights[1]);
            let over = |end: &Sample<D>| (beyond.point - end.point).dot(beyond.direction);
            over(from).lesser(over(to)) > PRECISION
        };
        let square = arc.dot(arc);
        if square > LONGEST || (square > SHORTEST && chord != Vector::ZERO && sticks_out()) {
            square
        } else {
            0.0
        }
    }

    /// Sums a triangle of directions, or in the plane its first arc. The arcs that leave the `open` corners may need halving.
    fn cover(&mut self, corners: [&Sample<D>; 3], open: [bool; 3], depth: u32) {
        let urgency = [0, 1, 2].map(|place| {
            if open[place % 3] {
                self.urgency(corners[place % 3], corners[(place + 1) % 3])
            } else {
                0.0
            }
        });
        let longest = Vector(urgency).longest_axis() % 3;
        if urgency[longest] == 0.0 || depth == MAX_DEPTH {
            return self.add(corners);
        }
        let (next, last) = ((longest + 1) % 3, (longest + 2) % 3);
        let middle = &self.sample(corners[longest].direction + corners[next].direction);
        self.cover(
            [corners[longest], middle, corners[last]],
            [true, D == 3, urgency[last] > 0.0],
            depth + 1,
        );
        self.cover(
            [middle, corners[next], corners[last]],
            [true, urgency[next] > 0.0, D == 3],
            depth + 1,
        );
    }

    /// Adds the simplex between some support points and the centre of the bounds.
    #[inline(never)]
    fn add(&mut self, corners: [&Sample<D>; 3]) {
        let [a, b, c] = corners.map(|corner| corner.point.resized::<3>());
        let (volume, c) = if D == 2 {
            (a.cross(b - a)[2], Vector::ZERO)
        } else {
            (a.dot((b - a).cross(c - a)), c)
        };
        let sum = a + b + c;
        if volume != 0.0 {
            self.sums[3][3] += f64::from(volume);
            for row in 0..D {
                self.sums[3][row] += f64::from(volume * sum[row]);
                let products = a * a[row] + b * b[row] + c * c[row] + sum * sum[row];
                (0..D).for_each(|column| {
                    self.sums[row][column] += f64::from(volume * products[column])
                });
            }
        }
    }
}
