//! Shapes against rough meshes and soups, judged triangle by triangle in `f64`.

use crampon::convex::Motion;
use crampon::lanes::{Lanes, Widest};
use crampon::math::{Pose, Vector};
use crampon::scene::MeshRef;
use crampon::shape::{Cuboid, Posed, Shape, Sphere, Support, Triangle};
use crampon::{Batch, QueryError};
use fastrand::Rng;

use super::families::{self, Family, Kernel, in_cube, pick};
use super::levels::{any_pose, block, build, least_distance, manifolds, terrain};
use super::reference::{self, Body, Core, length, sub, widen};

/// The tolerance for shapes of about unit size, up to 35 from the origin.
const ALLOWED: f64 = 3e-4;

struct Case<'a> {
    mesh: Posed<MeshRef<'a>>,
    triangles: Vec<Body>,
    shape: Kernel<3>,
}

impl Case<'_> {
    /// Every test uses this one type of shape, since each type costs a build of the whole kernel.
    fn posed(&self) -> Posed<Shape<'_>> {
        let posed = self.shape.posed();
        posed.shape.shape.at(posed.pose)
    }

    /// The least signed distance to any triangle, or 0.5 if that is less.
    fn distance(&self, shape: &Body) -> f64 {
        let reach = 1.8 * shape.size_and_reach().1 + 0.5;
        let near = self.triangles.iter().filter(|one| one.outside_by(shape.position) < reach);
        near.map(|one| reference::signed_distance(one, shape).high).fold(0.5, f64::min)
    }
}

fn for_cases(seed: u64, count: usize, mut check: impl FnMut(&Case, &mut Rng)) {
    let mut rng = Rng::with_seed(seed);
    let mut shard = |number: usize| {
        let center = Vector(in_cube(&mut rng, 3.0, false));
        let [a, b, c] = [(); 3].map(|()| center + Vector(in_cube(&mut rng, 1.5, false)));
        Triangle { vertices: [a, b, if number.is_multiple_of(10) { b } else { c }] }
    };
    let levels = [
        (0..40).map(&mut shard).collect(),
        terrain(9, |x, z| (2.0 * x).sin() * (1.3 * z).cos()),
        [block([-1.0; 3], [1.0; 3], 2), block([0.0; 3], [2.5, 0.4, 3.0], 1)].concat(),
    ];
    for level in levels {
        let built = build(&level);
        for _ in 0..count {
            let pose = any_pose(&mut rng, 20.0);
            let body = |triangle: &Triangle| {
                let core = Core::Hull(triangle.vertices.map(|corner| corner.0).into());
                Body::new(core, 0.0, pose.position.0, pose.rotation.into())
            };
            let mut shape =
                Body { rounding: 0.0, ..families::pair(Family::Deep, false, &mut rng).0 };
            shape.position = widen(pose.apply(Vector(in_cube(&mut rng, 2.5, false))).0);
            let (triangles, shape) = (level.iter().map(body).collect(), Kernel::new(shape));
            check(&Case { mesh: built.at(pose), triangles, shape }, &mut rng);
        }
    }
}

#[test]
fn overlap_and_manifolds_agree_with_the_nearest_triangle() {
    for_cases(1, 150, |case, _| {
        let (body, shape) = (&case.shape.body, case.posed());
        let (truth, found) = (case.distance(body), manifolds(&case.mesh, &shape, 0.3));
        let least = f64::from(least_distance(&found));
        if truth.abs() > ALLOWED {
            assert_eq!(case.mesh.overlap(&shape), Ok(truth < 0.0), "{body:?}");
            assert_eq!(least < 0.0, truth < 0.0, "{truth} {body:?} {found:?}");
        }
        if truth > 0.0 {
            let error = least.min(0.3) - truth.min(0.3);
            assert!(error.abs() < 2.0 * ALLOWED, "{truth} {body:?} {found:?}");
        }
        let mut ids = Vec::new();
        for (manifold, point) in
            found.iter().flat_map(|one| one.points.iter().map(move |at| (one, at)))
        {
            let triangle = &case.triangles[crampon::scene::Mesh::triangle_of(point.id) as usize];
            let (on_a, on_b) = (widen(point.point_a.0), widen(point.point_b.0));
            // A point that shares a manifold is turned by up to twice three degrees.
            let slack = 10.0 * ALLOWED + 0.11 * f64::from(point.distance.abs());
            assert!(triangle.outside_by(on_a) < 10.0 * ALLOWED, "{body:?} {manifold:?}");
            assert!(body.outside_by(on_b) < slack, "{body:?} {manifold:?}");
            assert!(
                length(sub(sub(on_b, on_a), widen((manifold.normal * point.distance).0))) < 1e-5
            );
            assert!(!ids.contains(&point.id) && point.distance < 0.301, "{found:?}");
            ids.push(point.id);
        }
    });
}

