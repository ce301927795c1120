//! Triangles and the rays that are aimed at their edges and corners.

use crampon::math::Vector;
use crampon::ray::Ray;

use crate::Input;
use crate::convex::reference::widen;

impl Input<'_> {
    /// A unit of length for rays, which are decided exactly at every size.
    pub fn any_scale(&mut self) -> f32 {
        if self.one_in(8) { 2f32.powi(self.below(250) as i32 - 135) } else { self.scale() }
    }

    /// The corners of up to `most` triangles: some slivers, some repeated, many with an earlier one's edge.
    pub fn triangles(&mut self, most: usize, scale: f32) -> Vec<[Vector; 3]> {
        let away = self.pick([0.0, 0.0, 4.0, 1e4]);
        let (middle, spread) =
            (Vector(self.vector(away * scale)), self.pick([0.0, 1.0, 4.0, 32.0]));
        let mut triangles: Vec<[Vector; 3]> = Vec::new();
        self.list(most, |input| {
            let size = scale * input.pick([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1e-3, 64.0]);
            let first = middle + input.vector(spread * scale).into();
            let [u, v] = [(); 2].map(|()| Vector(input.vector(size)));
            let earlier = triangles.get(input.below(triangles.len() + 1)).copied();
            triangles.push(match (input.below(8), earlier) {
                (0, Some(same)) => same,
                (1 | 2, Some([a, b, c])) => [c, b, b + c - a],
                (3, Some([a, b, _])) => [b, a, a + v],
                (4, _) => [first, first + u, first + u * input.number() + v * input.nudge()],
                _ => [first, first + u, first + v],
            });
        });
        triangles
    }

    /// Up to `most` rays at corners, edges and insides, some in the triangle's plane and some side by side.
    pub fn rays_at(&mut self, most: usize, triangles: &[[Vector; 3]], scale: f32) -> Vec<Ray> {
        let (mut last, bundled) = (None::<Ray>, self.pick([0, 0, 8, 255]));
        self.list(most, |input| {
            let [a, b, c] =
                triangles.get(input.below(triangles.len().max(1))).copied().unwrap_or_default();
            let (u, v, s, t) = (b - a, c - a, input.number().abs(), input.number().abs());
            let target = input.pick([a, b, c, a + u * s, b + (c - b) * s, a + u * s + v * t]);
            let mut ray = input.ray_through(widen(target.0), scale);
            if let Some(last) = last.filter(|_| input.below(256) < bundled) {
                let step = Vector(input.vector(last.direction.max_norm() / 64.0));
                ray = Ray { direction: input.spoil_all((last.direction + step).0).into(), ..last };
            } else if input.one_in(8) {
                ray.direction =
                    u * input.number() + v * input.number() + ray.direction * input.nudge();
                ray.origin = target - ray.direction * 2.0;
            }
            if ray.origin.is_finite() && ray.direction.is_finite() {
                last = Some(ray);
            }
            ray
        })
    }

    pub fn spoil_corners(&mut self, corners: [Vector; 3]) -> [Vector; 3] {
        corners.map(|corner| self.spoil_all(corner.0).into())
    }
}

pub fn is_valid(ray: &Ray) -> bool {
    let is_finite = [ray.origin.0, ray.direction.0].as_flattened().iter().all(|at| at.is_finite());
    is_finite && !ray.min.is_nan() && !ray.max.is_nan()
}
