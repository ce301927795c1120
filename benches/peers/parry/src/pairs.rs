//! The routes for a pair of convex shapes. This file is a module of each dimension.

use std::hint::black_box;

use super::parry::{
    math::{Pose, Vector},
    query::{
        self, Contact, ContactManifold, DefaultQueryDispatcher, NonlinearRigidMotion,
        PersistentQueryDispatcher, PointQuery, Ray, RayCast, ShapeCastHit, ShapeCastOptions,
        SimplexCache, Sweep, SweepToiStatus, ToiProxy, details,
        gjk::{self, CsoPoint, GJKResult, VoronoiSimplex},
        sweep_toi::proxy_distance,
    },
    shape::{Ball, Capsule, HalfSpace, Shape},
};
use super::{Solid, pose, spin, turned, vector};
use crate::{
    Name, Route,
    workloads::{self, Body, Kind, MARGIN, NONE, Query},
};

pub type Manifold = ContactManifold<(), ()>;

const GROUND: HalfSpace = HalfSpace { normal: Vector::Y };

impl Solid {
    pub fn shape(&self) -> &dyn Shape {
        with_shape!(self, shape => shape)
    }

    fn radius(&self) -> f32 {
        match self {
            Self::Sphere(Ball { radius }) | Self::Capsule(Capsule { radius, .. }) => *radius,
            _ => 0.0,
        }
    }

    fn proxy(&self) -> ToiProxy<'_> {
        ToiProxy::from_shape(self.shape()).expect("the shape is a rounded point cloud")
    }
}

struct Pair {
    a: Solid,
    b: Solid,
    pose_a: Pose,
    pose_b: Pose,
    motion: Vector,
    turn: f32,
}

impl Pair {
    fn new([a, b]: &[Body; 2]) -> Self {
        let (pose_a, pose_b, motion, turn) = (pose(a), pose(b), vector(b.motion), b.turn());
        Self { a: Solid::new(a), b: Solid::new(b), pose_a, pose_b, motion, turn }
    }

    fn relative(&self) -> Pose {
        self.pose_a.inv_mul(&self.pose_b)
    }

    fn radii(&self) -> f32 {
        self.a.radius() + self.b.radius()
    }

    /// Takes a contact from the shapes' own frames to the world.
    fn local_contact(&self, mut contact: Option<Contact>) -> f32 {
        if let Some(contact) = &mut contact {
            contact.transform_by_mut(&self.pose_a, &self.pose_b);
        }
        world_contact(contact)
    }

    fn impact(&self, hit: Option<ShapeCastHit>) -> f32 {
        hit.map_or(NONE, |hit| black_box(hit.transform1_by(&self.pose_a)).time_of_impact)
    }
}

fn world_contact(contact: Option<Contact>) -> f32 {
    black_box(contact).map_or(NONE, |contact| contact.dist)
}

pub fn verdict(overlapping: bool) -> f32 {
    if overlapping { 0.0 } else { NONE }
}

fn overlap(pair: &Pair) -> f32 {
    let answer =
        query::intersection_test(&pair.pose_a, pair.a.shape(), &pair.pose_b, pair.b.shape());
    verdict(answer.unwrap().intersecting)
}

fn gjk_overlap(pair: &Pair) -> f32 {
    let (relative, radii, simplex) = (&pair.relative(), pair.radii(), &mut VoronoiSimplex::new());
    let direction = relative.translation.try_normalize().unwrap_or(Vector::X);
    let result = with_cores!(
        {
            simplex.reset(CsoPoint::from_shapes(relative, a, b, direction));
            gjk::closest_points(relative, a, b, radii, false, simplex)
        },
        a = pair.a,
        b = pair.b
    );
    verdict(match result {
        GJKResult::Proximity(_) => radii > 0.0,
        result => result == GJKResult::Intersection,
    })
}

fn contact(pair: &Pair) -> f32 {
    world_contact(
        query::contact(&pair.pose_a, pair.a.shape(), &pair.pose_b, pair.b.shape(), 0.0).unwrap(),
    )
}

fn gjk_contact(pair: &Pair) -> f32 {
    let (relative, radii) = (&pair.relative(), pair.radii());
    let cores = with_cores!(
        details::contact_support_map_support_map(relative, a, b, radii),
        a = pair.a,
        b = pair.b
    );
    pair.local_contact(cores.map(|mut contact| {
        contact.point1 += contact.normal1 * pair.a.radius();
        contact.point2 += contact.normal2 * pair.b.radius();
        contact.dist -= radii;
        contact
    }))
}

