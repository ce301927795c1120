//! Numbers that need not be finite: the ends of a ray, the `d` of a miss, and the sides of a box.
//!
//! JSON writes all of those as `null`. So in text formats `null` stands for the one that is usual in its place, and
//! the others are spelled out as `"inf"`, `"-inf"` and `"NaN"`. Binary formats hold the plain `f32`.

use core::fmt;

use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::math::{Aabb, Vector};
use crate::ray::{Hit, Ray};
use crate::scene::MeshHit;

/// `NULL` is the sign of the infinity that `null` stands for, or 0 where neither is usual.
#[derive(Clone, Copy)]
struct Number<const NULL: i8>(f32);

impl<const NULL: i8> Number<NULL> {
    const USUAL: f32 = NULL as f32 * f32::INFINITY;
}

impl<const NULL: i8> Serialize for Number<NULL> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_finite() || self.0 == Self::USUAL || !serializer.is_human_readable() {
            serializer.serialize_f32(self.0)
        } else {
            serializer.serialize_str(match self.0 {
                f32::INFINITY => "inf",
                f32::NEG_INFINITY => "-inf",
                _ => "NaN",
            })
        }
    }
}

impl<'de, const NULL: i8> Deserialize<'de> for Number<NULL> {
    fn deserialize<T: Deserializer<'de>>(deserializer: T) -> Result<Self, T::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Self(Self::USUAL)).map(Self)
        } else {
            f32::deserialize(deserializer).map(Self)
        }
    }
}

/// Holds what `null` stands for.
impl<const NULL: i8> Visitor<'_> for Number<NULL> {
    type Value = f32;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(r#"a number, "inf", "-inf" or "NaN""#)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<f32, E> {
        text.parse().map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
    }

    fn visit_unit<E: Error>(self) -> Result<f32, E> {
        if NULL == 0 { Err(E::invalid_type(Unexpected::Unit, &self)) } else { Ok(self.0) }
    }
}

/// A field's type in a stored form.
trait Stores<T>: Sized {
    fn store(field: T) -> Self;
    fn load(self) -> T;
}

impl<T> Stores<T> for T {
    fn store(field: T) -> Self {
        field
    }

    fn load(self) -> T {
        self
    }
}

impl<const NULL: i8> Stores<f32> for Number<NULL> {
    fn store(field: f32) -> Self {
        Self(field)
    }

    fn load(self) -> f32 {
        self.0
    }
}

impl<const D: usize> Stores<Vector<D>> for Vector<D, Number<0>> {
    fn store(field: Vector<D>) -> Self {
        Self(field.0.map(Number))
    }

    fn load(self) -> Vector<D> {
        Vector(self.0.map(|number| number.0))
    }
}

/// Reads and writes a struct through a twin of the same name, whose fields have the types given here.
macro_rules! stored_as {
    ($name:ident $(<$d:ident>)? { $($field:ident: $stored:ty),* }) => {
        const _: () = {
            type Own $(<const $d: usize>)? = self::$name $(<$d>)?;

            #[derive(Serialize, Deserialize)]
            struct $name $(<const $d: usize>)? { $($field: $stored),* }

            impl $(<const $d: usize>)? Serialize for Own $(<$d>)? {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    $name { $($field: <$stored>::store(self.$field)),* }.serialize(serializer)
                }
            }

            impl<'de $(, const $d: usize)?> Deserialize<'de> for Own $(<$d>)? {
                fn deserialize<T: Deserializer<'de>>(deserializer: T) -> Result<Self, T::Error> {
                    let stored = <$name $(<$d>)?>::deserialize(deserializer)?;
                    Ok(Self { $($field: stored.$field.load()),* })
                }
            }
        };
    };
}

stored_as!(Ray<D> { origin: Vector<D>, min: Number<-1>, direction: Vector<D>, max: Number<1> });
stored_as!(Aabb<D> { min: Vector<D, Number<0>>, max: Vector<D, Number<0>> });
stored_as!(Hit { d: Number<1>, s: f32, t: f32 });
stored_as!(MeshHit { d: Number<1>, s: f32, t: f32, triangle: u32, normal: Vector });
