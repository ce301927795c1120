//! Each convex query, as a single call and as a batch.

use std::ops::Range;

use crampon::{
    Batch,
    convex::{self, Motion, PairCache, Pairs, Scratch, WarmStart},
    math::{Aabb, Vector},
    ray::Ray,
    shape::{HalfSpace, Posed, Support},
};

use super::{
    contender::Answer,
    shapes::vector,
    workloads::{MARGIN, NONE, Pair, Query},
};

/// What the queries take beside their shapes, with an entry for each pair.
pub struct Memory<const D: usize> {
    motions: Vec<[Motion<D>; 2]>,
    warm: Vec<WarmStart<D>>,
    caches: Vec<PairCache<D>>,
    scratch: Box<[Scratch; 16]>,
}

impl<const D: usize> Memory<D> {
    pub fn new(query: Query, pairs: &[Pair]) -> Self {
        let motions = |[_, body]: &Pair| {
            let turn = if query == Query::TurningSweep { body.turn() } else { 0.0 };
            [Motion::NONE, Motion::new(vector(body.motion), [0.0, 0.0, turn])]
        };
        Self {
            motions: pairs.iter().map(motions).collect(),
            warm: vec![WarmStart::COLD; pairs.len()],
            caches: vec![
                PairCache::EMPTY;
                if query == Query::KeptManifold { pairs.len() } else { 0 }
            ],
            scratch: Default::default(),
        }
    }
}

pub trait Call<const D: usize>: 'static {
    const QUERY: Query;
    type Found: Clone + 'static;

    /// The query on the pair at `index`.
    fn single(
        a: &Posed<impl Support<D>, D>,
        b: &Posed<impl Support<D>, D>,
        memory: &mut Memory<D>,
        index: usize,
    ) -> Answer<Self::Found>;

    fn number(found: &Self::Found) -> f32;

    fn number_or_nan(answer: &Answer<Self::Found>) -> f32 {
        answer.as_ref().map_or(f32::NAN, Self::number)
    }
}

/// A query whose batch takes pairs.
pub trait Batched<const D: usize>: Call<D> {
    fn batch(
        pairs: &(impl Pairs<D> + ?Sized),
        memory: &mut Memory<D>,
        range: Range<usize>,
        answers: &mut [Answer<Self::Found>],
    );
}

/// Defines a [`Call`] for each row. A macro, since a closure cannot be generic over the shapes.
macro_rules! calls {
    (|$a:ident, $b:ident, $index:ident| |$pairs:ident, $range:ident, $answers:ident| |$memory:ident|
     $($name:ident -> $found:ty, $number:expr, $single:expr $(, $batch:expr)?;)*) => {$(
        pub struct $name;

        #[allow(unused_variables)]
        impl<const D: usize> Call<D> for $name {
            const QUERY: Query = Query::$name;
            type Found = $found;
            #[inline(always)]
            fn single($a: &Posed<impl Support<D>, D>, $b: &Posed<impl Support<D>, D>, $memory: &mut Memory<D>, $index: usize) -> Answer<$found> {
                $single
            }
            fn number(found: &$found) -> f32 {
                $number(found)
            }
        }

        $(#[allow(unused_variables)]
        impl<const D: usize> Batched<D> for $name {
            #[inline(always)]
            fn batch($pairs: &(impl Pairs<D> + ?Sized), $memory: &mut Memory<D>, $range: Range<usize>, $answers: &mut [Answer<Self::Found>]) {
                $batch.expect("there is an answer for each pair");
            }
        })?
    )*};
}

calls! {
    |a, b, index| |pairs, range, answers| |memory|
    Overlap -> bool, verdict, convex::overlap(a, b), Batch::new().overlap(pairs, answers);
    Portal -> Option<convex::PenetrationEstimate<D>>, estimated,
        convex::estimate_penetration(a, b),
        Batch::new().estimate_penetration(pairs, answers);
    Distance -> f32, f32::clone, convex::distance(a, b), Batch::new().distance(pairs, answers);
    Contact -> Option<convex::Contact<D>>, signed_distance,
        convex::contact_within(a, b, 0.0),
        Batch::new().contact(pairs, 0.0, &mut *memory.scratch, answers);
    WarmContact -> Option<convex::Contact<D>>, signed_distance,
        memory.warm[index].contact(a, b, 0.0),
        Batch::new().contact_warm(pairs, 0.0, &mut memory.warm[range], &mut *memory.scratch, answers);
    Manifold -> Option<convex::Manifold<D>>, deepest,
        convex::manifold(a, b, 0.0),
        Batch::new().manifold(pairs, 0.0, &mut [], &mut *memory.scratch, answers);
    WarmManifold -> Option<convex::Manifold<D>>, deepest,
        memory.warm[index].manifold(a, b, 0.0),
        Batch::new().manifold(pairs, 0.0, &mut memory.warm[range], &mut *memory.scratch, answers);
    KeptManifold -> Option<convex::Manifold<D>>, deepest,
        memory.caches[index].manifold(a, b, MARGIN),
        Batch::new().manifold_cached(pairs, MARGIN, &mut memory.caches[range], &mut *memory.scratch, answers);
    Sweep -> Option<convex::Impact<D>>, time_of_impact,
        convex::sweep(a, Motion::NONE, b, memory.motions[index][1].translation),
        Batch::new().sweep(pairs, &memory.motions[range], answers);
    TurningSweep -> Option<convex::Impact<D>>, time_of_impact,
        convex::sweep(a, Motion::NONE, b, memory.motions[index][1]),
        Batch::new().sweep(pairs, &memory.motions[range], answers);
    GroundContact -> Option<convex::Contact<D>>, signed_distance, ground().contact(b, 0.0);
    GroundManifold -> Option<convex::Manifold<D>>, deepest, ground().manifold(b, 0.0);
    GroundSweep -> Option<convex::Impact<D>>, time_of_impact,
        ground().sweep(b, memory.motions[index][1].translation);
    Cast -> Option<convex::ShapeHit<D>>, |hit: &Self::Found| hit.map_or(NONE, |hit| hit.d),
        a.cast(&Ray::new(b.pose.position, memory.motions[index][1].translation));
    Contains -> bool, verdict, a.contains(b.pose.position);
    ClosestPoint -> Vector<D>, |offset: &Self::Found| offset[0],
        a.closest_point(b.pose.position).map(|point| point - a.pose.position);
    Bounds -> Aabb<D>, |bounds: &Self::Found| bounds.max[0] - bounds.min[0], a.bounds();
}

#[inline(always)]
pub fn ground<const D: usize>() -> HalfSpace<D> {
    HalfSpace { point: Vector::ZERO, normal: Vector::axis(1) }
}

pub fn verdict(overlapping: &bool) -> f32 {
    if *overlapping { 0.0 } else { NONE }
}

fn estimated<const D: usize>(estimate: &Option<convex::PenetrationEstimate<D>>) -> f32 {
    estimate.map_or(NONE, |estimate| -estimate.depth)
}

fn signed_distance<const D: usize>(contact: &Option<convex::Contact<D>>) -> f32 {
    contact.map_or(NONE, |contact| contact.distance)
}

fn deepest<const D: usize>(manifold: &Option<convex::Manifold<D>>) -> f32 {
    manifold
        .iter()
        .flat_map(|manifold| &manifold.points)
        .map(|point| point.distance)
        .fold(NONE, f32::min)
}

fn time_of_impact<const D: usize>(impact: &Option<convex::Impact<D>>) -> f32 {
    impact.map_or(NONE, |impact| impact.time)
}
