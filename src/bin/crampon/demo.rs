//! The command without arguments: rates on a built-in scene, and a picture of it.

use std::f32::consts::TAU;
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crampon::Batch;
use crampon::convex::{Contact, ShapeHit};
use crampon::math::{Aabb, Pose, Rotation, Vector};
use crampon::ray::{Plane, Ray};
use crampon::shape::{
    Capsule, Cone, Cuboid, Cylinder, Ellipsoid, Hull, Posed, Rounded, Shape, Sphere,
};

use crate::camera::Camera;
use crate::collide::{Solid, contacts, overlaps};
use crate::formats::faces::Triangles;
use crate::formats::memory;
use crate::model::Model;
use crate::note;
use crate::output::Output;
use crate::picture::{Color, Picture, Subject, Surface, on_sphere};

const PICTURE: &str = "crampon.png";
const SIZE: [usize; 2] = [880, 360];

/// More than the scene and the timed batches take.
const SCENE_BYTES: usize = 16 << 20;

/// The colors of each pair's shapes, and of the mesh and the floor.
const FIRST: Color = Vector([0.95, 0.52, 0.1]);
const SECOND: Color = Vector([0.06, 0.52, 0.5]);
const KNOT: Color = Vector([0.4, 0.38, 0.7]);
const FLOOR: Color = Vector([0.74, 0.78, 0.84]);

/// An irregular stone.
const STONE: [[f32; 3]; 10] = [
    [0.9, -0.5, 0.1],
    [0.2, -0.5, 0.8],
    [-0.7, -0.5, 0.5],
    [-0.7, -0.5, -0.5],
    [0.3, -0.5, -0.8],
    [0.8, 0.3, -0.3],
    [0.5, 0.4, 0.7],
    [-0.6, 0.3, 0.7],
    [-0.7, 0.4, -0.4],
    [0.0, 0.9, 0.0],
];

struct Scene {
    knot: Model,
    pairs: [(Solid<'static>, Solid<'static>); 4],
}

pub fn run() -> Result<()> {
    memory::ensure_room(SCENE_BYTES)?;
    let mut report = Output::create("-".as_ref(), &[])?;
    let knot = knot();
    let scene = Scene { knot: Model::new(&knot)?, pairs: pairs()? };
    let mut corners: Vec<Vector> = knot.points().map(Vector).collect();
    for (solid, _) in scene.solids() {
        let Aabb { min, max } = solid.bounds()?;
        corners
            .extend((0..8).map(|bits| Vector::from_fn(|axis| [min, max][bits >> axis & 1][axis])));
    }
    let camera = Camera::framing(corners.into_iter(), SIZE, 1, [0.0, 24.0]);
    print_rates(&scene, &knot, &mut report)?;

    let output = Output::create(PICTURE.as_ref(), &[])?;
    let mut picture = Picture::shaded(&scene, &camera, 3)?;
    for contact in contacts(&scene.pairs)? {
        mark(&mut picture, &camera, contact?.context("a pair has no contact")?);
    }
    picture.save(output)?;
    note(format_args!("wrote {PICTURE}: red lines span overlaps, and blue lines gaps"));
    Ok(())
}

