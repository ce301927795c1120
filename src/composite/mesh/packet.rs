//! Rays that run side by side, as a camera's do.
//!
//! One probe that holds all the rays of a run walks the tree. Each triangle whose box it meets is
//! then solved for all the rays at once.

use core::ops::ControlFlow::{Break, Continue};
use core::ops::Range;

use super::ROWS;
use super::batch::{Job, Run};
use super::goal::{Filter, Goal};
use crate::lanes::{Lanes, Mask, f32x4, load_part, set_bits, store_part};
use crate::math::{Aabb, Vector};
use crate::ray::Ray;
use crate::ray::cramer::{SHEARED_SIZE, cull_margin, size};
use crate::ray::patch::Flat;
use crate::ray::picks::Picks;
use crate::ray::probe::{Clock, LOOSE, Probe, latest};
use crate::shape::Triangle;
use crate::tree::layout::{FAN, Leaf, child_box};

/// A bundle is traced if it is at most so many triangles wide.
const WIDEST: f32 = 12.0;
/// After so many triangles, the bundle has proved too wide for this part of the mesh.
const BUDGET: u32 = 256;
/// Then its neighbours would be too, so no bundle is tried for so many runs.
const PAUSE: usize = 16;

/// A guess at the distance between neighbouring triangles.
pub(super) fn spacing(bounds: &Aabb, triangles: usize) -> f32 {
    (bounds.max - bounds.min).max_norm() * 2.0 / Lanes::sqrt(triangles as f32)
}

/// How far each ray's origin is from the first's, if the rays are alike enough to be traced together.
#[inline(always)]
pub(super) fn likeness<R: Lanes>(
    Run { rays, shear, probe, .. }: &Run<R>,
    spacing: f32,
) -> Option<R> {
    let depth_axes = shear.depth_axes();
    if (!depth_axes.equals(R::splat(depth_axes.lane(0)))).any() {
        return None;
    }
    let (leader, reach) = (rays.lane(0), probe.reach.lane(0));
    let spread =
        helper!(|lanes: Vector<3, R>, first: Vector| (lanes - Vector::splat(first)).max_norm());
    let (apart, diverging) =
        (spread(rays.origin, leader.origin), spread(rays.direction, leader.direction));
    let width = apart + diverging * R::splat(reach * shear.d_per_z.lane(0).abs());
    let is_alike = width.at_most(R::splat((WIDEST * spacing).lesser(reach / 8.0)))
        & rays
            .direction
            .zip(Vector::splat(leader.direction), inline!(|value, sign| value.flipsign(sign)))
            .least()
            .at_least(R::ZERO)
        & rays.min.at_least(R::ZERO)
        & rays.is_valid();
    (!is_alike).none().then_some(apart)
}

/// The probe that holds rays that are alike.
#[inline(always)]
fn enclose<R: Lanes>(rays: &Ray<3, R>, apart: R, bounds: &Aabb) -> Probe {
    // On each axis, no ray enters a slab before the fastest does or leaves it after the slowest.
    // The two are lanes 0 and 1 of one probe.
    let (leader, mut extremes) = (rays.lane(0), Ray::<3, f32x4>::splat(&rays.lane(0)));
    extremes.direction = Vector::from_fn(inline!(|axis| {
        let steps = rays.direction[axis].abs();
        let (fastest, slowest) = (steps.greatest(), (-steps).greatest());
        f32x4::from([fastest, slowest, fastest, slowest])
            .copysign(f32x4::splat(leader.direction[axis]))
    }));
    let extremes = extremes.within(f32x4::ZERO, f32x4::splat(rays.max.greatest()));
    let both = Probe::new(&extremes, Vector([f32x4::splat(apart.greatest()); 3]), bounds);
    let ratio = both.time_per_d.lane(0) / both.time_per_d.lane(1);
    let exit =
        Clock { rate: both.exit.rate.lane(1) * ratio, offset: both.exit.offset.lane(1) * ratio };
    Probe { exit, ..both.map(|lanes| lanes.lane(0)) }
}

/// Answers runs from `first` on, for as long as they are bundles. Returns the rays that come next
/// and are better scattered.
#[inline(always)]
pub(super) fn trace<R: Lanes, G: Goal>(
    job: &mut Job<G, impl Filter>,
    first: usize,
    spacing: f32,
) -> Range<usize> {
    outlined!(R, {
        for first in (first..job.rays.len()).step_by(R::WIDTH) {
            let Some(run) = job.load::<R>(first) else { continue };
            let Some(apart) = likeness(&run, spacing) else { return first..first + R::WIDTH };
            if !walk(job, &run, enclose(&run.rays, apart, &job.view.bounds)) {
                return first..first + PAUSE * R::WIDTH;
            }
        }
        job.rays.len()..job.rays.len()
    })
}

/// Returns whether the run was answered within the budget.
#[inline(always)]
fn walk<R: Lanes, G: Goal>(job: &mut Job<G, impl Filter>, run: &Run<R>, mut bundle: Probe) -> bool {
    outlined!(R, {
        let (view, octant, depth_axis) = (job.view, bundle.octant(), run.shear.depth_axis(0));
        let (mut limits, mut tested) =
            (R::select(Mask::from_bitmask(run.live), run.rays.max, -R::ONE), 0);
        let flow = view.walk::<R, bool, LOOSE>(
            &mut bundle,
            inline!(|leaf, place, bundle| {
                let Some(parent) = view.nodes.get(place / FAN) else { return Continue(()) };
                let probe = Probe { end: latest(limits, run.probe.time_per_d), ..run.probe };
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
            }),
        );
        flow != Break(false)
    })
}

/// Which of some triangles each ray may meet, for rays that share their depth axis.
#[inline(always)]
fn sift<R: Lanes>(run: &Run<R>, leaf: &Leaf<ROWS>, triangles: u32, depth_axis: usize) -> Picks<R> {
    let (mut rows, mut margins) = ([[[0.0; FAN]; 3]; 2], [0.0; FAN]);
    let reach = R::splat(run.probe.reach.greatest());
    for part in 0..FAN / R::WIDTH {
        let sides =
            Triangle::sides(leaf.turned(depth_axis, inline!(|row| load_part::<R>(row, part))));
        store_part(&mut margins, part, cull_margin(size(sides) * R::splat(SHEARED_SIZE), reach));
        for (row, lanes) in
            rows.as_flattened_mut().iter_mut().zip([sides[0].0, sides[1].0].as_flattened())
        {
            store_part(row, part, *lanes);
        }
    }
    let mut picks = Picks::default();
    for triangle in set_bits(triangles.into()) {
        let take = helper!(|row: &[f32; FAN]| R::splat(row[triangle % FAN]));
        let [origin, ..] = leaf.turned(depth_axis, take);
        let side = helper!(|side: usize| Vector::from_fn(inline!(|axis| take(&rows[side][axis]))));
        picks.add(
            triangle,
            run.shear.sight.may_hit::<Triangle>(
                origin,
                [side(0), side(1)],
                inline!(|_| take(&margins)),
            ),
        );
    }
    picks
}
