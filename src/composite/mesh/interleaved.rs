//! Incoherent rays, traced interleaved.
//!
//! One ray's walk mostly waits, on mispredicted branches and on memory. So many rays are kept in
//! flight, each with its own short stack, and take their steps in rounds whose loops do not branch
//! on what a step finds:
//!
//! ```text
//! each ray at a node:           push the children that it meets
//! each ray at a leaf:           note the triangles that it may meet
//! once rays with notes fill the lanes:  solve; on a hit, drop the children that lie behind it
//! each other ray:               pop a child
//! ```

use core::hint::select_unpredictable;
use core::ops::Range;

use wide::bytemuck::{cast, cast_slice};
use wide::i32x16;

use super::batch::{Job, Run};
use super::goal::{Filter, Goal};
use super::packet::likeness;
use crate::lanes::{Lanes, Rows, compress, load_part, prefetch, set_bits};
use crate::math::Vector;
use crate::ray::Ray;
use crate::ray::batch::lanes_of;
use crate::ray::cramer::{Shear, Sight};
use crate::ray::probe::{Clock, LOOSE, Probe};
use crate::tree::layout::{FAN, LINKS, Link, Node, never};
use crate::tree::walk::Packing;

/// As many as fit in 16 KiB of stack beside the solver.
const FLIGHTS: usize = 36;
/// A ray with more children waiting than this is finished alone, on a full stack.
const WAITING: usize = 28;

/// A ray goes on with the nearest of so many children at the top of its stack. As many words that
/// are never the nearest lie under the stack.
const FLOOR: usize = 4;

/// A mesh with more nodes than this, some 8 MiB in all, waits on memory unless it is prefetched.
const CACHED_NODES: usize = 1500;

/// A bit for each of some flights.
type Set = u64;

const ALL: Set = Set::MAX >> (Set::BITS as usize - FLIGHTS);

/// A ray on its way.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Flight {
    stack: [u32; FLOOR + WAITING],
    /// The probe and the sight, as the rows that [`Scatter::load`] writes.
    course: [[f32; 4]; 5],
    ray: usize,
    link: Link,
    /// A bit for each triangle of the leaf that is still to be solved.
    notes: u16,
    height: u8,
}

impl Flight {
    #[inline(always)]
    fn probe(&self) -> Probe {
        let [[x, y, z, start], [a, b, c, end], [d, e, f, time_per_d], [.., reach], _] = self.course;
        let clock = |offset| Clock { rate: Vector([x, y, z]), offset: Vector(offset) };
        Probe { entry: clock([a, b, c]), exit: clock([d, e, f]), start, end, time_per_d, reach }
    }

    #[inline(always)]
    fn sight(&self) -> Sight {
        let [.., [x, y, z, _], [slope_x, slope_y, ..]] = self.course;
        Sight { origin: Vector([x, y, z]), slope: [slope_x, slope_y] }
    }

    #[inline(always)]
    fn depth_axis(&self) -> usize {
        self.course[4][3].to_bits() as usize
    }

    /// The stack words of a node's children, and a bit for each that is met.
    #[inline(always)]
    fn children<R: Lanes, G: Goal>(&self, node: &Node, packing: Packing) -> ([u32; FAN], u32) {
        let (signs, sides): (_, &[f32]) =
            (self.course[4][2].to_bits().to_le_bytes(), cast_slice(node));
        let (met, times) = self.probe().meet_sides::<R, LOOSE>(|axis, last| {
            let start = 2 * FAN * axis + ((usize::from(signs[axis]) & FAN) ^ (last * FAN));
            sides[start..].first_chunk().unwrap_or(&[0.0; FAN])
        });
        // For any hit the order matters little and no time is needed, so the links themselves wait.
        (
            if G::STOPS_AT_ANY {
                node[LINKS].0
            } else {
                packing.words(times, self.link.position() * FAN)
            },
            met,
        )
    }

    /// Ends the ray at `d`. Only the top row of its stack is culled; children below it cost a needless visit.
    #[inline(always)]
    fn shorten<R: Lanes>(&mut self, d: f32, packing: Packing) {
        let (mut probe, height) = (self.probe(), usize::from(self.height));
        probe.shorten(d);
        self.course[1][3] = probe.end;
        let below = height.saturating_sub(FAN);
        if let Some(top) =
            self.stack.get_mut(FLOOR + below..).and_then(<[u32]>::first_chunk_mut::<FAN>)
        {
            let behind =
                cast::<_, i32x16>(*top).simd_gt(i32x16::splat(packing.last_within(&probe) as i32));
            let waiting = (1 << (height - below)) - 1;
            self.height = (below + compress::<R>(*top, waiting & !behind.to_bitmask(), top)) as u8;
        }
    }

