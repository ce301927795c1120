//! Contacts as Jolt is mostly run: with a convex radius on every sharp shape, here on both sides.

use crampon::convex::contact;
use crampon::math::Vector;
use crampon::shape::{Rounded, Shape};
use rivals::Rival;
use rivals::workloads::{Body, Kind, Pair, Query, Recipe};

use super::calls::Contact;
use super::forms::{Form, Single, Tuples};
use super::race_all;
use super::shapes::FromBody;
use crate::{options::Options, results::Row};

const GROUPS: [&str; 2] = ["contact-single (convex radius)", "contact-batch (convex radius)"];

type Blunt = Rounded<Shape<'static>>;

fn convex_radius(body: &Body) -> f32 {
    if matches!(body.kind, Kind::Sphere | Kind::Capsule) { 0.0 } else { 0.05 }
}

impl FromBody for Blunt {
    fn new(body: &Body) -> Self {
        Self { shape: FromBody::new(body), radius: convex_radius(body) }
    }
}

/// The pair moved apart by both radii, so that its distance is what it was without them.
fn spaced([a, mut b]: Pair) -> Pair {
    let found = contact(&<Shape>::posed(&a), &<Shape>::posed(&b)).expect("valid shapes");
    b.position = (Vector(b.position) + found.normal * (convex_radius(&a) + convex_radius(&b))).0;
    [a, b]
}

pub fn measure(options: &Options) -> Vec<Row> {
    let is_wanted = |recipe: &Recipe| {
        GROUPS.iter().any(|group| options.wants_group(group))
            && options.wants_workload(&recipe.name())
            && super::ours::any_kind(recipe)
    };
    let rows = |recipe: Recipe| {
        let pairs: Vec<_> = recipe.generate().into_iter().map(spaced).collect();
        let loads = [
            <Single as Form<Contact>>::load::<Blunt, Blunt>,
            <Tuples as Form<Contact>>::load::<Blunt, Blunt>,
        ];
        let ours = GROUPS.into_iter().map(String::from).zip(loads.map(|load| load(&pairs)));
        let jolt = [Rival::rounded_contact(&pairs)];
        race_all(options, &recipe.name(), pairs.len(), ours.collect(), &jolt, |_, _, _| {})
    };
    Recipe::all(Query::Contact).into_iter().filter(is_wanted).flat_map(rows).collect()
}
