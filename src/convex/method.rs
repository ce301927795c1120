//! Which solver answers which query for which shapes, in single calls and in batches alike.

use crate::shape::Kind;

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
    /// [`Analytic`](Self::Analytic) for two balls, which need next to none of it.
    Balls,
    /// Closed forms.
    Analytic,
    /// Separating axes.
    Sat,
    Mpr,
    Gjk,
}

impl Method {
    pub const ALL: [Self; 5] = [Self::Balls, Self::Analytic, Self::Sat, Self::Mpr, Self::Gjk];

    /// Each choice other than MPR is over twice as fast for its pairs. GJK works on the cores, so it has no
    /// rounding's curve to close in on.
    #[inline(always)]
    pub const fn of(query: Query, a: Kind, b: Kind) -> Self {
        let is_sharp = !a.or(b).is(Kind::ROUNDED);
        let are_balls = a.is(Kind::BALL) & b.is(Kind::BALL);
        let are_boxes = a.is(Kind::BOXES) & b.is(Kind::BOXES);
        let has_closed_form = (a.is(Kind::BALL) & b.is(Kind::ANALYTIC))
            | (b.is(Kind::BALL) & a.is(Kind::ANALYTIC))
            | (a.is(Kind::ROD) & b.is(Kind::ROD));
        match query {
            Query::Estimate => Self::Mpr,
            Query::Sweep if is_sharp => Self::Mpr,
            _ if are_balls && IS_FIRMWARE => Self::Analytic,
            _ if are_balls => Self::Balls,
            Query::Sweep if a.is(Kind::ROD) & b.is(Kind::BALL) => Self::Analytic,
            Query::Sweep => Self::Gjk,
            _ if has_closed_form => Self::Analytic,
            Query::Contact if are_boxes => Self::Sat,
            _ if are_boxes & is_sharp => Self::Sat,
            Query::Overlap if is_sharp => Self::Mpr,
            _ => Self::Gjk,
        }
    }

    pub const fn is_analytic(self) -> bool {
        matches!(self, Self::Balls | Self::Analytic)
    }
}

/// Keeps one method's code out of its caller, and so to one copy.
#[inline(never)]
pub(crate) fn out_of_line<T>(method: impl FnOnce() -> T) -> T {
    method()
}
