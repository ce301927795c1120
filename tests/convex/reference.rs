//! Shapes and their signed distance in plain `f64`, sharing no code with the kernel.

pub type V = [f64; 3];

pub fn add(a: V, b: V) -> V {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}
pub fn sub(a: V, b: V) -> V {
    add(a, times(b, -1.0))
}
pub fn times(a: V, factor: f64) -> V {
    a.map(|value| value * factor)
}
pub fn dot(a: V, b: V) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
pub fn cross(a: V, b: V) -> V {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
pub fn length(a: V) -> f64 {
    dot(a, a).sqrt()
}
pub fn unit(a: V) -> V {
    if length(a) > 0.0 { times(a, 1.0 / length(a)) } else { a }
}
pub fn widen<const D: usize>(a: [f32; D]) -> V {
    std::array::from_fn(|axis| a.get(axis).map_or(0.0, |&value| value.into()))
}

#[derive(Clone, Debug)]
pub enum Core {
    Sphere(f32),
    Box([f32; 3]),
    Ellipsoid([f32; 3]),
    /// Radius and half height.
    Capsule(f32, f32),
    Cylinder(f32, f32),
    Cone(f32, f32),
    Hull(Vec<[f32; 3]>),
}

/// A posed shape. A `planar` one lies in the plane z = 0, and is turned about Z only.
#[derive(Clone, Debug)]
pub struct Body {
    pub core: Core,
    pub rounding: f32,
    pub position: V,
    pub rotation: [f64; 4],
    pub planar: bool,
}

fn rotate([x, y, z, w]: [f64; 4], point: V) -> V {
    let axis = [x, y, z];
    let twist = cross(axis, add(cross(axis, point), times(point, w)));
    add(point, times(twist, 2.0 / (dot(axis, axis) + w * w)))
}

impl Body {
    pub fn new(core: Core, rounding: f32, position: [f32; 3], rotation: [f32; 4]) -> Self {
        Self {
            core,
            rounding,
            position: widen(position),
            rotation: rotation.map(f64::from),
            planar: false,
        }
    }

    pub fn point(position: V, planar: bool) -> Self {
        Self {
            position,
            planar,
            ..Self::new(Core::Sphere(0.0), 0.0, [0.0; 3], [0.0, 0.0, 0.0, 1.0])
        }
    }

    pub fn radius(&self) -> f64 {
        f64::from(self.rounding)
            + match self.core {
                Core::Sphere(radius) | Core::Capsule(radius, _) => radius.into(),
                _ => 0.0,
            }
    }

    fn local_support(&self, mut d: V) -> V {
        if self.planar {
            d[2] = 0.0;
        }
        let each = |a: V, b: V| [a[0] * b[0], a[1] * b[1], a[2] * b[2]];
        let signs = d.map(|value| if value < 0.0 { -1.0 } else { 1.0 });
        let rim =
            |radius: f32, y: f64| add(times(unit([d[0], 0.0, d[2]]), radius.into()), [0.0, y, 0.0]);
        let best = |points: &mut dyn Iterator<Item = V>| {
            points.max_by(|a, b| dot(*a, d).total_cmp(&dot(*b, d))).unwrap()
        };
        let point = match self.core {
            Core::Sphere(_) => [0.0; 3],
            Core::Box(half) => each(widen(half), signs),
            Core::Ellipsoid(radii) => each(widen(radii), unit(each(widen(radii), d))),
            Core::Capsule(_, half) => rim(0.0, signs[1] * f64::from(half)),
            Core::Cylinder(radius, half) => rim(radius, signs[1] * f64::from(half)),
            Core::Cone(radius, half) => {
                best(&mut [rim(0.0, half.into()), rim(radius, (-half).into())].into_iter())
            }
            Core::Hull(ref points) => best(&mut points.iter().map(|&point| widen(point))),
        };
        [point[0], point[1], if self.planar { 0.0 } else { point[2] }]
    }

    /// The core's farthest point, relative to the position.
    fn support(&self, direction: V) -> V {
        let [x, y, z, w] = self.rotation;
        rotate(self.rotation, self.local_support(rotate([-x, -y, -z, w], direction)))
    }

    /// How far the whole shape reaches along a unit vector.
    pub fn height(&self, normal: V) -> f64 {
        dot(add(self.support(normal), self.position), normal) + self.radius()
    }

    /// Half the longest side of the shape's own box, and how far that box reaches from the origin.
    pub fn size_and_reach(&self) -> (f64, f64) {
        let (mut size, mut reach) = (0.0f64, 0.0f64);
        for (axis, direction) in
            [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].into_iter().enumerate()
        {
            let (high, low) = (
                self.local_support(direction)[axis],
                self.local_support(times(direction, -1.0))[axis],
            );
            (size, reach) = (size.max((high - low) / 2.0), reach.max(high).max(-low));
        }
        (size + self.radius(), reach + self.radius())
    }

    /// The body after a share `time` of a move and of a turn about its position.
    pub fn moved(&self, translation: V, turn: V, time: f64) -> Self {
        let (sine, r) = (length(turn) * time / 2.0).sin_cos();
        let (axis, [x, y, z, w]) = (times(unit(turn), sine), self.rotation);
        let [i, j, k] = add(add(times([x, y, z], r), times(axis, w)), cross(axis, [x, y, z]));
        let position = add(self.position, times(translation, time));
        Self { position, rotation: [i, j, k, r * w - dot(axis, [x, y, z])], ..self.clone() }
    }

    /// A lower bound on how far a point lies outside.
    pub fn outside_by(&self, point: V) -> f64 {
        distance(self, &Self::point(point, self.planar)).low
    }
}

/// The error that the manual allows in a distance.
pub fn tolerance(a: &Body, b: &Body) -> f64 {
    let ((a_size, a_reach), (b_size, b_reach)) = (a.size_and_reach(), b.size_and_reach());
    1e-4 * a_size.min(b_size) + 2e-6 * (a_reach + b_reach + length(sub(a.position, b.position)))
}

/// The gap between the shapes along a unit vector from a to b: a lower bound on their signed distance.
pub fn gap_along(a: &Body, b: &Body, normal: V) -> f64 {
    -(a.height(normal) + b.height(times(normal, -1.0)))
}

/// Proved bounds on a signed distance, and the direction that proves the lower one.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
    pub normal: V,
}