fn cold_manifold(pair: &Pair, manifold: &mut Manifold) -> f32 {
    manifold.clear();
    manifold.local_n1 = Vector::ZERO;
    warm_manifold(pair, manifold)
}

fn warm_manifold(pair: &Pair, manifold: &mut Manifold) -> f32 {
    let (a, b) = (pair.a.shape(), pair.b.shape());
    DefaultQueryDispatcher
        .contact_manifold_convex_convex(&pair.relative(), a, b, None, None, 0.0, manifold)
        .unwrap();
    deepest(pair, manifold)
}

/// Only the deepest point is taken to the world's frame, which favours parry.
fn kept_manifold(pair: &Pair, manifold: &mut Manifold) -> f32 {
    let (a, b) = (pair.a.shape(), pair.b.shape());
    DefaultQueryDispatcher
        .contact_manifold_convex_convex(&pair.relative(), a, b, None, None, MARGIN, manifold)
        .unwrap();
    deepest_within(pair, manifold, MARGIN)
}

fn deepest(pair: &Pair, manifold: &Manifold) -> f32 {
    deepest_within(pair, manifold, 0.0)
}

fn deepest_within(pair: &Pair, manifold: &Manifold, margin: f32) -> f32 {
    let deepest = manifold.find_deepest_contact().filter(|point| point.dist <= margin);
    pair.local_contact(deepest.map(|point| {
        Contact::new(
            point.local_p1,
            point.local_p2,
            manifold.local_n1,
            manifold.local_n2,
            point.dist,
        )
    }))
}

fn distance(pair: &Pair) -> f32 {
    query::distance(&pair.pose_a, pair.a.shape(), &pair.pose_b, pair.b.shape()).unwrap().distance
}

fn gjk_distance(pair: &Pair) -> f32 {
    let (relative, simplex) = (&pair.relative(), &mut VoronoiSimplex::new());
    // parry's default first direction points away from the other shape.
    let towards = Some(relative.translation);
    let cores = with_cores!(
        details::distance_support_map_support_map_with_params(relative, a, b, simplex, towards),
        a = pair.a,
        b = pair.b
    );
    (cores - pair.radii()).max(0.0)
}

fn cloud_distance(pair: &Pair) -> f32 {
    let cache = &mut SimplexCache::default();
    proxy_distance(&pair.relative(), &pair.a.proxy(), &pair.b.proxy(), true, cache).distance
}

pub fn cast_options(target_distance: f32) -> ShapeCastOptions {
    ShapeCastOptions { target_distance, ..ShapeCastOptions::with_max_time_of_impact(1.0) }
}

fn sweep(pair: &Pair) -> f32 {
    let (a, b, options) = (pair.a.shape(), pair.b.shape(), cast_options(0.0));
    pair.impact(
        query::cast_shapes(&pair.pose_a, Vector::ZERO, a, &pair.pose_b, pair.motion, b, options)
            .unwrap(),
    )
}

fn gjk_sweep(pair: &Pair) -> f32 {
    let (relative, options) = (&pair.relative(), cast_options(pair.radii()));
    let motion = pair.pose_a.rotation.inverse() * pair.motion;
    pair.impact(with_cores!(
        details::cast_shapes_support_map_support_map(relative, motion, a, b, options),
        a = pair.a,
        b = pair.b
    ))
}

fn cloud_sweep(pair: &Pair, turn: Option<f32>) -> f32 {
    // The sweep stops this far from touching, so it is held to the accuracy asked of the others.
    const SLOP: f32 = 1e-4;
    let Pose { translation, rotation, .. } = pair.pose_b;
    let rotation = turn.map_or(rotation, |angle| turned(angle) * rotation);
    let end = Pose::from_parts(translation + pair.motion, rotation);
    let still = Sweep::from_poses(&pair.pose_a, &pair.pose_a, Vector::ZERO);
    let moving = Sweep::from_poses(&pair.pose_b, &end, Vector::ZERO);
    let hit =
        query::sweep_time_of_impact(&pair.a.proxy(), &still, &pair.b.proxy(), &moving, 1.0, SLOP);
    if black_box(hit).status == SweepToiStatus::Separated { NONE } else { hit.fraction }
}

