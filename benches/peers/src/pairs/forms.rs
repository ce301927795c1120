//! The interfaces through which a query is asked: a loop of single calls, and each form of batch.

use std::{hint::black_box, ops::Range};

use crampon::{
    Batch, QueryError,
    convex::{Indexed, OneToMany, Zipped},
    ray::Ray,
    shape::{Posed, Shape},
};

use super::{
    calls::{self, Batched, Call, Memory},
    contender::{Answer, Contender, contender},
    shapes::{FromBody, vector},
    workloads::Pair,
};

pub type Any<const D: usize = 3> = Shape<'static, D>;

pub type Load = fn(&[Pair]) -> Box<dyn Contender>;

/// One interface of the query `C`, for any types of shape.
pub trait Form<C, const D: usize = 3> {
    fn load<A: FromBody<D>, B: FromBody<D>>(pairs: &[Pair]) -> Box<dyn Contender>;
}

/// Keeps each frame as `arrange` lays it out, and has `ask` answer ranges of it.
fn load<const D: usize, C: Call<D>, Frame: 'static>(
    pairs: &[Pair],
    arrange: impl Fn(&[Pair]) -> Frame,
    ask: impl Fn(&Frame, &mut Memory<D>, Range<usize>, &mut [Answer<C::Found>]) + 'static,
) -> Box<dyn Contender> {
    let mut frames: Vec<_> = C::QUERY.frames(pairs).iter().map(|frame| arrange(frame)).collect();
    let mut memory = Memory::new(C::QUERY, pairs);
    contender(pairs.len(), Err(QueryError::Undecided), C::number_or_nan, move |range, answers| {
        if range.start == 0 {
            frames.reverse();
        }
        ask(&frames[0], &mut memory, range, answers);
    })
}

fn tuples<const D: usize, A: FromBody<D>, B: FromBody<D>>(
    pairs: &[Pair],
) -> Vec<(Posed<A, D>, Posed<B, D>)> {
    pairs.iter().map(|[a, b]| (A::posed(a), B::posed(b))).collect()
}

fn sides<const D: usize, A: FromBody<D>, B: FromBody<D>>(
    pairs: &[Pair],
) -> (Vec<Posed<A, D>>, Vec<Posed<B, D>>) {
    tuples(pairs).into_iter().unzip()
}

/// A caller's loop over the single query.
pub struct Single;

impl<const D: usize, C: Call<D>> Form<C, D> for Single {
    fn load<A: FromBody<D>, B: FromBody<D>>(pairs: &[Pair]) -> Box<dyn Contender> {
        load::<D, C, _>(pairs, tuples::<D, A, B>, |pairs, memory, range, answers| {
            for (((a, b), answer), index) in pairs[range.clone()].iter().zip(answers).zip(range) {
                // Else the compiler turns a loop of branch-free queries into a batch.
                *answer = C::single(black_box(a), b, memory, index);
            }
        })
    }
}

/// The same loop over bodies that were prepared beforehand.
pub struct Prepared;

impl<const D: usize, C: Call<D>> Form<C, D> for Prepared {
    fn load<A: FromBody<D>, B: FromBody<D>>(pairs: &[Pair]) -> Box<dyn Contender> {
        let prepare =
            |[a, b]: &Pair| (A::posed(a).prepare().unwrap(), B::posed(b).prepare().unwrap());
        load::<D, C, Vec<_>>(
            pairs,
            |pairs| pairs.iter().map(prepare).collect(),
            |pairs, memory, range, answers| {
                for (((a, b), answer), index) in pairs[range.clone()].iter().zip(answers).zip(range)
                {
                    *answer = C::single(black_box(a), b, memory, index);
                }
            },
        )
    }
}

/// A batch on a slice of pairs.
pub struct Tuples;

impl<const D: usize, C: Batched<D>> Form<C, D> for Tuples {
    fn load<A: FromBody<D>, B: FromBody<D>>(pairs: &[Pair]) -> Box<dyn Contender> {
        load::<D, C, _>(pairs, tuples::<D, A, B>, |pairs, memory, range, answers| {
            C::batch(&pairs[range.clone()], memory, range, answers);
        })
    }
}

/// The batch of a query on one shape.
pub struct Slice;

impl<const D: usize> Form<calls::GroundContact, D> for Slice {
    fn load<A: FromBody<D>, B: FromBody<D>>(pairs: &[Pair]) -> Box<dyn Contender> {
        load::<D, calls::GroundContact, _>(
            pairs,
            sides::<D, A, B>,
            |(_, shapes), _, range, answers| {
                Batch::new()
                    .ground_contact(&calls::ground(), &shapes[range], 0.0, answers)
                    .unwrap();
            },
        )
    }
}

/// For pairs that share their first body.
impl<const D: usize> Form<calls::Cast, D> for Slice {
    fn load<A: FromBody<D>, B: FromBody<D>>(pairs: &[Pair]) -> Box<dyn Contender> {
        let ray = |[_, b]: &Pair| Ray::new(vector::<D>(b.position), vector(b.motion));
        let arrange =
            |pairs: &[Pair]| (A::posed(&pairs[0][0]), Vec::from_iter(pairs.iter().map(ray)));
        load::<D, calls::Cast, _>(pairs, arrange, |(shape, rays), _, range, answers| {
            Batch::new().cast_shape(shape, &rays[range], answers).unwrap();
        })
    }
}

pub fn zipped<C: Batched<3>>(pairs: &[Pair]) -> Box<dyn Contender> {
    load::<3, C, _>(pairs, sides::<3, Any, Any>, |(a, b), memory, range, answers| {
        C::batch(&Zipped(&a[range.clone()], &b[range.clone()]), memory, range, answers);
    })
}

pub fn indexed<C: Batched<3>>(pairs: &[Pair]) -> Box<dyn Contender> {
    let arrange = |pairs: &[Pair]| {
        let shapes: Vec<_> = pairs.as_flattened().iter().map(<Any>::posed).collect();
        (shapes, Vec::from_iter((0..pairs.len() as u32).map(|pair| [2 * pair, 2 * pair + 1])))
    };
    load::<3, C, _>(pairs, arrange, |(shapes, indices), memory, range, answers| {
        C::batch(&Indexed(shapes, &indices[range.clone()]), memory, range, answers);
    })
}

/// For pairs that share their first body.
pub fn one_to_many<C: Batched<3>>(pairs: &[Pair]) -> Box<dyn Contender> {
    load::<3, C, _>(pairs, sides::<3, Any, Any>, |(a, b), memory, range, answers| {
        C::batch(&OneToMany(&a[0], &b[range.clone()]), memory, range, answers);
    })
}
