//! libccd, Jolt, Box3D and parry on pairs of convex shapes, each in every mode that may be its fastest.
//! Their loops over the pairs are in `native/` and `../parry/`, behind C interfaces.

#[path = "../../workloads/level.rs"]
pub mod level;
#[path = "../../workloads/mod.rs"]
pub mod workloads;

use std::ffi::{CStr, c_char, c_void};

use level::Level;
use workloads::{
    Body, Kind, Pair, Query, hulls,
    worlds::{Task, World},
};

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
    fn jolt_rounded_contact(scene: Scene, answers: *mut f32);

    fn jolt_level_new(level: &Level) -> Scene;
    fn jolt_level_free(scene: Scene);
    fn jolt_level_manifolds(scene: Scene, answers: *mut f32);
    fn jolt_level_sweep(scene: Scene, answers: *mut f32);
    fn jolt_level_rounded_sweep(scene: Scene, answers: *mut f32);

    fn box3d_new(bodies: *const Body, count: usize, pool: *const Points) -> Scene;
    fn box3d_free(scene: Scene);
    fn box3d_kept_manifold(scene: Scene, answers: *mut f32);

    fn parry_pairs(
        query: Query,
        index: usize,
        flat: bool,
        pairs: *const Pair,
        count: usize,
    ) -> Scene;
    fn parry_corner_pairs(
        query: Query,
        index: usize,
        flat: bool,
        pairs: *const Pair,
        count: usize,
    ) -> Scene;
    safe fn parry_world(task: Task, index: usize, world: World, items: usize) -> Scene;
    fn parry_level(level: &Level) -> Scene;
    fn parry_name(route: Scene) -> *const c_char;
    fn parry_pass(route: Scene, answers: *mut f32, count: usize);
    fn parry_free(route: Scene);
}

#[derive(Clone, Copy)]
struct Library {
    new: unsafe extern "C" fn(*const Body, usize, *const Points) -> Scene,
    free: unsafe extern "C" fn(Scene),
}

const LIBCCD: Library = Library { new: libccd_new, free: libccd_free };
const BOX3D: Library = Library { new: box3d_new, free: box3d_free };
const JOLT: Library = Library { new: jolt_new, free: jolt_free };

/// Writes one number for each item of a workload.
type Answer = dyn Fn(&mut [f32]);

/// One library in one mode, with a workload loaded.
pub struct Rival {
    pub name: &'static str,
    answer: Box<Answer>,
}

/// A scene, and the function that frees it.
struct Owned(Scene, unsafe extern "C" fn(Scene));

impl Owned {
    fn scene(&self) -> Scene {
        self.0
    }
}

impl Rival {
    /// `None` if the library cannot hold the shapes.
    fn new(name: &'static str, library: Library, pass: Pass, frames: &[Vec<Pair>]) -> Option<Self> {
        let pairs = frames.concat();
        let bodies = pairs.as_flattened();
        let pool: Vec<_> = hulls()
            .iter()
            .map(|hull| Points { points: hull.points.as_ptr(), count: hull.points.len() })
            .collect();
        assert!(bodies.iter().all(|body| body.hull < pool.len()));
        // SAFETY: each body's hull is in the pool, and the callee keeps only the static points.
        let scene = unsafe { (library.new)(bodies.as_ptr(), bodies.len(), pool.as_ptr()) };
        let owned = Owned(scene, library.free);
        (!scene.is_null()).then(|| Self::native(name, owned, pass, frames[0].len()))
    }

    fn native(name: &'static str, owned: Owned, pass: Pass, count: usize) -> Self {
        let answer = move |answers: &mut [f32]| {
            assert_eq!(answers.len(), count);
            // SAFETY: the pass belongs to the scene's library, and writes one answer an item.
            unsafe { pass(owned.scene(), answers.as_mut_ptr()) }
        };
        Self { name, answer: Box::new(answer) }
    }

    /// Jolt's modes and parry, for bodies on a level.
    ///
    /// # Safety
    ///
    /// The level's slices must still be there. Nothing of them is kept.
    pub unsafe fn on_level(level: &Level) -> Vec<Self> {
        let modes: &[(_, Pass)] = match level.margin < 0.0 {
            true => &[("jolt", jolt_level_sweep), ("jolt-rounded", jolt_level_rounded_sweep)],
            false => &[("jolt", jolt_level_manifolds)],
        };
        // SAFETY: the caller says so.
        unsafe {
            let jolt = modes.iter().map(|&(name, pass)| {
                Self::native(
                    name,
                    Owned(jolt_level_new(level), jolt_level_free),
                    pass,
                    level.bodies.get().len(),
                )
            });
            jolt.chain(Self::parry(|index| {
                if index == 0 { parry_level(level) } else { std::ptr::null_mut() }
            }))
            .collect()
        }
    }

