//! Each batch, and two single queries, through the C interface beside the same in Rust: `cargo bench` in this folder.

use std::hint::black_box;
use std::ptr::{from_ref, null, null_mut};
use std::time::Instant;

use crampon::convex::{Indexed, Motion, Scratch, Zipped, contact_within, overlap};
use crampon::math::{Pose, Rotation};
use crampon::ray::{Hit, Ray};
use crampon::scene::{Block, Mesh, MeshHit};
use crampon::shape::{
    BaseShape, Capsule, Cone, Cuboid, Cylinder, Hull, Posed, Rounded, Shape, Sphere, Support,
    Triangle,
};
use crampon::{Batch, QueryError};

use crampon_c::mesh::{self, MeshSource};
use crampon_c::pairs::Pairs;
use crampon_c::ray::{PatchKind, crampon_patch_hit_batch};
use crampon_c::scratch::{crampon_scratch_bytes, crampon_scratch_init};
use crampon_c::status::Status;
use fastrand::Rng;

mod solid {
    pub use crampon_c::{convex::solid::*, manifold::solid::*};
}

const COUNT: usize = 4096;

fn point(random: &mut Rng, reach: f32) -> [f32; 3] {
    [(); 3].map(|()| reach * (2.0 * random.f32() - 1.0))
}

/// One of the first `kinds` kinds, of which the last is a hull.
fn body<'a, S>(random: &mut Rng, kinds: u8, points: &'a [[f32; 3]]) -> Posed<S>
where
    S: Support
        + From<Cuboid>
        + From<Sphere>
        + From<Capsule>
        + From<Cylinder>
        + From<Cone>
        + From<Hull<'a>>,
{
    let sizes @ [radius, half_height, _] = point(random, 0.375).map(|size| size + 0.625);
    let shape: S = match random.u8(..kinds) {
        0 => Cuboid::new(sizes).into(),
        1 => Sphere { radius }.into(),
        2 => Capsule { radius, half_height }.into(),
        3 => Cylinder { radius, half_height }.into(),
        4 => Cone { radius, half_height }.into(),
        _ => Hull::new(points).expect("finite points").into(),
    };
    shape.at(Pose::new(point(random, 1.1), Rotation::from_scaled_axis(point(random, 3.0))))
}

/// Prints the least time of each side, from turns that alternate.
fn compare(name: &str, mut rust: impl FnMut(), mut c: impl FnMut() -> Status) {
    let time = |call: &mut dyn FnMut()| {
        let start = Instant::now();
        call();
        start.elapsed().as_secs_f64() * 1e9 / COUNT as f64
    };
    let (mut best, start) = ([f64::INFINITY; 2], Instant::now());
    while start.elapsed().as_millis() < 150 {
        best =
            [best[0].min(time(&mut rust)), best[1].min(time(&mut || assert_eq!(c(), Status::Ok)))];
    }
    println!("{name:32} Rust {:7.1} ns   C {:7.1} ns   {:.2}", best[0], best[1], best[1] / best[0]);
}

/// Room for the answers of both sides.
fn answers<T: Clone, C>() -> (Vec<Result<T, QueryError>>, Vec<C>) {
    // SAFETY: zeros are a valid C answer.
    (
        vec![Err(QueryError::Undecided); COUNT],
        (0..COUNT).map(|_| unsafe { std::mem::zeroed() }).collect(),
    )
}

