//! `cramer-batch`: each ray's closest of some triangles, without a tree.
//!
//! A set culls by boxes and the scalar loop does not, so a second group solves every pairing on both sides.

use std::{error::Error, hint::black_box};

use crampon::lanes::{Lanes, Widest};
use crampon::math::Aabb;
use crampon::ray::{Hit, Packed, PatchSet, Ray, SetHit, groups_needed};
use crampon::{Batch, shape::Triangle};

use super::{disagreements, workloads};
use crate::results::{Peer, Row};
use crate::{options::Options, timing::race};

const GROUP: &str = "cramer-batch";
const RAYS: usize = 4096;
const MOST: usize = 1000;

type Point = [f32; 3];

fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn dot(a: Point, b: Point) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Point, b: Point) -> Point {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// Möller and Trumbore's test without branches, on a corner and two edges that are computed in advance.
#[inline(never)]
fn scalar_closest(ray: &Ray, triangles: &[[Point; 3]]) -> (f32, f32, f32, usize) {
    let mut best = (f32::INFINITY, 0.0, 0.0, usize::MAX);
    for (index, &[corner, u, v]) in triangles.iter().enumerate() {
        let offset = minus(ray.origin.0, corner);
        let (p, q) = (cross(ray.direction.0, v), cross(offset, u));
        let inverse = 1.0 / dot(u, p);
        let (d, s, t) =
            (dot(v, q) * inverse, dot(offset, p) * inverse, dot(ray.direction.0, q) * inverse);
        let is_closer = (s >= 0.0) & (t >= 0.0) & (s + t <= 1.0) & (d >= ray.min) & (d < best.0);
        best = std::hint::select_unpredictable(is_closer, (d, s, t, index), best);
    }
    best
}

/// The same search with a ray in each lane.
#[inline(never)]
fn packed_closest(rays: &[Ray], triangles: &[Triangle]) -> (Hit<Widest>, Widest) {
    let rays = Ray::<3, Widest>::gather(|lane| &rays[lane]);
    let (mut best, mut best_index) = (Hit::default(), Widest::ZERO);
    for (index, triangle) in triangles.iter().enumerate() {
        let hit = rays.hit_packed(&Packed::splat(triangle));
        let is_closer = hit.d.less(best.d);
        let pick = |new: Widest, old: Widest| Lanes::select(is_closer, new, old);
        best = Hit { d: pick(hit.d, best.d), s: pick(hit.s, best.s), t: pick(hit.t, best.t) };
        best_index = pick(Widest::splat(index as f32), best_index);
    }
    (best, best_index)
}

pub fn measure(options: &Options) -> Result<Vec<Row>, Box<dyn Error>> {
    let mut rows = Vec::new();
    for count in [16, 64, 256, MOST] {
        let workload = format!("{count} triangles");
        if !(options.wants_group(GROUP) && options.wants_workload(&workload)) {
            continue;
        }
        let triangles = workloads::loose(count);
        let rays = workloads::random_rays(Aabb::new([-1.0; 3], [1.0; 3]), RAYS);
        let set = PatchSet::<_, { groups_needed(MOST) }>::from_slice(&triangles)?;
        let edges = |&Triangle { vertices: [a, b, c] }| [a.0, (b - a).0, (c - a).0];
        let prepared: Vec<_> = triangles.iter().map(edges).collect();
        let (mut ours, mut theirs) = (vec![SetHit::MISS; RAYS], Vec::with_capacity(RAYS));
        let mut unculled = Vec::with_capacity(RAYS);
        let times = race(
            options,
            RAYS * count,
            &mut [
                &mut || {
                    Batch::new()
                        .closest_in_set(&set, black_box(&rays), &mut ours)
                        .expect("equal lengths")
                },
                &mut || {
                    unculled.clear();
                    for rays in rays.chunks(Widest::WIDTH) {
                        unculled.extend(black_box(packed_closest(rays, &triangles)).0.d.as_slice());
                    }
                },
                &mut || {
                    theirs.clear();
                    theirs
                        .extend(rays.iter().map(|ray| black_box(scalar_closest(ray, &prepared)).0));
                },
            ],
        );
        let culled: Vec<_> = ours.iter().map(|found| found.hit.d).collect();
        let groups = [(GROUP, culled), ("cramer-batch (no culling)", unculled)];
        rows.extend(groups.into_iter().zip(&times).map(|((group, ours), &ours_ns)| {
            let disagreements = disagreements(&ours, &theirs, 2.0);
            Row {
                group: group.into(),
                workload: workload.clone(),
                ours_ns,
                peers: vec![Peer { name: "scalar-loop".into(), ns: times[2], disagreements }],
                compared: RAYS,
                note: super::hit_share(&ours),
            }
        }));
    }
    Ok(rows)
}