    /// The routes that `load` gives for the indices from zero, up to the first null.
    fn parry(load: impl Fn(usize) -> Scene) -> Vec<Self> {
        let rival = |route: Scene| {
            let owned = Owned(route, parry_free);
            // SAFETY: the route is parry's, and its name is static.
            let name =
                unsafe { CStr::from_ptr(parry_name(route)) }.to_str().expect("names are ASCII");
            // SAFETY: the route is parry's, and is given a slice.
            let answer = move |answers: &mut [f32]| unsafe {
                parry_pass(owned.scene(), answers.as_mut_ptr(), answers.len())
            };
            Self { name, answer: Box::new(answer) }
        };
        (0..).map(load).take_while(|route| !route.is_null()).map(rival).collect()
    }

    /// All of parry's routes for these pairs; parry2d's if they are `flat`.
    pub fn parry_on_pairs(query: Query, flat: bool, pairs: &[Pair]) -> Vec<Self> {
        // SAFETY: the pairs are a slice, of which the callee keeps a copy.
        Self::parry(|index| unsafe {
            parry_corner_pairs(query, index, flat, pairs.as_ptr(), pairs.len())
        })
    }

    /// parry's routes for so many items of a task, which it generates itself.
    pub fn parry_on_world(task: Task, world: World, items: usize) -> Vec<Self> {
        Self::parry(|index| parry_world(task, index, world, items))
    }

    /// Every mode that answers `query` for these pairs.
    pub fn all(query: Query, pairs: &[Pair]) -> Vec<Self> {
        let rounded = pairs
            .as_flattened()
            .iter()
            .any(|body| matches!(body.kind, Kind::Sphere | Kind::Capsule));
        let has_discs = pairs
            .as_flattened()
            .iter()
            .any(|body| matches!(body.kind, Kind::Cylinder | Kind::Cone));
        let modes: &[(_, _, Pass, _)] = match query {
            Query::Overlap => &[
                (env!("LIBCCD_NAME"), LIBCCD, libccd_overlap, true),
                ("jolt", JOLT, jolt_overlap, true),
                ("jolt-cores", JOLT, jolt_cores_overlap, rounded),
            ],
            Query::Portal => &[(env!("LIBCCD_NAME"), LIBCCD, libccd_portal, true)],
            Query::Contact => &[("jolt", JOLT, jolt_contact, true)],
            Query::KeptManifold => &[("box3d-kept", BOX3D, box3d_kept_manifold, !has_discs)],
            _ => &[],
        };
        let suited = modes.iter().filter(|(.., suits)| *suits);
        let native = suited.filter_map(|&(name, library, pass, _)| {
            Self::new(name, library, pass, &query.frames(pairs))
        });
        // SAFETY: the pairs are a slice, of which the callee keeps a copy.
        let parry =
            |index| unsafe { parry_pairs(query, index, false, pairs.as_ptr(), pairs.len()) };
        native.chain(Self::parry(parry)).collect()
    }

    /// Jolt's contacts with each sharp shape grown by its default convex radius, 0.05.
    pub fn rounded_contact(pairs: &[Pair]) -> Self {
        Self::new("jolt-rounded", JOLT, jolt_rounded_contact, &[pairs.to_vec()])
            .expect("Jolt holds any shape")
    }

    /// The test that Jolt culls oriented bounding boxes with, if all of the shapes are boxes.
    pub fn bounding_box_test(pairs: &[Pair]) -> Option<Self> {
        let boxes = pairs.as_flattened().iter().all(|body| body.kind == Kind::Cuboid);
        boxes.then(|| Self::new("jolt-obb", JOLT, jolt_boxes_overlap, &[pairs.to_vec()])).flatten()
    }

    /// Writes one number a pair: zero for an overlap, a signed distance, a time of impact, or
    /// [`workloads::NONE`]. A contact's normal and points are computed too, in world space.
    pub fn answer(&self, answers: &mut [f32]) {
        (self.answer)(answers);
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: the scene came from the same library, and is freed once.
        unsafe { (self.1)(self.0) }
    }
}
