//! A checked way to declare a type plain data, which `bytemuck` cannot derive for generic types.

/// Implements `Pod` for each type, given all of its fields. It fails to compile if a field is left out
/// or is not `Pod` itself, or if the type has padding.
macro_rules! impl_pod {
    ($($name:ident $(<$argument:tt>)? { $($field:tt: $type:ty),* })*) => {$(
        const _: () = {
            type Whole = $name $(<$argument>)?;
            const fn is_pod<T: bytemuck::Pod>(_: &T) {}
            const _: fn(&Whole) = |$name { $($field),* }| { $(is_pod::<$type>($field);)* };
            assert!(size_of::<Whole>() == 0 $(+ size_of::<$type>())*);
            // SAFETY: the fields are all there is, each is `Pod`, and every listed type is `repr(C)`.
            #[allow(unsafe_code)]
            unsafe impl bytemuck::Zeroable for Whole {}
            #[allow(unsafe_code)]
            unsafe impl bytemuck::Pod for Whole {}
        };
    )*};
}

pub(crate) use impl_pod;
