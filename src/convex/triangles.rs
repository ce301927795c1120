//! One body against several triangles at once, with a triangle in each lane.
//!
//! An answer has the bits of the single query. Those that are not given are left to that, and so are all on one lane.

use super::contact::{is_within, separate};
use super::method::{Method, Query};
use super::solver::difference::{Difference, in_own_frame};
use super::solver::gjk::Gjk;
use super::solver::linear_cast;
use super::solver::witness::Witness;
use super::sweep::touches;
use super::{Contact, Impact};
use crate::lanes::{Backend, Batch, Best, Lanes, Mask, Widest, backend::Narrow};
use crate::math::{Pose, Vector};
use crate::shape::{
    Collider, Farthest, Frame, Kind, Kinds, Outline, Proxy, Repeated, Support, Triangle,
};

/// Takes a triangle's place in the list, and its answer.
type Answers<'a, T> = &'a mut dyn FnMut(usize, Option<T>);

struct Corners<R: Lanes>([Vector<3, R>; 3]);

impl<R: Lanes> Farthest<3, R> for Corners<R> {
    fn along(&self, x: R, y: R, z: R, _: u32) -> Vector<3, R> {
        R::enter(inline!(|| Triangle::farthest(&self.0, Vector([x, y, z]))))
    }
}

/// A body, and the shape that it was lowered from.
pub(crate) type Body<'a> = (&'a Collider<'a, 3>, &'a dyn Support);

/// Shows `ask` each group of triangles that is worth its lanes, with its first place and the lanes in use.
#[inline(always)]
fn in_groups<R: Lanes>(
    triangles: &[&[Vector; 3]],
    (body, shape): Body,
    mut ask: impl FnMut(usize, &Difference<3, R>, &Frame<3, R>, R::Mask),
) {
    for (number, group) in triangles.chunks(R::WIDTH).enumerate() {
        let [first, _, ..] = group else { return };
        let corner = helper!(|corner: usize| Vector::gather(inline!(|lane| group
            .get(lane)
            .unwrap_or(first)[corner])));
        let (corners, repeated) =
            (Corners::<R>([corner(0), corner(1), corner(2)]), Repeated(shape));
        let a = Proxy {
            outline: Triangle::outline_of(&corners.0),
            kinds: Kinds::splat(Kind::OTHER),
            other: &corners,
        };
        let b = Proxy {
            outline: Outline::splat(&body.shape.outline),
            kinds: Kinds::splat(body.kind()),
            other: &repeated,
        };
        let poses = [Pose::splat(&Pose::IDENTITY), Pose::splat(body.pose)];
        let pair = Difference::new(a.at(&poses[0]), b.at(&poses[1]));
        let lanes = pair.valid & R::Mask::from_bitmask((1 << group.len()) - 1);
        ask(number * R::WIDTH, &pair, &a.at(&poses[0]).frame(), lanes);
    }
}

/// The contacts of triangles whose cores are apart from a body's. Each search starts from a unit guess, or zero.
#[inline(never)]
pub(crate) fn contacts(
    triangles: &[&[Vector; 3]],
    guesses: &[Vector],
    body: Body,
    max_distance: f32,
    answer: Answers<Contact>,
) {
    #[inline(always)]
    fn with<R: Lanes>(
        _: Batch<R>,
        triangles: &[&[Vector; 3]],
        guesses: &[Vector],
        body: Body,
        max_distance: f32,
        answer: Answers<Contact>,
    ) {
        in_groups::<R>(
            triangles,
            body,
            inline!(|first, pair, frame, lanes| {
                let mut witness = Witness::new();
                in_own_frame::<R>(inline!(|| {
                    let guess = Vector::gather(inline!(|lane| guesses
                        .get(first + lane)
                        .copied()
                        .unwrap_or(Vector::ZERO)));
                    separate(pair, max_distance, guess, lanes, &mut Gjk::new(), &mut witness);
                }));
                let (contacts, within) =
                    (witness.contacts(pair, frame), is_within(pair, &witness, max_distance));
                for lane in witness.settled.indices() {
                    answer(
                        first + lane,
                        within.has(lane).then(inline!(|| contacts.lane(lane, true))),
                    );
                }
            }),
        );
    }
    // On SSE2, eight lanes would take too much stack.
    #[cfg(target_arch = "x86_64")]
    if const { Batch::<Best>::may_choose(256) } && Batch::<Best>::default().detected_bits() == 0 {
        let lanes = Batch::<crate::lanes::f32x4>::default();
        return super::method::out_of_line(|| {
            with(lanes, triangles, guesses, body, max_distance, answer)
        });
    }
    if Widest::WIDTH > 1 {
        dispatch!(Narrow<Best>, |lanes| with(
            lanes,
            triangles,
            guesses,
            body,
            max_distance,
            answer
        ));
    }
}

/// The first touches of triangles that a body does not touch at its start, as it moves without a turn.
#[inline(never)]
pub(crate) fn first_touches<B: Backend>(
    triangles: &[&[Vector; 3]],
    body: Body,
    translation: Vector,
    answer: Answers<Impact>,
) {
    #[inline(always)]
    fn with<R: Lanes>(
        _: Batch<R>,
        triangles: &[&[Vector; 3]],
        body: Body,
        translation: Vector,
        answer: Answers<Impact>,
    ) {
        let method = Method::of(Query::Sweep, Kind::OTHER, body.0.kind());
        in_groups::<R>(
            triangles,
            body,
            inline!(|first, pair, frame, lanes| {
                let motion = (Vector::splat(translation - Vector::ZERO), &frame.axes);
                let cast = linear_cast::search(method, pair, motion, R::ONE, lanes);
                let contacts = touches(pair.a, frame, &cast, Vector::ZERO);
                for lane in (cast.hit | cast.missed).indices() {
                    let impact =
                        helper!(|| Impact::new(cast.time.lane(lane), contacts.lane(lane, true)));
                    answer(first + lane, cast.hit.has(lane).then(impact));
                }
            }),
        );
    }
    if Widest::WIDTH > 1 {
        dispatch!(Narrow<B>, |lanes| with(lanes, triangles, body, translation, answer));
    }
}
