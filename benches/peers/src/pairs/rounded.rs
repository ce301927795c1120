//! Contacts as Jolt is mostly run: with a convex radius on every sharp shape, here on both sides.

use crampon::convex::contact;
use crampon::math::Vector;
use crampon::shape::{Rounded, Shape};
use rivals::Rival;
use rivals::workloads::{Body, Kind, Pair, Query, Recipe};

use super::calls::Contact;
use super::forms::{Form, Single, Tuples};
use super::shapes::FromBody;
use super::{agree, count_disagreements};
use crate::results::{Peer, Row};
use crate::{options::Options, timing::race};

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
        let mut single = <Single as Form<Contact>>::load::<Blunt, Blunt>(&pairs);
        let mut batch = <Tuples as Form<Contact>>::load::<Blunt, Blunt>(&pairs);
        let (jolt, mut theirs) = (Rival::rounded_contact(&pairs), vec![f32::NAN; pairs.len()]);
        let times = race(
            options,
            pairs.len(),
            &mut [&mut || single.pass(usize::MAX), &mut || batch.pass(usize::MAX), &mut || {
                jolt.answer(&mut theirs)
            }],
        );
        [(0, single), (1, batch)].map(|(at, ours)| Row {
            group: GROUPS[at].into(),
            workload: recipe.name(),
            ours_ns: times[at],
            peers: vec![Peer {
                name: jolt.name.into(),
                ns: times[2],
                disagreements: count_disagreements(&ours.numbers(), &theirs, agree),
            }],
            compared: pairs.len(),
            note: String::new(),
        })
    };
    Recipe::all(Query::Contact).into_iter().filter(is_wanted).flat_map(rows).collect()
}
