//! Rays that go their own ways.
//!
//! One ray's walk mostly waits, on mispredicted branches and on memory. So many rays are kept in
//! flight, each with its own short stack, and take their steps in rounds whose loops do not branch
//! on what a step finds:
//!
//! ```text
//! each ray at a node:           push the children that it meets
//! each ray at a leaf:           note the triangles that it may meet
//! once rays with notes fill the lanes:  solve; on a hit, drop the children that lie behind it
//! each other ray:               pop a child, and prefetch it
//! ```

use core::hint::select_unpredictable;

use wide::bytemuck::{cast, cast_slice};

use super::ROWS;
use super::batch::{Job, Run};
use super::goal::{Filter, Goal};
use crate::lanes::{Lanes, Rows, compress, load_part, prefetch};
use crate::math::Vector;
use crate::ray::Ray;
use crate::ray::batch::lanes_of;
use crate::ray::cramer::{Shear, Sight};
use crate::scene::tree::layout::{FAN, Link, View, never};
use crate::scene::tree::probe::{Clock, Probe};
use crate::scene::tree::walk::Packing;

/// As many as fit in a call's share of the stack.
const FLIGHTS: usize = 48;
/// A ray with more children waiting than this is finished alone, on a full stack.
const WAITING: usize = 20;

/// A bit for each of some flights.
type Set = u64;

const ALL: Set = Set::MAX >> (Set::BITS as usize - FLIGHTS);

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Flight {
    /// The rows that [`Scatter::add`] writes.
    course: [[f32; 4]; 5],
    ray: usize,
    link: Link,
    /// A bit for each triangle of the leaf that is still to be solved.
    notes: u32,
    height: usize,
    stack: [u32; WAITING + FAN],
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
    fn octant(&self) -> usize {
        self.course[4][2].to_bits() as usize
    }

    #[inline(always)]
    fn depth_axis(&self) -> usize {
        self.course[4][3].to_bits() as usize % 4
    }

    /// Ends the ray at `d`. Only the top row of its stack is thinned; what waits below is merely
    /// visited in vain.
    #[inline(always)]
    fn shorten(&mut self, d: f32, packing: Packing) {
        let mut probe = self.probe();
        probe.shorten(d);
        self.course[1][3] = probe.end;
        let below = self.height.saturating_sub(FAN);
        if let Some(top) = self.stack.get_mut(below..).and_then(<[u32]>::first_chunk_mut::<FAN>) {
            let ahead = wide::i32x16::splat(packing.last_within(&probe) as i32)
                - cast::<_, wide::i32x16>(*top);
            let waiting = (1 << (self.height - below)) - 1;
            self.height = below + compress(*top, waiting & !ahead.to_bitmask(), top);
        }
    }
}

pub(super) struct Scatter {
    flights: [Flight; FLIGHTS],
    at_node: Set,
    at_leaf: Set,
    with_notes: Set,
}

/// Visits some flights, each with its bit.
#[inline(always)]
fn for_each(
    flights: &mut [Flight; FLIGHTS],
    mut set: Set,
    mut visit: impl FnMut(&mut Flight, Set),
) {
    while let Some(flight) = flights.get_mut(set.trailing_zeros() as usize) {
        visit(flight, set & set.wrapping_neg());
        set &= set - 1;
    }
}

impl Scatter {
    #[inline(always)]
    pub fn new() -> Self {
        let flight = Flight {
            course: [[0.0; 4]; 5],
            ray: 0,
            link: Link::NONE,
            notes: 0,
            height: 0,
            stack: [0; _],
        };
        Self { flights: [flight; FLIGHTS], at_node: 0, at_leaf: 0, with_notes: 0 }
    }

    #[inline(always)]
    fn idle(&self) -> Set {
        ALL & !(self.at_node | self.at_leaf | self.with_notes)
    }

    /// Sends off the live rays of a run, as flights become idle.
    #[inline(always)]
    pub fn add<R: Lanes, G: Goal, F: Filter>(&mut self, job: &mut Job<G, F>, run: &Run<R>) {
        let Run { probe, shear: shear @ Shear { sight, .. }, .. } = run;
        // Whole numbers below 2^23, added to it, stand in the low bits.
        let backwards = |axis: usize| {
            R::ONE.copysign(probe.entry.rate[axis]) * R::splat(-0.5 * (1 << axis) as f32)
        };
        let octant =
            backwards(0) + backwards(1) + backwards(2) + R::splat(3.5) + R::splat(8_388_608.0);
        let rows = [
            Rows::new(probe.entry.rate.padded(probe.start)),
            Rows::new(probe.entry.offset.padded(probe.end)),
            Rows::new(probe.exit.offset.padded(probe.time_per_d)),
            Rows::new(sight.origin.padded(probe.reach)),
            Rows::new([
                sight.slope[0],
                sight.slope[1],
                octant,
                shear.by_depth_axis([0, 1, 2].map(f32::from_bits)),
            ]),
        ];
        let mut lanes = run.live;
        loop {
            let mut idle = self.idle();
            while lanes != 0
                && let Some(flight) = self.flights.get_mut(idle.trailing_zeros() as usize)
            {
                let lane = lanes.trailing_zeros() as usize;
                for (row, rows) in flight.course.iter_mut().zip(&rows) {
                    *row = rows.get(lane);
                }
                (flight.ray, flight.link, flight.height) = (run.first + lane, Link::ROOT, 0);
                self.at_node |= idle & idle.wrapping_neg();
                (lanes, idle) = (lanes & (lanes - 1), idle & (idle - 1));
            }
            if lanes == 0 {
                break;
            }
            self.round::<R, G, F>(job);
        }
    }

