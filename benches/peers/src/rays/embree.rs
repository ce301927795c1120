//! Embree, through `embree.cpp`.

use std::ffi::{c_char, c_int, c_void};

use crampon::{ray::Ray, shape::Triangle};

unsafe extern "C" {
    fn embree_device(config: *const c_char) -> *mut c_void;
    fn embree_build(
        device: *mut c_void,
        corners: *const Triangle,
        count: usize,
        is_high: bool,
    ) -> *mut c_void;
    fn embree_pack(rays: *const Ray, count: usize) -> *mut c_void;
    fn embree_free_rays(rays: *mut c_void);
    fn embree_cast(
        scene: *mut c_void,
        rays: *mut c_void,
        width: c_int,
        any: bool,
        coherent: bool,
        out: *mut f32,
    );
    fn rtcReleaseScene(scene: *mut c_void);
    fn rtcReleaseDevice(device: *mut c_void);
}

/// One of Embree's objects, and the function that frees it.
struct Handle(*mut c_void, unsafe extern "C" fn(*mut c_void));

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: the object came from the maker that goes with this function, and is freed once.
        unsafe { self.1(self.0) }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quality {
    /// Embree's default, which like crampon splits no triangles.
    Medium,
    High,
}

pub struct Device(Handle);
pub struct Scene(Handle);
pub struct Rays(Handle, usize);

impl Device {
    /// One thread, held to the instructions that crampon runs on.
    pub fn new() -> Result<Self, &'static str> {
        let config = match crampon::Batch::new().instruction_set() {
            "AVX-512" => c"threads=1,frequency_level=simd512",
            "AVX2" => c"threads=1,max_isa=avx2",
            _ => c"threads=1",
        };
        // SAFETY: the string ends in a zero.
        let device = unsafe { embree_device(config.as_ptr()) };
        if device.is_null() {
            Err("Embree did not start")
        } else {
            Ok(Self(Handle(device, rtcReleaseDevice)))
        }
    }

    pub fn build(&self, triangles: &[Triangle], quality: Quality) -> Scene {
        // SAFETY: a triangle is nine floats, which are copied; the scene keeps its device alive.
        Scene(Handle(
            unsafe {
                embree_build(
                    self.0.0,
                    triangles.as_ptr(),
                    triangles.len(),
                    quality == Quality::High,
                )
            },
            rtcReleaseScene,
        ))
    }
}

impl Rays {
    pub fn new(rays: &[Ray]) -> Self {
        assert!(rays.len().is_multiple_of(16));
        // SAFETY: the glue's `Ray` has this layout, and the rays are copied.
        Self(
            Handle(unsafe { embree_pack(rays.as_ptr(), rays.len()) }, embree_free_rays),
            rays.len(),
        )
    }
}

impl Scene {
    /// Writes each ray's distance, or infinity. For `any`, a blocked ray gets minus infinity.
    pub fn cast(&self, rays: &Rays, width: c_int, any: bool, coherent: bool, out: &mut [f32]) {
        assert_eq!(out.len(), rays.1);
        // SAFETY: there is room for each ray's answer.
        unsafe { embree_cast(self.0.0, rays.0.0, width, any, coherent, out.as_mut_ptr()) }
    }
}
