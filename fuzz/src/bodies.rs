//! Convex bodies, pairs, motions and rays from the fuzzer's bytes.

use std::f32::consts::{FRAC_1_SQRT_2, PI, TAU};
use std::fmt::Write;

use crampon::convex::Motion;
use crampon::math::Vector;
use crampon::ray::Ray;

use crate::convex::families::{self, FAMILIES};
use crate::convex::reference::{
    self, Body, Core, V, add, cross, dot, gap_along, length, sub, times, tolerance, unit, widen,
};
use crate::{Input, Standing};

pub fn narrow(vector: V) -> [f32; 3] {
    vector.map(|value| value as f32)
}

pub fn in_dimensions<const D: usize>(vector: V) -> Vector<D> {
    Vector(narrow(vector)).resized()
}

pub(crate) fn kind_and_lengths(body: &Body) -> (&'static str, Vec<f32>) {
    match body.core {
        Core::Sphere(radius) => ("sphere", vec![radius]),
        Core::Box(half) => ("box", half.into()),
        Core::Ellipsoid(radii) => ("ellipsoid", radii.into()),
        Core::Capsule(radius, half) => ("capsule", vec![radius, half]),
        Core::Cylinder(radius, half) => ("cylinder", vec![radius, half]),
        Core::Cone(radius, half) => ("cone", vec![radius, half]),
        Core::Hull(ref points) => ("hull", points.concat()),
    }
}

/// A body as `tests/convex/reported.txt` lists it.
pub fn text(body: &Body) -> String {
    let (kind, lengths) = kind_and_lengths(body);
    let rotation = body.rotation.map(|part| part as f32);
    let numbers = [&narrow(body.position)[..], &rotation, &[body.rounding], &lengths].concat();
    numbers.iter().fold(kind.to_string(), |mut text, number| {
        write!(text, " {number:?}").unwrap();
        text
    })
}