impl Bounds {
    fn try_direction(&mut self, a: &Body, b: &Body, normal: V) -> V {
        let point = add(
            sub(a.support(normal), b.support(times(normal, -1.0))),
            sub(a.position, b.position),
        );
        // Long prisms stand in for planar shapes: no way out along Z is then the shortest.
        let prism = if a.planar { 1e6 * tolerance(a, b) } else { 0.0 };
        let point = add(point, [0.0, 0.0, prism.copysign(normal[2])]);
        let gap = -dot(point, normal) - a.radius() - b.radius();
        if gap > self.low {
            (self.low, self.normal) = (gap, normal);
        }
        point
    }
}

/// The point of a simplex nearest the origin, and the corners that carry it, by trying every subset.
fn nearest_point(corners: &[V]) -> (V, Vec<V>) {
    let candidates = (1..1usize << corners.len()).filter_map(|subset| {
        let face: Vec<V> = (0..corners.len())
            .filter(|index| subset >> index & 1 == 1)
            .map(|index| corners[index])
            .collect();
        let edge = |index: usize| sub(face[index], face[0]);
        let point = match face.len() {
            1 => Some(face[0]),
            2 => (dot(face[0], edge(1)) < 0.0 && dot(face[1], edge(1)) > 0.0).then(|| {
                times(cross(edge(1), cross(face[0], edge(1))), 1.0 / dot(edge(1), edge(1)))
            }),
            3 => {
                let normal = unit(cross(edge(1), edge(2)));
                let inside =
                    |i: usize| dot(cross(face[i], sub(face[(i + 1) % 3], face[i])), normal) > 0.0;
                let is_sliver =
                    length(cross(edge(1), edge(2))) <= 1e-11 * length(edge(1)) * length(edge(2));
                (!is_sliver && (0..3).all(inside)).then(|| times(normal, dot(normal, face[0])))
            }
            _ => {
                let same_side = |i: usize| {
                    let [p, q, r, far] = [0, 1, 2, 3].map(|step| face[(i + step) % 4]);
                    let normal = unit(cross(sub(q, p), sub(r, p)));
                    let height = dot(normal, sub(far, p));
                    height.abs() > 1e-11 * length(sub(far, p)) && height * dot(normal, p) <= 0.0
                };
                (0..4).all(same_side).then_some([0.0; 3])
            }
        };
        Some((point?, face))
    });
    candidates.min_by(|a, b| length(a.0).total_cmp(&length(b.0))).unwrap()
}

