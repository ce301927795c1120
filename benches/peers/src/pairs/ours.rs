//! crampon's side of the convex groups. `benches/convex.rs` includes this file too.

use std::hint::black_box;

use crampon::{
    Batch, QueryError,
    convex::{self, Motion, Scratch},
    math::Pose,
    shape::{Capsule, Cone, Cuboid, Cylinder, Hull, Posed, Shape, Sphere, Support},
};

use super::workloads::{Body, Kind, NONE, Pair, Query, Recipe, hulls};

/// One way to call crampon, with a workload loaded.
pub trait Contender {
    /// Answers every pair.
    fn pass(&mut self);

    /// The last pass's answers, one number a pair as the peers give them. An error is NaN.
    fn numbers(&self) -> Vec<f32>;
}

/// The types that hold a workload's shapes.
#[derive(Clone, Copy)]
pub enum Types {
    /// The shapes' own, where the workload has one kind on each side.
    Concrete,
    Enum,
}

/// A group of rows: one call, on some of the workloads.
pub struct Group {
    pub name: &'static str,
    pub query: Query,
    pub includes: fn(&Recipe) -> bool,
    pub load: fn(&Recipe, &[Pair], Types) -> Box<dyn Contender>,
}

const fn group<C: Call>(name: &'static str, query: Query, includes: fn(&Recipe) -> bool) -> Group {
    Group { name, query, includes, load: load::<C> }
}

/// The mix of primitives stands in for the mix of all kinds only where hulls are left out.
fn any_kind(recipe: &Recipe) -> bool {
    recipe.has_hulls() || !recipe.is_mix()
}

fn primitives(recipe: &Recipe) -> bool {
    !recipe.has_hulls()
}

pub const OVERLAP: &[Group] = &[
    group::<Overlap>("overlap-single", Query::Overlap, any_kind),
    group::<OverlapBatch>("overlap-batch", Query::Overlap, primitives),
    group::<OverlapBatch>("overlap-batch-hull", Query::Overlap, Recipe::has_hulls),
];
pub const PORTAL: &[Group] = &[group::<PortalBatch>("portal-batch", Query::Portal, primitives)];
pub const CONTACT: &[Group] = &[
    group::<Contact>("contact-single", Query::Contact, any_kind),
    group::<ContactBatch>("contact-batch", Query::Contact, any_kind),
];
pub const DISTANCE: &[Group] = &[group::<Distance>("distance-single", Query::Distance, any_kind)];
pub const SWEEP: &[Group] = &[group::<Sweep>("sweep-single", Query::Sweep, any_kind)];

type Placed<A, B> = [(Posed<A>, Posed<B>)];
type Answers<T> = [Result<T, QueryError>];

/// A query in one form, with any memory that it keeps between passes.
trait Call: 'static {
    type Answer: Clone;
    fn new(pairs: &[Pair]) -> Self;
    fn pass(
        &mut self,
        pairs: &Placed<impl Support<3>, impl Support<3>>,
        answers: &mut Answers<Self::Answer>,
    );
    fn number(answer: &Self::Answer) -> f32;
}

/// A caller's loop over a single query.
#[inline(always)]
fn each<A, B, T>(
    pairs: &Placed<A, B>,
    answers: &mut [T],
    query: impl Fn(&Posed<A>, &Posed<B>) -> T,
) {
    for ((a, b), answer) in pairs.iter().zip(answers) {
        *answer = query(a, b);
    }
}

/// Defines a [`Call`]. A macro, since a closure cannot be generic over the shapes.
macro_rules! call {
    ($name:ident $(($state:ty = $new:expr))?, $answer:ty, $number:expr, |$this:pat_param, $pairs:ident, $answers:ident| $pass:expr) => {
        struct $name $(($state))?;

        impl Call for $name {
            type Answer = $answer;
            fn new(_pairs: &[Pair]) -> Self {
                Self $(($new(_pairs)))?
            }
            fn pass(&mut self, $pairs: &Placed<impl Support<3>, impl Support<3>>, $answers: &mut Answers<$answer>) {
                let $this = self;
                $pass
            }
            fn number(answer: &$answer) -> f32 {
                $number(answer)
            }
        }
    };
}

fn verdict(overlapping: &bool) -> f32 {
    if *overlapping { 0.0 } else { NONE }
}

fn estimated(estimate: &Option<convex::PenetrationEstimate>) -> f32 {
    estimate.map_or(NONE, |estimate| -estimate.depth)
}

fn signed_distance(contact: &Option<convex::Contact>) -> f32 {
    contact.map_or(NONE, |contact| contact.distance)
}

fn time_of_impact(impact: &Option<convex::Impact>) -> f32 {
    impact.map_or(NONE, |impact| impact.time)
}

fn motions(pairs: &[Pair]) -> Vec<[f32; 3]> {
    pairs.iter().map(|[_, moving]| moving.motion).collect()
}

