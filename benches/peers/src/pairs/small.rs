//! The shortest queries beside parry: pairs with a ball, two dimensions, points, the ground and one ray on one triangle.

use crampon::{
    QueryError,
    ray::{Hit, Ray},
    shape::Triangle,
};
use rivals::Rival;
use rivals::workloads::worlds::{Stage, Task, World};
use rivals::workloads::{Kind, NONE, PAIRS, Query, Recipe};

use super::calls::*;
use super::contender::{Answer, Contender, contender};
use super::forms::{Any, Form, Prepared, Single};
use super::race_all;
use crate::{options::Options, results::Row};

const GROUPS: [&str; 2] = ["small-single", "small-single (unprepared)"];

pub fn measure(options: &Options) -> Vec<Row> {
    if !options.wants_group(GROUPS[0]) {
        return Vec::new();
    }
    let groups = [
        rows::<Overlap>(options, "overlap"),
        rows::<Distance>(options, "distance"),
        rows::<Contact>(options, "contact"),
        rows::<Sweep>(options, "sweep"),
        rows::<Contains>(options, "contains"),
        rows::<ClosestPoint>(options, "closest"),
        rows::<GroundContact>(options, "ground"),
        rows::<GroundSweep>(options, "ground-sweep"),
        ray_on_triangle(options),
    ];
    groups.into_iter().flatten().collect()
}

/// Of a query's corners, those with a ball or a point, or in the plane; but none with a large hull.
fn is_small(recipe: &Recipe) -> bool {
    let has = |kind| recipe.kinds.iter().any(|kinds| kinds[0] == kind);
    (recipe.flat || has(Kind::Sphere) || has(Kind::Point))
        && !has(Kind::Link18)
        && !has(Kind::Hull1000)
}

fn rows<C: Call<2> + Call<3>>(options: &Options, name: &str) -> Vec<Row> {
    let query: Query = <C as Call<3>>::QUERY;
    let mut rows = Vec::new();
    for recipe in Recipe::corners(query, PAIRS).into_iter().filter(is_small) {
        let workload = format!("{name}/{}", recipe.family);
        if options.wants_workload(&workload) {
            let loads = match recipe.flat {
                true => [
                    <Prepared as Form<C, 2>>::load::<Any<2>, Any<2>>,
                    <Single as Form<C, 2>>::load::<Any<2>, Any<2>>,
                ],
                false => {
                    [<Prepared as Form<C>>::load::<Any, Any>, <Single as Form<C>>::load::<Any, Any>]
                }
            };
            let pairs = recipe.generate();
            let ours = GROUPS.into_iter().map(String::from).zip(loads.map(|load| load(&pairs)));
            let rivals = Rival::parry_on_pairs(query, recipe.flat, &pairs);
            rows.extend(race_all(
                options,
                &workload,
                pairs.len(),
                ours.collect(),
                &rivals,
                |_, _, _| {},
            ));
        }
    }
    rows
}

fn ray_on_triangle(options: &Options) -> Vec<Row> {
    let (workload, world) = ("ray/triangle", World { stage: Stage::Foliage, count: PAIRS });
    if !options.wants_workload(workload) {
        return Vec::new();
    }
    let load = |group: &str| -> (String, Box<dyn Contender>) {
        let (sights, patches) = world.sights_and_patches(PAIRS);
        let pairs: Vec<_> = sights
            .into_iter()
            .zip(patches)
            .map(|([origin, direction], [a, b, c])| {
                (Ray::new(origin, direction), Triangle::new(a, b, c))
            })
            .collect();
        let number =
            |hit: &Answer<Option<Hit>>| hit.map_or(f32::NAN, |hit| hit.map_or(NONE, |hit| hit.d));
        let ours = contender(PAIRS, Err(QueryError::Undecided), number, move |range, hits| {
            pairs[range]
                .iter()
                .zip(hits)
                .for_each(|((ray, triangle), hit)| *hit = ray.hit(triangle));
        });
        (group.into(), ours)
    };
    let rivals = Rival::parry_on_world(Task::Patch, world, PAIRS);
    race_all(options, workload, PAIRS, GROUPS.map(load).into(), &rivals, |_, _, _| {})
}