#[test]
fn a_sweep_stops_where_the_first_triangle_is_touched() {
    for_cases(2, 40, |case, rng| {
        let (body, turn) = (&case.shape.body, pick(rng, [0.0, 1.5]));
        let motion = Motion::new(in_cube(rng, 3.0, false), in_cube(rng, turn, false));
        let (step, turn) = (widen(motion.translation.0), widen(motion.turn.0));
        let found = case.mesh.sweep(&case.posed(), motion).unwrap().map(|found| found.impact);
        if found.is_some_and(|found| found.at_start) {
            return assert!(case.distance(body) < ALLOWED, "{body:?} {found:?}");
        }
        let until = found.map_or(1.0, |found| f64::from(found.time));
        let (mut time, speed) = (0.0, length(step) + 2.0 * length(turn) * body.size_and_reach().1);
        while time < until {
            let distance = case.distance(&body.moved(step, turn, time));
            assert!(distance > -ALLOWED, "{body:?} {motion:?} {found:?}: {distance} at {time}");
            time += (distance / speed).max(0.02);
        }
        if let Some(found) = found {
            let (moved, point) = (body.moved(step, turn, until), widen(found.contact.point_a.0));
            assert!(case.distance(&moved).abs() < ALLOWED, "{body:?} {motion:?} {found:?}");
            let height = moved.height(widen((-found.contact.normal).0));
            let sunk = height + reference::dot(point, widen(found.contact.normal.0));
            assert!(sunk.abs() < 10.0 * ALLOWED, "{body:?} {motion:?} {found:?}: {sunk}");
        }
    });
}

#[test]
fn the_widest_lanes_give_the_bits_of_the_single_lane() {
    fn answers<R: Lanes>(case: &Case, motion: [f32; 3]) -> String {
        let (batch, shape, mut found) = (Batch::<R>::default(), case.posed(), Vec::new());
        batch.mesh_manifolds(&case.mesh, &shape, 0.1, |one| found.push(one.clone())).unwrap();
        let impact = batch.mesh_sweep(&case.mesh, &shape, motion, |_| true);
        format!("{found:?} {impact:?} {:?}", batch.mesh_overlap(&case.mesh, &shape))
    }
    for_cases(3, 200, |case, rng| {
        let motion = in_cube(rng, 3.0, false);

        assert_eq!(answers::<f32>(case, motion), answers::<Widest>(case, motion));
    });
}

#[test]
fn answers_scale_with_the_scene() {
    for scale in [1e-6, 1e-3, 1e3, 1e6f32] {
        let scaled = |one: &Triangle| Triangle { vertices: one.vertices.map(|at| at * scale) };
        let floor = build(&terrain(20, |_, _| 0.0).iter().map(scaled).collect::<Vec<_>>());
        let cube =
            |y: f32| Shape::from(Cuboid::new([0.5 * scale; 3])).at([0.13 * scale, y * scale, 0.0]);
        let found = manifolds(&floor.at([0.0; 3]), &cube(0.49), 0.02 * scale);
        assert!(found.len() == 1 && found[0].points.len() == 4, "{found:?}");
        assert!((least_distance(&found) / scale + 0.01).abs() < 1e-5);
        let found =
            floor.at([0.0; 3]).sweep(&cube(1.5), [0.0, -4.0 * scale, 0.0]).unwrap().unwrap();
        assert!((found.impact.time - 0.25).abs() < 1e-4 && found.impact.contact.normal[1] > 0.9999);
    }
}

#[test]
fn bad_input_is_an_error_even_where_no_triangle_is_near() {
    for level in [terrain(2, |_, _| -50.0), Vec::new()] {
        let (level, ball) = (build(&level), Shape::from(Sphere { radius: 1.0 }).at([0.0; 3]));
        let (mesh, lost) = (level.at(Pose::IDENTITY), level.at([f32::NAN; 3]));
        assert_eq!(mesh.overlap(&ball), Ok(false));
        assert_eq!(mesh.sweep(&ball, [1.0; 3]), Ok(None));
        assert_eq!(
            mesh.overlap(&Shape::from(Sphere { radius: -1.0 }).at([0.0; 3])),
            Err(QueryError::BadShape)
        );
        assert_eq!(lost.overlap(&ball), Err(QueryError::BadPlacement));
        assert_eq!(mesh.manifolds(&ball, f32::NAN, |_| {}), Err(QueryError::BadPlacement));
        assert_eq!(mesh.sweep(&ball, [f32::INFINITY; 3]), Err(QueryError::BadPlacement));
    }
}