call!(Overlap, bool, verdict, |_, pairs, answers| each(pairs, answers, convex::overlap));
call!(OverlapBatch, bool, verdict, |_, pairs, answers| {
    Batch::new().overlap(pairs, answers).unwrap()
});
call!(PortalBatch, Option<convex::PenetrationEstimate>, estimated, |_, pairs, answers| {
    Batch::new().estimate_penetration(pairs, answers).unwrap()
});
call!(Contact, Option<convex::Contact>, signed_distance, |_, pairs, answers| {
    each(pairs, answers, |a, b| convex::contact_within(a, b, 0.0))
});
call!(
    ContactBatch([Scratch; 16] = |_| Default::default()),
    Option<convex::Contact>,
    signed_distance,
    |Self(scratch), pairs, answers| Batch::new().contact(pairs, 0.0, scratch, answers).unwrap()
);
call!(Distance, f32, f32::clone, |_, pairs, answers| each(pairs, answers, convex::distance));
call!(
    Sweep(Vec<[f32; 3]> = motions),
    Option<convex::Impact>,
    time_of_impact,
    |Self(motions), pairs, answers| for (((a, b), motion), answer) in pairs.iter().zip(motions).zip(answers) {
        *answer = convex::sweep(a, Motion::NONE, b, *motion);
    }
);

struct Loaded<C: Call, A, B> {
    call: C,
    pairs: Box<Placed<A, B>>,
    answers: Box<Answers<C::Answer>>,
}

impl<C: Call, A: Support<3>, B: Support<3>> Contender for Loaded<C, A, B> {
    fn pass(&mut self) {
        self.call.pass(black_box(&self.pairs), &mut self.answers);
        black_box(&self.answers);
    }

    fn numbers(&self) -> Vec<f32> {
        self.answers.iter().map(|answer| answer.as_ref().map_or(f32::NAN, C::number)).collect()
    }
}

fn load<C: Call>(recipe: &Recipe, pairs: &[Pair], types: Types) -> Box<dyn Contender> {
    match (types, recipe.kinds) {
        (Types::Concrete, [[Kind::Cuboid], [Kind::Cuboid]]) => {
            load_as::<C, _, _>(pairs, cuboid, cuboid)
        }
        (Types::Concrete, [[Kind::Capsule], [Kind::Cuboid]]) => {
            load_as::<C, _, _>(pairs, capsule, cuboid)
        }
        (Types::Concrete, [[Kind::Cylinder], [Kind::Cylinder]]) => {
            load_as::<C, _, _>(pairs, cylinder, cylinder)
        }
        (Types::Concrete, [[Kind::Cylinder], [Kind::Cuboid]]) => {
            load_as::<C, _, _>(pairs, cylinder, cuboid)
        }
        (Types::Concrete, [[Kind::Cone], [Kind::Capsule]]) => {
            load_as::<C, _, _>(pairs, cone, capsule)
        }
        (Types::Concrete, [[Kind::Hull16 | Kind::Hull64], _]) => {
            load_as::<C, _, _>(pairs, hull, hull)
        }
        _ => load_as::<C, _, _>(pairs, any, any),
    }
}

fn load_as<C: Call, A: Support<3> + 'static, B: Support<3> + 'static>(
    pairs: &[Pair],
    first: fn(&Body) -> A,
    second: fn(&Body) -> B,
) -> Box<dyn Contender> {
    Box::new(Loaded {
        call: C::new(pairs),
        pairs: pairs.iter().map(|[a, b]| (posed(a, first), posed(b, second))).collect(),
        answers: vec![Err(QueryError::Undecided); pairs.len()].into(),
    })
}

fn posed<S>(body: &Body, shape: fn(&Body) -> S) -> Posed<S> {
    Posed { pose: Pose::new(body.position, body.rotation.into()), shape: shape(body) }
}

fn cuboid(body: &Body) -> Cuboid {
    Cuboid::new(body.size)
}

fn capsule(body: &Body) -> Capsule {
    Capsule { radius: body.size[0], half_height: body.size[1] }
}

fn cylinder(body: &Body) -> Cylinder {
    Cylinder { radius: body.size[0], half_height: body.size[1] }
}

fn cone(body: &Body) -> Cone {
    Cone { radius: body.size[0], half_height: body.size[1] }
}

fn hull(body: &Body) -> Hull<'static> {
    Hull::new(&hulls()[body.hull].points).expect("the pool's points are finite")
}

fn any(body: &Body) -> Shape<'static> {
    match body.kind {
        Kind::Cuboid => cuboid(body).into(),
        Kind::Sphere => Sphere { radius: body.size[0] }.into(),
        Kind::Capsule => capsule(body).into(),
        Kind::Cylinder => cylinder(body).into(),
        Kind::Cone => cone(body).into(),
        Kind::Hull16 | Kind::Hull64 => hull(body).into(),
    }
}
