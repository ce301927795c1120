//! One shape against one mesh.

use crampon::QueryError;
use crampon::convex::{Manifold, Motion};
use crampon::math::{Pose, Vector};
use crampon::scene::{Composite, Mesh, MeshImpact, MeshInstance};
use crampon::shape::{Posed, Triangle};
use crampon_fuzz::bodies::{narrow, text};
use crampon_fuzz::convex::families::Kernel;
use crampon_fuzz::convex::judge::{self, Verdict, require};
use crampon_fuzz::convex::reference::{self, Body, Core, length, sub, times, tolerance, widen};
use crampon_fuzz::scene::levels::{UP, block, build, least_distance, sheet};
use crampon_fuzz::{Input, Standing};

use crate::erased;

type Answer<T> = Result<T, QueryError>;
type Answers = (Answer<bool>, Answer<Vec<Manifold>>, Answer<Option<MeshImpact>>);

/// The kind of composite that holds the triangles.
#[derive(Clone, Copy, Debug)]
enum Form {
    Mesh,
    /// Stretched by powers of two, so that the corners stay exact.
    Instance([f32; 3]),
}

impl Form {
    fn any(input: &mut Input) -> Self {
        let scale = [(); 3].map(|()| input.pick([1.0, -1.0, 0.25, -8.0]));
        input.pick([Self::Mesh, Self::Instance(scale)])
    }
}

/// A mesh's triangles as the reference sees them.
struct Surface {
    triangles: Vec<Body>,
    allowed: f64,
}

impl Surface {
    fn new(triangles: &[Triangle], pose: Pose, shape: &Body) -> Self {
        let body = |triangle: &Triangle| {
            Body::new(
                Core::Hull(triangle.vertices.map(Into::into).into()),
                0.0,
                pose.position.0,
                pose.rotation.into(),
            )
        };
        let triangles: Vec<Body> = triangles.iter().map(body).collect();
        // A mesh is held to twice a pair's tolerance, with the shape as the smaller of the two.
        let widest =
            triangles.iter().map(|triangle| tolerance(triangle, shape)).fold(0.0, f64::max);
        Self { triangles, allowed: 2.0 * widest.max(1e-4 * shape.size_and_reach().0) }
    }

    /// The distance to the nearest triangle; if that is negative, the depth of one that is clearly entered.
    fn distance(&self, shape: &Body) -> f64 {
        let mut least = f64::INFINITY;
        for triangle in &self.triangles {
            if least >= -self.allowed && reference::distance(triangle, shape).low < least {
                least = least.min(reference::signed_distance(triangle, shape).high);
            }
        }
        least
    }

    fn manifolds(&self, shape: &Body, truth: f64, limit: f32, found: &[Manifold]) -> Verdict {
        let (least, limit, allowed) =
            (f64::from(least_distance(found)), f64::from(limit), self.allowed);
        let is_right = if truth > 0.0 {
            (least.min(limit) - truth.min(limit)).abs() <= 2.0 * allowed
        } else {
            least <= allowed || truth >= limit - allowed
        };
        require(is_right, || format!("the least distance is {least:e}, not {truth:e}"))?;
        let mut ids = Vec::new();
        for (manifold, point) in
            found.iter().flat_map(|one| one.points.iter().map(move |point| (one, point)))
        {
            let triangle = &self.triangles[Mesh::triangle_of(point.id) as usize];
            let (on_a, on_b, distance) =
                (widen(point.point_a.0), widen(point.point_b.0), f64::from(point.distance));
            let slack = 10.0 * allowed + judge::point_slack(triangle, shape);
            let askew = length(sub(
                sub(on_b, on_a),
                times(judge::unit_normal(manifold.normal.0)?, distance),
            ));
            require(askew <= slack && distance <= limit + allowed, || {
                format!("{point:?} is askew or too far")
            })?;
            require(!manifold.converged || triangle.outside_by(on_a) <= slack, || {
                format!(
                    "{point:?} is {:e} off its triangle, allowed {slack:e}",
                    triangle.outside_by(on_a)
                )
            })?;
            // A point that shares a manifold is turned by up to twice three degrees.
            let is_on_shape = shape.outside_by(on_b) <= slack + 0.11 * distance.abs();
            require(!manifold.converged || is_on_shape, || {
                format!(
                    "{point:?} is {:e} off the shape, allowed {slack:e}",
                    shape.outside_by(on_b)
                )
            })?;
            require(!ids.contains(&point.id), || format!("{point:?} repeats an id"))?;
            ids.push(point.id);
        }
        Ok(())
    }

