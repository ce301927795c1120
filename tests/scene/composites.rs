//! Instances, height fields and compounds, against their pieces one at a time.

use std::ops::ControlFlow::Continue;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use crampon::convex::{self, Manifold, Motion, Scratch};
use crampon::math::{Pose, Rotation, Vector};
use crampon::ray::Ray;
use crampon::scene::{
    ALL_LAYERS, Block, Composite, Compound, HeightField, Item, MeshInstance, Scene, Slot, piece_of,
    second_piece_of,
};
use crampon::shape::{Cuboid, Posed, Shape, Sphere, Support, Triangle};
use crampon::{Batch, Error, QueryError};
use fastrand::Rng;

use super::families::{between, in_cube, pick};
use super::levels::{UP, any_pose, any_shape, build, least_distance, manifolds, terrain};

type Body = Posed<Shape<'static>>;
type Parts = Compound<Shape<'static>, Vec<Body>, Vec<Block>>;

const CUBE: Shape = Shape::Cuboid(Cuboid::new([0.5; 3]));

fn compound(parts: Vec<Body>) -> Parts {
    let blocks = vec![Block::ZERO; Compound::blocks_needed(parts.len())];
    Compound::new(parts, blocks).unwrap()
}

fn any_compound(rng: &mut Rng, count: usize, half: f32) -> Parts {
    compound((0..count).map(|_| any_shape(rng).at(any_pose(rng, half))).collect())
}

fn in_world(pose: Pose, piece: &Body) -> Body {
    piece.shape.at(pose * piece.pose)
}

/// `pieces` are what the composite should hold, with their numbers.
fn check_against_pieces(rng: &mut Rng, composite: &impl Composite, pieces: &[(u32, Body)]) {
    for _ in 0..300 {
        let (any, center) = (any_pose(rng, 9.0), composite.bounds().center());
        let posed = composite.at(pick(rng, [Pose::IDENTITY, any]));
        let pieces: Vec<_> =
            pieces.iter().map(|(number, piece)| (*number, in_world(posed.pose, piece))).collect();
        let piece = |number: u32| &pieces.iter().find(|piece| piece.0 == number).unwrap().1;
        let body = any_shape(rng).at(posed.pose * Pose::from(center) * any_pose(rng, 2.5));
        let distances = || {
            pieces
                .iter()
                .map(|(number, piece)| (*number, convex::contact(piece, &body).unwrap().distance))
        };

        let mut overlapped = Vec::new();
        posed
            .overlapping::<()>(&body, |number| {
                overlapped.push(number);
                Continue(())
            })
            .unwrap();
        assert!(
            distances().all(
                |(number, gap)| gap.abs() < 3e-4 || overlapped.contains(&number) == (gap < 0.0)
            ),
            "{body:?}"
        );

        let (truth, found) =
            (distances().map(|(_, gap)| gap).fold(0.3, f32::min), manifolds(&posed, &body, 0.3));
        let least = least_distance(&found).min(0.3);
        assert!(
            if truth > 0.0 { (least - truth).abs() < 5e-4 } else { least < 5e-4 },
            "{truth} {body:?} {found:?}"
        );
        for point in found.iter().flat_map(|one| &one.points) {
            assert!(
                (piece(piece_of(point.id)).closest_point(point.point_a).unwrap() - point.point_a)
                    .length()
                    < 3e-3,
                "{found:?}"
            );
        }

        let [x, y, z] = in_cube(rng, 4.0, false);
        let push =
            Vector(pick(rng, [[x, y, z], [x, y, z], [0.0, y, 0.0], [x, 0.0, 0.0], [0.0, y, z]]));
        let times = pieces
            .iter()
            .filter_map(|(_, piece)| convex::sweep(piece, Motion::NONE, &body, push).unwrap());
        let (first, found) = (
            times.map(|impact| impact.time).fold(2.0, f32::min),
            posed.sweep(&body, push).unwrap(),
        );
        assert!(
            (found.map_or(2.0, |found| found.impact.time) - first).abs() < 2e-3,
            "{first} {body:?} {push:?} {found:?}"
        );

        let ray =
            pick(rng, [Ray::new(body.pose.position, push), Ray::line(body.pose.position, push)]);
        let hits = pieces.iter().filter_map(|(_, piece)| piece.cast(&ray).unwrap());
        let (first, hit) =
            (hits.map(|hit| hit.d).reduce(f32::min), posed.closest_hit(&ray).unwrap());
        assert_eq!(
            (hit.is_some(), posed.any_hit(&ray)),
            (first.is_some(), Ok(first.is_some())),
            "{ray:?}"
        );
        if let Some((hit, first)) = hit.zip(first) {
            let own = piece(hit.piece).cast(&ray).unwrap().unwrap();
            assert!(
                (hit.d - first).abs() * push.length() < 5e-3
                    && own.normal.dot(hit.normal).abs() > 0.99,
                "{ray:?} {hit:?} {own:?}"
            );
        }
    }
}

