//! libccd, Jolt and parry on pairs of convex shapes, each in every mode that may be its fastest.
//! Their loops over the pairs are in `native/` and `../parry/`, behind one C interface.

#[path = "../../workloads/mod.rs"]
pub mod workloads;

use std::ffi::c_void;

use workloads::{Body, Kind, Pair, Query, hulls};

#[repr(C)]
struct Points {
    points: *const [f32; 3],
    count: usize,
}

/// A library's copy of a workload, in its own form.
type Scene = *mut c_void;
type Pass = unsafe extern "C" fn(Scene, *mut f32);

unsafe extern "C" {
    fn libccd_new(bodies: *const Body, count: usize, pool: *const Points) -> Scene;
    fn libccd_free(scene: Scene);
    fn libccd_overlap(scene: Scene, answers: *mut f32);
    fn libccd_portal(scene: Scene, answers: *mut f32);

    fn jolt_new(bodies: *const Body, count: usize, pool: *const Points) -> Scene;
    fn jolt_free(scene: Scene);
    fn jolt_overlap(scene: Scene, answers: *mut f32);
    fn jolt_cores_overlap(scene: Scene, answers: *mut f32);
    fn jolt_boxes_overlap(scene: Scene, answers: *mut f32);
    fn jolt_contact(scene: Scene, answers: *mut f32);

    fn parry_new(bodies: *const Body, count: usize, pool: *const Points) -> Scene;
    fn parry_free(scene: Scene);
    fn parry_overlap(scene: Scene, answers: *mut f32);
    fn parry_gjk_overlap(scene: Scene, answers: *mut f32);
    fn parry_contact(scene: Scene, answers: *mut f32);
    fn parry_gjk_contact(scene: Scene, answers: *mut f32);
    fn parry_manifold_contact(scene: Scene, answers: *mut f32);
    fn parry_distance(scene: Scene, answers: *mut f32);
    fn parry_gjk_distance(scene: Scene, answers: *mut f32);
    fn parry_cloud_distance(scene: Scene, answers: *mut f32);
    fn parry_sweep(scene: Scene, answers: *mut f32);
    fn parry_gjk_sweep(scene: Scene, answers: *mut f32);
    fn parry_cloud_sweep(scene: Scene, answers: *mut f32);
}

#[derive(Clone, Copy)]
struct Library {
    new: unsafe extern "C" fn(*const Body, usize, *const Points) -> Scene,
    free: unsafe extern "C" fn(Scene),
}

const LIBCCD: Library = Library { new: libccd_new, free: libccd_free };
const JOLT: Library = Library { new: jolt_new, free: jolt_free };
const PARRY: Library = Library { new: parry_new, free: parry_free };

/// One library in one mode, with a workload loaded.
pub struct Rival {
    pub name: &'static str,
    library: Library,
    pass: Pass,
    scene: Scene,
    pairs: usize,
}

impl Rival {
    fn new(name: &'static str, library: Library, pass: Pass, pairs: &[Pair]) -> Self {
        let bodies = pairs.as_flattened();
        let pool: Vec<_> = hulls()
            .iter()
            .map(|hull| Points { points: hull.points.as_ptr(), count: hull.points.len() })
            .collect();
        assert!(bodies.iter().all(|body| body.hull < pool.len()));
        // SAFETY: each body's hull is in the pool, and the callee keeps only the static points.
        let scene = unsafe { (library.new)(bodies.as_ptr(), bodies.len(), pool.as_ptr()) };
        Self { name, library, pass, scene, pairs: pairs.len() }
    }

    /// Every mode that answers `query` for these pairs.
    pub fn all(query: Query, pairs: &[Pair]) -> Vec<Self> {
        let has =
            |kinds: [Kind; 2]| pairs.as_flattened().iter().any(|body| kinds.contains(&body.kind));
        let rounded = has([Kind::Sphere, Kind::Capsule]);
        let clouds = !has([Kind::Cylinder, Kind::Cone]);
        let modes: &[(_, _, Pass, _)] = match query {
            Query::Overlap => &[
                (env!("LIBCCD_NAME"), LIBCCD, libccd_overlap, true),
                ("jolt", JOLT, jolt_overlap, true),
                ("jolt-cores", JOLT, jolt_cores_overlap, rounded),
                ("parry", PARRY, parry_overlap, true),
                ("parry-gjk", PARRY, parry_gjk_overlap, true),
            ],
            Query::Portal => &[(env!("LIBCCD_NAME"), LIBCCD, libccd_portal, true)],
            Query::Contact => &[
                ("jolt", JOLT, jolt_contact, true),
                ("parry", PARRY, parry_contact, true),
                ("parry-gjk", PARRY, parry_gjk_contact, true),
                ("parry-manifold", PARRY, parry_manifold_contact, true),
            ],
            Query::Distance => &[
                ("parry", PARRY, parry_distance, true),
                ("parry-gjk", PARRY, parry_gjk_distance, true),
                ("parry-proxy", PARRY, parry_cloud_distance, clouds),
            ],
            Query::Sweep => &[
                ("parry", PARRY, parry_sweep, true),
                ("parry-gjk", PARRY, parry_gjk_sweep, true),
                ("parry-proxy", PARRY, parry_cloud_sweep, clouds),
            ],
        };
        let suited = modes.iter().filter(|(.., suits)| *suits);
        suited.map(|&(name, library, pass, _)| Self::new(name, library, pass, pairs)).collect()
    }

    /// The test that Jolt culls oriented bounding boxes with, if all of the shapes are boxes.
    pub fn bounding_box_test(pairs: &[Pair]) -> Option<Self> {
        let boxes = pairs.as_flattened().iter().all(|body| body.kind == Kind::Cuboid);
        boxes.then(|| Self::new("jolt-obb", JOLT, jolt_boxes_overlap, pairs))
    }

    /// Writes one number a pair: zero for an overlap, a signed distance, a time of impact, or
    /// [`workloads::NONE`]. A contact's normal and points are computed too, in world space.
    pub fn answer(&self, answers: &mut [f32]) {
        assert_eq!(answers.len(), self.pairs);
        // SAFETY: the pass belongs to the scene's library, and writes one answer a pair.
        unsafe { (self.pass)(self.scene, answers.as_mut_ptr()) }
    }
}

impl Drop for Rival {
    fn drop(&mut self) {
        // SAFETY: the scene came from the same library, and is freed once.
        unsafe { (self.library.free)(self.scene) }
    }
}