fn print_rates(scene: &Scene, knot: &Triangles, report: &mut Output) -> Result<()> {
    const BATCH: usize = 4096;
    let (triangles, lanes) = (knot.corners.len(), Batch::new().width());
    let instructions = Batch::new().instruction_set();
    report.write(format!("SIMD path: {instructions}, {lanes} lanes. On one core:\n").as_bytes())?;
    let mut print = |name: &str, batch: &mut dyn FnMut() -> Result<(), crampon::Error>| {
        let (start, mut batches) = (Instant::now(), 0);
        while start.elapsed() < Duration::from_millis(100) {
            batch()?;
            batches += 1;
        }
        let millions = (batches * BATCH) as f64 / start.elapsed().as_secs_f64() / 1e6;
        report.write(format!("{millions:8.2} million a second: {name}\n").as_bytes())
    };

    // Unrelated places in the sequence give unrelated directions.
    let scatter = |index: usize, salt: usize| on_sphere((index + 1).wrapping_mul(index + salt));
    let bounds = Aabb::around(knot.points());
    let inside =
        |index| bounds.center() + bounds.half_extents().zip(scatter(index, 1), |a, b| a * b);
    let rays: Vec<_> = (0..BATCH).map(|index| Ray::new(inside(index), scatter(index, 2))).collect();
    let (mut hits, mut outcomes) = (Vec::new(), Vec::new());
    let name = |kind| format!("{kind} hit of scattered rays on {triangles} triangles");
    print(&name("closest"), &mut || scene.knot.closest(black_box(&rays), &mut hits))?;
    print(&name("any"), &mut || scene.knot.any(black_box(&rays), &mut outcomes))?;

    let solids: Vec<_> = scene.solids().map(|(solid, _)| solid.shape).collect();
    let tossed = |index: usize, salt: usize| Posed {
        pose: Pose::new(
            scatter(index, salt) * 1.1,
            Rotation::from_scaled_axis(scatter(index, salt + 1) * 2.0),
        ),
        shape: solids[index % solids.len()],
    };
    let pairs: Vec<_> =
        (0..BATCH).map(|index| (tossed(index, 3), tossed(index / 8, 5 + index))).collect();
    print("overlap of mixed shapes", &mut || overlaps(black_box(&pairs)).map(drop))?;
    print("contact of mixed shapes, with true depth", &mut || contacts(black_box(&pairs)).map(drop))
}

/// Joins a contact's two points, over whatever hides them.
fn mark(picture: &mut Picture, camera: &Camera, contact: Contact) {
    let ink = if contact.distance < 0.0 { [214, 32, 48] } else { [24, 84, 214] };
    let ends = [contact.point_a, contact.point_b].map(|point| camera.project(point));
    for (border, color) in [(1.3, [255; 3]), (0.0, ink)] {
        picture.stroke(ends, 1.3 + border, color);
        ends.into_iter().for_each(|end| picture.stroke([end; 2], 3.5 + border, color));
    }
}

/// One of each kind of shape, standing on the floor: two pairs that overlap and two that are apart.
fn pairs() -> Result<[(Solid<'static>, Solid<'static>); 4]> {
    let stand = |shape: Shape<'static>, radius, [x, z]: [f32; 2], turn: [f32; 3]| {
        let pose = Pose::new([x, 0.0, z], Rotation::from_scaled_axis(turn));
        let mut solid = Posed { pose, shape: Rounded { shape, radius } };
        solid.pose.position[1] = -solid.bounds()?.min[1];
        anyhow::Ok(solid)
    };
    Ok([
        (
            stand(Cuboid::new([0.75; 3]).into(), 0.0, [-4.6, 2.6], [0.0, -0.35, 0.0])?,
            stand(Sphere { radius: 0.7 }.into(), 0.0, [-3.55, 2.85], [0.0; 3])?,
        ),
        (
            stand(Cylinder { radius: 0.65, half_height: 1.0 }.into(), 0.0, [-6.1, -2.8], [0.0; 3])?,
            stand(
                Capsule { radius: 0.45, half_height: 0.8 }.into(),
                0.0,
                [-3.5, -2.8],
                [0.0, 0.0, 0.5],
            )?,
        ),
        (
            stand(Cone { radius: 0.9, half_height: 1.1 }.into(), 0.0, [3.9, -2.8], [0.0; 3])?,
            stand(Ellipsoid::new([1.2, 0.6, 0.6]).into(), 0.0, [4.9, -2.7], [0.0, 0.0, -0.5])?,
        ),
        (
            stand(Hull::new(&STONE)?.into(), 0.0, [2.5, 2.8], [0.0; 3])?,
            stand(Cuboid::new([0.45; 3]).into(), 0.2, [5.0, 2.6], [0.0, 0.6, 0.0])?,
        ),
    ])
}