fn turning_sweep(pair: &Pair) -> f32 {
    let still = NonlinearRigidMotion::constant_position(pair.pose_a);
    let moving = NonlinearRigidMotion::new(pair.pose_b, Vector::ZERO, pair.motion, spin(pair.turn));
    let (a, b) = (pair.a.shape(), pair.b.shape());
    pair.impact(query::cast_shapes_nonlinear(&still, a, &moving, b, 0.0, 1.0, true).unwrap())
}

/// The gap of a ball from any shape, or of two capsules, by its closed form; negative where they overlap.
fn direct_gap(pair: &Pair) -> f32 {
    match (&pair.a, &pair.b) {
        (Solid::Sphere(_), Solid::Sphere(_)) => {
            pair.pose_a.translation.distance(pair.pose_b.translation) - pair.radii()
        }
        (Solid::Capsule(a), Solid::Capsule(b)) => {
            details::distance_segment_segment(&pair.relative(), &a.segment, &b.segment)
                - pair.radii()
        }
        (ball, other) => {
            let center = pair.pose_a.translation;
            with_shape!(other, shape => shape.distance_to_point(&pair.pose_b, center, true))
                - ball.radius()
        }
    }
}

fn direct_contact(pair: &Pair) -> f32 {
    let relative = &pair.relative();
    pair.local_contact(match (&pair.a, &pair.b) {
        (Solid::Sphere(a), Solid::Sphere(b)) => details::contact_ball_ball(relative, a, b, 0.0),
        (Solid::Sphere(a), other) => {
            with_shape!(other, b => details::contact_ball_convex_polyhedron(relative, a, b, 0.0))
        }
        _ => unreachable!("the route is for balls"),
    })
}

fn ground_contact(pair: &Pair) -> f32 {
    let contact = with_shape!(&pair.b, shape => {
        details::contact_halfspace_support_map(&pair.pose_b, &GROUND, shape, 0.0)
    });
    world_contact(contact.map(|mut contact| {
        contact.transform_by_mut(&Pose::IDENTITY, &pair.pose_b);
        contact
    }))
}

fn ground_manifold(pair: &Pair, manifold: &mut Manifold) -> f32 {
    manifold.clear();
    DefaultQueryDispatcher
        .contact_manifold_convex_convex(
            &pair.pose_b,
            &GROUND,
            pair.b.shape(),
            None,
            None,
            0.0,
            manifold,
        )
        .unwrap();
    deepest(pair, manifold)
}

fn ground_sweep(pair: &Pair) -> f32 {
    let (pose, options) = (&pair.pose_b, cast_options(0.0));
    let hit = with_shape!(&pair.b, shape => {
        details::cast_shapes_halfspace_support_map(pose, pair.motion, &GROUND, shape, options)
    });
    black_box(hit).map_or(NONE, |hit| hit.time_of_impact)
}

fn cast(pair: &Pair) -> f32 {
    let ray = Ray::new(pair.pose_b.translation, pair.motion);
    let hit = with_shape!(&pair.a, shape => shape.cast_ray_and_get_normal(&pair.pose_a, &ray, f32::MAX, true));
    black_box(hit).map_or(NONE, |hit| hit.time_of_impact)
}

fn contains(pair: &Pair) -> f32 {
    verdict(
        with_shape!(&pair.a, shape => PointQuery::contains_point(shape, &pair.pose_a, pair.pose_b.translation)),
    )
}

fn closest_point(pair: &Pair) -> f32 {
    let point = pair.pose_b.translation;
    let nearest = with_shape!(&pair.a, shape => shape.project_point(&pair.pose_a, point, true));
    black_box(nearest.point).x - pair.pose_a.translation.x
}

fn bounds(pair: &Pair) -> f32 {
    black_box(with_shape!(&pair.a, shape => shape.compute_aabb(&pair.pose_a))).extents().x
}

