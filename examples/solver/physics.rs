//! A small impulse solver: soft contacts in substeps, warm-started by the ids of manifold points.

use std::collections::HashMap;

use crampon::convex::{Manifold, Scratch};
use crampon::math::{Pose, Rotation, Vector};
use crampon::scene::{ALL_LAYERS, Handle, Item, MeshRef, Scene};
use crampon::shape::{Posed, Shape, Support};
use crampon::{Batch, Error};

pub const STEP: f32 = 1.0 / 60.0;
const SUBSTEPS: u8 = 6;
const SUBSTEP: f32 = STEP / SUBSTEPS as f32;
const GRAVITY: Vector = Vector([0.0, -9.81, 0.0]);
/// Contacts are found this far ahead, so that resting bodies keep theirs.
const MARGIN: f32 = 0.03;
const FRICTION: f32 = 0.6;
/// The torque that resists rolling, for each unit of load.
const ROLLING_FRICTION: f32 = 0.03;
/// A contact is a spring of this frequency, in radians a second, and this damping ratio.
const FREQUENCY: f32 = 1.5 / SUBSTEP;
const DAMPING: f32 = 5.0;
const FASTEST_PUSH: f32 = 1.0;
const LEVEL: u32 = 2;

/// All bodies have a mass of one, and the inertia of a cube of their size. The level has neither.
#[derive(Clone, Copy, Default)]
pub struct Body {
    pub handle: Handle,
    pub pose: Pose,
    velocity: Vector,
    spin: Vector,
    inverse_mass: f32,
    inverse_inertia: f32,
    /// The move and the turn since the contacts were found.
    moved: Vector,
    turned: Vector,
}

impl Body {
    fn push(&mut self, impulse: Vector, torque: Vector) {
        self.velocity += impulse * self.inverse_mass;
        self.spin += torque * self.inverse_inertia;
    }
}

#[derive(Clone, Copy, Default)]
struct Impulses {
    normal: f32,
    sliding: Vector,
    rolling: Vector,
}

struct Constraint {
    bodies: [usize; 2],
    id: u64,
    normal: Vector,
    arms: [Vector; 2],
    distance: f32,
    impulses: Impulses,
}

pub struct World<'a> {
    pub scene: Scene<'a>,
    /// In the order of the scene's slots.
    pub bodies: Vec<Body>,
    constraints: Vec<Constraint>,
    scratch: Vec<Scratch>,
}

impl<'a> World<'a> {
    pub fn new(mut scene: Scene<'a>, level: Posed<MeshRef<'a>>) -> Result<Self, Error> {
        scene.set_margin(MARGIN)?;
        let handle = scene.insert(Item::mesh(level).with_layers(LEVEL, ALL_LAYERS))?;
        let bodies = vec![Body { handle, pose: level.pose, ..Body::default() }];
        Ok(Self { scene, bodies, constraints: Vec::new(), scratch: vec![Scratch::new(); 8] })
    }

    pub fn add(&mut self, shape: Posed<Shape<'a>>) -> Result<(), Error> {
        let outline = shape.shape.outline();
        let size = outline.half_extents.max_norm() + outline.radius;
        let (handle, inverse_inertia) =
            (self.scene.insert(Item::shape(shape))?, 1.5 / (size * size));
        self.bodies.push(Body {
            handle,
            pose: shape.pose,
            inverse_mass: 1.0,
            inverse_inertia,
            ..Body::default()
        });
        Ok(())
    }

    pub fn step(&mut self) -> Result<(), Error> {
        self.find_contacts()?;
        for _ in 0..SUBSTEPS {
            self.bodies[1..].iter_mut().for_each(|body| body.velocity += GRAVITY * SUBSTEP);
            self.constraints.iter().for_each(|one| one.apply(&mut self.bodies, one.impulses));
            self.constraints.iter_mut().for_each(|one| one.solve(&mut self.bodies, true));
            for body in &mut self.bodies {
                body.moved += body.velocity * SUBSTEP;
                body.turned += body.spin * SUBSTEP;
            }
            // Without the springs, which takes back the speed that they gave.
            self.constraints.iter_mut().for_each(|one| one.solve(&mut self.bodies, false));
        }
        for body in &mut self.bodies[1..] {
            let mut moved = std::mem::take(&mut body.moved);
            // A body that outruns the margin is stopped where it meets the level.
            if moved.length() > 2.0 * MARGIN
                && let crampon::scene::Body::Shape(shape) = &self.scene.get(body.handle)?.body
                && let Some(found) = self.scene.sweep_where(shape, moved, LEVEL, |found| {
                    found.impact.contact.normal.dot(moved) < -2.0 * MARGIN && !found.impact.at_start
                })?
            {
                moved = moved * found.impact.time;
            }
            let turn = Rotation::from_scaled_axis(std::mem::take(&mut body.turned));
            body.pose =
                Pose::new(body.pose.position + moved, (turn * body.pose.rotation).normalized());
        }
        self.scene.set_poses(self.bodies.iter().map(|body| (body.handle, body.pose)))
    }

