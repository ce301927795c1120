//! Meshes and the tree against brute force, each width against the single ray, and stored meshes with damage.

#![no_main]

mod boxes;

use std::any::type_name;

use crampon::lanes::{Backend, UpTo, f32x4, f32x8, f32x16};
use crampon::math::Vector;
use crampon::ray::{Outcome, Ray};
use crampon::scene::{Block, Mesh, MeshHit, MeshRef, Triangles};
use crampon::shape::Triangle;
use crampon::{Batch, QueryError};
use crampon_fuzz::convex::reference::{cross, length, sub, unit, widen};
use crampon_fuzz::patches::is_valid;
use crampon_fuzz::{Input, assert_same};

type Filter<'a> = Option<&'a dyn Fn(usize, &MeshHit) -> bool>;

fn batches<R: Backend>(mesh: &MeshRef, rays: &[Ray], filter: Filter) {
    let (batch, stale) = (Batch::<R>::default(), MeshHit { d: -7.0, ..MeshHit::MISS });
    let (mut hits, mut outcomes) = (vec![stale; rays.len()], vec![Outcome::BadRay; rays.len()]);
    match filter {
        Some(accept) => batch
            .closest_hits_where(mesh, rays, &mut hits, accept)
            .and(batch.any_hits_where(mesh, rays, &mut outcomes, accept)),
        None => {
            batch.closest_hits(mesh, rays, &mut hits).and(batch.any_hits(mesh, rays, &mut outcomes))
        }
    }
    .unwrap();
    for (index, ray) in rays.iter().enumerate() {
        let single = closest(mesh, ray, index, filter);
        assert_same("closest hits", &hits[index].get(), &single, &(type_name::<R>(), ray));
        assert_same(
            "any hits",
            &outcomes[index].get(),
            &single.map(|hit| hit.is_some()),
            &(type_name::<R>(), ray),
        );
    }
}

fn closest(
    mesh: &MeshRef,
    ray: &Ray,
    index: usize,
    filter: Filter,
) -> Result<Option<MeshHit>, QueryError> {
    match filter {
        Some(accept) => mesh.closest_hit_where(ray, |hit| accept(index, hit)),
        None => mesh.closest_hit(ray),
    }
}

fn as_brute_force(
    mesh: &MeshRef,
    triangles: &[Triangle],
    (index, ray): (usize, &Ray),
    filter: Filter,
) {
    let accept = |hit: &MeshHit| filter.is_none_or(|accept| accept(index, hit));
    let (mut all, mut few) = (vec![MeshHit::MISS; triangles.len()], [MeshHit::MISS; 2]);
    let (first, any) = (closest(mesh, ray, index, filter), mesh.any_hit_where(ray, accept));
    let (count, count_of_few) =
        (mesh.all_hits_where(ray, &mut all, accept), mesh.all_hits_where(ray, &mut few, accept));
    if !is_valid(ray) {
        return assert!(first.is_err() && any.is_err() && count.is_err(), "{ray:?} passes");
    }
    let without_normal = |hit: MeshHit| MeshHit { normal: Vector::ZERO, ..hit };
    let each = (0..).zip(triangles).filter_map(|(triangle, corners)| {
        let hit = ray.hit(corners).unwrap()?;
        Some(MeshHit { d: hit.d, s: hit.s, t: hit.t, triangle, normal: Vector::ZERO })
    });
    let mut expected: Vec<MeshHit> = each.filter(accept).collect();
    expected.sort_by(|a, b| a.d.partial_cmp(&b.d).unwrap());
    let (all, case) = (&all[..count.unwrap()], &(ray, triangles));
    assert_same("closest hit", &first.unwrap().map(without_normal), &expected.first(), case);
    assert_same("any hit", &any.unwrap(), &!expected.is_empty(), case);
    assert_same(
        "few hits",
        &(count_of_few, &few[..all.len().min(2)]),
        &(count, &all[..all.len().min(2)]),
        case,
    );

    // All hits come in order. Only one on a border may be left out, and never the first.
    let mut listed = all.iter().copied().map(without_normal).peekable();
    for (place, hit) in expected.iter().enumerate() {
        let is_on_border = hit.s.min(hit.t).min(1.0 - hit.s - hit.t) <= 1e-6;
        assert!(
            listed.next_if_eq(hit).is_some() || is_on_border && place > 0,
            "all hits leave out\n  {hit:?} {case:?}"
        );
    }
    assert_eq!(listed.next(), None, "all hits\n  {case:?}");
    for hit in all.iter().chain(&first.unwrap()) {
        let [a, b, c] = triangles[hit.triangle as usize].vertices.map(|corner| widen(corner.0));
        let (across, found) = (cross(sub(b, a), sub(c, a)), widen(hit.normal.0));
        // Below this share, the reference's own cross product has cancelled.
        let is_known = length(across) > 1e-9 * length(sub(b, a)) * length(sub(c, a));
        let off =
            if is_known { length(sub(found, unit(across))) } else { (length(found) - 1.0).abs() };
        assert!(off < 1e-4, "the normal is wrong\n  {hit:?} {:?}", [a, b, c]);
    }
}

