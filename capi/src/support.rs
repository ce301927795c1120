//! The support function of the C shape.

use core::hint::black_box;

use crampon::math::Vector;
use crampon::shape::{self as rust, BaseShape, Face, Hull, Outline, Rounded, Sphere, Support};

use crate::memory::{Mirror, one};
use crate::shape::{Custom, Kind, Scaled, Shape};

/// A shape of a built-in kind has this layout, so batches load it where it lies. The enum and all that it holds
/// are `repr(C)`.
type BuiltIn<const D: usize> = Rounded<BaseShape<Hull<'static, D>, D>>;

unsafe impl<const D: usize> Mirror for Shape<D> {
    type Rust = BuiltIn<D>;
}

const _: () = assert!(size_of::<&[f32]>() == size_of::<[usize; 2]>());

/// Microcontrollers keep one copy of the shapes' formulas, where others have them in each loop.
const INLINES: bool = !cfg!(target_os = "none");

impl<const D: usize> Shape<D> {
    /// Stands in for data that makes no shape, so that a query refuses it as any other bad size.
    const REFUSED: &'static BuiltIn<D> =
        &Rounded { shape: BaseShape::Sphere(Sphere { radius: f32::NAN }), radius: 0.0 };

    pub(crate) fn of_hull(hull: Hull<'static, D>) -> Self {
        // SAFETY: the layouts are the same.
        unsafe { *Self::of(&Rounded { shape: hull.into(), radius: 0.0 }) }
    }

    #[inline(always)]
    fn built_in(&self) -> Option<&BuiltIn<D>> {
        // SAFETY: the kind is the tag of a variant, whose data may be any bits unless it is a hull.
        // That was either set by this library or left as zeros, and starts with its points' address and count.
        unsafe {
            let is_hull = self.kind == Kind::Hull as u32 && !self.r#as.hull.opaque.contains(&0);
            (self.kind < Kind::Hull as u32 || is_hull).then(|| &*Self::rust(self))
        }
    }

    #[inline(always)]
    fn any(&self) -> &Any<D> {
        // SAFETY: `Any` is transparent.
        unsafe { &*core::ptr::from_ref(self).cast() }
    }
}

impl<const D: usize> Support<D> for Shape<D> {
    #[inline(always)]
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        match self.built_in() {
            Some(shape) if INLINES => shape.support(direction),
            _ => aside(direction, |direction| self.any().support(direction)),
        }
    }

    #[inline(always)]
    fn outline(&self) -> Outline<D> {
        match self.built_in() {
            Some(shape) if INLINES => shape.outline(),
            _ => aside(self.any(), Any::outline),
        }
    }

    fn face(&self, direction: Vector<D>) -> Face<D> {
        self.face_within(direction, f32::INFINITY)
    }

    fn face_within(&self, direction: Vector<D>, flatness: f32) -> Face<D> {
        match self.built_in() {
            Some(shape) if INLINES => shape.face_within(direction, flatness),
            _ => self.any().face_within(direction, flatness),
        }
    }

    #[inline(always)]
    fn fingerprint(&self) -> Option<u64> {
        self.any().fingerprint()
    }

    #[inline(always)]
    fn kind(&self) -> rust::Kind {
        self.built_in().map_or_else(|| self.any().kind(), Support::kind)
    }

    #[inline(always)]
    fn hull_points(&self) -> Option<&[[f32; D]]> {
        self.built_in()?.hull_points()
    }
}

/// Makes a rare call on copies of its input and its answer, which lets the originals stay in registers.
#[inline(always)]
fn aside<I, T: Copy>(input: I, call: impl FnOnce(I) -> T) -> T {
    #[cold]
    fn rarely() {}

    if !INLINES {
        return call(input);
    }
    rarely();
    *black_box(&call(black_box(input)))
}

/// Implements `Support` out of line, through a match whose arms are shapes of different types.
/// A trait object would do, but its table would keep `face` in every firmware.
macro_rules! support_by_cases {
    ($type:ty, |$own:ident| match $subject:expr => { $($case:pat $(if $guard:expr)? => $shape:expr,)* } $(, $more:item)?) => {
        impl<const D: usize> Support<D> for $type {
            #[inline(never)]
            fn support(&self, direction: Vector<D>) -> Vector<D> {
                let $own = &self.0;
                match $subject { $($case $(if $guard)? => $shape.support(direction),)* }
            }
            #[inline(never)]
            fn outline(&self) -> Outline<D> {
                let $own = &self.0;
                match $subject { $($case $(if $guard)? => $shape.outline(),)* }
            }
            fn face(&self, direction: Vector<D>) -> Face<D> {
                self.face_within(direction, f32::INFINITY)
            }
            #[inline(never)]
            fn face_within(&self, direction: Vector<D>, flatness: f32) -> Face<D> {
                let $own = &self.0;
                match $subject { $($case $(if $guard)? => $shape.face_within(direction, flatness),)* }
            }
            #[inline(never)]
            fn fingerprint(&self) -> Option<u64> {
                let $own = &self.0;
                match $subject { $($case $(if $guard)? => Support::<D>::fingerprint(&$shape),)* }
            }
            #[inline(never)]
            fn kind(&self) -> rust::Kind {
                let $own = &self.0;
                match $subject { $($case $(if $guard)? => Support::<D>::kind(&$shape),)* }
            }
            $($more)?
        }
    };
}

/// A shape of any kind.
#[repr(transparent)]
struct Any<const D: usize>(Shape<D>);

/// A built-in or custom shape. Any other is refused, so that no chain of parts can loop.
struct Part<'a, const D: usize>(Option<&'a Shape<D>>);

/// A custom shape that has its function.
struct Callback(unsafe extern "C" fn(*const core::ffi::c_void, *const f32, *mut f32), Custom);

// SAFETY, for each of these: the kind says which member is set, and the caller keeps the parts alive.
impl<const D: usize> Shape<D> {
    fn scaled(&self) -> rust::Scaled<Part<'_, D>, D> {
        let Scaled { shape, scale } = unsafe { self.r#as.scaled };
        rust::Scaled { shape: Part(unsafe { one(shape) }.ok()), scale: Vector(scale) }
    }

    fn sum(&self) -> rust::Sum<Part<'_, D>, Part<'_, D>> {
        let [a, b] = unsafe { self.r#as.sum };
        rust::Sum(Part(unsafe { one(a) }.ok()), Part(unsafe { one(b) }.ok()))
    }

    fn callback(&self) -> Option<Rounded<Callback>> {
        if self.kind != Kind::Custom as u32 {
            return None;
        }
        let custom = unsafe { self.r#as.custom };
        Some(Rounded { shape: Callback(custom.support?, custom), radius: self.rounding })
    }
}

support_by_cases!(Any<D>, |own| match own.rounding => {
    radius if own.kind == Kind::Scaled as u32 => Rounded { shape: own.scaled(), radius },
    radius if own.kind == Kind::Sum as u32 => Rounded { shape: own.sum(), radius },
    _ => Part(Some(own)),
});

support_by_cases!(Part<'_, D>, |own| match own.and_then(Shape::callback) => {
    Some(callback) => callback,
    None => own.and_then(Shape::built_in).unwrap_or(Shape::REFUSED),
}, fn hull_points(&self) -> Option<&[[f32; D]]> {
    self.0?.hull_points()
});

impl<const D: usize> Support<D> for Callback {
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        let mut point = [f32::NAN; D];
        // SAFETY: each array has a float for each dimension.
        unsafe { self.0(self.1.context, direction.0.as_ptr(), point.as_mut_ptr()) };
        Vector(point)
    }
}
