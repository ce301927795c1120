//! Rays that run side by side, as a camera's do.
//!
//! One probe that holds all the rays of a run walks the tree. Each triangle whose box it meets is
//! then solved for all the rays at once.

use core::ops::ControlFlow::{Break, Continue};

use super::ROWS;
use super::batch::{Job, Run};
use super::goal::{Filter, Goal};
use crate::lanes::{Lanes, Mask, load_part, set_bits, store_part};
use crate::math::{Aabb, Vector};
use crate::ray::Ray;
use crate::ray::cramer::{SHEARED_SIZE, cull_margin, size};
use crate::ray::patch::Flat;
use crate::ray::picks::Picks;
use crate::ray::probe::{Clock, Probe};
use crate::scene::tree::layout::{FAN, Leaf, child_box};
use crate::shape::Triangle;

/// A bundle is traced if it is at most so many triangles wide.
const WIDEST: f32 = 12.0;
/// After so many triangles, the bundle has proved too wide for this part of the mesh.
const BUDGET: u32 = 256;

/// A guess at the distance between neighbouring triangles.
pub(super) fn spacing(bounds: &Aabb, triangles: usize) -> f32 {
    (bounds.max - bounds.min).max_norm() * 2.0 / Lanes::sqrt(triangles as f32)
}

/// The probe that holds every ray of a run, if they are alike enough to be traced together.
#[inline(always)]
fn enclose<R: Lanes>(
    Run { rays, shear, probe, .. }: &Run<R>,
    bounds: &Aabb,
    spacing: f32,
) -> Option<Probe> {
    let (leader, reach) = (rays.lane(0), probe.reach.lane(0));
    let spread = |lanes: Vector<3, R>, first: Vector| (lanes - Vector::splat(first)).max_norm();
    let (apart, diverging) =
        (spread(rays.origin, leader.origin), spread(rays.direction, leader.direction));
    let width = apart + diverging * R::splat(reach * shear.d_per_z.lane(0).abs());
    let steps: Vector<3, R> =
        Vector::from_fn(|axis| rays.direction[axis].flipsign(R::splat(leader.direction[axis])));
    let depth_axes = shear.depth_axes();
    let is_alike = width.at_most(R::splat((WIDEST * spacing).lesser(reach / 8.0)))
        & steps.reduce(R::lesser).at_least(R::ZERO)
        & depth_axes.equals(R::splat(depth_axes.lane(0)))
        & rays.min.at_least(R::ZERO)
        & rays.is_valid();
    if (!is_alike).any() {
        return None;
    }
    // On each axis, no ray enters a slab before the fastest does or leaves it after the slowest.
    let (half_extents, max) = (Vector([apart.greatest(); 3]), rays.max.greatest());
    let extreme = |sign: f32| {
        let direction = Vector::from_fn(|axis| {
            (steps[axis] * R::splat(sign)).greatest().copysign(leader.direction[axis])
        });
        Probe::new(&Ray { direction, min: 0.0, max, ..leader }, half_extents, bounds)
    };
    let (fastest, slowest) = (extreme(1.0), extreme(-1.0));
    let ratio = fastest.time_per_d / slowest.time_per_d;
    Some(Probe {
        exit: Clock { rate: slowest.exit.rate * ratio, offset: slowest.exit.offset * ratio },
        ..fastest
    })
}

/// Answers the rays of a run and returns true, if they form a bundle. Otherwise their answers may
/// hold hits, but not yet the closest.
#[inline(always)]
pub(super) fn trace<R: Lanes, G: Goal>(
    job: &mut Job<G, impl Filter>,
    run: &Run<R>,
    spacing: f32,
) -> bool {
    enclose(run, &job.view.bounds, spacing).is_some_and(|bundle| walk(job, run, bundle))
}

#[inline(never)]
fn walk<R: Lanes, G: Goal>(job: &mut Job<G, impl Filter>, run: &Run<R>, mut bundle: Probe) -> bool {
    let (view, octant, depth_axis) = (job.view, bundle.octant(), run.shear.depth_axis(0));
    let (mut limits, mut tested) =
        (R::select(Mask::from_bitmask(run.live), run.rays.max, -R::ONE), 0);
    let flow = view.walk::<R, bool>(
        &mut bundle,
        #[inline(always)]
        |leaf, place, bundle| {
            let Some(parent) = view.nodes.get(place / FAN) else { return Continue(()) };
            let probe = Probe { end: limits * run.probe.time_per_d, ..run.probe };
            let live = probe.meets(&child_box(parent, place)).bitmask() & run.live;
            if live == 0 {
                return Continue(());
            }
            let boxes = leaf.boxes::<R>();
            let triangles = bundle.meet::<R>(octant, |row| &boxes[row % 6]).0 & leaf.lanes();
            tested += triangles.count_ones() + 1;
            if tested > BUDGET {
                return Break(false);
            }
            let picks = sift(run, &leaf, triangles, depth_axis);
            job.solve_picks(run, &leaf, picks, live, &mut limits);
            let farthest = limits.greatest();
            bundle.shorten(farthest);
            if farthest < 0.0 { Break(true) } else { Continue(()) }
        },
    );
    flow != Break(false)
}

/// Which of some triangles each ray may meet, for rays that share their depth axis.
#[inline(always)]
fn sift<R: Lanes>(run: &Run<R>, leaf: &Leaf<ROWS>, triangles: u32, depth_axis: usize) -> Picks<R> {
    let (mut rows, mut margins) = ([[[0.0; FAN]; 3]; 2], [0.0; FAN]);
    let reach = R::splat(run.probe.reach.greatest());
    for part in 0..FAN / R::WIDTH {
        let sides = Triangle::sides(leaf.turned(depth_axis, |row| load_part::<R>(row, part)));
        store_part(&mut margins, part, cull_margin(size(sides) * R::splat(SHEARED_SIZE), reach));
        for (row, lanes) in
            rows.as_flattened_mut().iter_mut().zip([sides[0].0, sides[1].0].as_flattened())
        {
            store_part(row, part, *lanes);
        }
    }
    let mut picks = Picks::default();
    for triangle in set_bits(triangles.into()) {
        let take = |row: &[f32; FAN]| R::splat(row[triangle % FAN]);
        let [origin, ..] = leaf.turned(depth_axis, take);
        let side = |side: usize| Vector::from_fn(|axis| take(&rows[side][axis]));
        picks.add(
            triangle,
            run.shear.sight.may_hit::<Triangle>(origin, [side(0), side(1)], |_| take(&margins)),
        );
    }
    picks
}