fn convex(family: &str, kinds: u8, random: &mut Rng) {
    let points: Vec<_> = (0..16).map(|_| point(random, 1.0)).collect();
    let twin = &mut random.clone();
    let bodies: Vec<Posed<Shape>> = (0..2 * COUNT).map(|_| body(random, kinds, &points)).collect();
    // A C shape has the layout of a rounded base shape.
    let in_c: Vec<_> = (0..2 * COUNT)
        .map(|_| body::<BaseShape<Hull>>(twin, kinds, &points))
        .map(|body| Rounded { shape: body.shape, radius: 0.0 }.at(body.pose))
        .collect();
    assert_eq!(size_of_val(&in_c[0]), size_of::<crampon_c::shape::Posed<3>>());
    let (a, b) = (in_c.as_ptr().cast(), in_c[COUNT..].as_ptr().cast());
    let (ours, batch) = (Zipped(&bodies[..COUNT], &bodies[COUNT..]), Batch::new());
    let pairs = Pairs { a, a_count: COUNT, b, b_count: COUNT, indices: null(), count: COUNT };
    let indices: Vec<_> =
        (0..COUNT).map(|_| [(); 2].map(|()| random.u32(..COUNT as u32))).collect();
    let indexed = Pairs { b: a, indices: indices.as_ptr().cast(), ..pairs };
    let motions: Vec<_> = (0..COUNT).map(|_| [Motion::NONE, point(random, 2.0).into()]).collect();
    let (scratch, mut in_memory) = (&mut vec![<Scratch>::new(); 16], null_mut());
    let mut memory = vec![Block::ZERO; crampon_scratch_bytes(16) / size_of::<Block>()];
    // SAFETY: the memory is as long as it is said to be.
    unsafe {
        crampon_scratch_init(&mut in_memory, memory.as_mut_ptr().cast(), size_of_val(&memory[..]))
    };

    macro_rules! row {
        ($name:literal, $method:ident($($rust:expr),*), $function:ident($($c:expr),*)) => {
            let (mut rust, mut c) = answers();
            compare(
                &format!("{} {family}", $name),
                || batch.$method($($rust),*, black_box(&mut rust[..])).expect("equal lengths"),
                // SAFETY: every array is as long as the pairs say.
                || unsafe { solid::$function($($c),*, c.as_mut_ptr()) },
            );
        };
    }
    row!("overlap", overlap(&ours), overlap_batch(&pairs));
    row!("overlap indexed", overlap(&Indexed(ours.0, &indices)), overlap_batch(&indexed));
    row!("estimate", estimate_penetration(&ours), estimate_batch(&pairs));
    row!("distance", distance(&ours), distance_batch(&pairs));
    row!(
        "contact",
        contact(&ours, 0.0, scratch),
        contact_batch(&pairs, 0.0, null_mut(), in_memory)
    );
    row!(
        "manifold",
        manifold(&ours, 0.0, &mut [], scratch),
        manifold_batch(&pairs, 0.0, null_mut(), in_memory)
    );
    row!("sweep", sweep(&ours, &motions), sweep_batch(&pairs, motions.as_ptr().cast()));

    macro_rules! single {
        ($name:literal, |$a:ident, $b:ident| $rust:expr, $c:expr) => {
            compare(
                &format!("single {} {family}", $name),
                || ours.0.iter().zip(ours.1).for_each(|($a, $b)| _ = black_box($rust)),
                || {
                    for (a, b) in in_c.iter().zip(&in_c[COUNT..]) {
                        let ($a, $b) = (from_ref(a).cast(), from_ref(b).cast());
                        // SAFETY: both are shapes, and zeros are a valid C answer.
                        black_box(unsafe { $c });
                    }
                    Status::Ok
                },
            );
        };
    }
    single!("overlap", |a, b| overlap(a, b), solid::overlap(a, b));
    single!(
        "contact",
        |a, b| contact_within(a, b, 0.0),
        solid::contact(a, b, 0.0, null_mut(), &mut std::mem::zeroed())
    );
}

fn rays(random: &mut Rng) {
    let triangle = |random: &mut Rng| {
        let center = crampon::math::Vector(point(random, 10.0));
        Triangle { vertices: [(); 3].map(|()| center + point(random, 0.5).into()) }
    };
    let triangles: Vec<_> = (0..10_000).map(|_| triangle(random)).collect();
    let rays: Vec<_> =
        (0..COUNT).map(|_| Ray::new(point(random, 10.0), point(random, 1.0))).collect();
    let mut memory = vec![Block::ZERO; Mesh::blocks_needed(triangles.len())];
    let ours = Mesh::build(memory.clone(), &triangles).expect("enough blocks");
    let (vertices, triangle_count) = (triangles.as_ptr().cast(), triangles.len());
    let source =
        MeshSource { vertices, vertex_count: 3 * triangle_count, indices: null(), triangle_count };
    let (mut rust, mut c) = (vec![MeshHit::MISS; COUNT], vec![MeshHit::MISS; COUNT]);
    // SAFETY: every array is as long as its count says.
    unsafe {
        let mut mesh = std::mem::zeroed();
        mesh::crampon_mesh_build(
            &mut mesh,
            memory.as_mut_ptr().cast(),
            size_of_val(&memory[..]),
            &source,
        );
        compare(
            "mesh closest hit",
            || Batch::new().closest_hits(&ours, &rays, &mut rust).expect("equal lengths"),
            || {
                mesh::crampon_mesh_closest_hit_batch(
                    &mesh,
                    rays.as_ptr().cast(),
                    COUNT,
                    None,
                    null_mut(),
                    c.as_mut_ptr().cast(),
                )
            },
        );
    }
    assert_eq!(rust, c);

    let (mut rust, mut c) = (vec![Hit::MISS; COUNT], vec![Hit::MISS; COUNT]);
    let (kind, hits) = (PatchKind::Triangle as u32, c.as_mut_ptr().cast());
    compare(
        "rays on a triangle",
        || {
            Batch::new()
                .rays_on_patch(&rays, &triangles[0], black_box(&mut rust))
                .expect("equal lengths")
        },
        // SAFETY: every array is as long as its count says.
        || unsafe { crampon_patch_hit_batch(kind, vertices, 1, rays.as_ptr().cast(), COUNT, hits) },
    );
}

fn main() {
    let random = &mut Rng::with_seed(5);
    for (family, kinds) in [("boxes", 1), ("primitives", 5), ("with hulls", 6)] {
        convex(family, kinds, random);
    }
    rays(random);
}
