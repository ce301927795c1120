//! One ray and one patch, judged by the four determinants: in `f64` for the point, in integers for the decision.

use crampon::QueryError;
use crampon::math::Vector;
use crampon::ray::{Hit, Parallelogram, Patch, Plane, Ray};
use crampon::shape::Triangle;
use crampon_fuzz::convex::judge::{Verdict, require};
use crampon_fuzz::convex::reference::length;
use crampon_fuzz::determinants::{System, widen};
use crampon_fuzz::patches::is_valid;
use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};

/// A kind of patch, made from a triangle's corners.
pub trait Kind: Patch + std::fmt::Debug {
    fn from_corners(corners: [Vector; 3]) -> Self;
    /// The origin, and for each side the two points whose difference it is.
    fn parts(&self) -> (Vector, [[Vector; 2]; 2]);
    /// What may not be negative on the patch, given `s`, `t` and one.
    fn insets<T: Clone + std::ops::Sub<Output = T>>(s: T, t: T, one: T) -> Vec<T>;
}

impl Kind for Plane {
    fn from_corners([a, b, c]: [Vector; 3]) -> Self {
        Self { origin: a, u: b - a, v: c - a }
    }
    fn parts(&self) -> (Vector, [[Vector; 2]; 2]) {
        (self.origin, [[self.u, Vector::ZERO], [self.v, Vector::ZERO]])
    }
    fn insets<T>(_: T, _: T, _: T) -> Vec<T> {
        Vec::new()
    }
}

impl Kind for Parallelogram {
    fn from_corners([a, b, c]: [Vector; 3]) -> Self {
        Self { origin: a, u: b - a, v: c - a }
    }
    fn parts(&self) -> (Vector, [[Vector; 2]; 2]) {
        Plane { origin: self.origin, u: self.u, v: self.v }.parts()
    }
    fn insets<T: Clone + std::ops::Sub<Output = T>>(s: T, t: T, one: T) -> Vec<T> {
        vec![s.clone(), t.clone(), one.clone() - s, one - t]
    }
}

impl Kind for Triangle {
    fn from_corners(vertices: [Vector; 3]) -> Self {
        Self { vertices }
    }
    fn parts(&self) -> (Vector, [[Vector; 2]; 2]) {
        let [a, b, c] = self.vertices;
        (a, [[b, a], [c, a]])
    }
    fn insets<T: Clone + std::ops::Sub<Output = T>>(s: T, t: T, one: T) -> Vec<T> {
        vec![s.clone(), t.clone(), one - s - t]
    }
}

type Column = [BigInt; 3];

/// In units of the least `f32`, of which every other is a whole number.
fn difference([a, b]: [Vector; 2]) -> Column {
    let whole = |value: f32| BigInt::from_f64(f64::from(value) * 2f64.powi(149)).unwrap();
    std::array::from_fn(|axis| whole(a[axis]) - whole(b[axis]))
}

fn determinant(a: &Column, b: &Column, c: &Column) -> BigInt {
    let minor = |j: usize, k: usize| &b[j] * &c[k] - &b[k] * &c[j];
    &a[0] * minor(1, 2) + &a[1] * minor(2, 0) + &a[2] * minor(0, 1)
}

/// The true `[d, s, t]` where the ray's line meets the patch.
fn solve<P: Kind>(ray: &Ray, patch: &P) -> Option<[f64; 3]> {
    let (origin, [u, v]) = patch.parts();
    let [l, right, u, v] =
        &[[ray.direction, Vector::ZERO], [origin, ray.origin], u, v].map(difference);
    let whole = determinant(l, u, v);
    let [d, s, t] = [determinant(right, u, v), determinant(l, v, right), determinant(l, right, u)];
    let divisor = whole.to_f64()?;
    let over_whole = |part: &BigInt| part.to_f64().unwrap() / divisor;
    let solution = [&d, &s, &t].map(over_whole);
    let is_inside = P::insets(s, t, whole).iter().all(|inset| over_whole(inset) >= 0.0);
    (divisor != 0.0 && is_inside).then_some(solution)
}

pub fn judge<P: Kind>(ray: &Ray, patch: &P, found: Result<Option<Hit>, QueryError>) -> Verdict {
    let (origin, sides) = patch.parts();
    let is_finite =
        [origin, sides[0][0], sides[1][0]].iter().flat_map(|point| point.0).all(f32::is_finite);
    let found = match (is_valid(ray), is_finite, found) {
        (true, true, Ok(found)) => found,
        (false, _, Err(QueryError::BadPlacement)) | (_, false, Err(QueryError::BadShape)) => {
            return Ok(());
        }
        _ => return Err("the wrong input is refused".into()),
    };
    let Some([d, s, t]) = solve(ray, patch) else {
        return require(found.is_none(), || "a hit where there is none".into());
    };
    let [u, v] =
        sides.map(|[to, from]| crampon_fuzz::determinants::minus(widen(to.0), widen(from.0)));
    let system =
        System { l0: widen(ray.origin.0), l: widen(ray.direction.0), p0: widen(origin.0), u, v };
    // A far point of a plane widens the scene, and the least `f32` is as fine as any answer can be.
    let (speed, least) = (length(system.l), f64::from(f32::from_bits(1)));
    let scene = system.size().max(s.abs() * length(u)).max(t.abs() * length(v));
    let allowed = 1e-5 * scene + least * (speed + length(u) + length(v));
    let Some(hit) = found else {
        let (min, max) = (f64::from(ray.min), f64::from(ray.max));
        // The start of a ray is exact; other ends of a range are compared with the rounded `d`.
        let is_past_start = if min == 0.0 { d >= 0.0 } else { d - allowed / speed > min };
        let fits = [d, s, t].iter().all(|value| value.abs() < 3e38);
        return require(!(is_past_start && d + allowed / speed < max && fits), || {
            format!("missed {:?}", [d, s, t])
        });
    };
    require((ray.min..=ray.max).contains(&hit.d) && (d >= 0.0 || ray.min < 0.0), || {
        "out of range".into()
    })?;
    let is_inside = P::insets(hit.s, hit.t, 1.0 + f32::EPSILON).iter().all(|&inset| inset >= 0.0);
    require(is_inside, || "off the patch".into())?;
    let (gap, along) =
        (system.gap(widen([hit.d, hit.s, hit.t])), (f64::from(hit.d) - d).abs() * speed);
    require(gap <= allowed && along <= allowed, || {
        format!("{gap:e} beside and {along:e} along from {:?}, allowed {allowed:e}", [d, s, t])
    })
}