/// Closes each triangle to a tetrahedron, so that every line must cross an even number of times.
fn lines_leave_closed_meshes(triangles: &[Triangle], rays: &[Ray]) {
    let Some(last) = triangles.last() else { return };
    let sides = |&Triangle { vertices: [a, b, c] }: &Triangle| {
        let apex = last.vertices[0];
        [[a, b, c], [a, b, apex], [b, c, apex], [c, a, apex]].map(|vertices| Triangle { vertices })
    };
    let closed: Vec<_> = triangles.iter().take(24).flat_map(sides).collect();
    let mesh = Mesh::build(vec![Block::ZERO; Mesh::blocks_needed(closed.len())], &closed).unwrap();
    for line in rays.iter().take(24).map(|ray| Ray::line(ray.origin, ray.direction)) {
        let reach = mesh.bounds().min.max_norm() + mesh.bounds().max.max_norm();
        // A crossing whose `d` overflows is a miss.
        if is_valid(&line) && (reach + line.origin.max_norm()) / line.direction.max_norm() < 1e37 {
            let count = mesh.all_hits(&line, &mut []).unwrap();
            assert!(count.is_multiple_of(2), "{count} crossings\n  {line:?} {closed:?}");
        }
    }
}

/// A stored mesh is read back whole, and refused once any of its bits has changed.
fn stored(input: &mut Input, mesh: &mut Mesh<Vec<Block>>) -> Mesh<Vec<Block>> {
    let mut blocks = vec![Block::ZERO; mesh.blocks_used()];
    let bytes = Block::as_bytes_mut(&mut blocks);
    bytes.copy_from_slice(mesh.to_bytes());
    let (at, flipped) = (input.below(bytes.len()), input.byte().max(1));
    assert!(Mesh::from_bytes(&bytes[..at]).is_err(), "a cut at {at} passes");
    bytes[at] ^= flipped;
    assert!(Mesh::from_bytes(bytes).is_err(), "damage at {at} passes");
    bytes[at] ^= flipped;
    Mesh::from_blocks(blocks).unwrap()
}

fn mesh(input: &mut Input) {
    let scale = input.any_scale();
    let mut corners = input.triangles(600, scale);
    let rays = input.rays_at(300, &corners, scale);
    let mut mesh = Mesh::new(vec![Block::ZERO; Mesh::blocks_needed(corners.len())]);
    let mut held = Vec::new();
    for round in 0..=input.below(2) {
        input.rng().shuffle(&mut corners);
        corners.iter_mut().take(2).for_each(|corners| *corners = input.spoil_corners(*corners));
        let separate: Vec<Triangle> =
            corners.iter().map(|&vertices| Triangle { vertices }).collect();
        let vertices: Vec<[f32; 3]> =
            corners.as_flattened().iter().map(|corner| corner.0).collect();
        let indices: Vec<_> =
            (0..corners.len() as u32).map(|at| [0, 1, 2].map(|corner| 3 * at + corner)).collect();
        let triangles = input.pick([
            Triangles::Separate(&separate),
            Triangles::Indexed { vertices: &vertices, indices: &indices },
        ]);
        let outcome = if round == 0 || mesh.len() != corners.len() {
            mesh.rebuild(triangles)
        } else {
            mesh.refit(triangles)
        };
        assert_eq!(
            outcome.is_ok(),
            vertices.as_flattened().iter().all(|at| at.is_finite()),
            "{corners:?}"
        );
        if outcome.is_ok() {
            held = separate;
        }
    }
    if input.one_in(4) {
        mesh = stored(input, &mut mesh);
    }

    let (mesh, accept) = (&mesh.borrowed(), |index: usize, hit: &MeshHit| {
        !(index + hit.triangle as usize).is_multiple_of(3)
    });
    let filter: Filter = if input.one_in(3) { Some(&accept) } else { None };
    rays.iter().enumerate().take(24).for_each(|ray| as_brute_force(mesh, &held, ray, filter));
    input.pick([
        batches::<f32>,
        batches::<f32x4>,
        batches::<f32x8>,
        batches::<f32x16>,
        batches::<UpTo<256>>,
        batches::<UpTo<512>>,
    ])(mesh, &rays, filter);
    lines_leave_closed_meshes(&held, &rays);
    let boxes: Vec<_> = held.iter().map(|triangle| boxes::around(&triangle.vertices)).collect();
    boxes::overlapping(input, &boxes, |bounds, visit| {
        _ = mesh.overlapping(bounds, |index, _| visit(index))
    });
    boxes::along(input, (&boxes, &rays), |ray, half, visit| {
        mesh.along(ray, half, |index, triangle| {
            assert_eq!(*triangle, held[index]);
            visit(index)
        })
    });
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = &mut Input::new(bytes);
    if input.one_in(4) { boxes::tree(input) } else { mesh(input) }
});