    /// A step at a node without room for a whole row of children. If they do not fit, the ray is finished alone.
    #[inline(always)]
    fn squeeze<R: Lanes, G: Goal>(&mut self, job: &mut Job<G, impl Filter>) {
        outlined!(R, {
            let Some(node) = job.view.nodes.get(self.link.position()) else { return };
            let (words, met) = self.children::<R, G>(node, job.view.packing());
            let room = self.stack.get_mut(FLOOR + usize::from(self.height)..).unwrap_or_default();
            if met.count_ones() as usize <= room.len() {
                for (place, lane) in room.iter_mut().zip(set_bits(met.into())) {
                    *place = words[lane % FAN];
                }
                self.height += met.count_ones() as u8;
            } else {
                job.run_alone(self.ray);
                self.height = 0;
            }
        })
    }
}

struct Scatter<R> {
    /// The courses of a run, the lanes of it that wait for a flight, and its first ray.
    queue: ([Rows<R>; 5], u32, usize),
    flights: [Flight; FLIGHTS],
    at_node: Set,
    at_leaf: Set,
    with_notes: Set,
}

/// The numbers of some flights, each with its bit.
#[inline(always)]
fn members(mut set: Set) -> impl Iterator<Item = (usize, Set)> {
    core::iter::from_fn(move || {
        let member = (set.trailing_zeros() as usize, set ^ (set & set.wrapping_sub(1)));
        set &= set.wrapping_sub(1);
        (member.0 < FLIGHTS).then_some(member)
    })
}

/// Returns the least word, and moves the last into its place.
#[inline(always)]
fn take_least(top: &mut [u32; FLOOR]) -> u32 {
    let words: wide::i32x4 = cast(*top);
    let least = words.reduce_min();
    *top = cast(
        words
            .simd_eq(wide::i32x4::splat(least))
            .select(wide::i32x4::splat(top[FLOOR - 1] as i32), words),
    );
    least as u32
}

/// Answers the `least` rays, and goes on until the next are coherent enough for a packet. Returns where those start.
#[inline(always)]
pub(super) fn trace<R: Lanes, G: Goal, F: Filter>(
    job: &mut Job<G, F>,
    least: Range<usize>,
    spacing: f32,
) -> usize {
    outlined!(R, {
        let (mut scatter, mut first) = (Scatter::<R>::EMPTY, least.start);
        for flight in &mut scatter.flights {
            flight.stack[..FLOOR].fill(i32::MAX as u32);
        }
        while first < job.rays.len()
            && scatter.load(job, first, (first >= least.end).then_some(spacing))
        {
            while !scatter.launch() {
                scatter.round(job);
            }
            first += R::WIDTH;
        }
        while scatter.idle() != ALL {
            scatter.round(job);
        }
        first
    })
}

impl<R: Lanes> Scatter<R> {
    const EMPTY: Self = Self {
        flights: [Flight {
            stack: [0; _],
            course: [[0.0; 4]; _],
            ray: 0,
            link: Link::NONE,
            notes: 0,
            height: 0,
        }; _],
        queue: ([Rows::ZERO; _], 0, 0),
        at_node: 0,
        at_leaf: 0,
        with_notes: 0,
    };

    #[inline(always)]
    fn idle(&self) -> Set {
        ALL & !(self.at_node | self.at_leaf | self.with_notes)
    }

    /// Queues the run at `first`, unless a spacing is given at which it is a bundle.
    #[inline(always)]
    fn load<G: Goal, F: Filter>(
        &mut self,
        job: &mut Job<G, F>,
        first: usize,
        spacing: Option<f32>,
    ) -> bool {
        outlined!(R, {
            let Some(run) = &job.load::<R>(first) else { return true };
            if let Some(spacing) = spacing
                && likeness(run, spacing).is_some()
            {
                return false;
            }
            let Run { probe, shear: shear @ Shear { sight, .. }, .. } = run;
            // A byte for each axis, which is `FAN` if the ray runs backwards. Added to 2^23, they stand in the low bits.
            let backwards = helper!(|axis: usize| {
                let half = R::splat((FAN << (8 * axis)) as f32 * 0.5);
                half - half.copysign(probe.entry.rate[axis])
            });
            let signs = backwards(0) + backwards(1) + backwards(2) + R::splat(8_388_608.0);
            let rows = [
                Rows::new(probe.entry.rate.padded(probe.start)),
                Rows::new(probe.entry.offset.padded(probe.end)),
                Rows::new(probe.exit.offset.padded(probe.time_per_d)),
                Rows::new(sight.origin.padded(probe.reach)),
                Rows::new([sight.slope[0], sight.slope[1], signs, shear.depth_axes()]),
            ];
            self.queue = (rows, run.live, first);
            true
        })
    }

    /// Gives idle flights to the rays in the queue, and returns whether it is then empty.
    #[inline(always)]
    fn launch(&mut self) -> bool {
        let (ref rows, mut lanes, first) = self.queue;
        let mut at_node = self.at_node;
        for (number, bit) in members(self.idle()) {
            if lanes == 0 {
                break;
            }
            let lane = lanes.trailing_zeros() as usize;
            let flight = &mut self.flights[number];
            for (row, rows) in flight.course.iter_mut().zip(rows) {
                *row = rows.get(lane);
            }
            (flight.ray, flight.link) = (first + lane, Link::ROOT);
            (at_node, lanes) = (at_node | bit, lanes & (lanes - 1));
        }
        (self.at_node, self.queue.1) = (at_node, lanes);
        lanes == 0
    }