    pub fn finish<R: Lanes, G: Goal, F: Filter>(&mut self, job: &mut Job<G, F>) {
        while self.idle() != ALL {
            self.round::<R, G, F>(job);
        }
    }

    /// Takes some flight a step further, so that the rounds come to an end.
    #[inline(never)]
    fn round<R: Lanes, G: Goal, F: Filter>(&mut self, job: &mut Job<G, F>) {
        let (view, packing) = (job.view, job.view.packing());
        let (mut with_notes, mut overfull) = (self.with_notes, 0);
        for_each(
            &mut self.flights,
            self.at_node,
            #[inline(always)]
            |flight, bit| {
                let probe = (&flight.probe(), flight.octant());
                match flight.stack.get_mut(flight.height..).and_then(<[u32]>::first_chunk_mut) {
                    Some(out) => {
                        flight.height += view.open::<R>(flight.link.position(), probe, packing, out)
                    }
                    None => overfull |= never(bit),
                }
            },
        );
        for_each(&mut self.flights, overfull, |flight, _| {
            job.run_alone(flight.ray);
            flight.height = 0;
        });
        for_each(
            &mut self.flights,
            self.at_leaf,
            #[inline(always)]
            |flight, bit| {
                let leaf = view.leaf(flight.link);
                flight.notes =
                    leaf.candidates::<R>(flight.sight(), flight.depth_axis(), flight.probe().reach);
                with_notes |= select_unpredictable(flight.notes != 0, bit, 0);
            },
        );
        let active = self.at_node | self.at_leaf | self.with_notes;
        while with_notes.count_ones() as usize >= R::WIDTH
            || with_notes != 0 && with_notes == active
        {
            with_notes = self.solve::<R, G, F>(job, with_notes);
        }
        let (mut at_node, mut going) = (0, 0);
        for_each(
            &mut self.flights,
            active & !with_notes,
            #[inline(always)]
            |flight, bit| {
                going |= select_unpredictable(flight.height != 0, bit, 0);
                flight.height = flight.height.saturating_sub(1);
                let Some(&word) = flight.stack.get(flight.height) else { return never(()) };
                flight.link = view.link(packing.place(word));
                at_node |= select_unpredictable(flight.link.is_node(), bit, 0);
                view.prefetch(flight.link);
            },
        );
        (self.at_node, self.at_leaf, self.with_notes) =
            (going & at_node, going & !at_node, with_notes);
    }

    /// Solves one note for each of as many flights as there are lanes. Returns those that still have notes.
    #[inline(never)]
    fn solve<R: Lanes, G: Goal, F: Filter>(&mut self, job: &mut Job<G, F>, mut set: Set) -> Set {
        let Some(ray) = lanes_of(job.rays) else { return 0 };
        let (mut rows, mut sources) = ([[0.0; FAN]; 9], [(0, 0, 0); FAN]);
        let (mut count, mut unfinished) = (0, 0);
        while count < R::WIDTH
            && let Some(flight) = self.flights.get_mut(set.trailing_zeros() as usize)
        {
            let (leaf, lane) =
                (job.view.leaf(flight.link), flight.notes.trailing_zeros() as usize % FAN);
            for (at, row) in rows.iter_mut().enumerate() {
                row[count] = leaf.row(at)[lane];
            }
            sources[count] = (flight.ray, leaf.index(lane), set.trailing_zeros());
            flight.notes &= flight.notes.wrapping_sub(1);
            unfinished |= select_unpredictable(flight.notes != 0, set & set.wrapping_neg(), 0);
            (count, set) = (count + 1, set & (set - 1));
        }
        let rays = Ray::<3, R>::gather(|lane| ray(sources[lane].0));
        let corner = |first: usize| Vector::from_fn(|axis| load_part::<R>(&rows[first + axis], 0));
        let (indices, packing) =
            (|lane: usize| (sources[lane % FAN].0, sources[lane % FAN].1), job.view.packing());
        job.solve(
            (&rays, &Shear::new(&rays)),
            [corner(0), corner(3), corner(6)],
            (1 << count) - 1,
            indices,
            #[inline(always)]
            |lane, answer| {
                let number = sources[lane % FAN].2;
                let Some(flight) = self.flights.get_mut(number as usize) else { return };
                if G::STOPS_AT_ANY {
                    (flight.height, unfinished) = (0, unfinished & !(1 << number));
                } else {
                    flight.shorten(answer.limit(), packing);
                }
            },
        );
        set | unfinished
    }
}

impl View<'_, ROWS> {
    #[inline(always)]
    fn prefetch(&self, link: Link) {
        let nodes: &[f32] = cast_slice(self.nodes);
        let (words, stride) =
            select_unpredictable(link.is_node(), (nodes, 8 * FAN), (self.words, ROWS));
        for line in 0..PREFETCH {
            prefetch(words, link.position() * stride + line * FAN);
        }
    }
}
const PREFETCH: usize = 0;
