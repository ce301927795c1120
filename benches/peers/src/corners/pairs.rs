//! The corners of the convex queries.

use std::io;

use crampon::shape::{Capsule, Cuboid, Hull, Sphere};
use rivals::{
    Rival,
    workloads::{Kind, Pair, Query, Recipe},
};

use super::{Entry, Report, Role, SIZES, Trial};
use crate::{
    options::Options,
    pairs::{
        calls::*,
        forms::{Any, Form, Load, Single, Slice, Tuples, indexed, one_to_many, zipped},
        shapes::Octahedron,
    },
};

/// A line of the table, and its loader for each workload that it suits.
type Interface = (&'static str, Role, fn(&Recipe) -> Option<Load>);

fn groups() -> Vec<(&'static str, Query, Vec<Interface>)> {
    vec![
        #[cfg(feature = "corner-overlap")]
        ("overlap", Query::Overlap, on_pairs::<Overlap>()),
        #[cfg(feature = "corner-portal")]
        ("portal", Query::Portal, on_pairs::<Portal>()),
        #[cfg(feature = "corner-distance")]
        ("distance", Query::Distance, on_pairs::<Distance>()),
        #[cfg(feature = "corner-contact")]
        ("contact-cold", Query::Contact, on_pairs::<Contact>()),
        #[cfg(feature = "corner-contact")]
        ("contact-warm", Query::WarmContact, warm::<WarmContact, Contact>()),
        #[cfg(feature = "corner-manifold")]
        ("manifold-cold", Query::Manifold, on_pairs::<Manifold>()),
        #[cfg(feature = "corner-manifold")]
        ("manifold-warm", Query::WarmManifold, warm::<WarmManifold, Manifold>()),
        #[cfg(feature = "corner-sweep")]
        ("sweep-straight", Query::Sweep, on_pairs::<Sweep>()),
        #[cfg(feature = "corner-sweep")]
        ("sweep-turning", Query::TurningSweep, on_pairs::<TurningSweep>()),
        #[cfg(feature = "corner-ground")]
        (
            "ground-contact",
            Query::GroundContact,
            vec![alone::<GroundContact>(), ("batch", Role::Batch, as_enum::<GroundContact, Slice>)],
        ),
        #[cfg(feature = "corner-ground")]
        ("ground-manifold", Query::GroundManifold, vec![alone::<GroundManifold>()]),
        #[cfg(feature = "corner-ground")]
        ("ground-sweep", Query::GroundSweep, vec![alone::<GroundSweep>()]),
        #[cfg(feature = "corner-shape")]
        (
            "shape-cast",
            Query::Cast,
            vec![
                alone::<Cast>(),
                ("batch", Role::Batch, |recipe| {
                    as_enum::<Cast, Slice>(recipe).filter(|_| recipe.around_one)
                }),
            ],
        ),
        #[cfg(feature = "corner-shape")]
        ("shape-contains", Query::Contains, vec![alone::<Contains>()]),
        #[cfg(feature = "corner-shape")]
        ("shape-closest-point", Query::ClosestPoint, vec![alone::<ClosestPoint>()]),
        #[cfg(feature = "corner-shape")]
        ("shape-bounds", Query::Bounds, vec![alone::<Bounds>()]),
    ]
}

fn on_pairs<C: Batched<2> + Batched<3>>() -> Vec<Interface> {
    vec![
        ("single", Role::Single, as_own::<C, Single>),
        ("batch", Role::Batch, as_own::<C, Tuples>),
        ("zipped", Role::Batch, |recipe| recipe.around_one.then_some(zipped::<C>)),
        ("indexed", Role::Batch, |recipe| recipe.around_one.then_some(indexed::<C>)),
        ("one-to-many", Role::Batch, |recipe| recipe.around_one.then_some(one_to_many::<C>)),
    ]
}

fn warm<C: Batched<2> + Batched<3>, Cold: Call<2> + Call<3>>() -> Vec<Interface> {
    let mut interfaces = on_pairs::<C>();
    interfaces.insert(1, ("single, cold", Role::Cold, as_own::<Cold, Single>));
    interfaces
}

fn alone<C: Call<2> + Call<3>>() -> Interface {
    ("single", Role::Single, as_enum::<C, Single>)
}

fn as_enum<C, F: Form<C, 2> + Form<C, 3>>(recipe: &Recipe) -> Option<Load> {
    Some(if recipe.flat {
        <F as Form<C, 2>>::load::<Any<2>, Any<2>>
    } else {
        <F as Form<C>>::load::<Any, Any>
    })
}

/// The shapes' own types for the quickest pairs and for hulls. Each takes seconds to compile, so the rest use the enum.
fn as_own<C, F: Form<C, 2> + Form<C, 3>>(recipe: &Recipe) -> Option<Load> {
    Some(match recipe.kinds {
        _ if recipe.flat => return as_enum::<C, F>(recipe),
        [[Kind::Sphere], [Kind::Sphere]] => <F as Form<C>>::load::<Sphere, Sphere>,
        [[Kind::Sphere], [Kind::Cuboid]] => <F as Form<C>>::load::<Sphere, Cuboid>,
        [[Kind::Capsule], [Kind::Capsule]] => <F as Form<C>>::load::<Capsule, Capsule>,
        [[Kind::Hull8 | Kind::Link18 | Kind::Hull1000, ..], _] => {
            <F as Form<C>>::load::<Hull, Hull>
        }
        [[Kind::Octahedron], _] => <F as Form<C>>::load::<Octahedron, Octahedron>,
        _ => return as_enum::<C, F>(recipe),
    })
}

pub fn measure(options: &Options, report: &mut Report) -> io::Result<()> {
    let [.., ordinary, largest] = SIZES;
    for (group, query, interfaces) in
        groups().into_iter().filter(|(name, ..)| options.wants_group(name))
    {
        let recipes = Recipe::corners(query, if options.quick { 2100 } else { ordinary });
        for recipe in recipes.iter().filter(|recipe| options.wants_workload(&recipe.name())) {
            let entries = |pairs: &[Pair], sizes: &[usize]| {
                let mut entries = Vec::new();
                for &size in sizes.iter().filter(|&&size| size <= pairs.len()) {
                    for &(name, role, load) in &interfaces {
                        entries.extend(load(recipe).map(|load| Entry {
                            name,
                            role,
                            size,
                            contender: load(pairs),
                        }));
                    }
                }
                entries
            };
            // A warm query's first round is cold.
            let rounds = query.frames(&[]).len();
            let (mut trial, pairs) = (Trial::new(group, &recipe.name()), recipe.generate());
            let rivals = Rival::parry_on_pairs(query, recipe.flat, &pairs);
            trial.race(rounds + 1, pairs.len(), entries(&pairs, &SIZES), &rivals);
            // The first workload alone goes on to the largest size, as its pairs repeated.
            if pairs.len() == ordinary && recipe.name() == recipes[0].name() {
                trial.race(
                    rounds,
                    largest,
                    entries(&pairs.repeat(largest / ordinary), &[largest]),
                    &[],
                );
            }
            report.add(&trial)?;
        }
    }
    Ok(())
}