/// A tube along a trefoil, standing on the floor.
fn knot() -> Triangles {
    const ALONG: u32 = 400;
    const ROUND: u32 = 48;
    let path = |angle: f32| {
        let (once, twice) = (angle.sin_cos(), (2.0 * angle).sin_cos());
        Vector([once.0 + 2.0 * twice.0, 2.0 * twice.1 - once.1, -(3.0 * angle).sin()]) * 0.62
    };
    let mut mesh = Triangles::default();
    for (ring, step) in (0..ALONG).flat_map(|ring| (0..ROUND).map(move |step| (ring, step))) {
        let angle = TAU * ring as f32 / ALONG as f32;
        let tangent = (path(angle + 0.01) - path(angle - 0.01)).normalized();
        let side = tangent.cross(Vector::axis(2)).normalized();
        let (sine, cosine) = (TAU * step as f32 / ROUND as f32).sin_cos();
        let on_tube = path(angle) + (side * cosine + tangent.cross(side) * sine) * 0.36;
        mesh.vertices.push((on_tube + Vector([0.0, 1.66, -0.3])).0);
        let corner = |ahead, beside| (ring + ahead) % ALONG * ROUND + (step + beside) % ROUND;
        mesh.corners.push([corner(0, 0), corner(1, 0), corner(1, 1)]);
        mesh.corners.push([corner(0, 0), corner(1, 1), corner(0, 1)]);
    }
    mesh
}

impl Scene {
    fn solids(&self) -> impl Iterator<Item = (&Solid<'static>, Color)> {
        self.pairs.iter().flat_map(|(a, b)| [(a, FIRST), (b, SECOND)])
    }

    /// Gives `found` each hit on a shape, with its ray's index.
    fn cast_shapes(&self, rays: &[Ray], mut found: impl FnMut(usize, Surface)) -> Result<()> {
        for (solid, color) in self.solids() {
            let bounds = solid.bounds()?;
            let passes_near = |(_, ray): &(usize, Ray)| {
                let offset = bounds.center() - ray.origin;
                let nearest =
                    (offset.dot(ray.direction) / ray.direction.dot(ray.direction)).max(0.0);
                (ray.direction * nearest - offset).length() <= bounds.half_extents().length()
            };
            let (indices, near): (Vec<_>, Vec<_>) =
                rays.iter().copied().enumerate().filter(passes_near).unzip();
            let mut hits = vec![Ok(None); near.len()];
            Batch::new().cast_shape(solid, &near, &mut hits)?;
            for (index, hit) in indices.into_iter().zip(hits) {
                if let Some(ShapeHit { d, normal, .. }) = hit? {
                    found(index, Surface { d, normal, color });
                }
            }
        }
        Ok(())
    }
}

impl Subject for Scene {
    // Their grain would make the file three times as large.
    const SKY_RAYS: usize = 0;

    fn surfaces(&self, rays: &[Ray]) -> Result<Vec<Option<Surface>>> {
        let floor = Plane { origin: Vector::ZERO, u: Vector::axis(0), v: Vector::axis(2) };
        let mut surfaces = self.knot.surfaces(rays)?;
        for (surface, ray) in surfaces.iter_mut().zip(rays) {
            *surface = match *surface {
                Some(on_knot) => Some(Surface { color: KNOT, ..on_knot }),
                None => ray.hit(&floor)?.map(|hit| Surface {
                    d: hit.d,
                    normal: Vector::axis(1),
                    color: FLOOR,
                }),
            };
        }
        self.cast_shapes(rays, |index, hit| {
            if surfaces[index].is_none_or(|other| hit.d < other.d) {
                surfaces[index] = Some(hit);
            }
        })?;
        Ok(surfaces)
    }

    fn blocked(&self, rays: &[Ray]) -> Result<Vec<bool>> {
        let mut blocked = self.knot.blocked(rays)?;
        self.cast_shapes(rays, |index, _| blocked[index] = true)?;
        Ok(blocked)
    }
}
