use crampon::Error;
use crampon::math::Vector;
use crampon::ray::Ray;
use crampon::scene::{Block, Mesh, Triangles};
use crampon::shape::Triangle;
use fastrand::Rng;

use crate::models::{blob, build, cast, cube, moved, soup};
use crate::random::point;

#[test]
fn a_built_mesh_takes_at_most_50_bytes_a_triangle() {
    for triangles in [blob(5), blob(12), blob(30), soup(&mut Rng::with_seed(1), 3000, 0.05)] {
        assert!(build(&triangles).blocks_used() * size_of::<Block>() <= 50 * triangles.len());
    }
}

#[test]
fn refused_input_names_its_cause_and_leaves_the_mesh_as_it_was() {
    let (triangles, more) = (cube(1), cube(2));
    let mut mesh = Mesh::build([Block::ZERO; Mesh::blocks_needed(48)], &triangles).unwrap();
    let before = mesh.to_bytes().to_vec();
    let mut bad = triangles.clone();
    bad[7].vertices[2][1] = f32::INFINITY;
    let dangling = Triangles::Indexed { vertices: &[[0.0; 3]; 3], indices: &[[0, 1, 3]] };

    assert_eq!(mesh.rebuild(&more), Err(Error::Capacity { needed: Mesh::blocks_needed(192) }));
    assert_eq!(mesh.rebuild(&bad), Err(Error::NotFinite { index: 7 }));
    assert_eq!(mesh.rebuild(dangling), Err(Error::BadIndex { index: 3 }));
    assert_eq!(mesh.refit(&bad), Err(Error::NotFinite { index: 7 }));
    assert_eq!(mesh.refit(&more), Err(Error::LengthMismatch { expected: 48, found: 192 }));
    assert_eq!(mesh.to_bytes(), before);
}

#[test]
fn indexed_triangles_in_used_storage_build_the_same_mesh() {
    let triangles = blob(3);
    let vertices: Vec<_> =
        triangles.iter().flat_map(|triangle| triangle.vertices).map(Into::into).collect();
    let indices: Vec<_> =
        (0..vertices.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
    let mut mesh = build(&blob(5));
    mesh.rebuild(Triangles::Indexed { vertices: &vertices, indices: &indices }).unwrap();
    assert_eq!(mesh.to_bytes(), build(&triangles).to_bytes());
}

#[test]
fn a_refitted_mesh_answers_as_a_rebuilt_one() {
    let mut rng = Rng::with_seed(2);
    let mut mesh = build(&soup(&mut rng, 900, 0.1));
    let triangles = moved(&soup(&mut rng, 900, 0.2), |corner| corner * 3.0);
    mesh.refit(&triangles).unwrap();
    let rays: Vec<_> = (0..300).map(|_| Ray::new(point(&mut rng), point(&mut rng))).collect();
    assert_eq!(cast(&mesh, &rays, |_, _| true), cast(&build(&triangles), &rays, |_, _| true));
    assert_eq!(mesh.bounds(), build(&triangles).bounds());
}

#[test]
fn no_triangle_is_lost_in_arrangements_that_make_deep_trees() {
    let wall =
        |x: f32, size: f32| Triangle::new([x, -size, -size], [x, size, -size], [x, 0.0, size]);
    let growing = |index: usize| 1e-30 * 1.02f64.powi(index as i32);
    let arrangements: [&dyn Fn(usize) -> Triangle; 3] =
        [&|_| wall(1.0, 1.0), &|index| wall(growing(index) as f32, 1.0), &|index| {
            wall(growing(index) as f32, growing(index) as f32)
        }];
    for arrangement in arrangements {
        let triangles: Vec<_> = (0..5000).map(arrangement).collect();
        let mut mesh = build(&triangles);
        let ray = Ray::new(Vector::ZERO, [1.0, 1e-20, 1e-20]);
        assert_eq!(mesh.all_hits(&ray, &mut []), Ok(5000));
        assert_eq!(cast(&mesh, &[ray; 17], |_, _| true)[0].unwrap().triangle, 0);
        // Reading checks the depth.
        assert!(Mesh::from_bytes(mesh.to_bytes()).is_ok());
    }
}