    /// How deep the deepest contact of the last step was.
    pub fn deepest_overlap(&self) -> f32 {
        self.constraints.iter().fold(0.0, |deepest, one| deepest.max(-one.distance))
    }

    fn find_contacts(&mut self) -> Result<(), Error> {
        let last: HashMap<_, _> =
            self.constraints.drain(..).map(|one| ((one.bodies, one.id), one.impulses)).collect();
        let note = |a: Handle, b: Handle, manifold: &Manifold| {
            let bodies = [a.index(), b.index()];
            self.constraints.extend(manifold.points.iter().map(|point| Constraint {
                bodies,
                id: point.id,
                normal: manifold.normal,
                arms: bodies.map(|body| point.point_a - self.bodies[body].pose.position),
                distance: point.distance,
                impulses: last.get(&(bodies, point.id)).copied().unwrap_or_default(),
            }));
        };
        Batch::new().touching_pairs(&self.scene, &mut self.scratch, note)?;
        // The tree's order changes when it is rebuilt, and a steady order is quieter.
        self.constraints.sort_by_key(|one| one.bodies);
        Ok(())
    }
}

fn at_most(vector: Vector, length: f32) -> Vector {
    if vector.dot(vector) > length * length { vector * (length / vector.length()) } else { vector }
}

impl Constraint {
    fn apply(&self, bodies: &mut [Body], Impulses { normal, sliding, rolling }: Impulses) {
        let impulse = self.normal * normal + sliding;
        bodies[self.bodies[0]].push(-impulse, -(self.arms[0].cross(impulse) + rolling));
        bodies[self.bodies[1]].push(impulse, self.arms[1].cross(impulse) + rolling);
    }

    fn solve(&mut self, bodies: &mut [Body], with_spring: bool) {
        let ([a, b], [a_arm, b_arm]) =
            ([&bodies[self.bodies[0]], &bodies[self.bodies[1]]], self.arms);
        let velocity = b.velocity + b.spin.cross(b_arm) - a.velocity - a.spin.cross(a_arm);
        let moved = b.moved + b.turned.cross(b_arm) - a.moved - a.turned.cross(a_arm);
        let mass = |a_lever: Vector, b_lever: Vector| {
            let turning =
                a.inverse_inertia * a_lever.dot(a_lever) + b.inverse_inertia * b_lever.dot(b_lever);
            1.0 / (a.inverse_mass + b.inverse_mass + turning)
        };

        let (gap, stiffness) =
            (self.distance + moved.dot(self.normal), 2.0 * DAMPING + SUBSTEP * FREQUENCY);
        let (bias, softness) = match (gap > 0.0, with_spring) {
            (true, _) => (gap / SUBSTEP, 0.0),
            (_, true) => (
                (gap * FREQUENCY / stiffness).max(-FASTEST_PUSH),
                1.0 / (1.0 + SUBSTEP * FREQUENCY * stiffness),
            ),
            _ => (0.0, 0.0),
        };
        let (old, parting) = (self.impulses, velocity.dot(self.normal));
        let along = mass(a_arm.cross(self.normal), b_arm.cross(self.normal));
        let normal = ((1.0 - softness) * (old.normal - along * (parting + bias))).max(0.0);
        let sliding = old.sliding - velocity * mass(a_arm, b_arm);
        let sliding = at_most(sliding - self.normal * sliding.dot(self.normal), FRICTION * normal);
        // Half of it, since the sliding impulse is stopping the same spin.
        let rolling =
            old.rolling - (b.spin - a.spin) * (0.5 / (a.inverse_inertia + b.inverse_inertia));
        let rolling = at_most(rolling, ROLLING_FRICTION * normal);

        self.impulses = Impulses { normal, sliding, rolling };
        self.apply(
            bodies,
            Impulses {
                normal: normal - old.normal,
                sliding: sliding - old.sliding,
                rolling: rolling - old.rolling,
            },
        );
    }
}
