//! The paper's four determinants in `f64`. Nothing here is shared with the library.

pub type Point = [f64; 3];

pub fn widen(point: [f32; 3]) -> Point {
    point.map(f64::from)
}

pub fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn determinant(a: Point, b: Point, c: Point) -> f64 {
    a[0] * b[1] * c[2] + b[0] * c[1] * a[2] + c[0] * a[1] * b[2]
        - c[0] * b[1] * a[2]
        - b[0] * a[1] * c[2]
        - a[0] * c[1] * b[2]
}

/// The system `l0 + d·l = p0 + s·u + t·v`.
#[derive(Clone, Copy, Debug)]
pub struct System {
    pub l0: Point,
    pub l: Point,
    pub p0: Point,
    pub u: Point,
    pub v: Point,
}

impl System {
    pub fn for_triangle(l0: [f32; 3], l: [f32; 3], corners: [[f32; 3]; 3]) -> Self {
        let [a, b, c] = corners.map(widen);
        Self { l0: widen(l0), l: widen(l), p0: a, u: minus(b, a), v: minus(c, a) }
    }

    /// The determinants of the system, of `d`, of `s` and of `t`. They are exact for small integers.
    pub fn determinants(&self) -> [f64; 4] {
        let (l, u, v) = (self.l, self.u.map(|x| -x), self.v.map(|x| -x));
        let right = minus(self.p0, self.l0);
        [
            determinant(l, u, v),
            determinant(right, u, v),
            determinant(l, right, v),
            determinant(l, u, right),
        ]
    }

    /// `[d, s, t]`, unless the determinant is zero.
    pub fn solve(&self) -> Option<[f64; 3]> {
        let [whole, d, s, t] = self.determinants();
        (whole != 0.0).then(|| [d / whole, s / whole, t / whole])
    }

    /// The greatest coordinate of the patch, measured from the line's origin.
    pub fn size(&self) -> f64 {
        let vectors = [minus(self.p0, self.l0), self.u, self.v];
        vectors.as_flattened().iter().fold(0.0, |size, x| x.abs().max(size))
    }

    /// How far apart the points are that `d` and `(s, t)` name.
    pub fn gap(&self, [d, s, t]: [f64; 3]) -> f64 {
        let on = |i: usize| self.l0[i] - self.p0[i] + d * self.l[i] - s * self.u[i] - t * self.v[i];
        (on(0).powi(2) + on(1).powi(2) + on(2).powi(2)).sqrt()
    }
}