    /// Takes some flight a step further, so that the rounds come to an end.
    #[inline(always)]
    fn round<G: Goal, F: Filter>(&mut self, job: &mut Job<G, F>) {
        outlined!(R, {
            let (view, packing) = (job.view, job.view.packing());
            let (mut with_notes, mut crowded) = (self.with_notes, 0);
            for (number, bit) in members(self.at_node) {
                let flight = &mut self.flights[number];
                let height = usize::from(flight.height);
                let Some(node) =
                    view.nodes.get(flight.link.position()).filter(|_| height + FAN <= WAITING)
                else {
                    crowded |= never(bit);
                    continue;
                };
                let (words, met) = flight.children::<R, G>(node, packing);
                if !G::STOPS_AT_ANY {
                    prefetch(node, LINKS);
                }
                if let Some(out) = flight.stack[FLOOR + height..].first_chunk_mut() {
                    flight.height = (height + compress::<R>(words, met, out)) as u8;
                }
            }
            for (number, _) in members(crowded) {
                self.flights[number].squeeze::<R, G>(job);
            }
            for (number, bit) in members(self.at_leaf) {
                let flight = &mut self.flights[number];
                let notes = view.leaf(flight.link).candidates::<R>(
                    flight.sight(),
                    flight.depth_axis(),
                    flight.probe().reach,
                );
                flight.notes = notes as u16;
                with_notes |= select_unpredictable(notes != 0, bit, 0);
            }
            let active = self.at_node | self.at_leaf | self.with_notes;
            while with_notes.count_ones() as usize >= R::WIDTH
                || with_notes != 0 && with_notes == active
            {
                with_notes = self.solve(job, with_notes);
            }
            let (mut at_node, mut going, last_place) =
                (0, 0, (view.nodes.len() * FAN).wrapping_sub(1));
            for (number, bit) in members(active & !with_notes) {
                let flight = &mut self.flights[number];
                going |= select_unpredictable(flight.height != 0, bit, 0);
                let Some(top) = flight
                    .stack
                    .get_mut(usize::from(flight.height)..)
                    .and_then(<[u32]>::first_chunk_mut)
                else {
                    never(());
                    continue;
                };
                flight.link = if G::STOPS_AT_ANY {
                    Link(top[FLOOR - 1])
                } else {
                    view.link(packing.place(take_least(top)).min(last_place))
                };
                flight.height = flight.height.saturating_sub(1);
                at_node |= select_unpredictable(flight.link.is_node(), bit, 0);
            }
            if view.nodes.len() > CACHED_NODES {
                members(going).for_each(|(number, _)| view.prefetch(self.flights[number].link));
            }
            (self.at_node, self.at_leaf, self.with_notes) =
                (going & at_node, going & !at_node, with_notes);
        })
    }

    /// Solves one note for each of as many flights as there are lanes. Returns those that still have notes.
    #[inline(always)]
    fn solve<G: Goal, F: Filter>(&mut self, job: &mut Job<G, F>, mut set: Set) -> Set {
        outlined!(R, {
            let Some(ray) = lanes_of(job.rays) else { return 0 };
            let (mut rows, mut sources) = ([[0.0; FAN]; 9], [(0, 0, 0); FAN]);
            let mut rays = [ray(0); FAN];
            let (mut count, mut unfinished) = (0, 0);
            while count < R::WIDTH
                && let Some(flight) = self.flights.get_mut(set.trailing_zeros() as usize)
            {
                let (leaf, lane) =
                    (job.view.leaf(flight.link), flight.notes.trailing_zeros() as usize % FAN);
                for (at, row) in rows.iter_mut().enumerate() {
                    row[count] = leaf.row(at)[lane];
                }
                rays[count] = ray(flight.ray);
                sources[count] = (flight.ray, leaf.index(lane), set.trailing_zeros());
                flight.notes &= flight.notes.wrapping_sub(1);
                unfinished |= select_unpredictable(flight.notes != 0, set ^ (set & (set - 1)), 0);
                (count, set) = (count + 1, set & (set - 1));
            }
            let rays = Ray::<3, R>::gather(inline!(|lane| rays[lane]));
            let corner = helper!(|first: usize| {
                Vector::from_fn(inline!(|axis| load_part::<R>(&rows[3 * axis + first], 0)))
            });
            let (indices, packing) =
                (|lane: usize| (sources[lane % FAN].0, sources[lane % FAN].1), job.view.packing());
            job.solve(
                (&rays, &Shear::new(&rays)),
                [corner(0), corner(1), corner(2)],
                (1 << count) - 1,
                indices,
                inline!(|lane, answer| {
                    let number = (sources[lane % FAN].2 as usize).min(FLIGHTS - 1);
                    if G::STOPS_AT_ANY {
                        (self.flights[number].height, self.flights[number].notes) = (0, 0);
                        unfinished &= !(1 << number);
                    } else {
                        self.flights[number].shorten::<R>(answer.limit(), packing);
                    }
                }),
            );
            set | unfinished
        })
    }
}
