//! crampon's side of the convex groups. `benches/convex.rs` includes this file too.

use crampon::shape::{Capsule, Cone, Cuboid, Cylinder, Hull};

use super::{
    calls::{Call, Contact, Distance, KeptManifold, Manifold, Overlap, Portal, Sweep},
    contender::Contender,
    forms::{Any, Form, Load, Prepared, Single, Tuples},
    workloads::{Kind, Pair, Query, Recipe},
};

/// The types that hold a workload's shapes.
#[derive(Clone, Copy)]
pub enum Types {
    /// The shapes' own, where the workload has one kind on each side.
    Concrete,
    Enum,
}

/// A group of rows: one call, on some of the workloads.
pub struct Group {
    pub name: &'static str,
    pub query: Query,
    pub includes: fn(&Recipe) -> bool,
    pub load: fn(&Recipe, &[Pair], Types) -> Box<dyn Contender>,
    /// For a group of prepared bodies, the same call without them.
    pub unprepared: Option<Load>,
}

const fn group<C: Call<3>, F: Form<C>>(name: &'static str, includes: fn(&Recipe) -> bool) -> Group {
    Group { name, query: C::QUERY, includes, load: load::<C, F>, unprepared: None }
}

/// The mix of primitives stands in for the mix of all kinds only where hulls are left out.
pub fn any_kind(recipe: &Recipe) -> bool {
    recipe.has_hulls() || !recipe.is_mix()
}

fn primitives(recipe: &Recipe) -> bool {
    !recipe.has_hulls()
}

fn boxes_capsules_and_cylinders(recipe: &Recipe) -> bool {
    recipe
        .kinds
        .iter()
        .all(|kinds| matches!(kinds, [Kind::Cuboid | Kind::Capsule | Kind::Cylinder]))
}

pub const OVERLAP: &[Group] = &[
    // libccd and Jolt are given each body's matrix.
    Group {
        unprepared: Some(<Single as Form<Overlap>>::load::<Any, Any>),
        ..group::<Overlap, Prepared>("overlap-single", any_kind)
    },
    group::<Overlap, Tuples>("overlap-batch", primitives),
    group::<Overlap, Tuples>("overlap-batch-hull", Recipe::has_hulls),
];
pub const PORTAL: &[Group] = &[group::<Portal, Tuples>("portal-batch", primitives)];
pub const CONTACT: &[Group] = &[
    group::<Contact, Single>("contact-single", any_kind),
    group::<Contact, Tuples>("contact-batch", any_kind),
];
/// The batches are held against peers that only find a contact, which is less work.
pub const MANIFOLD_BATCH: &[Group] = &[
    Group {
        query: Query::Contact,
        ..group::<Manifold, Tuples>("manifold-batch", boxes_capsules_and_cylinders)
    },
    Group {
        query: Query::Contact,
        ..group::<Manifold, Tuples>("manifold-batch-hull", Recipe::has_hulls)
    },
];
pub const MANIFOLD: &[Group] = &[group::<Manifold, Single>("manifold-single", any_kind)];
pub const KEPT: &[Group] = &[
    group::<KeptManifold, Tuples>("manifold-kept", any_kind),
    group::<KeptManifold, Single>("manifold-kept-single", any_kind),
];
pub const DISTANCE: &[Group] = &[group::<Distance, Single>("distance-single", any_kind)];
pub const SWEEP: &[Group] = &[group::<Sweep, Single>("sweep-single", any_kind)];

fn load<C, F: Form<C>>(recipe: &Recipe, pairs: &[Pair], types: Types) -> Box<dyn Contender> {
    let load = match (types, recipe.kinds) {
        (Types::Concrete, [[Kind::Cuboid], [Kind::Cuboid]]) => F::load::<Cuboid, Cuboid>,
        (Types::Concrete, [[Kind::Capsule], [Kind::Cuboid]]) => F::load::<Capsule, Cuboid>,
        (Types::Concrete, [[Kind::Cylinder], [Kind::Cylinder]]) => F::load::<Cylinder, Cylinder>,
        (Types::Concrete, [[Kind::Cylinder], [Kind::Cuboid]]) => F::load::<Cylinder, Cuboid>,
        (Types::Concrete, [[Kind::Cone], [Kind::Capsule]]) => F::load::<Cone, Capsule>,
        (Types::Concrete, [[Kind::Hull16 | Kind::Hull64], _]) => F::load::<Hull, Hull>,
        _ => F::load::<Any, Any>,
    };
    load(pairs)
}