#[test]
fn a_stretched_and_mirrored_mesh_answers_as_its_triangles_do() {
    let (triangles, scale) = (terrain(4, |x, z| (x + z).sin()), Vector([-0.7, 1.6, 0.5]));
    let stretched = |one: &Triangle| {
        Shape::from(Triangle { vertices: one.vertices.map(|at| at.times(scale)) }).at([0.0; 3])
    };
    let (mesh, pieces): (_, Vec<_>) =
        (build(&triangles), (0..).zip(triangles.iter().map(stretched)).collect());
    check_against_pieces(
        &mut Rng::with_seed(1),
        &MeshInstance::new(mesh.borrowed()).scaled(scale).unwrap(),
        &pieces,
    );
}

#[test]
fn a_height_field_with_holes_answers_as_its_triangles_do() {
    let rng = &mut Rng::with_seed(2);
    let mut heights: Vec<f32> = (0..7 * 5).map(|_| between(rng, -1.0, 1.0)).collect();
    let mut materials = [0; 6 * 4];
    (heights[9], materials[15]) = (f32::NAN, HeightField::HOLE);
    let corner = |x: usize, z: usize| [x as f32 * 0.8, heights[z * 7 + x] * 0.9, z as f32 * 1.3];
    let piece = |number: usize| {
        let (x, z, half) = (number / 2 % 6, number / 12, number % 2);
        let triangle =
            Triangle::new(corner(x, z), corner(x + 1, z + 1), corner(x + half, z + 1 - half));
        let is_there = triangle.vertices.iter().all(|at| at.is_finite()) && number / 2 != 15;
        is_there.then_some((number as u32, Shape::from(triangle).at([0.0; 3])))
    };
    let field = HeightField::new(&heights[..], [7, 5], [0.8, 0.9, 1.3])
        .unwrap()
        .with_materials(&materials[..])
        .unwrap();
    check_against_pieces(rng, &field.two_sided(), &(0..48).filter_map(piece).collect::<Vec<_>>());
}

#[test]
fn a_compound_answers_as_its_parts_do() {
    let rng = &mut Rng::with_seed(3);
    let parts = any_compound(rng, 20, 2.0);
    check_against_pieces(
        rng,
        &parts,
        &(0..).zip(parts.parts().iter().copied()).collect::<Vec<_>>(),
    );
}

#[test]
fn no_ray_slips_through_the_seams_of_a_large_field() {
    let rng = &mut Rng::with_seed(4);
    let heights: Vec<u16> = (0..300 * 300).map(|_| rng.u16(..200)).collect();
    let field = HeightField::new(&heights[..], [300; 2], [0.3, 0.001, 0.7]).unwrap();
    for _ in 0..20_000 {
        let [x, z] = [(); 2].map(|()| rng.usize(20..280));
        let corner =
            Vector([x as f32 * 0.3, f32::from(heights[z * 300 + x]) * 0.001, z as f32 * 0.7]);
        let [dx, _, dz] = in_cube(rng, 9.0, false);
        let away = Vector([pick(rng, [dx, 0.0]), 20.0, pick(rng, [dz, 0.0])]);
        let hit = field.at([0.0; 3]).closest_hit(&Ray::new(corner + away, -away)).unwrap();
        assert!(hit.is_some_and(|hit| (hit.d - 1.0).abs() < 1e-4), "{corner:?} {away:?} {hit:?}");
    }
}

