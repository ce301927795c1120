//! Which solver answers which query for which shapes, in single calls and in batches alike.

use crate::lanes::{Best, backend::Narrow};
use crate::shape::{Collider, Kind, Posed, Support};

/// Without an operating system flash is scarce, and there is no cache for one copy of the code to stay in.
pub(crate) const IS_FIRMWARE: bool = cfg!(target_os = "none");

/// The questions that have a choice of methods. A ray is the sweep of a point, and a manifold starts with a contact.
#[derive(Clone, Copy)]
pub(crate) enum Query {
    Overlap,
    Estimate,
    Distance,
    Contact,
    /// Without a turn.
    Sweep,
}

/// What is tried first. Whatever it cannot prove goes to GJK, and a contact's depth from there to EPA.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Method {
    /// Closed forms.
    Analytic,
    /// Separating axes.
    Sat,
    /// A search in the half plane through the axis of a cylinder or a cone.
    Meridian,
    Mpr,
    Gjk,
}

impl Method {
    pub const ALL: [Self; 5] = [Self::Analytic, Self::Sat, Self::Meridian, Self::Mpr, Self::Gjk];

    /// Each choice other than MPR is over twice as fast for its pairs. GJK works on the cores, so it has no
    /// rounding's curve to close in on.
    #[inline(always)]
    pub const fn of(query: Query, a: Kind, b: Kind) -> Self {
        let is_sharp = !a.or(b).is(Kind::ROUNDED);
        let are_boxes = a.is(Kind::BOXES) & b.is(Kind::BOXES);
        let has_closed_form = (a.is(Kind::BALL) & b.is(Kind::ANALYTIC))
            | (b.is(Kind::BALL) & a.is(Kind::ANALYTIC))
            | (are_boxes & a.or(b).is(Kind::ROD));
        match query {
            Query::Estimate => Self::Mpr,
            Query::Sweep if is_sharp => Self::Mpr,
            _ if has_closed_form => Self::Analytic,
            Query::Sweep => Self::Gjk,
            Query::Contact if are_boxes => Self::Sat,
            Query::Contact if is_sharp & a.is(Kind::ANALYTIC) & b.is(Kind::ANALYTIC) => {
                Self::Meridian
            }
            _ if are_boxes & is_sharp => Self::Sat,
            Query::Overlap if is_sharp => Self::Mpr,
            _ => Self::Gjk,
        }
    }
}

/// Whether firmware compiles a pair's first method for its very types.
#[inline(always)]
pub(super) fn is_typed<const D: usize>(
    a: &(impl Support<D> + ?Sized),
    b: &(impl Support<D> + ?Sized),
) -> bool {
    IS_FIRMWARE && a.is_primitive() && b.is_primitive()
}

/// Keeps code out of its caller.
#[inline(never)]
pub(super) fn out_of_line<T>(body: impl FnOnce() -> T) -> T {
    body()
}

/// Runs a single query's solver, of which there is one copy for each instruction set. Even on one lane, AVX's
/// three operands save a fifth of the instructions.
#[inline(always)]
pub(super) fn run<T>(solver: impl FnOnce() -> T) -> T {
    out_of_line(inline!(|| dispatch!(Narrow<Best>, |_lanes| solver())))
}

/// Answers by a closed form that knows which shapes are balls, if it suits the pair, and else in `general`.
/// That knowledge leaves a fraction of the work, but takes three copies of it.
#[inline(always)]
pub(super) fn with_balls<const D: usize, C, T>(
    (a, b): (&Posed<impl Support<D> + ?Sized, D>, &Posed<impl Support<D> + ?Sized, D>),
    context: C,
    closed_form: impl Fn(&Collider<D>, &Collider<D>, C) -> T,
    general: impl Fn(C) -> T,
) -> T {
    if IS_FIRMWARE {
        return general(context);
    }
    let (first, second) = (a.shape.kind(), b.shape.kind());
    match (first.is(Kind::BALL), second.is(Kind::BALL)) {
        (true, true) => {
            closed_form(&Collider::new(&a).as_ball(), &Collider::new(&b).as_ball(), context)
        }
        (true, false) if second.is(Kind::ANALYTIC) => out_of_line(move || {
            closed_form(&Collider::new(&a).as_ball(), &Collider::new(&b), context)
        }),
        (false, true) if first.is(Kind::ANALYTIC) => out_of_line(move || {
            closed_form(&Collider::new(&a), &Collider::new(&b).as_ball(), context)
        }),
        _ => out_of_line(move || general(context)),
    }
}