impl Input<'_> {
    /// A vector of `D` dimensions, as the reference holds it.
    pub fn wide<const D: usize>(&mut self, scale: f32) -> V {
        widen(self.vector::<D>(scale))
    }

    fn spoil_wide<const D: usize>(&mut self, vector: V) -> V {
        widen(self.spoil_all(in_dimensions::<D>(vector).0))
    }

    pub fn quaternion<const D: usize>(&mut self) -> [f32; 4] {
        let (half, (sine, cosine)) = (FRAC_1_SQRT_2, (PI / 8.0).sin_cos());
        let [x, y, z, w] = match self.below(3) {
            _ if !self.is_aligned() => [(); 4].map(|()| self.smooth()),
            0 => [self.nudge(), self.nudge(), self.nudge(), 1.0],
            1 => self.vector(1.0),
            _ => self
                .pick([
                    [0.0, 0.0, half, half],
                    [half, 0.0, 0.0, half],
                    [0.0, half, 0.0, half],
                    [0.0, 0.0, sine, cosine],
                    [0.0, sine, 0.0, cosine],
                    [0.5; 4],
                ])
                .map(|part| part + self.nudge()),
        };
        let parts = if D == 2 { [0.0, 0.0, z, w] } else { [x, y, z, w] };
        if parts.iter().all(|part| part.abs() < 0.1) { [0.0, 0.0, 0.0, 1.0] } else { parts }
    }

    /// A cloud, or a prism or pyramid on a regular polygon, which has many points on one face.
    fn points<const D: usize>(&mut self, [x, y, z]: [f32; 3]) -> Vec<[f32; 3]> {
        let mut points = vec![self.vector::<3>(1.0)];
        if self.one_in(4) {
            let (sides, top) = (self.pick([3, 4, 5, 6, 8, 17, 32]), self.pick([1.0, 0.5, 0.0]));
            points = (0..sides)
                .map(|side| (TAU * side as f32 / sides as f32).sin_cos())
                .flat_map(|(u, v)| [[u, v, -1.0], [u * top, v * top, 1.0]])
                .collect();
        } else {
            points.extend(self.list(70, |input| input.vector(1.0)));
        }
        let shift = if self.one_in(8) { self.vector(8.0 * x) } else { [0.0; 3] };
        let place = |[u, v, w]: [f32; 3]| {
            [u * x + shift[0], v * y + shift[1], if D == 2 { 0.0 } else { w * z + shift[2] }]
        };
        points.into_iter().map(place).collect()
    }

    /// Any kind of shape about the origin, some thin or flat, and some large.
    pub fn body<const D: usize>(&mut self, scale: f32) -> Body {
        let scale = scale * if self.one_in(8) { self.pick([0.01, 16.0, 500.0]) } else { 1.0 };
        let sizes = [(); 3].map(|()| {
            let thin = if self.one_in(12) { self.pick([0.0, 1e-2, 1e-4, 1e-7]) } else { 1.0 };
            let size = self.number().abs();
            scale * thin * if size < 0.01 && !self.one_in(4) { 1.0 } else { size }
        });
        let ([x, y, _], own) = (sizes, narrow(widen(Vector(sizes).resized::<D>().0)));
        let core = match self.below(10) {
            0 | 1 => Core::Box(own),
            2 => Core::Sphere(x),
            3 => Core::Capsule(x, y),
            4 => Core::Cylinder(x, y),
            5 => Core::Cone(x, y),
            6 => Core::Ellipsoid(own),
            7 => Core::Hull((0..=self.below(3)).map(|_| narrow(self.wide::<D>(scale))).collect()),
            _ => Core::Hull(self.points::<D>(sizes)),
        };
        let rounding =
            if self.one_in(6) { scale * self.pick([0.25, 1.0, 0.01, 1e-5]) } else { 0.0 };
        Body { planar: D == 2, ..Body::new(core, rounding, [0.0; 3], self.quaternion::<D>()) }
    }

    /// Rounds a body's pose to `f32`, and spoils some of its numbers.
    pub fn finish<const D: usize>(&mut self, mut body: Body) -> Body {
        match &mut body.core {
            Core::Sphere(radius) => *radius = self.spoil(*radius),
            Core::Box(lengths) | Core::Ellipsoid(lengths) => {
                *lengths = narrow(self.spoil_wide::<D>(widen(*lengths)));
            }
            Core::Capsule(radius, half)
            | Core::Cylinder(radius, half)
            | Core::Cone(radius, half) => {
                [*radius, *half] = self.spoil_all([*radius, *half]);
            }
            Core::Hull(points) => {
                // Only a segment or a triangle can be made from points that are not finite.
                let is_checked = !(2..=3).contains(&points.len());
                for point in points.iter_mut().take(4) {
                    let spoiled = narrow(self.spoil_wide::<D>(widen(*point)));
                    if !is_checked || Vector(spoiled).is_finite() {
                        *point = spoiled;
                    }
                }
            }
        }
        let [x, y, z, w] = self.spoil_all(body.rotation.map(|part| part as f32)).map(f64::from);
        Body {
            rounding: self.spoil(body.rounding),
            position: self.spoil_wide::<D>(body.position),
            rotation: if D == 2 { [0.0, 0.0, z, w] } else { [x, y, z, w] },
            ..body
        }
    }

    /// A unit vector of a body's own frame, in the world: often an axis, and so a face's normal.
    fn direction_of<const D: usize>(&mut self, body: &Body) -> V {
        let own = if self.one_in(2) { self.wide::<D>(1.0) } else { [0.0; 3] };
        let axis = widen((Vector::<D>::axis(self.below(D)) * self.pick([1.0, -1.0])).0);
        let own = if length(own) > 0.0 { own } else { axis };
        let [x, y, z, w] = body.rotation;
        let twist = cross([x, y, z], add(cross([x, y, z], own), times(own, w)));
        unit(add(own, times(twist, 2.0 / (dot([x, y, z], [x, y, z]) + w * w))))
    }

    /// Moves b along a direction until a plane just parts it from a, and mostly from there until they touch.
    pub fn bring_near<const D: usize>(&mut self, a: &Body, b: &mut Body) {
        let owner = if self.one_in(3) { &*b } else { a };
        let mut normal = self.direction_of::<D>(owner);
        b.position = add(b.position, times(normal, -gap_along(a, b, normal)));
        if !self.one_in(3) {
            let apart = reference::distance(a, b);
            if apart.low > 0.0 {
                normal = apart.normal;
                b.position = add(b.position, times(normal, -apart.high));
            }
        }
        let tolerances = self.pick([0.0, 0.0, 0.3, 1.05, 1.5, 3.0, 10.0, 100.0, 1000.0]);
        let gap = tolerances * self.pick([-1.0, -1.0, 1.0]) * tolerance(a, b);
        b.position = add(b.position, times(normal, gap));
    }

    pub fn pair<const D: usize>(&mut self) -> (Body, Body) {
        let (a, b) = if self.one_in(8) {
            families::pair(self.pick(FAMILIES), D == 2, &mut self.rng())
        } else {
            let scale = self.scale();
            let mut a = self.body::<D>(scale);
            let mut b = if self.one_in(8) { a.clone() } else { self.body::<D>(scale) };
            if self.one_in(4) {
                b.rotation = a.rotation;
            }
            let (away, size) = (self.pick([0.0, 0.0, 2.0, 1e4]), a.size_and_reach().0 as f32);
            let spread = self.pick([0.0, scale, 2.0 * scale, size]);
            a.position = self.wide::<D>(away * scale);
            b.position = add(a.position, self.wide::<D>(spread));
            if !self.one_in(3) {
                self.bring_near::<D>(&a, &mut b);
            }
            if self.one_in(2) { (a, b) } else { (b, a) }
        };
        (self.finish::<D>(a), self.finish::<D>(b))
    }

    /// A motion on the scale of `size`. One in `turning` turns.
    pub fn motion<const D: usize>(&mut self, size: f32, turning: usize) -> Motion<D> {
        let speed = self.pick([0.0, 1e-3, 1.0, 4.0, 4.0, 16.0, 1024.0]);
        let spin = if self.one_in(turning) { self.pick([1e-3, 1.0, PI, TAU]) } else { 0.0 };
        let (translation, [x, y, z]) = (self.vector::<D>(speed * size), self.vector(spin));
        let turn = if D == 2 { [0.0, 0.0, self.spoil(z)] } else { self.spoil_all([x, y, z]) };
        Motion::new(self.spoil_all(translation), turn)
    }

    /// Backs b away, and gives motions that bring it to where it stood at their start, middle or end.
    pub fn course<const D: usize>(&mut self, a: &Body, b: &Body) -> (Body, [Motion<D>; 2]) {
        let size = a.size_and_reach().0.min(b.size_and_reach().0).max(0.01 * b.size_and_reach().1);
        let own = if self.one_in(3) { self.motion(size as f32, 3) } else { Motion::NONE };
        let motions = [own, self.motion(size as f32, 3)];
        let back = widen((motions[0].translation - motions[1].translation).0);
        let position = add(b.position, times(back, self.pick([0.5, 0.5, 0.75, 1.0, 0.0])));
        (Body { position: widen(narrow(position)), ..b.clone() }, motions)
    }

    /// A line, ray or segment that passes through `target`, or would if it were longer.
    pub fn ray_through<const D: usize>(&mut self, target: V, size: f32) -> Ray<D> {
        let (step, back) = (self.wide::<D>(size), self.pick([1.0, 4.0, 4.0, 0.0, -1.0, 256.0]));
        let stretch = self.pick([1.0, 1.0, 1.0, 0.3, 1e-6, 1e6]);
        let (at, endless) = (back as f32 / stretch, f32::INFINITY);
        let min = self.pick([0.0, 0.0, 0.0, -endless, at, -2.0 / stretch]);
        let max = self.pick([endless, endless, endless, at, 2.0 * at, 1.0]);
        let origin = in_dimensions::<D>(sub(target, times(step, back)));
        let direction = in_dimensions::<D>(step) * stretch;
        Ray::new(self.spoil_all(origin.0), self.spoil_all(direction.0))
            .within(self.spoil(min), self.spoil(max))
    }

    /// A point on, in or near a body.
    pub fn point_near<const D: usize>(&mut self, body: &Body) -> V {
        let offset = self.wide::<D>(body.size_and_reach().1 as f32);
        let mut point = Body::point(add(body.position, offset), D == 2);
        if Standing::of_pair(body, &point) == Standing::Ordinary && self.one_in(2) {
            self.bring_near::<D>(body, &mut point);
        }
        self.spoil_wide::<D>(point.position)
    }
}
