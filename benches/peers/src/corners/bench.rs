//! Loads and times the queries on a world: patches, a grid, a mesh or a scene.

use std::io;

use crampon::{
    QueryError,
    math::Vector,
    ray::{Outcome, Ray},
    shape::Posed,
};
use rivals::{
    Rival,
    workloads::{
        NONE,
        worlds::{Sight, Stage, Task, World},
    },
};

use super::{Entry, Report, Role, SIZES, Trial};
use crate::{
    options::Options,
    pairs::{
        calls::verdict,
        contender::{Answer, Contender, contender},
        forms::Any,
        shapes::FromBody,
    },
};

pub const MILLION: usize = 1_000_000;
/// The mesh that also takes a million rays in one call.
pub const TERRAIN: World = world(Stage::Terrain, 10_000);

pub const fn world(stage: Stage, count: usize) -> World {
    World { stage, count }
}

pub type Boxed<'a> = Box<dyn Contender + 'a>;
/// A line of the table, and its loader for a number of items.
pub type Interface<'a> = (&'static str, Role, Box<dyn Fn(usize) -> Boxed<'a> + 'a>);

/// A line of the table, and its loader for a change to a whole world.
pub type Change = (&'static str, Role, fn(Task, World) -> Boxed<'static>);

/// A loop of single calls over the items that `items` makes.
pub fn single<'a, I: 'a, T: Clone + 'a>(
    items: impl Fn(usize) -> Vec<I> + 'a,
    number: fn(&T) -> f32,
    ask: impl Fn(&I) -> Answer<T> + Copy + 'a,
) -> Interface<'a> {
    let load = move |count| {
        let items = items(count);
        let number = move |answer: &Answer<T>| answer.as_ref().map_or(f32::NAN, number);
        contender(count, Err(QueryError::Undecided), number, move |range, answers| {
            items[range].iter().zip(answers).for_each(|(item, answer)| *answer = ask(item));
        })
    };
    ("single", Role::Single, Box::new(load))
}

pub fn batch<'a, I: 'a, T: Clone + 'a>(
    items: impl Fn(usize) -> Vec<I> + 'a,
    (blank, number): (T, fn(&T) -> f32),
    ask: impl Fn(&[I], &mut [T]) -> Result<(), crampon::Error> + Copy + 'a,
) -> Interface<'a> {
    let load = move |count| {
        let items = items(count);
        contender(count, blank.clone(), number, move |range, answers| {
            ask(&items[range], answers).unwrap()
        })
    };
    ("batch", Role::Batch, Box::new(load))
}

/// One call for a whole world, which writes a number for each of its triangles or shapes.
pub fn whole<'a>(world: World, mut ask: impl FnMut(&mut [f32]) + 'a) -> Boxed<'a> {
    contender(world.count * world.changes(), 0.0, f32::clone, move |_, numbers| {
        numbers.fill(0.0);
        ask(numbers);
    })
}

pub struct Bench<'a> {
    pub options: &'a Options,
    pub report: &'a mut Report,
}

impl Bench<'_> {
    fn wants(&self, group: &str, workload: &str) -> bool {
        self.options.wants_group(group) && self.options.wants_workload(workload)
    }

    /// Times queries on one world, by the number in a call.
    pub fn ask(
        &mut self,
        group: &str,
        task: Task,
        world: World,
        interfaces: &[Interface],
    ) -> io::Result<()> {
        let is_large = world.count == MILLION && world.stage != Stage::Grid;
        if !self.wants(group, &world.name()) || self.options.quick && is_large {
            return Ok(());
        }
        let takes_shapes = matches!(task, Task::Overlap | Task::Manifolds | Task::Sweep);
        let items = match (takes_shapes, world.stage == Stage::Slivers) {
            (true, true) => 100,
            (true, _) | (_, true) => 700,
            _ if self.options.quick => 2100,
            _ => 10_000,
        };
        let mut trial = Trial { is_large, ..Trial::new(group, &world.name()) };
        let entries = |items: usize, sizes: &[usize]| {
            let mut entries = Vec::new();
            // Without a batch, the size of a call means nothing.
            let sizes = sizes
                .iter()
                .filter(|&&size| size <= items && (interfaces.len() > 1 || size >= 100));
            for &size in sizes {
                for &(name, role, ref load) in interfaces {
                    entries.push(Entry { name, role, size, contender: load(items) });
                }
            }
            entries
        };
        trial.race(2, items, entries(items, &SIZES), &Rival::parry_on_world(task, world, items));
        if items == 10_000 && (task == Task::Patch || world == TERRAIN) {
            trial.race(1, MILLION, entries(MILLION, &[MILLION]), &[]);
        }
        self.report.add(&trial)
    }

    /// Times a change to a whole world, by the world's size.
    pub fn change(
        &mut self,
        group: &str,
        task: Task,
        stage: Stage,
        lines: &[Change],
    ) -> io::Result<()> {
        let name = world(stage, 0).name().replace("/0", "");
        if !self.wants(group, &name) {
            return Ok(());
        }
        let mut trial = Trial::new(group, &name);
        let has_million = (stage == Stage::Terrain
            || stage == Stage::Scene && matches!(task, Task::Build | Task::Move))
            && !self.options.quick;
        for size in SIZES.into_iter().filter(|&size| size < MILLION || has_million) {
            let world = world(stage, size);
            let entries = lines.iter().map(|&(name, role, load)| Entry {
                name,
                role,
                size,
                contender: load(task, world),
            });
            let rounds = if size == MILLION { 1 } else { 3 };
            trial.race(
                rounds,
                size * world.changes(),
                entries.collect(),
                &Rival::parry_on_world(task, world, size),
            );
        }
        self.report.add(&trial)
    }
}

pub fn ray([origin, direction]: Sight) -> Ray {
    Ray::new(origin, direction)
}

pub fn rays(world: World) -> impl Fn(usize) -> Vec<Ray> + Copy {
    move |count| world.sights(count).into_iter().map(ray).collect()
}

pub fn visitors(task: Task, world: World) -> impl Fn(usize) -> Vec<(Posed<Any>, Vector)> {
    move |count| {
        world
            .visitors(task, count)
            .iter()
            .map(|body| (<Any>::posed(body), Vector(body.motion)))
            .collect()
    }
}

pub fn outcome(outcome: &Outcome) -> f32 {
    outcome.get().as_ref().map_or(f32::NAN, verdict)
}

pub fn or_none(number: &Option<f32>) -> f32 {
    number.unwrap_or(NONE)
}