/// Bounds that are tight where the cores are apart, and loose where they meet.
pub fn distance(a: &Body, b: &Body) -> Bounds {
    let goal = tolerance(a, b) / 100.0;
    let mut bounds =
        Bounds { low: f64::NEG_INFINITY, high: f64::INFINITY, normal: [1.0, 0.0, 0.0] };
    let mut corners = vec![bounds.try_direction(a, b, [1.0, 0.0, 0.0])];
    for _ in 0..200 {
        let point;
        (point, corners) = nearest_point(&corners);
        bounds.high = bounds.high.min(length(point) - a.radius() - b.radius());
        if length(point) <= goal || bounds.high - bounds.low < goal {
            break;
        }
        corners.push(bounds.try_direction(a, b, unit(times(point, -1.0))));
    }
    bounds
}

/// Bounds on the signed distance. Inside, a hull of support points is grown until it fills the ball
/// that the least height seen allows.
pub fn signed_distance(a: &Body, b: &Body) -> Bounds {
    let (goal, radius) = (tolerance(a, b) / 100.0, a.radius() + b.radius());
    let mut bounds = distance(a, b);
    if bounds.high + radius > goal || bounds.high - bounds.low < goal {
        return bounds;
    }

    // A first tetrahedron: each corner is as far as can be from the line or plane of those before it.
    let mut points = vec![bounds.try_direction(a, b, unit([0.3, 0.5, 0.8]))];
    while points.len() < 4 {
        let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let directions = match points[..] {
            [_] => axes,
            [p, q] => axes.map(|axis| unit(cross(sub(q, p), axis))),
            _ => [unit(cross(sub(points[1], points[0]), sub(points[2], points[0]))); 3],
        };
        let both_ways =
            directions.into_iter().filter(|&d| length(d) > 0.5).flat_map(|d| [d, times(d, -1.0)]);
        let tried = both_ways.map(|d| (d, bounds.try_direction(a, b, d)));
        let rise = |(d, point): &(V, V)| dot(*d, sub(*point, points[0]));
        match tried.max_by(|p, q| rise(p).total_cmp(&rise(q))) {
            Some(best) if rise(&best) > goal / 4.0 => points.push(best.1),
            _ => return bounds,
        }
    }
    let middle = times(points.iter().fold([0.0; 3], |sum, &point| add(sum, point)), 0.25);
    let face = |points: &[V], [i, j, k]: [usize; 3]| {
        let normal = unit(cross(sub(points[j], points[i]), sub(points[k], points[i])));
        let normal = times(normal, dot(normal, sub(points[i], middle)).signum());
        ([i, j, k], normal, dot(normal, points[i]))
    };
    let mut faces = Vec::from(
        [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]].map(|corners| face(&points, corners)),
    );
    while points.len() < 1500 {
        let &(_, normal, inner) = faces.iter().min_by(|p, q| p.2.total_cmp(&q.2)).unwrap();
        if inner >= 0.0 {
            bounds.high = bounds.high.min(-inner - radius);
        }
        let point = bounds.try_direction(a, b, normal);
        if bounds.high - bounds.low < goal || dot(point, normal) - inner < goal / 8.0 {
            break;
        }
        let mut horizon: Vec<[usize; 2]> = Vec::new();
        for ([i, j, k], ..) in
            faces.extract_if(.., |(_, normal, inner)| dot(*normal, point) - *inner > goal * 1e-4)
        {
            for edge in [[i.min(j), i.max(j)], [j.min(k), j.max(k)], [i.min(k), i.max(k)]] {
                match horizon.iter().position(|other| *other == edge) {
                    Some(twin) => drop(horizon.swap_remove(twin)),
                    None => horizon.push(edge),
                }
            }
        }
        points.push(point);
        faces.extend(horizon.into_iter().map(|[i, j]| face(&points, [i, j, points.len() - 1])));
    }
    bounds
}
