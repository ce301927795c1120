//! Vectors, as `serde` knows no arrays of a generic length.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::math::Vector;

/// As an array of `D` numbers.
impl<const D: usize, R: Serialize> Serialize for Vector<D, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(D)?;
        self.0.iter().try_for_each(|component| tuple.serialize_element(component))?;
        tuple.end()
    }
}

impl<'de, const D: usize, R: Deserialize<'de>> Deserialize<'de> for Vector<D, R> {
    fn deserialize<T: Deserializer<'de>>(deserializer: T) -> Result<Self, T::Error> {
        deserializer.deserialize_tuple(D, Components(PhantomData))
    }
}

struct Components<const D: usize, R>(PhantomData<R>);

impl<'de, const D: usize, R: Deserialize<'de>> Visitor<'de> for Components<D, R> {
    type Value = Vector<D, R>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "an array of {D} numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Self::Value, A::Error> {
        let mut components = heapless::Vec::<R, D>::new();
        while !components.is_full()
            && let Some(component) = sequence.next_element()?
        {
            let _ = components.push(component);
        }
        components
            .into_array()
            .map(Vector)
            .map_err(|found| Error::invalid_length(found.len(), &self))
    }
}
