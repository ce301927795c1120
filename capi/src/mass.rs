//! Mass properties, once for each dimension.

use crate::memory::{Mirror, many, out, read};
use crate::shape::Posed;
use crate::status::{Status, run};

/// How a solid's mass is spread.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MassProperties<const D: usize> {
    /// In two dimensions, the area.
    pub volume: f32,
    /// The volume times the density.
    pub mass: f32,
    /// The centre of mass.
    pub center: [f32; D],
    /// The inertia tensor about the centre of mass. In two dimensions the moment of inertia is `inertia[2][2]`.
    pub inertia: [[f32; 3]; 3],
}

unsafe impl<const D: usize> Mirror for MassProperties<D> {
    type Rust = crampon::shape::MassProperties<D>;
}

macro_rules! exports {
    ($d:literal) => {
        /// The mass properties of a solid shape where it stands. A shape without a closed form can take milliseconds.
        #[unsafe(export_name = concat!("crampon_mass_properties", $d))]
        pub unsafe extern "C" fn mass_properties(
            shape: *const Posed<$d>,
            density: f32,
            answer: *mut MassProperties<$d>,
        ) -> Status {
            run(|| {
                out(MassProperties::rust(answer))?.write(read(shape)?.mass_properties(density)?);
                Ok(())
            })
        }

        /// The mass properties of several solids as one.
        #[unsafe(export_name = concat!("crampon_sum_mass_properties", $d))]
        pub unsafe extern "C" fn sum_mass_properties(
            parts: *const MassProperties<$d>,
            count: usize,
            answer: *mut MassProperties<$d>,
        ) -> Status {
            run(|| {
                let sum = many(MassProperties::rust(parts), count)?.iter().copied().sum();
                out(MassProperties::rust(answer))?.write(sum);
                Ok(())
            })
        }
    };
}

in_both_dimensions!(exports);