#[test]
fn two_compounds_answer_as_their_parts_do_alone_and_in_a_scene() {
    let rng = &mut Rng::with_seed(5);
    for _ in 0..150 {
        let (a, b) = (any_compound(rng, 6, 1.5), any_compound(rng, 3, 0.6));
        let (a, b) = (a.at(any_pose(rng, 1.0)), b.at(any_pose(rng, 2.5)));
        let distance = |[own, other]: [u32; 2], pose: Pose| {
            let [own, other] = [
                in_world(a.pose, &a.shape.parts()[own as usize]),
                in_world(pose, &b.shape.parts()[other as usize]),
            ];
            convex::contact(&own, &other).unwrap().distance
        };
        let gap = |pose: Pose| {
            (0..18).map(|pair| distance([pair / 3, pair % 3], pose)).fold(9.0, f32::min)
        };
        let (truth, mut found) = (gap(b.pose), Vec::<Manifold>::new());
        let overlap = a.overlap_composite(&b).unwrap();
        assert!(
            truth.abs() < 3e-4
                || overlap.map_or(truth > 0.0, |pieces| distance(pieces, b.pose) < 3e-4)
        );
        a.manifolds_composite(&b, 0.3, |one| found.push(one.clone())).unwrap();
        assert!(
            (least_distance(&found).clamp(0.0, 0.3) - truth.clamp(0.0, 0.3)).abs() < 5e-4,
            "{truth} {found:?}"
        );
        for point in found.iter().flat_map(|one| &one.points) {
            assert!(
                distance([piece_of(point.id), second_piece_of(point.id)], b.pose)
                    < point.distance.max(0.0) + 5e-4
            );
        }

        let (mut slots, mut blocks) = ([Slot::EMPTY; 2], [Block::ZERO; Scene::blocks_needed(2)]);
        let (mut scene, mut least): (Scene, _) =
            (Scene::new(&mut slots, &mut blocks).unwrap(), 0.3f32);
        scene.insert_all([Item::composite(b), Item::composite(a)], drop).unwrap();
        scene.set_margin(0.3).unwrap();
        Batch::new()
            .touching_pairs(&scene, &mut [<Scratch>::new()], |_, _, one| {
                least = least.min(least_distance([one]))
            })
            .unwrap();
        assert!((least.max(0.0) - truth.clamp(0.0, 0.3)).abs() < 5e-4, "{truth} {least}");

        let turn = pick(rng, [0.0, 1.5]);
        let motion = Motion::new(a.pose.position - b.pose.position, in_cube(rng, turn, false));
        let found = a.sweep_composite(&b, motion, |_| true).unwrap();
        let until = found.map_or(1.0, |found| found.impact.time);
        let is_clear = |step: u8| gap(motion.apply(b.pose, until * f32::from(step) / 16.0)) > -5e-4;
        assert!(
            if truth < 0.0 { until == 0.0 } else { (0..=16).all(is_clear) },
            "{truth} {found:?}"
        );
        assert!(
            found.is_none_or(|found| distance(found.pieces, motion.apply(b.pose, until)) < 5e-4)
        );
    }
}

#[test]
fn a_compound_has_the_mass_of_the_box_that_its_parts_make() {
    let halves = compound([-0.5, 0.5].map(|x| CUBE.at([x + 3.0, 0.0, 0.0])).into())
        .mass_properties(6.0)
        .unwrap();
    assert_eq!((halves.mass, halves.center.0), (12.0, [3.0, 0.0, 0.0]));
    assert_eq!([0, 1, 2].map(|axis| halves.inertia[axis][axis]), [2.0, 5.0, 5.0]);
}

#[test]
fn a_thin_body_that_has_sunk_past_its_middle_comes_back_up_from_one_side() {
    let (rng, heights) = (&mut Rng::with_seed(6), [0u8; 81 * 81]);
    for cells in [2, 20, 80] {
        let field = HeightField::new(
            &heights[..(cells + 1) * (cells + 1)],
            [cells + 1; 2],
            [8.0 / cells as f32, 1.0, 8.0 / cells as f32],
        )
        .unwrap();
        for _ in 0..100 {
            let [x, _, z] = in_cube(rng, 0.5, false);
            let turn = Rotation::from_scaled_axis(in_cube(rng, 0.02, false));
            let plate =
                Cuboid::new([0.6, 0.05, 0.4]).at(Pose::new([4.0 + x, -0.03, 4.0 + z], turn));
            let lowest = plate.bounds().unwrap().min[1];
            let found = manifolds(&field.at([0.0; 3]), &plate, 0.02);
            assert!(
                found.len() == 1
                    && found[0].normal == UP
                    && (least_distance(&found) - lowest).abs() < 3e-4,
                "{cells} {plate:?} {found:?}"
            );
            assert_eq!(manifolds(&field.two_sided().at([0.0; 3]), &plate, 0.02)[0].normal, -UP);
        }
        // From below it is not there.
        let (field, ball) = (field.at([0.0; 3]), Sphere { radius: 0.5 }.at([4.1, -0.51, 4.2]));
        assert_eq!(
            (manifolds(&field, &ball, 0.1), field.sweep(&ball, [1.0, 3.0, 0.0])),
            (vec![], Ok(None))
        );
        assert_eq!(field.any_hit(&Ray::new(ball.pose.position, UP)), Ok(false));
    }
}

