//! Generated meshes, and the checks that every width agrees.

use crampon::Batch;
use crampon::lanes::{Backend, UpTo, f32x4, f32x8, f32x16};
use crampon::math::Vector;
use crampon::ray::{Outcome, Ray};
use crampon::scene::{Block, Mesh, MeshHit};
use crampon::shape::Triangle;
use fastrand::Rng;

use crate::random::point;

pub type Owned = Mesh<Vec<Block>>;

pub fn build(triangles: &[Triangle]) -> Owned {
    Mesh::build(vec![Block::ZERO; Mesh::blocks_needed(triangles.len())], triangles).unwrap()
}

/// The surface of the cube from `-half` to `half`, cut at whole coordinates and facing outwards.
pub fn cube(half: i32) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
        for (i, j) in (-half..half).flat_map(|i| (-half..half).map(move |j| (i, j))) {
            let [a, b, c, d] = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(|(i, j)| {
                let mut corner = [side * half, side * i, j].map(|value| value as f32);
                corner.rotate_right(axis);
                corner
            });
            triangles.extend([Triangle::new(a, b, c), Triangle::new(a, c, d)]);
        }
    }
    triangles
}

pub fn moved(triangles: &[Triangle], to: impl Fn(Vector) -> Vector) -> Vec<Triangle> {
    triangles.iter().map(|triangle| Triangle { vertices: triangle.vertices.map(&to) }).collect()
}

/// A closed, bumpy surface between 0.7 and 1.3 from the origin.
pub fn blob(half: i32) -> Vec<Triangle> {
    moved(&cube(half), |corner| {
        let unit = corner.normalized();
        unit * (1.0 + 0.3 * (5.0 * unit[0]).sin() * (4.0 * unit[1] + 3.0 * unit[2]).cos())
    })
}

/// Loose triangles of about one size in the cube from -1 to 1.
pub fn soup(rng: &mut Rng, count: usize, size: f32) -> Vec<Triangle> {
    let triangle = |_| {
        let center = point(rng);
        Triangle { vertices: [(); 3].map(|()| center + point(rng) * size) }
    };
    (0..count).map(triangle).collect()
}

/// A camera's rays towards the origin, in tiles of 4 by 4.
pub fn camera(eye: Vector, side: usize) -> Vec<Ray> {
    let right = eye.cross(Vector([0.1, 1.0, 0.0])).normalized();
    let up = right.cross(eye).normalized();
    let ray = |index: usize| {
        let (tile, pixel) = (index / 16, index % 16);
        let [x, y] = [tile % (side / 4) * 4 + pixel % 4, tile / (side / 4) * 4 + pixel / 4];
        let [x, y] = [x, y].map(|at| 2.0 * at as f32 / side as f32 - 1.0);
        Ray::new(eye, right * x + up * y - eye)
    };
    (0..side * side).map(ray).collect()
}

pub fn bits(hit: &MeshHit) -> [u32; 7] {
    let [x, y, z] = hit.normal.0;
    [hit.d, hit.s, hit.t, f32::from_bits(hit.triangle), x, y, z].map(f32::to_bits)
}

/// Each ray's closest accepted hit, after checking that batches of every width give its bits.
pub fn cast(
    mesh: &Owned,
    rays: &[Ray],
    accept: fn(usize, &MeshHit) -> bool,
) -> Vec<Option<MeshHit>> {
    fn check<R: Backend>(mesh: &Owned, rays: &[Ray], accept: fn(usize, &MeshHit) -> bool) {
        let stale = MeshHit { d: -1.0, ..MeshHit::MISS };
        let (mut hits, mut outcomes) = (vec![stale; rays.len()], vec![Outcome::BadRay; rays.len()]);
        Batch::<R>::default().closest_hits_where(mesh, rays, &mut hits, accept).unwrap();
        Batch::<R>::default().any_hits_where(mesh, rays, &mut outcomes, accept).unwrap();
        for (index, ray) in rays.iter().enumerate() {
            let single = mesh.closest_hit_where(ray, |hit| accept(index, hit));
            let as_bits = |hit: Option<MeshHit>| hit.as_ref().map(bits);
            assert_eq!(
                hits[index].get().map(as_bits),
                single.map(as_bits),
                "{} {ray:?}",
                std::any::type_name::<R>()
            );
            assert_eq!(outcomes[index].get(), single.map(|hit| hit.is_some()), "{ray:?}");
            assert_eq!(mesh.any_hit_where(ray, |hit| accept(index, hit)), outcomes[index].get());
        }
    }
    for check in [
        check::<f32>,
        check::<f32x4>,
        check::<f32x8>,
        check::<f32x16>,
        check::<UpTo<256>>,
        check::<UpTo<512>>,
    ] {
        check(mesh, rays, accept);
    }
    let closest = |(index, ray)| mesh.closest_hit_where(ray, |hit| accept(index, hit)).ok()?;
    rays.iter().enumerate().map(closest).collect()
}
