//! Which solver answers which query for which shapes, in single calls and in batches alike.

use crate::shape::{Body, Kind};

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
    Mpr,
    Gjk,
}

impl Method {
    pub const ALL: [Self; 4] = [Self::Analytic, Self::Sat, Self::Mpr, Self::Gjk];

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
            Query::Sweep if a.is(Kind::RODS) & b.is(Kind::BALL) => Self::Analytic,
            Query::Sweep => Self::Gjk,
            _ if has_closed_form => Self::Analytic,
            Query::Contact if are_boxes => Self::Sat,
            _ if are_boxes & is_sharp => Self::Sat,
            Query::Overlap if is_sharp => Self::Mpr,
            _ => Self::Gjk,
        }
    }
}

/// Keeps one method's code out of its caller, and so to one copy.
#[inline(never)]
pub(crate) fn out_of_line<T>(method: impl FnOnce() -> T) -> T {
    method()
}

/// Runs a closed form with the knowledge of which shapes are balls, if any is. That leaves a fraction of its work,
/// but takes three copies of it.
#[inline(always)]
pub(super) fn with_ball<const D: usize, T>(
    a: &Body<D>,
    b: &Body<D>,
    mut closed_form: impl FnMut(&Body<D>, &Body<D>) -> Option<T>,
) -> Option<T> {
    match (a.kind(), b.kind()) {
        _ if IS_FIRMWARE => None,
        (first, second) if first.is(Kind::BALL) && second.is(Kind::BALL) => {
            closed_form(&a.as_ball(), &b.as_ball())
        }
        (first, second) if first.is(Kind::BALL) && second.is(Kind::ANALYTIC) => {
            closed_form(&a.as_ball(), b)
        }
        (first, second) if first.is(Kind::ANALYTIC) && second.is(Kind::BALL) => {
            closed_form(a, &b.as_ball())
        }
        _ => None,
    }
}
