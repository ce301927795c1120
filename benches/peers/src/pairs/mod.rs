//! The groups of convex pairs.

pub mod calls;
pub mod contender;
pub mod forms;
mod ours;
#[cfg(feature = "contact")]
mod rounded;
pub mod shapes;
#[cfg(feature = "small")]
mod small;

use contender::Contender;
use ours::{Group, Types};
use rivals::{Rival, workloads};
use workloads::{Query, Recipe};

use crate::{
    options::Options,
    results::{Peer, Row},
    timing::race,
};

/// Numbers agree within this share of the shapes' size, which is about 1, plus as much of their own:
/// parry stops at that relative error.
const AGREEMENT: f32 = 1e-3;

/// The rows that `options` asks for.
pub fn measure(options: &Options) -> Vec<Row> {
    let queries = [
        #[cfg(feature = "overlap")]
        ours::OVERLAP,
        #[cfg(feature = "portal")]
        ours::PORTAL,
        #[cfg(feature = "contact")]
        ours::CONTACT,
        #[cfg(feature = "manifold")]
        ours::MANIFOLD_BATCH,
        #[cfg(feature = "manifold")]
        ours::MANIFOLD,
        #[cfg(feature = "manifold")]
        ours::KEPT,
        #[cfg(feature = "distance")]
        ours::DISTANCE,
        #[cfg(feature = "sweep")]
        ours::SWEEP,
    ];
    let rows = queries.into_iter().flat_map(|groups| measure_query(options, groups));
    #[cfg(feature = "contact")]
    let rows = rows.chain(rounded::measure(options));
    #[cfg(feature = "small")]
    let rows = rows.chain(small::measure(options));
    rows.collect()
}

/// The groups of one query share each workload's race.
fn measure_query(options: &Options, groups: &[Group]) -> Vec<Row> {
    let mut rows = Vec::new();
    for recipe in Recipe::all(groups[0].query) {
        let wanted = |group: &&Group| options.wants_group(group.name) && (group.includes)(&recipe);
        let groups: Vec<_> = groups.iter().filter(wanted).collect();
        if !groups.is_empty() && options.wants_workload(&recipe.name()) {
            rows.extend(measure_workload(options, &recipe, &groups));
        }
    }
    rows
}

fn measure_workload(options: &Options, recipe: &Recipe, groups: &[&Group]) -> Vec<Row> {
    let (pairs, query) = (recipe.generate(), groups[0].query);
    let mut ours: Vec<(String, Box<dyn Contender>)> = Vec::new();
    for group in groups {
        ours.push((group.name.into(), (group.load)(recipe, &pairs, Types::Enum)));
        if !recipe.is_mix() {
            let typed = (group.load)(recipe, &pairs, Types::Concrete);
            ours.push((format!("{} (typed)", group.name), typed));
        }
        if let Some(load) = group.unprepared {
            ours.push((format!("{} (unprepared)", group.name), load(&pairs)));
        }
    }
    let mut rivals = Rival::all(query, &pairs);
    let general = rivals.len();
    // A test for boxes alone is no peer of a query on any convex shapes, but it shows what they cost.
    rivals.extend(Rival::bounding_box_test(&pairs).filter(|_| query == Query::Overlap));
    race_all(options, &recipe.name(), pairs.len(), ours, &rivals, |row, ours, theirs| {
        for peer in row.peers.split_off(general) {
            row.note += &format!("(for boxes only: {peer})");
        }
        // An estimate depends on the last portal, so two sound ones may differ where verdicts may not.
        if query == Query::Portal {
            let differing =
                count_disagreements(ours, theirs, |a, b| a.is_finite() == b.is_finite());
            row.note += &format!("(on whether they overlap: {differing})");
        }
    })
}

/// One race, and a row for each of our groups. `amend` is shown each row, its answers and the first rival's.
fn race_all(
    options: &Options,
    workload: &str,
    items: usize,
    mut ours: Vec<(String, Box<dyn Contender>)>,
    rivals: &[Rival],
    amend: impl Fn(&mut Row, &[f32], &[f32]),
) -> Vec<Row> {
    let mut answers = vec![vec![f32::NAN; items]; rivals.len()];
    let mut our_passes: Vec<_> =
        ours.iter_mut().map(|(_, ours)| || ours.pass(usize::MAX)).collect();
    let mut their_passes: Vec<_> =
        rivals.iter().zip(&mut answers).map(|(rival, answers)| || rival.answer(answers)).collect();
    let mut passes: Vec<&mut dyn FnMut()> = our_passes.iter_mut().map(|pass| pass as _).collect();
    passes.extend(their_passes.iter_mut().map(|pass| pass as &mut dyn FnMut()));
    let times = race(options, items, &mut passes);
    let (our_times, their_times) = times.split_at(ours.len());

    let row = |((group, ours), &ours_ns): (&(String, Box<dyn Contender>), &f64)| {
        let numbers = ours.numbers();
        let peer = |index: usize| Peer {
            name: rivals[index].name.into(),
            ns: their_times[index],
            disagreements: count_disagreements(&numbers, &answers[index], agree),
        };
        let errors = numbers.iter().filter(|number| number.is_nan()).count();
        let mut row = Row {
            group: group.clone(),
            workload: workload.into(),
            ours_ns,
            peers: (0..rivals.len()).map(peer).collect(),
            compared: items,
            note: if errors > 0 {
                format!("{errors} of our answers are errors  ")
            } else {
                String::new()
            },
        };
        amend(&mut row, &numbers, &answers[0]);
        row
    };
    ours.iter().zip(our_times).map(row).collect()
}

pub fn agree(ours: f32, theirs: f32) -> bool {
    ours == theirs || ours.is_finite() && (ours - theirs).abs() <= AGREEMENT * (1.0 + ours.abs())
}

pub fn count_disagreements(ours: &[f32], theirs: &[f32], agree: fn(f32, f32) -> bool) -> usize {
    ours.iter().zip(theirs).filter(|&(&ours, &theirs)| !agree(ours, theirs)).count()
}