#[test]
fn contacts_merge_by_direction_and_never_across_materials() {
    let floor = terrain(8, |_, _| 0.0);
    let materials: Vec<u8> =
        floor.iter().map(|one| one.vertices.iter().any(|at| at[0] > 0.0).into()).collect();
    let mesh = build(&floor);
    let floor = MeshInstance::new(mesh.borrowed()).with_materials(&materials).unwrap();
    let found = manifolds(&floor.at([0.0; 3]), &CUBE.at([0.2, 0.499, 0.1]), 0.02);
    let material = |one: &Manifold| {
        one.points.iter().map(|point| floor.material(piece_of(point.id))).sum::<u32>()
    };
    assert!(
        found.len() == 2
            && material(&found[0]) * material(&found[1]) == 0
            && material(&found[0]) + material(&found[1]) == 4,
        "{found:?}"
    );

    // A ball in a funnel of twenty sides, each in two triangles that are far apart in the mesh.
    let rim = |side: u8, radius: f32| {
        let (sine, cosine) = (f32::from(side % 20) * std::f32::consts::TAU / 20.0).sin_cos();
        [radius * cosine, radius, radius * sine]
    };
    let lower = (0..20).map(|side| Triangle::new([0.0; 3], rim(side, 0.36), rim(side + 1, 0.36)));
    let upper =
        (0..20).map(|side| Triangle::new(rim(side, 0.36), rim(side + 1, 0.36), rim(side, 2.0)));
    let found = manifolds(
        &build(&lower.chain(upper).collect::<Vec<_>>()).at([0.0; 3]),
        &Sphere { radius: 0.5 }.at([0.0, 0.7, 0.0]),
        0.0,
    );
    assert_eq!(found.len(), 20);
}

#[test]
fn a_field_in_a_scene_sees_an_edit_at_once() {
    let heights = [const { AtomicU16::new(0) }; 9];
    let field = HeightField::new(&heights[..], [3, 3], [1.0, 0.01, 1.0]).unwrap();
    let (mut slots, mut blocks) = ([Slot::EMPTY; 1], [Block::ZERO; Scene::blocks_needed(1)]);
    let mut scene: Scene = Scene::new(&mut slots, &mut blocks).unwrap();
    scene.insert(Item::composite(field.at([0.0; 3]))).unwrap();
    heights[4].store(60_000, Relaxed);
    let hit =
        scene.closest_hit(&Ray::new([-9.0, 300.0, 1.0], [1.0, 0.0, 0.0]), ALL_LAYERS).unwrap();
    assert!(hit.is_some_and(|hit| (hit.d - 9.5).abs() < 1e-4), "{hit:?}");
}

#[test]
fn what_is_not_valid_is_refused() {
    let bad = Error::Query(QueryError::BadShape);
    let field = |size, scale: f32| HeightField::new(&[0u16; 6][..], size, [1.0, scale, 1.0]);
    assert_eq!(field([2, 2], 1.0).unwrap_err(), Error::LengthMismatch { expected: 4, found: 6 });
    assert_eq!(
        [
            field([6, 1], 1.0).unwrap_err(),
            field([3, 2], f32::NAN).unwrap_err(),
            field([3, 2], 0.0).unwrap_err()
        ],
        [bad; 3]
    );
    assert_eq!(
        field([usize::MAX; 2], 1.0).unwrap_err(),
        Error::TooLarge { limit: HeightField::MAX_CELLS }
    );
    assert!(field([3, 2], 1.0).unwrap().with_materials(&[0u8; 3][..]).is_err());
    let mesh = build(&terrain(1, |_, _| 0.0));
    assert_eq!(MeshInstance::new(mesh.borrowed()).scaled([1.0, 0.0, 1.0]).unwrap_err(), bad);
    assert_eq!(
        Compound::new(vec![Sphere { radius: -1.0 }.at([0.0; 3])], [Block::ZERO; 99]).unwrap_err(),
        bad
    );

    let (shapes, mut seen) = ([CUBE.at([f32::NAN; 3]), CUBE.at([0.0, 0.4, 0.0])], Vec::new());
    Batch::new().composite_manifolds(&mesh.at([0.0; 3]), &shapes, 0.0, |index, found| {
        seen.push((index, found.map(|one| one.normal)))
    });
    assert_eq!(seen, [(0, Err(QueryError::BadPlacement)), (1, Ok(UP))]);
    let nothing = compound(Vec::new());
    assert_eq!(
        (nothing.at([0.0; 3]).overlap(&shapes[1]), nothing.at([0.0; 3]).sweep(&shapes[1], UP)),
        (Ok(false), Ok(None))
    );
}