/// The route at `index` among those that answer `query` for these pairs.
pub fn route(query: Query, index: usize, pairs: &[workloads::Pair]) -> Option<Route> {
    let clouds =
        !pairs.as_flattened().iter().any(|body| matches!(body.kind, Kind::Cylinder | Kind::Cone));
    let balls = pairs.iter().all(|[a, _]| a.kind == Kind::Sphere);
    let round = balls || pairs.as_flattened().iter().all(|body| body.kind == Kind::Capsule);
    let mut suited = 0..;
    /// A macro, so that each route is compiled into a loop of its own.
    macro_rules! routes {
        ($($query:pat, $name:literal $(if $suits:ident)? => $maker:ident($answer:expr),)*) => {
            $(if matches!(query, $query) $(&& $suits)? && suited.next() == Some(index) {
                return Some($maker($name, query, pairs, $answer));
            })*
        };
    }
    routes! {
        Query::Overlap, c"parry" => plain(overlap),
        Query::Overlap, c"parry-gjk" => plain(gjk_overlap),
        Query::Contact | Query::WarmContact, c"parry" => plain(contact),
        Query::Contact | Query::WarmContact, c"parry-gjk" => plain(gjk_contact),
        Query::Contact | Query::WarmContact | Query::Manifold | Query::WarmManifold, c"parry-manifold" => reusing(cold_manifold),
        Query::KeptManifold, c"parry-kept" => keeping(kept_manifold),
        Query::Distance, c"parry" => plain(distance),
        Query::Distance, c"parry-gjk" => plain(gjk_distance),
        Query::Distance, c"parry-proxy" if clouds => plain(cloud_distance),
        Query::Sweep, c"parry" => plain(sweep),
        Query::Sweep, c"parry-gjk" => plain(gjk_sweep),
        Query::Sweep, c"parry-proxy" if clouds => plain(|pair| cloud_sweep(pair, None)),
    }
    #[cfg(feature = "corners")]
    routes! {
        Query::Overlap, c"parry-direct" if round => plain(|pair| verdict(direct_gap(pair) <= 0.0)),
        Query::Contact | Query::WarmContact, c"parry-direct" if balls => plain(direct_contact),
        Query::WarmContact | Query::WarmManifold, c"parry-kept" => keeping(warm_manifold),
        Query::Distance, c"parry-direct" if round => plain(|pair| direct_gap(pair).max(0.0)),
        Query::TurningSweep, c"parry" => plain(turning_sweep),
        Query::TurningSweep, c"parry-proxy" if clouds => plain(|pair| cloud_sweep(pair, Some(pair.turn))),
        Query::GroundContact, c"parry-direct" => plain(ground_contact),
        Query::GroundManifold, c"parry-manifold" => reusing(ground_manifold),
        Query::GroundSweep, c"parry-direct" => plain(ground_sweep),
        Query::Cast, c"parry-direct" => plain(cast),
        Query::Contains, c"parry-direct" => plain(contains),
        Query::ClosestPoint, c"parry-direct" => plain(closest_point),
        Query::Bounds, c"parry-direct" => plain(bounds),
    }
    None
}

/// A loop over the pairs, whose `answer` is also given each pair's index.
fn indexed(
    name: Name,
    query: Query,
    pairs: &[workloads::Pair],
    mut answer: impl FnMut(&Pair, usize) -> f32 + 'static,
) -> Route {
    let load = |frame: Vec<_>| frame.iter().map(Pair::new).collect();
    let mut frames: Vec<Vec<_>> = query.frames(pairs).into_iter().map(load).collect();
    Route::new(name, move |answers| {
        frames.reverse();
        for (index, (pair, slot)) in frames[0].iter().zip(answers).enumerate() {
            *slot = answer(pair, index);
        }
    })
}

fn plain(
    name: Name,
    query: Query,
    pairs: &[workloads::Pair],
    answer: impl Fn(&Pair) -> f32 + 'static,
) -> Route {
    indexed(name, query, pairs, move |pair, _| answer(pair))
}

/// One manifold serves all pairs, for its allocation alone.
fn reusing(
    name: Name,
    query: Query,
    pairs: &[workloads::Pair],
    answer: impl Fn(&Pair, &mut Manifold) -> f32 + 'static,
) -> Route {
    let mut manifold = Manifold::new();
    indexed(name, query, pairs, move |pair, _| answer(pair, &mut manifold))
}

/// Each pair keeps its manifold from frame to frame.
fn keeping(
    name: Name,
    query: Query,
    pairs: &[workloads::Pair],
    answer: impl Fn(&Pair, &mut Manifold) -> f32 + 'static,
) -> Route {
    let mut manifolds = vec![Manifold::new(); pairs.len()];
    indexed(name, query, pairs, move |pair, index| answer(pair, &mut manifolds[index]))
}