    fn sweep(&self, shape: &Body, motion: Motion, found: Option<MeshImpact>) -> Verdict {
        let (step, turn) = (widen(motion.translation.0), widen(motion.turn.0));
        let speed = length(step) + 2.0 * length(turn) * shape.size_and_reach().1;
        let (allowed, distance) =
            (self.allowed + 4e-6 * speed, |time| self.distance(&shape.moved(step, turn, time)));
        let (mut time, until) = (0.0, found.map_or(1.0, |found| found.impact.time.into()));
        while time < until {
            let apart = distance(time);
            require(apart >= -allowed, || format!("{found:?} is late: {apart:e} at {time}"))?;
            time += (apart / speed).max(until / 16.0);
        }
        let Some(MeshImpact { impact, triangle }) = found else { return Ok(()) };
        judge::unit_normal(impact.contact.normal.0)?;
        let triangle = &self.triangles[triangle as usize];
        // A shape that starts sunk is pushed out by the triangle over its lowest point, which it need not touch.
        let apart = match impact.at_start {
            true => distance(0.0).max(
                triangle.outside_by(widen(impact.contact.point_a.0))
                    - judge::point_slack(triangle, shape)
                    - 10.0 * allowed,
            ),
            false => reference::distance(triangle, &shape.moved(step, turn, until)).low,
        };
        let is_sunk = !impact.at_start && distance(until) < -allowed;
        require(!is_sunk && (apart <= allowed || !impact.contact.converged), || {
            format!("{found:?} is no first touch: {apart:e} from its triangle")
        })
    }
}

/// What is asked of a mesh.
struct Case {
    form: Form,
    pose: Pose,
    shape: Kernel<3>,
    limit: f32,
    motion: Motion,
}

impl Case {
    fn ask(&self, triangles: &[Triangle]) -> Answers {
        let answers = |level: &dyn Composite| {
            let (level, shape) = (Posed { pose: self.pose, shape: level }, self.shape.posed());
            let (shape, mut found) = (erased(&shape), Vec::new());
            let outcome = level.manifolds(&shape, self.limit, |one| found.push(one.clone()));
            (level.overlap(&shape), outcome.map(|()| found), level.sweep(&shape, self.motion))
        };
        let Form::Instance(scale) = self.form else { return answers(&build(triangles).borrowed()) };
        let shrunk = |one: &Triangle| Triangle {
            vertices: one.vertices.map(|at| at.zip(Vector(scale), |own, by| own / by)),
        };
        let mesh = build(&triangles.iter().map(shrunk).collect::<Vec<_>>());
        answers(&MeshInstance::new(mesh.borrowed()).scaled(scale).unwrap())
    }

    fn text(&self, triangles: &[Triangle]) -> String {
        let Self { form, pose, shape, limit, motion } = self;
        let corners: Vec<_> =
            triangles.iter().map(|triangle| triangle.vertices.map(|at| at.0)).collect();
        format!(
            "{} | within {limit:?} | {motion:?} | {form:?} at {pose:?} {corners:?}",
            text(&shape.body)
        )
    }

    fn judge(&self, triangles: &[Triangle]) -> Verdict {
        let (body, (overlap, manifolds, sweep)) = (&self.shape.body, self.ask(triangles));
        let (surface, place) = (
            Surface::new(triangles, self.pose, body),
            Body::point(widen(self.pose.position.0), false),
        );
        let each = surface.triangles.iter().map(|triangle| Standing::of_pair(triangle, body));
        let standing = each.fold(Standing::of_body(&place).max(Standing::of_body(body)), Ord::max);
        let truth = if standing == Standing::Ordinary { surface.distance(body) } else { 0.0 };
        standing.judge("overlap", overlap, |found| {
            require(truth.abs() <= surface.allowed || found == (truth < 0.0), || {
                format!("{found} at {truth:e}")
            })
        })?;
        standing.judge("manifolds", manifolds, |found| {
            surface.manifolds(body, truth, self.limit, &found)
        })?;
        standing
            .max(Standing::of_motion(&self.motion))
            .judge("sweep", sweep, |found| surface.sweep(body, self.motion, found))
    }
}

/// Loose triangles, slivers and blocks, with the shape brought up to one of them.
pub fn rough(input: &mut Input) {
    let scale = input.scale();
    let mut triangles: Vec<_> =
        input.triangles(20, scale).into_iter().map(|vertices| Triangle { vertices }).collect();
    if input.one_in(4) {
        triangles.extend(block(input.vector(scale), input.vector(2.0 * scale), 1));
    }
    let away = input.pick([0.0, 2.0, 100.0]);
    let mut pose = Pose::new(input.vector(away * scale), input.quaternion::<3>().into());
    let mut body = input.body::<3>(scale);
    if !triangles.is_empty() {
        let index = input.below(triangles.len());
        let near = triangles[index].vertices[0] + input.vector(scale).into();
        body.position = widen(pose.apply(near).0);
        if !input.one_in(4) {
            input.bring_near::<3>(
                &Surface::new(&triangles[index..=index], pose, &body).triangles[0],
                &mut body,
            );
        }
    }
    let (size, motion) = (body.size_and_reach().0 as f32, input.motion::<3>(scale, 2));
    let back = input.pick([0.0, 0.0, -0.5, -0.9]);
    body = body.moved(widen(motion.translation.0), widen(motion.turn.0), back);
    let (body, limit) = (input.finish::<3>(body), input.pick([0.0, 0.02, 0.3]) * size);
    pose.position = input.spoil_all(pose.position.0).into();

    let case = Case { form: Form::any(input), pose, shape: Kernel::new(body), limit, motion };
    let Err(mut fault) = case.judge(&triangles) else { return };
    // The report names only the triangles that it takes.
    for index in (0..triangles.len()).rev() {
        let fewer = [&triangles[..index], &triangles[index + 1..]].concat();
        if let Err(still) = case.judge(&fewer) {
            (triangles, fault) = (fewer, still);
        }
    }
    panic!("{fault}\n  {}", case.text(&triangles));
}

/// However a flat floor is cut up, a shape that stands on it or lands on it feels one plane.
pub fn flat(input: &mut Input) {
    let scale = input.scale();
    let mut body = input.body::<3>(scale);
    let (size, reach) = body.size_and_reach();
    let half = input.pick([4.0, 8.0]) * reach as f32;
    let side = |x: f32, cells: usize| {
        sheet([x, 0.0, -half], [half, 0.0, 0.0], [0.0, 0.0, 2.0 * half], 1 + cells as u8)
    };
    let triangles = [side(-half, input.below(8)), side(0.0, input.below(8))].concat();
    let ([x, _, z], down) = (input.wide::<3>(reach as f32), widen((-UP).0));
    // A shape is on the side that its middle is on, so it sinks by less than a quarter of its height.
    let height = body.height(down) + body.height(widen(UP.0));
    let gap = (size * input.pick([0.0, 1e-4, 0.01, -1e-4, -0.002, -0.03])).max(-height / 8.0);
    body.position = widen(narrow([x, body.height(down) + gap, z]));
    let [u, _, w] = input.vector(reach as f32);
    let (limit, motion) = (0.02 * size as f32, Motion::from([u, -0.02 * size as f32, w]));
    let allowed = Surface::new(&triangles, Pose::IDENTITY, &body).allowed;
    if Standing::of_body(&body) != Standing::Ordinary || height <= 100.0 * allowed {
        return;
    }
    let case = Case {
        form: Form::any(input),
        pose: Pose::IDENTITY,
        shape: Kernel::new(body),
        limit,
        motion,
    };
    let (_, manifolds, sweep) = case.ask(&triangles);
    let (manifolds, sweep) = (manifolds.unwrap(), sweep.unwrap());
    let is_up = |normal: Vector| (normal - UP).length() < 2e-3;
    let is_true = (f64::from(least_distance(&manifolds)) - gap).abs() <= allowed;
    let is_one_plane = is_true && manifolds.len() == 1 && is_up(manifolds[0].normal);
    assert!(is_one_plane, "a floor gives {manifolds:?}\n  {}", case.text(&triangles));
    let lands = sweep.is_some_and(|found| is_up(found.impact.contact.normal));
    assert!(lands, "a landing gives {sweep:?}\n  {}", case.text(&triangles));
}
